"""Small widgets that several panels use. Text is always plain, so users' names are never taken for markup."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..look import Look


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(kind)
    return made


def named(widget: QWidget, name: str, tip: str = "") -> None:
    """Only the keyboard gives a control the focus, so that after a click Space still plays."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def icon_button(look: Look, icon: str, name: str, action: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    named(button, name)
    button.setIcon(look.icon(icon))
    look.changed.connect(lambda: button.setIcon(look.icon(icon)))
    if action:
        button.clicked.connect(lambda: action())
    return button


def drop_down(button: QToolButton, menu: QMenu) -> None:
    """Qt would leave the button looking pointed at after its menu has closed."""
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))


def text_button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    named(button, text, tip)
    button.clicked.connect(lambda: action())
    return button


class Choice(QComboBox):
    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        named(self, name, tip)
        self.setMaxVisibleItems(24)
        self.setMinimumContentsLength(6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def wanted_width(self) -> int:
        """For the whole of the current choice, and the arrow."""
        return self.fontMetrics().horizontalAdvance(self.currentText()) + 32

    def wheelEvent(self, event: object) -> None:
        """Scrolling the panel must not change the setting."""
        event.ignore()  # type: ignore[attr-defined]


def _filled(
    layout: QHBoxLayout | QVBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, gap: int
) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(*parts: QWidget | QLayout | None, margin: int = 0, gap: int = 4) -> QHBoxLayout:
    """None is a stretch."""
    _filled(layout := QHBoxLayout(), parts, margin, gap)
    return layout


def column(*parts: QWidget | QLayout | None, margin: int = 0, gap: int = 6) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), parts, margin, gap)
    return layout


def on_paper(widget: QWidget) -> None:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)
