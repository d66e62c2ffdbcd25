"""All computing happens here, on one background thread that takes turns between generators."""

import sys
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal

from algorithms.work import Progress, Work

PATIENCE = 0.25
"""How many seconds a job may hold up a patient successor."""
TURN = 0.1
"""Jobs this short run in order of arrival, so that a stream of new fits cannot starve their pictures."""
LULL = 0.04
"""What can wait does so this long, in case it is only another moment of a drag."""
SWITCH_INTERVAL = 0.0003
"""How long the interface thread may have to wait for the interpreter, each time that it asks."""


class Urgency(IntEnum):
    NOW = 0
    AFTERWARDS = 1
    SPARE = 2
    """Nobody has asked for it yet."""


@dataclass(eq=False)
class Job:
    key: Hashable
    steps: Work[Any]
    on_result: Callable[[Any], object]
    title: str = ""
    """What to call it beside a progress bar. A job without a title cannot be cancelled by the user."""
    urgency: Urgency = Urgency.NOW
    on_cancel: Callable[[], object] | None = None
    on_error: Callable[[BaseException], object] | None = None
    subject: object = None
    """What it is working on, for a caller that would rather not start the same work again."""
    is_write: bool = False
    """It writes a file that the user asked for, so closing waits for it."""
    share: float = 0.0
    spent: float = 0.0
    born: float = field(default_factory=time.monotonic)


class Jobs(QObject):
    """There is one job for each key, and the newest wins."""

    failed = Signal(object)
    started = Signal()
    cancelled = Signal(object)
    """The user has cancelled this job, which has no `on_cancel` of its own."""
    _delivered = Signal(object, object)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(SWITCH_INTERVAL)
        self._wanted: dict[Hashable, Job] = {}
        self._held: dict[Hashable, Job] = {}
        self._runnable: list[Job] = []
        self._changed = threading.Condition()
        self._is_open = True
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._work, name="jobs", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._wanted

    def running(self, key: Hashable) -> Job | None:
        return self._wanted.get(key)

    def slowest(self) -> Job | None:
        titled = [job for job in self._wanted.values() if job.title]
        return min(titled, key=lambda job: (job.urgency, job.born), default=None)

    def submit(self, job: Job, patient: bool = False) -> None:
        """A patient job lets a young predecessor finish, so that a stream of requests still shows results."""
        earlier = self._wanted.get(job.key)
        if not self._is_open:
            return
        if patient and earlier and time.monotonic() - earlier.born < PATIENCE:
            self._held[job.key] = job
            return
        self._held.pop(job.key, None)
        job.born = time.monotonic()
        with self._changed:
            self._wanted[job.key] = job
            self._runnable.append(job)
            self._changed.notify()
        self.started.emit()

    def cancel(self, key: Hashable) -> Job | None:
        self._held.pop(key, None)
        return self._wanted.pop(key, None)

    def cancel_titled(self) -> None:
        titled = [job for job in self._wanted.values() if job.title]
        for job in titled:  # all of them first, since a callback may submit new work under the same keys
            self.cancel(job.key)
        for job in titled:
            if job.on_cancel:
                job.on_cancel()
            else:
                self.cancelled.emit(job)

    def finish_writing(self) -> bool:
        """Waits for the files that are being written, and says whether all went well."""
        loop, failures = QEventLoop(), []

        def note(job: Job, error: BaseException | None) -> None:
            if job.is_write and error is not None:
                failures.append(error)
            loop.quit()

        self._delivered.connect(note)
        while any(job.is_write for job in self._wanted.values()):
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._delivered.disconnect(note)
        return not failures

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._wanted.clear()
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next():
            began, is_over = time.perf_counter(), True
            try:
                if not self._is_wanted(job):
                    job.steps.close()
                else:
                    if isinstance(item := next(job.steps), Progress):
                        job.share = item.share
                    is_over = False
            except StopIteration as finished:
                self._finished.emit(job, finished.value, None)
            except BaseException as error:  # a panic in a Rust library is no Exception
                self._finished.emit(job, None, error)
            job.spent += time.perf_counter() - began
            if is_over:
                with self._changed:
                    self._runnable.remove(job)

    def _next(self) -> Job | None:
        with self._changed:
            while self._runnable or self._is_open:
                job = min(self._runnable, key=self._precedence, default=None)
                is_deferred = job and self._is_wanted(job) and job.urgency is not Urgency.NOW
                wait = job.born + LULL - time.monotonic() if job and is_deferred else 0
                if job and wait <= 0:
                    return job
                self._changed.wait(wait or None)
        return None

    def _precedence(self, job: Job) -> tuple[bool, Urgency, float]:
        """Abandoned jobs first, to free them; then the most urgent that has had the least time."""
        return self._is_wanted(job), job.urgency, max(job.spent, TURN)

    def _is_wanted(self, job: Job) -> bool:
        return self._wanted.get(job.key) is job

    def _deliver(self, job: Job, result: object, error: BaseException | None) -> None:
        if not self._is_wanted(job):
            return
        del self._wanted[job.key]
        self._delivered.emit(job, error)
        if job.key in self._held:
            self.submit(self._held[job.key])
        if error is None:
            job.on_result(result)
        else:
            (job.on_error or self.failed.emit)(error)


def at_once(work: Callable[[], Any]) -> Work[Any]:
    """A job for work that has no steps."""
    yield Progress()
    return work()
