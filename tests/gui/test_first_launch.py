from threading import Event

from algorithms.preparation import PREPARATION
from algorithms.work import Progress


def test_the_window_shows_its_points_and_takes_clicks_while_a_method_is_prepared(user, qtbot, monkeypatch):
    ready = Event()

    def waiting(names):
        while "axis-tree" in names and not ready.wait(0.01):
            yield Progress()

    monkeypatch.setattr(PREPARATION, "of", waiting)
    monkeypatch.setattr(PREPARATION, "is_ready", lambda names: ready.is_set() or "axis-tree" not in names)
    user.session.edit("use", lambda old: old.with_pipeline(("axis-tree",)))
    user.session.edit("add", lambda old: old.adding([(0, 0)], 0))
    qtbot.waitUntil(lambda: "Preparing" in user.message)
    assert len(user.plane.shown.document.data) == 161 and not user.session.jobs.is_idle
    ready.set()
    user.settle()
    assert user.message == "" and user.session.outcome.run.model.summary["leaves"] > 1
