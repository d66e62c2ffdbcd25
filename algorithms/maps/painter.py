"""How a kind of predictor is painted."""

from typing import Generic, TypeVar

import numpy as np

from ..arrays import Array
from ..data.slice import Slice
from ..geometry import Grid
from ..stage import Predictor
from ..work import Work
from .asking import UNKNOWN, ask_about_unknown, levels_of

Fitted = TypeVar("Fitted", bound=Predictor)


class Painter(Generic[Fitted]):
    """This one asks about every pixel, which suits any predictor. Pictures are int8, shaped like their grid."""

    def __init__(self, predictor: Fitted, plane: Slice) -> None:
        self.predictor, self.plane = predictor, plane

    @property
    def quick(self) -> bool:
        """Whether a screenful is done so soon that a coarse picture first would only be in the way."""
        return False

    def classes(self, grid: Grid) -> Work[Array]:
        """`codes` at every pixel centre."""
        return self.finish(np.full(grid.shape, UNKNOWN, np.int8), grid)

    def shares(self, grid: Grid) -> Work[Array]:
        """`levels_of` the shares at every pixel centre."""
        return self.finish(np.full(grid.shape, UNKNOWN, np.int8), grid, shares=True)

    def finish(self, picture: Array, grid: Grid, shares: bool = False) -> Work[Array]:
        """Asks the predictor about the pixels that are still UNKNOWN."""
        predictor = self.predictor
        ask = (lambda queries: levels_of(predictor.shares(queries))) if shares else predictor.codes
        return ask_about_unknown(picture, ask, predictor.batch, self.plane, grid)
