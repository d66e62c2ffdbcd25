"""Slow extras."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ..work import Work, quietly

Result = TypeVar("Result")


class Later(Generic[Result]):
    """A slow extra for a frame, worked out once and only if the frame is looked at."""

    def __init__(self, work: Callable[[], Work[Result]], only_for_charts: bool = False) -> None:
        self._work, self.only_for_charts = work, only_for_charts
        self.value: Result | None = None

    @property
    def pending(self) -> tuple["Later[Result]", ...]:
        return (self,) if self.value is None else ()

    def resolve(self) -> Work[Result]:
        if self.value is None:
            self.value = yield from quietly(self._work())
        return self.value
