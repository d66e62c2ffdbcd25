"""The vote at every pixel of a smallest tile. Each loop runs over the pixels without a branch, so it vectorises."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..stage import TIE
from .asking import UNKNOWN
from .tally import MOST_WORK, Tally
from .tiles import SMALLEST, Box


class Lanes(NamedTuple):
    """The last axis of each is the pixel."""

    queries: Array
    keys: Array
    """For each point on the shortlist."""
    carried: Array
    ranked: Array
    votes: Array
    most: Array
    winners: Array


def new_lanes(tally: Tally, features: int) -> Lanes:
    lanes, longest = SMALLEST * SMALLEST, min(len(tally.labels), MOST_WORK)
    queries, keys, ranked = (np.empty((rows, lanes)) for rows in (features, longest, len(tally.banked)))
    votes, (most, winners) = np.empty((len(tally.sure), lanes), np.int64), np.empty((2, lanes), np.int64)
    return Lanes(queries, keys, np.empty(lanes), ranked, votes, most, winners)


@compiled_step
def lane_of(box: Box, column: int, row: int) -> np.uint64:
    return np.uint64((row - box[2]) * SMALLEST + column - box[0])


@compiled_step
def rank_in_lanes(lanes: Lanes, count: int, wanted: int) -> None:
    """An insertion sort of the keys into `ranked`, which keeps the first wanted + 1."""
    carried, size = lanes.carried, len(lanes.carried)
    for at in range(count):
        keys = lanes.keys[at]
        for lane in range(size):
            carried[lane] = keys[lane]
        for rank in range(min(at, wanted + 1)):
            ranked = lanes.ranked[rank]
            for lane in range(size):
                held, offered = ranked[lane], carried[lane]
                ranked[lane], carried[lane] = (offered, held) if offered < held else (held, offered)
        if at <= wanted:
            ranked = lanes.ranked[at]
            for lane in range(size):
                ranked[lane] = carried[lane]


@compiled_step
def vote_in_lanes(
    lanes: Lanes, tally: Tally, members: Array, count: int, wanted: int, relative: float, absolute: float
) -> None:
    """Leaves each pixel's class, TIE, or UNKNOWN where the keys' errors could swap the last in and the first out."""
    sure, possible, most, winners, size = tally.sure, tally.possible, lanes.most, lanes.winners, len(lanes.most)
    rank_in_lanes(lanes, count, wanted)
    last_in, first_out = lanes.ranked[wanted - 1], lanes.ranked[min(wanted, count - 1)]
    for label in range(len(sure)):
        votes, banked = lanes.votes[label], sure[label]
        for lane in range(size if banked + possible[label] else 0):
            votes[lane] = banked
    for at in range(count):
        keys, votes = lanes.keys[at], lanes.votes[tally.labels[members[at]]]
        for lane in range(size):
            votes[lane] += keys[lane] <= last_in[lane]
    for lane in range(size):
        most[lane] = -1
    for label in range(len(sure)):
        votes = lanes.votes[label]
        for lane in range(size if sure[label] + possible[label] else 0):
            own, top, winner = votes[lane], most[lane], winners[lane]
            winners[lane], most[lane] = label if own > top else TIE if own == top else winner, max(own, top)
    for lane in range(size if count > wanted else 0):
        is_clear = first_out[lane] - last_in[lane] > 2 * (relative * first_out[lane] + absolute)
        winners[lane] = winners[lane] if is_clear else UNKNOWN
