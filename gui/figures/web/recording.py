"""Draws the steps of a scene: as they are, as Practice shows them, and while their questions are open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from algorithms.narration.frame import Backdrop, Frame, Question
from algorithms.work import Progress, Work, quietly

from ...document import practice
from ...document.comparison import verdicts
from ...document.outcome import Outcome
from ...document.viewpoint import Viewpoint
from ..theme import DARK, LIGHT
from .palette import Palette
from .pictures import Pictures, Sight, Slots


class Asking(NamedTuple):
    question: Question
    slots: Slots


@dataclass(frozen=True)
class Step:
    number: int
    slots: Slots
    practice: Slots | None
    """None where Practice hides nothing."""
    asking: Asking | None


def _pieces(slots: Slots) -> Iterator[str]:
    return chain.from_iterable(slots.values())


def _is_unchanged(frame: Frame, original: Frame) -> bool:
    pairs = zip(vars(frame).values(), vars(original).values(), strict=True)
    return all(new is old or (isinstance(new, str | tuple | Backdrop) and new == old) for new, old in pairs)


class Recorder:
    def __init__(self, outcome: Outcome, palette: Palette) -> None:
        self.outcome, self.palette = outcome, palette
        self.document, self.timeline = outcome.document, outcome.run.timeline

    def _guarded(self, frame: Frame) -> Sight:
        return Sight(practice.bare(self.document), practice.compared(self.outcome, frame))

    def _practised(self, step: int, frame: Frame) -> Sight | None:
        hidden = practice.unspoilt(frame, self.document)
        is_alike = len(self.outcome.runs) == 1 and practice.bare(self.document) is self.document
        return (
            None if step == self.timeline.last or (is_alike and _is_unchanged(hidden, frame)) else self._guarded(hidden)
        )

    def _asked(self, step: int, frame: Frame, known: dict[int, Frame]) -> Work[Sight]:
        before = known.get(step - 1) or (yield from self.timeline.full_frame(step - 1))
        asked = self._guarded(practice.asking(before, frame, self.document))
        return asked._replace(places=frame.question.places if frame.question else None)

    def _draw(self, pictures: Pictures, sight: Sight) -> Work[Slots]:
        slots = yield from pictures.draw(sight, LIGHT)
        if not self.palette.knows(_pieces(slots)):
            self.palette.learn(_pieces(slots), _pieces((yield from pictures.draw(sight, DARK))))
        return slots

    def record(
        self, viewpoint: Viewpoint, steps: Sequence[int], has_text: bool, pieces: dict[str, str]
    ) -> Work[list[Step]]:
        """`pieces` holds one copy of each piece of markup so far. The first step is shown without asking."""
        frames: dict[int, Frame] = {}
        for step in steps:
            yield Progress()
            frames[step] = yield from quietly(self.timeline.full_frame(step), Progress())
        questions = {step: question for step in steps[1:] if (question := frames[step].question)}
        questions = questions if practice.can_practise(self.document) else {}
        lines = (yield from quietly(verdicts(self.outcome), Progress())) if len(self.outcome.runs) > 1 else []
        has_panels = any(frame.panels or frame.stand_ins for frame in frames.values())
        has_panels |= any(question.givens for question in questions.values())
        has_words = has_text or any(frame.code or frame.counters for frame in frames.values())
        pictures = Pictures(self.outcome, viewpoint, has_words, has_panels)

        def drawn(sight: Sight) -> Work[Slots]:
            slots = yield from self._draw(pictures, sight)
            return {name: [pieces.setdefault(each, each) for each in markup] for name, markup in slots.items()}

        def recorded(step: int, frame: Frame) -> Work[Step]:
            whole = yield from drawn(Sight(self.document, self.outcome.frames(frame), lines))
            hidden, asking = self._practised(step, frame) if questions else None, None
            if step in questions:
                asking = Asking(questions[step], (yield from drawn((yield from self._asked(step, frame, frames)))))
            return Step(step, whole, (yield from drawn(hidden)) if hidden else None, asking)

        recording = []
        for done, (step, frame) in enumerate(frames.items()):
            yield (share := Progress(done / len(frames)))
            recording.append((yield from quietly(recorded(step, frame), share)))
        return recording
