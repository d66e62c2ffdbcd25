"""Each lesson's web page, against the same steps as SVG files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import resources
from algorithms.work import drain
from gui.document import storage
from gui.document.figure_style import Style
from gui.document.outcome import needs_charts, work_out
from gui.figures.web.page import Page
from gui.figures.writing import Export

from .timing import best, race, race_table


def _as_page(document, folder):
    page = Page(document.lesson.title)
    drain(page.add_scenes(document.lesson.scenes, None))
    return page.chapters, (folder / "page.html").write_bytes(drain(page.fitted()))


def _as_svgs(chapters, folder):
    for chapter in chapters:
        scene, steps = chapter.scene, [step.number for step in chapter.steps]
        style = Style(content="both" if needs_charts(scene.document) else "plane")
        drain(Export(drain(work_out(scene.document)), scene.viewpoint, steps, style).write(folder / "step.svg"))


def _lesson(path, folder):
    document, _ = storage.load(path.read_bytes())
    ours, (chapters, size) = best(lambda: _as_page(document, folder), 2, 60)  # the first run may compile
    peer, _ = best(lambda: _as_svgs(chapters, folder), 2, 20)
    steps = sum(len(chapter.steps) for chapter in chapters)
    race(f"{document.lesson.title}: {steps} steps, {size / 1e6:.2f} MB", ours, peer, within=1)


def page():
    race_table("A lesson's page with its panels and questions, against the same steps as SVG files")
    with TemporaryDirectory() as folder:
        for path in resources.lessons():
            _lesson(path, Path(folder))
