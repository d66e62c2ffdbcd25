import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms import Approximate, BranchAndBound, KdTree
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.maps.painting import ClassMap, ShareMap
from algorithms.story import Story
from algorithms.work import drain
from tests.oracles import FEATURES, cloud, clouds, pixel_centres, queries_for, ranked


@given(
    clouds(most=150, features=FEATURES),
    st.integers(1, 8),
    st.integers(1, 20),
    st.sampled_from(["k-means", "ward"]),
    st.booleans(),
)
def test_the_exact_searches_equal_brute_force(data, k, leaf_size, clustering, collinear):
    flatten = np.arange(data[0].shape[1]) == 0 if collinear else 1
    points, queries = data[0] * flatten, queries_for(data[0]) * flatten
    for stage in (BranchAndBound(k=k, leaf_size=leaf_size, clustering=clustering), KdTree(k=k)):
        found = algorithms.fit(points / 10, data[1], stage).neighbours(queries / 10)
        assert found.tolist() == [ranked(points, query)[:k] for query in queries]


def test_branch_and_bound_needs_few_distances():
    model = algorithms.fit(*cloud(0, 1000, 1), "branch-and-bound")
    assert model.answers(cloud(1, 2000, 1)[0]).distances_computed.mean() <= 45


def test_the_steps_account_for_every_distance_and_their_inequalities_hold():
    model = algorithms.fit(*cloud(0, 1000), "branch-and-bound:k=3")
    timeline = Story(model).timeline((0.2, 0.1))
    captions = [timeline.frame(step).caption for step in range(timeline.starts[-1], timeline.last + 1)]
    to_means = sum(len(re.findall(r"\(cluster \d+\)", caption)) for caption in captions)
    to_points = sum(caption.startswith("Measure") for caption in captions)
    assert to_means + to_points == model.answers((0.2, 0.1)).distances_computed[0]
    tests = re.findall(r"= ([\d.]+) ([>≤]) B.*? = ([\d.]+), so", " ".join(each for each in captions if "∞" not in each))
    assert len(tests) > 5 and any("Rule 2" in caption for caption in captions)
    assert all((float(left) > float(right)) == (sign == ">") for left, sign, right in tests)


@given(clouds(most=150, features=FEATURES), st.integers(1, 8), st.integers(1, 12), st.sampled_from([0, 0.5, 2, 50]))
def test_approximate_search_keeps_its_guarantee(data, k, leaf_size, epsilon):
    points, queries = data[0], queries_for(data[0])
    model = algorithms.fit(*data, Approximate(k=k, leaf_size=leaf_size, epsilon=epsilon))
    for query, found in zip(queries, model.neighbours(queries), strict=True):
        exact, distances = ranked(points, query)[:k], np.linalg.norm(points - query, axis=1)
        assert len(set(found)) == len(exact)
        assert (distances[found] <= (1 + epsilon) * distances[exact] + 1e-12).all()
        assert epsilon or found.tolist() == exact


@given(clouds(most=200), st.integers(1, 6), st.integers(1, 12), st.sampled_from([0.1, 1, 20]), st.integers(0, 3))
def test_the_approximate_map_is_the_approximate_answer(data, k, leaf_size, epsilon, zoom):
    model = algorithms.fit(*data, Approximate(k=k, leaf_size=leaf_size, epsilon=epsilon))
    extent = tuple(np.array([-6.125, 5.875, -5.125, 4.875]) * 10**zoom)
    expected = model.answers(pixel_centres(extent, (48, 40))).labels
    assert np.array_equal(model.decision_map(extent, (48, 40)).ravel(), expected)


@given(
    clouds(most=400, features=(2, 3, 5, 40)),
    st.builds(
        Approximate,
        k=st.integers(1, 14),
        leaf_size=st.integers(1, 12),
        epsilon=st.sampled_from([0.05, 0.5, 1, 1000]),
        ties=st.sampled_from(["reject", "nearest", "random"]),
    ),
    st.sampled_from([0.125, 1, 16]),
    st.booleans(),
    st.booleans(),
)
def test_its_maps_of_classes_and_shares_are_exact_on_any_slice(data, stage, zoom, standardise, is_principal):
    model, through = algorithms.fit(*data, stage, standardise=standardise), data[0][0]
    plane = (
        Slice.principal(model.data, standardise, through) if is_principal else Slice.along(model.data, (1, 0), through)
    )
    extent, size = tuple(zoom * np.array([-4.53125, 4.53125, -2.03125, 2.03125])), (145, 65)  # pixels hit whole numbers
    queries = plane.lift(pixel_centres(extent, size))
    classes, shares = (
        drain(kind(model.predictor, plane).paint(Grid.over(extent, size))) for kind in (ClassMap, ShareMap)
    )
    assert np.array_equal(classes.ravel(), model.codes(queries))
    assert np.array_equal(shares.ravel(), np.rint(100 * model.shares(queries).max(axis=1)))


def test_a_pixel_can_be_won_from_a_leaf_that_lies_beyond_its_tile():
    model = algorithms.fit([(0, 0), (10, -10), (4, -21), (22, -3)], "ABCD", Approximate(leaf_size=1, epsilon=0.1))
    assert model.decision_map((-16, 16, -0.5, 0.5), (32, 1))[0].tolist() == [0] * 26 + [1] * 2 + [3] * 4


def test_its_map_of_many_features_asks_about_hardly_any_pixel(monkeypatch):
    model, asked = algorithms.fit(*cloud(0, 2000, 3, features=40), "approximate:k=3"), []
    monkeypatch.setattr(model.predictor, "codes", lambda queries: asked.append(len(queries)) or 0)
    assert len(np.unique(model.decision_map((-12, 12, -12, 12), (200, 200)))) > 1
    assert sum(asked) < 100


def test_a_larger_epsilon_costs_less_and_misses_more():
    data, queries = cloud(0, 1000, 1), cloud(1, 3000, 1)[0]
    answers = [algorithms.fit(*data, Approximate(epsilon=each)).answers(queries) for each in (0, 0.5, 2)]
    costs = [each.distances_computed.mean() for each in answers]
    misses = [(each.neighbours != answers[0].neighbours).mean() for each in answers]
    assert 16 > costs[0] > costs[1] > costs[2] and 0 == misses[0] < misses[1] < misses[2] < 0.12
