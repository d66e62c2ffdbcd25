"""Pictures of the kNN rule. Tiles are quartered, depth first, until their shortlists settle the vote."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..geometry import Grid
from ..neighbours.best import Best, forget, offer
from ..neighbours.boxes import Boxes, boxes_round, new_stack
from ..neighbours.knn import NeighbourVote
from ..neighbours.metrics import EUCLIDEAN, MANHATTAN, distance_of, key_between
from ..stage import TOO_FAR
from ..work import Work
from .asking import UNKNOWN
from .flat import Pixels, flattened, query_at
from .lanes import Lanes, lane_of, new_lanes, vote_in_lanes
from .painter import Painter
from .shortlists import Cloud, Tile, gather, key_at, narrow, reach_of, tile_over
from .tally import MOST_WORK, Tally, counted, polled, settled
from .tiles import DEPTHS, SMALLEST, Box, box_of, fill, new_tiles, numbered_box, paint_in_parts, stack_parts, tile_count

MANY_POINTS = 12_000


class Task(NamedTuple):
    cloud: Cloud
    boxes: Boxes
    places: Array
    """Where each training point is in the cloud."""
    xs: Array
    ys: Array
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
    centre: Array
    stack: Best
    tally: Tally
    lanes: Lanes
    pixels: Pixels


class KnnPainter(Painter[NeighbourVote]):
    @property
    def quick(self) -> bool:
        predictor = self.predictor
        is_flat = bool(self.plane.axes) or predictor.rule.metric == EUCLIDEAN
        return len(predictor.training) <= 30_000 and predictor.k <= 100 and not predictor.rule.power and is_flat

    def classes(self, grid: Grid) -> Work[Array]:
        return self._paint(grid, False)

    def shares(self, grid: Grid) -> Work[Array]:
        return self._paint(grid, True)

    def _paint(self, grid: Grid, shares: bool) -> Work[Array]:
        predictor, training, picture = self.predictor, self.predictor.training, np.empty(grid.shape, np.int8)
        metric, k, count = predictor.rule.metric, predictor.k, len(training)
        if (flat := flattened(training, metric, self.plane, grid)) is None:
            picture.fill(UNKNOWN)
            return (yield from self.finish(picture, grid, shares))
        boxes = predictor.index.boxes if flat.points is training.points else boxes_round(flat.points)
        x, y, *height = np.ascontiguousarray(boxes.points.T)
        lift = height[0] ** (2 if metric == EUCLIDEAN else 1) if height else np.zeros(count)
        cloud, labels = Cloud(x, y, lift, metric, flat.relative, flat.absolute), training.labels[boxes.rows]
        places, side = np.empty(count, np.int64), 128 if count < 600 else 64 if count < MANY_POINTS else 16
        places[boxes.rows] = np.arange(count)
        task = Task(cloud, boxes, places, flat.xs, flat.ys, training.points, training.labels, side, picture)

        def new_scratch() -> Scratch:
            return Scratch(
                np.empty((DEPTHS + 1, count + 1), np.int64),
                np.empty((4, count + 1)),
                new_tiles(),
                np.zeros(flat.points.shape[1]),
                new_stack(),
                tally := Tally.of(predictor, labels, shares),
                new_lanes(tally, 2),
                Pixels.of(self.plane, grid, training.units),
            )

        tiles = tile_count(grid, side)
        least = max(1, tiles // (8 if k <= 30 and count <= 3000 else 256))
        asks = yield from paint_in_parts(partial(_paint_tiles, task), new_scratch, tiles, least)
        return (yield from self.finish(picture, grid, shares)) if asks else picture


@compiled_step
def _paint_tiles(task: Task, own: Scratch, first: int, after: int) -> bool:
    """Returns whether it left any pixel UNKNOWN."""
    cloud, tally, k, asks = task.cloud, own.tally, len(own.tally.best.rows), False
    for number in range(first, after):
        box = numbered_box(task.picture, number, task.side)
        tile = tile_over(task.xs, task.ys, box)
        count = gather(cloud, task.boxes, task.places, tile, own.centre, tally.best, own.stack, own.members[0])
        waiting = stack_parts(own.tiles, 0, box, task.side, 0, count, 0)
        while waiting:
            waiting -= 1
            top = own.tiles[waiting]
            depth, count, banked, side, is_stuck = top[2], top[3], top[4], task.side >> top[2], False
            box = box_of(task.picture, top[0], top[1], side)
            tile, members = tile_over(task.xs, task.ys, box), own.members[depth + 1]
            if count:
                count, more, is_stuck = narrow(
                    cloud, tile, own.members[depth], count, k - banked, own.numbers, members, tally.banked[banked:]
                )
                banked += more
                count = count if banked < k else 0

            reach = _reach(cloud, tally, tile, members, count, banked)
            value = TOO_FAR if reach > 0 else settled(tally, members, count, banked) if reach < 0 else UNKNOWN
            is_long = count * (k - banked + 3) > MOST_WORK or (is_stuck and count > 64 + 2 * k)
            if value != UNKNOWN or (is_long and (is_stuck or side == SMALLEST)):
                asks |= value == UNKNOWN
                fill(task.picture, box, value)
            elif side == SMALLEST:
                _paint_pixels(task, own, box, members, count, banked, reach < 0 and not tally.rule.power)
            else:
                waiting = stack_parts(own.tiles, waiting, box, side // 2, depth + 1, count, banked)
    return asks


@compiled_step
def _reach(cloud: Cloud, tally: Tally, tile: Tile, members: Array, count: int, banked: int) -> int:
    """1 if the whole tile is too far from every point, −1 if none of it is, and otherwise 0."""
    limit = tally.rule.limit
    if limit == np.inf:
        return -1
    key = np.inf
    for at in range(count + banked):
        key = min(key, key_at(cloud, members[at] if at < count else tally.banked[at - count], tile.x, tile.y))
    nearest, radius = distance_of(key, cloud.metric), distance_of(reach_of(cloud, tile), cloud.metric)
    radius += cloud.relative * (nearest + radius) + distance_of(cloud.absolute, cloud.metric)
    return 1 if nearest - radius > limit else -1 if nearest + radius < limit else 0


@compiled_step
def _keys_in_lanes(cloud: Cloud, xs: Array, ys: Array, box: Box, members: Array, count: int, lanes: Lanes) -> None:
    x, y, size = lanes.queries[0], lanes.queries[1], len(lanes.carried)
    for row in range(SMALLEST):
        for column in range(SMALLEST):
            x[row * SMALLEST + column] = xs[np.uint64(min(box[0] + column, box[1] - 1))]
            y[row * SMALLEST + column] = ys[np.uint64(min(box[2] + row, box[3] - 1))]
    for at in range(count):
        keys, point = lanes.keys[at], members[at]
        across, up, lift = cloud.x[point], cloud.y[point], cloud.lift[point]
        if cloud.metric == EUCLIDEAN:
            for lane in range(size):
                keys[lane] = lift + (across - x[lane]) ** 2 + (up - y[lane]) ** 2
        elif cloud.metric == MANHATTAN:
            for lane in range(size):
                keys[lane] = lift + abs(across - x[lane]) + abs(up - y[lane])
        else:
            for lane in range(size):
                keys[lane] = max(lift, abs(across - x[lane]), abs(up - y[lane]))


@compiled_step
def _paint_pixels(task: Task, own: Scratch, box: Box, members: Array, count: int, banked: int, is_plain: bool) -> None:
    """A plain count is done for all the pixels at once. Where that leaves doubt, the rule itself is asked."""
    cloud, lanes, tally, best = task.cloud, own.lanes, own.tally, own.tally.best
    is_plain = is_plain and count > 0
    if is_plain:
        _keys_in_lanes(cloud, task.xs, task.ys, box, members, count, lanes)
        vote_in_lanes(lanes, tally, members, count, len(best.rows) - banked, cloud.relative, cloud.absolute)
    for row in range(box[2], box[3]):
        for column in range(box[0], box[1]):
            lane = lane_of(box, column, row)
            value = counted(tally, lanes.winners[lane], lanes.most[lane]) if is_plain else UNKNOWN
            if value == UNKNOWN:
                query_at(own.pixels, column, row)
                forget(best)
                for at in range(banked + count):
                    point = task.boxes.rows[tally.banked[at] if at < banked else members[at - banked]]
                    offer(best, point, key_between(task.points, point, own.pixels.query, cloud.metric))
                value = polled(tally, task.labels, own.pixels)
            task.picture[np.uint64(row), np.uint64(column)] = value
