"""A table on screen."""

import re
from math import inf
from os.path import commonprefix

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from algorithms.narration.frame import Table

from ..look import Look

NUMBER = re.compile(r"[−\d.,e%/]{1,16}")
FITS = ((0.95, inf), (0.88, inf), (0.8, inf), (0.8, 90), (0.8, 60), (0.72, 60), (0.72, 44), (0.72, 34), (0.64, 28))
"""Text sizes, each with the widest name. Names are cut short before the text gets tiny, and numbers never are."""


def cut_short(name: str, names: set[str], metrics: QFontMetrics, room: int) -> str:
    """Where what is left could be another name too, the part that they share goes instead."""
    short = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)
    alike = [other for other in names if other.startswith(short[:-1])] if short != name else []
    shared = commonprefix(alike).rpartition(" ")[0]  # noqa: RUF071 (these are not paths)
    if len(alike) < 2 or not shared:
        return short
    return metrics.elidedText(f"{name[0]}…{name[len(shared) :]}", Qt.TextElideMode.ElideRight, room)


class TableSheet(QWidget):
    """Painted in one go, since it changes at every step."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.table = Table("", (), ())
        self._drawn: object = None
        self._fit = self._metrics()
        look.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.show_table(self.table)

    def _metrics(self) -> tuple[float, list[float], float]:
        """The largest text size that fits across, with the column widths and the row height at that size."""
        columns, room = list(zip(self.table.header, *self.table.rows, strict=True)), self.width() - 12
        for size, longest in FITS:
            measure = QFontMetricsF(self.look.font(size)).horizontalAdvance
            limit = longest * self.look.scale
            widths = [
                max(measure(cell) if NUMBER.fullmatch(cell) else min(measure(cell), limit) for cell in set(column))
                + 8 * size * self.look.scale
                for column in columns
            ]
            if sum(widths) <= room:
                break
        stretch = min(room / max(sum(widths), 1), 1.8)
        return size, [width * stretch for width in widths], round(19 * size * self.look.scale)

    def show_table(self, table: Table) -> None:
        if self._drawn != (drawn := (table, self.look.theme, self.look.scale)):
            self.table, self._drawn = table, drawn
            self.resizeEvent(None)
            self.setAccessibleName(table.title)
            self.setAccessibleDescription("; ".join(", ".join(row) for row in (table.header, *table.rows)))
            self.update()

    def resizeEvent(self, _: object) -> None:
        self._fit = self._metrics()
        self.setMinimumHeight(int(self._fit[2] * (len(self.table.rows) + 1)))

    def moveEvent(self, _: object) -> None:
        self.update()

    @property
    def lit_depth(self) -> int:
        """How far down the last lit row is."""
        return int(self._fit[2] * (max(self.table.lit, default=-1) + 1.5))

    def paintEvent(self, _: object) -> None:
        (size, widths, height), theme = self._fit, self.look.theme
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        names = {cell for row in (self.table.header, *self.table.rows) for cell in row}
        ink = theme.ink if self.isEnabled() else theme.muted

        def paint_row(row: tuple[str, ...], top: float, fill: str, colour: str) -> None:
            if fill:
                painter.fillRect(QRectF(6, top, sum(widths), height), QColor(fill))
            painter.setPen(QColor(colour))
            for column, cell in enumerate(row):
                text = cut_short(cell, names, painter.fontMetrics(), int(widths[column] - 5 * size))
                painter.drawText(QRectF(3 + sum(widths[:column]), top, widths[column], height), right, text)

        with QPainter(self) as painter:
            painter.setFont(self.look.font(size))
            for number, row in enumerate(self.table.rows):
                paint_row(row, (number + 1) * height, self.look.lit if number in self.table.lit else "", ink)
            # The header stays in sight when the rest is scrolled.
            top = max(0, -self.y())
            paint_row(self.table.header, top, theme.paper if top else "", theme.muted)
            painter.setPen(QColor(theme.rule))
            painter.drawLine(QPointF(6, top + height - 1), QPointF(6 + sum(widths), top + height - 1))
