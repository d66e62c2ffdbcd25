"""Approximate search's own answer at every pixel, except in tiles where the 1 + ε guarantee leaves only one class."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..geometry import Grid
from ..neighbours.best import Best, forget
from ..neighbours.boxes import EVERY_GROUP, Boxes, find_nearest, grouped, new_stack
from ..neighbours.metrics import EUCLIDEAN, key_to_box
from ..neighbours.search.approximate import Cells, CellSearch, search
from ..neighbours.search.log import EVENT
from ..neighbours.vote import Rule, classify
from ..work import Work, in_parts
from .flat import Pixels, query_at
from .knn_map import KnnPainter
from .painter import Painter

LARGEST, SMALLEST = 32, 4
MOST_LEAVES = 24
SAFETY = 1 + 1e-8


class Task(NamedTuple):
    points: Array
    labels: Array
    boxes: Boxes
    """Grouped by class."""
    cells: Cells
    rule: Rule
    epsilon: float
    picture: Array


class Scratch(NamedTuple):
    pixels: Pixels
    centre: Array
    best: Best
    rival: Best
    stack: Best
    queue: Best
    leaves: Array
    tiles: Array
    votes: Array
    log: Array


class ApproximatePainter(Painter[CellSearch]):
    @property
    def quick(self) -> bool:
        predictor = self.predictor
        if predictor.is_exact:
            return KnnPainter(predictor, self.plane).quick
        return self.plane.is_everything and predictor.k <= 2 and len(predictor.training) <= 5_000

    def classes(self, grid: Grid) -> Work[Array]:
        predictor, training = self.predictor, self.predictor.training
        if predictor.is_exact:
            return (yield from KnnPainter(predictor, self.plane).classes(grid))
        if len(self.plane.origin) > 4:  # the guarantee proves next to nothing
            return (yield from super().classes(grid))
        boxes, picture = grouped(predictor.index.boxes, 1 << training.labels), np.empty(grid.shape, np.int8)
        task = Task(
            training.points, training.labels, boxes, predictor.cells, predictor.rule, predictor.epsilon, picture
        )

        def paint(part: slice) -> None:
            own = Scratch(
                Pixels.of(self.plane, grid, training.units),
                np.empty(len(self.plane.origin)),
                Best.of_one(predictor.k),
                Best.of_one(1),
                new_stack(),
                predictor.new_queue(),
                np.empty(MOST_LEAVES + predictor.k, np.int64),
                np.empty((16, 3), np.int64),
                np.empty(len(training.classes)),
                np.empty(0, EVENT),
            )
            _paint_tiles(task, own, part.start, part.stop)

        yield from in_parts(paint, -(-len(grid.xs) // LARGEST) * -(-len(grid.ys) // LARGEST), 2)
        return picture


@compiled_step
def _paint_tiles(task: Task, own: Scratch, first: int, after: int) -> None:
    (height, width), tiles, k = task.picture.shape, own.tiles, len(own.best.rows)
    for number in range(first, after):
        bottom, left = divmod(number, -(-width // LARGEST))
        tiles[0, 0], tiles[0, 1], tiles[0, 2], waiting = left * LARGEST, bottom * LARGEST, LARGEST, 1
        while waiting:
            waiting -= 1
            left, bottom, side = tiles[waiting, 0], tiles[waiting, 1], tiles[waiting, 2]
            right, top = min(left + side, width), min(bottom + side, height)
            radius = _circle_round(own, left, right, bottom, top)
            find_nearest(task.boxes, own.centre, EUCLIDEAN, EVERY_GROUP, -1, own.best, own.stack)
            label, last = task.labels[own.best.rows[0]], np.sqrt(own.best.keys[k - 1])
            # The m-th neighbour returned is within this reach, so if no other class is, the first m are a majority.
            reach = ((1 + task.epsilon) * (np.sqrt(own.best.keys[k // 2]) + radius) + radius) * SAFETY
            find_nearest(task.boxes, own.centre, EUCLIDEAN, ~(1 << label), -1, own.rival, own.stack)
            if np.sqrt(own.rival.keys[0]) > reach:
                task.picture[bottom:top, left:right] = label
            elif side > 2 * SMALLEST or (side > SMALLEST and own.rival.keys[0] > ((1 + task.epsilon) * last) ** 2):
                for quarter in range(4):
                    x, y = left + side // 2 * (quarter % 2), bottom + side // 2 * (quarter // 2)
                    tiles[waiting, 0], tiles[waiting, 1], tiles[waiting, 2] = x, y, side // 2
                    waiting += x < width and y < height
            else:
                leaves = own.leaves[: _leaves_within(task.cells, own, (last + 2 * radius) * SAFETY)]
                for row in range(bottom, top):
                    for column in range(left, right):
                        query_at(own.pixels, column, row)
                        forget(own.best)
                        pixels = own.pixels
                        search(
                            task.points, task.cells, leaves, pixels.query, task.epsilon, own.best, own.queue, own.log
                        )
                        code = classify(task.rule, task.labels, own.best, own.votes, pixels.units, pixels.given)
                        task.picture[row, column] = code


@compiled_step
def _circle_round(own: Scratch, left: int, right: int, bottom: int, top: int) -> float:
    """Leaves a tile's centre in `own.centre`, and returns how far its pixels can be from that."""
    query_at(own.pixels, (left + right) // 2, (bottom + top) // 2)
    for feature in range(len(own.centre)):
        own.centre[feature] = own.pixels.query[feature]
    radius = 0.0
    for corner in range(4):
        query_at(own.pixels, right - 1 if corner % 2 else left, top - 1 if corner // 2 else bottom)
        key, size = 0.0, 0.0
        for feature in range(len(own.centre)):
            key, size = key + (own.pixels.query[feature] - own.centre[feature]) ** 2, size + abs(own.centre[feature])
        radius = max(radius, np.sqrt(key) + 1e-14 * size)
    return radius


@compiled_step
def _leaves_within(cells: Cells, own: Scratch, reach: float) -> int:
    """Starting from these gives the same search as from the root: none beyond the true k-th neighbour is opened."""
    count, height, own.stack.rows[0] = 0, 1, 0
    while height:
        height -= 1
        cell = own.stack.rows[height]
        if key_to_box(cells.low, cells.high, cell, own.centre, EUCLIDEAN) > reach * reach:
            continue
        if cells.tree.child_count[cell]:
            own.stack.rows[height], own.stack.rows[height + 1] = (
                cells.tree.first_child[cell],
                cells.tree.first_child[cell] + 1,
            )
            height += 2
        elif count == len(own.leaves):
            own.leaves[0] = 0
            return 1
        else:
            own.leaves[count] = cell
            count += 1
    return count
