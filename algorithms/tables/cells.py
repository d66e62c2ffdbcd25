"""Rows of cells: what every kind of file is turned into."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..arrays import Array
from ..data.dataset import MAX_FEATURES, MAX_FILE_BYTES, MAX_POINTS
from ..errors import InputError
from .numbers import is_number
from .options import Note

SAMPLED_ROWS = 200
MOST_ROWS = MAX_POINTS + 1_000
"""Leaves room for titles and skipped rows."""
MOST_COLUMNS = MAX_FEATURES + 100
"""Leaves room for the class and for columns that are left out."""
MOST_BYTES = {".boundarylab": 600 * 2**20}
"""A document spells out every value, and whatever can be saved has to open again."""

Rows = dict[int, list[str]]
"""The rows that are not blank, by their line numbers in the file."""


@dataclass(frozen=True)
class Declared:
    """What a format such as ARFF says of its own columns, so that it need not be guessed."""

    names: list[str]
    label: int | None = None
    left_out: dict[int, str] = field(default_factory=dict)
    """The columns that are not measurements, and why."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells(ABC):
    separator: str = ""
    encoding: str = ""
    is_encoding_guessed: bool = False
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    declared: Declared | None = None
    notes: tuple[Note, ...] = ()

    @abstractmethod
    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Those that are not blank, with their line numbers."""

    @abstractmethod
    def spread(self) -> list[list[str]]:
        """Rows from all through those below the top, so that a table sorted by class shows all its classes."""

    @cached_property
    def top(self) -> Rows:
        """The first rows, from which the layout is guessed. Fewer will do if they are very wide."""
        top, size = {}, 0
        for line, row in islice(self.rows(), SAMPLED_ROWS):
            top[line], size = row, size + len(row)
            if size > 100 * SAMPLED_ROWS and len(top) >= SAMPLED_ROWS // 4:
                break
        return top

    def last(self) -> tuple[int, list[str]]:
        """The last row and its line, where people could have added up the others."""
        return 0, []

    def at_once(
        self, first_line: int, width: int, features: Sequence[int], label: int | None
    ) -> tuple[Array, list[str], Array] | None:
        """The points, the label cells and the line numbers, if there is a way that is quicker than row by row."""
        return None


@dataclass(frozen=True, eq=False)
class ListedCells(Cells):
    listed: Rows

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return iter(self.listed.items())

    def spread(self) -> list[list[str]]:
        return list(self.listed.values())[len(self.top) :: 1 + len(self.listed) // SAMPLED_ROWS]

    def last(self) -> tuple[int, list[str]]:
        return next(reversed(self.listed.items()), (0, []))


def read_bytes(path: Path) -> bytes:
    limit = MOST_BYTES.get(path.suffix.lower(), MAX_FILE_BYTES)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(content) > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit // 2**20} MB")
    return content


def count_numbers(row: Sequence[str]) -> int:
    """Up to two, which is enough to tell a row of points from a row of words."""
    return len(list(islice(filter(is_number, row[:100]), 2)))


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value)


def check_shape(rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"the table has over {MOST_ROWS:,} rows; the limit is {MAX_POINTS:,} points")
    if columns > MOST_COLUMNS:
        raise InputError(
            f"the table has {columns:,} columns; the limit is {MAX_FEATURES:,} features, and each point should be a row"
        )
