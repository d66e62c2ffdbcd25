"""The steps of the exact split: some of the pivots, from a poor one to the best."""

from dataclasses import replace

import numpy as np

from ...arrays import Array, evenly
from ...trees.energy import EQUAL
from ...trees.exact import ExactObliqueTree, Sweeps
from ...words import counted, figure, figures_apart
from ..frame import Frame, Lines, Role, Table, rings
from ..questions import CHOICES, which_point
from .steps import TreeNarrator, added, asking
from .working import per_point

SHOWN_PIVOTS, SHOWN_POSITIONS = 6, 24


class ExactNarrator(TreeNarrator[ExactObliqueTree]):
    search_code = ("  for each point as a pivot:", "    turn a line round it; score each gap")

    def search_steps(self, node: int) -> int:
        return min(len(self.share.searches[node].pivots), SHOWN_PIVOTS)

    def search_keys(self, node: int) -> range:
        return range(0 if node else self.search_steps(node))[-1:]

    def _ranks(self, node: int) -> list[int]:
        return evenly(len(self.share.searches[node].pivots), SHOWN_PIVOTS)[::-1].tolist()

    def _line(self, node: int, rank: int, name: str = "") -> Lines:
        sweeps: Sweeps = self.share.searches[node]
        through = sweeps.normals[rank] @ self.training.points[sweeps.pivots[rank]]
        return Lines(self.scene.cells.across(node, sweeps.normals[rank], through), Role.CANDIDATE, name=name)

    def search_step(self, node: int, step: int, frame: Frame) -> Frame:
        sweeps: Sweeps = self.share.searches[node]
        ranks, working, points, counts = (
            self._ranks(node),
            self.scene.working,
            self.training.points,
            self.growth.counts[node],
        )
        pivot, energy, members = sweeps.pivots[ranks[step]], sweeps.energies[ranks[step]], self.growth.members(node)
        better, equal = (np.count_nonzero(sweeps.energies < energy + margin) for margin in (-EQUAL, EQUAL))
        if better:
            standing = f"Of the {len(sweeps.pivots):,} pivots, {better:,} {'does' if better == 1 else 'do'} better."
        elif equal == 1:
            standing = f"It is the best of {counted(len(sweeps.pivots), 'pivot')}."
        else:
            standing = f"It is one of {equal:,} best pivots; the first with the widest angle to turn in is chosen."
        caption = (
            f"Turn a line round {self.sketch.named(pivot)}. Its best position has a {working.score_name} of "
            f"{figure(per_point(energy, counts.sum()))}. {standing}"
        )
        features, towards = self.share.features, points[members[evenly(len(members), SHOWN_POSITIONS)]] - points[pivot]
        turned = np.zeros_like(towards)
        if len(features) == 2:
            turned[:, features] = towards[:, features[::-1]] * (1, -1)
        marks = (
            Lines(self.scene.cells.across(node, turned, turned @ points[pivot]), Role.CONTEXT),
            self._line(node, ranks[step], "best line through it"),
            rings(self.sketch.at(pivot), Role.ACTIVE, "pivot", size=2.4),
        )
        energies = sweeps.energies[ranks[: step + 1]]
        scores = figures_apart(*(round(per_point(each, counts.sum()), 12) for each in energies))
        rows = tuple(
            (f"point {self.training.rows[sweeps.pivots[rank]]}", score, figure(working.gain(counts, each)))
            for rank, score, each in zip(ranks, scores, energies, strict=False)
        )
        table = Table("Best line through each pivot", ("Pivot", working.score_heading, "Gain"), rows, lit=(step,))
        if step == len(ranks) - 1:
            frame = self._which_pivot(node, frame)
        elif not step:
            left, name = self._left_of(node, ranks[0]), f"the line through point {self.training.rows[pivot]}"
            frame = asking(frame, working.what_score(name, left, counts - left), *marks[1:])
        return replace(added(frame, *marks, panels=[table]), caption=caption, line=1)

    def _left_of(self, node: int, rank: int) -> Array:
        """The class counts on the left of a pivot's best line."""
        sweeps: Sweeps = self.share.searches[node]
        training, members = self.training, self.growth.members(node)
        heights = (training.points[members] - training.points[sweeps.pivots[rank]]) @ sweeps.normals[rank]
        goes_left = heights <= 0 if sweeps.pivot_goes_left[rank] else heights < 0
        return np.bincount(training.labels[members[goes_left]], minlength=len(training.classes))

    def _which_pivot(self, node: int, frame: Frame) -> Frame:
        """Its rivals are pivots that have had no step, since a step tells a pivot's score."""
        sweeps: Sweeps = self.share.searches[node]
        beaten = np.setdiff1d(np.flatnonzero(sweeps.energies > sweeps.energies[0] + EQUAL), self._ranks(node))
        ranks = sorted([0, *beaten[evenly(len(beaten), CHOICES - 1)]], key=lambda rank: sweeps.pivots[rank])
        pivots, working = sweeps.pivots[ranks], self.scene.working
        sides = [(self.sketch.named(sweeps.pivots[rank]), self._left_of(node, rank)) for rank in ranks]
        if not (len(beaten) and (table := working.sides_table(self.growth.counts[node], sides, "Pivot"))):
            return frame
        text = f"At {self.way_to(node)}, which pivot's best line has the lowest {working.score_name}?"
        question = replace(which_point(self.sketch, text, pivots, sweeps.pivots[0]), givens=(table,))
        return asking(frame, question, *(self._line(node, rank) for rank in ranks), *question.marks)
