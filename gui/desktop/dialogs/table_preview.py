"""The two views of a table that is being imported: its columns, to tick, and its first rows."""

from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QTreeWidget, QTreeWidgetItem

from algorithms.tables.cells import Cells
from algorithms.tables.columns import NOT_CHOSEN, Roles
from algorithms.tables.layout import Layout
from algorithms.tables.table import Extract

PREVIEW_ROWS, PREVIEW_CELLS, LONGEST_TEXT = 60, 6_000, 80


class ColumnList(QTreeWidget):
    ticked = Signal()

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderHidden(True)
        self.setAccessibleName("The columns that are features")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.items: list[QTreeWidgetItem] = []
        self.itemChanged.connect(lambda *_: self.ticked.emit())

    @property
    def places(self) -> list[int]:
        return [place for place, item in enumerate(self.items) if item.checkState(0) == Qt.CheckState.Checked]

    def show_columns(self, layout: Layout | None, roles: Roles | None, features: set[int], label: int | None) -> None:
        """The rows are kept if the columns are the same, and so are the focus and the scrolling."""
        names = [name[:LONGEST_TEXT] for name in layout.names] if layout else []
        muted = self.palette().color(QPalette.ColorRole.PlaceholderText)
        self.blockSignals(True)
        if names != [item.text(0) for item in self.items]:
            self.clear()
            self.items = [QTreeWidgetItem(self, [name]) for name in names]
        for place, item in enumerate(self.items):
            why = roles.left_out.get(place, "") if roles else ""
            item.setText(1, "the class" if place == label else "" if why == NOT_CHOSEN else why)
            item.setForeground(1, muted)
            item.setCheckState(0, Qt.CheckState.Checked if place in features else Qt.CheckState.Unchecked)
            item.setDisabled(place == label)
        self.blockSignals(False)

    def tick_only(self, places: set[int]) -> None:
        self.blockSignals(True)
        for place, item in enumerate(self.items):
            is_ticked = place in places and not item.isDisabled()
            item.setCheckState(0, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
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
            tints = {column.place: self._tint(30) for column in extract.roles.features}
            tints |= {extract.roles.label.place: self._tint(85)} if extract.roles.label else {}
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
        colour = QColor(self.palette().highlight().color())
        colour.setAlpha(alpha)
        return colour

    def reveal(self, place: int) -> None:
        self.scrollTo(self.model().index(max(self.rowAt(0), 0), place))
