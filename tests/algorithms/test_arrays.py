import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from algorithms.arrays import smallest_of_runs


@given(st.lists(st.sampled_from([1, 2, 7, 128, 129, 3000]), min_size=1, max_size=30), st.integers(1, 200))
def test_the_smallest_of_runs_are_those_of_a_plain_sort(sizes, count):
    values = np.random.default_rng(count).integers(500, size=(2, sum(sizes))).astype(float)
    table = smallest_of_runs(values, np.array(sizes), count)
    for run, own in enumerate(np.split(values, np.cumsum(sizes)[:-1], axis=1)):
        expected = np.sort(own)[:, :count]
        assert np.array_equal(table[:, run, : expected.shape[1]], expected)
