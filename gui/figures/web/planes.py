"""The plane with its axes, its inset and the places that answer a question. Lengths are in pixels."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Array
from algorithms.geometry import inside
from algorithms.work import Work

from ...document.viewpoint import Viewpoint, widened
from ..artists import Pen
from ..foreground import Foreground
from ..scene import Scene
from ..ticks import Ticks, ticks, turned_ticks
from .axes import BELOW, axes, margin_for
from .maps import Maps
from .markup import Markup, around, drawing, element
from .svg import Lens

FLATTEST, TALLEST, STRETCHED, LINE_SHAPE = 0.76, 0.9, 0.78, 0.3
"""A plane's height over its width."""
ABOVE, BESIDE = 8, 12
PLACE_RADIUS = 12


@dataclass(frozen=True, eq=False)
class Plane:
    """It shows the same part of the plane at every size."""

    viewpoint: Viewpoint
    lens: Lens
    grid_steps: tuple[float, float] | None
    is_line: bool

    @staticmethod
    def of(plain: Scene, viewpoint: Viewpoint, room: tuple[float, float]) -> "Plane":
        (left, right, bottom, top), aspect = viewpoint.extent, viewpoint.aspect
        shape = float(np.clip((top - bottom) / (right - left) / aspect, FLATTEST, TALLEST)) if aspect else STRETCHED
        extent = widened(viewpoint.extent, aspect, shape) if aspect else viewpoint.extent
        if plain.is_line:
            shape = LINE_SHAPE
            extent = left, right, -shape * (right - left) / 2, shape * (right - left) / 2
        plane = Plane(viewpoint, Lens(extent, 1000, 1000 * shape), plain.grid_steps(viewpoint.extent), plain.is_line)
        return plane.within(room)

    def _ticks(self, axis: int, most: float) -> Ticks:
        low, high = self.lens.extent[2 * axis : 2 * axis + 2]
        return () if axis and self.is_line else ticks(low, high, int(most), self.grid_steps and self.grid_steps[axis])

    @property
    def margin(self) -> int:
        return BESIDE if self.is_line else margin_for(self._ticks(1, 8))

    def within(self, room: tuple[float, float]) -> "Plane":
        shape = self.lens.height / self.lens.width
        width = min(room[0] - self.margin - BESIDE, (room[1] - ABOVE - BELOW) / shape)
        return replace(self, lens=replace(self.lens, width=width, height=shape * width))

    def draw(self, scene: Scene, pen: Pen, maps: Maps, places: Array | None, label: str) -> Work[Markup]:
        lens, extent, margin = self.lens, self.lens.extent, self.margin
        front = Foreground.of(pen, scene, extent, lens.size, self.viewpoint.numbered)
        regions = yield from maps.whole(pen, scene.backdrop, scene.shares)
        pieces = around("g", regions, transform=f"scale({lens.width / maps.plane.width:.5f})")
        pieces += lens.draw(front.artists(scene.ruling(extent, self.grid_steps))) + _targets(lens, places)
        if inset := front.inset:
            near = Lens(inset.extent, *inset.size.tolist())
            shown = [element("rect", width=near.width, height=near.height, class_="paper")]
            shown += yield from maps.small(pen, scene.backdrop, near, scene.shares)
            shown += near.draw(front.enlarged(inset)) + _targets(near, places)
            shown.append(element("rect", width=near.width, height=near.height, class_="inset"))
            pieces += near.window(shown, *inset.box[0].tolist())
        across, up = self._ticks(0, lens.width / 50), self._ticks(1, lens.height / 32)
        if scene.frame.turned_axes:
            across, up = turned_ticks(extent, scene.frame.turned_axes)
        frame = axes(lens, across, up, scene.axes, margin, True)
        placed = around("g", [*lens.window(pieces, 0, 0), frame], transform=f"translate({margin} {ABOVE})")
        return drawing(placed, margin + lens.width + BESIDE, ABOVE + lens.height + BELOW, label)


def _targets(lens: Lens, places: Array | None) -> Markup:
    if places is None:
        return []
    return [
        element("circle", cx=x, cy=y, r=PLACE_RADIUS, class_="place", data_choice=choice)
        for choice, (x, y) in enumerate(lens.pixels(places).tolist())
        if inside(places[choice], lens.extent)
    ]
