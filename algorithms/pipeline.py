"""Pipelines from their text, and the library's way in."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .data.dataset import MAX_CLASSES, Dataset, as_points, encode, feature_names
from .errors import InputError
from .evaluation.cross_validation import FOLDS, CrossValidation, cross_validation
from .model import Model, Pipeline, fitting
from .neighbours.knn import Knn
from .reference.foreign import Foreign
from .registry import parse_stage
from .stage import Classifier, Reducer, Stage
from .words import counted
from .work import drain

MAX_STAGES = 12


def _as_stage(given: Any) -> Stage:
    return parse_stage(given) if isinstance(given, str) else Foreign(given) if Foreign.can_hold(given) else given


def as_pipeline(stages: Iterable[str | Stage]) -> Pipeline:
    """Checks the stages and their order. None at all means kNN."""
    pipeline = tuple(map(_as_stage, stages))
    if len(pipeline) > MAX_STAGES:
        raise InputError(f"a pipeline has at most {MAX_STAGES} stages; got {len(pipeline)}")
    for place, stage in enumerate(pipeline, start=1):
        if not isinstance(stage, Reducer | Classifier):
            raise InputError(f"a stage is a text such as 'knn:k=3' or a stage object; got {stage!r:.40}")
        if isinstance(stage, Classifier) and place < len(pipeline):
            raise InputError(f"{stage.name} is a classifier, so it must be the last stage")
    return pipeline or (Knn(),)


def as_dataset(points: ArrayLike, labels: Sequence[Hashable] | Array) -> tuple[Dataset, list[Hashable]]:
    """With the distinct labels as they were given. A data frame's columns name the features."""
    codes, classes = encode(labels)
    checked = as_points(points, features=None)
    if len(codes) == 1 and np.ndim(points) == 1:
        checked = checked.reshape(1, -1)
    if len(codes) != len(checked):
        raise InputError(f"there are {counted(len(checked), 'point')} but {counted(len(codes), 'label')}")
    names = tuple(map(str, classes))
    if len(set(names)) < len(names) <= MAX_CLASSES:
        names = tuple(map(repr, classes))
    columns = tuple(getattr(points, "columns", ()))
    is_named = len(columns) == checked.shape[1] and all(isinstance(column, str) for column in columns)
    return Dataset(checked, codes, names, columns if is_named else feature_names(checked.shape[1])), classes


def fit(
    points: ArrayLike, labels: Sequence[Hashable] | Array, *stages: str | Stage, standardise: bool = False
) -> Model:
    """Fits a pipeline to points shaped [n, features]. One that ends in a reducer is classified by 1-NN.

    The last stage may be any scikit-learn classifier. A copy of it is fitted.
    """
    pipeline, (data, classes) = as_pipeline(stages), as_dataset(points, labels)
    return replace(drain(fitting(data, pipeline, standardise)), classes=classes)


def cross_validate(
    points: ArrayLike,
    labels: Sequence[Hashable] | Array,
    *stages: str | Stage,
    folds: int = FOLDS,
    seed: int = 0,
    standardise: bool = False,
) -> CrossValidation:
    """Stratified cross-validation of a whole pipeline. As many folds as points is leave-one-out."""
    pipeline, (data, classes) = as_pipeline(stages), as_dataset(points, labels)
    return replace(drain(cross_validation(data, pipeline, standardise, folds, seed)), classes=classes)
