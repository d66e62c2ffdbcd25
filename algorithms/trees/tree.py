"""The one tree type, and the one way down it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step

LEAF = 0
"""In place of a left child. The root is nobody's child."""


class Tree(NamedTuple):
    """An entry for each node. Nodes are numbered level by level, and a point goes left when w·x ≤ threshold."""

    left: Array
    """The right child is the next node."""
    direction: Array
    """Which w: with N features, 0 to N − 1 are the features themselves, and N onwards the rows of `normals`."""
    threshold: Array
    label: Array
    normals: Array

    def normal(self, nodes: Array | int) -> Array:
        """The w of some nodes, shaped [..., feature]."""
        direction, features = np.asarray(self.direction[nodes]), self.normals.shape[1]
        normal = (direction[..., None] == np.arange(features)).astype(float)
        normal[direction >= features] = self.normals[direction[direction >= features] - features]
        return normal

    def without(self, splits: Array | slice) -> "Tree":
        """With some nodes turned into leaves."""
        left = self.left.copy()
        left[splits] = LEAF
        return self._replace(left=left)


@compiled_step
def along(normals: Array, direction: int, point: Array) -> float:
    """w·x."""
    if direction < len(point):
        return point[direction]
    total = 0.0
    for feature in range(len(point)):
        total += normals[direction - len(point), feature] * point[feature]
    return total


@compiled
def descend(tree: Tree, roots: Array, queries: Array) -> Array:
    """The leaf that each query reaches from each root, shaped [root, query]. Its ancestors are the path."""
    leaves = np.empty((len(roots), len(queries)), np.int64)
    for member in range(len(roots)):
        for query in range(len(queries)):
            node = roots[member]
            while tree.left[node] != LEAF:
                goes_left = along(tree.normals, tree.direction[node], queries[query]) <= tree.threshold[node]
                node = tree.left[node] + (0 if goes_left else 1)
            leaves[member, query] = node
    return leaves


def joined(trees: Sequence[Tree]) -> tuple[Tree, Array]:
    """Several trees end to end in one set of arrays, and their roots."""
    if len(trees) == 1:
        return trees[0], np.zeros(1, np.int64)
    whole = Tree(*map(np.concatenate, zip(*trees, strict=True)))
    roots, first_normals = np.cumsum([(0, 0)] + [(len(tree.left), len(tree.normals)) for tree in trees], axis=0).T
    for root, after, first_normal in zip(roots, roots[1:], first_normals, strict=False):
        left, direction = whole.left[root:after], whole.direction[root:after]
        left += root * (left != LEAF)
        direction += first_normal * (direction >= whole.normals.shape[1])
    return whole, roots[:-1].copy()
