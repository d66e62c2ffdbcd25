"""Labels, tables, matrices and diagrams on screen, judged by their pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QImage, QPainter

from algorithms.narration.frame import Areas, Dots, Labels, Lines, Matrix, Role, Table
from gui.desktop.canvas.legend import Legend
from gui.desktop.canvas.marks import Brush, Lens
from gui.desktop.canvas.matrix_sheet import MatrixSheet
from gui.desktop.canvas.shape_painter import paint_shapes
from gui.desktop.canvas.table_sheet import TableSheet, cut_short
from gui.desktop.look import Look
from gui.figures.diagrams.shapes import Branch, Marker, Rect, Tile
from gui.figures.matrix import cell_colour
from gui.figures.scene import Swatch


@pytest.fixture
def look(qapp):
    owner = QObject()
    yield Look(owner, "light")


def inked(paint):
    """The rows and columns of the pixels that are painted on."""
    image = QImage(200, 100, QImage.Format.Format_RGBA8888)
    image.fill(QColor(0, 0, 0, 0))
    with QPainter(image) as painter:
        paint(painter)
    return np.nonzero(np.frombuffer(image.constBits(), np.uint8).reshape(100, 200, 4)[..., 3])


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_a_label_is_level_with_its_place_and_aligned_on_it(look, align, share):
    lens = Lens((0, 20, 0, 10), QRectF(0, 0, 200, 100))
    label = Labels(np.array([(9.0, 7)]), Role.BEST, texts=("HHHH",), align=align)
    rows, columns = inked(lambda painter: Brush(painter, look, lens, (), 4).marks([label]))
    assert len(rows) > 50
    assert (columns.min() + share * np.ptp(columns), rows.mean()) == pytest.approx((90, 30), abs=3)


def test_each_cell_of_a_matrix_has_its_own_tint(look, qtbot):
    tints = (
        ((Role.BEST, 0.6), (Role.WRONG, 0.3), (Role.PRUNED, 0.1)),
        ((Role.WRONG, 0), (Role.BEST, 1), (Role.PRUNED, 0)),
    )
    header, rows = ("", "A", "B", "rejected"), (("A", "6", "3", "1"), ("B", "0", "5", "0"))
    qtbot.addWidget(sheet := MatrixSheet(look))
    sheet.resize(500, 300)
    sheet.show_matrix(Matrix("Counts", header, rows, across="answer", down="truth", tints=tints, describe=None))
    image, cells = sheet.grab().toImage(), sheet.cells()
    assert cells[0, 0].left() < cells[0, 1].left() and cells[0, 0].top() < cells[1, 0].top()
    for (row, column), box in cells.items():
        inside = (box.topLeft().toPoint() + QPoint(8, 8)) * image.devicePixelRatio()
        assert image.pixelColor(inside).name() == cell_colour(look.theme, *tints[row][column]).lower()


def test_the_lit_row_of_a_table_is_the_one_that_is_shaded(look, qtbot):
    qtbot.addWidget(sheet := TableSheet(look))
    sheet.resize(300, 200)
    sheet.show_table(Table("Rows", ("Heading",), (("a",), ("b",), ("c",)), lit=(1,)))
    image, height = sheet.grab().toImage(), sheet.minimumHeight() / 4
    colours = [image.pixelColor(QPoint(8, int((row + 0.5) * height)) * image.devicePixelRatio()) for row in range(4)]
    assert [colour == QColor(look.lit) for colour in colours] == [False, False, True, False]


@pytest.mark.parametrize(
    ("shape", "bounds"),
    [
        (Tile(Rect(1, 2, 5, 3), "#000000"), (1, 2, 6, 5)),
        (Branch((2, 1), 3, (7, 8), "#000000", 0.1), (2, 1, 7, 8)),
        (Marker(5, 4, np.array([(0, 1), (-1, 0), (1, 0)]), 2, "#000000"), (3, 2, 7, 4)),
    ],
    ids=["tile", "branch", "marker"],
)
def test_each_shape_of_a_diagram_is_painted_where_it_belongs(qapp, shape, bounds):
    rows, columns = inked(lambda painter: paint_shapes(painter, [shape], QPointF(20, 0), 10))
    x, y = (columns - 20) / 10, rows / 10
    assert len(rows) and (x.min(), y.min(), x.max(), y.max()) == pytest.approx(bounds, abs=0.2)


def test_a_crowded_table_cuts_names_short_and_not_numbers(look, qtbot):
    qtbot.addWidget(sheet := TableSheet(look))
    sheet.resize(320, 100)
    header = ("Point", "petal length (cm)", "petal width (cm)", "d", "Class", "setosa", "versicolor", "virginica")
    sheet.show_table(Table("", header, (("65", "4.4", "1.4", "0.1414", "versicolor", "0", "5", "0"),)))
    size, widths, _ = sheet._fit
    assert sum(widths) <= 320 and widths[3] - 5 * size >= QFontMetricsF(look.font(size)).horizontalAdvance("0.1414")


def test_names_that_are_cut_short_can_still_be_told_apart(qapp):
    metrics, names = QFontMetrics(qapp.font()), {"cultivar 1", "cultivar 2", "petal length", "petal width", "virginica"}
    room = metrics.horizontalAdvance("p… len…")
    short = {name: cut_short(name, names, metrics, room) for name in names}
    assert len(set(short.values())) == len(names) and max(map(metrics.horizontalAdvance, short.values())) <= room + 1
    assert short["cultivar 2"] == "c… 2" and short["petal width"].startswith("p… w")
    assert short["virginica"].startswith("vir")


def test_a_legend_follows_marks_that_change_their_look_but_keep_their_name(look):
    def painted(legend, mark):
        legend.resize(200, 20)
        legend.show_swatches([Swatch("skipped", mark=mark)])
        return legend.grab().toImage()

    xy, kept = np.eye(2), Legend(look, 1)
    marks = Areas(xy), Lines(xy), Lines(xy, dashed=True), Dots(xy), Dots(xy, shape="ring"), Dots(xy), Dots(xy, size=0.6)
    for mark in marks:
        assert painted(kept, mark) == painted(Legend(look, 1), mark)
