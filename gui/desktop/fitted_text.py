"""A line or two of plain text that shrinks to fit."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from .look import Look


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
