"""Bringing points in from a table: a file, the clipboard, test points, or rows to classify."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QWidget

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.tables.options import TableOptions
from algorithms.tables.queries import Queries, read_queries, read_test
from algorithms.tables.table import Extract, Reading, read_table
from algorithms.words import counted

from ..dialogs.file_chooser import FileChooser
from ..dialogs.import_dialog import ImportDialog, Reader
from ..jobs import Job, at_once
from ..session import Session

TABLES = "*.csv *.tsv *.txt *.dat *.data *.tab *.arff *.libsvm *.svm *.xlsx *.xls *.ods *.mat *.npz *.npy"
Taken = TypeVar("Taken", bound=Extract)


class Importer:
    def __init__(self, window: QWidget, session: Session, chooser: FileChooser) -> None:
        self.window, self.session, self.chooser = window, session, chooser
        self.on_unlabelled: Callable[[Queries], object] | None = None
        """Takes the rows of a test file that has no classes, if the user wants them classified instead."""

    def read(
        self,
        content: bytes | str,
        name: str,
        take: Callable[[Dataset], object],
        reader: Reader[Reading] = read_table,
        preview: bool = False,
        what: str = "Points",
    ) -> None:
        self._read(content, f"{what} from {name}", reader, lambda reading: take(reading.data), preview)

    def _read(
        self,
        content: bytes | str,
        title: str,
        reader: Reader[Taken],
        take: Callable[[Taken], object],
        preview: bool = False,
        classify: Callable[[TableOptions], object] | None = None,
    ) -> None:
        """A clean table goes straight in. One that needed a guess, or could not be read, goes to the preview."""

        def show_preview() -> None:
            ImportDialog(self.window, self.session.jobs, content, title, reader, take, classify).open()

        def receive(reading: Taken) -> None:
            if reading.notes or preview:
                show_preview()
            else:
                take(reading)

        def fail(error: BaseException) -> None:
            if isinstance(error, InputError):
                show_preview()
            else:
                self.session.report(error)

        steps = at_once(lambda: reader(content, TableOptions()))
        self.session.jobs.submit(Job("open", steps, receive, f"Reading {title[0].lower()}{title[1:]}", on_error=fail))

    def paste(self, add: bool = False) -> None:
        def use(data: Dataset) -> None:
            self.session.replace_points("paste points", lambda old: replace(old.with_data(data), has_own_points=True))

        def merge(data: Dataset) -> None:
            if self.session.edit("paste points", lambda old: old.merging(data)):
                self.session.placed.emit(data.points)

        def read_more(content: bytes | str, options: TableOptions) -> Reading:
            """Matched to the features, since a few rows may well have a column that is the same in all of them."""
            if len(present.features) > 2:
                with suppress(InputError):
                    return read_test(content, options, present)
            return read_table(content, options)

        present = self.session.document.all_data
        if not (text := QApplication.clipboard().text()).strip():
            self.session.report(InputError("There is no text to paste. Copy rows of features and a class first."))
        elif add:
            self.read(text, "the clipboard", merge, read_more, what="More points")
        else:
            self.read(text, "the clipboard", use)

    def choose_test_file(self) -> None:
        if path := self.chooser.to_open("Load test points", TABLES):
            self.open_test(path)

    def open_test(self, path: Path) -> None:
        data = self.session.document.all_data

        def take(test: Reading) -> None:
            if self.session.edit("load test points", lambda old: old.with_test(test.data)):
                self.session.tell(f"Results now include {counted(len(test.data), 'test point')} from {path.name}.")

        def classify(options: TableOptions) -> None:
            if self.on_unlabelled:
                self.read_queries(path, self.on_unlabelled, options)

        def receive(content: bytes) -> None:
            title = f"Test points from {path.name}"
            self._read(content, title, partial(read_test, data=data), take, classify=classify)

        self._load(path, receive)

    def read_queries(self, path: Path, take: Callable[[Queries], object], options: TableOptions | None = None) -> None:
        """Rows with the features that the methods are given. With `options`, the user has seen the preview already."""
        reader = partial(read_queries, features=self.session.document.data.features)

        def receive(content: bytes) -> None:
            if options is None:
                self._read(content, f"Rows to classify from {path.name}", reader, take)
            else:
                self.session.jobs.submit(Job("open", at_once(lambda: reader(content, options)), take))

        self._load(path, receive)

    def _load(self, path: Path, receive: Callable[[bytes], object]) -> None:
        self.session.jobs.submit(Job("open", at_once(lambda: read_bytes(path)), receive))

    def remove_test(self) -> None:
        self.session.edit("remove the test points", lambda old: old.with_test(None))
