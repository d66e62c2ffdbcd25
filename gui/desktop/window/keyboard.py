"""Which control the keys go to."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QTableView, QTabWidget

from ..panels.focus import is_control, tab_order

CONTROL_KEYS = (
    Qt.Key.Key_Space,
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


def is_for_a_control(event: QKeyEvent) -> bool:
    """Someone who has tabbed to a control means Space and the arrows for it, and not for playback.

    A table or a list of choices also takes what is typed, which would otherwise be the one-key shortcuts.
    """
    focus = QApplication.focusWidget()
    if focus is None or not is_control(focus) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    is_text = event.text().isprintable() and event.text() and not event.modifiers() & Qt.KeyboardModifier.AltModifier
    is_paging = event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
    return event.key() in CONTROL_KEYS or (isinstance(focus, QTableView | QComboBox) and bool(is_text or is_paging))


class Tabs(QTabWidget):
    """A tab's Alt key also goes to its first control, which is otherwise a whole toolbar of Tab presses away."""

    def __init__(self) -> None:
        super().__init__()
        self.tabBar().installEventFilter(self)

    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Shortcut:
            return False
        bar.event(event)
        for control in tab_order([self.currentWidget()])[:1]:
            control.setFocus(Qt.FocusReason.ShortcutFocusReason)
        return True
