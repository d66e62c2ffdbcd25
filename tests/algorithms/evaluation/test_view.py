from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms import InputError
from algorithms.data.samples import parse_sample
from algorithms.data.slice import Slice
from algorithms.evaluation.cross_validation import cross_validation
from algorithms.evaluation.stability import boundary_of, resample
from algorithms.geometry import Grid
from algorithms.model import fitting
from algorithms.narration.frame import Dots, Lines
from algorithms.narration.timeline import Timeline
from algorithms.narration.view import Subject
from algorithms.narration.views.evaluate.view import EvaluateView
from algorithms.pipeline import as_dataset, as_pipeline
from algorithms.words import percent
from algorithms.work import drain, recording
from tests.algorithms.test_contract import AWKWARD

BLOBS = parse_sample("blobs:size=90").dataset()
PARTS = ["sweep", "confusion", "stability"]


def subject(data=BLOBS, stages="knn:k=2"):
    return Subject(data, False, Slice.along(data), as_pipeline(stages.split()))


def timeline_of(about, **settings):
    drain(recording(EvaluateView(**settings).steps(about), phases := [], []))
    return Timeline(phases)


def result(about, **settings):
    timeline = timeline_of(about, **settings)
    return drain(timeline.full_frame(timeline.last))


def test_the_chart_shows_errors_and_rejections_and_a_click_changes_only_its_parameter():
    frame = result(subject(stages="edit-tomek knn:k=2,metric=manhattan"))
    (chart,) = frame.panels
    curves = {mark.name: mark.xy for mark in chart.marks}
    score = drain(cross_validation(BLOBS, as_pipeline(["edit-tomek", "knn:k=2,metric=manhattan"]), False)).score
    assert curves["10-fold cross-validation"][1] == pytest.approx((2, 100 * score.error_rate))
    assert curves["wrong + rejected"][1] == pytest.approx((2, 100 * score.misses / 90))
    assert curves["best"][1] == curves["wrong + rejected"][:, 1].min() and curves["now"][0, 0] == 2
    assert f"your k = 2: {percent(score.error_rate)} wrong and {percent(score.reject_rate)} rejected" in frame.caption
    assert chart.dial.choose(6) == as_pipeline(["edit-tomek", "knn:k=7,metric=manhattan"])


def test_the_picture_does_not_wait_and_moving_along_the_curve_repeats_nothing():
    data = replace(BLOBS)
    first = timeline_of(subject(data)).frame(0)
    assert first.awaits and first.backdrop.classes
    drain(first.awaits[0].resolve())
    assert not timeline_of(subject(data, "knn:k=9")).frame(0).awaits
    assert timeline_of(subject(data, "knn:k=9,ties=nearest")).frame(0).awaits


def test_each_cell_lights_the_points_that_it_counts():
    (matrix,) = result(subject(), show="confusion").panels
    answers = drain(cross_validation(BLOBS, as_pipeline(["knn:k=2"]), False)).answers
    assert matrix.header == ("", "A", "B", "C", "rejected")
    for truth in range(3):
        for column, answer in enumerate((0, 1, 2, algorithms.TIE)):
            expected = BLOBS.points[(BLOBS.labels == truth) & (answers == answer)]
            text, marks = matrix.describe(truth, column)
            assert np.array_equal(marks[0].xy, expected)
            assert matrix.rows[truth][column + 1] == text.split()[0] == str(len(expected))


def test_the_folds_add_up_to_the_matrix():
    timeline = timeline_of(subject(), show="confusion", folds=3)
    frames = [drain(timeline.full_frame(step)) for step in range(4)]
    totals = [sum(int(cell) for row in frame.panels[0].rows for cell in row[1:]) for frame in frames]
    assert totals == [30, 60, 90, 90]
    assert (sum(~frame.focus for frame in frames[:3]) == 1).all()


def test_test_points_of_an_unknown_class_get_a_row():
    test, _ = as_dataset([(0, 1.7), (0, 1.8)], ["A", "Z"])
    (matrix,) = result(subject(replace(BLOBS, test=test), "knn:k=9"), show="confusion", error="fresh").panels
    assert (matrix.rows[0], matrix.rows[-1]) == (("A", "1", "0", "0"), ("(other)", "1", "0", "0"))
    assert matrix.describe(3, 0)[1][0].xy.tolist() == [[0, 1.8]]


def test_a_boundary_lies_on_the_bisectors():
    points = np.array([(0, 0), (2, 1), (0.3, 2)])
    model = algorithms.fit(points, "ABC", "knn:k=1")
    ends = drain(boundary_of(model.predictor, Slice.along(model.data), Grid.over((-1, 3, -1, 3), (40, 40))))
    distances = np.sort(np.linalg.norm(ends.reshape(-1, 1, 2) - points, axis=2), axis=1)
    gaps = distances[:, 1] - distances[:, 0]
    assert np.quantile(gaps, 0.97) < 0.007 and gaps.max() < 0.1
    assert 6 < np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum() < 8


@pytest.mark.parametrize("samples", ["auto", "bootstrap"])
def test_twenty_different_boundaries(samples):
    frame = result(subject(), show="stability", samples=samples)
    assert len({mark.xy.tobytes() for mark in frame.marks if isinstance(mark, Lines)}) == 20
    drawn = resample(BLOBS, 3, 0, samples == "bootstrap").data
    assert np.isin(drawn.points, BLOBS.points).all() == (samples == "bootstrap") and len(drawn) == 90
    step = timeline_of(subject(), show="stability", samples=samples).frame(3)
    differs = [drain(fitting(each, subject().pipeline)).codes(BLOBS.points) for each in (drawn, BLOBS)]
    assert percent(np.mean(differs[0] != differs[1])) in step.caption
    assert any(isinstance(mark, Dots) for mark in step.marks) == (samples == "auto")


@pytest.mark.parametrize("show", PARTS)
@pytest.mark.parametrize("name", [*AWKWARD, "1 feature", "5 features"])
def test_awkward_data(show, name):
    if name in AWKWARD:
        data, _ = as_dataset(AWKWARD[name][0], list(AWKWARD[name][1]))
    else:
        data = parse_sample(f"moons:size=30,features={name[0]}").dataset()
    timeline = timeline_of(subject(data), show=show)
    assert (timeline.last >= 0) == (len(data) > 1)
    for step in range(timeline.last + 1):
        frame = drain(timeline.full_frame(step))
        assert frame.caption.endswith(".") and not frame.awaits
        assert all(np.isfinite(mark.xy).all() for mark in frame.marks)


def test_settings_that_do_not_apply_are_refused_or_put_back():
    about = subject(replace(BLOBS, sample=None))
    with pytest.raises(InputError, match="sweep must be one of k, reject_distance; got 'depth'"):
        timeline_of(about, sweep="depth")
    with pytest.raises(InputError, match="needs a generated sample or test points"):
        timeline_of(about, error="fresh")
    assert EvaluateView(sweep="depth", last=9, error="fresh").suited_to(about) == EvaluateView()
    assert EvaluateView(sweep="size").suited_to(subject()).sweep == "sample.size"


def test_a_setting_that_is_off_is_drawn_as_a_level():
    frame = result(subject(stages="axis-tree"), sweep="max_depth")
    own = drain(cross_validation(BLOBS, as_pipeline(["axis-tree"]), False)).score
    (level,) = (mark for mark in frame.panels[0].marks if mark.name == "now (off)")
    assert level.xy[:, 1] == pytest.approx(100 * own.error_rate)
    assert f"your max_depth = off: {percent(own.error_rate)} wrong" in frame.caption
