"""What the two searches share: each query's best points so far, the count of distances, and the log."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .index import first_ranked
from .metrics import EUCLIDEAN


class Act(Enum):
    ENTER = auto()
    OPEN = auto()
    PRUNE = auto()
    MEASURE = auto()
    SKIP = auto()


class Event(NamedTuple):
    """One move of a search, with the state just after it."""

    act: Act
    node: int
    distance: float
    """From the query to the node's mean or cell."""
    points: Array
    best: Array
    bound: float
    computed: int


class Search:
    """A batch of searches. `who` always names some of the queries. A batch of one is logged."""

    def __init__(self, points: Array, queries: Array, k: int) -> None:
        # The position after the last stands for "no point", infinitely far away.
        self._nobody = len(points)
        self._x, self._y = np.append(points.T, np.full((2, 1), np.inf), axis=1)
        self.queries = np.asfortranarray(queries)
        self._keys = np.full((k, len(queries)), np.inf)
        self._best = np.full((k, len(queries)), self._nobody)
        self.computed = np.zeros(len(queries), np.intp)
        self.events: list[Event] = []

    @property
    def found(self) -> Array:
        """Positions shaped [query, k], nearest first."""
        return self._best.T

    def bound(self, who: Array) -> Array:
        """B, the k-th best distance so far."""
        return np.sqrt(self._keys[-1].take(who))

    def measure(self, who: Array, members: Array) -> None:
        """Computes the distances to points shaped [slot, who], and keeps the best."""
        across, up = (self.queries[:, axis].take(who) for axis in (0, 1))
        keys = EUCLIDEAN.join(
            EUCLIDEAN.term(self._x.take(members) - across), EUCLIDEAN.term(self._y.take(members) - up)
        )
        self.computed[who] += (members != self._nobody).sum(axis=0)
        keys, members = (
            np.vstack([self._keys.take(who, 1), keys]),
            np.vstack([self._best.take(who, 1), members]),
        )
        self._keys[:, who], self._best[:, who] = first_ranked(keys, members, len(self._keys))

    def log(self, act: Act, node: Array, distance: Array | None = None, points: Array | None = None) -> None:
        if len(self.queries) == 1:
            best = self._best[self._best < self._nobody]
            points = best[:0] if points is None else points[points < self._nobody]
            to_node = 0.0 if distance is None else float(distance[0])
            bound = float(np.sqrt(self._keys[-1, 0]))
            self.events.append(Event(act, int(node[0]), to_node, points, best, bound, int(self.computed[0])))


def node_states(events: list[Event], acts: tuple[Act, ...]) -> dict[int, None]:
    """The nodes that these acts have happened to, in order."""
    return dict.fromkeys(event.node for event in events if event.act in acts)


def cost_counters(computed: int, points: int) -> tuple[tuple[str, str], ...]:
    return ("Distances", f"{computed:,}"), ("Brute force", f"{points:,}")
