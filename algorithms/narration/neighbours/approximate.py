"""The steps of approximate search: the partition, then one query's queue of cells."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array
from ...geometry import spokes
from ...neighbours.search.approximate import CellSearch
from ...neighbours.search.log import FINISH, OPEN, PRUNE, QUEUE
from ...words import coordinate, counted, every, figure, figures_apart, figures_such_that, operands
from ...work import Progress, Work
from ..charts import cursor, from_zero, series
from ..diagram import TreeView
from ..frame import Areas, Chart, Frame, Lines, Mark, Panel, Question, Role, Table, Texts, rings
from ..later import Later
from ..questions import close_up, yes_or_no
from ..timeline import Phase
from .ballot import Ballot, distances_of
from .cells import box_outlines, cut_lines
from .knn import VoteNarrator
from .searching import Replay

BUILD_CODE = (
    "put all the points in one cell",
    "while a cell has too many points:",
    "    halve it along its widest feature",
)
CODE = (
    "queue the root; bound B = ∞",
    "while cells wait, take the nearest:",
    "    if it is beyond B/(1+ε): stop",
    "    if it has halves: queue them",
    "    else measure its points; update B",
    "the k nearest found vote",
)
LEGEND = {Role.ACTIVE: "current", Role.CANDIDATE: "visited", Role.REFERENCE: "queued"}
MOST_CUTS = 2_000
EPSILONS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5, 7.5, 10)
TRADE_OFF_QUERIES = 500


@dataclass(frozen=True, eq=False)
class TradeOff:
    queries: int
    epsilons: Array
    costs: Array
    misses: Array


def trade_off(model: CellSearch) -> Work[TradeOff]:
    training, held_out, cells = model.training, model.training.data.held_out, model.cells
    if held_out is not None and len(held_out.points):
        queries = training.units.measure(held_out.points[:TRADE_OFF_QUERIES])
    else:
        queries = np.random.default_rng(0).uniform(cells.low[0], cells.high[0], (TRADE_OFF_QUERIES, len(cells.low[0])))
    epsilons, other = np.union1d(EPSILONS, model.epsilon), copy(model)
    costs, misses = np.zeros((2, len(epsilons)))
    for start in range(0, len(queries), model.batch):
        some = queries[start : start + model.batch]
        exact = model.index.nearest(some, model.k).rows
        for place, epsilon in enumerate(epsilons.tolist()):
            yield Progress(start / len(queries))
            other.epsilon = epsilon
            found, computed = other.search(some)
            costs[place] += computed.sum()
            misses[place] += (found.rows != exact).any(axis=1).sum()
    return TradeOff(len(queries), epsilons, costs / len(queries), misses / len(queries))


class ApproximateNarrator(VoteNarrator[CellSearch]):
    def _outlines(self, cells: ArrayLike) -> Array:
        some = np.array(cells, np.intp).ravel()[:MOST_CUTS]
        return box_outlines(self.sketch, self.record.cells.low[some], self.record.cells.high[some])

    def _cuts(self, some: Array) -> Array:
        cells = self.record.cells
        return cut_lines(
            self.sketch, cells.low[some], cells.high[some], cells.feature[some], cells.gap[some].mean(axis=1)
        )

    def _numbered(self, cells: Iterable[int], role: Role, is_halved: bool = False) -> list[Mark]:
        """Among many features a cell may miss the plane, so its number goes among its points."""
        places = {cell: self.sketch.at(self.record.cells.tree.members(cell)).mean(axis=0) for cell in cells}
        if self.sketch.plane.is_everything:
            places = {cell: outline[:-1].mean(axis=0) for cell in places for outline in self._outlines(cell)}
        if is_halved and self.sketch.plane.is_everything:  # its inside belongs to the halves' numbers
            places = {cell: outline[2] for cell in places for outline in self._outlines(cell)}
        return [Texts(np.reshape(list(places.values()), (-1, 2)), role, texts=tuple(f"cell {cell}" for cell in places))]

    def _partition(self, built: int) -> list[Mark]:
        inner = np.flatnonzero(self.record.cells.tree.child_count[:built])[:MOST_CUTS]
        return [Lines(self._outlines(0), Role.CONTEXT), Lines(self._cuts(inner), Role.CONTEXT)]

    @cached_property
    def _whole_partition(self) -> list[Mark]:
        return self._partition(len(self.record.cells.low))

    def _view(self, built: int, role: Callable[[int], Role]) -> TreeView:
        cells, tree = self.record.cells, self.record.cells.tree

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            marks = Areas(self._outlines(node), Role.REFERENCE), Lines(self._outlines(node), Role.REFERENCE)
            return f"Cell {node}: {counted(tree.size[node], 'point')}", marks

        def child_at(node: int, place: Array) -> int:
            return int(
                tree.first_child[node] + (self.sketch.measured(place)[cells.feature[node]] > cells.gap[node].mean())
            )

        def children(node: int) -> range:
            return tree.children(node) if node < built else range(0)

        return TreeView("Tree of cells", children, tree.parent, role, LEGEND, describe, child_at)

    def fitting(self) -> Iterable[Phase]:
        inner = np.flatnonzero(self.record.cells.tree.child_count)
        return [Phase(len(inner) + 1, lambda step: self._building(inner, step), lambda: range(min(3, len(inner))))]

    def _building(self, inner: Array, step: int) -> Frame:
        cells, tree, training = self.record.cells, self.record.cells.tree, self.training
        node = int(inner[step - 1]) if step else 0
        built = node + 1 if step else 0
        marks = [*self._partition(built), Areas(self._outlines(node), Role.ACTIVE, name="cell")]
        marks += self._numbered([node], Role.ACTIVE, is_halved=step > 0)
        caption = f"Cell 0 is the box round {every(len(training), 'point')}. The cuts ignore the classes."
        if step:
            feature, halves = cells.feature[node], tree.children(node)
            name, (left, right) = training.data.features[feature], tree.size[halves]
            values = [training.given[tree.members(half), feature] for half in halves]
            below, above = values[0].max(), values[1].min()
            span = (above - below) * 100 or np.ptp(training.given[:, feature])
            where = f"at {name} = {coordinate(below, span)}, a value that both halves have"
            if below < above:
                cut, below, above = (coordinate(each, span) for each in ((below + above) / 2, below, above))
                where = f"at {name} = {cut}, midway between {below} and {above}"
            caption = (
                f"The {tree.size[node]:,} points of cell {node} spread most in {self.sketch.features[feature]}. "
                f"A cut {where}, sends {left:,} to cell {halves[0]} and {right:,} to cell {halves[1]}."
            )
            marks += [Lines(self._cuts(np.array([node])), Role.ACTIVE), *self._numbered(halves, Role.CANDIDATE)]
        view = self._view(built, lambda each: Role.ACTIVE if each == node else Role.CONTEXT)
        focus = None if self.sketch.plane.is_everything else training.mask(tree.members(node))
        return Frame(
            caption,
            code=BUILD_CODE,
            line=2 if step else 0,
            marks=tuple(marks),
            focus=focus,
            panels=(view.chart(node),),
            close_up=close_up(self._outlines(node), margin=0.3),
        )

    def answering(self, query: Array) -> Iterable[Phase]:
        replay = Replay(self.record, self.sketch, query)
        shown, keys = np.flatnonzero(np.isin(replay.acts, (OPEN, FINISH, PRUNE))), replay.acts != OPEN
        return [replay.phase(shown, lambda at: self._step(replay, at), lambda: self._step(replay, len(replay)), keys)]

    def _step(self, replay: Replay, event: int) -> Frame:
        tree, ballot, is_over = self.record.cells.tree, replay.ballot, event == len(replay)
        event -= is_over
        visited = dict.fromkeys(replay.nodes[replay.so_far(event, OPEN, FINISH)].tolist())
        current = None if is_over else int(replay.nodes[event])

        def role(node: int) -> Role:
            if node == current or node in visited:
                return Role.ACTIVE if node == current else Role.CANDIDATE
            return Role.REFERENCE if tree.parent[node] in visited else Role.CONTEXT

        scanned = self._outlines(replay.nodes[replay.so_far(event, FINISH)])
        marks = [*self._whole_partition, Areas(scanned, Role.CANDIDATE, name="measured"), *replay.bound_marks(event)]
        if 0 < replay.radii[event] < np.inf and self.record.epsilon:
            inner = ballot.ball(replay.radii[event] / (1 + self.record.epsilon))
            marks.append(Lines(inner, Role.ACTIVE, dashed=True, name="B/(1+ε)"))
        chart = self._view(len(tree.size), role).chart(current, visited)
        if is_over:
            comparison, missed = self._comparison(ballot)
            marks += [*missed, Lines(spokes(ballot.at, self.sketch.at(ballot.found.rows)), Role.BEST)]
            caption, panels = f"{ballot.verdict} {comparison}", (chart, *self._trade_off_charts())
            frame = replay.frame(event, caption, CODE, len(CODE) - 1, marks, panels, ballot.question())
            return replace(frame, awaits=self._trade_off.pending)

        waiting = replay.so_far(event, QUEUE)
        waiting = waiting[~np.isin(replay.nodes[waiting], list(visited))]
        waiting = waiting[np.lexsort((replay.nodes[waiting], replay.distances[waiting]))]
        queued = replay.nodes[waiting]
        texts = zip(queued, figures_apart(*replay.distances[waiting[:40]]), strict=False)
        rows = tuple((str(cell), distance, f"{tree.size[cell]:,}") for cell, distance in texts)
        table = Table("Queue, nearest first", ("Cell", "Distance", "Points"), rows, (0,) if rows else ())
        line, caption, named, question = self._told(replay, event)
        outline = self._outlines(replay.nodes[event])
        marks += [Lines(self._outlines(queued), Role.REFERENCE, name="queued"), Areas(outline, Role.ACTIVE)]
        marks += [Lines(outline, Role.ACTIVE), *self._numbered(named[:1], Role.ACTIVE, len(named) > 1)]
        marks += self._numbered(named[1:], Role.REFERENCE)
        question = replay.asked_after(self._taken_at(replay, event) - 1, question, *self._whole_partition)
        return replay.frame(event, caption, CODE, line, marks, (chart, table), question, outline)

    def _taken_at(self, replay: Replay, event: int) -> int:
        """The first of a cell's events."""
        size = self.record.cells.tree.size[replay.nodes[event]]
        return int(event - {OPEN: 2, FINISH: size, PRUNE: 0}[replay.acts[event]])

    def _told(self, replay: Replay, event: int) -> tuple[int, str, list[int], Question | None]:
        """The line of pseudocode, the caption, the cells that it names, and a question."""
        cell, distance, act = replay.nodes[event], replay.distances[event], replay.acts[event]
        tree, ratio, question = self.record.cells.tree, 1 + self.record.epsilon, None
        bound = replay.bound_before(self._taken_at(replay, event))
        away, limit = figures_such_that(lambda a, b: (a > b) == (act == PRUNE), distance, bound / ratio)
        top, bottom = operands(limit, lambda a, b: a / b, bound, ratio)
        if bound < np.inf:
            given = f"the bound B = {top} and 1 + ε = {bottom}"
            text = f"Cell {cell} is next, {away} from q, with {given}. Does the search stop?"
            question = yes_or_no(text, act == PRUNE, (Lines(self._outlines(cell), Role.ACTIVE),))
            question = replace(question, working=f"{away} ≤ B/(1+ε) = {top}/{bottom} = {limit}." * int(act != PRUNE))
        if act == PRUNE:
            test = f"{away} > B/(1+ε) = {top}/{bottom} = {limit}"
            return (
                2,
                f"The nearest cell in the queue is cell {cell}. Its distance from q is {test}. Stop.",
                [cell],
                question,
            )
        taken = f"Take cell {cell}, " + (f"{away} from q" if distance else "which contains q")
        if act == OPEN:
            halves, (first, second) = (
                replay.nodes[event - 2 : event],
                figures_apart(*replay.distances[event - 2 : event]),
            )
            caption = (
                f"{taken}. Queue its halves: cell {halves[0]} at distance {first}, and cell {halves[1]} at {second}."
            )
            return 3, caption, [cell, *halves], question
        caption = (
            f"{taken}. It is a leaf, so measure its {counted(tree.size[cell], 'point')}. "
            f"The bound B is now {figure(replay.bounds[event])}."
        )
        is_last = event == len(replay) - 1
        return 4, caption + " The queue is empty." * is_last, [cell], question

    def _comparison(self, ballot: Ballot) -> tuple[str, tuple[Mark, ...]]:
        """The true neighbours, for the user's benefit: the search itself never learns them."""
        missed = np.setdiff1d(ballot.ranking.rows[: ballot.k], ballot.found.rows)
        if not len(missed):
            return "It found every true neighbour.", ()
        found, true = ballot.distances[-1], distances_of(self.sketch, ballot.ranking.keys)[ballot.k - 1]
        ratio, most = figures_such_that(lambda a, b: a <= b, found / true if true else 1.0, 1 + self.record.epsilon)
        working = "{}/{} = ".format(*operands(ratio, lambda a, b: a / b, found, true)) if true else ""
        text = f"It missed {self.sketch.named(missed[0])}. "
        text += f"The distance found, divided by the true one, is {working}{ratio} ≤ 1 + ε = {most}."
        ends = self.sketch.at(missed)
        return text, (Lines(spokes(ballot.at, ends), Role.WRONG), rings(ends, Role.WRONG, "missed"))

    @property
    def _trade_off(self) -> Later[TradeOff]:
        model = self.record
        return self.sketch.later("trade-off", lambda: trade_off(model), only_for_charts=True)

    def _trade_off_charts(self) -> Iterable[Panel]:
        if measured := self._trade_off.value:
            for title, values, role, unit in (
                (f"Mean cost over {measured.queries} queries", measured.costs, Role.CANDIDATE, "distances"),
                ("Queries that miss a true neighbour", 100 * measured.misses, Role.WRONG, "missed %"),
            ):
                extent = from_zero(0, measured.epsilons[-1], values.max())
                marks = (*series(measured.epsilons, values, role), cursor(extent, self.record.epsilon))
                yield Chart(title, marks, extent, "ε", unit)
