"""Where a tree's cells and splits are on the plane."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...geometry import Extent, chords, cut, extent_around, rectangles
from ...trees.growing import Growth
from ..frame import Lines, Role
from ..sketch import Sketch

REACH = 40
"""Open cells are drawn this many times as far as the points extend, to outlast zooming out."""


class Cells:
    def __init__(self, sketch: Sketch, growth: Growth, query: Array | None = None) -> None:
        self.sketch, self.parent, tree = sketch, growth.parent, growth.tree
        self.box = sketch.box(query, margin=REACH)
        normals, offsets = sketch.line(np.vstack([np.eye(tree.normals.shape[1]), tree.normals]), 0.0)
        self._normals = normals[tree.direction]
        # A split along the plane has all of it on one side: the left, if the plane lies in it.
        is_parallel = ~self._normals.any(axis=1)
        self._thresholds = tree.threshold + offsets[tree.direction] + is_parallel * 1e-15 * np.abs(tree.threshold)
        self._corners = {0: rectangles(*self.box)[:4]}

    def corners(self, node: int) -> Array:
        """None, if the plane misses the cell."""
        unknown, ancestor = [], node
        while ancestor not in self._corners:
            unknown.append(ancestor)
            ancestor = int(self.parent[ancestor])
        for child in reversed(unknown):
            above, sign = self.parent[child], 1 if child % 2 else -1
            self._corners[child] = cut(
                self._corners[above], sign * self._normals[above], sign * self._thresholds[above]
            )
        return self._corners[node]

    def outline(self, node: int) -> tuple[Lines, ...]:
        """The root's cell has none."""
        corners = self.corners(node)
        return (Lines(np.vstack([corners, corners[:1]]), Role.ACTIVE, name="cell"),) if node and len(corners) else ()

    def close_up(self, node: int, places: Array) -> Extent | None:
        """Round a cell; or round its points, at these places, if they fill only a small part of it."""
        corners, spread = self.corners(node), np.ptp(places, axis=0).max() if len(places) else 0
        if spread and not (len(corners) and np.ptp(corners, axis=0).max() <= 2 * spread):
            return extent_around(places, margin=1.8)
        return extent_around(corners, margin=0.8) if len(corners) else None

    def _clipped(self, nodes: ArrayLike, normals: Array, thresholds: Array) -> Array:
        lineage = [np.atleast_1d(nodes)]
        while lineage[-1].max(initial=0) > 0:
            lineage.append(self.parent.take(lineage[-1], mode="clip"))
        below = np.array(lineage)
        above, signs = self.parent.take(below, mode="clip"), (below > 0) * (2 * (below % 2) - 1)
        walls = signs * self._normals.T[:, above], signs * self._thresholds[above]
        return chords(normals.reshape(-1, 2).T, thresholds, self.box, *walls)

    def across(self, node: int, normals: Array, thresholds: ArrayLike) -> Array:
        """Hyperplanes in the method's units, as lines from edge to edge of a cell. Any that miss it are left out."""
        return self._clipped(node, *self.sketch.line(normals, np.asarray(thresholds)))

    def splits(self, nodes: Array | int) -> Array:
        return self._clipped(nodes, self._normals[nodes], self._thresholds[nodes])
