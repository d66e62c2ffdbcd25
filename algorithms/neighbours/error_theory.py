"""The Bayes error, and what kNN's error tends to as the training set grows (Cover and Hart 1967)."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral

import numpy as np

from ..arrays import Array
from ..data.dataset import Sample
from ..data.densities import Mixture
from ..data.samples import parse_sample
from ..errors import InputError
from ..geometry import Grid

REACH = 6.5
"""Integration covers this many deviations round every centre."""
SIDE = 1400
BINS = 8192


@dataclass(frozen=True, eq=False)
class ConditionalError:
    """How the conditional Bayes error, 1 − max P(class | x), is distributed over x."""

    values: Array
    weights: Array
    nearest_error: float
    """What the error of 1-NN tends to, for any number of classes: the mean of 1 − Σ P(class | x)²."""

    @property
    def bayes_error(self) -> float:
        return float(self.values @ self.weights)

    def limits(self, k: int) -> tuple[float, float]:
        """For two classes, kNN's error and reject rate when ties are rejected and not counted as errors."""
        from scipy.special import bdtr

        rare = self.values
        outvoted, at_most_tied = bdtr((k - 1) // 2, k, rare), bdtr(k // 2, k, rare)
        error = rare * outvoted + (1 - rare) * (1 - at_most_tied)
        return float(error @ self.weights), float((at_most_tied - outvoted) @ self.weights)


def cover_hart_bound(bayes_error: float, classes: int) -> float:
    """The most that the error of 1-NN can tend to."""
    return bayes_error * (2 - classes * bayes_error / (classes - 1))


@lru_cache(maxsize=8)
def conditional_error(mixture: Mixture) -> ConditionalError:
    """By the midpoint rule, gathered into narrow bins that keep their own means."""
    centres, reach = np.reshape(mixture.centres, (-1, 2)), REACH * mixture.deviation
    (left, bottom), (right, top) = centres.min(axis=0) - reach, centres.max(axis=0) + reach
    grid, (weights, errors), nearest = Grid.over((left, right, bottom, top), (SIDE, SIDE)), np.zeros((2, BINS)), 0.0
    for masses in mixture.masses(grid):
        total = masses.sum(axis=0)
        wrong, divisor = total - masses.max(axis=0), np.maximum(total, np.finfo(float).tiny)
        bins = (wrong / divisor * BINS).astype(np.intp)
        weights += np.bincount(bins, total, BINS)
        errors += np.bincount(bins, wrong, BINS)
        nearest += (np.einsum("cp,cp->p", masses, total - masses) / divisor).sum()
    return ConditionalError(errors[weights > 0] / weights[weights > 0], weights[weights > 0], float(nearest))


def knn_limits(sample: str | Sample, k: int) -> tuple[float, float, float]:
    """The Bayes error, and kNN's limiting error and reject rate, for a two-class sample of known densities."""
    sample = parse_sample(sample) if isinstance(sample, str) else sample
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= 10**6:
        raise InputError(f"k must be a whole number from 1 to 1,000,000; got {k!r}")
    if sample.densities is None:
        raise InputError(f"{sample.name} has no known densities, so it has no limits to compute")
    if sample.class_count != 2:
        raise InputError(f"the limits hold for two classes; this sample has {sample.class_count}")
    distribution = conditional_error(sample.densities)
    return distribution.bayes_error, *distribution.limits(int(k))
