import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.desktop.dialogs.import_dialog import ImportDialog

from .conftest import LEFT

MEMBERS = "Member No,Region,Age,Income,Visits,Joined\n" + "".join(
    f"{100 + 7 * row},{'NSE'[row % 3]},{20 + row * row},{1000.5 * row},{row * 1.5},{row % 2}\n" for row in range(12)
)


@pytest.fixture
def preview(user, answers, tmp_path):
    def preview(text, action="open"):
        answers.path = tmp_path / f"{action}.csv"
        answers.path.write_text(text)
        user.do(action)
        return next((each for each in user.window.findChildren(ImportDialog) if each.isVisible()), None)

    return preview


def press(user, button):
    user.qtbot.mouseClick(button, LEFT)
    user.settle()


def tick(user, dialog, place):
    dialog.features.setCurrentItem(dialog.features.entries[place])
    user.qtbot.keyClick(dialog.features, Qt.Key.Key_Space)
    user.settle()


def test_the_preview_says_why_columns_are_left_out_and_lets_them_be_ticked(user, preview):
    dialog = preview(MEMBERS)
    reasons = [item.data(Qt.ItemDataRole.AccessibleDescriptionRole) for item in dialog.features.entries]
    assert reasons == ["row numbers or identifiers", "text", "", "", "", "the class"]
    assert dialog.summary.text() == "12 points with 3 features, in 2 classes: 0 and 1"
    tick(user, dialog, 0)
    tick(user, dialog, 3)
    press(user, dialog.go)
    assert user.document.data.features == ("Member No", "Age", "Visits")
    assert np.array_equal(user.document.data.points[2], [114, 24, 3])


def test_no_features_is_refused_until_some_are_ticked_again(user, preview):
    dialog = preview(MEMBERS)
    press(user, dialog.none)
    assert not dialog.go.isEnabled() and dialog.notes.toPlainText() == "Choose at least one feature."
    press(user, dialog.all)
    assert dialog.features.places == [0, 2, 3, 4]
    press(user, dialog.automatic)
    assert dialog.features.places == [2, 3, 4] and dialog.go.isEnabled()


def test_another_class_frees_the_old_one(user, preview):
    dialog = preview(MEMBERS)
    dialog.choices["label"].activated.emit(dialog.choices["label"].findText("Region"))
    user.settle()
    press(user, dialog.go)
    assert (user.document.data.classes, user.document.data.features[-1]) == (("N", "S", "E"), "Joined")


def test_a_name_that_looks_like_an_option_is_shown_as_it_is(preview):
    assert "'note (--x)': text" in preview("a,b,note (--x),label\n1,2,ok,A\n3,4,hm,B\n").notes.toPlainText()


def test_a_test_file_without_classes_is_offered_predictions(user, preview):
    press(user, preview(MEMBERS).go)
    classified = []
    user.window.importer.on_unlabelled = classified.append
    dialog = preview("Visits,Region,Income,Age\n1,N,2000,30\n", "test")
    assert not dialog.go.isEnabled() and dialog.summary.text() == "These rows have no class."
    press(user, dialog.predict)
    assert classified[0].points.tolist() == [[30, 2000, 1]] and user.document.data.test is None


def test_pasted_rows_are_matched_to_the_features(user, preview):
    press(user, preview(MEMBERS).go)
    QApplication.clipboard().setText("Visits\tAge\tIncome\tJoined\n5\t30\t10\t0\n5\t40\t20\t1\n")
    user.do("paste-add")
    assert user.document.data.points[12:].tolist() == [[30, 10, 5], [40, 20, 5]]
