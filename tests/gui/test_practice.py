"""Practice in the window, by mouse and keys."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from gui.document.practice import answer_keys
from tests.gui.conftest import LEFT, document_of

Key = Qt.Key
POINTS = [(4, 0), (0, 3), (1, 0), (-2, 0), (5, 5), (-4, -4)]
"""From the origin, the nearest are rows 2, 3 and 1."""
PAPER = "#ffffff"


@pytest.fixture
def student(start):
    user = start(document_of(POINTS, "ABABAA", "knn:k=3").with_query((0, 0)))
    user.do("light")
    user.key(Key.Key_P)
    return user


def to_a_question(user):
    while not user.player.question:
        user.key(Key.Key_Right)
    return user.player.question


def type_the_answer(user):
    question = to_a_question(user)
    user.type(next(str(digit) for digit, at in answer_keys(question.choices).items() if at == question.answer))


def finish(user):
    user.key(Key.Key_End)
    if user.player.question:
        user.key(Key.Key_Right)


def button(user, text):
    (found,) = (each for each in user.window.transport.answers.buttons if each.isVisible() and text in each.text())
    return found


def tally(user):
    return user.window.transport.tally.text()


def remark(user):
    return user.window.transport.answers.remark.text()


def test_the_ending_is_hidden_until_the_last_step(student):
    window, transport = student.window, student.window.transport
    for overlay in ("voronoi", "mistakes", "shares"):
        student.do(overlay)
    assert student.player.step == 0 and transport.practice.isChecked()
    while student.player.step < student.player.timeline.last:
        assert student.colour_at((3, -2.5)) == PAPER
        assert student.plane.shown.edges is None and student.plane.shown.wrong is None
        assert not window.results.isVisible() and not transport.scrubber.isVisible()
        assert " of " not in transport.position.text()
        student.key(Key.Key_Right)
    assert student.colour_at((3, -2.5)) != PAPER and student.plane.shown.edges is not None
    assert window.results.isVisible() and transport.position.text() == "step 6 of 6"
    student.key(Key.Key_P)
    assert transport.scrubber.isVisible() and not transport.answers.isVisible()


def test_answers_by_point_button_and_key(student):
    document, transport = student.document, student.window.transport
    assert to_a_question(student).text == transport.caption.text
    student.click(POINTS[2])
    assert remark(student).startswith("Right") and "The nearest is point 2" in transport.caption.text
    to_a_question(student)
    student.qtbot.mouseClick(button(student, "point 0"), LEFT)
    assert remark(student) == "Wrong: you said “point 0 (A)”. The answer is “point 3 (B)”."
    to_a_question(student)
    student.type("1")
    assert to_a_question(student).choices[:2] == ("A", "B")
    student.type("2")
    assert tally(student) == "3 right, 1 wrong" and student.document is document
    assert student.window.tools.label == 0
    student.type("2")
    assert student.window.tools.label == 1


@pytest.mark.parametrize("tool", ["add", "brush", "erase", "query"])
def test_no_click_at_a_question_edits_the_points(student, tool):
    student.do(tool)
    document = student.document
    to_a_question(student)
    student.click((3, -2))
    assert student.player.question and "ringed" in student.message
    student.click(POINTS[2])
    student.qtbot.mouseDClick(student.plane.viewport(), LEFT, pos=student.pixel(POINTS[2]))
    student.qtbot.mouseRelease(student.plane.viewport(), LEFT, pos=student.pixel(POINTS[2]))
    assert student.document is document and tally(student) == "1 right, 0 wrong"


def test_skipping_and_going_back_gain_nothing(student):
    first = to_a_question(student)
    student.key(Key.Key_Left)
    assert student.player.question is None and tally(student) == "0 right, 0 wrong"
    to_a_question(student)
    student.key(Key.Key_Right)
    assert remark(student).startswith("Skipped")
    student.key(Key.Key_Left)
    assert to_a_question(student).text == first.text and "does not count" in remark(student)
    type_the_answer(student)
    assert remark(student).startswith("Right") and tally(student) == "0 right, 0 wrong, 1 skipped"

    finish(student)
    student.key(Key.Key_Home)
    second = to_a_question(student)
    assert second.text != first.text
    type_the_answer(student)
    assert tally(student) == "0 right, 0 wrong, 2 skipped"
    student.qtbot.mouseClick(student.window.transport.again, LEFT)
    assert student.player.step == 0 and tally(student) == "0 right, 0 wrong"


def test_playing_stops_at_each_question_at_any_speed(student):
    student.player.speed, asked = 1024, []
    while student.player.step < student.player.timeline.last:
        student.key(Key.Key_Space)
        student.qtbot.waitUntil(lambda: not student.player.is_playing)
        student.key(Key.Key_Space)
        assert not student.player.is_playing
        asked.append(student.player.step + 1)
        type_the_answer(student)
    assert asked == [2, 4, 5, 6]


def test_an_edit_starts_again_but_a_change_of_looks_does_not(student):
    type_the_answer(student)
    question = to_a_question(student)
    student.key(Key.Key_G)
    assert student.player.question.text == question.text and tally(student) == "1 right, 0 wrong"
    student.key(Key.Key_Left)
    student.click((3, -2))
    assert len(student.document.data) == 7
    assert (student.player.step, student.player.question, tally(student)) == (0, None, "0 right, 0 wrong")


def test_compare_keeps_its_verdicts_and_the_other_regions_back(student):
    student.do("compare")
    panes = student.workspace.panes
    assert not any("wrong" in pane.verdict.text or pane.plane.picture for pane in panes)
    to_a_question(student)
    assert student.workspace.side.isVisible()
    finish(student)
    assert all("wrong" in pane.verdict.text and pane.plane.picture for pane in panes)


def test_evaluate_has_nothing_to_practise(student):
    student.do("evaluate")
    assert not student.window.commands["practice"].isEnabled() and not student.player.hides_the_ending
    student.do("steps")
    assert student.player.hides_the_ending


def test_a_document_opens_in_practice_and_never_on_the_ending(student, answers, tmp_path):
    answers.path = tmp_path / "exercise.boundarylab"
    finish(student)
    student.do("save")
    student.do("new")
    assert not student.player.is_practising
    student.do("open")
    assert student.player.is_practising and student.player.step == 0 and tally(student) == "0 right, 0 wrong"


def test_snapped_clicks_give_whole_numbers_to_work_with(start):
    user = start(replace(document_of(POINTS, "ABABAA", "knn"), practice=True))
    user.key(Key.Key_G, Qt.KeyboardModifier.ShiftModifier)
    user.click((2.2, -1.8))
    user.type("q")
    user.click((0.9, 2.3))
    assert np.array_equal(user.document.data.points[-1], (2, -2)) and user.document.query == (1, 2)


def test_a_note_on_how_the_run_ended_waits_for_the_ending(student):
    student.use("edit-multiedit")
    hint = student.workspace.notices.hint
    assert student.session.outcome.run.notes and not hint.isVisible()
    finish(student)
    assert hint.isVisible()


def test_a_choice_is_numbered_once_and_can_be_clicked_in_the_close_up(start):
    crowd = [(0.1 * x, 0.1 * y) for x, y in POINTS]
    user = start(document_of([*crowd, (-9, -9), (9, 9)], "ABABAAAB", "knn").with_query((0, 0)))
    user.type("pl")
    to_a_question(user)
    user.plane_pixels()
    texts = [label.text for label in user.plane.close_up.layers.labels]
    assert "2" in texts and len(texts) == len(set(texts))
    pixel = QPointF(*user.plane.close_up.lens.to_pixels(np.array(crowd[2]))).toPoint()
    user.qtbot.mouseClick(user.plane.viewport(), LEFT, pos=pixel)
    assert tally(user) == "1 right, 0 wrong"


@pytest.mark.parametrize(
    ("choices", "digits"),
    [
        (("Yes", "No"), [1, 2]),
        (("point 0 (A)", "point 2 (class 1)", "point 4 (B)"), [0, 2, 4]),
        (("point 2 (A)", "point 31 (A)", "point 47 (B)"), [2, 1, 3]),
        (("x ≤ 2", "y ≤ 1", "0.5"), [1, 2, 3]),
    ],
)
def test_a_numbered_choice_has_its_own_number_as_its_key(choices, digits):
    assert answer_keys(choices) == {digit: at for at, digit in enumerate(digits)}


def test_zero_answers_point_zero_and_otherwise_restores_the_scene(teacher):
    teacher.session.edit("ask", lambda old: replace(old.with_query(old.data.points[0]), practice=True))
    teacher.settle()
    to_a_question(teacher)
    teacher.type("0")
    assert remark(teacher).startswith("Right. The answer is “point 0")
    teacher.type("0")
    assert not teacher.document.practice
