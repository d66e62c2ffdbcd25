"""Random rotation trees (Blaser and Fryzlewicz 2016): standardise, rotate, then split along the new axes."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import cos, log1p, pi, radians, sin, sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..data.dataset import check_memory
from ..parameters import choice, number
from ..randomness import mixed, uniform
from ..stage import Training
from ..work import Progress, Work, in_turn
from .chance import key_of
from .cuts import Scan, best_cut, columns_of, grow_by_cuts, scan_of, split_at_cut
from .energy import Rules
from .forest import TreeCommittee
from .growing import BETWEEN_PAUSES, BLUR, FINISHED, MADE, Grower, Growth, Share, next_to_split, seedling
from .rotation import all_pairs, multiply_by_reduction
from .sorting import room_to_sort, sort_by
from .tree import along


@dataclass(frozen=True, kw_only=True)
class RotationTree(TreeCommittee):
    """An ordinary tree grown on randomly rotated data, so its splits slant in the original axes."""

    name = "rotation-tree"
    title = "Random rotation tree"
    is_oblique = True
    rotate: str = choice(
        "Rotate each", "One rotation for the whole tree, as published, or a new one at each node.", "tree", "node"
    )
    angle: float | None = number(
        None,
        "Angle",
        "Sets the first tree's rotation by hand, in degrees. It turns the first two features.",
        -360,
        360,
        off="random",
        usual=(0, 90),
    )
    matrix: str = choice(
        "Matrix",
        "With more than two features, turning one random vector towards another favours some rotations; "
        "uniform makes all of them equally likely.",
        "uniform",
        "two-vectors",
        is_rare=True,
    )

    def unused(self) -> set[str]:
        return super().unused() | ({"angle"} if self.rotate == "node" else set())

    def grower(self, training: Training, rules: Rules) -> Grower:
        features = training.points.shape[1]
        size = 16 * self.trees * features * min(self.subspace or features, features)
        check_memory(size, f"{self.trees} rotations of {features:,} features", "lower trees or subspace")
        return RotationGrower(training, rules, self)


class Rotation(NamedTuple):
    """A rotation of the features that a tree sees, with room to build it."""

    matrix: Array
    vectors: Array
    """The Gaussian vectors that it is built from: X and Y, or one for each row but the last."""
    is_uniform: bool
    pairs: Array
    turns: Array
    features: Array
    spreads: Array
    """For every feature: its standard deviation, or infinity if it is constant, which gives it no weight."""
    normals: Array
    """z ≤ τ is w·x ≤ t with w = M[axis] / σ."""


@compiled_step
def draw_vector(key: np.uint64, which: int, of: int, vector: Array) -> None:
    """Independent Gaussian coordinates, two at a time (Box and Muller). Only these favour no direction."""
    for at in range(0, len(vector), 2):
        radius = sqrt(-2 * log1p(-uniform(mixed(key, at * of + which))))
        angle = 2 * pi * uniform(mixed(key, (at + 1) * of + which))
        vector[at] = radius * cos(angle)
        if at + 1 < len(vector):
            vector[at + 1] = radius * sin(angle)


@compiled_step
def _build(rotation: Rotation, key: np.uint64, first: int, after: int) -> None:
    """Some stages of building a rotation: it starts as the identity, and each vector's reduction multiplies it."""
    matrix = rotation.matrix
    for row in range(len(matrix) if first == 0 else 0):
        for column in range(len(matrix)):
            matrix[row, column] = row == column
    for which in range(first, after):
        fixed, is_y = (which, False) if rotation.is_uniform else (0, which == 1)
        vector = rotation.vectors[which][fixed:]
        draw_vector(key, which, len(rotation.vectors), vector)
        multiply_by_reduction(vector, matrix[fixed:], rotation.pairs, rotation.turns, is_y)


@compiled_step
def _set_normal(rotation: Rotation, axis: int) -> None:
    for at, feature in enumerate(rotation.features):
        rotation.normals[axis, feature] = rotation.matrix[axis, at] / rotation.spreads[feature]


@compiled_step
def _project(rotation: Rotation, columns: Array, values: Array, first: int, after: int) -> None:
    """Adds up `along` for all the points at once, which are shaped [feature, point]."""
    for axis in range(first, after):
        _set_normal(rotation, axis)
        for feature in rotation.features:
            weight, column, totals = rotation.normals[axis, feature], columns[feature], values[axis]
            for point in range(len(totals)):
                totals[point] += weight * column[point]


@compiled_step
def _grow_turning_each_node(
    growth: Growth, rules: Rules, scan: Scan, rotation: Rotation, key: np.uint64, points: Array, spare: Array
) -> Iterator[float]:
    seen, features = 0, points.shape[1]
    node = next_to_split(growth, rules)
    while node != FINISHED:
        start, size = growth.start[node], growth.size[node]
        for which in range(len(rotation.vectors)):
            _build(rotation, mixed(mixed(key, growth.depth[node]), start), which, which + 1)
            seen += rotation.matrix.size // 4
            if seen > BETWEEN_PAUSES:
                seen = 0
                yield node / growth.nodes[MADE]
        lowest, best_axis, best_on_left = np.inf, 0, 0
        for axis in range(len(rotation.matrix)):
            _set_normal(rotation, axis)
            for point in growth.order[axis][start : start + size]:
                scan.values[axis, point] = along(rotation.normals, features + axis, points[point])
            sort_by(scan.values[axis], growth.order[axis][start : start + size], spare)
            lowest, on_left = best_cut(growth, rules, scan, node, axis, lowest)
            if on_left:
                best_axis, best_on_left = axis, on_left
            seen += size * (10 + features // 4)
            if seen > BETWEEN_PAUSES:
                seen = 0
                yield node / growth.nodes[MADE]
        if best_on_left:
            row = growth.nodes[MADE] // 2
            scan.directions[best_axis] = features + row
            for feature in range(features):
                growth.tree.normals[row, feature] = rotation.normals[best_axis, feature]
            split_at_cut(growth, scan, node, best_axis, best_on_left)
        node = next_to_split(growth, rules)


def by_angle(degrees: float, dimensions: int = 2) -> Array:
    """Turns the first two coordinates. It is exact at right angles."""
    c, s = round(cos(radians(degrees)), 15), round(sin(radians(degrees)), 15)
    matrix = np.eye(dimensions)
    if dimensions > 1:
        matrix[:2, :2] = (c, -s), (s, c)
    return matrix


class RotationGrower(Grower):
    def __init__(self, training: Training, rules: Rules, stage: RotationTree) -> None:
        super().__init__(training, rules)
        self.stage = stage

    def prepare(self) -> Work[None]:
        self.columns = yield from columns_of(self.training.points)
        self.spreads, self.blur = np.empty(len(self.columns)), np.zeros(len(self.training))
        for first in range(0, len(self.columns), count := BETWEEN_PAUSES // len(self.training)):
            yield Progress()
            columns, spreads = self.columns[first : first + count], self.spreads[first : first + count]
            spreads[:] = columns.std(axis=1)  # centred, a constant feature is exactly zero
            spreads[spreads == 0] = np.inf
            self.blur += BLUR * (np.abs(columns) / spreads[:, None]).sum(axis=0)

    def angle_of(self, share: Share) -> float | None:
        """If it is set by hand."""
        return self.stage.angle if self.stage.rotate == "tree" and share.number == 0 else None

    def key(self, share: Share, *node: int) -> np.uint64:
        """A node is named by its depth and its start."""
        return key_of(self.stage.seed, share.number, *node)

    def _identity(self, share: Share) -> Rotation:
        size = len(share.features)
        is_uniform, pairs = self.stage.matrix == "uniform" and size != 2, all_pairs(size)
        vectors, turns = np.empty((size - 1 if is_uniform else 2 * (size > 1), size)), np.empty((len(pairs), 2))
        normals = np.zeros((size, len(self.spreads)))
        return Rotation(np.eye(size), vectors, is_uniform, pairs, turns, share.features, self.spreads, normals)

    def _scan(self, share: Share) -> Scan:
        values = np.zeros((len(share.features), len(self.training)))
        return scan_of(self.training, values, len(self.spreads) + np.arange(len(values)), self.blur)

    def rotated(self, share: Share, *node: int) -> Work[tuple[Rotation, Scan]]:
        """A tree's rotation, or one node's, and the points along its axes."""
        rotation, scan, key = self._identity(share), self._scan(share), self.key(share, *node)
        if (angle := self.angle_of(share)) is not None:
            rotation.matrix[:] = by_angle(angle, len(rotation.matrix))
        else:
            at_once = max(BETWEEN_PAUSES // rotation.matrix.size, 1)
            yield from in_turn(
                lambda some: _build(rotation, key, some.start, some.stop), len(rotation.vectors), at_once
            )
        at_once = max(10 * BETWEEN_PAUSES // scan.values.size, 1)
        yield from in_turn(
            lambda axes: _project(rotation, self.columns, scan.values, axes.start, axes.stop), len(scan.values), at_once
        )
        return rotation, scan

    def grow(self, share: Share) -> Work[Growth]:
        if self.stage.rotate == "tree":
            rotation, scan = yield from self.rotated(share)
            return (yield from grow_by_cuts(self.training, self.rules, scan, share.members, rotation.normals))
        normals = np.zeros((len(share.members), len(self.spreads)))
        growth = seedling(self.training, np.tile(share.members, (len(share.features), 1)), normals)
        spare = room_to_sort(len(share.members))
        work = self._scan(share), self._identity(share), self.key(share), self.training.points, spare
        for done in _grow_turning_each_node(growth, self.rules, *work):
            yield Progress(done)
        return growth
