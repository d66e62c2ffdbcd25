"""The steps of Hart's rule: one for each point that is stored."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ...arrays import Array
from ...geometry import spokes
from ...neighbours.best import Best
from ...neighbours.condensing.hart import Condensed
from ...neighbours.index import NeighbourIndex
from ...words import counted
from ..frame import Frame, Lines, Question, Role, rings
from ..questions import around, close_up, numbers, ordinal, to_measure, which_point
from ..timeline import Phase
from .ballot import tie_remark
from .reduction import ReducerNarrator


class HartNarrator(ReducerNarrator[Condensed]):
    code = (
        "store the first point",
        "scan each point not yet stored:",
        "    if the store misclassifies it: store it",
        "repeat until a scan stores none",
    )

    @cached_property
    def _stored(self) -> Array:
        return np.concatenate([[0], *self.record.scans])

    def survivors(self, moment: int) -> Array:
        return np.sort(self._stored[:moment])

    def fitting(self) -> Iterable[Phase]:
        marks = (rings(self.sketch.at(0), Role.ACTIVE, "just stored", size=2.6),)
        yield Phase(1, lambda _: self.frame(1, f"The store starts with {self.sketch.named(0)}.", 0, marks=marks))
        size = 1
        for number, stored in enumerate(self.record.scans, start=1):
            yield Phase(len(stored) + 1, partial(self._step, number, size), partial(range, min(2, len(stored))))
            size += len(stored)

    def _question(self, options: Array, point: int, store: Array) -> Question | None:
        if len(options) < 2:
            return None
        sketch, training = self.sketch, self.training
        near = np.unique(store[NeighbourIndex(training.points[store]).nearest(training.points[options], 2).rows])
        origins = {str(training.rows[each]): training.points[each] for each in options}
        stored = to_measure(sketch, "Stored points near them", near, origins)
        choices = to_measure(sketch, "The choices", options, {})
        text = "The scan goes on in order of row. Which point is stored next?"
        return replace(
            which_point(sketch, text, options, point, (numbers(sketch, near),)),
            givens=(choices, stored),
            close_up=close_up(sketch.at(options), sketch.at(near)),
            on_paper=f"Which is the {ordinal(len(store) + 1)} point to be stored? The scans go in order of row.",
        )

    def _step(self, number: int, size: int, step: int) -> Frame:
        sketch, scan, points = self.sketch, self.record.scans[number - 1], self.training.points
        if step == len(scan):
            outcome = "The store has changed, so scan again." if step else "The store is complete."
            return self.frame(size + step, f"Scan {number} stored {counted(step, 'point')}. {outcome}", 3)
        point, store = scan[step], self.survivors(size + step)
        nearest, distance = self.record.misled_by[point], sketch.distance(np.sqrt(self.record.keys[point]))
        two = NeighbourIndex(points[store]).nearest(points[[point]], 2)
        caption = (
            f"Scan {number} reaches {sketch.named(point)}. The nearest stored point is "
            f"{sketch.named(nearest)}, {distance} away. That is the wrong class, so the new point is stored."
            f"{tie_remark(sketch, Best(store[two.rows[0]], two.keys[0]), 0)}"
        )
        marks = (
            Lines(spokes(sketch.at(point), sketch.at(nearest)), Role.WRONG),
            rings(sketch.at(nearest), Role.WRONG, "nearest stored"),
            rings(sketch.at(point), Role.ACTIVE, "just stored", size=2.6),
        )
        ahead = np.setdiff1d(np.arange(scan[step - 1] + 1 if step else 0, len(points)), store)
        question = self._question(around(ahead, int(np.searchsorted(ahead, point))), point, store)
        return self.frame(
            size + step + 1, caption, 2, marks=marks, question=question, close_up=close_up(marks[0].xy, margin=2)
        )
