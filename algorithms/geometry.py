"""Plane geometry: pixel grids, scaling, and the outlines that marks are made of."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from .arrays import Array
from .errors import InputError

Extent = tuple[float, float, float, float]
"""xmin, xmax, ymin, ymax."""

MAX_PIXELS = 64_000_000


@dataclass(frozen=True, eq=False)
class Scale:
    """A shift and a stretch of each axis."""

    centre: Array
    spread: Array

    @staticmethod
    def standardising(points: Array) -> "Scale":
        if not len(points):
            return Scale(np.zeros(points.shape[1]), np.ones(points.shape[1]))
        # The deviation of a constant column is rounding noise, not always zero.
        varies = np.ptp(points, axis=0) > 0
        deviation = points.std(axis=0)
        return Scale(points.mean(axis=0), np.where(varies & (deviation > 0), deviation, 1.0))

    def apply(self, points: Array) -> Array:
        return (points - self.centre) / self.spread

    def undo(self, points: Array) -> Array:
        return points * self.spread + self.centre


@dataclass(frozen=True, eq=False)
class Grid:
    """Pixel centres: the x of each column and the y of each row, both ascending."""

    xs: Array
    ys: Array

    @staticmethod
    def over(extent: Extent, size: tuple[int, int]) -> "Grid":
        left, right, bottom, top = extent
        width, height = size
        if not (np.abs(extent).max() < 1e120 and left < right and bottom < top):
            raise InputError(f"the extent must be finite with xmin < xmax and ymin < ymax; got {extent}")
        if not all(isinstance(side, Integral) and side > 0 for side in size) or width * height > MAX_PIXELS:
            raise InputError(f"a map has whole, positive sides and at most {MAX_PIXELS:,} pixels; got {size}")
        return Grid(
            left + (np.arange(width) + 0.5) * (right - left) / width,
            bottom + (np.arange(height) + 0.5) * (top - bottom) / height,
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    def points(self) -> Array:
        """Every pixel centre, row by row."""
        return np.column_stack([np.tile(self.xs, len(self.ys)), np.repeat(self.ys, len(self.xs))])

    def points_at(self, pixels: Array) -> Array:
        """The centres of pixels numbered row by row."""
        rows = pixels // len(self.xs)
        return np.column_stack([self.xs[pixels - rows * len(self.xs)], self.ys[rows]])


def extent_around(points: Array, margin: float = 0.07) -> Extent:
    """The bounding box with a margin. It has an area even for no points, one point or a line."""
    if not len(points):
        return (-5.0, 5.0, -5.0, 5.0)
    low, high = points.min(axis=0), points.max(axis=0)
    span = high - low
    room = np.where(span > 0, span * margin, span.max() / 4 or 1.0)
    room = np.maximum(room, np.maximum(np.abs(low), np.abs(high)) * 1e-11)
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    return left, right, bottom, top


def inside(points: Array, extent: Extent) -> Array:
    x, y = points[..., 0], points[..., 1]
    return (x >= extent[0]) & (x <= extent[1]) & (y >= extent[2]) & (y <= extent[3])


def rectangles(left: Array | float, right: Array | float, bottom: Array | float, top: Array | float) -> Array:
    """Closed outlines, shaped [..., 5, 2]."""
    x0, x1, y0, y1 = np.broadcast_arrays(left, right, bottom, top)
    return np.stack([np.stack([x0, x1, x1, x0, x0], -1), np.stack([y0, y0, y1, y1, y0], -1)], -1).astype(float)


def circles(centres: Array, radii: Array | float, sides: int = 180) -> Array:
    """Closed outlines, shaped [..., sides + 1, 2]."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return centres[..., None, :] + np.asarray(radii)[..., None, None] * unit


def spokes(centre: Array, ends: Array) -> Array:
    """Segments from one point to each of many, shaped [count, 2, 2]."""
    return np.stack(np.broadcast_arrays(centre, ends.reshape(-1, 2)), axis=1)


def cut(polygon: Array, normal: Array, threshold: float) -> Array:
    """The part of a convex polygon where normal·x ≤ threshold."""
    side, corners = (polygon @ normal - threshold).tolist(), []
    for here in range(len(polygon)):
        after = (here + 1) % len(polygon)
        if side[here] <= 0:
            corners.append(polygon[here])
        if (side[here] <= 0) != (side[after] <= 0):
            corners.append(polygon[here] + side[here] / (side[here] - side[after]) * (polygon[after] - polygon[here]))
    return np.array(corners).reshape(-1, 2)


def chords(normals: Array, thresholds: Array, box: Extent, walls: Array, limits: Array) -> Array:
    """The parts of lines normal·x = threshold that are in a box and have wall·x ≤ limit, shaped [chord, 2, 2].

    Normals are shaped [axis, line], and walls [axis, wall, line].
    """
    sides = np.array([(-1, 1, 0, 0), (0, 0, -1, 1)])[..., None]
    walls = np.concatenate([np.broadcast_to(sides, (2, 4, walls.shape[2])), walls], axis=1)
    limits = np.vstack([np.broadcast_to(sides.sum(axis=0) * np.array(box)[:, None], (4, limits.shape[1])), limits])
    centre, lengths = np.reshape(box, (2, 2)).mean(axis=1)[:, None], np.hypot(*normals)
    with np.errstate(all="ignore"):
        units = normals / lengths
        feet, along = centre + units * (thresholds / lengths - (units * centre).sum(axis=0)), units[::-1] * [[-1], [1]]
        slopes, room = (walls * along[:, None]).sum(axis=0), limits - (walls * feet[:, None]).sum(axis=0)
        first = np.where(slopes < 0, room / slopes, -np.inf).max(axis=0)
        last = np.where(slopes > 0, room / slopes, np.inf).min(axis=0)
        ends = feet + np.array([first, last])[:, None] * along
    return np.moveaxis(ends, 2, 0)[(lengths > 0) & (first < last) & ((slopes != 0) | (room >= 0)).all(axis=0)]
