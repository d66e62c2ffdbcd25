"""How bad a split is. A node's energy is its impurity times its number of points, and lower is better."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step

ENERGIES = ("gini", "information-gain", "sum-minority", "max-minority", "twoing")
GINI, ENTROPY, SUM_MINORITY, MAX_MINORITY, TWOING = range(5)
EQUAL = 5e-9
"""Energies this close differ only by rounding. The split that was tried first then wins."""


class Rules(NamedTuple):
    """What a split minimises, and where growing stops."""

    energy: int
    min_leaf: int
    max_depth: int
    """Negative for no limit."""
    count_bits: Array
    """c·log₂c for every count c, if entropy needs it."""


def rules_for(energy: str, points: int, min_leaf: int = 1, max_depth: int | None = None) -> Rules:
    kind = ENERGIES.index(energy)
    counts = np.arange(points + 1.0 if kind == ENTROPY else 0.0)
    return Rules(kind, min_leaf, -1 if max_depth is None else max_depth, counts * np.log2(np.maximum(counts, 1)))


@compiled_step
def gini(size: int, squares: int) -> float:
    """From the sum of the squares of the class counts."""
    return size - squares / size


@compiled_step
def node_energy(rules: Rules, counts: Array) -> float:
    size, squares, most, bits = 0, 0, 0, 0.0
    for label in range(len(counts)):
        count = counts[label]
        size, squares, most = size + count, squares + count * count, max(most, count)
        if rules.energy == ENTROPY:
            bits += rules.count_bits[count]
    if rules.energy == ENTROPY:
        return rules.count_bits[size] - bits
    if rules.energy in (SUM_MINORITY, MAX_MINORITY) or size == 0:
        return float(size - most)
    return gini(size, squares)


@compiled_step
def split_energy(rules: Rules, left: Array, right: Array) -> float:
    """From each side's class counts. It is infinite where a side is too small."""
    on_left = on_right = left_squares = right_squares = 0
    for label in range(len(left)):
        on_left, on_right = on_left + left[label], on_right + right[label]
        left_squares, right_squares = left_squares + left[label] ** 2, right_squares + right[label] ** 2
    if min(on_left, on_right) < rules.min_leaf:
        return np.inf
    if rules.energy == GINI:
        return gini(on_left, left_squares) + gini(on_right, right_squares)
    if rules.energy == TWOING:
        contrast, squares = 0.0, 0
        for label in range(len(left)):
            contrast += abs(left[label] / on_left - right[label] / on_right)
            squares += (left[label] + right[label]) ** 2
        size = on_left + on_right
        return gini(size, squares) - on_left * on_right / (2 * size) * contrast**2
    first, second = node_energy(rules, left), node_energy(rules, right)
    return max(first, second) if rules.energy == MAX_MINORITY else first + second
