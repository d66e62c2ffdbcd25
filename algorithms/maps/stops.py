"""Which points approximate search can return anywhere in a tile of pixels.

A point at distance r, in a leaf at distance d, has the *stop* max(d, r/(1+ε)): the search has seen it, and counts it
against going on, before any leaf that is farther than that. So the search opens the leaves up to the k-th least stop,
and returns the k nearest of the points whose stops are no greater.

Over a tile, a squared distance stays close to its tangent plane at the centre. Taking the same slope from all of them
changes no order and leaves each a short interval, as in shortlists.py.
"""

from typing import NamedTuple

from ..arrays import Array
from ..compiled import compiled_step
from ..neighbours.metrics import EUCLIDEAN, key_to_box
from ..neighbours.search.approximate import Cells
from .flat import Pixels, query_at
from .shortlists import kth_smallest
from .tiles import Box

RELATIVE = 1e-11
"""Far more than the share by which a key is rounded."""
ROWS_OF_NUMBERS = 8


class Leaves(NamedTuple):
    """The points, leaf by leaf."""

    cells: Cells
    points: Array
    leaf_of: Array
    epsilon: float
    blur: float
    """How far rounding can move a pixel's query."""


@compiled_step
def span(pixels: Pixels, box: Box, tile: Array) -> float:
    """Leaves a tile's centre and its two half-sides in `tile`. Returns the key from the centre to the far corner."""
    for corner in range(3):
        query_at(pixels, box[1] - 1 if corner == 1 else box[0], box[3] - 1 if corner == 2 else box[2])
        for feature in range(tile.shape[1]):
            tile[corner, feature] = pixels.query[feature]
    sides, skew = 0.0, 0.0
    for feature in range(tile.shape[1]):
        across, up = (tile[1, feature] - tile[0, feature]) / 2, (tile[2, feature] - tile[0, feature]) / 2
        tile[0, feature], tile[1, feature], tile[2, feature] = tile[0, feature] + across + up, across, up
        sides, skew = sides + across * across + up * up, skew + across * up
    return sides + 2 * abs(skew)


@compiled_step
def gather(leaves: Leaves, centre: Array, reach: float, stack: Array, members: Array) -> int:
    """A first shortlist: the points of every leaf within reach. Returns its length."""
    cells, tree, count, height, stack[0] = leaves.cells, leaves.cells.tree, 0, 1, 0
    while height:
        height -= 1
        cell = stack[height]
        if key_to_box(cells.low, cells.high, cell, centre, EUCLIDEAN) > reach * reach:
            continue
        if tree.child_count[cell]:
            stack[height], stack[height + 1] = tree.first_child[cell], tree.first_child[cell] + 1
            height += 2
            continue
        for point in range(tree.start[cell], tree.start[cell] + tree.size[cell]):
            members[count] = point
            count += 1
    return count


@compiled_step
def _tangent(low: Array, high: Array, tile: Array) -> tuple[float, float, float]:
    """The key from the centre to a box, and its rise along each half-side."""
    key, across, up = 0.0, 0.0, 0.0
    for feature in range(len(low)):
        gap = tile[0, feature] - min(max(tile[0, feature], low[feature]), high[feature])
        key, across, up = key + gap * gap, across + gap * tile[1, feature], up + gap * tile[2, feature]
    return key, 2 * across, 2 * up


@compiled_step
def narrow(
    leaves: Leaves, tile: Array, bulge: float, members: Array, count: int, wanted: int,
    numbers: Array, kept: Array, banked: Array,
) -> tuple[int, int]:  # fmt: skip
    """Of `count` members, `wanted` are returned. Sorts them into the kept and the banked, and drops the rest.

    Returns how many there are of each. `bulge` is how far a key can rise above its tangent plane.
    """
    keys, across, up, cell_keys, cell_across, cell_up = (
        numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5],
    )  # fmt: skip
    shrink, floor = 1 / (1 + leaves.epsilon) ** 2, RELATIVE * bulge + 2 * leaves.blur**2 / RELATIVE
    leaf, cell, x, y, stop_x, stop_y = -1, (0.0, 0.0, 0.0), 0.0, 0.0, 0.0, 0.0
    for at in range(count):
        if leaves.leaf_of[members[at]] != leaf:
            leaf = leaves.leaf_of[members[at]]
            cell = _tangent(leaves.cells.low[leaf], leaves.cells.high[leaf], tile)
        point = leaves.points[members[at]]
        keys[at], across[at], up[at] = _tangent(point, point, tile)
        cell_keys[at], cell_across[at], cell_up[at] = cell
        is_walled = cell[0] > shrink * keys[at]
        stop_x += cell[1] if is_walled else shrink * across[at]
        stop_y += cell[2] if is_walled else shrink * up[at]
        x, y = x + across[at], y + up[at]
    x, y, stop_x, stop_y = x / count, y / count, stop_x / count, stop_y / count

    least, most, nearest, farthest = cell_across, cell_up, across, up  # the intervals take the slopes' room
    for at in range(count):
        key, error = keys[at], 2 * (RELATIVE * keys[at] + floor)
        wall = abs(cell_across[at] - stop_x) + abs(cell_up[at] - stop_y) + error
        own = abs(shrink * across[at] - stop_x) + abs(shrink * up[at] - stop_y) + error
        drift = abs(across[at] - x) + abs(up[at] - y) + error
        least[at] = max(cell_keys[at] - wall, shrink * key - own)
        most[at] = max(cell_keys[at] + bulge + wall, shrink * (key + bulge) + own)
        nearest[at], farthest[at] = key - drift, key + drift

    spare = numbers[6:]
    earliest, latest = kth_smallest(least, count, wanted, spare), kth_smallest(most, count, wanted, spare)
    staying = 0
    for at in range(count):
        kept[staying], most[staying], nearest[staying], farthest[staying] = (
            members[at], most[at], nearest[at], farthest[at],
        )  # fmt: skip
        staying += least[at] <= latest
    if staying == wanted or wanted == 1:
        return staying, 0
    first_out, keeping, banking = kth_smallest(nearest, staying, wanted + 1, spare), 0, 0
    for at in range(staying):
        is_sure = (most[at] < earliest) & (farthest[at] < first_out)
        kept[keeping] = banked[banking] = kept[at]
        keeping, banking = keeping + (not is_sure), banking + is_sure
    return keeping, banking
