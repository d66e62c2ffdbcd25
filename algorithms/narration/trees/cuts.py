"""The steps of scanning a node's cuts, for the trees that cut across fixed directions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...arrays import Array, evenly
from ...trees.axis import AxisTree
from ...trees.cuts import Cuts, Scan, axis_scan, columns_of, cuts_across
from ...trees.energy import EQUAL
from ...trees.forest import FittedTrees
from ...words import counted, figure
from ...work import drain
from ..charts import from_zero, level, pairs
from ..frame import Chart, Frame, Lines, Question, Role, Table, rings
from ..sketch import Sketch
from .steps import Kind, TreeNarrator, added, asking
from .working import per_point

MOST_STEPPED = 4
"""With more directions than this, only the best get a step."""
MOST_LISTED, MOST_CHOICES, MOST_DRAWN, MOST_CHARTED = 10, 4, 40, 600


@dataclass(frozen=True, eq=False)
class Across:
    """One node's cuts across one direction."""

    name: str
    normal: Array
    cuts: Cuts

    @property
    def thresholds(self) -> Array:
        return (self.cuts.lower + self.cuts.upper) / 2

    @property
    def lowest(self) -> float:
        return float(self.cuts.energies[self.cuts.best]) if len(self.cuts.energies) else np.inf


class CutNarrator(TreeNarrator[Kind]):
    direction_noun = "feature"

    def __init__(self, record: FittedTrees, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self.scanned = lru_cache(maxsize=2)(self._scanned)

    def directions(self, node: int) -> tuple[list[str], Array, Scan]:
        """Their names and normals, and the points along them."""
        raise NotImplementedError

    def quoted(self, across: Across, values: Array) -> Array:
        """Places along a direction, as the user knows them."""
        raise NotImplementedError

    def cut_in_words(self, across: Across, at: int) -> str:
        raise NotImplementedError

    def _scanned(self, node: int) -> list[Across]:
        """The best few directions, in their own order."""
        (names, normals, scan), members, kept = self.directions(node), self.growth.members(node), list[Across]()
        for row, name in enumerate(names):
            kept.append(Across(name, normals[row], cuts_across(self.training, self.rules, scan, members, row)))
            if len(kept) > MOST_STEPPED:
                worst = max(each.lowest for each in kept)
                kept.remove([each for each in kept if each.lowest >= worst - EQUAL][-1])
        return kept

    def winner(self, node: int) -> Across:
        lowest = min(each.lowest for each in self.scanned(node))
        return next(each for each in self.scanned(node) if each.lowest <= lowest + EQUAL)

    def search_steps(self, node: int) -> int:
        return min(len(self.share.features), MOST_STEPPED) + (len(self.share.features) > 1)

    def search_keys(self, node: int) -> Iterable[int]:
        return range(0 if node else self.search_steps(node))

    def search_step(self, node: int, step: int, frame: Frame) -> Frame:
        scanned = self.scanned(node)
        return self._scan_step(node, scanned[step], frame) if step < len(scanned) else self._choice_step(node, frame)

    def _line(self, node: int, across: Across, at: Array | int, role: Role, name: str = "") -> Lines:
        return Lines(self.scene.cells.across(node, across.normal, across.thresholds[at]), role, name=name)

    def _sides(self, across: Across, at: int) -> tuple[str, Array]:
        """A cut in words, and the class counts on its left."""
        labels = self.training.labels[across.cuts.points[: across.cuts.on_left[at]]]
        return self.cut_in_words(across, at), np.bincount(labels, minlength=len(self.training.classes))

    def _table(self, title: str, node: int, cuts: list[tuple[Across, int]], lit: int) -> Table:
        rows = ((*self._sides(across, at), across.cuts.energies[at]) for across, at in cuts)
        return self.scene.working.cuts_table(title, self.growth.counts[node], rows, lit)

    def _which_cut(
        self,
        frame: Frame,
        node: int,
        among: str,
        cuts: list[tuple[Across, int]],
        best: tuple[Across, int],
        on_paper: str | None,
    ) -> Frame:
        """Cuts that tie with the best are left out, so that one answer is right."""
        beaten = [(across, at) for across, at in cuts if across.cuts.energies[at] > best[0].lowest + EQUAL]
        chosen = {best, *(beaten[at] for at in evenly(len(beaten), MOST_CHOICES - 1))}
        offered, working = [cut for cut in cuts if cut in chosen], self.scene.working
        sides = [self._sides(*cut) for cut in offered]
        if not (beaten and (table := working.sides_table(self.growth.counts[node], sides))):
            return frame
        text = f"At {self.way_to(node)}, which of {among} has the lowest {working.score_name}?"
        question = Question(
            text, tuple(rule for rule, _ in sides), offered.index(best), givens=(table,), on_paper=on_paper
        )
        return asking(frame, question, *(self._line(node, *cut, Role.CANDIDATE) for cut in offered))

    def _chart(self, node: int, across: Across) -> Chart:
        working, counts, best = self.scene.working, self.growth.counts[node], across.cuts.best
        places, scores = self.quoted(across, across.thresholds), across.cuts.energies / counts.sum()
        charted, extent = (
            np.union1d(evenly(len(places), MOST_CHARTED), best),
            from_zero(places[0], places[-1], working.impurity(counts)),
        )
        marks = (
            level(extent, working.impurity(counts), Role.PRUNED, "parent"),
            Lines(pairs(places[charted], scores[charted]), Role.CANDIDATE),
            rings(pairs(places[best], scores[best]), Role.BEST, "best", size=1.4),
        )
        return Chart(f"Every cut across {across.name}", marks, extent, across.name, working.score_name)

    def _scan_step(self, node: int, across: Across, frame: Frame) -> Frame:
        count, best, working = len(across.cuts.energies), across.cuts.best, self.scene.working
        if not count:
            return replace(frame, caption=f"Node {node} has no possible cut across {across.name}.", line=1)
        ties = np.count_nonzero(across.cuts.energies <= across.lowest + EQUAL)
        caption = (
            f"Node {node} has {counted(count, 'possible cut')} across {across.name}. The best is "
            f"{self.cut_in_words(across, best)}, with a {working.score_name} of "
            f"{figure(per_point(across.lowest, self.growth.size[node]))}."
        ) + (f" It is the first of {ties:,} that are equally good." if ties > 1 else "")
        listed = [(across, int(at)) for at in np.union1d(evenly(count, MOST_LISTED), best)]
        panel = (
            self._table(f"Cuts across {across.name}", node, listed, best)
            if count <= MOST_LISTED
            else self._chart(node, across)
        )
        marks = (
            self._line(node, across, evenly(count, MOST_DRAWN), Role.CONTEXT),
            self._line(node, across, best, Role.CANDIDATE, f"best cut in {across.name}"),
        )
        # On paper, the best cuts must be listed for the next question, unless the student can find them.
        on_paper = "" if self.can_be_grown_by_hand or len(self.share.features) == 1 else None
        frame = self._which_cut(frame, node, f"these cuts across {across.name}", listed, (across, best), on_paper)
        return replace(added(frame, *marks, panels=[panel]), caption=caption, line=1)

    def _choice_step(self, node: int, frame: Frame) -> Frame:
        bests = [(each, each.cuts.best) for each in self.scanned(node) if each.lowest < np.inf]
        winner, total, noun = self.winner(node), len(self.share.features), self.direction_noun
        best = winner, winner.cuts.best
        caption = f"Compare the best cut across each {noun}. {self.cut_in_words(*best)} has the largest gain"
        is_tied = sum(each.lowest <= winner.lowest + EQUAL for each, _ in bests) > 1
        caption += f"; another is just as good, so the earlier {noun} is used." if is_tied else "."
        caption += f" All {total:,} were scanned, and these are the best." if total > MOST_STEPPED else ""
        marks = [self._line(node, *cut, Role.CANDIDATE) for cut in bests if cut != best]
        table = self._table("Best cuts", node, bests, bests.index(best))
        on_paper = f"Which cut is made at {self.way_to(node)}?" * self.can_be_grown_by_hand
        frame = self._which_cut(frame, node, "these best cuts", bests, best, on_paper)
        frame = added(frame, *marks, self.scene.split_line(node, "best cut"), panels=[table])
        return replace(frame, caption=caption, line=2)


class AxisNarrator(CutNarrator[AxisTree]):
    search_code = ("  for each feature:", "    score each cut, in sorted order", "  keep the best of them")

    @property
    def can_be_grown_by_hand(self) -> bool:
        return not self.stage.draws_shares and self.record.shown.pruning is None

    def directions(self, node: int) -> tuple[list[str], Array, Scan]:
        names, features = self.training.data.features, self.share.features
        scan = axis_scan(self.training, drain(columns_of(self.training.points)), features)
        return [names[at] for at in features], np.eye(len(names))[features], scan

    def quoted(self, across: Across, values: Array) -> Array:
        return values / (across.normal @ self.training.units.factor)

    def cut_in_words(self, across: Across, at: int) -> str:
        return str(
            self.scene.written(across.normal, across.thresholds[at], across.cuts.points, across.cuts.on_left[at])
        )
