"""The overlays that take time to work out: the mistakes, and the Voronoi cells."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from algorithms.arrays import Array
from algorithms.data.dataset import Dataset
from algorithms.data.slice import Slice
from algorithms.geometry import Grid, inside
from algorithms.maps.voronoi import exact_edges, nearest_map
from algorithms.stage import Predictor, Training
from algorithms.work import Work, aside

from .polylines import borders

MOST_CELLS = 6_000
"""In view. More would only grey the plane."""
TOO_MANY = np.empty((0, 2, 2))
_wrong: WeakKeyDictionary[Predictor, Array] = WeakKeyDictionary()


def mistakes_of(predictor: Predictor) -> Work[Array]:
    """A mask of the points that it puts in another class. A rejection is not a mistake."""
    if predictor not in _wrong:
        data = predictor.training.data
        codes = yield from predictor.predict(data.points)
        _wrong[predictor] = (codes != data.labels) & (codes >= 0)
    return _wrong[predictor]


@dataclass(frozen=True)
class Cells:
    """The Voronoi cells of some of the points. Equal ones have equal edges."""

    data: Dataset
    alive: bytes
    """A mask."""
    standardise: bool
    metric: float
    plane: Slice

    def edges(self, grid: Grid) -> Work[Array]:
        """Segments: exact where the edges are straight, and otherwise traced from an exact map. Or TOO_MANY."""
        rows, extent = np.flatnonzero(np.frombuffer(self.alive, bool)), (*grid.xs[[0, -1]], *grid.ys[[0, -1]])
        # Of points that lie off the slice, only a few have cells that meet it.
        if self.plane.is_everything and inside(self.plane.project(self.data.points[rows]), extent).sum() > MOST_CELLS:
            return TOO_MANY
        training = replace(Training.of(self.data, self.standardise), rows=rows)
        edges = yield from aside(lambda: exact_edges(training, self.metric, self.plane, grid))
        if edges is not None:
            return TOO_MANY if inside(edges[:, 0], extent).sum() > 3 * MOST_CELLS else edges
        picture = yield from nearest_map(training, self.metric, self.plane, grid)
        pixels = yield from aside(lambda: borders(picture))
        return pixels * (grid.xs[1] - grid.xs[0], grid.ys[1] - grid.ys[0]) + (grid.xs[0], grid.ys[0])
