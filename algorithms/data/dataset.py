"""Labelled points, and the limits on them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from string import ascii_uppercase
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import InputError
from ..parameters import Configurable, seed_field, whole
from .densities import Mixture

MAX_POINTS = 200_000
MAX_FEATURES = 1_000
MAX_VALUES = 20_000_000
MAX_MEMORY = 2e9
MAX_CLASSES = 20
MAX_COORDINATE = 1e100
"""Squared distances must not overflow."""
MAX_FILE_BYTES = 50 * 2**20
FRESH_POINTS = 5_000
Stream = Literal["training", "fresh", "probes", "study"]


@dataclass(frozen=True, kw_only=True)
class Sample(Configurable, ABC):
    """A generator of labelled points."""

    size: int = whole(200, "Size", "The number of points.", 1, MAX_POINTS, usual=(10, 2000))
    seed: int = seed_field("which points are drawn")
    features: int = whole(
        2,
        "Features",
        "The number of features. All but the first two are pure noise.",
        1,
        MAX_FEATURES,
        usual=(1, 40),
        is_rare=True,
    )

    @property
    def class_count(self) -> int:
        return 2

    @property
    def densities(self) -> Mixture | None:
        """Of the first two features, if they are known."""
        return None

    @abstractmethod
    def generate(self, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Points of two features, and their labels. `labels` proposes an even share for each class."""

    def pure_noise(self, shape: tuple[int, int], rng: np.random.Generator) -> Array:
        return rng.random(shape)

    def draw(self, size: int, stream: Stream, seed: int = 0) -> tuple[Array, Array]:
        """Each stream is independent of the others."""
        rng = np.random.default_rng([self.seed, get_args(Stream).index(stream), seed])
        points, labels = self.generate(np.arange(size) % self.class_count, rng)
        noise = self.pure_noise((size, max(self.features - 2, 0)), rng)
        return np.hstack([points[:, : self.features], noise]), labels

    def dataset(self) -> "Dataset":
        check_size(self.size, self.features)
        names = tuple(ascii_uppercase[: self.class_count])
        return Dataset(*self.draw(self.size, "training"), names, feature_names(self.features), self)


@dataclass(frozen=True, eq=False)
class Dataset:
    points: Array
    """Shaped [point, feature]."""
    labels: Array
    """Indices into `classes`."""
    classes: tuple[str, ...]
    features: tuple[str, ...] = ("x", "y")
    """The name of each column of `points`."""
    sample: Sample | None = None
    """The generator behind the points. Its classes are the first of `classes`."""
    test: "Dataset | None" = None
    """Points from a test file. Their classes are matched by name."""

    def __post_init__(self) -> None:
        check_size(*self.points.shape)
        if len(self.classes) > MAX_CLASSES:
            raise InputError(f"there are {len(self.classes):,} classes; the limit is {MAX_CLASSES}")
        self.points.flags.writeable = self.labels.flags.writeable = False

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.labels, minlength=len(self.classes))

    @cached_property
    def mean(self) -> Array:
        return self.points.mean(axis=0) if len(self) else np.zeros(len(self.features))

    @cached_property
    def held_out(self) -> "Labelled | None":
        """Points that no method has seen: the test file's, or else fresh ones from the sample."""
        if self.test is not None:
            known = {name: label for label, name in enumerate(self.classes)}
            labels = np.array([known.get(name, len(known)) for name in self.test.classes], np.intp)
            return Labelled("test points", self.test.points, labels[self.test.labels])
        if self.sample is not None:
            return Labelled("fresh points", *self.sample.draw(FRESH_POINTS, "fresh"))
        return None

    @property
    def yardstick(self) -> "Labelled":
        """The best points there are to measure an error on."""
        return self.held_out or Labelled("original points", self.points, self.labels)


@dataclass(frozen=True, eq=False)
class Labelled:
    name: str
    points: Array
    labels: Array


def check_size(points: int, features: int = 1) -> None:
    if points > MAX_POINTS:
        raise InputError(f"there are {points:,} points; the limit is {MAX_POINTS:,}")
    if features > MAX_FEATURES:
        raise InputError(f"there are {features:,} features; the limit is {MAX_FEATURES:,}")
    if points * features > MAX_VALUES:
        raise InputError(
            f"{points:,} points of {features:,} features are {points * features:,} values; the limit is "
            f"{MAX_VALUES:,}, so use fewer points or features"
        )


def check_memory(size: float, what: str, advice: str) -> None:
    """Refuses work that would need more than about 2 GB, given its size in bytes."""
    if size > MAX_MEMORY:
        raise InputError(f"{what} would need about {size / 1e9:,.1f} GB, and the limit is 2 GB; {advice}")


def feature_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[:count] if count <= 2 else tuple(f"x{number}" for number in range(1, count + 1))


def as_points(given: ArrayLike, noun: str = "point", features: int | None = 2) -> Array:
    """A checked copy, shaped [n, features]. A flat list is one point, or else one feature of many."""
    what = {None: "a list of numbers, all of one length", 1: "one number", 2: "a pair of numbers"}
    expected = f"each {noun} must be {what.get(features, f'{features} numbers, one for each feature')}"
    try:
        points = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(expected) from None
    if points.ndim < 2 and (points.size in (0, features) or features in (None, 1)):
        points = points.reshape(-1, features or (1 if points.size else 2))
    if points.ndim != 2 or points.shape[1] != (features or max(points.shape[1], 1)):
        raise InputError(f"{expected}; got an array of shape {points.shape}")
    if points.size and not max(points.max(), -points.min()) <= MAX_COORDINATE:
        row, feature = np.argwhere(~(np.abs(points) <= MAX_COORDINATE))[0]
        where = f"is at {tuple(points[row].tolist())}" if points.shape[1] < 5 else f"has {points[row, feature]}"
        raise InputError(
            f"{f'{noun} {row}' if len(points) > 1 else f'the {noun}'} {where}; "
            f"coordinates must be finite and within ±{MAX_COORDINATE:g}"
        )
    return points


def encode(given: Iterable[Hashable]) -> tuple[Array, list[Any]]:
    """Each label's index, and the distinct labels in order of first appearance."""
    if isinstance(given, np.ndarray) and given.ndim == 1 and np.can_cast(given.dtype, np.intp) and len(given):
        low = int(given.min())
        if int(given.max()) - low < 1000:  # the usual class numbers need no dictionary
            small, firsts = (given.astype(np.intp) - low), np.full(1000, len(given))
            np.minimum.at(firsts, small, np.arange(len(given)))
            order = np.argsort(firsts)
            return np.argsort(order)[small], given[firsts[order[: np.count_nonzero(firsts < len(given))]]].tolist()
    labels = given.tolist() if isinstance(given, np.ndarray) else list(given)
    index: dict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(index.__getitem__, labels), np.intp, len(labels))
    except TypeError:
        raise InputError("labels must be a flat sequence of names or numbers") from None
    if any(label != label for label in index):
        raise InputError("a label is NaN; every point needs a class")
    return codes, list(index)
