"""A stable sort for compiled loops. numba's own makes new arrays, and is several times slower."""

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step

FEW = 16


@compiled
def room_to_sort(count: int) -> Array:
    return np.empty((3, count + 1), np.int64)


@compiled_step
def sort_by(keys: Array, items: Array, spare: Array) -> None:
    """A bucket sort of `items` by `keys[item]`. `spare` comes from `room_to_sort`."""
    size, waiting, buckets, ends = len(items), spare[0], spare[1], spare[2]
    least, most = np.inf, -np.inf
    for at in range(size):
        waiting[at], ends[at + 1], key = items[at], 0, keys[np.uint64(items[at])]
        least, most = min(least, key), max(most, key)
    ends[0], scale = 0, min((size - 1) / max(most - least, 1e-300), 1e300)
    for at in range(size):
        buckets[at] = int((keys[np.uint64(waiting[at])] - least) * scale)
        ends[np.uint64(buckets[at] + 1)] += 1
    for bucket in range(size):
        ends[bucket + 1] += ends[bucket]
    for at in range(size):
        own = np.uint64(buckets[at])
        items[np.uint64(ends[own])] = waiting[at]
        ends[own] += 1

    start = 0
    for bucket in range(size):
        if ends[bucket] - start > FEW:
            _merge_sort(keys, items[start : ends[bucket]], waiting)
        start = ends[bucket]
    _insertion_sort(keys, items)  # each is now at most FEW places from its own


@compiled_step
def _insertion_sort(keys: Array, items: Array) -> None:
    for at in range(1, len(items)):
        item, place = items[at], at
        while place and keys[np.uint64(item)] < keys[np.uint64(items[np.uint64(place - 1)])]:
            items[np.uint64(place)], place = items[np.uint64(place - 1)], place - 1
        items[np.uint64(place)] = item


@compiled_step
def _merge_sort(keys: Array, items: Array, spare: Array) -> None:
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
