"""A timeline or a whole lesson as a PDF of slides: a title page, and then a numbered page for each step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from algorithms.errors import InputError
from algorithms.words import counted
from algorithms.work import Progress, Work, quietly

from ..document.atomic import replacing
from ..document.figure_style import OF_ONE_PICTURE, PAGES, Style
from ..document.formulas import as_plain, escaped
from ..document.lessons import stops
from ..document.model import Lesson, LessonScene
from ..document.outcome import Outcome, pipeline_title, work_out
from .artists import SMALL
from .fonts import family_called, find_fonts_for, missing_font_note
from .formula_text import Typeface
from .options import MOST_STEPS
from .pdf_pages import pdf_pages
from .placing import Box, write
from .plane_grid import PITCH
from .sheet import Sheet
from .styling import POINTS_PER_MM, page_margin, pen_for
from .typesetting import print_style
from .writing import Export

AddPage = Callable[[Figure, set[str], str], None]
MOST_LISTED = 8
"""A title page names the scenes of a lesson that has no more than this."""


def _subject(outcome: Outcome) -> str:
    document = outcome.document
    if view := document.views.get(document.mode):
        return view.title
    return "Methods compared" if len(outcome.runs) > 1 else pipeline_title(document.pipeline)


def scene_export(lesson: Lesson, scene: LessonScene, style: Style, earlier: Outcome | None = None) -> Work[Export]:
    """The deck gives the page and the font. What belongs to one picture, such as its limits, is the scene's own."""
    outcome, own = (yield from work_out(scene.document, earlier)), scene.document.figure
    style = replace(
        style, title=escaped((scene.title or lesson.title)[:200]), **{key: getattr(own, key) for key in OF_ONE_PICTURE}
    )
    return Export(outcome, scene.viewpoint, stops(scene, outcome.run.timeline), style, scene.text)


def write_timeline(export: Export, path: Path) -> Work[list[str]]:
    subject, data = _subject(export.outcome), export.outcome.document.data
    style = replace(export.style, title=export.style.title or escaped(subject[:200]))
    facts = f"{counted(len(data), 'point')}, {counted(len(data.classes), 'class', 'classes')}"
    lines = [subject] * bool(export.style.title) + [f"{data.sample.title}: {facts}" if data.sample else facts]
    return (yield from _write(path, style, lines, [replace(export, style=style)]))


def write_lesson(lesson: Lesson, style: Style, path: Path) -> Work[list[str]]:
    exports: list[Export] = []
    for scene in lesson.scenes:
        earlier = exports[-1].outcome if exports else None
        exports.append((yield from quietly(scene_export(lesson, scene, style, earlier), Progress())))
    if (pages := sum(len(each.steps) for each in exports)) > MOST_STEPS:
        raise InputError(f"that is {pages:,} slides, and the limit is {MOST_STEPS:,}; give the scenes a quicker pace")
    names = [f"{number}. {scene.title}" for number, scene in enumerate(lesson.scenes, start=1) if scene.title]
    style = replace(style, title=style.title or escaped(lesson.title[:200]))
    return (yield from _write(path, style, names if 1 < len(names) <= MOST_LISTED else [], exports))


def _write(path: Path, style: Style, subtitle: list[str], exports: Sequence[Export]) -> Work[list[str]]:
    total, done = 1 + sum(len(each.steps) for each in exports), 1
    with replacing(path) as draft, pdf_pages(draft, as_plain(style.title)) as add_page:
        notes = _add_title_page(add_page, style, subtitle)
        for export in exports:
            sheet = yield from quietly(export.sheet("pdf"), Progress(done / total))
            for step in export.steps:
                yield (share := Progress(done / total))
                yield from quietly(sheet.show(export.outcome.run.timeline.frame(step)), share)
                _add_numbered(add_page, sheet, f"{(done := done + 1)} / {total}")
            notes += sheet.notes()
    return list(dict.fromkeys(notes))


def _add_numbered(add_page: AddPage, sheet: Sheet, number: str) -> None:
    (width, height), margin = sheet.figure.get_size_inches() * 72, page_margin(sheet.style, sheet.pen)
    with print_style(font=sheet.font):
        text = write(sheet.figure, sheet.pen, width - margin, height - sheet.em - margin / 2, number, SMALL, ha="right")
    text.set_color(sheet.pen.theme.muted)
    add_page(sheet.figure, sheet.missing, sheet.font)
    text.remove()


def _add_title_page(add_page: AddPage, style: Style, subtitle: list[str]) -> list[str]:
    pen, font, missing = pen_for(style, ()), family_called(style.font), set[str]()
    width, height = (length * POINTS_PER_MM for length in PAGES[style.page])
    figure = Figure((width / 72, height / 72), facecolor=pen.theme.paper)
    find_fonts_for("".join([as_plain(style.title), *subtitle]))
    with print_style(missing, font):
        large, plain = Typeface(pen, 2.4, is_bold=True), Typeface(pen, 1.25, colour=pen.theme.muted)
        title = large.wrapped(style.title, 0.8 * width)
        lines = plain.wrapped(escaped("\n".join(subtitle)), 0.8 * width)
        title_height = (len(title) * PITCH + 0.6) * large.em
        box = Box(0.1 * width, max(0.45 * (height - title_height - len(lines) * 1.6 * plain.em), 0), 0.8 * width, 0)
        large.write_lines(figure, box, title, PITCH)
        plain.write_lines(figure, box._replace(top=box.top + title_height), lines, 1.6)
    add_page(figure, missing, font)
    return [missing_font_note(missing)] if missing else []
