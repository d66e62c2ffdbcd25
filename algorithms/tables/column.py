"""What a column looks like, judged from its name and a sample of its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..data.dataset import MAX_CLASSES
from .names import class_names, folded, words_of
from .numbers import are_plain_numbers, is_missing, is_number

FEW_ROWS = 10
"""In a smaller table, such as an exercise, a pattern in the values may well be chance."""
ROW_NAMES = {
    "id", "index", "idx", "no", "#", "row", "rowid", "rownames", "unnamed 0", "obs", "observation", "case", "sample",
    "example", "instance", "point", "番号",
}  # fmt: skip
SERIAL_WORDS = {"no", "nr", "num", "number", "code", "#"}
_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:[.,]0*)?|[+-]?[0-9]\.0+e\+00")


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    heading: str | None
    """None if the table has no header."""
    cells: Sequence[str]
    """From the first rows, and then from all through the rest."""
    adjacent: int
    """How many of the cells are from the first rows."""

    @property
    def name(self) -> str:
        return self.heading or f"column {self.place + 1}"

    @cached_property
    def key(self) -> str:
        return folded(self.heading or "")

    @cached_property
    def present(self) -> Sequence[str]:
        return self.cells if self._is_plain else [cell for cell in self.cells if not is_missing(cell)]

    @cached_property
    def _is_plain(self) -> bool:
        return are_plain_numbers(self.cells)

    @cached_property
    def numbers(self) -> Sequence[str]:
        return self.cells if self._is_plain else list(filter(is_number, self.present))

    @property
    def words(self) -> int:
        """How many cells are neither numbers nor missing."""
        return len(self.present) - len(self.numbers)

    @cached_property
    def values(self) -> set[str]:
        distinct = set(self.cells)
        return distinct if self._is_plain else set(class_names(distinct)) - {""}

    @property
    def is_numeric(self) -> bool:
        return bool(self.present) and 2 * self.words <= len(self.present)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and all(_WHOLE.fullmatch(cell.strip()) for cell in self.numbers)

    @property
    def is_mostly_empty(self) -> bool:
        filled = self.present if self.is_numeric else list(filter(None, class_names(self.cells)))
        return 2 * len(filled) < len(self.cells)

    @property
    def is_mixed(self) -> bool:
        """It has too many words among its numbers for them to be slips, like a column of ticket numbers."""
        return self.words >= 5 and 10 * self.words > len(self.present)

    @property
    def repeats(self) -> bool:
        return len(self.values) < len(self.cells)

    @property
    def has_few_values(self) -> bool:
        """As classes have: a few words, or a few whole numbers."""
        return 0 < len(self.values) <= MAX_CLASSES and (self.is_whole or not self.is_numeric)

    @property
    def has_common_values(self) -> bool:
        """A few values, and with enough rows to tell, each several times."""
        return self.has_few_values and (len(self.cells) < FEW_ROWS or 2 * len(self.values) <= len(self.cells))

    @property
    def is_coded(self) -> bool:
        """It has two whole numbers, or 0, 1, 2… or 1, 2, 3… many times each."""
        if not (self.is_whole and self.has_few_values and self.repeats):
            return False
        codes = sorted(set(_integers(self.numbers)))
        are_consecutive = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
        return len(codes) == 2 or (are_consecutive and 2 * len(codes) <= len(self.cells))

    @cached_property
    def is_identifier(self) -> bool:
        """Its heading says that it names the rows, or is blank as pandas and R leave it, and its values agree."""
        if self.is_numeric and not self.is_whole:
            return False
        words = words_of(self.heading or "")
        if "id" in (words[:1] + words[-1:]):
            return True
        if self._has_serial_name and (self.counts_up or len(self.cells) >= FEW_ROWS):
            return True
        return self._is_unique and ((self.heading == "" and self.place == 0) or " ".join(words) in ROW_NAMES)

    @property
    def _is_unique(self) -> bool:
        """Nearly: real lists have a few rows twice."""
        return len(self.values) >= 0.9 * len(self.present)

    @property
    def _has_serial_name(self) -> bool:
        """Such as Member No."""
        words = words_of(self.heading or "")
        return 0 < len(words) <= 3 and words[-1] in SERIAL_WORDS and self._is_unique

    @cached_property
    def _first_numbers(self) -> list[int]:
        if not (self.is_whole and self._is_unique):
            return []
        return _integers([cell for cell in self.cells[: self.adjacent] if _WHOLE.fullmatch(cell.strip())])

    @property
    def counts_up(self) -> bool:
        """From 0 or 1; or from anywhere, if it is the first column of many rows."""
        first = self._first_numbers
        starts_well = bool(first) and (first[0] in (0, 1) or (self.place == 0 and len(first) >= FEW_ROWS))
        return starts_well and first == list(range(first[0], first[0] + len(first)))

    @property
    def numbers_rows(self) -> bool:
        """It may well hold row numbers or serial numbers. An exercise's x may be 1, 2, 3, 4."""
        first, is_unnamed_first = self._first_numbers, self.place == 0 and self.heading is None
        if len(first) < FEW_ROWS:
            return bool(first) and (self._has_serial_name or (self.counts_up and is_unnamed_first and len(first) > 2))
        return self.counts_up or (is_unnamed_first and sorted(first)[len(first) // 2] >= 100_000)


def _integers(cells: Sequence[str]) -> list[int]:
    return [int(float(cell.replace(",", "."))) for cell in cells]
