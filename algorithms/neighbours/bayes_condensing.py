"""Condensing that never raises the conditional risk of 1-NN.

"Delete a point if the conditional Bayes error does not rise" cannot be taken literally: the true conditional
error does not depend on the training set, and an estimate from the survivors falls to zero once a class is
gone. This is our reading. Probes and their posteriors are frozen first, and the risk at a probe is the chance
that 1-NN on the survivors is wrong there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..arrays import Array
from ..parameters import seed_field, whole
from ..stage import Reducer, Training
from ..work import Note, Progress, Work
from .bayes_condensing_steps import Probes, Sweep, Trial, probes_phase, sweep_phase
from .index import NeighbourIndex, first_ranked
from .knn import MAX_K
from .knn_map import batch_for
from .metrics import EUCLIDEAN
from .voting import count_votes

DRAWN_PROBES = 2_000
TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True)
class BayesCondensing(Reducer):
    """Deletes a point if that raises the risk of 1-NN at none of a fixed set of probe places."""

    name = "condense-bayes"
    title = "Bayes-risk condensing"
    family = "Condensing"
    k_ref: int = whole(
        15,
        "k for posteriors",
        "Without true densities, posteriors are vote shares among this many neighbours. Lower it for small sets.",
        *(1, MAX_K),
        usual=(1, 30),
    )
    seed: int = seed_field("the probes that are drawn from a sample's true densities")

    def reduce(self, training: Training) -> Work[Array]:
        probes = yield from self._probes(training)
        yield probes_phase(training, probes)
        order = yield from _by_safety(training)
        condenser = Condenser(training, probes)
        for number in count(1):
            before = condenser.alive.copy()
            trials = yield from condenser.sweep(order[before[order]])
            yield sweep_phase(Sweep(training, probes, number, before, trials))
            if not any(trial.deleted for trial in trials):
                break
        return np.flatnonzero(condenser.alive)

    def _probes(self, training: Training) -> Work[Probes]:
        sample, classes = training.data.sample, len(training.classes)
        if sample is not None and sample.densities is not None and sample.class_count == classes:
            points, _ = sample.draw(DRAWN_PROBES, "probes", self.seed)
            return Probes(training.scale.apply(points), sample.densities.posteriors(*points.T), None)
        k = self.k_ref
        if k >= len(training):
            k = max(1, len(training) // 3)
            yield Note(f"k_ref = {self.k_ref} would take in every point, so posteriors use {k} neighbours.")
        index, shares = NeighbourIndex(training.points, k), []
        for start in range(0, len(training), batch_for(k)):
            yield Progress()
            some = np.arange(start, min(start + batch_for(k), len(training)))
            voters = np.column_stack([some, index.nearest_others(some)[:, : k - 1]])
            shares.append(count_votes(training.labels[voters], classes) / k)
        return Probes(training.points, np.concatenate(shares, axis=1), k)


def _by_safety(training: Training) -> Work[Array]:
    """Positions by decreasing distance to the nearest point of another class."""
    gaps = np.full(len(training), np.inf)
    for label in np.unique(training.labels):
        yield Progress()
        own = training.labels == label
        if not own.all():
            gaps[own] = _nearest(training.points, np.flatnonzero(~own), training.points[own])[0]
    return np.argsort(-gaps, kind="stable")


def _nearest(points: Array, among: Array, queries: Array) -> tuple[Array, Array]:
    """The key and the position of each query's nearest among some ascending positions, if there are any."""
    if not len(among):
        return np.full(len(queries), np.inf), np.zeros(len(queries), np.intp)
    found = among[NeighbourIndex(points[among], 1).nearest(queries)[:, 0]]
    return EUCLIDEAN.key(points[found], queries), found


class Condenser:
    def __init__(self, training: Training, probes: Probes) -> None:
        self.points, self.labels = training.points, training.labels
        self.probes = probes
        self.alive = np.ones(len(training), bool)
        self.members = np.bincount(self.labels)
        self.owner = _nearest(self.points, np.arange(len(training)), probes.points)[1]

    def sweep(self, order: Array) -> Work[list[Trial]]:
        trials: list[Trial] = []
        while len(trials) < len(order):
            # A group costs one pass over all the points, and each trial one pass over its group.
            size = int(min((left := self.alive.sum()) / 8, 8 * left**0.5))
            group = order[len(trials) : len(trials) + max(64, size)]
            for trial in self._try_group(group):
                trials.append(trial)
                if len(trials) % 256 == 0:
                    yield Progress(len(trials) / len(order))
        return trials

    def _try_group(self, group: Array) -> Iterator[Trial]:
        """Tries points in turn. Everything outside the group stays, so few probes can change class at all."""
        inside = np.sort(group)
        affected = np.flatnonzero(np.isin(self.owner, inside))
        places = self.probes.points[affected]
        outside = np.setdiff1d(np.flatnonzero(self.alive), inside, assume_unique=True)
        last_keys, last_resort = _nearest(self.points, outside, places)

        now = self.labels[self.owner[affected]]
        exposed = self.labels[last_resort] != now
        for label in np.unique(now):
            some = np.flatnonzero((now == label) & ~exposed)
            rivals = inside[self.labels[inside] != label]
            exposed[some] = _nearest(self.points, rivals, places[some])[0] <= last_keys[some]

        watched = np.flatnonzero(exposed)
        owners, candidates = self.owner[affected[watched]], np.asfortranarray(self.points[inside])
        for position in group.tolist():
            label = self.labels[position]
            if self.members[label] == 1:
                yield Trial(position, deleted=False)
                continue
            trial, cell = Trial(position, deleted=True), np.flatnonzero(owners == position)
            self.alive[position] = False
            if len(cell):
                at = watched[cell]
                keys = EUCLIDEAN.key(candidates, places[at, None]).T
                keys[~self.alive[inside]] = np.inf
                keys, heirs = first_ranked(keys, inside[:, None], 1)
                heirs = first_ranked(np.vstack([keys, last_keys[at]]), np.vstack([heirs, last_resort[at]]), 1)[1][0]
                risks = 1 - self.probes.posteriors[[np.full(len(at), label), self.labels[heirs]], affected[at]]
                worst = int(np.argmax(risks[1] - risks[0]))
                if risks[1, worst] > risks[0, worst] + TOLERANCE:
                    trial = Trial(position, False, affected[at[worst]], heirs[worst], *risks[:, worst])
                else:
                    owners[cell] = heirs
            self.alive[position] = not trial.deleted
            self.members[label] -= trial.deleted
            yield trial

        keys, found = _nearest(self.points, inside[self.alive[inside]], places)
        self.owner[affected] = first_ranked(np.vstack([keys, last_keys]), np.vstack([found, last_resort]), 1)[1][0]
