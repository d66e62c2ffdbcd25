"""Round numbers along an axis, with their labels."""

from functools import lru_cache
from math import ceil, floor, log10

import numpy as np
from matplotlib.ticker import MaxNLocator

from algorithms.geometry import Extent, Scale

from .graph_paper import tick_step
from .placing import TICK_STEPS

Ticks = tuple[tuple[float, str], ...]
MOST_TURNED = 7


@lru_cache(maxsize=64)
def ticks(low: float, high: float, most: int, grid_step: float | None = None, is_whole: bool = False) -> Ticks:
    values = MaxNLocator(max(2, min(8, most)), steps=TICK_STEPS, integer=is_whole).tick_values(low, high)
    step = float(np.diff(values)[0])
    step = tick_step(step, grid_step) if grid_step else step
    digits = max(6, ceil(log10(max(abs(low), abs(high)) / step)) + 1)
    places = [at * step for at in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
    return tuple((place, f"{place:.{digits}g}".replace("-", "−")) for place in places)


def turned_ticks(extent: Extent, scale: Scale) -> list[Ticks]:
    """Across and up: a rotated frame's own numbers, at their places on the plane."""
    ends = scale.apply(np.reshape(extent, (2, 2)).T).T.tolist()
    return [
        tuple((centre + spread * value, text) for value, text in ticks(low, high, MOST_TURNED, is_whole=True))
        for (low, high), centre, spread in zip(ends, scale.centre.tolist(), scale.spread.tolist(), strict=True)
    ]
