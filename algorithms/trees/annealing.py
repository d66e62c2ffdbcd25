"""Simulated annealing of decision trees, SADT (Heath, Kasif and Salzberg 1993)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..parameters import number, whole
from ..stage import Training
from ..work import CORES, Progress, Work
from .chains import ACCEPTED, DIE, ENERGY, LINE, PICK, Chains, anneal, rolled_dice, tilt
from .chance import DICE, key_of
from .cuts import best_axis_line
from .energy import EQUAL, Rules, node_energy
from .forest import TreeCommittee
from .growing import Grower, Growth, Line, Share
from .starts import Scores, standardised, starting_lines

NO_LOG = np.zeros((0, 0))


@dataclass(frozen=True, kw_only=True)
class AnnealedTree(TreeCommittee):
    """Finds each split by small random moves of a line. As the temperature falls, it accepts fewer worse lines."""

    name = "annealed-tree"
    title = "Annealed tree"
    is_oblique = True
    start_temperature: float = number(
        0.01,
        "Start T",
        "The first temperature, as a share of the node's energy before the split.",
        0,
        100,
        usual=(0, 0.2),
    )
    end_temperature: float = number(
        0.0005,
        "End T",
        "The last temperature, as a share of the node's energy before the split.",
        0,
        100,
        usual=(0, 0.02),
    )
    moves: int = whole(300, "Moves", "How many moves each chain tries at a node.", 1, 10_000, usual=(20, 3000))
    chains: int = whole(
        12, "Chains", "How many independent searches run at each node. The best line is kept.", 1, 100, usual=(1, 30)
    )
    chain: int | None = whole(None, "Show chain", "Which chain the steps show.", 1, 100, off="best", is_rare=True)

    def unused(self) -> set[str]:
        return super().unused() | ({"chain"} if self.chains == 1 else set())

    def grower(self, training: Training, rules: Rules) -> Grower:
        return Annealer(training, rules, self)

    def temperatures(self) -> Array:
        """Geometric cooling. A start of zero never goes uphill; an end of zero cools a millionfold."""
        end = self.end_temperature or self.start_temperature * 1e-6
        return self.start_temperature * (end / (self.start_temperature or 1)) ** np.linspace(0, 1, self.moves)


class Annealed(NamedTuple):
    """What is kept of one node's search. A chain's moves are not: `replay` runs it again."""

    winner: int
    last_chain: int
    last_move: int
    """A chain that reaches zero energy ends the search."""
    lowest: float
    found: Array
    """The best line, before its tilt."""
    gaps: Array
    is_used: bool
    """If not, the split is the best axis-parallel one."""


class Replay:
    """What one chain really did. Entry 0 is its start, and entry i its i-th move."""

    def __init__(self, scores: Scores, log: Array, dice: Array) -> None:
        self.scores, self.lines, self.dice = scores, log[:, LINE:], dice[log[:, DIE].astype(np.intp)]
        self.energies, self.accepted = log[:, ENERGY], log[:, ACCEPTED] == 1
        self.held = np.maximum.accumulate(np.arange(len(log)) * self.accepted)
        """After each move, the move whose line the chain is on."""
        records = np.minimum.accumulate(self.energies)
        self.improvements = np.flatnonzero(np.r_[True, records[1:] < records[:-1] - EQUAL])

    def changed(self, move: int) -> int:
        """Which coefficient a move nudged."""
        return int(self.dice[move, PICK] * self.lines.shape[1])


class Annealer(Grower):
    def __init__(self, training: Training, rules: Rules, stage: AnnealedTree) -> None:
        super().__init__(training, rules)
        self.stage, self.cooling = stage, stage.temperatures()
        self._dice = lru_cache(CORES)(
            lambda tree: rolled_dice(key_of(stage.seed, tree, DICE), stage.chains * (stage.moves + 1))
        )

    def key(self, share: Share, node: int) -> np.uint64:
        return key_of(self.stage.seed, share.number, node)

    def _scores(self, share: Share, growth: Growth, node: int) -> Scores:
        points, labels = self.training.points, self.training.labels
        return Scores(*standardised(points, labels, growth.members(node), growth.counts[node], share.features))

    def _run(self, share: Share, growth: Growth, node: int, scores: Scores, chains: slice, log: Array) -> Work[Chains]:
        key, dice, (coefficients, points) = self.key(share, node), self._dice(share.number), scores.values.shape
        lines = (yield from starting_lines(scores, key, chains.stop))[chains]
        sides, outcome = np.empty((2, len(scores.bounds) - 1), np.int64), np.array([np.inf, 0, 0, 0])
        run = Chains(lines, np.empty((2, points)), sides, np.zeros(coefficients), outcome, log)
        die = (int(key) + chains.start * (self.stage.moves + 1)) % len(dice)
        unsplit = node_energy(self.rules, growth.counts[node])
        for done in anneal(self.rules, scores.values, scores.bounds, dice, die, self.cooling, unsplit, run):
            yield Progress(done)
        return run

    def best_line(self, share: Share, growth: Growth, node: int) -> Work[Line]:
        members, scores = growth.members(node), self._scores(share, growth, node)
        line = Line(np.zeros(0), 0.0, np.inf)
        if len(scores.features):
            run = yield from self._run(share, growth, node, scores, slice(0, self.stage.chains), NO_LOG)
            (lowest, *course), tilted, gaps = run.outcome.tolist(), run.best.copy(), np.zeros(2)
            if lowest < np.inf:
                for done in tilt(scores.values, tilted, run.heights, gaps):
                    yield Progress(done)
                if gaps[1] < np.inf:
                    line = self.in_simplest_form(members, *scores.restored(tilted, len(self.spans)))
            share.searches[node] = Annealed._make([*map(int, course), lowest, run.best, gaps, line.energy < np.inf])
        if line.energy < np.inf:
            return line
        return (yield from best_axis_line(self.training, self.rules, members, share.features))

    def grow(self, share: Share) -> Work[Growth]:
        return self.grow_by_lines(share, lambda growth, node: self.best_line(share, growth, node))

    def replay(self, share: Share, growth: Growth, node: int, chain: int) -> Work[Replay]:
        """Runs one chain again, with a log."""
        # Growing went on to shuffle the node's points. They were in ascending order when it was searched.
        order = growth.order.copy()
        order[0, growth.start[node] : growth.start[node] + growth.size[node]].sort()
        scores = self._scores(share, growth._replace(order=order), node)
        log = np.zeros((self.stage.moves + 1, LINE + len(scores.values)))
        run = yield from self._run(share, growth, node, scores, slice(chain, chain + 1), log)
        return Replay(scores, log[: int(run.outcome[3]) + 1], self._dice(share.number))
