"""Decimals behave as they do on paper, in any unit."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import algorithms
from algorithms.evaluation.scores import scores_of
from algorithms.story import Story
from algorithms.work import drain
from tests.calculator import check
from tests.oracles import FEATURES, cloud, pixel_centres

PIPELINES = [
    *(name for name in algorithms.STAGES if name != "reference"),  # scikit-learn's penalties depend on the unit
    "knn:k=2,ties=random",
    "knn:k=4,weights=inverse",
    "knn:k=3,metric=manhattan",
    "axis-tree:prune=cv,energy=information-gain",
    "rotation-tree:angle=45",
    "rotation-tree:rotate=node,trees=3",
]


def typed(counts, power, offset=0):
    """Whole numbers of some decimal unit, as if read from a file."""
    return np.vectorize(lambda count: float(f"{int(count) + offset}e{power}"))(counts)


def test_four_evenly_spaced_points_in_tenths():
    points = [(0.1, 0), (0.2, 0), (0.3, 0), (0.4, 0)]
    assert algorithms.fit(points, "AABB", "edit-tomek").kept.tolist() == [0, 1, 2, 3]
    assert algorithms.fit(points, "AABB", "condense-hart").kept.tolist() == [0, 2]
    assert drain(scores_of(algorithms.fit(points, "AABB", "knn:k=1")))[1].errors == 1


def test_a_query_exactly_at_the_reject_distance_is_answered():
    model = algorithms.fit([(0.1, 0), (5, 0)], "AB", "knn:k=1,reject_distance=0.3")
    assert model.predict([(0.4, 0), (0.28, 0.24), (0.4001, 0)]).tolist() == ["A", "A", None]


def test_typed_points_tie_among_points_with_every_digit():
    points = np.vstack([[(10.1, 0), (10.3, 0)], cloud(0, 50)[0]])
    for order in ([0, 1], [1, 0]):
        points[:2] = points[order]
        assert algorithms.fit(points, [0] * 52, "knn:k=2").neighbours((10.2, 0)).tolist() == [[0, 1]]


@given(st.integers(0, 10**6), st.integers(-9, 5), st.sampled_from([0, 2019, 10**9]), st.sampled_from(FEATURES))
def test_neighbours_are_ranked_as_in_exact_arithmetic(seed, power, offset, features):
    counts, labels = cloud(seed, 40, grid=3, features=features)
    queries = np.round(cloud(seed + 1, 10, features=features)[0] * 6) * 5
    model = algorithms.fit(typed(counts, power, offset), labels, "knn:k=40")
    for query, found in zip(queries, model.neighbours(typed(queries, power - 1, 10 * offset)), strict=True):
        keys = [
            sum((int(a) - Fraction(int(b), 10)) ** 2 for a, b in zip(point, query, strict=True)) for point in counts
        ]
        assert found.tolist() == sorted(range(40), key=keys.__getitem__)


@given(st.integers(0, 10**6), st.integers(-6, 3))
def test_mirror_images_tie_in_z_scores(seed, power):
    counts = np.vstack([[(7, 1), (1, 5), (7, 5), (1, 1)], cloud(seed, 9, grid=3)[0] * (1, 7) + 60])
    model = algorithms.fit(typed(counts, power), [0] * 13, "knn:k=4", standardise=True)
    assert model.neighbours(typed((4, 3), power)).tolist() == [[0, 1, 2, 3]]


@pytest.mark.parametrize("pipeline", PIPELINES)
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([-7, -3, -1, 2]), st.booleans())
def test_no_answer_depends_on_the_unit(pipeline, seed, power, standardise):
    (counts, labels), queries = cloud(seed, 40, 3, grid=2), np.round(cloud(seed + 1, 60)[0] * 4) * 5
    whole, decimal = (algorithms.fit(typed(counts, at), labels, pipeline, standardise=standardise) for at in (0, power))
    assert whole.summary == decimal.summary
    assert np.array_equal(whole.codes(typed(queries, -1)), decimal.codes(typed(queries, power - 1)))
    extent = tuple(np.array([-4.125, 3.875, -3.125, 2.875]) * 10.0**power)
    assert np.array_equal(
        decimal.decision_map(extent, (32, 24)).ravel(), decimal.codes(pixel_centres(extent, (32, 24)))
    )


@pytest.mark.parametrize(
    "pipeline", [*PIPELINES, "branch-and-bound:k=2,leaf_size=3", "approximate:leaf_size=2,epsilon=1"]
)
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([(0, 0), (-1, 0), (-1, 20190), (-5, 10**9)]), st.sampled_from([2, 1e6]))
def test_every_caption_is_true_as_printed(pipeline, seed, unit, grid):
    counts, labels = cloud(seed, 21, 3, grid)
    timeline = Story(algorithms.fit(typed(counts[1:], *unit), labels[1:], pipeline)).timeline(typed(counts[0], *unit))
    claims = sum(check(timeline.frame(step).caption) for step in range(min(timeline.last + 1, 150)))
    assert claims or not pipeline.startswith(("kd-tree", "branch-and-bound:"))


@pytest.mark.parametrize(
    "caption",
    [
        "q has x = 0.4 > 0.4: go right.",
        "Rule 1: d(q, M) = 2 > B + r = 1 + 0.51 = 1.5, so it is skipped.",
        "Rule 2: |d(q, M) − d(x, M)| = |1.234 − 1.2| = 0.03412 > B = 0.01, so it is skipped.",
        "The nearest point is 0.3 away, beyond the limit of 0.3.",
        "Its distance from q is 1 > B/(1+ε) = 1.5/1.5 = 1. Stop.",
    ],
)
def test_the_calculator_catches_false_working(caption):
    with pytest.raises(AssertionError):
        check(caption)
