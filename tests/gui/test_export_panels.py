"""Whether an export's tables, charts, matrices, galleries, hatching and formulas say what the frame does."""

from dataclasses import dataclass

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import Rectangle

from algorithms.narration.frame import Backdrop, Chart, Dots, Frame, Gallery, Labels, Matrix, Role, Table
from algorithms.narration.timeline import Phase, Timeline
from algorithms.work import Progress, drain
from gui.document.figure_style import Style
from gui.document.outcome import Outcome, Run
from gui.document.viewpoint import fitted
from gui.figures.matrix import cell_colour
from gui.figures.theme import PRINT
from gui.figures.writing import Export
from tests.gui.conftest import document_of
from tests.gui.test_export_plane import CORNERS
from tests.gui.test_export_style import drawn


@dataclass(frozen=True)
class Corner:
    """Class 1 above and to the right of a place, and class 0 elsewhere."""

    x: float
    y: float
    quick = True

    def paint(self, grid):
        yield Progress()
        return np.outer(grid.ys > self.y, grid.xs > self.x).astype(np.int8)


def showing(frame, **style):
    outcome = Outcome(CORNERS, (Run(Timeline([Phase(1, lambda _: frame)])),))
    sheet = drain(Export(outcome, fitted(CORNERS), [0], Style(dpi=100, **style)).sheet("png"))
    drain(sheet.show(frame))
    return sheet


def with_panel(panel):
    return showing(Frame("", panels=(panel,)), content="panels")


def middles(sheet):
    """Of each text, in pixels from the bottom left."""
    return {text.get_text(): text.get_window_extent().corners().mean(axis=0) for text in sheet.figure.texts}


def colour_behind(sheet, text):
    boxes = [each for each in sheet.figure.artists if isinstance(each, Rectangle)]
    return [to_hex(box.get_facecolor()) for box in boxes if box.get_window_extent().contains(*middles(sheet)[text])]


def pixels_in(sheet, colour):
    """From the bottom left."""
    pixels = np.array(sheet.image())[::-1]
    return np.argwhere((pixels == tuple(bytes.fromhex(colour[1:]))).all(axis=2))[:, ::-1]


def hatches_at(sheet, xy):
    return [
        each.get_hatch() for each in sheet.planes[0].patches if each.get_hatch() and each.get_path().contains_point(xy)
    ]


def hatch_named(sheet, name):
    legend = sheet.figure.artists[0]
    return legend.legend_handles[[text.get_text() for text in legend.get_texts()].index(name)].get_hatch()


def test_a_table_keeps_its_order_and_lights_the_right_row():
    sheet = with_panel(Table("T", ("h", "i"), (("a", "b"), ("c", "d"), ("e", "f")), lit=(1,)))
    at = {text.get_text(): text.get_position() for text in sheet.figure.texts}
    assert "".join(sorted("abcdefhi", key=lambda text: (-at[text][1], at[text][0]))) == "hiabcdef"
    assert [bool(colour_behind(sheet, text)) for text in "abcdef"] == [False, False, True, True, False, False]


def test_a_chart_rises_upwards_and_its_numbers_agree_with_its_marks():
    marks = Dots(np.array([(1.0, 10)]), Role.BEST), Dots(np.array([(3.0, 40)]), Role.WRONG)
    sheet = with_panel(Chart("C", marks, (0, 4, 0, 50), "k", "errors"))
    (axes,), (low, high) = sheet.figure.axes, (pixels_in(sheet, PRINT.roles[mark.role]).mean(axis=0) for mark in marks)
    assert (high > low).all() and (axes.get_xlabel(), axes.get_ylabel()) == ("k", "errors")
    across, up = (
        {float(label.get_text()): label.get_window_extent().corners().mean(axis=0) for label in axis.get_ticklabels()}
        for axis in (axes.xaxis, axes.yaxis)
    )
    assert [across[1][0], up[10][1], across[3][0], up[40][1]] == pytest.approx([*low, *high], abs=3)


@pytest.mark.parametrize(("align", "side"), [("left", 1), ("center", 0), ("right", -1)])
def test_a_label_lies_on_its_side_of_its_place(align, side):
    sheet = with_panel(
        Chart("C", (Labels(np.zeros((1, 2)), Role.WRONG, texts=("HHHH",), size=3, align=align),), (-1, 1, -1, 1))
    )
    offsets = pixels_in(sheet, PRINT.roles[Role.WRONG])[:, 0] - sheet.figure.axes[0].transData.transform((0, 0))[0]
    assert round(np.sign(offsets).mean()) == side


def test_each_count_of_a_matrix_has_its_own_tint_under_its_own_names():
    tints = ((Role.BEST, 0.9), (Role.WRONG, 0.1)), ((Role.WRONG, 0.5), (Role.BEST, 0.4))
    rows = ("cat", "9", "1"), ("dog", "5", "4")
    sheet = with_panel(Matrix("M", ("", "c", "d"), rows, across="answer", down="truth", tints=tints, describe=print))
    at = middles(sheet)
    for (name, *counts), own in zip(rows, tints, strict=True):
        for heading, count, tint in zip("cd", counts, own, strict=True):
            assert colour_behind(sheet, count) == [cell_colour(PRINT, *tint)]
            assert at[count] == pytest.approx([at[heading][0], at[name][1]], abs=2)


def test_a_gallerys_map_is_the_right_way_up_and_fills_its_frame():
    sheet = with_panel(Gallery("G", (("Tree 1", "", Corner(5, 7.5)),), (0, 10, 0, 10)))
    rest, corner = (pixels_in(sheet, PRINT.region(style)) for style in (0, 1))
    shares = (np.array([corner.min(axis=0), corner.max(axis=0)]) - rest.min(axis=0)) / np.ptp(rest, axis=0)
    assert shares.ravel() == pytest.approx([0.5, 0.75, 1, 1], abs=0.03)


def test_each_kind_of_rejection_is_hatched_as_the_legend_says():
    sheet = drawn(document_of([(0, 0), (1, 0), (9, 0), (10, 0), (0, 6)], "ABAAA", "knn:k=2,reject_distance=1"))
    tie, far = hatch_named(sheet, "rejected: tie"), hatch_named(sheet, "rejected: too far")
    assert tie != far and hatches_at(sheet, (0.5, 0)) == [tie] and hatches_at(sheet, (5, 3)) == [far]
    tied = next(each for each in sheet.planes[0].patches if each.get_hatch() == tie)
    assert not tied.get_path().contains_point((9.5, 0))


def test_only_a_disagreement_is_hatched():
    sheet = showing(Frame("", backdrop=Backdrop(Corner(5, 5), rival=Corner(7, 5))))
    hatch = hatch_named(sheet, "disagrees")
    assert [hatches_at(sheet, xy) for xy in ((6, 8), (8, 8), (2, 2))] == [[hatch], [], []]


def test_a_subscript_is_low_and_a_superscript_high_on_either_axis():
    at = middles(showing(Frame(""), x_label="$a_c^e$", y_label="$m_n^o$"))
    assert at["c"][1] < at["a"][1] < at["e"][1] and at["a"][0] < at["c"][0]
    assert at["o"][0] < at["m"][0] < at["n"][0] and at["m"][1] < at["n"][1]
