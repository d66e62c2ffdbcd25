"""The exact vote of some trees at every pixel, by pushing runs of pixels down the trees."""

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..steps.timeline import Progress, Steps
from .tree import Nodes, project

ROOT_SPANS = 6_000
MOST_COUNTERS = 1_000_000


def tree_map(nodes: Nodes, grid: Grid) -> Steps[Array]:
    height, width = grid.shape
    picture = np.empty(grid.shape, np.int8)
    band = ROOT_SPANS // len(nodes.roots)
    band = max(1, band if len(nodes.roots) == 1 else min(band, MOST_COUNTERS // (width * nodes.classes)))
    for top in range(0, height, band):
        yield Progress(top / height)
        rows = picture[top : top + band]
        leaf, row, first, after = _leaf_spans(nodes, grid.xs, grid.ys[top : top + band])
        labels, begins = nodes.labels.take(leaf), row * width + first
        if len(nodes.roots) == 1:
            order = np.argsort(begins)
            rows[:] = np.repeat(labels[order].astype(np.int8), (after - first)[order]).reshape(rows.shape)
            continue
        # A span adds one vote where it begins and takes it away where it ends.
        begins += labels * rows.size
        changes = np.zeros(nodes.classes * rows.size + 1, np.int16)
        np.add.at(changes, begins, np.int16(1))
        np.add.at(changes, begins + (after - first), np.int16(-1))
        votes = changes[:-1].cumsum(dtype=np.int16).reshape(nodes.classes, *rows.shape)
        rows[:], most = 0, votes[0]
        for label in range(1, nodes.classes):
            np.maximum(rows, (votes[label] > most) * np.int8(label), out=rows)
            most = np.maximum(most, votes[label])
    return picture


def _leaf_spans(nodes: Nodes, xs: Array, ys: Array) -> Array:
    """Node, row, first column and the column after the last, for each run of pixels that ends in one leaf."""
    spans = np.zeros((4, len(nodes.roots) * len(ys)), np.intp)
    spans[0], spans[1], spans[3] = (
        np.repeat(nodes.roots, len(ys)),
        np.tile(np.arange(len(ys)), len(nodes.roots)),
        len(xs),
    )
    finished = []
    while spans.shape[1]:
        is_split = nodes.is_split.take(spans[0])
        exists = spans[2] < spans[3]
        finished.append(spans.take(np.flatnonzero(exists & ~is_split), axis=1))
        node, row, first, after = spans.take(np.flatnonzero(exists & is_split), axis=1)
        normals = nodes.normals.take(node, axis=1)
        falls = normals[0] < 0
        turn = _turning_columns(normals, nodes.thresholds.take(node), falls, xs, ys.take(row))
        turn = np.minimum(np.maximum(turn, first), after)
        left = nodes.left.take(node)
        spans = np.concatenate([left + falls, left + ~falls, row, row, first, turn, turn, after]).reshape(4, -1)
    return np.concatenate(finished, axis=1)


def _turning_columns(normals: Array, thresholds: Array, falls: Array, xs: Array, y: Array) -> Array:
    """The first column in each row that is on the side of the line that x = +∞ is on."""

    def is_past(columns: Array, which: Array | slice = slice(None)) -> Array:
        return (project(normals[:, which], xs.take(columns, mode="clip"), y[which]) > thresholds[which]) != falls[which]

    with np.errstate(all="ignore"):
        crossing = (thresholds - normals[1] * y) / normals[0]
        guess = (crossing - xs[0]) * ((len(xs) - 1) / (xs[-1] - xs[0])) + 1
    turn = np.fmax(np.fmin(guess, len(xs)), 0).astype(np.intp)
    # The guess is checked with the predicate itself, and bisection mends the few that rounding misled.
    wrong = np.flatnonzero((is_past(turn - 1) & (turn > 0)) | (~is_past(turn) & (turn < len(xs))))
    low, high = np.zeros(len(wrong), np.intp), np.full(len(wrong), len(xs))
    while (undecided := low < high).any():
        middle = (low + high) // 2
        past = is_past(middle, wrong)
        low, high = np.where(undecided & ~past, middle + 1, low), np.where(past, middle, high)
    turn[wrong] = low
    return turn
