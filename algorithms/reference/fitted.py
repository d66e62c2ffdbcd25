"""A fitted scikit-learn classifier, behind the same interface as ours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array
from ..geometry import Scale
from ..stage import Predictor, Training
from ..work import Progress, Work, aside, quietly

FARTHEST = 1e38
"""scikit-learn's trees count in single precision."""
VALUES_AT_ONCE = 40_000


class Estimate(Predictor):
    """It sees the user's coordinates, or their z-scores. With one class, `estimator` is None."""

    def __init__(self, training: Training, title: str) -> None:
        super().__init__(training)
        self.title = title
        self.estimator: Any = None
        self.is_linear = False
        """Whether it answers with the largest of the scores that its `coef_` and `intercept_` give."""
        self.scale = Scale.standardising(training.data.points) if training.units.is_standardised else None

    def inputs(self, points: Array) -> Array:
        return np.clip(self.scale.apply(points) if self.scale else points, -FARTHEST, FARTHEST)

    @property
    def batch(self) -> int:
        """Each call has a high fixed cost."""
        return max(256, VALUES_AT_ONCE // len(self.training.data.features))

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def codes(self, queries: Array) -> Array:
        if self.estimator is None or not len(queries):
            return np.full(len(queries), self.training.labels[0])
        with np.errstate(all="ignore"):
            return np.asarray(self.estimator.predict(self.inputs(queries)), np.int64)

    def shares(self, queries: Array) -> Array:
        """The probabilities; or, where it has none, everything for its answer."""
        shares = super().shares(queries)
        if self.has_probabilities and len(queries):
            with np.errstate(all="ignore"):
                found = self.estimator.predict_proba(self.inputs(queries))
                is_known = np.isclose(found.sum(axis=1), 1)
            shares[np.ix_(is_known, self.estimator.classes_)] = found[is_known]
        return shares

    def predict(self, queries: Array) -> Work[Array]:
        return self.in_batches(self.codes, queries)

    def in_batches(self, ask: Callable[[Array], Array], queries: Array) -> Work[Array]:
        """One after another, since a classifier from elsewhere may not be safe to share between threads."""
        answers = np.empty(len(queries), np.int64)
        for start in range(0, len(queries), self.batch):
            part = slice(start, start + self.batch)
            answers[part] = yield from quietly(aside(partial(ask, queries[part])), Progress(start / len(queries)))
        return answers
