"""Which points can be among the k nearest anywhere in a tile of pixels.

Take the key of one reference place from every point's key. For the Euclidean metric what is left is linear in the
query, so over the tile each point has an interval round its value at the centre. Points whose intervals lie wholly
past the k nearest's are out. Those wholly before all the others' are in for certain, and are banked.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..neighbours.best import Best
from ..neighbours.boxes import EVERY_GROUP, Boxes, find_nearest
from ..neighbours.metrics import EUCLIDEAN, MANHATTAN, key_to_box, with_gap
from .tiles import Box


class Tile(NamedTuple):
    x: float
    y: float
    half_width: float
    half_height: float


class Cloud(NamedTuple):
    """The flattened points, in the order of their boxes."""

    x: Array
    y: Array
    lift: Array
    """The part of each key that comes from off the plane."""
    metric: float
    relative: float
    absolute: float


@compiled_step
def tile_over(xs: Array, ys: Array, box: Box) -> Tile:
    left, right, bottom, top = box
    x, y = xs[left] / 2 + xs[right - 1] / 2, ys[bottom] / 2 + ys[top - 1] / 2
    return Tile(x, y, max(x - xs[left], xs[right - 1] - x), max(y - ys[bottom], ys[top - 1] - y))


@compiled_step
def key_at(cloud: Cloud, point: int, x: float, y: float) -> float:
    return with_gap(with_gap(cloud.lift[point], cloud.x[point] - x, cloud.metric), cloud.y[point] - y, cloud.metric)


@compiled_step
def reach_of(cloud: Cloud, tile: Tile) -> float:
    """The key from the centre to a corner."""
    return with_gap(with_gap(0.0, tile.half_width, cloud.metric), tile.half_height, cloud.metric)


@compiled_step
def drift_of(
    metric: float, tile: Tile, x: float, y: float, box: tuple[float, float, float, float], lift: float
) -> float:
    """How far, over a tile, the key of a point in a box can move against that of the reference place (x, y)."""
    left, right, bottom, top = min(box[0], x), max(box[1], x), min(box[2], y), max(box[3], y)
    if metric == EUCLIDEAN:
        return 2 * (tile.half_width * max(x - left, right - x) + tile.half_height * max(y - bottom, top - y))
    across = max(left - tile.x, tile.x - right) - tile.half_width
    up = max(bottom - tile.y, tile.y - top) - tile.half_height
    if metric == MANHATTAN:  # it moves only while the query is level with the box
        return 2 * (
            min(max(-across, 0.0), tile.half_width, right - left) + min(max(-up, 0.0), tile.half_height, top - bottom)
        )
    # It stands still where the same axis decides every distance.
    far_across = max(tile.x - left, right - tile.x) + tile.half_width
    far_up = max(tile.y - bottom, top - tile.y) + tile.half_height
    if across > max(far_up, lift) * (1 + 1e-12) or up > max(far_across, lift) * (1 + 1e-12):
        return 0.0
    return 2 * min(max(tile.half_width, tile.half_height), max(right - left, top - bottom, lift))


@compiled_step
def margin_of(cloud: Cloud, tile: Tile, point: int, key: float, x: float, y: float, floor: float) -> float:
    """Half a point's interval, widened past any rounding."""
    own = (cloud.x[point], cloud.x[point], cloud.y[point], cloud.y[point])
    drift = drift_of(cloud.metric, tile, x, y, own, cloud.lift[point])
    return drift + cloud.relative * (key + drift) + floor


@compiled_step
def gather(
    cloud: Cloud, boxes: Boxes, places: Array, tile: Tile, centre: Array, best: Best, stack: Best, members: Array
) -> int:
    """A first shortlist, from the boxes. Returns its length."""
    centre[0], centre[1], k = tile.x, tile.y, len(best.rows)
    find_nearest(boxes, centre, cloud.metric, EVERY_GROUP, -1, best, stack)
    x, y, limit, floor = 0.0, 0.0, 0.0, cloud.relative * reach_of(cloud, tile) + cloud.absolute
    for row in best.rows:
        x, y = x + cloud.x[places[row]] / k, y + cloud.y[places[row]] / k
    for row in best.rows:
        key = key_at(cloud, places[row], tile.x, tile.y)
        limit = max(limit, key + margin_of(cloud, tile, places[row], key, x, y, floor))

    count, height, stack.rows[0], is_flat = 0, 1, 0, len(centre) == 2
    while height:
        height -= 1
        box, low, high = stack.rows[height], boxes.low, boxes.high
        corners = (low[box, 0], high[box, 0], low[box, 1], high[box, 1])
        drift = drift_of(cloud.metric, tile, x, y, corners, 0.0 if is_flat else high[box, 2])
        key = key_to_box(low, high, box, centre, cloud.metric)
        if key - drift - 2 * (cloud.relative * (key + drift) + floor) > limit:
            continue
        are_copies = is_flat and corners[0] == corners[1] and corners[2] == corners[3]
        if boxes.first_half[box] and not are_copies:
            stack.rows[height], stack.rows[height + 1] = boxes.first_half[box], boxes.first_half[box] + 1
            height += 2
            continue
        for point in range(
            boxes.start[box], min(boxes.stop[box], boxes.start[box] + k) if are_copies else boxes.stop[box]
        ):
            key = key_at(cloud, point, tile.x, tile.y)
            members[count] = point
            count += key - margin_of(cloud, tile, point, key, x, y, floor) <= limit
    return count


@compiled_step
def kth_smallest(values: Array, count: int, k: int, spare: Array) -> float:
    """Quickselect without branches, since they cannot be predicted. `spare` is shaped [2, count + 1]."""
    if k == 1:
        least = np.inf
        for at in range(count):
            least = min(least, values[at])
        return least
    lower, upper, source = spare[0], spare[1], values
    while True:
        first, middle, last = source[0], source[count // 2], source[count - 1]
        pivot, below, above = max(min(first, middle), min(max(first, middle), last)), 0, 0
        for at in range(count):
            value = source[at]
            lower[np.uint64(below)], upper[np.uint64(above)] = value, value
            below, above = below + (value < pivot), above + (value > pivot)
        if k <= below:
            source, count = lower, below
        elif k > count - above:
            source, count, k = upper, above, k - (count - above)
        else:
            return pivot


@compiled_step
def narrow(
    cloud: Cloud, tile: Tile, members: Array, count: int, wanted: int, scratch: Array, kept: Array, banked: Array
) -> tuple[int, int, bool]:
    """Of `count` members, `wanted` are neighbours. Sorts them into the kept and the banked, and drops the rest.

    Returns how many there are of each, and whether only rounding now tells the kept ones apart.
    """
    keys, margins = scratch[0], scratch[1]
    for at in range(count):
        keys[at] = key_at(cloud, np.uint64(members[at]), tile.x, tile.y)  # type: ignore[arg-type]
    last_in, x, y, inside = kth_smallest(keys, count, wanted, scratch[2:]), 0.0, 0.0, 0
    for at in range(count):
        point, is_in = np.uint64(members[at]), keys[at] <= last_in
        x, y, inside = x + is_in * cloud.x[point], y + is_in * cloud.y[point], inside + is_in
    x, y, floor = x / inside, y / inside, cloud.relative * reach_of(cloud, tile) + cloud.absolute

    upper, lower, is_level = 0.0, np.inf, inside > wanted
    for at in range(count):
        margin = margins[at] = margin_of(cloud, tile, np.uint64(members[at]), keys[at], x, y, floor)  # type: ignore[arg-type]
        upper = max(upper, keys[at] + margin if keys[at] <= last_in else 0.0)
        lower = min(lower, keys[at] - margin if (keys[at] > last_in) | (is_level & (keys[at] == last_in)) else np.inf)

    keeping, banking, widest = 0, 0, 0.0
    for at in range(count):
        is_sure = keys[at] + margins[at] < lower
        stays = (keys[at] - margins[at] <= upper) & (not is_sure)
        kept[np.uint64(keeping)] = banked[np.uint64(banking)] = members[at]
        keeping, banking, widest = keeping + stays, banking + is_sure, max(widest, stays * margins[at])
    return keeping, banking, widest <= 2 * (cloud.relative * last_in + floor)
