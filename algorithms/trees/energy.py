"""How bad a split is. Counts are shaped [class, ...]; lower energy is better."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array


def _gini(counts: Array, size: Array) -> Array:
    return size - (counts * counts).sum(axis=0) / size


def _entropy(counts: Array, size: Array) -> Array:
    return size * np.log2(size) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)


def _minority(counts: Array, size: Array) -> Array:
    return size - counts.max(axis=0)


def _twoing(sides: Array, sizes: Array) -> Array:
    total = sizes[0] + sizes[1]
    contrast = np.abs(sides[:, 0] / sizes[0] - sides[:, 1] / sizes[1]).sum(axis=0)
    return _gini(sides[:, 0] + sides[:, 1], total) - sizes[0] * sizes[1] / (2 * total) * contrast**2


# For each name: the energy of an unsplit node, and of a split given as counts shaped [class, side, ...].
Formula = Callable[[Array, Array], Array]
ENERGIES: dict[str, tuple[Formula, Formula]] = {
    "gini": (_gini, lambda sides, sizes: _gini(sides, sizes).sum(axis=0)),
    "information-gain": (_entropy, lambda sides, sizes: _entropy(sides, sizes).sum(axis=0)),
    "sum-minority": (_minority, lambda sides, sizes: _minority(sides, sizes).sum(axis=0)),
    "max-minority": (_minority, lambda sides, sizes: _minority(sides, sizes).max(axis=0)),
    "twoing": (_gini, _twoing),
}
DECIMALS = 8
"""Energies are rounded, so that splits that are equally good compare equal."""


@dataclass(frozen=True)
class Energy:
    name: str
    min_leaf: int = 1

    def unsplit(self, counts: Array) -> Array:
        return ENERGIES[self.name][0](counts, counts.sum(axis=0))

    def of(self, left: Array, total: Array) -> Array:
        """Infinite where a side is too small."""
        sides = np.empty((len(left), 2, *left.shape[1:]))
        sides[:, 0] = left
        np.subtract(total, sides[:, 0], out=sides[:, 1])
        sizes = sides.sum(axis=0)
        too_small = np.minimum(sizes[0], sizes[1]) < self.min_leaf
        energy = ENERGIES[self.name][1](sides, np.maximum(sizes, 1))
        return np.where(too_small, np.inf, np.rint(energy * 10.0**DECIMALS) / 10.0**DECIMALS + 0.0)
