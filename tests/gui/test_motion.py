"""Gliding between steps, by a clock that moves only when it is told to."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from algorithms.narration.frame import Frame, Lines, Role
from gui.desktop.player import GLIDE_SECONDS
from gui.figures.motion import between
from tests.gui.conftest import document_of

Key = Qt.Key
POINTS = [(4, 0), (0, 3), (1, 0), (-2, 0), (5, 5), (-4, -4)]


class Clock:
    now = 100.0


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("gui.desktop.canvas.glide.monotonic", lambda: clock.now)
    return clock


@pytest.fixture
def user(start, clock):
    """At the first of three neighbours, which are 1, 2 and 3 away."""
    user = start(document_of(POINTS, "ABABAA", "knn:k=3").with_query((0, 0)))
    user.player.go(3)
    user.settle()
    return user


def painted(user):
    return user.plane.glide.on_the_way_to(user.plane.shown)


def radius(user):
    (ball,) = (mark for mark in painted(user).marks if isinstance(mark, Lines) and len(mark.xy) > 100)
    radii = np.hypot(*ball.xy.T)
    assert np.ptp(radii) < 1e-9
    return radii[0]


def test_a_ball_grows_and_ends_on_the_exact_frame(user, clock):
    user.key(Key.Key_Right)
    assert user.player.step == 4 and "Neighbour 2" in user.window.transport.caption.text
    radii, pictures = [], []
    for _ in range(4):
        radii.append(radius(user))
        pictures.append(user.plane_pixels())
        clock.now += GLIDE_SECONDS / 3 + 1e-9
    assert radii[0] == pytest.approx(1) and radii[0] < radii[1] < radii[2] < radii[3] == pytest.approx(2)
    assert painted(user) is user.plane.shown and not np.array_equal(pictures[1], pictures[3])
    user.key(Key.Key_Home)
    user.player.go(4)
    user.settle()
    assert np.array_equal(user.plane_pixels(), pictures[3])


def test_the_next_key_acts_at_once_and_the_ball_goes_on_from_where_it_is(user, clock):
    user.key(Key.Key_Right)
    clock.now += GLIDE_SECONDS / 4
    partway = radius(user)
    user.key(Key.Key_Right)
    assert user.player.step == 5 and radius(user) == pytest.approx(partway)
    clock.now += GLIDE_SECONDS
    assert radius(user) == pytest.approx(3)


def test_jumps_and_edits_do_not_glide(user):
    user.key(Key.Key_End)
    assert painted(user) is user.plane.shown
    user.key(Key.Key_Left)
    user.key(Key.Key_Left)
    assert painted(user) is not user.plane.shown
    user.type("q")
    user.click((2, 2))
    assert painted(user) is user.plane.shown


def test_playing_glides_unless_it_is_too_fast(user, monkeypatch, clock):
    monkeypatch.setattr("gui.desktop.player.monotonic", lambda: clock.now)
    for speed, glides in ((1, True), (64, False)):
        user.player.speed, step = speed, user.player.step
        user.key(Key.Key_Space)
        clock.now += 0.9 / speed
        user.qtbot.waitUntil(lambda step=step: user.player.step == step + 1)
        assert (painted(user) is not user.plane.shown) == glides
        user.key(Key.Key_Space)


def test_it_can_be_switched_off_for_good(user, start):
    user.do("motion")
    user.key(Key.Key_Right)
    assert radius(user) == pytest.approx(2)
    assert not start().window.commands["motion"].isChecked()


def test_the_data_turns_along_arcs(start, clock):
    square = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    user = start(document_of(square, "AABB", "rotation-tree:angle=90"))
    timeline = user.player.timeline
    user.player.go(max(step for step in range(timeline.last) if timeline.frame(step).turn))
    assert np.allclose(painted(user).points[0], (0, 1))
    user.key(Key.Key_Right)
    clock.now += GLIDE_SECONDS / 5
    points = painted(user).points
    assert np.allclose(np.hypot(*points.T), 1) and (points[0] > 0.3).all()
    clock.now += GLIDE_SECONDS
    assert np.array_equal(painted(user).points, square)


def test_a_line_does_not_flip_on_its_way_and_groups_stay_still():
    def frame(line, group):
        return Frame("", marks=(Lines(np.array([line], float), Role.BEST), Lines(np.array(group, float), Role.ACTIVE)))

    before = frame([(0, 0), (10, 0)], [[(0, 0), (1, 1)], [(0, 0), (2, 2)]])
    after = frame([(10, 2), (0, 4)], [[(0, 0), (3, 1)], [(0, 0), (2, 5)]])
    line, group = between(before, after, 0.5, np.empty((0, 2))).marks
    assert line.xy.tolist() == [[[10, 1], [0, 2]]] and group is after.marks[1]


def test_a_tried_line_sets_out_from_the_line_before_the_move(start, clock):
    user = start(document_of(POINTS, "ABABAA", "annealed-tree:moves=5,chains=1"))
    frames = {step: user.player.timeline.frame(step) for step in range(8)}
    user.player.go(next(step for step, frame in frames.items() if frame.caption.startswith("Move 1 ")) - 1)
    user.key(Key.Key_Right)
    lines = {mark.name: mark.xy for mark in painted(user).marks}
    (tried,) = (mark for mark in user.player.frame.marks if getattr(mark, "nudged_from", None) is not None)
    assert np.allclose(np.sort(lines[tried.name], axis=1), np.sort(lines["before the move"], axis=1))
    assert not np.allclose(lines[tried.name], tried.xy)
