"""The steps of one editing pass: the split, each point's trial, the deletion."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import circles, spokes
from ..narration.frame import Frame, Lines, Mark, Role, Table, crosses, rings
from ..narration.timeline import Phase
from ..stage import Training
from ..words import counted, figure, listed, tally
from .metrics import EUCLIDEAN
from .reduction import Survivors

PART_ROLES = (Role.CANDIDATE, Role.BEST, Role.REFERENCE)
KEY_TRIALS = 2


@dataclass(frozen=True, eq=False)
class Hearing:
    defendants: Array
    judges: Array
    """Positions shaped [defendant, k], nearest first."""
    condemned: Array


@dataclass(frozen=True, eq=False)
class Pass:
    training: Training
    number: int
    alive: Array
    parts: tuple[Array, ...]
    hearings: list[Hearing]
    survivors: Array
    erased: str
    refusal: str


@dataclass(frozen=True)
class Story:
    """How an editor is told. Its code has a line each for set-up, trial, verdict and deletion."""

    code: tuple[str, ...]
    opening: str
    reason: Callable[[Training, Hearing, int], str]


def _votes(training: Training, judges: Array) -> Array:
    return np.bincount(training.labels[judges], minlength=len(training.classes))


def _by_vote(training: Training, hearing: Hearing, trial: int, size: int | None = None) -> str:
    judges = hearing.judges[trial, :size]
    if len(judges) == 1:
        return f"its nearest judge is {training.named(judges[0])}"
    votes = _votes(training, judges)
    shared = (votes == votes.max()).sum() > 1 and not hearing.condemned[trial]
    reason = f"the votes of its {len(judges)} nearest are {tally(training.classes, votes, 'for')}"
    return reason + (", and a shared lead is enough" if shared else "")


def _by_every_vote(training: Training, hearing: Hearing, trial: int) -> str:
    own, most = training.labels[hearing.defendants[trial]], hearing.judges.shape[1]
    for size in range(1, most + 1):
        votes = _votes(training, hearing.judges[trial, :size])
        if votes[own] < votes.max():
            return _by_vote(training, hearing, trial, size)
    return f"no jury of 1 to {most} outvotes it"


def _by_link(training: Training, hearing: Hearing, trial: int) -> str:
    nearest = hearing.judges[trial, 0]
    reason = f"its nearest is {training.named(nearest)}"
    if training.labels[nearest] == training.labels[trial]:
        return f"{reason}, of the same class"
    if hearing.condemned[trial]:
        return f"{reason}, whose nearest it is in turn: a Tomek link"
    return f"{reason}, but that one's nearest is {training.named(hearing.judges[nearest, 0])}"


_MARK = "    if it is outvoted: mark it"
_WILSON = ("hold the set fixed", "for each point, find its k nearest", _MARK, "delete the marked points")
_AMONG_ALL = "each of the {total} is judged by its nearest neighbours. Nothing is deleted until all are heard."
HOLDOUT = Story(
    (
        "shuffle; split into parts 1 and 2",
        "classify each of part 2 by part 1",
        _MARK,
        "keep only part 2's unmarked points",
        "repeat for each round",
    ),
    "the {total} are shuffled into two parts of {sizes}. Part 1 will judge part 2.",
    _by_vote,
)
MULTIEDIT = Story(
    (
        "shuffle; split into three parts",
        "classify each part by the next",
        _MARK,
        "delete the marked points",
        "repeat until 5 passes delete none",
    ),
    "the {total} are shuffled into parts of {sizes}. Part 2 judges part 1, 3 judges 2, and 1 judges 3.",
    _by_vote,
)
WILSON = {
    "once": Story(_WILSON, _AMONG_ALL, _by_vote),
    "repeated": Story((*_WILSON, "repeat until a pass deletes none"), _AMONG_ALL, _by_vote),
    "all-k": Story((*_WILSON[:2], "    if any first j outvote it: mark it", _WILSON[3]), _AMONG_ALL, _by_every_vote),
}
TOMEK = Story(
    (_WILSON[0], "for each point, find its nearest", "    if mutual, of another class: mark", _WILSON[3]),
    "look among the {total} for pairs that are each other's nearest but differ in class.",
    _by_link,
)


def pass_phase(record: Pass, story: Story) -> Phase:
    training, points = record.training, record.training.points
    trials = sum(len(hearing.defendants) for hearing in record.hearings)
    survivors = Survivors(training, lambda done: record.survivors if done else record.alive)

    def marked(heard: int) -> Array:
        defendants = np.concatenate([hearing.defendants for hearing in record.hearings])[:heard]
        return defendants[np.concatenate([hearing.condemned for hearing in record.hearings])[:heard]]

    def opening() -> Frame:
        sizes = listed(f"{len(part):,}" for part in record.parts) if record.parts else ""
        caption = story.opening.format(total=counted(len(record.alive), "point"), sizes=sizes)
        marks = tuple(
            rings(points[part], PART_ROLES[place], f"part {place + 1}", size=1.7)
            for place, part in enumerate(record.parts)
        )
        return Frame(f"Pass {record.number}: {caption}", code=story.code, line=0, marks=marks)

    def trial(heard: int) -> Frame:
        place = heard - 1
        for hearing in record.hearings:
            if place < len(hearing.defendants):
                break
            place -= len(hearing.defendants)
        defendant, judges, guilty = hearing.defendants[place], hearing.judges[place], hearing.condemned[place]
        distances = EUCLIDEAN.distance(points[judges], points[defendant])
        verdict = "It is marked for deletion." if guilty else "It stays."
        condemned = marked(heard)
        marks: tuple[Mark, ...] = (
            Lines(circles(points[defendant], distances[-1]), Role.CANDIDATE),
            Lines(spokes(points[defendant], points[judges]), Role.CANDIDATE),
            rings(points[judges], Role.CANDIDATE, "judge"),
            crosses(points[condemned], name="marked"),
            rings(points[defendant], Role.ACTIVE, "on trial", size=2.6),
        )
        rows = tuple(
            (str(training.rows[judge]), figure(distance), training.data.classes[training.labels[judge]])
            for judge, distance in zip(judges[:40], distances, strict=False)
        )
        bench = [part for part in record.parts if judges[0] in part]
        return Frame(
            f"On trial is {training.named(defendant)}: {story.reason(training, hearing, place)}. {verdict}",
            code=story.code,
            line=2 if guilty else 1,
            counters=(("Pass", str(record.number)), ("Marked", f"{len(condemned):,}")),
            marks=marks,
            focus=training.mask(np.append(bench[0], defendant)) if bench else None,
            panels=(Table("Judges", ("Point", "Distance", "Class"), rows, weight=min(1, (len(rows) + 2) / 6.5)),),
        )

    def deletion() -> Frame:
        condemned, dropped = marked(trials), len(record.alive) - trials
        caption = f"Pass {record.number} deletes {counted(len(condemned), 'marked point')}"
        caption += f" and the {dropped:,} of part 1" if dropped else ""
        caption += f", leaving {len(record.survivors):,}."
        caption += f" That erases {record.erased}." if record.erased else ""
        if record.refusal:
            caption = record.refusal[0].upper() + record.refusal[1:]
        return Frame(caption, code=story.code, line=3, marks=(crosses(points[condemned], name="marked"),))

    def draw(step: int) -> Frame:
        if step > trials:
            return survivors.shown(deletion(), version=1)
        return survivors.shown(trial(step) if step else opening())

    def keys() -> list[int]:
        guilty = np.flatnonzero(np.concatenate([hearing.condemned for hearing in record.hearings]))
        return [0, *(guilty[:KEY_TRIALS] + 1)]

    return Phase(trials + 2, draw, keys)
