import threading

import pytest

from algorithms.work import Progress
from gui.desktop import jobs as scheduling
from gui.desktop.jobs import Job, Jobs, at_once


@pytest.fixture
def jobs(qapp):
    jobs = Jobs(qapp)
    yield jobs
    jobs.close()


def test_a_short_job_finishes_before_a_newer_one_starts(jobs, qtbot, monkeypatch):
    monkeypatch.setattr(scheduling, "TURN", 1e9)
    both_are_in, finished = threading.Event(), []

    def picture():
        both_are_in.wait()
        yield from [Progress()] * 50
        return "picture"

    jobs.submit(Job("picture", picture(), finished.append))
    jobs.submit(Job("fit", at_once(lambda: "fit"), finished.append))
    both_are_in.set()
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert finished == ["picture", "fit"]


def test_an_endless_job_lets_others_through_and_can_be_replaced(jobs, qtbot):
    finished = []

    def endless():
        while True:
            yield Progress()

    jobs.submit(Job("fit", endless(), finished.append))
    jobs.submit(Job("picture", at_once(lambda: "picture"), finished.append))
    qtbot.waitUntil(lambda: finished == ["picture"])
    jobs.submit(Job("fit", at_once(lambda: "fit"), finished.append))
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert finished == ["picture", "fit"]
