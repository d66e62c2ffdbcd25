"""Drawing a tree with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from algorithms.narration.frame import Table, Texts
from gui.document.model import Document
from gui.document.sources import sample_data
from gui.document.viewpoint import Viewpoint
from tests.gui.conftest import CTRL, LEFT, document_of

POINTS = [(1, 1), (2, 8), (3, 3), (7, 2), (8, 9), (9, 7)]


@pytest.fixture
def user(start):
    user = start(document_of(POINTS, "AAAABB", "hand-tree"))
    user.workspace.look_from(Viewpoint((0, 10, 0, 10)))
    user.settle()
    return user


def splits(user):
    return user.document.pipeline[-1].splits


def impurities(user):
    return [row[-1] for row in next(each for each in user.player.frame.panels if isinstance(each, Table)).rows]


def test_the_tool_comes_and_goes_with_the_method(start):
    user, told = start(), []
    user.session.told.connect(told.append)
    button = user.window.toolbar.widgetForAction(user.window.commands["split"])
    user.key(Qt.Key.Key_M)
    user.key(Qt.Key.Key_D)
    assert user.window.tools.tool == "move" and not button.isVisible() and not user.window.method.splits.isVisible()
    user.use("hand-tree")
    assert user.window.tools.tool == "split" and button.isVisible() and button.isChecked()
    assert user.window.method.splits.isVisible() and "Drag a line" in told[-1].text
    user.key(Qt.Key.Key_A)
    user.key(Qt.Key.Key_D)
    assert user.window.tools.tool == "split"
    user.do("undo")
    assert user.window.tools.tool == "move" and user.window.commands["move"].isChecked() and not button.isVisible()


def test_a_nearly_upright_drag_snaps_and_is_one_undo(user):
    user.drag((5, 2), (5.5, 4), (5.3, 7))
    assert splits(user) == "x<=5" and len(user.document.data) == 6
    assert impurities(user) == ["0.2222", "0", "0"]
    assert [mark.texts for mark in user.player.frame.marks if isinstance(mark, Texts)] == [("Gini 0.2222",)]
    user.key(Qt.Key.Key_Z, CTRL)
    assert splits(user) == "" and not user.session.history.can_undo


def test_a_line_splits_the_cell_in_which_the_drag_began(user):
    user.drag((5, 2), (5, 7))
    user.drag((8, 5), (2, 5.2))
    user.drag((1, 4), (3, 6))
    root, right, left = splits(user).split(";")
    assert (root, right) == ("x<=5", "R:y<=5") and left.startswith("L:")
    leaves = [
        user.document.pipeline[-1].leaf_at(user.document.data, xy) for xy in [(0, 3.2), (4, 7.2), (0, 2.8), (4, 6.8)]
    ]
    assert leaves[0] == leaves[1] != leaves[2] == leaves[3]


def test_the_impurity_follows_a_line_while_it_is_held(user):
    user.use("hand-tree:splits=x<=5;L:y<=5")
    viewport = user.plane.viewport()
    user.qtbot.mousePress(viewport, LEFT, pos=user.pixel((5, 3)))
    for x, impurity in ((2.5, "0.3333"), (7.5, "0")):
        user.qtbot.mouseMove(viewport, user.pixel((x, 4)))
        assert splits(user) == f"L:y<=5;x<={x}"
        user.settle()
        assert impurities(user)[0] == impurity
    user.qtbot.mouseRelease(viewport, LEFT, pos=user.pixel((7.5, 4)))
    user.do("undo")
    assert splits(user) == "x<=5;L:y<=5"


@pytest.mark.parametrize("to", [(8, 8.5), (2, 8.5), (1, 4), (9, 4)])
def test_a_turned_line_keeps_the_splits_under_it_on_their_side(user, to):
    user.use("hand-tree:splits=x<=5;L:y<=20")
    _, _, bottom, top = user.plane.lens.extent
    pivot, held = (np.array([5, bottom + share * (top - bottom)]) for share in (0.15, 0.85))
    user.drag(held, to)
    across, up = to - pivot
    side = np.array([-up, across]) * 0.05
    tree, middle = user.document.pipeline[-1], (pivot + to) / 2
    assert [tree.leaf_at(user.document.data, middle + way * side)[0] for way in (1, -1)] == ["L", "R"]


def test_with_snapping_a_threshold_keeps_to_the_grid(user):
    user.do("snap")
    user.drag((4.4, 2), (4.4, 7))
    assert splits(user) == "x<=4.5"


def test_typing_and_removing_a_split(user):
    form = user.window.method.splits
    user.type_over(form.threshold, "5.5\r")
    user.click((8, 4))
    assert form.cell.currentText() == "Node 2: a leaf"
    form.feature.setFocus()
    user.key(Qt.Key.Key_Down)
    user.type_over(form.threshold, "four\r")
    assert "must be a number" in user.message and splits(user) == "x<=5.5"
    user.type_over(form.threshold, "4\r")
    assert splits(user) == "x<=5.5;R:y<=4" and "0 points wrong" in user.player.frame.caption
    user.click((5.5, 6))
    assert (form.feature.currentText(), form.threshold.text()) == ("x", "5.5")
    user.qtbot.mouseClick(form.remove, LEFT)
    assert splits(user) == ""


def test_an_undo_in_mid_drag_ends_the_drag(user):
    viewport = user.plane.viewport()
    user.qtbot.mousePress(viewport, LEFT, pos=user.pixel((5, 3)))
    user.qtbot.mouseMove(viewport, user.pixel((5, 6)))
    user.do("undo")
    for xy in ((6, 7), (7, 8)):
        user.qtbot.mouseMove(viewport, user.pixel(xy))
    user.qtbot.mouseRelease(viewport, LEFT)
    assert splits(user) == ""


def test_the_drawing_is_saved(user, answers, tmp_path):
    user.drag((2, 2), (7, 6))
    drawn, answers.path = splits(user), tmp_path / "tree.boundarylab"
    for command in ("save-as", "new", "open"):
        user.do(command)
    assert splits(user) == drawn != "" and user.window.tools.tool == "split"


@pytest.mark.parametrize("axes", [(2, 3), None])
def test_on_a_slice_of_many_features_the_line_is_where_it_was_drawn(start, axes):
    user = start(Document.of(sample_data("iris-all")).with_axes(axes).with_pipeline(("hand-tree",)))
    plane, centre = user.document.plane, user.document.places.mean(axis=0)
    for by, shift in (((0.02, 0.6), 0), ((0.5, 0), 0.5)):
        user.drag(centre, centre + by)
        centre = centre + np.array([shift, 0])
        tree, step = user.document.pipeline[-1], np.array([0.06, 0])
        assert {tree.leaf_at(user.document.data, plane.lift(centre + way * step)) for way in (1, -1)} == {"L", "R"}
    assert not axes or (splits(user).startswith("petal_length") and len(splits(user).partition("<=")[2]) <= 4)


def test_one_feature_is_cut_where_the_pointer_is(start):
    user = start(Document.of(sample_data("two-gaussians:features=1")).with_pipeline(("hand-tree",)))
    user.drag((0, 0), (1, 0.3))
    assert float(splits(user).partition("<=")[2]) == pytest.approx(1, abs=0.04)


def test_a_split_on_a_feature_that_is_gone_is_explained_and_can_be_removed(user):
    user.use("hand-tree:splits=mass<=3")
    user.drag((2, 2), (7, 6))
    assert "there is no feature 'mass'" in user.message
    user.qtbot.mouseClick(user.window.method.splits.remove, LEFT)
    assert splits(user) == ""
