"""A sample's true densities on the user's plane: their contours, and the regions and the error of Bayes' rule."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....arrays import Array
from ....data.dataset import Dataset
from ....data.densities import Mixture
from ....data.slice import Slice
from ....geometry import Grid
from ....neighbours.error_theory import ConditionalError, conditional_error
from ....words import figure
from ....work import Progress, Work
from ...frame import SHADES, Backdrop, Lines

REACH, FAR = 4, 1e4
"""In deviations: where a Gaussian has died away, and the end of a contour that never closes."""
CLOSE_CALL = 0.27
"""An ε(x) at which one class clearly leads, and the other still shows."""
LEAST_ERROR = 1e-6
"""The integration cannot give four digits of a Bayes error below this."""


def known_densities(data: Dataset) -> Mixture | None:
    """A class that the user has added has none."""
    sample = data.sample
    return sample.densities if sample and not data.counts[sample.class_count :].any() else None


def crowd_faded(data: Dataset, most: int = 0) -> Array | None:
    """A `Frame.focus` that lets what lies under the points be seen."""
    return np.zeros(len(data), bool) if len(data) > most else None


@dataclass(frozen=True)
class Truth:
    """Places are on the plane, shaped [..., 2]."""

    mixture: Mixture
    plane: Slice

    @property
    def classes(self) -> int:
        return len(self.mixture.centres)

    @property
    def worst_error(self) -> float:
        """ε(x) where all the classes are equally likely."""
        return 1 - 1 / self.classes

    @property
    def errors(self) -> ConditionalError:
        return conditional_error(self.mixture)

    @property
    def has_overlap(self) -> bool:
        return self.errors.bayes_error >= LEAST_ERROR

    @property
    def basis(self) -> Array:
        """The plane's origin, across and up in the first two features, which alone tell the classes apart."""
        return np.pad(self.plane.basis[:, :2], ((0, 0), (0, 2 - self.mixture.features)))

    def _features(self, places: Array) -> Array:
        return np.moveaxis(self.basis[0] + places @ self.basis[1:], -1, 0)

    def log_densities(self, places: Array) -> Array:
        return self.mixture.log_densities(*self._features(places))

    def posteriors(self, places: Array) -> Array:
        return self.mixture.posteriors(*self._features(places))

    def ticks(self, axis: int) -> Array:
        """Coordinates along one axis of the plane that are close together wherever there is density."""
        to_plane = np.linalg.pinv(self.basis[1:])
        centres = (np.reshape(self.mixture.centres, (-1, 2)) - self.basis[0]) @ to_plane[:, axis]
        deviation = self.mixture.deviation * np.linalg.norm(to_plane[:, axis])
        if deviation == 0:
            return self.mixture.deviation * np.array([-FAR, FAR])
        step = deviation / 12
        return step * np.unique(np.round(centres / step)[:, None] + np.arange(-12 * REACH, 12 * REACH + 1))

    @property
    def regions(self) -> Backdrop:
        return Backdrop(BayesRegions(self), truth=BayesRegions(self))

    @property
    def shaded(self) -> Backdrop:
        return Backdrop(shades=BayesRegions(self, shaded=True), truth=BayesRegions(self))

    @property
    def shading(self) -> str:
        return f"ε(x), from 0 to {figure(round(self.worst_error, 2))}"


@lru_cache(maxsize=4)
def usual_query(truth: Truth) -> Array:
    """A round place where there are many points, and the rule has something to weigh. Ties go up and right."""
    places = np.stack(np.meshgrid(truth.ticks(0)[::-2], truth.ticks(1)[::-2]), axis=-1).reshape(-1, 2)
    places[:, ~truth.basis[1:].any(axis=1)] = 0
    places = np.round(places, 1 - round(np.log10(truth.mixture.deviation))) + 0.0
    miss = (1 - truth.posteriors(places).max(axis=0) - CLOSE_CALL) / 0.1
    return places[np.round(np.logaddexp.reduce(truth.log_densities(places)) - miss**2, 9).argmax()]


@lru_cache(maxsize=4)
def contours(truth: Truth) -> tuple[Lines, ...]:
    """Lines of equal density, evenly spaced up to the highest on the plane, and the same for every class."""
    from contourpy import contour_generator

    xs, ys = truth.ticks(0), truth.ticks(1)
    logs = truth.log_densities(np.stack(np.meshgrid(xs, ys), axis=-1))
    are_straight = np.linalg.matrix_rank(truth.basis[1:]) < 2
    count = 2 if are_straight else 5 if truth.classes == 2 else 3
    return tuple(
        Lines(np.asarray(line), of_class=label)
        for label, heights in enumerate(np.exp(logs - logs.max()))
        for level in (np.arange(count) + 0.5) / count
        for line in contour_generator(xs, ys, heights).lines(level)
    )


@dataclass(frozen=True)
class BayesRegions:
    """The class that is truly most likely; or, if `shaded`, how often even that is wrong."""

    truth: Truth
    shaded: bool = False
    quick = False

    def paint(self, grid: Grid) -> Work[Array]:
        picture, truth = np.empty(grid.shape, np.int8), self.truth
        for top in range(0, len(picture), rows := max(1, 100_000 // (len(grid.xs) * truth.classes))):
            yield Progress(top / len(picture))
            posteriors = truth.posteriors(np.stack(np.meshgrid(grid.xs, grid.ys[top : top + rows]), axis=-1))
            if self.shaded:
                share_of_worst = (1 - posteriors.max(axis=0)) / truth.worst_error
                picture[top : top + rows] = np.minimum(share_of_worst * SHADES, SHADES - 1)
            else:
                picture[top : top + rows] = posteriors.argmax(axis=0)
        return picture
