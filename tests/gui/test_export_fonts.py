import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager
from PIL import Image, ImageFilter
from pypdf import PdfReader

from gui.figures import fonts
from tests.gui.conftest import document_of
from tests.gui.test_export import write

ROOT = Path(__file__).parents[2]
JAPANESE = document_of([(0, 0), (1, 1)], ["犬と猫と兎の仲間", "鳥　cat"], "knn:k=1").with_query((0.2, 0.1))
PRIVATE = "\U0010fff0"
"""A letter that no real font has."""
READERS = {
    "mutool": "draw -q -r 200 -o page.png dog.pdf",
    "gs": "-q -dBATCH -dNOPAUSE -sDEVICE=png16m -dTextAlphaBits=4 -r200 -o page.png dog.pdf",
    "pdftoppm": "-r 200 -singlefile -png dog.pdf page",
}


@pytest.fixture(scope="module")
def japanese(tmp_path_factory):
    """A folder with one figure as PDF and as PNG."""
    folder = tmp_path_factory.mktemp("japanese")
    if write(folder / "dog.png", JAPANESE, dpi=200):
        pytest.skip("needs a Japanese font")
    assert not write(folder / "dog.pdf", JAPANESE)
    return folder


def ink_below_the_plane(path, size):
    """The legend and the caption, blurred so that readers may differ by a pixel."""
    with Image.open(path) as picture:
        strip = picture.convert("L").crop((0, size[1] - 100, size[0] - 2, size[1] - 2))
    return 255 - np.array(strip.filter(ImageFilter.GaussianBlur(2.5)), float)


@pytest.mark.parametrize("reader", READERS)
def test_japanese_in_a_pdf_is_drawn_as_in_the_png(japanese, reader):
    if not shutil.which(reader):
        pytest.skip(f"needs {reader}")
    ended = subprocess.run([reader, *READERS[reader].split()], cwd=japanese, capture_output=True, text=True, check=True)
    assert "font" not in (ended.stdout + ended.stderr).lower()
    with Image.open(japanese / "dog.png") as picture:
        wanted, drawn = (ink_below_the_plane(japanese / name, picture.size) for name in ("dog.png", "page.png"))
    assert np.corrcoef(wanted.ravel(), drawn.ravel())[0, 1] > 0.9


def test_all_the_text_of_a_pdf_is_in_real_fonts_and_can_be_searched(japanese):
    (page,) = PdfReader(japanese / "dog.pdf").pages
    embedded = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    assert {font["/Subtype"] for font in embedded} == {"/Type0"}
    for font in embedded:
        program = font["/DescendantFonts"][0].get_object()["/FontDescriptor"]["/FontFile2"].get_data()
        assert program.startswith(b"\0\1\0\0")  # TrueType, as the PDF says it is
    assert "犬と猫と兎の仲間" in page.extract_text() and "cat" in page.extract_text()


def test_letters_that_first_appear_on_a_later_page_are_embedded_and_nothing_is_left(japanese, tmp_path):
    listed = [*fontManager.ttflist]
    for name in ("first.pdf", "again.pdf"):
        assert not write(tmp_path / name, JAPANESE, [1, 2, 0], legend="off")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "first.pdf").pages]
    assert "鳥" not in pages[0] and "鳥" in pages[2] and fontManager.ttflist == listed
    assert (tmp_path / "first.pdf").read_bytes() == (tmp_path / "again.pdf").read_bytes()


@pytest.mark.parametrize("suffix", ["png", "pdf", "svg"])
def test_it_says_when_there_is_no_japanese_font(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(fonts, "_fallbacks", [])
    monkeypatch.setattr(fonts, "_installed_families", list)
    (note,) = write(tmp_path / f"dog.{suffix}", document_of([(0, 0)], ["犬"]), dpi=50)
    assert "犬" in note and "CJK font" in note


def make_font(path):
    """It has one letter, and only a medium weight, which makes matplotlib want to log a line."""
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    pen.lineTo((400, 700))
    pen.lineTo((800, 0))
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "peak"])
    builder.setupCharacterMap({ord(PRIVATE): "peak"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "peak": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (900, 0), "peak": (900, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Peak", "styleName": "Medium", "psName": "Peak"})
    builder.setupOS2(usWeightClass=500)
    builder.setupPost()
    builder.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font where Linux keeps them")
def test_a_font_is_used_as_soon_as_it_is_installed_and_quietly(tmp_path):
    def exports(script):
        """What each export wrote to stderr."""
        export = "import os, sys, main\ndef export(): main.main(sys.argv[1:]); print('|', file=sys.stderr)\n"
        command = [
            sys.executable,
            "-c",
            export + script,
            *["export", "peak.csv", "-a", "knn:k=1", "--dpi", "50", "-o", "peak.png"],
        ]
        places = {"MPLCONFIGDIR": tmp_path, "XDG_DATA_HOME": tmp_path, "XDG_CACHE_HOME": tmp_path, "PYTHONPATH": ROOT}
        ended = subprocess.run(command, cwd=tmp_path, env=os.environ | places, capture_output=True, encoding="utf-8")
        assert ended.returncode == 0, ended.stderr
        return ended.stderr.split("|\n")[:-1]

    (tmp_path / "peak.csv").write_text(f"x,y,label\n0,0,{PRIVATE}\n1,1,B\n", "utf-8")
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "damaged.ttf").write_text("not a font")
    make_font(tmp_path / "peak.ttf")
    before, after = exports("export(); os.rename('peak.ttf', 'fonts/peak.ttf'); export()")
    assert "No installed font" in before and "findfont" not in before and after == ""
    assert exports("export()") == [""]  # matplotlib's list on disk still lacks it
