"""Which steps of a scene go on the page, and how they are told to its script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from algorithms.arrays import evenly
from algorithms.narration.timeline import Timeline

from ...document.formulas import as_html, paragraphs
from ...document.model import LessonScene
from ...document.practice import answer_keys, verdict
from .markup import Markup, element, joined
from .pictures import Slots
from .recording import Step


def thinned(steps: Sequence[int], timeline: Timeline, most: int, start: int) -> list[int]:
    """All of them, or else the key ones, or else some of those. The ends and the start always stay."""
    if len(steps) <= most:
        return list(steps)
    wanted = steps if isinstance(steps, range) else set(steps)
    keys = [step for step in timeline.key_steps(steps[0], steps[-1]) if step in wanted]
    return sorted({steps[0], start, steps[-1], *(keys[at] for at in evenly(len(keys), most - 2))})


class Parts:
    """Numbers each different piece of markup, and each different list of pieces."""

    def __init__(self) -> None:
        self.numbers: dict[str | tuple[int, ...], int] = {}

    def _number(self, part: str | tuple[int, ...]) -> int:
        return self.numbers.setdefault(part, len(self.numbers))

    def add(self, markup: Markup) -> int:
        return self._number(tuple(map(self._number, markup)))

    def add_slots(self, slots: Slots) -> dict[str, int]:
        return {name: self.add(markup) for name, markup in slots.items()}


@dataclass(frozen=True, eq=False)
class Chapter:
    """A scene as the page has it."""

    scene: LessonScene
    timeline: Timeline
    wanted: Sequence[int]
    start: int
    steps: list[Step]
    notes: tuple[str, ...]

    def with_at_most(self, most: int) -> "Chapter":
        kept = thinned([step.number for step in self.steps], self.timeline, most, self.start)
        return replace(self, steps=[step for step in self.steps if step.number in kept])

    @property
    def abridgement(self) -> str:
        if len(self.steps) == len(self.wanted):
            return ""
        return f"This timeline is long, so the page has {len(self.steps):,} key steps out of {len(self.wanted):,}."

    def _text(self) -> Markup:
        title = [element("h2", self.scene.title)] if self.scene.title else []
        notes = [element("p", note, class_="note") for note in (*self.notes, self.abridgement) if note]
        return [*title, *(joined("p", [as_html(each)]) for each in paragraphs(self.scene.text)), *notes]

    def described(self, parts: Parts) -> dict[str, Any]:
        numbers = [step.number for step in self.steps]
        keys = set(self.timeline.key_steps(numbers[0], numbers[-1]))
        sights = [
            each for step in self.steps for each in (step.slots, step.practice, step.asking and step.asking.slots)
        ]
        return {
            "title": self.scene.title,
            "text": parts.add(self._text()),
            "start": numbers.index(self.start),
            "last": self.timeline.last,
            "practice": self.scene.document.practice,
            "has_words": bool(self._text()) or any(step.slots["code"] or step.slots["counters"] for step in self.steps),
            "has_panels": any(slots["panels"] for slots in sights if slots),
            "steps": [_described(step, step.number in keys, parts) for step in self.steps],
        }


def _described(step: Step, is_key: bool, parts: Parts) -> dict[str, Any]:
    described = {"number": step.number, "is_key": is_key, "slots": parts.add_slots(step.slots)}
    if step.practice:
        described["practice"] = parts.add_slots(step.practice)
    if step.asking:
        question, slots = step.asking
        described["question"] = {
            "slots": parts.add_slots(slots),
            "choices": question.choices,
            "keys": {str(digit): choice for digit, choice in answer_keys(question.choices).items()},
            "answer": int(question.answer),
            "verdicts": [verdict(question, choice) for choice in range(len(question.choices))],
            "skipped": verdict(question, None),
        }
    return described
