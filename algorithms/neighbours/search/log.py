"""What the searches share: each is one loop, which answers a batch or, given a log, also writes down its moves."""

from abc import abstractmethod
from typing import Any

import numpy as np

from ...arrays import Array
from ...compiled import compiled_step
from ...parameters import whole
from ..best import Best, offer
from ..knn import NeighbourVote
from ..metrics import EUCLIDEAN, distance_of, key_between

ENTER, OPEN, QUEUE, MEASURE, PRUNE, SKIP, FINISH = range(1, 8)
EVENT = np.dtype([("act", "i8"), ("node", "i8"), ("point", "i8"), ("distance", "f8"), ("bound", "f8")])
"""A move, the distance that it turns on, and the bound B just after it."""
SLACK = 1 + 1e-9
"""Rounding must not prune a point that ties with the k-th best."""


def leaf_size_field(default: int) -> Any:
    return whole(default, "Leaf size", "The largest number of points in a leaf of the tree.", 1, 256, usual=(1, 40))


@compiled_step
def bound(best: Best) -> float:
    """B, the k-th best distance so far. It is infinite until k points are found."""
    return distance_of(best.keys[-1], EUCLIDEAN)


@compiled_step
def write(log: Array, act: int, node: int, point: int, distance: float, best: Best) -> None:
    """Entry 0 counts the others. An empty log takes nothing."""
    if len(log):
        log[0]["point"] += 1
        event = log[log[0]["point"]]
        event["act"], event["node"], event["point"] = act, node, point
        event["distance"], event["bound"] = distance, bound(best)


@compiled_step
def measure(points: Array, point: int, node: int, query: Array, best: Best, log: Array) -> None:
    key = key_between(points, point, query, EUCLIDEAN)
    offer(best, point, key)
    write(log, MEASURE, node, point, distance_of(key, EUCLIDEAN), best)


class TreeSearch(NeighbourVote):
    @property
    def batch(self) -> int:
        return max(1, min(256 // self.k, 4_000_000 // self.training.points.size))

    @abstractmethod
    def run(self, queries: Array, found: Best, computed: Array, log: Array) -> None:
        """Runs the search's loop for each measured query."""

    def search(self, measured: Array, log: Array | None = None) -> tuple[Best, Array]:
        found, computed = Best.empty(len(measured), self.k), np.empty(len(measured), np.int64)
        self.run(measured, found, computed, np.empty(0, EVENT) if log is None else log)
        return found, computed

    def events(self, query: Array) -> Array:
        """The moves of one search."""
        log = np.zeros(8 * len(self.training) + 8, EVENT)
        self.search(self.training.units.measure(query[None]), log)
        return log[1 : log[0]["point"] + 1].copy()
