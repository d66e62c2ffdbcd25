"""Unsaved work is copied aside as it changes, and offered back if the app did not close properly."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QMessageBox

from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.work import Work

from ...document import storage
from ..jobs import Job, at_once

if TYPE_CHECKING:
    from .main_window import MainWindow

DELAY_MS = 1_000


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock


def _name_key(path: Path) -> str:
    return f"recovery/{path.stem}"


class Recovery(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.folder = data_folder() / "recovery"
        self.path = self.folder / f"{uuid4().hex}{storage.SUFFIX}"
        self._lock = _lock_for(self.path)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self.session.document_changed.connect(self._schedule)
        self.session.history.cleanChanged.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if self.session.jobs.running("recovery"):
            self._schedule()
            return
        document, viewpoint = self.session.document, self.window.viewpoint
        self.window.settings.setValue(_name_key(self.path), self.window.files.name)

        def write() -> Work[None]:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot keep a recovery copy in {self.folder}: {error.strerror}") from None
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            yield from storage.save(document, viewpoint, self.path)

        self.session.jobs.submit(
            Job("recovery", at_once(self._remove) if self.session.history.isClean() else write(), id)
        )

    def _remove(self) -> None:
        if self.path.exists():
            self.path.unlink()

    def close(self) -> None:
        self._timer.stop()
        self._remove()
        self.window.settings.remove(_name_key(self.path))
        self._lock.unlock()

    def _orphans(self) -> Iterator[Path]:
        for path in sorted(self.folder.glob(f"*{storage.SUFFIX}"), key=lambda each: -each.stat().st_mtime):
            if (lock := _lock_for(path)).tryLock(0):
                lock.unlock()
                yield path

    def offer(self) -> None:
        if (path := next(self._orphans(), None)) is None:
            return
        buttons = QMessageBox.StandardButton
        question = "Boundary Lab did not close properly. Restore the work that was not saved?"
        answer = QMessageBox.question(
            self.window, "Unsaved work", question, buttons.Yes | buttons.Discard | buttons.Cancel, buttons.Yes
        )
        if answer == buttons.Discard:
            path.unlink()
        elif answer == buttons.Yes:
            try:
                name = str(self.window.settings.value(_name_key(path), "Recovered"))
                self.window.files.adopt(*storage.load(read_bytes(path)), name)
            except InputError as error:
                self.session.report(InputError(f"{path}: {error}"))
                return
            self.session.history.resetClean()
            self._lock.tryLock(0)
            path.replace(self.path)
        if not path.exists():
            self.window.settings.remove(_name_key(path))
