"""What the editors share. A pass tests its points against an unchanged set, then deletes the marked ones together."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled_step
from ...stage import Reduced, Reducer, Training
from ...words import counted, listed
from ...work import Note, Work, in_parts
from ..best import Best
from ..index import NeighbourIndex
from ..knn import k_field

NEVER = 2**30


def voters_field(default: int) -> Any:
    return k_field(default, "How many neighbours vote on each point.")


@dataclass(frozen=True, kw_only=True)
class Editor(Reducer):
    family = "Editing"

    def too_few(self, left: int) -> str:
        """Words for so many points, which are not enough to go on with."""
        k = getattr(self, "k", None)
        return counted(left, "point") + (f", no more than k = {k}" if k else "")


class Pass(NamedTuple):
    tested: int
    shuffle: Any
    """The state of the generator before the shuffle. Parts are drawn again when needed, to keep the record small."""
    erased: str
    """The classes that lost their last point."""
    spared: Array | None
    """The marked points, if the pass was stopped because it would leave too few."""


@dataclass(frozen=True, eq=False)
class Edited(Reduced):
    editor: Editor
    k: int
    passes: list[Pass]
    gone_in: Array
    """The pass, counted from 1, in which each point was deleted; or NEVER."""

    def before(self, number: int) -> Array:
        return np.flatnonzero(self.gone_in >= number)

    def parts(self, number: int, count: int) -> list[Array]:
        rng = np.random.default_rng()
        rng.bit_generator.state = self.passes[number - 1].shuffle
        return _shuffled(self.before(number), count, rng)


def _shuffled(points: Array, parts: int, rng: np.random.Generator) -> list[Array]:
    # Each part is sorted again because equal distances go to the earlier row.
    return [np.sort(part) for part in np.array_split(rng.permutation(points), parts)]


class Voters:
    """Some of the points, ready to vote on any other."""

    def __init__(self, training: Training, members: Array) -> None:
        self.training, self.members = training, members
        self.index = NeighbourIndex(training.points.take(members, axis=0))

    def nearest(self, tested: Array, k: int) -> Best:
        """The tested points are all voters or none is. A point is left out by its row, so its copies still vote."""
        places = np.searchsorted(self.members, tested[:1]).clip(max=len(self.members) - 1)
        skip = np.searchsorted(self.members, tested) if (self.members[places] == tested[:1]).all() else None
        best = self.index.nearest(self.training.points.take(tested, axis=0), k, skip)
        return Best(self.members[best.rows], best.keys)


@compiled_step
def mark_outvoted(labels: Array, tested: Array, nearest: Array, every_k: bool, votes: Array, marks: Array) -> None:
    """A point's mark is how many neighbours it took to outvote it, or 0. Sharing the top vote is enough to stay."""
    for at in range(len(tested)):
        own, most, marks[at] = labels[tested[at]], 0, 0
        votes[:] = 0
        for k in range(1, nearest.shape[1] + 1):
            label = labels[nearest[at, k - 1]]
            votes[label] += 1
            most = max(most, votes[label])
            if (every_k or k == nearest.shape[1]) and votes[own] < most:
                marks[at] = k
                break


def marks_from(training: Training, tested: Array, nearest: Array, every_k: bool) -> Array:
    marks = np.empty(len(tested), np.int64)
    mark_outvoted(training.labels, tested, nearest, every_k, np.empty(len(training.classes), np.int64), marks)
    return marks


class Editing:
    """The survivors so far, and the moves that a pass is made of."""

    def __init__(self, training: Training, editor: Editor, k: int, seed: int = 0) -> None:
        self.training, self.editor, self.k = training, editor, k
        self.alive = np.arange(len(training))
        self.quiet_passes = 0
        self._rng, self._shuffle = np.random.default_rng(seed), None
        self._passes: list[Pass] = []
        self._gone_in = np.full(len(training), NEVER)

    @property
    def record(self) -> Edited:
        return Edited(self.alive, self.editor, self.k, self._passes, self._gone_in)

    def has_enough(self, fewest: int = 2) -> Work[bool]:
        if len(self.alive) < fewest:
            yield Note(f"stopped with {counted(len(self.alive), 'point')}, as a pass needs at least {fewest}.")
        return len(self.alive) >= fewest

    def shuffled_into(self, parts: int) -> list[Array]:
        self._shuffle = self._rng.bit_generator.state  # type: ignore[assignment]
        return _shuffled(self.alive, parts, self._rng)

    def outvoted(self, tested: Array, by: Array, every_k: bool = False) -> Work[Array]:
        """Those of the tested points that their k nearest among `by` outvote."""
        voters = Voters(self.training, by)
        tested = tested[voters.index.nearby_order()] if tested is by else tested
        marks = np.empty(len(tested), np.int64)

        def mark(part: slice) -> None:
            marks[part] = marks_from(self.training, tested[part], voters.nearest(tested[part], self.k).rows, every_k)

        yield from in_parts(mark, len(tested), voters.index.batch(self.k))
        return tested[marks > 0]

    def delete(self, marked: Array, untested: Array | None = None) -> Work[bool]:
        """Deletes the marked and the untested points. It stops, and returns False, if that would leave too few."""
        number, gone_in = len(self._passes) + 1, self._gone_in
        going = marked if untested is None else np.concatenate([marked, untested])
        tested, left = len(self.alive) - len(going) + len(marked), len(self.alive) - len(going)
        if len(going) and left <= self.k:
            self._passes.append(Pass(tested, self._shuffle, "", marked))
            yield Note(f"pass {number} would leave {self.editor.too_few(left)}, so editing stops before it.")
            return False
        gone_in[going] = number
        self.alive = self.alive[gone_in[self.alive] == NEVER]
        self.quiet_passes = 0 if len(going) else self.quiet_passes + 1
        self._passes.append(Pass(tested, self._shuffle, erased := self._erased_with(going), None))
        if erased:
            yield Note(f"pass {number} erased {erased}.")
        return True

    def _erased_with(self, gone: Array) -> str:
        labels, classes = self.training.labels, self.training.classes
        had, has = (np.bincount(labels[some], minlength=len(classes)) > 0 for some in (gone, self.alive))
        names = [classes[label] for label in np.flatnonzero(had & ~has)]
        return f"{'classes' if len(names) > 1 else 'class'} {listed(names)}" if names else ""
