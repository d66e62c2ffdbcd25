"""Approximate nearest neighbours by priority search (Arya and Mount 1993)."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled, compiled_step
from ...data.dataset import check_memory
from ...parameters import number
from ...stage import Predictor, Training
from ...work import Work
from ..best import Best, of_query
from ..knn import NeighbourClassifier
from ..metrics import EUCLIDEAN, key_to_box
from .hierarchy import Hierarchy, add_children, build, equal_parts, members_of, widest_feature
from .log import FINISH, OPEN, PRUNE, QUEUE, TreeSearch, bound, leaf_size_field, measure, write
from .queue import pop, push

ROUNDING = 1 + 1e-13
"""A cell that is at B/(1+ε) on paper is still opened."""


class Cells(NamedTuple):
    tree: Hierarchy
    feature: Array
    gap: Array
    """For each cut, the highest value in its first half and the lowest in its second. It is midway between them."""
    low: Array
    high: Array


@dataclass(frozen=True, kw_only=True)
class Approximate(NeighbourClassifier):
    """Stops searching early. The neighbours that it finds are at most 1 + ε times as far away as the true ones."""

    name = "approximate"
    title = "Approximate search"
    leaf_size: int = leaf_size_field(8)
    epsilon: float = number(
        0.5, "ε", "Neighbours may be up to 1 + ε times as far as the true ones. 0 is exact.", 0, 1000, usual=(0, 10)
    )

    def fit(self, training: Training) -> Work[Predictor]:
        points = training.points
        room = min(2 * len(points), 4 * len(points) // self.leaf_size + 2)
        check_memory(16 * room * points.shape[1] + 3 * points.nbytes, "the cells", "raise leaf_size")
        yield from self.check_k(training)
        feature, gap, (low, high) = np.zeros(room, np.int64), np.zeros((room, 2)), np.empty((2, room, points.shape[1]))
        low[0], high[0] = points.min(axis=0), points.max(axis=0)
        tree = yield from build(len(points), partial(_halve, points, self.leaf_size, feature, gap, low, high))
        return CellSearch(training, self, Cells(tree, *(each[: len(tree.size)] for each in (feature, gap, low, high))))


@compiled
def _halve(
    points: Array, leaf_size: int, features: Array, gap: Array, low: Array, high: Array,
    tree: Hierarchy, first: int, after: int, made: int,
) -> int:  # fmt: skip
    for cell in range(first, after):
        if tree.size[cell] > leaf_size:
            members, lower, upper = members_of(tree, cell), made, made + 1
            feature = features[cell] = widest_feature(points, members)
            made = add_children(tree, cell, equal_parts(points, members, feature, np.int64(2)), made)  # type: ignore[arg-type]
            gap[cell, 0], gap[cell, 1] = -np.inf, np.inf
            for member in members_of(tree, lower):
                gap[cell, 0] = max(gap[cell, 0], points[member, feature])
            for member in members_of(tree, upper):
                gap[cell, 1] = min(gap[cell, 1], points[member, feature])
            for each in range(points.shape[1]):
                low[lower, each] = low[upper, each] = low[cell, each]
                high[lower, each] = high[upper, each] = high[cell, each]
            high[lower, feature] = low[upper, feature] = (gap[cell, 0] + gap[cell, 1]) / 2
    return made


class CellSearch(TreeSearch):
    def __init__(self, training: Training, settings: Approximate, cells: Cells) -> None:
        super().__init__(training, settings)
        self.cells, self.epsilon = cells, settings.epsilon
        self.is_exact = settings.epsilon == 0

    def new_queue(self) -> Best:
        return Best(np.empty(len(self.cells.low), np.int64), np.empty(len(self.cells.low)))

    def run(self, queries: Array, found: Best, computed: Array, log: Array) -> None:
        _search_all(self.training.points, self.cells, queries, self.epsilon, found, computed, self.new_queue(), log)


@compiled_step
def search(points: Array, cells: Cells, query: Array, epsilon: float, best: Best, queue: Best, log: Array) -> int:
    """Returns the number of distances computed."""
    tree, computed = cells.tree, 0
    waiting = push(queue, 0, 0, key_to_box(cells.low, cells.high, 0, query, EUCLIDEAN))
    while waiting:
        cell, distance = queue.rows[0], np.sqrt(queue.keys[0])
        waiting = pop(queue, waiting)
        if distance > bound(best) / (1 + epsilon) * ROUNDING:
            write(log, PRUNE, cell, -1, distance, best)
            break
        if tree.child_count[cell]:
            for half in (tree.first_child[cell], tree.first_child[cell] + 1):
                key = key_to_box(cells.low, cells.high, half, query, EUCLIDEAN)
                waiting = push(queue, waiting, half, key)
                write(log, QUEUE, half, -1, np.sqrt(key), best)
            write(log, OPEN, cell, -1, distance, best)
        else:
            for at in range(tree.start[cell], tree.start[cell] + tree.size[cell]):
                measure(points, tree.order[at], cell, query, best, log)
            computed += tree.size[cell]
            write(log, FINISH, cell, -1, distance, best)
    return computed


@compiled_step
def _search_all(
    points: Array, cells: Cells, queries: Array, epsilon: float,
    found: Best, computed: Array, queue: Best, log: Array,
) -> None:  # fmt: skip
    for at in range(len(queries)):
        computed[at] = search(points, cells, queries[at], epsilon, of_query(found, at), queue, log)
