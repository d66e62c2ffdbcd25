"""The plane on screen is a slice through the space of the features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..geometry import Scale
from .dataset import Dataset

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Slice:
    """The place (x, y) on it is origin + x · across + y · up, in the user's coordinates."""

    origin: Vector
    directions: tuple[Vector, Vector]
    """Across and up. With one feature, up is zero."""
    projection: tuple[Vector, Vector]
    """Multiplying a point's offset from the origin by these gives its x and y."""
    names: tuple[str, str]
    axes: tuple[int, ...] = ()
    """The features that it runs along, if it does."""

    @staticmethod
    def along(data: Dataset, axes: Sequence[int] = (0, 1), through: Array | Vector | None = None) -> "Slice":
        """Along two features, through a point or else the mean."""
        count = len(data.features)
        axes = (0,) if count == 1 and tuple(axes) in ((0,), (0, 1)) else tuple(axes)
        if len(set(axes)) != min(count, 2) != 0 or not all(isinstance(at, Integral) and 0 <= at < count for at in axes):
            raise InputError(f"axes must be two different features, numbered from 0 to {count - 1}; got {axes!r:.40}")
        origin = np.array(data.mean if through is None else through, float)
        origin[list(axes)] = 0
        across, up = (tuple(float(feature in axes[at : at + 1]) for feature in range(count)) for at in (0, 1))
        names = data.features[axes[0]], data.features[axes[1]] if count > 1 else ""
        return Slice(tuple(origin.tolist()), (across, up), (across, up), names, tuple(map(int, axes)))

    @staticmethod
    def principal(data: Dataset, standardise: bool, through: Array | Vector | None = None) -> "Slice":
        """Along the first two principal components, of the z-scores or of the points as they are."""
        if len(data.features) < 2 or len(data) < 2:
            return Slice.along(data, through=through)
        return Components.of(data.points, standardise).plane(data).through(data.mean if through is None else through)

    def through(self, point: Array | Vector) -> "Slice":
        """The parallel slice through a point. Every point keeps its x and y."""
        return replace(self, origin=tuple(self.moved(np.array(point, float), np.zeros(2)).tolist()))

    @property
    def is_everything(self) -> bool:
        """Whether every point lies on it."""
        return len(self.origin) <= 2

    @cached_property
    def basis(self) -> Array:
        """The origin, across and up, as rows."""
        return np.array([self.origin, *self.directions])

    def lift(self, xy: Array) -> Array:
        """From places shaped [..., 2] to points shaped [..., feature]."""
        origin, across, up = self.basis
        return origin + xy[..., :1] * across + xy[..., 1:] * up

    def project(self, points: Array) -> Array:
        """From points shaped [..., feature] to places shaped [..., 2]."""
        if len(self.axes) == 2:
            return points if len(self.origin) == 2 and self.axes == (0, 1) else points[..., self.axes]
        return (points - self.basis[0]) @ np.array(self.projection).T

    def moved(self, point: Array, xy: Array) -> Array:
        """A point moved to a place, keeping its offset from the slice."""
        if not self.axes:
            return point + (xy - self.project(point)) @ self.basis[1:]
        moved = point.copy()
        moved[list(self.axes)] = xy[: len(self.axes)]
        return moved

    def offsets(self, points: Array) -> Array:
        """From the slice to each point."""
        return points - self.lift(self.project(points))


@dataclass(frozen=True, eq=False)
class Components:
    """The first two principal components of some points. They can be kept while the points are edited."""

    centre: Array
    vectors: Array
    """Orthonormal, and shaped [2, feature]."""
    standardise: bool
    """Whether they are directions among z-scores."""

    @staticmethod
    def of(points: Array, standardise: bool) -> "Components":
        scale = Scale.standardising(points)
        centred = scale.apply(points) if standardise else points - scale.centre
        if 2 <= len(points) < points.shape[1]:
            vectors = np.linalg.svd(centred, full_matrices=False)[2][:2]
        else:
            vectors = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1].T
        signs = np.sign(vectors[[0, 1], np.abs(vectors).argmax(axis=1)])
        return Components(scale.centre, vectors * signs[:, None], standardise)

    def plane(self, data: Dataset) -> Slice:
        """Through their centre."""
        spread = Scale.standardising(data.points).spread if self.standardise else np.ones(len(self.centre))
        centred = (data.points - data.mean) / spread
        shares = np.square(centred @ self.vectors.T).sum(axis=0) / (np.vdot(centred, centred) or 1)
        first, second = (f"PC{at + 1} ({share:.0%} of the variance)" for at, share in enumerate(shares))
        directions, projection = self.vectors * spread, self.vectors / spread
        return Slice(tuple(self.centre.tolist()), _pair(directions), _pair(projection), (first, second))


def _pair(rows: Array) -> tuple[Vector, Vector]:
    return tuple(rows[0].tolist()), tuple(rows[1].tolist())
