"""The steps of a committee: each member, the vote as they join, how they differ, and the vote on a query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import Array, evenly
from ...geometry import extent_around
from ...maps.painting import ClassMap
from ...trees.chance import draws, key_of
from ...trees.forest import FittedTrees, GrownTree
from ...words import counted, percent, place, tally
from ...work import Progress, Work, quietly
from ..charts import cursor, from_zero, level, pairs
from ..frame import Chart, Dots, Frame, Gallery, Lines, Question, Role, Table, rings
from ..sketch import Sketch
from ..timeline import Phase

MOST_CHECKED, PLACES_BETWEEN, MOST_IN_GALLERY = 20_000, 2_000, 12
GROW, ADD, ANSWER = 1, 2, 3


@dataclass(frozen=True, eq=False)
class Measures:
    alone: Array
    """Each tree's accuracy."""
    together: Array
    """That of the vote of the first one, two, three … trees."""
    disagreement: float
    """The chance that two different trees give different answers."""
    places: str
    """Where that was measured."""


def _disagreement(votes: Array) -> float:
    trees = votes.sum(axis=1)
    return float(1 - ((votes * (votes - 1)).sum(axis=1) / (trees * (trees - 1))).mean()) if len(votes) else 0.0


def _ballots(forest: FittedTrees, points: Array) -> Work[Array]:
    """Shaped [tree, point]."""
    ballots = np.empty((len(forest.roots), len(points)), np.int8)
    for member in range(len(ballots)):
        ballots[member] = yield from quietly(forest.members(slice(member, member + 1)).predict(points))
    return ballots


def _measured(forest: FittedTrees) -> Work[Measures]:
    data, classes = forest.training.data, np.arange(len(forest.training.classes))
    points, truth = data.yardstick.points[:MOST_CHECKED], data.yardstick.labels[:MOST_CHECKED]
    votes, alone, together = np.zeros((len(points), len(classes)), np.int64), [], []
    for labels in (yield from _ballots(forest, points)):
        yield Progress()
        votes += labels[:, None] == classes
        alone.append(np.count_nonzero(labels == truth))
        together.append(np.count_nonzero(votes.argmax(axis=1) == truth))
    places = f"the {data.yardstick.name}"
    if data.held_out is None:
        # Unpruned trees all get their own points right, so they can differ only in between.
        ends = data.points[(draws(key_of(), 2 * PLACES_BETWEEN) * len(data)).astype(np.intp)]
        ballots = yield from _ballots(forest, (ends[::2] + ends[1::2]) / 2)
        votes, places = (ballots[..., None] == classes).sum(axis=0), "the midpoints of random pairs of points"
    count = max(len(points), 1)
    return Measures(np.array(alone) / count, np.array(together) / count, _disagreement(votes), places)


class Committee:
    def __init__(self, forest: FittedTrees, sketch: Sketch) -> None:
        self.forest, self.sketch, self.leaves, self.count = forest, sketch, np.array(forest.leaves), len(forest.roots)
        self.measures = sketch.later("committee", lambda: _measured(forest))
        self.members = lru_cache(maxsize=2 * MOST_IN_GALLERY)(lambda first, after: forest.members(slice(first, after)))

    @property
    def code(self) -> tuple[str, ...]:
        points = "a bootstrap sample" if getattr(self.forest.stage, "bootstrap", "") == "on" else "all the points"
        seen = len(self.forest.shown.share.features)
        some = f", with {counted(seen, 'random feature')}" * (seen < len(self.sketch.features))
        return f"for each tree{some}:", f"  grow it on {points}", "  add its vote", "answer with the most votes"

    def phases(self) -> Iterator[Phase]:
        keys = [0, *(2 * (size - 1) for size in (3, 10, 30, 100) if size < self.count)]
        yield Phase(1, self._side_by_side)
        yield Phase(2 * self.count - 1, self._joining, lambda: keys)

    def _charts(self, measured: Measures, member: int | None) -> tuple[Chart, Chart]:
        name = self.sketch.training.data.yardstick.name
        members, smallest = pairs(self.leaves, 100 * measured.alone), int(self.leaves.argmin())
        vote = 100 * measured.together[-1]
        extent = extent_around(np.vstack([members, (members[0, 0] - 1, vote + 0.2), (members[0, 0] + 1, vote - 1)]))
        marks = (
            level(extent, vote, Role.BEST, "vote"),
            Dots(members, Role.CANDIDATE, size=0.8, name="tree"),
            rings(members[smallest], Role.WRONG, "smallest"),
            rings(members[[] if member is None else [member]], Role.ACTIVE, "this step", size=2.6),
        )
        joined, errors = np.arange(1, self.count + 1), 100 * (1 - measured.together)
        course = from_zero(1, self.count, errors.max())
        course_marks = Lines(pairs(joined, errors), Role.BEST), cursor(course, joined[-1 if member is None else member])
        return (
            Chart(f"Size and accuracy on the {name}", marks, extent, "leaves", "accuracy %", whole_x=True),
            Chart("Error of the vote", course_marks, course, "trees", "error %", whole_x=True),
        )

    def _frame(self, caption: str, line: int, first: int, after: int, member: int | None = None) -> Frame:
        """The regions of some of the trees, with the gallery and the charts."""
        measured, regions = (
            self.measures.value,
            self.forest if after - first == self.count else self.members(first, after),
        )
        charts = self._charts(measured, member) if measured else ()
        return Frame(
            caption,
            code=self.code,
            line=line,
            counters=(
                ("Trees", f"{after} of {self.count}"),
                *([("Disagreement", percent(measured.disagreement))] if measured else []),
            ),
            backdrop=self.sketch.backdrop(regions),
            panels=(self.gallery(member if after - first == 1 else None), *charts),
            spoilers=charts,
            is_about_regions=True,
            awaits=self.measures.pending,
        )

    @cached_property
    def _on_show(self) -> dict[int, ClassMap]:
        shown = evenly(self.count, MOST_IN_GALLERY).tolist()
        return {at: ClassMap(self.members(at, at + 1), self.sketch.plane) for at in shown}

    def gallery(self, member: int | None = None) -> Gallery:
        """The members as small maps."""
        shown = self._on_show
        cells = tuple((f"Tree {at + 1}", counted(self.leaves[at], "leaf", "leaves"), shown[at]) for at in shown)
        title = f"{len(shown)} of the {self.count} trees" if len(shown) < self.count else f"The {self.count} trees"
        return Gallery(title, cells, self.sketch.box(), [*shown].index(member) if member in shown else None)

    def _side_by_side(self, _: int) -> Frame:
        caption, measured = f"Grow all {self.count} trees in the same way.", self.measures.value
        if measured and measured.disagreement:
            caption += f" Two of them disagree on {percent(measured.disagreement)} of {measured.places}, on average."
        elif measured:
            caption += f" They agree on all {measured.places}, so voting adds nothing."
            is_plain = isinstance(self.forest.stage, GrownTree) and not self.forest.stage.draws_shares
            caption += " Bootstrap or Subspace would make them differ." if is_plain else ""
        return replace(self._frame(caption, GROW, 0, self.count), panels=(self.gallery(),))

    def _joining(self, step: int) -> Frame:
        """The first tree alone; then each further tree alone, and the vote once it has joined."""
        member, has_joined = divmod(step + 1, 2) if step else (0, 0)
        measured, against = self.measures.value, self.sketch.training.data.yardstick.name
        if not has_joined:
            caption = (
                f"Tree {member + 1} of {self.count} on its own has {counted(self.leaves[member], 'leaf', 'leaves')}"
            )
            caption += f" and an accuracy of {percent(measured.alone[member])}." if measured else "."
            return self._frame(caption, GROW, member, member + 1, member)
        caption = f"The vote of the first {member + 1} trees."
        if measured:
            caption += f" It is right on {percent(measured.together[member])} of the {against}."
        if measured and member == self.count - 1:
            smallest = self.leaves.argmin()
            caption += (
                f" The smallest tree, with {counted(self.leaves[smallest], 'leaf', 'leaves')}, gets "
                f"{percent(measured.alone[smallest])}; the average is {percent(measured.alone.mean())}."
            )
        return self._frame(caption, ADD, 0, member + 1, member)

    def vote_phase(self, query: Array) -> Phase:
        def draw(_: int) -> Frame:
            names, votes = self.sketch.training.classes, self.forest.votes(query[None])[0]
            winner, voted = int(votes.argmax()), np.flatnonzero(votes).tolist()
            tie = ", the first of the tied classes" if (votes == votes.max()).sum() > 1 else ""
            count = f"At q = {place(query)} the {self.count} trees vote {tally(names, votes, 'for')}"
            frame = self._frame(f"{count}, so the query is classed as {names[winner]}{tie}.", ANSWER, 0, self.count)
            rows = tuple((names[label], f"{votes[label]:,}", percent(votes[label] / self.count)) for label in voted)
            table = Table("The vote", ("Class", "Trees", "Share"), rows, lit=(voted.index(winner),), weight=0.8)
            offered = sorted({*voted, 0, len(names) - 1})
            question = (
                Question(
                    "The trees vote on the query. What is the answer? A tie goes to the first class.",
                    tuple(names[label] for label in offered),
                    offered.index(winner),
                    givens=(Table("The vote", table.header[:2], tuple(row[:2] for row in rows)),),
                )
                if len(names) > 1
                else None
            )
            return replace(frame, panels=(*frame.panels, table), question=question)

        return Phase(1, draw)
