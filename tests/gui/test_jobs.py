import threading

import pytest

from algorithms.work import Progress
from gui.desktop import jobs as scheduling
from gui.desktop.jobs import Job, Jobs, Urgency, at_once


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


@pytest.mark.parametrize("ending", ["replaced", "cancelled"])
def test_a_result_that_was_overtaken_on_its_way_is_dropped(jobs, qtbot, ending):
    finished, stale_is_over = [], threading.Event()
    jobs.submit(Job("fit", at_once(lambda: "stale"), finished.append))
    jobs.submit(Job("next", at_once(stale_is_over.set), id, urgency=Urgency.AFTERWARDS))
    assert stale_is_over.wait(60)  # no events are handled meanwhile, so its result is in the queue
    if ending == "replaced":
        jobs.submit(Job("fit", at_once(lambda: "fresh"), finished.append))
    else:
        jobs.cancel("fit")
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert finished == (["fresh"] if ending == "replaced" else [])


class Panic(BaseException):
    """As a Rust library raises."""


@pytest.mark.parametrize("kind", [Panic, SystemExit, KeyboardInterrupt, GeneratorExit, MemoryError])
def test_the_thread_survives_whatever_a_job_raises(jobs, qtbot, kind):
    def fail():
        raise kind

    finished = []
    jobs.submit(Job("bad", at_once(fail), id, on_error=lambda error: finished.append(type(error))))
    jobs.submit(Job("good", at_once(lambda: "good"), finished.append, urgency=Urgency.AFTERWARDS))
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert finished == [kind, "good"]
