"""Typing into the real window, with the one-key shortcuts competing for every key."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt

from algorithms.geometry import inside
from gui.desktop.panels.entry import typed_number
from tests.gui.conftest import CTRL, document_of

Key = Qt.Key


@pytest.mark.parametrize(
    ("text", "value"), [("2.5", 2.5), ("12.75", 12.75), ("-1.5", -1.5), ("−1.5", -1.5), ("+3", 3), ("0,5", 0.5)]
)
def test_a_selected_cell_takes_the_whole_number(start, text, value):
    user = start(document_of([(-20, -20), (0, 0), (20, 20)], "ABA"))
    view = user.workspace.viewpoint
    user.select_cell(1, 1)
    user.type(text + "\r")
    assert user.document.data.points[1].tolist() == [0, value]
    assert user.workspace.viewpoint == view and user.window.tools.label == 0


def test_a_selected_cell_takes_a_name_made_of_shortcuts(user):
    user.select_cell(0, 2)
    user.type("nz blame\r")
    data = user.document.data
    assert data.classes[2:] == ("nz blame",) and data.labels[0] == 2
    assert not user.document.standardise and user.window.tools.tool == "add"
    user.key(Key.Key_Escape)
    user.type("b")
    assert user.window.tools.tool == "brush"


def test_escape_abandons_what_was_typed(user):
    before = user.document
    user.type_over(user.window.method.form.rows["k"].editor, "9")
    user.key(Key.Key_Escape)
    user.select_cell(0, 0)
    user.type("7")
    user.key(Key.Key_Escape)
    user.do("rename-class")
    user.type("x")
    user.key(Key.Key_Escape)
    user.do("fit")
    assert user.document is before


def test_the_arrows_step_from_the_number_that_was_typed(user):
    user.type_over(user.window.method.form.rows["k"].editor, "20")
    user.key(Key.Key_Up)
    assert user.document.pipeline[0].k == 21


@pytest.mark.parametrize("view", [Key.Key_2, Key.Key_3, Key.Key_4])
def test_the_arrows_step_after_the_view_changes(user, view):
    user.click((0, 0))
    for key in (view, Key.Key_1):
        user.key(key, CTRL)
        user.key(Key.Key_Home)
        user.key(Key.Key_Right)
        assert user.player.step == 1


def test_typed_places_come_into_view_and_the_boxes_stay_still(user):
    user.do("new")
    user.window.tabs.setCurrentIndex(1)
    user.settle()
    panel, view = user.window.points, user.workspace.viewpoint
    corner = panel.typed[0].mapTo(user.window, QPoint())
    user.type_over(panel.typed[0], "1\t1\r")
    assert user.workspace.viewpoint == view
    for text in ("7\t7\r", "-30\t2\r"):
        user.type(text)
        assert inside(user.document.data.points, user.plane.lens.extent).all()
        hint, last = user.workspace.notices.hint, user.pixel(user.document.data.points[-1])
        assert not hint.rect().contains(hint.mapFromGlobal(user.plane.viewport().mapToGlobal(last)))
        assert panel.typed[0].mapTo(user.window, QPoint()) == corner
    user.type("0\t90")
    panel.query_typed()
    assert user.plane.lens.extent[3] > 90
    user.select_cell(0, 1)
    user.type("-500\r")
    assert user.plane.lens.extent[2] < -500


def test_parameters_take_commas(user):
    user.type_into("reject_distance", "0,3")
    user.window.tabs.setCurrentIndex(1)
    user.type_into("size", "1,000", user.window.points.form)
    assert user.document.pipeline[0].reject_distance == 0.3 and len(user.document.data) == 1000
    user.type_into("size", "2,5", user.window.points.form)
    assert "whole number" in user.message and len(user.document.data) == 1000


@pytest.mark.parametrize(("locale", "value"), [("en_GB", 1250), ("de_DE", 1.25)])
def test_the_system_settles_a_comma_that_could_be_either(locale, value):
    before = QLocale()
    QLocale.setDefault(QLocale(locale))
    try:
        assert [typed_number(text) for text in ("1,250", "0,250", "1,25", "1.250")] == [value, 0.25, 1.25, 1.25]
        assert typed_number("1,250", is_whole=True) == 1250
    finally:
        QLocale.setDefault(before)
