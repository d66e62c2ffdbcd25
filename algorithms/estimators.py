"""Pipelines as scikit-learn estimators. Importing this module imports scikit-learn."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Array
from .errors import InputError
from .model import Pipeline
from .neighbours.knn import Knn, NeighbourClassifier
from .pipeline import as_pipeline, fit
from .stage import Classifier, Stage

Stages = str | Sequence[str | Stage]
NUDGE = 1e-9


def _pipeline(stages: Stages) -> Pipeline:
    if isinstance(stages, str):
        return as_pipeline(stages.split())
    return as_pipeline(stages if isinstance(stages, Sequence) else [stages])


def _always_answering(stage: Stage) -> Stage:
    if isinstance(stage, NeighbourClassifier) and stage.ties == "reject":
        stage = replace(stage, ties="nearest")
    return replace(stage, reject_distance=None) if isinstance(stage, Knn) else stage


def _checked(estimator: Any, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    points, labels = validate_data(estimator, X, y, dtype=np.float64)
    check_classification_targets(labels)
    return points, labels


class BoundaryClassifier(ClassifierMixin, BaseEstimator):
    """A pipeline such as "edit-wilson knn:k=3", or a list of stages, as a scikit-learn classifier.

    It always answers: a tied vote goes to the class with the nearest point, and no query is too far. Give it a
    `reject_label`, and it predicts that wherever the pipeline rejects.
    """

    def __init__(self, stages: Stages = "knn", standardise: bool = False, reject_label: Any = None) -> None:
        self.stages = stages
        self.standardise = standardise
        self.reject_label = reject_label

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        pipeline = _pipeline(self.stages)
        if self.reject_label is None:
            pipeline = tuple(map(_always_answering, pipeline))
        points, labels = _checked(self, X, y)
        self.classes_ = np.unique(labels)
        if self.reject_label in self.classes_.tolist():
            raise InputError(f"reject_label must not be one of the classes; got {self.reject_label!r:.40}")
        self.model_ = fit(points, labels, *pipeline, standardise=self.standardise)
        self._places = np.searchsorted(self.classes_, np.array(self.model_.classes, self.classes_.dtype))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """joblib may hand over read-only arrays, for which every loop would be compiled a second time."""
        super().__setstate__(deepcopy(state))

    def _queries(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)

    def _codes(self, queries: Array) -> Array:
        codes = self.model_.codes(queries)
        if self.reject_label is None and (is_rejected := codes < 0).any():
            codes[is_rejected] = self.model_.shares(queries[is_rejected]).argmax(axis=1)
        return codes

    def predict(self, X: ArrayLike) -> Array:
        codes = self._codes(self._queries(X))
        labels = self.classes_[self._places]
        if self.reject_label is None:
            return labels[codes]
        is_alike = isinstance(self.reject_label, str) == isinstance(labels[0], str)
        return np.array([*labels.tolist(), self.reject_label], None if is_alike else object)[np.maximum(codes, -1)]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Shares of the vote. The winner of a tie gets a hair more, so that the largest is always the prediction."""
        queries = self._queries(X)
        shares, codes = self.model_.shares(queries), self._codes(queries)
        rows = np.flatnonzero(codes >= 0)
        rows = rows[(shares[rows] >= shares[rows, codes[rows], None]).sum(axis=1) > 1]
        shares[rows, codes[rows]] = shares[rows].max(axis=1) + NUDGE
        shares[rows] /= shares[rows].sum(axis=1, keepdims=True)
        return shares[:, np.argsort(self._places)]


class BoundarySampler(BaseEstimator):
    """Editing and condensing stages as an under-sampler, for imbalanced-learn's Pipeline."""

    def __init__(self, stages: Stages = "condense-hart", standardise: bool = False) -> None:
        self.stages = stages
        self.standardise = standardise

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        pipeline = _pipeline(self.stages)
        if isinstance(pipeline[-1], Classifier):
            raise InputError(f"a sampler takes only editing and condensing stages; got {pipeline[-1].name}")
        self.sample_indices_ = fit(*_checked(self, X, y), *pipeline, standardise=self.standardise).kept
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The rows that are kept, in their order, and in the kind of container that they came in."""
        rows = self.fit(X, y).sample_indices_
        return _safe_indexing(X, rows), _safe_indexing(y, rows)
