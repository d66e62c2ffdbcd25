"""Cross-validation: every point is answered by a model that was fitted without it (Stone 1974)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_POINTS, Dataset
from ..errors import InputError
from ..model import Pipeline
from ..parameters import Configurable, seed_field, whole
from ..words import counted
from ..work import Work
from .answering import answers_of, share_of
from .scores import Score

FOLDS = 10
MANY_POINTS, FOLDS_FOR_MANY = 20_000, 3


@dataclass(frozen=True, kw_only=True)
class Folding(Configurable):
    """How the points are divided."""

    name = "cross-validation"
    title = "Cross-validation"
    folds: int = whole(FOLDS, "Folds", "As many folds as points is leave-one-out.", 2, MAX_POINTS)
    seed: int = seed_field("which points share a fold")

    def of(self, data: Dataset) -> Array:
        """Each point's fold. The classes are shuffled and dealt out in turn, so every fold gets its share of each."""
        if len(data) < 2:
            raise InputError(f"cross-validation needs at least 2 points; got {counted(len(data), 'point')}")
        shuffled = np.random.default_rng(self.seed).permutation(len(data))
        fold_of = np.empty(len(data), np.int64)
        fold_of[shuffled[np.argsort(data.labels[shuffled], kind="stable")]] = np.arange(len(data)) % self.folds
        return fold_of


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    fold_of: Array
    """For each point, the fold in which it was held out."""
    answers: Array
    """For each point an index into `classes`, or TIE or TOO_FAR."""
    truth: Array
    classes: list[Any]

    def __repr__(self) -> str:
        return f"<{self.score.name}: {self.errors:,} wrong and {self.rejected:,} rejected of {self.points:,}>"

    @property
    def folds(self) -> int:
        """Never more than there are points."""
        return int(self.fold_of.max()) + 1

    @cached_property
    def score(self) -> Score:
        return Score.of(name_of(self.folds, self.points), self.answers, self.truth)

    @property
    def points(self) -> int:
        return len(self.truth)

    @property
    def errors(self) -> int:
        return self.score.errors

    @property
    def rejected(self) -> int:
        return self.score.rejected

    @property
    def confusion(self) -> Array:
        """Counts shaped [true class, answer]. Rejected points are not in it."""
        return confusion_of(self.answers, self.truth, len(self.classes))[:, :-1]


def usual_folds(points: int) -> int:
    """Among very many points, a few folds give as steady an error as ten, for a fraction of the work."""
    return FOLDS if points <= MANY_POINTS else FOLDS_FOR_MANY


def name_of(folds: int, points: int) -> str:
    return "leave-one-out" if folds >= points else f"{folds:,}-fold cross-validation"


def confusion_of(answers: Array, truth: Array, classes: int) -> Array:
    """Counts shaped [true class, answer], with one more column for the rejections."""
    cells = truth * (classes + 1) + np.where(answers < 0, classes, answers)
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, classes + 1)


def part_of(data: Dataset, rows: Array) -> Dataset:
    """Some of the points, as if there were no others. A sample stays: its true densities owe nothing to any point."""
    return replace(data, points=data.points[rows], labels=data.labels[rows], test=None)


def held_out_answers(data: Dataset, pipelines: Sequence[Pipeline], standardise: bool, fold_of: Array) -> Work[Array]:
    """Codes shaped [pipeline, point]. Each fold has its own fit of the scaling, the reducers and the classifier."""
    answers = np.empty((len(pipelines), len(data)), np.int64)
    for fold in range(folds := fold_of.max() + 1):
        is_held_out = fold_of == fold
        work = answers_of(part_of(data, ~is_held_out), pipelines, standardise, data.points[is_held_out])
        answers[:, is_held_out] = yield from share_of(work, fold, folds)
    return answers


def cross_validation(
    data: Dataset, pipeline: Pipeline, standardise: bool, folds: int = FOLDS, seed: int = 0
) -> Work[CrossValidation]:
    fold_of = Folding(folds=folds, seed=seed).of(data)
    (answers,) = yield from held_out_answers(data, [pipeline], standardise, fold_of)
    return CrossValidation(fold_of, answers, data.labels, [*data.classes])
