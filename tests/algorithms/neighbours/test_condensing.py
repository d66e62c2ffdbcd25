from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import algorithms
from algorithms.data.samples import TwoGaussians, directions
from algorithms.model import fitting
from algorithms.work import drain
from tests import oracles
from tests.oracles import FEATURES, cloud, clouds


@given(clouds(features=FEATURES))
def test_hart_follows_the_definition(data):
    assert algorithms.fit(*data, "condense-hart").kept.tolist() == oracles.hart(*data)


def test_hart_condenses_every_class_and_stays_consistent():
    labels = np.repeat([0, 1, 2], 10)
    points = cloud(0, 30, 1)[0] + np.outer(labels, (30, 5))
    model = algorithms.fit(points, labels, "condense-hart")
    assert np.bincount(labels[model.kept]).max() < 4
    assert np.array_equal(model.codes(points), labels)


def test_hart_says_when_coincident_points_make_consistency_impossible():
    assert "coincide" in algorithms.fit([(1, 1)] * 4, "ABAB", "condense-hart").summary["notes"][0]


@settings(max_examples=25)
@given(clouds(most=110, least=16, features=FEATURES), st.sampled_from([1, 5, 15]))
def test_bayes_condensing_follows_the_definition(data, k):
    points, labels = data
    posteriors = np.zeros((labels.max() + 1, len(points)))
    for row, point in enumerate(points):
        voters = [row, *(other for other in oracles.ranked(points, point) if other != row)][:k]
        posteriors[:, row] = np.bincount(labels[voters], minlength=len(posteriors)) / k
    expected = oracles.bayes_condensed(points, labels, points, posteriors)
    assert algorithms.fit(points, labels, f"condense-bayes:k_ref={k}").kept.tolist() == expected


def test_with_true_posteriors_no_risk_rises_and_nothing_more_can_go():
    sample = TwoGaussians(size=200)
    data, probes = sample.dataset(), sample.draw(2000, "probes")[0]
    kept = set(drain(fitting(data, (algorithms.BayesCondensing(),))).kept.tolist())
    second = 1 / (1 + np.exp(-2 * probes[:, 0]))

    def risks(among):
        return oracles.risks(data.points, data.labels, probes, np.array([1 - second, second]), among)

    assert len(kept) < 40 and (risks(kept) <= risks(range(200)) + 1e-9).all()
    assert all((risks(kept - {row}) > risks(kept) + 1e-12).any() for row in kept)


@given(clouds(most=150, features=(1, 2, 2, 3, 4)), st.sampled_from([0, 1e6]))
def test_voronoi_condensing_changes_no_prediction(data, offset):
    points, queries = data[0] + offset, cloud(1, 500, features=data[0].shape[1])[0] * 5 + offset
    before, after = (algorithms.fit(points, data[1], stage) for stage in ("knn:k=1", "condense-voronoi"))
    assert np.array_equal(before.codes(queries), after.codes(queries))
    assert set(algorithms.fit(points, data[1], "condense-voronoi:graph=gabriel").kept) <= set(after.kept)


@pytest.mark.parametrize("far", [1e4, 1e6, 1e7, 1e8, 1e10, 1e14])
@pytest.mark.parametrize("outliers", [[(1, 1)], [(1, 0), (-1, 1), (0, -1)]])
def test_voronoi_condensing_survives_far_outliers(far, outliers):
    points, labels = cloud(0, 400)
    points[: len(outliers)] = np.multiply(outliers, far)
    queries = cloud(1, 4000)[0] * 2
    before, after = (algorithms.fit(points, labels, stage) for stage in ("knn:k=1", "condense-voronoi"))
    assert np.array_equal(before.codes(queries), after.codes(queries))


@pytest.mark.parametrize("shape", ["rows", "ring"])
def test_voronoi_condensing_of_many_points_on_a_circle_or_two_lines(shape):
    turns = np.arange(6000)
    points = np.c_[turns // 2, turns % 2] / 3000 if shape == "rows" else directions(turns * np.pi / 3000)
    labels, queries = turns // 700 % 2, cloud(1, 3000)[0]
    before, after = (algorithms.fit(points, labels, stage) for stage in ("knn:k=1", "condense-voronoi"))
    assert np.array_equal(before.codes(queries), after.codes(queries)) and len(after.kept) < 6000


def test_voronoi_condensing_refuses_many_features_and_names_the_alternative():
    with pytest.raises(algorithms.InputError, match=r"5 features.*condense-hart"):
        algorithms.fit(*cloud(0, 30, features=5), "condense-voronoi")


def test_gabriel_follows_the_definition():
    points, labels = cloud(0, 60, 3)
    squared = ((points[:, None] - points) ** 2).sum(axis=2)
    edges = [(a, b) for a, b in combinations(range(60), 2) if not (squared[a] + squared[b] < squared[a, b]).any()]
    expected = sorted({end for a, b in edges if labels[a] != labels[b] for end in (a, b)})
    assert algorithms.fit(points, labels, "condense-voronoi:graph=gabriel").kept.tolist() == expected


@pytest.mark.parametrize("stage", ["condense-hart", "condense-bayes", "condense-voronoi"])
def test_one_class_keeps_one_point(stage):
    assert len(algorithms.fit(*cloud(0, 40, 1), stage).kept) == 1
