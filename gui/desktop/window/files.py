"""The document's life: new, open and save, and the one check for unsaved work."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.work import drain

from ...document import storage
from ...document.lessons import at_scene, show_the_same, without_lesson
from ...document.model import Document
from ...document.sources import about
from ...document.viewpoint import Viewpoint, fitted
from ..dialogs.file_chooser import Button, FileChooser
from ..jobs import Job, at_once
from ..panels.entry import commit_typing
from .importer import TABLES, Importer
from .own_lessons import OwnLessons
from .workspace import Workspace

DOCUMENTS = f"Boundary Lab documents (*{storage.SUFFIX})"


@dataclass(frozen=True)
class Source:
    """Where the document came from, or was last saved."""

    name: str = "Untitled"
    saved: Document | None = None
    """The document as it was then, unless even that would need saving."""
    path: Path | None = None
    digest: bytes = b""
    """Of the file's content as it was then."""
    is_bundled: bool = False
    """It is a lesson that ships with the app."""

    def has_changed_on_disk(self) -> bool:
        with suppress(OSError):  # a file that has gone is simply written again
            return self.path is not None and storage.digest(self.path.read_bytes()) != self.digest
        return False


class Files(QObject):
    changed = Signal()
    adopted = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, chooser: FileChooser, importer: Importer) -> None:
        super().__init__(window)
        self.window, self.workspace, self.chooser, self.importer = window, workspace, chooser, importer
        self.session = workspace.session
        self.source = Source(saved=self.session.document)
        self._sources = {self.session.document.origin: self.source}
        """By where the points came from, so that undoing the opening of a table gives the name back."""
        self.own_lessons = OwnLessons(chooser.settings)
        self.keep_as_scene: Callable[[], bool] = lambda: False
        self.session.data_replaced.connect(self._follow_the_points)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def stem(self) -> str:
        lesson = self.session.document.lesson
        if lesson and self.source.path is None and (words := re.findall(r"[\w'-]+", lesson.title)):
            return " ".join(words)[:60]
        return Path(self.name).stem

    @property
    def is_modified(self) -> bool:
        """What is tried in a lesson is not work to be saved, unless it is points that the user made.

        A file of the user's own with only one scene is a document with a note, and all its changes count.
        """
        document, saved = self.session.document, self.source.saved
        if document is saved or saved is None or saved.lesson is None:
            return document is not saved
        if self.source.path and len(saved.lesson.scenes) == 1 and not show_the_same(document, saved):
            return True
        is_lesson_s = any(scene.document.origin is document.origin for scene in saved.lesson.scenes)
        is_put_away = document.lesson is None and self.source.is_bundled and is_lesson_s
        has_new_points = self._has_own_points and document.all_data is not saved.all_data
        return has_new_points or not (document.lesson is saved.lesson or is_put_away)

    @property
    def _has_own_points(self) -> bool:
        return self.session.document.has_own_points and len(self.session.document.data) > 0

    @property
    def has_bundled_lesson(self) -> bool:
        """As it was shipped, so that closing it loses nothing."""
        lesson, saved = self.session.document.lesson, self.source.saved
        return self.source.is_bundled and saved is not None and lesson is saved.lesson

    def _use(self, source: Source) -> None:
        self.source = self._sources[self.session.document.origin] = source
        self.changed.emit()

    def _follow_the_points(self) -> None:
        """A document keeps its name through a change of sample; a table's name goes with its points."""
        document = self.session.document
        self._use(self._sources.get(document.origin, self.source if self.source.path or document.lesson else Source()))

    def may_discard(self, settings_count: bool = True, only_points: bool = False) -> bool:
        """Whatever replaces or closes the document asks this first. It offers to save any unsaved work.

        Without `settings_count`, changed settings alone are let go, unless the document has a file of its own.
        With `only_points` the lesson stays, and what is at stake is the points that none of its scenes holds.
        """
        commit_typing(self.window)
        if only_points:
            if not self._has_own_points:
                return True
            question = "You have changed this scene's points. Save them as a new scene first?"
            answer = self.chooser.ask("Unsaved points", question, Button.Save, Button.Discard | Button.Cancel)
            return self.keep_as_scene() if answer == Button.Save else answer == Button.Discard
        is_work = settings_count or self.source.path is not None or self.session.document.has_own_points
        if not (self.is_modified and is_work):
            return True
        question = f"Save your changes to “{self.name}” first?"
        answer = self.chooser.ask("Unsaved changes", question, Button.Save, Button.Discard | Button.Cancel)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def adopt(self, document: Document, viewpoint: Viewpoint, source: Source) -> bool:
        """Puts another document in this one's place, unless the user says no."""
        if not self.may_discard():
            return False
        self.session.jobs.cancel("open")
        self.session.start_over(document)
        self.workspace.open_at(viewpoint)
        self._sources.clear()
        self._use(source)
        self.adopted.emit()
        return True

    def new(self) -> None:
        document = Document.of(Dataset(np.empty((0, 2)), np.empty(0, np.intp), ("A", "B")))
        self.adopt(document, fitted(document), Source(saved=document))

    def open_lesson(self, path: Path) -> None:
        document, viewpoint = storage.load(read_bytes(path))
        name = document.lesson.title if document.lesson else path.stem
        self.adopt(document, viewpoint, Source(name, document, is_bundled=True))

    def choose_file(self, preview: bool = False) -> None:
        if path := self.chooser.to_open("Open", TABLES if preview else f"*{storage.SUFFIX} {TABLES}"):
            self.open(path, preview)

    def open(self, path: Path, preview: bool = False, from_the_start: bool = False) -> None:
        def read() -> tuple[Document, Viewpoint, Source] | bytes:
            with about(path) as content:
                if not storage.is_document(path, content):
                    return content
                document, viewpoint = storage.load(content)
            if from_the_start and (lesson := document.lesson) and not document.has_own_points:
                document, viewpoint = at_scene(lesson, 0), lesson.scenes[0].viewpoint
            return document, viewpoint, Source(path.name, document, path, storage.digest(content))

        def take_table(data: Dataset) -> None:
            if self.session.document.lesson and not self.has_bundled_lesson:  # it may be for the next scene
                if self.may_discard(only_points=True):
                    self.session.edit(f"open {path.name}", lambda old: old.with_data(data))
                    self.chooser.remember(path)
            elif self.may_discard(settings_count=False):  # the table takes the settings over
                self.session.edit(f"open {path.name}", lambda old: without_lesson(old).with_data(data))
                self.chooser.remember(path)
                self._use(Source(path.name))

        def receive(opened: tuple[Document, Viewpoint, Source] | bytes) -> None:
            before = self.source
            if isinstance(opened, bytes):
                self.importer.read(opened, path.name, take_table, preview=preview)
            elif self.adopt(*opened):
                self._remember(path)
                if before.path and self.source.has_changed_on_disk():
                    self.open(path)  # the unsaved work went to this very file, after it was read

        self.session.jobs.submit(Job("open", at_once(read), receive, f"Opening {path.name}"))

    def _remember(self, path: Path) -> None:
        self.chooser.remember(path)
        self.own_lessons.note(path, self.session.document.lesson)

    def _where_to_save(self, ask: bool) -> Path | None:
        if self.source.path and not ask:
            if not self.source.has_changed_on_disk():
                return self.source.path
            question = (
                f"Another window or program has changed “{self.name}”. Replace its version with yours?\n\n"
                "Choose No to save yours under another name."
            )
            answer = self.chooser.ask("Changed on disk", question, Button.No, Button.Yes | Button.Cancel)
            if answer != Button.No:
                return self.source.path if answer == Button.Yes else None
            return self.chooser.to_write("Save", DOCUMENTS, f"{self.stem} copy{storage.SUFFIX}")
        return self.chooser.to_write("Save", DOCUMENTS, self.stem + storage.SUFFIX)

    def save(self, ask: bool = False) -> bool:
        commit_typing(self.window)
        if (path := self._where_to_save(ask)) is None:
            return False
        document = self.session.document
        try:
            # Closing and opening wait on the answer, so this one write is not a background job.
            digest = drain(storage.save(document, self.workspace.saved_viewpoint, path))
        except InputError as error:
            self.session.report(error)
            return False
        self._remember(path)
        self._sources.clear()
        self._use(Source(path.name, document, path, digest))
        return True
