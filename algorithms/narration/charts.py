"""Shorthand for the usual kinds of chart."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..geometry import Extent, rectangles
from .frame import Areas, Dots, Lines, Mark, Role


def pairs(xs: ArrayLike, ys: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(xs, ys), axis=-1).astype(float)


def series(xs: ArrayLike, ys: ArrayLike, role: Role, name: str = "") -> tuple[Mark, Mark]:
    """Measurements: dots joined by a line."""
    return Lines(pairs(xs, ys), role, name=name), Dots(pairs(xs, ys), role, size=0.65)


def level(extent: Extent, y: float, role: Role, name: str = "") -> Lines:
    return Lines(pairs(extent[:2], y), role, dashed=True, name=name)


def cursor(extent: Extent, x: float) -> Lines:
    """Where the current step is."""
    return Lines(pairs(x, extent[2:]), Role.ACTIVE)


def bars(edges: Array, heights: Array, role: Role, name: str = "") -> tuple[Mark, Mark]:
    outlines = rectangles(edges[:-1], edges[1:], 0, heights)
    return Areas(outlines, role, name=name), Lines(pairs(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)), role)


def from_zero(first: float, last: float, highest: float) -> Extent:
    """Room for values from zero up, with a little to spare."""
    room = 0.03 * (last - first) or 0.5
    top = 1.08 * highest or 1.0
    return first - room, last + room, -0.03 * top, top
