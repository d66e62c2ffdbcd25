"""How the window follows an edit while the results are on their way."""

import numpy as np
import pytest

from algorithms import Approximate
from algorithms.geometry import Grid
from algorithms.narration.frame import Chart
from algorithms.narration.neighbours import approximate
from algorithms.work import Progress, drain
from gui.desktop.window.files import Source
from gui.document.lessons import lesson_of, scene_of
from gui.document.model import Document
from gui.document.sources import sample_data


def charts(user):
    return [view.panel for view in user.workspace.side.panels.views if view.isVisible() and type(view.panel) is Chart]


def for_ever(*_):
    while True:
        yield Progress()


@pytest.fixture
def searching(user):
    user.use("approximate")
    user.session.edit("query", lambda old: old.with_query((0.1, 0.2)))
    user.settle()
    assert len(charts(user)) == 2
    return user


def test_the_charts_keep_their_place_until_the_new_ones_come(searching):
    before, seen = charts(searching), []
    searching.player.frame_changed.connect(lambda: seen.append(charts(searching)))
    searching.click((0.5, 0.3))
    assert seen[0] == before and len(seen[-1]) == 2 and not set(seen[-1]) & set(before)


def test_old_charts_go_when_the_new_ones_are_slow(searching, monkeypatch):
    monkeypatch.setattr(approximate, "trade_off", for_ever)
    searching.session.edit("set k", lambda old: old.with_pipeline((Approximate(k=3),)))
    searching.qtbot.waitUntil(lambda: not charts(searching))
    assert searching.player.frame.awaits


def test_old_results_fade_when_the_new_ones_are_slow(user, monkeypatch):
    monkeypatch.setattr("gui.desktop.session.scores_of", for_ever)
    user.session.edit("change method", lambda old: old.with_pipeline((Approximate(),)))
    user.qtbot.waitUntil(lambda: not user.window.results.isEnabled())
    assert not user.session.has_scores


def test_a_rotated_frame_has_its_own_numbers_on_the_axes(user):
    user.use("rotation-tree")
    timeline, plane = user.player.timeline, user.plane
    user.player.go(max(step for step in range(timeline.last) if timeline.frame(step).turn))
    user.settle()
    corner, far = np.reshape(plane.lens.extent, (2, 2)).T
    low, high = np.array([axis.range for axis in plane.axes]).T
    numbers = low + (plane.shown.points - corner) / (far - corner) * (high - low)
    points = user.document.data.points
    z_scores = (points - points.mean(axis=0)) / points.std(axis=0)
    assert np.hypot(*numbers.T) == pytest.approx(np.hypot(*z_scores.T))  # a rotation keeps lengths
    user.player.go(timeline.last)
    assert [end for axis in plane.axes for end in axis.range] == pytest.approx(plane.lens.extent)


def test_the_next_scene_arrives_with_its_regions_and_its_close_up(user):
    documents = [Document.of(sample_data(f"two-gaussians:size=1000,seed={seed}")).with_query((0, 0)) for seed in (1, 2)]
    document, viewpoint = lesson_of("Draws", map(scene_of, documents))
    user.window.files.adopt(document, viewpoint, Source(saved=document))
    user.settle()
    user.window.commands["scene-forward"].trigger()
    plane, close_up = user.plane, user.plane.close_up
    assert user.document.scene == 1 and plane.is_finished and not close_up.regions.is_pending
    expected = drain(
        plane.shown.backdrop.classes.paint(Grid.over(close_up.lens.extent, close_up.lens.size.astype(int)))
    )
    assert np.array_equal(close_up.regions.value.maps[plane.shown.backdrop.classes], expected)
