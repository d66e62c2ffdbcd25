"""The exact vote of some trees at every pixel, by pushing runs of pixels down the trees.

A span is the run of one row of pixels that reaches a node. The spans of a strip of rows travel together, empty or
not, so that nodes are looked up once a strip and the rest is plain arithmetic.
"""

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..work import Progress, Work
from .tree import Nodes, project

STRIP = 32
ROOT_STRIPS = 200
MOST_COUNTERS = 1_000_000
COUNTED, SPLIT = 1, 2


def tree_map(nodes: Nodes, grid: Grid) -> Work[Array]:
    (height, width), cuts = grid.shape, _Cuts(nodes, grid)
    strips = np.pad(grid.ys, (0, -height % STRIP), "edge").reshape(-1, STRIP)
    if len(nodes.roots) == 1:
        yield Progress()
        return _one_tree(nodes, cuts, strips)[:height]
    at_once = max(1, min(ROOT_STRIPS // len(nodes.roots), MOST_COUNTERS // (STRIP * width * nodes.classes)))
    bands = []
    for top in range(0, len(strips), at_once):
        yield Progress(top / len(strips))
        bands.append(_vote(nodes, cuts, strips[top : top + at_once]))
    return np.concatenate(bands)[:height]


def _one_tree(nodes: Nodes, cuts: "_Cuts", strips: Array) -> Array:
    leaf, first, after = _leaf_spans(nodes, cuts, strips)
    spans = np.flatnonzero(first < after)
    spans = spans[np.argsort(first.take(spans))]
    edges = np.column_stack([first.take(spans), after.take(spans)]).ravel()
    labels = np.zeros(len(edges) + 1, np.int8)
    labels[1::2] = nodes.labels[leaf[spans // STRIP]]
    return np.repeat(labels, np.diff(edges, prepend=0, append=strips.size * len(cuts.xs))).reshape(strips.size, -1)


def _vote(nodes: Nodes, cuts: "_Cuts", strips: Array) -> Array:
    leaf, first, after = _leaf_spans(nodes, cuts, strips)
    winners = np.zeros((strips.size, len(cuts.xs)), np.int8)
    # A span adds one vote where it begins and takes it away where it ends.
    of_class = (nodes.labels.take(leaf)[:, None] - 1) * winners.size
    changes = np.zeros((nodes.classes - 1) * winners.size + 1, np.int16)
    np.add.at(changes, (of_class + first).ravel(), np.int16(1))
    np.add.at(changes, (of_class + after).ravel(), np.int16(-1))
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
        """The first column of each span that is past its node's line. The rest are shaped [node, row]."""
        with np.errstate(all="ignore"):
            crossing = self.slope.take(node)[:, None] * y
            crossing += self.start.take(node)[:, None]
            turn = crossing.clip(0, len(self.xs)).astype(np.int32)
            crossing -= np.rint(crossing)
            is_clear = np.abs(crossing, out=crossing) > self.blur.take(node)[:, None]
        turn = np.maximum(np.minimum(turn, after), first)
        if not is_clear.all():
            at = np.flatnonzero(~is_clear & (first < after))
            turn.put(at, self._bisected(node.take(at // STRIP), y.take(at), first.take(at), after.take(at)))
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


def _leaf_spans(nodes: Nodes, cuts: _Cuts, strips: Array) -> tuple[Array, Array, Array]:
    """Leaves, and the flat positions of the first pixel of their spans and of the one after the last, [leaf, row].

    The first class's are left out: it has whatever the others do not.
    """
    node, strip = np.repeat(nodes.roots, len(strips)), np.tile(np.arange(len(strips)), len(nodes.roots))
    first: Array = np.zeros((len(node), STRIP), np.int32)
    after, finished = first + len(cuts.xs), []
    while len(node):
        fates = cuts.fates.take(node) * (first < after).any(axis=1)
        counted, going = np.flatnonzero(fates == COUNTED), np.flatnonzero(fates == SPLIT)
        finished.append([each.take(counted, axis=0) for each in (node, strip, first, after)])
        node, strip, first, after = (each.take(going, axis=0) for each in (node, strip, first, after))
        turn = cuts.columns(node, strips.take(strip, axis=0), first, after)
        node = np.concatenate([cuts.first_child.take(node), cuts.second_child.take(node)])
        strip = np.concatenate([strip, strip])
        first, after = np.concatenate([first, turn]), np.concatenate([turn, after])
    leaf, strip, first, after = (np.concatenate(each) for each in zip(*finished, strict=True))
    row_starts = (np.arange(strips.size) * len(cuts.xs)).reshape(strips.shape).take(strip, axis=0)
    return leaf, row_starts + first, row_starts + after
