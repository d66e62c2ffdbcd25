"""Methods measure in their own units and in all the features. A Sketch shows what they did on the user's plane."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..data.slice import Slice
from ..geometry import Extent, Scale, circles, extent_around
from ..maps.painting import ClassMap
from ..stage import Predictor, Training
from ..words import coordinate, figure, place
from ..work import Work
from .frame import Backdrop
from .later import Later

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Sketch:
    training: Training
    plane: Slice
    extras: dict[Hashable, Later[Any]]

    def later(self, key: Hashable, work: Callable[[], Work[Result]], only_for_charts: bool = False) -> Later[Result]:
        """A slow extra that does not depend on the plane, and so is kept when the plane or the query moves."""
        return self.extras.setdefault((self.training, key), Later(work, only_for_charts))

    def backdrop(self, predictor: Predictor) -> Backdrop:
        return Backdrop(ClassMap(predictor, self.plane))

    def at(self, positions: ArrayLike) -> Array:
        """Where some of the training points are drawn."""
        return self.plane.project(self.training.given[np.asarray(positions)])

    def project(self, measured: Array) -> Array:
        """Where points in the method's units are drawn."""
        return self.plane.project(self.training.units.restore(measured))

    def measured(self, place: Array) -> Array:
        """A place on the plane as a point in the method's units."""
        return self.training.units.measure(self.plane.lift(place)[None])[0]

    def box(self, query: Array | None = None, margin: float = 0.04) -> Extent:
        """Round all the points and a query, on the plane."""
        points = self.plane.project(self.training.data.points)
        return extent_around(points if query is None else np.vstack([points, self.plane.project(query)]), margin)

    @cached_property
    def _basis(self) -> Array:
        """The plane's origin, across and up in the method's units."""
        units = self.training.units
        basis = self.plane.basis * units.factor
        basis[0] -= units.centre
        return basis * units.stretch

    def line(self, normal: Array, threshold: ArrayLike) -> tuple[Array, Array]:
        """Where the hyperplane normal·x = threshold cuts the plane, in the same form. Normals are [..., feature]."""
        return normal @ self._basis[1:].T, threshold - normal @ self._basis[0]

    @cached_property
    def _unit_circle(self) -> tuple[Array, Array]:
        """Orthonormal directions in the plane, and the matrix from coordinates along those to the plane's own."""
        if len(self._basis[0]) == 1:
            return np.array([[1.0], [0.0]]), np.eye(2) / self._basis[1, 0]
        if self.plane.axes:
            lengths = np.abs(self._basis[1:]).max(axis=1, keepdims=True)
            return self._basis[1:] / lengths, np.eye(2) / lengths
        directions, triangle = np.linalg.qr(self._basis[1:].T)
        return directions.T, np.linalg.inv(triangle).T

    def balls(self, centres: Array, radii: ArrayLike, sides: int = 180) -> Array:
        """The circles in which Euclidean balls cut the plane, shaped [circle, corner, 2]. Some may miss it."""
        (directions, to_plane), offsets = self._unit_circle, np.atleast_2d(centres) - self._basis[0]
        within = offsets @ directions.T
        heights = np.square(offsets - within @ directions).sum(axis=1) * (not self.plane.is_everything)
        squared = np.square(radii) - heights
        return circles(within[squared >= 0], np.sqrt(squared[squared >= 0]), sides) @ to_plane

    def ball_round(self, query: Array, radius: float, power: float) -> Array:
        """The outline of a ball of any Minkowski metric, round a query that is on the plane."""
        (directions, to_plane), unit = self._unit_circle, circles(np.zeros(2), 1.0, 360)
        lengths = np.linalg.norm(unit if directions.shape[1] == 1 else unit @ directions, power, axis=1)
        return self.plane.project(query) + radius * unit / lengths[:, None] @ to_plane

    def length(self, measured: ArrayLike) -> Any:
        """A distance as the user knows it."""
        return np.asarray(measured) / self.training.units.one

    def distance(self, measured: float) -> str:
        return figure(self.length(measured))

    def named(self, position: int) -> str:
        training = self.training
        return f"point {training.rows[position]} ({training.classes[training.labels[position]]})"

    @cached_property
    def _z_scores(self) -> Scale:
        return Scale.standardising(self.training.data.points)

    @cached_property
    def _spans(self) -> Array:
        return np.ptp(self.shown(self.training.data.points), axis=0)

    @property
    def features(self) -> tuple[str, ...]:
        """What the coordinates that distances come from are called."""
        names = self.training.data.features
        return tuple(f"z({name})" for name in names) if self.training.units.is_standardised else names

    def shown(self, given: Array) -> Array:
        """The coordinates that distances come from: the user's own, or z-scores."""
        if not self.training.units.is_standardised:
            return given
        scores = self._z_scores.apply(given)
        return np.where(np.abs(scores) < 1e-12, 0, scores)

    def coordinates(self, given: Array) -> list[str]:
        return list(map(coordinate, self.shown(given), self._spans))

    def where(self, query: Array) -> str:
        """Such as "q = (1, 2)", for a query in the user's coordinates."""
        unit = " in z-scores" if self.training.units.is_standardised else ""
        return f"q = {place(self.shown(query), self._spans)}{unit}"
