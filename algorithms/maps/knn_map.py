"""Pictures of the kNN rule. Tiles are quartered, depth first, until their shortlists settle the vote."""

from threading import local
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..geometry import Grid
from ..neighbours.best import Best, forget, offer
from ..neighbours.boxes import Boxes, boxes_round, new_stack
from ..neighbours.knn import NeighbourVote
from ..neighbours.metrics import EUCLIDEAN, distance_of, key_between
from ..neighbours.vote import REJECT, Rule, classify
from ..stage import TIE, TOO_FAR
from ..work import Work, in_parts
from .asking import LEVELS, UNKNOWN
from .flat import Pixels, flattened, query_at
from .lanes import SMALLEST, Lanes, new_lanes, vote_in_lanes
from .painter import Painter
from .shortlists import Cloud, Tile, gather, key_at, narrow, reach_of, tile_over

LEVELS_OF_TILES = 5
MANY_POINTS = 12_000
MOST_WORK = 40_000
"""For the shortlist of a smallest tile, its length times the neighbours wanted. Past this, asking is quicker."""


class Task(NamedTuple):
    cloud: Cloud
    boxes: Boxes
    places: Array
    """Where each training point is in the cloud."""
    xs: Array
    ys: Array
    points: Array
    labels: Array
    rule: Rule
    paints_shares: bool
    side: int
    """Of the largest tiles."""
    picture: Array


class Scratch(NamedTuple):
    members: Array
    """A shortlist for each depth."""
    banked: Array
    numbers: Array
    tiles: Array
    """A stack of: left, bottom, depth, the length of the shortlist, and how many are banked."""
    sure: Array
    possible: Array
    votes: Array
    centre: Array
    best: Best
    stack: Best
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
        rule, k, count, classes = predictor.rule, predictor.k, len(training), len(training.classes)
        if (flat := flattened(training, rule.metric, self.plane, grid)) is None:
            picture.fill(UNKNOWN)
            return (yield from self.finish(picture, grid, shares))
        boxes = predictor.index.boxes if flat.points is training.points else boxes_round(flat.points)
        x, y, *height = np.ascontiguousarray(boxes.points.T)
        lift = height[0] ** (2 if rule.metric == EUCLIDEAN else 1) if height else np.zeros(count)
        cloud = Cloud(x, y, lift, training.labels[boxes.rows], rule.metric, flat.relative, flat.absolute)
        places, side = np.empty(count, np.int64), 128 if count < 600 else 64 if count < MANY_POINTS else 16
        places[boxes.rows] = np.arange(count)
        rule = rule._replace(limit=np.inf) if shares else rule
        task = Task(
            cloud, boxes, places, flat.xs, flat.ys, training.points, training.labels, rule, shares, side, picture
        )
        own, asks = local(), []

        def paint(part: slice) -> None:
            if not hasattr(own, "scratch"):
                own.scratch = Scratch(
                    np.empty((LEVELS_OF_TILES + 1, count + 1), np.int64),
                    np.empty(k + 1, np.int64),
                    np.empty((4, count + 1)),
                    np.empty((4 * LEVELS_OF_TILES, 5), np.int64),
                    np.empty(classes, np.int64),
                    np.empty(classes, np.int64),
                    np.empty(classes),
                    np.zeros(flat.points.shape[1]),
                    Best.of_one(k),
                    new_stack(),
                    new_lanes(k, classes, min(count, MOST_WORK)),
                    Pixels.of(self.plane, grid, training.units),
                )
            asks.append(_paint_tiles(task, own.scratch, part.start, part.stop))

        tiles = -(-len(grid.xs) // side) * -(-len(grid.ys) // side)
        yield from in_parts(paint, tiles, max(1, tiles // (8 if k <= 30 and count <= 3000 else 256)))
        return (yield from self.finish(picture, grid, shares)) if any(asks) else picture


@compiled_step
def _paint_tiles(task: Task, own: Scratch, first: int, after: int) -> bool:
    """Returns whether it left any pixel UNKNOWN."""
    cloud, k, tiles, asks = task.cloud, len(own.best.rows), own.tiles, False
    height, width = task.picture.shape
    for number in range(first, after):
        bottom, left = divmod(number, -(-width // task.side))
        left, bottom = left * task.side, bottom * task.side
        tile = tile_over(task.xs, task.ys, left, min(left + task.side, width), bottom, min(bottom + task.side, height))
        count = gather(cloud, task.boxes, task.places, tile, own.centre, own.best, own.stack, own.members[0])
        tiles[0, 0], tiles[0, 1], tiles[0, 2], tiles[0, 3], tiles[0, 4] = left, bottom, 0, count, 0
        waiting = 1
        while waiting:
            waiting -= 1
            left, bottom, depth = tiles[waiting, 0], tiles[waiting, 1], tiles[waiting, 2]
            count, banked, side, is_stuck = tiles[waiting, 3], tiles[waiting, 4], task.side >> depth, False
            box = left, min(left + side, width), bottom, min(bottom + side, height)
            tile, members = tile_over(task.xs, task.ys, *box), own.members[depth + 1]
            if count:
                count, more, is_stuck = narrow(
                    cloud, tile, own.members[depth], count, k - banked, own.numbers, members, own.banked[banked:]
                )
                banked += more
                count = count if banked < k else 0

            reach = _reach(task, own, tile, members, count, banked)
            value = TOO_FAR if reach > 0 else _settled(task, own, members, count, banked) if reach < 0 else UNKNOWN
            is_long = count * (k - banked + 3) > MOST_WORK or (is_stuck and count > 64 + 2 * k)
            if value != UNKNOWN or (is_long and (is_stuck or side == SMALLEST)):
                asks |= value == UNKNOWN
                _fill(task.picture, box, value)
            elif side == SMALLEST:
                _paint_pixels(task, own, box, members, count, banked, reach < 0 and not task.rule.power)
            else:
                for quarter in range(4):
                    x, y = left + side // 2 * (quarter % 2), bottom + side // 2 * (quarter // 2)
                    tiles[waiting, 0], tiles[waiting, 1], tiles[waiting, 2] = x, y, depth + 1
                    tiles[waiting, 3], tiles[waiting, 4] = count, banked
                    waiting += x < width and y < height
    return asks


@compiled_step
def _fill(picture: Array, box: tuple[int, int, int, int], value: int) -> None:
    for row in range(box[2], box[3]):
        pixels = picture[row, box[0] : box[1]]
        for column in range(len(pixels)):
            pixels[column] = value


@compiled_step
def _reach(task: Task, own: Scratch, tile: Tile, members: Array, count: int, banked: int) -> int:
    """1 if the whole tile is too far from every point, −1 if none of it is, and otherwise 0."""
    cloud, limit = task.cloud, task.rule.limit
    if limit == np.inf:
        return -1
    key = np.inf
    for at in range(count + banked):
        key = min(key, key_at(cloud, members[at] if at < count else own.banked[at - count], tile.x, tile.y))
    nearest, radius = distance_of(key, cloud.metric), distance_of(reach_of(cloud, tile), cloud.metric)
    radius += cloud.relative * (nearest + radius) + distance_of(cloud.absolute, cloud.metric)
    return 1 if nearest - radius > limit else -1 if nearest + radius < limit else 0


@compiled_step
def _settled(task: Task, own: Scratch, members: Array, count: int, banked: int) -> int:
    """The value of every pixel of the tile, if no choice among the shortlist could change it; or else UNKNOWN."""
    sure, possible, labels, k = own.sure, own.possible, task.cloud.labels, len(own.best.rows)
    for label in range(len(sure)):
        sure[label], possible[label] = 0, 0
    for at in range(banked):
        sure[labels[own.banked[at]]] += 1
    for at in range(count):
        possible[labels[np.uint64(members[at])]] += 1

    wanted, leader, least, most, runner_up = k - banked, 0, -1, 0, 0
    for label in range(len(sure)):
        fewest = sure[label] + max(0, wanted - (count - possible[label]))
        if fewest > least:
            leader, least = label, fewest
    for label in range(len(sure)):
        votes = sure[label] + min(wanted, possible[label])
        most, runner_up = max(most, votes), runner_up if label == leader else max(runner_up, votes)
    if task.rule.power and runner_up:
        return UNKNOWN
    if task.paints_shares:
        return int(np.rint(LEVELS * (least / k))) if least == most else UNKNOWN
    if least > runner_up:
        return leader
    is_fixed = count == 0 or possible[labels[members[0]]] == count
    return TIE if is_fixed and task.rule.ties == REJECT else UNKNOWN


@compiled_step
def _paint_pixels(
    task: Task, own: Scratch, box: tuple[int, int, int, int], members: Array, count: int, banked: int, is_plain: bool
) -> None:
    """A plain count is done for all the pixels at once. Where that leaves doubt, the rule itself is asked."""
    lanes, best, k = own.lanes, own.best, len(own.best.rows)
    is_plain = is_plain and count > 0
    if is_plain:
        vote_in_lanes(task.cloud, task.xs, task.ys, box, members, count, k - banked, own.sure, own.possible, lanes)
    for row in range(box[2], box[3]):
        for column in range(box[0], box[1]):
            lane = np.uint64((row - box[2]) * SMALLEST + column - box[0])
            value = lanes.winners[lane] if is_plain else UNKNOWN
            if value != UNKNOWN and task.paints_shares:
                value = int(np.rint(LEVELS * (lanes.most[lane] / k)))
            elif value == UNKNOWN or (value == TIE and task.rule.ties != REJECT):
                query_at(own.pixels, column, row)
                forget(best)
                for at in range(banked + count):
                    point = task.boxes.rows[own.banked[at] if at < banked else members[at - banked]]
                    offer(best, point, key_between(task.points, point, own.pixels.query, task.rule.metric))
                value = classify(task.rule, task.labels, best, own.votes, own.pixels.units, own.pixels.given)
                if task.paints_shares:
                    top, total = 0.0, 0.0
                    for votes in own.votes:
                        top, total = max(top, votes), total + votes
                    value = int(np.rint(LEVELS * (top / total)))
            task.picture[np.uint64(row), np.uint64(column)] = value
