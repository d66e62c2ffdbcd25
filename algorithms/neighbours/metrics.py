"""Distances. Points are ranked by a key, which for the Euclidean metric is the squared distance."""

from math import inf, sqrt

from ..arrays import Array
from ..compiled import compiled_step

EUCLIDEAN, MANHATTAN, CHEBYSHEV = 2.0, 1.0, inf
METRICS = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN, "chebyshev": CHEBYSHEV}
"""Each is the Minkowski distance of this power."""


@compiled_step
def with_gap(key: float, gap: float, metric: float) -> float:
    """Adds one feature's difference to a key. Every ranking comes through here, so all of them round alike."""
    if metric == EUCLIDEAN:
        return key + gap * gap
    return key + abs(gap) if metric == MANHATTAN else max(key, abs(gap))


@compiled_step
def key_between(points: Array, row: int, query: Array, metric: float) -> float:
    key = 0.0
    for feature in range(len(query)):
        key = with_gap(key, points[row, feature] - query[feature], metric)
    return key


@compiled_step
def key_to_box(low: Array, high: Array, box: int, query: Array, metric: float) -> float:
    """No point in the box has a smaller key."""
    key = 0.0
    for feature in range(len(query)):
        key = with_gap(key, max(low[box, feature] - query[feature], query[feature] - high[box, feature], 0.0), metric)
    return key


@compiled_step
def distance_of(key: float, metric: float) -> float:
    return sqrt(key) if metric == EUCLIDEAN else key
