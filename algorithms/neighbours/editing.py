"""Editing: delete the points that their neighbours would misclassify.

Every pass judges its points against an unchanged set, and then deletes the condemned together.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from ..arrays import Array
from ..parameters import choice, seed_field, whole
from ..stage import Reducer, Training
from ..words import counted
from ..work import Note, Progress, Work
from . import editing_steps as story
from .editing_steps import Hearing, Pass, Story, pass_phase
from .index import NeighbourIndex
from .knn import k_field
from .knn_map import batch_for
from .reduction import erased_classes
from .voting import count_votes

BLOCKS = 3
QUIET_PASSES = 5
FEWEST_FOR_MULTIEDIT = 5 * BLOCKS


def judges_field(default: int) -> Any:
    return k_field(default, "How many neighbours judge each point.")


@dataclass(frozen=True, kw_only=True)
class Editor(Reducer):
    family = "Editing"


@dataclass(frozen=True, kw_only=True)
class Holdout(Editor):
    """Splits the points in two, and keeps those of the second half that the first half classifies correctly.

    Devijver and Kittler 1982. Each further round splits the survivors afresh.
    """

    name = "edit-holdout"
    title = "Holdout editing"
    k: int = judges_field(1)
    rounds: int = whole(1, "Rounds", "How many times to split and edit.", 1, 100, usual=(1, 6))
    seed: int = seed_field("the splits")

    def reduce(self, training: Training) -> Work[Array]:
        rng = np.random.default_rng(self.seed)
        editing = Editing(training, self.k, story.HOLDOUT)
        for _ in range(self.rounds):
            if (yield from editing.is_too_small()):
                break
            second, first = editing.shuffled_into(2, rng)
            hearing = yield from editing.hear(second, first)
            if not (yield from editing.delete([hearing], parts=(first, second))):
                break
        return editing.alive


@dataclass(frozen=True, kw_only=True)
class Multiedit(Editor):
    """Splits the points into three blocks that judge each other in a circle, until five passes delete nothing.

    Devijver and Kittler 1980.
    """

    name = "edit-multiedit"
    title = "Multiedit"
    k: int = judges_field(1)
    seed: int = seed_field("the splits")

    def reduce(self, training: Training) -> Work[Array]:
        rng = np.random.default_rng(self.seed)
        editing = Editing(training, self.k, story.MULTIEDIT)
        while editing.quiet_passes < QUIET_PASSES:
            if (yield from editing.is_too_small(FEWEST_FOR_MULTIEDIT)):
                break
            blocks = editing.shuffled_into(BLOCKS, rng)
            hearings = []
            for block, following in zip(blocks, blocks[1:] + blocks[:1], strict=True):
                hearings.append((yield from editing.hear(block, following)))
            if not (yield from editing.delete(hearings, parts=tuple(blocks))):
                break
        return editing.alive


@dataclass(frozen=True, kw_only=True)
class Wilson(Editor):
    """Deletes every point that its k nearest neighbours outvote.

    Wilson 1972; the repeated and all-k variants are Tomek's, 1976.
    """

    name = "edit-wilson"
    title = "Wilson editing"
    k: int = judges_field(3)
    variant: str = choice(
        "Variant",
        "One pass; passes until nothing changes; or one pass that tries every jury size from 1 to k.",
        *("once", "repeated", "all-k"),
    )

    def reduce(self, training: Training) -> Work[Array]:
        editing = Editing(training, self.k, story.WILSON[self.variant])
        while not (yield from editing.is_too_small()):
            hearing = yield from editing.hear(editing.alive, every_size=self.variant == "all-k")
            deleted = yield from editing.delete([hearing])
            if not deleted or editing.quiet_passes or self.variant != "repeated":
                break
        return editing.alive


@dataclass(frozen=True, kw_only=True)
class Tomek(Editor):
    """Deletes both points of every pair that are each other's nearest and differ in class.

    Tomek 1976.
    """

    name = "edit-tomek"
    title = "Tomek links"

    def reduce(self, training: Training) -> Work[Array]:
        editing = Editing(training, 1, story.TOMEK)
        if not (yield from editing.is_too_small()):
            everyone = editing.alive
            hearing = yield from editing.hear(everyone)
            nearest = hearing.judges[:, 0]
            linked = hearing.condemned & (nearest[nearest] == everyone)
            yield from editing.delete([Hearing(everyone, hearing.judges, linked)])
        return editing.alive


class Editing:
    """The survivors so far, and the two halves of a pass: hearing and deleting."""

    def __init__(self, training: Training, k: int, told_as: Story) -> None:
        self.training = training
        self.k = k
        self.story = told_as
        self.alive: Array = np.arange(len(training), dtype=np.int32)  # every pass keeps several such lists
        self.quiet_passes = 0
        self._numbers = count(1)

    def is_too_small(self, fewest: int = 2) -> Work[bool]:
        if len(self.alive) < fewest:
            yield Note(f"stopped with {counted(len(self.alive), 'point')}, as a pass needs at least {fewest}.")
        return len(self.alive) < fewest

    def shuffled_into(self, parts: int, rng: np.random.Generator) -> list[Array]:
        # Each part is sorted again because equal distances go to the lower row.
        return [np.sort(part) for part in np.array_split(rng.permutation(self.alive), parts)]

    def hear(self, defendants: Array, bench: Array | None = None, every_size: bool = False) -> Work[Hearing]:
        """Tries points before their nearest on the bench; with no bench, before each other."""
        points, labels = self.training.points, self.training.labels
        pool = defendants if bench is None else bench
        index = NeighbourIndex(points.take(pool, axis=0), self.k)
        size = min(self.k, len(pool) - (bench is None))
        judges, condemned = np.empty((len(defendants), size), np.int32), np.zeros(len(defendants), bool)
        order = index.nearby_order() if bench is None else np.arange(len(defendants))
        for start in range(0, len(order), batch_for(size)):
            yield Progress(start / len(order))
            some = order[start : start + batch_for(size)]
            found = index.nearest_others(some) if bench is None else index.nearest(points[defendants[some]])
            judges[some] = found = pool.take(found)
            voters, own = labels.take(found), labels.take(defendants[some])
            votes = np.zeros((len(self.training.classes), len(some)), np.intp)
            for jury in np.split(voters, size if every_size else 1, axis=1):
                votes += count_votes(jury, len(votes))
                # Sharing the top vote is enough to stay.
                condemned[some] |= votes[own, np.arange(len(some))] < votes.max(axis=0)
        return Hearing(defendants, judges, condemned)

    def delete(self, hearings: list[Hearing], parts: tuple[Array, ...] = ()) -> Work[bool]:
        """Keeps the acquitted alone. Refuses, and returns False, if that would leave too few."""
        number = next(self._numbers)
        survivors = np.sort(np.concatenate([each.defendants[~each.condemned] for each in hearings]), kind="stable")
        is_quiet = len(survivors) == len(self.alive)
        refusal = ""
        if len(survivors) <= self.k and not is_quiet:
            left = counted(len(survivors), "point")
            refusal = f"pass {number} would leave {left}, no more than k = {self.k}, so editing stops before it."
            yield Note(refusal)
            survivors = self.alive
        erased = erased_classes(self.training, self.alive, survivors)
        if erased:
            yield Note(f"pass {number} erased {erased}.")
        record = Pass(self.training, number, self.alive, parts, hearings, survivors, erased, refusal)
        yield pass_phase(record, self.story)
        self.alive = survivors
        self.quiet_passes = self.quiet_passes + 1 if is_quiet else 0
        return not refusal
