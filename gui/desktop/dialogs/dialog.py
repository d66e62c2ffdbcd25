"""What the dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from ..panels.focus import FocusRing, move_focus, tab_order


class Dialog(QDialog):
    """Tab goes round it in reading order, as in the window."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.first_regions: list[QWidget] = []
        """Tab goes through these before the rest."""
        FocusRing(self)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(tab_order([*self.first_regions, self]), forwards)
