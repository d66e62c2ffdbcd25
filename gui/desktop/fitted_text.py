"""A line or two of plain text that shrinks to fit."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from .look import Look

SHARES = 1, 0.92, 0.84, 0.76
SHARES_FOR_A_HALL = *SHARES, 0.68
NUMBER_GAP = re.compile(r"(?<=[\d%=]) | (?==)")


class FittedText(QWidget):
    """Text in a box of fixed height. Long text gets smaller, so that nothing round it moves."""

    def __init__(self, look: Look, size: float, lines: int = 1, bold: bool = False, muted: bool = False) -> None:
        super().__init__()
        self.look, self.text_size, self.lines, self.is_bold, self.is_muted = look, size, lines, bold, muted
        self.text = ""
        self.is_floating = False
        """Then it hides what is behind its words."""
        self.alignment, self.vertical = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignVCenter
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._resize()
        look.changed.connect(self._resize)

    def _resize(self) -> None:
        self.setFixedHeight(QFontMetrics(self.look.font(self.text_size)).lineSpacing() * self.lines + 2)
        self.update()

    def keep_lines(self, lines: int) -> None:
        self.lines = lines
        self._resize()

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, _: object) -> None:
        box = self.rect().adjusted(8, 0, -8, 0)
        flags = int(Qt.TextFlag.TextWordWrap if self.lines > 1 else 0) | self.alignment | self.vertical

        # In a narrow column, a number stays on the same line as its word.
        text = NUMBER_GAP.sub("\N{NO-BREAK SPACE}", self.text) if self.lines > 2 else self.text
        for share in SHARES_FOR_A_HALL if self.look.is_presenting else SHARES:
            metrics = QFontMetrics(font := self.look.font(self.text_size * share, self.is_bold))
            needed = metrics.boundingRect(QRect(0, 0, box.width(), 0), flags, text)
            if needed.height() <= box.height() and needed.width() <= box.width():
                break
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() * (2 * self.lines - 1))
        with QPainter(self) as painter:
            painter.setFont(font)
            if self.is_floating and text:
                painter.fillRect(painter.boundingRect(box, flags, text), QColor(self.look.theme.paper))
            painter.setPen(QColor(self.look.theme.muted if self.is_muted else self.look.theme.ink))
            painter.drawText(box, flags, text)
