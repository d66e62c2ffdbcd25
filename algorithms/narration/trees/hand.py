"""The steps of a tree drawn by hand: each split beside the best that there is."""

from dataclasses import replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from ...arrays import Array
from ...trees.annealing import AnnealedTree, Annealer
from ...trees.cuts import best_axis_line
from ...trees.energy import EQUAL
from ...trees.exact import MOST_FOR_EXACT, ExactGrower
from ...trees.growing import Line
from ...trees.hand import HandTree
from ...trees.hand_text import feature_called, word_for
from ...words import counted, figures_apart
from ...work import Work, drain
from ..frame import Frame, Lines, Question, Role, Table, Texts, rings
from ..later import Later
from .rules import Rule
from .scene import Scene
from .steps import TreeNarrator, added, asking
from .working import per_point

QUICK_VALUES, MOST_REMEMBERED, MOST_RINGED = 20_000, 64, 500
SHORT_NAMES = {"Best axis-parallel": "Axis", "Best oblique": "Oblique", "Annealed oblique": "Annealed"}
_remembered: dict[tuple[bytes, int, bool], Line] = {}
"""The best splits of some sets of points. Dragging a line makes a new model at every move, and changes none of them."""


def _nearest_on(segments: Array, place: Array) -> Array:
    starts, along = segments[:, 0], segments[:, 1] - segments[:, 0]
    shares = np.einsum("sa,sa->s", place - starts, along) / np.maximum(np.square(along).sum(axis=1), 1e-300)
    return starts + np.clip(shares, 0, 1)[:, None] * along


class HandScene(Scene):
    def _rule(self, node: int) -> Rule:
        """As the user wrote it."""
        stage, names = self.fitted.stage, self.training.data.features
        assert isinstance(stage, HandTree)
        test = stage.tests[self.fitted.shown.share.searches[node]]
        features = tuple(feature_called(word, names) for word in test.features)
        *weights, threshold = (text.replace("-", "−") for text in (*test.weights, test.threshold))
        return Rule(features, tuple(names[at] for at in features), tuple(weights), threshold)


class HandNarrator(TreeNarrator[HandTree]):
    opening_code = ("for each node, level by level:", "  if you gave it no split: a leaf")
    closing_code = "  split it by your test, and score that"

    def scene_for(self, query: Array | None) -> Scene:
        return HandScene(self.record, self.sketch, self.rules, query)

    def why_leaf(self, node: int) -> str:
        return "You gave it no split" if self.growth.size[node] else "It takes its parent's class"

    def is_it_a_leaf(self, node: int) -> Question | None:
        return None

    @cached_property
    def _latest(self) -> int | None:
        """The node whose split was set last."""
        nodes = {way: node for node, way in self.share.searches.items()}
        return nodes[[*self.stage.tests][-1]] if self.stage.splits else None

    def _is_exact(self, node: int) -> bool:
        return len(self.share.features) <= 2 and self.growth.size[node] <= MOST_FOR_EXACT

    def _best_oblique(self, node: int) -> Work[Line]:
        if self._is_exact(node):
            grower = ExactGrower(self.training, self.rules)
            return (yield from grower.best_line(self.growth.members(node), self.share.features))[0]
        annealer = Annealer(self.training, self.rules, AnnealedTree())
        return (yield from annealer.best_line(replace(self.share, searches={}), self.growth, node))

    def _rival(self, node: int, is_oblique: bool) -> Later[Line]:
        training, members = self.training, np.sort(self.growth.members(node))
        points = training.points[members]
        key = sha256(points.tobytes() + training.labels[members].tobytes()).digest(), self.rules.energy, is_oblique

        def search() -> Work[Line]:
            axis = best_axis_line(training, self.rules, members, self.share.features)
            line = yield from self._best_oblique(node) if is_oblique else axis
            if len(_remembered) >= MOST_REMEMBERED:
                _remembered.clear()
            return _remembered.setdefault(key, line)

        rival = self.sketch.later(key, search)
        rival.value = rival.value or _remembered.get(key)
        if not is_oblique and points.size <= QUICK_VALUES:
            drain(rival.resolve())
        return rival

    def _written(self, node: int, line: Line) -> str:
        members = self.growth.members(node)
        goes_left = self.training.points[members] @ line.normal <= line.threshold
        ordered = np.r_[members[goes_left], members[~goes_left]]
        return str(self.scene.written(line.normal, line.threshold, ordered, int(goes_left.sum())))

    def _compared(self, node: int, frame: Frame) -> tuple[Frame, str]:
        """With a table of the split and its rivals, and their lines; and a sentence on how it does."""
        working, counts, left = self.scene.working, self.growth.counts[node], self.growth.tree.left[node]
        names = "Best axis-parallel", "Best oblique" if self._is_exact(node) else "Annealed oblique"
        rivals = [self._rival(node, is_oblique) for is_oblique in (False, True)] if np.count_nonzero(counts) > 1 else []
        found = {
            name: rival.value
            for name, rival in zip(names, rivals, strict=False)
            if rival.value is not None and rival.value.energy < np.inf
        }
        energies = [working.energy(*self.growth.counts[left : left + 2]), *(line.energy for line in found.values())]
        scores = figures_apart(*(round(per_point(energy, counts.sum()), 12) for energy in energies))
        tests = [str(self.scene.rule(node)), *(self._written(node, line) for line in found.values())]
        rows = tuple(zip(("Yours", *(SHORT_NAMES[name] for name in found)), tests, scores, strict=True))
        table = Table(
            f"Splits of node {node}: yours and the best",
            ("", "Test", working.score_heading),
            rows,
            lit=(0,),
            weight=2,
        )
        marks = (
            Lines(self.scene.cells.across(node, *line[:2]), role, dashed=True, name=name.lower())
            for name, role in zip(names, (Role.PLAIN, Role.REFERENCE), strict=True)
            if (line := found.get(name))
        )
        if len(members := self.growth.members(node)):
            feet = _nearest_on(self.scene.cells.splits(node), self.sketch.at(members).mean(axis=0))
            frame = added(frame, Texts(feet, Role.BEST, texts=(f"{working.score_heading} {scores[0]}",) * len(feet)))
        awaits = tuple(extra for rival in rivals for extra in rival.pending)
        remarks = [f"the {name.lower()} split has {score}" for name, score in zip(found, scores[1:], strict=True)]
        remark = f" Yours has a {working.score_name} of {scores[0]}" + "".join(f"; {each}" for each in remarks) + "."
        if len(found) == 2 and self._is_exact(node) and energies[0] <= energies[-1] + EQUAL:
            remark += " Yours is the best possible."
        return replace(added(frame, *marks, panels=[table]), awaits=awaits), remark

    def conclusion(self, node: int, frame: Frame) -> Frame:
        left, name = self.growth.tree.left[node], f"your split {self.scene.rule(node)}"
        frame = asking(frame, self.scene.working.what_score(name, *self.growth.counts[left : left + 2]))
        frame, remark = self._compared(node, replace(frame, panels=frame.panels[:1]))
        return replace(frame, caption=frame.caption + remark)

    def overview(self, frame: Frame) -> Frame:
        """The finished tree keeps the latest split in view, since that is the one being dragged."""
        if self._latest is None:
            return frame
        return self._compared(self._latest, added(frame, self.scene.split_line(self._latest, "your split")))[0]

    def complete(self) -> Frame:
        wrong = np.flatnonzero(self.record.codes(self.training.given) != self.training.labels)
        frame = added(super().complete(), rings(self.sketch.at(wrong[:MOST_RINGED]), Role.WRONG, "wrong", 1.7))
        leaves = counted(self.record.leaves[0], "leaf", "leaves")
        caption = f"Your tree has {leaves} and gets {counted(len(wrong), 'point')} wrong."
        if self._latest is None:
            return replace(
                frame, caption=f"{caption} Draw a line across the points, or type a split such as {self._example}."
            )
        remark = self._compared(self._latest, frame)[1]
        return replace(frame, caption=f"{caption} Its latest split is {self.scene.rule(self._latest)}.{remark}")

    @property
    def _example(self) -> str:
        return f"{word_for(0, self.training.data.features)}<={self.training.data.mean[0]:.3g}"
