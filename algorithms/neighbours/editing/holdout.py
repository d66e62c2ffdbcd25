"""Holdout editing (Devijver and Kittler 1982)."""

from dataclasses import dataclass

from ...parameters import seed_field, whole
from ...stage import Reduced, Training
from ...work import Work
from .passes import Editing, Editor, voters_field


@dataclass(frozen=True, kw_only=True)
class Holdout(Editor):
    """Splits the points in two, and keeps those of the second half that the first half classifies correctly.

    Each further round splits the survivors afresh.
    """

    name = "edit-holdout"
    title = "Holdout editing"
    k: int = voters_field(1)
    rounds: int = whole(1, "Rounds", "How many times to split and edit.", 1, 100, usual=(1, 6))
    seed: int = seed_field("the splits")

    def reduce(self, training: Training) -> Work[Reduced]:
        editing = Editing(training, self, self.k, self.seed)
        for _ in range(self.rounds):
            if not (yield from editing.has_enough()):
                break
            second, first = editing.shuffled_into(2)  # of an odd number, part 2 gets the extra point
            marked = yield from editing.outvoted(second, by=first)
            if not (yield from editing.delete(marked, untested=first)):
                break
        return editing.record
