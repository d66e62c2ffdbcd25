"""The k nearest points found so far, ranked by distance and then by row."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step

NOBODY = 2**62


class Best(NamedTuple):
    """Nearest first. For a batch of queries, both arrays are shaped [query, k]."""

    rows: Array
    keys: Array

    @staticmethod
    def empty(queries: int, k: int) -> "Best":
        return Best(np.full((queries, k), NOBODY, np.int64), np.full((queries, k), np.inf))

    @staticmethod
    def of_one(k: int) -> "Best":
        return Best(np.full(k, NOBODY, np.int64), np.full(k, np.inf))


@compiled_step
def of_query(batch: Best, query: int) -> Best:
    return Best(batch.rows[query], batch.keys[query])


@compiled_step
def forget(best: Best) -> None:
    for rank in range(len(best.rows)):
        best.rows[rank], best.keys[rank] = NOBODY, np.inf


@compiled_step
def beats(best: Best, rank: int, row: int, key: float) -> bool:
    """Of two points at the same distance, the earlier row is the nearer."""
    return key < best.keys[rank] or (key == best.keys[rank] and row < best.rows[rank])


@compiled_step
def offer(best: Best, row: int, key: float) -> None:
    """Puts a point in its place among the best, if it has one."""
    rank = len(best.rows) - 1
    if beats(best, rank, row, key):
        while rank > 0 and beats(best, rank - 1, row, key):
            best.rows[rank], best.keys[rank] = best.rows[rank - 1], best.keys[rank - 1]
            rank -= 1
        best.rows[rank], best.keys[rank] = row, key
