"""Labels and matrices on screen, judged by their pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from algorithms.narration.frame import Labels, Matrix, Role
from gui.desktop.canvas.marks import Brush, Lens
from gui.desktop.canvas.matrix_sheet import MatrixSheet
from gui.desktop.look import Look
from gui.figures.matrix import cell_colour


@pytest.fixture
def look(qapp):
    owner = QObject()
    yield Look(owner, "light")


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_a_label_is_level_with_its_place_and_aligned_on_it(look, align, share):
    image = QImage(200, 100, QImage.Format.Format_RGBA8888)
    image.fill(QColor(0, 0, 0, 0))
    with QPainter(image) as painter:
        brush = Brush(painter, look, Lens((0, 20, 0, 10), QRectF(0, 0, 200, 100)), (), 4)
        brush.marks([Labels(np.array([(9.0, 7)]), Role.BEST, texts=("HHHH",), align=align)])
    rows, columns = np.nonzero(np.frombuffer(image.constBits(), np.uint8).reshape(100, 200, 4)[..., 3])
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
