import numpy as np
import pytest

import algorithms
from algorithms import InputError
from tests.oracles import cloud, ranked


def test_classes_are_the_labels_as_given_in_order_of_appearance():
    model = algorithms.fit([(0, 0), (1, 0), (2, 0), (3, 0)], [100, 99, 100, -1], "knn:k=1")
    assert model.classes == [100, 99, -1]
    assert model.codes([(0.9, 0), (9, 0)]).tolist() == [1, 2]
    assert model.summary == {"points": 4, "classes": {"100": 2, "99": 1, "-1": 1}, "notes": []}


def test_predict_gives_the_labels_and_none_for_a_rejection():
    points = [(0, 0), (1, 1)]
    numbers = algorithms.fit(points, [1, 0], "knn:k=1").predict(points)
    assert numbers.tolist() == [1, 0] and numbers.dtype.kind == "i"
    wary = algorithms.fit(points, ["cat", "dog"], "knn:k=1,reject_distance=1")
    assert wary.predict(points).dtype.kind == "U"
    assert wary.predict([(1, 1), (9, 9)]).tolist() == ["dog", None]
    assert algorithms.fit(points, [(1, 2), "x"], "knn:k=1").predict(points).tolist() == [(1, 2), "x"]


@pytest.mark.parametrize("kind", [np.int8, np.uint64, bool])
def test_numbered_classes_keep_their_order_of_appearance(kind):
    labels = np.array([100, 0, 100, 3]).astype(kind) if kind is not np.int8 else np.array([100, -100, 100, 3], kind)
    model = algorithms.fit([0, 1, 2, 3], labels, "knn:k=1")
    assert model.classes == list(dict.fromkeys(labels.tolist()))
    assert model.predict([0, 1, 2, 3]).tolist() == labels.tolist()


def test_a_query_needs_a_number_for_each_feature():
    model = algorithms.fit(*cloud(0, 9, features=3))
    with pytest.raises(InputError, match="3 numbers, one for each feature"):
        model.predict([(1, 2)])
    with pytest.raises(InputError, match="two different features, numbered from 0 to 2"):
        model.decision_map((0, 1, 0, 1), (2, 2), axes=(1, 1))


def test_rows_refer_to_the_original_data_through_every_stage():
    points, labels = cloud(0, 200)
    edited = algorithms.fit(points, labels, "edit-wilson").kept
    condensed = edited[algorithms.fit(points[edited], labels[edited], "condense-hart").kept]
    model = algorithms.fit(points, labels, algorithms.Wilson(), algorithms.Hart(), "branch-and-bound:k=3")
    assert model.kept.tolist() == model.summary["kept"] == condensed.tolist()
    assert model.neighbours([(0.5, 0)]).tolist() == [ranked(points, (0.5, 0), among=condensed)[:3]]


def test_standardising_is_measuring_in_z_scores():
    points, labels = cloud(0, 100)
    points, queries = points * (1, 1000), cloud(1, 200)[0] * (1, 1000)
    mean, deviation = points.mean(axis=0), points.std(axis=0)
    by_hand = algorithms.fit((points - mean) / deviation, labels).codes((queries - mean) / deviation)
    assert np.array_equal(algorithms.fit(points, labels, standardise=True).codes(queries), by_hand)


@pytest.mark.parametrize(
    ("points", "labels", "stages", "message"),
    [
        ([(0, 0), (np.nan, 1)], "AB", (), "point 1 .* finite"),
        ([(0, 0, 0), (1, 2)], "AB", (), "all of one length"),
        (np.zeros((2, 1001)), "AB", (), "1,001 features; the limit is 1,000"),
        ([("a", "b")], "A", (), "list of numbers"),
        ([(0, 0)], "AB", (), "1 point but 2 labels"),
        ([(0, 0)], [np.nan], (), "NaN"),
        ([(x, 0) for x in range(21)], range(21), (), "21 classes; the limit is 20"),
        (np.zeros((200_001, 2)), [0] * 200_001, (), "limit is 200,000"),
        ([(0, 0)], "A", ("knn", "condense-hart"), "must be the last stage"),
        ([(0, 0)], "A", ("kmn",), "unknown stage 'kmn'; did you mean knn"),
        ([(0, 0)], "A", (3,), "a stage is a text"),
        (*cloud(0, 5001), ("branch-and-bound:clustering=ward",), "5,000 points.*k-means"),
        (*cloud(0, 3001), ("exact-oblique-tree",), "3,000 points.*annealed-tree"),
    ],
)
def test_bad_input_names_its_cause(points, labels, stages, message):
    with pytest.raises(InputError, match=message):
        algorithms.fit(points, list(labels), *stages)


def test_bad_queries_and_maps_are_refused():
    model = algorithms.fit([(0, 0)], ["A"], "axis-tree")
    with pytest.raises(InputError, match="the query is at"):
        model.codes([(np.inf, 0)])
    with pytest.raises(InputError, match="xmin < xmax"):
        model.decision_map((1, 0, 0, 1), (5, 5))
    with pytest.raises(InputError, match="positive sides"):
        model.decision_map((0, 1, 0, 1), (0, 5))
    with pytest.raises(InputError, match="does not use neighbours"):
        model.neighbours([(0, 0)])
