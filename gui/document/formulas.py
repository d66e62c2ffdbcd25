r"""A lesson's text is literal, but for formulas between dollar signs: $P^* \le P_{NN}$.

In a formula, letters are italic, _ and ^ lower and raise the next sign or {group}, \alpha and the like are
symbols, and \text{…} is upright. Outside one, \$ is a dollar sign.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

# As in Pandoc, "$5 and $6" is not a formula: there is no space just inside the signs, and no digit just after.
_MARKED = re.compile(r"\\\$|\$(?=\S)([^$\n]*[^\s$\\])\$(?!\d)")
_TOKEN = re.compile(r"\\(?:text|mathrm)\{[^{}]*\}|\\[A-Za-z]+|\\.|.")
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
SYMBOLS = {
    written: unicodedata.lookup(f"greek {case} letter {name.replace('lambda', 'lamda')}")
    for name in (*_GREEK.split(), "omega")
    for written, case in ((name, "small"), (name.capitalize(), "capital"))
} | {
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "neq": "≠",
    "approx": "≈",
    "in": "∈",
    "to": "→",
    "times": "×",
    "cdot": "·",
    "pm": "±",
    "infty": "∞",
    "sum": "∑",
    "sqrt": "√",
    "ldots": "…",
    "mid": "|",
    "|": "‖",
    ",": " ",
    "varepsilon": "ε",
    **{name: name for name in ("log", "ln", "exp", "min", "max", "sin", "cos", "det", *"{}_^%")},
}
_PRODUCT = re.compile(rf"(\\(?:{_GREEK.replace(' ', '|')}|omega)) (?=[a-z])", re.IGNORECASE)
"""In a product such as ΔE, the space only ends the Greek letter's name."""
SHIFTS = {"_": -1, "^": 1}


class Span(NamedTuple):
    """A run of text in one style. It is always literal."""

    text: str
    is_formula: bool = False
    is_italic: bool = False
    shift: int = 0
    """-1 for a subscript and 1 for a superscript."""


def escaped(text: str) -> str:
    """Text that shows exactly as it is given."""
    return text.replace("$", r"\$")


def _sign(token: str) -> tuple[str, bool]:
    """What is shown, and whether it is italic. An unknown command shows as it was typed."""
    if token.startswith("\\") and token.endswith("}") and len(token) > 2:
        return token[token.index("{") + 1 : -1], False
    sign = SYMBOLS.get(token[1:], token) if token.startswith("\\") else {"-": "−", "'": "′"}.get(token, token)
    return sign, len(sign) == 1 and (sign.islower() or (sign.isascii() and sign.isupper()))


def _formula(source: str) -> Iterator[Span]:
    groups, waiting = [(0, "")], 0
    """Each open group's shift and what closes it; and the shift of the next sign or group."""
    previous, is_unknown = "", False
    for token in _TOKEN.findall(_PRODUCT.sub(r"\1{}", source)):
        if token in SHIFTS:
            waiting, is_unknown = SHIFTS[token], False
            continue
        shift, waiting = waiting or groups[-1][0], 0
        if token == "{":
            # A root has no bar to show how far it reaches, and an unknown command keeps its braces.
            opening, closing = "()" if previous == r"\sqrt" else "{}" if is_unknown else ("", "")
            groups.append((shift, closing))
            yield Span(opening, True, False, shift)
            is_unknown = False
        elif token == "}" and len(groups) > 1:
            yield Span(closing := groups.pop()[1], True, False, shift)
            is_unknown = closing == "}"
        else:
            sign, is_italic = _sign(token)
            yield Span(sign, True, is_italic, shift)
            is_unknown = sign == token and token.startswith("\\")
        previous = token


def spans(text: str) -> list[Span]:
    pieces, end = [], 0
    for match in _MARKED.finditer(text):
        pieces += [Span(text[end : match.start()]), *(_formula(match[1]) if match[1] else [Span("$")])]
        end = match.end()
    pieces.append(Span(text[end:]))
    alike = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece[1:])
    return [Span("".join(piece.text for piece in run), *style) for style, run in alike]


def paragraphs(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"\n\s*\n", text) if each.strip()]


def as_html(text: str) -> str:
    """Escaped, with no tags but i, sub, sup and br. A formula is not broken between lines."""
    parts = []
    for span in spans(text):
        part = html.escape(span.text).replace("\n", "<br>")
        part = part.replace(" ", "&nbsp;") if span.is_formula else part
        for tag in filter(None, ("i" * span.is_italic, {-1: "sub", 1: "sup"}.get(span.shift))):
            part = f"<{tag}>{part}</{tag}>"
        parts.append(part)
    return "".join(parts)


def as_plain(text: str) -> str:
    """For where there are no styles, such as a screen reader."""
    signs, parts = {shift: sign for sign, shift in SHIFTS.items()}, []
    for shift, run in groupby(spans(text), key=lambda span: span.shift):
        part = "".join(span.text for span in run)
        parts.append(signs[shift] + (part if len(part) == 1 else f"({part})") if shift else part)
    return "".join(parts)
