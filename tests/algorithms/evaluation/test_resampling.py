from collections import Counter

import pytest

from algorithms.evaluation.stability import resample
from algorithms.pipeline import as_dataset


def test_a_bootstrap_sample_draws_every_point_equally_often():
    data = as_dataset([(x, 0) for x in range(5)], list("AABBB"))[0]
    samples = [resample(data, number, 0, True) for number in range(400)]
    assert all(each.data.points[:, 0].tolist() == each.rows.tolist() for each in samples)
    drawn = Counter(row for each in samples for row in each.rows.tolist())
    assert [drawn[row] for row in range(5)] == pytest.approx([400] * 5, abs=60)
