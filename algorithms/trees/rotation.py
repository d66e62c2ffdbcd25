"""Rotation matrices built from Givens rotations (Zhelezov 2017). Vectors are shaped [..., N]."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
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


def rounds(vector: Array, schedule: str) -> Iterator[Round]:
    """Turns a vector onto the first axis, zeroing one coordinate with each rotation."""
    vector, dimensions = vector.copy(), vector.shape[-1]
    matrix = np.broadcast_to(np.eye(dimensions), (*vector.shape, dimensions)).copy()
    for first, second in pairs_of(dimensions, schedule):
        a, b = vector[..., first], vector[..., second]
        length = np.hypot(a, b)
        is_zero = length == 0
        cosines, sines = (a + is_zero) / (length + is_zero), -b / (length + is_zero)
        upper, lower, c, s = (
            matrix[..., first, :],
            matrix[..., second, :],
            cosines[..., None],
            sines[..., None],
        )
        matrix[..., first, :], matrix[..., second, :] = c * upper - s * lower, s * upper + c * lower
        vector[..., first], vector[..., second] = length, 0
        yield Round(first, second, cosines, sines, vector, matrix)


def reduction(vector: Array, schedule: str) -> Array:
    """M_X, with M_X·X = |X|·e₀."""
    *_, last = rounds(vector, schedule)
    return last.matrix


def turning(x: Array, y: Array, schedule: str = "pairwise") -> Array:
    """M = M_Yᵀ·M_X."""
    return np.swapaxes(reduction(y, schedule), -1, -2) @ reduction(x, schedule)


def uniform_rotations(count: int, dimensions: int, schedule: str, rng: np.random.Generator) -> Array:
    """Uniform for any N, which two vectors alone give only for N = 2."""
    matrices = np.tile(np.eye(dimensions), (count, 1, 1))
    for row in range(dimensions - 1):
        matrices[:, row:] = reduction(rng.normal(size=(count, dimensions - row)), schedule) @ matrices[:, row:]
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
