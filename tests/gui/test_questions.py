"""Every method's questions can be worked out from what Practice shows, and nothing that it shows answers them."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from algorithms.data.dataset import Dataset
from algorithms.narration.frame import Backdrop, Chart, Dots, Gallery, Table, Texts
from algorithms.parameters import parse
from algorithms.registry import STAGES, VIEWS
from algorithms.work import drain
from gui.document import practice
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from tests.student import solve

SHORTER = {
    "annealed-tree": "moves=12,chains=1",
    "approximate": "leaf_size=2",
    "branch-and-bound": "leaf_size=5,k=2",
    "hand-tree": "splits=x<=4.5",
}
PIPELINES = [
    *(f"{name}:{SHORTER[name]}" if name in SHORTER else name for name in STAGES if name != "reference"),
    *("knn:k=4,ties=reject", "knn:k=4,ties=nearest,metric=manhattan", "knn:k=5,weights=inverse", "knn:k=15"),
    *("kd-tree:k=3", "edit-wilson:variant=all-k", "edit-wilson:variant=repeated", "condense-voronoi:graph=gabriel"),
    *("axis-tree:prune=0.04", "axis-tree:max_depth=2,energy=information-gain", "axis-tree:trees=5,bootstrap=on"),
]
ONLY_FLAT = ("exact", "voronoi")
VIEW_SETTINGS = ["bayes", "rotation", "rotation:dimensions=4"]


def small_data(features, count=22):
    """Distinct points with whole coordinates, and so with many equal distances."""
    rng = np.random.default_rng(features)
    points = rng.permutation(np.unique(rng.integers(0, 10, (2 * count, features)), axis=0))[:count]
    labels = (points[:, :2].sum(axis=1) + rng.integers(-4, 5, count) > 9).astype(np.intp)
    return Dataset(points.astype(float), labels, ("A", "B"), tuple("xyuvwt"[:features]))


def document_for(spec, features=2):
    if spec in VIEW_SETTINGS:
        view = parse(spec, VIEWS, "view")
        return replace(Document.of(sample_data("blobs:size=40")), mode=view.name, views={view.name: view})
    return Document.of(small_data(features)).with_pipeline(spec.split()).with_query([4.25, 5.5, 3, 6, 4, 5][:features])


CASES = [
    *((spec, 2) for spec in PIPELINES + VIEW_SETTINGS),
    *((spec, 6) for spec in PIPELINES if not any(word in spec for word in ONLY_FLAT)),
    ("condense-voronoi", 3),
]


@cache
def walk(spec, features):
    """The document, its frames, and for each question the step before and the question as Practice shows them."""
    document = document_for(spec, features)
    run = drain(work_out(document)).run
    assert not run.refusal
    frames = [drain(run.timeline.full_frame(step)) for step in range(min(run.timeline.last + 1, 160))]
    asked = [
        (practice.unspoilt(before, document), practice.asking(before, frame, document))
        for before, frame in pairwise(frames)
        if frame.question
    ]
    return document, frames, asked


@pytest.mark.parametrize(("spec", "features"), CASES)
def test_a_student_can_work_out_every_answer(spec, features):
    document, frames, asked = walk(spec, features)
    assert asked and frames[0].question is None
    for _, frame in asked:
        question = frame.question
        assert len(set(question.choices)) == len(question.choices) > 1
        assert solve(frame, document)[0] == question.choices[question.answer], (frame.caption, question.givens)


@pytest.mark.parametrize("spec", ["axis-tree", "condense-voronoi", "edit-wilson", "edit-tomek", "knn:k=5"])
def test_copies_and_ties_among_z_scores_can_be_worked_out_too(spec):
    rng = np.random.default_rng(5)
    data = Dataset(rng.normal(0, 3, (30, 2)).round() + 0.0, rng.integers(0, 3, 30), ("A", "B", "C"), ("x", "y"))
    document = Document.of(data, standardise=True).with_pipeline([spec]).with_query((0, 0))
    timeline = drain(work_out(document)).run.timeline
    for before, frame in pairwise(map(timeline.frame, range(timeline.last + 1))):
        if question := frame.question:
            assert solve(practice.asking(before, frame, document), document)[0] == question.choices[question.answer]


@pytest.mark.parametrize(("spec", "features"), CASES)
def test_nothing_shown_gives_an_answer_away(spec, features):
    document, frames, asked = walk(spec, features)
    for before, frame in asked:
        question = frame.question
        assert frame.backdrop == Backdrop() and frame.line is None and frame.caption == question.text
        assert "Votes so far" not in before.caption
        if question.places is not None and features == 2:
            symbols = np.vstack([each.xy.reshape(-1, 2) for each in frame.marks if isinstance(each, Dots | Texts)])
            assert len({(symbols == place).all(axis=1).sum() for place in question.places}) == 1
        if named := re.match(r"(point|node|cluster) (\d+)", question.choices[question.answer]):
            assert not re.search(rf"{named[1]}s? (\d+ and )?{named[2]}\b", before.caption.lower())
            tables = [panel for panel in before.panels if isinstance(panel, Table)]
            assert named[2] not in [row[0].split()[-1] for table in tables for row in table.rows]
    if document.mode == "steps":
        for frame in (practice.unspoilt(each, document) for each in frames[:-1]):
            assert frame.backdrop == Backdrop() and not any(isinstance(panel, Gallery) for panel in frame.panels)
            assert not any(
                "error" in panel.y_label for panel in frame.panels if isinstance(panel, Chart) and "prune" not in spec
            )
            assert "exact best" not in [mark.name for mark in frame.marks]


def test_no_kind_of_question_always_has_the_same_answer():
    answers = defaultdict(list)
    for case in CASES:
        document, _, asked = walk(*case)
        for _, frame in asked:
            answers[solve(frame, document)[1]].append(frame.question.answer)
    assert not [kind for kind, each in answers.items() if len(each) > 5 and len(set(each)) == 1]


def test_a_committee_keeps_its_regions_unless_they_would_answer_the_query():
    document = document_for("axis-tree:trees=5,bootstrap=on").with_query(None)
    timeline = drain(work_out(document)).run.timeline
    frame = drain(timeline.full_frame(timeline.last - 1))
    shown = practice.unspoilt(frame, document)
    assert shown.backdrop == frame.backdrop != Backdrop() and [type(panel) for panel in shown.panels] == [Gallery]
