"""Tomek links (1976)."""

from dataclasses import dataclass

import numpy as np

from ...stage import Reduced, Training
from ...work import Work, in_parts
from .passes import Editing, Editor, Voters


@dataclass(frozen=True, kw_only=True)
class Tomek(Editor):
    """Deletes both points of every pair that are each other's nearest and differ in class."""

    name = "edit-tomek"
    title = "Tomek links"

    def reduce(self, training: Training) -> Work[Reduced]:
        editing = Editing(training, self, k=1)
        if (yield from editing.has_enough()):
            points, labels, nearest = editing.alive, training.labels, np.empty(len(training), np.int64)
            voters = Voters(training, points)
            order = voters.index.nearby_order()

            def find(part: slice) -> None:
                nearest[order[part]] = voters.nearest(order[part], 1).rows[:, 0]

            yield from in_parts(find, len(points), voters.index.batch(1))
            is_linked = (nearest[nearest] == points) & (labels[nearest] != labels)
            yield from editing.delete(points[is_linked])
        return editing.record
