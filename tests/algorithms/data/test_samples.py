import numpy as np
import pytest
from scipy.stats import multivariate_normal

from algorithms.data.samples import SAMPLES, Bands, Checkerboard, Ripley, parse_sample


@pytest.mark.parametrize("name", SAMPLES)
def test_size_noise_and_seed(name):
    def drawn(settings):
        data = parse_sample(f"{name}:size=57,{settings}").dataset()
        return np.column_stack([data.points, data.labels])

    assert drawn("seed=1").shape == (57, 3)
    assert np.array_equal(drawn("seed=1"), drawn("seed=1"))
    assert not np.array_equal(drawn("seed=1"), drawn("seed=2"))
    assert not np.array_equal(drawn("noise=0.1"), drawn("noise=0.4"))
    data = SAMPLES[name]().dataset()
    assert not set(data.points[:, 0]) & set(data.held_out.points[:, 0])


def test_posteriors_are_those_of_the_densities():
    mixture, points = Ripley().densities, np.random.default_rng(0).normal(0, 0.5, (50, 2))
    densities = np.array(
        [sum(multivariate_normal(centre, 0.1732**2).pdf(points) for centre in each) for each in mixture.centres]
    )
    assert mixture.posteriors(*points.T) == pytest.approx(densities / densities.sum(axis=0))
    assert mixture.posteriors(np.array([1e4]), np.array([1e4])).ravel() == pytest.approx([0, 1])


def test_the_bands_and_the_board():
    cosine, sine = np.cos(np.pi / 6), np.sin(np.pi / 6)
    (x, y), labels = (data := Bands().dataset()).points.T, data.labels
    assert np.array_equal(labels, np.floor(5 * (x * cosine + y * sine) / (cosine + sine)) % 2)
    (x, y), labels = (data := Checkerboard().dataset()).points.T, data.labels
    assert np.array_equal(labels, (np.floor(4 * (x * cosine + y * sine)) + np.floor(4 * (y * cosine - x * sine))) % 2)
