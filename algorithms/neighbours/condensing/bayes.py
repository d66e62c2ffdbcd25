"""Condensing that never raises the conditional risk of 1-NN.

"Delete a point if the conditional Bayes error does not rise" cannot be taken literally: the true conditional
error does not depend on the training set, and an estimate from the survivors falls to zero once a class is
gone. This is our reading. Probes and their posteriors are frozen first, and the risk at a probe is the chance
that 1-NN on the survivors is wrong there.

Each probe has a guard: a point of its present class that is nearer than any point of another. While the guard stays,
the probe's class and risk cannot change, so deleting a point needs a look at only the probes that it guards.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled_step
from ...parameters import seed_field, whole
from ...stage import Reduced, Reducer, Training
from ...work import Note, Work, in_parts, in_turn
from ..best import NOBODY, Best
from ..boxes import EVERY_GROUP, Boxes, boxing, find_nearest, grouped, new_stack, regroup
from ..index import NeighbourIndex
from ..knn import MAX_K
from ..metrics import EUCLIDEAN, key_between

DRAWN_PROBES = 2_000
TOLERANCE = 1e-12
DELETED, LAST_OF_CLASS = -1, -2


class Probes(NamedTuple):
    points: Array
    posteriors: Array
    """Shaped [probe, class]."""
    k: int
    """How many neighbours the posteriors were estimated from; 0 if they are true."""


class Sweep(NamedTuple):
    """An entry for each point that was tried."""

    points: Array
    objector: Array
    """The probe whose risk would rise most; or DELETED, or LAST_OF_CLASS."""
    heir: Array
    """The point that would become that probe's nearest."""


@dataclass(frozen=True, eq=False)
class Swept(Reduced):
    probes: Probes
    sweeps: list[Sweep]


class Survivors(NamedTuple):
    points: Array
    labels: Array
    boxes: Boxes
    """The group of a survivor is its class."""
    places: Array
    """Where each point is in `boxes`."""
    counts: Array
    first_guarded: Array
    """For each point one of the probes that it guards, and for each probe the next; −1 ends the list."""
    next_guarded: Array
    nearest: Best
    stack: Best
    spot: Array


@dataclass(frozen=True, kw_only=True)
class BayesCondensing(Reducer):
    """Deletes a point if, without it, the risk of 1-NN stays the same or falls at every probe (test place)."""

    name = "condense-bayes"
    title = "Bayes-risk condensing"
    family = "Condensing"
    k_ref: int = whole(
        15,
        "k for posteriors",
        "When the true densities are unknown, this many neighbours vote to estimate the posteriors.",
        *(1, MAX_K),
        usual=(1, 30),
    )
    seed: int = seed_field("the probes that are drawn from a sample's true densities")

    def reduce(self, training: Training) -> Work[Reduced]:
        probes = yield from self._probes(training)
        order = yield from _safest_first(training)
        left, least = (yield from _everyone(training, probes)), max(1, 400_000 // training.points.size)
        yield from in_turn(lambda part: _guard_all(left, probes, part.start, part.stop), len(probes.points), least)
        sweeps: list[Sweep] = []
        while not sweeps or len(order) < len(sweeps[-1].points):
            sweeps.append(sweep := Sweep(order, np.empty_like(order), np.empty_like(order)))
            yield from in_turn(partial(_sweep_part, left, probes, sweep), len(order), least)
            order = order[sweep.objector != DELETED]
        return Swept(np.sort(order), probes, sweeps)

    def _probes(self, training: Training) -> Work[Probes]:
        sample, classes, count = training.data.sample, len(training.classes), len(training)
        if sample is not None and sample.densities is not None and sample.class_count == classes:
            points, _ = sample.draw(DRAWN_PROBES, "probes", self.seed)
            posteriors = sample.densities.posteriors(points[:, 0], points[:, min(1, points.shape[1] - 1)])
            return Probes(training.units.measure(points), np.ascontiguousarray(posteriors.T), 0)
        k = self.k_ref
        if k >= count:
            k = max(1, count // 3)
            yield Note(f"k_ref = {self.k_ref} would include every point, so posteriors use {k} neighbours.")
        index, shares = NeighbourIndex(training.points), np.empty((count, classes))

        def estimate(part: slice) -> None:
            some = index.nearby_order()[part]
            voters = training.labels[np.column_stack([some, index.nearest(training.points[some], k - 1, some).rows])]
            shares[some] = np.column_stack([np.count_nonzero(voters == label, axis=1) for label in range(classes)]) / k

        yield from in_parts(estimate, count, index.batch(k))
        return Probes(training.points, shares, k)


def _safest_first(training: Training) -> Work[Array]:
    """Positions by decreasing distance to the nearest point of another class."""
    keys = np.full(len(training), np.inf)

    def measure(own: Array, rivals: NeighbourIndex, part: slice) -> None:
        keys[own[part]] = rivals.nearest(training.points[own[part]], 1).keys[:, 0]

    for label in np.unique(training.labels):
        own, rivals = (
            np.flatnonzero(training.labels == label),
            NeighbourIndex(training.points[training.labels != label]),
        )
        if len(rivals.points):
            yield from in_parts(partial(measure, own, rivals), len(own), rivals.batch(1))
    return np.argsort(-keys, kind="stable")


def _everyone(training: Training, probes: Probes) -> Work[Survivors]:
    points, labels = training.points, training.labels
    boxes = grouped((yield from boxing(points)), 1 << labels)
    guards = np.full(len(points), -1), np.full(len(probes.points), -1)
    places, spot = np.argsort(boxes.rows), np.empty(points.shape[1])
    return Survivors(points, labels, boxes, places, np.bincount(labels), *guards, Best.of_one(1), new_stack(), spot)


def _sweep_part(left: Survivors, probes: Probes, record: Sweep, part: slice) -> None:
    sweep(left, probes, Sweep(*(column[part] for column in record)))


@compiled_step
def sweep(left: Survivors, probes: Probes, record: Sweep) -> None:
    for turn in range(len(record.points)):
        point = record.points[turn]
        label, worst, objector = left.labels[point], TOLERANCE, DELETED
        if left.counts[label] == 1:
            record.objector[turn] = LAST_OF_CLASS
            continue
        probe = left.first_guarded[point]
        while probe >= 0:
            heir = _nearest(left, probes.points[probe], EVERY_GROUP, point)
            rise = risk(probes, probe, left.labels[heir]) - risk(probes, probe, label)
            if rise > worst or (rise == worst and probe < objector):
                worst, objector, record.heir[turn] = rise, probe, heir
            probe = left.next_guarded[probe]
        record.objector[turn] = objector
        if objector == DELETED:
            _delete(left, probes, point)


@compiled_step
def risk(probes: Probes, probe: int, label: int) -> float:
    """The chance that answering `label` at a probe is wrong."""
    return 1 - probes.posteriors[probe, label]


@compiled_step
def _nearest(left: Survivors, place: Array, classes: int, skip: int) -> int:
    find_nearest(left.boxes, place, EUCLIDEAN, classes, skip, left.nearest, left.stack)
    return left.nearest.rows[0]


@compiled_step
def _delete(left: Survivors, probes: Probes, point: int) -> None:
    regroup(left.boxes, left.places[point], 0, left.stack.rows)
    left.counts[left.labels[point]] -= 1
    probe = left.first_guarded[point]
    while probe >= 0:
        following = left.next_guarded[probe]
        _guard(left, probes.points[probe], probe)
        probe = following


@compiled_step
def _guard_all(left: Survivors, probes: Probes, first: int, after: int) -> None:
    for probe in range(first, after):
        _guard(left, probes.points[probe], probe)


@compiled_step
def _guard(left: Survivors, place: Array, probe: int) -> None:
    """The nearest point would do, but one close to the other class is tried later, and so lasts longer."""
    guard = _nearest(left, place, EVERY_GROUP, -1)
    own = 1 << left.labels[guard]
    rival = _nearest(left, place, ~own, -1)
    reach = left.nearest.keys[0]
    for feature in range(len(place)):
        left.spot[feature] = left.points[0, feature] if rival == NOBODY else left.points[rival, feature]
        left.spot[feature] += 0.1 * (place[feature] - left.spot[feature])
    outpost = _nearest(left, left.spot, own, -1)
    if key_between(left.points, outpost, place, EUCLIDEAN) < reach:
        guard = outpost
    left.next_guarded[probe], left.first_guarded[guard] = left.first_guarded[guard], probe
