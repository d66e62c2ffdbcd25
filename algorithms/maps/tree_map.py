"""The exact answer of some trees at every pixel, by pushing each row's span of pixels down the trees.

A split cuts a span in two at one column, which is worked out and not searched for. A pixel so close to the line that
rounding could put it on either side goes to neither child, and the trees are asked about it afterwards.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..data.units import FARTHEST
from ..geometry import Grid
from ..trees.forest import Forest
from ..trees.tree import LEAF, Tree
from ..work import Work, in_parts
from .asking import LEVELS, UNKNOWN, levels_of
from .painter import Painter

QUICK_NODES = 60_000
STRIP = 32
"""Rows that go down a tree together, so that each node is looked up once for all of them."""
MOST_COUNTERS = 1_000_000


class Crossings(NamedTuple):
    """For each direction w, on the plane: w·x = at_first_column + per_column · column + per_y · y, to within blur."""

    at_first_column: Array
    per_column: Array
    per_y: Array
    blur: Array


@compiled_step
def _cut_spans(
    crossings: Crossings,
    direction: int,
    threshold: float,
    ys: Array,
    width: int,
    firsts: Array,
    afters: Array,
    top: int,
    low: int,
    high: int,
) -> None:
    """Cuts the spans on top of the stack. The parts before the line stay there, and those beyond it go above them."""
    blur = crossings.blur[direction] + 1e-15 * abs(threshold)
    slope = crossings.per_column[direction]
    if abs(slope) * width < blur:  # a level line: leaning it this little changes nothing
        slope = -blur / width if slope < 0 else blur / width
    start, per_y = (threshold - crossings.at_first_column[direction]) / slope, -crossings.per_y[direction] / slope
    doubt = 2 * blur / abs(slope)
    for row in range(np.uint64(low), np.uint64(high)):
        first, after, crossing = firsts[top, row], afters[top, row], start + per_y * ys[row]
        # Written so that a crossing that is not a number leaves both parts empty.
        before, beyond = np.ceil(crossing - doubt), np.floor(crossing + doubt) + 1
        before, beyond = before if before > first else first, beyond if beyond < after else after
        afters[top, row], firsts[top + 1, row], afters[top + 1, row] = min(before, after), max(beyond, first), after


@compiled_step
def _count_votes(changes: Array, is_edge: Array, trees: int, by_share: bool, votes: Array, pixels: Array) -> None:
    """Adds up one row's changes, shaped [column, class]."""
    value = UNKNOWN
    for label in range(len(votes)):
        votes[label] = 0
    for column in range(len(pixels)):
        if is_edge[column]:
            total = most = winner = 0
            for label in range(len(votes)):
                votes[label] += changes[column, label]
                total += votes[label]
                if votes[label] > most:
                    most, winner = votes[label], label
            value = UNKNOWN if total < trees else int(np.rint(LEVELS * (most / trees))) if by_share else winner
        pixels[column] = value


@compiled
def _paint_strip(
    tree: Tree,
    roots: Array,
    depth: int,
    values: Array,
    classes: int,
    by_share: bool,
    crossings: Crossings,
    ys: Array,
    strip: Array,
) -> None:
    """One tree paints its leaves' values. Several add a vote where a span begins, and take it away where it ends."""
    (rows, width), is_vote = strip.shape, len(roots) > 1
    changes = np.zeros((rows if is_vote else 0, width + 1, classes), np.int16)
    is_edge = np.zeros((len(changes), width + 1), np.bool_)
    # A stack of nodes. Each has a range of rows, and in each of those its first column and the one after its last.
    nodes, lowest, highest = np.empty(depth + 2, np.int64), np.empty(depth + 2, np.int64), np.empty(depth + 2, np.int64)
    firsts, afters = np.empty((depth + 2, rows)), np.empty((depth + 2, rows))
    for root in roots:
        nodes[0], lowest[0], highest[0], top = root, 0, rows, 0
        for row in range(rows):
            firsts[0, row], afters[0, row] = 0, width
        while top >= 0:
            node, low, high = nodes[top], lowest[top], highest[top]
            while low < high and firsts[top, low] >= afters[top, low]:
                low += 1
            while low < high and firsts[top, high - 1] >= afters[top, high - 1]:
                high -= 1
            if low < high and tree.left[node] != LEAF:
                direction = tree.direction[node]
                _cut_spans(crossings, direction, tree.threshold[node], ys, width, firsts, afters, top, low, high)
                falls = crossings.per_column[direction] < 0
                nodes[top], nodes[top + 1] = tree.left[node] + falls, tree.left[node] + 1 - falls
                lowest[top], lowest[top + 1], highest[top], highest[top + 1] = low, low, high, high
                top += 1
                continue
            value = values[node]
            for line in range(np.uint64(low), np.uint64(high)):
                first, after = np.uint64(firsts[top, line]), np.uint64(afters[top, line])
                if is_vote:
                    changes[line, first, np.uint64(value)] += 1
                    changes[line, after, np.uint64(value)] -= 1
                    is_edge[line, first] = is_edge[line, after] = True
                else:
                    for column in range(first, after):
                        strip[line, column] = value
            top -= 1
    votes = np.empty(classes, np.int64)
    for row in range(len(changes)):
        _count_votes(changes[row], is_edge[row], len(roots), by_share, votes, strip[row])


class TreePainter(Painter[Forest]):
    @property
    def quick(self) -> bool:
        return len(self.predictor.tree.left) < QUICK_NODES

    def classes(self, grid: Grid) -> Work[Array]:
        return self._paint(grid, self.predictor.tree.label, by_share=False)

    def shares(self, grid: Grid) -> Work[Array]:
        forest = self.predictor
        if forest.counts is not None:
            values = levels_of(forest.counts / forest.counts.sum(axis=1, keepdims=True)).astype(np.int64)
        else:
            values = forest.tree.label if len(forest.roots) > 1 else np.full(len(forest.tree.label), LEVELS)
        return self._paint(grid, values, by_share=True)

    def _crossings(self, grid: Grid) -> Crossings:
        units, normals, xs = self.predictor.training.units, self.predictor.tree.normals, grid.xs
        step = (xs[-1] - xs[0]) / max(len(xs) - 1, 1)
        unevenness = np.abs(xs - xs[0] - step * np.arange(len(xs))).max()
        with np.errstate(all="ignore"):
            origin, across, up = self.plane.basis * units.factor
            reach = np.abs(origin) + np.abs(across) * np.abs(xs).max() + np.abs(up) * np.abs(grid.ys).max()
            reach = np.where(reach < FARTHEST / 2, reach + np.abs(units.centre), np.inf)
            blur = (20 + len(origin)) * np.finfo(float).eps * reach + np.abs(across) * unevenness + 1e-290
            own = origin - units.centre + across * xs[0], across * step, up
            return Crossings._make(
                [*(np.r_[each, normals @ each] for each in own), np.r_[blur, np.abs(normals) @ blur]]
            )

    def _paint(self, grid: Grid, values: Array, by_share: bool) -> Work[Array]:
        forest, picture = self.predictor, np.full(grid.shape, UNKNOWN, np.int8)
        crossings, classes, ys = self._crossings(grid), len(forest.training.classes), np.array(grid.ys, float)
        trees = forest.tree, forest.roots, forest.depth, values, classes, by_share, crossings
        rows = max(min(STRIP, MOST_COUNTERS // (len(grid.xs) * classes)), 1) if len(forest.roots) > 1 else 4 * STRIP

        def paint(part: slice) -> None:
            for first in range(part.start, part.stop, rows):
                strip = slice(first, min(first + rows, part.stop))
                _paint_strip(*trees, ys[strip], picture[strip])

        # One small tree is done before a second core could be woken.
        is_small = len(forest.roots) == 1 and len(values) < 5_000
        yield from in_parts(
            paint, len(ys), max(4_000_000 // len(grid.xs), 1) if is_small else STRIP if self.quick else 2
        )
        return (yield from self.finish(picture, grid, by_share))
