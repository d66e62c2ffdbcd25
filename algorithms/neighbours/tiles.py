"""A picture that is filled in square tiles, large ones first."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array
from ..geometry import Grid
from ..work import Progress, Work
from .metrics import Metric

SMALLEST = 4
"""The side of the smallest tile, in pixels."""
SAFETY = 1 + 1e-8
"""Widens every bound past any rounding."""
Corner = Sequence[Array] | Array
"""Its x and its y."""


class Tiling:
    """Tiles are given as an array [2, count] of columns and rows, at a side that is a power of two."""

    def __init__(self, grid: Grid, largest: int, kind: DTypeLike) -> None:
        self.shape = grid.shape
        self.largest, self.kind = largest, kind
        # Repeating the last pixel makes every tile whole without making it any wider.
        self.axes = [
            axis[np.minimum(np.arange(len(axis) + -len(axis) % largest), len(axis) - 1)] for axis in (grid.xs, grid.ys)
        ]
        self._blocks = np.zeros([len(axis) // SMALLEST for axis in self.axes[::-1]], kind)
        self._details: list[tuple[Array, Array]] = []
        self._middles: dict[int, tuple[list[Array], Array]] = {}
        self._filled = 0

    @property
    def progress(self) -> Progress:
        return Progress(self._filled / (self._blocks.size * SMALLEST**2))

    def all_tiles(self) -> Array:
        return np.indices([len(axis) // self.largest for axis in self.axes]).reshape(2, -1)

    def middles(self, side: int) -> tuple[list[Array], Array]:
        """The middle of each column and row of tiles, and the farthest a pixel is from it along each axis."""
        if side not in self._middles:
            ends = [(axis[::side], axis[side - 1 :: side]) for axis in self.axes]
            middles = [(first + last) / 2 for first, last in ends]
            halves = [
                np.maximum(middle - first, last - middle).max()
                for middle, (first, last) in zip(middles, ends, strict=True)
            ]
            self._middles[side] = middles, np.array(halves)
        return self._middles[side]

    def centres(self, tiles: Array, side: int) -> Array:
        (xs, ys), _ = self.middles(side)
        return np.column_stack([xs[tiles[0]], ys[tiles[1]]])

    def radius(self, side: int, metric: Metric) -> float:
        return float(metric.distance(self.middles(side)[1], np.zeros(2))) * SAFETY

    def drift(self, tiles: Array, side: int, metric: Metric, lows: Corner, highs: Corner) -> Array:
        """How much the difference of the keys of two points in a box can change within each tile.

        Far from the box this is much tighter than the triangle inequality.
        """
        middles, halves = self.middles(side)
        halves = halves * SAFETY
        if metric.power == 2:  # the difference of two squared distances is linear in the query
            return 2 * halves[0] * (highs[0] - lows[0]) + 2 * halves[1] * (highs[1] - lows[1])
        below, above = [], []
        for middle, at, low, high in zip(middles, tiles, lows, highs, strict=True):
            below.append(low - middle.take(at))
            above.append(middle.take(at) - high)
        gaps = np.maximum(np.maximum(below, above), 0)
        if metric.power == 1:  # it changes only while the query is level with the box
            return 2 * (np.maximum(halves[0] - gaps[0], 0) + np.maximum(halves[1] - gaps[1], 0))
        # It does not change where the same axis decides every distance.
        farthest_across = -np.minimum(below, above)[::-1] * SAFETY
        return np.where((gaps > farthest_across + halves.sum()).any(axis=0), 0, np.inf)

    def outer_limit(self, last_in: Array, side: int, metric: Metric, drift: Array) -> Array:
        """A point whose key at the centre is above this is a neighbour nowhere in the tile."""
        return np.minimum(metric.term(metric.length(last_in) + 2 * self.radius(side, metric)), last_in + drift) * SAFETY

    def pixel_axes(self, tiles: Array) -> list[Array]:
        """The x and the y of the pixels of smallest tiles, each shaped [SMALLEST, tile]."""
        within = np.arange(SMALLEST)[:, None]
        return [axis.take(at * SMALLEST + within) for axis, at in zip(self.axes, tiles, strict=True)]

    def pixels(self, tiles: Array) -> Array:
        """The pixel centres of smallest tiles, tile by tile."""
        xs, ys = self.pixel_axes(tiles)
        pixels = np.empty((tiles.shape[1], SMALLEST, SMALLEST, 2))
        pixels[..., 0], pixels[..., 1] = xs.T[:, None, :], ys.T[:, :, None]
        return pixels.reshape(-1, 2)

    def fill(self, tiles: Array, side: int, values: Array) -> None:
        span = side // SMALLEST
        height, width = self._blocks.shape
        blocks = self._blocks.reshape(height // span, span, width // span, span)
        blocks[tiles[1], :, tiles[0], :] = values[:, None, None]
        self._filled += len(values) * side * side

    def fill_pixels(self, tiles: Array, values: Array) -> None:
        """Values for smallest tiles, in the order of `pixels`."""
        self._details.append((tiles, np.ascontiguousarray(values, self._blocks.dtype)))
        self._filled += values.size

    def fill_each(self, tiles: Array, side: int, label: Callable[[Array], Array], batch: int) -> Work[None]:
        """Asks about every pixel of these tiles."""
        tiles = divided(tiles, side // SMALLEST)
        count = max(1, batch // SMALLEST**2)
        for start in range(0, tiles.shape[1], count):
            some = tiles[:, start : start + count]
            self.fill_pixels(some, label(self.pixels(some)))
            yield self.progress

    def picture(self) -> Array:
        # A tile's row of pixels is moved as one item, which is several times quicker than pixel by pixel.
        kind = self._blocks.dtype
        row = np.dtype((np.void, SMALLEST * kind.itemsize)) if kind.itemsize > 1 else np.dtype(np.uint32)
        rows = np.repeat(np.repeat(self._blocks, SMALLEST, axis=1).view(row), SMALLEST, axis=0)
        by_tile = rows.reshape(-1, SMALLEST, rows.shape[1])
        for tiles, values in self._details:
            by_tile[tiles[1], :, tiles[0]] = values.reshape(-1).view(row).reshape(-1, SMALLEST)
        return np.ascontiguousarray(rows.view(kind)[: self.shape[0], : self.shape[1]])


def divided(tiles: Array, parts: int = 2) -> Array:
    """Each tile cut into parts × parts smaller ones."""
    return (parts * tiles[:, :, None] + np.indices((parts, parts))[::-1].reshape(2, 1, -1)).reshape(2, -1)


def fill_proven(
    tiling: Tiling, prove: Callable[[Array, int], tuple[Array, Array]], batch: int, down_to: int = SMALLEST
) -> Work[Array]:
    """Fills what `prove(tiles, side)` returns as (which, values), and returns the smallest tiles left over."""
    tiles, side = tiling.all_tiles(), tiling.largest
    while True:
        left_over = [tiles[:, :0]]
        for start in range(0, tiles.shape[1], batch):
            some = tiles[:, start : start + batch]
            proven, values = prove(some, side)
            tiling.fill(some[:, proven], side, values[proven])
            left_over.append(some[:, ~proven])
            yield tiling.progress
        tiles = np.concatenate(left_over, axis=1)
        if side == down_to:
            return divided(tiles, side // SMALLEST)
        tiles, side = divided(tiles), side // 2
