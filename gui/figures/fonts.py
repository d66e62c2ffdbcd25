"""Which fonts a figure uses: matplotlib's own, and installed ones for the letters that it lacks."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.ft2font import FT2Font

MAIN_FAMILY = "DejaVu Sans"
PREFERRED = (
    "Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "MS Gothic",
    "IPAexGothic", "IPAGothic", "TakaoGothic", "VL Gothic", "Droid Sans Fallback", "WenQuanYi Zen Hei",
)  # fmt: skip
UNSUITABLE = re.compile(r"Last ?Resort|Color Emoji")
"""These claim letters for which they have only a placeholder, or no outline."""

_fallbacks: list[str] = []


def families() -> tuple[str, ...]:
    """In the order in which they are asked for a letter."""
    return (MAIN_FAMILY, *_fallbacks)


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


def font_of(family: str) -> FT2Font:
    with quiet_font_search():
        return get_font(findfont(FontProperties(family=[family])))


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


def find_fonts_for(text: str) -> None:
    """Adds to `families` until every letter has a font, as far as the installed fonts allow."""
    lacking = {letter for letter in text if unicodedata.category(letter) != "Cc"}
    for family in families():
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
