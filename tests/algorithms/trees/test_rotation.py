import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import InputError, rotation_between
from algorithms.trees.rotation import SCHEDULES, pairs_of, turning, uniform_rotations


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_worked_example(schedule):
    assert rotation_between((3, 4), (0, 1), schedule) == pytest.approx(np.array([[0.8, -0.6], [0.6, 0.8]]))


@given(st.integers(2, 40), st.integers(0, 999), st.sampled_from(SCHEDULES), st.sampled_from([1e-300, 1, 1e300]))
def test_it_is_a_rotation_that_turns_x_towards_y(size, seed, schedule, scale):
    x, y = np.round(np.random.default_rng(seed).normal(size=(2, size)))
    x[seed % size], y[-1] = -1, 2
    matrix = rotation_between(x * scale, y, schedule)
    assert matrix @ matrix.T == pytest.approx(np.eye(size), abs=1e-12)
    assert np.linalg.det(matrix) == pytest.approx(1, abs=1e-12)
    assert matrix @ x / np.linalg.norm(x) == pytest.approx(y / np.linalg.norm(y), abs=1e-12)


def test_the_schedules():
    def pairs(schedule):
        return [list(zip(*each, strict=True)) for each in pairs_of(5, schedule)]

    assert pairs("pairwise") == [[(0, 1), (2, 3)], [(0, 2)], [(0, 4)]]
    assert pairs("sequential") == [[(3, 4)], [(2, 3)], [(1, 2)], [(0, 1)]]


@pytest.mark.parametrize(
    ("size", "schedule", "moments"),
    [(2, "pairwise", (0, 2)), (3, "sequential", (0.63, 2)), (4, "pairwise", (0, 3.6)), (8, "sequential", (4.65, 22.8))],
)
def test_two_vectors_are_biased_above_two_dimensions_and_the_uniform_construction_is_not(size, schedule, moments):
    rng = np.random.default_rng(0)
    for matrices, expected in (
        (turning(*rng.normal(size=(2, 20_000, size)), schedule), moments),
        (uniform_rotations(20_000, size, schedule, rng), (0, 2 if size == 2 else 1)),
    ):
        traces = np.trace(matrices, axis1=1, axis2=2)
        assert (traces.mean(), (traces**2).mean()) == pytest.approx(expected, abs=0.06, rel=0.03)


@pytest.mark.parametrize(
    "bad", [((0, 0), (1, 0)), ((1,), (1,)), ((1, np.nan), (1, 0)), ((1, 2), (1, 2, 3)), ((1, 0), (0, 1), "odd")]
)
def test_bad_vectors_are_refused(bad):
    with pytest.raises(InputError):
        rotation_between(*bad)
