"""The grid: how far apart its lines are, where they run, and the crossing nearest to a place."""

from math import ceil, floor, log10

import numpy as np

from algorithms.arrays import Array
from algorithms.geometry import Extent

MOST_SQUARES = 18
"""Along the shorter side."""
MOST_OBLONG = 4


def _round_step(span: float) -> float:
    least = span / MOST_SQUARES
    return next(step for digit in (1, 2, 5, 10, 20) if (step := float(f"{digit}e{floor(log10(least))}")) >= least)


def grid_steps(extent: Extent, is_line: bool = False) -> tuple[float, float]:
    """Across and up. They are the same unless the ranges differ widely."""
    width, height = extent[1] - extent[0], extent[3] - extent[2]
    if is_line:
        return _round_step(width / 2), _round_step(width / 2)
    if max(width, height) <= MOST_OBLONG * min(width, height):
        width = height = min(width, height)
    return _round_step(width), _round_step(height)


def tick_step(least: float, grid_step: float) -> float:
    """The smallest round multiple of the grid's step that is as long as this."""
    is_five = f"{grid_step:e}".startswith("5")
    multiples = (1, 2, 4, 10, 20, 40) if is_five else (1, 2, 5, 10, 20, 50)
    return next((each * grid_step for each in multiples if each * grid_step >= 0.999 * least), 100 * grid_step)


def grid_lines(extent: Extent, steps: tuple[float, float], is_line: bool = False) -> Array:
    """Shaped [line, 2, 2]."""
    left, right, bottom, top = extent
    across, up = steps
    lines = [
        [(at * across, bottom), (at * across, top)] for at in range(ceil(left / across), floor(right / across) + 1)
    ]
    if not is_line:
        lines += [[(left, at * up), (right, at * up)] for at in range(ceil(bottom / up), floor(top / up) + 1)]
    return np.reshape(lines, (-1, 2, 2))


def snapped(xy: Array, steps: tuple[float, float]) -> Array:
    """As a person would write it: 0.3, and not 3 × 0.1."""
    return np.array([float(f"{value:.15g}") for value in np.rint(xy / steps) * steps]) + 0.0


def power_of_ten(power: float) -> str:
    """A tick's label on a logarithmic axis."""
    return f"{10.0**power:,.0f}" if power >= 0 else f"{10.0**power:.2g}"
