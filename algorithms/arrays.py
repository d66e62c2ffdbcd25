"""Small array tools that several methods need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
SHORT_ROW = 128
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this mixes every bit into the high ones."""

# glibc hands freed memory back to the system until it has seen a block this large freed. Without this, working
# arrays are faulted in afresh at every pass, which costs up to a third of the time.
np.empty(24 * 2**20, np.uint8)


def starts_of(sizes: Array) -> Array:
    """Where each run begins when runs of these sizes are laid end to end."""
    return np.cumsum(sizes) - sizes


def runs(starts: Array, sizes: Array) -> Array:
    """`arange(start, start + size)` for every pair, laid end to end."""
    return np.repeat(starts - starts_of(sizes), sizes) + np.arange(sizes.sum())


def first_minima(values: Array, starts: Array, sizes: Array) -> Array:
    """The position of the first smallest value in each non-empty run."""
    at_minimum = np.flatnonzero(values == np.repeat(np.minimum.reduceat(values, starts), sizes))
    return at_minimum[np.searchsorted(at_minimum, starts)]


def smallest_of_runs(values: Array, sizes: Array, count: int) -> Array:
    """From values shaped [set, runs end to end], at least the `count` smallest of each run in order: [set, run, rank].

    Rows this short are sorted in registers, at a nanosecond a value. One long sort takes five to forty times that.
    """
    while True:
        total = values.shape[1]
        width = min(sizes.max(), max(min(4 * total // len(sizes), SHORT_ROW), 2 * count))
        rows = -(-sizes // width)
        places = np.full(rows.sum() * width, total)
        places[runs(starts_of(rows) * width, sizes)] = np.arange(total)
        table = np.append(values, np.full((len(values), 1), np.inf), axis=1).take(places.reshape(-1, width), axis=1)
        table.sort()
        if table.shape[1] == len(sizes):
            return table
        values, sizes = table[..., :count].reshape(len(values), -1), rows * count


def mask_of(positions: Array, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask


def evenly(count: int, most: int) -> Array:
    """At most `most` positions spread over `range(count)`, both ends included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def uniform_from(*keys: ArrayLike) -> Array:
    """Numbers in [0, 1) that depend on the integer keys alone, not on what else is in the batch."""
    state = np.zeros(1, np.uint64)
    for key in keys:  # the SplitMix64 finaliser
        state = (state ^ np.asarray(key).astype(np.uint64)) + GOLDEN
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)) * 2.0**-53
