"""The worksheet's pages, as a PDF or as a preview of the first."""

from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import groupby, pairwise
from pathlib import Path

from algorithms.errors import InputError
from algorithms.narration.frame import Frame, Table
from algorithms.words import listed
from algorithms.work import Progress, Work, quietly

from ...document.atomic import replacing
from ...document.figure_style import Style
from ...document.formulas import as_plain
from ...document.outcome import Outcome, pipeline_title
from ..artists import SMALL
from ..fonts import family_called, find_fonts_for, missing_font_note
from ..pdf_pages import pdf_pages
from ..styling import pen_for
from ..typesetting import print_style
from .choosing import chosen_steps
from .pages import Pages
from .picture import Picture, list_the_points

USUAL_SIZE, LARGEST_SIZE, ANSWER_LINE = 10, 20, 190
"""Points."""
INDENT, ROOM_TO_WORK = 2.4, 3.2
"""Ems."""
MOST_WORKED_ROWS, PREVIEW_DPI = 16, 110


class Worksheet:
    def __init__(self, outcome: Outcome, style: Style) -> None:
        self.outcome, self.document, self.timeline = outcome, outcome.document, outcome.run.timeline
        self.view = self.document.views.get(self.document.mode)
        self.subject = self.view.title if self.view else pipeline_title(self.document.pipeline)
        if (size := style.font_size or USUAL_SIZE) > LARGEST_SIZE:
            raise InputError(f"a worksheet's font size is at most {LARGEST_SIZE} pt; got {size:g}")
        self.pen = pen_for(replace(style, font_size=size), self.document.styles)
        self.title, self.font = style.title or "Worksheet", family_called(style.font)
        self.missing: set[str] = set()

    def write(self, path: Path) -> Work[list[str]]:
        """Nothing is written unless all of it is. Returns notes for the user."""
        pages = yield from self._pages()
        with replacing(path) as draft, pdf_pages(draft, self.subject) as add_page:
            for done, figure in enumerate(pages.figures):
                yield Progress(0.5 + done / len(pages.figures) / 2)
                add_page(figure, self.missing, self.font)
        return self._notes(pages)

    def picture(self) -> Work[tuple[bytes, list[str]]]:
        """The first page as a PNG, with any notes."""
        pages, file = (yield from self._pages()), BytesIO()
        with print_style(self.missing, self.font):
            pages.figures[0].savefig(file, format="png", dpi=PREVIEW_DPI)
        return file.getvalue(), self._notes(pages)

    def _notes(self, pages: Pages) -> list[str]:
        notes = [missing_font_note(self.missing)] if self.missing else []
        return notes + [f"There was no room for {what}; make the font smaller." for what in sorted(pages.left_out)]

    def _pages(self) -> Work[Pages]:
        frames, data = (yield from chosen_steps(self.outcome)), self.document.data
        ending = yield from quietly(self.timeline.full_frame(self.timeline.last, charts=False), Progress(0.5))
        picture = None if self.view else Picture(self.document, self.pen.font_size)
        regions = (yield from quietly(picture.regions(self.pen, ending), Progress(0.5))) if picture else []
        find_fonts_for(
            "".join(
                [as_plain(self.title), *data.classes, *data.features, *(frame.caption for frame in frames.values())]
            )
        )
        with print_style(self.missing, self.font):
            pages = Pages(self.pen)
            self._head(pages)
            if picture:
                picture.draw(pages, Frame(""), [])
                list_the_points(pages, self.document)
            self._questions(pages, frames)
            asking = len(pages.figures)

            pages.turn_over()
            pages.text("Worked answers", size=1.6, bold=True)
            for number, frame in enumerate(frames.values(), start=1):
                pages.together(partial(_answer, pages, number, frame))
            if picture:
                pages.gap(1)
                heading, caption = partial(pages.text, "The result", bold=True), partial(pages.text, ending.caption)
                pages.together(heading, caption, partial(picture.draw, pages, ending, regions))
            answering = len(pages.figures) - asking
            pages.number_them([f"Questions: {self.subject}"] * asking + [f"Answers: {self.subject}"] * answering)
        return pages

    def _head(self, pages: Pages) -> None:
        pages.with_formulas(self.title, size=1.6, bold=True)
        pages.text(self.subject)
        pages.gap(0.6)
        pages.text("Name")
        pages.rule(3.5, ANSWER_LINE)

    def _questions(self, pages: Pages, frames: dict[int, Frame]) -> None:
        """Stage by stage, under the pseudocode that they are about."""
        numbers = {step: number for number, step in enumerate(frames, start=1)}
        for (start, title), (end, _) in pairwise([*self.timeline.stages, (self.timeline.last + 1, "")]):
            steps = [step for step in frames if start <= step < end]
            survivors = self._survivors_before(start) if steps else ""
            if survivors and numbers[steps[0]] > 1:  # they answer the questions so far
                pages.turn_over()
            for part, (code, group) in enumerate(groupby(steps, lambda step: frames[step].code)):
                heading, note = (f"{title}, continued", "") if part else (title, survivors)
                first, *others = (partial(_question, pages, numbers[step], frames[step]) for step in group)
                pages.together(partial(_method, pages, heading, note, () if self.view else code), first)
                for question in others:
                    pages.together(question)

    def _survivors_before(self, step: int) -> str:
        alive = self.timeline.frame(step - 1).alive if step and not self.view else None
        if alive is None or alive.all():
            return ""
        return f"Use only the points that are left: {listed(map(str, alive.nonzero()[0]), len(alive))}."


def _method(pages: Pages, title: str, note: str, code: tuple[str, ...]) -> None:
    pages.gap(0.5)
    pages.text(title, size=1.15, bold=True)
    for line in code:
        pages.text(line.lstrip(), INDENT + 0.4 * (len(line) - len(line.lstrip())), SMALL)
    pages.gap(0.8)
    if note:
        pages.text(note)
        pages.gap(0.8)


def _question(pages: Pages, number: int, frame: Frame) -> None:
    question = frame.question
    assert question is not None
    pages.text(question.on_paper or question.text, INDENT, number=f"{number}.")
    if question.on_paper:
        pages.gap(ROOM_TO_WORK)
        pages.text("Answer", INDENT)
        pages.rule(INDENT + 4.2, ANSWER_LINE)
    else:
        pages.gap(0.3)
        for table in question.givens:
            pages.table(table, indent=INDENT)
        pages.text("     ".join(f"☐ {choice}".replace(" ", "\u00a0") for choice in question.choices), INDENT)
        pages.gap(ROOM_TO_WORK - 0.3)
    pages.gap(0.9)


def _answer(pages: Pages, number: int, frame: Frame) -> None:
    assert frame.question is not None
    pages.gap(0.8)
    pages.text(frame.question.choices[frame.question.answer], INDENT, bold=True, number=f"{number}.")
    pages.text(f"{frame.question.working} {frame.caption}".strip(), INDENT)
    for panel in frame.panels:
        is_its_own = not any(panel is spoiler for spoiler in frame.spoilers)  # the others come again, complete
        if isinstance(panel, Table) and is_its_own and 1 < len(panel.rows) <= MOST_WORKED_ROWS:
            pages.gap(0.3)
            pages.table(panel, indent=INDENT)
