"""What is in the file, and the ways to ask for it."""

import gzip
import json
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import main
import resources
from algorithms import InputError
from algorithms.arrays import evenly
from algorithms.narration.frame import Areas, Chart, Dots, Frame, Labels, Lines, Role, Table, Texts
from algorithms.narration.timeline import Phase, Timeline
from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.document import storage
from gui.document.outcome import Outcome, Run, work_out
from gui.document.viewpoint import Viewpoint, fitted
from gui.figures.theme import LIGHT
from gui.figures.web import page
from tests.algorithms.test_contract import PIPELINES
from tests.gui.conftest import LEFT, document_of
from tests.gui.test_lesson_model import three_scenes

from .conftest import SHOWS, example, showing, timeline_of, write


class Recording:
    def __init__(self, path):
        packed = re.search(r'type="application/gzip">([^<]*)<', path.read_text("utf-8"))[1]
        self.scenes, self.parts = json.loads(gzip.decompress(b64decode(packed))).values()
        self.steps = self.scenes[0]["steps"]
        self.numbers = [step["number"] for step in self.steps]

    def tree(self, part):
        return ElementTree.fromstring(f"<slot>{''.join(self.parts[each] for each in self.parts[part])}</slot>")

    def texts(self, part):
        return list(self.tree(part).itertext())


def assert_has_it_all(recording, slots, frame):
    assert recording.texts(slots["caption"]) == [frame.caption]
    for panels, slot in ((frame.panels, "panels"), (frame.board, "wide"), (frame.board, "narrow")):
        figures = list(recording.tree(slots[slot]).iter("figure"))
        assert not panels or len(figures) == len(panels)
        for panel, figure in zip(panels, figures, strict=False):
            texts = set(figure.itertext())
            assert figure[0].text == panel.title and len(list(figure[-1].iter())) > 3
            if isinstance(panel, Table):
                assert {cell for row in panel.rows for cell in row if cell} <= texts
            if isinstance(panel, Chart):
                labels = (mark for mark in panel.marks if isinstance(mark, Labels | Texts))
                assert {text for mark in labels for text in mark.texts if text} <= set(map(str.strip, texts)) | texts
    if not frame.board:
        assert {mark.name for mark in frame.marks if mark.name and mark.xy.size} <= {*recording.texts(slots["legend"])}
        assert "nan" not in ElementTree.tostring(recording.tree(slots["wide"]), "unicode")


@pytest.mark.parametrize("name", [*PIPELINES, *SHOWS, "rotation:dimensions=5"])
def test_every_stage_and_view_goes_on_a_page(name, tmp_path):
    document = example(name if name in PIPELINES else "knn", query=(0, 0.5))
    document = document if name in PIPELINES else showing(document, name)
    timeline = timeline_of(document)
    frames = {step: drain(timeline.full_frame(step)) for step in evenly(timeline.last + 1, 200).tolist()}
    kinds = {
        (frame.code, frame.line, *map(type, (*frame.marks, *frame.panels, *frame.board, frame.question))): step
        for step, frame in frames.items()
    }
    write(path := tmp_path / "page.html", document, steps := sorted({0, *kinds.values()}))
    recording = Recording(path)
    assert recording.numbers == steps
    for step in recording.steps:
        assert_has_it_all(recording, step["slots"], frame := frames[step["number"]])
        assert step.get("question", {}).get("answer") == (frame.question and frame.question.answer)


@pytest.mark.parametrize(
    "mark",
    [
        *(Dots(np.array([(1.0, 1), (2, 2)]), Role.BEST, shape=shape) for shape in ("disc", "ring", "diamond", "cross")),
        Lines(np.array([(-1e9, -1e9), (1e9, 1e9)]), Role.BEST, dashed=True),
        Areas(np.array([(-1e9, 0), (1e9, 0), (0, 1e9)]), Role.BEST),
        Texts(np.ones((1, 2)), Role.BEST, texts=("a",)),
        Labels(np.ones((1, 2)), Role.BEST, texts=("a",)),
    ],
    ids=lambda mark: type(mark).__name__,
)
def test_every_kind_of_mark_is_drawn_and_cut_off_near_the_view(mark, tmp_path):
    timeline = Timeline([Phase(1, lambda _: Frame("A mark.", marks=(mark,)))])
    outcome = Outcome(document_of([(0, 0), (3, 3)], "AB", "knn"), (Run(timeline),))
    drain(page.write_page(path := tmp_path / "page.html", outcome, Viewpoint((0, 3, 0, 3))))
    recording = Recording(path)
    for size in ("wide", "narrow"):
        drawn = recording.tree(recording.steps[0]["slots"][size])
        assert any(LIGHT.roles[Role.BEST] in each.attrib.values() for each in drawn.iter())
        outlines = " ".join(each.get("d", "") + each.get("points", "") for each in drawn.iter())
        assert max(map(float, re.findall(r"\d+\.?\d*", outlines))) < 1000


@pytest.mark.parametrize("points", [[], [(1, 2)], [(1, 1)] * 3, [(1e9, 1e-9), (1e9 + 1, 2e-9), (1e9 + 2, 0)]], ids=len)
def test_awkward_points_make_a_page(points, tmp_path):
    write(path := tmp_path / "page.html", document := document_of(points, "ABA"[: len(points)], "axis-tree"))
    recording = Recording(path)
    assert_has_it_all(recording, recording.steps[-1]["slots"], (timeline := timeline_of(document)).frame(timeline.last))


def test_compare_has_every_pane_and_practice_hides_the_verdicts(tmp_path):
    pipelines = tuple(as_pipeline([stage]) for stage in ("knn:k=3", "axis-tree"))
    write(path := tmp_path / "page.html", replace(example("knn", query=(0, 0.5)), mode="compare", pipelines=pipelines))
    recording = Recording(path)
    for kind, is_ranked in (("slots", True), ("practice", False)):
        panes = list(recording.tree(recording.steps[1][kind]["wide"]).iter("figcaption"))
        assert [pane[0].text[:2] for pane in panes] == ["1.", "2."]
        assert [" wrong" in (pane[1].text or "") for pane in panes] == [is_ranked] * 2


def test_steps_share_their_regions(tmp_path):
    write(path := tmp_path / "page.html", example("edit-wilson", "ripley:size=60"))
    recording = Recording(path)
    used = [part for step in recording.steps for part in recording.parts[step["slots"]["wide"]]]
    assert len(set(used)) < len(used) / 4


def test_a_page_that_would_be_too_large_loses_steps_and_says_so(tmp_path, monkeypatch):
    document = example("condense-hart")
    path = tmp_path / "page.html"
    assert write(path, document) == []
    everything = Recording(path).numbers
    monkeypatch.setattr(page, "MOST_BYTES", path.stat().st_size - 1)
    (note,), kept = write(path, document), Recording(path).numbers
    assert path.stat().st_size <= page.MOST_BYTES and (kept[0], kept[-1]) == (0, everything[-1])
    assert f"{len(kept)} key steps out of {len(everything)}" in note


@pytest.mark.parametrize("lesson", resources.lessons(), ids=lambda path: path.stem)
def test_every_lesson_is_under_five_megabytes(lesson, tmp_path):
    document, _ = storage.load(lesson.read_bytes())
    write(path := tmp_path / "page.html", document)
    assert path.stat().st_size < 5e6 and len(Recording(path).scenes) == len(document.lesson.scenes)


def test_a_refusal_or_a_cancellation_leaves_the_old_file(tmp_path):
    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises(InputError, match="at most two features"):
        write(path, example("exact-oblique-tree", "wine"))
    work = page.write_page(path, drain(work_out(document := example("condense-hart"))), fitted(document))
    while next(work).share < 0.5:
        pass
    work.close()
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_the_command_exports_a_lesson_unless_it_is_asked_for_something_else(tmp_path):
    drain(storage.save(*three_scenes(), lesson := tmp_path / "lesson.boundarylab"))

    def exported(*more):
        assert main.main(["export", str(lesson), "-o", str(tmp_path / "page.html"), *more]) == 0
        return Recording(tmp_path / "page.html")

    assert len(exported().scenes) == 3
    chosen = exported("--steps", "1:3")
    assert len(chosen.scenes) == 1 and chosen.numbers == [1, 2, 3]
    other = exported("-a", "edit-tomek")
    assert len(other.scenes) == 1 and other.numbers == list(range(other.scenes[0]["last"] + 1))


def test_the_dialog_offers_the_whole_lesson_or_some_steps(start, answers, tmp_path):
    user, answers.path = start(three_scenes()[0]), tmp_path / "page.html"
    for choice, scenes in (("The whole lesson", 3), ("Every step in a range", 1)):
        user.do("export")
        dialog = user.window.exporter.dialog
        dialog.format.setCurrentText("HTML")
        assert dialog.range.currentText() == "The whole lesson" and "3 scenes" in dialog.outline.text()
        dialog.range.setCurrentText(choice)
        user.qtbot.mouseClick(dialog.go, LEFT)
        user.settle()
        assert len(Recording(answers.path).scenes) == scenes and user.message == "Wrote page.html."
