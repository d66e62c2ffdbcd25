"""The steps of one kNN query."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, evenly
from ..geometry import UNSCALED, spokes
from ..narration.frame import Areas, Backdrop, Frame, Lines, Mark, Role, Table, rings
from ..narration.timeline import Phase
from ..stage import TIE, TOO_FAR
from ..words import counted, figure, figures_apart, listed, place, tally
from .index import scan

if TYPE_CHECKING:
    from .knn import NeighbourVote

CODE = (
    "measure d(q, x) for every point x",
    "sort by distance, then by row",
    "for each of the first k:",
    "    give its class one vote",
    "if the nearest is too far: reject",
    "if the top vote is shared: tie rule",
    "answer with the most votes",
)
MOST_SPOKES = 400
MOST_ROWS = 40
RUNNERS_UP = 3


@dataclass(frozen=True, eq=False)
class Ballot:
    """One query's neighbours and verdict."""

    model: "NeighbourVote"
    query: Array
    found: Array
    label: int

    @cached_property
    def distances(self) -> Array:
        return self.model.metric.distance(self.model.training.points[self.found], self.query)

    @property
    def where(self) -> str:
        scaled = self.model.training.scale is not UNSCALED
        return f"q = {place(self.query)}" + (" in z-scores" if scaled else "")

    @cached_property
    def ranking(self) -> Array:
        """The truly nearest points: as many as were found, and some runners-up."""
        return scan(self.model.training.points, self.query, len(self.found) + RUNNERS_UP, self.model.metric)

    def votes(self, voters: int) -> Array:
        training = self.model.training
        return np.bincount(training.labels[self.found[:voters]], minlength=len(training.classes))

    def tally(self, voters: int) -> str:
        return tally(self.model.training.classes, self.votes(voters), "for")

    def table(self, voters: int, shown: Array | None = None) -> Table:
        """The nearest points in order, with the running vote of the first `voters`."""
        training = self.model.training
        shown = self.found if shown is None else shown
        first = max(0, voters - MOST_ROWS + 5) if len(shown) > MOST_ROWS else 0
        rows = []
        for rank, position in enumerate(shown[first : first + MOST_ROWS], start=first):
            point, label = training.points[position], training.labels[position]
            distance = float(self.model.metric.distance(point, self.query))
            votes = str(self.votes(rank + 1)[label]) if rank < voters else ""
            name = training.data.classes[label]
            rows.append((str(training.rows[position]), *map(figure, (*point, distance)), name, votes))
        axes = ("x", "y") if training.scale is UNSCALED else ("z(x)", "z(y)")
        header = ("Point", *axes, "Distance", "Class", "Votes")
        return Table(
            f"Nearest to {self.where}",
            header,
            tuple(rows),
            tuple(range(min(voters - first, len(rows)))),
            min(1, (len(rows) + 2) / 8),
        )

    def rounding_remark(self, rank: int) -> str:
        """Where the order is not the one that working by hand would give."""
        training, pair = self.model.training, self.ranking[rank : rank + 2]
        if len(pair) < 2 or pair[0] < pair[1]:
            return ""
        first, second = self.model.metric.distance(training.points[pair], self.query)
        if second - first > 1e-14 * np.abs([*training.points[pair], self.query]).max():
            return ""
        winner, loser = training.rows[pair]
        return f" On paper, points {loser} and {winner} are equally near; in binary, {winner} is a hair nearer."

    def marks(self, voters: int) -> tuple[Mark, ...]:
        ends = self.model.training.points[self.found[:voters]]
        ball = self.model.metric.ball(self.query, self.distances[voters - 1])
        return (
            Areas(ball, Role.CANDIDATE),
            Lines(ball, Role.CANDIDATE),
            Lines(spokes(self.query, ends), Role.CANDIDATE),
            rings(ends, Role.CANDIDATE, "neighbour"),
        )

    def limit_marks(self) -> tuple[Mark, ...]:
        if self.model.reject_distance is None:
            return ()
        ball = self.model.metric.ball(self.query, self.model.reject_distance)
        return (Lines(ball, Role.WRONG, dashed=True, name="reject distance"),)

    @property
    def is_tied(self) -> bool:
        votes = self.votes(len(self.found))
        return bool((votes == votes.max()).sum() > 1)

    @property
    def verdict(self) -> str:
        names, votes = self.model.training.classes, self.votes(len(self.found))
        if self.label == TOO_FAR:
            nearest, limit = figures_apart(self.distances[0], self.model.reject_distance or 0)
            return f"Rejected as too far: the nearest point is {nearest} away, beyond the limit of {limit}."
        if len(self.found) == 1:
            nearest = self.model.training.named(self.found[0])
            return f"The query takes the class of {nearest}, {figure(self.distances[0])} away: {names[self.label]}."
        if not self.is_tied:
            return f"The votes are {self.tally(len(self.found))}, so the query is classed as {names[self.label]}."
        leaders = listed(names[label] for label in np.flatnonzero(votes == votes.max()))
        tie = f"{leaders} tie with {counted(votes.max(), 'vote')} each"
        if self.label == TIE:
            return f"{tie}, so the query is rejected."
        how = "has the nearest point" if self.model.rule.ties == "nearest" else "wins the random draw"
        return f"{tie}. {names[self.label]} {how}, so the query is classed as {names[self.label]}."


def knn_phase(ballot: Ballot) -> Phase:
    model, training, k = ballot.model, ballot.model.training, len(ballot.found)

    def draw(step: int) -> Frame:
        voters = min(max(step - 1, 0), k)
        marks: tuple[Mark, ...]
        if step == 0:
            line, caption = (
                0,
                f"Measure the distance from {ballot.where} to all {counted(len(training), 'point')}.",
            )
            ends = training.points[evenly(len(training), MOST_SPOKES)]
            marks = (Lines(spokes(ballot.query, ends), Role.CONTEXT),)
        elif step == 1:
            nearest = training.named(ballot.found[0])
            line, caption = (
                1,
                f"Sort the distances. The nearest is {nearest}, {figure(ballot.distances[0])} away.",
            )
            marks = (Lines(spokes(ballot.query, training.points[ballot.ranking]), Role.CONTEXT),)
        elif step <= k + 1:
            arrival = ballot.found[voters - 1]
            line = 3
            caption = (
                f"Neighbour {voters} of {k} is {training.named(arrival)}, "
                f"{figure(ballot.distances[voters - 1])} away. Votes so far: {ballot.tally(voters)}."
                f"{ballot.rounding_remark(voters - 1)}"
            )
            marks = (*ballot.marks(voters), rings(training.points[arrival], Role.ACTIVE))
        else:
            line = 4 if ballot.label == TOO_FAR else 5 if ballot.is_tied else 6
            caption, marks = ballot.verdict + ballot.rounding_remark(k - 1), ballot.marks(k)
        return Frame(
            caption,
            code=CODE,
            line=line,
            counters=(("Distances", f"{len(training):,}"),),
            marks=marks + ballot.limit_marks(),
            backdrop=Backdrop(model),
            panels=(ballot.table(voters, ballot.ranking),) if step else (),
        )

    return Phase(k + 3, draw, lambda: (0, 2, k + 1))
