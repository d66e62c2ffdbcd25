"""The clipboard, drops, trackpads and the names of keys."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImageReader, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from gui.desktop.window import help
from tests.gui.conftest import LEFT

Drop = Qt.DropAction


def test_a_figure_too_large_to_copy_is_not_called_copied(user):
    QApplication.clipboard().setText("earlier")
    limit = QImageReader.allocationLimit()
    QImageReader.setAllocationLimit(1)
    try:
        user.do("copy")
    finally:
        QImageReader.setAllocationLimit(limit)
    assert "too large" in user.message and QApplication.clipboard().text() == "earlier"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent.*deprecated")  # older versions of Qt have no other constructor
def test_a_file_dropped_on_the_plane_is_copied_and_never_moved(user, tmp_path):
    (path := tmp_path / "table.csv").write_text("x,y,label\n0,0,a\n1,1,b\n")
    mime, shift = QMimeData(), Qt.KeyboardModifier.ShiftModifier
    mime.setUrls([QUrl.fromLocalFile(path)])
    for offered, is_taken in ((Drop.MoveAction, False), (Drop.MoveAction | Drop.CopyAction, True)):
        for kind in (QDragEnterEvent, QDropEvent)[: 1 + is_taken]:
            event = kind(QPoint(200, 200), offered, mime, LEFT, shift)
            assert event.proposedAction() == Drop.MoveAction
            QApplication.sendEvent(user.plane.viewport(), event)
            assert (event.isAccepted() and event.dropAction() == Drop.CopyAction) == is_taken
    user.settle()
    assert len(user.document.data) == 2


def test_a_pinch_zooms_about_the_fingers(user):
    at, before = QPointF(user.pixel((0.3, 0.2))), user.plane.lens
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(user.plane.viewport(), QNativeGestureEvent(kind, device, 2, at, at, at, 0.25, QPointF()))
    assert user.plane.lens.pixel == pytest.approx(before.pixel / 1.25)
    assert user.plane.lens.to_data(at) == pytest.approx(before.to_data(at))


def test_the_list_of_keys_names_them_as_the_system_does(user, monkeypatch):
    native = help.native
    monkeypatch.setattr(help, "native", lambda keys: native(keys).replace("Ctrl+", "⌘"))
    user.do("keys")
    shown = "".join(each.text() for each in user.window.findChild(help.KeysDialog).columns)
    assert "Ctrl" not in shown and all(keys in shown for keys in ("⌘E", "⌘1–5", "⌘arrows", "F6"))


@pytest.mark.parametrize("name", ["keys", "teaching-keys"])
def test_a_list_of_keys_fits_a_small_screen(user, name):
    user.do(name)
    size = user.window.findChild(help.KeysDialog).sizeHint()
    assert size.width() < 1200 and size.height() < 600
