"""An export, as work for another thread. matplotlib is slow to import, so it waits for that thread too."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from algorithms.work import Progress, Work

from ...document.figure_style import Style
from ...document.formulas import as_plain
from ...document.model import Lesson
from ...document.outcome import Outcome
from ...document.viewpoint import Viewpoint
from ...figures.options import are_slides


def installed_fonts() -> Work[list[str]]:
    yield Progress()
    from ...figures.fonts import available_families

    return available_families()


@dataclass(frozen=True, eq=False)
class Order:
    """What to export, taken by value."""

    outcome: Outcome
    viewpoint: Viewpoint
    steps: Sequence[int]
    style: Style
    kind: str = "steps"
    """Or "lesson", or "worksheet"."""

    @property
    def _lesson(self) -> Lesson | None:
        return self.outcome.document.lesson if self.kind == "lesson" else None

    def picture(self) -> Work[tuple[bytes, list[str]]]:
        """A PNG, with any notes."""
        yield Progress()
        from ...figures.slides import scene_export
        from ...figures.worksheet.writing import Worksheet
        from ...figures.writing import Export

        if self.kind == "worksheet":
            return (yield from Worksheet(self.outcome, self.style).picture())
        export = Export(self.outcome, self.viewpoint, self.steps, self.style)
        if lesson := self._lesson:
            scene = lesson.scenes[self.outcome.document.scene]
            export = yield from scene_export(lesson, scene, self.style, self.outcome)
        return (yield from export.picture())

    def write(self, path: Path) -> Work[list[str]]:
        yield Progress()
        from ...figures.slides import write_lesson, write_timeline
        from ...figures.web.page import write_page
        from ...figures.worksheet.writing import Worksheet
        from ...figures.writing import Export

        suffix, export = path.suffix[1:].lower(), Export(self.outcome, self.viewpoint, self.steps, self.style)
        if suffix == "html":
            steps = None if self._lesson else self.steps
            return (yield from write_page(path, self.outcome, self.viewpoint, steps, as_plain(self.style.title)))
        if self.kind == "worksheet":
            return (yield from Worksheet(self.outcome, self.style).write(path))
        if lesson := self._lesson:
            return (yield from write_lesson(lesson, self.style, path))
        is_deck = are_slides(self.style, suffix, self.steps)
        return (yield from write_timeline(export, path) if is_deck else export.write(path))
