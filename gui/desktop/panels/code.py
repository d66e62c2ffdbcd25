"""The pseudocode, with the current line lit."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from ..look import Look

PADDING, LEAST_PIXELS = 14, 8


class CodeView(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.code: tuple[str, ...] = ()
        self.line: int | None = None
        self.setAccessibleName("Pseudocode")
        look.changed.connect(self.update)

    @property
    def _line_height(self) -> int:
        return round(18 * self.look.scale)

    def height_for(self, lines: int) -> int:
        return lines * self._line_height + PADDING if lines else 0

    def show_code(self, code: tuple[str, ...], line: int | None, room: float) -> None:
        """When the panels leave too little room, only the lines round the lit one show."""
        lines = max(int((room + 0.5 - PADDING) // self._line_height), 1)
        if lines < len(code):
            first = min(max((line or 0) - lines // 2, 0), len(code) - lines)
            code, line = ((), None) if line is None else (code[first : first + lines], line - first)
        self.setFixedHeight(self.height_for(len(code)))
        if (code, line) != (self.code, self.line):
            self.code, self.line = code, line
            self.setAccessibleDescription("" if line is None else code[line])
            self.update()

    def fitted_font(self) -> QFont:
        """The largest in which the longest line fits."""
        font, longest = self.look.font(0.95, fixed=True), max(self.code, key=len, default="")
        while font.pixelSize() > LEAST_PIXELS and QFontMetricsF(font).horizontalAdvance(longest) >= self.width() - 16:
            font.setPixelSize(font.pixelSize() - 1)
        return font

    def paintEvent(self, _: object) -> None:
        theme, height = self.look.theme, self._line_height
        with QPainter(self) as painter:
            painter.setFont(self.fitted_font())
            for number, text in enumerate(self.code):
                box = QRectF(0, PADDING / 2 + number * height, self.width(), height)
                if number == self.line:
                    painter.fillRect(box, QColor(self.look.lit))
                    painter.fillRect(QRectF(0, box.top(), 3, height), QColor(theme.accent))
                painter.setPen(QColor(theme.ink if number == self.line else theme.muted))
                painter.drawText(box.adjusted(10, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.rule))
