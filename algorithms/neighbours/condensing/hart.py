"""Hart's condensed nearest neighbour rule (1968)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array, distinct
from ...compiled import compiled_step
from ...stage import Reduced, Reducer, Training
from ...words import counted
from ...work import Note, Work, in_turn
from ..best import Best
from ..boxes import Boxes, boxing, find_nearest, grouped, new_stack, regroup
from ..metrics import EUCLIDEAN

STORED = 1


class Store(NamedTuple):
    boxes: Boxes
    """All the points, of which the stored ones are in the group STORED."""
    places: Array
    """Where each point is in `boxes`."""
    misled_by: Array
    """For a stored point, the nearest in the store when it went in; otherwise −1."""
    keys: Array
    """How far away that was."""


@dataclass(frozen=True, eq=False)
class Condensed(Reduced):
    scans: list[Array]
    """The points that each scan stored, in order."""
    misled_by: Array
    keys: Array


@dataclass(frozen=True, kw_only=True)
class Hart(Reducer):
    """Starts from one point, and stores each point that the store so far would misclassify."""

    name = "condense-hart"
    title = "Hart condensing"
    family = "Condensing"

    def reduce(self, training: Training) -> Work[Reduced]:
        points, labels, count = training.points, training.labels, len(training)
        boxes = grouped((yield from boxing(points)), STORED * (np.arange(count) == 0))
        store = Store(boxes, np.argsort(boxes.rows), np.r_[0, np.full(count - 1, -1)], np.zeros(count))
        nearest, stack, scans = Best.of_one(1), new_stack(), list[Array]()

        def scan_part(part: slice) -> None:
            scan(points, labels, part.start, part.stop, store, nearest, stack)

        while not scans or len(scans[-1]):
            was_stored = store.misled_by >= 0
            yield from in_turn(scan_part, count, max(16, 4_000_000 // points.size))
            scans.append(np.flatnonzero((store.misled_by >= 0) & ~was_stored))

        kept = np.flatnonzero(store.misled_by >= 0)
        if wrong := _outranked_copies(points[kept], labels[kept]):
            yield Note(f"points of different classes coincide, so 1-NN still gets {counted(wrong, 'point')} wrong.")
        return Condensed(kept, scans, store.misled_by, store.keys)


@compiled_step
def scan(points: Array, labels: Array, first: int, after: int, store: Store, nearest: Best, stack: Best) -> None:
    for point in range(first, after):
        is_stored = store.misled_by[point] >= 0
        if not is_stored:
            find_nearest(store.boxes, points[point], EUCLIDEAN, STORED, -1, nearest, stack)
            if labels[nearest.rows[0]] != labels[point]:
                _add_to(store, point, nearest, stack)


@compiled_step
def _add_to(store: Store, point: int, nearest: Best, stack: Best) -> None:
    store.misled_by[point], store.keys[point] = nearest.rows[0], nearest.keys[0]
    regroup(store.boxes, store.places[point], STORED, stack.rows)


def _outranked_copies(points: Array, labels: Array) -> int:
    """The stored points that lie exactly on an earlier one of another class."""
    first, site = distinct(points)
    return int(np.count_nonzero(labels[first[site]] != labels))
