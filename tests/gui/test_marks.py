"""Each kind of mark, judged by the plane's own pixels."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.geometry import rectangles
from algorithms.narration.frame import Areas, Dots, Frame, Lines, Role, Texts, crosses, rings
from gui.document.viewpoint import Viewpoint
from gui.figures.theme import LIGHT
from tests.gui.conftest import document_of

MIDDLE, SEGMENT = np.array([[5.0, 5.0]]), np.array([[3.0, 4.0], [7.0, 6.0]])
SQUARE = rectangles(3, 7, 4, 6)


@pytest.fixture
def user(start):
    user = start(document_of([(0, 0), (10, 10)], "AB"))
    user.workspace.look_from(Viewpoint((-1, 11, -1, 11)))
    user.settle()
    return user


def drawn(user, *marks):
    user.plane.show_scene(replace(user.plane.shown, frame=Frame("", marks=marks)), user.document.styles, True)
    return user.plane_pixels()


def inked(user, mark):
    """The places, in the data's coordinates, of the pixels that the mark changes."""
    rows, columns = np.nonzero((drawn(user) != drawn(user, mark)).any(axis=2))
    (left, _, _, top), (across, up) = user.plane.lens.extent, user.plane.lens.pixel / user.plane.devicePixelRatioF()
    return np.column_stack([left + (columns + 0.5) * across, top - (rows + 0.5) * up])


def gap(places, xy):
    return np.hypot(*(places - xy).T).min()


@pytest.mark.parametrize("role", Role)
def test_lines_and_areas_are_where_they_belong_in_every_role(user, role):
    for mark in (Lines(SEGMENT, role), Lines(SQUARE, role), Areas(SQUARE, role)):
        places = inked(user, mark)
        assert [*places.min(axis=0), *places.max(axis=0)] == pytest.approx([3, 4, 7, 6], abs=0.15)
        is_outline = isinstance(mark, Lines) and mark.xy is SQUARE
        assert (gap(places, (5, 5)) > 0.8) if is_outline else (gap(places, (5, 5)) < 0.15)


def test_a_dashed_line_has_gaps_and_one_from_far_away_still_crosses_the_view(user):
    solid = len(inked(user, Lines(SEGMENT, Role.BEST)))
    assert 0.3 * solid < len(inked(user, Lines(SEGMENT, Role.BEST, dashed=True))) < 0.9 * solid
    places = inked(user, Lines(np.array([[-1e9, -1e9], [1e9, 1e9]]), Role.BEST))
    assert np.abs(places[:, 0] - places[:, 1]).max() < 0.15 and np.ptp(places[:, 0]) > 11


@pytest.mark.parametrize("shape", ["disc", "ring", "cross"])
def test_symbols_sit_on_their_place(user, shape):
    places = inked(user, Dots(MIDDLE, Role.ACTIVE, shape=shape, size=2))
    assert len(places) > 30 and np.abs(places - 5).max() < 0.6
    assert (gap(places, (5, 5)) > 0.1) == (shape == "ring")


def test_marks_take_their_role_s_colour_or_their_class_s(user):
    for mark, colour in (
        (Dots(MIDDLE, Role.BEST), LIGHT.roles[Role.BEST]),
        (crosses(MIDDLE), LIGHT.roles[Role.WRONG]),
        (Dots(MIDDLE, of_class=1), LIGHT.classes[1]),
    ):
        assert (drawn(user, mark) == list(bytes.fromhex(colour[1:]))).all(axis=2).sum() > (
            drawn(user) == list(bytes.fromhex(colour[1:]))
        ).all(axis=2).sum()


def test_a_text_is_above_and_to_the_right(user):
    places = inked(user, Texts(MIDDLE, texts=("17",)))
    assert len(places) > 30 and (places > 5).all() and (places < 6).all()


def test_areas_go_under_the_points_and_symbols_over_them(user):
    drawn(user, Areas(rectangles(-1, 1, -1, 1), Role.WRONG))
    assert user.colour_at((0, 0)) == LIGHT.classes[0]
    drawn(user, Dots(np.zeros((1, 2)), Role.WRONG))
    assert user.colour_at((0, 0)) == LIGHT.roles[Role.WRONG]


def test_the_query_and_a_highlight_are_drawn(user):
    bare = drawn(user)
    user.plane.highlight((rings(MIDDLE, Role.REFERENCE),))
    assert (user.plane_pixels() != bare).any()
    user.session.edit("query", lambda old: old.with_query((2, 7)))
    user.settle()
    user.player.go(0)
    assert user.colour_at((2, 7)) == LIGHT.ink
