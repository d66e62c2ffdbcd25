"""An overlay that is worked out in the background."""

from collections.abc import Callable
from typing import Generic

from algorithms.work import Result, Work

from ..jobs import Job, Jobs, Urgency


class Finding(Generic[Result]):
    """The last result stays until the next is ready, so that nothing flickers under a moving hand."""

    def __init__(
        self, jobs: Jobs, title: str, on_change: Callable[[], object], on_cancel: Callable[[], object]
    ) -> None:
        self.jobs, self.title, self.on_change, self.on_cancel = jobs, title, on_change, on_cancel
        self.value: Result | None = None
        self._subject: object = None

    def find(self, subject: object, steps: Work[Result], urgency: Urgency = Urgency.NOW) -> None:
        def receive(value: Result | None) -> None:
            self.value = value
            self.on_change()

        def give_up() -> None:
            self.forget()
            self.on_change()
            self.on_cancel()

        def fail(error: BaseException) -> None:
            receive(None)
            self.jobs.failed.emit(error)

        if subject != self._subject:
            self._subject = subject
            self.jobs.submit(Job(self, steps, receive, self.title, urgency, give_up, fail), patient=True)

    def take(self, subject: object, value: Result) -> None:
        """One that is known already."""
        self.jobs.cancel(self)
        self._subject, self.value = subject, value

    def forget(self) -> None:
        self.jobs.cancel(self)
        self.value = self._subject = None

    @property
    def is_pending(self) -> bool:
        return self.jobs.running(self) is not None
