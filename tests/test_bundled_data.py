import numpy as np
import pytest
from sklearn import datasets

from gui.document.sources import sample_data


@pytest.mark.parametrize(("name", "load"), [("iris-all", datasets.load_iris), ("wine", datasets.load_wine)])
def test_data_from_scikit_learn_is_whole(name, load):
    data, source = sample_data(name), load()
    assert np.array_equal(data.points, source.data)
    assert np.array_equal(data.labels, source.target)


@pytest.mark.parametrize(("name", "counts"), [("iris", [50, 50, 50]), ("penguins", [151, 123, 68])])
def test_the_two_feature_samples_are_columns_of_the_whole_ones(name, counts):
    narrow, whole = sample_data(name), sample_data(f"{name}-all")
    assert len(whole.features) == 4
    assert whole.counts.tolist() == counts
    assert np.array_equal(narrow.points, whole.points[:, [whole.features.index(each) for each in narrow.features]])
    assert (narrow.classes, narrow.labels.tolist()) == (whole.classes, whole.labels.tolist())
