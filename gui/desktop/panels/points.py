"""The Data tab: the sample's settings, the query, and a table of the points that takes exact coordinates."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from algorithms.arrays import Array
from algorithms.data.dataset import Sample

from ...document.model import Document
from ..canvas.tools import Tools
from ..look import Look
from ..session import Session
from .entry import WIDEST_NUMBER, brief, exact, plain_tip, typed_coordinate, typed_point
from .form import Form
from .widgets import column, label, row, text_button

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
WIDEST_COLUMN = 104
MANY_TIP = "A number for each feature, with spaces between them. Selecting a point in the table fills it in."


class PointsModel(QAbstractTableModel):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session)
        self.session, self.look = session, look
        self.document = session.document

    @property
    def class_column(self) -> int:
        return len(self.document.data.features)

    def refresh(self) -> None:
        document = self.session.document
        if document.data.points.shape != self.document.data.points.shape or not len(document.data):
            self.beginResetModel()
            self.document = document
            self.endResetModel()
        elif document.data is not self.document.data:
            self.document = document
            self.dataChanged.emit(self.index(0, 0), self.index(len(document.data) - 1, self.class_column))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.class_column)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.document.data)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.class_column + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if orientation == Qt.Orientation.Vertical:
            return str(section) if role == Qt.ItemDataRole.DisplayRole else None
        name = self.document.data.features[section] if section < self.class_column else "class"
        return {Qt.ItemDataRole.DisplayRole: name, Qt.ItemDataRole.ToolTipRole: plain_tip(name)}.get(
            Qt.ItemDataRole(role)
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = 0) -> Any:
        data, is_class = self.document.data, index.column() == self.class_column
        if role == Qt.ItemDataRole.DecorationRole and is_class:
            return self.look.class_icon(self.document.styles[data.labels[index.row()]])
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole):
            return None
        if is_class:
            name = data.classes[data.labels[index.row()]]
            return plain_tip(name) if role == Qt.ItemDataRole.ToolTipRole else name
        value = data.points[index.row(), index.column()]
        return brief(value) if role == Qt.ItemDataRole.DisplayRole else exact(value)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        place, text = index.row(), str(value).strip()

        def change(old: Document) -> Document:
            if index.column() == self.class_column:
                return old.relabelling(place, text)
            point = old.data.points[place].copy()
            point[index.column()] = typed_coordinate(text)
            return old.changing(place, point)

        is_new = text != self.data(index, Qt.ItemDataRole.EditRole)
        if is_new and self.session.edit("edit a point", change) and index.column() < self.class_column:
            self.session.placed.emit(self.session.document.data.points[place])
        return True


class PointsTable(QTableView):
    erased = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.erased.emit()
        else:
            super().keyPressEvent(event)

    def selected_rows(self) -> Array:
        spans = [np.arange(span.top(), span.bottom() + 1) for span in self.selectionModel().selection().toList()]
        return np.unique(np.concatenate([np.empty(0, np.intp), *spans]))


class DataPanel(QWidget):
    selection_changed = Signal(object)
    """The selected points, with all their features."""

    def __init__(self, session: Session, look: Look, tools: Tools) -> None:
        super().__init__()
        self.session, self.tools = session, tools
        self.source, self.form = label(kind="heading"), Form()
        self.form.changed.connect(self._resample)
        self.form.refused.connect(session.report)

        self.model, self.table = PointsModel(session, look), PointsTable()
        self.table.setModel(self.model)
        self.table.setAccessibleName("Points")
        self.table.setToolTip("Double-click or type to edit. Delete erases the selected points.")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setMinimumHeight(110)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance(WIDEST_NUMBER) + 14)
        self.table.setIconSize(QSize(13, 13))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at their ends
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(21)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.table.selectionModel().selectionChanged.connect(self._offer_selection)
        self.table.erased.connect(self._erase)

        self.typed = QLineEdit(placeholderText="x"), QLineEdit(placeholderText="y")
        self._features: tuple[str, ...] = ()
        for field in self.typed:
            field.returnPressed.connect(self.add_typed)
        tip = "Add a point of the current class at exactly this place (Enter). Alt+1 to Alt+9 choose the class."
        add = text_button("Add", tip, self.add_typed)
        query = text_button("Query", "Put the query at exactly this place", self.query_typed)
        for button in (add, query):
            button.setFixedWidth(54)
        # Above the table, which changes height as the results come and go.
        layout = column(self.source, self.form, row(*self.typed, add, query), self.table, margin=10)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        session.document_changed.connect(self._refresh)
        tools.picked.connect(self._pick)

    def showEvent(self, _: object) -> None:
        self._refresh()

    def hideEvent(self, _: object) -> None:
        self.selection_changed.emit(np.empty(0))

    def _refresh(self) -> None:
        if self.isVisible():
            sample = self.session.document.all_data.sample
            self.source.setText(sample.title if sample else "Points")
            self.source.setToolTip(f"{sample.summary()} Changing a setting makes new points." if sample else "")
            self.form.show_settings(sample)
            self.model.refresh()
            self._fit_features(self.session.document.data.features)
            self._show_selection()

    def _fit_features(self, features: tuple[str, ...]) -> None:
        """Two features get a box each, and any other number share one. A wide table starts with the class."""
        if features == self._features:
            return
        self._features, count, header = features, len(features), self.table.horizontalHeader()
        self.typed[1].setVisible(count == 2)
        for field, axis in zip(self.typed, "xy", strict=True):
            field.clear()
            field.setPlaceholderText(axis if count <= 2 else f"{count:,} numbers")
            field.setAccessibleName(f"Exact {axis}" if count <= 2 else "Exact features")
            field.setToolTip(MANY_TIP if count > 2 else "")
        order = (count, *range(count)) if count > 2 else range(count + 1)
        for place, section in enumerate(order):
            header.moveSection(header.visualIndex(section), place)
        for section, name in enumerate(features):
            named = min(self.fontMetrics().horizontalAdvance(name) + 14, WIDEST_COLUMN) * (count > 2)
            header.resizeSection(section, max(named, header.defaultSectionSize()))
        longest = max(map(self.fontMetrics().horizontalAdvance, self.session.document.data.classes))
        header.resizeSection(count, min(longest + 36, WIDEST_COLUMN) if count > 2 else 44)

    def _pick(self, place: int) -> None:
        if self.isVisible():
            self.table.selectRow(place)
            self.table.doItemsLayout()  # or a row that was just added could not be scrolled to
            self.table.scrollTo(self.model.index(place, self.table.horizontalHeader().logicalIndex(0)))

    def _show_selection(self) -> None:
        self.selection_changed.emit(self.model.document.data.points[self.table.selected_rows()])

    def _offer_selection(self) -> None:
        """One click on Query then makes this point the query."""
        if len(self._features) > 2 and len(rows := self.table.selected_rows()) == 1:
            self.typed[0].setText(" ".join(map(exact, self.model.document.data.points[rows[0]])))
            self.typed[0].setCursorPosition(0)

    def _resample(self, sample: Sample, text: str, gesture: object) -> None:
        self.session.replace_points(text, lambda old: old.resampled(sample), gesture)

    def _erase(self) -> None:
        if len(rows := self.table.selected_rows()):
            self.session.edit("erase points", lambda old: old.erasing(rows))

    def _place(self) -> list[float]:
        if (features := len(self.session.document.data.features)) != 2:
            return typed_point(self.typed[0].text(), features)
        return [typed_coordinate(field.text()) for field in self.typed]

    def add_typed(self) -> None:
        if self.session.edit("add a point", lambda old: old.adding(self._place(), self.tools.label)):
            self.session.placed.emit(np.array(self._place()))
            self._pick(len(self.session.document.data) - 1)
            self.typed[0].setFocus()
            self.typed[0].selectAll()

    def query_typed(self) -> None:
        if self.session.edit("move the query", lambda old: old.with_query(self._place())):
            self.session.placed.emit(np.array(self._place()))
