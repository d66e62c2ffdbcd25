"""Multiedit (Devijver and Kittler 1980)."""

from dataclasses import dataclass

import numpy as np

from ...parameters import seed_field
from ...stage import Reduced, Training
from ...work import Work
from .passes import Editing, Editor, voters_field

PARTS = 3
QUIET_PASSES = 5
FEWEST = 5 * PARTS


@dataclass(frozen=True, kw_only=True)
class Multiedit(Editor):
    """Splits the points into three parts and classifies each by the next, until five passes delete nothing."""

    name = "edit-multiedit"
    title = "Multiedit"
    k: int = voters_field(1)
    seed: int = seed_field("the splits")

    def reduce(self, training: Training) -> Work[Reduced]:
        editing = Editing(training, self, self.k, self.seed)
        while editing.quiet_passes < QUIET_PASSES and (yield from editing.has_enough(FEWEST)):
            parts, marked = editing.shuffled_into(PARTS), []
            for number, part in enumerate(parts):
                marked.append((yield from editing.outvoted(part, by=parts[next_part(number)])))
            if not (yield from editing.delete(np.concatenate(marked))):
                break
        return editing.record


def next_part(number: int) -> int:
    return (number + 1) % PARTS
