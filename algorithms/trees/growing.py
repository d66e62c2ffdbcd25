"""The one grower. The four trees differ only in how they find a split.

Interpreter calls are the cost, so all the nodes of a level, in several trees, advance together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, runs, starts_of
from ..stage import Training
from ..work import Progress, Work, quietly
from .energy import Energy
from .tree import Tree, project

POINTS_AT_ONCE = 34_000
TILTS = 0.5 ** np.arange(12)


@dataclass(frozen=True, eq=False)
class Level:
    """Nodes that want a split, with their points end to end."""

    depth: int
    trees: Array
    starts_in_tree: Array
    """With the tree and the depth, this names a node whatever else is growing beside it."""
    sizes: Array
    origins: Array
    """Where each point was in the level that held the roots."""
    x: Array
    y: Array
    labels: Array
    counts: Array
    """Shaped [class, node]."""

    @staticmethod
    def of_node(training: Training, tree: Tree, number: int, node: int) -> "Level":
        members = tree.members(node)
        x, y = training.points.take(members, axis=0).T
        where = int(tree.depth[node]), np.array([number]), tree.start[[node]], np.array([len(members)])
        return Level(*where, members, x, y, training.labels[members], tree.counts[:, [node]])

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.sizes)

    @cached_property
    def owner(self) -> Array:
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def classes(self) -> int:
        return len(self.counts)

    def count(self, which: Array) -> Array:
        """Some of the points by class and node."""
        slots = (self.labels * len(self) + self.owner)[which]
        return np.bincount(slots, minlength=self.classes * len(self)).reshape(self.classes, -1)

    def pick(self, nodes: Array) -> "Level":
        at = runs(self.starts[nodes], self.sizes[nodes])
        where = self.depth, self.trees[nodes], self.starts_in_tree[nodes], self.sizes[nodes]
        x, y, labels = self.x.take(at), self.y.take(at), self.labels.take(at)
        return Level(*where, self.origins.take(at), x, y, labels, self.counts[:, nodes])

    def projected(self, normals: Array) -> Array:
        return project(np.repeat(normals, self.sizes, axis=1), self.x, self.y)

    def standardised(self) -> tuple[Array, Array, Array]:
        """Each node's own z-scores, shaped [axis, point], with its means and deviations, shaped [axis, node]."""
        points = np.stack([self.x, self.y])
        # Measured from a member, a constant coordinate is exactly zero, and not rounding noise.
        origins = points[:, self.starts]
        points -= np.repeat(origins, self.sizes, axis=1)
        means = np.add.reduceat(points, self.starts, axis=1) / self.sizes
        points -= np.repeat(means, self.sizes, axis=1)
        deviations = np.sqrt(np.add.reduceat(points * points, self.starts, axis=1) / self.sizes)
        deviations[deviations == 0] = 1
        return points / np.repeat(deviations, self.sizes, axis=1), origins + means, deviations


@dataclass(frozen=True, eq=False)
class Splits:
    """One line for each node of a level. An infinite energy means that there is none."""

    normals: Array
    thresholds: Array
    energies: Array

    def replaced(self, nodes: Array, by: "Splits") -> "Splits":
        normals, thresholds, energies = self.normals.copy(), self.thresholds.copy(), self.energies.copy()
        normals[:, nodes], thresholds[nodes], energies[nodes] = by.normals, by.thresholds, by.energies
        return Splits(normals, thresholds, energies)


def midway(lower: Array, upper: Array) -> Array:
    middle = (lower + upper) / 2
    return np.where(middle < upper, middle, lower)


def settled(level: Level, normals: Array, thresholds: Array, energy: Energy) -> Splits:
    """Recounts some proposed lines with the real predicate, and centres each between its two sides."""
    along = level.projected(normals)
    goes_left = along <= np.repeat(thresholds, level.sizes)
    energies = energy.of(level.count(goes_left), level.counts)
    lower = np.maximum.reduceat(np.where(goes_left, along, along.min()), level.starts)
    upper = np.minimum.reduceat(np.where(goes_left, along.max(), along), level.starts)
    return Splits(normals, midway(lower, upper), energies)


def widened(level: Level, splits: Splits, energy: Energy) -> Splits:
    """Tilts each line to leave the widest gap, in z-scores. The same points stay on each side.

    Many lines make the same split, and the one that stays clear of both sides does best on new points.
    """
    (u, v), means, deviations = level.standardised()
    goes_left = level.projected(splits.normals) <= np.repeat(splits.thresholds, level.sizes)
    hide_right, hide_left = np.where(goes_left, 0, -np.inf), np.where(goes_left, np.inf, 0)
    angles, nodes = np.arctan2(*(splits.normals * deviations)[::-1]), np.arange(len(level))
    for turn in TILTS:
        options = angles + np.array([[0], [turn], [-turn]])
        along = project(np.repeat([np.cos(options), np.sin(options)], level.sizes, axis=2), u, v)
        lower = np.maximum.reduceat(along + hide_right, level.starts, axis=1)
        upper = np.minimum.reduceat(along + hide_left, level.starts, axis=1)
        widest = (upper - lower).argmax(axis=0), nodes
        angles = options[widest]
    normals = np.stack([np.cos(angles), np.sin(angles)]) / deviations
    middles = np.nan_to_num(lower[widest], neginf=0) / 2 + np.nan_to_num(upper[widest], posinf=0) / 2
    tilted = settled(level, normals, (normals * means).sum(axis=0) + middles, energy)
    same = np.flatnonzero(tilted.energies == splits.energies)
    return splits.replaced(same, Splits(*(column[..., same] for column in vars(tilted).values())))


Finder = Callable[[Level], Work[Splits]]


def grow(training: Training, trees: int, find: Finder, min_leaf: int, max_depth: int | None) -> Work[list[Tree]]:
    grown: list[Tree] = []
    at_once = max(1, POINTS_AT_ONCE // len(training))
    while len(grown) < trees:
        numbers = np.arange(len(grown), min(len(grown) + at_once, trees))
        grown += yield from _grow_together(training, numbers, trees, find, min_leaf, max_depth)
    return grown


def _grow_together(
    training: Training, numbers: Array, of_trees: int, find: Finder, min_leaf: int, max_depth: int | None
) -> Work[list[Tree]]:
    count, classes = len(training), len(training.classes)
    x, y, labels = (np.tile(column, len(numbers)) for column in (*training.points.T, training.labels))
    order = np.arange(len(labels))
    start, sizes = np.arange(len(numbers)) * count, np.full(len(numbers), count)
    counts = np.repeat(np.bincount(training.labels, minlength=classes)[:, None], len(numbers), axis=1)
    levels: list[tuple[Array, ...]] = []
    while len(start):
        depth = len(levels)
        normals, thresholds, is_split = (
            np.zeros((2, len(start))),
            np.zeros(len(start)),
            np.zeros(len(start), bool),
        )
        levels.append((normals, thresholds, is_split, counts, np.full(len(start), depth), start))
        wanting = np.flatnonzero((counts.max(axis=0) < sizes) & (sizes >= 2 * min_leaf) & (depth != max_depth))
        if not len(wanting):
            break
        start, sizes, counts = start[wanting], sizes[wanting], counts.take(wanting, axis=1)
        places = runs(start, sizes)
        members = order.take(places)
        where = depth, numbers[start // count], start % count, sizes
        level = Level(*where, members, x.take(members), y.take(members), labels.take(members), counts)

        share = Progress((numbers[0] + len(numbers) - len(places) / count) / of_trees)
        splits = yield from quietly(find(level), share)
        found = np.isfinite(splits.energies)
        normals[:, wanting], thresholds[wanting], is_split[wanting] = splits.normals, splits.thresholds, found

        goes_right = level.projected(splits.normals) > np.repeat(splits.thresholds, sizes)
        sides = (2 * level.owner + goes_right).astype(np.min_scalar_type(2 * len(level)))
        order[places] = members.take(np.argsort(sides, kind="stable"))
        right = level.count(np.flatnonzero(goes_right))
        counts = np.stack([counts - right, right], axis=2)[:, found].reshape(classes, -1)
        sizes = counts.sum(axis=0)
        start = np.column_stack([start[found], start[found] + sizes[::2]]).ravel()
        yield share

    *columns, start = (np.concatenate(column, axis=-1) for column in zip(*levels, strict=True))
    by_tree = np.argsort(start // count, kind="stable")
    nodes_of = np.split(by_tree, np.cumsum(np.bincount(start // count))[:-1])
    return [
        Tree(*(column.take(nodes, axis=-1) for column in columns), start[nodes] % count, own)  # type: ignore[call-arg]
        for nodes, own in zip(nodes_of, (order % count).astype(np.int32).reshape(len(numbers), -1), strict=True)
    ]
