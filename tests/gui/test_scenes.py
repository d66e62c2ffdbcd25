import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QMenu,
    QMessageBox,
    QScrollBar,
    QWidget,
)

import resources
from algorithms import Knn
from algorithms.work import Progress, drain
from gui.desktop import session
from gui.desktop.canvas.picture import paint
from gui.document import storage
from gui.document.lessons import has_strayed, with_scenes
from tests.gui.conftest import CTRL, LEFT

Key, Button = Qt.Key, QMessageBox.StandardButton


def texts(user):
    return [scene.text for scene in user.document.lesson.scenes] if user.document.lesson else None


def press(user, button):
    assert button.isVisible()
    user.qtbot.mouseClick(button, LEFT)
    user.settle()


def test_a_lesson_is_written_saved_and_found_in_the_menu(user, answers, tmp_path):
    card = user.window.lesson
    assert not card.isVisible()
    user.player.go(2)
    user.key(Key.Key_K, CTRL)
    user.type("Be $k_1$ <b> 0]")
    assert (user.player.step, user.window.tools.tool) == (2, "add")
    assert card.editor.preview.toPlainText() == "Be k1 <b> 0]"
    user.type_over(card.editor.lesson_title, "Q&A / votes")
    user.do("moons")
    user.use("condense-hart")
    press(user, card.buttons["add-scene"])
    user.type("Second")
    user.type_over(card.editor.start, "0\r")
    assert user.player.step == 0 and card.editor.pace.currentData() != "every-step"
    press(user, card.edit)
    assert card.strip.isVisible() and not card.editor.isVisible() and user.window.isWindowModified()

    answers.path = tmp_path / "mine.boundarylab"
    user.do("save")
    user.do("new")
    menu = next(each for each in user.window.findChildren(QMenu) if each.title() == "&Lessons")
    for _ in range(2):
        menu.aboutToShow.emit()
    (entry,) = [action for action in menu.actions() if action.text() == "Q&&A / votes"]
    entry.trigger()
    user.settle()
    assert texts(user) == ["Be $k_1$ <b> 0]", "Second"] and not answers.questions
    assert (user.document.scene, user.player.step, len(user.document.data)) == (0, 2, 160)
    answers.path.unlink()
    assert not user.window.files.own_lessons.listed()


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_typing_for_a_scene_that_is_still_computing_gives_no_commands(user, monkeypatch, is_cancelled):
    gate, fit = threading.Event(), Knn.fit

    def slow(*arguments):
        while not gate.wait(0.002):
            yield Progress()
        return (yield from fit(*arguments))

    monkeypatch.setattr(Knn, "fit", slow)
    user.session.edit("change", lambda old: old.with_pipeline(["knn:k=7"]))
    overlays = user.document.overlays
    user.window.commands["add-scene"].trigger()
    user.qtbot.keyClicks(QApplication.focusWidget(), "A tree")
    if is_cancelled:
        user.session.jobs.cancel_titled()
    gate.set()
    user.settle()
    assert user.document.overlays == overlays and user.window.tools.tool == "add"
    user.type("m")
    assert (texts(user), user.window.tools.tool) == ((None, "move") if is_cancelled else (["A treem"], "add"))


def test_one_scene_has_no_strip(user):
    user.do("add-scene")
    assert user.window.lesson.strip.isVisible()
    user.key(Key.Key_L, CTRL)
    assert user.window.lesson.isVisible() and not user.window.lesson.strip.isVisible()


def test_every_edit_is_undone_and_redone(teacher):
    card, states = teacher.window.lesson, [teacher.document]
    press(teacher, card.edit)

    def retext():
        teacher.type_over(card.editor.text, "New words")

    def drag_a_tab():
        start, end = card.strip.tabRect(1).center(), card.strip.tabRect(0).center() - QPoint(12, 0)
        teacher.stroke(card.strip, start, *(start + (end - start) * share / 8 for share in range(1, 9)))

    buttons = [card.buttons[name] for name in ("scene-later", "update-scene", "delete-scene")]
    for edit in (retext, buttons[0], drag_a_tab, lambda: teacher.use("knn:k=9"), *buttons[1:]):
        edit() if callable(edit) else press(teacher, edit)
        states.append(teacher.document)
    order = [[scene.text[:3] for scene in each.lesson.scenes] for each in states]
    assert order[1:4] == [["New", "Few", "Flo"], ["Few", "New", "Flo"], ["New", "Few", "Flo"]]
    assert [each.lesson.scenes[0].document.pipeline[0].k for each in states[4:6]] == [3, 9]
    assert order[-1] == ["Few", "Flo"] and teacher.document.pipeline[0].name == "condense-hart"
    card.editor.text.setFocus()
    for state in states[-2::-1]:
        teacher.key(Key.Key_Z, CTRL)
        assert teacher.document is state
    assert card.editor.text.toPlainText() == texts(teacher)[0] and not teacher.window.isWindowModified()
    for state in states[1:]:
        teacher.do("redo")
        assert teacher.document is state


def test_deleting_the_only_scene_keeps_the_points_as_work(user):
    user.click((0, 0))
    user.do("add-scene")
    user.do("delete-scene")
    assert user.document.lesson is None and user.document.has_own_points and not user.window.lesson.isVisible()


def test_a_scene_opens_as_it_was_left_and_keeps_the_plane_s_size(teacher):
    strip, size = teacher.window.lesson.strip, teacher.workspace.size()
    for number in (2, 1, 0):
        teacher.stroke(strip, strip.tabRect(number).center())
        scene = teacher.document.lesson.scenes[number]
        assert teacher.workspace.saved_viewpoint == scene.viewpoint and not has_strayed(teacher.document)
        assert teacher.workspace.size().height() == size.height() and not teacher.window.isWindowModified()
    teacher.do("undo")
    assert (teacher.document.scene, teacher.player.step, strip.currentIndex()) == (1, 0, 1)


@pytest.mark.parametrize("tried", ["iris", "standardise", "compare", "zoom-in", "last", "no-query"])
def test_trying_is_not_work_and_one_key_restores(teacher, answers, tried):
    scene, pixels = teacher.document.lesson.scenes[0], teacher.plane_pixels()
    teacher.do(tried)
    assert not teacher.window.isWindowModified()
    teacher.key(Key.Key_0)
    assert teacher.workspace.saved_viewpoint == scene.viewpoint and not teacher.window.lesson.restore.isVisible()
    assert (teacher.plane_pixels() == pixels).all() and not answers.questions


@pytest.mark.parametrize("way", ["scene-forward", "restore-scene", "delete-scene"])
def test_the_user_s_own_points_are_asked_about(teacher, answers, way):
    teacher.click((0.3, 0.6))
    tried, answers.button = teacher.document, Button.Cancel
    teacher.do(way)
    assert teacher.document is tried and teacher.window.isWindowModified()
    answers.button = Button.Save
    teacher.do(way)
    sizes = [len(scene.document.data) for scene in teacher.document.lesson.scenes]
    assert sizes == [30, 31, 30, 150][way == "delete-scene" :] and len(answers.questions) == 2
    assert teacher.document.scene == {"scene-forward": 2}.get(way, 0)


def test_a_table_joins_the_user_s_lesson_but_replaces_a_bundled_one(teacher, answers, tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y,label\n0,0,a\n1,1,b\n")
    teacher.window.files.open(table)
    teacher.settle()
    teacher.do("add-scene")
    teacher.do("save")
    assert len(storage.load((tmp_path / "votes.boundarylab").read_bytes())[0].lesson.scenes) == 4
    assert not teacher.window.lesson.close_button.isVisible()
    teacher.do("lesson-1")
    teacher.window.files.open(table)
    teacher.settle()
    assert teacher.document.lesson is None and not answers.questions


def test_closing_a_bundled_lesson_is_not_work_but_removing_one_s_own_is(teacher):
    teacher.do("close-lesson")
    assert teacher.window.isWindowModified()
    teacher.do("lesson-1")
    press(teacher, teacher.window.lesson.close_button)
    assert teacher.document.lesson is None and not teacher.window.isWindowModified()


def test_the_neighbouring_scenes_and_new_words_need_no_work(teacher, monkeypatch):
    monkeypatch.setattr(session, "work_out", None)
    for key in (Key.Key_BracketRight, Key.Key_BracketRight, Key.Key_BracketLeft):
        teacher.key(key)
        assert teacher.session.outcome.run.model.pipeline == teacher.document.pipeline
    teacher.window.scenes.change("write", text="Other words")
    teacher.settle()
    assert teacher.session.outcome.document is teacher.document and len(teacher.session.prepared) <= 4


def test_the_next_scene_s_regions_are_ready_and_exact(teacher):
    first, second, _ = teacher.document.lesson.scenes
    finished = replace(second, viewpoint=replace(second.viewpoint, step=None))
    teacher.session.edit("reorder", lambda old: with_scenes(old, [first, finished], 0))
    teacher.settle()
    teacher.window.commands["scene-forward"].trigger()
    ready = teacher.plane.picture
    assert ready is not None and teacher.plane.is_finished
    teacher.settle()
    assert (drain(paint(teacher.plane.picture.request, None)).pixels == ready.pixels).all()


@pytest.mark.parametrize("number", range(1, len(resources.lessons()) + 1))
def test_lessons_open_and_their_controls_have_names(user, number):
    user.do(f"lesson-{number}")
    assert user.window.lesson.isVisible() and not user.workspace.notices.hint.isVisible()
    assert user.document.lesson.title in user.window.commands[f"lesson-{number}"].text()
    for tab in (1, 0):
        user.window.tabs.setCurrentIndex(tab)
        for control in user.window.findChildren(QWidget):
            is_control = isinstance(control, QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox)
            if is_control and control.isVisible() and control.focusPolicy() != Qt.FocusPolicy.NoFocus:
                assert control.accessibleName() or isinstance(control, QScrollBar), control
    user.do("present")
    assert not user.window.left.isVisible() and user.window.look.scale > 1
    user.key(Key.Key_Escape)
    assert user.window.left.isVisible()


@pytest.mark.parametrize("way", ["moons", "paste"])
def test_a_scene_s_text_and_numbers_go_with_its_points(user, way):
    user.do("lesson-1")
    assert user.plane.is_numbered
    QApplication.clipboard().setText("x,y,label\n" + "".join(f"{at % 9},{at % 7},{'ab'[at % 2]}\n" for at in range(99)))
    user.do(way)
    assert not user.plane.is_numbered and "other points" in user.window.lesson.text.toPlainText()
    user.do("undo")
    assert user.plane.is_numbered and "other points" not in user.window.lesson.text.toPlainText()


def test_a_sample_s_settings_keep_the_lesson(user):
    user.do("lesson-2")
    user.window.scenes.go(2)
    user.settle()
    user.window.tabs.setCurrentIndex(1)
    user.type_into("classes", "4", user.window.points.form)
    assert len(user.document.styles) == 4 and "other points" not in user.window.lesson.text.toPlainText()
