"""Voronoi cells where they meet a slice."""

import numpy as np

from ..arrays import Array, distinct
from ..data.slice import Slice
from ..geometry import Grid
from ..neighbours.index import NeighbourIndex
from ..neighbours.metrics import EUCLIDEAN
from ..stage import Training
from ..work import Work, in_parts
from .flat import flattened


def nearest_map(training: Training, metric: float, plane: Slice, grid: Grid) -> Work[Array]:
    """The position of the nearest point at every pixel centre."""
    flat, picture = flattened(training, metric, plane, grid), np.empty(grid.shape, np.int32)
    index, pixels = NeighbourIndex(training.points if flat is None else flat.points, metric), picture.reshape(-1)

    def fill(part: slice) -> None:
        some = np.arange(part.start, part.stop)
        if flat is None:
            queries = training.units.measure(plane.lift(grid.points_at(some)))
        else:
            queries = np.zeros((len(some), flat.points.shape[1]))
            queries[:, :2] = Grid(flat.xs, flat.ys).points_at(some)
        pixels[part] = index.nearest(queries, 1).rows[:, 0]

    yield from in_parts(fill, picture.size, index.batch(1))
    return picture


def exact_edges(training: Training, metric: float, plane: Slice, grid: Grid) -> Array | None:
    """The cells' edges across a grid, shaped [edge, 2, 2]. None unless the metric makes them straight."""
    if len(plane.origin) == 1:
        values = np.unique(training.given)
        return np.stack(np.broadcast_arrays((values[1:] + values[:-1])[:, None] / 2, grid.ys[[0, -1]]), axis=-1)
    if metric != EUCLIDEAN or (flat := flattened(training, metric, plane, grid)) is None:
        return None
    low, high = np.array([(flat.xs[0], flat.ys[0]), (flat.xs[-1], flat.ys[-1])])
    centre, radius = (low + high) / 2, np.linalg.norm(high - low) / 2
    if not (low < high).all():
        return None
    edges = _power_diagram((flat.points[:, :2] - centre) / radius, np.square(flat.points[:, 2:] / radius).sum(axis=1))
    first, last = np.array([(grid.xs[0], grid.ys[0]), (grid.xs[-1], grid.ys[-1])])
    return (first + last) / 2 + edges * radius / (high - low) * (last - first)


def _power_diagram(sites: Array, heights: Array) -> Array:
    """The edges between the cells of least |x − site|² + height. They are right within the unit circle.

    Lifted onto a paraboloid, the sites' lower hull has a face for each corner of the diagram (Aurenhammer 1987).
    """
    from scipy.spatial import ConvexHull

    lengths, heights = np.linalg.norm(sites, axis=1), heights - heights.min()
    farthest = (np.square(lengths + 1) + heights).min()
    may_win = np.square(np.maximum(lengths - 1, 0)) + heights <= farthest
    lifted = np.column_stack([sites, np.square(lengths) + heights])[may_win]
    # Four guards, too far away to win in the circle, close every cell. A lid keeps the hull from being flat.
    reach = 2 * (np.sqrt(farthest) + 1)
    guards = np.array([(x, y, 2 * reach**2) for x in (-reach, reach) for y in (-reach, reach)] + [(0, 0, 4 * reach**2)])
    hull = ConvexHull(np.vstack([guards, lifted[distinct(lifted)[0]]]) / (1, 1, reach), qhull_options="Qt Q12")

    is_lower = hull.equations[:, 2] < 0
    corners = -reach / 2 * hull.equations[:, :2] / np.where(is_lower, hull.equations[:, 2], 1)[:, None]
    faces, sides = np.nonzero((hull.neighbors > np.arange(len(corners))[:, None]) & is_lower[:, None])
    ends = np.minimum(hull.simplices[faces, sides - 1], hull.simplices[faces, sides - 2])
    edges = np.stack([corners[faces], corners[hull.neighbors[faces, sides]]], axis=1)
    return edges[(ends >= len(guards)) & (edges[:, 0] != edges[:, 1]).any(axis=1)]
