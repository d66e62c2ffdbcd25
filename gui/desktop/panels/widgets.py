"""Small widgets that several panels use. Text is always plain, so users' names are never taken for markup."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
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


class FittedText(QWidget):
    """Text in a box of fixed height. Long text gets smaller, so that nothing round it moves."""

    def __init__(self, look: Look, size: float, lines: int = 1, bold: bool = False, muted: bool = False) -> None:
        super().__init__()
        self.look, self.text_size, self.lines, self.is_bold, self.is_muted = look, size, lines, bold, muted
        self.text = ""
        self.alignment = Qt.AlignmentFlag.AlignLeft
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._resize()
        look.changed.connect(self._resize)

    def _resize(self) -> None:
        self.setFixedHeight(QFontMetrics(self.look.font(self.text_size)).lineSpacing() * self.lines + 2)
        self.update()

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, _: object) -> None:
        box = self.rect().adjusted(8, 0, -8, 0)
        flags = int(Qt.TextFlag.TextWordWrap if self.lines > 1 else 0) | self.alignment | Qt.AlignmentFlag.AlignVCenter

        def fits(font: QFont) -> bool:
            needed = QFontMetrics(font).boundingRect(QRect(0, 0, box.width(), 0), flags, self.text)
            return needed.height() <= box.height() and needed.width() <= box.width()

        fonts = [self.look.font(self.text_size * share, self.is_bold) for share in (1, 0.92, 0.84, 0.76)]
        font = next(filter(fits, fonts), fonts[-1])
        text = QFontMetrics(font).elidedText(self.text, Qt.TextElideMode.ElideRight, box.width() * (2 * self.lines - 1))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(self.look.theme.muted if self.is_muted else self.look.theme.ink))
            painter.drawText(box, flags, text)
