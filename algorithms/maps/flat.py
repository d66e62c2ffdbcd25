"""A neighbour problem on a slice is one in three coordinates: two in the plane, and each point's height above it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..data.slice import Slice
from ..data.units import Units, measured
from ..geometry import Grid
from ..neighbours.metrics import CHEBYSHEV, EUCLIDEAN
from ..stage import Training

EPSILON = 2.0**-52
SKEW = 1e-7
"""Z-scores are stretched by rounded factors, so principal components are only this nearly at right angles."""


class Pixels(NamedTuple):
    """Enough to make any pixel into the very query that `codes` would be given."""

    basis: Array
    xs: Array
    ys: Array
    units: Units
    given: Array
    """Where `query_at` leaves the query in the user's coordinates."""
    query: Array
    """And where it leaves it measured."""

    @staticmethod
    def of(plane: Slice, grid: Grid, units: Units) -> "Pixels":
        return Pixels(plane.basis, grid.xs.copy(), grid.ys.copy(), units, *np.empty((2, len(plane.origin))))


@compiled_step
def query_at(pixels: Pixels, column: int, row: int) -> None:
    basis = pixels.basis
    for feature in range(len(pixels.query)):
        given = basis[0, feature] + pixels.xs[column] * basis[1, feature] + pixels.ys[row] * basis[2, feature]
        pixels.given[feature], pixels.query[feature] = given, measured(pixels.units, feature, given)


def magnitudes(plane: Slice, grid: Grid, units: Units) -> Array:
    """For each feature, the largest measured number that goes into a pixel's query. Rounding is a share of it."""
    return np.abs(plane.basis).T @ (1, np.abs(grid.xs).max(), np.abs(grid.ys).max()) * units.factor * units.stretch


class Flat(NamedTuple):
    """Keys here differ from the real ones by less than `relative` times themselves, plus `absolute`."""

    points: Array
    """x and y, and the height if any point has one."""
    xs: Array
    ys: Array
    relative: float
    absolute: float


def flattened(training: Training, metric: float, plane: Slice, grid: Grid) -> Flat | None:
    """None where the metric does not come apart into a part in the plane and a part off it."""
    points, units, features = training.points, training.units, len(plane.origin)
    relative = 4 * (features + 8) * EPSILON
    if plane.axes:
        xs = units.measure(plane.lift(np.column_stack([grid.xs, np.zeros(len(grid.xs))])))
        ys = units.measure(plane.lift(np.column_stack([np.zeros(len(grid.ys)), grid.ys])))
        if features == 1:
            return Flat(np.column_stack([points, 0 * points]), xs[:, 0].copy(), 0 * grid.ys, relative, 0.0)
        flat = points if plane.axes == (0, 1) == tuple(range(features)) else points[:, plane.axes]
        if features > 2:
            gaps = np.abs(np.delete(points - xs[0], plane.axes, axis=1))
            heights = gaps.max(axis=1) if metric == CHEBYSHEV else np.linalg.norm(gaps, metric, axis=1)
            flat = np.column_stack([flat, heights])
        across, up = plane.axes
        return Flat(np.ascontiguousarray(flat), xs[:, across].copy(), ys[:, up].copy(), relative, 0.0)

    origin, directions = units.measure(plane.basis[:1])[0], plane.basis[1:] * units.factor * units.stretch
    lengths = np.linalg.norm(directions, axis=1)
    axes = directions / lengths[:, None]
    if metric != EUCLIDEAN or not abs(axes[0] @ axes[1]) < SKEW:
        return None
    within = (points - origin) @ axes.T
    heights = np.linalg.norm(points - origin - within @ axes, axis=1)
    blur = 8 * features * EPSILON * np.linalg.norm(magnitudes(plane, grid, units) + np.abs(points).max(axis=0))
    # Skew moves a point by a share of its distance from the origin, and a key by twice its root times that.
    blur += 2 * abs(axes[0] @ axes[1]) * np.abs(within).max()
    flat = np.column_stack([within, heights])
    return Flat(flat, grid.xs * lengths[0], grid.ys * lengths[1], 20 * SKEW, float(blur * blur / SKEW))
