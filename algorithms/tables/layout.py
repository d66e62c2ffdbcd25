"""Where the table is among a file's rows, and which of its columns are x, y and the label."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from ..data.dataset import MAX_CLASSES
from ..errors import InputError
from ..words import listed
from .cells import Cells
from .numbers import is_missing, is_number

LABEL_NAMES = ("label", "labels", "class", "target", "species", "category", "クラス", "ラベル", "group", "type")
INDEX_NAMES = ("id", "index", "no", "no.", "#", "row", "rowid", "unnamed: 0", "番号")
MOST_COLUMNS = 1_000


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def filled_width(row: list[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


@dataclass(frozen=True, eq=False)
class Layout:
    header: list[str] | None
    titles: list[int]
    """The lines above the table."""
    first_line: int
    """Of the rows after the header."""
    sample: list[list[str]]
    """Cells by column, from the first rows of data."""

    @property
    def names(self) -> list[str]:
        header = self.header or []
        given = (header[place].strip() if place < len(header) else "" for place in range(len(self.sample)))
        return [name or f"column {place}" for place, name in enumerate(given, start=1)]

    def is_numeric(self, column: int) -> bool:
        present = [cell for cell in self.sample[column] if not is_missing(cell)]
        return 2 * sum(map(is_number, present)) >= len(present) > 0

    def is_index(self, column: int) -> bool:
        cells = [cell.strip() for cell in self.sample[column]]
        counts_up = any(cells == [str(start + row) for row in range(len(cells))] for start in (0, 1))
        return folded(self.names[column]) in INDEX_NAMES or (counts_up and column == 0)

    def distinct(self, column: int) -> int:
        return len({cell.strip() for cell in self.sample[column]} - {""})

    def is_class_like(self, column: int) -> bool:
        cells = [cell.strip() for cell in self.sample[column] if cell.strip()]
        is_whole = all(re.fullmatch(r"[+-]?\d+([.,]0*(e\+00)?)?", cell) for cell in cells)
        return 0 < self.distinct(column) <= MAX_CLASSES and (is_whole or not self.is_numeric(column))

    def find(self, wanted: str) -> int:
        """A column by name, in any letter case, or by number from 1."""
        for same in (str.strip, folded):
            matches = [place for place, name in enumerate(self.names) if same(name) == same(wanted)]
            if len(matches) == 1:
                return matches[0]
        if matches:
            raise InputError(f"several columns are named {wanted!r}; choose one by its number, from 1")
        if re.fullmatch("[0-9]{1,6}", wanted) and 1 <= int(wanted) <= len(self.sample):
            return int(wanted) - 1
        raise InputError(f"there is no column {wanted!r}; the table has {listed(map(repr, self.names), most=12)}")


def find_layout(cells: Cells) -> Layout:
    lines, rows = list(cells.top), list(cells.top.values())
    if not rows:
        raise InputError("the table is empty")
    if max(map(filled_width, rows + cells.spread)) > MOST_COLUMNS:
        raise InputError(f"the table has over {MOST_COLUMNS:,} columns; each point should be a row")
    numbers = [frozenset(place for place, cell in enumerate(row) if is_number(cell)) for row in rows]
    shapes = Counter(places for places in reversed(numbers) if len(places) >= 2)
    if not shapes and len(rows) > 1:
        raise InputError(
            f"no row holds two numbers for x and y; line {lines[1]} has {listed(f'{cell!r:.30}' for cell in rows[1])}"
        )
    heading = _heading(rows, numbers, shapes.most_common(1)[0][0]) if shapes else 0
    first = next(place for place, found in enumerate(numbers) if found) if heading is None else heading + 1
    data = [row for row in rows[first:] + cells.spread if sum(map(is_number, row)) >= 2]
    if not data:
        raise InputError("the table has no rows of points")
    width = Counter(map(filled_width, data)).most_common(1)[0][0]
    header = None if heading is None else _aligned(rows[heading], data, width)
    sample = [
        [row[place] if place < len(row) else "" for row in data]
        for place in range(max(width, filled_width(header or [])))
    ]
    first_line = lines[first] if first < len(lines) else lines[-1] + 1
    return Layout(header, lines[: first if heading is None else heading], first_line, sample)


def _heading(rows: list[list[str]], numbers: list[frozenset[int]], numeric: frozenset[int]) -> int | None:
    """Which row is the header, given where each row has numbers and where most have them."""
    typical = numbers.index(numeric)
    width = filled_width(rows[typical])

    def names_columns(row: list[str]) -> bool:
        """A data row with a gap in it still has a number, or else only words for "missing"."""
        own = [row[place] for place in numeric if place < len(row)]
        words = sum(not is_missing(cell) and not is_number(cell) for cell in own)
        return (
            words >= min(2, max(1, len(own) - 1)) and 2 * sum(map(is_number, own)) < len(own) and filled_width(row) > 1
        )

    def merit(place: int) -> tuple[bool, int, int]:
        """Titles come above the header and units below it, but neither fills as many cells."""
        filled = [folded(cell) for cell in rows[place] if cell.strip()]
        return (
            any(cell in LABEL_NAMES for cell in filled) and len(filled) <= width + 1,
            -abs(len(filled) - width),
            place,
        )

    # A title can hold numbers too, so look on to where two rows of numbers come together.
    soon = range(typical, min(typical + 4, len(rows) - 2))
    reach = next((place for place in soon if numbers[place] == numbers[place + 1] == numeric), typical)
    fallback = typical if _is_numbered_header(rows[typical], rows[typical + 1 :]) else None
    return max((place for place in range(reach) if names_columns(rows[place])), key=merit, default=fallback)


def _is_numbered_header(row: list[str], below: list[list[str]]) -> bool:
    """Such as "2019, 2020, class", or the "0, 1, 2" that pandas writes."""
    names = [cell.strip() for cell in row if cell.strip()]
    is_named = folded(names[-1]) in LABEL_NAMES or (
        len(names) > 2 and names == list(map(str, range(len(names)))) and len(below) > 5
    )
    place = filled_width(row) - 1
    return is_named and bool(below) and not any(other[place : place + 1] == [row[place]] for other in below)


def _aligned(header: list[str], data: list[list[str]], width: int) -> list[str]:
    """Takes off a comment sign, and makes room for the row names that R writes without a heading."""
    header = [unicodedata.normalize("NFC", cell) for cell in header]
    if header[0].strip() == "#" and filled_width(header) > width:
        header = header[1:]
    header = [re.sub(r"^\s*#\s*(?=\S)", "", header[0]), *header[1:]]
    has_row_names = len(header) == width - 1 and len({row[0] for row in data}) == len(data)
    return (
        ["", *header] if has_row_names and all(row[0].strip().isdigit() for row in data) and len(header) > 2 else header
    )


def choose_columns(
    layout: Layout, x: str | None, y: str | None, label: str | None
) -> tuple[int, int, int | None, bool]:
    """The three columns, and whether that was a guess among alternatives. An empty label means none."""
    chosen = {role: layout.find(name) for role, name in (("x", x), ("y", y), ("label", label)) if name}
    names = [folded(name) for name in layout.names]

    def free() -> list[int]:
        return [column for column in range(len(names)) if column not in chosen.values() and layout.distinct(column)]

    if "x" in names and "y" in names:
        for role in "xy":
            if role not in chosen and names.index(role) in free() and layout.is_numeric(names.index(role)):
                chosen[role] = names.index(role)
    named = [column for name in LABEL_NAMES for column in free() if names[column] == name]
    is_guess = False
    if label is None and named:
        chosen["label"], is_guess = named[0], len(named) > 1
    elif label is None:
        axes_wanted = 2 - len(chosen)
        numeric = [column for column in free() if layout.is_numeric(column)]
        options = [column for column in free() if column not in numeric or len(numeric) > axes_wanted]

        def merit(column: int) -> tuple[bool | int, ...]:
            is_text, is_class_like = column not in numeric, layout.is_class_like(column)
            repeats = layout.distinct(column) < len(layout.sample[column])
            return (
                is_class_like and not layout.is_index(column),
                layout.distinct(column) > 1,
                repeats,
                is_text,
                -column if is_text else column,
            )

        if options:
            chosen["label"] = max(options, key=merit)
            others = [column for column in options if column != chosen["label"] and layout.is_class_like(column)]
            is_guess = bool(others) and (layout.is_numeric(chosen["label"]) or not all(map(layout.is_numeric, others)))
    for role in "xy":
        if role not in chosen:
            numeric = [column for column in free() if layout.is_numeric(column)]
            wanted = sum(axis not in chosen for axis in "xy")
            if len(numeric) < wanted:
                raise InputError(
                    "x and y need two columns of numbers besides the label; "
                    f"the table has {listed(map(repr, layout.names))}"
                )
            is_guess |= len(numeric) > wanted
            chosen[role] = min(numeric, key=lambda column: len(numeric) > wanted and layout.is_index(column))
    first, second = names[chosen["x"]], names[chosen["y"]]
    if not (x or y) and first != second and second in (first.replace("y", "x"), first.replace("2", "1")):
        chosen["x"], chosen["y"] = chosen["y"], chosen["x"]  # such as "ys, xs" or "x2, x1"
    return (
        chosen["x"],
        chosen["y"],
        chosen.get("label"),
        is_guess or (layout.header is None and not (x and y and label)),
    )
