"""The vote at every pixel of a smallest tile. Each loop runs over the pixels without a branch, so it vectorises."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..neighbours.metrics import EUCLIDEAN, MANHATTAN
from ..stage import TIE
from .asking import UNKNOWN
from .shortlists import Cloud

SMALLEST = 8


class Lanes(NamedTuple):
    """The last axis of each is the pixel."""

    x: Array
    y: Array
    carried: Array
    keys: Array
    ranked: Array
    votes: Array
    most: Array
    winners: Array


def new_lanes(k: int, classes: int, longest: int) -> Lanes:
    lanes = SMALLEST * SMALLEST
    (x, y, carried), (most, winners) = np.empty((3, lanes)), np.empty((2, lanes), np.int64)
    keys, ranked, votes = np.empty((longest, lanes)), np.empty((k + 1, lanes)), np.empty((classes, lanes), np.int64)
    return Lanes(x, y, carried, keys, ranked, votes, most, winners)


@compiled_step
def vote_in_lanes(
    cloud: Cloud, xs: Array, ys: Array, box: tuple[int, int, int, int],
    members: Array, count: int, wanted: int, sure: Array, possible: Array, lanes: Lanes,
) -> None:  # fmt: skip
    """Leaves each pixel's class, TIE, or UNKNOWN where the last point in and the first one out are too close."""
    x, y, carried, most, winners, size = lanes.x, lanes.y, lanes.carried, lanes.most, lanes.winners, len(lanes.x)
    for row in range(SMALLEST):
        for column in range(SMALLEST):
            x[row * SMALLEST + column] = xs[np.uint64(min(box[0] + column, box[1] - 1))]
            y[row * SMALLEST + column] = ys[np.uint64(min(box[2] + row, box[3] - 1))]

    for at in range(count):
        keys, point = lanes.keys[at], members[at]
        across, up, lift = cloud.x[point], cloud.y[point], cloud.lift[point]
        if cloud.metric == EUCLIDEAN:
            for lane in range(size):
                keys[lane] = lift + (across - x[lane]) ** 2 + (up - y[lane]) ** 2
        elif cloud.metric == MANHATTAN:
            for lane in range(size):
                keys[lane] = lift + abs(across - x[lane]) + abs(up - y[lane])
        else:
            for lane in range(size):
                keys[lane] = max(lift, abs(across - x[lane]), abs(up - y[lane]))
        for lane in range(size):
            carried[lane] = keys[lane]
        for rank in range(min(at, wanted + 1)):  # insertion sort, keeping the first wanted + 1
            ranked = lanes.ranked[rank]
            for lane in range(size):
                held, offered = ranked[lane], carried[lane]
                ranked[lane], carried[lane] = (offered, held) if offered < held else (held, offered)
        if at <= wanted:
            ranked = lanes.ranked[at]
            for lane in range(size):
                ranked[lane] = carried[lane]

    last_in, first_out = lanes.ranked[wanted - 1], lanes.ranked[min(wanted, count - 1)]
    for label in range(len(sure)):
        votes, banked = lanes.votes[label], sure[label]
        for lane in range(size if banked + possible[label] else 0):
            votes[lane] = banked
    for at in range(count):
        keys, votes = lanes.keys[at], lanes.votes[cloud.labels[members[at]]]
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
        is_clear = first_out[lane] - last_in[lane] > 2 * (cloud.relative * first_out[lane] + cloud.absolute)
        winners[lane] = winners[lane] if is_clear else UNKNOWN
