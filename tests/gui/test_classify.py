"""File > Classify a Table."""

import csv

import pytest
from PySide6.QtWidgets import QDialog, QFileDialog

from tests.gui.conftest import document_of

TABLE = "name,y,x\nfirst,0,0.2\nsecond,0,9\nthird,0,900\n"


@pytest.fixture
def classify(answers, tmp_path, monkeypatch):
    def classify(user, text):
        answers.path, written = tmp_path / "new.csv", tmp_path / "out.csv"
        answers.path.write_text(text)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(written), ""))
        user.do("classify")
        if dialog := user.window.findChild(QDialog):
            dialog.accept()
            user.settle()
        return list(csv.reader(written.read_text("utf-8-sig").splitlines())) if written.exists() else None

    return classify


@pytest.mark.parametrize("mode", ["steps", "compare", "evaluate"])
def test_each_row_keeps_its_cells_and_gets_its_answer(start, classify, mode):
    document = document_of([(0, 0), (10, 0)], ["cat", "dog"], "knn:k=1,reject_distance=5")
    user = start(document.with_mode(mode))
    assert classify(user, TABLE) == [
        ["name", "y", "x", "prediction"],
        ["first", "0", "0.2", "cat"],
        ["second", "0", "9", "dog"],
        ["third", "0", "900", "(rejected: too far)"],
    ]
    assert user.message == "Classified 3 rows into out.csv, of which the pipeline rejected 1."


def test_with_no_points_it_says_so(user, classify):
    user.do("clear")
    assert classify(user, TABLE) is None and "no points to learn from" in user.message
