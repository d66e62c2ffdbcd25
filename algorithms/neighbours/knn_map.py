"""Pictures of the kNN rule that are exact at every pixel."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..work import Work
from .crowds import Census, fill_crowds
from .index import NeighbourIndex
from .shortlists import Narrower, Shortlists
from .tiles import SAFETY, SMALLEST, Tiling, divided, fill_proven
from .voting import count_votes, outcome_type, outcomes

FEW_POINTS = 8_000
"""Up to here every tile can start with all the points on its shortlist."""


def batch_for(k: int) -> int:
    return max(64, 200_000 // (k + 3))


def outcome_map(index: NeighbourIndex, labels: Array, classes: int, grid: Grid) -> Work[Array]:
    """`voting.outcomes` of the k nearest at every pixel."""

    def ask(pixels: Array) -> Array:
        voters = labels.take(index.nearest(pixels))
        return voters[:, 0] if index.k == 1 else outcomes(count_votes(voters, classes))

    if index.k == len(labels):
        return np.full(grid.shape, outcomes(count_votes(labels[None], classes))[0])
    few = len(index.reachable) <= FEW_POINTS
    tiling = Tiling(grid, 256 if few else 64, outcome_type(classes))
    narrower = Narrower(tiling, index.points, labels, classes, index.k, index.metric)
    if few:
        tiles = tiling.all_tiles()
        sizes = np.full(tiles.shape[1], len(index.reachable))
        lists = [narrower.whole(tiles, tiling.largest, sizes, np.tile(index.reachable, len(sizes)))]
    else:
        lists = yield from _shortlists_from_tree(index, narrower, ask)
    yield from narrower.fill(lists, ask, batch_for(index.k))
    return tiling.picture()


def _shortlists_from_tree(
    index: NeighbourIndex, narrower: Narrower, ask: Callable[[Array], Array]
) -> Work[list[Shortlists]]:
    """Divides tiles until they are of one class, or a few neighbours of the centre make a full shortlist."""
    tiling, k, metric = narrower.tiling, index.k, index.metric
    with ThreadPoolExecutor(1) as beside:
        beside.submit(index.prepare)
        census = Census(narrower)
        filled = yield from fill_crowds(census, ask, batch_for(k))
    is_filled = {SMALLEST: filled}
    while (side := max(is_filled)) < tiling.largest:
        pairs = is_filled[side][::2] & is_filled[side][1::2]
        is_filled[2 * side] = pairs[:, ::2] & pairs[:, 1::2]
    lows, highs = ([end(axis) for axis in (narrower.x, narrower.y)] for end in (np.min, np.max))
    depth, lists = 2 * k + 10, []
    waiting = [(tiling.all_tiles(), tiling.largest)]
    while waiting:
        tiles, side = waiting.pop()
        if tiles.shape[1] > batch_for(depth):
            waiting += [(half, side) for half in np.array_split(tiles, 2, axis=1)]
            continue
        tiles = tiles[:, ~is_filled[side][tiles[1], tiles[0]]]
        centres, radius = tiling.centres(tiles, side), tiling.radius(side, metric)
        distances, found = index.roughly_nearest(centres, k)
        majority = narrower.labels.take(found[:, k // 2])
        everyone, kin = census.within(centres, (distances[:, -1] + 2 * radius) * SAFETY, majority)
        settled = 2 * (everyone - kin) < k
        tiling.fill(tiles[:, settled], side, majority[settled])

        # Where the points crowd round the centre, a deeper look would not reach past the tile.
        hopeful = np.flatnonzero(~settled & ((everyone < 4 * depth) | (distances[:, -1] > radius)))
        distances, found = index.roughly_nearest(centres[hopeful], depth)
        keys = metric.term(distances)
        drift = tiling.drift(tiles[:, hopeful], side, metric, lows, highs)
        listed = keys <= tiling.outer_limit(keys[:, k - 1], side, metric, drift)[:, None]
        listed[:, k] = True
        full = ~listed[:, -1]
        members = np.sort(np.where(listed[full], found[full], len(index.points)), axis=1)
        sizes = listed[full].sum(axis=1)
        lists.append(narrower.whole(tiles[:, hopeful[full]], side, sizes, members[members < len(index.points)]))
        settled[hopeful[full]] = True

        if side == SMALLEST:
            yield from tiling.fill_each(tiles[:, ~settled], side, ask, batch_for(k))
        elif not settled.all():
            waiting.append((divided(tiles[:, ~settled]), side // 2))
        yield tiling.progress
    return lists


def beyond_map(index: NeighbourIndex, limit: float, grid: Grid) -> Work[Array]:
    """Whether the nearest point is farther than `limit`, at every pixel."""
    tiling, metric = Tiling(grid, 32, bool), index.metric

    def prove(tiles: Array, side: int) -> tuple[Array, Array]:
        nearest = index.roughly_nearest(tiling.centres(tiles, side), 1)[0][:, 0]
        margin = tiling.radius(side, metric) + limit * (SAFETY - 1)
        return np.abs(nearest - limit) > margin, nearest > limit

    def ask(pixels: Array) -> Array:
        distances = index.roughly_nearest(pixels, 1)[0][:, 0]
        close = np.flatnonzero(np.abs(distances - limit) <= limit * (SAFETY - 1))
        distances[close] = metric.distance(index.points[index.nearest(pixels[close])[:, 0]], pixels[close])
        return distances > limit

    unproven = yield from fill_proven(tiling, prove, batch_for(1))
    yield from tiling.fill_each(unproven, SMALLEST, ask, batch_for(1))
    return tiling.picture()
