"""A confusion matrix on screen."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.narration.frame import Matrix, Role

from ...figures.matrix import MatrixLayout, cell_colour
from ..look import Look
from ..panels.focus import PRESS_KEYS

Cell = tuple[int, int]
MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class MatrixSheet(QWidget):
    """The pointer or the arrow keys light a cell. A click or Enter keeps it lit when they leave."""

    pointed = Signal(object)
    """A row and a column, or None."""

    def __init__(self, look: Look) -> None:
        super().__init__(mouseTracking=True)
        self.look = look
        self.matrix: Matrix | None = None
        self.lit: Cell | None = None
        self._pinned: Cell | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix, self.lit, self._pinned = matrix, None, None
        self.setAccessibleName(matrix.title)
        self.setAccessibleDescription("; ".join(", ".join(row) for row in (matrix.header, *matrix.rows)))
        self.update()

    def _layout(self, matrix: Matrix) -> MatrixLayout:
        font = self.look.font()
        metrics, em = QFontMetricsF(font), font.pixelSize()
        return MatrixLayout.of(
            matrix, self.width() - 8, self.height(), em, lambda text: metrics.horizontalAdvance(text) / em
        )

    def cells(self) -> dict[Cell, QRectF]:
        boxes = self._layout(self.matrix).cells if self.matrix else {}
        return {cell: QRectF(*box) for cell, box in boxes.items()}

    def _cell_at(self, event: QMouseEvent) -> Cell | None:
        return next((cell for cell, box in self.cells().items() if box.contains(event.position())), None)

    def _light(self, cell: Cell | None) -> None:
        if cell != self.lit:
            self.lit = cell
            self.pointed.emit(cell)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._cell_at(event) or self._pinned)

    def _pin(self, cell: Cell | None) -> None:
        self._pinned = None if cell == self._pinned else cell
        self._light(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pin(self._cell_at(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cells = self.cells()
        if move := MOVES.get(Qt.Key(event.key())):
            beside = (self.lit[0] + move[0], self.lit[1] + move[1]) if self.lit else min(cells, default=None)
            self._light(beside if beside in cells else self.lit)
        elif event.key() in PRESS_KEYS:
            self._pin(self.lit)
        else:
            event.ignore()

    def leaveEvent(self, _: object) -> None:
        self._light(self._pinned)

    def focusInEvent(self, _: object) -> None:
        self.lit = self._pinned
        self.pointed.emit(self.lit)
        self.update()

    focusOutEvent = focusInEvent

    def paintEvent(self, _: object) -> None:
        if (matrix := self.matrix) is None:
            return
        theme, layout = self.look.theme, self._layout(matrix)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (row, column), box in self.cells().items():
                outline = QPen(QColor(theme.roles[Role.ACTIVE]), 2)
                painter.setPen(outline if (row, column) == self.lit else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(QColor(cell_colour(theme, *matrix.tints[row][column])))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3)
            for label in layout.labels:
                painter.save()
                painter.translate(label.x, label.y)
                painter.rotate(-90 * label.is_upright)
                painter.setFont(self.look.font(label.size))
                painter.setPen(QColor(theme.muted if label.is_muted else theme.ink))
                painter.drawText(QRectF(-1000, -50, 2000, 100), Qt.AlignmentFlag.AlignCenter, label.text)
                painter.restore()
