"""Points from a table, and back."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset, check_size, encode
from ..errors import InputError
from ..words import counted, listed
from .cells import Cells, read_cells
from .layout import Layout, choose_columns, filled_width, find_layout, folded
from .numbers import is_missing, is_number, read_columns

TOTALS = ("total", "totals", "sum", "mean", "average", "grand total", "合計", "平均")
UNLABELLED = "A"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class TableOptions:
    """Whatever is None is guessed. Columns go by name or by number from 1; an empty label means one class."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    data: Dataset
    columns: tuple[int, int, int | None]
    names: list[str]
    notes: list[str]
    lines: Array
    """Where each point came from."""


def read_table(content: bytes | str, options: TableOptions = TableOptions()) -> Reading:
    cells = read_cells(content, options.encoding, options.separator, options.sheet)
    return points_from(cells, find_layout(cells), options)


def points_from(cells: Cells, layout: Layout, options: TableOptions) -> Reading:
    x, y, label, is_guess = choose_columns(layout, options.x, options.y, options.label)
    names, notes = layout.names, list(cells.notes)
    if label is None and options.label is None:
        raise InputError(f"there is no column for the class beside {names[x]!r} and {names[y]!r}; add one")
    if is_guess:
        source = "" if label is None else f" and the label from {names[label]!r}"
        notes.append(f"Took x from {names[x]!r}, y from {names[y]!r}{source}; choose others with --x, --y and --label.")
    points, label_cells, lines, texts = _columns(cells, layout, (x, y, label), options.decimal)
    spelt, spellings = encode(label_cells)
    tidied = [_class_name(spelling) for spelling in spellings]
    if all(re.fullmatch(r"-?\d+[.,]0+|-?\d\.\d{6,}e\+0\d|", name) for name in tidied):
        # Whole numbers that were saved as floats name the same classes as in a file that has them plain.
        tidied = [name and f"{float(name.replace(',', '.')):.15g}" for name in tidied]
    has_label = np.array(list(map(bool, tidied)))[spelt]
    if len(lines) > 2 and folded(tidied[spelt[-1]]) in TOTALS and spelt[-1] > spelt[:-1].max():
        has_label[-1] = False
    _check_coordinates(points, has_label, texts, lines, (names[x], names[y]))

    has_point = ~np.isnan(points).any(axis=1)
    usable = has_point & has_label
    for skipped, why in (
        (np.array(layout.titles), "above the table"),
        (lines[~has_point], f"no number for {names[x]!r} or {names[y]!r}"),
        (lines[has_point & ~has_label], "no class"),
    ):
        if len(skipped):
            notes.append(f"Skipped {'line' if len(skipped) == 1 else 'lines'} {_ranges(skipped)}: {why}.")
    if not usable.any():
        raise InputError(f"no row has numbers for {names[x]!r} and {names[y]!r} together with a class")
    check_size(int(usable.sum()))
    in_order, label_of = list(dict.fromkeys(spelt[usable].tolist())), np.zeros(len(tidied), np.intp)
    label_of[in_order], classes = encode([tidied[spelling] for spelling in in_order])
    labels = label_of[spelt[usable]]
    if label is not None and len(classes) > MAX_CLASSES:
        raise InputError(
            f"the label column {names[label]!r} has {len(classes):,} different values, and the limit is {MAX_CLASSES} "
            "classes; it is probably the wrong column (--label)"
        )
    alike = Counter(map(_likeness, classes))
    if lookalikes := [repr(name) for name in classes if alike[_likeness(name)] > 1]:
        notes.append(f"{listed(lookalikes)} differ only in how they are written, and are kept as separate classes.")
    axes = (_unguarded(names[x]), _unguarded(names[y])) if layout.header else ("x", "y")
    data = Dataset(np.ascontiguousarray(points[usable]), labels, tuple(classes), axes)
    return Reading(data, (x, y, label), names, notes, lines[usable])


def _columns(
    cells: Cells, layout: Layout, places: tuple[int, int, int | None], decimal: str | None
) -> tuple[Array, list[str], Array, tuple[list[str], ...]]:
    """Points, labels and line numbers; and the coordinates' text, unless all of them are fine."""
    (x, y, label), width = places, len(layout.header or layout.sample)
    if (
        label is not None
        and len({x, y, label}) == 3
        and decimal != "comma"
        and (clean := cells.clean_columns(layout.first_line, width, x, y, label))
    ):
        return *clean, layout.first_line + np.arange(len(clean[1])), ()
    across, up, labels, lines = [], [], [], []
    for line, row in cells.rows_from(layout.first_line):
        # A cell too many shifts the others, which would give wrong points without a word.
        if (
            len(row) > width
            and layout.header
            and cells.separator
            and filled_width(row) > width
            and sum(map(is_number, row)) >= 2
        ):
            raise InputError(
                f"line {line} has {counted(filled_width(row), 'cell')} but the header has {width}; "
                "put quotation marks round a name or number that contains the separator"
            )
        padded = row + [""] * (len(layout.sample) - len(row))
        across.append(padded[x])
        up.append(padded[y])
        labels.append(UNLABELLED if label is None else padded[label])
        lines.append(line)
    return read_columns((across, up), np.array(lines), cells.separator, decimal), labels, np.array(lines), (across, up)


def _check_coordinates(
    points: Array, has_label: Array, texts: tuple[list[str], ...], lines: Array, names: tuple[str, str]
) -> None:
    """Gaps are skipped, but what was meant as a number has to be one."""
    for row, axis in np.argwhere(~(np.abs(points) <= MAX_COORDINATE) & has_label[:, None]).tolist():
        cell, where = texts[axis][row].strip(), f"line {lines[row]}, column {names[axis]!r}"
        if not np.isnan(points[row, axis]):
            raise InputError(
                f"{where}: {cell!r:.40} is not finite or is beyond ±{MAX_COORDINATE:g}; correct or empty it"
            )
        is_remark = texts[0][row].lstrip().startswith("#") or np.isnan(points[row]).all()
        if re.search(r"\d", cell) and not is_missing(cell) and not is_remark:
            raise InputError(f"{where}: {cell!r:.40} is not a plain number; correct or empty it")


def _ranges(lines: Array) -> str:
    spans = [
        [line for _, line in span] for _, span in groupby(enumerate(lines.tolist()), lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"{span[0]}–{span[-1]}" if len(span) > 2 else ", ".join(map(str, span)) for span in spans)


def _class_name(cell: str) -> str:
    return _unguarded(unicodedata.normalize("NFC", cell).replace("\n", " ").strip(" \t\r\u00a0\u3000\u200b\ufeff"))


def _likeness(name: str) -> str | float:
    return float(name) if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", name) else folded(name)


def _guarded(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    return "'" + text if _FORMULA.match(text) and not re.fullmatch(r"-\d+(\.\d+)?", text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_csv(data: Dataset, rows: Array) -> bytes:
    """A header, then x, y and label, with every digit."""
    text = io.StringIO()
    writer, names = csv.writer(text), [_guarded(name) for name in data.classes]
    writer.writerow([*map(_guarded, data.features), "label"])
    writer.writerows(
        zip(*data.points[rows].T.tolist(), map(names.__getitem__, data.labels[rows].tolist()), strict=True)
    )
    # Excel needs the byte-order mark to read anything but ASCII.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
