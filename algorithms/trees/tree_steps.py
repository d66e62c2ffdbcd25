"""The steps that every tree shares: node after node, then a query's descent."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..geometry import chords, cut, extent_around, inside, rectangles
from ..narration.diagram import TreeView
from ..narration.frame import Areas, Backdrop, Frame, Lines, Mark, Role
from ..narration.timeline import Phase
from ..words import counted, figure, figures_apart, place, tally
from .growing import Level
from .tree import project

if TYPE_CHECKING:
    from .forest import Forest, SplitFinder

OPENING = ("for each node, level by level:", "  if pure, or at a limit: a leaf")
CLOSING = ("  split at the lowest energy",)
DESCENT = (
    "start at the root",
    "while the node is split:",
    "  go left if w·q ≤ t, else right",
    "answer with the leaf's majority",
)
MOST_LINES = 1_000


@dataclass(frozen=True)
class Search:
    """How one split was found. `draw` is given the node's frame to add to; its lines count within the finder's."""

    count: int
    draw: Callable[[int, Frame], Frame]
    keys: Callable[[], Iterable[int]] = tuple
    conclusion: Callable[[Frame], Frame] = lambda frame: frame
    """Adds to the frame that shows the split."""


def linear_form(normal: Array) -> str:
    terms = [
        name if weight == 1 else f"{figure(weight)}{name}" for weight, name in zip(normal, "xy", strict=True) if weight
    ]
    return " + ".join(terms).replace("+ −", "− ")


class Growth:
    """One tree, as it was at each moment of growing."""

    def __init__(
        self, whole: "Forest", number: int, finder: "SplitFinder", max_depth: int | None, query: ArrayLike = ()
    ) -> None:
        """Open cells are drawn as far as a box round all the points and the query."""
        self.whole = whole
        self.tree, self.training = whole.trees[0], whole.training
        self.number = number
        self.finder = finder
        self.max_depth = max_depth
        self.code = OPENING + finder.code + CLOSING
        self._splits_before = np.r_[0, np.cumsum(self.tree.is_split)]
        self._box = extent_around(np.vstack([self.training.data.points, np.reshape(query, (-1, 2))]), margin=0.04)
        self._cells = {0: rectangles(*self._box)[:4]}
        self._partial = lru_cache(maxsize=4)(lambda built: whole.part(slice(1), built))
        self._first_chords = lru_cache(maxsize=2)(lambda count: self.chord(np.flatnonzero(self.tree.is_split)[:count]))
        self.level = lru_cache(maxsize=2)(partial(Level.of_node, self.training, self.tree, number))

    def cell(self, node: int) -> Array:
        tree, unknown, ancestor = self.tree, [], node
        while ancestor not in self._cells:
            unknown.append(ancestor)
            ancestor = int(tree.parent[ancestor])
        for child in reversed(unknown):
            above, sign = tree.parent[child], 1 if child % 2 else -1
            self._cells[child] = cut(self._cells[above], sign * tree.normals[:, above], sign * tree.thresholds[above])
        return self._cells[node]

    def across(self, nodes: ArrayLike, normals: Array, thresholds: ArrayLike) -> Array:
        """Lines clipped to their nodes' cells, leaving out any that miss. Normals are shaped [axis] or [axis, line]."""
        tree, lineage = self.tree, [np.atleast_1d(nodes)]
        while lineage[-1].max(initial=0) > 0:
            lineage.append(tree.parent.take(lineage[-1], mode="clip"))
        below = np.array(lineage)
        above, signs = tree.parent.take(below, mode="clip"), (below > 0) * (2 * (below % 2) - 1)
        walls = signs * tree.normals[:, above], signs * tree.thresholds[above]
        return chords(normals.reshape(2, -1), np.asarray(thresholds), self._box, *walls)

    def chord(self, nodes: ArrayLike) -> Array:
        """The splits of some nodes."""
        return self.across(nodes, self.tree.normals[:, np.asarray(nodes)], self.tree.thresholds[np.asarray(nodes)])

    def test(self, node: int) -> str:
        return f"{linear_form(self.tree.normals[:, node])} ≤ {figure(self.tree.thresholds[node])}"

    def holding(self, node: int) -> str:
        counts = self.tree.counts[:, node]
        return f"{counted(counts.sum(), 'point')} ({tally(self.training.classes, counts)})"

    def unsplit_energy(self, node: int) -> float:
        return float(self.finder.energy.unsplit(self.tree.counts[:, node]))

    def split_energy(self, node: int) -> float:
        return float(self.finder.energy.of(self.tree.counts[:, self.tree.left[node]], self.tree.counts[:, node]))

    def view(self, built: int, path: Iterable[int] = ()) -> TreeView:
        tree, lit = self.tree, set(path)

        def look(node: int) -> tuple[Role, int | None]:
            if node < built and not tree.is_split[node]:
                return Role.PLAIN, int(tree.labels[node])
            return Role.ACTIVE if node in lit else Role.PLAIN if node < built else Role.CONTEXT, None

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            text = f"Node {node}: {self.holding(node)}"
            text += f"; left if {self.test(node)}" if tree.is_split[node] and node < built else ""
            return text, (Areas(self.cell(node), Role.REFERENCE),)

        return TreeView(
            f"Tree {self.number + 1}" if self.number else "Tree",
            lambda node: (tree.left[node], tree.left[node] + 1) if tree.is_split[node] and node < built else (),
            tree.parent,
            look,
            {},
            describe,
            tree.child_at,
        )

    def frame(self, caption: str, built: int, node: int | None = None, line: int | None = None) -> Frame:
        """The tree with the nodes below `built` dealt with, and one node picked out."""
        splits = self._splits_before[built]
        marks: tuple[Mark, ...] = (Lines(self._first_chords(min(splits, MOST_LINES)), Role.CONTEXT),)
        if node is not None and len(cell := self.cell(node)):
            marks += (Lines(np.vstack([cell, cell[:1]]), Role.ACTIVE, name="cell"),)
        # Steps that differ only by leaves share one map.
        regions = self._partial(int(np.searchsorted(self._splits_before, splits)))
        return Frame(
            caption,
            code=self.code,
            line=line,
            counters=(("Leaves", f"{splits + 1:,}"),),
            marks=marks,
            backdrop=Backdrop(regions),
            focus=None if node is None else self.training.mask(self.tree.members(node)),
            panels=(self.view(built, [] if node is None else [node]).chart(node),),
        )

    def _why_leaf(self, node: int) -> str:
        tree, smallest = self.tree, self.finder.energy.min_leaf
        if np.count_nonzero(tree.counts[:, node]) == 1:
            return "It is pure"
        if tree.depth[node] == self.max_depth:
            return f"It is at the depth limit of {self.max_depth}"
        if not np.ptp(self.training.points[tree.members(node)], axis=0).any():
            return "They coincide"
        return f"No split leaves {counted(smallest, 'point')} on each side"

    def inseparable_leaves(self) -> int:
        tree = self.tree
        leaves = np.flatnonzero(~tree.is_split)
        leaves = leaves[np.argsort(tree.start[leaves])]
        points, starts = self.training.points.take(tree.order, axis=0), tree.start[leaves]
        coincide = (np.maximum.reduceat(points, starts) == np.minimum.reduceat(points, starts)).all(axis=1)
        return int((coincide & (np.count_nonzero(tree.counts[:, leaves], axis=0) > 1)).sum())

    def _leaf_step(self, first: int, step: int) -> Frame:
        node = first + step
        name = self.training.classes[self.tree.labels[node]]
        caption = f"Node {node} holds {self.holding(node)}. {self._why_leaf(node)}, so it is a leaf that says {name}."
        return self.frame(caption, node + 1, node, line=1)

    def _node_step(self, first: int, node: int, search: Search, step: int) -> Frame:
        """The leaves since the last split, the node, the search, and the split."""
        if first + step < node:
            return self._leaf_step(first, step)
        step -= node - first
        energy = figure(self.unsplit_energy(node))
        if step <= search.count:
            caption = f"Node {node}, at depth {self.tree.depth[node]}, holds {self.holding(node)}."
            frame = self.frame(f"{caption} Unsplit, its {self.finder.energy.name} energy is {energy}.", node, node, 0)
            if step:
                frame = search.draw(step - 1, frame)
                frame = replace(frame, line=len(OPENING) + (frame.line or 0))
            return frame
        left = self.tree.left[node]
        caption = (
            f"Split at {self.test(node)}: {self.holding(left)} go left and {self.holding(left + 1)} right. "
            f"The energy goes from {energy} to {figure(self.split_energy(node))}."
        )
        frame = self.frame(caption, node + 1, node, len(self.code) - 1)
        return search.conclusion(replace(frame, marks=(*frame.marks, Lines(self.chord(node), Role.BEST, name="split"))))

    def phases(self) -> Iterator[Phase]:
        """One for each split, so that skipping a phase skips to the next node."""
        first = 0
        for node in np.flatnonzero(self.tree.is_split).tolist():
            search, lead = self.finder.search(self, node), node - first + 1
            draw = partial(self._node_step, first, node, search)
            yield Phase(lead + search.count + 1, draw, partial(_shifted, search.keys, lead))
            first = node + 1
        yield Phase(len(self.tree) - first, partial(self._leaf_step, first))
        yield Phase(1, self._finished)

    def _finished(self, _: int) -> Frame:
        size = f"{counted(self.tree.leaves, 'leaf', 'leaves')} and depth {self.tree.depth[-1]}"
        return self.finder.overview(self, self.frame(f"The tree is complete, with {size}.", len(self.tree)))

    def descent_phase(self, query: Array) -> Phase:
        if not inside(query, self._box):
            return Growth(self.whole, self.number, self.finder, self.max_depth, query).descent_phase(query)
        tree, path = self.tree, [0]
        while tree.is_split[path[-1]]:
            path.append(tree.child_at(path[-1], query))

        def draw(step: int) -> Frame:
            node, more = path[step], []
            if tree.is_split[node]:
                normal, goes_left = tree.normals[:, node], path[step + 1] == tree.left[node]
                value, threshold = figures_apart(float(project(normal, *query)), tree.thresholds[node])
                outcome = f"≤ {threshold}: go left" if goes_left else f"> {threshold}: go right"
                caption = f"At node {node}, q = {place(query)} has {linear_form(normal)} = {value} {outcome}."
                more.append(Lines(self.chord(node), Role.BEST, name="test"))
            else:
                caption = (
                    f"After {counted(step, 'test')}, q reaches leaf {node}, which holds {self.holding(node)}. "
                    f"The query is classed as {self.training.classes[tree.labels[node]]}."
                )
            frame = self.frame(caption, len(tree), node, 2 if more else 3)
            panels = (self.view(len(tree), path[: step + 1]).chart(node),)
            frame = replace(frame, code=DESCENT, marks=(*frame.marks, *more), focus=None, panels=panels)
            return self.finder.overview(self, frame)

        return Phase(len(path), draw, lambda: range(len(path)))


def _shifted(keys: Callable[[], Iterable[int]], by: int) -> list[int]:
    return [by + key for key in keys()]
