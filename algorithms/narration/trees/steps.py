"""The steps that every tree shares: node after node, pruning, the committee, and a query's way down."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Generic, TypeVar, cast

import numpy as np

from ...arrays import Array
from ...trees.forest import FittedTrees, TreeClassifier
from ...words import counted, listed, place
from ..frame import Frame, Mark, Panel, Question, path_to
from ..narrator import Narrator
from ..questions import ordinal, route
from ..sketch import Sketch
from ..timeline import Phase
from .committee import Committee
from .pruning import pruning_phase
from .scene import Scene

OPENING = ("for each node, level by level:", "  if pure, or at a limit: a leaf")
DESCENT = (
    "start at the root",
    "while the node is split:",
    "  if q passes its test go left, else right",
    "return the leaf's majority class",
)
SINGLE_PHASES = 1_000
"""Later splits are grouped, ever more to a phase, since nobody steps through that many."""
Kind = TypeVar("Kind", bound=TreeClassifier)


def added(frame: Frame, *marks: Mark, panels: Iterable[Panel] = ()) -> Frame:
    return replace(frame, marks=(*frame.marks, *marks), panels=(*frame.panels, *panels))


def asking(frame: Frame, question: Question | None, *marks: Mark) -> Frame:
    """The question is shown among the marks that the frame has so far, and some of its own."""
    return replace(frame, question=question and replace(question, marks=(*frame.marks, *marks), focus=frame.focus))


class TreeNarrator(Narrator[FittedTrees], Generic[Kind]):
    """Each kind of tree adds the steps between looking at a node and splitting it."""

    search_code: tuple[str, ...] = ()
    opening_code = OPENING
    closing_code = "  split where the impurity is lowest"

    def __init__(self, record: FittedTrees, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self.stage, self.share, self.growth = cast(Kind, record.stage), record.shown.share, record.shown.growth
        self.rules = self.stage.rules(self.training)
        self.scene = self.scene_for(None)

    def scene_for(self, query: Array | None) -> Scene:
        return Scene(self.record, self.sketch, self.rules, query)

    def search_steps(self, node: int) -> int:
        return 0

    def search_keys(self, node: int) -> Iterable[int]:
        return ()

    def search_step(self, node: int, step: int, frame: Frame) -> Frame:
        """Adds to the node's frame. Its `line` counts within `search_code`."""
        raise NotImplementedError

    def conclusion(self, node: int, frame: Frame) -> Frame:
        """Adds to the frame that shows the split."""
        return frame

    def overview(self, frame: Frame) -> Frame:
        """Adds to the frames that show the finished tree."""
        return frame

    def why_leaf(self, node: int) -> str:
        growth, points = self.growth, self.training.points[self.growth.members(node)]
        if np.count_nonzero(growth.counts[node]) == 1:
            return "It is pure"
        if growth.depth[node] == self.rules.max_depth:
            return f"It is at the depth limit of {self.rules.max_depth}"
        if not np.ptp(points, axis=0).any():
            return "They are all at the same place"
        if not np.ptp(points[:, self.share.features], axis=0).any():
            return "They are equal in the features that this tree sees"
        return f"Every split leaves fewer than {counted(self.rules.min_leaf, 'point')} on one side"

    @property
    def code(self) -> tuple[str, ...]:
        return (*self.opening_code, *self.search_code, self.closing_code)

    @cached_property
    def committee(self) -> Committee:
        return Committee(self.record, self.sketch)

    def fitting(self) -> Iterator[Phase]:
        """A phase for each split, so that skipping a phase skips to the next node."""
        yield Phase(int(bool(self._share_in_words)), self._share_step)
        splits = self.growth.tree.left.nonzero()[0].tolist()
        firsts = [0, *(node + 1 for node in splits)]  # a split's steps begin with the leaves since the last one
        counts = (node - first + self.search_steps(node) + 2 for first, node in zip(firsts, splits, strict=False))
        starts = list(accumulate(counts, initial=0))

        def draw(start: int, step: int) -> Frame:
            at = bisect_right(starts, start + step) - 1
            return self._step(firsts[at], splits[at], start + step - starts[at])

        def keys(at: int) -> list[int]:
            return [splits[at] - firsts[at] + 1 + key for key in self.search_keys(splits[at])]

        at = 0
        while at < len(splits):
            after = min(at + 1 + at // SINGLE_PHASES * 10, len(splits))
            yield Phase(starts[after] - starts[at], partial(draw, starts[at]), partial(keys, at))
            at = after
        yield Phase(len(self.growth.parent) - firsts[-1], lambda step: self._leaf_step(firsts[-1] + step))
        yield Phase(1, lambda _: self.complete())
        if (pruning := self.record.shown.pruning) is not None:
            yield pruning_phase(self.scene, pruning)
        if len(self.record.roots) > 1:
            yield from self.committee.phases()

    def _frame(self, caption: str, built: int, node: int | None, line: int | None) -> Frame:
        return replace(self.scene.frame(caption, self.scene.built(built), node, built), code=self.code, line=line)

    @cached_property
    def _share_in_words(self) -> str:
        share, names, sentences = self.share, self.training.data.features, []
        tree = f"Tree {share.number + 1}" if len(self.record.roots) > 1 else "The tree"
        if getattr(self.stage, "bootstrap", "off") == "on":
            drawn = len(np.unique(share.members))
            sentences.append(
                f"{tree} grows from a bootstrap sample: {counted(len(share.members), 'draw')} with replacement. "
                f"They include {counted(drawn, 'different point')}, and a point counts once for each draw."
            )
        if len(share.features) < len(names):
            seen = listed(names[feature] for feature in share.features)
            sentences.append(
                f"{tree} sees {len(share.features)} of the {len(names)} features, chosen at random: {seen}."
            )
        return " ".join(sentences)

    def _share_step(self, _: int) -> Frame:
        return self._frame(self._share_in_words, 0, 0, None)

    @property
    def can_be_grown_by_hand(self) -> bool:
        """Whether a student with only the points would get this very tree, and so needs no reminder of it."""
        return False

    def way_to(self, node: int) -> str:
        turns = (below != self.growth.tree.left[above] for above, below in pairwise(path_to(self.growth.parent, node)))
        return f"node {node} ({route(turns)})"

    def is_it_a_leaf(self, node: int) -> Question | None:
        """On paper, the questions about a node's split would answer it."""
        rules, depth = self.rules, self.growth.depth[node]
        text = f"Node {node}, at depth {depth}, holds {self.scene.holding(node)}. What happens to it?"
        points = self.training.points[self.growth.members(node)][:, self.share.features]
        text += " To this tree, they are all at one place." * (len(points) > 1 and not np.ptp(points, axis=0).any())
        text += f" The depth limit is {rules.max_depth}." * (getattr(self.stage, "max_depth", None) is not None)
        text += f" A leaf needs at least {rules.min_leaf:,} points." * (rules.min_leaf > 1)
        return Question(text, ("It is a leaf", "It is split"), int(self.growth.tree.left[node] > 0), on_paper=None)

    def _leaf_step(self, node: int) -> Frame:
        holding, says = self.scene.holding(node), self.scene.says(node)
        caption = f"Node {node} holds {holding}. {self.why_leaf(node)}, so it is a leaf that predicts {says}."
        return asking(self._frame(caption, node + 1, node, 1), self.is_it_a_leaf(node))

    def _step(self, first: int, node: int, step: int) -> Frame:
        """The leaves since the last split, the node, the search, and the split."""
        if first + step < node:
            return self._leaf_step(first + step)
        step, scene = step - (node - first), self.scene
        if step > self.search_steps(node):
            return self._split_step(node)
        caption = f"Node {node}, at depth {self.growth.depth[node]}, holds {scene.holding(node)}."
        frame = self._frame(f"{caption} {scene.working.of_node(self.growth.counts[node])}", node, node, 0)
        if not step:
            return asking(frame, self.is_it_a_leaf(node))
        frame = self.search_step(node, step - 1, frame)
        return replace(frame, line=len(self.opening_code) + (frame.line or 0))

    def _split_step(self, node: int) -> Frame:
        scene, left = self.scene, self.growth.tree.left[node]
        rule, sides = scene.rule(node), self.growth.counts[left : left + 2]
        caption = (
            f"Split at {rule}. Left: {scene.holding(left)}. Right: {scene.holding(left + 1)}. "
            + scene.working.of_split(*sides)
        )
        frame = self._frame(caption, node + 1, node, len(self.code) - 1)
        return self.conclusion(
            node, added(frame, scene.split_line(node), panels=(scene.working.split_table(*sides), *rule.tables))
        )

    def complete(self) -> Frame:
        nodes = len(self.growth.parent)
        size = f"{counted((nodes + 1) // 2, 'leaf', 'leaves')} and depth {self.growth.depth[-1]}"
        return self.overview(self._frame(f"The tree is complete, with {size}.", nodes, None, None))

    def answering(self, query: Array) -> Iterator[Phase]:
        scene = self.scene_for(query)
        steps = len(scene.query_path)
        yield Phase(steps, lambda step: self.overview(self._descent_step(scene, query, step)), lambda: range(steps))
        if len(self.record.roots) > 1:
            yield self.committee.vote_phase(query)

    def _descent_step(self, scene: Scene, query: Array, step: int) -> Frame:
        path, node = scene.query_path, scene.query_path[step]
        frame = replace(scene.frame("", scene.finished, node, lit=path[: step + 1]), code=DESCENT, focus=None)
        if node == path[-1]:
            answer = (
                f"Tree {self.share.number + 1} votes for" if len(self.record.roots) > 1 else "The query is classed as"
            )
            way = f"After {counted(step, 'test')}," if step else "The tree has no test, so"
            caption = (
                f"{way} q = {place(query)} reaches leaf {node}, which holds "
                f"{scene.holding(node)}. {answer} {scene.says(node)}."
            )
            return replace(frame, caption=caption, line=3)
        rule, side = scene.rule(node), int(path[step + 1] - self.growth.tree.left[node])
        (value, comparison), test = rule.worked(query), scene.split_line(node, "test")
        given = f"The query has {value}." if len(query) > 5 else f"The query is {place(query)}."
        asks = f"Node {node} asks whether {rule}."
        on_paper = f"Follow q down your tree. Does it go left or right at its {ordinal(step + 1)} test?"
        question = Question(
            f"{asks} {given} Which way does it go?",
            ("Left", "Right"),
            side,
            givens=rule.tables,
            on_paper=on_paper * self.can_be_grown_by_hand,
        )
        caption = f"{asks} The query has {value} {comparison}, so it goes {('left', 'right')[side]}."
        return replace(asking(added(frame, test, panels=rule.tables), question), caption=caption, line=2)
