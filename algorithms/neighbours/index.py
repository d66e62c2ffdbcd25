"""The exact nearest neighbours of many queries. It gives what sorting every distance would, only sooner."""

from functools import cached_property

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from .best import Best, of_query, offer
from .boxes import EVERY_GROUP, Boxes, boxes_round, improve, new_stack
from .metrics import EUCLIDEAN, key_between

MOST_FOR_BOXES = 8
"""Among more features, nearly every box is near the query."""
BLOCK, RUN = 512, 64


class NeighbourIndex:
    def __init__(self, points: Array, metric: float = EUCLIDEAN) -> None:
        self.points, self.metric = points, metric
        self._uses_boxes = points.shape[1] <= MOST_FOR_BOXES or metric != EUCLIDEAN

    @cached_property
    def boxes(self) -> Boxes:
        return boxes_round(self.points)

    def batch(self, k: int) -> int:
        """How many queries take only a moment."""
        if self.points.shape[1] <= 3:
            return max(4, 1024 // k)
        return int(np.clip(2e8 / (self.points.size + 300 * k * k) / (30 if self._uses_boxes else 1), 4, 256))

    def nearby_order(self) -> Array:
        """Every position, with near points close together. Queries in this order run about twice as fast."""
        return self.boxes.rows if self._uses_boxes else np.arange(len(self.points))

    def nearest(self, queries: Array, k: int, skip: Array | None = None) -> Best:
        """`skip` gives each query a position to leave out: its own, say."""
        best = Best.empty(len(queries), min(k, len(self.points) - (skip is not None)))
        skip = np.full(len(queries), -1, np.int64) if skip is None else skip.astype(np.int64)
        if not best.rows.size:
            return best
        if self._uses_boxes:
            _in_boxes(self.points, self.boxes, queries, self.metric, skip, best, new_stack())
            return best
        centre, unit, terms = self._expansion
        with np.errstate(all="ignore"):
            scaled = (queries - centre) / unit
            lengths = np.square(scaled).sum(axis=1) * self._allowance - 1e-30
            factors = np.column_stack([scaled, np.where(lengths < 1e30, 1, np.nan)]).astype(np.float32)
            for first in range(0, len(terms), BLOCK):
                floors = factors @ terms[first : first + BLOCK].T
                _scan(self.points, first, queries, floors, lengths, unit * unit, skip, best)
        return best

    @property
    def _allowance(self) -> float:
        """Takes off more than single precision can be wrong by."""
        return 1 - (self.points.shape[1] + 4) * 2.0**-22

    @cached_property
    def _expansion(self) -> tuple[Array, float, Array]:
        """|x − q|² = −2x·q + |x|² + |q|², so one matrix product puts a floor under every key."""
        centre = self.points.mean(axis=0)
        unit = float(np.abs(self.points - centre).max()) or 1.0
        scaled = (self.points - centre) / unit
        terms = np.column_stack([-2 * scaled, np.square(scaled).sum(axis=1) * self._allowance])
        return centre, unit, terms.astype(np.float32)


@compiled_step
def _in_boxes(
    points: Array, boxes: Boxes, queries: Array, metric: float, skip: Array, found: Best, stack: Best
) -> None:
    for at in range(len(queries)):
        best, query = of_query(found, at), queries[at]
        if at > 0 and skip[at] < 0:  # none of its neighbours can be behind all of the last query's
            last_key, last_row = -1.0, 0
            for row in found.rows[at - 1]:
                key = key_between(points, row, query, metric)
                if key > last_key or (key == last_key and row > last_row):
                    last_key, last_row = key, row
            for rank in range(len(best.rows)):
                best.keys[rank], best.rows[rank] = last_key, last_row + 1
        improve(boxes, query, metric, EVERY_GROUP, skip[at], best, stack)


@compiled_step
def _scan(
    points: Array, first: int, queries: Array, floors: Array, lengths: Array, scale: float, skip: Array, found: Best
) -> None:
    for at in range(len(queries)):
        best, query, floor = of_query(found, at), queries[at], floors[at]
        bound = best.keys[-1] / scale - lengths[at]
        for start in range(0, len(floor), RUN):
            run = floor[start : start + RUN]
            for place in range(0 if _all_above(run, bound) else len(run)):
                row = first + start + place
                if not run[place] > bound and row != skip[at]:
                    offer(best, row, key_between(points, row, query, EUCLIDEAN))
                    bound = best.keys[-1] / scale - lengths[at]


@compiled_step
def _all_above(values: Array, bound: float) -> bool:
    """Counting has no branch, so it takes many at once."""
    above = 0
    for at in range(len(values)):
        above += values[at] > bound
    return above == len(values)
