"""The Document is immutable: every gesture makes a new one, which is all that undo needs."""

import unicodedata
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array
from algorithms.data.dataset import MAX_CLASSES, Dataset, as_points
from algorithms.errors import InputError
from algorithms.geometry import extent_around
from algorithms.narration.view import View
from algorithms.neighbours.knn import Knn
from algorithms.pipeline import Pipeline, as_pipeline
from algorithms.registry import VIEWS

MODES = ("steps", "compare", *VIEWS)
MAX_PIPELINES = 4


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
    query: tuple[float, float] | None = None
    standardise: bool = False
    mode: str = "steps"
    views: dict[str, View] = field(default_factory=lambda: {name: kind() for name, kind in VIEWS.items()})
    shade_disagreement: bool = False
    lesson: Lesson | None = None
    origin: object = field(default_factory=object)
    """The same through all the edits of one set of points."""

    @staticmethod
    def of(data: Dataset) -> "Document":
        return Document(data, tuple(range(len(data.classes))))

    @property
    def pipeline(self) -> Pipeline:
        return self.pipelines[self.active]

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
        x, y = as_points(xy, "query")[0].tolist()
        return replace(self, query=(x, y))

    def with_data(self, data: Dataset) -> "Document":
        """Other points altogether. A query that they leave far behind moves in among them."""
        changed = replace(self, data=data, styles=tuple(range(len(data.classes))), origin=object())
        left, right, bottom, top = extent_around(data.points)
        if self.query and len(data) and not (left < self.query[0] < right and bottom < self.query[1] < top):
            return changed.with_query([float(f"{value:.12g}") for value in np.median(data.points, axis=0)])
        return changed

    def with_test(self, test: Dataset | None) -> "Document":
        return replace(self, data=replace(self.data, test=test))

    def _with_points(self, points: Array, labels: Array) -> "Document":
        # Once every point is gone, what the user draws next has nothing to do with the sample.
        sample = self.data.sample if len(points) else None
        return replace(self, data=replace(self.data, points=points, labels=labels, sample=sample))

    def adding(self, points: ArrayLike, labels: ArrayLike) -> "Document":
        added = as_points(points)
        labels = np.concatenate([self.data.labels, np.broadcast_to(labels, len(added))])
        return self._with_points(np.concatenate([self.data.points, added]), labels)

    def merging(self, other: Dataset) -> "Document":
        """Adds another table's points, matching classes by name."""
        merged = self
        for name in other.classes:
            merged = merged if name in merged.data.classes else merged.with_new_class(name)
        return merged.adding(
            other.points, np.array([merged.data.classes.index(name) for name in other.classes])[other.labels]
        )

    def changing(self, row: int, xy: ArrayLike | None = None, label: int | None = None) -> "Document":
        points, labels = self.data.points.copy(), self.data.labels.copy()
        points[row] = points[row] if xy is None else as_points(xy)[0]
        labels[row] = labels[row] if label is None else label
        return self._with_points(points, labels)

    def erasing(self, rows: Array) -> "Document":
        return self._with_points(np.delete(self.data.points, rows, axis=0), np.delete(self.data.labels, rows))

    def cleared(self) -> "Document":
        return self.erasing(np.arange(len(self.data))).with_test(None)

    def _checked_name(self, name: str) -> str:
        name = unicodedata.normalize("NFC", name).strip()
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
        old, name, test = self.data.classes[label], self._checked_name(name), self.data.test

        def renamed(data: Dataset) -> Dataset:
            return replace(data, classes=tuple(name if each == old else each for each in data.classes))

        return replace(self, data=replace(renamed(self.data), test=renamed(test) if test else None))

    def without_class(self, label: int) -> "Document":
        if len(self.styles) == 1:
            raise InputError("the last class cannot be removed; Clear removes its points")
        data = self.erasing(np.flatnonzero(self.data.labels == label)).data
        sample = data.sample if data.sample and label >= data.sample.class_count else None
        classes, styles = (
            data.classes[:label] + data.classes[label + 1 :],
            self.styles[:label] + self.styles[label + 1 :],
        )
        data = replace(data, labels=data.labels - (data.labels > label), classes=classes, sample=sample)
        return replace(self, data=data, styles=styles)
