"""Bringing points in from a table: a file, the clipboard, or a file of test points."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.tables.table import Reading, TableOptions, read_table
from algorithms.words import counted

from ...document.sources import read_test
from ..dialogs.file_chooser import FileChooser
from ..dialogs.import_dialog import ImportDialog
from ..jobs import Job, at_once
from ..session import Session

TABLES = "*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods"
Reader = Callable[[bytes | str, TableOptions], Reading]


class Importer:
    def __init__(self, window: QWidget, session: Session, chooser: FileChooser) -> None:
        self.window, self.session, self.chooser = window, session, chooser

    def read(
        self,
        content: bytes | str,
        name: str,
        take: Callable[[Dataset], object],
        reader: Reader = read_table,
        preview: bool = False,
        what: str = "Points",
    ) -> None:
        """A clean table goes straight in. One that needed a guess, or could not be read, goes to the preview."""

        def show_preview() -> None:
            ImportDialog(self.window, self.session.jobs, content, f"{what} from {name}", reader, take).open()

        def receive(reading: Reading) -> None:
            if reading.notes or preview:
                show_preview()
            else:
                take(reading.data)

        def fail(error: BaseException) -> None:
            if isinstance(error, InputError):
                show_preview()
            else:
                self.session.report(error)

        steps = at_once(lambda: reader(content, TableOptions()))
        self.session.jobs.submit(Job("open", steps, receive, f"Reading {name}", on_error=fail))

    def paste(self, add: bool = False) -> None:
        def use(data: Dataset) -> None:
            self.session.replace_points("paste points", lambda old: replace(old.with_data(data), has_own_points=True))

        def merge(data: Dataset) -> None:
            if self.session.edit("paste points", lambda old: old.merging(data)):
                self.session.placed.emit(data.points)

        if (text := QApplication.clipboard().text()).strip():
            self.read(text, "the clipboard", merge if add else use, what="More points" if add else "Points")
        else:
            self.session.report(InputError("There is no text to paste. Copy rows of x, y and class first."))

    def choose_test_file(self) -> None:
        if path := self.chooser.to_open("Load test points", TABLES):
            self.open_test(path)

    def open_test(self, path: Path) -> None:
        axes = list(self.session.document.data.features)

        def reader(content: bytes | str, options: TableOptions) -> Reading:
            return read_table(content, options) if options.x or options.y else read_test(content, options, axes)

        def take(test: Dataset) -> None:
            self.session.edit("load test points", lambda old: old.with_test(test))
            self.session.tell(f"Results now include {counted(len(test), 'test point')} from {path.name}.")

        def receive(content: bytes) -> None:
            self.read(content, path.name, take, reader, what="Test points")

        self.session.jobs.submit(Job("open", at_once(lambda: read_bytes(path)), receive))

    def remove_test(self) -> None:
        self.session.edit("remove the test points", lambda old: old.with_test(None))
