"""Nested groups of points, built without looking at labels, for the two searches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, first_minima, runs, starts_of
from ..errors import InputError
from ..work import Progress, Work
from .metrics import EUCLIDEAN

BRANCHES = 3
LLOYD_ROUNDS = 8
MOST_FOR_WARD = 5_000

Divider = Callable[[Array, Array], Array]
"""Given groups of positions end to end and their sizes, says which part of its group each position goes to."""


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Nodes are numbered level by level. Each owns a run of `order`, and its children are consecutive."""

    order: Array
    start: Array
    size: Array
    parent: Array
    depth: Array

    def __len__(self) -> int:
        return len(self.size)

    @cached_property
    def child_count(self) -> Array:
        return np.bincount(self.parent[1:], minlength=len(self))

    @cached_property
    def first_child(self) -> Array:
        return starts_of(self.child_count) + 1

    @cached_property
    def leaves(self) -> Array:
        return np.flatnonzero(self.child_count == 0)

    @cached_property
    def leaf_members(self) -> Array:
        """Positions shaped [slot, node], ascending, padded with one past the last position."""
        table = np.full((self.size[self.leaves].max(), len(self)), len(self.order))
        sizes = self.size[self.leaves]
        slots = runs(np.zeros_like(sizes), sizes)
        table[slots, np.repeat(self.leaves, sizes)] = self.order[runs(self.start[self.leaves], sizes)]
        return np.sort(table, axis=0)

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])

    def members(self, node: int) -> Array:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def levels(self) -> list[Array]:
        return np.split(np.arange(len(self)), np.flatnonzero(np.diff(self.depth)) + 1)


def build(count: int, leaf_size: int, divide: Divider) -> Work[Hierarchy]:
    """Divides all the groups of a level together."""
    order = np.arange(count)
    start, size, parent = [np.array([0])], [np.array([count])], [np.array([-1])]
    numbered = 0
    while len(large := np.flatnonzero(size[-1] > leaf_size)):
        yield Progress(np.log(count / size[-1].max()) / np.log(count / leaf_size))
        sizes = size[-1][large]
        places = runs(start[-1][large], sizes)
        parts = np.repeat(np.arange(len(large)) * BRANCHES, sizes) + divide(order[places], sizes)
        order[places] = order[places[np.argsort(parts, kind="stable")]]
        counts = np.bincount(parts)
        used = np.flatnonzero(counts)
        parent.append(numbered + large[used // BRANCHES])
        numbered += len(size[-1])
        start.append(places[starts_of(counts[used])])
        size.append(counts[used])
    depth = np.repeat(np.arange(len(size)), [len(level) for level in size])
    return Hierarchy(order, np.concatenate(start), np.concatenate(size), np.concatenate(parent), depth)


def widest_axes(points: Array, sizes: Array) -> Array:
    starts = starts_of(sizes)
    return (np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts)).argmax(axis=1)


def by_rank(points: Array, parts: int) -> Divider:
    """Equal parts along each group's widest axis. Going by rank means that even duplicates come apart."""
    ranks = np.argsort(np.argsort(points, axis=0, kind="stable"), axis=0)

    def divide(members: Array, sizes: Array) -> Array:
        axes = np.repeat(widest_axes(points.take(members, axis=0), sizes), sizes)
        order = np.argsort(np.repeat(np.arange(len(sizes)) * len(points), sizes) + ranks[members, axes])
        part = np.empty_like(members)
        part[order] = runs(np.zeros_like(sizes), sizes) * parts // np.repeat(sizes, sizes)
        return part

    return divide


def by_k_means(points: Array) -> Divider:
    """Lloyd's algorithm for three means, started from points far apart."""
    evenly = by_rank(points, BRANCHES)

    def divide(members: Array, sizes: Array) -> Array:
        own, starts = np.asfortranarray(points.take(members, axis=0)), starts_of(sizes)
        group = np.repeat(np.arange(len(sizes)), sizes)
        keys = EUCLIDEAN.key(own, np.repeat(np.add.reduceat(own, starts) / sizes[:, None], sizes, axis=0))
        means = np.empty((2, BRANCHES, len(sizes)))
        for branch in range(BRANCHES):
            means[:, branch] = own[first_minima(-keys, starts, sizes)].T
            from_here = EUCLIDEAN.key(own, np.repeat(means[:, branch], sizes, axis=1).T)
            keys = np.minimum(keys, from_here) if branch else from_here
        for _ in range(LLOYD_ROUNDS):
            first, second, third = EUCLIDEAN.key(own, np.moveaxis(np.repeat(means, sizes, axis=2), 0, 2))
            part = np.where(third < np.minimum(first, second), 2, second < first)
            slots = part * len(sizes) + group
            counts = np.bincount(slots, minlength=means[0].size).reshape(BRANCHES, -1)
            for axis in (0, 1):
                totals = np.bincount(slots, own[:, axis], means[0].size).reshape(BRANCHES, -1)
                np.divide(totals, counts, out=means[axis], where=counts > 0)
        stuck = counts.max(axis=0) == sizes
        if stuck.any():
            part[stuck[group]] = evenly(members[stuck[group]], sizes[stuck])
        return part

    return divide


def by_ward(points: Array) -> Divider:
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
    first, joins = rank.tolist(), np.zeros(len(points), np.intp)
    for step, (left, right) in enumerate(merges[:, :2].astype(int).tolist()):
        first.append(first[left])
        joins[first[right]] = step + 1
    heights = np.r_[0, merges[:, 2]]

    def divide(members: Array, sizes: Array) -> Array:
        starts = starts_of(sizes)
        lowest = np.minimum.reduceat(rank[members], starts)
        within = runs(lowest + 1, sizes - 1)
        cuts = within[first_minima(-joins[within], starts_of(sizes - 1), sizes - 1)]
        # Coincident points merge one at a time, which would make a chain; halve them instead.
        cuts = np.where(heights[joins[cuts]] > 0, cuts, lowest + sizes // 2)
        return rank[members] >= np.repeat(cuts, sizes)

    return divide
