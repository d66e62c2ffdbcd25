"""A tree diagram on screen. It can be dragged, zoomed and folded."""

import time
from functools import partial
from html import escape

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from algorithms.narration.frame import Diagram, Role

from ...figures.diagrams.cards import ROUNDING, THICK
from ...figures.diagrams.shapes import Tile, Words
from ...figures.diagrams.tree import Folding, TreeDrawing, TreeLayout
from ..jobs import LULL, PATIENCE
from ..look import Look
from ..panels.focus import PRESS_KEYS
from ..snapshot import Snapshot
from .plot import ZOOM_PER_NOTCH
from .shape_painter import medium_of, paint_shapes, small_em

LEAST_ZOOM, MOST_ZOOM, MOST_ENLARGED = 0.35, 4.0, 1.25
KEPT_IN_SIGHT = 60
HINT = (
    "Click a node to fold or unfold it, or press F6 and use the arrows and Enter.\n"
    "Drag to move, scroll to zoom, and double-click the background to reset."
)
ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right


class TreeSheet(QWidget):
    pointed = Signal(object)
    """A node, or None."""

    def __init__(self, look: Look, diagram: Diagram, styles: tuple[int, ...]) -> None:
        super().__init__()
        self.look = look
        self.lit: int | None = None
        self._layout = TreeLayout(diagram, medium_of(look, styles))
        self._drawing: TreeDrawing | None = None
        self._outdated: TreeDrawing | None = None
        self._laid_out_at, self._snapshot = 0.0, Snapshot()
        self._lull = QTimer(self, interval=round(1000 * LULL), singleShot=True)
        self._lull.timeout.connect(self._lay_out_again)
        self._chosen: Folding | None = None
        """The user's own folding. It lasts until the current node changes."""
        self._zoom, self._em, self._origin = 1.0, 1.0, QPointF()
        self._is_placed = False
        """By the user."""
        self._pressed: QPointF | None = None
        self._is_dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setToolTip(HINT)

    def show_diagram(self, diagram: Diagram, styles: tuple[int, ...]) -> None:
        before, medium = self._layout, medium_of(self.look, styles)
        if (diagram, medium) != (before.diagram, before.medium):
            if diagram.parent is not before.diagram.parent or diagram.current != before.diagram.current:
                self._chosen, self._is_placed = None, False
            self._layout, self.lit = TreeLayout(diagram, medium), None
        self.setAccessibleName(diagram.title)
        # A new tree waits for the plane's new picture, and during a drag is laid out only now and then.
        is_new_tree, shown = diagram.parent is not before.diagram.parent, self._drawing or self._outdated
        is_overdue = self._outdated and time.monotonic() - self._laid_out_at > PATIENCE
        if shown and self.isVisible() and (is_new_tree or self._outdated) and not is_overdue:
            self._outdated, self._drawing = shown, None
            self._lull.start()
        else:
            self._lay_out_again()

    def _lay_out_again(self) -> None:
        self._drawing = self._outdated = None
        self._lull.stop()
        self.update()

    def resizeEvent(self, _: object) -> None:
        if not self._outdated:
            self._lay_out_again()

    @property
    def drawing(self) -> TreeDrawing:
        """Laid out only when it is wanted, since steps can come faster than they are painted."""
        if self._drawing is None:
            self._laid_out_at = time.monotonic()
            # Zooming out makes room for more nodes; zooming in only enlarges.
            em = small_em(self.look) * min(self._zoom, 1)
            room = self.width() / em, self.height() / em
            self._drawing = self._layout.folded(self._chosen) if self._chosen else self._layout.fitted(room)
            if not self._is_placed:
                spare = min(max(self._drawing.scale_in(room), 1), MOST_ENLARGED)
                self._em = small_em(self.look) * self._zoom * spare
                self._origin = self._first_place(self._drawing)
            self.setAccessibleDescription(", ".join(s.text for s in self._drawing.shapes if isinstance(s, Words)))
        return self._drawing

    def _first_place(self, drawing: TreeDrawing) -> QPointF:
        """At the top and in the middle, or if it is too large then with the current node in sight."""
        box, em = drawing.boxes.get(drawing.diagram.current or 0) or drawing.boxes[drawing.folding.top], self._em
        across, down = self.width() - drawing.size[0] * em, self.height() - drawing.size[1] * em
        x = across / 2 if across >= 0 else min(max(self.width() / 2 - box.middle * em, across), 0)
        return QPointF(x, min(max(self.height() / 2 - box.bottom * em, down), 0))

    def place_of(self, node: int) -> QPointF:
        box = self.drawing.boxes[node]
        return self._origin + QPointF(box.middle, box.top + box.height / 2) * self._em

    def _node_at(self, at: QPointF) -> int | None:
        drawing = self.drawing
        place = (at - self._origin) / self._em
        return drawing.node_at(place.x(), place.y())

    def light(self, node: int | None) -> None:
        self.lit = node
        self.update()

    def paintEvent(self, _: object) -> None:
        drawing, colour = self._drawing or self._outdated or self.drawing, self.look.theme.roles[Role.REFERENCE]
        halo = [
            Tile(box.grown(0.22), "", colour, THICK, 1.5 * ROUNDING)
            for node, box in drawing.boxes.items()
            if node == self.lit
        ]
        paint = partial(paint_shapes, shapes=drawing.shapes, origin=self._origin, em=self._em)
        key = drawing, self._origin, self._em  # a new size brings a new drawing
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._snapshot.of(key, self.size().toSizeF(), self.devicePixelRatioF(), paint))
            paint_shapes(painter, halo, self._origin, self._em)

    def _move_to(self, origin: QPointF) -> None:
        width, height = (length * self._em for length in self.drawing.size)
        x = min(max(origin.x(), KEPT_IN_SIGHT - width), self.width() - KEPT_IN_SIGHT)
        y = min(max(origin.y(), KEPT_IN_SIGHT - height), self.height() - KEPT_IN_SIGHT)
        self._origin, self._is_placed = QPointF(x, y), True
        self.update()

    def pan(self, by: QPointF) -> None:
        self._move_to(self._origin + by)

    def toggle(self, node: int) -> None:
        """The node stays under the pointer."""
        if self.drawing.diagram.children(node):
            before = self.place_of(node)
            self._chosen, self._is_placed, self._drawing = self.drawing.toggled(node), True, None
            self.pan(before - self.place_of(node))

    def reset(self) -> None:
        self._zoom, self._chosen, self._is_placed = 1.0, None, False
        self._lay_out_again()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = about or QPointF(self.rect().center())
        before, self._zoom = self._zoom, min(max(self._zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        if min(before, self._zoom) < 1 and not self._chosen:
            self._is_placed = False
            self._lay_out_again()
        else:
            self._em *= self._zoom / before
            self._move_to(about + (self._origin - about) * (self._zoom / before))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._is_dragging = event.position(), False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._node_at(event.position()) is None:
            self.reset()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed is not None and event.buttons():
            self._is_dragging |= (at - self._pressed).manhattanLength() >= QApplication.startDragDistance()
            if self._is_dragging:
                self.pan(at - self._pressed)
                self._pressed = at
        elif (node := self._node_at(at)) != self.lit:
            diagram = self.drawing.diagram
            folds = node is not None and diagram.children(node)
            self.setCursor(Qt.CursorShape.PointingHandCursor if folds else Qt.CursorShape.ArrowCursor)
            self.setToolTip(HINT if node is None else f"<p>{escape(diagram.describe(node)[0])}</p>")
            self.pointed.emit(node)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._pressed is not None and not self._is_dragging and event.button() == Qt.MouseButton.LeftButton
        self._pressed = None
        if is_click and (node := self._node_at(event.position())) is not None:
            self.toggle(node)

    def _beside(self, node: int, arrow: int) -> int:
        """Of the nodes on show: its parent, its first child, or its neighbour on the same level."""
        diagram, boxes = self.drawing.diagram, self.drawing.boxes
        if arrow in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            kin = [int(diagram.parent[node])] if arrow == Qt.Key.Key_Up else diagram.children(node)
            return next((each for each in kin if each in boxes), node)
        depth = len(diagram.path_to(node))
        level = [each for each in boxes if len(diagram.path_to(each)) == depth]
        level.sort(key=lambda each: boxes[each].middle, reverse=arrow == Qt.Key.Key_Left)
        return level[min(level.index(node) + 1, len(level) - 1)]

    def _go_to(self, node: int) -> None:
        if not self.rect().contains((place := self.place_of(node)).toPoint()):
            self.pan(QPointF(self.rect().center()) - place)
        self.pointed.emit(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (*ARROWS, *PRESS_KEYS):
            event.ignore()
        elif self.lit is None or self.lit not in self.drawing.boxes:
            self._go_to(self.drawing.folding.top)
        elif event.key() in ARROWS:
            self._go_to(self._beside(self.lit, event.key()))
        else:
            self.toggle(self.lit)

    def focusInEvent(self, _: object) -> None:
        self._go_to(self.drawing.folding.top)

    def leaveEvent(self, _: object) -> None:
        self.pointed.emit(None)

    focusOutEvent = leaveEvent
