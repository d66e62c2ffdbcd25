"""The numbers on a rotated frame, formulas above panels, and the close-up of a small figure."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.document.model import Document
from gui.document.sources import sample_data
from tests.gui.conftest import document_of
from tests.gui.test_export import export, write
from tests.gui.test_export_style import command, svg_texts

POINTS = np.array([(0, 100), (1, 400), (2, 200), (3, 900), (5, 300), (8, 700)], float)
TURNED = document_of(POINTS, "AABABB", "rotation-tree:angle=30")
CROWDED = Document.of(sample_data("moons:size=3000")).with_query((0, 0.8))


def last_turned_step(document):
    timeline = export(document).outcome.run.timeline
    return max(step for step in range(timeline.last) if timeline.frame(step).turn)


def read_off(axis, places):
    """What a reader would make of some places, from the numbers along an axis."""
    numbers = [float(label.get_text().replace("−", "-")) for label in axis.get_ticklabels()]
    assert len(numbers) >= 3
    return np.polyval(np.polyfit(axis.get_ticklocs(), numbers, 1), places)


@pytest.mark.parametrize("plane", [(0, 1), (1, 0)])
def test_a_rotated_frame_is_numbered_in_z_and_the_next_step_in_the_datas_units(plane):
    document = TURNED.with_axes(plane)
    whole = export(document, [step := last_turned_step(document), step + 1])
    sheet, timeline = drain(whole.sheet("png")), whole.outcome.run.timeline
    (axes,), cosine, sine = sheet.planes, np.sqrt(3) / 2, 0.5
    z = (POINTS - POINTS.mean(axis=0)) / POINTS.std(axis=0) @ [(cosine, sine), (-sine, cosine)]
    for frame, expected in ((timeline.frame(step), z), (timeline.frame(step + 1), document.places)):
        drain(sheet.show(frame))
        places = frame.turn(document.places) if frame.turn else document.places
        read = np.column_stack([read_off(axes.xaxis, places[:, 0]), read_off(axes.yaxis, places[:, 1])])
        assert read == pytest.approx(expected)


def test_a_picture_keeps_nothing_of_the_axes_of_the_step_before(tmp_path):
    step = last_turned_step(TURNED)
    write(tmp_path / "a.png", TURNED, [0, step], dpi=60, caption="off")
    write(tmp_path / "b.png", TURNED, [step, 0], dpi=60, caption="off", legend="on")
    assert (tmp_path / f"a-{step:03}.png").read_bytes() == (tmp_path / f"b-{step:03}.png").read_bytes()


def test_a_plane_beside_a_rotated_frame_has_its_own_numbers():
    document = replace(TURNED, mode="compare", pipelines=(TURNED.pipeline, as_pipeline(["axis-tree"])))
    whole = export(document, [step := last_turned_step(TURNED)])
    sheet = drain(whole.sheet("png"))
    drain(sheet.show(whole.outcome.run.timeline.frame(step)))
    turned, plain = sheet.planes
    assert read_off(plain.yaxis, 400) == pytest.approx(400) and plain.get_tightbbox().x0 > turned.bbox.x1


@pytest.mark.parametrize("more", ["--content panels", "--content both --versus axis-tree:max_depth=1"])
def test_a_heading_above_a_tree_has_real_formulas(tmp_path, more):
    path = command(tmp_path / "tree.svg", rf"--sample iris -a axis-tree:max_depth=2 {more} --headings $\alpha_{{max}}$")
    texts = svg_texts(path)
    sizes, count = dict(texts), 1 + ("versus" in more)
    assert [text for text, _ in texts].count("max") == count and sizes["max"] < sizes["α"]
    assert not any("α_" in text for text in sizes)


def test_a_name_in_a_panels_title_stays_text(tmp_path):
    data = replace(document_of(POINTS, "AABABB").data, features=("$a_1$", "b"))
    write(
        path := tmp_path / "cuts.svg",
        Document.of(data).with_pipeline(as_pipeline(["axis-tree"])),
        [2],
        content="panels",
    )
    assert "Cuts across $a_1$ (A : B)" in dict(svg_texts(path))


@pytest.mark.parametrize(("height", "fits"), [(None, True), (35, False)])
def test_a_flat_column_figure_keeps_its_close_up_or_says_that_it_cannot(tmp_path, height, fits):
    style = {"width_mm": 85, "height_mm": height, "font_size": 8, "caption": "off"}
    notes = write(path := tmp_path / "figure.svg", CROWDED, **style)
    assert any(text.startswith("×") for text, _ in svg_texts(path)) == fits
    assert ["no room for the close-up" in note for note in notes] == [True] * (not fits)
    assert not write(path, CROWDED.with_overlays(close_up=False), **style)
