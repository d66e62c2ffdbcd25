"""Keeps what is typed for a text box that is still on its way, or each letter would be taken for a command."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class TypeAhead(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.widget, self._text = widget, ""

    def begin(self) -> None:
        self.widget.setFocus()
        self.widget.installEventFilter(self)

    def end(self) -> str:
        self.widget.removeEventFilter(self)
        text, self._text = self._text, ""
        return text

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.text() and event.text().isprintable()):
            return False
        if event.modifiers() & COMMANDING:
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._text += event.text()
        event.accept()
        return True
