from functools import partial

import numpy as np
import pytest
from scipy.integrate import simpson
from scipy.stats import multivariate_normal

from algorithms import InputError, knn_limits
from algorithms.data.samples import Blobs, Xor
from algorithms.neighbours.error_theory import conditional_error, cover_hart_bound

LIMITS = {
    1: (0.224800, 0),
    2: (0.112400, 0.224800),
    3: (0.191539, 0),
    4: (0.132185, 0.118708),
    5: (0.180185, 0),
    6: (0.140185, 0.080001),
    7: (0.174598, 0),
    8: (0.144486, 0.060223),
}


@pytest.mark.parametrize("k", LIMITS)
def test_limits_for_two_unit_gaussians(k):
    assert knn_limits("two-gaussians:distance=2", k) == pytest.approx((0.158655, *LIMITS[k]), abs=1e-5)


def test_the_bayes_error_of_ripleys_mixture():
    assert knn_limits("ripley", 1)[0] == pytest.approx(0.0893, abs=1e-4)


@pytest.mark.parametrize(
    ("sample", "k", "message"), [("moons", 1, "densities"), ("blobs", 1, "two classes"), ("xor", 0, "k must")]
)
def test_limits_are_refused_where_they_do_not_hold(sample, k, message):
    with pytest.raises(InputError, match=message):
        knn_limits(sample, k)


def scipy_mean(sample, of_posteriors):
    """Over x, by Simpson's rule on scipy's densities."""
    mixture = sample.densities
    reach = np.abs(mixture.centres).max() + 7 * mixture.deviation
    ticks = np.linspace(-reach, reach, 901)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    normal = partial(multivariate_normal.pdf, grid, cov=mixture.deviation**2)
    joint = np.array([np.mean([normal(centre) for centre in each], axis=0) for each in mixture.centres])
    total = joint.sum(axis=0)
    return simpson(simpson(of_posteriors(joint / total) * total, x=ticks), x=ticks) / len(joint)


@pytest.mark.parametrize("sample", [Xor(), Blobs(), Blobs(classes=7, noise=1.5)], ids=str)
def test_the_bayes_and_nearest_neighbour_errors_agree_with_scipy(sample):
    errors = conditional_error(sample.densities)
    assert errors.bayes_error == pytest.approx(scipy_mean(sample, lambda p: 1 - p.max(axis=0)), abs=5e-5)
    assert errors.nearest_error == pytest.approx(scipy_mean(sample, lambda p: 1 - (p**2).sum(axis=0)), abs=1e-6)
    assert errors.bayes_error < errors.nearest_error < cover_hart_bound(errors.bayes_error, sample.class_count)


def test_the_cover_hart_bound():
    assert cover_hart_bound(0.158655, 2) == pytest.approx(0.266968, abs=1e-6)
    assert cover_hart_bound(2 / 3, 3) == pytest.approx(2 / 3)
