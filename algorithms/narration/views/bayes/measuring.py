"""kNN's error and reject rates at every k. None of it depends on the query or the plane, so it is kept."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from ....arrays import Array
from ....data.dataset import Dataset, Labelled, Sample, feature_names
from ....evaluation.scores import Score
from ....neighbours.best import Best
from ....neighbours.knn import Knn, NeighbourVote
from ....stage import Training
from ....work import Progress, Work
from ...later import Later

FRESH_POINTS = 20_000
TRAINING_SIZES = (20, 50, 150, 500, 1500, 5000, 15_000)
LEAVE_ONE_OUT = "leave-one-out"


def rates(training: Training, deepest: Knn, against: Labelled | None) -> Work[Array]:
    """Error and reject rates shaped [2, k], for every k up to the deepest, on some points or else leaving one out."""
    knn, totals = NeighbourVote(training, deepest), np.zeros((2, deepest.k))
    queries = training.given if against is None else against.points
    truth = training.labels if against is None else against.labels
    for start in range(0, len(queries), knn.batch):
        yield Progress(start / len(queries))
        some = np.arange(start, min(start + knn.batch, len(queries)))
        found = knn.index.nearest(training.units.measure(queries[some]), deepest.k, some if against is None else None)
        for k in range(deepest.k):
            first = Best(*(each[:, : k + 1].copy() for each in found))
            score = Score.of("", knn.vote(first, queries[some])[1], truth[some])
            totals[:, k] += score.errors, score.rejected
    return totals / max(len(queries), 1)


def _rates_by_size(sample: Sample, standardise: bool, deepest: Knn) -> Work[Array]:
    """Shaped [size, 2, k]. Small sets vary most, so several of them share out the fresh points."""
    totals, classes = np.zeros((len(TRAINING_SIZES), 2, deepest.k)), tuple(map(str, range(sample.class_count)))
    points, labels = sample.draw(FRESH_POINTS, "fresh", deepest.seed)
    for total, size in zip(totals, TRAINING_SIZES, strict=True):
        runs = max(1, min(40, 15_000 // size))
        for run, rows in enumerate(np.array_split(np.arange(FRESH_POINTS), runs)):
            data = Dataset(*sample.draw(size, "study", deepest.seed + run), classes, feature_names(sample.features))
            against = Labelled("", points[rows], labels[rows])
            total += (yield from rates(Training.of(data, standardise), deepest, against)) / runs
    return totals


@lru_cache(maxsize=4)
def _growth_of(sample: Sample, standardise: bool, deepest: Knn) -> Later[Array]:
    return Later(partial(_rates_by_size, sample, standardise, deepest))


@dataclass(frozen=True, eq=False)
class Study:
    training: Training
    deepest: Knn
    rates: dict[str, Array]
    """By what they were measured on, the most trustworthy first."""
    growth: Later[Array] | None
    """The rates with each of `TRAINING_SIZES`, if there is a sample to draw from."""
    _classifiers: dict[int, NeighbourVote] = field(default_factory=dict)

    def classifier(self, k: int) -> NeighbourVote:
        """The latest is kept, so that its map is painted only once."""
        known = self._classifiers.get(k) or NeighbourVote(self.training, replace(self.deepest, k=k))
        self._classifiers.clear()
        return self._classifiers.setdefault(k, known)


def _study(data: Dataset, standardise: bool, deepest: Knn) -> Work[Study]:
    training, against, measured = Training.of(data, standardise), data.held_out, {}
    if data.sample and data.test is None:
        against = Labelled("fresh points", *data.sample.draw(FRESH_POINTS, "fresh", deepest.seed))
    if against is not None:
        measured[against.name] = yield from rates(training, deepest, against)
    measured[LEAVE_ONE_OUT] = yield from rates(training, deepest, None)
    return Study(training, deepest, measured, _growth_of(data.sample, standardise, deepest) if data.sample else None)


@lru_cache(maxsize=2)
def study_of(data: Dataset, standardise: bool, deepest: Knn) -> Later[Study]:
    return Later(partial(_study, data, standardise, deepest))
