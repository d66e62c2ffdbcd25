"""The steps of one kNN query."""

from collections.abc import Iterable
from typing import TypeVar

from ...arrays import Array, evenly
from ...geometry import spokes
from ...neighbours.knn import NeighbourVote
from ...stage import TOO_FAR
from ...words import counted, every, figure
from ..frame import Frame, Lines, Mark, Role, rings
from ..narrator import Narrator
from ..timeline import Phase
from .ballot import Ballot, tie_remark

CODE = (
    "measure d(q, x) for every point x",
    "sort by distance, then by row",
    "for each of the first k:",
    "    give its class {vote}",
    "if the nearest is too far: reject",
    "if classes tie: use the tie rule",
    "return the class with most votes",
)
VOTES = ("one vote", "a vote of 1/d", "a vote of 1/d²")
MOST_SPOKES = 400
Voting = TypeVar("Voting", bound=NeighbourVote)


class VoteNarrator(Narrator[Voting]):
    def resting(self) -> Iterable[Phase]:
        k = self.record.k
        rule = "the class of the nearest" if k == 1 else f"the vote of the {k} nearest"
        caption = f"Every place takes {rule} of {counted(len(self.training), 'point')}."
        caption = caption if len(self.training) > 1 else "Every place takes the class of the only point."
        return [Phase(1, lambda _: Frame(caption, backdrop=self.sketch.backdrop(self.record)))]


class KnnNarrator(VoteNarrator[NeighbourVote]):
    def answering(self, query: Array) -> Iterable[Phase]:
        ballot = Ballot(self.record, self.sketch, query)
        return [Phase(ballot.k + 3, lambda step: self._step(ballot, step), lambda: (0, 2, ballot.k + 1))]

    def _step(self, ballot: Ballot, step: int) -> Frame:
        sketch, k, count, power = self.sketch, ballot.k, len(self.training), self.record.rule.power
        voters, question, ranking = min(max(step - 1, 0), k), None, ballot.ranking
        marks: tuple[Mark, ...]
        spoilers: tuple[str | Mark, ...] = ()
        if step == 0:
            line, caption = (
                0,
                f"Measure the distance from {sketch.where(ballot.query)} to {every(count, 'point')}.",
            )
            marks = (Lines(spokes(ballot.at, sketch.at(evenly(count, MOST_SPOKES))), Role.CONTEXT),)
        elif step == 1:
            nearest = f"{sketch.named(ranking.rows[0])}, {figure(ballot.distances[0])} away"
            line, caption = 1, f"Sort the distances. The nearest is {nearest}.{tie_remark(sketch, ranking, 0)}"
            marks = (Lines(spokes(ballot.at, sketch.at(ranking.rows)), Role.CONTEXT),)
            question, spoilers = ballot.which_is_next(0), (*marks, tie_remark(sketch, ranking, 0))
            marks += (rings(sketch.at(ranking.rows[0]), Role.ACTIVE),)
        elif step <= k + 1:
            rank, arrival = voters - 1, ranking.rows[voters - 1]
            weight = f", with a weight of {figure(ballot.weight(rank))}" if power else ""
            tally, tie = f" Votes so far: {ballot.tally(voters)}.", tie_remark(sketch, ranking, rank)
            where = f"{figure(ballot.distances[rank])} away{weight}"
            line, caption = 3, f"Neighbour {voters} of {k} is {sketch.named(arrival)}, {where}.{tally}{tie}"
            marks = (*ballot.marks(voters), rings(sketch.at(arrival), Role.ACTIVE))
            question, spoilers = ballot.which_is_next(rank) if rank else None, (tally, tie if voters < k else "")
        else:
            line = 4 if ballot.code == TOO_FAR else 5 if len(ballot.leaders) > 1 else 6
            caption, marks, question = ballot.verdict, ballot.marks(k), ballot.question()
        tables, is_counting = (ballot.table(voters, ranking),) if step else (), 0 < step <= k + 1
        return Frame(
            caption,
            code=tuple(text.format(vote=VOTES[power]) for text in CODE),
            line=line,
            counters=(("Distances", f"{count:,}"),),
            marks=marks + ballot.limit_marks(),
            backdrop=sketch.backdrop(self.record),
            panels=tables,
            spoilers=spoilers + tables if is_counting else (),
            stand_ins=(ballot.so_far(max(voters, 1)),) if is_counting else (),
            question=question,
            close_up=ballot.close_up if step else None,
        )
