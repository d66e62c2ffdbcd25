"""Trees of a committee, and nodes of a level, do not depend on each other, so each core can take the next."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TypeVar

from ..work import CORES, ROUND, Progress, Work, in_parts

Result = TypeVar("Result")


def side_by_side(task: Callable[[int], Work[Result]], items: Sequence[int], most: int = CORES) -> Work[list[Result]]:
    """The result for each item. At most so many are in hand at once."""
    if len(items) == 1:
        return [(yield from task(items[0]))]
    waiting, results = iter(items), {}

    def take_items() -> Work[None]:
        for item in waiting:
            results[item] = yield from task(item)
            yield Progress()

    def advance(part: slice) -> None:
        for worker in running[part]:
            until = perf_counter() + ROUND
            if all(perf_counter() < until for _ in worker):
                workers.remove(worker)

    workers = [take_items() for _ in range(min(most, CORES, len(items)))]
    while running := workers.copy():
        for _ in in_parts(advance, len(running)):
            yield Progress(len(results) / len(items))
    return [results[item] for item in items]
