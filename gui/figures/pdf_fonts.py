"""matplotlib embeds every font in a PDF as TrueType, and most readers draw nothing for one that is really CFF.

So the letters that a page needs from a CFF font, such as Noto Sans CJK, are copied into a small TrueType font.
They stay real text that can be searched and copied.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from matplotlib.text import Text

from .fonts import families, font_of, letters_in

EM = 1000
AXIS_OFFSET = "0123456789.e+−"
"""The letters of an axis's offset, which is written only as the page is drawn."""
Face = tuple[bool, bool]
"""Whether it is bold, and whether it is italic."""


def _is_cff(font: FT2Font) -> bool:
    """Only TrueType outlines have version 1 of this table."""
    table = font.get_sfnt_table("maxp")
    return table is None or table["version"][0] == 0


def _glyph(font: FT2Font, letter: str) -> tuple[Any, int]:
    """The letter in quadratic curves, and its width."""
    width = font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16
    glyph = TTGlyphPen(None)
    pen = Cu2QuPen(glyph, max_err=0.5, reverse_direction=True)
    moves = {Outline.MOVETO: pen.moveTo, Outline.LINETO: pen.lineTo, Outline.CURVE4: pen.curveTo}
    for points, code in Outline(*font.get_path()).iter_segments(simplify=False):
        if code == Outline.CLOSEPOLY:
            pen.closePath()
        else:
            moves[code](*map(tuple, points.reshape(-1, 2)))
    return glyph.glyph(), round(width)


def _write_truetype(font: FT2Font, letters: str, family: str, path: Path) -> None:
    font.set_size(EM, 72)
    names = {ord(letter): f"u{ord(letter):04X}" for letter in letters}
    drawn = {".notdef": (TTGlyphPen(None).glyph(), EM)} | {names[ord(each)]: _glyph(font, each) for each in letters}
    ascent, descent = (round(EM * height / font.units_per_EM) for height in (font.ascender, font.descender))
    builder, date = FontBuilder(EM), timestampSinceEpoch(0)  # the same figure gives the same bytes
    builder.updateHead(created=date, modified=date)
    builder.setupGlyphOrder(list(drawn))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: glyph for name, (glyph, _) in drawn.items()})
    builder.setupHorizontalMetrics({name: (width, glyph.xMin) for name, (glyph, width) in drawn.items()})
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family.replace(" ", "")})
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=descent, usWinAscent=ascent, usWinDescent=abs(descent))
    builder.setupPost()
    builder.save(path)


@contextmanager
def embeddable_fonts() -> Iterator[Callable[[Figure], None]]:
    """Gives a function to call on each page before it is saved. Close the PDF before leaving."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        @cache
        def truetype_copy(family: str, face: Face, letters: str) -> str:
            mark = f"{zlib.crc32(f'{family}{face}{letters}'.encode()):08X}"
            _write_truetype(font_of(family, *face), letters, f"{family} {mark}", path := Path(folder, f"{mark}.ttf"))
            fontManager.addfont(path)
            return f"{family} {mark}"

        def usable(face: Face, letters: set[str]) -> Iterator[str]:
            for family in families():
                found = letters_in(family, letters)
                letters -= found
                if not _is_cff(font_of(family, *face)):
                    yield family
                elif found:
                    yield truetype_copy(family, face, "".join(sorted(found)))

        def replace_fonts(figure: Figure) -> None:
            for axes in figure.axes:
                axes.get_xticklabels(), axes.get_yticklabels()  # ticks have no text until they are asked for it
            faces: dict[Face, list[Text]] = {}
            for text in figure.findobj(Text):
                faces.setdefault((text.get_fontweight() == "bold", text.get_fontstyle() == "italic"), []).append(text)
            for face, texts in faces.items():
                names = list(usable(face, {*AXIS_OFFSET, *(letter for text in texts for letter in text.get_text())}))
                for text in texts:
                    text.set_fontfamily(names)

        try:
            yield replace_fonts
        finally:
            fontManager.ttflist[:] = [font for font in fontManager.ttflist if not font.fname.startswith(folder)]
