from itertools import cycle, islice

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetricsF

from algorithms.narration.frame import Role
from algorithms.work import drain
from gui.desktop.canvas.tools import TOOLS
from gui.document.lessons import stops
from gui.document.outcome import work_out

Key = Qt.Key


@pytest.mark.parametrize("tool", TOOLS)
def test_the_mouse_changes_no_data_and_keeps_the_step(user, tool):
    user.do(tool)
    user.do("present")
    user.player.go(1)
    before, point = user.document, user.document.data.points[0]
    user.click(point)
    user.click(before.query)
    user.drag(point, point + 0.1)
    assert user.document is before and user.player.step == 1


def test_the_star_can_still_be_dragged(user):
    user.do("present")
    before = user.document
    user.drag(before.query, (0.3, 0.3))
    assert user.document.query == pytest.approx((0.3, 0.3), abs=0.02) and user.document.data is before.data


def test_the_results_come_back_at_their_own_size(user):
    user.do("present")
    user.use("knn:k=3")
    user.do("escape")
    after = user.window.results.grab().toImage()
    user.use("knn:k=5")
    user.use("knn:k=3")
    assert user.window.results.grab().toImage() == after


def test_a_clicker_goes_through_the_lesson_and_back(teacher):
    teacher.key(Key.Key_F5)
    scenes, seen = teacher.document.lesson.scenes, []
    expected = [
        (number, step)
        for number, scene in enumerate(scenes)
        for step in stops(scene, drain(work_out(scene.document)).run.timeline)
    ]
    for keys in ((Key.Key_PageDown, Key.Key_Right, Key.Key_Down), (Key.Key_PageUp, Key.Key_Left, Key.Key_Up)):
        for key in islice(cycle(keys), len(expected)):
            seen.append((teacher.document.scene, teacher.player.step))
            teacher.key(key)
    assert seen == expected + expected[::-1] and not teacher.window.isWindowModified()
    teacher.key(Key.Key_F5)
    teacher.key(Key.Key_BracketRight)
    teacher.key(Key.Key_Right)
    teacher.key(Key.Key_B)
    assert (teacher.player.step, teacher.window.tools.tool) == (1, "brush")


def test_playing_stops_where_the_scene_ends(teacher):
    teacher.window.scenes.change("end", until=2)
    teacher.settle()
    teacher.player.speed = 1024
    teacher.key(Key.Key_Space)
    teacher.qtbot.waitUntil(lambda: not teacher.player.is_playing)
    assert teacher.player.step == 2


@pytest.mark.parametrize(("key", "back"), [(Key.Key_B, Key.Key_PageDown), (Key.Key_Period, Key.Key_Escape)])
def test_a_blank_screen_keeps_the_place(teacher, key, back):
    teacher.key(Key.Key_F5)
    teacher.key(key)
    image = teacher.window.grab().toImage()
    assert {image.pixelColor(x, x // 2).name() for x in range(0, image.width(), 20)} == {"#000000"}
    teacher.key(back)
    assert teacher.window.presenter.blank.isHidden() and teacher.window.look.is_presenting and teacher.player.step == 0


def test_the_text_the_results_and_the_named_parameter_stay(teacher):
    teacher.key(Key.Key_F5)
    lectern = teacher.window.presenter.lectern
    form = lectern.forms[0]
    assert lectern.text.toPlainText() == "The k nearest vote." and lectern.results.rates.isVisible()
    assert [key for key, row in form.rows.items() if row.editor.isVisible()] == ["k"]
    teacher.type_into("k", "7", form)
    assert teacher.document.pipeline[0].k == 7
    teacher.key(Key.Key_PageDown)
    assert teacher.document.scene == 1 and not form.isVisible()


def test_the_pen_draws_and_a_tool_must_be_asked_for(teacher):
    teacher.key(Key.Key_F5)
    teacher.workspace.notices.dismiss()
    before, viewport, ink = teacher.document, teacher.plane.viewport(), teacher.window.presenter.ink
    start, viewpoint = teacher.pixel((0.3, 0.3)), teacher.workspace.viewpoint

    def colour():
        return teacher.window.grab().toImage().pixelColor(viewport.mapTo(teacher.window, start + QPoint(20, 0))).name()

    plain = colour()
    teacher.stroke(viewport, start)
    teacher.stroke(viewport, start, start + QPoint(10, 0), start + QPoint(40, 0))
    assert colour() == teacher.window.look.theme.roles[Role.WRONG]
    assert teacher.document is before and teacher.workspace.viewpoint == viewpoint
    teacher.key(Key.Key_C)
    assert colour() == plain
    teacher.key(Key.Key_A)
    teacher.stroke(viewport, start)
    teacher.key(Key.Key_Escape)
    teacher.stroke(viewport, start + QPoint(9, 30))
    assert len(teacher.document.data) == 31 and teacher.window.look.is_presenting
    teacher.stroke(viewport, teacher.pixel(before.query), start)
    assert teacher.document.query != before.query and not ink.strokes
    teacher.stroke(teacher.workspace.side, QPoint(20, 20), QPoint(90, 20))
    assert len(ink.strokes) == 1
    teacher.key(Key.Key_BracketRight)
    assert not ink.strokes


def test_practice_is_answered_by_a_click_and_revealed_by_the_clicker(teacher):
    teacher.key(Key.Key_F5)
    teacher.key(Key.Key_P)
    player = teacher.player

    def go_to_a_question():
        for _ in range(5):
            if not player.question:
                teacher.key(Key.Key_PageDown)
        return player.step

    step, question = go_to_a_question(), player.question
    assert not teacher.window.presenter.lectern.results.isVisible()
    teacher.stroke(teacher.plane.viewport(), teacher.pixel(question.places[question.answer]))
    assert (player.step, player.question) == (step + 1, None)
    step = go_to_a_question()
    teacher.key(Key.Key_PageDown)
    assert (player.step, player.question) == (step + 1, None)


def test_a_scene_s_last_step_is_dropped_when_the_number_of_steps_changes(teacher):
    teacher.window.scenes.change("end", until=2)
    teacher.settle()
    teacher.use("knn:k=7")
    teacher.player.go(2)
    teacher.key(Key.Key_PageDown)
    assert (teacher.document.scene, teacher.player.step) == (0, 3)
    teacher.use("knn:k=3,metric=manhattan")
    teacher.player.go(2)
    teacher.key(Key.Key_PageDown)
    assert teacher.document.scene == 1


def test_the_pseudocode_is_not_cut_off(user):
    user.use("axis-tree")
    user.do("present")
    code = user.workspace.side.code
    code.resize(300, code.height())
    assert 250 < max(map(QFontMetricsF(code.fitted_font()).horizontalAdvance, code.code)) < 290


@pytest.fixture
def hall(user, monkeypatch):
    """Presents at 1280 × 720, since the offscreen display is narrower."""
    monkeypatch.setattr(user.window, "setWindowState", lambda _: None)
    return user


def test_the_hall_can_read_the_pseudocode_the_table_and_the_results(hall):
    hall.do("present")
    side, results = hall.workspace.side, hall.window.presenter.lectern.results.rates
    assert side.code.fitted_font().pixelSize() >= 15
    for sheet in (side.panels.views[0].sheet, results):
        size, widths, _ = sheet._fit
        font, columns = hall.window.look.font(size), zip(sheet.table.header, *sheet.table.rows, strict=True)
        texts = [max(map(QFontMetricsF(font).horizontalAdvance, column)) for column in columns]
        assert font.pixelSize() >= 15 and min(width - text for width, text in zip(widths, texts, strict=True)) > 9
    assert "Reject" not in results.table.header
    hall.use("knn:k=2")
    assert "Reject" in results.table.header


def test_the_mouse_alone_goes_on_and_back_and_leaves(teacher):
    teacher.key(Key.Key_F5)
    lectern = teacher.window.presenter.lectern
    for button in (lectern.forward, lectern.forward, lectern.back):
        teacher.stroke(button, button.rect().center())
    assert teacher.player.step == 1
    teacher.stroke(lectern.leave, lectern.leave.rect().center())
    assert not teacher.window.look.is_presenting


def test_the_window_comes_back_as_it_was(hall):
    hall.do("add-scene")
    before = hall.window.size(), hall.window.showing.sizes()
    hall.do("present")
    hall.do("escape")
    assert (hall.window.size(), hall.window.showing.sizes()) == before
