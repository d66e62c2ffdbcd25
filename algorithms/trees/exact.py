"""The best straight split of all, found by sweeping a line round every point.

Any separating line can be tilted and slid until it touches exactly one point, so the sweeps miss nothing.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, evenly
from ..errors import InputError
from ..narration.frame import Frame, Lines, Role, rings
from ..stage import Training
from ..words import counted, figure, place
from ..work import Progress, Work
from .cuts import or_axis_splits
from .energy import Energy
from .forest import SplitFinder, TreeClassifier
from .growing import Level, Splits, settled
from .tree import project
from .tree_steps import Growth, Search

MOST_FOR_EXACT = 3_000
PAIRS_AT_ONCE = 40_000
ANGLE_TOLERANCE = 1e-12
SHOWN_PIVOTS = 6


@dataclass(frozen=True, kw_only=True)
class ExactObliqueTree(TreeClassifier):
    """Tries every straight line at each node and takes the best. Up to 3,000 points."""

    name = "exact-oblique-tree"
    title = "Exact oblique tree"

    def finder(self, training: Training, energy: Energy) -> SplitFinder:
        if len(training) > MOST_FOR_EXACT:
            raise InputError(
                f"the exact split takes quadratic time and at most {MOST_FOR_EXACT:,} points, "
                f"not {len(training):,}; use annealed-tree"
            )
        return ExactFinder(training, energy)


@dataclass(frozen=True, eq=False)
class Sweeps:
    """The best line through each distinct point of one node, best first."""

    pivots: Array
    normals: Array
    """Shaped [axis, pivot], in the user's coordinates."""
    pivot_goes_left: Array
    energies: Array


def sweep(node: Level, energy: Energy) -> Work[Sweeps]:
    _, firsts, site = np.unique(node.x + 1j * node.y, return_index=True, return_inverse=True)
    sites, scores, _, deviations = len(firsts), *node.standardised()
    weights = np.bincount(node.labels * sites + site, minlength=node.classes * sites).reshape(-1, sites)
    weights = weights[node.counts[:, 0] > 0].astype(np.int32)
    total, (u, v) = weights.sum(axis=1)[:, None, None], scores[:, firsts]
    # Coordinates far from zero are rounded more coarsely, so their angles are less sure.
    blur = (
        4 * np.finfo(float).eps * max(np.abs(node.x).max() / deviations[0, 0], np.abs(node.y).max() / deviations[1, 0])
    )
    best = np.full((4, sites), np.inf)
    for start in range(0, sites if sites > 1 else 0, count := max(1, PAIRS_AT_ONCE // sites)):
        yield Progress(start / sites)
        pivots = np.arange(start, min(start + count, sites))[:, None]
        others = np.arange(sites - 1) + (np.arange(sites - 1) >= pivots)
        across, up = u.take(others) - u[pivots], v.take(others) - v[pivots]
        angles = np.arctan2(up, across)
        flipped = (angles < 0) | (angles == np.pi)
        angles -= np.pi * np.sign(angles) * flipped
        order = np.argsort(angles, axis=1) + (pivots - start) * (sites - 1)
        angles, flipped, passing = (
            angles.take(order),
            flipped.take(order),
            weights.take(others.take(order), axis=1),
        )

        # Sites above the pivot start on the left, and each changes side as the line sweeps past it.
        above = passing * ~flipped
        left = above.sum(axis=2, keepdims=True) + (passing - 2 * above).cumsum(axis=2)
        gaps = np.diff(angles, append=angles[:, :1] + np.pi)
        doubt = (blur / np.maximum(np.abs(across) + np.abs(up), blur)).take(order)
        is_gap = gaps > ANGLE_TOLERANCE + doubt + np.roll(doubt, -1, axis=1)
        options = np.stack([energy.of(left, total), energy.of(left + weights[:, pivots], total)], axis=1)
        options = np.where(is_gap[:, None], options, np.inf).reshape(len(pivots), -1)

        # Of equally good lines, the one with the most room to turn.
        lowest = options.min(axis=1, keepdims=True)
        side, gap = np.divmod(((options == lowest) * np.tile(gaps, 2)).argmax(axis=1), sites - 1)
        chosen = np.arange(len(pivots)), gap
        best[:, pivots[:, 0]] = lowest[:, 0], -gaps[chosen], angles[chosen] + gaps[chosen] / 2, side
    ranked = np.lexsort(best[1::-1])[: np.isfinite(best[0]).sum()]
    energies, _, angles, sides = best[:, ranked]
    normals = np.stack([np.sin(angles), -np.cos(angles)]) / deviations
    return Sweeps(np.column_stack([node.x, node.y])[firsts[ranked]], normals, sides == 1, energies)


def best_split(node: Level, sweeps: Sweeps, energy: Energy) -> Splits:
    """The best of the swept lines, confirmed by a recount."""
    best = Splits(np.zeros((2, 1)), np.zeros(1), np.full(1, np.inf))
    for place_in_order, promised in enumerate(sweeps.energies):
        if best.energies[0] <= promised:
            break
        normal = sweeps.normals[:, [place_in_order]]
        through = project(normal, *sweeps.pivots[place_in_order])
        threshold = through if sweeps.pivot_goes_left[place_in_order] else np.nextafter(through, -np.inf)
        best = min(best, settled(node, normal, threshold, energy), key=lambda split: split.energies[0])
    return or_axis_splits(node, best, energy)


def exact_split(node: Level, energy: Energy) -> Work[Splits]:
    return best_split(node, (yield from sweep(node, energy)), energy)


class ExactFinder(SplitFinder):
    code = ("  for each point as a pivot:", "    turn a line round it; score each gap")

    def __init__(self, training: Training, energy: Energy) -> None:
        super().__init__(training, energy)
        self.records: dict[tuple[int, int], Sweeps] = {}

    def find(self, level: Level) -> Work[Splits]:
        found = []
        for at in range(len(level)):
            node = level.pick(np.array([at]))
            self.records[level.depth, level.starts_in_tree[at]] = sweeps = yield from sweep(node, self.energy)
            found.append(best_split(node, sweeps, self.energy))
        return Splits(
            *(np.concatenate(column, axis=-1) for column in zip(*(vars(each).values() for each in found), strict=True))
        )

    def search(self, growth: Growth, node: int) -> Search:
        sweeps = self.records[growth.tree.depth[node], growth.tree.start[node]]
        shown = evenly(len(sweeps.energies), SHOWN_PIVOTS)[::-1]

        def draw(step: int, frame: Frame) -> Frame:
            rank = shown[step]
            pivot, normal = sweeps.pivots[rank], sweeps.normals[:, rank]
            fan = growth.level(node)
            others = np.column_stack([fan.x, fan.y])[evenly(len(fan.x), 24)] - pivot
            turned = others[:, ::-1] * (1, -1)
            marks = (
                Lines(growth.across(node, turned.T, turned @ pivot), Role.CONTEXT),
                Lines(growth.across(node, normal, normal @ pivot), Role.CANDIDATE, name="best line through it"),
                rings(pivot, Role.ACTIVE, "pivot", size=2.4),
            )
            standing = f"is beaten or matched by {rank:,}" if rank else "is the best"
            caption = (
                f"Turn a line round the point at {place(pivot)}. Its best position has energy "
                f"{figure(sweeps.energies[rank])}. Of {counted(len(sweeps.energies), 'pivot')}, it {standing}."
            )
            return replace(frame, caption=caption, line=1, marks=frame.marks + marks)

        return Search(len(shown), draw, lambda: () if node else range(len(shown))[-1:])
