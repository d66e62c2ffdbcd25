"""The steps of the kd-tree: building it, then one query's way down and back up."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Array, runs
from ...neighbours.search.kd_tree import NONE, KdSearch
from ...neighbours.search.log import ENTER, MEASURE, OPEN, PRUNE
from ...words import coordinate, counted, figures_such_that, place
from ..diagram import TreeView
from ..frame import Areas, Frame, Lines, Mark, Question, Role, Table, path_to, rings
from ..questions import around, close_up, ordinal, route, which_point, yes_or_no
from ..timeline import Phase
from .cells import box_outlines, cut_lines
from .knn import VoteNarrator
from .searching import Replay, labelled

BUILD_CODE = (
    "take the features in turn, by depth",
    "sort the node's points by its feature",
    "the upper median stays at the node",
    "those before go left, the rest right",
)
CODE = (
    "go down to a leaf, on q's side",
    "go back up; at each node:",
    "    measure its point; update bound B",
    "    if its line is within B of q:",
    "        search the other side too",
    "the k nearest found vote",
)
LEGEND = {Role.ACTIVE: "current", Role.CANDIDATE: "measured", Role.PRUNED: "skipped"}
MOST_CUTS, MOST_SORTED = 1_000, 9
Told = tuple[int, str, list[Mark], Question | None]


class KdTreeNarrator(VoteNarrator[KdSearch]):
    def _cells(self, some: Array) -> tuple[Array, Array]:
        """The corners of some nodes' cells, which are open to the outside."""
        nodes, points = self.record.nodes, self.training.points
        low, high = (np.full((len(some), points.shape[1]), end) for end in (-np.inf, np.inf))
        which, below = np.arange(len(some)), some
        while len(which := which[below > 0]):
            below = below[below > 0]
            above = nodes.parent[below]
            at, is_left = (which, nodes.feature[above]), nodes.left[above] == below
            value = points[nodes.point[above], nodes.feature[above]]
            high[at] = np.where(is_left, np.minimum(high[at], value), high[at])
            low[at] = np.where(is_left, low[at], np.maximum(low[at], value))
            below = above
        return low, high

    def _lines(self, some: Array) -> Array:
        nodes = self.record.nodes
        values = self.training.points[nodes.point[some], nodes.feature[some]]
        return cut_lines(self.sketch, *self._cells(some), nodes.feature[some], values)

    @cached_property
    def _all_lines(self) -> Mark:
        return Lines(self._lines(np.arange(min(len(self.training), MOST_CUTS))), Role.CONTEXT)

    def _cell(self, node: int, role: Role, name: str = "") -> Mark:
        return Areas(box_outlines(self.sketch, *self._cells(np.array([node]))), role, name=name)

    def _held(self, node: int) -> str:
        """A node goes by its point's coordinates, as in the textbook, while they are few."""
        point = self.record.nodes.point[node]
        is_short = len(self.sketch.features) <= 3
        return f"point {self.training.rows[point]}" + (f" at {place(self.training.given[point])}" if is_short else "")

    def _split(self, node: int) -> tuple[str, float]:
        feature = self.record.nodes.feature[node]
        return self.training.data.features[feature], self.training.given[self.record.nodes.point[node], feature]

    def _view(self, built: int, role: Callable[[int], Role]) -> TreeView:
        nodes, training = self.record.nodes, self.training

        def children(node: int) -> list[int]:
            return [child for child in (nodes.left[node], nodes.right[node]) if NONE < child < built]

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            ring = rings(self.sketch.at(nodes.point[node]), Role.REFERENCE)
            return f"{self._held(node).capitalize()}, by {self._split(node)[0]}", (
                self._cell(node, Role.REFERENCE),
                ring,
            )

        def child_at(node: int, xy: Array) -> int | None:
            feature = nodes.feature[node]
            is_right = self.sketch.measured(xy)[feature] >= training.points[nodes.point[node], feature]
            child = (nodes.right if is_right else nodes.left)[node]
            return int(child) if NONE < child < built else None

        def name(node: int) -> str:
            point = nodes.point[node]
            if len(training) <= 15 and len(coordinates := place(training.given[point])) <= 12:
                return coordinates
            return str(training.rows[point])

        return TreeView("kd-tree", children, nodes.parent, role, LEGEND, describe, child_at, name)

    def fitting(self) -> Iterable[Phase]:
        return [Phase(len(self.training), self._building, lambda: range(min(3, len(self.training))))]

    def _way_to(self, node: int) -> str:
        nodes = self.record.nodes
        return route(below == nodes.right[above] for above, below in pairwise(path_to(nodes.parent, node)))

    def _which_median(self, node: int, members: Array, marks: tuple[Mark, ...]) -> Question:
        """A few points are for the student to sort. Of many, the choices come with their places."""
        training, feature, name = self.training, self.record.nodes.feature[node], self._split(node)[0]
        ordered = members[np.lexsort((members, training.points[members, feature]))]
        options, is_few = around(ordered, len(members) // 2), len(members) <= MOST_SORTED
        rows = tuple(
            (str(training.rows[each]), coordinate(training.given[each, feature]))
            + (() if is_few else (f"{np.flatnonzero(ordered == each)[0]:,}",))
            for each in np.sort(members if is_few else options)
        )
        table = Table("In the cell", ("Point", name, *["Points before it"] * (not is_few)), rows)
        ties = " Equal values go in order of row."
        text = f"The next cell holds {counted(len(members), 'point')}, and is cut by {name}. Which goes at its node?"
        return replace(
            which_point(self.sketch, text + ties, options, self.record.nodes.point[node], marks),
            focus=training.mask(members),
            givens=(table,),
            on_paper=f"Which point goes at the node “{self._way_to(node)}”, which is cut by {name}?{ties}",
        )

    def _building(self, node: int) -> Frame:
        nodes, (name, value) = self.record.nodes, self._split(node)
        members, point = nodes.order[nodes.start[node] : nodes.stop[node]], nodes.point[node]
        left = len(members) // 2
        caption = f"This cell holds only {self._held(node)}, which is a leaf."
        if left:
            caption = (
                f"Sort these {counted(len(members), 'point')} by {name}. The upper median is {self._held(node)}, "
                f"so cut at {name} = {coordinate(value)}. "
                f"That leaves {counted(left, 'point')} on the left and {len(members) - left - 1:,} on the right."
            )
        marks = (
            Lines(self._lines(np.arange(min(node, MOST_CUTS))), Role.CONTEXT),
            self._cell(node, Role.ACTIVE, "cell"),
            Lines(self._lines(np.array([node])), Role.ACTIVE, name="its line"),
            rings(self.sketch.at(point), Role.ACTIVE),
        )
        view = self._view(node + 1, lambda each: Role.ACTIVE if each == node else Role.CONTEXT)
        return Frame(
            caption,
            code=BUILD_CODE,
            line=2,
            marks=marks,
            focus=self.training.mask(members),
            panels=(view.chart(node),),
            question=self._which_median(node, members, marks[:2]) if left else None,
            close_up=close_up(marks[1].xy, margin=0.5),
        )

    def answering(self, query: Array) -> Iterable[Phase]:
        replay = Replay(self.record, self.sketch, query)
        shown, keys = np.arange(len(replay)), replay.acts != ENTER
        return [replay.phase(shown, lambda at: self._step(replay, at), lambda: self._step(replay, len(replay)), keys)]

    def _step(self, replay: Replay, event: int) -> Frame:
        nodes, ballot, is_over = self.record.nodes, replay.ballot, event == len(replay)
        event -= is_over
        measured, gone = (
            set(replay.nodes[replay.so_far(event, MEASURE)].tolist()),
            replay.points[replay.so_far(event, PRUNE)],
        )
        skipped, current = set(gone.tolist()), None if is_over else int(replay.nodes[event])

        def role(node: int) -> Role:
            if node == current or node in measured:
                return Role.ACTIVE if node == current else Role.CANDIDATE
            while node > 0 and node not in skipped:
                node = nodes.parent[node]
            return Role.PRUNED if node else Role.CONTEXT

        chart = self._view(len(self.training), role).chart(current, sorted(measured))
        marks = [self._all_lines, Areas(box_outlines(self.sketch, *self._cells(gone)), Role.PRUNED, name="skipped")]
        if is_over:
            marks += ballot.marks(ballot.k)
            caption, panels = f"{ballot.verdict} {replay.cost}", (chart, ballot.table(ballot.k))
            frame = replay.frame(event, caption, CODE, len(CODE) - 1, marks, panels, ballot.question())
        else:
            tell = {ENTER: self._going_down, MEASURE: self._measuring}.get(replay.acts[event], self._other_side)
            line, caption, own, question = tell(replay, event)
            point = self.sketch.at(nodes.point[replay.nodes[event]])
            marks += replay.bound_marks(event, point) + own
            question = replay.asked_after(event - 1, question, self._all_lines)
            frame = replay.frame(event, caption, CODE, line, marks, (chart,), question, point)
        return replace(
            frame, focus=~self.training.mask(nodes.order[runs(nodes.start[gone], nodes.stop[gone] - nodes.start[gone])])
        )

    def _line_marks(self, node: int) -> list[Mark]:
        point = self.sketch.at(self.record.nodes.point[node])
        return [Lines(self._lines(np.array([node])), Role.ACTIVE, name="its line"), rings(point, Role.ACTIVE)]

    def _going_down(self, replay: Replay, event: int) -> Told:
        nodes, node, child = self.record.nodes, replay.nodes[event], replay.points[event]
        (name, value), is_right, marks = self._split(node), child == nodes.right[node], self._line_marks(node)
        at = f"At {self._held(node)}"
        if nodes.right[node] == NONE:
            return 0, f"{at} there is only a left side: go down to {self._held(child)}.", marks, None
        turn = int((nodes.right[replay.nodes[replay.so_far(event, ENTER)]] != NONE).sum())
        own, line = figures_such_that(lambda a, b: (a >= b) == is_right, replay.query[nodes.feature[node]], value)
        caption = f"{at}, q has {name} = {own} {'≥' if is_right else '<'} {line}: go {'right' if is_right else 'left'}"
        question = Question(
            f"{at}, the line is {name} = {line}, and q has {name} = {own}. Which way does q go?",
            ("Left", "Right"),
            int(is_right),
            marks=tuple(marks),
            on_paper=f"On its way down, does q go left or right at its {ordinal(turn)} choice of side?",
        )
        return 0, f"{caption}, to {self._held(child)}.", marks, question

    def _measuring(self, replay: Replay, event: int) -> Told:
        caption, marks, question = replay.measuring(event)
        is_leaf = self.record.nodes.left[replay.nodes[event]] == NONE
        return 2, f"{'This is a leaf' if is_leaf else 'Go back up'}. {caption}", marks, question

    def _other_side(self, replay: Replay, event: int) -> Told:
        node, is_open = replay.nodes[event], replay.acts[event] == OPEN
        (name, value), foot = self._split(node), replay.query.copy()
        foot[self.record.nodes.feature[node]] = value
        away, bound = figures_such_that(lambda a, b: (a <= b) == is_open, replay.distances[event], replay.bounds[event])
        to_line = labelled(replay.ballot.at, self.sketch.plane.project(foot), away, Role.ACTIVE, dashed=True)
        marks, line = [*self._line_marks(node), *to_line], f"The line {name} = {coordinate(value)}"
        outcome = "The other side may hold a nearer point: search it" if is_open else "Skip the other side"
        question = yes_or_no(
            f"{line} is {away} from q, and the bound B = {bound}. Is its other side searched?", is_open, tuple(marks)
        )
        tested = ordinal(len(replay.so_far(event, OPEN, PRUNE)))
        on_paper = f"Going back up, take the {tested} line that has points on its other side. Is that side searched?"
        question = replace(question, on_paper=on_paper)
        caption = f"{line} is {away} from q, and {away} {'≤' if is_open else '>'} B = {bound}. {outcome}."
        return 4 if is_open else 3, caption, marks, question
