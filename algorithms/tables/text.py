"""Text with a separator between its cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_COORDINATE
from ..errors import InputError
from .cells import MOST_ROWS, SAMPLED_ROWS, Cells, check_shape, count_numbers

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
COMMENT_SIGNS = ("#", "%")


@dataclass(frozen=True, eq=False)
class TextCells(Cells):
    """Lines are split only as far as is needed."""

    lines: list[str]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        reader, line = _reader(self.lines, self.separator), 1
        with _splitting():
            for row in reader:
                if reader.line_num > line:
                    swallowed = (inner.split(self.separator) for cell in row for inner in cell.split("\n")[1:])
                    if any(len(inner) > 1 and count_numbers(inner) >= min(2, len(row) - 1) for inner in swallowed):
                        raise InputError(
                            f"line {line} opens a quotation mark that takes in the rows below it; close or remove it"
                        )
                if "".join(row).strip():
                    yield line, row
                line = reader.line_num + 1

    def spread(self) -> list[list[str]]:
        lines = self.lines[max(self.top, default=0) :: 1 + len(self.lines) // max(len(self.top), 1)]
        with _splitting():
            return [row for line in lines for row in _reader([line], self.separator)]

    def last(self) -> tuple[int, list[str]]:
        line = next((at for at in range(len(self.lines), 0, -1) if self.lines[at - 1].strip(" \t,;|")), 0)
        with _splitting():
            return line, next(_reader(self.lines[line - 1 : line], self.separator), [])

    def at_once(
        self, first_line: int, width: int, features: Sequence[int], label: int | None
    ) -> tuple[Array, list[str], Array] | None:
        """One call to numpy, if every line from here on is a plain, whole row."""
        lines = self.lines[first_line - 1 :]
        while lines and not lines[-1].strip():
            lines.pop()
        text, delimiter = "\n".join(lines), self.separator.strip(" ") or None
        has_comments = any(sign in text and f"\n{sign}" in f"\n{text}" for sign in COMMENT_SIGNS)
        has_padded_quotes = delimiter and '"' in text and (f'{delimiter} "' in text or '  "' in text or '\n "' in text)
        if not lines or has_comments or has_padded_quotes or len({*features, label}) <= len(features):
            return None
        kinds = dict.fromkeys(range(width), "U1") | dict.fromkeys(features, "f8")
        fields = [(str(place), "O" if place == label else kind) for place, kind in kinds.items()]
        try:
            table = np.loadtxt(lines, fields, comments=None, delimiter=delimiter, quotechar='"', ndmin=1)
        except ValueError:
            return None
        points = np.column_stack([table[str(place)] for place in features])
        if len(table) < len(lines) or (np.abs(points) > MAX_COORDINATE).any():
            return None
        return points, [] if label is None else table[str(label)].tolist(), first_line + np.arange(len(lines))


@contextmanager
def _splitting() -> Iterator[None]:
    try:
        yield
    except csv.Error as error:
        raise InputError(f"the text cannot be split into cells ({error}); look for a stray quotation mark") from None


def _reader(lines: list[str], separator: str) -> Any:
    cleaned = (line.strip().replace("\u00a0", " ") if separator == " " else line + "\n" for line in lines)
    return csv.reader(cleaned, delimiter=separator, skipinitialspace=True)


def lines_of(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    lines = text.lstrip("\ufeff").rstrip("\x1a").split("\n", 10 * MOST_ROWS)
    if len(lines) > MOST_ROWS:
        check_shape(len(lines) if len(lines) > 10 * MOST_ROWS else sum(map(bool, map(re.compile(r"\w").search, lines))))
    return lines


def likely_separator(lines: list[str]) -> str:
    """The one under which the first rows hold the most numbers."""
    first = [line[:2_000] for line in islice(filter(str.strip, lines), SAMPLED_ROWS)]
    sample = [line for line in first if not line.startswith(COMMENT_SIGNS)]
    sample = sample if len(sample) > 1 else first

    def merit(separator: str) -> tuple[int, bool]:
        with _splitting():
            numbers = sum(count_numbers(row) for row in _reader(sample, separator) if len(row) > 1)
        return numbers, separator in "".join(sample[:1])

    return max(SEPARATORS.values(), key=merit)
