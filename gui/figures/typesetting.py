"""The print style, and measuring text."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate

from matplotlib import rc_context, rcParamsDefault
from matplotlib.textpath import text_to_path

from .fonts import MAIN_FAMILY, face_of, families, leading_family, quiet_font_search


@contextmanager
def print_style(missing: set[str] | None = None, font: str = MAIN_FAMILY) -> Iterator[None]:
    """The same on every machine. Characters that no font has are added to `missing`."""
    with leading_family(font), _settings(missing):
        yield


@contextmanager
def _settings(missing: set[str] | None) -> Iterator[None]:
    style = {key: value for key, value in dict.items(rcParamsDefault) if key != "backend"} | {
        "font.family": [*families(), "sans-serif"],  # the last is for the reader of an SVG who lacks the others
        "font.sans-serif": [MAIN_FAMILY],
        "svg.fonttype": "none",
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
def _advance(letter: str, fonts: tuple[str, ...], is_bold: bool, is_italic: bool) -> float:
    """In ems."""
    font = face_of(fonts, is_bold, is_italic)
    font.set_size(100)
    with quiet_font_search(), warnings.catch_warnings(action="ignore"):
        between, without = (
            text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||")
        )
    return (between - without) / 100


def width_of(text: str, is_bold: bool = False, is_italic: bool = False) -> float:
    """In ems."""
    fonts = families()
    return sum(_advance(letter, fonts, is_bold, is_italic) for letter in text)


def printable(text: str) -> str:
    """Control characters would make an SVG invalid."""
    return re.sub("[\x00-\x1f\x7f\ufffe\uffff]", " ", text)


def shortened(text: str, ems: float) -> str:
    text = printable(text)
    if width_of(text) <= ems:
        return text
    fitting = sum(total <= ems - 1 for total in accumulate(map(width_of, text)))
    return text[: max(fitting, 1)].rstrip() + "…"
