"""Numbers as people write them: with decimal commas, thousands marks and typographic signs."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..errors import InputError

_PLAIN = str.maketrans("０１２３４５６７８９．，＋－−–’\u00a0\u202f\u2009", "0123456789.,+---'   ")
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"
    )
    for mark, other in (".,", ",.")
}
_NOT_FINITE = re.compile(r"[+-]?(?:nan|inf|infinity|∞)", re.IGNORECASE)
_MISSING = re.compile(r"|[-–—?.*]+|n/?a|n\.a\.|null|none|missing|#[\w/]+[!?]?", re.IGNORECASE)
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
    return bool(marks_that_fit(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def _value(cell: str, mark: str) -> float:
    text = re.sub(rf"[ '{'.,'.replace(mark, '')}]", "", _tidy(cell))
    value = float(text.replace(",", ".").replace("∞", "inf"))
    return np.inf if np.isnan(value) else value


def _is_ambiguous(cell: str, fits: str) -> bool:
    """Such as 1,234, which is a different number under each mark."""
    return len(fits) == 2 and bool(re.search("[.,]", _tidy(cell)))


def read_columns(columns: Sequence[Sequence[str]], lines: Array, separator: str, decimal: str | None) -> Array:
    """Values shaped [row, column]: NaN where a cell is no number, and infinite where it is not finite."""
    if decimal != "comma" and not any(re.search("[,_]", "".join(column)) for column in columns):
        try:
            return np.nan_to_num(np.array(columns, dtype=float).T, nan=np.inf, posinf=np.inf, neginf=np.inf)
        except ValueError:
            pass
    fits = [[marks_that_fit(cell) for cell in column] for column in columns]
    evidence = [{marks for marks in column if len(marks) == 1} for column in fits]
    values = np.full((len(lines), len(columns)), np.nan)
    for place, column in enumerate(columns):
        mark = DECIMAL_MARKS.get(decimal or "")
        for row, (cell, marks) in enumerate(zip(column, fits[place], strict=True)):
            if mark is None and _is_ambiguous(cell, marks):
                mark = _deduced(cell, evidence[place], set().union(*evidence), separator)
                if mark is None:
                    raise InputError(
                        f"line {lines[row]}: {cell.strip()!r} could have a decimal mark or a thousands mark; "
                        "choose the decimal mark, point or comma (--decimal)"
                    )
            if marks:
                values[row, place] = _value(cell, mark if mark and mark in marks else marks[0])
    return values


def _deduced(cell: str, own: set[str], anywhere: set[str], separator: str) -> str | None:
    """The decimal mark of a column, from its other cells, the other column, or the separator."""
    if own:
        return min(own) if len(own) == 1 else None
    written = "," if "," in _tidy(cell) else "."
    if anywhere:
        # A comma-separated file has to quote a comma, and does so for thousands.
        return written if anywhere == {written} else "." if anywhere == {"."} and separator == "," else None
    return written if written == "." or separator == ";" else None
