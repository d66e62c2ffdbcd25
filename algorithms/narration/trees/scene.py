"""One tree on the plane: what all its steps draw and say alike."""

from collections.abc import Collection
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import Array
from ...trees.energy import Rules
from ...trees.forest import FittedTrees, Forest
from ...trees.tree import Tree, descend
from ..frame import Frame, Lines, Mark, Role, path_to
from ..sketch import Sketch
from .cells import Cells
from .diagram import TreeDiagram
from .rules import Rule, written
from .working import Working

MOST_LINES = 1_000


class Scene:
    def __init__(self, fitted: FittedTrees, sketch: Sketch, rules: Rules, query: Array | None = None) -> None:
        """With a query, open cells reach round it, and its own rules are written so as to classify it too."""
        self.fitted, self.sketch, self.training, self.query = fitted, sketch, sketch.training, query
        self.growth, self.working = fitted.shown.growth, Working(rules, sketch.training.classes)
        self.rule = lru_cache(maxsize=256)(self._rule)
        self.grown_to = lru_cache(maxsize=4)(lambda splits: self.alone(self.growth.tree.without(self._splits[splits:])))
        self._lines = lru_cache(maxsize=2)(lambda forest: self.cells.splits(forest.tree.left.nonzero()[0][:MOST_LINES]))

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.sketch, self.growth, self.query)

    @cached_property
    def _splits(self) -> Array:
        return self.growth.tree.left.nonzero()[0]

    @cached_property
    def spans(self) -> Array:
        return np.ptp(self.training.points, axis=0)

    @cached_property
    def finished(self) -> Forest:
        return self.fitted if len(self.fitted.roots) == 1 else self.alone(self.fitted.shown.tree)

    def alone(self, tree: Tree) -> Forest:
        return Forest(self.training, tree, int(self.growth.depth[-1]), counts=self.fitted.shown.voters)

    def built(self, nodes: int) -> Forest:
        """The tree once so many nodes have been dealt with. Steps that differ only by leaves share one map."""
        splits = int(np.searchsorted(self._splits, nodes))
        is_final = splits == len(self._splits) and self.fitted.shown.pruning is None
        return self.finished if is_final else self.grown_to(splits)

    def path(self, tree: Tree, query: Array) -> list[int]:
        """The nodes that a point in the user's coordinates passes, root first."""
        leaves = descend(tree, np.zeros(1, np.int64), self.training.units.measure(query[None]))
        return path_to(self.growth.parent, int(leaves[0, 0]))

    @cached_property
    def query_path(self) -> list[int]:
        return [] if self.query is None else self.path(self.finished.tree, self.query)

    def written(self, normal: Array, threshold: float, members: Array, on_left: int) -> Rule:
        """A split that sends the first so many of some points left."""
        points, goes_left = self.training.given[members], np.arange(len(members)) < on_left
        return written(self.training, self.spans, normal, threshold, points, goes_left)

    def _rule(self, node: int) -> Rule:
        growth, tree, members = self.growth, self.growth.tree, self.growth.members(node)
        points, goes_left = self.training.given[members], np.arange(len(members)) < growth.size[tree.left[node]]
        if self.query is not None and node in self.query_path[:-1]:
            points, goes_left = np.vstack([points, self.query]), np.r_[goes_left, tree.left[node] in self.query_path]
        return written(self.training, self.spans, tree.normal(node), tree.threshold[node], points, goes_left)

    def holding(self, node: int) -> str:
        return self.working.holding(self.growth.counts[node])

    def says(self, node: int) -> str:
        """A leaf's class."""
        counts = self.growth.counts[node]
        tie = " (the first of the tied classes)" if counts.any() and (counts == counts.max()).sum() > 1 else ""
        return self.training.classes[self.growth.tree.label[node]] + tie

    def split_line(self, node: int, name: str = "split") -> Lines:
        return Lines(self.cells.splits(node), Role.BEST, name=name)

    @cached_property
    def _diagram(self) -> TreeDiagram:
        def path_at(place: Array) -> list[int]:
            return self.path(self.growth.tree, self.sketch.plane.lift(place))

        title = f"Tree {self.fitted.shown.share.number + 1}" if len(self.fitted.roots) > 1 else "Tree"
        return TreeDiagram(title, self.growth, self.cells, self.working, self.rule, path_at)

    def frame(
        self, caption: str, forest: Forest, node: int | None = None, built: int | None = None, lit: Collection[int] = ()
    ) -> Frame:
        """The tree at one moment, with one node picked out."""
        left, lit = forest.tree.left, lit if node is None else {node, *lit}
        marks: tuple[Mark, ...] = (Lines(self._lines(forest), Role.CONTEXT),)
        return Frame(
            caption,
            counters=(("Leaves", f"{np.count_nonzero(left) + 1:,}"),),
            marks=marks if node is None else marks + self.cells.outline(node),
            backdrop=self.sketch.backdrop(forest),
            focus=None if node is None else self.training.mask(self.growth.members(node)),
            close_up=None if node is None else self.cells.close_up(node, self.sketch.at(self.growth.members(node))),
            panels=(self._diagram.panel(left, len(left) if built is None else built, node, lit),),
        )
