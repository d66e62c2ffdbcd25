"""Rotation matrices built from Givens rotations (Zhelezov 2017). Vectors are shaped [..., N]."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import hypot

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..errors import InputError

SCHEDULES = ("pairwise", "sequential")


@dataclass(frozen=True, eq=False)
class Round:
    """Givens rotations of disjoint pairs of coordinates, with the state after them."""

    first: Array
    second: Array
    cosines: Array
    sines: Array
    vector: Array
    matrix: Array
    """The product so far. The next round overwrites both this and `vector`."""


def pairs_of(dimensions: int, schedule: str) -> Iterator[tuple[Array, Array]]:
    if schedule == "sequential":
        for first in range(dimensions - 2, -1, -1):
            yield np.array([first]), np.array([first + 1])
    else:
        for power in range((dimensions - 1).bit_length()):
            firsts = np.arange(0, dimensions - 2**power, 2 * 2**power)
            yield firsts, firsts + 2**power


@cache
def all_pairs(dimensions: int, schedule: str = "pairwise") -> Array:
    """Shaped [rotation, 2]. Those that fit a shorter vector are that vector's own schedule."""
    return np.vstack([np.empty((0, 2), np.int64), *map(np.column_stack, pairs_of(dimensions, schedule))])


@compiled_step
def multiply_by_reduction(vector: Array, matrix: Array, pairs: Array, turns: Array, transposed: bool) -> None:
    """Turns X onto the first axis, zeroing one coordinate with each rotation, and multiplies a matrix by that M_X.

    Each rotation's cosine and sine are left in `turns`.
    """
    for step in range(len(pairs)):
        first, second = pairs[step, 0], pairs[step, 1]
        if second < len(vector):
            a, b = vector[first], vector[second]
            length = hypot(a, b)
            turns[step, 0], turns[step, 1] = (a / length, -b / length) if length else (1.0, 0.0)
            vector[first], vector[second] = length, 0.0
    for count in range(len(pairs)):
        step = len(pairs) - 1 - count if transposed else count
        if pairs[step, 1] < len(vector):
            upper, lower = matrix[pairs[step, 0]], matrix[pairs[step, 1]]
            c, s = turns[step, 0], -turns[step, 1] if transposed else turns[step, 1]
            for at in range(len(upper)):
                upper[at], lower[at] = c * upper[at] - s * lower[at], s * upper[at] + c * lower[at]


@compiled
def _multiply_each(vectors: Array, matrices: Array, pairs: Array, transposed: bool) -> None:
    """A short vector acts on the last rows of its matrix."""
    turns = np.empty((len(pairs), 2))
    for at in range(len(vectors)):
        multiply_by_reduction(vectors[at], matrices[at][-vectors.shape[1] :], pairs, turns, transposed)


def rounds(vector: Array, schedule: str) -> Iterator[Round]:
    """One vector's way onto the first axis."""
    vector, matrix = np.array(vector, float), np.eye(len(vector))
    for first, second in pairs_of(len(vector), schedule):
        turns = np.empty((len(first), 2))
        multiply_by_reduction(vector, matrix, np.column_stack([first, second]), turns, False)
        yield Round(first, second, turns[:, 0], turns[:, 1], vector, matrix)


def reduction(vector: Array, schedule: str) -> Array:
    """M_X, with M_X·X = |X|·e₀."""
    *_, last = rounds(vector, schedule)
    return last.matrix


def turning(x: Array, y: Array, schedule: str = "pairwise") -> Array:
    """M = M_Yᵀ·M_X."""
    dimensions = x.shape[-1]
    matrices = np.tile(np.eye(dimensions), (x.size // dimensions, 1, 1))
    for vectors, transposed in ((x, False), (y, True)):
        own = np.array(vectors, float, order="C").reshape(-1, dimensions)
        _multiply_each(own, matrices, all_pairs(dimensions, schedule), transposed)
    return matrices.reshape(*x.shape, dimensions)


def uniform_rotations(count: int, dimensions: int, schedule: str, rng: np.random.Generator) -> Array:
    """Uniform for any N, which two vectors alone give only for N = 2."""
    matrices = np.tile(np.eye(dimensions), (count, 1, 1))
    for length in range(dimensions, 1, -1):
        _multiply_each(rng.normal(size=(count, length)), matrices, all_pairs(dimensions, schedule), False)
    return matrices


def rotation_between(x: ArrayLike, y: ArrayLike, schedule: str = "pairwise") -> Array:
    """The rotation matrix that turns x towards y, for any N ≥ 2. The schedules differ from N = 3 up."""
    if schedule not in SCHEDULES:
        raise InputError(f"schedule must be one of {', '.join(SCHEDULES)}; got {schedule!r}")
    try:
        vectors = np.array([x, y], dtype=float)
    except (TypeError, ValueError):
        raise InputError("x and y must be vectors of numbers with the same length") from None
    if vectors.ndim != 2 or vectors.shape[1] < 2:
        raise InputError(f"x and y must be vectors with at least 2 coordinates; got shape {vectors.shape[1:]}")
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    if not (np.isfinite(largest).all() and largest.all()):
        raise InputError("x and y must be finite and not zero, or they have no direction")
    first, second = vectors / largest
    return turning(first, second, schedule)
