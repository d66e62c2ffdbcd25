"""Unsaved work is copied aside as it changes, and offered back if the app did not close properly."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths, QTimer

from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.work import Work

from ...document import storage
from ...document.library import without_foreign_stages
from ..dialogs.file_chooser import Button
from ..jobs import Job, at_once
from .files import Files, Source
from .workspace import Workspace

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
    def __init__(self, files: Files, workspace: Workspace, settings: QSettings) -> None:
        super().__init__(files)
        self.files, self.workspace, self.settings, self.session = files, workspace, settings, files.session
        self.folder = data_folder() / "recovery"
        self.path = self.folder / f"{uuid4().hex}{storage.SUFFIX}"
        self._lock = _lock_for(self.path)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self.session.document_changed.connect(self._schedule)
        files.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if self.session.jobs.running("recovery"):
            self._schedule()
            return
        document, viewpoint = without_foreign_stages(self.session.document), self.workspace.saved_viewpoint
        self.settings.setValue(_name_key(self.path), self.files.name)

        def write() -> Work[None]:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot keep a recovery copy in {self.folder}: {error.strerror}") from None
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            yield from storage.save(document, viewpoint, self.path)

        self.session.jobs.submit(Job("recovery", write() if self.files.is_modified else at_once(self._remove), id))

    def _remove(self) -> None:
        if self.path.exists():
            self.path.unlink()

    def close(self) -> None:
        self._timer.stop()
        self._remove()
        self.settings.remove(_name_key(self.path))
        self._lock.unlock()

    def _orphans(self) -> Iterator[Path]:
        for path in sorted(self.folder.glob(f"*{storage.SUFFIX}"), key=lambda each: -each.stat().st_mtime):
            if (lock := _lock_for(path)).tryLock(0):
                lock.unlock()
                yield path

    def offer(self) -> None:
        if (path := next(self._orphans(), None)) is None:
            return
        question = "Boundary Lab did not close properly. Restore the work that was not saved?"
        answer = self.files.chooser.ask("Unsaved work", question, Button.Yes, Button.Discard | Button.Cancel)
        if answer == Button.Discard:
            path.unlink()
        elif answer == Button.Yes:
            try:
                document, viewpoint = storage.load(read_bytes(path))
            except InputError as error:
                self.session.report(InputError(f"{path}: {error}"))
                return
            source = Source(str(self.settings.value(_name_key(path), "Recovered")))
            document = document if document.lesson else replace(document, has_own_points=True)
            if not self.files.adopt(document, viewpoint, source):
                return
            self._lock.tryLock(0)
            path.replace(self.path)
        if not path.exists():
            self.settings.remove(_name_key(path))
