"""The steps of a forest or committee: each member, the vote as they join, and a query's ballot."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..geometry import extent_around
from ..narration.charts import cursor, from_zero, level, pairs
from ..narration.frame import Backdrop, Chart, Dots, Frame, Lines, Role, rings
from ..narration.later import Later
from ..narration.timeline import Phase
from ..words import counted, percent, place, tally
from ..work import Progress, Work

if TYPE_CHECKING:
    from .forest import Forest

CODE = ("for each tree:", "  grow it on all the points", "  add its vote", "answer with the most votes")
MOST_CHECKED = 20_000


@dataclass(frozen=True, eq=False)
class Accuracies:
    alone: Array
    together: Array
    """Of the vote of the first one, two, three … trees."""


def _accuracies(forest: "Forest") -> Work[Accuracies]:
    against = forest.training.data.yardstick
    points, truth = against.points[:MOST_CHECKED], against.labels[:MOST_CHECKED]
    votes, alone, together = np.zeros((forest.nodes.classes, len(points)), np.int16), [], []
    for member in range(len(forest.trees)):
        yield Progress(member / len(forest.trees))
        labels = forest.part(slice(member, member + 1)).label(points)
        votes[labels, np.arange(len(points))] += 1
        alone.append(np.count_nonzero(labels == truth))
        together.append(np.count_nonzero(votes.argmax(axis=0) == truth))
    return Accuracies(np.array(alone) / max(len(points), 1), np.array(together) / max(len(points), 1))


class Committee:
    def __init__(self, forest: "Forest") -> None:
        self.forest = forest
        self.leaves = np.array([tree.leaves for tree in forest.trees])
        self.accuracies = Later(lambda: _accuracies(forest))

    def _charts(self, measured: Accuracies, member: int | None) -> tuple[Chart, Chart]:
        name = self.forest.training.data.yardstick.name
        members, smallest = pairs(self.leaves, 100 * measured.alone), int(self.leaves.argmin())
        vote = 100 * measured.together[-1]
        extent = extent_around(np.vstack([members, (members[0, 0] - 1, vote), (members[0, 0] + 1, vote - 0.1)]))
        marks = (
            level(extent, vote, Role.BEST, "vote"),
            Dots(members, Role.CANDIDATE, size=0.8, name="tree"),
            rings(members[smallest], Role.WRONG, "smallest"),
            rings(members[[] if member is None else [member]], Role.ACTIVE, "this step", size=2.6),
        )
        joined = np.arange(1, len(members) + 1)
        errors = 100 * (1 - measured.together)
        course = from_zero(1, len(members), errors.max())
        course_marks = (
            Lines(pairs(joined, errors), Role.BEST),
            cursor(course, joined[-1 if member is None else member]),
        )
        return (
            Chart(f"Size and accuracy on the {name}", marks, extent, "leaves", "accuracy %", whole_x=True),
            Chart("Error of the vote", course_marks, course, "trees", "error %", whole_x=True),
        )

    def charted(self, frame: Frame, member: int | None = None) -> Frame:
        measured = self.accuracies.value
        panels = self._charts(measured, member) if measured else ()
        return replace(frame, code=CODE, panels=frame.panels + panels, awaits=self.accuracies.pending)

    def joining_phase(self) -> Phase:
        forest, count = self.forest, len(self.forest.trees)
        part = lru_cache(maxsize=4)(lambda first, after: forest.part(slice(first, after)))

        def draw(step: int) -> Frame:
            # The first tree alone; then each further tree alone, and the vote once it has joined.
            member, has_joined = divmod(step + 1, 2) if step else (0, 0)
            measured, against = self.accuracies.value, forest.training.data.yardstick.name
            if has_joined:
                caption = f"The vote of the first {member + 1} trees."
                if measured:
                    caption += f" It is right on {percent(measured.together[member])} of the {against}."
                if measured and member == count - 1:
                    smallest = self.leaves.argmin()
                    caption += (
                        f" The smallest tree, with {counted(self.leaves[smallest], 'leaf', 'leaves')}, gets "
                        f"{percent(measured.alone[smallest])}; the average is {percent(measured.alone.mean())}."
                    )
                regions = forest if member == count - 1 else part(0, member + 1)
            else:
                caption = (
                    f"Tree {member + 1} of {count} on its own has {counted(self.leaves[member], 'leaf', 'leaves')}"
                )
                caption += f" and is right on {percent(measured.alone[member])}." if measured else "."
                regions = part(member, member + 1)
            counters = (("Trees", f"{member + 1} of {count}"),)
            return self.charted(
                Frame(caption, line=1 + has_joined, counters=counters, backdrop=Backdrop(regions)), member
            )

        return Phase(2 * count - 1, draw, lambda: [0, *(2 * (size - 1) for size in (3, 10, 30, 100) if size < count)])

    def vote_phase(self, query: Array) -> Phase:
        forest = self.forest

        def draw(_: int) -> Frame:
            names = forest.training.classes
            votes = np.bincount(forest.nodes.ballots(query[None])[:, 0], minlength=len(names))
            tie = ", the first of the tied classes" if (votes == votes.max()).sum() > 1 else ""
            caption = (
                f"At q = {place(query)} the {len(forest.trees)} trees vote {tally(names, votes, 'for')}, "
                f"so the query is classed as {names[votes.argmax()]}{tie}."
            )
            return self.charted(Frame(caption, line=3, backdrop=Backdrop(forest)))

        return Phase(1, draw)
