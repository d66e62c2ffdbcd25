"""Text tables that declare their columns: Weka's ARFF, KEEL's .dat and Orange's .tab.

The declarations are read here and then blanked, so that the rows keep their line numbers.
"""

import re

from ..data.dataset import check_size
from ..errors import InputError
from .cells import Cells, Declared, check_shape
from .names import CLASS_NAMES, folded
from .text import TextCells

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])({_QUOTED})|(?<!\S)%.*")
_CELL = re.compile(rf"\s*((?:{_QUOTED}|[^,])+)")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time", "basket"}
_ORANGE_FLAG = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=\S*")
_ORANGE_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")
CATEGORIES, NOT_AN_INPUT = "declared as categories", "not declared as an input"


def is_arff(first: str) -> bool:
    """Given the first line that is not blank or a comment."""
    return bool(re.match(r"\s*@(relation|attribute)\s", first, re.IGNORECASE))


def read_arff(lines: list[str]) -> Cells:
    """KEEL's format is ARFF with lists of @inputs and @outputs."""
    names, nominal, left_out, roles = list[str](), dict[int, list[str]](), dict[int, str](), dict[str, list[str]]()
    start = next((at + 1 for at, line in enumerate(lines) if line.strip().lower().startswith("@data")), None)
    if start is None:
        raise InputError("this looks like an ARFF or KEEL file, but it has no @data line")
    for line in map(str.strip, lines[:start]):
        if attribute := _ATTRIBUTE.match(line):
            kind = attribute[2].lower()
            if kind.startswith("{"):
                nominal[len(names)] = _CELL.findall(attribute[2][1:].rpartition("}")[0])
            elif kind.startswith("relational"):
                raise InputError(f"the attribute {attribute[1]} is relational; each point should be one plain row")
            elif kind.startswith(("string", "date")):
                left_out[len(names)] = "text"
            names.append(_unquoted(attribute[1]))
        elif role := re.match(r"@(input|output)s?\s+(.*)", line, re.IGNORECASE):
            roles[role[1].lower()] = [_unquoted(name) for name in _CELL.findall(role[2])]
    check_shape(0, len(names))
    left_out |= dict.fromkeys(nominal, CATEGORIES)
    left_out |= {place: NOT_AN_INPUT for place, name in enumerate(names) if name not in roles.get("input", names)}
    outputs = [place for place, name in enumerate(names) if name in roles.get("output", ())]
    named = [place for place, name in enumerate(names) if folded(name) in CLASS_NAMES]
    label = max(outputs or named or nominal, default=None)

    zeros = [(nominal.get(place) or ["0"])[0] for place in range(len(names))]
    check_size(sum(line.lstrip().startswith("{") for line in lines[start:]), max(len(names) - 1, 1))
    rows = [_as_csv(_filled_in(line, zeros, at)) for at, line in enumerate(lines[start:], start + 1)]
    separator = "," if len(names) < 2 or any("," in row for row in rows) else " "
    rows = rows if separator == "," else [row.replace("\t", " ") for row in rows]
    return TextCells([""] * start + rows, separator=separator, declared=Declared(names, label, left_out))


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def _as_csv(line: str) -> str:
    """Without its comment, and with CSV's quotation marks."""
    if "'" not in line and '"' not in line and "%" not in line:
        return line
    return _QUOTED_OR_COMMENT.sub(
        lambda found: '"' + _unquoted(found[1]).replace('"', '""') + '"' if found[1] else "", line
    )


def _filled_in(line: str, zeros: list[str], number: int) -> str:
    """A sparse row, such as {0 1.5, 3 yes}, leaves out its zeros."""
    if not line.lstrip().startswith("{"):
        return line
    cells = zeros.copy()
    for pair in filter(str.strip, _CELL.findall(line.strip()[1:].partition("}")[0])):
        found = re.fullmatch(r"([0-9]{1,6})\s+(.+)", pair.strip())
        if not found or int(found[1]) >= len(cells):
            raise InputError(f"line {number}: {pair.strip()!r:.40} is not an attribute's number and its value")
        cells[int(found[1])] = found[2]
    return ",".join(cells)


def read_orange(lines: list[str]) -> Cells | None:
    """Orange writes rows of names, types and flags, or else one row of names such as cD#species. None if neither."""
    names, types, flags = ([cell.strip() for cell in line.split("\t")] for line in [*lines[:3], "", "", ""][:3])
    types, flags = (row + [""] * (len(names) - len(row)) for row in (types, flags))
    prefixed = [_ORANGE_PREFIX.fullmatch(name) for name in names]
    has_types = len(lines) > 3 and not _ORANGE_TYPES.isdisjoint(types)
    if len(names) > 1 and has_types and all(map(_ORANGE_FLAG.fullmatch, " ".join(flags).split())):
        start = 3
        marks = [
            {word[0] for word in flag.split() if "=" not in word} | {kind[0].upper() for _ in _ORANGE_TYPES & {kind}}
            for kind, flag in zip(types, flags, strict=False)
        ][: len(names)]
    elif len(names) > 1 and any(prefixed):
        start, marks = 1, [set(found[1] if found else "") for found in prefixed]
        names = [found[2] if found else name for found, name in zip(prefixed, names, strict=True)]
    else:
        return None
    reasons = {"D": CATEGORIES, "S": "text", "T": "text", "m": NOT_AN_INPUT, "i": NOT_AN_INPUT, "w": NOT_AN_INPUT}
    left_out = {place: why for place, own in enumerate(marks) for mark, why in reasons.items() if mark in own}
    label = next((place for place, own in enumerate(marks) if "c" in own), None)
    return TextCells([""] * start + lines[start:], separator="\t", declared=Declared(names, label, left_out))
