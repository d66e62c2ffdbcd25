"""A tree by hand as lines on the plane. It comes from the document alone, so it never lags behind the mouse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Array
from algorithms.geometry import Extent, chords, cut, rectangles
from algorithms.trees.hand import HandTree
from algorithms.trees.hand_text import Test, weights_of, word_for

from .model import Document


def hand_tree_of(document: Document) -> HandTree | None:
    """The tree that the user can draw on now."""
    stage, view = document.pipeline[-1], document.views.get(document.mode)
    return stage if isinstance(stage, HandTree) and (view is None or view.is_about_the_pipeline) else None


def with_hand_tree(document: Document, tree: HandTree) -> Document:
    return document.with_pipeline((*document.pipeline[:-1], tree))


def _text(number: float) -> str:
    return f"{number + 0.0:.15g}"


@dataclass(frozen=True, eq=False)
class HandDrawing:
    document: Document
    tree: HandTree

    @cached_property
    def _weights(self) -> dict[str, Array]:
        return {node: weights_of(test, self.document.data.features) for node, test in self.tree.tests.items()}

    @cached_property
    def lines(self) -> dict[str, tuple[Array, float]]:
        """By node: a place goes left when normal·(x, y) ≤ limit. Raises InputError if a feature is unknown."""
        basis, tests = self.document.plane.basis, self.tree.tests
        return {
            node: (basis[1:] @ weights, float(tests[node].threshold) - basis[0] @ weights)
            for node, weights in self._weights.items()
        }

    def leaf_at(self, xy: Array) -> str:
        node = ""
        while node in self.lines:
            normal, limit = self.lines[node]
            node += "L" if normal @ xy <= limit else "R"
        return node

    def _walls(self, node: str) -> Array:
        """Rows of a, b and c, such that ax + by ≤ c inside the node's cell."""
        walls = [np.append(*self.lines[node[:depth]]) * (1 if side == "L" else -1) for depth, side in enumerate(node)]
        return np.reshape(walls, (-1, 3))

    def cell(self, node: str, extent: Extent) -> Array:
        """The corners of the part that is in view."""
        corners = rectangles(*extent)[:4]
        for wall in self._walls(node):
            corners = cut(corners, wall[:2], wall[2])
        return corners

    def segment(self, node: str, extent: Extent) -> Array:
        """The two ends of the part of a split's line that is in view, or none."""
        (normal, limit), walls = self.lines[node], self._walls(node).T[..., None]
        return chords(normal[:, None], np.array([limit]), extent, walls[:2], walls[2]).reshape(-1, 2)

    def shifted(self, node: str, through: Array, step: float) -> Test:
        """A node's test with its line moved to a place. The threshold is a multiple of `step`."""
        threshold = self._weights[node] @ self.document.plane.lift(through)
        return self.tree.tests[node]._replace(threshold=_text(round(threshold / step) * step))

    def across_axis(self, axis: int, at: float, step: float, is_reversed: bool) -> Test:
        """A test of the feature along one of the plane's axes."""
        word, sign = word_for(self.document.plane.axes[axis], self.document.data.features), -1 if is_reversed else 1
        return Test((str(sign),), (word,), _text(sign * round(at / step) * step))

    def with_split(self, node: str, test: Test | str) -> Document:
        return with_hand_tree(self.document, self.tree.with_split(node, str(test)))
