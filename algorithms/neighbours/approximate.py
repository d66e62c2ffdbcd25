"""Approximate nearest neighbours by priority search in a kd-tree (Arya and Mount 1993)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, runs, starts_of
from ..geometry import Grid
from ..narration.timeline import Later
from ..parameters import number
from ..stage import Answers, Predictor, Training
from ..work import Progress, Work, drain
from . import hierarchy
from .approximate_steps import TradeOff, partition_phase, search_phase
from .branch_and_bound import leaf_size_field
from .hierarchy import Hierarchy
from .index import NeighbourIndex, first_ranked
from .knn import NeighbourClassifier, NeighbourVote
from .knn_map import batch_for
from .metrics import EUCLIDEAN
from .search import Act, Search
from .tiles import SAFETY, SMALLEST, Tiling, fill_proven

EPSILONS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5, 7.5, 10)
TRADE_OFF_QUERIES = 500
LONGEST_QUEUE = 64


@dataclass(frozen=True, kw_only=True)
class Approximate(NeighbourClassifier):
    """Stops searching once no cell can hold a point more than 1 + ε times nearer than the best found."""

    name = "approximate"
    title = "Approximate search"
    leaf_size: int = leaf_size_field(8)
    epsilon: float = number(
        0.5,
        "ε",
        "Neighbours may be up to 1 + ε times as far as the true ones. 0 is exact.",
        0,
        1000,
        usual=(0, 10),
    )

    def fit(self, training: Training) -> Work[Predictor]:
        yield from self.check_k(training)
        tree = yield from hierarchy.build(len(training), self.leaf_size, hierarchy.by_rank(training.points, 2))
        model = CellSearch(training, self, tree)
        yield partition_phase(model)
        return model


class CellSearch(NeighbourVote):
    def __init__(self, training: Training, rule: Approximate, tree: Hierarchy) -> None:
        super().__init__(training, rule)
        self.tree = tree
        self.epsilon = rule.epsilon
        self.is_exact = rule.epsilon == 0
        self.trade_off = Later(self._trade_off)
        self.axis, self.cut = np.zeros(len(tree), np.intp), np.zeros(len(tree))
        # One node past the last stands for an empty place in a queue, infinitely far away.
        self.low, self.high = np.full((2, 2, len(tree) + 1), np.inf)
        """Each cell's corners, shaped [axis, node]."""
        self.low[:, 0], self.high[:, 0] = training.points.min(axis=0), training.points.max(axis=0)
        for level in tree.levels()[1:]:
            sizes, left, right, split = tree.size[level], level[::2], level[1::2], tree.parent[level[::2]]
            points = training.points.take(tree.order[runs(tree.start[level], sizes)], axis=0)
            self.axis[split] = axis = hierarchy.widest_axes(points, tree.size[split])
            pairs, starts = np.arange(len(split)), starts_of(sizes)
            below = np.maximum.reduceat(points, starts)[::2][pairs, axis]
            above = np.minimum.reduceat(points, starts)[1::2][pairs, axis]
            self.cut[split] = (below + above) / 2
            for corner in (self.low, self.high):
                corner[:, level] = corner[:, tree.parent[level]]
            self.high[axis, left] = self.low[axis, right] = self.cut[split]

    @property
    def quick(self) -> bool:
        return False

    @property
    def batch(self) -> int:
        return batch_for(self.k) // 4

    def cell_keys(self, nodes: Array, x: Array, y: Array) -> Array:
        """The squared distance from each place to a node's rectangle."""
        across, up = (
            np.maximum(np.maximum(self.low[axis].take(nodes) - at, at - self.high[axis].take(nodes)), 0)
            for axis, at in enumerate((x, y))
        )
        return EUCLIDEAN.join(EUCLIDEAN.term(across), EUCLIDEAN.term(up))

    def search(self, queries: Array, epsilon: float, queue: Array | None = None) -> Work[Search]:
        """All the queries advance together. Their queues, shaped [place, query], start with the root."""
        tree, empty = self.tree, len(self.tree)
        search = Search(self.training.points, queries, self.k)
        who, (x, y) = np.arange(len(queries)), search.queries.T
        queue = np.zeros((1, len(queries)), np.intp) if queue is None else queue
        keys = self.cell_keys(queue, x, y)
        while len(who):
            yield Progress(1 - len(who) / len(queries))
            (key,), (node,) = first_ranked(keys, queue, 1)
            distance = np.sqrt(key)
            goes_on = (distance <= search.bound(who) / (1 + epsilon)) & np.isfinite(key)
            if not goes_on.all():
                search.log(Act.PRUNE, node, distance)
                going = np.flatnonzero(goes_on)
                who, node, distance = who[going], node[going], distance[going]
                queue, keys = queue.take(going, axis=1), keys.take(going, axis=1)
            popped = queue == node
            np.putmask(keys, popped, np.inf)

            is_leaf = tree.child_count.take(node) == 0
            if is_leaf.any():
                search.measure(who[is_leaf], members := tree.leaf_members.take(node[is_leaf], axis=1))
                search.log(Act.MEASURE, node, distance, members[:, 0])
            if not is_leaf.all():
                search.log(Act.OPEN, node, distance)
                children = np.where(is_leaf, empty, tree.first_child[node] + np.arange(2)[:, None])
                child_keys = self.cell_keys(children, x[who], y[who])
                queue = np.vstack([np.where(popped, children[0], queue), children[1]])
                keys = np.vstack([np.where(popped, child_keys[0], keys), child_keys[1]])
        return search

    def query(self, queries: Array) -> Work[Answers]:
        queries = self.training.scale.apply(queries)
        search = yield from self.search(queries, self.epsilon)
        labels = self.decide(search.found, queries)
        if len(queries) == 1:
            yield search_phase(self, self.ballot(queries, search.found, labels), search.events)
        return Answers(labels, self.training.rows[search.found], search.computed)

    def label(self, queries: Array) -> Array:
        queries = self.training.scale.apply(queries)
        return self.decide(drain(self.search(queries, self.epsilon)).found, queries)

    def paint(self, grid: Grid) -> Work[Array]:
        """The real search at every pixel, except in tiles where the 1 + ε guarantee leaves one class."""
        if self.is_exact:
            return (yield from super().paint(grid))
        tiling = Tiling(grid.scaled(self.training.scale), 32, np.int8)
        labels, points = self.training.labels, self.training.points
        rivals = {label: NeighbourIndex(points[labels != label], self.k) for label in np.unique(labels)}

        def prove(tiles: Array, side: int) -> tuple[Array, Array]:
            centres, radius = tiling.centres(tiles, side), tiling.radius(side, EUCLIDEAN)
            distances, found = self.index.roughly_nearest(centres, self.k)
            # The m-th neighbour returned is within reach, so if no rival is, the first m are a majority.
            reach = (1 + self.epsilon) * (distances[:, self.k // 2] + radius) * SAFETY + radius
            own, proven = labels[found[:, 0]], np.ones(len(centres), bool)
            for label, index in rivals.items():
                if len(index.points) and (some := own == label).any():
                    proven[some] = index.roughly_nearest(centres[some], 1)[0][:, 0] > reach[some]
            return proven, own

        tiles = yield from fill_proven(tiling, prove, batch_for(self.k), down_to=2 * SMALLEST)
        for start in range(0, tiles.shape[1], count := max(1, self.batch // 2)):
            yield from self._search_tiles(tiling, tiles[:, start : start + count])
        return tiling.picture()

    def _search_tiles(self, tiling: Tiling, tiles: Array) -> Work[None]:
        """Starts each pixel's queue with the leaves near its tile.

        Leaves come off the queue in the same order either way, and none beyond the true k-th neighbour is ever
        opened, so the search is the same with the descent left out.
        """
        tree, centres = self.tree, tiling.centres(tiles, SMALLEST)
        last_in = np.square(self.index.roughly_nearest(centres, self.k)[0][:, -1])
        drift = tiling.drift(tiles, SMALLEST, EUCLIDEAN, self.low[:, 0], self.high[:, 0])
        reach, (x, y) = tiling.outer_limit(last_in, SMALLEST, EUCLIDEAN, drift), np.ascontiguousarray(centres.T)
        tile, node, reached = np.arange(len(centres)), np.zeros(len(centres), np.intp), []
        while len(tile):
            near = self.cell_keys(node, x.take(tile), y.take(tile)) <= reach.take(tile)
            is_leaf = tree.child_count.take(node) == 0
            reached.append((tile * len(tree) + node).compress(near & is_leaf))
            tile, node = tile.compress(near & ~is_leaf), tree.first_child.take(node.compress(near & ~is_leaf))
            tile, node = np.concatenate([tile, tile]), np.concatenate([node, node + 1])
        tile, leaves = np.divmod(np.sort(np.concatenate(reached)), len(tree))
        sizes = np.bincount(tile)
        starts, is_long = starts_of(sizes), sizes > LONGEST_QUEUE + self.k
        leaves[starts[is_long]], sizes[is_long] = 0, 1  # from the root after all
        by_size = np.argsort(sizes - is_long, kind="stable")
        for start in range(0, len(by_size), count := max(1, self.batch // SMALLEST**2)):
            some = by_size[start : start + count]
            slots = np.arange(sizes[some].max())[:, None]
            queue = np.where(slots < sizes[some], leaves.take(starts[some] + slots, mode="clip"), len(tree))
            pixels = tiling.pixels(tiles[:, some])
            search = drain(self.search(pixels, self.epsilon, np.repeat(queue, SMALLEST**2, axis=1)))
            tiling.fill_pixels(tiles[:, some], self.decide(search.found, pixels))
            yield tiling.progress

    def _trade_off(self) -> Work[TradeOff]:
        training = self.training
        held_out = training.data.held_out
        if held_out is not None and len(held_out.points):
            queries = training.scale.apply(held_out.points[:TRADE_OFF_QUERIES])
        else:
            queries = np.random.default_rng(0).uniform(self.low[:, 0], self.high[:, 0], (TRADE_OFF_QUERIES, 2))
        exact, epsilons = self.index.nearest(queries), np.union1d(EPSILONS, self.epsilon)
        costs, misses = [], []
        for epsilon in epsilons:
            search = yield from self.search(queries, epsilon)
            costs.append(search.computed.mean())
            misses.append((search.found != exact).any(axis=1).mean())
        return TradeOff(len(queries), epsilons, np.array(costs), np.array(misses))
