"""The plain way to a picture: ask the model about each pixel. The quick maps leave it what they cannot prove."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..data.slice import Slice
from ..geometry import Grid
from ..work import Work, in_parts

UNKNOWN = -3
"""A pixel that has to be asked about."""
LEVELS = 100
"""A share of the vote is painted as a whole percentage."""


def levels_of(shares: Array) -> Array:
    """The leading class's share, from shares shaped [query, class]."""
    return np.rint(LEVELS * shares.max(axis=1, initial=0))


def ask_about_unknown(
    picture: Array, ask: Callable[[Array], Array], batch: int, plane: Slice, grid: Grid
) -> Work[Array]:
    """Fills in the UNKNOWN pixels of an int8 picture."""
    pixels = picture.reshape(-1)
    unknown = np.flatnonzero(pixels == UNKNOWN)

    def fill(part: slice) -> None:
        pixels[unknown[part]] = ask(plane.lift(grid.points_at(unknown[part])))

    yield from in_parts(fill, len(unknown), batch)
    return picture
