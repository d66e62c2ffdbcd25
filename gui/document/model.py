"""The Document is immutable: every gesture makes a new one, which is all that undo needs."""

import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array
from algorithms.data.dataset import MAX_CLASSES, Dataset, Sample, as_points
from algorithms.data.slice import Slice
from algorithms.errors import InputError
from algorithms.geometry import extent_around
from algorithms.model import Pipeline
from algorithms.narration.view import View
from algorithms.neighbours.knn import Knn
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS

MODES = ("steps", "compare", *VIEWS)
MAX_PIPELINES = 4
NO_ROWS = np.empty(0, np.intp)


def edits_allowed(sample: Sample) -> int:
    """How many points may be added, moved or erased before the sample stops describing the data.

    It is a tenth of the sample. A small sample is allowed five, but never more than half.
    """
    return max(sample.size // 10, min(5, sample.size // 2))


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


@dataclass(frozen=True)
class Lesson:
    title: str
    watch: str
    attempt: str


@dataclass(frozen=True, eq=False)
class Document:
    data: Dataset
    styles: tuple[int, ...]
    """Each class's colour and shape, which it keeps while other classes come and go."""
    pipelines: tuple[Pipeline, ...] = ((Knn(),),)
    active: int = 0
    query: tuple[float, ...] | None = None
    standardise: bool = False
    mode: str = "steps"
    views: dict[str, View] = field(default_factory=lambda: {name: kind() for name, kind in VIEWS.items()})
    shade_disagreement: bool = False
    lesson: Lesson | None = None
    origin: object = field(default_factory=object)
    """The same through all the edits of one set of points."""
    axes: tuple[int, int] | None = (0, 1)
    """The features that the plane runs along. None is the first two principal components."""
    has_own_points: bool = False
    """Whether the user made or changed the points, so that no sample or table could give them back."""
    edited_rows: Array = field(default_factory=lambda: NO_ROWS)
    """While there is a sample: the rows that are not as it drew them, in order."""

    @staticmethod
    def of(data: Dataset) -> "Document":
        return Document(data, tuple(range(len(data.classes))))

    @property
    def pipeline(self) -> Pipeline:
        return self.pipelines[self.active]

    @cached_property
    def plane(self) -> Slice:
        """Through the query, or the mean where there is none."""
        if self.axes is None:
            return Slice.principal(self.data, self.standardise, self.query)
        return Slice.along(self.data, self.axes, self.query)

    def with_pipeline(self, pipeline: Pipeline) -> "Document":
        pipelines = (*self.pipelines[: self.active], as_pipeline(pipeline), *self.pipelines[self.active + 1 :])
        return replace(self, pipelines=pipelines)

    def with_mode(self, mode: str) -> "Document":
        changed = replace(self, mode=mode)
        if mode == "compare" and len(self.pipelines) == 1:
            return replace(changed.with_another_pipeline(), active=0)
        return changed

    def with_another_pipeline(self) -> "Document":
        fresh = next((Knn(k=k),) for k in (1, 15, 5, 45) if (Knn(k=k),) not in self.pipelines)
        return replace(self, pipelines=(*self.pipelines, fresh), active=len(self.pipelines))

    def without_active_pipeline(self) -> "Document":
        others = self.pipelines[: self.active] + self.pipelines[self.active + 1 :]
        return replace(self, pipelines=others, active=max(self.active - 1, 0))

    def with_query(self, xy: ArrayLike | None) -> "Document":
        if xy is None:
            return replace(self, query=None)
        return replace(self, query=tuple(as_points(xy, "query", len(self.data.features))[0].tolist()))

    def with_data(self, data: Dataset) -> "Document":
        """Other points altogether. The lesson was about the old ones. A query left far behind moves among the new."""
        changed = replace(self._with_new_points(data), styles=tuple(range(len(data.classes))), lesson=None)
        left, right, bottom, top = extent_around(data.points)
        if self.query and len(data) and not (left < self.query[0] < right and bottom < self.query[1] < top):
            return changed.with_query([float(f"{value:.12g}") for value in np.median(data.points, axis=0)])
        return changed

    def resampled(self, sample: Sample) -> "Document":
        """Draws the points afresh. The lesson and the test points stay, and so do the classes if they still fit."""
        data = replace(sample.dataset(), test=self.data.test)
        if len(data.classes) == len(self.styles):
            return self._with_new_points(replace(data, classes=self.data.classes))
        return replace(self.with_data(data), lesson=self.lesson)

    def _with_new_points(self, data: Dataset) -> "Document":
        return replace(self, data=data, origin=object(), has_own_points=False, edited_rows=NO_ROWS)

    def with_test(self, test: Dataset | None) -> "Document":
        return replace(self, data=replace(self.data, test=test))

    def with_edited_rows(self, rows: Array) -> "Document":
        """Notes which rows are not the sample's own, and lets the sample go if it no longer describes the data."""
        if (sample := self.data.sample) is None:
            return self
        as_drawn = min(len(self.data) - len(rows), sample.size)
        edits = max(len(self.data), sample.size) - as_drawn
        if edits > edits_allowed(sample):
            return replace(self, data=replace(self.data, sample=None), has_own_points=True, edited_rows=NO_ROWS)
        return replace(self, has_own_points=edits > 0, edited_rows=rows)

    def _with_points(self, points: Array, labels: Array, edited_rows: Array) -> "Document":
        data = replace(self.data, points=points, labels=labels)
        return replace(self, data=data, has_own_points=True).with_edited_rows(edited_rows)

    def adding(self, points: ArrayLike, labels: ArrayLike) -> "Document":
        added = as_points(points)
        labels = np.concatenate([self.data.labels, np.broadcast_to(labels, len(added))])
        edited = np.concatenate([self.edited_rows, np.arange(len(self.data), len(labels))])
        return self._with_points(np.concatenate([self.data.points, added]), labels, edited)

    def merging(self, other: Dataset) -> "Document":
        """Adds another table's points, matching classes by name."""
        merged = self
        for name in other.classes:
            merged = merged if name in merged.data.classes else merged.with_new_class(name)
        return merged.adding(
            other.points, np.array([merged.data.classes.index(name) for name in other.classes])[other.labels]
        )

    def changing(self, row: int, xy: ArrayLike | None = None, label: int | None = None) -> "Document":
        points, labels = self.data.points, self.data.labels
        if xy is not None:
            points = points.copy()
            points[row] = as_points(xy)[0]
        if label is not None:
            labels = labels.copy()
            labels[row] = label
        return self._with_points(points, labels, np.union1d(self.edited_rows, [row]))

    def relabelling(self, row: int, name: str) -> "Document":
        """Gives a point the class of this name, which is made if there is none."""
        known = self if _tidy(name) in self.data.classes else self.with_new_class(name)
        return known.changing(row, label=known.data.classes.index(_tidy(name)))

    def erasing(self, rows: Array) -> "Document":
        edited = np.setdiff1d(self.edited_rows, rows)
        edited -= np.searchsorted(np.unique(rows), edited)
        return self._with_points(np.delete(self.data.points, rows, axis=0), np.delete(self.data.labels, rows), edited)

    def cleared(self) -> "Document":
        return self.erasing(np.arange(len(self.data))).with_test(None)

    def _checked_name(self, name: str) -> str:
        name = _tidy(name)
        if not name:
            raise InputError("a class needs a name")
        if name in self.data.classes:
            raise InputError(f"there is already a class named {name!r}")
        return name

    def with_new_class(self, name: str | None = None) -> "Document":
        classes = self.data.classes
        name = next(letter for letter in ascii_uppercase if letter not in classes) if name is None else name
        data = replace(self.data, classes=(*classes, self._checked_name(name)))
        return replace(self, data=data, styles=(*self.styles, min(set(range(MAX_CLASSES)) - set(self.styles))))

    def renaming(self, label: int, name: str) -> "Document":
        """The test points' class of the same name follows, unless that would merge two of their classes."""
        old, name, test = self.data.classes[label], self._checked_name(name), self.data.test

        def renamed(data: Dataset) -> Dataset:
            return replace(data, classes=tuple(name if each == old else each for each in data.classes))

        if test is not None and name not in test.classes:
            test = renamed(test)
        return replace(self, data=replace(renamed(self.data), test=test))

    def without_class(self, label: int) -> "Document":
        if len(self.styles) == 1:
            raise InputError("the last class cannot be removed; Clear removes its points")
        erased = self.erasing(np.flatnonzero(self.data.labels == label))
        data = erased.data
        sample = data.sample if data.sample and label >= data.sample.class_count else None
        classes, styles = (
            data.classes[:label] + data.classes[label + 1 :],
            self.styles[:label] + self.styles[label + 1 :],
        )
        data = replace(data, labels=data.labels - (data.labels > label), classes=classes, sample=sample)
        return replace(erased, data=data, styles=styles)
