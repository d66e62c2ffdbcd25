from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KNeighborsClassifier

import algorithms
from algorithms.data.samples import parse_sample
from algorithms.evaluation.answering import answers_of
from algorithms.evaluation.cross_validation import Folding, cross_validation
from algorithms.evaluation.scores import score
from algorithms.evaluation.sweep import knobs_of, sweep
from algorithms.model import fitting
from algorithms.pipeline import as_pipeline
from algorithms.work import drain

DATA = parse_sample("ripley:size=100").dataset()


def swept(stages, name, values, folding=None, data=DATA):
    pipeline = as_pipeline(stages.split())
    return drain(sweep(data, pipeline, False, knobs_of(pipeline, data.sample)[name], values, folding))


def test_a_sweep_of_k_matches_scikit_learn():
    ks, peer = [1, 3, 5, 9, 21], KNeighborsClassifier()
    curve, split = swept("knn", "k", ks, Folding()), PredefinedSplit(Folding().of(DATA))
    _, held_out = validation_curve(peer, DATA.points, DATA.labels, param_name="n_neighbors", param_range=ks, cv=split)
    assert [1 - each.error_rate for each in curve.unseen] == pytest.approx(held_out.mean(axis=1))
    own = [KNeighborsClassifier(k).fit(DATA.points, DATA.labels).score(DATA.points, DATA.labels) for k in ks]
    assert [1 - each.error_rate for each in curve.training] == pytest.approx(own)


@pytest.mark.parametrize(
    "stages",
    [
        "knn:ties=random,metric=manhattan",
        "knn:weights=inverse,reject_distance=0.1",
        "edit-wilson kd-tree",
        "branch-and-bound",
        "approximate:epsilon=4",
    ],
)
def test_sharing_one_search_changes_no_answer(stages):
    *reducers, last = as_pipeline(stages.split())
    pipelines, queries = [(*reducers, replace(last, k=k)) for k in (4, 1, 200, 2)], DATA.held_out.points[:300]
    expected = [drain(fitting(DATA, pipeline, True)).codes(queries) for pipeline in pipelines]
    assert np.array_equal(drain(answers_of(DATA, pipelines, True, queries)), expected)


def test_an_earlier_stage_is_swept_inside_the_folds():
    curve = swept("edit-wilson knn:k=1", "1.k", [1, 7], Folding(folds=4))
    for k, found in zip((1, 7), curve.unseen, strict=True):
        pipeline = as_pipeline([f"edit-wilson:k={k}", "knn:k=1"])
        assert found == drain(cross_validation(DATA, pipeline, False, 4)).score


def test_a_sample_is_drawn_again_for_each_value():
    curve, noisy = swept("knn", "sample.features", [2, 30]), replace(DATA.sample, features=30).dataset()
    assert curve.unseen[1] == drain(score(drain(fitting(noisy, as_pipeline([]))).predictor, noisy.held_out))
    assert curve.unseen[1].error_rate > curve.unseen[0].error_rate + 0.05


def test_values_that_a_method_refuses_are_left_out():
    assert swept("exact-oblique-tree", "sample.features", [2, 3]).values == (2,)


def test_abstaining_does_not_win():
    curve = swept("knn", "reject_distance", [0, 2], Folding())
    assert (curve.unseen[0].errors, curve.unseen[0].rejected, curve.best) == (0, 100, 1)


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_every_usual_range_is_allowed_and_not_too_long(name):
    pipeline = as_pipeline([name])
    for knob in knobs_of(pipeline, DATA.sample).values():
        values = knob.values(None, None, knob.value(pipeline, DATA.sample))
        assert 2 <= len(values) <= 41 and list(values) == sorted(set(values))
        assert [knob.parameter.convert(value) for value in values] == list(values)


def test_ranges():
    knobs = knobs_of(as_pipeline(["knn"]), None)
    assert knobs["k"].values(None, None, 5) == tuple(range(1, 31))
    assert knobs["k"].values(None, None, 35)[-1] == 35
    assert knobs["k"].values(4, -7, 5) == (1, 2, 3, 4)
    assert knobs["k"].values(3, 3, 5) == (3,)
    assert knobs["reject_distance"].values(None, None, None)[:4] == (0, 0.1, 0.2, 0.3)
