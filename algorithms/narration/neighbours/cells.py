"""Where boxes with sides along the features, and the cuts across them, meet the plane. Many may miss it."""

import numpy as np

from ...arrays import Array
from ...geometry import chords, cut, rectangles
from ..sketch import Sketch


def _walls(sketch: Sketch, low: Array, high: Array) -> tuple[Array, Array]:
    """Inside each box, wall·(x, y) ≤ limit. Walls are shaped [wall, 2], and limits [box, wall]."""
    features = low.shape[1]
    return sketch.line(np.vstack([np.eye(features), -np.eye(features)]), np.hstack([high, -low]))


def _reach(sketch: Sketch) -> tuple[float, float, float, float]:
    """A box that is open, or has only one feature, is drawn as far as this."""
    return sketch.box(margin=3)


def box_outlines(sketch: Sketch, low: Array, high: Array) -> Array:
    """Closed outlines shaped [box, corner, 2], for corners in the method's units."""
    (walls, limits), reach = _walls(sketch, low, high), _reach(sketch)
    if sketch.plane.axes:
        ends = []
        for axis, sign, farthest in zip((0, 0, 1, 1), (-1, 1, -1, 1), reach, strict=True):
            facing = sign * walls[:, axis] > 0
            ends.append(sign * (limits[:, facing] / np.abs(walls[facing, axis])).min(axis=1, initial=sign * farthest))
        return rectangles(*ends)[(limits[:, ~walls.any(axis=1)] >= 0).all(axis=1)]
    polygons = []
    for own in limits[:200]:
        polygon = rectangles(*reach)[:4]
        for wall, limit in zip(walls[np.isfinite(own)], own[np.isfinite(own)], strict=True):
            polygon = cut(polygon, wall, limit)
        polygons += [polygon] * (len(polygon) > 2)
    corners = 1 + max(map(len, polygons), default=4)
    closed = [np.vstack([each, np.repeat(each[:1], corners - len(each), axis=0)]) for each in polygons]
    return np.reshape(closed, (-1, corners, 2))


def cut_lines(sketch: Sketch, low: Array, high: Array, features: Array, values: Array) -> Array:
    """The segments, shaped [cut, 2, 2], of feature = value inside each box."""
    some = slice(max(1, 200_000 // low.shape[1]))
    walls, limits = _walls(sketch, low[some], high[some])
    normals, thresholds = sketch.line(np.eye(low.shape[1])[features[some]], values[some])
    limits = limits + 1e-13 * np.abs(limits)  # a cut may lie along a wall
    return chords(normals.T, thresholds, _reach(sketch), np.repeat(walls.T[..., None], len(limits), axis=2), limits.T)
