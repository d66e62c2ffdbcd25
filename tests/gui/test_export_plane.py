"""What an export draws inside the plane's axes, with the legend and the caption left out of the picture."""

from io import BytesIO
from shutil import which
from subprocess import run

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from algorithms.narration.frame import Areas, Dots, Frame, Lines, Role, Texts, crosses, rings
from algorithms.narration.timeline import Phase, Timeline
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.outcome import Outcome, Run
from gui.document.viewpoint import fitted
from gui.figures.theme import AREA_OPACITY, PRINT
from gui.figures.writing import Export
from tests.gui.conftest import document_of

CORNERS = document_of([(0, 0), (10, 10)], "AB")
DPI = 200
PLACE = np.array([[3.0, 6.0]])
LINE = np.array([[2.0, 3.0], [8.0, 3.0]])
SQUARE = np.array([[5.0, 5.0], [8.0, 5.0], [8.0, 7.0], [5.0, 7.0]])


class Planes:
    """Frames exported one after another, as the pixels inside the axes."""

    def __init__(self, *frames, document=CORNERS):
        outcome = Outcome(document, (Run(Timeline([Phase(len(frames), frames.__getitem__)])),))
        self.export = Export(outcome, fitted(document), range(len(frames)), Style(width_mm=120, dpi=DPI))
        sheet = drain(self.export.sheet("png"))
        self.extent, (left, bottom, right, top) = sheet.extent, sheet.planes[0].bbox.extents
        self.box = tuple(
            round(edge) for edge in (left, sheet.figure.bbox.height - top, right, sheet.figure.bbox.height - bottom)
        )
        self.pixels = []
        drain(self.export.each_step(sheet, self.export.steps, lambda _: self.take(BytesIO(sheet.encoded("png")))))

    def take(self, file):
        with Image.open(file) as picture:
            self.pixels.append(np.array(picture.convert("RGB").crop(self.box), int))

    def changed(self, before=0, after=1):
        """Where the pixels that differ are, in the data's units, and their colours."""
        rows, columns = np.nonzero(np.abs(self.pixels[after] - self.pixels[before]).max(axis=2) > 8)
        (left, right, bottom, top), (height, width, _) = self.extent, self.pixels[0].shape
        xy = np.c_[left + (columns + 0.5) / width * (right - left), top - (rows + 0.5) / height * (top - bottom)]
        return xy, self.pixels[after][rows, columns]


def drawn(mark):
    return Planes(Frame(""), Frame("", marks=(mark,))).changed()


def assert_spans(xy, corners, within):
    assert len(xy) > 20
    assert [*xy.min(axis=0), *xy.max(axis=0)] == pytest.approx([*corners.min(axis=0), *corners.max(axis=0)], abs=within)


def has_colour(colours, colour):
    return (np.abs(colours - 255 * np.array(to_rgb(colour))).max(axis=1) <= 3).sum() > 5


@pytest.mark.parametrize(
    ("mark", "colour", "is_hollow"),
    [
        (Dots(PLACE, Role.BEST), PRINT.roles[Role.BEST], False),
        (Dots(PLACE, of_class=1), PRINT.classes[1], False),
        (rings(PLACE, Role.CANDIDATE), PRINT.roles[Role.CANDIDATE], True),
        (crosses(PLACE), PRINT.roles[Role.WRONG], False),
    ],
    ids=["disc", "class", "ring", "cross"],
)
def test_a_symbol_is_drawn_at_its_place_in_its_colour(mark, colour, is_hollow):
    xy, colours = drawn(mark)
    assert_spans(xy, PLACE, within=0.55)
    assert has_colour(colours, colour)
    assert is_hollow in (None, np.linalg.norm(xy - PLACE, axis=1).min() > 0.1)


@pytest.mark.parametrize("role", Role)
def test_a_line_of_any_role_runs_between_its_ends(role):
    assert_spans(drawn(Lines(LINE, role))[0], LINE, within=0.25)


def test_a_dashed_line_has_gaps_and_a_solid_one_has_none():
    (solid, colours), (dashed, _) = (drawn(Lines(LINE, Role.BEST, dashed=dashed)) for dashed in (False, True))
    assert has_colour(colours, PRINT.roles[Role.BEST])
    assert np.diff(np.unique(solid[:, 0])).max() < 0.03 and np.diff(np.unique(dashed[:, 0])).max() > 0.08


def test_an_area_is_tinted_all_over():
    xy, colours = drawn(Areas(SQUARE, Role.ACTIVE))
    assert_spans(xy, SQUARE, within=0.05)
    tint = 255 * (1 - AREA_OPACITY + AREA_OPACITY * np.array(to_rgb(PRINT.roles[Role.ACTIVE])))
    assert np.median(colours, axis=0) == pytest.approx(tint, abs=3) and xy.mean(axis=0) == pytest.approx(
        [6.5, 6], abs=0.05
    )


def test_a_text_is_above_and_to_the_right_of_its_place():
    xy, _ = drawn(Texts(PLACE, texts=("12",)))
    assert len(xy) > 20 and (xy > PLACE).all() and (xy < PLACE + 1.5).all()


def test_the_query_and_the_state_of_each_point_are_drawn():
    planes = Planes(Frame(""), Frame("", alive=np.array([True, False])), Frame("", focus=np.array([False, True])))
    assert_spans(planes.changed(0, 1)[0], np.array([[10, 10]]), within=0.4)
    assert_spans(planes.changed(0, 2)[0], np.array([[0, 0]]), within=0.4)
    here, there = (Planes(Frame(""), document=CORNERS.with_query(xy)) for xy in LINE)
    here.pixels += there.pixels
    assert_spans(here.changed()[0], LINE, within=0.55)


def test_a_steps_marks_are_gone_from_the_next():
    planes = Planes(Frame(""), Frame("", marks=(Lines(LINE), Areas(SQUARE), Dots(PLACE))), Frame(""))
    assert len(planes.changed(0, 1)[0]) and not len(planes.changed(0, 2)[0])


@pytest.mark.parametrize("suffix", ["pdf", "svg", "gif"])
def test_the_other_formats_draw_each_kind_of_mark_where_the_png_does(tmp_path, suffix):
    if suffix != "gif" and not which("mutool"):
        pytest.skip("needs mutool")
    marks = Lines(LINE, Role.BEST), Areas(SQUARE, Role.ACTIVE), rings(PLACE, Role.BEST), Texts(PLACE, texts=("12",))
    planes = Planes(Frame(""), *(Frame("", marks=(mark,)) for mark in marks))
    count = len(planes.pixels)
    drain(planes.export.write(tmp_path / f"steps.{suffix}"))
    for step in range(count):
        if suffix == "gif":
            with Image.open(tmp_path / "steps.gif") as animation:
                animation.seek(step)
                animation.save(tmp_path / "page.png")
        else:
            source = ["steps.pdf", str(step + 1)] if suffix == "pdf" else [f"steps-00{step}.svg"]
            run(["mutool", "draw", "-q", "-r", str(DPI), "-o", "page.png", *source], cwd=tmp_path, check=True)
        planes.take(tmp_path / "page.png")
    for step in range(1, count):
        assert_spans(planes.changed(count, count + step)[0], planes.changed(0, step)[0], within=0.1)
