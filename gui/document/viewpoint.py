"""How a document is being looked at. This is saved, but is not part of undo."""

from dataclasses import dataclass

import numpy as np

from algorithms.geometry import Extent, Scale, extent_around

from .model import Document

MOST_SQUASH = 10


@dataclass(frozen=True)
class Viewpoint:
    extent: Extent
    aspect: float | None = 1.0
    """The length of a unit of x over that of a unit of y. None stretches the extent to fill the plane."""
    step: int | None = None
    """None is the last."""
    numbered: bool = False


def fitted(document: Document) -> Viewpoint:
    """Everything in view, with distances true to the eye unless that would squash the data to a line."""
    points = document.data.points
    extent = extent_around(np.vstack([points, *([document.query] if document.query and len(points) else [])]))
    if document.standardise:
        across, up = Scale.standardising(points).spread
        return Viewpoint(extent, float(up / across))
    spans = np.ptp(points, axis=0) if len(points) > 2 else np.zeros(2)
    return Viewpoint(extent, None if 0 < spans.min() * MOST_SQUASH < spans.max() else 1.0)


def widened(extent: Extent, aspect: float, shape: float) -> Extent:
    """The least extent round this one that fills a box whose height is `shape` times its width."""
    left, right, bottom, top = extent
    width = max(right - left, (top - bottom) / aspect / shape)
    across, up = (width - (right - left)) / 2, (width * aspect * shape - (top - bottom)) / 2
    return left - across, right + across, bottom - up, top + up
