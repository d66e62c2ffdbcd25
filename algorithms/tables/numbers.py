"""Numbers as people write them: with decimal commas, thousands marks and typographic signs."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Array
from .options import TableError

_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−–’\u00a0\u202f\u2009", "0123456789.,+---'   ")
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"
    )
    for mark, other in (".,", ",.")
}
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity|∞)", re.IGNORECASE)
_MISSING = re.compile(r"|[-–—?.*]+|n/?a|n\.a\.|[+-]?nan|<null>|null|none|missing|#[\w/]+[!?]?", re.IGNORECASE)
_SIMPLE = re.compile(rf"-?[0-9]++(?:\.[0-9]++)?{_EXPONENT}")
_SIMPLE_LINES = re.compile(rf"(?:{_SIMPLE.pattern}\t)++")
DECIMAL_MARKS = {"point": ".", "comma": ","}


def _tidy(cell: str) -> str:
    # Spreadsheets put an apostrophe before a number that they hold as text.
    return cell.translate(_PLAIN).strip().removeprefix("'")


def marks_that_fit(cell: str) -> str:
    """The decimal marks under which a cell is a number: none, one or both."""
    text = _tidy(cell)
    return (
        ".," if _NOT_FINITE.fullmatch(text) else "".join(mark for mark, form in _FORMS.items() if form.fullmatch(text))
    )


@lru_cache(maxsize=8192)  # the first rows are looked at several times
def is_number(cell: str) -> bool:
    return bool(_SIMPLE.fullmatch(cell) or marks_that_fit(cell))


def are_plain_numbers(cells: Sequence[str]) -> bool:
    """A quick test for the usual case, in which every cell is such as -1.5."""
    return bool(_SIMPLE_LINES.fullmatch("\t".join(cells) + "\t"))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def _value(cell: str, mark: str) -> float:
    text = re.sub(rf"[ '{'.,'.replace(mark, '')}]", "", _tidy(cell))
    return float(text.replace(",", ".").replace("∞", "inf"))


def _is_ambiguous(cell: str, fits: str) -> bool:
    """Such as 1,234, which is a different number under each mark."""
    return len(fits) == 2 and bool(re.search("[.,]", _tidy(cell)))


def read_columns(columns: Sequence[Sequence[str]], lines: Array, separator: str, decimal: str | None) -> Array:
    """Values shaped [row, column], with NaN where a cell is no number."""
    text = "\n".join(map("\n".join, columns))
    if mark := _only_mark(text, separator, decimal):
        return np.column_stack([_under_mark(column, mark) for column in columns])
    fits = [[marks_that_fit(cell) for cell in column] for column in columns]
    evidence = [{marks for marks in column if len(marks) == 1} for column in fits]
    values = np.full((len(lines), len(columns)), np.nan)
    for place, column in enumerate(columns):
        mark = DECIMAL_MARKS.get(decimal or "")
        for row, (cell, marks) in enumerate(zip(column, fits[place], strict=True)):
            if mark is None and _is_ambiguous(cell, marks):
                mark = _deduced(cell, evidence[place], set().union(*evidence), separator)
                if mark is None:
                    raise TableError(
                        f"line {lines[row]}: {cell.strip()!r} could have a decimal mark or a thousands mark; "
                        "choose the decimal mark, point or comma",
                        "decimal",
                    )
            if marks:
                values[row, place] = _value(cell, mark if mark and mark in marks else marks[0])
    return values


def _only_mark(text: str, separator: str, decimal: str | None) -> str | None:
    """The decimal mark, if no cell can have a thousands mark, so that there is nothing to deduce."""
    if "，" in text or "．" in text or "_" in text:
        return None
    if "," not in text:
        return "." if decimal != "comma" or "." not in text else None
    if "." in text or decimal == "point" or re.search(",[0-9]+,", text):
        return None
    return "," if decimal or separator == ";" or re.search("[0-9],(?![0-9]{3}(?![0-9]))[0-9]", text) else None


def _under_mark(column: Sequence[str], mark: str) -> Array:
    def value(cell: str) -> float:
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            return _value(cell, mark) if mark in marks_that_fit(cell) else np.nan

    try:
        return np.array(column, dtype=float)
    except ValueError:
        return np.fromiter(map(value, column), float, len(column))


def _deduced(cell: str, own: set[str], anywhere: set[str], separator: str) -> str | None:
    """The decimal mark of a column, from its other cells, the other column, or the separator."""
    if own:
        return min(own) if len(own) == 1 else None
    written = "," if "," in _tidy(cell) else "."
    if anywhere:
        # A comma-separated file has to quote a comma, and does so for thousands.
        return written if anywhere == {written} else "." if anywhere == {"."} and separator == "," else None
    return written if written == "." or separator == ";" else None
