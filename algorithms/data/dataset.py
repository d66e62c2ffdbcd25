"""Labelled points, and the limits on them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..errors import InputError

if TYPE_CHECKING:
    from .samples import Sample

MAX_POINTS = 200_000
MAX_CLASSES = 20
MAX_COORDINATE = 1e100
"""Squared distances must not overflow."""
MAX_FILE_BYTES = 50 * 2**20
FRESH_POINTS = 5_000


@dataclass(frozen=True, eq=False)
class Dataset:
    points: Array
    labels: Array
    """Indices into `classes`."""
    classes: tuple[str, ...]
    features: tuple[str, ...] = ("x", "y")
    """The name of each column of `points`."""
    sample: "Sample | None" = None
    """The generator behind the points. Its classes are the first of `classes`."""
    test: "Dataset | None" = None
    """Points from a test file. Their classes are matched by name."""

    def __post_init__(self) -> None:
        check_size(len(self.points))
        if len(self.classes) > MAX_CLASSES:
            raise InputError(f"there are {len(self.classes):,} classes; the limit is {MAX_CLASSES}")
        self.points.flags.writeable = self.labels.flags.writeable = False

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.labels, minlength=len(self.classes))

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


def check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"there are {points:,} points; the limit is {MAX_POINTS:,}")


def as_points(given: ArrayLike, noun: str = "point") -> Array:
    """A checked copy, shaped [n, 2]."""
    try:
        points = np.array(given, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"each {noun} must be a pair of numbers") from None
    if points.shape in ((0,), (2,)):
        points = points.reshape(-1, 2)
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(f"each {noun} must be a pair of numbers; got an array of shape {points.shape}")
    usable = np.abs(points) <= MAX_COORDINATE
    if not usable.all():
        row = int(np.argmin(usable.all(axis=1)))
        raise InputError(
            f"{f'{noun} {row}' if len(points) > 1 else f'the {noun}'} is at {tuple(points[row].tolist())}; "
            f"coordinates must be finite and within ±{MAX_COORDINATE:g}"
        )
    return points


def encode(given: Iterable[Hashable]) -> tuple[Array, list[Any]]:
    """Each label's index, and the distinct labels in order of first appearance."""
    labels = given.tolist() if isinstance(given, np.ndarray) else list(given)
    index: dict[Any, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(index.__getitem__, labels), np.intp, len(labels))
    except TypeError:
        raise InputError("labels must be a flat sequence of names or numbers") from None
    if any(label != label for label in index):
        raise InputError("a label is NaN; every point needs a class")
    return codes, list(index)
