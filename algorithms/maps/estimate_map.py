"""The picture of a scikit-learn classifier."""

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..reference.fitted import Estimate
from ..work import Work
from .asking import levels_of
from .painter import Painter


class EstimatePainter(Painter[Estimate]):
    """It asks about every pixel too, but in batches that stay large however slow each call is."""

    def finish(self, picture: Array, grid: Grid, shares: bool = False) -> Work[Array]:
        predictor = self.predictor

        def ask(pixels: Array) -> Array:
            queries = self.plane.lift(grid.points_at(pixels))
            return levels_of(predictor.shares(queries)) if shares else predictor.codes(queries)

        picture.reshape(-1)[:] = yield from predictor.in_batches(ask, np.arange(picture.size))
        return picture
