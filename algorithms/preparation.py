"""The first launch of a version compiles the methods. Other processes do it, since it would hold up the window."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from .compiled import cache_folder, can_cache
from .maps.knn_map import KnnPainter
from .maps.painting import COMPILING
from .registry import STAGES
from .work import ROUND, Progress, Work

Task = tuple[str, str]
"""A stage's name, and a part of its work."""
KNN_MAP: Task = ("knn", "maps")
"""It takes twice as long as the rest of kNN, and nobody has to wait for it."""


def _tasks(names: Iterable[str]) -> list[Task]:
    return [(name, part) for name in names for part in ("maps", "steps")]


def _needed(names: Iterable[str]) -> list[Task]:
    return [task for task in _tasks(names) if task != KNN_MAP]


def _stamp(task: Task) -> Path:
    return cache_folder() / "{}-{}.ready".format(*task)


class Preparation:
    """Works through the stages in the background, those that someone is waiting for first."""

    def __init__(self) -> None:
        self._unfinished: list[Task] = []
        self._taken: set[Task] = set()
        self._awaited: list[Task] = []
        self._changed = threading.Condition()
        self._children: list[subprocess.Popen[str]] = []
        self._workers = [threading.Thread(target=self._work, args=(is_spare,), daemon=True) for is_spare in (0, 1)]

    def begin(self) -> None:
        """Until this is called every stage counts as ready, and compiles where it is first used."""
        if can_cache() and not os.environ.get("NUMBA_DISABLE_JIT") and not self._unfinished:
            names = [name for name, kind in STAGES.items() if kind.is_compiled]
            self._leave([task for task in _tasks(names) if not _stamp(task).exists()])
            atexit.register(self.close)
            self._put_first(["knn"])

    def is_ready(self, names: Iterable[str]) -> bool:
        return not any(task in self._unfinished for task in _needed(names))

    def of(self, names: Collection[str]) -> Work[None]:
        """Waits until these stages will run at once."""
        wanted = _needed(names)
        self._put_first(names)
        while left := sum(task in self._unfinished for task in wanted):
            yield Progress(1 - left / len(wanted))
            with self._changed:
                self._changed.wait(ROUND)

    def close(self) -> None:
        with self._changed:
            self._leave([])
            for child in self._children:
                child.kill()

    def _put_first(self, names: Iterable[str]) -> None:
        with self._changed:
            self._awaited = [*_needed(names), KNN_MAP]
            self._changed.notify_all()
            while self._unfinished and self._workers:
                self._workers.pop().start()

    def _leave(self, unfinished: list[Task]) -> None:
        with self._changed:
            self._unfinished = unfinished
            COMPILING.add(KnnPainter) if KNN_MAP in unfinished else COMPILING.discard(KnnPainter)
            self._changed.notify_all()

    def _next(self, is_spare: bool) -> Task | None:
        """The spare worker runs only while someone waits, which otherwise leaves a core to the window."""
        with self._changed:
            while free := [task for task in self._unfinished if task not in self._taken]:
                if task := next((task for task in self._awaited if task in free), None if is_spare else free[0]):
                    self._taken.add(task)
                    return task
                self._changed.wait()
        return None

    def _work(self, is_spare: bool) -> None:
        child = None
        while task := self._next(is_spare):
            # Whatever goes wrong here, the window can still compile for itself.
            with suppress(OSError):
                child = child if child and child.poll() is None else self._start_child()
                assert child.stdin and child.stdout
                print(*task, file=child.stdin, flush=True)
                if child.stdout.readline():
                    _stamp(task).touch()
            with self._changed:
                self._leave([each for each in self._unfinished if each != task])
        for each in [child] if child else []:
            with suppress(OSError):
                each.communicate()

    def _start_child(self) -> subprocess.Popen[str]:
        root = Path(__file__).parents[str(__package__).count(".") + 1]
        command = [sys.executable, "-m", f"{__package__}.exercise"]
        pipe, hidden = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
        with self._changed:
            if not self._unfinished:
                raise OSError("closed")
            child = subprocess.Popen(
                command, cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, creationflags=hidden
            )
            self._children.append(child)
        return child


PREPARATION = Preparation()
