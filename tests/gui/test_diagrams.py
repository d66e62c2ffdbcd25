from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from algorithms.narration.frame import Chart, Role, Table
from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.desktop.panels.side import shared_out
from gui.document.description import describe
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.figures.theme import PRINT
from tests.gui.conftest import LEFT, document_of
from tests.gui.test_export import write
from tests.gui.test_tree_layout import last_portrait

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1), (3, 2), (3, 3), (4, 2), (4, 3)], "AAAABBBB"


def iris(*stages):
    return Document.of(sample_data("iris-all")).with_pipeline(stages)


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def where(pixels, colour):
    return np.argwhere((pixels == tuple(bytes.fromhex(colour[1:]))).all(axis=-1))


def test_a_tree_on_screen_folds_pans_zooms_and_resets(start):
    user = start(iris("axis-tree:max_depth=2"))
    tree, theme = user.workspace.side.panels.views[0].tree, user.window.look.theme
    whole = pixels_of(tree)
    assert "petal width (cm) ≤ 1.75" in tree.accessibleDescription()
    assert all(len(where(whole, colour)) > 200 for colour in theme.classes[:3])

    place = tree.place_of(2)
    user.qtbot.mouseClick(tree, LEFT, pos=place.toPoint())
    folded = pixels_of(tree)
    assert "+ 2 leaves" in tree.accessibleDescription() and "virginica" not in tree.accessibleDescription()
    assert (tree.place_of(2) - place).manhattanLength() < 1
    assert where(folded, theme.classes[2])[:, 0].max() < where(whole, theme.classes[2])[:, 0].max() - 30

    user.qtbot.mousePress(tree, LEFT, pos=QPoint(5, 300))
    user.qtbot.mouseMove(tree, QPoint(5, 340))
    user.qtbot.mouseRelease(tree, LEFT, pos=QPoint(5, 340))
    blue = where(pixels_of(tree), theme.classes[0])
    assert blue[:, 0].min() == where(folded, theme.classes[0])[:, 0].min() + 40

    at, plain = tree.place_of(1), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, QPointF(), QPoint(), QPoint(0, 240), *plain, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(tree, wheel)
    assert len(where(pixels_of(tree), theme.classes[0])) > 1.5 * len(blue)
    assert (tree.place_of(1) - at).manhattanLength() < 1

    user.do("fit")
    tree.light(None)
    assert np.array_equal(pixels_of(tree), whole)


def test_the_tree_takes_the_plane_s_place_and_stays_linked_with_it(start):
    user = start(document_of(*CORNERS, "axis-tree"))
    workspace, halo = user.workspace, user.window.look.theme.roles[Role.REFERENCE]
    user.qtbot.mouseClick(workspace.side.panels.views[0].swap, LEFT)
    user.settle()
    tree = workspace.panes[0].portrait.tree
    assert tree.isVisible() and tree.width() > 600 and user.plane.parent() is workspace.side.dock
    assert user.plane.is_finished and not len(where(pixels_of(tree), halo))
    assert describe(user.document, workspace.saved_viewpoint)["overlays"]["large_tree"]

    user.qtbot.mouseMove(user.plane.viewport(), user.pixel((3.5, 2.5)))
    assert where(pixels_of(tree), halo).mean(axis=0)[::-1] == pytest.approx(tree.place_of(2).toTuple(), abs=12)
    user.qtbot.mouseMove(tree, tree.place_of(1).toPoint())
    assert workspace.readout.text.startswith("Node 1: 4 points") and user.plane.highlights

    user.key(Qt.Key.Key_T)
    assert not tree.isVisible() and user.plane.isVisible() and user.plane.width() > 600


def test_a_committee_s_maps_are_painted_on_screen(start):
    user = start(document_of(*CORNERS, "rotation-tree:trees=4"))
    gallery, theme = user.workspace.side.panels.views[0].gallery, user.window.look.theme
    pixels, maps = pixels_of(gallery), []
    for rect in gallery.map_rects:
        left, top, right, bottom = rect.toRect().getCoords()
        maps.append(where(pixels[top:bottom, left:right], theme.region(0)))
        (row, column), other = maps[-1].mean(axis=0), where(pixels[top:bottom, left:right], theme.region(1))
        assert row - column > np.subtract(*other.mean(axis=0))
    assert len(maps) == 4 and np.ptp([len(each) for each in maps]) > 100


def test_a_committee_s_maps_are_exported(tmp_path):
    document = document_of(*CORNERS, "axis-tree:trees=4")
    write(tmp_path / "maps.png", document, [first_of_committee(document)], content="panels", dpi=100)
    pixels = np.array(Image.open(tmp_path / "maps.png").convert("RGB"))
    for style in (0, 1):
        rows, columns = where(pixels, PRINT.region(style)).T
        assert [np.count_nonzero(np.diff(np.unique(each)) > 1) for each in (rows, columns)] == [1, 1]


def first_of_committee(document):
    timeline = drain(work_out(document)).run.timeline
    return next(step for step in range(timeline.last) if timeline.frame(step).caption.startswith("Grow all"))


def test_a_tree_in_one_column_is_folded_and_its_text_is_not_shrunk(tmp_path):
    def texts(stage):
        found = {}
        write(tmp_path / "tree.pdf", iris(stage), content="panels", width_mm=85)
        page = PdfReader(tmp_path / "tree.pdf").pages[0]
        page.extract_text(visitor_text=lambda text, _, __, ___, size: found.update({text.strip(): size}))
        return {text: size for text, size in found.items() if text}

    sizes = texts("rotation-tree")
    assert any("leaves" in text and "+" in text for text in sizes) and min(sizes.values()) >= sizes["Tree"] > 6
    assert all(word in " ".join(sizes) for word in ("Gini 0.667", "versicolor", "yes"))


def test_the_pseudocode_gives_way_first_and_then_the_later_charts():
    tree, chart = last_portrait("iris-all", "axis-tree"), Chart("", (), (0, 1, 0, 1))
    table = Table("", ("",), (("",),) * 5)
    roomy, tight = (shared_out([tree, table], height, 140, 32) for height in (700, 420))
    assert roomy.code == 140 > tight.code >= 32 and roomy.panels[1] == tight.panels[1]
    assert roomy.code + sum(roomy.panels.values()) == pytest.approx(700)
    assert [*shared_out([tree, chart, chart, table], 540, 140, 32).panels] == [0, 1, 3]
    assert [*shared_out([chart, chart, table], 300, 140, 32).panels] == [0, 1, 2]


def test_compared_pipelines_export_a_tree_each(tmp_path):
    pipelines = as_pipeline(["axis-tree:max_depth=1"]), as_pipeline(["axis-tree:trees=3"])
    write(tmp_path / "both.pdf", replace(iris("axis-tree"), mode="compare", pipelines=pipelines), content="panels")
    text = PdfReader(tmp_path / "both.pdf").pages[0].extract_text()
    assert all(words in text for words in ("(a) Axis", "Gini 0.667", "(b) Axis", "Tree 3"))


def test_the_docked_plane_keeps_some_height_in_a_small_window(start):
    user = start(document_of(*CORNERS, "axis-tree").with_overlays(large_tree=True))
    user.window.resize(900, 400)
    for step in range(1, user.player.timeline.last + 1):
        user.player.go(step)
        user.settle()
        assert user.plane.height() >= 70


def test_after_an_edit_the_new_tree_is_painted_without_being_asked_for(start, qtbot):
    user = start(document_of([(0, 0), (1, 0), (2, 0)], "AAB", "axis-tree"))
    sheet = user.workspace.side.panels.views[0].tree
    qtbot.waitUntil(lambda: "x ≤ 1.5" in sheet.accessibleDescription())
    user.session.edit("move", lambda old: old.moving(2, np.array((4.0, 0))))
    qtbot.waitUntil(lambda: "x ≤ 2.5" in sheet.accessibleDescription())
