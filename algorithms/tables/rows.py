"""Reading the chosen columns. A row with a gap is skipped and reported; a mistyped number is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_COORDINATE, check_size, encode
from ..errors import InputError
from ..words import counted
from .column import Column
from .layout import Layout, filled_width, is_comment
from .names import class_names
from .numbers import is_missing, is_number, read_columns
from .options import Note
from .text import COMMENT_SIGNS

ONE_CLASS = "A"


@dataclass(frozen=True, eq=False)
class Values:
    features: Sequence[Column]
    points: Array
    """NaN where a number is missing."""
    labels: Array
    """Indices into `classes`, or -1 where the class is missing."""
    classes: list[str]
    lines: Array
    comments: Sequence[int] = ()

    def of(self, features: Sequence[Column]) -> "Values":
        if len(features) == len(self.features):
            return self
        place = {column: at for at, column in enumerate(self.features)}
        return replace(self, features=features, points=self.points[:, [place[column] for column in features]])

    def whole_rows(self) -> tuple["Values", list[Note]]:
        """Those that have every value, and notes on the others."""
        gaps = np.isnan(self.points)
        has_gap = gaps.any(axis=1) if gaps.any() else np.zeros(len(gaps), bool)
        lacking = [repr(self.features[at].name) for at in np.flatnonzero(gaps[has_gap].any(axis=0)).tolist()]
        notes = [
            *skipped(self.comments, "a comment"),
            *skipped(
                self.lines[has_gap].tolist(),
                f"no number for {' or '.join(lacking[:4]) + ' or others' * (len(lacking) > 4)}",
            ),
            *skipped(self.lines[~has_gap & (self.labels < 0)].tolist(), "no class"),
        ]
        if (usable := ~has_gap & (self.labels >= 0)).all():
            return self, notes
        return replace(self, points=self.points[usable], labels=self.labels[usable], lines=self.lines[usable]), notes


def skipped(lines: Sequence[int], why: str) -> list[Note]:
    spans = [[line for _, line in span] for _, span in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{span[0]}–{span[-1]}" if len(span) > 2 else ", ".join(map(str, span)) for span in spans)
    return [Note(f"Skipped {'line' if len(lines) == 1 else 'lines'} {ranges}: {why}")] if lines else []


def read_values(layout: Layout, features: Sequence[Column], label: Column | None, decimal: str | None) -> Values:
    check_size(0, len(features))
    places, label_place = [column.place for column in features], label.place if label else None
    is_plain = decimal != "comma" and not layout.total_line
    if is_plain and (quick := layout.cells.at_once(layout.first_line, layout.width, places, label_place)):
        points, label_cells, lines = quick
        return Values(features, points, *_labels(label_cells or [ONE_CLASS] * len(lines)), lines)

    rows, comments = _rows(layout, places[0])
    lines, columns = (
        np.array(list(rows), np.intp),
        list(zip(*rows.values(), strict=False)) or [()] * len(layout.columns),
    )
    texts = [columns[place] for place in places]
    labels, classes = _labels(columns[label.place] if label else [ONE_CLASS] * len(lines))
    values = Values(features, read_columns(texts, lines, layout.cells.separator, decimal), labels, classes, lines)
    _check_numbers(values, texts)
    return replace(values, comments=comments)


def _rows(layout: Layout, first_feature: int) -> tuple[dict[int, list[str]], list[int]]:
    """The rows by their lines, and the lines that are comments."""
    rows, comments, width = {}, [], layout.width
    numeric = sum(column.is_numeric for column in layout.columns)
    for line, row in layout.rows():
        is_signed = row[0].startswith(COMMENT_SIGNS) and not is_missing(row[0])
        if is_signed and (is_comment(row) or not is_number(row[first_feature])):
            comments.append(line)
            continue
        # A cell too many shifts the others, which would give wrong points without a word.
        is_long = len(row) > width and layout.cells.separator and filled_width(row) > width
        if is_long and sum(map(is_number, row)) >= (min(2, numeric) if layout.header else numeric + 1):
            raise InputError(
                f"line {line} has {counted(filled_width(row), 'cell')} but the "
                f"{'header has' if layout.header else 'other rows have'} {width}; "
                "put quotation marks round a name or number that contains the separator"
            )
        rows[line] = row
    return rows, comments


def _labels(cells: Sequence[str]) -> tuple[Array, list[str]]:
    spelt, spellings = encode(cells)
    names = class_names(spellings)
    labels, (_, *classes) = encode(["", *names])
    return labels[1:][spelt] - 1, classes


def _check_numbers(values: Values, texts: Sequence[Sequence[str]]) -> None:
    """Gaps are skipped, but what was meant as a number has to be one."""
    points = values.points
    is_remark = np.isnan(points).all(axis=1) & (points.shape[1] > 1)
    doubtful = ~(np.abs(points) <= MAX_COORDINATE) & ((values.labels >= 0) & ~is_remark)[:, None]
    for row, feature in np.argwhere(doubtful).tolist():
        cell = texts[feature][row].strip()
        if not np.isnan(points[row, feature]):
            fault = f"is not finite or is beyond ±{MAX_COORDINATE:g}"
        elif re.search(r"\d", cell) and not is_missing(cell):
            fault = "is not a plain number"
        else:
            continue
        where = f"line {values.lines[row]}, column {values.features[feature].name!r}"
        raise InputError(f"{where}: {cell!r:.40} {fault}; correct or empty it")
