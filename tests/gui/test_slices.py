"""The window on other than two features."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from algorithms import InputError
from gui.desktop.panels.entry import typed_point
from gui.document.model import Document
from gui.document.sources import sample_data
from gui.figures.theme import LIGHT
from tests.gui.conftest import LEFT


@pytest.fixture
def iris(start):
    document = Document.of(sample_data("iris-all")).with_pipeline(("knn:k=1",))
    return start(document.with_query((6, 3, 4, 1)))


def choose(user, axis, text):
    choice = user.workspace.slice_bar.choices[axis]
    choice.activated.emit(choice.findText(text, Qt.MatchFlag.MatchStartsWith))
    user.settle()


def test_the_bar_is_there_only_above_two_features(user):
    bar = user.workspace.slice_bar
    assert not bar.isVisible()
    user.do("wine")
    assert bar.isVisible() and bar.note.isVisible() and user.workspace.notices.message.offer == "Standardise"
    assert [choice.currentText() for choice in bar.choices] == list(user.plane.shown.axes)
    bar.note.findChild(type(bar.more)).click()
    user.do("iris-all")
    assert bar.isVisible() and not bar.note.isVisible()
    user.do("moons")
    assert not bar.isVisible() and len(user.document.query) == 2


def test_the_regions_are_the_models_answers_on_the_slice_and_follow_a_slider(iris):
    data, slider = iris.document.data, iris.workspace.slice_bar.sliders.sliders[0]
    places, pictures = [(x, y) for x in np.arange(1.1, 7, 0.4) for y in (-0.3, 2.9)], []
    for notch, length in ((0, 4.3), (slider.slider.maximum(), 7.9)):
        slider.slider.setValue(notch)
        iris.settle()
        iris.player.go(1)
        iris.settle()
        assert iris.document.query == (length, 3, 4, 1)
        nearest = [np.square(data.points - (length, 3, *xy)).sum(axis=1).argmin() for xy in places]
        pictures.append([LIGHT.region(label) for label in data.labels[nearest]])
        assert np.mean([iris.colour_at(xy) == colour for xy, colour in zip(places, pictures[-1], strict=True)]) > 0.85
    assert pictures[0] != pictures[1]


def test_sliders_scroll_through_many_features_and_take_typing(start):
    user = start(Document.of(sample_data("blobs:features=64")))
    bar = user.workspace.slice_bar
    bar.more.click()
    bar.sliders.scroller.setValue(bar.sliders.scroller.maximum())
    last = [each for each in bar.sliders.sliders if each.isVisible()][-1]
    user.type_over(last.box, "1,5\r")
    assert user.document.query == (*user.document.data.mean[:63], 1.5)


def test_clicks_and_drags_keep_to_the_slice(iris):
    iris.click((2.5, 2))
    assert iris.document.data.points[-1] == pytest.approx((6, 3, 2.5, 2), abs=0.02)
    before = iris.document.data.points[118]
    iris.do("move")
    iris.drag(before[2:], (6.5, 1), (6, 0.5))
    assert iris.document.data.points[118] == pytest.approx((*before[:2], 6, 0.5), abs=0.03)
    iris.do("query")
    iris.click((6, 0.5))
    assert iris.document.query == tuple(iris.document.data.points[118])
    assert iris.plane.shown.depths()[118] == 0 and iris.plane.shown.about(118).endswith(", 0 off the slice")
    iris.do("erase")
    iris.click((2.5, 2))
    assert len(iris.document.data) == 150


def test_the_principal_plane_holds_still_under_the_hand(iris):
    choose(iris, 0, "Principal")
    places = iris.document.places
    assert iris.plane.shown.axes[0] == "PC1 (92% of the variance)" and not iris.workspace.slice_bar.only.isEnabled()
    iris.click((-1.5, 1.2))
    document = iris.document
    assert np.allclose(document.places[:-1], places) and document.places[-1] == pytest.approx((-1.5, 1.2), abs=0.03)
    assert np.allclose(document.plane.offsets(np.array([document.data.points[-1], document.query])), 0)
    choose(iris, 1, "sepal length")
    assert iris.document.axes == (1, 0)


def test_only_these_two_features_and_back(iris):
    only = iris.workspace.slice_bar.only
    iris.qtbot.mouseClick(only, LEFT)
    iris.settle()
    assert iris.session.outcome.run.model.data.features == ("petal length (cm)", "petal width (cm)")
    assert iris.plane.shown.wrong is None and not iris.plane.shown.depths().any()
    iris.click((5, 0.2))
    iris.qtbot.mouseClick(only, LEFT)
    iris.settle()
    assert np.array_equal(iris.document.data.points[:150], sample_data("iris-all").points)
    assert iris.document.data.points[150] == pytest.approx((6, 3, 5, 0.2), abs=0.02)


def test_the_table_has_every_feature_and_a_row_can_be_the_query(iris):
    panel = iris.window.points
    iris.select_cell(3, 0)
    assert panel.model.columnCount() == 5 and panel.table.horizontalHeader().logicalIndex(0) == 4
    iris.type("4.65\r")
    iris.select_cell(7, 0)
    panel.query_typed()
    assert iris.document.query == tuple(iris.document.data.points[7]) and iris.document.data.points[3, 0] == 4.65
    iris.type_over(panel.typed[0], "1 2 3 4\r")
    assert iris.document.data.points[-1].tolist() == [1, 2, 3, 4]
    iris.type_over(panel.typed[0], "1 2\r")
    assert "type 4 numbers" in iris.message and len(iris.document.data) == 151
    iris.do("moons")
    assert panel.model.columnCount() == 3 and panel.table.horizontalHeader().logicalIndex(2) == 2


@pytest.mark.parametrize("text", ["1.5 2 -3", "1,5; 2; −3", "(1.5, 2, -3)", "1.5,2,-3", "1.5\t2\t-3"])
def test_a_typed_point_takes_the_usual_separators(text):
    assert typed_point(text, 3) == [1.5, 2, -3]
    with pytest.raises(InputError, match="type 4 numbers"):
        typed_point(text, 4)


def test_pasted_points_are_added_with_all_their_features(iris):
    names = iris.document.data.features[::-1]
    QApplication.clipboard().setText("\t".join([*names, "class"]) + "\n1.5\t2.5\t3.5\t4.5\tp\n5.5\t6.1\t7.2\t8.3\tq\n")
    iris.do("paste-add")
    assert iris.document.data.points[150:].tolist() == [[4.5, 3.5, 2.5, 1.5], [8.3, 7.2, 6.1, 5.5]]


def test_points_with_other_features_can_be_brought_back(iris):
    iris.click((2.5, 2))
    iris.do("moons")
    iris.workspace.notices.offer.click()
    iris.settle()
    assert iris.document.data.points.shape == (151, 4) and iris.document.axes == (2, 3)


def test_one_feature_is_a_number_line_with_bands(start):
    user = start(Document.of(sample_data("two-gaussians:features=1,size=20,distance=8")))
    assert not user.workspace.slice_bar.isVisible() and not user.plane.axes[1].isVisible()
    for x, label in ((-2, 0), (2, 1)):
        assert {user.colour_at((x, y)) for y in (-2, 1, 3)} == {LIGHT.region(label)}
    user.click((0.5, 2))
    assert user.document.data.points[-1] == pytest.approx([0.5], abs=0.03)
    user.do("pan-up")
    assert sum(user.plane.lens.extent[2:]) == pytest.approx(0)


def test_the_note_speaks_only_of_what_is_switched_on(iris):
    note = iris.workspace.slice_bar.explanation
    for switch, words in (("mistakes", "Red boxes"), ("regions", "colour")):
        assert words in note.text()
        iris.do(switch)
        assert words not in note.text() and "slice" in note.text()
