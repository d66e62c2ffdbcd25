"""Labels, the points' states and a diagram's shapes, judged by what Qt paints."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from algorithms.narration.frame import Frame, Labels
from gui.desktop.canvas.shape_painter import paint_shapes
from gui.document.viewpoint import Viewpoint
from gui.figures.diagrams.shapes import Branch, Marker, Rect, Tile, Words
from gui.figures.theme import LIGHT, SHAPES
from tests.gui.conftest import document_of
from tests.gui.test_marks import MIDDLE, gap, inked


@pytest.fixture
def user(start):
    user = start(document_of([(0, 0), (10, 10)], "AB").with_overlays(regions=False))
    user.workspace.look_from(Viewpoint((-1, 11, -1, 11)))
    user.settle()
    return user


def show(user, **changes):
    user.plane.show_scene(replace(user.plane.shown, frame=Frame("", **changes)), user.document.styles, True)


@pytest.mark.parametrize(("align", "side"), [("left", 1), ("center", 0), ("right", -1)])
def test_a_label_is_level_with_its_place_and_on_its_side(user, align, side):
    across, up = np.sign(inked(user, Labels(MIDDLE, texts=("HHHH",), align=align)) - 5).mean(axis=0)
    assert (round(across), round(up)) == (side, 0)


def test_the_points_follow_a_turn_and_come_back(user):
    for turn, here, gone in (
        (None, (0, 0), (3, 7)),
        (lambda xy: xy + np.array([3, 7]), (3, 7), (0, 0)),
        (None, (0, 0), (3, 7)),
    ):
        show(user, turn=turn)
        assert (user.colour_at(here), user.colour_at(gone)) == (LIGHT.classes[0], LIGHT.paper)


def test_a_point_is_hollow_when_deleted_and_pale_when_set_aside(user):
    colours = []
    for changes in ({}, {"alive": np.array([False, True])}, {"focus": np.array([False, True])}):
        show(user, **changes)
        colours.append(user.colour_at((0, 0)))
        assert user.colour_at((10, 10)) == LIGHT.classes[1]
    assert colours[:2] == [LIGHT.classes[0], LIGHT.paper] and len(set(colours)) == 3


@pytest.mark.parametrize(
    ("shape", "on", "off"),
    [
        (Tile(Rect(1, 2, 6, 3), "#000000"), [(1.2, 2.2), (6.8, 4.8)], [(7.3, 3), (3, 5.3)]),
        (Tile(Rect(1, 2, 6, 3), "", "#000000", 0.2), [(1, 3), (4, 5)], [(4, 3.5)]),
        (Branch((2, 1), 3, (8, 7), "#000000", 0.2), [(2, 1), (2, 3), (5, 5), (8, 7)], [(5, 4), (8, 3)]),
        (Marker(5, 5, SHAPES[1], 2, "#000000"), [(5, 2.6), (3, 6.2)], [(5, 7.4), (3, 3.8)]),
        (Words(2, 5, "H", "#000000"), [(2.35, 4.6)], [(2.35, 5.5), (1.5, 4.6)]),
    ],
    ids=["filled", "outlined", "branch", "marker", "words"],
)
def test_a_diagram_s_shapes_are_where_its_layout_puts_them(qapp, shape, on, off):
    image = QImage(220, 220, QImage.Format.Format_RGB32)
    image.fill("#ffffff")
    with QPainter(image) as painter:
        paint_shapes(painter, [shape], QPointF(10, 20), 20)
    dark = np.argwhere(np.array(image.constBits()).reshape(220, 220, 4)[..., 0] < 128)[:, ::-1]
    places = (dark + 0.5 - (10, 20)) / 20
    assert all(gap(places, xy) < 0.15 for xy in on) and all(gap(places, xy) > 0.25 for xy in off)
