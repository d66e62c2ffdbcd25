"""Vector outlines of the regions in a fine map."""

from collections.abc import Iterable

import numpy as np
from matplotlib.path import Path

from algorithms.arrays import Array
from algorithms.geometry import Extent, Grid
from algorithms.narration.frame import Regions
from algorithms.work import Work

from .polylines import ALONG, rings_round, simplified
from .scene import Scene

OVERHANG = 12
"""The map runs this many pixels past the axes, which then clip away its own border."""


class Tracer:
    def __init__(self, extent: Extent, size: tuple[int, int]) -> None:
        left, right, bottom, top = extent
        self.pixel = np.array([(right - left) / size[0], (top - bottom) / size[1]])
        across, up = OVERHANG * self.pixel
        wider = (left - across, right + across, bottom - up, top + up)
        self.grid = Grid.over(wider, (size[0] + 2 * OVERHANG, size[1] + 2 * OVERHANG))
        self._maps: dict[Regions, Array] = {}
        self._outlines: dict[Regions, dict[int, Path]] = {}

    def keep_only(self, scenes: Iterable[Scene]) -> None:
        """Forgets the maps that these do not use."""
        wanted = {each for scene in scenes for each in (*vars(scene.backdrop).values(), scene.shares)}
        for regions in set(self._maps) - wanted:
            del self._maps[regions]
            self._outlines.pop(regions, None)

    def map(self, regions: Regions) -> Work[Array]:
        if regions not in self._maps:
            self._maps[regions] = yield from regions.paint(self.grid)
        return self._maps[regions]

    def outlines(self, regions: Regions) -> Work[dict[int, Path]]:
        """Each value's own outline. Contouring the values themselves would invent stripes between classes."""
        if regions not in self._outlines:
            picture = yield from self.map(regions)
            masks = ((value, picture == value) for value in range(picture.min(), picture.max() + 1))
            self._outlines[regions] = {value: self.trace(mask) for value, mask in masks if mask.any()}
        return self._outlines[regions]

    def trace(self, mask: Array) -> Path:
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            return Path(np.empty((0, 2)))
        corners, codes = rings_round(mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        kept = simplified(corners, codes != ALONG)
        pixels = corners[kept] + (columns[0], rows[0])
        return Path(pixels * self.pixel + (self.grid.xs[0], self.grid.ys[0]), codes[kept])
