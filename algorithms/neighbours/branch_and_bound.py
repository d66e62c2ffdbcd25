"""Exact nearest neighbours by branch and bound (Fukunaga and Narendra 1975)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, runs, starts_of
from ..parameters import choice, whole
from ..stage import Answers, Predictor, Training
from ..work import Progress, Work
from . import hierarchy
from .branch_and_bound_steps import building_phase, descent_phase
from .hierarchy import BRANCHES, Hierarchy
from .knn import NeighbourClassifier, NeighbourVote
from .metrics import EUCLIDEAN
from .search import Act, Search

SLACK = 1 + 1e-9
"""Rounding must not prune a point that ties with the k-th best."""


def leaf_size_field(default: int) -> Any:
    return whole(default, "Leaf size", "The most points that a leaf of the tree holds.", 1, 256, usual=(1, 40))


@dataclass(frozen=True, kw_only=True)
class BranchAndBound(NeighbourClassifier):
    """Finds the same neighbours as kNN, but skips whole clusters that are provably too far away."""

    name = "branch-and-bound"
    title = "Branch and bound"
    leaf_size: int = leaf_size_field(16)
    clustering: str = choice(
        "Clustering",
        f"Three means at each level, or Ward's method (up to {hierarchy.MOST_FOR_WARD:,} points).",
        *("k-means", "ward"),
    )

    def fit(self, training: Training) -> Work[Predictor]:
        uses_ward = self.clustering == "ward" and len(training) > 1
        divide = (hierarchy.by_ward if uses_ward else hierarchy.by_k_means)(training.points)
        yield from self.check_k(training)
        tree = yield from hierarchy.build(len(training), self.leaf_size, divide)
        model = ClusterSearch(training, self, tree)
        yield building_phase(model)
        return model


class ClusterSearch(NeighbourVote):
    """The search is exact, so `label` and `paint` are those of plain kNN."""

    def __init__(self, training: Training, rule: BranchAndBound, tree: Hierarchy) -> None:
        super().__init__(training, rule)
        self.tree = tree
        self.means, self.radii = np.empty((len(tree), 2)), np.empty(len(tree))
        self.offsets = np.full(len(training) + 1, np.inf)
        """Each point's distance to the mean of its leaf."""
        for level in tree.levels():
            sizes = tree.size[level]
            members = tree.order[runs(tree.start[level], sizes)]
            points = training.points.take(members, axis=0)
            self.means[level] = np.add.reduceat(points, starts_of(sizes)) / sizes[:, None]
            self.offsets[members] = EUCLIDEAN.distance(points, np.repeat(self.means[level], sizes, axis=0))
            self.radii[level] = np.maximum.reduceat(self.offsets[members], starts_of(sizes))

    def query(self, queries: Array) -> Work[Answers]:
        search = Search(self.training.points, self.training.scale.apply(queries), self.k)
        yield from self._descend(search)
        labels = self.decide(search.found, search.queries)
        if len(queries) == 1:
            yield descent_phase(self, self.ballot(search.queries, search.found, labels), search.events)
        return Answers(labels, self.training.rows[search.found], search.computed)

    def _descend(self, search: Search) -> Work[None]:
        """Depth first, nearest mean first. Every query has its own stack, and all advance together."""
        tree, count = self.tree, len(search.queries)
        stack = np.zeros((count, (BRANCHES - 1) * tree.depth[-1] + BRANCHES), np.intp)
        to_mean, height = np.zeros(stack.shape), np.ones(count, np.intp)
        if len(tree) == 1:
            to_mean[:, 0] = EUCLIDEAN.distance(search.queries, self.means[0])
            search.computed += 1
        while len(who := np.flatnonzero(height)):
            yield Progress(1 - len(who) / count)
            height[who] -= 1
            node, distance = stack[who, height[who]], to_mean[who, height[who]]

            # Rule 1: nothing in the cluster can be nearer than d(q, M) − r.
            is_pruned = distance > (search.bound(who) + self.radii[node]) * SLACK
            search.log(Act.PRUNE if is_pruned[0] else Act.ENTER, node, distance)
            is_leaf = tree.child_count[node] == 0
            scans, opens = ~is_pruned & is_leaf, ~is_pruned & ~is_leaf
            if scans.any():
                self._scan(search, who[scans], node[scans], distance[scans])
            if opens.any():
                who, node = who[opens], node[opens]
                slots, child_count = np.arange(BRANCHES), tree.child_count[node]
                children = np.minimum(tree.first_child[node, None] + slots, len(tree) - 1)
                distances = EUCLIDEAN.distance(self.means[children], search.queries[who, None])
                distances[slots >= child_count[:, None]] = -np.inf
                search.computed[who] += child_count
                search.log(Act.OPEN, node)
                farthest_first = np.argsort(-distances, axis=1, kind="stable")
                on_top = who[:, None], height[who, None] + slots
                stack[on_top] = np.take_along_axis(children, farthest_first, 1)
                to_mean[on_top] = np.take_along_axis(distances, farthest_first, 1)
                height[who] += child_count

    def _scan(self, search: Search, who: Array, leaf: Array, to_mean: Array) -> None:
        """Rule 2: no point is nearer than |d(q, M) − d(x, M)|. Trying the smallest gaps first ends soonest."""
        members = self.tree.leaf_members[:, leaf]
        gaps = np.abs(to_mean - self.offsets[members])
        order = np.argsort(gaps, axis=0, kind="stable")
        members, gaps = np.take_along_axis(members, order, 0), np.take_along_axis(gaps, order, 0)
        going, sizes = np.arange(len(who)), self.tree.size[leaf]
        for slot in range(sizes.max()):
            going = going[sizes[going] > slot]
            allowance = search.bound(who[going]) * SLACK + to_mean[going] * (SLACK - 1)
            going = going[gaps[slot, going] <= allowance]
            if not len(going):
                search.log(Act.SKIP, leaf, to_mean, members[slot : sizes[0], 0])
                break
            search.measure(who[going], members[slot : slot + 1, going])
            search.log(Act.MEASURE, leaf, to_mean, members[slot : slot + 1, 0])
