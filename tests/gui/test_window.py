import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
)

import algorithms
from algorithms.arrays import evenly
from algorithms.geometry import inside
from algorithms.work import drain
from gui.desktop.canvas.picture import FILLS
from gui.document.figure_style import Style
from gui.document.sources import sample_data
from gui.document.viewpoint import Viewpoint
from gui.figures.theme import DARK, LIGHT
from gui.figures.writing import Export
from tests.algorithms.test_contract import PIPELINES
from tests.gui.conftest import LEFT, document_of
from tests.oracles import cloud, pixel_centres

Key = Qt.Key


def test_it_opens_on_a_finished_picture(user):
    assert user.plane.is_finished and user.plane.picture
    assert user.player.step == user.player.timeline.last > 0
    assert "classed as" in user.window.transport.caption.text
    assert [row[0] for row in user.window.results.rates.table.rows] == [
        "Training",
        "Leave-one-out",
        "10-fold CV",
        "Fresh",
    ]
    assert user.window.minimumSizeHint().width() <= 1280 and user.window.minimumSizeHint().height() <= 720


def test_a_click_lands_under_the_cursor_and_the_map_is_exact_at_every_screen_pixel(user):
    user.key(Key.Key_2)
    user.click((-0.8, 0))
    data, lens, picture = user.document.data, user.plane.lens, user.plane.picture
    assert data.labels[-1] == 1 and (np.abs(data.points[-1] - (-0.8, 0)) <= lens.pixel).all()
    ratio = user.plane.devicePixelRatioF()
    assert picture.request.size == (round(lens.box.width() * ratio), round(lens.box.height() * ratio))
    expected = algorithms.fit(data.points, data.labels).predict(pixel_centres(lens.extent, picture.request.size))
    assert np.array_equal(picture.pixels[::-1].ravel() % FILLS, expected)
    assert user.colour_at((-0.8, 0)) == LIGHT.classes[1]


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_the_same_on_a_dense_screen(scale):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", "lands_under"]
    result = subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_each_gesture_is_one_undo(start):
    user = start(document_of([(0, 0), (4, 4), (4, 0)], "ABB"))
    history = [user.document]
    for key, path in (
        (Key.Key_M, [(4, 0), (3, 1), (2, 1)]),
        (Key.Key_Q, [(1, 1), (1, 3)]),
        (Key.Key_E, [(0, 0), (1, 1), (4, 4)]),
    ):
        user.key(key)
        user.drag(*path)
        history.append(user.document)
    assert user.document.data.points == pytest.approx(np.array([[2, 1]]), abs=0.03)
    assert user.document.query == pytest.approx((1, 3), abs=0.03)
    for earlier in history[-2::-1]:
        user.key(Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert user.document is earlier
    user.do("redo")
    assert user.document is history[1]


def test_brushing_stops_on_release_and_one_undo_removes_the_stroke(user):
    before = user.document
    user.do("brush")
    user.drag(*[(np.cos(at) * 0.5 - 0.2, np.sin(at) * 0.4 + 0.4) for at in np.linspace(0, 40, 700)])
    painted = len(user.document.data)
    user.qtbot.wait(150)
    assert len(user.document.data) == painted > len(before.data) + 2000
    user.do("undo")
    assert user.document is before


def test_undo_in_mid_drag_ends_the_drag(start):
    user = start(document_of([(0, 0), (4, 4)], "AB"))
    user.click((2, 1))
    user.do("move")
    user.qtbot.mousePress(user.plane.viewport(), LEFT, pos=user.pixel((2, 1)))
    user.do("undo")
    user.qtbot.mouseMove(user.plane.viewport(), user.pixel((3, 1)))
    user.qtbot.mouseRelease(user.plane.viewport(), LEFT, pos=user.pixel((3, 1)))
    assert user.document.data.points.tolist() == [[0, 0], [4, 4]]


def test_zoom_pan_clear_undo_and_fit(start):
    user = start(document_of([(0, 0), (50, 50)], "AB"))
    whole, at = user.plane.lens.extent, QPointF(user.pixel((0, 0)))
    held = user.plane.lens.to_data(at)
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 1200),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.plane.viewport(), wheel)
    assert user.plane.lens.extent[1] < 20 and user.plane.lens.to_data(at) == pytest.approx(held, abs=0.1)
    left = user.plane.lens.extent[0]
    user.drag((2, 2), (3, 2), button=Qt.MouseButton.RightButton)
    assert user.plane.lens.extent[0] == pytest.approx(left - 1, abs=0.05)
    user.do("clear")
    assert len(user.document.data) == 0 and "Click to add" in user.workspace.notices.hint.text()
    user.do("undo")
    user.do("fit")
    assert len(user.document.data) == 2 and user.plane.lens.extent == pytest.approx(whole, abs=1)
    assert user.plane.lens.pixel[0] == pytest.approx(user.plane.lens.pixel[1])


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_from_an_empty_plane_one_point_at_a_time(user, name):
    user.do("new")
    user.window.method.choose(name)
    user.settle()
    assert user.workspace.notices.hint.isVisible()
    for count, xy in enumerate([(0, 0), (1, 1), (2, 2), (-2, 1), (0, 0), (3, -1)]):
        user.window.tools.choose_class(count // 2 % 2)
        user.click(xy)
        assert user.plane.picture and user.plane.is_finished and not user.message
        assert count > 1 or "one class" in user.workspace.notices.hint.text()


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_frames_render_on_screen_and_to_a_file(start, pipeline, tmp_path):
    points, labels = cloud(0, 60, 3)
    user = start(document_of(points, map(str, labels), *pipeline.split()).with_query((1, 0.5)))
    timeline, marked = user.player.timeline, 0
    steps = sorted({*evenly(timeline.last + 1, 8).tolist(), *timeline.key_steps(0, timeline.last)[:8]})
    for step in steps:
        user.player.go(step)
        user.settle()
        assert user.plane.is_finished and user.window.transport.caption.text == timeline.frame(step).caption
        scene, drawn = user.plane.shown, user.plane_pixels()
        assert scene.frame is user.player.frame
        if any(inside(mark.xy, user.plane.lens.extent).any() for mark in scene.frame.marks):
            marked += 1
            user.plane.shown = replace(scene, frame=replace(scene.frame, marks=()))
            assert (user.plane_pixels() != drawn).any(), f"step {step} shows none of its marks"
    assert marked or pipeline == "reference"  # a logistic regression has regions and no marks
    drain(
        Export(user.session.outcome, user.workspace.viewpoint, steps, Style(content="both", dpi=30)).write(
            tmp_path / "s.png"
        )
    )
    assert len(list(tmp_path.glob("s-*.png"))) == len(steps)


def test_classes_keep_their_colours_and_names_stay_text(start):
    user = start(document_of([(0, 0), (4, 0)], ["99", "100"], "knn:k=1"))
    user.workspace.look_from(Viewpoint((-1, 9, -3, 3)))
    user.do("add-class")
    user.do("rename-class")
    user.type("<b>&\r")
    user.click((8, 0))
    user.window.tools.choose_class(0)
    user.do("remove-class")
    assert (user.document.data.classes, user.document.styles) == (("100", "<b>&"), (1, 2))
    assert [user.workspace.class_bar.chips.item(at).text() for at in (0, 1)] == ["100", "<b>&"]
    assert [user.colour_at(xy) for xy in [(4, 0), (4, 2), (8, 0), (8, 2)]] == [
        LIGHT.classes[1],
        LIGHT.region(1),
        LIGHT.classes[2],
        LIGHT.region(2),
    ]
    for _ in range(19):
        user.do("add-class")
    assert len(user.document.styles) == 20 and "limit is 20" in user.message


def test_playing_and_stepping(user):
    last = user.player.timeline.last
    for key, step in (
        (Key.Key_Home, 0),
        (Key.Key_Right, 1),
        (Key.Key_Right, 2),
        (Key.Key_Left, 1),
        (Key.Key_End, last),
    ):
        user.key(key)
        assert user.player.step == step
    user.window.transport.speed.setCurrentText("16×")
    user.key(Key.Key_Space)
    assert user.player.is_playing and user.player.step < last
    user.do("dark")
    user.qtbot.waitUntil(lambda: not user.player.is_playing)
    user.settle()
    assert user.player.step == last and user.colour_at((-1, 0.95)) in (DARK.region(0), DARK.region(1))
    user.qtbot.mouseClick(user.window.transport.scrubber, LEFT, pos=QPoint(1, 12))
    assert user.player.step == 0


def test_the_form_changes_parameters_and_refuses_bad_ones(user):
    user.type_into("k", "9")
    assert user.document.pipeline[0].k == 9 == len(user.player.frame.panels[0].lit)
    user.type_into("k", "0")
    assert "k must be a whole number from 1" in user.message and user.document.pipeline[0].k == 9
    assert user.window.method.form.rows["seed"].editor.isHidden()
    slider = user.window.method.form.rows["k"].slider
    slider.setSliderDown(True)
    for k in range(10, 20):
        slider.setValue(k)
    slider.setSliderDown(False)
    user.settle()
    assert user.session.outcome.document.pipeline[0].k == 19
    user.do("undo")
    assert user.document.pipeline[0].k == 9


def test_building_a_pipeline(user):
    panel = user.window.method
    panel.choose("branch-and-bound")
    for name in ("condense-hart", "edit-wilson"):
        panel.insert(name)
    user.qtbot.mouseClick(panel.up, LEFT)
    user.settle()
    assert [title for _, title in user.player.timeline.stages] == [
        "Data",
        "Wilson editing",
        "Hart condensing",
        "Branch and bound",
    ]
    assert "Kept" in user.window.results.facts.text() and "before" in user.window.results.facts.text()
    user.qtbot.mouseClick(panel.remove, LEFT)
    assert [stage.name for stage in user.document.pipeline] == ["condense-hart", "branch-and-bound"]


def test_pointing_links_the_tree_and_the_plane(user):
    user.use("branch-and-bound")
    diagram = user.workspace.side.panels.views[0].tree
    user.qtbot.mouseMove(diagram, diagram.place_of(0).toPoint())
    assert user.workspace.readout.text.startswith("Cluster 0: 160 points") and user.plane.highlights
    user.qtbot.mouseMove(user.plane.viewport(), user.pixel(user.document.data.points[0]))
    assert diagram.lit > 0 and user.document.data.points[0].tolist() in user.plane.highlights[-1].xy.tolist()


def test_squashed_data_offers_standardising(user):
    user.do("penguins")
    points = user.document.data.points
    assert user.workspace.viewpoint.aspect is None
    user.qtbot.mouseClick(user.workspace.notices.offer, LEFT)
    user.settle()
    assert user.document.standardise and user.document.data.points is points
    ball = user.plane.lens.to_pixels(user.player.frame.marks[0].xy)
    assert np.ptp(ball[:, 0]) == pytest.approx(np.ptp(ball[:, 1]), rel=0.01)


def test_the_table_takes_exact_coordinates(user):
    panel = user.window.points
    user.window.tabs.setCurrentIndex(1)
    user.type_over(panel.typed[0], "0.1\t−2,5e-1\r")
    assert user.document.data.points[-1].tolist() == [0.1, -0.25] == user.plane.highlights[0].xy[0].tolist()
    for column, text in enumerate(["0.30000000000000004", "inf"]):
        user.select_cell(160, column)
        user.type(text + "\r")
    assert user.document.data.points[-1].tolist() == [0.1 + 0.2, -0.25] and "finite" in user.message
    user.key(Key.Key_Delete)
    assert len(user.document.data) == 160
    user.type_into("size", "30", panel.form)
    assert len(user.document.data) == 30


def test_slow_work_shows_progress_and_can_be_cancelled(user):
    slow = as_slow(user.document)
    user.session.edit("slow", lambda _: slow)
    user.qtbot.waitUntil(user.window.transport.busy.isVisible)
    user.key(Key.Key_Escape)
    assert "Cancelled" in user.message and user.document is slow and user.plane.picture is None


def as_slow(document):
    return document.with_data(sample_data("two-gaussians:size=20000")).with_pipeline(("annealed-tree:trees=500",))


def test_the_newest_request_wins_and_closing_stops_the_worker(user):
    quick = replace(user.document)
    for document in (as_slow(quick), quick):
        user.session.edit("change", lambda _, document=document: document)
    user.settle()
    assert user.session.outcome.document is quick
    user.do("clear")
    user.session.edit("slow", as_slow)
    assert user.window.close() and not user.session.jobs._thread.is_alive()


def test_a_choice_past_its_limit_is_an_inline_hint(user):
    user.session.edit("large", lambda old: old.with_data(sample_data("moons:size=6000")))
    user.use("branch-and-bound:clustering=ward")
    assert "k-means" in user.workspace.notices.hint.text() and user.plane.picture is None


def test_an_unexpected_error_is_explained_and_the_work_stays(user, monkeypatch):
    monkeypatch.setattr(algorithms.Knn, "fit", lambda *_: 1 / 0)
    user.click((0, 0))
    assert "Your work is still here" in user.faults.pop() and len(user.document.data) == 161


def test_the_user_is_told_when_the_sample_is_let_go(user):
    user.session.edit("erase", lambda old: old.erasing(np.arange(100)))
    user.settle()
    assert "no longer" in user.message
    assert [row[0] for row in user.window.results.rates.table.rows] == ["Training", "Leave-one-out", "10-fold CV"]


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_the_word_for_off_fits_its_box(user, name):
    user.use(name)
    for row in user.window.method.form.rows.values():
        if row.parameter.off and row.editor.isVisible():
            field = row.editor.lineEdit()
            assert field.fontMetrics().horizontalAdvance(row.parameter.off) + 6 <= field.width()


def test_the_table_has_room_for_class_names(start):
    user = start(document_of(cloud(0, 150, 3)[0], ["class_0", "class_1", "class_2"] * 50))
    user.select_cell(0, 0)
    table = user.window.points.table
    assert table.sizeHintForColumn(2) <= table.columnWidth(2) and not table.horizontalScrollBar().isVisible()
