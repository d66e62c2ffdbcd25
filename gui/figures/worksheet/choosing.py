"""Which of a timeline's questions go on the worksheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from algorithms.arrays import evenly
from algorithms.errors import InputError
from algorithms.narration.frame import Frame
from algorithms.narration.timeline import Timeline
from algorithms.work import Progress, Work, quietly

from ...document.model import Document
from ...document.outcome import Outcome
from ...document.practice import can_practise

MOST_POINTS, MOST_FEATURES, MOST_QUESTIONS, MOST_ALIKE = 40, 4, 12, 5
STEPS_READ = 150
"""Of a long timeline: so many from its start, and as many again spread over it."""
Item = TypeVar("Item")


def _check_workable(document: Document) -> None:
    data = document.data
    if not can_practise(document):
        raise InputError("this view has no questions; make the worksheet from the pipeline's steps")
    if document.mode in document.views:
        return
    if len(data) > MOST_POINTS:
        raise InputError(
            f"{len(data):,} points are too many to work by hand; a worksheet takes at most {MOST_POINTS}. "
            "Use a sample of about 12, or click points onto the grid with View > Snap to the Grid"
        )
    if len(data.features) > MOST_FEATURES:
        raise InputError(
            f"{len(data.features):,} features are too many to work by hand; a worksheet takes at most "
            f"{MOST_FEATURES}. Keep two with “Only these two features”, or with --features"
        )


def _steps_to_read(timeline: Timeline) -> list[int]:
    count = timeline.last + 1
    openings = (range(first, min(first + STEPS_READ // 3, count)) for first, _ in timeline.stages)
    ending = range(max(count - STEPS_READ // 3, 0), count)
    return sorted({*range(min(STEPS_READ, count)), *evenly(count, STEPS_READ).tolist(), *ending, *chain(*openings)})


def _in_turn(groups: Iterable[Iterable[Item]]) -> list[Item]:
    return [item for item in chain(*zip_longest(*groups)) if item is not None]


def _some_of(frames: dict[int, Frame], count: int) -> list[int]:
    """The earliest, which need the least work before them. Of questions with the same choices, a scattered few with
    each answer, so that neither a gap in their order nor a run of answers is a hint."""
    questions = {step: frame.question for step, frame in frames.items() if frame.question}
    if len({question.choices for question in questions.values()}) > 1:
        return list(frames)[:count]
    by_answer = defaultdict[int, list[int]](list)
    for step, question in questions.items():
        by_answer[question.answer].append(step)
    shuffle = np.random.default_rng(0).permutation
    return _in_turn(shuffle(steps[:MOST_QUESTIONS]).tolist() for steps in by_answer.values())[:count]


def chosen_steps(outcome: Outcome) -> Work[dict[int, Frame]]:
    """In order. Each line of pseudocode gets its turn, so that the questions vary."""
    _check_workable(outcome.document)
    if outcome.run.refusal:
        raise InputError(outcome.run.refusal)
    timeline = outcome.run.timeline
    kinds, steps = defaultdict[object, dict[int, Frame]](dict), _steps_to_read(timeline)
    for done, step in enumerate(steps):
        yield (share := Progress(done / len(steps) / 2))
        frame = yield from quietly(timeline.full_frame(step, charts=False), share)
        if frame.question and frame.question.on_paper is not None:
            kinds[frame.code, frame.line][step] = frame
    if not kinds:
        is_lacking = outcome.document.query is None and outcome.document.mode not in outcome.document.views
        advice = "place a query (with the Query tool, or --query)" if is_lacking else "try other points or settings"
        raise InputError(f"these steps have no decision to ask about; {advice}")
    turns = _in_turn([kind] * min(len(frames), MOST_ALIKE) for kind, frames in kinds.items())
    shares = Counter(turns[:MOST_QUESTIONS])
    chosen = {step: kinds[kind][step] for kind, count in shares.items() for step in _some_of(kinds[kind], count)}
    return dict(sorted(chosen.items()))
