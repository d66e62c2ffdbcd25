"""The classes, above the plane: their legend, and where they are chosen and named."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from algorithms.data.dataset import MAX_CLASSES

from ...document.model import Document
from ..canvas.tools import Tools
from ..look import Look
from ..session import Session
from .widgets import icon_button, named, row

WIDEST_CHIP = 190


class ClassBar(QWidget):
    def __init__(self, session: Session, look: Look, tools: Tools) -> None:
        super().__init__()
        self.session, self.look, self.tools = session, look, tools
        self._shown: tuple[object, ...] = ()
        self.chips = QListWidget()
        self.chips.setFlow(QListWidget.Flow.LeftToRight)
        self.chips.setWrapping(True)
        self.chips.setObjectName("classes")
        named(self.chips, "Classes", "The class that Add and Brush use (keys 1–9). Double-click to rename it.")
        self.chips.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.chips.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.chips.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.chips.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.chips.customContextMenuRequested.connect(self._show_menu)
        self.chips.currentRowChanged.connect(tools.choose_class)
        self.chips.itemChanged.connect(self._renamed)
        self.more = icon_button(look, "plus", "Add a class", self.add_class)
        self.more.setText("Class")
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layout = row(self.chips, self.more)
        layout.setContentsMargins(8, 4, 8, 0)
        layout.setAlignment(self.more, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        for signal in (session.document_changed, look.changed, tools.changed):
            signal.connect(self._refresh)
        self._refresh()

    def add_class(self) -> None:
        if self.session.edit("add a class", Document.with_new_class):
            self.tools.choose_class(len(self.session.document.styles) - 1)

    def rename_class(self) -> None:
        self.chips.editItem(self.chips.item(self.tools.label))

    def remove_class(self) -> None:
        self.session.edit("remove a class", lambda old: old.without_class(self.tools.label))

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename", self.rename_class)
        menu.addAction("Remove with its points", self.remove_class)
        menu.popup(self.chips.mapToGlobal(at))

    def _renamed(self, item: QListWidgetItem) -> None:
        label, typed = self.chips.row(item), item.text()
        self._shown = ()
        if typed.strip() == self.session.document.data.classes[label]:
            self._refresh()
        else:
            self.session.edit("rename a class", lambda old: old.renaming(label, typed))

    def _refresh(self) -> None:
        document, look = self.session.document, self.look
        self.chips.blockSignals(True)
        if self._shown != (state := (document.data.classes, document.styles, look.theme, look.scale)):
            self._shown = state
            # The chips are reused, since one of them may be in the middle of being renamed.
            while self.chips.count() > len(document.styles):
                self.chips.takeItem(self.chips.count() - 1)
            self.chips.addItems([""] * (len(document.styles) - self.chips.count()))
            self.chips.setStyleSheet(f"font-size: {look.font(1.05).pixelSize()}px")
            self.chips.ensurePolished()
            self.chips.setIconSize(QSize(18, 18) * look.scale)
            for label, name in enumerate(document.data.classes):
                item = self.chips.item(label)
                item.setText(name)
                item.setIcon(look.class_icon(document.styles[label]))
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                width = self.chips.fontMetrics().horizontalAdvance(name) + 18 * look.scale + 22
                item.setSizeHint(QSize(round(min(width, WIDEST_CHIP * look.scale)), round(26 * look.scale)))
            self.more.setEnabled(len(document.styles) < MAX_CLASSES)
            self.more.setVisible(not look.is_presenting)
            self.chips.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, look.is_presenting)
            self._fit()
        self.chips.setCurrentRow(self.tools.label)
        self.chips.blockSignals(False)

    def resizeEvent(self, _: object) -> None:
        self._fit()

    def _fit(self) -> None:
        self.chips.doItemsLayout()
        self.chips.setFixedHeight(
            self.chips.rectForIndex(self.chips.model().index(self.chips.count() - 1, 0)).bottom() + 3
        )
