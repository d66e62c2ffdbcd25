"""The best cut across given directions, for every node of a level."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, first_minima
from ..work import Progress, Work
from .energy import Energy
from .growing import Level, Splits, midway


def scan(level: Level, normals: Array, energy: Energy, order: Array | None = None) -> tuple[Array, Array]:
    """Each node's projections in order, and the energy of cutting just after each. `order` saves sorting them."""
    along = level.projected(normals)
    order = np.argsort(along) if order is None else order
    order = order.take(np.argsort(level.owner.astype(np.min_scalar_type(len(level))).take(order), kind="stable"))
    along = along.take(order)
    left = (level.labels.take(order) == np.arange(level.classes)[:, None]).astype(np.int32)
    left[:, level.starts[1:]] -= level.counts[:, :-1]
    energies = energy.of(left.cumsum(axis=1, out=left), np.repeat(level.counts, level.sizes, axis=1))
    np.putmask(energies[:-1], along[1:] == along[:-1], np.inf)
    return along, energies


def best_along(
    level: Level, directions: Array, energy: Energy, orders: Sequence[Array | None] = (None, None)
) -> Splits:
    """The best cut across either of two directions, shaped [direction, axis, node]. The first wins a tie."""
    options = []
    for normals, order in zip(directions, orders, strict=True):
        along, energies = scan(level, normals, energy, order)
        best = first_minima(energies, level.starts, level.sizes)
        options.append((energies[best], midway(along[best], along.take(best + 1, mode="clip"))))
    energies, thresholds = np.swapaxes(options, 0, 1)
    chosen, nodes = energies.argmin(axis=0), np.arange(len(level))
    return Splits(directions[chosen, :, nodes].T, thresholds[chosen, nodes], energies[chosen, nodes])


class FixedDirections:
    """Where a tree keeps its two directions throughout, its points are sorted once, at the root."""

    def __init__(self, directions: Array, energy: Energy) -> None:
        """Directions are shaped [direction, axis, tree]."""
        self.directions, self.energy = directions, energy
        self._at_roots: list[Array] = []

    def find(self, level: Level) -> Work[Splits]:
        yield Progress()
        directions = self.directions.take(level.trees, axis=2)
        if level.depth == 0:
            self._at_roots = [np.argsort(level.projected(normals)) for normals in directions]
        places = np.full(len(self._at_roots[0]), -1)
        places[level.origins] = np.arange(len(level.origins))
        orders = (places.take(order) for order in self._at_roots)
        return best_along(level, directions, self.energy, [order.compress(order >= 0) for order in orders])


def axis_directions(count: int) -> Array:
    return np.repeat(np.eye(2)[:, :, None], count, axis=2)


def or_axis_splits(level: Level, splits: Splits, energy: Energy) -> Splits:
    """Where a search found no line, the best axis-parallel one."""
    failed = np.flatnonzero(np.isinf(splits.energies))
    if not len(failed):
        return splits
    return splits.replaced(failed, best_along(level.pick(failed), axis_directions(len(failed)), energy))
