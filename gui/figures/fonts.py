"""Which fonts a figure uses: matplotlib's own, and installed ones for the letters that it lacks."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from difflib import get_close_matches
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

from algorithms.errors import InputError

MAIN_FAMILY = "DejaVu Sans"
PREFERRED = (
    "Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "MS Gothic",
    "IPAexGothic", "IPAGothic", "TakaoGothic", "VL Gothic", "Droid Sans Fallback", "WenQuanYi Zen Hei",
)  # fmt: skip
UNSUITABLE = re.compile(r"Last ?Resort|Color Emoji")
"""These claim letters for which they have only a placeholder, or no outline."""
LOOKALIKES = (
    ("Arial", "Helvetica", "Liberation Sans", "Nimbus Sans", "Arimo"),
    ("Times New Roman", "Times", "Liberation Serif", "Nimbus Roman", "Tinos", "STIXGeneral"),
    ("Courier New", "Courier", "Liberation Mono", "Nimbus Mono PS", "Cousine"),
)
BUNDLED = (MAIN_FAMILY, "DejaVu Sans Mono", "DejaVu Serif", "STIXGeneral")
"""Those of matplotlib's own that are meant for text."""

_fallbacks: list[str] = []
_chosen = ContextVar("font", default=MAIN_FAMILY)


def families() -> tuple[str, ...]:
    """In the order in which they are asked for a letter."""
    return tuple(dict.fromkeys((_chosen.get(), MAIN_FAMILY, *_fallbacks)))


@contextmanager
def leading_family(family: str) -> Iterator[None]:
    token = _chosen.set(family)
    try:
        yield
    finally:
        _chosen.reset(token)


@contextmanager
def quiet_font_search() -> Iterator[None]:
    """matplotlib logs a line whenever a font lacks the very weight that was asked for."""
    logger = logging.getLogger("matplotlib.font_manager")

    def is_serious(record: logging.LogRecord) -> bool:
        return record.levelno > logging.WARNING

    logger.addFilter(is_serious)
    try:
        yield
    finally:
        logger.removeFilter(is_serious)


def face_of(names: Sequence[str], is_bold: bool, is_italic: bool) -> FontProperties:
    return FontProperties(
        family=list(names), style="italic" if is_italic else "normal", weight="bold" if is_bold else "normal"
    )


def font_of(family: str, is_bold: bool = False, is_italic: bool = False) -> FT2Font:
    with quiet_font_search():
        return get_font(findfont(face_of([family], is_bold, is_italic)))


def letters_in(family: str, letters: set[str]) -> set[str]:
    charmap = font_of(family).get_charmap() if letters else {}
    return {letter for letter in letters if ord(letter) in charmap}


def _installed_families() -> list[str]:
    """Best first. matplotlib lists the fonts only once, and notices neither new ones nor removed ones."""
    fontManager.ttflist[:] = [font for font in fontManager.ttflist if Path(font.fname).is_file()]
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(Exception):  # as matplotlib does with a font that it cannot read
            fontManager.addfont(path)
    names = {
        font.name
        for font in fontManager.ttflist
        if not (Path(font.fname).is_relative_to(matplotlib.get_data_path()) or UNSUITABLE.search(font.name))
    }
    others = sorted(names.difference(PREFERRED), key=lambda name: ("Sans" not in name, name))
    return [*(name for name in PREFERRED if name in names), *others]


def available_families() -> list[str]:
    return sorted({*BUNDLED, *_installed_families()}, key=str.casefold)


def family_called(name: str) -> str:
    """In its own spelling. No name gives the usual font."""
    if not name:
        return MAIN_FAMILY
    known, wanted = {family.casefold(): family for family in available_families()}, name.casefold()
    if wanted in known:
        return known[wanted]
    groups = [[each.casefold() for each in group] for group in LOOKALIKES]
    close = [each for group in groups if get_close_matches(wanted, group[:2], cutoff=0.8) for each in group]
    close += [each for each in known if wanted in each] + get_close_matches(wanted, known)
    advice = [known[each] for each in dict.fromkeys(close) if each in known][:4]
    raise InputError(f"the font {name!r:.60} is not installed; try {', '.join(advice or BUNDLED)}")


def find_fonts_for(text: str) -> None:
    """Adds to `families` until every letter has a font, as far as the installed fonts allow."""
    lacking = {letter for letter in text if unicodedata.category(letter) != "Cc"}
    for family in (MAIN_FAMILY, *_fallbacks):
        lacking -= letters_in(family, lacking)
    for family in _installed_families() if lacking else ():
        if found := letters_in(family, lacking):
            _fallbacks.append(family)
            lacking -= found


def missing_font_note(missing: set[str]) -> str:
    return (
        f"No installed font has {' '.join(sorted(missing)[:8])}, so they appear as boxes; install a font that has "
        "them (for Japanese, a CJK font such as Noto Sans CJK JP) and export again."
    )
