import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

import algorithms
from algorithms import TIE, TOO_FAR, Knn
from algorithms.pipeline import fitting
from algorithms.work import drain
from gui.document.sources import sample_data
from tests.oracles import cloud, clouds, leaders, pixel_centres, ranked

METRICS = st.sampled_from(["euclidean", "manhattan", "chebyshev"])
TIES = st.sampled_from(["reject", "nearest", "random"])


@given(clouds(most=150), st.integers(1, 12), METRICS, TIES)
def test_neighbours_and_votes_follow_the_definition(data, k, metric, ties):
    points, labels = data
    queries = np.round(cloud(7, 60)[0] * 4) / 2
    model = algorithms.fit(points, labels, Knn(k=k, metric=metric, ties=ties))
    for query, found, verdict in zip(queries, model.neighbours(queries), model.predict(queries), strict=True):
        assert found.tolist() == ranked(points, query, metric)[:k]
        top = leaders(labels[found].tolist())
        assert verdict in {"reject": top if len(top) == 1 else [TIE], "nearest": top[:1], "random": top}[ties]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_agrees_with_scikit_learn_where_there_are_no_ties(metric):
    (points, labels), queries = cloud(0, 500), cloud(1, 2000)[0]
    expected = KNeighborsClassifier(7, metric=metric).fit(points, labels).predict(queries)
    assert np.array_equal(algorithms.fit(points, labels, Knn(k=7, metric=metric)).predict(queries), expected)


@given(clouds(most=300), st.integers(1, 40), METRICS, TIES, st.sampled_from([None, 0, 0.5, 2]), st.integers(-7, 4))
def test_the_map_is_exact_at_any_zoom(data, k, metric, ties, limit, zoom):
    model = algorithms.fit(*data, Knn(k=k, metric=metric, ties=ties, reject_distance=limit))
    # At zoom 0 the pixel centres fall on whole and half numbers, where grid data ties exactly.
    extent = tuple(np.array([-8.125, 7.875, -6.125, 6.375]) * 10.0**zoom + (0.5 if zoom else 0))
    assert np.array_equal(model.decision_map(extent, (64, 50)).ravel(), model.predict(pixel_centres(extent, (64, 50))))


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
    assert np.array_equal(model.decision_map(extent, size).ravel(), model.predict(pixel_centres(extent, size)))


def test_rejection_looks_at_the_nearest_point_and_is_strict():
    model = algorithms.fit([(0, 0), (100, 0), (200, 0)], "AAA", "knn:k=3,reject_distance=5")
    assert model.predict([(3, 4), (3, 4.001)]).tolist() == [0, TOO_FAR]


@pytest.mark.parametrize("names", ["AB", "ZB"])
def test_a_tie_is_named_and_renaming_changes_no_answer(names):
    rejecting, nearest = (
        algorithms.fit([(-1, 0), (2, 0)], names, f"knn:k=2,ties={rule}") for rule in ("reject", "nearest")
    )
    assert (rejecting.predict([(0, 0)])[0], nearest.predict([(0, 0)])[0]) == (TIE, 0)
    timeline = drain(rejecting.timeline((0, 0)))
    last = timeline.frame(timeline.last)
    assert last.caption == f"{names[0]} and B tie with 1 vote each, so the query is rejected."
    assert last.panels[0].rows == (("0", "−1", "0", "1", names[0], "1"), ("1", "2", "0", "2", "B", "1"))


def test_random_ties_are_uniform_among_the_leaders_and_follow_the_seed():
    points, queries = [(0, 0)] * 7, cloud(0, 6000)[0]
    first, second = (algorithms.fit(points, "AABCCDD", f"knn:k=7,ties=random,seed={seed}") for seed in (0, 1))
    assert np.bincount(first.predict(queries)) / 6000 == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.02)
    assert (first.predict(queries) != second.predict(queries)).mean() == pytest.approx(2 / 3, abs=0.03)


def test_with_k_above_n_everyone_votes_and_a_note_says_so():
    model = algorithms.fit([(0, 0), (1, 0), (9, 9)], "AAB", "knn:k=50")
    assert model.predict([(9, 9)]).tolist() == [0]
    assert "all of them vote" in model.summary["notes"][0]


@given(clouds(most=120, least=2), st.integers(1, 6))
def test_leave_one_out_goes_by_row(data, k):
    points, labels = data
    verdicts = drain(algorithms.fit(points, labels, Knn(k=k, ties="nearest")).predictor.leave_one_out())
    for row, verdict in enumerate(verdicts):
        assert verdict == leaders([labels[other] for other in ranked(points, points[row]) if other != row][:k])[0]


@pytest.mark.parametrize(("standardise", "errors"), [(False, 53), (True, 29)])
def test_penguins(standardise, errors):
    scores = drain(drain(fitting(sample_data("penguins"), (Knn(k=1),), standardise)).scores())
    assert (scores[1].name, scores[1].points, scores[1].errors) == ("leave-one-out", 342, errors)


@pytest.mark.parametrize(("unit", "is_explained"), [(10, True), (1, False), (2, False)])
def test_the_steps_say_when_rounding_breaks_a_tie(unit, is_explained):
    model = algorithms.fit([(1 / unit, 0), (3 / unit, 0)], "AB", "knn:k=1")
    timeline = drain(model.timeline(np.array([2 / unit, 0])))
    caption = timeline.frame(timeline.last).caption
    assert ("On paper, points 0 and 1 are equally near" in caption) is is_explained
    assert ("point 1 (B)" in caption) is is_explained
