"""Long work is a generator, so that every yield is a place to cancel. Draining one gives its answer."""

import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from threading import Lock, Thread
from typing import Any, TypeVar

Result = TypeVar("Result")
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
ROUND, SHORT_CALL = 0.02, 0.001
"""In seconds: the time between two chances to cancel, and a call so short that the next should take on more."""


@dataclass(frozen=True)
class Progress:
    """A place to cancel."""

    share: float = 0.0


@dataclass(frozen=True)
class Note:
    """Something that the user should know about the result."""

    text: str


Work = Generator[Any, None, Result]


def drain(work: Work[Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as finished:
        return finished.value


def recording(work: Work[Result], others: list[Any], notes: list[str], report: Progress | None = None) -> Work[Result]:
    """Runs `work`, collecting its notes and whatever else it yields, and passes on only its progress."""
    latest = Progress()
    while True:
        try:
            item = next(work)
        except StopIteration as finished:
            return finished.value
        if isinstance(item, Progress):
            latest = item
        elif isinstance(item, Note):
            notes.append(item.text)
        else:
            others.append(item)
        yield report or latest


def quietly(work: Work[Result], report: Progress | None = None) -> Work[Result]:
    """Runs `work` for its answer alone. `report` stands in for its progress, where it is a small part."""
    return recording(work, [], [], report)


def only_while(is_wanted: Callable[[], bool], work: Work[Result]) -> Work[Result | None]:
    """None if it stops being wanted before it is done."""
    while is_wanted():
        try:
            yield next(work)
        except StopIteration as finished:
            return finished.value
    return None


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, as threads do not survive a fork."""
    return ThreadPoolExecutor(max(CORES - 1, 1), "boundarylab")


def in_parts(task: Callable[[slice], object], count: int, least: int = 1) -> Work[None]:
    """Calls `task` on every part of `range(count)`, on all the cores. Parts start at `least` and grow while quick."""
    done, size, most, taking = 0, least, max(least, count // (8 * CORES)), Lock()

    def take_parts(until: float) -> None:
        nonlocal done, size
        while (began := time.perf_counter()) < until:
            with taking:
                part = slice(done, min(done + size, count))
                done = part.stop
            if part.start == count:
                return
            task(part)
            spent = time.perf_counter() - began
            size = min(2 * size, most) if spent < SHORT_CALL else max(size // 2, 1) if spent > ROUND else size

    while done < count:
        yield Progress(done / count)
        until, others = time.perf_counter() + ROUND, min(CORES - 1, (count - done - 1) // size)
        beside = [_threads(os.getpid()).submit(take_parts, until) for _ in range(others)]
        try:
            take_parts(until)
        finally:
            for future in beside:
                if not future.cancel():
                    future.result()


def in_turn(task: Callable[[slice], object], count: int, least: int = 1) -> Work[None]:
    """Like `in_parts`, but in order and on one core, for a loop in which each turn depends on those before."""
    done, size = 0, least
    while done < count:
        yield Progress(done / count)
        began, part = time.perf_counter(), slice(done, min(done + size, count))
        task(part)
        done, spent = part.stop, time.perf_counter() - began
        size = min(2 * size, 16 * least) if spent < SHORT_CALL else max(size // 2, 1) if spent > ROUND else size


def aside(call: Callable[[], Result]) -> Work[Result]:
    """For one long call into a library. Cancelling leaves it to finish by itself, unheard."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    yield Progress()
    Thread(target=run, daemon=True).start()
    while not wait([outcome], ROUND).done:
        yield Progress()
    return outcome.result()
