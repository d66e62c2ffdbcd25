"""What stands where in the middle of the window, at 1280 × 720."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox

from algorithms.pipeline import as_pipeline
from gui.document.model import Document
from gui.document.sources import sample_data
from tests.gui.conftest import LEFT, document_of

Key = Qt.Key


def test_comparing_pipelines(user):
    user.do("compare")
    for _ in range(2):
        user.qtbot.mouseClick(user.window.method.more, LEFT)
    user.qtbot.mouseClick(user.window.method.shade, LEFT, pos=QPoint(8, 8))
    user.settle()
    user.do("zoom-in")
    user.click((0, 0.3))
    planes = user.workspace.planes
    assert len(planes) == 4 and len({plane.wanted for plane in planes}) == 1
    assert all(
        plane.is_finished and len(plane.picture.request.backdrop.classes.predictor.training) == 161 for plane in planes
    )
    assert [plane.picture.request.backdrop.rival is not None for plane in planes] == [True, True, True, False]
    assert all("rejected" in pane.verdict.text for pane in user.workspace.panes)


def test_compared_planes_stay_equal_and_keep_the_step(user):
    user.do("compare")
    for _ in range(2):
        user.qtbot.mouseClick(user.window.method.more, LEFT)
    user.settle()
    user.player.go(3)
    for action in ("steps", "present", "escape", "compare"):
        user.do(action)
    sizes = np.array([plane.lens.size for plane in user.workspace.planes])
    assert len(sizes) == 4 and np.ptp(sizes, axis=0).max() <= 1
    assert user.player.step == 3


def test_four_compared_planes_are_tall_and_share_their_x_axis(user):
    user.do("compare")
    for _ in range(2):
        user.qtbot.mouseClick(user.window.method.more, LEFT)
    user.settle()
    planes = user.workspace.planes
    assert min(min(plane.lens.size) for plane in planes) > 210
    assert [plane.axes[0].isVisible() for plane in planes] == [False, False, True, True]
    assert planes[0].lens.extent[:2] == pytest.approx(planes[2].lens.extent[:2], abs=0.01)
    user.do("steps")
    assert user.plane.axes[0].isVisible() and user.plane.width() == user.workspace.area.width()


def test_a_plane_above_a_large_tree_has_its_own_x_axis(user):
    pipelines = tuple(as_pipeline([name]) for name in ("knn", "knn:k=1", "axis-tree", "knn:k=9"))
    user.session.edit("compare", lambda old: replace(old.with_mode("compare"), pipelines=pipelines))
    user.settle()
    user.key(Key.Key_T)
    planes = [pane.plane for pane in user.workspace.panes]
    assert [plane.isVisible() for plane in planes] == [True, True, False, True]
    for plane in (planes[0], planes[1], planes[3]):
        assert plane.axes[0].isVisible() and plane.lens.size == pytest.approx(planes[0].lens.size, abs=1)
    user.key(Key.Key_T)
    assert [plane.axes[0].isVisible() for plane in planes] == [False, False, True, True]


@pytest.mark.parametrize("method", ["knn", "axis-tree", "condense-hart"])
def test_the_first_step_shows_the_pseudocode_unlit(user, method):
    user.use("kd-tree")
    user.key(Key.Key_Home)
    user.use(method)
    user.key(Key.Key_Home)
    code = user.workspace.side.code
    assert code.code == user.player.timeline.frame(1).code != () and code.line is None and code.height() > 50


def test_an_empty_side_column_asks_for_a_query(user):
    side = user.workspace.side
    assert not side.advice.isVisible()
    user.do("no-query")
    assert side.advice.isVisible()
    user.do("present")
    assert not side.isVisible()


@pytest.mark.parametrize("axes", [(6, 9), (7, 3), None])
def test_the_slice_bar_shows_whole_names_beside_a_sweep(start, axes):
    user = start(Document.of(sample_data("wine")).with_axes(axes))
    user.do("evaluate")
    for choice in user.workspace.slice_bar.choices:
        choice.initStyleOption(option := QStyleOptionComboBox())
        field = choice.style().subControlRect(QStyle.CC_ComboBox, option, QStyle.SC_ComboBoxEditField, choice)
        assert choice.fontMetrics().horizontalAdvance(choice.currentText()) <= field.width() - 2


def test_a_long_axis_title_fits_its_axis(start):
    document = document_of([(0, 0), (1, 1)], "AB", "knn:k=1")
    names = "x", "the length of the left wing, from the shoulder to the tip, in millimetres " * 2
    plane = start(Document.of(replace(document.data, features=names))).plane
    title = plane.axes[1].label
    assert title.toPlainText().startswith("the length of the left wing")
    assert QFontMetricsF(title.font()).horizontalAdvance(title.toPlainText()) < plane.height()


def test_practice_hides_the_ring_of_the_selected_row(user):
    user.select_cell(3, 0)
    assert len(user.plane.highlights) == 1
    user.do("practice")
    assert not user.plane.highlights
    user.do("practice")
    assert len(user.plane.highlights) == 1
