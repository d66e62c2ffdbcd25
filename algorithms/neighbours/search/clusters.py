"""The clusters that branch and bound searches: by three means at each level, or by Ward's method."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled
from ...errors import InputError
from ...work import Work, in_parts
from ..metrics import EUCLIDEAN, key_between
from .hierarchy import Hierarchy, Splitter, add_children, build, equal_parts, members_of, widest_feature

BRANCHES = 3
LLOYD_ROUNDS = 8
MOST_FOR_WARD = 5_000


class Clusters(NamedTuple):
    tree: Hierarchy
    means: Array
    radii: Array
    offsets: Array
    """Each point's distance to the mean of its leaf."""


def cluster(points: Array, leaf_size: int, by_ward: bool) -> Work[Clusters]:
    def by_means(tree: Hierarchy, first: int, after: int, made: int) -> int:
        return _split_by_means(points, leaf_size, tree, first, after, made)

    tree = yield from build(len(points), _ward(points, leaf_size) if by_ward and len(points) > 1 else by_means)
    nodes = len(tree.size)
    clusters = Clusters(tree, np.empty((nodes, points.shape[1])), np.zeros(nodes), np.empty(len(points)))
    least = max(1, 200_000 // points.size)
    yield from in_parts(lambda part: _describe(points, clusters, part.start, part.stop), nodes, least)
    return clusters


@compiled
def _mean_of(points: Array, members: Array, mean: Array) -> None:
    for feature in range(len(mean)):
        total = 0.0
        for member in members:
            total += points[member, feature]
        mean[feature] = total / len(members)


@compiled
def _describe(points: Array, clusters: Clusters, first: int, after: int) -> None:
    for node in range(first, after):
        members = members_of(clusters.tree, node)
        _mean_of(points, members, clusters.means[node])
        for member in members:
            offset = np.sqrt(key_between(points, member, clusters.means[node], EUCLIDEAN))
            clusters.radii[node] = max(clusters.radii[node], offset)
            if not clusters.tree.child_count[node]:
                clusters.offsets[member] = offset


@compiled
def _split_by_means(points: Array, leaf_size: int, tree: Hierarchy, first: int, after: int, made: int) -> int:
    for node in range(first, after):
        if tree.size[node] > leaf_size:
            made = add_children(tree, node, _three_means(points, members_of(tree, node)), made)
    return made


@compiled
def _far_apart(points: Array, members: Array) -> Array:
    """The member farthest from the mean, then each time the one farthest from those chosen."""
    means, keys = np.empty((BRANCHES + 1, points.shape[1])), np.empty(len(members))
    _mean_of(points, members, means[0])
    for chosen in range(BRANCHES):
        farthest = 0
        for place in range(len(members)):
            key = key_between(points, members[place], means[chosen], EUCLIDEAN)
            keys[place] = key if chosen < 2 else min(key, keys[place])
            farthest = place if keys[place] > keys[farthest] else farthest
        _mean_of(points, members[farthest : farthest + 1], means[chosen + 1])
    return means[1:]


@compiled
def _three_means(points: Array, members: Array) -> Array:
    """Lloyd's algorithm."""
    means, parts = _far_apart(points, members), np.empty(len(members), np.int64)
    for _ in range(LLOYD_ROUNDS):
        totals, counts = np.zeros(means.shape), np.zeros(BRANCHES)
        for place in range(len(members)):
            part, least = 0, np.inf
            for branch in range(BRANCHES):
                key = key_between(points, members[place], means[branch], EUCLIDEAN)
                part, least = (branch, key) if key < least else (part, least)
            parts[place] = part
            counts[part] += 1
            for feature in range(points.shape[1]):
                totals[part, feature] += points[members[place], feature]
        for branch in range(BRANCHES):
            for feature in range(points.shape[1] if counts[branch] else 0):
                means[branch, feature] = totals[branch, feature] / counts[branch]
    if counts[parts[0]] == len(members):
        return equal_parts(points, members, widest_feature(points, members), np.int64(BRANCHES))  # type: ignore[arg-type]
    return parts


def _ward(points: Array, leaf_size: int) -> Splitter:
    """Undoes Ward's merges, last first."""
    if len(points) > MOST_FOR_WARD:
        raise InputError(
            f"Ward clustering needs quadratic memory and takes at most {MOST_FOR_WARD:,} points, "
            f"not {len(points):,}; use clustering=k-means"
        )
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist

    merges = linkage(pdist(points), "ward")
    rank = np.argsort(leaves_list(merges))
    # In dendrogram order a cluster is a run, and its last merge is the latest one between neighbours in it.
    firsts, joins = rank.tolist(), np.zeros(len(points), np.intp)
    for step, (left, right) in enumerate(merges[:, :2].astype(int).tolist()):
        firsts.append(firsts[left])
        joins[firsts[right]] = step

    def split(tree: Hierarchy, first: int, after: int, made: int) -> int:
        for node in (first + np.flatnonzero(tree.size[first:after] > leaf_size)).tolist():
            ranks = rank[tree.members(node)]
            cut = ranks.min() + 1 + joins[ranks.min() + 1 : ranks.max() + 1].argmax()
            if merges[joins[cut], 2] == 0:  # copies merge one at a time, which would make a chain
                cut = ranks.min() + len(ranks) // 2
            made = add_children(tree, node, (ranks >= cut).astype(np.int64), made)
        return made

    return split
