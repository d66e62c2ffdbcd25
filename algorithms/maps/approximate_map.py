"""Pictures of approximate search's own answers. As for kNN, tiles are quartered until their shortlists settle."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..data.units import FARTHEST
from ..geometry import Grid
from ..neighbours.best import Best, forget, offer
from ..neighbours.metrics import EUCLIDEAN, key_between, key_to_box
from ..neighbours.search.approximate import ROUNDING, CellSearch, search
from ..neighbours.search.log import EVENT, bound
from ..work import Work
from .asking import UNKNOWN
from .flat import EPSILON, Pixels, magnitudes, query_at
from .knn_map import MANY_POINTS, KnnPainter
from .lanes import Lanes, lane_of, new_lanes, rank_in_lanes, vote_in_lanes
from .stops import RELATIVE, ROWS_OF_NUMBERS, Leaves, gather, narrow, span
from .tally import MOST_WORK, Tally, counted, polled, settled
from .tiles import DEPTHS, SMALLEST, Box, box_of, fill, new_tiles, numbered_box, paint_in_parts, stack_parts, tile_count

UNSEEN = 1.7e308
"""The key of a point that the search stops short of."""


class Task(NamedTuple):
    leaves: Leaves
    leaf_of_row: Array
    points: Array
    labels: Array
    side: int
    """Of the largest tiles."""
    picture: Array


class Scratch(NamedTuple):
    members: Array
    """A shortlist for each depth."""
    numbers: Array
    tiles: Array
    tile: Array
    queue: Best
    log: Array
    tally: Tally
    lanes: Lanes
    distances: Array
    """Shaped [2, shortlist, lane]: the keys of the points, and the distances of their leaves."""
    doubts: Array
    pixels: Pixels


class ApproximatePainter(KnnPainter):
    predictor: CellSearch

    @property
    def quick(self) -> bool:
        return super().quick and (self.predictor.is_exact or self.predictor.training.points.size <= 30_000)

    def _paint(self, grid: Grid, shares: bool) -> Work[Array]:
        predictor, training, picture = self.predictor, self.predictor.training, np.full(grid.shape, UNKNOWN, np.int8)
        if predictor.is_exact:
            return (yield from super()._paint(grid, shares))
        (count, features), units, tree = training.points.shape, training.units, predictor.cells.tree
        sizes = magnitudes(self.plane, grid, units) + np.abs(units.centre * units.stretch)
        if not sizes.max() < FARTHEST:  # queries are clipped there, and no longer lie in a plane
            return (yield from self.finish(picture, grid, shares))
        blur = float(np.linalg.norm(8 * (units.rounding + 4 * EPSILON) * sizes))
        ends = np.flatnonzero(tree.child_count == 0)
        ends = ends[np.argsort(tree.start[ends])]
        leaf_of, leaf_of_row = np.repeat(ends, tree.size[ends]), np.empty(count, np.int64)
        leaf_of_row[tree.order] = leaf_of
        leaves = Leaves(predictor.cells, training.points[tree.order], leaf_of, predictor.epsilon, blur)
        # Among many features even a small tile starts with most of the points.
        side = 128 if features > 4 else 32 if count < MANY_POINTS else 16
        task = Task(leaves, leaf_of_row, training.points, training.labels, side, picture)
        labels = training.labels[tree.order]

        def new_scratch() -> Scratch:
            return Scratch(
                np.empty((DEPTHS + 1, count + 1), np.int64),
                np.empty((ROWS_OF_NUMBERS, count + 1)),
                new_tiles(),
                np.empty((3, features)),
                predictor.new_queue(),
                np.empty(0, EVENT),
                tally := Tally.of(predictor, labels, shares),
                lanes := new_lanes(tally, features),
                np.empty((2, *lanes.keys.shape)),
                np.empty_like(lanes.most),
                Pixels.of(self.plane, grid, units),
            )

        tiles = tile_count(grid, side)
        least = max(1, tiles // 16) if self.quick and predictor.k <= 30 else 1
        asks = yield from paint_in_parts(partial(_paint_tiles, task), new_scratch, tiles, least)
        return (yield from self.finish(picture, grid, shares)) if asks else picture


@compiled_step
def _paint_tiles(task: Task, own: Scratch, first: int, after: int) -> bool:
    """Returns whether it left any pixel UNKNOWN."""
    tally, k, asks = own.tally, len(own.tally.best.rows), False
    for number in range(first, after):
        box = numbered_box(task.picture, number, task.side)
        waiting = stack_parts(own.tiles, 0, box, task.side, 0, _first_shortlist(task, own, box), 0)
        while waiting:
            waiting -= 1
            top = own.tiles[waiting]
            depth, before, banked, side = top[2], top[3], top[4], task.side >> top[2]
            box, members = box_of(task.picture, top[0], top[1], side), own.members[depth + 1]
            bulge = span(own.pixels, box, own.tile)
            count, more = narrow(
                task.leaves, own.tile, bulge, own.members[depth], before, k - banked,
                own.numbers, members, tally.banked[banked:],
            )  # fmt: skip
            banked += more
            value = settled(tally, members, count, banked)
            is_long = count * (k - banked + own.tile.shape[1]) > MOST_WORK
            if value != UNKNOWN or (is_long and (side == SMALLEST or (count == before and depth > 0))):
                asks |= value == UNKNOWN
                fill(task.picture, box, value)
            elif side == SMALLEST:
                asks |= _paint_pixels(task, own, box, members, count, banked)
            else:
                waiting = stack_parts(own.tiles, waiting, box, side // 2, depth + 1, count, banked)
    return asks


@compiled_step
def _first_shortlist(task: Task, own: Scratch, box: Box) -> int:
    """No pixel opens a leaf that is more than the tile's diameter beyond where the search from its centre stops."""
    leaves, cells, best, centre = task.leaves, task.leaves.cells, own.tally.best, own.tile[0]
    radius = np.sqrt(span(own.pixels, box, own.tile)) + leaves.blur
    forget(best)
    search(task.points, cells, centre, leaves.epsilon, best, own.queue, own.log)
    stop = bound(best) / (1 + leaves.epsilon)
    for row in best.rows:
        stop = max(stop, np.sqrt(key_to_box(cells.low, cells.high, task.leaf_of_row[row], centre, EUCLIDEAN)))
    return gather(leaves, centre, (stop + 2 * radius) * (1 + RELATIVE), own.queue.rows, own.members[0])


@compiled_step
def _keys_to_box(low: Array, high: Array, queries: Array, keys: Array) -> None:
    """`key_to_box` in lanes, which rounds just as it does. A point is a box with no width."""
    for lane in range(len(keys)):
        keys[lane] = 0.0
    for feature in range(len(low)):
        least, most, values = low[feature], high[feature], queries[feature]
        for lane in range(len(keys)):
            keys[lane] += max(least - values[lane], values[lane] - most, 0.0) ** 2


@compiled_step
def _search_in_lanes(leaves: Leaves, own: Scratch, members: Array, count: int, wanted: int) -> None:
    """Leaves the keys of the points that each search may return, and in `doubts` how many leaves it stops at."""
    lanes, doubts, size, leaf, first = own.lanes, own.doubts, len(own.doubts), -1, 0
    for at in range(count):
        point, keys, stops = leaves.points[members[at]], own.distances[0, at], lanes.keys[at]
        if leaves.leaf_of[members[at]] != leaf:
            leaf, first = leaves.leaf_of[members[at]], at
            _keys_to_box(leaves.cells.low[leaf], leaves.cells.high[leaf], lanes.queries, own.distances[1, at])
        _keys_to_box(point, point, lanes.queries, keys)
        walls = own.distances[1, first]
        for lane in range(size if first == at else 0):
            walls[lane] = np.sqrt(walls[lane])
        for lane in range(size):
            stops[lane] = max(walls[lane], np.sqrt(keys[lane]) / (1 + leaves.epsilon) * ROUNDING)
    rank_in_lanes(lanes, count, wanted - 1)
    last = lanes.ranked[wanted - 1]
    for lane in range(size):
        doubts[lane] = 0
    for at in range(count):
        keys, walls, stops = own.distances[0, at], own.distances[1, at], lanes.keys[at]
        for lane in range(size):
            stops[lane] = keys[lane] if stops[lane] <= last[lane] else UNSEEN
        is_first = at == 0 or leaves.leaf_of[members[at]] != leaves.leaf_of[members[at - 1]]
        for lane in range(size if is_first else 0):
            doubts[lane] += walls[lane] == last[lane]


@compiled_step
def _paint_pixels(task: Task, own: Scratch, box: Box, members: Array, count: int, banked: int) -> bool:
    """Returns whether it left a pixel UNKNOWN: one that stops among leaves at one distance, whose order decides."""
    lanes, tally, best, pixels, asks = own.lanes, own.tally, own.tally.best, own.pixels, False
    for lane in range(SMALLEST * SMALLEST):
        query_at(pixels, min(box[0] + lane % SMALLEST, box[1] - 1), min(box[2] + lane // SMALLEST, box[3] - 1))
        for feature in range(len(pixels.query)):
            lanes.queries[feature, lane] = pixels.query[feature]
    _search_in_lanes(task.leaves, own, members, count, len(best.rows) - banked)
    vote_in_lanes(lanes, tally, members, count, len(best.rows) - banked, 0.0, 0.0)
    for row in range(box[2], box[3]):
        for column in range(box[0], box[1]):
            place = lane_of(box, column, row)
            value = counted(tally, lanes.winners[place], lanes.most[place])
            if own.doubts[place] > 1:
                value, asks = UNKNOWN, True
            elif value == UNKNOWN:
                query_at(pixels, column, row)
                forget(best)
                for at in range(banked + count):
                    if at >= count or lanes.keys[at, place] != UNSEEN:
                        point = task.leaves.cells.tree.order[members[at] if at < count else tally.banked[at - count]]
                        offer(best, point, key_between(task.points, point, pixels.query, EUCLIDEAN))
                value = polled(tally, task.labels, pixels)
            task.picture[np.uint64(row), np.uint64(column)] = value
    return asks
