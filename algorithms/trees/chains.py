"""Annealing one node's split: the Metropolis chains, and the final tilt."""

from collections.abc import Iterator
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..randomness import mixed, uniform
from .energy import EQUAL, Rules, split_energy
from .growing import BETWEEN_PAUSES

LARGEST_MOVE, MOVE_DECADES = 4.0, 3.0
TILTS = 12
PICK, NUDGE, DRAW, ALLOWANCE = range(4)
ENERGY, ACCEPTED, DIE, LINE = range(4)


@compiled
def rolled_dice(key: np.uint64, count: int) -> Array:
    """For each move: its PICK of a coefficient, its NUDGE, its DRAW r, and the rise that this allows, over T.

    r ≤ e^(−ΔE/T) is the same as ΔE ≤ T·(−ln r). The nodes of a tree share the dice, each from its own place in them.
    """
    dice = np.empty((count, 4))
    for at in range(count):
        reach = LARGEST_MOVE * np.exp(-log(10.0) * MOVE_DECADES * uniform(mixed(key, 4 * at)))
        dice[at, PICK] = uniform(mixed(key, 4 * at + 1))
        dice[at, NUDGE] = reach * (uniform(mixed(key, 4 * at + 2)) - 0.5)
        dice[at, DRAW] = 1 - uniform(mixed(key, 4 * at + 3))
        dice[at, ALLOWANCE] = -log(dice[at, DRAW])
    return dice


class Chains(NamedTuple):
    """Room for annealing one node, and what comes of it."""

    lines: Array
    """Each chain's starting line, which then moves."""
    heights: Array
    """w·z + c for each point, in two rows: for the chain's line, and for the one being tried."""
    sides: Array
    best: Array
    outcome: Array
    """The lowest energy, the chain that reached it, and the last chain and move that were run."""
    log: Array
    """Empty, or else a row for each move: its ENERGY, whether it was ACCEPTED, its DIE and the LINE that it tried."""


@compiled_step
def _set_heights(values: Array, line: Array, heights: Array) -> None:
    for point in range(len(heights)):
        heights[point] = 0.0
    for coefficient in range(len(line)):
        weight, column = line[coefficient], values[coefficient]
        for point in range(len(heights)):
            heights[point] += weight * column[point]


@compiled_step
def _length_after(line: Array, coefficient: int, nudge: float) -> float:
    """|w| after a nudge, given that it was 1."""
    return sqrt(1 + nudge * (2 * line[coefficient] + nudge)) if coefficient < len(line) - 1 else 1.0


@compiled_step
def _nudged(line: Array, coefficient: int, nudge: float, result: Array) -> float:
    """Changes one coefficient and brings |w| back to 1. Returns the factor that this took."""
    factor = 1 / _length_after(line, coefficient, nudge)
    for at in range(len(line)):
        result[at] = factor * (line[at] + (nudge if at == coefficient else 0.0))
    return factor


@compiled_step
def anneal(
    rules: Rules, values: Array, bounds: Array, dice: Array, die: int, cooling: Array, unsplit: float, run: Chains
) -> Iterator[float]:
    """Runs the chains in turn, until one reaches zero energy. Move 0 only scores the starting line."""
    lowest, seen, left, right = np.inf, 0, run.sides[0], run.sides[1]
    for chain in range(len(run.lines)):
        line, current, held, factor = run.lines[chain], np.inf, 0, 1.0
        _set_heights(values, line, run.heights[held])
        for move in range(len(cooling) + 1):
            die = die + 1 if die + 1 < len(dice) else 0
            coefficient, nudge = int(dice[die, PICK] * len(line)), dice[die, NUDGE] if move else 0.0

            # One coefficient changes, so a move costs the same however many features there are.
            before, after, column = run.heights[held], run.heights[1 - held], values[coefficient]
            for label in range(len(left)):
                on_left = 0
                for point in range(np.uint64(bounds[label]), np.uint64(bounds[label + 1])):
                    after[point] = height = factor * before[point] + nudge * column[point]
                    on_left += height <= 0
                left[label], right[label] = on_left, bounds[label + 1] - bounds[label] - on_left
            energy = split_energy(rules, left, right)

            # Metropolis: always downhill, and uphill by as much as the draw allows at this temperature.
            temperature = cooling[max(move - 1, 0)] * unsplit
            accepted = energy <= current + temperature * dice[die, ALLOWANCE] + EQUAL
            if len(run.log):
                run.log[move, ENERGY], run.log[move, ACCEPTED], run.log[move, DIE] = energy, accepted, die
                _nudged(line, coefficient, nudge, run.log[move][LINE:])
            if accepted:
                current, held, factor = energy, 1 - held, _nudged(line, coefficient, nudge, line)
            run.outcome[2], run.outcome[3] = chain, move
            if energy < lowest - EQUAL:
                lowest, run.outcome[0], run.outcome[1] = energy, energy, chain
                for at in range(len(line)):
                    run.best[at] = line[at]
                if lowest <= EQUAL:
                    return
            seen += len(before) + 100
            if seen > 20 * BETWEEN_PAUSES:
                seen = 0
                yield chain / len(run.lines)


@compiled_step
def _gap(heights: Array, first_heights: Array, column: Array, nudge: float) -> tuple[float, float]:
    """After a nudge: the highest of the points that began on the left, and the lowest of the others."""
    lower, upper = -np.inf, np.inf
    for point in range(len(heights)):
        height, is_left = heights[point] + nudge * column[point], first_heights[point] <= 0
        lower, upper = max(lower, height if is_left else -np.inf), min(upper, np.inf if is_left else height)
    return lower, upper


@compiled_step
def tilt(values: Array, line: Array, room: Array, gaps: Array) -> Iterator[float]:
    """Tilts a line to widen the gap between its two sides, and centres it. `gaps` gets the width before and after.

    Many lines make the same split, and the one that stays clear of both sides does best on new points.
    """
    heights, first_heights, seen = room[0], room[1], 0
    _set_heights(values, line, heights)
    _set_heights(values, line, first_heights)
    lower, upper = _gap(heights, first_heights, values[0], 0.0)
    gaps[0] = upper - lower
    for turn in range(TILTS if len(line) > 2 else 0):
        for coefficient in range(len(line) - 1):
            for sign in range(1, -2, -2):
                nudge = sign * 0.5**turn
                length = _length_after(line, coefficient, nudge)
                below, above = _gap(heights, first_heights, values[coefficient], nudge)
                if length > 0.1 and (above - below) / length > (upper - lower) * (1 + 1e-9):
                    factor = _nudged(line, coefficient, nudge, line)
                    lower, upper = factor * below, factor * above
                    for point in range(len(heights)):
                        heights[point] = factor * (heights[point] + nudge * values[coefficient, point])
                    break
            seen += len(heights)
            if seen > 2 * BETWEEN_PAUSES:
                seen = 0
                yield turn / TILTS
    line[-1] -= (lower + upper) / 2
    gaps[1] = upper - lower
