"""A strip that says what the marks mean."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.geometry import rectangles
from algorithms.narration.frame import SHADES, Areas, Dots, Role

from ...figures.scene import PRESENCES, Presence, Swatch
from ...figures.theme import DEPTH_OPACITIES
from ..look import Look
from ..snapshot import Snapshot
from ..sprites import point_sprite, stamp
from .marks import Brush, Lens

PATTERNS = {
    "tie": Qt.BrushStyle.BDiagPattern,
    "far": Qt.BrushStyle.Dense6Pattern,
    "rival": Qt.BrushStyle.DiagCrossPattern,
}


def _width(swatch: Swatch) -> int:
    return 56 if swatch.key in ("shares", "shades") else 16


def _appearance(swatch: Swatch) -> tuple[object, ...]:
    """A mark is new at every step, but mostly looks as it did."""
    traits = (getattr(swatch.mark, name, None) for name in ("role", "shape", "size", "dashed"))
    return swatch.name, type(swatch.mark), *traits


class Legend(QWidget):
    def __init__(self, look: Look, lines: int | None = None) -> None:
        """With a fixed number of lines, what is above it never moves."""
        super().__init__()
        self.look, self.lines = look, lines
        self.swatches: list[Swatch] = []
        self._drawn: object = None
        self._snapshot = Snapshot()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_swatches(self, swatches: list[Swatch]) -> None:
        self.swatches = swatches
        drawn = [_appearance(each) for each in swatches], self.look.theme, self.look.scale
        if drawn == self._drawn:
            return
        self._drawn = drawn
        self.setAccessibleName("Legend: " + ", ".join(swatch.name for swatch in swatches))
        self._fit()
        self.update()

    def keep_lines(self, lines: int) -> None:
        if lines != self.lines:
            self.lines = lines
            self._fit()

    def _line_height(self) -> int:
        return round(17 * self.look.scale)

    def _fit(self) -> None:
        places = self._places(0.9)
        self.setFixedHeight((self.lines or (places[-1][1] + 1 if places else 0)) * self._line_height())

    def resizeEvent(self, _: object) -> None:
        self._fit()

    def _places(self, size: float) -> list[tuple[float, int]]:
        metrics, unit = QFontMetricsF(self.look.font(size)), self.look.scale
        places: list[tuple[float, int]] = []
        x, line = 8.0, 0
        for swatch in self.swatches:
            width = (_width(swatch) + 4) * unit + metrics.horizontalAdvance(swatch.name)
            if x + width > self.width() and places:
                x, line = 8.0, line + 1
            places.append((x, line))
            x += width + 10 * unit
        return places

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.swatches:
            size = self.size().toSizeF()
            pixmap = self._snapshot.of((self._drawn, size, self.lines), size, self.devicePixelRatioF(), self._paint)
            with QPainter(self) as painter:
                painter.drawPixmap(0, 0, pixmap)

    def _paint(self, painter: QPainter) -> None:
        sizes = (0.9, 0.8, 0.72) if self.lines else (0.9,)
        size = next((each for each in sizes if self._places(each)[-1][1] < (self.lines or 0)), sizes[-1])
        unit, height = self.look.scale, self._line_height()
        for swatch, (x, line) in zip(self.swatches, self._places(size), strict=True):
            box = QRectF(x, line * height + height / 2 - 6 * unit, _width(swatch) * unit, 12 * unit)
            self._paint_swatch(painter, swatch, box)
            painter.setFont(self.look.font(size))
            painter.setPen(QColor(self.look.theme.muted))
            words = QRectF(box.right() + 4 * unit, line * height, 2000, height)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, swatch.name)

    def _paint_swatch(self, painter: QPainter, swatch: Swatch, box: QRectF) -> None:
        theme, mark, centre = self.look.theme, swatch.mark, np.zeros(2)
        brush = Brush(painter, self.look, Lens((-1, 1, -1, 1), box), (), 4.5 * self.look.scale)
        if isinstance(mark, Dots):
            brush.marks([replace(mark, xy=centre, size=min(max(mark.size, 0.6), 1.15))])
        elif isinstance(mark, Areas):
            brush.marks([replace(mark, xy=rectangles(-1, 1, -1, 1))] * 2)
        elif mark:
            brush.marks([replace(mark, xy=np.array([(-1.0, 0), (1, 0)]))])
        elif swatch.key == "query":
            brush.query(centre, 8)
        elif swatch.key == "shares":
            scale = QLinearGradient(box.topLeft(), box.topRight())
            scale.setStops([(end, QColor(theme.share(0, end))) for end in (0, 1)])
            painter.fillRect(box, scale)
        elif swatch.key in (*PRESENCES, "far-off"):
            presence, opacity = PRESENCES.get(swatch.key, Presence.SOLID), DEPTH_OPACITIES[-(swatch.key == "far-off")]
            symbol = point_sprite(theme, 0, presence, brush.radius, brush.ratio, opacity)
            stamp(painter, symbol, brush.lens.to_pixels(centre[None]))
        elif swatch.key == "shades":
            for level in range(SHADES):
                painter.fillRect(box.adjusted(level * box.width() / SHADES, 0, 0, 0), QColor(theme.shade(level)))
        elif swatch.key in PATTERNS:
            colour = theme.roles[Role.WRONG] if swatch.key == "rival" else theme.muted
            painter.fillRect(box, QBrush(QColor(colour), PATTERNS[swatch.key]))
        else:
            painter.setPen(QPen(QColor(theme.ink), 3) if swatch.key == "truth" else QPen(QColor(theme.former), 1.5))
            painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y()))
