"""What a page's pictures look like, read from their SVG."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.geometry import Scale
from algorithms.narration.frame import Areas, Chart, Dots, Frame, Labels, Lines, Role, Table
from algorithms.narration.timeline import Phase, Timeline
from algorithms.work import drain
from gui.document.model import Document
from gui.document.outcome import Outcome, Run
from gui.document.viewpoint import Viewpoint
from gui.figures.theme import LIGHT
from gui.figures.web.page import write_page
from tests.gui.conftest import document_of

from .test_recording import Recording

FIVE = replace(document_of([(at, at) for at in range(5)], "ABCDE").data, features=("length", "mass"))


@pytest.fixture
def drawn(tmp_path):
    def drawn(*marks, panel=None, **more):
        timeline = Timeline(
            [Phase(1, lambda _: Frame("A picture.", marks=marks, panels=(panel,) if panel else (), **more))]
        )
        outcome = Outcome(Document.of(FIVE), (Run(timeline),))
        drain(write_page(path := tmp_path / "page.html", outcome, Viewpoint((-1, 5, -1, 5))))
        recording = Recording(path)
        return recording.tree(recording.steps[0]["slots"]["panels" if panel else "wide"])

    return drawn


def which_are_upright(picture):
    return {each.text: "rotate" in each.get("transform") for each in picture.iterfind(".//text[@class='name']")}


def test_the_second_feature_s_name_is_the_upright_one(drawn):
    assert which_are_upright(drawn()) == {"length": False, "mass": True}


@pytest.mark.parametrize(("style", "points_up"), [(1, True), (4, False)])
def test_the_two_triangles_point_as_they_do_in_the_window(drawn, style, points_up):
    (triangle,) = drawn().iterfind(f".//polygon[@fill='{LIGHT.classes[style]}']")
    corners = np.array(triangle.get("points").split(), float).reshape(-1, 2)
    _, down = corners[np.abs(corners[:, 0]).argmin()]
    assert len(corners) == 3 and (down < 0) == points_up


@pytest.mark.parametrize("dashed", [False, True])
def test_only_a_dashed_line_has_dashes(drawn, dashed):
    picture = drawn(Lines(np.array([(0.0, 1), (4, 2)]), Role.BEST, dashed=dashed))
    (line,) = picture.iterfind(f".//g[@stroke='{LIGHT.roles[Role.BEST]}']")
    assert bool(line.get("stroke-dasharray")) == dashed


def test_a_chart_s_y_label_is_the_upright_one(drawn):
    chart = Chart("A chart", (Lines(np.array([(0.0, 1), (4, 2)])),), (0, 4, 0, 2), "k", "errors")
    assert which_are_upright(drawn(panel=chart)) == {"k": False, "errors": True}


def test_a_logarithmic_axis_labels_values_below_one(drawn):
    chart = Chart("A chart", (Lines(np.array([(-2.0, 1), (1, 2)])),), (-2.2, 1.2, 0, 2), "α", "errors", log_x=True)
    assert {"0.01", "0.1", "10"} <= {each.text for each in drawn(panel=chart).iterfind(".//text")}


def test_a_rotated_frame_has_its_own_numbers(drawn):
    picture = drawn(turn=lambda xy: xy, turned_axes=Scale(np.array([2.0, 0]), np.array([3.0, 2.5])))
    across = {
        each.text: float(each.get("x")) for each in picture.iterfind(".//g[@class='axes']/text[@text-anchor='middle']")
    }
    up = [each.text for each in picture.iterfind(".//g[@class='axes']/text[@text-anchor='end']")]
    (middle,) = picture.iterfind(f".//polygon[@fill='{LIGHT.classes[2]}']")
    assert [*across] == ["−1", "0", "1"] and up == ["0", "1", "2"]
    assert middle.get("transform").startswith(f"translate({across['0']:.1f} ")


def test_the_numbers_on_both_axes_are_level_with_the_points(drawn):
    picture = drawn()
    across, up = (
        {
            each.text: float(each.get(axis))
            for each in picture.iterfind(f".//g[@class='axes']/text[@text-anchor='{side}']")
        }
        for axis, side in (("x", "middle"), ("y", "end"))
    )
    for at in (1, 4):
        (point,) = picture.iterfind(f".//polygon[@fill='{LIGHT.classes[at]}']")
        place = [float(each) for each in point.get("transform")[len("translate(") : -1].split()]
        assert place == pytest.approx([across[str(at)], up[str(at)]], abs=5)
    assert across["1"] < across["4"] and up["1"] > up["4"]


def test_a_table_lights_the_right_row(drawn):
    picture = drawn(panel=Table("T", ("h",), (("a",), ("b",), ("c",)), lit=(1,)))
    assert [row[0].text for row in picture.iterfind(".//tr[@aria-current='true']")] == ["b"]


@pytest.mark.parametrize(("align", "anchor"), [("left", "start"), ("center", "middle"), ("right", "end")])
def test_a_label_lies_on_its_side_of_its_place(drawn, align, anchor):
    (label,) = drawn(Labels(np.ones((1, 2)), texts=("word",), align=align)).iterfind(".//text[.='word']")
    assert label.get("text-anchor") == anchor


def test_areas_go_under_the_points_and_symbols_over_them(drawn):
    picture = drawn(Dots(np.ones((1, 2)), Role.WRONG), Areas(np.array([(0.0, 0), (4, 0), (0, 4)]), Role.BEST))
    fills = [each.get("fill") for each in picture.iter()]
    assert fills.index(LIGHT.roles[Role.BEST]) < fills.index(LIGHT.classes[1]) < fills.index(LIGHT.roles[Role.WRONG])
