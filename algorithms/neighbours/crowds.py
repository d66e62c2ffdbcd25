"""The kNN vote where points are about as dense as pixels.

No tile can be proven where such crowds mix, so each pixel needs its own neighbours. They are in a small window
round its tile, and reading them from a grid of pixels is several times quicker than asking a KD-tree.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from ..arrays import Array, runs, starts_of
from ..work import Work
from .shortlists import Narrower
from .tiles import SMALLEST
from .voting import outcomes

WIDEST_MARGIN = 20
"""Of a window round its tile, in pixels."""
KEYS_AT_ONCE = 1_000_000
LABEL_MASK = 0b11111
WITHIN = np.arange(SMALLEST, dtype=np.float32)[:, None] + 0.5
"""Pixel centres from the edge of their tile."""


class Census:
    """Running totals of each class over the smallest tiles, with a ring of cells for all that is outside them."""

    def __init__(self, narrower: Narrower) -> None:
        self.narrower = narrower
        tiling = narrower.tiling
        self.origin = np.array([axis[0] for axis in tiling.axes])
        last = np.array([axis[-1] for axis in tiling.axes])
        self.pitch = (last - self.origin) / np.maximum(np.subtract(tiling.shape[::-1], 1), 1)
        # Zoomed in to the last digits, pixels are no longer evenly spaced. The counts stay true all the same.
        self.is_regular = bool((self.pitch > 1e-9 * np.maximum(np.abs(self.origin), np.abs(last))).all())
        self.pitch[self.pitch == 0] = 1
        self.columns, self.rows = (len(axis) // SMALLEST for axis in tiling.axes)
        cells = (narrower.labels * (self.rows + 3) + self._cell(narrower.y, 1) + 1) * (self.columns + 3)
        totals = np.zeros((narrower.classes, self.rows + 3, self.columns + 3), np.int32)
        np.add.at(totals.reshape(-1), cells + self._cell(narrower.x, 0) + 1, np.int32(1))
        self.by_class = totals.cumsum(axis=1, out=totals).cumsum(axis=2, out=totals)
        self.everyone = self.by_class.sum(axis=0, keepdims=True, dtype=np.int32)

    def in_pixels(self, values: Array, axis: int) -> Array:
        """Pixel i covers [i, i + 1)."""
        return (values - self.origin[axis]) / self.pitch[axis] + 0.5

    def _cell(self, values: Array, axis: int) -> Array:
        cells = self.in_pixels(values, axis) / SMALLEST + 1
        return np.clip(cells, 0, (self.columns, self.rows)[axis] + 1).astype(np.intp)

    def within(self, centres: Array, reach: Array, labels: Array) -> tuple[Array, Array]:
        """All the points, and those with the given label, in the cells that each square touches."""
        left, bottom = (self._cell(centres[:, axis] - reach, axis) for axis in (0, 1))
        right, top = (self._cell(centres[:, axis] + reach, axis) + 1 for axis in (0, 1))
        everyone, kin = (
            totals[at, top, right] - totals[at, top, left] - totals[at, bottom, right] + totals[at, bottom, left]
            for totals, at in ((self.everyone, 0), (self.by_class, labels))
        )
        return everyone, kin

    def densities(self, reach: int) -> Array:
        """Points to a pixel within `reach` tiles of each smallest tile, shaped [class, row, column]."""
        totals = np.pad(self.by_class[:, 1:-1, 1:-1], ((0, 0), (reach, reach), (reach, reach)), "edge")
        side = 2 * reach + 1
        strips = totals[:, side:] - totals[:, :-side]
        return (strips[:, :, side:] - strips[:, :, :-side]).astype(np.float32) / (side * SMALLEST) ** 2


def fill_crowds(census: Census, ask: Callable[[Array], Array], batch: int) -> Work[Array]:
    """Fills the smallest tiles that are crowded and mixed, and returns them as a mask [row, column]."""
    narrower = census.narrower
    k, power, units = narrower.k, narrower.metric.power, census.pitch / census.pitch.min()
    by_class = census.densities(2)
    density = by_class.sum(axis=0)
    # These are estimates. They choose the tiles and size the windows, and every answer is checked.
    ball = {1: 2, 2: np.pi, np.inf: 4}[power] / units.prod()
    spacing = 1 / np.sqrt(ball * np.maximum(density, 1e-9))
    radius = spacing * np.sqrt(k + 1.5 * np.sqrt(k) + 0.5)
    rivals_about = (density - by_class.max(axis=0)) * (2 * spacing * np.sqrt(k) + 3 * SMALLEST) ** 2 / units.prod()
    chosen = (radius < WIDEST_MARGIN) & (rivals_about > 0.4 * k) & (density < 12) & census.is_regular
    if chosen.any():
        tiles = np.array(np.nonzero(chosen)[::-1])
        margins = np.rint(radius[chosen] / units[:, None]).astype(np.intp)
        yield from _Windows(census, tiles, np.maximum(margins, 1), units).fill(ask, batch)
    return chosen


class _Windows:
    def __init__(self, census: Census, tiles: Array, margins: Array, units: Array) -> None:
        self.narrower = narrower = census.narrower
        self.units = units.astype(np.float32)
        corner = (tiles * SMALLEST - margins).min(axis=1)
        self.width, height = (tiles * SMALLEST + SMALLEST + margins).max(axis=1) - corner
        x, y = (census.in_pixels(values, axis) - corner[axis] for axis, values in enumerate((narrower.x, narrower.y)))
        near = np.flatnonzero((x >= 0) & (x < self.width) & (y >= 0) & (y < height))
        whole = np.min_scalar_type(max(self.width, height))  # small integers get a radix sort
        column, row = x.take(near).astype(whole), y.take(near).astype(whole)
        by_pixel = np.lexsort((column, row))
        order, pixels = near.take(by_pixel), (row.astype(np.intp) * self.width + column).take(by_pixel)
        # The points in pixel order, and one more, infinitely far away, for padding.
        self.x, self.y = (np.append(values.take(order), np.inf).astype(np.float32) for values in (x, y))
        self.labels = np.append(narrower.labels.take(order), 0).astype(np.int32)
        self.firsts = np.repeat(
            np.arange(len(near) + 1, dtype=np.int32), np.diff(pixels, prepend=-1, append=self.width * height)
        )
        self.rounding = float(units.max() * max(self.width, height, 500)) * 2.0**-20
        """More than single precision and the label's bits can move a distance."""

        self.tiles, self.margins, self.corners = tiles, margins, tiles * SMALLEST - corner[:, None]
        heights = SMALLEST + 2 * margins[1]
        begins = runs(self.corners[1] - margins[1], heights) * self.width + np.repeat(
            self.corners[0] - margins[0], heights
        )
        self.run_starts = self.firsts.take(begins)
        self.run_sizes = self.firsts.take(begins + np.repeat(SMALLEST + 2 * margins[0], heights)) - self.run_starts
        self.first_runs, self.heights = starts_of(heights), heights
        self.sizes = np.add.reduceat(self.run_sizes, self.first_runs)

    def fill(self, ask: Callable[[Array], Array], batch: int) -> Work[None]:
        tiling = self.narrower.tiling
        by_size = np.argsort(-self.sizes)
        values, is_sure = (
            np.empty((len(by_size), SMALLEST**2), tiling.kind),
            np.empty((len(by_size), SMALLEST**2), bool),
        )
        batches, done = [], 0
        while done < len(by_size):
            batches.append(by_size[done : done + max(1, KEYS_AT_ONCE // (self._width(by_size[done]) * SMALLEST**2))])
            done += len(batches[-1])
        # These arrays are large enough for a second core to pay. Closing cancels the batches not yet begun.
        with ThreadPoolExecutor(2) as cores, closing(cores.map(self._vote, batches)) as votes:  # type: ignore[type-var]
            for some, vote in zip(batches, votes, strict=True):
                values[some], is_sure[some] = vote
                yield tiling.progress
        doubtful = np.flatnonzero(~is_sure)
        for part in np.array_split(doubtful, 1 + len(doubtful) // batch):
            tile, row, column = np.unravel_index(part, (len(values), SMALLEST, SMALLEST))
            at = self.tiles[:, tile] * SMALLEST + (column, row)
            values.reshape(-1)[part] = ask(np.column_stack([tiling.axes[0][at[0]], tiling.axes[1][at[1]]]))
            yield tiling.progress
        tiling.fill_pixels(self.tiles, values)

    def _width(self, tile: int) -> int:
        return max(int(self.sizes[tile]), self.narrower.k + 1)

    def _nearest(self, some: Array) -> Array:
        """The k + 1 smallest keys at some tiles' pixels, shaped [rank, pixel, tile], with labels in the low bits."""
        k, metric, width = self.narrower.k, self.narrower.metric, self._width(some[0])
        own_runs = runs(self.first_runs[some], self.heights[some])
        members = np.full((len(some), width), len(self.x) - 1)
        members[np.arange(width) < self.sizes[some, None]] = runs(self.run_starts[own_runs], self.run_sizes[own_runs])
        corners = self.corners[:, some, None].astype(np.float32)
        if k == 1:  # a minimum is quickest across the tiles, and a sort along each tile's own row
            members, corners = np.ascontiguousarray(members.T), corners.swapaxes(1, 2)
        across, up = (
            metric.term((values.take(members) - corner) * unit - WITHIN[..., None] * unit)
            for values, corner, unit in zip((self.x, self.y), corners, self.units, strict=True)
        )
        keys = metric.join(across[None], up[:, None]).view(np.int32).reshape(SMALLEST**2, *members.shape)
        keys &= ~LABEL_MASK
        keys |= self.labels.take(members)
        if k > 1:
            keys.sort(axis=2)
            return np.ascontiguousarray(np.moveaxis(keys[..., : k + 1], 2, 0))
        best = keys.min(axis=1)
        keys -= best[:, None] + 1  # as unsigned numbers, the best wraps round to the largest
        return np.stack([best, keys.view(np.uint32).min(axis=1).view(np.int32) + best + 1])

    def _vote(self, some: Array) -> tuple[Array, Array]:
        """The outcomes at some tiles' pixels, and whether each is beyond doubt."""
        narrower, nearest = self.narrower, self._nearest(some)
        last_in, first_out = narrower.metric.length((nearest[-2:] & ~LABEL_MASK).view(np.float32))
        to_edge = np.minimum(WITHIN, SMALLEST - WITHIN)
        across, up = ((margin[some] + to_edge) * unit for margin, unit in zip(self.margins, self.units, strict=True))
        seen = np.minimum(across[None], up[:, None]).reshape(SMALLEST**2, -1)
        is_sure = last_in + self.rounding < np.minimum(first_out, seen)
        voters = (nearest[:-1] & LABEL_MASK).astype(np.int8)
        if narrower.k == 1:
            return voters[0].T, is_sure.T
        ballots = voters == np.arange(narrower.classes, dtype=np.int8)[:, None, None, None]
        return outcomes(ballots.view(np.int8).sum(axis=1, dtype=narrower.vote_type)).T, is_sure.T
