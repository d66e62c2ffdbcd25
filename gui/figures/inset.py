"""When a step's action is too small to see, and where its enlargement goes. Lengths are as in lettering.py."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array, evenly
from algorithms.geometry import Extent, inside, rectangles
from algorithms.narration.frame import Lines, Role, Texts

from .lettering import NUMBER_SIZE, Label, to_pixels
from .scene import InsetOutline, Scene

SHARE, LARGEST_SHARE, LARGEST_SIDE, SMALLEST_SIDE, MARGIN = 0.42, 0.62, 260, 90, 6
LEAST_ENLARGEMENT, LARGEST_ACTION, LETTER_REACH = 2.0, 100, 30
POINT_RADIUS = 4.5
MOST_COUNTED = 2_000
TITLE_BOX = np.array([(0.0, 0), (44, 18)])


class Inset(NamedTuple):
    box: Array
    """Its top left and bottom right corners."""
    extent: Extent
    enlargement: float

    @property
    def size(self) -> Array:
        return self.box[1] - self.box[0]

    @property
    def outline(self) -> Lines:
        """Round the part of the plane that it shows."""
        return InsetOutline(rectangles(*self.extent))

    @property
    def title(self) -> Label:
        text = f"×{float(f'{self.enlargement:.2g}'):,g}"
        return Label(text, np.array([4.0 * len(text) + 4, 10]), NUMBER_SIZE, Role.PLAIN, False)

    def point_radius(self, scene: Scene, on_the_plane: float) -> float:
        return POINT_RADIUS if np.count_nonzero(inside(scene.points, self.extent)) < 60 else on_the_plane


def _side(size: Array) -> int:
    return round(min(max(SHARE * min(size.tolist()), SMALLEST_SIDE), LARGEST_SIDE))


def _action(close_up: Extent, extent: Extent, size: Array) -> tuple[Array, Array, float]:
    """Its centre and the size of a pixel, in the plane's units; and how many pixels it is across."""
    (left, right, bottom, top), pixel = close_up, (extent[1] - extent[0], extent[3] - extent[2]) / size
    across = max((right - left) / pixel[0], (top - bottom) / pixel[1])
    return np.array([(left + right) / 2, (bottom + top) / 2]), pixel, float(across)


def needs_inset(scene: Scene, extent: Extent, size: Array) -> bool:
    """Whether the action is in view and too small to see."""
    if not scene.document.overlays.close_up or scene.frame.close_up is None:
        return False
    centre, pixel, across = _action(scene.frame.close_up, extent, size)
    is_drawable = (across * pixel > 1e-11 * np.abs(centre)).all() and across > 1e-9
    return bool(
        across <= min(LARGEST_ACTION, _side(size) / LEAST_ENLARGEMENT) and is_drawable and inside(centre, extent)
    )


def inset_for(scene: Scene, extent: Extent, size: Array) -> Inset | None:
    """It takes the corner that hides the fewest points and letters, and never the action itself. A very small plane
    has no room for one."""
    if scene.frame.close_up is None or not needs_inset(scene, extent, size):
        return None
    side, (centre, pixel, across) = _side(size), _action(scene.frame.close_up, extent, size)
    far = np.floor(size) - side - MARGIN
    corners = np.array([(far[0], MARGIN), (MARGIN, MARGIN), far, (MARGIN, far[1])])
    middles = corners[:, :, None] + side / 2

    def hidden(xy: Array, reach: float = 0) -> Array:
        offsets = np.ascontiguousarray(to_pixels(xy, extent, size).T) - middles
        return (np.abs(offsets).max(axis=1) < side / 2 + reach).sum(axis=1)

    points = scene.points[evenly(len(scene.points), MOST_COUNTED)]
    letters = np.vstack([points[:0], *(mark.xy for mark in scene.marks if isinstance(mark, Texts))])
    costs = (
        hidden(points) / (len(points) + 1) + hidden(letters, LETTER_REACH) + 100 * hidden(centre, LARGEST_ACTION / 2)
    )
    costs[hidden(centre, across / 2) > 0] = np.inf
    if side > LARGEST_SHARE * size.min() or np.isinf(costs).all():
        return None
    corner = corners[costs.argmin()]
    (left, bottom), (right, top) = (centre - across * pixel / 2).tolist(), (centre + across * pixel / 2).tolist()
    return Inset(np.array([corner, corner + side]), (left, right, bottom, top), side / across)
