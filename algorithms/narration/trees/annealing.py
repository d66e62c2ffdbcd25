"""The steps of one annealing chain at one node, with the exact split as a yardstick."""

from dataclasses import replace
from functools import cached_property, lru_cache
from math import exp

import numpy as np

from ...arrays import Array, evenly
from ...trees.annealing import Annealed, AnnealedTree, Annealer, Replay
from ...trees.chains import DRAW, NUDGE
from ...trees.energy import EQUAL, node_energy
from ...trees.exact import MOST_FOR_EXACT, ExactGrower, Sweeps
from ...trees.forest import FittedTrees
from ...trees.growing import Line
from ...trees.starts import SHRINKAGE, rivals
from ...words import counted, figure, figures_apart, figures_such_that, operands, percent, value_of
from ...work import drain
from ..charts import cursor, from_zero, level, pairs
from ..frame import Chart, Dots, Frame, Lines, Mark, Question, Role, Table
from ..later import Later
from ..sketch import Sketch
from .steps import TreeNarrator, added, asking

MOST_CHARTED, MOST_COEFFICIENTS = 600, 3
START, _NUDGE, DOWNHILL, UPHILL, _COOL, TILT = range(6)


class AnnealingNarrator(TreeNarrator[AnnealedTree]):
    search_code = (
        "  for each chain, from a line of its own:",
        "    each move: nudge w or c; make |w| = 1",
        "      if ΔE ≤ 0: accept",
        "      else accept if random ≤ e^(−ΔE/T)",
        "      cool; keep the best; stop at E = 0",
        "  tilt the best line to widen its gap",
    )
    closing_code = "  split on it"

    def __init__(self, record: FittedTrees, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self.replay = lru_cache(maxsize=2)(self._replay)

    @cached_property
    def annealer(self) -> Annealer:
        return Annealer(self.training, self.rules, self.stage)

    def _chain(self, node: int) -> tuple[int, int]:
        """The chain on show, and how many moves it made."""
        search: Annealed = self.share.searches[node]
        chain = search.winner if self.stage.chain is None else min(self.stage.chain - 1, search.last_chain)
        return chain, search.last_move if chain == search.last_chain else self.stage.moves

    def _replay(self, node: int) -> Replay:
        return drain(self.annealer.replay(self.share, self.growth, node, self._chain(node)[0]))

    def _unsplit(self, node: int) -> float:
        return node_energy(self.rules, self.growth.counts[node])

    def _temperature(self, node: int, move: int) -> float:
        return float(self.annealer.cooling[max(move - 1, 0)] * self._unsplit(node))

    def search_steps(self, node: int) -> int:
        return self._chain(node)[1] + 1 + self.share.searches[node].is_used if node in self.share.searches else 0

    def search_keys(self, node: int) -> list[int]:
        return (
            [*self.replay(node).improvements.tolist(), self.search_steps(node) - 1] if self.search_steps(node) else []
        )

    def search_step(self, node: int, step: int, frame: Frame) -> Frame:
        replay, moves = self.replay(node), self._chain(node)[1]
        if step > moves:
            return self._with_yardstick(node, self._tilt_step(node, frame))
        best = int(replay.improvements[replay.improvements <= step][-1])
        # The chain's own panels need the room that the diagram had.
        panels = self._coefficients(replay, step), self._energies(node, step), self._temperatures(node, step)
        frame = replace(frame, counters=(*frame.counters, ("Best E", figure(replay.energies[best]))), panels=panels)
        return self._with_yardstick(
            node, self._move_step(node, step, best, frame) if step else self._start_step(node, frame)
        )

    def _line(self, node: int, line: Array, role: Role, name: str, dashed: bool = False) -> Lines:
        restored = self.replay(node).scores.restored(line, len(self.training.data.features))
        return Lines(self.scene.cells.across(node, *restored), role, name=name, dashed=dashed)

    def _start_step(self, node: int, frame: Frame) -> Frame:
        replay, (chain, _), chains = self.replay(node), self._chain(node), self.stage.chains
        caption = f"Chain {chain + 1} of {chains} starts on a random line."
        if len(replay.scores.features) > 2:
            names = [self.training.classes[label] for label in np.flatnonzero(self.growth.counts[node])]
            own, rival = rivals(replay.scores, self.annealer.key(self.share, node), chain + 1)[chain]
            other = names[rival] if rival is not None else names[1 - own] if len(names) == 2 else "the other classes"
            caption = (
                f"Chain {chain + 1} of {chains} starts on the discriminant of {names[own]} against {other}: its "
                f"weights solve (pooled covariance + {SHRINKAGE}·I)·w = the difference of the two means, and it "
                "passes midway between them."
            )
        heat = figure(self._temperature(node, 0))
        share, unsplit = operands(heat, np.multiply, self.annealer.cooling[0], self._unsplit(node))
        caption += (
            f" Its energy, the impurity times the number of points, is E = {figure(replay.energies[0])}. "
            f"The temperature starts as a share of the energy before the split: T = {share} × {unsplit} = {heat}."
        )
        return replace(
            added(frame, self._line(node, replay.lines[0], Role.PLAIN, "start")), caption=caption, line=START
        )

    def _verdict(self, node: int, move: int) -> tuple[int, str, str]:
        """A move's line of code, what is known before it is judged, and the reason."""
        replay, heat = self.replay(node), self._temperature(node, move)
        before, after = replay.energies[replay.held[move - 1]], replay.energies[move]
        if np.isinf(after):
            reason = "The line before had E = ∞ too" if replay.accepted[move] else "That is always worse"
            return UPHILL, "The line leaves too few points on one side, so E = ∞.", reason
        if abs(after - before) <= EQUAL:
            return DOWNHILL, f"E stays at {figure(after)}.", "ΔE = 0"
        change = figure(after - before)
        old, new = (
            figures_apart(before, after) if np.isinf(before) else operands(change, lambda a, b: b - a, before, after)
        )
        if after < before:
            return DOWNHILL, f"E falls from {old} to {new}.", f"ΔE = {change} < 0"
        chance, draw = exp(-(after - before) / heat) if heat else 0.0, replay.dice[move, DRAW]
        taken = bool(replay.accepted[move])
        odds, drawn = figures_such_that(lambda odds, drawn: drawn < odds if taken else drawn > odds, chance, draw)
        rise, warmth = operands(odds, lambda rise, heat: exp(-rise / heat) if heat else 0, after - before, heat)
        old, new = operands(rise, lambda a, b: b - a, before, after)
        known = f"E rises from {old} to {new}, at T = {warmth}. The random number is {drawn}."
        exponent = f"−{rise}/{warmth}" if value_of(warmth) else "−∞"
        return UPHILL, known, f"The probability is e^({exponent}) = {odds}, and {drawn} {'≤' if taken else '>'} {odds}"

    def _move_step(self, node: int, move: int, best: int, frame: Frame) -> Frame:
        replay, (line, known, reason) = self.replay(node), self._verdict(node, move)
        taken, nudge = bool(replay.accepted[move]), replay.dice[move, NUDGE]
        changed = self._names(replay)[replay.changed(move)]
        known = f"Move {move:,} {'raises' if nudge > 0 else 'lowers'} {changed} by {figure(abs(nudge), 3)}. {known}"
        caption = f"{known} {reason}: {'accepted' if taken else 'rejected'}."
        caption += " It is the best line so far." if best == move else ""
        role, name = (
            (Role.WRONG, "rejected")
            if not taken
            else (Role.ACTIVE, "uphill")
            if line == UPHILL
            else (Role.CANDIDATE, "accepted")
        )
        held, earlier_best = replay.held[move - 1], replay.improvements[replay.improvements < move][-1]
        before = self._line(node, replay.lines[held], Role.PRUNED, "before the move")
        tried = replace(self._line(node, replay.lines[move], role, name, dashed=not taken), nudged_from=before.xy)
        if replay.energies[held] < np.inf:
            frame = asking(
                frame,
                Question(
                    f"{known} What happens to the move?",
                    ("Accepted", "Rejected"),
                    int(not taken),
                    givens=(self._coefficients(replay, move),),
                    on_paper=None if abs(replay.energies[move] - replay.energies[held]) <= EQUAL else "",
                ),
                self._line(node, replay.lines[earlier_best], Role.BEST, "best so far"),
                before,
                replace(tried, role=Role.PLAIN, name="tried", dashed=True),
            )
        marks = self._line(node, replay.lines[best], Role.BEST, "best so far"), before, tried
        return replace(added(frame, *marks), caption=caption, line=line)

    def _tilt_step(self, node: int, frame: Frame) -> Frame:
        search: Annealed = self.share.searches[node]
        scores, (before, after) = self.replay(node).scores, figures_apart(*search.gaps)
        final = self.growth.tree.normal(node)[scores.features] * scores.deviations
        degrees = np.degrees(np.arccos(min(abs(final @ search.found[:-1]) / np.linalg.norm(final), 1)))
        finder = f"Chain {search.winner + 1} found the best line" if self.stage.chains > 1 else "Take the best line"
        caption = f"{finder}, with E = {figure(search.lowest)}. "
        if before == after:
            caption += "The gap between its two sides is as wide as it can be. Centre the line in that gap."
        else:
            caption += (
                f"Tilt it by {figure(degrees, 2)}° and centre it. Every point stays on its side, and the gap between "
                f"the sides goes up from {before} to {after}, in z-scores."
            )
        marks = self._line(node, search.found, Role.PRUNED, "before the tilt"), self.scene.split_line(node, "tilted")
        return replace(
            added(frame, *marks, panels=[self._energies(node, self._chain(node)[1])]), caption=caption, line=TILT
        )

    def _names(self, replay: Replay) -> list[str]:
        return [*(f"w({self.training.data.features[at]})" for at in replay.scores.features), "c"]

    def _coefficients(self, replay: Replay, move: int) -> Table:
        names, moves = self._names(replay), [replay.held[move - 1], move] if move else [0]
        changed = [replay.changed(move)] if move else []
        others = [at for at in range(len(names) - 1) if at not in changed]
        shown = sorted(list(dict.fromkeys([len(names) - 1, *changed, *others]))[:MOST_COEFFICIENTS])
        rows = tuple(
            (name, *map(figure, replay.lines[at, shown].round(8)), figure(replay.energies[at]))
            for name, at in zip(("Before", "Tried") if move else ("Start",), moves, strict=True)
        )
        title = "Left if w·z + c ≤ 0" + (
            f" ({len(shown) - 1} of {len(names) - 1} weights)" if len(shown) < len(names) else ", in z-scores"
        )
        return Table(title, ("", *(names[at] for at in shown), "E"), rows, lit=(len(rows) - 1,), weight=0.68)

    def _energies(self, node: int, move: int) -> Chart:
        replay, unsplit, ideal = self.replay(node), self._unsplit(node), self._ideal(node)
        energies = np.minimum(replay.energies[replay.held], unsplit)
        low = min(energies.min(), ideal.energy if ideal else np.inf)
        left, right, bottom, top = from_zero(0, max(len(energies) - 1, 1), unsplit - low)
        extent = left, right, bottom + low, top + low
        shown, uphill = evenly(move + 1, MOST_CHARTED), np.flatnonzero(np.diff(energies[: move + 1]) > EQUAL) + 1
        marks: list[Mark] = [
            Lines(pairs(shown, energies[shown]), Role.CANDIDATE, name="energy"),
            Dots(pairs(uphill, energies[uphill]), Role.ACTIVE, size=0.5, name="uphill"),
            cursor(extent, move),
            *([level(extent, ideal.energy, Role.REFERENCE, "exact")] if ideal else []),
        ]
        title = f"Chain {self._chain(node)[0] + 1} of {self.stage.chains}"
        return Chart(title, tuple(marks), extent, "move", "energy E", whole_x=True, weight=1.35)

    def _temperatures(self, node: int, move: int) -> Chart:
        moves = evenly(self.stage.moves, 50)
        heat = self.annealer.cooling[moves] * self._unsplit(node)
        extent = from_zero(0, self.stage.moves, heat.max())
        marks = Lines(pairs(moves + 1, heat), Role.WRONG), cursor(extent, move)
        return Chart("Temperature", marks, extent, "move", "T", whole_x=True)

    def _exact(self, node: int) -> Later[tuple[Line, Sweeps]] | None:
        if len(self.share.features) > 2 or self.growth.size[node] > MOST_FOR_EXACT:
            return None
        members, grower = self.growth.members(node), ExactGrower(self.training, self.rules)
        return self.sketch.later(("exact", node), lambda: grower.best_line(members, self.share.features))

    def _ideal(self, node: int) -> Line | None:
        exact = self._exact(node)
        return exact.value[0] if exact and exact.value else None

    def _with_yardstick(self, node: int, frame: Frame) -> Frame:
        exact, ideal = self._exact(node), self._ideal(node)
        if ideal is None:
            return replace(frame, awaits=exact.pending if exact else ())
        line = self.scene.cells.across(node, ideal.normal, ideal.threshold)
        best = Lines(line, Role.REFERENCE, dashed=True, name="exact best")
        return replace(added(frame, best), spoilers=(best,))

    def conclusion(self, node: int, frame: Frame) -> Frame:
        left, search, ideal = self.growth.tree.left[node], self.share.searches.get(node), self._ideal(node)
        unsplit, reached = self._unsplit(node), self.scene.working.energy(*self.growth.counts[left : left + 2])
        remark = "" if search and search.is_used else (
            f" No chain found a split in {counted(self.stage.moves, 'move')}, so this is the best axis-parallel one."
        )  # fmt: skip
        if ideal and reached > ideal.energy + EQUAL and unsplit > ideal.energy:
            remark += (
                f" That is {percent(max(unsplit - reached, 0) / (unsplit - ideal.energy))} of the exact best gain."
            )
        elif ideal:
            remark += " No line does better."
        return self._with_yardstick(node, replace(frame, caption=frame.caption + remark))
