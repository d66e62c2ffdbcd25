"""The Bayes and rotation views in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from algorithms.data.samples import TwoGaussians
from gui.document.model import Document

from .conftest import LEFT


def in_view(start, mode, **sample):
    return start(Document.of(TwoGaussians(**sample).dataset()).with_mode(mode))


@pytest.mark.parametrize("features", [1, 2, 5])
def test_the_bayes_views_own_query_can_be_dragged(start, features):
    user = in_view(start, "bayes", features=features)
    user.player.go(3)
    user.settle()
    assert user.document.query is None and "that is B" in user.player.frame.caption
    user.drag(user.plane.shown.query, (0, 0), (-1.5, 0))
    assert user.document.query[0] == pytest.approx(-1.5, abs=0.05) and len(user.document.data) == 200
    assert user.player.step == 3 and "that is A" in user.player.frame.caption
    user.player.by(1)
    assert "ε(x), from 0 to 0.5" in user.workspace.legend.accessibleName()
    user.do("undo")
    assert user.document.query is None and user.plane.shown.query is not None


def drag_tip(user, which, *turns):
    """Round to other places, given as complex factors of where it began."""
    plot = user.workspace.board.views[0].plot
    tips = complex(*plot.chart.handles.xy[which]) * np.array([1, *turns])
    first, *path = (QPointF(*at).toPoint() for at in plot.lens.to_pixels(np.column_stack([tips.real, tips.imag])))
    user.qtbot.mousePress(plot.viewport(), LEFT, pos=first)
    for pixel in path:
        user.qtbot.mouseMove(plot.viewport(), pixel)
        user.settle()
    user.qtbot.mouseRelease(plot.viewport(), LEFT, pos=path[-1])


def test_an_arrow_is_dragged_as_one_edit_and_keeps_its_numbers_when_n_changes(start):
    user = in_view(start, "rotation")
    user.type_into("x", "3, 4")
    user.player.go(2)
    drag_tip(user, 0, 0.8 + 0.6j, 1j)
    assert user.document.views["rotation"].x == "-4 3" and user.document.views["rotation"].y == ""
    assert user.player.step == 2 and "√((−4)² + 3²) = 5" in user.player.frame.caption
    user.do("undo")
    assert user.document.views["rotation"].x == "3 4"
    user.type_into("dimensions", "3")
    assert user.document.views["rotation"].vectors[0, :2].tolist() == [3, 4] and not user.session.outcome.run.refusal
