"""The print style, and breaking text into lines."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from matplotlib import font_manager, rc_context, rcParamsDefault
from matplotlib.textpath import text_to_path

from .fonts import families, quiet_font_search


@contextmanager
def print_style(missing: set[str] | None = None) -> Iterator[None]:
    """The same on every machine. Characters that no font has are added to `missing`."""
    style = {key: value for key, value in dict.items(rcParamsDefault) if key != "backend"} | {
        "font.family": list(families()),
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # hinted text is wider than measured, by an amount that depends on the dpi
        "pdf.fonttype": 42,
        "svg.hashsalt": "boundarylab",
        "axes.formatter.limits": (-4, 7),
        "hatch.linewidth": 0.5,
    }
    with rc_context(style), quiet_font_search(), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        yield
    for warning in caught:
        if missing is not None and (glyph := re.match(r"Glyph (\d+) .*missing", str(warning.message))):
            missing.add(chr(int(glyph[1])))


@lru_cache(maxsize=4096)
def _advance(letter: str, fonts: tuple[str, ...], is_bold: bool) -> float:
    """In ems."""
    font = font_manager.FontProperties(family=list(fonts), size=100, weight="bold" if is_bold else "normal")
    with quiet_font_search(), warnings.catch_warnings(action="ignore"):
        between, without = (
            text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||")
        )
    return (between - without) / 100


def width_of(text: str, is_bold: bool = False) -> float:
    """In ems."""
    fonts = families()
    return sum(_advance(letter, fonts, is_bold) for letter in text)


def _printable(text: str) -> str:
    """Control characters would make an SVG invalid."""
    return re.sub("[\x00-\x1f\x7f\ufffe\uffff]", " ", text)


def wrapped(text: str, ems: float) -> list[str]:
    lines = [""]
    for word in _printable(text).split(" "):
        for piece in [word] if width_of(word) <= ems else list(word):
            joined = lines[-1] + piece
            if lines[-1] and width_of(joined) > ems:
                lines.append(piece)
            else:
                lines[-1] = joined
        lines[-1] += " "
    return [line.rstrip() for line in lines]


def shortened(text: str, ems: float) -> str:
    text = _printable(text)
    if width_of(text) <= ems:
        return text
    return wrapped(text.replace(" ", "\u00a0"), max(ems - 1, 1))[0].replace("\u00a0", " ") + "…"
