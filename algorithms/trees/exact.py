"""The best straight split of all, found by sweeping a line round every point.

Any separating line can be tilted and slid until it touches exactly one point, so the sweeps miss nothing.
"""

from dataclasses import dataclass
from math import atan2, pi, sqrt
from sys import float_info
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled
from ..errors import InputError
from ..stage import Training
from ..work import Work, in_parts
from .cuts import best_axis_line
from .energy import EQUAL, Rules, split_energy
from .forest import GrownTree
from .growing import Grower, Growth, Line, Share
from .sorting import room_to_sort, sort_by
from .tree import along

MOST_FOR_EXACT = 3_000
ANGLE_TOLERANCE = 1e-12
EQUAL_ROOM = 1e-9
"""In radians."""


@dataclass(frozen=True, kw_only=True)
class ExactObliqueTree(GrownTree):
    """Tries every straight line at each node and takes the best. Up to two features and 3,000 points."""

    name = "exact-oblique-tree"
    title = "Exact oblique tree"
    is_oblique = True

    def unused(self) -> set[str]:
        return set() if self.draws_shares else {"seed"}

    def grower(self, training: Training, rules: Rules) -> Grower:
        if min(features := training.points.shape[1], self.subspace or features) > 2:
            raise InputError(
                f"the exact split takes at most two features, not {features:,}; use annealed-tree, or choose two"
            )
        if len(training) > MOST_FOR_EXACT:
            raise InputError(
                f"the exact split takes quadratic time and at most {MOST_FOR_EXACT:,} points, "
                f"not {len(training):,}; use annealed-tree"
            )
        return ExactGrower(training, rules)


@compiled
def _sweep(
    rules: Rules, sites: Array, counts: Array, spreads: Array, blur: float, first: int, after: int, best: Array
) -> None:
    """For each pivot, its best line's energy, room to turn, angle and whether the pivot goes left."""
    angles, doubts, is_below = np.empty(len(sites)), np.empty(len(sites)), np.empty(len(sites), np.bool_)
    others, spare = np.empty(len(sites) - 1, np.int64), room_to_sort(len(sites) - 1)
    sides = np.empty((2, counts.shape[1]), np.int64)
    left, right = sides[0], sides[1]
    for pivot in range(first, after):
        sides[:] = 0
        for at in range(len(others)):
            others[at] = site = at + (at >= pivot)
            across = (sites[site, 0] - sites[pivot, 0]) / spreads[0]
            up = (sites[site, 1] - sites[pivot, 1]) / spreads[1]
            is_below[site] = up < 0 or (up == 0 and across < 0)
            angles[site] = atan2(-up, -across) if is_below[site] else atan2(up, across)
            doubts[site] = blur / max(abs(across) + abs(up), blur)
            for label in range(counts.shape[1]):
                sides[int(is_below[site]), label] += counts[site, label]
        sort_by(angles, others, spare)

        # Sites above the pivot start on the left, and each changes side as the line sweeps past it.
        for at in range(len(others)):
            site = others[at]
            was = int(is_below[site])
            for label in range(counts.shape[1]):
                sides[was, label] -= counts[site, label]
                sides[1 - was, label] += counts[site, label]
            following = others[at + 1] if at + 1 < len(others) else others[0]
            room = angles[following] - angles[site] + (0.0 if at + 1 < len(others) else pi)
            if room <= ANGLE_TOLERANCE + doubts[site] + doubts[following]:
                continue
            for side in range(2):
                for label in range(counts.shape[1]):
                    sides[side, label] += counts[pivot, label]
                energy = split_energy(rules, left, right)
                for label in range(counts.shape[1]):
                    sides[side, label] -= counts[pivot, label]
                # Of equally good lines: the most room to turn, then the pivot on the right, then the first.
                lowest, most_room = best[pivot, 0], best[pivot, 1] + (-1 if side and best[pivot, 3] else 1) * EQUAL_ROOM
                if energy < lowest - EQUAL or (energy <= lowest + EQUAL and room > most_room):
                    best[pivot, 0], best[pivot, 1] = energy, room
                    best[pivot, 2], best[pivot, 3] = angles[site] + room / 2, side == 0


class Sweeps(NamedTuple):
    """The best line through each distinct point of one node, best first."""

    pivots: Array
    """Positions of points."""
    normals: Array
    pivot_goes_left: Array
    energies: Array


@compiled
def _distinct(points: Array, labels: Array, classes: int) -> tuple[Array, Array]:
    """The first point at each place, from left to right, and the class counts there."""
    order, spare = np.arange(len(points)), room_to_sort(len(points))
    for axis in range(1, -1, -1):
        sort_by(points[:, axis].copy(), order, spare)
    firsts, counts, site = np.empty(len(points), np.int64), np.zeros((len(points), classes), np.int64), -1
    for point in order:
        if site < 0 or points[point, 0] != points[firsts[site], 0] or points[point, 1] != points[firsts[site], 1]:
            site += 1
            firsts[site] = point
        counts[site, labels[point]] += 1
    return firsts[: site + 1], counts[: site + 1]


@compiled
def _deviations(points: Array) -> Array:
    """Exactly 0 for a constant coordinate."""
    deviations = np.zeros(2)
    for axis in range(2):
        mean, varies = points[:, axis].sum() / len(points), False
        for value in points[:, axis]:
            deviations[axis], varies = deviations[axis] + (value - mean) ** 2, varies or value != points[0, axis]
        deviations[axis] = sqrt(deviations[axis] / len(points)) if varies else 0.0
    return deviations


@compiled
def _best_first(energies: Array, rooms: Array) -> Array:
    """By energy, and then the most room. Values that differ only by rounding count as equal."""
    order, spare = np.arange(len(energies)), room_to_sort(len(energies))
    for values, tolerance in ((-rooms, EQUAL_ROOM), (energies, EQUAL)):
        ascending, ranks = order.copy(), np.zeros(len(values))
        sort_by(values, ascending, spare)
        for at in range(1, len(values)):
            this, last = ascending[at], ascending[at - 1]
            ranks[this] = ranks[last] + (values[this] - values[last] > tolerance)
        sort_by(ranks, order, spare)
    return order


class ExactGrower(Grower):
    def sweep(self, members: Array, features: Array) -> Work[Sweeps]:
        training, points = self.training, np.zeros((len(members), 2))
        points[:, : len(features)] = training.points[members[:, None], features]
        firsts, counts = _distinct(points, training.labels[members], len(training.classes))
        counts, deviations = counts.compress(counts.any(axis=0), axis=1), _deviations(points)
        varies = deviations > 0
        sites, spreads = points[firsts], np.where(varies, deviations, 1.0)

        # Coordinates far from zero are rounded more coarsely, so their angles are less sure.
        sizes = np.abs(sites + training.units.centre[features]).max(axis=0) * varies
        blur = 4 * float_info.epsilon * (sizes / spreads).max()
        best = np.full((len(sites), 4), (np.inf, 0, 0, 0))
        yield from in_parts(
            lambda part: _sweep(self.rules, sites, counts, spreads, blur, part.start, part.stop, best),
            len(sites),
            max(10_000 // len(sites), 1),
        )

        (valid,) = np.isfinite(best[:, 0]).nonzero()
        ranked = valid[_best_first(best[valid, 0], best[valid, 1])]
        energies, _, angles, goes_left = best[ranked].T
        slants, normals = np.column_stack([np.sin(angles), -np.cos(angles)]), np.zeros((len(ranked), len(self.spans)))
        normals[:, features] = (slants * varies * (np.abs(slants) > 1e-14) / spreads)[:, : len(features)]
        return Sweeps(members[firsts[ranked]], normals, goes_left == 1, energies)

    def best_line(self, members: Array, features: Array) -> Work[tuple[Line, Sweeps]]:
        """The best of the swept lines, confirmed by a recount."""
        sweeps, best = (yield from self.sweep(members, features)), Line(np.zeros(0), 0.0, np.inf)
        for pivot, normal, goes_left, promised in zip(*sweeps, strict=True):
            if best.energy <= promised + EQUAL:
                break
            through = along(normal[None], len(normal), self.training.points[pivot])
            line = self.recounted(members, normal, through if goes_left else np.nextafter(through, -np.inf))
            if line.energy < best.energy - EQUAL:
                best = self.in_simplest_form(members, normal, line.threshold)
        if best.energy == np.inf:
            best = yield from best_axis_line(self.training, self.rules, members, features)
        return best, sweeps

    def grow(self, share: Share) -> Work[Growth]:
        def find(growth: Growth, node: int) -> Work[Line]:
            line, share.searches[node] = yield from self.best_line(growth.members(node), share.features)
            return line

        return self.grow_by_lines(share, find)
