"""What the mouse does on the plane. One press, however long, is one entry in the undo history."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPixmap

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.narration.frame import Mark

from ...document.hand_drawing import HandDrawing, hand_tree_of
from ...document.model import Document
from ...figures.graph_paper import snapped
from ..look import Look
from ..player import Player
from ..session import Session
from ..sprites import pointer_cursor
from .marks import Lens
from .plane import Plane
from .split_tool import HOW_TO_SPLIT, Grip, guides

TOOLS = {
    "add": "Click to add a point of the current class. Drag to pan, or to move the query.",
    "brush": "Hold the button to spray points of the current class.",
    "move": "Drag a point or the query. Drag elsewhere to pan.",
    "erase": "Click or drag to erase points.",
    "query": "Click or drag to place the point to classify.",
    "split": f"For a tree by hand. {HOW_TO_SPLIT}",
}
POINT, GRIP, CHOICE, ERASER, BRUSH, WOBBLE = 7, 12, 16, 14, 28, 4
"""Radii in pixels."""
SPRAY_MS, SPRAY_POINTS = 40, 3


def row_near(points: Array, lens: Lens, at: QPointF, reach: float = GRIP) -> Array:
    """The rows within reach of a pixel, nearest first."""
    (x, y), (across, up) = lens.to_data(at), lens.pixel
    rows = np.flatnonzero(np.abs(points[:, 0] - x) <= reach * across)
    distances = np.hypot((points[rows, 0] - x) / across, (points[rows, 1] - y) / up)
    return rows[np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= reach)]]


@dataclass(eq=False)
class Gesture:
    plane: Plane
    start: QPointF
    latest: QPointF
    on_drag: Callable[[QPointF], object]
    on_click: Callable[[], object] | None = None
    is_drag: bool = False


class Tools(QObject):
    changed = Signal()
    picked = Signal(int)
    node_changed = Signal()

    def __init__(self, session: Session, player: Player, look: Look) -> None:
        super().__init__(session)
        self.session, self.player, self.look = session, player, look
        self.tool = "add"
        self.is_pointing = False
        """While presenting, until a tool is chosen."""
        self._style = 0
        self._gesture: Gesture | None = None
        self._own: Document | None = None
        self._rng = np.random.default_rng()
        self._sprayer = QTimer(self, interval=SPRAY_MS)
        self._sprayer.timeout.connect(self._spray)
        look.changed.connect(self.release)
        self.can_split = False
        self._tool_before, self._node = self.tool, ""
        session.document_changed.connect(self._offer_split)
        self._offer_split()

    def _offer_split(self) -> None:
        """The Split tool comes and goes with the tree by hand."""
        document = self.session.document
        tree = hand_tree_of(document)
        if tree is None or tree.splits:
            self.session.withdrawn.emit("split")
        if self.can_split != (tree is not None):
            self.can_split = tree is not None
            if tree:
                self._tool_before = self.tool
                self.choose("split" if len(document.data) else self.tool)
                if len(document.data) and not tree.splits:
                    self.session.tell("Drag a line across the points to make your first split.", topic="split")
            else:
                self.choose(self._tool_before if self.tool == "split" else self.tool)

    @property
    def node(self) -> str:
        """The chosen node of the tree by hand; or, if that is gone, its nearest ancestor."""
        tree, node = hand_tree_of(self.session.document), self._node
        tests = tree.tests if tree else {}
        while node and node[:-1] not in tests:
            node = node[:-1]
        return node

    def choose_node(self, node: str) -> None:
        self._node = node
        self.node_changed.emit()

    def _drawing(self, plane: Plane) -> HandDrawing | None:
        """What the Split tool acts on. Of several planes, only the active one has the player's frame."""
        document = self.session.document
        tree = hand_tree_of(document) if self.tool == "split" and not self.is_pointing else None
        return HandDrawing(document, tree) if tree and plane.shown.frame is self.player.frame else None

    def guide(self, plane: Plane) -> None:
        plane.guides = self._guides
        for signal in (self.changed, self.node_changed):
            signal.connect(lambda: plane.paper.update())

    def _guides(self, plane: Plane, pointer: QPointF | None) -> tuple[Mark, ...]:
        """What the Split tool holds, or would take hold of."""
        if (drawing := self._drawing(plane)) is None:
            return ()
        try:
            node = self.node if pointer is None or self._gesture else Grip.at(drawing, plane.lens, pointer).node
            return guides(drawing, node, plane.lens)
        except InputError:  # the hint over the plane names the feature that is missing
            return ()

    @property
    def label(self) -> int:
        """The current class."""
        styles = self.session.document.styles
        return styles.index(self._style) if self._style in styles else 0

    def choose_class(self, label: int) -> None:
        if 0 <= label < len(self.session.document.styles):
            self._style = self.session.document.styles[label]
            self.changed.emit()

    def choose(self, tool: str) -> None:
        self.tool = tool if tool != "split" or self.can_split else self.tool
        self.release()
        self.changed.emit()

    def point(self, is_pointing: bool) -> None:
        self.is_pointing = is_pointing
        self.choose(self.tool)

    def cursor(self) -> QCursor:
        if self.is_pointing:
            return pointer_cursor(self.look.scale)
        radius = {"brush": BRUSH, "erase": ERASER}.get(self.tool)
        if radius is None:
            return QCursor(Qt.CursorShape.OpenHandCursor if self.tool == "move" else Qt.CursorShape.CrossCursor)
        pixmap = QPixmap(2 * radius + 4, 2 * radius + 4)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in (("white", 3), ("black", 1)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawEllipse(2, 2, 2 * radius, 2 * radius)
        return QCursor(pixmap)

    def press(self, plane: Plane, at: QPointF, button: Qt.MouseButton) -> None:
        self.release()
        document, self._own = self.session.document, self.session.document
        gesture = self._gesture = Gesture(plane, at, at, lambda to: plane.pan(to - gesture.latest))
        if button != Qt.MouseButton.LeftButton:
            return
        if self.takes_as_answer(plane, at):
            gesture.on_click = lambda: self.answer_at(plane, at)
            return
        query = plane.shown.query
        holds_query = query is not None and len(row_near(query[None], plane.lens, at, GRIP * self.look.scale)) > 0
        if self.is_pointing:
            # A click may only be pointing at something, so no tool acts. The star can still be dragged.
            if holds_query and not plane.shown.frame.turn:
                gesture.on_drag = self._move_query
            return
        if plane.shown.frame.turn:
            # A place in the rotated frame is not where it would be in the user's axes.
            if not self.player.is_practising:
                self.player.go(self.player.timeline.last)
            return
        if self.tool == "query" or (holds_query and self.tool in ("add", "move", "split")):
            gesture.on_drag = self._move_query
            chooses_points = self.tool == "query" and not (holds_query or document.plane.is_everything)
            if chooses_points and len(rows := row_near(document.places, plane.lens, at, POINT)):
                point = document.data.points[rows[0]]
                gesture.on_click = lambda: self._edit("make a point the query", lambda old: old.with_query(point))
                return
        elif self.tool == "move" and len(rows := row_near(document.places, plane.lens, at)):
            grip = QPointF(*plane.lens.to_pixels(document.places[rows[0]])) - at
            gesture.on_drag = lambda to: self._edit(
                "move a point", lambda old: old.moving(rows[0], self._place(to + grip))
            )
            self.picked.emit(int(rows[0]))
        elif drawing := self._drawing(plane):
            self._take_split(gesture, drawing)
        if self.tool == "add":
            gesture.on_click = lambda: self._edit(
                "add a point", lambda old: old.adding(old.plane.lift(self._place(at)), self.label)
            )
        elif self.tool not in ("move", "split"):
            gesture.on_drag = {"brush": lambda _: self._spray(), "erase": self._erase}.get(self.tool, gesture.on_drag)
            gesture.is_drag = True
            if self.tool == "brush":
                self._sprayer.start()
            gesture.on_drag(at)

    def _choices_near(self, plane: Plane, at: QPointF) -> Array:
        question = self.player.frame.question if self.player.is_practising else None
        if question is None or question.places is None:
            return np.empty(0, np.intp)
        return row_near(question.places, plane.lens, at, CHOICE * self.look.scale)

    def takes_as_answer(self, plane: Plane, at: QPointF) -> bool:
        """No tool acts during a question, nor on the second half of a double click that answered one."""
        return self.player.question is not None or len(self._choices_near(plane, at)) > 0

    def answer_at(self, plane: Plane, at: QPointF) -> None:
        if len(choices := self._choices_near(plane, at)):
            self.session.withdrawn.emit("answer")
            self.player.answer(int(choices[0]))
        elif question := self.player.question:
            how = "Choose an answer below" if question.places is None else "Click one of the ringed places"
            self.session.tell(f"{how}. To edit the points, step back first.", topic="answer")

    def drag(self, to: QPointF) -> None:
        if (gesture := self._gesture) and (gesture.is_drag or (to - gesture.start).manhattanLength() > WOBBLE):
            gesture.is_drag = True
            gesture.on_drag(to)
            gesture.latest = to

    def release(self, at: QPointF | None = None) -> None:
        """Without a place, the gesture is broken off."""
        if at is not None and self._gesture and not self._gesture.is_drag and self._gesture.on_click:
            self._gesture.on_click()
        self._gesture = None
        self._sprayer.stop()

    def _edit(self, text: str, change: Callable[[Document], Document]) -> None:
        gesture = self._gesture
        # An undo or an opened file in mid-gesture leaves the gesture holding rows that no longer exist.
        is_current = self.session.document is self._own
        if not (gesture and is_current and self.session.edit(text, change, gesture if gesture.is_drag else None)):
            self.release()
        self._own = self.session.document

    def _place(self, at: QPointF) -> Array:
        """On the grid, or else rounded to the fewest digits that keep it within a quarter of a pixel."""
        assert self._gesture
        lens, steps = self._gesture.plane.lens, self._gesture.plane.grid_steps
        if steps and self.session.document.overlays.snap and self.tool != "brush":
            return snapped(lens.to_data(at), steps)
        digits = np.ceil(-np.log10(lens.pixel / 2)).astype(int).tolist()
        return np.array(list(map(round, lens.to_data(at).tolist(), digits))) + 0.0

    def _take_split(self, gesture: Gesture, drawing: HandDrawing) -> None:
        def follow(to: QPointF) -> None:
            test = grip.test(to, gesture.plane.grid_steps if drawing.document.overlays.snap else None)
            tree = hand_tree_of(self.session.document)
            if test and tree and str(test) != str(tree.tests.get(grip.node)):
                text = "move a split" if grip.node in drawing.lines else "draw a split"
                self._edit(text, lambda _: drawing.with_split(grip.node, test))

        try:
            grip = Grip.at(drawing, gesture.plane.lens, gesture.start)
        except InputError as error:
            self.session.report(error)
            return
        gesture.on_drag = follow
        self.choose_node(grip.node)

    def _move_query(self, to: QPointF) -> None:
        self._edit("move the query", lambda old: old.with_query(old.plane.lift(self._place(to))))

    def _spray(self) -> None:
        if gesture := self._gesture:
            offsets = self._rng.normal(0, BRUSH / 2.2, (SPRAY_POINTS, 2))
            places = np.array([self._place(gesture.latest + QPointF(*offset)) for offset in offsets])
            self._edit("brush points", lambda old: old.adding(old.plane.lift(places), self.label))

    def _erase(self, to: QPointF) -> None:
        assert self._gesture
        lens, start, points = self._gesture.plane.lens, self._gesture.latest, self.session.document.places
        shares = np.linspace(0, 1, 2 + min(int((to - start).manhattanLength() / ERASER), 100))
        rows = np.concatenate([row_near(points, lens, start + (to - start) * share, ERASER) for share in shares])
        if len(rows):
            self._edit("erase points", lambda old: old.erasing(rows))
