"""Points in nested boxes, so that finding the nearest can pass over most of them. It changes no answer."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..work import Work, aside
from .best import Best, beats, forget, offer
from .metrics import key_between, key_to_box

LEAF_SIZE = 16
FEW_FEATURES = 4
"""Up to this many, a distance costs less than deciding whether it is needed."""
EVERY_GROUP = -1
ROOM = 4096
"""More than the deepest that halving doubles can go, in the few features that boxes are of use in."""


class Boxes(NamedTuple):
    """Box 0 holds everything. Each box owns a run of `points`, and its second half is numbered after its first."""

    points: Array
    rows: Array
    """The row that each of `points` came from."""
    start: Array
    stop: Array
    first_half: Array
    """0 for a box that is not divided."""
    first_row: Array
    low: Array
    high: Array
    groups: Array
    """For each of `points`, a bit that names its group, or 0 to hide it. A search can ask for some groups only."""
    groups_in: Array
    """For each box, the bits of its points."""


def boxes_round(points: Array) -> Boxes:
    rows, links, low, high = _divide(points)
    ones = np.ones(len(points), np.int64), np.ones(len(low), np.int64)
    return Boxes(points.take(rows, axis=0), rows, *np.ascontiguousarray(links.T), low, high, *ones)  # type: ignore[call-arg]


def boxing(points: Array) -> Work[Boxes]:
    """`boxes_round`, which can be cancelled where it is long."""
    return boxes_round(points) if points.size < 1_000_000 else (yield from aside(lambda: boxes_round(points)))


def grouped(boxes: Boxes, groups: Array) -> Boxes:
    """With each row's group bit."""
    regrouped = boxes._replace(groups=groups[boxes.rows].astype(np.int64), groups_in=np.empty_like(boxes.groups_in))
    _gather_groups(regrouped)
    return regrouped


@compiled
def _divide(points: Array) -> tuple[Array, Array, Array, Array]:
    """Cuts each box across the middle of its longest side."""
    count, features = points.shape
    rows, later, links = np.arange(count), np.empty(count, np.int64), np.empty((2 * count, 4), np.int64)
    low, high, depth = np.empty((2 * count, features)), np.empty((2 * count, features)), np.zeros(2 * count, np.int64)
    links[0, 0], links[0, 1] = 0, count
    box, made = 0, 1
    while box < made:
        start, stop, longest = links[box, 0], links[box, 1], 0
        for feature in range(features):
            least, most = np.inf, -np.inf
            for at in range(start, stop):
                value = points[np.uint64(rows[np.uint64(at)]), feature]
                least, most = min(least, value), max(most, value)
            low[box, feature], high[box, feature] = least, most
            if most - least > high[box, longest] - low[box, longest]:
                longest = feature
        links[box, 2], links[box, 3] = 0, rows[start]
        if stop - start > LEAF_SIZE:
            cut, middle, moved = low[box, longest] / 2 + high[box, longest] / 2, start, 0
            for at in range(start, stop):
                row = rows[np.uint64(at)]
                is_low = points[np.uint64(row), longest] <= cut
                rows[np.uint64(middle)], later[np.uint64(moved)] = row, row
                middle, moved = middle + is_low, moved + (not is_low)
            for at in range(moved):
                rows[middle + at] = later[at]
            if moved == 0 or depth[box] > ROOM // 2:  # copies of one point are halved by row
                middle = (start + stop) // 2 if moved == 0 else stop
            if middle < stop:
                links[box, 2], depth[made], depth[made + 1] = made, depth[box] + 1, depth[box] + 1
                links[made, 0], links[made, 1], links[made + 1, 0], links[made + 1, 1] = start, middle, middle, stop
                made += 2
        box += 1
    return rows, links[:made], low[:made].copy(), high[:made].copy()


@compiled_step
def _gather(boxes: Boxes, box: int) -> None:
    half, bits = boxes.first_half[box], 0
    if half:
        bits = boxes.groups_in[half] | boxes.groups_in[half + 1]
    else:
        for at in range(boxes.start[box], boxes.stop[box]):
            bits |= boxes.groups[at]
    boxes.groups_in[box] = bits


@compiled_step
def _gather_groups(boxes: Boxes) -> None:
    for box in range(len(boxes.start) - 1, -1, -1):
        _gather(boxes, box)


@compiled_step
def regroup(boxes: Boxes, at: int, group: int, path: Array) -> None:
    """Moves `boxes.points[at]` to another group. `path` is scratch space."""
    boxes.groups[at], depth, path[0] = group, 0, 0
    while boxes.first_half[path[depth]]:
        half = boxes.first_half[path[depth]]
        path[depth + 1] = half + (at >= boxes.stop[half])
        depth += 1
    for above in range(depth, -1, -1):
        _gather(boxes, path[above])


@compiled_step
def find_nearest(boxes: Boxes, query: Array, metric: float, groups: int, skip: int, best: Best, stack: Best) -> None:
    """Fills `best` with the nearest points of some groups, leaving out the row `skip`. `stack` is scratch space."""
    forget(best)
    improve(boxes, query, metric, groups, skip, best, stack)


@compiled_step
def improve(boxes: Boxes, query: Array, metric: float, groups: int, skip: int, best: Best, stack: Best) -> None:
    """Offers `best` every point that beats its last entry. Of two halves, the nearer is searched first."""
    last, height = len(best.rows) - 1, 1
    stack.rows[0], stack.keys[0] = 0, 0.0
    while height:
        height -= 1
        box, key = stack.rows[height], stack.keys[height]
        while boxes.groups_in[box] & groups and beats(best, last, boxes.first_row[box], key):
            near = boxes.first_half[box]
            if not near:
                for at in range(boxes.start[box], boxes.stop[box]):
                    if len(query) > FEW_FEATURES and not boxes.groups[at] & groups:
                        continue
                    key = key_between(boxes.points, at, query, metric)
                    if key <= best.keys[last] and boxes.groups[at] & groups and boxes.rows[at] != skip:
                        offer(best, boxes.rows[at], key)
                break
            far = near + 1
            key = key_to_box(boxes.low, boxes.high, near, query, metric)
            far_key = key_to_box(boxes.low, boxes.high, far, query, metric)
            if far_key < key or (far_key == key and boxes.first_row[far] < boxes.first_row[near]):
                near, far, key, far_key = far, near, far_key, key
            stack.rows[height], stack.keys[height] = far, far_key
            box, height = near, height + 1


def new_stack() -> Best:
    return Best(np.empty(ROOM, np.int64), np.empty(ROOM))
