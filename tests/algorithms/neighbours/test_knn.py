import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

import algorithms
from algorithms import TIE, TOO_FAR, Knn
from algorithms.data.slice import Slice
from algorithms.evaluation.scores import scores_of
from algorithms.geometry import Grid
from algorithms.maps.painting import ClassMap, ShareMap
from algorithms.model import fitting
from algorithms.story import Story
from algorithms.work import drain
from gui.document.sources import sample_data
from tests.oracles import FEATURES, cloud, clouds, leaders, pixel_centres, queries_for, ranked, slice_centres

METRICS = st.sampled_from(["euclidean", "manhattan", "chebyshev"])
WEIGHTS = st.sampled_from(["equal", "equal", "inverse", "inverse-square"])
TIES = st.sampled_from(["reject", "nearest", "random"])


@given(clouds(most=150, features=FEATURES), st.integers(1, 12), METRICS, TIES)
def test_neighbours_and_votes_follow_the_definition(data, k, metric, ties):
    points, labels = data
    queries = queries_for(points, 60)
    model = algorithms.fit(points, labels, Knn(k=k, metric=metric, ties=ties))
    for query, found, verdict in zip(queries, model.neighbours(queries), model.codes(queries), strict=True):
        assert found.tolist() == ranked(points, query, metric)[:k]
        top = leaders(labels[found].tolist())
        assert verdict in {"reject": top if len(top) == 1 else [TIE], "nearest": top[:1], "random": top}[ties]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_agrees_with_scikit_learn_where_there_are_no_ties(metric):
    (points, labels), queries = cloud(0, 500), cloud(1, 2000)[0]
    expected = KNeighborsClassifier(7, metric=metric).fit(points, labels).predict(queries)
    assert np.array_equal(algorithms.fit(points, labels, Knn(k=7, metric=metric)).codes(queries), expected)


@given(clouds(most=300), st.integers(1, 40), METRICS, TIES, st.sampled_from([None, 0, 0.5, 2]), st.integers(-7, 4))
def test_the_map_is_exact_at_any_zoom(data, k, metric, ties, limit, zoom):
    model = algorithms.fit(*data, Knn(k=k, metric=metric, ties=ties, reject_distance=limit))
    # At zoom 0 the pixel centres fall on whole and half numbers, where grid data ties exactly.
    extent = tuple(np.array([-8.125, 7.875, -6.125, 6.375]) * 10.0**zoom + (0.5 if zoom else 0))
    assert np.array_equal(model.decision_map(extent, (64, 50)).ravel(), model.codes(pixel_centres(extent, (64, 50))))


@pytest.mark.parametrize(
    ("count", "classes", "grid", "stage"),
    [
        (2000, 6, None, "knn:k=15"),
        (2000, 12, None, "knn:k=200"),
        (30_000, 2, None, "knn:k=1"),
        (30_000, 9, None, "knn:k=6,ties=nearest"),
        (30_000, 3, 40, "knn:k=4,metric=chebyshev"),
        (30_000, 3, 2, "knn:k=5,metric=manhattan"),
        (30_000, 2, 60, "knn:k=3"),
        (30_000, 20, 30, "knn:k=1,metric=manhattan"),
    ],
)
@pytest.mark.parametrize("reach", [0.2, 2, 6, 500])
def test_the_map_is_exact_for_large_data(count, classes, grid, stage, reach):
    model, reach = algorithms.fit(*cloud(0, count, classes, grid), stage), reach * (grid or 1)
    extent, size = (-reach, 1.3 * reach, -reach, reach), (150, 130)
    assert np.array_equal(model.decision_map(extent, size).ravel(), model.codes(pixel_centres(extent, size)))


def test_rejection_looks_at_the_nearest_point_and_is_strict():
    model = algorithms.fit([(0, 0), (100, 0), (200, 0)], "AAA", "knn:k=3,reject_distance=5")
    assert model.codes([(3, 4), (3, 4.001)]).tolist() == [0, TOO_FAR]


@pytest.mark.parametrize("names", ["AB", "ZB"])
def test_a_tie_is_named_and_renaming_changes_no_answer(names):
    rejecting, nearest = (
        algorithms.fit([(-1, 0), (2, 0)], names, f"knn:k=2,ties={rule}") for rule in ("reject", "nearest")
    )
    assert (rejecting.codes([(0, 0)])[0], nearest.codes([(0, 0)])[0]) == (TIE, 0)
    timeline = Story(rejecting).timeline((0, 0))
    last = timeline.frame(timeline.last)
    assert last.caption == f"{names[0]} and B tie with 1 vote each, so the query is rejected."
    assert last.panels[0].rows == (("0", "−1", "0", "1", names[0], "1", "0"), ("1", "2", "0", "2", "B", "1", "1"))


def test_random_ties_are_uniform_among_the_leaders_and_follow_the_seed():
    points, queries = [(0, 0)] * 7, cloud(0, 6000)[0]
    first, second = (algorithms.fit(points, "AABCCDD", f"knn:k=7,ties=random,seed={seed}") for seed in (0, 1))
    assert np.bincount(first.codes(queries)) / 6000 == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.02)
    assert (first.codes(queries) != second.codes(queries)).mean() == pytest.approx(2 / 3, abs=0.03)


def test_with_k_above_n_everyone_votes_and_a_note_says_so():
    model = algorithms.fit([(0, 0), (1, 0), (9, 9)], "AAB", "knn:k=50")
    assert model.codes([(9, 9)]).tolist() == [0]
    assert "all of them vote" in model.summary["notes"][0]


@given(clouds(most=120, least=2, features=FEATURES), st.integers(1, 6))
def test_leave_one_out_goes_by_row(data, k):
    points, labels = data
    verdicts = drain(algorithms.fit(points, labels, Knn(k=k, ties="nearest")).predictor.leave_one_out())
    for row, verdict in enumerate(verdicts):
        assert verdict == leaders([labels[other] for other in ranked(points, points[row]) if other != row][:k])[0]


@pytest.mark.parametrize(("standardise", "errors"), [(False, 53), (True, 28)])
def test_penguins(standardise, errors):
    """Counted in exact fractions. Plain doubles break one tie the other way, and give 29 in z-scores."""
    scores = drain(scores_of(drain(fitting(sample_data("penguins"), (Knn(k=1),), standardise))))
    assert (scores[1].name, scores[1].points, scores[1].errors) == ("leave-one-out", 342, errors)


@pytest.mark.parametrize("features", [1, 4, 16, 64])
@pytest.mark.parametrize(("ours", "theirs"), [("equal", "uniform"), ("inverse", "distance"), ("inverse-square", None)])
def test_weights_and_shares_agree_with_scikit_learn(features, ours, theirs):
    (points, labels), queries = cloud(0, 1500, 3, features=features), cloud(1, 300, features=features)[0]
    peer = KNeighborsClassifier(6, weights=theirs or (lambda distances: distances**-2.0)).fit(points, labels)
    model = algorithms.fit(points, labels, Knn(k=6, weights=ours))
    assert model.shares(queries) == pytest.approx(peer.predict_proba(queries))
    assert ours == "equal" or np.array_equal(model.predict(queries), peer.predict(queries))


def test_points_at_distance_zero_take_the_whole_vote_and_equal_weights_tie():
    model = algorithms.fit([[0], [0], [0], [0.01], [0.02]], "ABBAA", "knn:k=5,weights=inverse")
    assert model.shares([0])[0] == pytest.approx([1 / 3, 2 / 3])
    level = algorithms.fit([[0.1], [-0.2], [-0.3], [-0.6]], "ABBB", "knn:k=4,weights=inverse")
    assert level.codes([0]).tolist() == [TIE]  # 1/1 = 1/2 + 1/3 + 1/6


@given(clouds(most=200, features=(3, 5, 40)), st.integers(1, 12), METRICS, TIES, WEIGHTS, st.booleans(), st.booleans())
def test_maps_of_classes_and_shares_are_exact_on_any_slice(data, k, metric, ties, weights, standardise, is_principal):
    stage = Knn(k=k, metric=metric, ties=ties, weights=weights, reject_distance=None if k % 3 else 3)
    model, through = algorithms.fit(*data, stage, standardise=standardise), data[0][0]
    extent, size = (-8.125, 7.875, -6.125, 6.375), (64, 50)
    plane = (
        Slice.principal(model.data, standardise, through) if is_principal else Slice.along(model.data, (2, 0), through)
    )
    queries = plane.lift(pixel_centres(extent, size)) if is_principal else slice_centres(extent, size, (2, 0), through)
    classes, shares = (
        drain(kind(model.predictor, plane).paint(Grid.over(extent, size))) for kind in (ClassMap, ShareMap)
    )
    assert np.array_equal(classes.ravel(), model.codes(queries))
    assert np.array_equal(shares.ravel(), np.rint(100 * model.shares(queries).max(axis=1)))


@pytest.mark.parametrize("stage", ["knn:k=1", "knn:k=2,ties=nearest", "knn:k=1,metric=manhattan", "approximate"])
@pytest.mark.parametrize("extent", [(0, 2, -1e9, 1e9), (-1e17, 1e17, -1, 1), (1e15, 1e15 + 4, -1e-9, 1e-9)])
def test_the_map_is_exact_where_rounding_decides(stage, extent):
    model = algorithms.fit([(0, 0), (1, 0)], "AB", stage)
    assert np.array_equal(model.decision_map(extent, (64, 48)).ravel(), model.codes(pixel_centres(extent, (64, 48))))


@pytest.mark.parametrize("stage", ["knn", "approximate:k=3"])
@pytest.mark.parametrize("far", [1e12, 1e16, 1e20])
def test_the_map_is_exact_round_a_far_outlier(far, stage):
    points, labels = cloud(0, 2000)
    points[7, 0] = far
    model, extent = algorithms.fit(points, labels, stage), (-0.1 * far, 1.1 * far, -4, 4)
    assert np.array_equal(model.decision_map(extent, (90, 70)).ravel(), model.codes(pixel_centres(extent, (90, 70))))
