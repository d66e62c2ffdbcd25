"""Exact nearest neighbours in the textbook's kd-tree (Bentley 1975; Friedman, Bentley and Finkel 1977)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled, compiled_step
from ...stage import Predictor, Training
from ...work import Progress, Work
from ..best import Best, of_query
from ..knn import NeighbourClassifier
from .hierarchy import POINTS_AT_ONCE, sorted_along
from .log import ENTER, OPEN, PRUNE, TreeSearch, measure, write

NONE = -1
DEEPEST = 64


class Nodes(NamedTuple):
    """Numbered level by level. Each node holds one point, and its subtree a run of `order`."""

    point: Array
    feature: Array
    left: Array
    right: Array
    parent: Array
    start: Array
    stop: Array
    order: Array


@dataclass(frozen=True, kw_only=True)
class KdTree(NeighbourClassifier):
    """Finds the same neighbours as kNN. It goes down a tree of medians, then back up, checking the other sides."""

    name = "kd-tree"
    title = "kd-tree"

    def fit(self, training: Training) -> Work[Predictor]:
        yield from self.check_k(training)
        count = len(training)
        nodes = Nodes(*np.full((7, count), NONE), np.arange(count))  # type: ignore[call-arg]
        nodes.feature[0], nodes.start[0], nodes.stop[0] = 0, 0, count
        done, made = 0, 1
        while done < made:
            yield Progress(np.log(made) / np.log(count + 1))
            after = min(made, done + 1 + POINTS_AT_ONCE // int(nodes.stop[done] - nodes.start[done]))
            done, made = after, _build(training.points, nodes, done, after, made)
        return KdSearch(training, self, nodes)


@compiled
def _build(points: Array, nodes: Nodes, first: int, after: int, made: int) -> int:
    for node in range(first, after):
        start, stop, feature = nodes.start[node], nodes.stop[node], nodes.feature[node]
        members = nodes.order[start:stop].copy()
        ranked, middle = sorted_along(points, members, feature), len(members) // 2  # the upper median
        nodes.point[node] = nodes.order[start + middle] = members[ranked[middle]]
        sides = np.zeros(len(members), np.int64)
        for rank in range(len(members)):
            sides[ranked[rank]] = rank - middle
        lower, upper = start, start + middle + 1
        for place in range(len(members)):  # each side stays in order of row, which breaks the next ties
            if sides[place]:
                nodes.order[lower if sides[place] < 0 else upper] = members[place]
                lower, upper = lower + (sides[place] < 0), upper + (sides[place] > 0)
        for links, begin, end in ((nodes.left, start, start + middle), (nodes.right, start + middle + 1, stop)):
            if begin < end:
                links[node], nodes.parent[made], nodes.start[made], nodes.stop[made] = made, node, begin, end
                nodes.feature[made] = (feature + 1) % points.shape[1]
                made += 1
    return made


class KdSearch(TreeSearch):
    def __init__(self, training: Training, settings: KdTree, nodes: Nodes) -> None:
        super().__init__(training, settings)
        self.nodes = nodes

    def run(self, queries: Array, found: Best, computed: Array, log: Array) -> None:
        _search_all(self.training.points, self.nodes, queries, found, computed, np.empty((DEEPEST, 2), np.int64), log)


@compiled_step
def search(points: Array, nodes: Nodes, query: Array, best: Best, path: Array, log: Array) -> int:
    """`path` holds the nodes to back up to, each with its other side. Returns the number of distances computed."""
    node, depth, computed = 0, 0, 0
    while node != NONE or depth:
        while node != NONE:
            near, far = nodes.left[node], nodes.right[node]
            if far != NONE and _beyond(points, nodes, node, query) >= 0:
                near, far = far, near
            if near != NONE:
                write(log, ENTER, node, near, 0.0, best)
            path[depth, 0], path[depth, 1] = node, far
            node, depth = near, depth + 1

        depth -= 1
        above, far = path[depth, 0], path[depth, 1]
        measure(points, nodes.point[above], above, query, best, log)
        computed += 1
        if far != NONE:
            to_line = abs(_beyond(points, nodes, above, query))
            node = far if to_line * to_line <= best.keys[-1] else NONE
            write(log, PRUNE if node == NONE else OPEN, above, far, to_line, best)
    return computed


@compiled_step
def _beyond(points: Array, nodes: Nodes, node: int, query: Array) -> float:
    """How far the query is past a node's line."""
    return query[nodes.feature[node]] - points[nodes.point[node], nodes.feature[node]]


@compiled_step
def _search_all(
    points: Array, nodes: Nodes, queries: Array, found: Best, computed: Array, path: Array, log: Array
) -> None:
    for at in range(len(queries)):
        computed[at] = search(points, nodes, queries[at], of_query(found, at), path, log)
