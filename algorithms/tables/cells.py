"""From a file's bytes to rows of text cells."""

import codecs
import csv
import io
import locale
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_COORDINATE, MAX_FILE_BYTES, MAX_POINTS
from ..errors import InputError
from .numbers import is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
SAMPLED_ROWS = 200
MOST_ROWS = MAX_POINTS + 1_000
"""Leaves room for titles and skipped rows."""
MOST_UNPACKED_BYTES = 6 * MAX_FILE_BYTES
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MISTAKEN_FOR_WESTERN = {
    "windows-1250", "cp437", "cp775", "cp850", "cp852", "cp857", "cp1257", "cp1258", "hp_roman8", "iso8859_3",
    "iso8859_10", "iso8859_14", "iso8859_16", "mac_iceland", "mac_latin2", "mac_roman", "big5", "big5hkscs", "johab",
}  # fmt: skip
"""Never guessed: a few names among numbers are too little to tell these from Windows-1252, which is far commoner."""
PLENTY_OF_ROWS = 10


Rows = dict[int, list[str]]
"""The rows that are not blank, by their line numbers in the file."""


@dataclass(frozen=True, eq=False)
class Cells:
    """A workbook's rows, or lines of text that are split only as far as is needed."""

    text: list[str] = field(default_factory=list)
    separator: str = ""
    encoding: str = ""
    workbook_rows: Rows | None = None
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        if self.workbook_rows is not None:
            yield from self.workbook_rows.items()
            return
        reader, line = _reader(self.text, self.separator), 1
        with _splitting():
            for row in reader:
                swallowed = (inner.split(self.separator) for cell in row for inner in cell.split("\n")[1:])
                if reader.line_num > line and _numeric_rows(swallowed):
                    raise InputError(
                        f"line {line} opens a quotation mark that takes in the rows below it; close or remove it"
                    )
                if "".join(row).strip():
                    yield line, row
                line = reader.line_num + 1

    @cached_property
    def top(self) -> Rows:
        return dict(islice(self._rows(), SAMPLED_ROWS))

    @cached_property
    def spread(self) -> list[list[str]]:
        """Rows from all through the rest, so that a table sorted by class shows all its classes."""
        if self.workbook_rows is not None:
            return list(self.workbook_rows.values())[SAMPLED_ROWS :: 1 + len(self.workbook_rows) // SAMPLED_ROWS]
        lines = self.text[max(self.top, default=0) :: 1 + len(self.text) // SAMPLED_ROWS]
        with _splitting():
            return [row for line in lines for row in _reader([line], self.separator)]

    def rows_from(self, first_line: int) -> Iterator[tuple[int, list[str]]]:
        return dropwhile(lambda numbered: numbered[0] < first_line, self._rows())

    def clean_columns(self, first_line: int, width: int, x: int, y: int, label: int) -> tuple[Array, list[str]] | None:
        """Points and labels in one call, if every line from here on is a plain, whole row."""
        lines = self.text[first_line - 1 :]
        while lines and not lines[-1].strip():
            lines.pop()
        if not lines or '"' in "".join(lines):
            return None
        kinds = [
            (str(place), float if place in (x, y) else object if place == label else "U1") for place in range(width)
        ]
        try:
            table = np.loadtxt(lines, kinds, comments=None, delimiter=self.separator.strip(" ") or None, ndmin=1)
        except ValueError:
            return None
        points = np.column_stack([table[str(x)], table[str(y)]])
        is_whole = len(table) == len(lines) and (np.abs(points) <= MAX_COORDINATE).all()
        return (points, table[str(label)].tolist()) if is_whole else None


@contextmanager
def _splitting() -> Iterator[None]:
    try:
        yield
    except csv.Error as error:
        raise InputError(f"the text cannot be split into cells ({error}); look for a stray quotation mark") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return content


def read_cells(content: bytes | str, encoding: str | None, separator: str | None, sheet: str | None) -> Cells:
    if isinstance(content, str):
        return _split(content, separator)
    if content.startswith(WORKBOOK_SIGNATURES):
        return _from_workbook(content, sheet)
    from bs4.dammit import UnicodeDammit

    try:
        chosen = [codecs.lookup(encoding).name] if encoding else []
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16, shift-jis or windows-1252") from None
    usual = ["utf-8", locale.getencoding()]
    unlikely = MISTAKEN_FOR_WESTERN - {*chosen, *usual}
    decoded = UnicodeDammit(content, chosen, user_encodings=usual, exclude_encodings=unlikely)
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if chosen and text and not codecs.lookup(used).name.startswith(chosen[0]):
        raise InputError(f"the file is not valid {encoding}; it may be {used}")
    if "\0" in text:
        raise InputError("this is not a text table or a workbook; if it is UTF-16 text, choose that encoding")
    is_guess = not chosen and not used.startswith("utf")
    notes = [f"Guessed the encoding {used}; choose another (--encoding) if names look wrong."] if is_guess else []
    return _split(text, separator, used, notes)


def _numeric_rows(rows: Iterator[list[str]] | list[list[str]]) -> int:
    return sum(sum(map(is_number, row[:100])) >= 2 for row in islice(rows, SAMPLED_ROWS))


def _reader(lines: list[str], separator: str) -> Any:
    cleaned = (line.strip().replace("\u00a0", " ") for line in lines) if separator == " " else lines
    return csv.reader(cleaned, delimiter=separator, skipinitialspace=True)


def _split(text: str, chosen: str | None, encoding: str = "", notes: list[str] | None = None) -> Cells:
    lines = list(islice(io.StringIO(text.lstrip("\ufeff").rstrip("\x1a"), newline=None), 10 * MOST_ROWS))
    if len(lines) > MOST_ROWS:
        _check_rows(
            len(lines) if len(lines) == 10 * MOST_ROWS else sum(map(bool, map(re.compile(r"\w").search, lines)))
        )
    sample = list(islice(filter(str.strip, lines), SAMPLED_ROWS))

    def merit(separator: str) -> tuple[int, bool]:
        with _splitting():
            return _numeric_rows(_reader(sample, separator)), separator in "".join(sample[:1])

    return Cells(
        lines, SEPARATORS[chosen] if chosen else max(SEPARATORS.values(), key=merit), encoding, notes=notes or []
    )


def _check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"the table has over {MOST_ROWS:,} rows; the limit is {MAX_POINTS:,} points")


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value)


def _from_workbook(content: bytes, chosen: str | None) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if (
            content.startswith(b"PK")
            and sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist) > MOST_UNPACKED_BYTES
        ):
            raise InputError(f"the workbook unpacks to over {MOST_UNPACKED_BYTES // 2**20} MB; save the points alone")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(workbook.sheet_names)
        wanted = [name for name in names if chosen is None or name.casefold() == chosen.casefold()]
        if not wanted:
            raise InputError(f"there is no sheet {chosen!r}; the workbook has {', '.join(names)}")

        def merit(name: str) -> int:
            """The first sheet with a table on it wins."""
            top = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=SAMPLED_ROWS)
            return min(_numeric_rows([list(map(_cell_text, row)) for row in top]), PLENTY_OF_ROWS)

        name = max(wanted, key=merit) if len(wanted) > 1 else wanted[0]
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        _check_rows(sheet.height)
        values = sheet.to_python()
    except (CalamineError, BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"the workbook is damaged, locked or not a spreadsheet ({error})") from None
    first_line = (sheet.start or (0, 0))[0] + 1
    kept = {
        line: list(map(_cell_text, row))
        for line, row in enumerate(values, first_line)
        if any(cell != "" for cell in row)
    }
    notes = (
        [f"Read the sheet {name!r}, of {len(wanted)} in the workbook; choose others with --sheet."]
        if len(wanted) > 1
        else []
    )
    return Cells(workbook_rows=kept, sheet=name, sheets=names, notes=notes)
