"""Exact nearest neighbours by branch and bound (Fukunaga and Narendra 1975)."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...compiled import compiled_step
from ...parameters import choice
from ...stage import Predictor, Training
from ...work import Work
from ..best import Best, of_query
from ..knn import NeighbourClassifier
from ..metrics import EUCLIDEAN, key_between
from .clusters import MOST_FOR_WARD, Clusters, cluster
from .log import ENTER, OPEN, PRUNE, QUEUE, SKIP, SLACK, TreeSearch, bound, leaf_size_field, measure, write


@dataclass(frozen=True, kw_only=True)
class BranchAndBound(NeighbourClassifier):
    """Finds the same neighbours as kNN, but skips whole clusters that must be too far away."""

    name = "branch-and-bound"
    title = "Branch and bound"
    leaf_size: int = leaf_size_field(16)
    clustering: str = choice(
        "Clustering",
        f"k-means with three clusters at each level, or Ward's method (up to {MOST_FOR_WARD:,} points).",
        *("k-means", "ward"),
    )

    def fit(self, training: Training) -> Work[Predictor]:
        clusters = yield from cluster(training.points, self.leaf_size, self.clustering == "ward")
        yield from self.check_k(training)
        return ClusterSearch(training, self, clusters)


class ClusterSearch(TreeSearch):
    def __init__(self, training: Training, settings: BranchAndBound, clusters: Clusters) -> None:
        super().__init__(training, settings)
        self.clusters = clusters

    def run(self, queries: Array, found: Best, computed: Array, log: Array) -> None:
        room = len(self.clusters.radii) + len(self.training)
        stack = Best(np.empty(room, np.int64), np.empty(room))
        _search_all(self.training.points, self.clusters, queries, found, computed, stack, log)


@compiled_step
def search(points: Array, clusters: Clusters, query: Array, best: Best, stack: Best, log: Array) -> int:
    """Depth first. The stack holds clusters with d(q, M). Returns the number of distances computed."""
    tree, computed = clusters.tree, 0
    if tree.child_count[0]:
        height = _push(stack, 0, 0, 0, 0.0)
    else:
        height, computed = _push(stack, 0, 0, 0, _to_mean(clusters, 0, query)), 1
    while height:
        height -= 1
        node, to_mean = stack.rows[height], stack.keys[height]
        if to_mean > (bound(best) + clusters.radii[node]) * SLACK:  # rule 1
            write(log, PRUNE, node, -1, to_mean, best)
            continue
        write(log, ENTER, node, -1, to_mean, best)

        floor = height
        if tree.child_count[node]:
            for part in range(tree.first_child[node], tree.first_child[node] + tree.child_count[node]):
                height = _push(stack, floor, height, part, _to_mean(clusters, part, query))
            for at in range(height - 1, floor - 1, -1):
                write(log, QUEUE, stack.rows[at], -1, stack.keys[at], best)
            write(log, OPEN, node, -1, to_mean, best)
            computed += height - floor
            continue

        for at in range(tree.start[node] + tree.size[node] - 1, tree.start[node] - 1, -1):
            height = _push(stack, floor, height, tree.order[at], abs(to_mean - clusters.offsets[tree.order[at]]))
        while height > floor:
            height -= 1
            point, gap = stack.rows[height], stack.keys[height]
            if gap > bound(best) * SLACK + to_mean * (SLACK - 1):  # rule 2
                write(log, SKIP, node, point, to_mean, best)
            else:
                measure(points, point, node, query, best, log)
                computed += 1
    return computed


@compiled_step
def _to_mean(clusters: Clusters, node: int, query: Array) -> float:
    return np.sqrt(key_between(clusters.means, node, query, EUCLIDEAN))


@compiled_step
def _push(stack: Best, floor: int, height: int, item: int, distance: float) -> int:
    """Keeps the part of the stack above `floor` in order, with the nearest on top. Returns the new height."""
    at = height
    while at > floor and stack.keys[at - 1] < distance:
        stack.rows[at], stack.keys[at] = stack.rows[at - 1], stack.keys[at - 1]
        at -= 1
    stack.rows[at], stack.keys[at] = item, distance
    return height + 1


@compiled_step
def _search_all(
    points: Array, clusters: Clusters, queries: Array, found: Best, computed: Array, stack: Best, log: Array
) -> None:
    for at in range(len(queries)):
        computed[at] = search(points, clusters, queries[at], of_query(found, at), stack, log)
