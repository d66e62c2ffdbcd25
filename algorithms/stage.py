"""What a method has to provide: a Reducer drops points, a Classifier fits a Predictor."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from .arrays import Array, mask_of
from .data.dataset import Dataset
from .geometry import UNSCALED, Grid, Scale
from .parameters import Configurable
from .words import class_name
from .work import Progress, Work

TIE = -1
TOO_FAR = -2


@dataclass(frozen=True, eq=False)
class Training:
    """The points that reach a stage, in the coordinates that it measures in.

    Stages work with positions in `points`; `rows` turns a position into the number that the user knows.
    """

    data: Dataset
    rows: Array
    scale: Scale = UNSCALED

    @cached_property
    def points(self) -> Array:
        whole = len(self) == len(self.data)
        return self.scale.apply(self.data.points if whole else self.data.points.take(self.rows, axis=0))

    @cached_property
    def labels(self) -> Array:
        return self.data.labels[self.rows]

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

    def named(self, position: int) -> str:
        return f"point {self.rows[position]} ({self.classes[self.labels[position]]})"


@dataclass(frozen=True, eq=False)
class Answers:
    labels: Array
    neighbours: Array | None = None
    """Original rows, nearest first."""
    distances_computed: Array | None = None


class Predictor(ABC):
    """A fitted classifier. Its queries and grids are in the user's coordinates."""

    def __init__(self, training: Training) -> None:
        self.training = training

    @property
    def quick(self) -> bool:
        return True

    @property
    def batch(self) -> int:
        """How many queries to take between two chances to cancel."""
        return 30_000

    @property
    def facts(self) -> dict[str, float]:
        """Its size, for the summary."""
        return {}

    @abstractmethod
    def query(self, queries: Array) -> Work[Answers]:
        """Answers a batch. A batch of one also yields its steps."""

    @abstractmethod
    def label(self, queries: Array) -> Array:
        """The labels that `query` gives, by the quickest way."""

    @abstractmethod
    def paint(self, grid: Grid) -> Work[Array]:
        """`label` at every pixel centre."""

    def predict(self, queries: Array) -> Work[Array]:
        labels = np.empty(len(queries), np.intp)
        for start in range(0, len(queries), self.batch):
            yield Progress(start / len(queries))
            labels[start : start + self.batch] = self.label(queries[start : start + self.batch])
        return labels


@dataclass(frozen=True, kw_only=True)
class Stage(Configurable):
    family: ClassVar[str]
    measures_distance: ClassVar[bool] = True
    """Whether the Standardise switch applies."""


@dataclass(frozen=True, kw_only=True)
class Reducer(Stage, ABC):
    @abstractmethod
    def reduce(self, training: Training) -> Work[Array]:
        """The positions of the points to keep, ascending. There is at least one point."""


@dataclass(frozen=True, kw_only=True)
class Classifier(Stage, ABC):
    @abstractmethod
    def fit(self, training: Training) -> Work[Predictor]:
        """There is at least one point."""
