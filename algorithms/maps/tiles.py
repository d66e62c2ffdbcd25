"""A picture in square tiles, which wait on a stack to be filled or quartered."""

from collections.abc import Callable
from threading import local
from typing import TypeVar

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..geometry import Grid
from ..work import Work, in_parts

Scratch = TypeVar("Scratch")
SMALLEST = 8
DEPTHS = 5
"""From a side of 128 down to the smallest."""
Box = tuple[int, int, int, int]
"""Pixels: the first column, the one after the last, and the same for rows."""


def new_tiles() -> Array:
    """Each entry is: left, bottom, depth, the length of the shortlist, and how many neighbours are banked."""
    return np.empty((4 * DEPTHS, 5), np.int64)


def tile_count(grid: Grid, side: int) -> int:
    return -(-len(grid.xs) // side) * -(-len(grid.ys) // side)


def paint_in_parts(
    paint_tiles: Callable[[Scratch, int, int], bool], new_scratch: Callable[[], Scratch], tiles: int, least: int
) -> Work[bool]:
    """Each thread has scratch space of its own. Returns whether any part left a pixel to be asked about."""
    own, asks = local(), []

    def paint(part: slice) -> None:
        if not hasattr(own, "scratch"):
            own.scratch = new_scratch()
        asks.append(paint_tiles(own.scratch, part.start, part.stop))

    yield from in_parts(paint, tiles, least)
    return any(asks)


@compiled_step
def box_of(picture: Array, left: int, bottom: int, side: int) -> Box:
    return left, min(left + side, picture.shape[1]), bottom, min(bottom + side, picture.shape[0])


@compiled_step
def numbered_box(picture: Array, number: int, side: int) -> Box:
    across = (picture.shape[1] + side - 1) // side
    return box_of(picture, number % across * side, number // across * side, side)


@compiled_step
def stack_parts(tiles: Array, waiting: int, box: Box, side: int, depth: int, count: int, banked: int) -> int:
    """Stacks the tiles of this side that cover a box. Returns how many tiles are then waiting."""
    for bottom in range(box[2], box[3], side):
        for left in range(box[0], box[1], side):
            tile = tiles[waiting]
            tile[0], tile[1], tile[2], tile[3], tile[4] = left, bottom, depth, count, banked
            waiting += 1
    return waiting


@compiled_step
def fill(picture: Array, box: Box, value: int) -> None:
    for row in range(box[2], box[3]):
        pixels = picture[row, box[0] : box[1]]
        for column in range(len(pixels)):
            pixels[column] = value
