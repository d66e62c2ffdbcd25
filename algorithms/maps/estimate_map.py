"""The picture of a scikit-learn classifier."""

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..reference.fitted import FARTHEST, Estimate
from ..work import Work
from .asking import UNKNOWN, levels_of
from .painter import Painter

SIDE = 8
CLEAR = 1e-9
"""A lead of this share of the scores' terms is more than rounding."""


class EstimatePainter(Painter[Estimate]):
    """It asks about pixels in batches that stay large however slow each call is."""

    @property
    def quick(self) -> bool:
        return self.predictor.is_linear and len(self.plane.origin) <= 20

    def classes(self, grid: Grid) -> Work[Array]:
        if not self.predictor.is_linear:
            return super().classes(grid)
        return self.finish(self._between_corners(grid), grid)

    def _between_corners(self, grid: Grid) -> Array:
        """A linear model's regions are convex, so a tile has the class that clearly wins at all its corners."""
        estimator, (height, width) = self.predictor.estimator, grid.shape
        xs, ys = (np.append(along[::SIDE], along[-1]) for along in (grid.xs, grid.ys))
        ends = self.predictor.inputs(self.plane.lift(np.array([(x, y) for y in ys[[0, -1]] for x in xs[[0, -1]]])))
        if np.abs(ends).max() >= FARTHEST:  # they were clipped
            return np.full(grid.shape, UNKNOWN, np.int8)
        first, right, above, _ = (ends @ estimator.coef_.T + estimator.intercept_)[:, :, None, None]
        across, up = ((along - along[0]) / (along[-1] - along[0] or 1) for along in (xs, ys))
        scores = first + (right - first) * across + (above - first) * up[:, None]
        scores = np.concatenate([0 * scores, scores]) if len(scores) == 1 else scores
        # The z-scores of data far from zero are only as sure as the data.
        sizes = np.abs(ends).max(axis=0) + np.abs(self.predictor.inputs(np.zeros(ends.shape[1])))
        doubt = CLEAR * (np.abs(estimator.coef_) @ sizes + np.abs(estimator.intercept_)).max()
        is_clear = np.count_nonzero(scores >= scores.max(axis=0) - doubt, axis=0) == 1
        corners = np.where(is_clear, estimator.classes_[scores.argmax(axis=0)], UNKNOWN).astype(np.int8)
        own = corners[:-1, :-1]
        agree = (own == corners[1:, :-1]) & (own == corners[:-1, 1:]) & (own == corners[1:, 1:])
        return np.where(agree, own, np.int8(UNKNOWN)).repeat(SIDE, axis=1)[:, :width].repeat(SIDE, axis=0)[:height]

    def finish(self, picture: Array, grid: Grid, shares: bool = False) -> Work[Array]:
        predictor, unknown = self.predictor, np.flatnonzero(picture == UNKNOWN)

        def ask(pixels: Array) -> Array:
            queries = self.plane.lift(grid.points_at(pixels))
            return levels_of(predictor.shares(queries)) if shares else predictor.codes(queries)

        picture.flat[unknown] = yield from predictor.in_batches(ask, unknown)
        return picture
