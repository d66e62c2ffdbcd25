"""The vote over a tile, where some neighbours are banked and the others come from a shortlist."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..neighbours.best import Best
from ..neighbours.knn import NeighbourVote
from ..neighbours.vote import REJECT, Rule, classify
from ..stage import TIE
from .asking import LEVELS, UNKNOWN
from .flat import Pixels

MOST_WORK = 40_000
"""For the shortlist of a smallest tile, its length times the work on each. Past this, asking is quicker."""


class Tally(NamedTuple):
    rule: Rule
    paints_shares: bool
    labels: Array
    """In the order that the shortlists number the points in."""
    banked: Array
    """The points that are neighbours of every pixel of the tile."""
    sure: Array
    """For each class, how many are banked."""
    possible: Array
    """And how many are on the shortlist."""
    votes: Array
    best: Best

    @staticmethod
    def of(predictor: NeighbourVote, labels: Array, paints_shares: bool) -> "Tally":
        k, classes = predictor.k, len(predictor.training.classes)
        rule = predictor.rule._replace(limit=np.inf) if paints_shares else predictor.rule
        banked, (sure, possible) = np.empty(k + 1, np.int64), np.empty((2, classes), np.int64)
        return Tally(rule, paints_shares, labels, banked, sure, possible, np.empty(classes), Best.of_one(k))


@compiled_step
def level_of(share: float) -> int:
    return int(np.rint(LEVELS * share))


@compiled_step
def settled(tally: Tally, members: Array, count: int, banked: int) -> int:
    """The value of every pixel of the tile, if no choice among the shortlist could change it; or else UNKNOWN."""
    sure, possible, labels, k = tally.sure, tally.possible, tally.labels, len(tally.best.rows)
    for label in range(len(sure)):
        sure[label], possible[label] = 0, 0
    for at in range(banked):
        sure[labels[tally.banked[at]]] += 1
    for at in range(count):
        possible[labels[np.uint64(members[at])]] += 1

    wanted, leader, least, most, runner_up = k - banked, 0, -1, 0, 0
    for label in range(len(sure)):
        fewest = sure[label] + max(0, wanted - (count - possible[label]))
        if fewest > least:
            leader, least = label, fewest
    for label in range(len(sure)):
        votes = sure[label] + min(wanted, possible[label])
        most, runner_up = max(most, votes), runner_up if label == leader else max(runner_up, votes)
    if tally.rule.power and runner_up:
        return UNKNOWN
    if tally.paints_shares:
        return level_of(least / k) if least == most else UNKNOWN
    if least > runner_up:
        return leader
    is_fixed = count == wanted or possible[labels[members[0]]] == count
    return TIE if is_fixed and tally.rule.ties == REJECT else UNKNOWN


@compiled_step
def counted(tally: Tally, winner: int, votes: int) -> int:
    """A pixel's value from a plain count; or UNKNOWN, if that takes the neighbours themselves."""
    if winner != UNKNOWN and tally.paints_shares:
        return level_of(votes / len(tally.best.rows))
    return UNKNOWN if winner == TIE and tally.rule.ties != REJECT else winner


@compiled_step
def polled(tally: Tally, labels: Array, pixels: Pixels) -> int:
    """A pixel's value by the rule itself, from its neighbours in `tally.best`. These labels are by row."""
    code = classify(tally.rule, labels, tally.best, tally.votes, pixels.units, pixels.given)
    top, total = 0.0, 0.0
    for label in range(len(tally.votes)):
        top, total = max(top, tally.votes[label]), total + tally.votes[label]
    return level_of(top / total) if tally.paints_shares else code
