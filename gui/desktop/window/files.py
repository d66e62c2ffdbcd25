"""Opening, saving, pasting and exporting points."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.tables.table import Reading, TableOptions, as_csv, read_table
from algorithms.words import counted
from algorithms.work import drain

from ...document import storage
from ...document.atomic import replacing
from ...document.model import Document
from ...document.sources import about, read_test
from ...document.viewpoint import Viewpoint, fitted
from ..jobs import Job, at_once

if TYPE_CHECKING:
    from .main_window import MainWindow

MOST_RECENT = 8
DOCUMENTS = f"Boundary Lab documents (*{storage.SUFFIX})"
TABLES = "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"
Reader = Callable[[bytes | str, TableOptions], Reading]


class Files(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.path: Path | None = None
        self.name = "Untitled"
        self._lesson_data: Dataset | None = None
        self._names: dict[object, tuple[str, Path | None]] = {}
        """By where the points came from, so that undoing the opening of a table gives the name back."""
        self.session.data_replaced.connect(self._follow_the_points)

    @property
    def recent(self) -> list[Path]:
        return [Path(each) for each in self.window.settings.value("recent", [], list)]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self.window.settings.setValue("recent", [str(each) for each in paths][:MOST_RECENT])

    def _folder(self) -> Path:
        return next((path.parent for path in self.recent if path.parent.is_dir()), Path.cwd())

    def _name(self, name: str, path: Path | None) -> None:
        self.name, self.path = self._names[self.session.document.origin] = name, path
        self.changed.emit()

    def _follow_the_points(self) -> None:
        """A document keeps its name through a change of sample; a table's name goes with its points."""
        document = self.session.document
        otherwise = (self.name, self.path) if self.path or document.lesson else ("Untitled", None)
        self._name(*self._names.get(document.origin, otherwise))

    def ask_for_path(self, title: str, kinds: str, ending: str) -> Path | None:
        """Where to write. The suggested name has the ending, and the answer has at least its suffix."""
        suffix = ending[ending.rindex(".") :]
        chosen = QFileDialog.getSaveFileName(
            self.window, title, str(self._folder() / f"{Path(self.name).stem}{ending}"), kinds
        )[0]
        if not chosen:
            return None
        path = Path(chosen if chosen.lower().endswith(suffix) else chosen + suffix)
        return path if str(path) == chosen or self.may_replace([path]) else None

    def may_replace(self, paths: Iterable[Path]) -> bool:
        """Asks about files that the system's dialog did not know would be written."""
        if not (taken := [path.name for path in paths if path.exists()]):
            return True
        what = f"“{taken[0]}”" + (f" and {counted(len(taken) - 1, 'other file')}" if taken[1:] else "")
        buttons = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self.window, "Replace files", f"Replace the existing {what}?", buttons.Yes | buttons.No, buttons.No
        )
        return answer == buttons.Yes

    def _ask_to_open(self, title: str, patterns: str) -> Path | None:
        chosen = QFileDialog.getOpenFileName(
            self.window, title, str(self._folder()), f"Data ({patterns});;All files (*)"
        )[0]
        return Path(chosen) if chosen else None

    def may_discard(self) -> bool:
        """Asks about unsaved changes, if there are any."""
        if self.session.history.isClean():
            return True
        buttons = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self.window,
            "Unsaved changes",
            "Save your changes first?",
            buttons.Save | buttons.Discard | buttons.Cancel,
            buttons.Save,
        )
        return self.save() if answer == buttons.Save else answer == buttons.Discard

    def adopt(self, document: Document, viewpoint: Viewpoint, name: str, path: Path | None = None) -> None:
        self.session.start_over(document)
        self.window.stage.notices.dismiss()
        self.window.stage.look_from(viewpoint)
        self.window.player.open_at(viewpoint.step)
        self.window.stage.plane.setFocus()
        self._lesson_data = None
        self._names.clear()
        self._name(name, path)

    def new(self) -> None:
        if self.may_discard():
            document = Document.of(Dataset(np.empty((0, 2)), np.empty(0, np.intp), ("A", "B")))
            self.adopt(document, fitted(document), "Untitled")

    def open_lesson(self, path: Path) -> None:
        # Trying a lesson's settings is not work to be saved, but changing its points may be.
        if self.session.document.data is self._lesson_data or self.may_discard():
            document, viewpoint = storage.load(read_bytes(path))
            self.adopt(document, viewpoint, document.lesson.title if document.lesson else path.stem)
            self._lesson_data = document.data

    def choose_file(self, preview: bool = False) -> None:
        if path := self._ask_to_open("Open", TABLES if preview else f"*{storage.SUFFIX} {TABLES}"):
            self.open(path, preview)

    def open(self, path: Path, preview: bool = False) -> None:
        def read() -> tuple[Document, Viewpoint] | bytes:
            with about(path) as content:
                return storage.load(content) if storage.is_document(path, content) else content

        def take_table(data: Dataset) -> None:
            self.session.edit(f"open {path.name}", lambda old: replace(old.with_data(data), lesson=None))
            self._remember(path)
            self._name(path.name, None)

        def receive(opened: tuple[Document, Viewpoint] | bytes) -> None:
            if isinstance(opened, bytes):
                self._import(opened, path.name, take_table, preview=preview)
            elif self.may_discard():
                self._remember(path)
                self.adopt(*opened, path.name, path)

        self.session.jobs.submit(Job("open", at_once(read), receive, f"Opening {path.name}"))

    def _import(
        self,
        content: bytes | str,
        name: str,
        take: Callable[[Dataset], object],
        read: Reader = read_table,
        preview: bool = False,
        what: str = "Points",
    ) -> None:
        """A clean table goes straight in. One that needed a guess, or could not be read, goes to the preview."""

        def show_preview(_: object = None) -> None:
            from ..dialogs.import_dialog import ImportDialog

            ImportDialog(self.window, self.session.jobs, content, f"{what} from {name}", read, take).open()

        def receive(reading: Reading) -> None:
            if reading.notes or preview:
                show_preview()
            else:
                take(reading.data)

        self.session.jobs.submit(
            Job(
                "open",
                at_once(lambda: read(content, TableOptions())),
                receive,
                f"Reading {name}",
                on_error=show_preview,
            )
        )

    def paste(self, add: bool = False) -> None:
        text = QApplication.clipboard().text()
        if not text.strip():
            self.session.report(InputError("There is no text to paste. Copy rows of x, y and class first."))
            return
        change, what = (Document.merging, "More points") if add else (Document.with_data, "Points")

        def take(data: Dataset) -> None:
            self.session.edit("paste points", lambda old: change(old, data))

        self._import(text, "the clipboard", take, what=what)

    def choose_test_file(self) -> None:
        if path := self._ask_to_open("Load test points", TABLES):
            self.open_test(path)

    def open_test(self, path: Path) -> None:
        axes = list(self.session.document.data.features)

        def read(content: bytes | str, options: TableOptions) -> Reading:
            return read_table(content, options) if options.x or options.y else read_test(content, options, axes)

        def take(test: Dataset) -> None:
            self.session.edit("load test points", lambda old: old.with_test(test))
            self.session.tell(f"Results now include {counted(len(test), 'test point')} from {path.name}.")

        def receive(content: bytes) -> None:
            self._import(content, path.name, take, read, what="Test points")

        self.session.jobs.submit(Job("open", at_once(lambda: read_bytes(path)), receive))

    def save(self, ask: bool = False) -> bool:
        path = self.ask_for_path("Save", DOCUMENTS, storage.SUFFIX) if ask or self.path is None else self.path
        if path is None:
            return False
        try:
            # Closing and opening wait on the answer, so this one write is not a background job.
            drain(storage.save(self.session.document, self.window.viewpoint, path))
        except InputError as error:
            self.session.report(error)
            return False
        self.session.history.setClean()
        self._names.clear()
        self._remember(path)
        self._name(path.name, path)
        return True

    def export_points(self, kept_only: bool) -> None:
        def write() -> None:
            data, model = self.session.document.data, self.session.outcome.run.model
            if kept_only and model is None:
                self.session.report(InputError("No pipeline has run, so there are no kept points; switch to Steps."))
            elif path := self.ask_for_path("Export points", "CSV (*.csv)", "-kept.csv" if kept_only else "-points.csv"):
                rows = model.kept if model and kept_only else np.arange(len(data))

                def work() -> str:
                    with replacing(path) as draft:
                        draft.write_bytes(as_csv(data, rows))
                    return f"Wrote {counted(len(rows), 'point')} to {path.name}."

                self.session.jobs.submit(Job(("points", path), at_once(work), self.session.tell))

        self.session.when_ready(write)
