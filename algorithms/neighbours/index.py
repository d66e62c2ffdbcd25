"""Exact nearest neighbours, ranked by distance and then by position."""

from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from ..arrays import GOLDEN, Array
from .metrics import EUCLIDEAN, Metric

FEW_PAIRS = 6_000
MANY_PAIRS = 2_000_000
ROUNDING = 1e-12


def first_ranked(keys: Array, names: Array, count: int) -> tuple[Array, Array]:
    """The `count` smallest of each column by (key, name). Both are shaped [candidate, query].

    Infinite keys mark empty places, and come last in any order.
    """
    if count == 1:
        least = keys.min(axis=0, keepdims=True)
        return least, np.where(keys == least, names, np.iinfo(names.dtype).max).min(axis=0, keepdims=True)
    # Non-negative floats sort like their bits, and a plain sort is many times quicker than one that gives an order.
    names, slot_mask = np.broadcast_to(names, keys.shape), (1 << len(keys).bit_length()) - 1
    packed = np.ascontiguousarray(keys.T).view(np.int64) & ~slot_mask | np.arange(len(keys))
    packed.sort(axis=1)
    packed = np.ascontiguousarray(packed[:, : count + 1].T)
    order, rough = packed[:count] & slot_mask, packed & ~slot_mask
    level = np.flatnonzero(((rough[1:] == rough[:-1]) & (rough[1:].view(float) < np.inf)).any(axis=0))
    if len(level):
        order[:, level] = np.lexsort((names[:, level], keys[:, level]), axis=0)[:count]
    places = order * keys.shape[1] + np.arange(keys.shape[1])
    return keys.take(places), names.take(places)


def scan(points: Array, query: Array, count: int, metric: Metric) -> Array:
    """One query's nearest positions, by measuring the distance to every point."""
    keys = metric.key(points, query)
    count = min(count, len(keys))
    near = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return near[np.argsort(keys[near], kind="stable")[:count]]


class NeighbourIndex:
    """A KD-tree orders equal distances arbitrarily; this puts the tie rule on top of one."""

    def __init__(self, points: Array, k: int, metric: Metric = EUCLIDEAN) -> None:
        self.points = points
        self.k = min(k, len(points))
        self.metric = metric
        self._tree: Any = None
        self._building = Lock()

    @cached_property
    def reachable(self) -> Array:
        """The positions that can ever be neighbours: of many copies of a point, only the first k + 1."""
        count, most, bits = len(self.points), self.k + 1, self.points.view(np.uint64)
        # Copies hash alike, so only the points of full buckets need sorting.
        buckets = ((bits[:, 0] * GOLDEN + (bits[:, 1] >> 20)) * GOLDEN >> (62 - count.bit_length())).view(np.int64)
        order = np.flatnonzero(np.bincount(buckets).take(buckets) > most)
        order = order[np.lexsort(self.points[order].T)]
        ordered = self.points[order]
        return np.delete(np.arange(count), order[most:][(ordered[most:] == ordered[:-most]).all(axis=1)])

    def prepare(self) -> Any:
        """The KD-tree, built on first use. Building frees the interpreter, so another thread can do it meanwhile."""
        with self._building:
            if self._tree is None:
                from scipy.spatial import cKDTree

                points = self.points if len(self.reachable) == len(self.points) else self.points[self.reachable]
                self._tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
        return self._tree

    def roughly_nearest(self, queries: Array, count: int) -> tuple[Array, Array]:
        """Distances and positions, with equal distances in any order."""
        count = min(count, len(self.reachable))
        workers = -1 if len(queries) * (count + 2) > 8_000 else 1
        distances, found = self.prepare().query(queries, count, p=self.metric.power, workers=workers)
        if len(self.reachable) < len(self.points):
            found = self.reachable[found]
        return distances.reshape(-1, count), found.reshape(-1, count)

    def nearby_order(self) -> Array:
        """Every position, with near points close together. Queries in this order run about twice as fast."""
        plain = len(self.points) ** 2 <= FEW_PAIRS or len(self.reachable) < len(self.points)
        return np.arange(len(self.points)) if plain else self.prepare().indices

    def nearest(self, queries: Array) -> Array:
        """Positions shaped [query, k]."""
        return self._nearest(queries, self.k)

    def nearest_others(self, positions: Array) -> Array:
        """The neighbours of the index's own points, each left out by its position and not by its distance."""
        count = min(self.k + 1, len(self.points))
        found = self._nearest(self.points.take(positions, axis=0), count)
        others = found[:, 1:].copy()
        twinned = np.flatnonzero(found[:, 0] != positions)
        itself = found[twinned] == positions[twinned, None]
        itself[:, -1] |= ~itself.any(axis=1)
        others[twinned] = found[twinned][~itself].reshape(len(twinned), count - 1)
        return others

    def _nearest(self, queries: Array, count: int) -> Array:
        if len(queries) == 1:
            return scan(self.points, queries[0], count, self.metric)[None]
        if len(queries) * len(self.points) <= FEW_PAIRS:
            keys = self.metric.key(self.points[:, None], queries)
            return first_ranked(keys, np.arange(len(self.points))[:, None], count)[1].T
        distances, found = self.roughly_nearest(queries, count + 1)
        level = distances[:, 1:] <= distances[:, :-1] * (1 + ROUNDING)
        if level.any():
            tied = np.flatnonzero(level.any(axis=1))
            found[tied, :count] = self._untied(queries[tied], count, 2 * count + 4)
        return found[:, :count]

    def _untied(self, queries: Array, count: int, depth: int) -> Array:
        """Looks deeper until everything as near as the last neighbour has been seen."""
        if len(queries) > 1 and len(queries) * depth > MANY_PAIRS:
            return np.concatenate([self._untied(half, count, depth) for half in np.array_split(queries, 2)])
        distances, found = self.roughly_nearest(queries, depth)
        best = first_ranked(self.metric.key(self.points[found.T], queries), found.T, count)[1].T
        unsure = distances[:, -1] <= distances[:, count - 1] * (1 + ROUNDING)
        if depth < len(self.reachable) and unsure.any():
            best[unsure] = self._untied(queries[unsure], count, 3 * depth)
        return best
