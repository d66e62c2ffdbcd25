"""How a document is being looked at. This is saved, but is not part of undo."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from algorithms.arrays import Array
from algorithms.data.slice import Slice
from algorithms.geometry import Extent, Scale, extent_around, inside

MOST_SQUASH = 10
FARTHEST = 1e110
"""Well past any coordinate, and well short of what a map or a saved document refuses."""


@dataclass(frozen=True)
class Viewpoint:
    extent: Extent
    aspect: float | None = 1.0
    """The length of a unit of x over that of a unit of y. None stretches the extent to fill the plane."""
    step: int | None = None
    """None is the last."""
    numbered: bool = False


class Placed(Protocol):
    """As much of a Document as decides where to look. A Document's scenes hold Viewpoints, so it is not named here."""

    @property
    def places(self) -> Array: ...
    @property
    def plane(self) -> Slice: ...
    @property
    def query(self) -> tuple[float, ...] | None: ...
    @property
    def standardise(self) -> bool: ...


def fitted(document: Placed) -> Viewpoint:
    """Everything in view, with distances true to the eye unless that would squash the data to a line."""
    places, plane = document.places, document.plane
    extent = extent_around(places)
    if document.query:
        query = plane.project(np.array(document.query))
        if len(places) or not inside(query, extent):
            extent = extent_around(np.vstack([places, query]))
    if len(plane.origin) == 1:
        left, right, _, _ = extent
        return Viewpoint((left, right, (left - right) / 10, (right - left) / 10))
    if document.standardise and plane.axes:
        across, up = Scale.standardising(places).spread.tolist()
        return Viewpoint(extent, up / across if is_drawable(widened(extent, up / across, 1)) else None)
    if not plane.is_everything:  # most of any distance is out of sight, so equal scale is worth little room
        left, right, bottom, top = extent
        return Viewpoint(extent, 1.0 if 0.35 < (top - bottom) / (right - left) < 1.3 else None)
    return Viewpoint(extent, None if has_unequal_ranges(places) else 1.0)


def has_unequal_ranges(points: Array) -> bool:
    """Whether one feature's range dwarfs another's."""
    spans = np.ptp(points, axis=0) if len(points) > 2 else np.zeros(1)
    return bool(spans[spans > 0].min(initial=np.inf) * MOST_SQUASH < spans.max())


def is_drawable(extent: Extent) -> bool:
    left, right, bottom, top = extent
    return -FARTHEST < left < right < FARTHEST and -FARTHEST < bottom < top < FARTHEST


def widened(extent: Extent, aspect: float, shape: float) -> Extent:
    """The least extent round this one that fills a box whose height is `shape` times its width."""
    left, right, bottom, top = extent
    width = max(right - left, (top - bottom) / aspect / shape)
    across, up = (width - (right - left)) / 2, max(width * aspect * shape - (top - bottom), 0) / 2
    return left - across, right + across, bottom - up, top + up
