"""After Esc nothing stale is left on the screen, and the work can be run again."""

import threading

import pytest
from PySide6.QtCore import Qt

from algorithms.work import Progress
from gui.desktop import session
from gui.desktop.canvas import plane
from tests.gui.conftest import LEFT


def cancel_in(user, monkeypatch, module, name):
    """Changes the method, and presses Esc while that function is at work."""

    def endless(*_):
        while True:
            threading.Event().wait(0.002)
            yield Progress()

    with monkeypatch.context() as patch:
        patch.setattr(module, name, endless)
        user.session.edit("change", lambda old: old.with_pipeline(("axis-tree",)))
        user.qtbot.waitUntil(lambda: module is session or user.session.outcome.document is user.document)
        user.qtbot.waitUntil(lambda: name != "_scores" or user.session.is_measuring)
        user.qtbot.waitUntil(user.window.transport.busy.isVisible)
        assert bool(user.window.transport.caption.text) == (name != "work_out")
        user.key(Qt.Key.Key_Escape)
    assert user.workspace.notices.offer.text() == "Run again" and user.workspace.notices.offer.isVisible()


def run_again(user):
    user.qtbot.mouseClick(user.workspace.notices.offer, LEFT)
    user.settle()
    assert user.plane.is_finished and user.plane.picture and user.session.has_scores and not user.message


def test_the_old_method_s_errors_go(user, monkeypatch):
    rates = user.window.results.rates
    cancel_in(user, monkeypatch, session, "_scores")
    assert not rates.isVisible() and "not measured" in user.window.results.facts.text()
    user.player.go(1)
    run_again(user)
    assert rates.isVisible() and rates.table.rows[0][:2] == ("Training", "0/160") and user.player.step == 1


@pytest.mark.parametrize(("name", "verdict"), [("_scores", "Not measured"), ("work_out", "Not computed")])
def test_compared_verdicts_go(user, monkeypatch, name, verdict):
    user.do("compare")
    cancel_in(user, monkeypatch, session, name)
    assert user.workspace.panes[0].verdict.text == verdict
    run_again(user)
    assert "leaves" in user.workspace.panes[0].verdict.text


@pytest.mark.parametrize(("module", "name"), [(plane, "paint"), (session, "work_out")])
def test_the_old_method_s_regions_go(user, monkeypatch, module, name):
    cancel_in(user, monkeypatch, module, name)
    assert user.plane.picture is None
    run_again(user)


def test_nothing_says_cancelled_once_the_work_has_started_again(user, monkeypatch):
    hint = user.workspace.notices.hint
    cancel_in(user, monkeypatch, session, "work_out")
    assert hint.isVisible() and "cancelled" in hint.text()
    user.session.run_again()
    assert not hint.isVisible() and user.session.jobs.running("outcome")


def test_the_offer_goes_with_the_next_edit(user, monkeypatch):
    cancel_in(user, monkeypatch, session, "_scores")
    user.click((0, 0))
    assert not user.message and user.session.has_scores
