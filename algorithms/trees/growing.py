"""Growing a tree, level by level. Every kind of tree runs the same loop, with its own way to find a split:

while (node := next_to_split(growth, rules)) != FINISHED:
    find the best split of the node's points
    split(growth, node, ...)
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..stage import Training
from ..work import Progress, Work, quietly
from .energy import Rules, split_energy
from .together import side_by_side
from .tree import Tree, along

FINISHED = -1
BETWEEN_PAUSES = 1_000_000
"""How many values a compiled loop looks at before it gives a chance to cancel."""
BLUR = 1e-13
"""Oblique projections this close, for their size, are equal on paper."""
LEAN = 1e-9
"""An oblique threshold leans to the right by this share of its gap, so that a query on it on paper goes left."""
MADE, VISITED = 0, 1


class Growth(NamedTuple):
    """A tree with its training points. Each node owns a run of every row of `order`."""

    tree: Tree
    counts: Array
    """Shaped [node, class]."""
    parent: Array
    depth: Array
    start: Array
    size: Array
    order: Array
    """Positions of points. Rows that start sorted stay sorted within each run."""
    labels: Array
    """One byte each, which keeps them in the cache while a large node is scanned."""
    goes_left: Array
    """For each point, set before `split`."""
    spare: Array
    nodes: Array
    """How many are MADE, and how many VISITED."""

    def members(self, node: int) -> Array:
        return self.order[0, self.start[node] : self.start[node] + self.size[node]]

    def trimmed(self) -> "Growth":
        """Without the room that was left for growing."""
        made, (*columns, normals) = self.nodes[MADE], self.tree
        used = max(self.tree.direction[:made].max() + 1 - normals.shape[1], 0)
        tree = Tree._make([*(column[:made].copy() for column in columns), normals[:used].copy()])
        return Growth._make([tree, *(column[:made].copy() for column in self[1:6]), self.order[:1].copy(), *self[7:]])


def seedling(training: Training, order: Array, normals: Array, splits: int | None = None) -> Growth:
    """A root that holds the points in each row of `order`, with room for so many splits, or for one a point."""
    size = order.shape[1]
    room = 2 * (size if splits is None else splits) + 1
    left, direction, label, parent, depth, start, sizes = np.zeros((7, room), np.int64)
    counts = np.zeros((room, len(training.classes)), np.int64)
    counts[0] = np.bincount(training.labels[order[0]], minlength=counts.shape[1])
    label[0], parent[0], sizes[0] = counts[0].argmax(), -1, size
    tree = Tree(left, direction, np.zeros(room), label, normals)
    scratch = np.zeros(len(training), bool), np.empty(size, np.int64), np.array([1, 0])
    return Growth(tree, counts, parent, depth, start, sizes, order, training.labels.astype(np.int8), *scratch)


@compiled_step
def next_to_split(growth: Growth, rules: Rules) -> int:
    """Passes over the nodes that are pure or at a limit, which stay leaves."""
    while growth.nodes[VISITED] < growth.nodes[MADE]:
        node = growth.nodes[VISITED]
        growth.nodes[VISITED] += 1
        is_pure = growth.counts[node, growth.tree.label[node]] == growth.size[node]
        if not (is_pure or growth.size[node] < 2 * rules.min_leaf or growth.depth[node] == rules.max_depth):
            return node
    return FINISHED


@compiled_step
def split(growth: Growth, node: int, direction: int, threshold: float) -> None:
    """Gives a node its two children, and shares its points between them as `goes_left` says."""
    tree, left, start, size = growth.tree, growth.nodes[MADE], growth.start[node], growth.size[node]
    tree.left[node], tree.direction[node], tree.threshold[node] = left, direction, threshold
    growth.nodes[MADE] += 2
    on_left = 0
    for row in range(len(growth.order)):
        on_left = _partition(growth.order[row][start : start + size], growth.goes_left, growth.spare)
    for child in range(left, left + 2):
        first, after = (start, start + on_left) if child == left else (start + on_left, start + size)
        growth.start[child], growth.size[child] = first, after - first
        growth.parent[child], growth.depth[child] = node, growth.depth[node] + 1
    smaller, larger = (left, left + 1) if 2 * on_left < size else (left + 1, left)
    for at in range(growth.start[smaller], growth.start[smaller] + growth.size[smaller]):
        growth.counts[smaller, growth.labels[growth.order[0, at]]] += 1
    for label in range(growth.counts.shape[1]):
        growth.counts[larger, label] = growth.counts[node, label] - growth.counts[smaller, label]
    for child in range(left, left + 2):
        majority = 0 if growth.size[child] else tree.label[node]
        for label in range(growth.counts.shape[1]):
            if growth.counts[child, label] > growth.counts[child, majority]:
                majority = label
        tree.label[child] = majority


@compiled_step
def _partition(points: Array, goes_left: Array, spare: Array) -> int:
    """Moves those that go left to the front, keeping the order of each side. Returns how many they are."""
    on_left = on_right = np.uint64(0)
    for at in range(len(points)):
        point = points[at]
        points[on_left] = spare[on_right] = point  # writing both is quicker than choosing
        is_left = np.uint64(goes_left[np.uint64(point)])
        on_left, on_right = on_left + is_left, on_right + np.uint64(1) - is_left
    for at in range(on_right):
        points[on_left + np.uint64(at)] = spare[at]
    return np.int64(on_left)  # type: ignore[return-value]


@compiled_step
def midway(lower: float, upper: float, is_oblique: bool) -> float:
    middle = (lower + upper) / 2 + (LEAN * (upper - lower) if is_oblique else 0.0)
    return middle if middle < upper else lower


class Line(NamedTuple):
    """A split in any direction. With an infinite energy there is none."""

    normal: Array
    threshold: float
    energy: float


@compiled
def _recount(
    rules: Rules, points: Array, labels: Array, classes: int, members: Array, normals: Array, threshold: float
) -> tuple[float, float]:
    sides, lower, upper = np.zeros((2, classes), np.int64), -np.inf, np.inf
    for point in members:
        value = along(normals, points.shape[1], points[point])
        sides[0 if value <= threshold else 1, labels[point]] += 1
        lower, upper = (max(lower, value), upper) if value <= threshold else (lower, min(upper, value))
    return midway(lower, upper, True), split_energy(rules, sides[0], sides[1])


@compiled
def split_by_test(growth: Growth, points: Array, node: int, direction: int, threshold: float) -> None:
    for at in range(growth.start[node], growth.start[node] + growth.size[node]):
        point = growth.order[0, at]
        growth.goes_left[point] = along(growth.tree.normals, direction, points[point]) <= threshold
    split(growth, node, direction, threshold)


def split_by_line(growth: Growth, points: Array, node: int, normal: Array, threshold: float) -> None:
    (used,), row = normal.nonzero(), growth.nodes[MADE] // 2
    if len(used) == 1 and normal[used[0]] == 1:
        split_by_test(growth, points, node, used[0], threshold)
    else:
        growth.tree.normals[row] = normal
        split_by_test(growth, points, node, len(normal) + row, threshold)


@compiled_step
def leading(normal: Array, spans: Array) -> int:
    """The feature that matters most to a split; of equals, the first."""
    best = 0
    for feature in range(len(normal)):
        if abs(normal[feature] * spans[feature]) > (1 + 1e-9) * abs(normal[best] * spans[best]):
            best = feature
    return best


@dataclass(frozen=True, eq=False)
class Share:
    """What one tree of a committee grows from."""

    number: int
    members: Array
    """Positions of points. A bootstrap sample repeats some."""
    features: Array
    searches: dict[int, Any] = field(default_factory=dict)
    """For each node, what the grower keeps of its search."""


class Grower(ABC):
    """One way of finding splits, prepared for one training set."""

    def __init__(self, training: Training, rules: Rules) -> None:
        self.training, self.rules = training, rules

    @cached_property
    def spans(self) -> Array:
        return np.ptp(self.training.points, axis=0)

    def prepare(self) -> Work[None]:
        """Whatever all the trees share, before any of them grows."""
        yield Progress()

    @abstractmethod
    def grow(self, share: Share) -> Work[Growth]: ...

    def recounted(self, members: Array, normal: Array, threshold: float) -> Line:
        """Scores a proposed line with the real test, and centres it between its two sides."""
        training = self.training
        data = training.points, training.labels, len(training.classes), members
        return Line(normal, *_recount(self.rules, *data, normal[None], threshold))

    def in_simplest_form(self, members: Array, normal: Array, threshold: float) -> Line:
        """Scaled so that its leading weight is 1. The line must be clear of the points, as its sides may swap."""
        weight = normal[leading(normal, self.spans)]
        return self.recounted(members, normal / weight, threshold / weight)

    def grow_by_lines(self, share: Share, find: Callable[[Growth, int], Work[Line]]) -> Work[Growth]:
        points = self.training.points
        growth = seedling(self.training, share.members[None].copy(), np.zeros((len(share.members), points.shape[1])))
        while level := list(iter(partial(next_to_split, growth, self.rules), FINISHED)):
            done = Progress(1 - growth.size[level].sum() / growth.size[0])
            yield done
            lines = yield from quietly(side_by_side(partial(find, growth), level), done)
            for node, line in zip(level, lines, strict=True):
                if line.energy < np.inf:
                    split_by_line(growth, points, node, line.normal, line.threshold)
        return growth
