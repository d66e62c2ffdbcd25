"""What a method has to provide: a Reducer drops points, a Classifier fits a Predictor."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from .arrays import Array, mask_of
from .data.dataset import Dataset
from .data.units import Units, units_for
from .parameters import Configurable
from .words import class_name
from .work import Work, in_parts

TIE = -1
TOO_FAR = -2


@dataclass(frozen=True, eq=False)
class Training:
    """The points that reach a stage, in the units that it measures in.

    Stages work with positions in `points`; `rows` turns a position into the number that the user knows.
    """

    data: Dataset
    rows: Array
    units: Units

    @staticmethod
    def of(data: Dataset, standardise: bool = False, measures_distance: bool = True) -> "Training":
        units = units_for(data.points, shared=measures_distance, standardise=standardise and measures_distance)
        return Training(data, np.arange(len(data)), units)

    @cached_property
    def given(self) -> Array:
        """The points in the user's coordinates."""
        return self.data.points if len(self) == len(self.data) else self.data.points.take(self.rows, axis=0)

    @cached_property
    def points(self) -> Array:
        return self.units.measure(self.given)

    @cached_property
    def labels(self) -> Array:
        return self.data.labels[self.rows].astype(np.int64, copy=False)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Their names as captions give them."""
        return tuple(map(class_name, self.data.classes))

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, positions: Array) -> "Training":
        return replace(self, rows=self.rows[positions])

    def mask(self, positions: Array | slice = slice(None)) -> Array:
        """These points as a mask over the original rows."""
        return mask_of(self.rows[positions], len(self.data))


@dataclass(frozen=True, eq=False)
class Answers:
    labels: Array
    neighbours: Array | None = None
    """Original rows, nearest first."""
    distances_computed: Array | None = None


class Predictor(ABC):
    """A fitted classifier: plain arrays, so that it can be pickled. Its queries are in the user's coordinates."""

    def __init__(self, training: Training) -> None:
        self.training = training

    @property
    def batch(self) -> int:
        """How many queries it can surely answer in a moment."""
        return 256

    @property
    def facts(self) -> dict[str, float]:
        """Its size, for the summary."""
        return {}

    @abstractmethod
    def codes(self, queries: Array) -> Array:
        """For each query an index into the classes, or TIE or TOO_FAR."""

    def answers(self, queries: Array) -> Answers:
        return Answers(self.codes(queries))

    def shares(self, queries: Array) -> Array:
        """Each class's share of the vote, shaped [query, class]."""
        return np.eye(len(self.training.classes))[self.codes(queries)]

    def predict(self, queries: Array) -> Work[Array]:
        """`codes` for any number of queries."""
        codes = np.empty(len(queries), np.int64)
        yield from in_parts(lambda part: np.copyto(codes[part], self.codes(queries[part])), len(queries), self.batch)
        return codes


@dataclass(frozen=True, eq=False)
class Reduced:
    """What a reducer did. Each kind adds the arrays that its steps are told from."""

    kept: Array
    """Positions, ascending."""


@dataclass(frozen=True, kw_only=True)
class Stage(Configurable):
    family: ClassVar[str]
    measures_distance: ClassVar[bool] = True
    """Whether the Standardise switch applies."""
    is_compiled: ClassVar[bool] = True


@dataclass(frozen=True, kw_only=True)
class Reducer(Stage, ABC):
    @abstractmethod
    def reduce(self, training: Training) -> Work[Reduced]:
        """There is at least one point."""


@dataclass(frozen=True, kw_only=True)
class Classifier(Stage, ABC):
    @abstractmethod
    def fit(self, training: Training) -> Work[Predictor]:
        """There is at least one point."""
