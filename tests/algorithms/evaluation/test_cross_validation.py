from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import algorithms
from algorithms import InputError, cross_validate
from algorithms.data.samples import parse_sample
from algorithms.evaluation.cross_validation import Folding, cross_validation
from algorithms.model import fitting
from algorithms.pipeline import as_dataset, as_pipeline
from algorithms.work import drain
from tests.oracles import cloud

POINTS, LABELS = cloud(0, 90, 2, features=4)
POINTS = POINTS * (1, 50, 0.1, 3)


@pytest.mark.parametrize("standardise", [False, True])
def test_answers_and_confusion_match_scikit_learn(standardise):
    result = cross_validate(POINTS, LABELS, "knn:k=3", folds=5, standardise=standardise)
    peer = make_pipeline(*[StandardScaler()] * standardise, KNeighborsClassifier(3))
    expected = cross_val_predict(peer, POINTS, LABELS, cv=PredefinedSplit(result.fold_of))
    assert np.array_equal(np.array(result.classes)[result.answers], expected)
    assert np.array_equal(result.confusion, confusion_matrix(LABELS, expected, labels=result.classes))
    assert (result.folds, result.points, result.errors, result.rejected) == (5, 90, (expected != LABELS).sum(), 0)


@pytest.mark.parametrize("folds", [90, 500])
def test_as_many_folds_as_points_is_leave_one_out(folds):
    result = cross_validate(POINTS, LABELS, "knn:k=1", folds=folds)
    expected = cross_val_predict(KNeighborsClassifier(1), POINTS, LABELS, cv=LeaveOneOut())
    assert np.array_equal(np.array(result.classes)[result.answers], expected)
    assert (result.folds, result.score.name) == (90, "leave-one-out")


@given(st.lists(st.integers(0, 4), min_size=2, max_size=60), st.integers(2, 12), st.integers(0, 9))
def test_folds_are_even_in_size_and_in_each_class(labels, folds, seed):
    data, _ = as_dataset(np.arange(len(labels))[:, None], labels)
    fold_of, count = Folding(folds=folds, seed=seed).of(data), min(folds, len(labels))
    for members in (slice(None), *(data.labels == label for label in range(len(data.classes)))):
        assert np.ptp(np.bincount(fold_of[members], minlength=count)) <= 1


def test_the_seed_alone_decides_the_folds():
    first, again, other = (cross_validate(POINTS, LABELS, seed=seed).fold_of for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_a_held_out_point_has_no_say_in_its_fold(name):
    data, pipeline = parse_sample("ripley:size=40").dataset(), as_pipeline([name])
    before = drain(cross_validation(data, pipeline, True, folds=3))
    points = data.points.copy()
    points[0] = (900.123, -4000)
    after = drain(cross_validation(replace(data, points=points), pipeline, True, folds=3))
    beside = np.flatnonzero(before.fold_of == before.fold_of[0])[1:]
    assert np.array_equal(before.answers[beside], after.answers[beside])


def test_a_fold_uses_true_densities_just_as_the_whole_pipeline_does():
    data, pipeline = parse_sample("ripley:size=80").dataset(), as_pipeline(["condense-bayes"])
    result = drain(cross_validation(data, pipeline, False, folds=2))
    rest = replace(data, points=data.points[result.fold_of == 1], labels=data.labels[result.fold_of == 1])
    expected = drain(fitting(rest, pipeline)).codes(data.points[result.fold_of == 0])
    assert np.array_equal(result.answers[result.fold_of == 0], expected)


def test_editing_cannot_flatter_random_labels():
    rng = np.random.default_rng(0)
    result = cross_validate(rng.random((600, 2)), rng.integers(0, 2, 600), "edit-wilson", "knn:k=1")
    assert 0.43 < result.errors / result.points < 0.57


def test_a_class_of_one_point_is_always_missed():
    result = cross_validate([[0], [1], [2], [3], [50]], "AAAAB", "knn:k=1")
    assert result.confusion.tolist() == [[4, 0], [1, 0]] and result.folds == 5


def test_rejections_are_counted_apart():
    result = cross_validate(POINTS, LABELS, "knn:k=2")
    assert result.rejected > 0
    assert result.confusion.sum() == 90 - result.rejected
    assert result.confusion.trace() == 90 - result.rejected - result.errors


@pytest.mark.parametrize(
    ("count", "more", "cause"),
    [(1, {}, "at least 2 points"), (9, {"folds": 1}, "folds must be"), (9, {"seed": -1}, "seed must be")],
)
def test_refusals_name_the_cause(count, more, cause):
    with pytest.raises(InputError, match=cause):
        cross_validate(POINTS[:count], LABELS[:count], **more)
