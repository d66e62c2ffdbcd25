"""One query's neighbours and their vote, as kNN and every search tell it."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ...arrays import Array
from ...geometry import Extent, spokes
from ...neighbours.best import Best
from ...neighbours.knn import NeighbourVote
from ...neighbours.metrics import METRICS, distance_of
from ...neighbours.vote import LEVEL, NEAREST, REJECT
from ...stage import TIE, TOO_FAR
from ...words import counted, figure, figures_apart, listed, tally
from ..frame import Areas, Lines, Mark, Question, Role, Table, rings
from ..questions import CHOICES, MOST_COORDINATES, close_up, ordinal, to_measure, which_point
from ..sketch import Sketch

MOST_ROWS = 40
RUNNERS_UP = 3
MOST_LETTERS = 32
"""In the names of a table's columns. With more, the coordinates make way for the vote."""
MOST_TALLIES, MOST_COUNTED, MOST_CLASSES_OFFERED = 4, 12, 5


def distances_of(sketch: Sketch, keys: Array, metric: float = 2.0) -> Array:
    """As the user knows them."""
    return sketch.length([distance_of(key, metric) for key in keys.tolist()])


def tie_remark(sketch: Sketch, ranked: Best, rank: int) -> str:
    """Says so if the point at a rank is only ahead of the next by its row."""
    if rank + 1 >= len(ranked.rows) or ranked.keys[rank] != ranked.keys[rank + 1]:
        return ""
    first, second = sketch.training.rows[ranked.rows[rank : rank + 2]]
    return f" Points {first} and {second} are at equal distances, so the earlier row, {first}, comes first."


class Ballot:
    def __init__(self, model: NeighbourVote, sketch: Sketch, query: Array) -> None:
        self.model, self.sketch, self.query, self.training = model, sketch, query, model.training
        self.at, self.measured = sketch.plane.project(query), model.training.units.measure(query[None])
        neighbours, computed, _, codes = model.poll(query[None])
        self.found, self.computed, self.code = Best(*(each[0] for each in neighbours)), int(computed[0]), int(codes[0])
        self.k, self.distances = model.k, distances_of(sketch, self.found.keys, model.rule.metric)
        self.votes, self.marks = cache(self._votes), cache(self._marks)

    @cached_property
    def ranking(self) -> Best:
        """The truly nearest points: as many as vote, and some runners-up."""
        return Best(*(each[0] for each in self.model.index.nearest(self.measured, self.k + RUNNERS_UP)))

    def _votes(self, voters: int) -> Array:
        """Of the first few, in votes or in units of 1/d or 1/d²."""
        first = Best(*(each[None, :voters].copy() for each in self.found))
        votes, nearest = self.model.vote(first, self.query[None])[0][0], self.distances[0]
        return votes / nearest**self.model.rule.power if nearest else votes

    def weight(self, rank: int) -> float:
        nearest, distance = self.distances[0], self.distances[rank]
        return 1 / distance**self.model.rule.power if nearest else float(not distance)

    def tally(self, voters: int) -> str:
        votes = self.votes(voters)
        if not self.model.rule.power:
            return tally(self.training.classes, votes.astype(int), "for")
        order = [label for label in np.argsort(-votes, kind="stable") if votes[label]][:4]
        level = [votes[order[0]] if votes[label] >= LEVEL * votes[order[0]] else votes[label] for label in order]
        texts = zip(figures_apart(*level), order, strict=True)
        return ", ".join(f"{text} for {self.training.classes[label]}" for text, label in texts)

    def table(self, voters: int, shown: Best | None = None) -> Table:
        """The nearest points in order, with each class's tally after each of the first `voters`."""
        training, sketch, shown = self.training, self.sketch, shown or self.found
        first = max(0, voters - MOST_ROWS + 5) if len(shown.rows) > MOST_ROWS else 0
        positions, keys = (each[first : first + MOST_ROWS] for each in shown)
        distances = figures_apart(*distances_of(sketch, keys, self.model.rule.metric))
        totals, power = self.votes(self.k), self.model.rule.power
        tallied = sorted(label for label in np.argsort(-totals, kind="stable")[:MOST_TALLIES] if totals[label])
        tallied = [*range(len(totals))] if len(totals) <= 3 else tallied
        letters = len("".join([*sketch.features, *(training.data.classes[label] for label in tallied)]))
        has_room = len(sketch.features) <= MOST_COORDINATES and not power and letters <= MOST_LETTERS
        features = sketch.features if has_room else ()
        rows = []
        for rank, (position, distance) in enumerate(zip(positions, distances, strict=True), start=first):
            counted_so_far = [""] * (len(tallied) + bool(power))
            if rank < voters:
                counted_so_far = list(map(figure, [self.weight(rank)] * bool(power) + [*self.votes(rank + 1)[tallied]]))
            name = training.data.classes[training.labels[position]]
            where = sketch.coordinates(training.given[position]) if features else ()
            rows.append((str(training.rows[position]), *where, distance, name, *counted_so_far))
        weight = [("1/d", "1/d²")[power - 1]] if power else []
        header = ("Point", *features, "d", "Class", *weight, *(training.data.classes[label] for label in tallied))
        lit = tuple(range(min(voters - first, len(rows))))
        return Table(f"Nearest to {sketch.where(self.query)}", header, tuple(rows), lit, min(1, (len(rows) + 2) / 8))

    def ball(self, radius: float) -> Array:
        """For a radius in the method's units."""
        return self.sketch.ball_round(self.query, radius, self.model.rule.metric)

    @property
    def close_up(self) -> Extent | None:
        """With the runners-up, since one near point is easy to see without an inset."""
        return close_up(self.ball(distance_of(self.ranking.keys[-1], self.model.rule.metric)))

    def _marks(self, voters: int) -> tuple[Mark, ...]:
        """Among many features the ball covers most of the plane, so only its outline is drawn."""
        ends = self.sketch.at(self.found.rows[:voters])
        ball = self.ball(distance_of(self.found.keys[voters - 1], self.model.rule.metric))
        return (
            *[Areas(ball, Role.CANDIDATE)] * self.sketch.plane.is_everything,
            Lines(ball, Role.CANDIDATE),
            Lines(spokes(self.at, ends), Role.CANDIDATE),
            rings(ends, Role.CANDIDATE, "neighbour"),
        )

    def limit_marks(self) -> tuple[Mark, ...]:
        if not self.model.rule.limit < 1e150:
            return ()
        return (Lines(self.ball(self.model.rule.limit), Role.WRONG, dashed=True, name="reject distance"),)

    @cached_property
    def leaders(self) -> Array:
        votes = self.votes(self.k)
        return np.flatnonzero(votes >= LEVEL * votes.max())

    @property
    def verdict(self) -> str:
        """With a remark if the last place was decided by row."""
        is_true = np.array_equal(self.found.rows, self.ranking.rows[: self.k])
        remark = tie_remark(self.sketch, self.ranking, self.k - 1) if is_true and self.code != TOO_FAR else ""
        return self._outcome() + remark

    def _outcome(self) -> str:
        names, code = self.training.classes, self.code
        if code == TOO_FAR:
            nearest, limit = figures_apart(self.distances[0], self.sketch.length(self.model.rule.limit).item())
            return f"Rejected as too far: the nearest point is {nearest} away, beyond the limit of {limit}."
        if self.k == 1:
            nearest = self.sketch.named(self.found.rows[0])
            return f"The query takes the class of {nearest}, {figure(self.distances[0])} away: {names[code]}."
        if len(self.leaders) == 1:
            return f"The votes are {self.tally(self.k)}, so the query is classed as {names[code]}."
        top = self.votes(self.k).max()
        each = f"a weight of {figure(top)}" if self.model.rule.power else counted(int(top), "vote")
        tie = f"{listed(names[label] for label in self.leaders)} tie with {each} each"
        if code == TIE:
            return f"{tie}, so the query is rejected."
        how = "is chosen at random"
        if self.model.rule.ties == NEAREST:
            labels = self.training.labels[self.found.rows]
            keys = [self.found.keys[labels == label][0] for label in self.leaders]
            is_level = keys.count(min(keys)) > 1
            how = "has the nearest point" + (" (at equal distances, the earlier row comes first)" if is_level else "")
        return f"{tie}. {names[code]} {how}, so the query is classed as {names[code]}."

    def so_far(self, count: int) -> Table:
        """The first few neighbours, with no tally and nothing of those to come."""
        training, first = self.training, max(count - MOST_COUNTED, 0)
        rows = tuple(
            (str(training.rows[position]), distance, training.data.classes[training.labels[position]])
            for position, distance in zip(
                self.found.rows[first:count], figures_apart(*self.distances[first:count]), strict=True
            )
        )
        return Table(f"Nearest to {self.sketch.where(self.query)}", ("Point", "d", "Class"), rows)

    def which_is_next(self, rank: int) -> Question | None:
        options, sketch, metric = self.ranking.rows[rank : rank + CHOICES], self.sketch, self.model.rule.metric
        if len(options) < 2:
            return None
        name = next(name for name, power in METRICS.items() if power == metric)
        nearest = "nearest to q" + f" by {name.capitalize()} distance" * (name != "euclidean")
        marks = (*(self.marks(rank) if rank else ()), *self.limit_marks())
        question = which_point(
            sketch, f"Which point is the {'next ' * bool(rank)}{nearest}?", options, options[0], marks
        )
        return replace(
            question,
            givens=(
                to_measure(
                    sketch, f"The choices, and {sketch.where(self.query)}", options, {"q": self.measured}, metric
                ),
            ),
            close_up=close_up(self.at, sketch.at(options)),
            on_paper=f"Which point is the {f'{ordinal(rank + 1)} ' * bool(rank)}{nearest}?",
        )

    @property
    def _rules(self) -> str:
        rule, sentences = self.model.rule, []
        if self.k > 1:
            sentences += [f"A vote has the weight {('1/d', '1/d²')[rule.power - 1]}."] * bool(rule.power)
            sentences += {REJECT: ["A tie is rejected."], NEAREST: ["A tie goes to the nearest."]}.get(rule.ties, [])
        if self.limit_marks():
            sentences.append(f"The reject distance is {self.sketch.distance(rule.limit)}.")
        return "".join(f" {each}" for each in sentences)

    def question(self) -> Question | None:
        """A random draw cannot be predicted. Many votes come already counted."""
        if len(self.leaders) > 1 and self.code >= 0 and self.model.rule.ties != NEAREST:
            return None
        names, votes, given = self.training.data.classes, self.votes(self.k), self.so_far(self.k)
        if self.k > MOST_COUNTED:
            voted = np.flatnonzero(votes)
            nearest = (figure(self.distances[self.training.labels[self.found.rows] == each][0]) for each in voted)
            rows = zip((names[each] for each in voted), figures_apart(*votes[voted]), nearest, strict=True)
            given = Table("The votes", ("Class", "Votes", "Nearest d"), tuple(rows))
        offered = sorted({*np.argsort(-votes, kind="stable")[:MOST_CLASSES_OFFERED].tolist(), max(self.code, 0)})
        return Question(
            f"What does the vote say?{self._rules}",
            (*(names[label] for label in offered), "rejected"),
            offered.index(self.code) if self.code >= 0 else len(offered),
            marks=self.marks(self.k) + self.limit_marks(),
            givens=(given,),
            on_paper=f"With k = {self.k}, what class is q given?{self._rules}",
        )
