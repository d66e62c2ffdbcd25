"""Which nodes of a tree fit in some room, and where they go: Reingold and Tilford's tidy tree, opened node by node."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from algorithms.narration.frame import Diagram

from .cards import Card
from .shapes import Rect

ABOVE = 1.3
"""Room for saying that there are more levels above the top node."""
CLEARANCE = 0.5
MOST_OPENED = 64


class Outline(NamedTuple):
    """A subtree level by level, measured from the middle of its root."""

    lefts: list[float]
    rights: list[float]
    heights: list[float]
    children: tuple[tuple[int, float], ...] = ()
    """Each with its middle."""
    spine: float | None = None
    """If the second child is a level lower, where its branch passes the first."""

    @property
    def width(self) -> float:
        return max(self.rights) - min(self.lefts)


def _alone(card: Card) -> Outline:
    return Outline([-card.width / 2], [card.width / 2], [card.height])


def _joined(card: Card, below: Mapping[int, Outline], gap: float) -> Outline:
    """Each subtree goes as close to the one before as their outlines allow, and the parent midway."""
    lefts, rights, heights, middles = list[float](), list[float](), list[float](), list[float]()
    for each in below.values():
        middles.append(shift := max(map(sub, rights, each.lefts), default=-gap) + gap)
        lefts += [left + shift for left in each.lefts[len(lefts) :]]
        rights[: len(each.rights)] = [right + shift for right in each.rights]
        heights = [*map(max, heights, each.heights), *heights[len(each.heights) :], *each.heights[len(heights) :]]
    centre = middles[-1] / 2 if middles else 0
    return Outline(
        [-card.width / 2] + [left - centre for left in lefts],
        [card.width / 2] + [right - centre for right in rights],
        [card.height, *heights],
        tuple(zip(below, [middle - centre for middle in middles], strict=True)),
    )


def _staggered(card: Card, below: Mapping[int, Outline]) -> Outline:
    first, second = below.values()
    spine = min(card.width / 2 - CLEARANCE, (first.width + CLEARANCE) / 2)
    middle = spine - CLEARANCE - first.width / 2
    return Outline(
        [-card.width / 2, middle + first.lefts[0], middle + second.lefts[0]],
        [card.width / 2, spine + CLEARANCE / 2, max(spine, middle + second.rights[0])],
        [card.height, *first.heights, *second.heights],
        tuple((child, middle) for child in below),
        spine,
    )


class Place(NamedTuple):
    box: Rect
    fork: float
    """Where the branch to this node leaves its parent."""
    bend: float
    """The bottom of the level above."""


@dataclass
class Unfolding:
    """The part of a tree that is on show: a top node, and below it the children of the opened nodes."""

    diagram: Diagram
    card: Callable[[int, bool], Card]
    """It is told whether the node is open."""
    gaps: tuple[float, float]
    """Across and down."""
    is_staggered: bool
    top: int
    is_whole: bool = False

    def __post_init__(self) -> None:
        diagram, card = self.diagram, self.card
        self._children = cache(lambda node: [*map(int, diagram.children(node))])
        self._closed = cache(lambda node: _alone(card(node, False)))
        self.outlines = {self.top: self._outline(self.top, {})}

    def _outline(self, node: int, known: Mapping[int, Outline]) -> Outline:
        below = {child: known.get(child) or self._closed(child) for child in self._children(node)}
        if self.is_staggered and below and not any(each.children for each in below.values()):
            return _staggered(self.card(node, True), below)
        return _joined(self.card(node, True), below, self.gaps[0])

    @property
    def opened(self) -> frozenset[int]:
        return frozenset(node for node, outline in self.outlines.items() if outline.children)

    def _size(self, top: int, outline: Outline) -> tuple[float, float]:
        gaps = len(outline.heights) - (top == 0)
        return outline.width, sum(outline.heights) + gaps * self.gaps[1] + ABOVE * (top != 0)

    @property
    def size(self) -> tuple[float, float]:
        return self._size(self.top, self.outlines[self.top])

    def open(self, node: int, room: tuple[float, float]) -> bool:
        """Opens a node that is on show, or the top node's parent, if the tree then still fits."""
        top = node if self.top and node == self.diagram.parent[self.top] else self.top
        outlines = self.outlines | {node: self._outline(node, self.outlines)}
        while node != top:
            node = int(self.diagram.parent[node])
            outlines[node] = self._outline(node, outlines)
        width, height = self._size(top, outlines[top])
        if fits := width <= room[0] and height <= room[1]:
            self.top, self.outlines = top, outlines
        return fits

    def close_top(self) -> None:
        self.outlines = {self.top: self._closed(self.top)}

    def climb(self, room: tuple[float, float]) -> None:
        while self.top and self.open(int(self.diagram.parent[self.top]), room):
            pass

    def fill(self, room: tuple[float, float], allowed: frozenset[int] | None = None) -> None:
        """The notable nodes first, and then the rest from the top down."""
        diagram, seen, self.is_whole = self.diagram, set(self.outlines), not self.top
        beside = [child for outline in reversed(self.outlines.values()) for child, _ in outline.children]
        waiting = deque([*map(int, diagram.notable), *beside])
        while waiting:
            node = waiting.popleft()
            if node in seen or diagram.parent[node] not in self.outlines or not self._children(node):
                continue
            seen.add(node)
            is_wanted = len(self.outlines) < MOST_OPENED if allowed is None else node in allowed
            if is_wanted and self.open(node, room):
                waiting.extend(child for child, _ in self.outlines[node].children)
            else:
                self.is_whole = False

    def places(self, gap: float, spread: float) -> dict[int, Place]:
        """With parents before their children. `spread` stretches the tree sideways."""
        whole, places = self.outlines[self.top], {}
        tops = [*accumulate((height + gap for height in whole.heights), initial=ABOVE + gap if self.top else 0.0)]
        waiting = deque([(self.top, 0, start := -spread * min(whole.lefts), start)])
        while waiting:
            node, level, x, fork = waiting.popleft()
            outline = self.outlines.get(node) or self._closed(node)
            box = Rect(x + outline.lefts[0], tops[level], 2 * outline.rights[0], outline.heights[0])
            places[node] = Place(box, fork, tops[level] - gap)
            for side, (child, offset) in enumerate(outline.children):
                if outline.spine is None:
                    waiting.append((child, level + 1, x + spread * offset, x))
                else:
                    waiting.append((child, level + 1 + side, x + offset, x + (outline.spine if side else offset)))
        return places
