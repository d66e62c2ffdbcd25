"""Practice: predict, then reveal. What the window, the web page and the worksheet may show, and the tally."""

import re
from dataclasses import dataclass, field, replace
from typing import TypeVar

from algorithms.narration.frame import Backdrop, Chart, Frame, Gallery, Question, Table

from .model import Document
from .outcome import Outcome

Part = TypeVar("Part")
NUMBERED = re.compile(r"(?:[A-Za-z]+ )?([0-9])(?: \(.*\))?")
"""A choice such as "point 2 (A)", "cluster 5" or "3"."""


def answer_keys(choices: tuple[str, ...]) -> dict[int, int]:
    """Each digit's choice. Point 2 has the key 2 wherever it stands, and the others take what is left of 1 to 9."""
    keys = {int(found[1]): at for at, choice in enumerate(choices) if (found := NUMBERED.fullmatch(choice))}
    free = [digit for digit in range(1, 10) if digit not in keys]
    return keys | dict(zip(free, (at for at in range(len(choices)) if at not in keys.values()), strict=False))


def can_practise(document: Document) -> bool:
    """A view that evaluates the pipeline is all results, and decides nothing."""
    return document.mode not in document.views or not document.views[document.mode].is_about_the_pipeline


def is_practising(document: Document) -> bool:
    return document.practice and can_practise(document)


def exercise_of(document: Document) -> object:
    """All that the questions depend on. While it stays the same, so do the step and the tally."""
    return (
        is_practising(document),
        document.data,
        document.pipeline,
        document.query,
        document.standardise,
        document.mode,
        document.views.get(document.mode),
    )


def _without(parts: tuple[Part, ...], spoilers: tuple[object, ...]) -> tuple[Part, ...]:
    return tuple(part for part in parts if not any(part is spoiler for spoiler in spoilers))


def _without_regions(frame: Frame) -> Frame:
    panels = tuple(panel for panel in frame.panels if not isinstance(panel, Gallery))
    return replace(frame, backdrop=Backdrop(), panels=panels)


def unspoilt(frame: Frame, document: Document) -> Frame:
    """A step before the last, with nothing that tells of later ones. Mistakes and shares go with the regions."""
    caption = frame.caption
    for spoiler in frame.spoilers:
        caption = caption.replace(spoiler, "") if isinstance(spoiler, str) else caption
    marks, panels = _without(frame.marks, frame.spoilers), _without(frame.panels, frame.spoilers) + frame.stand_ins
    frame = replace(frame, caption=caption.strip(), marks=marks, panels=panels, spoilers=(), stand_ins=())
    keeps_regions = document.mode in document.views or (frame.is_about_regions and document.query is None)
    return frame if keeps_regions else _without_regions(frame)


def asking(before: Frame, frame: Frame, document: Document) -> Frame:
    """What is shown while a frame's question is asked: the state of the step before, and the question's own things."""
    question, shown = frame.question, _without_regions(unspoilt(before, document))
    assert question is not None
    if question.marks:
        nearby = question.close_up or frame.close_up
        shown = replace(shown, marks=question.marks, focus=question.focus, close_up=nearby)
        shown = replace(shown, turn=frame.turn, turned_axes=frame.turned_axes)
    if question.marks or question.givens:
        diagrams = (panel for panel in shown.panels if not isinstance(panel, Table | Chart))
        shown = replace(shown, panels=(*diagrams, *question.givens))
    return replace(shown, caption=question.text, code=frame.code, line=None, question=question)


def compared(outcome: Outcome, frame: Frame) -> list[Frame]:
    """In place of `outcome.frames` before the ending: the other pipelines show only the points."""
    return [frame if run is outcome.run else Frame("") for run in outcome.runs]


def bare(document: Document) -> Document:
    """For drawing before the ending. The Voronoi cells would show which point is nearest."""
    return document.with_overlays(voronoi=False) if document.overlays.voronoi else document


def verdict(question: Question, choice: int | None) -> str:
    """It goes with the step's caption, which is the working. No choice is a skip."""
    answer = f"The answer is “{question.choices[question.answer]}”. {question.working}".strip()
    if choice is None:
        return f"Skipped. {answer}"
    return (
        f"Right. {answer}" if choice == question.answer else f"Wrong: you said “{question.choices[choice]}”. {answer}"
    )


@dataclass
class Tally:
    """Only a first try counts, and only if neither its step nor a later one has been seen."""

    seen: int = 0
    """The furthest step that has been shown."""
    right: int = 0
    wrong: int = 0
    skipped: int = 0
    choices: dict[int, int | None] = field(default_factory=dict)
    """The latest for each step that has been asked. None is a skip."""

    def see(self, step: int) -> None:
        self.seen = max(self.seen, step)

    def counts(self, step: int) -> bool:
        return step > self.seen

    def is_answered(self, step: int) -> bool:
        return self.choices.get(step) is not None

    def take(self, step: int, question: Question, choice: int | None) -> None:
        if self.counts(step):
            self.right += choice == question.answer
            self.wrong += choice not in (None, question.answer)
            self.skipped += choice is None
        self.choices[step] = choice
        self.see(step)

    def __str__(self) -> str:
        return f"{self.right:,} right, {self.wrong:,} wrong" + (f", {self.skipped:,} skipped" if self.skipped else "")
