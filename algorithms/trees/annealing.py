"""Simulated annealing of decision trees, SADT (Heath, Kasif and Salzberg 1993).

A line is (a, b, c) with a·u + b·v + c < 0 on the left, in the node's own z-scores, and a² + b² = 1.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, runs, starts_of, uniform_from
from ..parameters import number, seed_field, whole
from ..stage import Training
from ..work import Progress, Work
from .annealing_steps import Chain, annealing_search
from .cuts import or_axis_splits
from .energy import Energy
from .forest import RandomTreeClassifier, SplitFinder
from .growing import Level, Splits, settled, widened
from .tree_steps import Growth, Search

STRETCH = 20
"""Moves between looks at which nodes have reached zero energy."""
MOST_MOVES_HELD = 1_500_000
LARGEST_MOVE, MOVE_DECADES = 4.0, 3.0


@dataclass(frozen=True, kw_only=True)
class AnnealedTree(RandomTreeClassifier):
    """Finds each split by nudging a line at random, taking worse lines less often as the temperature falls."""

    name = "annealed-tree"
    title = "Annealed tree"
    start_temperature: float = number(
        0.01, "Start T", "The first temperature, as a share of the node's unsplit energy.", 0, 100, usual=(0, 0.2)
    )
    end_temperature: float = number(
        0.0005, "End T", "The last temperature, as a share of the node's unsplit energy.", 0, 100, usual=(0, 0.02)
    )
    moves: int = whole(300, "Moves", "How many moves each chain tries at a node.", 1, 10_000, usual=(20, 3000))
    chains: int = whole(12, "Chains", "Independent tries at each node; the best line wins.", 1, 100, usual=(1, 30))
    chain: int | None = whole(None, "Show chain", "Which chain the steps show.", 1, 100, off="best")
    seed: int = seed_field("the starting lines and the moves")

    def unused(self) -> set[str]:
        return super().unused() | ({"chain"} if self.chains == 1 else set())

    def finder(self, training: Training, energy: Energy) -> SplitFinder:
        return Annealer(training, energy, self)

    def temperatures(self) -> Array:
        """Geometric cooling. A start of zero never goes uphill; an end of zero cools a millionfold."""
        end = self.end_temperature or self.start_temperature * 1e-6
        return self.start_temperature * (end / (self.start_temperature or 1)) ** np.linspace(0, 1, self.moves)


class SideCounter:
    """Counts each class to the left of many lines at once.

    Points are packed in blocks of one node and one class, so a count is a product, a sign and a bit count.
    """

    def __init__(self, level: Level, scores: Array) -> None:
        sizes = level.counts.ravel()
        self.occupied = np.flatnonzero(sizes)
        sizes = sizes[self.occupied]
        width = 64 if sizes.mean() > 48 else 32 if sizes.mean() > 20 else 16
        blocks = -(-sizes // width)
        self.first_blocks, self.word = starts_of(blocks), np.dtype(f"u{width // 8}")
        self.owners = np.repeat(self.occupied % len(level), blocks)
        packed = np.zeros((3, blocks.sum() * width))
        slots, order = runs(self.first_blocks * width, sizes), np.argsort(level.labels, kind="stable")
        packed[:2, slots], packed[2, slots] = scores[:, order], 1
        self.blocks = np.ascontiguousarray(packed.reshape(3, -1, width).swapaxes(0, 1))
        self.shape = level.counts.shape

    def left_of(self, lines: Array) -> Array:
        """Counts shaped [class, node, chain], for lines shaped [node, chain, 3]."""
        signs = np.packbits(lines.take(self.owners, axis=0) @ self.blocks < 0)
        bits = np.bitwise_count(signs.view(self.word)).reshape(len(self.owners), -1)
        counts = np.zeros((self.shape[0] * self.shape[1], bits.shape[1]))
        counts[self.occupied] = np.add.reduceat(bits, self.first_blocks, dtype=float)
        return counts.reshape(*self.shape, -1)


class Annealer(SplitFinder):
    code = (
        "  each chain starts on a random line",
        "  nudge one of its coefficients",
        "    if ΔE ≤ 0: accept",
        "    else accept with chance e^(−ΔE/T)",
        "  cool; keep the best line seen",
    )

    def __init__(self, training: Training, energy: Energy, settings: AnnealedTree) -> None:
        super().__init__(training, energy)
        self.settings = settings
        self.temperatures = settings.temperatures()
        self.shown: dict[tuple[int, int], Chain] = {}

    def find(self, level: Level) -> Work[Splits]:
        splits = Splits(np.zeros((2, len(level))), np.zeros(len(level)), np.full(len(level), np.inf))
        at_once = max(1, MOST_MOVES_HELD // (self.settings.moves * self.settings.chains))
        for nodes in np.split(np.arange(len(level)), range(at_once, len(level), at_once)):
            splits = splits.replaced(nodes, (yield from self._anneal(level.pick(nodes))))
        return or_axis_splits(level, widened(level, splits, self.energy), self.energy)

    def _starting_lines(self, level: Level, scores: Array) -> Array:
        """A random direction, through the midpoint of two random points."""
        node = level.trees[:, None], level.depth, level.starts_in_tree[:, None]
        turn, *picks = uniform_from(self.settings.seed, *node, np.arange(self.settings.chains), [[[0]], [[1]], [[2]]])
        first, second = (level.starts[:, None] + (pick * level.sizes[:, None]).astype(np.intp) for pick in picks)
        a, b, (u, v) = (
            np.cos(2 * np.pi * turn),
            np.sin(2 * np.pi * turn),
            (scores[:, first] + scores[:, second]) / 2,
        )
        return np.stack([a, b, -(a * u + b * v)], axis=-1)

    def _dice(self, tree: int, depth: int) -> tuple[Array, Array]:
        """Each move's nudge, and the largest rise in energy that it will accept, as a share of the unsplit energy.

        The nodes of one level share them. That does no harm, since each node has its own points and starts.
        """
        rng, shape = (
            np.random.default_rng([self.settings.seed, tree, depth]),
            (self.settings.moves, self.settings.chains),
        )
        reach = LARGEST_MOVE * 10 ** (-MOVE_DECADES * rng.random(shape)) * (rng.random(shape) - 0.5)
        nudges = reach[..., None] * np.eye(3)[rng.integers(3, size=shape)]
        # ΔE ≤ T·(an exponential variate) happens with probability exp(−ΔE / T).
        return nudges, self.temperatures[:, None] * rng.standard_exponential(shape)

    def _anneal(self, level: Level) -> Work[Splits]:
        """Every chain of every node moves together. Row 0 of the history is the start."""
        moves, chains = self.settings.moves, self.settings.chains
        scores, means, deviations = level.standardised()
        unsplit = self.energy.unsplit(level.counts)
        trees, own_tree = np.unique(level.trees, return_inverse=True)
        dice = zip(*(self._dice(tree, level.depth) for tree in trees), strict=True)
        nudges, tolerances = (np.stack(tables, axis=1) for tables in dice)
        tried = np.empty((moves + 1, len(level), chains, 3))
        energies, accepted = np.full(tried.shape[:3], np.inf), np.ones(tried.shape[:3], bool)

        running, counter, totals = (
            np.arange(len(level)),
            SideCounter(level, scores),
            level.counts[..., None] * 1.0,
        )
        tried[0] = lines = self._starting_lines(level, scores)
        energies[0] = current = self.energy.of(counter.left_of(lines), totals)
        for first in range(0, moves, STRETCH):
            yield Progress()
            going = energies[max(first - STRETCH, 0) : first + 1, running].min(axis=(0, 2)) > 0
            if not going.any():
                break
            if not going.all():
                running, lines, current, totals = (
                    running[going],
                    lines[going],
                    current[going],
                    totals[:, going],
                )
                counter = SideCounter(level.pick(running), scores[:, runs(level.starts[running], level.sizes[running])])
            stretch, history = slice(first, first + STRETCH), []
            rises = tolerances[stretch, own_tree[running]] * unsplit[running, None]
            for nudge, allowed in zip(nudges[stretch, own_tree[running]], rises, strict=True):
                proposal = lines + nudge
                proposal /= np.hypot(proposal[..., :1], proposal[..., 1:2])
                energy = self.energy.of(counter.left_of(proposal), totals)
                accept = energy <= current + allowed
                np.copyto(lines, proposal, where=accept[..., None])
                np.copyto(current, energy, where=accept)
                history.append((proposal, energy, accept))
            for record, rows in zip((tried, energies, accepted), zip(*history, strict=True), strict=True):
                record[first + 1 : first + 1 + STRETCH, running] = rows

        nodes = np.arange(len(level))
        best_move, winner = np.divmod(energies.swapaxes(0, 1).reshape(len(level), -1).argmin(axis=1), chains)
        best = tried[best_move, nodes, winner]
        for node in np.flatnonzero(level.trees == self.settings.committee[1]):
            chain = winner[node] if self.settings.chain is None else min(self.settings.chain, chains) - 1
            lowest = energies[best_move[node], node, winner[node]]
            run = slice(best_move[node] + 1 if lowest == 0 else moves + 1), node, chain
            self.shown[level.depth, level.starts_in_tree[node]] = Chain(
                *(chain, winner[node], chains, lowest, means[:, node].copy(), deviations[:, node].copy()),
                *(tried[run].astype(np.float32), energies[run].copy(), accepted[run].copy()),
            )
        normals = best[:, :2].T / deviations
        return settled(level, normals, (normals * means).sum(axis=0) - best[:, 2], self.energy)

    def search(self, growth: Growth, node: int) -> Search:
        return annealing_search(
            growth, node, self.shown[growth.tree.depth[node], growth.tree.start[node]], self.temperatures
        )
