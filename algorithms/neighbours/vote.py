"""From a query's neighbours to its class."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..data.units import Units, drawn_at
from ..randomness import mixed, uniform
from ..stage import TIE, TOO_FAR
from .best import Best, of_query
from .metrics import distance_of

TIE_RULES = ("reject", "nearest", "random")
REJECT, NEAREST, RANDOM = range(3)
WEIGHTS = ("equal", "inverse", "inverse-square")
"""A vote weighs 1/d to the power of its place in this list."""
LEVEL = 1 - 1e-12
"""Sums of weights that are equal on paper differ by less than this."""


class Rule(NamedTuple):
    ties: int
    power: int
    metric: float
    limit: float
    """Reject a query whose nearest point is farther than this."""
    seed: int


@compiled_step
def weight_of(rule: Rule, best: Best, rank: int) -> float:
    """Beside the nearest point's weight. Points at distance zero take the whole vote."""
    if rule.power == 0 or best.keys[rank] == best.keys[0]:
        return 1.0
    ratio = distance_of(best.keys[0] / best.keys[rank], rule.metric)
    return ratio if rule.power == 1 else ratio * ratio


@compiled_step
def count_votes(rule: Rule, labels: Array, best: Best, votes: Array) -> float:
    """Fills in each class's votes, and returns the most that any has."""
    for label in range(len(votes)):
        votes[label] = 0
    most = 0.0
    for rank in range(len(best.rows)):
        label = labels[best.rows[rank]]
        votes[label] += weight_of(rule, best, rank)
        most = max(most, votes[label])
    return most


@compiled_step
def classify(rule: Rule, labels: Array, best: Best, votes: Array, units: Units, query: Array) -> int:
    """The k nearest vote. `query` is in the user's coordinates."""
    top = count_votes(rule, labels, best, votes) * LEVEL
    if distance_of(best.keys[0], rule.metric) > rule.limit:
        return TOO_FAR
    leaders = 0
    for label in range(len(votes)):
        leaders += votes[label] >= top
    if leaders > 1 and rule.ties == REJECT:
        return TIE
    if leaders > 1 and rule.ties == RANDOM:
        return _draw(rule.seed, units, query, votes, top, leaders)
    rank = 0
    while votes[labels[best.rows[rank]]] < top:  # the one leader, or the leader with the nearest point
        rank += 1
    return labels[best.rows[rank]]


@compiled_step
def _draw(seed: int, units: Units, query: Array, votes: Array, top: float, leaders: int) -> int:
    """It depends only on the seed and the query, so a batch, a single query and the map agree."""
    state = mixed(np.uint64(0), seed)
    for feature in range(len(query)):
        state = mixed(state, np.float64(drawn_at(units, feature, query[feature])).view(np.int64))  # type: ignore[arg-type]
    turn, label = int(uniform(state) * leaders), -1
    while turn >= 0:
        label += 1
        turn -= votes[label] >= top
    return label


@compiled_step
def classify_all(
    rule: Rule, labels: Array, found: Best, votes: Array, units: Units, queries: Array, codes: Array
) -> None:
    for at in range(len(queries)):
        codes[at] = classify(rule, labels, of_query(found, at), votes[at], units, queries[at])
