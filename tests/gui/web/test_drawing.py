"""What a page's pictures look like, read from their SVG."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.geometry import Scale
from algorithms.narration.frame import Chart, Frame, Lines, Role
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
