from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.conftest import LEFT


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
