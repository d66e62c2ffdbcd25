"""Small array tools that several methods need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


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


def distinct(points: Array) -> tuple[Array, Array]:
    """The first row at each different place, and for every row which of those it is at."""
    whole = np.ascontiguousarray(points + 0.0).view(np.dtype((np.void, points.itemsize * points.shape[1]))).ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]


def mask_of(positions: Array, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask


def evenly(count: int, most: int) -> Array:
    """At most `most` positions spread over `range(count)`, both ends included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
