"""Where annealing starts: a node's points in their own z-scores, and the first line of each chain.

A line is its weights w and then a constant c. A point z goes left when w·z + c ≤ 0, and |w| = 1.
"""

from math import cos, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled
from ..randomness import mixed, uniform
from ..work import Progress, Work
from .chance import draws

SHRINKAGE = 0.3
ON_THE_LINE = 1e-9
"""A starting line is moved by this much, so that the points on it go left whatever the rounding."""
PRODUCTS_AT_ONCE = 200_000_000


class Scores(NamedTuple):
    """A node's points, class after class, in the features that vary among them."""

    values: Array
    """Shaped [coefficient, point]: the z-scores, and then a row of ones for the constant."""
    bounds: Array
    """Where the points of each class that is present begin, and where the last end."""
    features: Array
    means: Array
    deviations: Array

    def restored(self, line: Array, features: int) -> tuple[Array, float]:
        """A line as w·x ≤ t."""
        normal, weights = np.zeros(features), line[:-1] / self.deviations
        normal[self.features] = weights
        return normal, (weights * self.means).sum() - line[-1]


@compiled
def standardised(points: Array, labels: Array, members: Array, counts: Array, features: Array) -> tuple[Array, ...]:
    """The fields of Scores."""
    bounds, places, present = np.zeros(len(counts) + 1, np.int64), np.zeros(len(counts), np.int64), 0
    for label in range(len(counts)):
        if counts[label]:
            places[label], bounds[present + 1] = bounds[present], bounds[present] + counts[label]
            present += 1
    values = np.empty((len(features) + 1, len(members)))
    for point in members:
        for row, feature in enumerate(features):
            # Measured from a member, a constant feature is exactly zero, and not rounding noise.
            values[row, places[labels[point]]] = points[point, feature] - points[members[0], feature]
        places[labels[point]] += 1
    varying, means, deviations = np.zeros(len(features), np.int64), np.zeros(len(features)), np.zeros(len(features))
    kept = 0
    for row, feature in enumerate(features):
        total = squares = 0.0
        for value in values[row]:
            total += value
        mean = total / len(members)
        for value in values[row]:
            squares += (value - mean) ** 2
        deviation = sqrt(squares / len(members))
        if deviation > 0:
            varying[kept], means[kept], deviations[kept] = feature, points[members[0], feature] + mean, deviation
            for at in range(len(members)):
                values[kept, at] = (values[row, at] - mean) / deviation
            kept += 1
    for at in range(len(members)):
        values[kept, at] = 1.0
    return values[: kept + 1], bounds[: present + 1], varying[:kept], means[:kept], deviations[:kept]


@compiled
def random_starts(values: Array, key: np.uint64, chains: int) -> Array:
    """For one or two features: a random direction, through the midpoint of two random points."""
    lines, count = np.zeros((chains, len(values))), values.shape[1]
    for chain in range(chains):
        angle = 2 * pi * uniform(mixed(key, 3 * chain)) if len(values) == 3 else 0.0
        one, other = int(count * uniform(mixed(key, 3 * chain + 1))), int(count * uniform(mixed(key, 3 * chain + 2)))
        lines[chain, -1] = -ON_THE_LINE
        for row in range(len(values) - 1):
            lines[chain, row] = sin(angle) if row else cos(angle)
            lines[chain, -1] -= lines[chain, row] * (values[row, one] + values[row, other]) / 2
    return lines


def rivals(scores: Scores, key: np.uint64, chains: int) -> list[tuple[int, int | None]]:
    """For each chain: the class of a random point, and on alternate chains that of a point of another class.

    Classes are counted among those that are present. None stands for all the others.
    """
    bounds, pairs = scores.bounds, list[tuple[int, int | None]]()
    for chain, (one, other) in enumerate(draws(key, 2 * chains).reshape(-1, 2).tolist()):
        own = int(bounds.searchsorted(int(one * bounds[-1]), "right")) - 1
        size = bounds[own + 1] - bounds[own]
        point = int(other * (bounds[-1] - size))
        rival = int(bounds.searchsorted(point + size * (point >= bounds[own]), "right")) - 1
        pairs.append((own, rival if chain % 2 and len(bounds) > 3 else None))
    return pairs


def _discriminant(scores: Scores, own: int, rival: int | None) -> Work[Array]:
    """Solves (pooled covariance + 0.3·I)·w = the difference of the two means, and passes through their midpoint."""
    values, bounds = scores.values[:-1], scores.bounds
    groups = [values[:, bounds[own] : bounds[own + 1]]]
    if rival is None:
        groups.append(np.delete(values, slice(bounds[own], bounds[own + 1]), axis=1))
    else:
        groups.append(values[:, bounds[rival] : bounds[rival + 1]])
    means, scatter = [group.mean(axis=1) for group in groups], np.zeros((len(values), len(values)))
    for group, mean in zip(groups, means, strict=True):
        for first in range(0, group.shape[1], count := PRODUCTS_AT_ONCE // scatter.size):
            yield Progress()
            centred = group[:, first : first + count] - mean[:, None]
            scatter += centred @ centred.T
    pooled = scatter / sum(group.shape[1] for group in groups)
    weights = np.linalg.solve(pooled + SHRINKAGE * np.eye(len(values)), means[1] - means[0])
    length = np.linalg.norm(weights)
    weights = weights / length if length > 1e-9 else np.eye(len(values))[0]  # equal means suggest no direction
    return np.append(weights, -weights @ (means[0] + means[1]) / 2 - ON_THE_LINE)


def starting_lines(scores: Scores, key: np.uint64, chains: int) -> Work[Array]:
    """Shaped [chain, coefficient]. Among more than two features a random line is a poor start."""
    if len(scores.features) <= 2:
        return random_starts(scores.values, key, chains)
    pairs, lines = rivals(scores, key, chains), {}
    for pair in dict.fromkeys(pairs):
        lines[pair] = yield from _discriminant(scores, *pair)
    return np.array([lines[pair] for pair in pairs])
