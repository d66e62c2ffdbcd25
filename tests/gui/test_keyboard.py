from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from gui.desktop.dialogs.export_dialog import ExportDialog
from gui.document.model import Document
from gui.document.sources import sample_data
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


def press(user, *keys):
    for key in keys:
        user.key(getattr(Qt.Key, f"Key_{key}"))


def test_an_exercise_is_typed_in_without_leaving_the_boxes(user):
    user.do("new")
    user.key(Qt.Key.Key_D, Qt.KeyboardModifier.AltModifier)
    user.type("1\t2\r")
    user.key(Qt.Key.Key_2, Qt.KeyboardModifier.AltModifier)
    user.type("3\t4\r5\t6\t\t\r")
    assert user.document.data.points.tolist() == [[1, 2], [3, 4]] and user.document.data.labels.tolist() == [0, 1]
    assert user.document.query == (5, 6)


def test_a_ring_follows_the_focus_and_goes_with_it(user):
    window, ring = user.window, user.window.focus_ring
    assert not ring.isVisible()
    user.do("evaluate")
    for key in ("Tab", "Tab", "F6"):
        press(user, key)
        window.resize(window.width() - 20, window.height())
        user.settle()
        focus = QApplication.focusWidget()
        around = focus.rect().translated(focus.mapTo(window, QPoint()))
        assert ring.isVisible() and ring.geometry() == around.adjusted(-2, -2, 2, 2) & window.rect()
    press(user, "Escape")
    assert not ring.isVisible()


def test_the_keys_choose_a_value_on_a_sweep(user):
    user.do("evaluate")
    footnote = user.workspace.side.panels.views[0].footnote
    assert "F6" in footnote.text
    press(user, "F6")
    assert "Enter" in footnote.text
    press(user, "Right", "Right")
    assert footnote.text.startswith("k = 7:") and user.document.pipeline[0].k == 5
    press(user, "Return", "Left", "Return")
    assert user.document.pipeline[0].k == 6
    press(user, "Home", "Left", "Space")
    assert user.document.pipeline[0].k == 1 and not user.player.is_playing


def test_the_keys_choose_a_confusion_cell(user):
    user.do("evaluate")
    user.window.method.view.tabs["confusion"].click()
    user.settle()
    view = user.workspace.side.panels.views[0]
    press(user, "F6", "Down", "Down", "Down", "Left")
    assert view.footnote.text.endswith("B classified as A")
    assert len(user.plane.highlights[0].xy) == int(view.panel.rows[1][1])
    press(user, "Escape")
    assert not user.plane.highlights
    press(user, "F6", "Right", "Right", "Return", "Escape")
    assert view.footnote.text.endswith("A classified as B") and user.plane.highlights


def test_the_keys_walk_and_fold_a_tree(start):
    user = start(Document.of(sample_data("iris-all")).with_pipeline(["axis-tree:max_depth=2"]))
    view, step, visited = user.workspace.side.panels.views[0], user.player.step, []
    for key in ("F6", "Up", "Down", "Left", "Right", "Right", "Down", "Right", "Up"):
        press(user, key)
        visited.append(view.tree.lit)
    assert visited == [0, 0, 1, 1, 2, 2, 3, 4, 2] and "Enter folds" in view.footnote.text
    assert user.workspace.readout.text.startswith("Node 2") and user.player.step == step
    press(user, "Return", "Down")
    assert sorted(view.tree.drawing.boxes) == [0, 1, 2] and view.tree.lit == 2
    press(user, "Return", "Escape")
    assert len(view.tree.drawing.boxes) == 5 and view.tree.lit is None and not view.footnote.isVisible()


def test_the_keys_scroll_a_long_table(user):
    user.use("knn:k=45")
    bar = user.workspace.side.panels.views[0].scroller.verticalScrollBar()
    before = bar.value()
    press(user, "F6", "Up")
    assert bar.value() < before


def test_tab_goes_down_the_export_dialog(user):
    user.do("export")
    dialog, names = user.window.findChild(ExportDialog), []
    with user.qtbot.waitActive(dialog):
        dialog.activateWindow()
    while "Export…" not in names and len(names) < 30:
        names.append(QApplication.focusWidget().accessibleName())
        press(user, "Tab")
    dialog.reject()
    assert names[:4] == ["Format", "Size", "Steps", "Title"] and names[-4:] == ["More", "Copy", "Cancel", "Export…"]
