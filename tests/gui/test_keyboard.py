from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.conftest import LEFT, document_of


def test_space_plays_again_after_typing_into_a_clicked_field(user):
    field = user.window.method.form.rows["k"].editor
    field.setFocus(Qt.FocusReason.MouseFocusReason)
    user.type_into("k", "7")
    user.key(Qt.Key.Key_Space)
    assert user.document.pipeline[0].k == 7 and user.player.is_playing


def test_a_click_on_the_panel_or_a_new_form_takes_the_keys_from_a_field(user):
    rows = user.window.method.form.rows
    rows["k"].editor.setFocus()
    summary = user.window.method.summary
    user.qtbot.mouseClick(user.window.windowHandle(), LEFT, pos=summary.mapTo(user.window, summary.rect().center()))
    user.key(Qt.Key.Key_Home)
    assert user.player.step == 0

    rows["k"].editor.setFocus()
    user.use("axis-tree")
    user.key(Qt.Key.Key_Home)
    assert user.player.step == 0


def test_tab_goes_round_in_reading_order(user):
    names = []
    while not names or names.count(names[0]) < 2:
        user.key(Qt.Key.Key_Tab)
        names.append(QApplication.focusWidget().accessibleName())
    expected = ["Add", "Export", "Method", "k slider", "k", "Ties", "Set Reject beyond", "Classes", "Step", "Speed"]
    assert [name for name in names[:-1] if name in expected] == expected
    user.key(Qt.Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)
    assert QApplication.focusWidget().accessibleName() == "Speed"


def test_a_tab_s_key_goes_to_its_first_control(start):
    user = start(document_of([(0, 0)], "A", "knn:k=1"))
    user.key(Qt.Key.Key_D, Qt.KeyboardModifier.AltModifier)
    user.type("3\t4\r")
    assert user.document.data.points.tolist() == [[0, 0], [3, 4]]
    user.key(Qt.Key.Key_M, Qt.KeyboardModifier.AltModifier)
    assert QApplication.focusWidget().currentText() == "k nearest neighbours"
