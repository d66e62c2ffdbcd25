"""The exact vote of some trees at every pixel, by pushing runs of pixels down the trees."""

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..steps.timeline import Progress, Steps
from .tree import Nodes, project

ROOT_SPANS = 6_000
MOST_COUNTERS = 1_000_000
COUNTED, SPLIT = 1, 2


def tree_map(nodes: Nodes, grid: Grid) -> Steps[Array]:
    (height, width), cuts = grid.shape, _Cuts(nodes, grid)
    if len(nodes.roots) == 1:
        yield Progress()
        return _one_tree(nodes, cuts, grid.ys)
    band = max(1, min(ROOT_SPANS // len(nodes.roots), MOST_COUNTERS // (width * nodes.classes)))
    picture = np.empty(grid.shape, np.int8)
    for top in range(0, height, band):
        yield Progress(top / height)
        picture[top : top + band] = _vote(nodes, cuts, grid.ys[top : top + band])
    return picture


def _one_tree(nodes: Nodes, cuts: "_Cuts", ys: Array) -> Array:
    leaf, row, first, after = _leaf_spans(nodes, cuts, ys)
    order = np.argsort(row * len(cuts.xs) + first)
    edges = (row * len(cuts.xs) + np.array([first, after])).T[order].ravel()
    labels = np.zeros(len(edges) + 1, np.int8)
    labels[1::2] = nodes.labels[leaf[order]]
    return np.repeat(labels, np.diff(edges, prepend=0, append=len(ys) * len(cuts.xs))).reshape(len(ys), -1)


def _vote(nodes: Nodes, cuts: "_Cuts", ys: Array) -> Array:
    leaf, row, first, after = _leaf_spans(nodes, cuts, ys)
    winners = np.zeros((len(ys), len(cuts.xs)), np.int8)
    # A span adds one vote where it begins and takes it away where it ends.
    begins = (nodes.labels.take(leaf) - 1) * winners.size + row * len(cuts.xs) + first
    changes = np.zeros((nodes.classes - 1) * winners.size + 1, np.int16)
    np.add.at(changes, begins, np.int16(1))
    np.add.at(changes, begins + (after - first), np.int16(-1))
    votes = changes[:-1].cumsum(dtype=np.int16).reshape(-1, *winners.shape)
    most = len(nodes.roots) - votes.sum(axis=0, dtype=np.int16)
    for label, own in enumerate(votes, start=1):
        np.maximum(winners, (own > most) * np.int8(label), out=winners)
        most = np.maximum(most, own)
    return winners


class _Cuts:
    """Where each node's line crosses a row of pixels."""

    def __init__(self, nodes: Nodes, grid: Grid) -> None:
        self.nodes, self.xs = nodes, (xs := grid.xs)
        (across, up), reach = nodes.normals, [np.abs(axis).max() for axis in (xs, grid.ys)]
        self.first_child = nodes.left + (across < 0)
        """The child on the side of low x."""
        self.second_child = nodes.left + (across >= 0)
        self.fates = np.where(nodes.is_split, SPLIT, COUNTED * (nodes.labels > 0)).astype(np.int8)
        with np.errstate(all="ignore"):
            per_column = across * ((xs[-1] - xs[0]) / (len(xs) - 1))
            self.start, self.slope = (nodes.thresholds - across * xs[0]) / per_column + 1, -up / per_column
            self.blur = 1e-14 * (np.abs(nodes.thresholds) + reach @ np.abs(nodes.normals)) / np.abs(per_column)
            """The most that rounding can move a crossing, in columns."""
            self.blur += 1e-14 * reach[0] * len(xs) / (xs[-1] - xs[0])

    def columns(self, node: Array, y: Array, first: Array, after: Array) -> Array:
        """The first column of each span that is past the line."""
        with np.errstate(all="ignore"):
            crossing = self.start.take(node) + self.slope.take(node) * y
            doubtful = np.flatnonzero(~(np.abs(crossing - np.rint(crossing)) > self.blur.take(node)))
        turn = np.fmax(np.fmin(crossing, after), first).astype(np.intp)
        if len(doubtful):
            turn[doubtful] = self._bisected(node[doubtful], y[doubtful], first[doubtful], after[doubtful])
        return turn

    def _bisected(self, node: Array, y: Array, low: Array, high: Array) -> Array:
        """Settles a crossing with the predicate itself, so that the picture cannot differ from `predict`."""
        normals, thresholds = self.nodes.normals[:, node], self.nodes.thresholds[node]

        def is_past(columns: Array) -> Array:
            return (project(normals, self.xs.take(columns, mode="clip"), y) > thresholds) != (normals[0] < 0)

        # A level line has the whole span on one side, which its two ends show at once.
        high = np.where(is_past(low), low, high)
        low = np.where(is_past(high - 1), low, high)
        while (undecided := low < high).any():
            past = is_past(middle := (low + high) // 2)
            low, high = np.where(undecided & ~past, middle + 1, low), np.where(past, middle, high)
        return low


def _leaf_spans(nodes: Nodes, cuts: _Cuts, ys: Array) -> Array:
    """Node, row, first column and the column after the last, for each run of pixels that ends in one leaf.

    The first class's are left out: it has whatever the others do not.
    """
    spans: Array = np.zeros((4, len(nodes.roots), len(ys)), np.intp)
    spans[0], spans[1], spans[3] = nodes.roots[:, None], np.arange(len(ys)), len(cuts.xs)
    spans, finished = spans.reshape(4, -1), []
    while spans.shape[1]:
        fates = cuts.fates.take(spans[0]) * (spans[2] < spans[3])
        finished.append(spans.take(np.flatnonzero(fates == COUNTED), axis=1))
        node, row, first, after = spans.take(np.flatnonzero(fates == SPLIT), axis=1)
        turn = cuts.columns(node, ys.take(row), first, after)
        children = cuts.first_child.take(node), cuts.second_child.take(node)
        spans = np.concatenate([*children, row, row, first, turn, turn, after]).reshape(4, -1)
    return np.concatenate(finished, axis=1)
