"""The steps of one annealing chain at one node, with the exact split as a yardstick."""

from dataclasses import dataclass, replace
from math import exp

import numpy as np

from ..arrays import Array, evenly
from ..narration.charts import cursor, from_zero, level, pairs
from ..narration.frame import Chart, Dots, Frame, Lines, Mark, Role
from ..narration.later import Later
from ..words import counted, figure, figures_apart, percent
from .exact import MOST_FOR_EXACT, exact_split
from .growing import Splits
from .tree_steps import Growth, Search

MOST_CHARTED = 600


@dataclass(frozen=True, eq=False)
class Chain:
    """What one chain really did. Entry 0 is its start, and entry i its i-th move."""

    number: int
    winner: int
    chains: int
    lowest: float
    """The lowest energy that any chain reached."""
    means: Array
    deviations: Array
    lines: Array
    energies: Array
    accepted: Array

    def held(self) -> Array:
        """After each move, the move whose line the chain is on."""
        return np.maximum.accumulate(np.arange(len(self.accepted)) * self.accepted)

    def improvements(self) -> Array:
        records = np.minimum.accumulate(self.energies)
        return np.flatnonzero(np.r_[True, records[1:] < records[:-1]])


def _outcome(chain: Chain, move: int, temperature: float) -> tuple[int, Role, str, str]:
    """A move's line of code, role, name in the legend and explanation."""
    before, after = chain.energies[chain.held()[move - 1]], chain.energies[move]
    if np.isinf(after):
        verdict = "The last line was no better, so it is accepted." if chain.accepted[move] else "Refused."
        return 3, Role.WRONG, "no split", f"the line leaves too few points on one side, so E = ∞. {verdict}"
    change = "E goes from {} to {}".format(*figures_apart(before, after))
    if after == before:
        return 2, Role.CANDIDATE, "accepted", f"E stays at {figure(after)}. ΔE = 0: accepted."
    if after < before:
        return 2, Role.CANDIDATE, "accepted", f"{change}. ΔE = −{figure(before - after)}: accepted."
    chance = exp(-(after - before) / temperature) if temperature else 0.0
    likely = "under 0.001" if 0 < chance < 0.001 else f"of {chance:.3f}"
    odds = f"{change}. ΔE = +{figure(after - before)} at T = {figure(temperature, 3)} gives a chance {likely}"
    if chain.accepted[move]:
        return 3, Role.ACTIVE, "uphill", f"{odds}: accepted, uphill."
    return 3, Role.WRONG, "refused", f"{odds}: refused."


def annealing_search(growth: Growth, node: int, chain: Chain, cooling: Array) -> Search:
    moves = len(chain.energies) - 1
    exact: Later[Splits] = Later(lambda: exact_split(growth.level(node), growth.finder.energy))

    def line(move: int, role: Role, name: str, dashed: bool = False) -> Lines:
        normal = chain.lines[move, :2] / chain.deviations
        return Lines(
            growth.across(node, normal, normal @ chain.means - chain.lines[move, 2]),
            role,
            name=name,
            dashed=dashed,
        )

    def chart(move: int) -> Chart:
        unsplit, held = growth.unsplit_energy(node), chain.held()
        energies = np.minimum(chain.energies[held], unsplit)
        low = min(energies.min(), exact.value.energies[0] if exact.value else np.inf)
        left, right, bottom, top = from_zero(0, max(moves, 1), unsplit - low)
        extent = left, right, bottom + low, top + low
        shown, uphill = evenly(move + 1, MOST_CHARTED), np.flatnonzero(np.diff(energies[: move + 1]) > 0) + 1
        marks: list[Mark] = [
            Lines(pairs(shown, energies[shown]), Role.CANDIDATE, name="energy"),
            Dots(pairs(uphill, energies[uphill]), Role.ACTIVE, size=0.5, name="uphill"),
            cursor(extent, move),
        ]
        if cooling.max() > 0 and moves:
            # The temperature is far smaller than the energy, so it is stretched to fill the chart.
            every, stretch = evenly(moves, 50), (unsplit - low or 1) / cooling.max()
            span = f"T, {figure(cooling[0] * unsplit, 2)} → {figure(cooling[moves - 1] * unsplit, 2)}"
            marks.insert(0, Lines(pairs(every + 1, low + cooling[every] * stretch), Role.WRONG, dashed=True, name=span))
        if exact.value:
            marks.append(level(extent, exact.value.energies[0], Role.REFERENCE, "exact"))
        return Chart(
            f"Chain {chain.number + 1} of {chain.chains}",
            tuple(marks),
            extent,
            "move",
            "energy",
            whole_x=True,
            weight=1.7,
        )

    def measured(frame: Frame, move: int) -> Frame:
        """Adds the chart and the yardstick."""
        marks = frame.marks
        if exact.value:
            yardstick = growth.across(node, exact.value.normals[:, 0], exact.value.thresholds[0])
            marks += (Lines(yardstick, Role.REFERENCE, dashed=True, name="exact best"),)
        awaits = exact.pending if growth.tree.counts[:, node].sum() <= MOST_FOR_EXACT else ()
        return replace(frame, marks=marks, panels=(*frame.panels, chart(move)), awaits=awaits)

    def draw(move: int, frame: Frame) -> Frame:
        best = int(chain.energies[: move + 1].argmin())
        counters = (*frame.counters, ("Best E", figure(chain.energies[best])))
        marks: tuple[Mark, ...]
        if move:
            at, role, name, story = _outcome(chain, move, cooling[move - 1] * growth.unsplit_energy(node))
            caption = f"Move {move:,}: {story}" + (" It is the best line so far." if best == move else "")
            marks = (
                line(best, Role.BEST, "best so far"),
                line(chain.held()[move - 1], Role.PRUNED, "before the move"),
                line(move, role, name, dashed=not chain.accepted[move]),
            )
        else:
            winner = (
                "It will find the best line." if chain.number == chain.winner else f"Chain {chain.winner + 1} will win."
            )
            caption = (
                f"Chain {chain.number + 1} of {chain.chains} starts on a random line, "
                f"with energy E = {figure(chain.energies[0])}. The temperature T starts at {figure(cooling[0])} × "
                f"the node's unsplit energy = {figure(cooling[0] * growth.unsplit_energy(node), 3)}."
            )
            at, caption = 0, f"{caption} {winner}" if chain.chains > 1 else caption
            marks = (line(0, Role.PLAIN, "start"),)
        return measured(replace(frame, caption=caption, line=at, counters=counters, marks=frame.marks + marks), move)

    def conclusion(frame: Frame) -> Frame:
        unsplit, reached = growth.unsplit_energy(node), growth.split_energy(node)
        remark = (
            f" No chain found a split in {counted(moves, 'move')}, so this is the best axis-parallel one."
            if np.isinf(chain.lowest)
            else ""
        )
        if exact.value:
            ideal = exact.value.energies[0]
            gain = percent(max(unsplit - reached, 0) / (unsplit - ideal)) if reached > ideal and unsplit > ideal else ""
            remark += (
                f" That is {gain} of the gain of the exact best, {figure(ideal)}." if gain else " No line does better."
            )
        elif growth.tree.counts[:, node].sum() > MOST_FOR_EXACT:
            remark += f" The exact split is not computed above {MOST_FOR_EXACT:,} points."
        return measured(replace(frame, caption=frame.caption + remark), moves)

    return Search(moves + 1, draw, chain.improvements, conclusion)
