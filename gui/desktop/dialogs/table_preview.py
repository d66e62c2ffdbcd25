"""The two views of a table that is being imported: its columns, to tick, and its first rows."""

from itertools import islice
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPalette
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QTableWidget, QTableWidgetItem

from algorithms.tables.cells import Cells
from algorithms.tables.columns import NOT_CHOSEN, Roles
from algorithms.tables.layout import Layout
from algorithms.tables.table import Extract

PREVIEW_ROWS, PREVIEW_CELLS, LONGEST_TEXT = 60, 6_000, 80


WHY, ENABLED = Qt.ItemDataRole.UserRole, Qt.ItemFlag.ItemIsEnabled


class _WithReason(QStyledItemDelegate):
    """A column's name, and after it in grey why it is not a feature."""

    def paint(self, painter: QPainter, option: Any, index: QModelIndex | QPersistentModelIndex) -> None:
        muted, why = option.palette.color(QPalette.ColorRole.PlaceholderText), index.data(WHY) or ""
        # Fusion outlines a tick box in the window's colour, which a dark list would hide.
        option.palette.setColor(QPalette.ColorRole.Window, muted.lighter(150))
        room = option.fontMetrics.horizontalAdvance(why) + 12 if why else 0
        reason = option.rect.adjusted(option.rect.width() - room, 0, -4, 0)
        option.rect = option.rect.adjusted(0, 0, -room, 0)
        super().paint(painter, option, index)
        painter.setPen(muted)
        painter.drawText(reason, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, why)


class ColumnList(QListWidget):
    ticked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The columns that are features")
        self.setItemDelegate(_WithReason(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(1)
        self.entries: list[QListWidgetItem] = []
        self.itemChanged.connect(lambda *_: self.ticked.emit())

    @property
    def places(self) -> list[int]:
        return [place for place, item in enumerate(self.entries) if item.checkState() == Qt.CheckState.Checked]

    def show_columns(self, layout: Layout | None, roles: Roles | None, features: set[int], label: int | None) -> None:
        """The rows are kept if the columns are the same, and so are the focus and the scrolling."""
        names = [name[:LONGEST_TEXT] for name in layout.names] if layout else []
        self.blockSignals(True)
        if names != [item.text() for item in self.entries]:
            self.clear()
            self.entries = [QListWidgetItem(name, self) for name in names]
        for place, item in enumerate(self.entries):
            why = roles.left_out.get(place, "") if roles else ""
            why = "the class" if place == label else "" if why == NOT_CHOSEN or place in features else why
            item.setData(WHY, why)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, why)
            item.setCheckState(Qt.CheckState.Checked if place in features else Qt.CheckState.Unchecked)
            item.setFlags(item.flags() & ~ENABLED if place == label else item.flags() | ENABLED)
        self.blockSignals(False)

    def tick_only(self, places: set[int]) -> None:
        self.blockSignals(True)
        for place, item in enumerate(self.entries):
            is_ticked = place in places and ENABLED in item.flags()
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.ticked.emit()


class FirstRows(QTableWidget):
    """What is used is tinted, and the rest is grey."""

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setAccessibleName("The first rows")
        self.verticalHeader().setDefaultSectionSize(22)
        self.horizontalHeader().setMaximumSectionSize(180)

    def show_rows(self, cells: Cells | None, layout: Layout | None, extract: Extract | None) -> None:
        count = min(PREVIEW_ROWS, PREVIEW_CELLS // len(layout.columns)) if layout else PREVIEW_ROWS
        rows = dict(islice(layout.rows(), count) if layout else islice(cells.top.items(), count) if cells else ())
        names = layout.names if layout else [""] * min(max(map(len, rows.values()), default=0), 100)
        self.setRowCount(len(rows))
        self.setColumnCount(len(names))
        self.setHorizontalHeaderLabels([name[:LONGEST_TEXT] for name in names])
        self.setVerticalHeaderLabels([str(line) for line in rows])

        tints, used = dict[int, QColor](), set[int]()
        if extract:
            tints = {column.place: self._tint(22) for column in extract.roles.features}
            tints |= {extract.roles.label.place: self._tint(64)} if extract.roles.label else {}
            used = set(extract.lines[:count].tolist())
        muted = self.palette().color(QPalette.ColorRole.PlaceholderText)
        for at, (line, texts) in enumerate(rows.items()):
            for place in range(len(names)):
                item = QTableWidgetItem(texts[place][:LONGEST_TEXT] if place < len(texts) else "")
                if place in tints and line in used:
                    item.setBackground(tints[place])
                elif extract:
                    item.setForeground(muted)
                self.setItem(at, place, item)
        self.resizeColumnsToContents()

    def _tint(self, alpha: int) -> QColor:
        colour = QColor(self.palette().link().color())
        colour.setAlpha(alpha)
        return colour

    def reveal(self, place: int) -> None:
        self.scrollTo(self.model().index(max(self.rowAt(0), 0), place))
