"""Honest errors in the window: the results, Compare's ranks, and the Evaluate view."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtWidgets import QApplication

from algorithms import cross_validate
from algorithms.evaluation.cross_validation import cross_validation
from algorithms.pipeline import as_pipeline
from algorithms.words import percent
from algorithms.work import Progress, drain
from gui.document import outcome
from gui.document.comparison import verdicts
from gui.document.model import Document
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted
from gui.figures.survey import survey
from gui.figures.writing import Export
from main import main
from tests.gui.conftest import CTRL, LEFT

STAGES = ["axis-tree", "knn:k=15", "edit-wilson condense-hart", "knn:reject_distance=0"]


def comparing(name):
    pipelines = tuple(as_pipeline(each.split()) for each in STAGES)
    return replace(Document.of(sample_data(name)), pipelines=pipelines, mode="compare")


def result_row(user):
    return next(row for row in user.window.results.rates.table.rows if row[0] == "10-fold CV")


@pytest.fixture
def panel(user):
    user.key(Qt.Key.Key_5, CTRL)
    assert user.document.mode == "evaluate"
    return user.workspace.side.panels.views[0]


def click_chart(user, panel, x):
    at = panel.plot.lens.to_pixels(np.array([x, np.mean(panel.panel.extent[2:])]))
    user.qtbot.mouseClick(panel.plot.viewport(), LEFT, pos=QPointF(*at).toPoint())
    user.settle()


def choose(user, key, value):
    choice = user.window.method.view.form.rows[key].editor
    choice.activated.emit(choice.findData(value))
    user.settle()


def test_every_pipeline_gets_a_cross_validated_error(user):
    user.use("edit-wilson", "axis-tree")
    data = user.document.data
    assert result_row(user)[1] == f"{cross_validate(data.points, data.labels, *user.document.pipeline).errors}/160"


def test_cross_validation_delays_nothing_and_can_be_cancelled(user, monkeypatch):
    def endless(*_):
        while True:
            threading.Event().wait(0.002)
            yield Progress()

    monkeypatch.setattr(outcome, "cross_validation", endless)
    user.session.edit("change", lambda old: old.with_pipeline(("axis-tree",)))
    user.qtbot.waitUntil(lambda: user.session.jobs.running("validation") is not None and user.plane.is_finished)
    assert result_row(user)[1] == "…" and user.window.results.rates.table.rows[0][:2] == ("Training", "0/160")
    user.qtbot.waitUntil(user.window.transport.busy.isVisible)
    user.key(Qt.Key.Key_Escape)
    assert result_row(user)[1] == "–"
    monkeypatch.setattr(outcome, "cross_validation", cross_validation)
    user.do("run-again")
    assert result_row(user)[1].endswith("/160")


def test_compare_ranks_by_cross_validation_on_screen_and_in_figures(start):
    user = start(document := comparing("iris"))
    results = [cross_validate(document.data.points, document.data.labels, *each.split()) for each in STAGES]
    lines = [pane.verdict.text for pane in user.workspace.panes]
    for line, own in zip(lines, results, strict=True):
        rank = 1 + sum(other.errors + other.rejected < own.errors + own.rejected for other in results)
        assert line.startswith(str(rank)) and f"10-fold cross-validation: {percent(own.errors / 150)} wrong" in line
    assert lines[3].startswith("4th")
    assert drain(survey(user.session.outcome, fitted(document), [0])).scores == lines


def test_compare_uses_fresh_points_for_all_where_there_are_some():
    assert all("on fresh points: " in line for line in drain(verdicts(drain(outcome.work_out(comparing("moons"))))))


def test_the_keys_of_the_other_views_are_as_they_were(user):
    modes = ["steps", "compare", "bayes", "rotation", "evaluate"]
    assert [user.window.commands[mode].shortcut().toString()[-1] for mode in modes] == list("12345")
    assert "Compare Evaluate" in " ".join(action.text() for action in user.window.toolbar.actions())


def test_a_click_on_the_chart_sets_the_parameter(user, panel):
    click_chart(user, panel, 11.3)
    assert user.document.pipeline[-1].k == 11 and user.window.method.form.rows["k"].editor.text() == "11"
    user.do("undo")
    assert user.document.pipeline[-1].k == 5


def test_a_click_can_set_the_sample(user, panel):
    choose(user, "sweep", "sample.features")
    click_chart(user, panel, 2.1)
    assert user.document.data.sample.features == 2
    choose(user, "sweep", "sample.size")
    click_chart(user, panel, np.log10(2000))
    assert len(user.document.data) == 2000


def test_the_pipeline_can_be_changed_in_the_view(user, panel):
    choose(user, "sweep", "reject_distance")
    user.window.method.choose("axis-tree")
    user.settle()
    assert user.document.mode == "evaluate" and panel.panel.title == "Error against max_depth"
    assert user.window.method.form.isVisible()


def test_a_cell_lights_its_points_and_a_click_keeps_them(user, panel):
    user.qtbot.mouseClick(user.window.method.view.tabs["confusion"], LEFT)
    user.settle()
    assert user.player.step == user.player.timeline.last
    for kept in (int(panel.panel.rows[0][2]), 0):
        user.qtbot.mouseClick(panel.matrix, LEFT, pos=panel.matrix.cells()[0, 1].center().toPoint())
        assert len(user.plane.highlights[0].xy) == int(panel.panel.rows[0][2]) > 0
        QApplication.sendEvent(panel.matrix, QEvent(QEvent.Type.Leave))
        assert sum(len(mark.xy) for mark in user.plane.highlights[:1]) == kept


def test_rare_settings_wait_behind_more(user):
    form = user.window.method.form
    assert not form.rows["weights"].editor.isVisible()
    user.qtbot.mouseClick(form.more, LEFT)
    assert form.rows["weights"].editor.isVisible()
    user.use("edit-tomek")
    assert not form.more.isVisible()
    user.use("knn:weights=inverse")
    assert form.rows["weights"].editor.isVisible()


def test_a_parameter_can_hold_a_word(user):
    user.use("axis-tree:prune=0.01")
    row = user.window.method.form.rows["prune"]
    row.word.click()
    assert user.document.pipeline[-1].prune == row.editor.text() == "cv"
    row.editor.stepBy(1)
    assert isinstance(user.document.pipeline[-1].prune, float) and not row.word.isChecked()


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("evaluate", "Error against k"),
        ("evaluate:sweep=size,error=fresh,last=50", "Error against size"),
        ("evaluate:show=confusion,folds=5", "Confusion matrix (5-fold cross-validation)"),
        ("evaluate:show=stability", "boundary from a fresh sample"),
    ],
)
def test_each_part_exports_from_the_command_line(tmp_path, view, words):
    path = tmp_path / "figure.pdf"
    assert main(["export", "--sample", "moons:size=60", "--view", view, "-o", str(path)]) == 0
    assert words in " ".join(PdfReader(path).pages[0].extract_text().split())


def test_the_export_dialog_starts_with_the_chart_and_does_not_keep_it_for_other_figures(user, panel):
    user.do("export")
    order = user.window.exporter.dialog.order
    assert drain(Export(order.outcome, order.viewpoint, order.steps, order.style).sheet("png")).style.content == "both"
    user.window.exporter.dialog.reject()
    assert user.document.figure.content == "auto"


def test_three_compared_pipelines_stand_in_a_row_and_four_in_a_square(user):
    user.do("compare")
    for count, rows in ((3, 1), (4, 2), (3, 1), (2, 1)):
        user.session.edit("compare", lambda old, count=count: replace(old, pipelines=(old.pipeline,) * count, active=0))
        user.settle()
        boxes = [pane.geometry() for pane in user.workspace.panes if pane.isVisible()]
        assert len(boxes) == count and len({box.top() for box in boxes}) == rows
        area = user.workspace.area
        assert sum(box.width() * box.height() for box in boxes) == area.width() * area.height()
