"""Distances. Points are ranked by a key, which for the Euclidean metric is the squared distance."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import circles, rectangles


@dataclass(frozen=True)
class Metric:
    power: float

    def term(self, difference: Array) -> Array:
        """One axis's part of the key."""
        return np.square(difference) if self.power == 2 else np.abs(difference)

    def join(self, across: Array, up: Array) -> Array:
        return np.maximum(across, up) if self.power == np.inf else across + up

    def key(self, first: Array, second: Array) -> Array:
        """Every ranking goes through `term` and `join`, so that all of them round alike."""
        return self.join(self.term(first[..., 0] - second[..., 0]), self.term(first[..., 1] - second[..., 1]))

    def length(self, key: Array) -> Array:
        return np.sqrt(key) if self.power == 2 else key

    def distance(self, first: Array, second: Array) -> Array:
        return self.length(self.key(first, second))

    def ball(self, centre: Array, radius: float) -> Array:
        if self.power == np.inf:
            return centre + rectangles(-radius, radius, -radius, radius)
        return circles(centre, radius) if self.power == 2 else circles(centre, radius, sides=4)


EUCLIDEAN = Metric(2)
METRICS = {"euclidean": EUCLIDEAN, "manhattan": Metric(1), "chebyshev": Metric(np.inf)}
