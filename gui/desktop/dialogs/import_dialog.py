"""A preview of a table, where the guesses about it can be changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QWidget

from algorithms.errors import InputError
from algorithms.tables.cells import Cells
from algorithms.tables.columns import Roles
from algorithms.tables.files import read_cells
from algorithms.tables.layout import Layout, find_layout
from algorithms.tables.numbers import DECIMAL_MARKS
from algorithms.tables.options import NoClassError, TableError, TableOptions
from algorithms.tables.table import Extract, Reading
from algorithms.tables.text import SEPARATORS
from algorithms.words import counted, listed

from ..jobs import Job, Jobs, at_once
from ..panels.widgets import Choice, column, label, row, text_button
from .dialog import Dialog
from .table_preview import ColumnList, FirstRows

ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "utf-16-be", "shift-jis", "euc-jp", "windows-1252", "windows-1250", "windows-1251",
    "gbk", "big5", "cp949", "mac-roman",
)  # fmt: skip
TITLES = {
    "label": "Class",
    "sheet": "Sheet",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
}
Taken = TypeVar("Taken", bound=Extract)
Reader = Callable[[bytes | str, TableOptions], Taken]


@dataclass
class Attempt:
    """As far as reading got."""

    cells: Cells | None = None
    layout: Layout | None = None
    extract: Extract | None = None
    problem: InputError | None = None


def _attempt(content: bytes | str, options: TableOptions, read: Reader[Extract]) -> Attempt:
    try:
        extract = read(content, options)
        return Attempt(extract.layout.cells, extract.layout, extract)
    except InputError as error:
        attempt = Attempt(problem=error)
    with suppress(InputError):
        attempt.cells = read_cells(content, options)
        attempt.layout = find_layout(attempt.cells)
    return attempt


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        content: bytes | str,
        title: str,
        read: Reader[Taken],
        take: Callable[[Taken], object],
        classify: Callable[[TableOptions], object] | None = None,
    ) -> None:
        """`classify` is offered in place of `take` when the rows turn out to have no class."""
        super().__init__(parent, title)
        self.jobs, self.content, self.classify = jobs, content, classify
        self.read: Reader[Extract] = read
        self.take: Callable[[Any], object] = take
        self.options, self.attempt = TableOptions(), Attempt()
        self.guess: Roles | None = None
        """The last choice of columns that the user had no part in. It says why a column is better left out."""
        self.resize(1020, 610)

        settings, self.choices = QGridLayout(), {key: Choice(title) for key, title in TITLES.items()}
        for place, (key, choice) in enumerate(self.choices.items()):
            settings.addWidget(label(TITLES[key], "muted"), 0, place)
            settings.addWidget(choice, 1, place)
            settings.setColumnStretch(place, 1 if place else 0)
            choice.activated.connect(lambda at, key=key: self.choose(key, self.choices[key].itemData(at)))
        self.features, self.table = ColumnList(), FirstRows()
        for widget in (self.features, self.choices["label"]):
            widget.setFixedWidth(330)
        self.features.ticked.connect(self._use_ticked)
        self.features.currentItemChanged.connect(lambda *_: self.table.reveal(self.features.currentIndex().row()))
        self.all = text_button("All", "Tick every column of numbers", self._tick_all)
        self.none = text_button("None", "Untick every column", lambda: self.features.tick_only(set()))
        self.automatic = text_button("Automatic", "Tick the measurements", lambda: self.choose("features", None))
        settings.addLayout(row(label("Features", "muted"), None, self.automatic, self.all, self.none), 2, 0)
        settings.addWidget(label("First rows", "muted"), 2, 1)
        settings.addWidget(self.features, 3, 0)
        settings.addWidget(self.table, 3, 1, 1, len(TITLES) - 1)

        self.summary = label("Reading…", "heading", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What was guessed or left out")
        self.notes.setFixedHeight(96)
        self.go = text_button("Use These Points", "", self.accept)
        self.go.setDefault(True)
        self.predict = text_button(
            "Classify These Rows…", "Save the table with a prediction for each row", self._predict
        )
        self.predict.hide()
        buttons = row(None, text_button("Cancel", "", self.reject), self.predict, self.go, gap=8)
        self.setLayout(column(settings, self.summary, self.notes, buttons, margin=14, gap=8))
        self._try()

    def choose(self, key: str, value: Any) -> None:
        options = replace(self.options, **{key: value})
        if key in ("sheet", "separator"):
            options, self.guess = replace(options, features=None, label=None), None
        elif key == "label" and options.features:
            options = replace(options, features=tuple(name for name in options.features if name != value))
        self.options = options
        self._try()

    def _reference(self, place: int) -> str:
        """A column's number; or its name, where some other column has that number for a name."""
        names = self.attempt.layout.names if self.attempt.layout else []
        return names[place] if str(place + 1) in names else str(place + 1)

    def _use_ticked(self) -> None:
        # The class stays as it is, though an unticked column might now look more like one.
        if self.options.label is None and (extract := self.attempt.extract) and extract.roles.label:
            self.options = replace(self.options, label=self._reference(extract.roles.label.place))
        self.choose("features", tuple(map(self._reference, self.features.places)))

    def _tick_all(self) -> None:
        columns = self.attempt.layout.columns if self.attempt.layout else []
        self.features.tick_only({each.place for each in columns if each.is_numeric})

    def _try(self) -> None:
        content, options, read = self.content, self.options, self.read
        self.go.setEnabled(False)
        self.jobs.submit(Job("preview", at_once(lambda: _attempt(content, options, read)), self._show))

    def _show(self, attempt: Attempt) -> None:
        self.attempt, layout, extract = attempt, attempt.layout, attempt.extract
        if extract and self.options.features is None:
            self.guess = extract.roles
        places = {self._reference(place): place for place in range(len(layout.columns) if layout else 0)}
        features = {places[name] for name in self.options.features or () if name in places}
        label = places.get(self.options.label or "")
        if extract:
            features = {each.place for each in extract.roles.features}
            label = extract.roles.label.place if extract.roles.label else None
        self._fill_choices(label)
        self.features.show_columns(layout, self.guess, features, label)
        self.table.show_rows(attempt.cells, layout, extract)
        self.automatic.setEnabled(self.options.features is not None)
        self._conclude()

    def _fill_choices(self, label: int | None) -> None:
        cells, extract = self.attempt.cells, self.attempt.extract
        names = self.attempt.layout.names if self.attempt.layout else []
        guessed = {"label": "" if label is None else names[label]}
        if cells:
            separator = next((name for name, mark in SEPARATORS.items() if mark == cells.separator), "")
            guessed |= {"sheet": cells.sheet, "separator": separator, "encoding": cells.encoding}
        is_text, has_class = not (cells and cells.sheets), extract is None or isinstance(extract, Reading)
        columns = [(name, self._reference(place)) for place, name in enumerate(names)]
        offered = {
            "label": [*columns, ("none: one class", "")] if has_class else [],
            "sheet": [(name, name) for name in (cells.sheets if cells else ())],
            "separator": [(name, name) for name in SEPARATORS if is_text and not (cells and cells.declared)],
            "decimal": [(name, name) for name in DECIMAL_MARKS],
            "encoding": [(name, name) for name in ENCODINGS if is_text and isinstance(self.content, bytes)],
        }
        for key, choice in self.choices.items():
            chosen = getattr(self.options, key)
            choice.clear()
            choice.addItem(f"{guessed[key]} (guessed)" if chosen is None and guessed.get(key) else "automatic", None)
            for text, value in offered[key]:
                choice.addItem(text, value)
            choice.setCurrentIndex(max(choice.findData(chosen), 0) if chosen is not None else 0)
            choice.setEnabled(choice.count() > 1)

    def _conclude(self) -> None:
        extract, problem = self.attempt.extract, self.attempt.problem
        self.go.setEnabled(extract is not None)
        self.predict.setVisible(self.classify is not None and isinstance(problem, NoClassError))
        if extract is None:
            cause = problem.cause if isinstance(problem, TableError) else str(problem)
            has_no_class = isinstance(problem, NoClassError)
            self.summary.setText("These rows have no class." if has_no_class else "These settings give no points.")
            self.notes.setPlainText(f"{cause[:1].upper()}{cause[1:]}.")
            return
        summary = f"{counted(len(extract.lines), 'point')} with {counted(len(extract.roles.features), 'feature')}"
        if isinstance(extract, Reading):
            classes = extract.data.classes
            summary += f", in {counted(len(classes), 'class', 'classes')}: {listed(name[:30] for name in classes)}"
        self.summary.setText(summary)
        self.notes.setPlainText("\n".join(f"{note.text}." for note in extract.notes) or "Every row was read.")

    def _predict(self) -> None:
        self.reject()
        if self.classify:
            self.classify(replace(self.options, label=None))

    def done(self, result: int) -> None:
        self.jobs.cancel("preview")
        super().done(result)
        if result and self.attempt.extract:
            self.take(self.attempt.extract)
