"""A backdrop as pixels. This runs in the background and gives colour numbers, so a new theme needs no new map."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.arrays import Array
from algorithms.data.dataset import MAX_CLASSES
from algorithms.geometry import Extent, Grid
from algorithms.maps.asking import LEVELS
from algorithms.maps.edges import edges_of, unlike_round
from algorithms.maps.painting import ShareMap
from algorithms.narration.frame import SHADES, Backdrop, Regions, Role
from algorithms.stage import TIE, TOO_FAR
from algorithms.work import Work

from ...figures.scene import share_strengths
from ...figures.theme import Theme, mixed

# A colour number is a fill (a class, or paper) plus FILLS times how much boundary ink is mixed in.
PAPER, FILLS, INK_LEVELS = MAX_CLASSES, MAX_CLASSES + 1, 7
FIRST_SHADE = FILLS * INK_LEVELS
HATCH, FORMER, BOUNDARY, TRUTH, RIVAL = range(FIRST_SHADE + SHADES, FIRST_SHADE + SHADES + 5)
FIRST_SHARE = 256
"""Vote shares come after all that fits in a byte: LEVELS + 1 strengths for each class."""
HATCH_PERIOD = 8


@dataclass(frozen=True)
class Request:
    backdrop: Backdrop
    extent: Extent
    size: tuple[int, int]
    """In device pixels."""
    weight: int
    """Device pixels to a logical pixel, for lines and hatching."""
    shares: ShareMap | None = None

    @property
    def layers(self) -> list[Regions]:
        return [regions for regions in (*vars(self.backdrop).values(), self.shares) if regions is not None]


@dataclass(frozen=True, eq=False)
class Picture:
    request: Request
    pixels: Array
    """Colour numbers, top row first."""
    rejections: tuple[str, ...]
    maps: dict[Regions, Array]

    def maps_for(self, request: Request) -> dict[Regions, Array]:
        """Those that another picture can use."""
        return self.maps if (self.request.extent, self.request.size) == (request.extent, request.size) else {}


@lru_cache(maxsize=8)
def colour_table(theme: Theme, styles: tuple[int, ...]) -> list[int]:
    fills = [*map(theme.region, styles), *[theme.paper] * (FILLS - len(styles))]
    colours = [mixed(theme.boundary, fill, ink / (INK_LEVELS - 1)) for ink in range(INK_LEVELS) for fill in fills]
    colours += map(theme.shade, range(SHADES))
    colours += theme.hatch, theme.former, theme.boundary, theme.ink, mixed(theme.roles[Role.WRONG], theme.paper, 0.8)
    return list(map(_opaque, colours))


@lru_cache(maxsize=8)
def long_colour_table(theme: Theme, styles: tuple[int, ...]) -> Array:
    """With the vote shares."""
    table, usual = np.zeros(FIRST_SHARE + FILLS * (LEVELS + 1), np.uint32), colour_table(theme, styles)
    shares = [_opaque(theme.share(style, level / LEVELS)) for style in styles for level in range(LEVELS + 1)]
    table[:] = _opaque(theme.paper)
    table[: len(usual)], table[FIRST_SHARE : FIRST_SHARE + len(shares)] = usual, shares
    return table


def _opaque(colour: str) -> int:
    return 0xFF000000 | int(colour[1:], 16)


@lru_cache(maxsize=8)
def _pattern(key: str, shape: tuple[int, int], weight: int) -> Array:
    period = HATCH_PERIOD * weight
    row, column = np.indices((period, period))
    rising, falling = (row - column) % period < weight, (row + column) % period < weight
    dots = (row % (period // 2) < weight) & (column % (period // 2) < weight)
    tile = {"tie": rising, "far": dots, "rival": rising | falling}[key]
    return np.tile(tile, (shape[0] // period + 1, shape[1] // period + 1))[: shape[0], : shape[1]].copy()


def _ink(labels: Array, edges: Array, reach: int) -> Array:
    """More for an edge pixel with more unlike it round about, which smooths the stairs out of a boundary."""
    share = unlike_round(labels, edges, reach) / ((2 * reach + 1) * (reach + 1.5))
    return np.rint(np.minimum(share, 1) * (INK_LEVELS - 1)).astype(np.uint8)


def paint(request: Request, earlier: Picture | None) -> Work[Picture]:
    grid, backdrop, weight = Grid.over(request.extent, request.size), request.backdrop, request.weight
    known = earlier.maps_for(request) if earlier else {}
    maps = {}
    for regions in request.layers:
        maps[regions] = known[regions] if regions in known else (yield from regions.paint(grid))

    pixels: Array = np.full(grid.shape, PAPER, np.uint8)
    rejections = []
    if backdrop.shades:
        pixels[:] = maps[backdrop.shades].view(np.uint8) + FIRST_SHADE
    elif backdrop.classes:
        np.minimum(maps[backdrop.classes].view(np.uint8), pixels, out=pixels)
    if request.shares:
        strengths = np.rint(LEVELS * share_strengths(request.shares)).astype(np.uint16)
        pixels = FIRST_SHARE + pixels.astype(np.uint16) * (LEVELS + 1) + strengths[maps[request.shares]]
    flat = pixels.reshape(-1)
    if backdrop.former:
        flat[edges_of(maps[backdrop.former], weight)] = FORMER
    if backdrop.classes:
        labels = maps[backdrop.classes]
        for label, key in ((TIE, "tie"), (TOO_FAR, "far")) if labels.min() < 0 else ():
            if (rejected := labels == label).any():
                flat[np.flatnonzero(rejected & _pattern(key, grid.shape, weight))] = HATCH
                rejections.append(key)
        if backdrop.rival:
            flat[np.flatnonzero((labels != maps[backdrop.rival]) & _pattern("rival", grid.shape, weight))] = RIVAL
        if backdrop.shades:
            flat[edges_of(labels, weight)] = BOUNDARY
        else:
            edges = edges_of(labels, 2 * weight)
            flat[edges] = np.minimum(labels.take(edges).view(np.uint8), PAPER) + FILLS * _ink(labels, edges, weight)
    if backdrop.truth:
        flat[edges_of(maps[backdrop.truth], 3 * weight)] = TRUTH
    return Picture(request, pixels[::-1].copy(), tuple(rejections), maps)
