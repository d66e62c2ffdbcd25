import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms import Approximate, BranchAndBound, KdTree
from algorithms.story import Story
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


def test_a_larger_epsilon_costs_less_and_misses_more():
    data, queries = cloud(0, 1000, 1), cloud(1, 3000, 1)[0]
    answers = [algorithms.fit(*data, Approximate(epsilon=each)).answers(queries) for each in (0, 0.5, 2)]
    costs = [each.distances_computed.mean() for each in answers]
    misses = [(each.neighbours != answers[0].neighbours).mean() for each in answers]
    assert 16 > costs[0] > costs[1] > costs[2] and 0 == misses[0] < misses[1] < misses[2] < 0.12
