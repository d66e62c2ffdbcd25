"""The worksheet, read back as text."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest
from pypdf import PdfReader

from algorithms.errors import InputError
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.figures.worksheet.choosing import MOST_QUESTIONS, chosen_steps
from gui.figures.worksheet.picture import coordinates
from gui.figures.worksheet.writing import Worksheet
from tests.gui.conftest import document_of
from tests.gui.test_export_style import pdf_texts
from tests.gui.test_questions import PIPELINES, VIEW_SETTINGS, document_for

POINTS = [(4, 0), (0, 3), (1, 0), (-2, 0), (5, 5), (-4, -4)]


def write(document, path):
    return drain(Worksheet(drain(work_out(document)), Style()).write(path))


def test_the_questions_come_first_and_the_answers_on_their_own_page(tmp_path):
    labels = ["$a$", "<b>", "$a$", "<b>", "$a$", "$a$"]
    assert not write(document_of(POINTS, labels, "knn:k=3").with_query((0, 0)), tmp_path / "sheet.pdf")
    pages = PdfReader(tmp_path / "sheet.pdf").pages
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {(595, 842)}
    texts = [re.sub(" +", " ", page.extract_text()) for page in pages]
    first = next(at for at, text in enumerate(texts) if "Worked answers" in text)
    questions, answers = "\n".join(texts[:first]), "\n".join(texts[first:])
    assert "Which" not in answers
    for row, (x, y) in enumerate(POINTS):
        assert f"{row} {x} {y} {labels[row]}" in questions.replace("−", "-")
    assert "Which point is the 2nd nearest to q?" in questions and questions.count("Answer\n") == 4
    assert not re.search(r"point \d", questions)
    assert re.findall(r"^point (\d) \(“(.*)”\)", answers, re.MULTILINE) == [("2", "$a$"), ("3", "<b>"), ("1", "<b>")]
    assert "3 away" in answers and "The votes are 2 for" in answers


@pytest.mark.parametrize("spec", PIPELINES + VIEW_SETTINGS)
def test_every_method_has_a_few_questions_and_none_names_the_point_or_cut_of_the_last(spec):
    frames = drain(chosen_steps(drain(work_out(document_for(spec)))))
    assert 0 < len(frames) <= MOST_QUESTIONS and list(frames) == sorted(frames)
    questions = [frame.question for frame in frames.values()]
    for earlier, later in pairwise(questions):
        answer = earlier.choices[earlier.answer]
        if answer.startswith("point") and later.choices[0].startswith("point") and not later.on_paper:
            assert answer not in later.choices or "exact" in spec
        if "≤" in answer and "cuts across" in earlier.text and "best cuts" in later.text:
            assert later.on_paper


def test_a_long_timeline_is_sampled_with_both_answers():
    outcome = drain(work_out(document_for("annealed-tree:start_temperature=0.3")))
    questions = [frame.question for frame in drain(chosen_steps(outcome)).values()]
    assert outcome.run.timeline.last > 500 and 6 <= len(questions) <= MOST_QUESTIONS
    assert {each.answer for each in questions if "rises" in each.text} == {0, 1}


def test_standardised_points_come_with_their_z_scores():
    document = replace(document_of([(0, 10), (2, 30)], "AB", "knn").with_query((3, 20)), standardise=True)
    table = coordinates(document)
    assert table.header == ("Point", "x", "y", "z(x)", "z(y)", "Class")
    assert table.rows[0] == ("0", "0", "10", "−1", "−1", "A") and table.rows[2] == ("q", "3", "20", "2", "0", "?")


@pytest.mark.parametrize(
    ("document", "advice"),
    [
        (Document.of(sample_data("blobs:size=41")), "41 points are too many.*Snap to the Grid"),
        (document_for("knn", features=6), "6 features are too many"),
        (document_for("knn").with_query(None), "place a query"),
        (replace(document_for("knn"), mode="evaluate"), "no questions"),
    ],
)
def test_what_cannot_be_worked_by_hand_is_refused_with_advice(document, advice, tmp_path):
    with pytest.raises(InputError, match=advice):
        write(document, tmp_path / "sheet.pdf")
    assert not list(tmp_path.iterdir())


def test_a_later_stage_is_given_its_points_on_a_new_page(tmp_path):
    line = [(x, 0) for x in (0, 1, 2.5, 3, 5, 6)]
    write(document_of(line, "AAABBB", "edit-tomek", "knn").with_query((2.6, 0)), tmp_path / "sheet.pdf")
    texts = [page.extract_text() for page in PdfReader(tmp_path / "sheet.pdf").pages]
    (page,) = (text for text in texts if "the points that are left: 0, 1, 4 and 5." in text)
    assert "marked for deletion" not in page and "nearest to q" in page


@pytest.mark.parametrize("size", [7, 20])
def test_the_font_size_holds_and_every_coordinate_is_still_on_the_paper(tmp_path, size):
    data = sample_data("moons:size=30,features=3")
    document = replace(Document.of(data).with_query((0, 0, 0)), standardise=True)
    sheet = Worksheet(drain(work_out(document)), Style(font_size=size, title="Sheet $k_{max}$"))
    assert not drain(sheet.write(tmp_path / "sheet.pdf"))
    texts = [each for page in PdfReader(tmp_path / "sheet.pdf").pages for each in pdf_texts(page)]
    assert {found for text, found in texts if "Which point" in text} == {size}
    assert min(found for _, found in texts) == size - 1
    figures = drain(sheet._pages()).figures
    words = {text.get_text() for figure in figures for text in figure.texts}
    cells = {cell for row in coordinates(document).rows for cell in row}
    assert cells | {"k", "max"} <= words and max(map(len, cells)) <= 10
    for figure in figures:
        assert figure.bbox.count_contains(figure.get_tightbbox().corners() * figure.dpi) == 4


def test_a_font_too_large_for_the_page_is_refused():
    with pytest.raises(InputError, match="at most 20 pt"):
        Worksheet(drain(work_out(document_for("knn"))), Style(font_size=21))
