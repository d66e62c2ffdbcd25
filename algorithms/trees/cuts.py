"""The best cut across fixed directions: sort the points along each once, then scan (Breiman and others 1984)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..stage import Training
from ..work import Progress, Work
from .energy import EQUAL, GINI, Rules, gini, split_energy
from .growing import (
    BETWEEN_PAUSES,
    FINISHED,
    MADE,
    Growth,
    Line,
    midway,
    next_to_split,
    seedling,
    split,
)


class Scan(NamedTuple):
    """The points as seen along some directions, and room to work."""

    values: Array
    """w·x, shaped [direction, point]."""
    directions: Array
    """As a Tree numbers them."""
    blur: Array
    """For each point, how far rounding can have moved its values."""
    sides: Array
    """Class counts, shaped [side, class]."""
    energies: Array
    """Empty, or else it records the energy of the cut after each point."""


def scan_of(training: Training, values: Array, directions: Array, blur: Array | None = None) -> Scan:
    blur = np.zeros(values.shape[1]) if blur is None else blur
    return Scan(values, directions, blur, np.empty((2, len(training.classes)), np.int64), np.empty(0))


@compiled_step
def best_cut(growth: Growth, rules: Rules, scan: Scan, node: int, row: int, to_beat: float) -> tuple[float, int]:
    """The lowest energy across one direction, and how many points then go left; 0 unless it beats `to_beat`."""
    size, left, right, values = growth.size[node], scan.sides[0], scan.sides[1], scan.values[row]
    points = growth.order[row][growth.start[node] :]
    left_squares = right_squares = best = 0
    for label in range(len(left)):
        left[label], right[label] = 0, growth.counts[node, label]
        right_squares += right[label] ** 2
    is_recorded = len(scan.energies) > 0
    for at in range(size - rules.min_leaf):
        # One more point crosses to the left. (An unsigned index spares numba a check for negative ones.)
        point, on_left = np.uint64(points[at]), at + 1
        crossing = np.uint64(growth.labels[point])
        left_squares, right_squares = left_squares + 2 * left[crossing] + 1, right_squares - 2 * right[crossing] + 1
        left[crossing], right[crossing] = left[crossing] + 1, right[crossing] - 1
        if rules.energy == GINI:
            energy = gini(on_left, left_squares) + gini(size - on_left, right_squares)
        else:
            energy = split_energy(rules, left, right)
        if (energy < to_beat - EQUAL or is_recorded) and on_left >= rules.min_leaf:
            following = points[at + 1]
            if values[following] - values[point] > scan.blur[following] + scan.blur[point]:
                if is_recorded:
                    scan.energies[at] = energy
                if energy < to_beat - EQUAL:
                    to_beat, best = energy, on_left
    return to_beat, best


@compiled_step
def split_at_cut(growth: Growth, scan: Scan, node: int, row: int, on_left: int) -> None:
    points, direction = growth.order[row][growth.start[node] :], scan.directions[row]
    for at in range(growth.size[node]):
        growth.goes_left[np.uint64(points[at])] = at < on_left
    lower, upper = scan.values[row, points[on_left - 1]], scan.values[row, points[on_left]]
    split(growth, node, direction, midway(lower, upper, direction >= growth.tree.normals.shape[1]))


@compiled_step
def _grow(growth: Growth, rules: Rules, scan: Scan) -> Iterator[float]:
    seen = 0
    node = next_to_split(growth, rules)
    while node != FINISHED:
        lowest, best_row, best_on_left = np.inf, 0, 0
        for row in range(len(scan.values)):
            lowest, on_left = best_cut(growth, rules, scan, node, row, lowest)
            if on_left:
                best_row, best_on_left = row, on_left
            seen += growth.size[node]
            if seen > BETWEEN_PAUSES:
                seen = 0
                yield node / growth.nodes[MADE]
        if best_on_left:
            split_at_cut(growth, scan, node, best_row, best_on_left)
        node = next_to_split(growth, rules)


def sorted_along(values: Array, members: Array) -> Work[Array]:
    """Some points in order along each direction. Equal values may come in any order, as no cut parts them."""
    order, rows = np.empty((len(values), len(members)), np.int64), max(BETWEEN_PAUSES // len(members), 1)
    for first in range(0, len(values), rows):
        yield Progress()
        members.take(
            values[first : first + rows].take(members, axis=1).argsort(), out=order[first : first + rows], mode="clip"
        )
    return order


def grow_by_cuts(training: Training, rules: Rules, scan: Scan, members: Array, normals: Array) -> Work[Growth]:
    growth = seedling(training, (yield from sorted_along(scan.values, members)), normals)
    for share in _grow(growth, rules, scan):
        yield Progress(share)
    return growth


def columns_of(points: Array) -> Work[Array]:
    """The same points shaped [feature, point]."""
    columns, rows = np.empty(points.shape[::-1]), BETWEEN_PAUSES // (10 * points.shape[1])
    for first in range(0, len(points), rows):
        yield Progress()
        columns[:, first : first + rows] = points[first : first + rows].T
    return columns


def axis_scan(training: Training, columns: Array, features: Array) -> Scan:
    return scan_of(training, columns if len(features) == len(columns) else columns[features], features)


def best_axis_line(training: Training, rules: Rules, members: Array, features: Array) -> Work[Line]:
    """The best axis-parallel split of some points."""
    own, count = training.subset(members), training.points.shape[1]
    scan = axis_scan(own, (yield from columns_of(own.points)), features)
    growth = yield from grow_by_cuts(own, rules._replace(max_depth=1), scan, np.arange(len(own)), np.zeros((0, count)))
    return Line(growth.tree.normal(0), growth.tree.threshold[0], split_energy(rules, *growth.counts[1:3]))


class Cuts(NamedTuple):
    """Every possible cut of one node across one direction."""

    lower: Array
    upper: Array
    """The values on either side of each."""
    on_left: Array
    energies: Array
    best: int
    points: Array
    """The node's, in order."""


def cuts_across(training: Training, rules: Rules, scan: Scan, members: Array, row: int) -> Cuts:
    """Runs `best_cut` again and records it."""
    values = scan.values[row : row + 1]
    points, energies = members[values[0, members].argsort()], np.full(len(members), np.inf)
    node = seedling(training, points[None], np.zeros((0, 1)), splits=0)
    on_left = best_cut(node, rules, scan._replace(values=values, energies=energies), 0, 0, np.inf)[1]
    at = np.flatnonzero(energies < np.inf)
    best = int(np.searchsorted(at, on_left - 1))
    return Cuts(values[0, points[at]], values[0, points[at + 1]], at + 1, energies[at], best, points)
