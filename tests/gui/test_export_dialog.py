from dataclasses import replace

from pypdf import PdfReader

import main
from gui.desktop.dialogs.export_dialog import WHOLE_LESSON, WORKSHEET, ExportDialog


def opened(user):
    user.do("export")
    return user.window.exporter.dialog


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def exported(user, answers, dialog, path):
    answers.path = path
    dialog.go.click()
    user.settle()
    return path


def test_one_choice_makes_a_column_figure_that_the_saved_document_remakes(user, answers, tmp_path):
    dialog = opened(user)
    assert not dialog.looks.isVisible() and not dialog.form.rows["limits"].editor.isVisible()
    dialog.format.setCurrentText("PDF")
    choose(dialog.preset, "One column, 85 mm")
    dialog.form.more.click()
    assert dialog.looks.isVisible()
    choose(dialog.looks.markers[1], "Star")
    figure = exported(user, answers, dialog, tmp_path / "window.pdf")
    assert (user.document.figure.preset, user.document.figure.class_markers) == ("one-column", ",star")
    answers.path = saved = tmp_path / "work.boundarylab"
    user.do("save")
    assert main.main(["export", str(saved), "-o", str(tmp_path / "remade.pdf")]) == 0
    assert (tmp_path / "remade.pdf").read_bytes() == figure.read_bytes()
    user.do("undo")
    assert user.document.figure.preset == "standard"


def test_a_worksheet(user, answers, tmp_path):
    user.session.edit("shrink", lambda old: old.resampled(replace(old.data.sample, size=10)))
    user.settle()
    dialog = opened(user)
    dialog.format.setCurrentText(WORKSHEET)
    user.settle()
    assert not dialog.problem.text() and dialog.preview.pixmap().height() > dialog.preview.pixmap().width()
    assert "Worksheet" in PdfReader(exported(user, answers, dialog, tmp_path / "sheet.pdf")).pages[0].extract_text()


def test_a_whole_lesson_as_slides_leaves_the_lesson_as_it_was(teacher, answers, tmp_path):
    dialog, before = opened(teacher), teacher.document
    dialog.format.setCurrentText("PDF")
    dialog.range.setCurrentText(WHOLE_LESSON)
    title, *pages = PdfReader(exported(teacher, answers, dialog, tmp_path / "deck.pdf")).pages
    assert before.lesson.title in title.extract_text() and len(pages) >= 3 and teacher.document is before


def test_the_preview_is_drawn_with_enough_pixels_for_a_dense_screen(user, monkeypatch):
    monkeypatch.setattr(ExportDialog, "devicePixelRatioF", lambda _: 2.0)
    dialog = opened(user)
    assert dialog._picture.width() >= 2 * dialog.preview.width() > 1200
