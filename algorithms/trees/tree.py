"""The one tree type. Every split is a line in the user's coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array


def project(normals: Array, x: Array, y: Array) -> Array:
    """w·x. A point goes left when this is at most the threshold; growing, predicting and painting all use it."""
    return normals[0] * x + normals[1] * y


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0. Each owns a run of `order`."""

    normals: Array
    """Shaped [axis, node]."""
    thresholds: Array
    is_split: Array
    counts: Array
    """Training points, shaped [class, node]."""
    depth: Array
    start: Array
    order: Array

    def __len__(self) -> int:
        return len(self.is_split)

    @cached_property
    def left(self) -> Array:
        """The right child follows the left. A leaf is its own left child."""
        return np.where(self.is_split, 2 * np.cumsum(self.is_split) - 1, np.arange(len(self)))

    @cached_property
    def parent(self) -> Array:
        return np.r_[-1, np.repeat(np.flatnonzero(self.is_split), 2)]

    @cached_property
    def labels(self) -> Array:
        """Each node's majority; the first class wins a tie."""
        return self.counts.argmax(axis=0)

    @property
    def leaves(self) -> int:
        return (len(self) + 1) // 2

    def members(self, node: int) -> Array:
        return self.order[self.start[node] : self.start[node] + self.counts[:, node].sum()]

    def child_at(self, node: int, point: Array) -> int:
        return int(self.left[node] + (project(self.normals[:, node], *point) > self.thresholds[node]))


class Nodes:
    """The nodes of several trees side by side, so that all of them are walked at once."""

    def __init__(self, trees: Sequence[Tree], built: int | None = None) -> None:
        """With `built`, only the nodes numbered below it are split."""
        sizes = np.array([len(tree) for tree in trees])
        self.roots = np.cumsum(sizes) - sizes
        self.classes = len(trees[0].counts)
        self.left = np.concatenate([tree.left + root for tree, root in zip(trees, self.roots, strict=True)])
        self.normals = np.concatenate([tree.normals for tree in trees], axis=1)
        self.thresholds = np.concatenate([tree.thresholds for tree in trees])
        self.labels = np.concatenate([tree.labels for tree in trees])
        self.is_split = np.concatenate([tree.is_split for tree in trees])
        if built is not None:
            self.is_split[built:] = False

    def ballots(self, queries: Array) -> Array:
        """Each tree's label for each query, shaped [tree, query]."""
        ends = np.repeat(self.roots, len(queries))
        x, y = np.tile(queries.T, len(self.roots))
        going, node = np.arange(len(ends)), ends
        while len(inner := np.flatnonzero(self.is_split.take(node))):
            going, node, x, y = going.take(inner), node.take(inner), x.take(inner), y.take(inner)
            goes_right = project(self.normals.take(node, axis=1), x, y) > self.thresholds.take(node)
            ends[going] = node = self.left.take(node) + goes_right
        return self.labels.take(ends).reshape(len(self.roots), -1)
