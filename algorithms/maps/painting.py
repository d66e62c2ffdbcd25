"""A predictor on a slice, as something that can paint itself on any grid."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.slice import Slice
from ..geometry import Grid
from ..neighbours.knn import NeighbourVote
from ..neighbours.search.approximate import CellSearch
from ..reference.fitted import Estimate
from ..stage import Predictor
from ..trees.forest import Forest
from ..work import Work, only_while
from .approximate_map import ApproximatePainter
from .estimate_map import EstimatePainter
from .knn_map import KnnPainter
from .painter import Painter
from .tree_map import TreePainter

PAINTERS: dict[type[Predictor], type[Painter[Any]]] = {
    NeighbourVote: KnnPainter,
    CellSearch: ApproximatePainter,
    Forest: TreePainter,
    Estimate: EstimatePainter,
}
"""A predictor is painted by the entry for its nearest base class, or else by asking about each pixel."""
COMPILING: set[type[Painter[Any]]] = set()
"""Painters that another process is still compiling. Asking gives the same picture meanwhile."""


@dataclass(frozen=True)
class ClassMap:
    """The class, or the kind of rejection, at every pixel."""

    predictor: Predictor
    plane: Slice

    @property
    def painter(self) -> Painter[Any]:
        kind = next((PAINTERS[each] for each in type(self.predictor).__mro__ if each in PAINTERS), Painter)
        return (Painter if issubclass(kind, tuple(COMPILING)) else kind)(self.predictor, self.plane)

    @property
    def quick(self) -> bool:
        return self.painter.quick

    def _paint(self, grid: Grid) -> Work[Array]:
        return self.painter.classes(grid)

    def paint(self, grid: Grid) -> Work[Array]:
        is_line = len(self.plane.origin) == 1
        own, picture = Grid(grid.xs, grid.ys[:1]) if is_line else grid, None
        if COMPILING:  # asking can take far longer than the rest of the wait
            picture = yield from only_while(lambda: bool(COMPILING), self._paint(own))
        if picture is None:
            picture = yield from self._paint(own)
        return np.repeat(picture, len(grid.ys), axis=0) if is_line else picture


@dataclass(frozen=True)
class ShareMap(ClassMap):
    """The leading class's share of the vote at every pixel, as a whole percentage."""

    def _paint(self, grid: Grid) -> Work[Array]:
        return self.painter.shares(grid)
