import shutil

import numpy as np
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.desktop.dialogs.import_dialog import ImportDialog
from tests.gui.conftest import LEFT

Button = QMessageBox.StandardButton


def test_a_saved_document_opens_on_the_same_picture(start, answers, tmp_path):
    user = start()
    user.use("edit-holdout:seed=4", "rotation-tree:seed=7")
    user.click((0.3, 0.1))
    user.do("zoom-in")
    user.do("numbers")
    user.player.go(20)
    answers.path = tmp_path / "work"
    user.do("save")
    assert not user.window.isWindowModified()
    other = start()
    answers.path = other.window.files.chooser.recent[0]
    other.do("open")
    assert answers.path.name == "work.boundarylab" and other.player.step == 20
    assert np.array_equal(other.plane_pixels(), user.plane_pixels())


def test_a_bad_file_or_path_leaves_the_work_alone(user, answers, tmp_path):
    user.click((0, 0))
    work, answers.path = user.document, tmp_path / "broken.boundarylab"
    answers.path.write_text('{"format": "boundarylab", "version": 1')
    user.do("open")
    assert "damaged" in user.message
    answers.path = tmp_path / "nowhere" / "work.boundarylab"
    user.do("save")
    assert "cannot write" in user.message and user.document is work and user.window.isWindowModified()


def test_closing_asks_about_unsaved_changes(user, answers, tmp_path):
    user.click((0, 0))
    answers.button = Button.Cancel
    assert not user.window.close()
    answers.button, answers.path = Button.Save, ""
    assert not user.window.close()
    answers.path = tmp_path / "kept.boundarylab"
    assert user.window.close() and answers.path.exists()


def test_geometry_and_appearance_are_remembered(start):
    user = start()
    user.window.resize(1280, 600)
    user.do("dark")
    user.window.close()
    again = start().window
    assert (again.height(), again.look.appearance) == (600, "dark")


def test_unsaved_work_is_recovered_only_after_a_crash(start, answers):
    user = start()
    user.click((0, 0))
    copy = user.window.recovery.path
    user.qtbot.waitUntil(copy.exists)
    other, answers.button = start(), Button.Yes
    other.window.recovery.offer()
    assert not answers.questions

    shutil.copy(copy, copy.with_stem("left-by-a-crash"))
    other.window.settings.setValue("recovery/left-by-a-crash", "homework.csv")
    assert user.window.settings.value(f"recovery/{copy.stem}") == "Untitled"
    other.window.recovery.offer()
    other.settle()
    assert other.window.files.name == "homework.csv"
    assert np.array_equal(other.document.data.points, user.document.data.points) and other.window.isWindowModified()
    answers.button = Button.Discard
    assert user.window.close() and other.window.close() and not list(copy.parent.iterdir())


def test_pasted_rows_keep_their_coordinates(user):
    points = [[1000.5, 2], [1001, 3.25], [1002, -4], [1003, 5], [1004, 6], [1005, 7]]
    QApplication.clipboard().setText("".join(f"{x}\t{y}\t{'AB'[y > 4]}\n" for x, y in points))
    user.do("paste")
    user.qtbot.mouseClick(user.window.findChild(ImportDialog).go, LEFT)
    user.settle()
    assert user.document.data.points.tolist() == points and user.plane.lens.extent[0] > 900


def test_a_dropped_table_opens_and_a_test_file_is_matched_by_name(user, answers, tmp_path):
    (training := tmp_path / "train.csv").write_text("a,b,kind\n0,0,cat\n4,0,dog\n")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(training)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier))
    user.settle()
    user.use("knn:k=1")
    answers.path = tmp_path / "test.csv"
    answers.path.write_text("kind,b,a\ndog,0,5\ncat,0,3\ncat,9,0\n")
    user.do("test")
    assert user.window.results.rates.table.rows[-1] == ("Test", "1/3", "33.3%", "0.0%")
    answers.path = tmp_path / "kept.csv"
    user.do("kept")
    assert answers.path.read_text() == "a,b,label\n0.0,0.0,cat\n4.0,0.0,dog\n"


def test_the_preview_lets_the_guesses_be_changed(user, answers, tmp_path):
    answers.path = tmp_path / "pets.csv"
    answers.path.write_bytes("Title\nw;h;age;種\n1,5;2;7,5;犬\n3;4;8,5;猫\n;4;;猫\n".encode("shift-jis"))
    user.do("open")
    dialog = user.window.findChild(ImportDialog)
    dialog.choices["encoding"].activated.emit(dialog.choices["encoding"].findData("shift-jis"))
    user.settle()
    assert dialog.features.places == [0, 1, 2]
    dialog.features.entries[1].setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    assert "line 5" in dialog.notes.toPlainText() and "--" not in dialog.notes.toPlainText()
    dialog.accept()
    assert (user.document.data.points.tolist(), user.document.data.classes) == ([[1.5, 7.5], [3, 8.5]], ("犬", "猫"))


def test_exporting_from_the_dialog_is_the_same_in_dark_mode(user, answers, tmp_path):
    for appearance in ("light", "dark"):
        user.do(appearance)
        user.do("export")
        dialog, answers.path = user.window.exporter.dialog, tmp_path / f"{appearance}.pdf"
        assert not dialog.preview.pixmap().isNull()
        dialog.format.setCurrentText("PDF")
        dialog.range.setCurrentIndex(1)
        dialog.last.setValue(2)
        user.qtbot.mouseClick(dialog.go, LEFT)
        user.settle()
    assert len(PdfReader(answers.path).pages) == 3
    assert answers.path.read_bytes() == (tmp_path / "light.pdf").read_bytes()
    user.do("copy")
    assert QApplication.clipboard().image().width() == 1889


def test_a_cancelled_export_leaves_the_old_file(user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "steps.pdf").write_text("old")
    user.use("edit-wilson")
    user.do("export")
    dialog = user.window.exporter.dialog
    dialog.format.setCurrentText("PDF")
    dialog.range.setCurrentIndex(1)
    dialog.write(path)
    user.qtbot.waitUntil(lambda: dialog.progress.value() > 0, timeout=60_000)
    dialog.reject()
    user.qtbot.waitUntil(lambda: list(folder.iterdir()) == [path], timeout=60_000)
    assert path.read_text() == "old"


def test_numbered_files_are_not_replaced_without_asking(user, answers, tmp_path):
    earlier = tmp_path / "figure-001.png"
    earlier.write_text("precious")
    user.do("export")
    dialog = user.window.exporter.dialog
    dialog.range.setCurrentIndex(1)
    dialog.last.setValue(1)
    for answers.button, is_kept in ((Button.No, True), (Button.Yes, False)):
        dialog.write(tmp_path / "figure.png")
        user.settle()
        assert (earlier.read_bytes() == b"precious") is is_kept
        assert (tmp_path / "figure-000.png").exists() is not is_kept


def test_the_name_follows_the_points_through_undo(user, answers, tmp_path):
    answers.path = saved = tmp_path / "work.boundarylab"
    user.do("save")
    answers.path = tmp_path / "mine.csv"
    answers.path.write_text("x,y,label\n0,0,a\n1,1,b\n")
    seen = []
    for action in ("open", "undo", "redo", "moons"):
        user.do(action)
        seen.append((user.window.files.name, user.window.files.source.path))
    assert seen == [("mine.csv", None), (saved.name, saved), ("mine.csv", None), ("Untitled", None)]
