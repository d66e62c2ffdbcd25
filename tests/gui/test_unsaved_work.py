"""Nothing that the user made is lost without a question or a way back."""

import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

import resources
from gui.desktop.window import exporter
from gui.document import history, storage
from tests.gui.conftest import CTRL, LEFT, document_of

Button, Key = QMessageBox.StandardButton, Qt.Key


def saved(path):
    return storage.load(path.read_bytes())[0]


@pytest.fixture
def path(answers, tmp_path):
    answers.path = tmp_path / "work.boundarylab"
    return answers.path


@pytest.fixture
def table(tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y,label\n0,0,a\n1,1,b\n")
    return table


@pytest.mark.parametrize("way", ["new", "lesson", "document", "table", "quit"])
def test_every_way_out_of_a_document_offers_to_save_it(user, answers, path, table, way):
    leave = {
        "new": lambda: user.do("new"),
        "lesson": lambda: user.do("lesson-1"),
        "document": lambda: user.window.files.open(resources.lessons()[0]),
        "table": lambda: user.window.files.open(table),
        "quit": user.window.close,
    }[way]
    user.do("save")
    user.click((0, 0))
    work = user.document
    for answers.button, points in ((Button.Cancel, 160), (Button.Save, 161)):
        leave()
        user.settle()
        assert len(saved(path).data) == points
        assert (user.document is work and user.window.isVisible()) == (answers.button == Button.Cancel)
    assert answers.questions == ["Unsaved changes"] * 2


def test_only_a_lesson_s_tried_settings_go_without_a_question(user, answers, path):
    user.do("lesson-1")
    user.use("axis-tree")
    user.do("lesson-2")
    assert not answers.questions
    for _ in user.document.lesson.scenes[1:]:  # in a saved file of one scene, every change is work
        user.do("delete-scene")
    user.do("save")
    user.use("axis-tree")
    answers.button = Button.Save
    user.do("lesson-3")
    assert saved(path).pipeline[0].name == "axis-tree"


def test_a_table_asks_about_points_drawn_by_hand_but_not_about_another_table(user, answers, table):
    user.click((0, 0))
    for _ in range(2):
        user.window.files.open(table)
        user.settle()
    assert answers.questions == ["Unsaved changes"] and len(user.document.data) == 2


def test_reopening_the_same_file_shows_what_was_just_saved_to_it(user, answers, path):
    user.do("save")
    user.click((0, 0))
    answers.button = Button.Save
    user.do("open")
    assert len(user.document.data) == len(saved(path).data) == 161


def test_undoing_back_to_the_saved_document_leaves_nothing_to_save(user, answers, path):
    user.do("save")
    user.click((0, 0))
    user.do("undo")
    assert not user.window.isWindowModified() and user.window.close() and not answers.questions


@pytest.mark.parametrize("answer", [Button.Cancel, Button.No, Button.Yes])
def test_a_file_that_changed_on_disk_is_not_silently_replaced(start, answers, path, answer):
    first = start()
    first.do("save")
    second = start()
    second.do("open")
    first.click((0, 0))
    first.do("save")
    assert not answers.questions
    second.do("clear")
    answers.button, answers.path = answer, path.with_stem("other")
    second.do("save")
    assert answers.questions == ["Changed on disk"]
    assert len(saved(path).data) == (0 if answer == Button.Yes else 161)
    assert answers.path.exists() == (answer == Button.No)
    assert second.window.isWindowModified() == (answer == Button.Cancel)


@pytest.mark.parametrize("way", ["save", "quit"])
@pytest.mark.parametrize("field", ["cell", "parameter", "class"])
def test_what_is_being_typed_is_saved(start, answers, path, field, way):
    user = start(document_of([(0, 0), (4, 4)], "AB"))
    user.do("save")
    if field == "cell":
        user.select_cell(0, 0)
    elif field == "class":
        user.do("rename-class")
    else:
        user.type_over(user.window.method.form.rows["k"].editor, "")
    user.type("17")
    answers.button = Button.Save
    user.key(Key.Key_S, CTRL) if way == "save" else user.window.close()
    work = saved(path)
    found = {"cell": work.data.points[0, 0], "parameter": work.pipeline[0].k, "class": work.data.classes[0]}
    assert float(found[field]) == 17 and not user.window.isWindowModified()


def test_what_is_being_typed_is_exported(user, answers, tmp_path):
    user.select_cell(0, 0)
    user.type("17")
    answers.path = tmp_path / "points.csv"
    user.do("points")
    assert float(answers.path.read_text("utf-8-sig").splitlines()[1].split(",")[0]) == 17
    for width, is_copied in (("5", False), ("50,8", True)):
        dialog = user.window.exporter.dialog or user.do("export") or user.window.exporter.dialog
        dialog.activateWindow()
        user.qtbot.waitUntil(dialog.isActiveWindow)
        user.type_over(dialog.form.rows["width_mm"].editor, width)
        dialog.copy.click()
        user.settle()
        assert ("clipboard" in user.message) == is_copied
    assert QApplication.clipboard().image().width() == 600


@pytest.mark.parametrize("folder", [".", "nowhere"])
def test_quitting_waits_for_a_write_and_stays_if_it_fails(user, answers, tmp_path, monkeypatch, folder):
    is_quitting, replacing = threading.Event(), exporter.replacing
    monkeypatch.setattr(exporter, "replacing", lambda path: is_quitting.wait(60) and replacing(path))
    answers.path = tmp_path / folder / "points.csv"
    user.window.commands["points"].trigger()
    QTimer.singleShot(0, is_quitting.set)
    if folder == ".":
        assert user.window.close() and len(answers.path.read_bytes().splitlines()) == 161
    else:
        assert not user.window.close() and "cannot write" in user.message


def test_quitting_waits_for_a_figure(user, tmp_path):
    user.do("export")
    dialog = user.window.exporter.dialog
    dialog.write(tmp_path / "figure.png")
    assert not dialog.close() and user.window.close() and (tmp_path / "figure.png").exists()


def test_edited_points_can_be_brought_back_even_past_the_end_of_undo(user, monkeypatch):
    monkeypatch.setattr(history, "MOST_EDITS", 2)
    user.click((0, 0))
    edited = user.document.data
    user.window.tabs.setCurrentIndex(1)
    for seed in "345":
        user.type_into("seed", seed, user.window.points.form)
    assert len(user.document.data) == 160 and "replaced" in user.message
    user.qtbot.mouseClick(user.workspace.notices.offer, LEFT)
    assert user.document.data is edited


def test_a_crash_in_the_table_reader_leaves_the_window_and_recovery_working(user):
    class Panic(BaseException):
        pass

    def reader(*_):
        raise Panic

    user.window.importer.read(b"", "table.xlsx", id, reader)
    user.settle()
    assert "Panic" in user.faults.pop()
    user.click((0, 0))
    user.qtbot.waitUntil(user.window.recovery.path.exists)
