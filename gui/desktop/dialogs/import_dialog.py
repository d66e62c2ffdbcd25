"""A preview of a table, where the guesses about it can be changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QGridLayout, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tables.cells import SEPARATORS, Cells, Rows, read_cells
from algorithms.tables.layout import Layout, find_layout
from algorithms.tables.numbers import DECIMAL_MARKS
from algorithms.tables.table import Reading, TableOptions
from algorithms.words import counted, listed

from ..jobs import Job, Jobs, at_once
from ..panels.widgets import Choice, column, label, row, text_button

ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "shift-jis", "cp932", "euc-jp", "windows-1252", "windows-1250", "windows-1251",
    "gbk", "big5", "cp949", "mac-roman",
)  # fmt: skip
TITLES = {
    "x": "x",
    "y": "y",
    "label": "Class",
    "sheet": "Sheet",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
}
COLUMNS = ("x", "y", "label")
PREVIEW_ROWS, PREVIEW_COLUMNS = 60, 40


@dataclass
class Attempt:
    """As far as reading got."""

    cells: Cells | None = None
    rows: Rows = field(default_factory=dict)
    layout: Layout | None = None
    reading: Reading | None = None
    problem: str = ""


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        content: bytes | str,
        title: str,
        read: Callable[[bytes | str, TableOptions], Reading],
        take: Callable[[Dataset], object],
    ) -> None:
        super().__init__(parent)
        self.jobs, self.content, self.read, self.take = jobs, content, read, take
        self.options, self.attempt = TableOptions(), Attempt()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 590)

        grid, self.choices = QGridLayout(), {key: Choice(title) for key, title in TITLES.items()}
        for place, (key, choice) in enumerate(self.choices.items()):
            line, at = (0, place) if key in COLUMNS else (2, place - len(COLUMNS))
            grid.addWidget(label(TITLES[key], "muted"), line, at)
            grid.addWidget(choice, line + 1, at)
            grid.setColumnStretch(at, 1)
            choice.activated.connect(lambda at, key=key: self.choose(key, self.choices[key].itemData(at)))
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName("The first rows")
        self.table.verticalHeader().setDefaultSectionSize(22)
        self.summary = label("Reading…", "heading", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What was guessed or skipped")
        self.notes.setFixedHeight(108)
        self.go = text_button("Use These Points", "", self.accept)
        self.go.setDefault(True)
        buttons = row(None, text_button("Cancel", "", self.reject), self.go, gap=8)
        self.setLayout(column(grid, self.table, self.summary, self.notes, buttons, margin=14, gap=8))
        self._try()

    def choose(self, key: str, value: str | None) -> None:
        changes: dict[str, str | None] = dict.fromkeys(COLUMNS) if key in ("sheet", "separator") else {}
        self.options = replace(self.options, **changes, **{key: value})
        self._try()

    def _try(self) -> None:
        content, options, read = self.content, self.options, self.read

        def work() -> Attempt:
            attempt = Attempt()
            try:
                attempt.cells = read_cells(content, options.encoding, options.separator, options.sheet)
                attempt.rows = dict(islice(attempt.cells.top.items(), PREVIEW_ROWS))
                attempt.layout = find_layout(attempt.cells)
                attempt.reading = read(content, options)
            except InputError as error:
                attempt.problem = str(error)
            return attempt

        self.go.setEnabled(False)
        self.jobs.submit(Job("preview", at_once(work), self._show))

    def _show(self, attempt: Attempt) -> None:
        self.attempt, cells, reading = attempt, attempt.cells or Cells(workbook_rows={}), attempt.reading
        names = attempt.layout.names if attempt.layout else []
        roles = dict(zip(reading.columns, COLUMNS, strict=True)) if reading else {}
        columns = {name: str(number) for number, name in enumerate(names, start=1)}
        if attempt.layout and len(columns) == len(names):
            columns = {name: name for name in names}
        separator = next((name for name, mark in SEPARATORS.items() if mark == cells.separator), "")
        guessed = {role: names[at] for at, role in roles.items() if at is not None}
        guessed |= {"sheet": cells.sheet, "separator": separator, "encoding": cells.encoding}
        offered = {
            "x": columns,
            "y": columns,
            "label": columns | {"none: one class": ""},
            "sheet": {name: name for name in cells.sheets},
            "separator": {} if cells.sheets else {name: name for name in SEPARATORS},
            "decimal": {name: name for name in DECIMAL_MARKS},
            "encoding": {} if cells.sheets or isinstance(self.content, str) else {name: name for name in ENCODINGS},
        }
        for key, choice in self.choices.items():
            chosen = getattr(self.options, key)
            choice.clear()
            choice.addItem(f"{guessed[key]} (guessed)" if chosen is None and guessed.get(key) else "automatic", None)
            for text, value in offered[key].items():
                choice.addItem(text, value)
            choice.setCurrentIndex(max(choice.findData(chosen), 0) if chosen is not None else 0)
            choice.setEnabled(choice.count() > 1)
        self._fill_table(roles)

        self.go.setEnabled(reading is not None)
        self.summary.setText("These settings do not give a table of points.")
        if reading:
            data = reading.data
            size = f"{counted(len(data), 'point')} in {counted(len(data.classes), 'class', 'classes')}"
            self.summary.setText(f"{size}: {listed(name[:30] for name in data.classes)}")
        notes = "\n".join(reading.notes if reading else [attempt.problem[:1].upper() + attempt.problem[1:] + "."])
        # The command line's options are the lists above.
        self.notes.setPlainText(
            re.sub(r" \(--\w+\)|(; choose others)? with --[-\w, ]+", "", notes) or "Every row was read."
        )

    def _fill_table(self, roles: dict[int | None, str]) -> None:
        lines, rows = list(self.attempt.rows), [row[:PREVIEW_COLUMNS] for row in self.attempt.rows.values()]
        width, tint = max(map(len, rows), default=0), QColor(self.palette().highlight().color())
        tint.setAlpha(40)
        self.table.clear()
        self.table.setRowCount(len(rows))
        self.table.setColumnCount(width)
        self.table.setHorizontalHeaderLabels([TITLES[roles[at]] if at in roles else "" for at in range(width)])
        self.table.setVerticalHeaderLabels([str(line) for line in lines])
        used = set(self.attempt.reading.lines[:PREVIEW_ROWS].tolist() if self.attempt.reading else ())
        for line, texts in enumerate(rows):
            for at, text in enumerate(texts):
                self.table.setItem(line, at, item := QTableWidgetItem(text[:200]))
                if at in roles and lines[line] in used:
                    item.setBackground(tint)

    def done(self, result: int) -> None:
        self.jobs.cancel("preview")
        super().done(result)
        if result and self.attempt.reading:
            self.take(self.attempt.reading.data)
