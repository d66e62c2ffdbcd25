"""Where the table is among a file's rows: titles and comments, then perhaps a header, then the points."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from ..errors import InputError
from ..words import listed
from .cells import Cells, check_shape, count_numbers
from .column import Column
from .names import CLASS_HINTS, CLASS_NAMES, find_column, folded, unguarded
from .numbers import are_plain_numbers, is_missing, is_number
from .text import COMMENT_SIGNS

TOTALS = ("total", "totals", "sum", "mean", "average", "grand total", "合計", "平均")


@dataclass(frozen=True, eq=False)
class Layout:
    cells: Cells
    header: list[str] | None
    titles: list[int]
    """The lines above the table."""
    first_line: int
    """Of the rows after the header."""
    columns: list[Column]
    total_line: int = 0
    """Of a last row that sums up the others, if there is one."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def width(self) -> int:
        return len(self.header or self.columns)

    def find(self, wanted: str) -> Column:
        return self.columns[find_column(self.names, wanted)]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Those after the header, with a cell for every column."""
        width, size = self.width, len(self.columns)
        for line, row in self.cells.rows():
            if line >= self.first_line and line != self.total_line:
                row = _closed_up(row, width, self.cells.separator) if len(row) > width else row
                yield line, row if len(row) >= size else row + [""] * (size - len(row))


def filled_width(row: list[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def is_comment(row: list[str]) -> bool:
    """A sign and then a space, or a sign and no numbers. A class may be #1, and a missing value #N/A."""
    first = row[0].lstrip() if row else ""
    return first.startswith(COMMENT_SIGNS) and (not first[1:2].strip() or count_numbers(row) == 0)


def _closed_up(row: list[str], width: int, separator: str) -> list[str]:
    """Tabs are often doubled to line the columns up. They count as one if that gives the row the table's width."""
    if separator != "\t" or filled_width(row) <= width:
        return row
    filled = [cell for cell in row if cell.strip()]
    return filled if len(filled) == width else row


def find_layout(cells: Cells) -> Layout:
    spread, (total_line, last) = cells.spread(), cells.last()
    first_rows = {line: row for line, row in cells.top.items() if line != total_line}
    rest = [row for row in spread if row != last]
    if not cells.declared and len(first_rows) > 2 and _is_total(last, [*first_rows.values(), *rest]):
        spread = rest
    else:
        first_rows, total_line = cells.top, 0
    lines, rows = list(first_rows), list(first_rows.values())
    if not rows:
        raise InputError("the table has no rows of points" if cells.declared else "the table is empty")
    check_shape(0, max(map(filled_width, rows + spread)))
    if cells.declared:
        names = [unicodedata.normalize("NFC", name) for name in cells.declared.names]
        return Layout(cells, names, [], lines[0], _columns(names, len(names), rows, spread))

    numbers = [frozenset() if is_comment(row) else _number_places(row) for row in rows]
    if not any(numbers):
        example = f"; line {lines[1]} has {listed(f'{cell!r:.30}' for cell in rows[1])}" if len(rows) > 1 else ""
        raise InputError(f"the table has no rows of numbers{example}")
    # A title may hold one number, so a row of points has two unless most have only one.
    least = 2 if 2 * sum(len(places) > 1 for places in numbers) >= sum(map(bool, numbers)) else 1
    usual = Counter(places for places in reversed(numbers) if len(places) >= least).most_common(1)[0][0]
    heading = _heading(rows, numbers, usual)
    first = next(place for place, found in enumerate(numbers) if found) if heading is None else heading + 1
    top, spread = (
        [row for row in part if count_numbers(row) >= least and not is_comment(row)] for part in (rows[first:], spread)
    )
    if not top:
        raise InputError("the table has no rows of points")
    width = _usual_width(top + spread)
    header = None if heading is None else _uncommented(rows[heading], width)
    closed = len(header) if header else width
    top, spread = ([_closed_up(row, closed, cells.separator) for row in part] for part in (top, spread))
    width = _usual_width(top + spread)
    if header and _has_row_names(header, top + spread, width):
        header = ["", *header]
    columns = _columns(header, max(width, filled_width(header or [])), top, spread)
    return Layout(cells, header, lines[: first if heading is None else heading], lines[first], columns, total_line)


def _is_total(last: list[str], others: list[list[str]]) -> bool:
    """It has a word such as "Total", which is not one of the classes above."""
    marked = [(place, cell) for place, cell in enumerate(last) if folded(cell).rstrip(":") in TOTALS]
    return any(all(row[place : place + 1] != [cell] for row in others) for place, cell in marked)


def _number_places(row: list[str]) -> frozenset[int]:
    if are_plain_numbers(row[1:-1]):
        return frozenset(range(len(row))) - {end for end in (0, len(row) - 1) if not is_number(row[end])}
    return frozenset(place for place, cell in enumerate(row) if is_number(cell))


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(filled_width, rows))
    gapless = {len(row) for row in rows if all(row)}
    return max(counts, key=lambda width: (counts[width], width in gapless, width))


def _columns(header: list[str] | None, count: int, top: list[list[str]], spread: list[list[str]]) -> list[Column]:
    samples = list(zip_longest(*top, *filter(None, spread), [""] * count, fillvalue=""))
    headings = [*(unguarded(cell.strip()) for cell in header), *[""] * count] if header else [None] * count
    return [Column(place, headings[place], samples[place][:-1], len(top)) for place in range(count)]


def _heading(rows: list[list[str]], numbers: list[frozenset[int]], usual: frozenset[int]) -> int | None:
    """Which row is the header, given where each row has numbers and where most have them."""
    typical = numbers.index(usual)
    width = filled_width(rows[typical])

    def names_columns(original: list[str]) -> bool:
        """A data row with a gap in it still has a number, or else only words for "missing"."""
        row = _uncommented(original, width)
        if is_comment(original) and filled_width(row) != width:
            return False
        own = [row[place] for place in usual if place < len(row)]
        words = sum(not is_missing(cell) and not is_number(cell) for cell in own)
        has_words = words >= min(2, max(1, len(own) - 1)) and 2 * sum(map(is_number, own)) < len(own)
        starts_with_sizes = len(row) > 2 and all(cell.isdigit() for cell in row[:2])
        return has_words and filled_width(row) >= min(2, width) and not starts_with_sizes

    def merit(place: int) -> tuple[bool, int, int]:
        """Titles come above the header and units below it, but neither fills as many cells."""
        filled = [folded(cell) for cell in rows[place] if cell.strip()]
        names_class = any(cell in CLASS_NAMES + CLASS_HINTS for cell in filled) and len(filled) <= width + 1
        return names_class, -abs(len(filled) - width), place

    # A title can hold numbers too, so look on to where two rows of numbers come together.
    soon = range(typical, min(typical + 4, len(rows) - 2))
    reach = next((place for place in soon if numbers[place] == numbers[place + 1] == usual), typical)
    first = next(place for place, found in enumerate(numbers) if found >= usual or 2 * len(found) > width)
    fallback = first if _is_numbered_header(rows[first], rows[first + 1 :]) else None
    return max((place for place in range(reach) if names_columns(rows[place])), key=merit, default=fallback)


def _is_numbered_header(row: list[str], below: list[list[str]]) -> bool:
    """Such as "2019, 2020, class", or the "0, 1, 2" that pandas writes."""
    filled = [(place, cell.strip()) for place, cell in enumerate(row) if cell.strip()]
    names = [name for _, name in filled]
    telling = [(place, name) for place, name in (filled[0], filled[-1]) if folded(name) in CLASS_NAMES + CLASS_HINTS]
    if len(names) > 2 and names == list(map(str, range(len(names)))) and len(below) > 5:
        telling = filled[-1:]
    return bool(below) and any(all(other[place : place + 1] != [name] for other in below) for place, name in telling)


def _uncommented(header: list[str], width: int) -> list[str]:
    """numpy writes the header as a comment. A cell that is only # may also head the row numbers."""
    header = header[1:] if header[0].strip() in COMMENT_SIGNS and filled_width(header) > width else header
    first, *rest = (unicodedata.normalize("NFC", cell) for cell in header)
    return [re.sub(r"^\s*(#\s*|%\s+)(?=\S)", "", first), *rest]


def _has_row_names(header: list[str], data: list[list[str]], width: int) -> bool:
    """R writes each row's name or number first, and gives it no heading."""
    firsts = [row[0].strip() for row in data]
    are_numbered = all(map(str.isdigit, firsts)) and (len(header) > 2 or folded(header[-1]) in CLASS_NAMES)
    are_named = 2 * sum(map(is_number, firsts)) < len(firsts)
    return len(header) == width - 1 and len(set(firsts)) == len(firsts) and (are_numbered or are_named)
