"""A tree diagram as shapes, folded to fit the room that it is given."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import NamedTuple

from algorithms.arrays import Array
from algorithms.narration.frame import Diagram, Role
from algorithms.words import counted

from ..theme import mixed
from .cards import Card, DecisionCard, Detail, SearchCard
from .folding import ABOVE, Place, Unfolding
from .shapes import Branch, Medium, Rect, Shape

DECISION_DETAILS = (
    Detail(17),
    Detail(15, is_tall=True),
    Detail(9.5),
    Detail(7),
    Detail(7, is_staggered=True),
    Detail(15, is_brief=True),
    Detail(8, is_brief=True),
)
SEARCH_DETAILS = Detail(inf), Detail(inf, is_brief=True)
DECISION_GAPS, SEARCH_GAPS = (0.55, 1.6), (0.2, 0.9)
MARGIN, WIDEST_GAP, WIDEST_SPREAD = 0.5, 2.6, 2.0


@dataclass(frozen=True)
class Folding:
    """Enough to draw the same nodes again, whatever the room."""

    detail: Detail
    top: int
    opened: frozenset[int]
    gap: float
    spread: float


@dataclass(frozen=True, eq=False)
class TreeDrawing:
    diagram: Diagram
    folding: Folding
    size: tuple[float, float]
    shapes: list[Shape]
    boxes: dict[int, Rect]
    """The nodes on show. The top node's parent stands for all the levels that are left out above."""

    def node_at(self, x: float, y: float) -> int | None:
        return next((node for node, box in self.boxes.items() if box.grown(0.1).holds(x, y)), None)

    def locate(self, place: Array) -> int | None:
        """The lowest node on show that a place on the plane belongs to."""
        diagram, found = self.diagram, None
        node: int | None = 0
        way = {*diagram.path_to(self.folding.top), *self.boxes}
        while node is not None and node in way:
            found = node if node in self.boxes else found
            node = diagram.child_at(node, place) if diagram.children(node) else None
        return found

    def toggled(self, node: int) -> Folding:
        """After a click on a node."""
        top, opened = self.folding.top, self.folding.opened
        if top and node == self.diagram.parent[top]:
            return replace(self.folding, top=0, opened=opened.union(self.diagram.path_to(node)))
        return replace(self.folding, opened=opened ^ {node})

    def scale_in(self, room: tuple[float, float]) -> float:
        """How much it could be enlarged."""
        return min(room[0] / self.size[0], room[1] / self.size[1])


class Faults(NamedTuple):
    """Of one way to fit a tree in, the gravest first."""

    overflow: float
    top: int
    """The higher its number, the more levels are missing above."""
    lacks_figures: bool
    unopened: int


class TreeLayout:
    def __init__(self, diagram: Diagram, medium: Medium) -> None:
        self.diagram, self.medium, self._node = diagram, medium, cache(diagram.node)
        self._card = cache(self._make_card)
        self._is_decision = bool(diagram.branches)

    def _make_card(self, detail: Detail, node: int, is_open: bool) -> Card:
        is_folded = not is_open and bool(self.diagram.children(node))
        kind = DecisionCard if self._is_decision else SearchCard
        return kind(self._node(node, is_folded), is_folded, node == self.diagram.current, self.medium, detail)

    def _unfolding(self, detail: Detail, top: int) -> Unfolding:
        gaps = DECISION_GAPS if self._is_decision else SEARCH_GAPS
        return Unfolding(
            self.diagram, lambda node, is_open: self._card(detail, node, is_open), gaps, detail.is_staggered, top
        )

    def fitted(self, room: tuple[float, float]) -> TreeDrawing:
        """The detail that shows most of the way to the current node, and then most of the rest."""
        room = room[0] - 2 * MARGIN, room[1] - 2 * MARGIN
        tried: dict[Faults, tuple[Detail, Unfolding]] = {}
        for detail in DECISION_DETAILS if self._is_decision else SEARCH_DETAILS:
            if self._is_decision and detail.is_brief and any(not (each.overflow or each.top) for each in tried):
                break  # the figures go only to make room for the way to the current node
            unfolding = self._unfolding(detail, self.diagram.current or 0)
            unfolding.climb(room)
            unfolding.fill(room)
            overflow = max(0, unfolding.size[0] - room[0], unfolding.size[1] - room[1])
            is_bare = self._is_decision and detail.is_brief
            tried.setdefault(Faults(overflow, unfolding.top, is_bare, -len(unfolding.opened)), (detail, unfolding))
            if unfolding.is_whole and not overflow:
                break
        detail, unfolding = tried[min(tried)]
        levels = len(unfolding.outlines[unfolding.top].heights)
        gap = min(
            unfolding.gaps[1] + max(room[1] - unfolding.size[1], 0) / max(levels - (not unfolding.top), 1), WIDEST_GAP
        )
        spread = 1 if self._is_decision else min(max(0.85 * room[0] / unfolding.size[0], 1), WIDEST_SPREAD)
        return self._drawn(unfolding, Folding(detail, unfolding.top, unfolding.opened, gap, spread))

    def folded(self, folding: Folding) -> TreeDrawing:
        """As the user has folded it, however large that is."""
        unfolding = self._unfolding(folding.detail, folding.top)
        unfolding.fill((inf, inf), folding.opened)
        if folding.top not in folding.opened:
            unfolding.close_top()
        return self._drawn(unfolding, folding)

    def _drawn(self, unfolding: Unfolding, folding: Folding) -> TreeDrawing:
        diagram, medium, top, opened = self.diagram, self.medium, folding.top, unfolding.opened
        places = {
            node: Place(box._replace(left=box.left + MARGIN, top=box.top + MARGIN), fork + MARGIN, bend + MARGIN)
            for node, (box, fork, bend) in unfolding.places(folding.gap, folding.spread).items()
        }
        boxes = {node: place.box for node, place in places.items()}
        width = folding.spread * unfolding.size[0] + 2 * MARGIN
        cards = [shape for node, box in boxes.items() for shape in unfolding.card(node, node in opened).shapes(box)]
        if top:
            text = f"{counted(len(diagram.path_to(top)) - 1, 'level')} above"
            wide = medium.width_of(text, False)
            width = max(width, wide)
            left = min(max(boxes[top].middle - wide / 2, 0), width - wide)
            boxes[int(diagram.parent[top])] = Rect(left, MARGIN, wide, ABOVE)
            cards.append(medium.words(left, MARGIN + ABOVE / 2, text, medium.theme.muted))
        lit = set() if diagram.current is None else set(diagram.path_to(diagram.current))
        branches = [
            shape
            for node in sorted(places.keys() - {0}, key=lit.__contains__)
            for shape in self._branch(node, places[node], boxes, unfolding.card(node, node in opened), node in lit)
        ]
        height = max(box.bottom for box in boxes.values()) + MARGIN
        return TreeDrawing(diagram, folding, (width, height), branches + cards, boxes)

    def _branch(self, node: int, place: Place, boxes: dict[int, Rect], card: Card, is_lit: bool) -> Iterator[Shape]:
        """The more points take it, the thicker it is."""
        diagram, theme, box, parent = self.diagram, self.medium.theme, place.box, int(self.diagram.parent[node])
        share = sum(card.node.counts) / max(sum(self._node(0, False).counts), 1)
        weight = (0.19 if is_lit else 0.09) + 0.3 * share
        colour = theme.roles[Role.ACTIVE] if is_lit else mixed(theme.ink, theme.paper, 0.3)
        yield Branch((place.fork, boxes[parent].bottom), place.bend, (box.middle, box.top), colour, weight)
        if diagram.branches:
            name, is_on_left = diagram.branches[diagram.children(parent).index(node)], box.middle <= place.fork + 1e-9
            x = box.middle + (-1 if is_on_left else 1) * (0.25 + weight / 2)
            yield self.medium.words(x, box.top - 0.68, name, colour if is_lit else theme.muted, is_on_left)
