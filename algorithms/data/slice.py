"""The plane on screen is a slice through the space of the features."""

from collections.abc import Sequence
from dataclasses import dataclass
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
        spread = Scale.standardising(data.points).spread if standardise else np.ones(len(data.features))
        centred = (data.points - data.mean) / spread
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        components, shares = vectors[:, :-3:-1].T, variances[:-3:-1] / (variances.sum() or 1)
        components = components * np.sign(components[[0, 1], np.abs(components).argmax(axis=1)])[:, None]
        directions, projection = components * spread, components / spread
        offset = np.zeros(len(spread)) if through is None else np.array(through) - data.mean
        origin = data.mean + offset - projection @ offset @ directions
        first, second = (f"PC{at + 1} ({max(share, 0):.0%} of the variance)" for at, share in enumerate(shares))
        return Slice(tuple(origin.tolist()), _pair(directions), _pair(projection), (first, second))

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


def _pair(rows: Array) -> tuple[Vector, Vector]:
    return tuple(rows[0].tolist()), tuple(rows[1].tolist())
