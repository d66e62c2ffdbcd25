"""A merge sort for compiled loops. numba's own makes new arrays, and leaves equal keys in no fixed order."""

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step


@compiled_step
def sort_by(keys: Array, items: Array, spare: Array) -> None:
    """Puts `items` in the order of `keys[item]`."""
    size, width = len(items), 1
    while width < size:
        for at in range(size):
            spare[at] = items[at]
        for start in range(0, size, 2 * width):
            middle, end = min(start + width, size), min(start + 2 * width, size)
            first, second, at = start, middle, start
            while first < middle and second < end:
                one, other = spare[np.uint64(first)], spare[np.uint64(second)]
                swaps = keys[np.uint64(other)] < keys[np.uint64(one)]
                items[np.uint64(at)] = other if swaps else one
                first, second, at = first + 1 - swaps, second + swaps, at + 1
            for rest in range(middle - first):  # what is left of the second run is in place already
                items[at + rest] = spare[first + rest]
        width *= 2
