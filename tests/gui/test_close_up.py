"""The letters on the plane, and the inset that enlarges a small step."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF

from algorithms.narration.frame import Frame, Lines, Role, Texts, rings
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.outcome import work_out
from gui.document.viewpoint import Viewpoint
from gui.figures.inset import inset_for
from gui.figures.lettering import lettering
from gui.figures.scene import Scene
from gui.figures.theme import LIGHT
from gui.figures.writing import Export
from tests.gui.conftest import LEFT, document_of

EXTENT, SIZE, MIDDLE = (0, 10, 0, 10), np.array([500.0, 500]), np.array([[5.0, 5]])
HALF = np.array([8, 5])
CROWD = [(5, 5), (5.04, 5), (5, 5.1), (5.04, 5.1), (0, 0), (10, 10), (0, 10)]
"""In the middle, class A is left of x = 5.02 and class B is right of it."""


def placed(points, *marks, numbered=()):
    scene = Scene(document_of(points, "A" * len(points)), Frame("", marks=marks))
    return lettering(scene, EXTENT, SIZE, 4, lambda *_: 2 * HALF, numbered)


def test_letters_at_one_place_keep_apart():
    labels = placed([(5, 5)], Texts(MIDDLE.repeat(4, axis=0), Role.BEST, texts=tuple("qMrB")), numbered=[0])
    assert sorted(label.text for label in labels) == sorted("qMrB0")
    assert all((np.abs(a.centre - b.centre) >= 2 * HALF).any() for a, b in combinations(labels, 2))
    assert all(np.abs(label.centre - 250).max() < 40 for label in labels)


def test_a_number_is_outside_its_points_ring():
    (label,) = placed([(5, 5)], rings(MIDDLE, Role.ACTIVE, size=3), numbered=[0])
    assert np.hypot(*np.maximum(np.abs(label.centre - 250) - HALF, 0)) >= 3 * 4


def test_a_letter_keeps_off_its_line_and_in_view():
    (label,) = placed([(0, 9)], Lines(np.array([(-900.0, -900), (900, 900)])), Texts(MIDDLE, texts=("d",)))
    assert abs(label.centre.sum() - 500) > HALF.sum()
    (label,) = placed([(10, 10)], numbered=[0])
    assert (label.centre >= HALF).all() and (label.centre <= SIZE - HALF).all()


def test_an_inset_is_for_small_action_and_takes_an_empty_corner():
    def inset(close_up):
        return inset_for(Scene(document_of(CROWD, "ABABAAA"), Frame("", close_up=close_up)), EXTENT, SIZE)

    assert inset((3, 7, 3, 7)) is None and inset((20, 20.1, 20, 20.1)) is None
    assert inset((5, 5.1, 5, 5.2)).extent == pytest.approx((4.95, 5.15, 5, 5.2))
    assert (inset((9, 9.1, 9, 9.1)).box[0] < 250).any()


def test_an_inset_hides_points_rather_than_letters():
    letters = Texts(np.array([(9.0, 1), (9, 9), (1, 9)]), texts=tuple("Mrx"))
    frame = Frame("", marks=(letters,), close_up=(5, 5.1, 5, 5.1))
    (_, top), (right, _) = inset_for(Scene(document_of([(1, 1), (2, 2)], "AB"), frame), EXTENT, SIZE).box
    assert right < 250 < top


def test_the_first_screen_has_no_inset(user):
    assert user.plane.close_up.inset is None and not user.plane.layers.labels


def test_the_inset_has_exact_regions_and_a_switch(start):
    user = start(document_of(CROWD, "ABABAAA", "knn:k=1").with_query((5.01, 5.03)))
    lens, image = user.plane.close_up.lens, user.plane.viewport().grab().toImage()
    for x, style in ((5.016, 0), (5.024, 1)):
        pixel = QPointF(*lens.to_pixels(np.array([x, 5.17]))).toPoint()
        assert image.pixelColor(pixel).name() == LIGHT.region(style)
    user.qtbot.mouseClick(user.plane.viewport(), LEFT, pos=pixel)
    assert len(user.document.data) == len(CROWD)
    user.key("U")
    assert user.plane.close_up.inset is None and not user.document.overlays.close_up


def test_an_export_has_the_inset_unless_it_is_switched_off(tmp_path):
    pictures = []
    for is_on in (True, False):
        document = document_of(CROWD, "ABABAAA", "knn:k=1").with_query((5.01, 5.03)).with_overlays(close_up=is_on)
        outcome = drain(work_out(document))
        export = Export(outcome, Viewpoint((-1, 11, -1, 11)), [outcome.run.timeline.last], Style(dpi=150))
        drain(export.write(tmp_path / f"{is_on}.png"))
        with Image.open(tmp_path / f"{is_on}.png") as image:
            pictures.append(np.array(image.convert("RGB")))
    changed = pictures[0][(pictures[0] != pictures[1]).any(axis=2)]
    assert sum((changed == list(bytes.fromhex(LIGHT.region(style)[1:]))).all(axis=1).sum() for style in (0, 1)) > 500
