"""What a journal asks of a figure, read back from the files."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter
from pypdf import PdfReader

import main
from algorithms import InputError
from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.document import storage
from gui.document.figure_style import CORNERS, MARKERS
from gui.document.sources import first_document
from gui.figures import fonts
from gui.figures.artists import Pen
from gui.figures.formula_text import Typeface
from gui.figures.theme import PRINT, SHAPES
from tests.gui.conftest import document_of
from tests.gui.test_export import THREE, export, write
from tests.gui.test_lesson_model import three_scenes

SMALL = "--sample moons:size=40"
THREE_KS = replace(first_document(), mode="compare", pipelines=tuple(as_pipeline([f"knn:k={k}"]) for k in (1, 5, 15)))


def command(path, options):
    assert main.main(["export", *options.split(), "-o", str(path)]) == 0
    return path


def svg_texts(path):
    """Each piece of text with its size in points."""
    found = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [(each.text, float(re.search(r"([\d.]+)px", each.get("style"))[1])) for each in found]


def pdf_texts(page):
    found = []
    page.extract_text(visitor_text=lambda text, _, __, ___, size: text.strip() and found.append((text, size)))
    return found


def drawn(document, **style):
    whole = export(document, dpi=72, **style)
    sheet = drain(whole.sheet("png"))
    drain(sheet.show(whole.outcome.run.timeline.frame(whole.steps[-1])))
    return sheet


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (f"{SMALL} -a knn:k=3 --query 0 0.5 --numbered --legend top-right --x-label $x_1^2$", "Nearest to"),
        ("--sample moons:size=3000 -a knn:k=3 --query 0 0.8 --width-mm 120", "×"),
        ("--sample wine -a axis-tree", "Gini"),
        (f"{SMALL} --versus knn:k=1 --scores on", "rejected"),
        (f"{SMALL} --view rotation --step 3", "axis 1"),
        (f"{SMALL} --view rotation:dimensions=8 --step 2", "axis"),
        (f"{SMALL} --view bayes", "Reject rate"),
        ("--sample iris --view evaluate:show=confusion", "setosa"),
    ],
)
def test_no_text_is_more_than_a_point_below_the_chosen_size(tmp_path, options, expected):
    path = command(tmp_path / "figure.pdf", f"--content both --preset one-column --font-size 9 --caption on {options}")
    texts = [each for page in PdfReader(path).pages for each in pdf_texts(page)]
    assert min(size for _, size in texts) >= 8 - 1e-6 and any(expected in text for text, _ in texts)


def test_a_diagram_that_is_too_wide_folds_and_keeps_its_numbers(tmp_path, capsys):
    options = f"{SMALL} --view rotation --step 3 --caption off"
    wide, narrow = (command(tmp_path / f"{size}.svg", f"{options} --width-mm {size}") for size in (200, 85))
    assert sorted(text for text, _ in svg_texts(wide)) == sorted(text for text, _ in svg_texts(narrow))
    assert not capsys.readouterr().err
    command(tmp_path / "tight.svg", f"{options} --width-mm 85 --height-mm 45")
    assert "no room for some of a diagram's labels" in capsys.readouterr().err


def test_a_table_beside_the_plane_gets_the_room_for_its_columns(tmp_path):
    path = tmp_path / "figure.svg"
    assert not write(path, first_document(), content="both")
    assert {"Point", "x", "d", "Class"} <= dict(svg_texts(path)).keys()
    (note,) = write(path, first_document(), content="panels", width_mm=60, font_size=9)
    assert "columns" in note and {"Point", "…", "Class"} <= dict(svg_texts(path)).keys()


def test_svg_text_is_real_text_in_the_chosen_font_with_formulas_only_where_typed(tmp_path):
    document = document_of([(0, 0), (1, 1)], ["$a_1$", "<b>&"], "knn:k=1")
    style = {"title": "From $5 to $6", "x_label": r"$\alpha_{max}$ (cm)", "y_label": "off"}
    write(path := tmp_path / "figure.svg", document, font="dejavu serif", font_size=12, **style)
    sizes = dict(svg_texts(path))
    assert {"$a_1$", "<b>&", "From $5 to $6", "(cm)"} <= sizes.keys() and "y" not in sizes
    assert (sizes["α"], sizes["max"], min(sizes.values())) == (12, 11, 11)
    assert "'DejaVu Serif'" in path.read_text("utf-8") and fonts.families()[0] == "DejaVu Sans"


def test_a_missing_font_is_refused_with_the_names_of_close_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_installed_families", lambda: ["Liberation Sans", "Lobster"])
    for font, close in (("DejaVu Serf", "try DejaVu Serif"), ("Arial", "try Liberation Sans$")):
        with pytest.raises(InputError, match=close):
            write(tmp_path / "figure.pdf", THREE, font=font)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "reader", ["mutool draw -q -r 150 -o page.png f.pdf", "pdftoppm -r 150 -singlefile -png f.pdf page"]
)
def test_a_postscript_flavoured_font_is_drawn_in_every_face(tmp_path, reader):
    font = next((each for each in ("Nimbus Roman", "Noto Sans CJK JP") if each in fonts.available_families()), None)
    if not (font and shutil.which(reader.split()[0])):
        pytest.skip("needs a CFF font and a PDF reader")
    for name in ("f.pdf", "f.png"):
        write(tmp_path / name, THREE.with_overlays(regions=False), font=font, title="Bold $k$", x_label="$x$", dpi=150)
    subprocess.run(reader.split(), cwd=tmp_path, capture_output=True, check=True)
    with Image.open(tmp_path / "f.png") as ours, Image.open(tmp_path / "page.png") as theirs:
        for strip in ((0, 0, ours.width - 2, 30), (0, 40, 70, ours.height - 2)):
            inks = [
                np.ravel(each.convert("L").crop(strip).filter(ImageFilter.GaussianBlur(2))) for each in (ours, theirs)
            ]
            assert np.corrcoef(*inks)[0, 1] > 0.9


@pytest.mark.parametrize(("columns", "rows"), [(None, 1), (2, 2), (1, 3)])
def test_three_panels_leave_no_hole(columns, rows):
    boxes = np.array([axes.bbox.extents for axes in drawn(THREE_KS, columns=columns, scores="off").planes])
    assert len(set(boxes[:, 1])) == rows
    middles = [boxes[boxes[:, 1] == level][:, [0, 2]].mean() for level in set(boxes[:, 1])]
    assert np.ptp(middles) < 1e-6


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({}, "(a) k = 1 (b) k = 5 (c) k = 15"),
        ({"headings": "Rough;;Smooth", "letters": "off"}, "Rough k = 5 Smooth"),
        ({"headings": "off"}, "(a) (b) (c)"),
    ],
)
def test_headings_are_brief_and_can_be_edited_or_left_off(style, expected):
    assert (
        " ".join(
            text.get_text()
            for text in drawn(THREE_KS, scores="off", caption="off", **style).figure.texts
            if text.get_text()
        )
        == expected
    )


def test_a_line_never_breaks_inside_a_formula():
    face = Typeface(Pen(PRINT, 1, ()))
    for width in range(90, 400, 10):
        lines = face.wrapped("nearest neighbours (k = 15) with $a + b + c$ too", width)
        texts = ["".join(span.text for span in line).replace("\u00a0", " ") for line in lines]
        assert any("(k = 15)" in text for text in texts) and any("a + b + c" in text for text in texts)
        assert max(map(face.width, lines)) <= width


@pytest.mark.parametrize("scale", ["equal", "fill"])
def test_typed_limits_height_and_scale_hold_exactly(scale):
    sheet = drawn(THREE, limits="-1:5,-4:", scale=scale, width_mm=100, height_mm=60)
    (axes,) = sheet.planes
    assert sheet.figure.get_size_inches() * 25.4 == pytest.approx([100, 60])
    assert (*axes.get_xlim(), axes.get_ylim()[0]) == (-1, 5, -4)
    across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert (across == pytest.approx(up)) == (scale == "equal")


@pytest.mark.parametrize("limits", ["-1:1,-1:1", "3000:6000,0:1", "-200000:200000,0:1"])
def test_the_numbers_at_typed_limits_stay_apart_and_on_the_page(limits):
    sheet = drawn(THREE_KS, limits=limits, width_mm=175)
    sheet.figure.draw_without_rendering()
    edges = [sheet.figure.bbox.x0]
    for axes in sheet.planes:
        low, high = axes.get_xlim()
        numbers = [each for each in axes.get_xticklabels() if low <= each.get_position()[0] <= high]
        edges += [edge for each in numbers for edge in each.get_window_extent().intervalx]
    assert len(edges) > 12 and (np.diff([*edges, sheet.figure.bbox.x1]) > 0).all()


def test_classes_take_the_chosen_colours_and_markers():
    assert len(MARKERS) == len(SHAPES)
    sheet = drawn(THREE, class_colours="teal,,#123456", class_markers="square,square")
    points = sheet.planes[0].lines
    colours = ["#" + bytes(round(255 * part) for part in line.get_markerfacecolor()[:3]).hex() for line in points]
    assert colours == ["#008080", PRINT.classes[1], "#123456"]
    assert [len(line.get_marker().vertices) for line in points] == [5, 5, 5]


@pytest.mark.parametrize("side", ["on", "above", "right", *CORNERS])
def test_the_legend_goes_where_it_is_asked(side):
    sheet = drawn(THREE, legend=side)
    key, plane = sheet.figure.artists[0].get_window_extent(), sheet.planes[0].bbox
    assert all(sheet.figure.bbox.contains(*corner) for corner in key.corners())
    if side in CORNERS:
        assert all(plane.contains(*corner) for corner in key.corners())
        assert (key.x0 < plane.x0 + plane.width / 2, key.y0 > plane.y0 + plane.height / 2) == (
            "left" in side,
            "top" in side,
        )
    else:
        assert {"on": key.y1 < plane.y0, "above": key.y0 > plane.y1, "right": key.x0 > plane.x1}[side]


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        ({"limits": "0,1"}, "XMIN:XMAX"),
        ({"limits": "1:0"}, "below its upper"),
        ({"limits": "0:inf"}, "cannot be drawn"),
        ({"limits": "100:"}, "give both ends"),
        ({"limits": "0:1,0:1e9", "scale": "equal"}, "thin strip"),
        ({"class_colours": "bleu"}, "bleu"),
        ({"class_markers": "blob"}, "circle"),
        ({"font_size": 60, "width_mm": 40}, "no room"),
        ({"height_mm": 20, "font_size": 14}, "no room"),
    ],
)
def test_a_style_that_cannot_be_drawn_says_why(tmp_path, style, cause):
    with pytest.raises(InputError, match=cause):
        write(tmp_path / "figure.svg", THREE, **style)


def test_a_saved_style_remakes_the_figure_and_options_override_it(tmp_path):
    options = f"{SMALL} --preset one-column --title Moons --limits -2:3,-1:2 --class-colours teal --grid"
    saved = command(tmp_path / "moons.boundarylab", options)
    direct, remade = command(tmp_path / "direct.pdf", options), command(tmp_path / "remade.pdf", str(saved))
    assert direct.read_bytes() == remade.read_bytes()
    (page,) = PdfReader(command(tmp_path / "wider.pdf", f"{saved} --width-mm 127")).pages
    assert float(page.mediabox.width) == pytest.approx(360) and "Moons" in page.extract_text()
    damaged = json.loads(saved.read_bytes()) | {"figure": {"font_size": "large"}}
    with pytest.raises(InputError, match=r"damaged.*font_size"):
        storage.load(json.dumps(damaged).encode())


def test_the_style_follows_the_classes_and_what_was_typed_stays_with_its_plane(tmp_path):
    options = "--sample iris-all --plane 2,4 --x-label width --limits 2:5 --class-colours red,green,blue"
    document, _ = storage.load(command(tmp_path / "iris.boundarylab", options).read_bytes())
    assert (document.figure.x_label, document.with_axes((1, 3)).figure.limits) == ("width", "2:5")
    for other in (document.with_axes((0, 3)), document.with_data(THREE.data)):
        assert other.figure.changes() == {"class_colours": "red,green,blue"}
    assert document.without_class(1).figure.class_colours == "red,blue"


def test_the_narrowest_figure_still_holds_four_panels():
    four = replace(THREE_KS, pipelines=(*THREE_KS.pipelines, as_pipeline(["axis-tree"])))
    assert len(drawn(four, width_mm=40).planes) == 4


def test_the_view_menu_has_its_switches_on_the_command_line(tmp_path):
    saved = command(tmp_path / "on.boundarylab", f"{SMALL} --shares --voronoi --mistakes --grid --no-close-up")
    text = " ".join(text for text, _ in svg_texts(command(tmp_path / "on.svg", str(saved))))
    assert all(name in text for name in ("share of the vote", "Voronoi cells", "mistake"))
    document, _ = storage.load(command(tmp_path / "off.boundarylab", f"{saved} --no-regions --no-voronoi").read_bytes())
    overlays = document.overlays
    assert (overlays.grid, overlays.regions, overlays.voronoi, overlays.close_up) == (True, False, False, False)


@pytest.mark.parametrize(("page", "shape"), [("16:9", 16 / 9), ("a4", 297 / 210)])
def test_a_timeline_as_slides(tmp_path, page, shape):
    path = command(tmp_path / "deck.pdf", f"{SMALL} -a knn:k=3 --query 0 0 --steps 1:2 --page {page} --title Votes")
    title, first, second = PdfReader(path).pages
    assert [each.mediabox.width / each.mediabox.height for each in (title, second)] == pytest.approx([shape] * 2, 1e-4)
    assert "Votes" in title.extract_text() and "40 points" in title.extract_text()
    assert "2 / 3" in first.extract_text() and "3 / 3" in second.extract_text() and "2 / 3" not in second.extract_text()


def test_a_lesson_as_slides_has_each_scenes_text(tmp_path):
    document, viewpoint = three_scenes()
    scenes = [
        replace(scene, text=f"Words of scene {number}.", pace="start-and-end")
        for number, scene in enumerate(document.lesson.scenes)
    ]
    document = replace(document, lesson=replace(document.lesson, scenes=tuple(scenes)))
    drain(storage.save(document, viewpoint, saved := tmp_path / "lesson.boundarylab"))
    title, *pages = (
        page.extract_text() for page in PdfReader(command(tmp_path / "deck.pdf", f"{saved} --lesson")).pages
    )
    order = [int(re.search(r"Words of scene (\d)", page)[1]) for page in pages]
    assert document.lesson.title in title and order == sorted(order) and set(order) == {0, 1, 2}


def test_a_worksheet_from_the_command_line(tmp_path):
    path = command(tmp_path / "sheet.pdf", "--sample moons:size=10 -a knn:k=3 --query 0 0 --worksheet --title Homework")
    pages = [page.extract_text() for page in PdfReader(path).pages]
    assert "Homework" in pages[0] and "Worked answers" in "".join(pages[1:])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.png", "--worksheet", "writes a PDF"),
        ("a.pdf", "--worksheet --step 1", "its own steps"),
        ("a.pdf", "--lesson", "no lesson"),
        ("a.pdf", "--page a4 --width-mm 90", "leave out --width-mm"),
    ],
)
def test_options_that_clash_are_refused(tmp_path, capsys, name, options, cause):
    with pytest.raises(SystemExit):
        command(tmp_path / name, f"{SMALL} {options}")
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
