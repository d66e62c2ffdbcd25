"""Backdrops as SVG. Each is traced once, and kept for the steps that follow."""

from math import ceil

from algorithms.maps.painting import ShareMap
from algorithms.narration.frame import Backdrop, Regions
from algorithms.work import Work

from ..artists import Pen
from ..outlines import Tracer
from .markup import Markup
from .svg import Lens

FINENESS = 2
"""Pixels of a map to each of the page's."""
MOST_KEPT = 64


class Maps:
    def __init__(self, plane: Lens) -> None:
        """`plane` is the largest that the plane is drawn."""
        self.plane, self.tracer = plane, self._tracer(plane)
        self._drawn: dict[object, Markup] = {}
        self._answers: dict[Regions, set[int]] = {}

    @staticmethod
    def _tracer(lens: Lens) -> Tracer:
        return Tracer(lens.extent, (ceil(FINENESS * lens.width), ceil(FINENESS * lens.height)))

    def _draw(self, pen: Pen, backdrop: Backdrop, shares: ShareMap | None, lens: Lens, tracer: Tracer) -> Work[Markup]:
        key = pen.theme, backdrop, shares, lens
        drawn = self._drawn.pop(key, None)
        if drawn is None:
            drawn = lens.draw((yield from pen.backdrop(backdrop, tracer, shares)))
        self._drawn[key] = drawn
        if len(self._drawn) > MOST_KEPT:
            del self._drawn[next(iter(self._drawn))]
        return drawn

    def whole(self, pen: Pen, backdrop: Backdrop, shares: ShareMap | None) -> Work[Markup]:
        return self._draw(pen, backdrop, shares, self.plane, self.tracer)

    def small(self, pen: Pen, backdrop: Backdrop, lens: Lens, shares: ShareMap | None = None) -> Work[Markup]:
        return self._draw(pen, backdrop, shares, lens, self._tracer(lens))

    def answers(self, regions: Regions) -> Work[set[int]]:
        """The classes and the kinds of rejection that are in view."""
        if regions not in self._answers:
            self._answers[regions] = set((yield from self.tracer.outlines(regions)))
        return self._answers[regions]
