import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path
from PIL import Image
from pypdf import PdfReader

import algorithms
from algorithms import InputError
from algorithms.data.slice import Slice
from algorithms.maps.painting import ClassMap
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.outcome import work_out
from gui.document.sources import first_document
from gui.document.viewpoint import fitted
from gui.figures.outlines import Tracer
from gui.figures.theme import GREYSCALE, PRINT, SHAPES
from gui.figures.writing import Export
from tests.gui.conftest import document_of
from tests.gui.test_storage import NAMES
from tests.oracles import cloud

THREE = document_of([(0, 0), (1, -3), (2, 0)], "ABC", "knn:k=1")


def export(document, steps=None, **style):
    outcome = drain(work_out(document))
    return Export(outcome, fitted(document), steps or [outcome.run.timeline.last], Style(**style))


def write(path, document, steps=None, **style):
    return drain(export(document, steps, **style).write(path))


def test_regions_have_straight_edges_and_no_false_stripe():
    model = algorithms.fit(THREE.data.points, "ABC", "knn:k=1")
    outlines = drain(Tracer((-2, 4, -4, 2), (1500, 1500)).outlines(ClassMap(model.predictor, Slice.along(model.data))))
    assert [len(path.vertices) <= 8 for path in outlines.values()] == [True] * 3
    assert outlines[1].vertices[:, 1].max() == pytest.approx(-4 / 3, abs=0.02)


def test_outlines_enclose_what_the_model_predicts():
    model, probes = algorithms.fit(*cloud(0, 300, 3), "knn:k=4"), np.random.default_rng(0).uniform(-2, 3, (3000, 2))
    for label, path in drain(
        Tracer((-2, 3, -2, 3), (1500, 1500)).outlines(ClassMap(model.predictor, Slice.along(model.data)))
    ).items():
        enclosed = sum(Path(ring).contains_points(probes) for ring in path.to_polygons()) % 2 == 1
        assert (enclosed != (model.answers(probes).labels == label)).mean() < 0.004


def test_svg_and_pdf_hold_no_bitmap_and_markers_are_in_place(tmp_path):
    document = THREE.with_pipeline(("knn:k=2,reject_distance=1.5",))
    for suffix in ("svg", "pdf"):
        write(tmp_path / f"three.{suffix}", document, legend="off")
    svg = (tmp_path / "three.svg").read_text("utf-8")
    assert "<image" not in svg and not PdfReader(tmp_path / "three.pdf").pages[0].images
    a, b, c = (
        complex(*map(float, re.search(f'x="([\\d.]+)" y="([\\d.]+)" style="fill: {colour}', svg).groups()))
        for colour in PRINT.classes[:3]
    )
    assert (b - a) / (c - a) == pytest.approx(0.5 + 1.5j, abs=1e-4)


def test_one_figure_has_the_same_size_in_every_format(tmp_path):
    for name, dpi in (("figure.pdf", None), ("fine.png", 600), ("coarse.png", 150)):
        write(tmp_path / name, first_document(), width_mm=85, dpi=dpi)
    page = PdfReader(tmp_path / "figure.pdf").pages[0].mediabox
    with Image.open(tmp_path / "fine.png") as fine, Image.open(tmp_path / "coarse.png") as coarse:
        assert float(page.width) / 72 * 25.4 == pytest.approx(85)
        assert fine.info["dpi"][0] == pytest.approx(600, abs=0.1)
        assert np.divide(fine.size, 600) == pytest.approx([float(page.width) / 72, float(page.height) / 72], abs=0.002)
        shrunk = [np.array(each.convert("L").resize((100, 80), Image.Resampling.BOX), int) for each in (fine, coarse)]
    assert np.abs(shrunk[0] - shrunk[1]).mean() < 3


def test_names_are_drawn_literally(tmp_path):
    document = document_of(cloud(0, 9)[0], [*NAMES, "a--b\x1b"])
    write(tmp_path / "names.pdf", document)
    assert set(NAMES[:7]) <= set(PdfReader(tmp_path / "names.pdf").pages[0].extract_text().split())
    write(tmp_path / "names.svg", document)
    assert ElementTree.parse(tmp_path / "names.svg").getroot().tag.endswith("svg")


def test_every_class_has_its_own_colour_and_shape_and_greyscale_is_grey(tmp_path):
    assert (
        len(set(PRINT.classes)) == len({shape.round(2).tobytes() for shape in SHAPES}) == len(GREYSCALE.classes) == 20
    )
    points, labels = cloud(0, 60, 12)
    write(
        tmp_path / "grey.png",
        document_of(points, map(str, labels)).with_query((5, 2)),
        colours="greyscale",
        content="both",
        dpi=80,
    )
    with Image.open(tmp_path / "grey.png") as picture:
        assert np.ptp(np.array(picture), axis=2).max() == 0


def test_a_reused_figure_draws_each_step_as_a_new_one_would(tmp_path):
    document = first_document().with_pipeline(("rotation-tree:max_depth=2",))
    whole = export(document, [1, 5, 14, 1], dpi=60, content="both")
    sheet, pictures = drain(whole.sheet("png")), []
    drain(whole.each_step(sheet, whole.steps, lambda _: pictures.append(sheet.image().tobytes())))
    assert pictures[0] == pictures[3] and len(set(pictures)) == 3


def test_animations_and_slides(tmp_path):
    for name in ("steps.gif", "steps.pdf", "steps.svg"):
        write(tmp_path / name, first_document(), range(2, 6), dpi=60, seconds=0.5)
    with Image.open(tmp_path / "steps.gif") as animation:
        assert (animation.n_frames, animation.info["duration"]) == (4, 500)
        assert animation.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    pages = PdfReader(tmp_path / "steps.pdf").pages
    assert len({tuple(page.mediabox) for page in pages}) == 1 and "Neighbour 3 of 5" in pages[3].extract_text()
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == [f"steps-00{step}.svg" for step in range(2, 6)]


@pytest.mark.parametrize(
    ("mode", "content", "expected", "absent"),
    [
        ("steps", "panels", "Nearest to", "neighbour"),
        ("compare", "plane", "k nearest neighbours (k = 1)", "Distance"),
        ("bayes", "both", "Reject rate", "Distance"),
        ("rotation", "plane", "Trace of M", "query"),
    ],
)
def test_every_view_exports(tmp_path, mode, content, expected, absent):
    write(tmp_path / "view.pdf", first_document().with_mode(mode), content=content)
    text = PdfReader(tmp_path / "view.pdf").pages[0].extract_text()
    assert expected in text and absent not in text


def test_exports_past_a_limit_are_refused(tmp_path):
    with pytest.raises(InputError, match="Lower the dpi"):
        write(tmp_path / "huge.png", THREE, width_mm=1000, dpi=2400)
    with pytest.raises(InputError, match="from 1 to 2,000"):
        drain(replace(export(THREE), steps=[0] * 2001).write(tmp_path / "long.pdf"))
    assert not list(tmp_path.iterdir())
