"""Long work is a generator, so that every yield is a place to cancel. Draining one gives its answer."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """A place to cancel."""

    share: float = 0.0


@dataclass(frozen=True)
class Note:
    """Something that the user should know about the result."""

    text: str


Work = Generator[Any, None, Result]


def drain(steps: Work[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        return finished.value


def recording(steps: Work[Result], phases: list[Any], notes: list[str], report: Progress | None = None) -> Work[Result]:
    """Runs `steps`, collecting its phases and notes, and passes on only its progress."""
    latest = Progress()
    while True:
        try:
            item = next(steps)
        except StopIteration as finished:
            return finished.value
        if isinstance(item, Progress):
            latest = item
        elif isinstance(item, Note):
            notes.append(item.text)
        else:
            phases.append(item)
        yield report or latest


def quietly(steps: Work[Result], report: Progress | None = None) -> Work[Result]:
    """Runs `steps` for its answer alone. `report` stands in for its progress, where it is a small part."""
    return recording(steps, [], [], report)
