"""Names of columns and classes: how they are compared, tidied, and kept as text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ..errors import InputError
from ..words import listed

CLASS_NAMES = ("label", "labels", "class", "target", "species", "クラス", "ラベル")
"""A column with such a name is the class. The earlier name wins."""
CLASS_HINTS = ("category", "group", "type", "diagnosis", "outcome", "survived")
"""A column with such a name is the class if its values look like classes."""
_NO_CLASS = re.compile(r"\?|nan|#(n/a|null!|div/0!|value!|ref!|name\?|num!|spill!|calc!)", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def words_of(name: str) -> list[str]:
    """Both "Member No." and "memberNo" give member, no."""
    return re.findall(r"[^\W_]+|#", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def quoted(names: Iterable[str], most: int = 6) -> str:
    return listed((repr(name[:40]) for name in names), most)


def find_column(names: Sequence[str], wanted: str) -> int:
    """By name, in any letter case, or by number from 1."""
    for same in (str.strip, folded):
        matches = [place for place, name in enumerate(names) if same(name) == same(wanted)]
        if len(matches) == 1:
            return matches[0]
    if matches:
        raise InputError(f"several columns are named {wanted!r}; choose one by its number, from 1")
    if re.fullmatch("[0-9]{1,6}", wanted.strip()) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"there is no column {wanted!r}; the table has {quoted(names, most=14)}")


def class_names(cells: Iterable[str]) -> list[str]:
    """Empty where the class is missing."""
    tidied = (
        unicodedata.normalize("NFC", cell).replace("\n", " ").strip(" \t\r\u00a0\u3000\u200b\ufeff") for cell in cells
    )
    names = ["" if _NO_CLASS.fullmatch(name) else unguarded(name) for name in tidied]
    if all(re.fullmatch(r"-?\d+[.,]0+|-?\d\.\d{6,}e\+0\d|", name) for name in names):
        # Whole numbers that were saved as floats name the same classes as in a file that has them plain.
        return [name and f"{float(name.replace(',', '.')):.15g}" for name in names]
    return names


def guarded(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    return "'" + text if _FORMULA.match(text) and not re.fullmatch(r"-\d+(\.\d+)?", text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
