"""A scene's points, marks, letters and inset as matplotlib artists."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patheffects import Stroke
from matplotlib.text import Text

from algorithms.arrays import Array
from algorithms.geometry import Extent, inside
from algorithms.narration.frame import Mark, Texts
from algorithms.work import Work

from .artists import QUERY_LAYER, Pen
from .inset import TITLE_BOX, Inset, inset_for
from .lettering import HALO, Label, from_pixels, lettering
from .outlines import Tracer
from .placing import place
from .scene import Scene, point_radius
from .typesetting import width_of

TEXT_PIXELS, CAP_HEIGHT = 12.5, 0.73
INSET_LAYER, INSET_FINENESS = 20, 3


@dataclass(frozen=True, eq=False)
class Foreground:
    pen: Pen
    scene: Scene
    extent: Extent
    size: Array
    """Of the plane, in screen pixels."""
    radius: float
    is_numbered: bool
    inset: Inset | None
    covered: Array | None

    @staticmethod
    def on(axes: Axes, pen: Pen, scene: Scene, extent: Extent, is_numbered: bool) -> "Foreground":
        size = np.array(axes.bbox.size) * 72 / axes.figure.dpi / pen.unit
        return Foreground.of(pen, scene, extent, size, is_numbered)

    @staticmethod
    def of(pen: Pen, scene: Scene, extent: Extent, size: Array, is_numbered: bool) -> "Foreground":
        radius = point_radius(int(inside(scene.points, extent).sum()), *size)
        inset = inset_for(scene, extent, size)
        return Foreground(pen, scene, extent, size, radius, is_numbered, inset, inset.box if inset else None)

    def artists(self, ruling: list[Mark]) -> list[Artist]:
        pen, scene, radius = self.pen, self.scene, self.radius
        artists: list[Artist] = [
            pen.points(xy, style, presence, radius, opacity) for presence, style, opacity, xy in scene.groups()
        ]
        marks = [*ruling, *scene.marks, *([self.inset.outline] if self.inset else [])]
        artists += [artist for mark in marks if not isinstance(mark, Texts) for artist in pen.mark(mark, radius)]
        artists += [] if scene.query is None else [pen.query(scene.query)]
        rows, enlarged = (
            scene.numbered(self.extent) if self.is_numbered else (),
            self.inset.extent if self.inset else None,
        )
        labels = lettering(scene, self.extent, self.size, radius, self._measure, rows, self.covered, enlarged)
        return artists + [text for label in labels for text in self._written(label)]

    def _em(self, size: float) -> float:
        return max(size * TEXT_PIXELS, self.pen.least_size / self.pen.unit)

    def _measure(self, text: str, size: float, is_bold: bool) -> tuple[float, float]:
        return width_of(text, is_bold) * self._em(size), CAP_HEIGHT * self._em(size) + 2

    def _written(self, label: Label) -> tuple[Text, Text]:
        """The halo is an artist of its own, since a text with an effect would be saved as outlines."""
        theme, em = self.pen.theme, self._em(label.size)
        x, y = from_pixels(label.centre + np.array([0, CAP_HEIGHT * em / 2]), self.extent, self.size)
        halo, text = (
            Text(x, y, label.text, color=theme.roles[label.role], size=em * self.pen.unit, ha="center") for _ in "ht"
        )
        for each in (halo, text):
            each.set(weight="bold" if label.is_bold else "normal", zorder=QUERY_LAYER)
        halo.set_path_effects([Stroke(linewidth=2 * HALO * self.pen.unit, foreground=theme.paper, joinstyle="round")])
        return halo, text

    def inset_regions(self) -> Work[list[Artist]]:
        if self.inset is None:
            return []
        side = ceil(INSET_FINENESS * self.inset.size[0])
        tracer = Tracer(self.inset.extent, (side, side))
        return (yield from self.pen.backdrop(self.scene.backdrop, tracer, self.scene.shares))

    def enlarged(self, inset: Inset) -> list[Artist]:
        radius = inset.point_radius(self.scene, self.radius)
        closer = replace(self, extent=inset.extent, size=inset.size, radius=radius, inset=None, covered=TITLE_BOX)
        title = inset.title
        centre = np.array([self._measure(title.text, title.size, False)[0] / 2 + 4, title.centre[1]])
        return [*closer.artists([]), *closer._written(title._replace(centre=centre))]

    def draw_inset(self, plane: Axes, regions: list[Artist]) -> list[Artist]:
        if (inset := self.inset) is None:
            return []
        (left, top), (right, bottom) = inset.box / self.size
        axes = plane.inset_axes((left, 1 - bottom, right - left, bottom - top), zorder=INSET_LAYER)
        axes.set(xlim=inset.extent[:2], ylim=inset.extent[2:], xticks=[], yticks=[], facecolor=self.pen.theme.paper)
        for spine in axes.spines.values():
            spine.set(linewidth=self.pen.unit, color=self.pen.theme.ink, zorder=INSET_LAYER)
        place(axes, [*regions, *self.enlarged(inset)])
        return [axes]
