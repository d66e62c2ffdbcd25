"""The Document is immutable: every gesture makes a new one, which is all that undo needs."""

import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array
from algorithms.data.best_plane import best_axes
from algorithms.data.dataset import MAX_CLASSES, Dataset, Sample, as_points
from algorithms.data.slice import Components, Slice
from algorithms.errors import InputError
from algorithms.model import Pipeline
from algorithms.narration.view import View
from algorithms.neighbours.knn import Knn
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS

from .columns import Whole, in_order_of, only, query_among
from .figure_style import Style
from .overlays import Overlays
from .viewpoint import Viewpoint

MODES = ("steps", "compare", *VIEWS)
MAX_PIPELINES = 4
NO_ROWS = np.empty(0, np.intp)
_principal_plane = lru_cache(maxsize=2)(Components.plane)


def edits_allowed(sample: Sample) -> int:
    """How many points may be added, moved or erased before the sample stops describing the data.

    It is a tenth of the sample. A small sample is allowed five, but never more than half.
    """
    return max(sample.size // 10, min(5, sample.size // 2))


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


@dataclass(frozen=True)
class LessonScene:
    document: "Document"
    """It has no lesson of its own."""
    viewpoint: Viewpoint
    """Its step is where the scene starts."""
    text: str = ""
    """A blank line parts paragraphs, and $…$ marks a formula: see formulas.py."""
    title: str = ""
    controls: tuple[str, ...] = ()
    """The parameters that stay in sight while presenting, such as "knn.k" or "sample.size"."""
    pace: str = "every-step"
    """How a clicker goes through it: one of lessons.PACES."""
    until: int | None = None
    """The step where it ends. None is the last."""


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[LessonScene, ...]


@dataclass(frozen=True, eq=False)
class Document:
    data: Dataset
    """What the methods are given."""
    styles: tuple[int, ...]
    """Each class's colour and shape, which it keeps while other classes come and go."""
    pipelines: tuple[Pipeline, ...] = ((Knn(),),)
    active: int = 0
    query: tuple[float, ...] | None = None
    standardise: bool = False
    mode: str = "steps"
    views: dict[str, View] = field(default_factory=lambda: {name: kind() for name, kind in VIEWS.items()})
    shade_disagreement: bool = False
    practice: bool = False
    lesson: Lesson | None = None
    scene: int = 0
    """Which of the lesson's scenes is open. The rest of the document is that scene, and what has been tried in it."""
    origin: object = field(default_factory=object)
    """The same through all the edits of one set of points."""
    axes: tuple[int, int] | None = (0, 1)
    """The features of `all_data` that the plane runs along. None is the first two principal components."""
    components: Components | None = None
    """While `axes` is None. They are kept through edits, or the plane would turn under the hand."""
    whole: Whole | None = None
    """Every feature, while `data` and `query` have only the plane's two."""
    overlays: Overlays = field(default_factory=Overlays)
    figure: Style = field(default_factory=Style)
    has_own_points: bool = False
    """Whether the user made or changed the points, so that no sample or table could give them back."""
    edited_rows: Array = field(default_factory=lambda: NO_ROWS)
    """While there is a sample: the rows that are not as it drew them, in order."""

    def __post_init__(self) -> None:
        if self.axes is None and (self.components is None or self.components.standardise != self.standardise):
            object.__setattr__(self, "components", Components.of(self.data.points, self.standardise))

    @staticmethod
    def of(data: Dataset, standardise: bool = False) -> "Document":
        styles = tuple(range(len(data.classes)))
        return Document(data, styles, standardise=standardise, axes=best_axes(data, standardise))

    @property
    def pipeline(self) -> Pipeline:
        return self.pipelines[self.active]

    @property
    def all_data(self) -> Dataset:
        return self.whole.data if self.whole else self.data

    @property
    def all_query(self) -> tuple[float, ...] | None:
        return self.whole.query if self.whole else self.query

    @cached_property
    def plane(self) -> Slice:
        """Through the query, or the mean where there is none."""
        if self.axes is None:
            return _principal_plane(self.components, self.data).through(self.query or self.data.mean)
        return Slice.along(self.data, (0, 1) if self.whole else self.axes, self.query)

    @cached_property
    def places(self) -> Array:
        """Where the points are on the plane."""
        return self.plane.project(self.data.points)

    @property
    def marks_mistakes(self) -> bool:
        return len(self.data.features) > 2 if self.overlays.mistakes is None else self.overlays.mistakes

    def with_overlays(self, **switches: Any) -> "Document":
        return replace(self, overlays=replace(self.overlays, **switches))

    def with_axes(self, axes: tuple[int, int] | None) -> "Document":
        if axes is not None:
            Slice.along(self.all_data, axes)
        elif len(self.all_data.features) < 3:
            raise InputError("the principal components need at least three features to choose from")
        figure = self.figure if axes == self.axes else self.figure.on_other_axes()
        changed = replace(self.widened(), axes=axes, components=None, figure=figure)
        return changed.narrowed() if self.whole and axes else changed

    def narrowed(self) -> "Document":
        """The two-dimensional problem on the plane's features. The others are kept for `widened`."""
        if self.axes is None:
            raise InputError("choose two features for the plane first")
        if self.whole or len(self.data.features) <= 2:
            return self
        whole = Whole(self.data, self.query)
        return replace(self, whole=whole, data=only(self.data, self.axes)).with_query(self.query)

    def widened(self) -> "Document":
        return replace(self, data=self.all_data, query=self.all_query, whole=None)

    def _holding(self, data: Dataset, **changes: Any) -> "Document":
        """With this as `all_data`."""
        if self.whole and self.axes:
            return replace(self, data=only(data, self.axes), whole=self.whole._replace(data=data), **changes)
        return replace(self, data=data, **changes)

    def _in_full(self, given: ArrayLike, noun: str = "point") -> Array:
        """Points with every feature. Those that are given only the two in use go on the slice."""
        features = len(self.all_data.features)
        if self.whole and self.axes and np.shape(given)[-1:] != (features,):
            return Slice.along(self.whole.data, self.axes, self.whole.query).lift(as_points(given, noun))
        return as_points(given, noun, features)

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

    def with_query(self, point: ArrayLike | None) -> "Document":
        query = None if point is None else tuple(self._in_full(point, "query")[0].tolist())
        if self.whole and self.axes:
            own = query and tuple(query[axis] for axis in self.axes)
            return replace(self, query=own, whole=self.whole._replace(query=query))
        return replace(self, query=query)

    def with_data(self, data: Dataset) -> "Document":
        """Other points altogether. A query left far behind moves among the new."""
        changed = replace(self.with_points_of(Document.of(data, self.standardise)), figure=self.figure.on_other_axes())
        return changed.with_query(query_among(data, self.all_query) if self.all_query else None)

    def with_points_of(self, other: "Document") -> "Document":
        """Another document's points and all that goes with them, under these settings."""
        kept = "data styles query origin axes components whole has_own_points edited_rows"
        return replace(self, **{name: getattr(other, name) for name in kept.split()})

    def resampled(self, sample: Sample) -> "Document":
        """Draws the points afresh. The test points and the classes stay if they still fit."""
        old, data = self.all_data, sample.dataset()
        has_same_features, has_same_classes = (
            len(data.features) == len(old.features),
            len(data.classes) == len(self.styles),
        )
        data = replace(
            data, test=old.test if has_same_features else None, classes=(old if has_same_classes else data).classes
        )
        if has_same_features and has_same_classes:
            return self._holding(data, origin=object(), has_own_points=False, edited_rows=NO_ROWS, components=None)
        changed = self.with_data(data)
        if self.all_query and has_same_classes:
            changed = changed.with_query([*self.all_query, *data.mean[len(old.features) :]][: len(data.features)])
        return replace(changed, styles=self.styles) if has_same_classes else changed

    def with_test(self, test: Dataset | None) -> "Document":
        data = self.all_data
        return self._holding(replace(data, test=None if test is None else in_order_of(data, test, "test points")))

    def with_edited_rows(self, rows: Array) -> "Document":
        """Notes which rows are not the sample's own, and lets the sample go if it no longer describes the data."""
        if (sample := self.all_data.sample) is None:
            return self
        as_drawn = min(len(self.data) - len(rows), sample.size)
        edits = max(len(self.data), sample.size) - as_drawn
        if edits > edits_allowed(sample):
            return self._holding(replace(self.all_data, sample=None), has_own_points=True, edited_rows=NO_ROWS)
        return replace(self, has_own_points=edits > 0, edited_rows=rows)

    def _with_points(self, points: Array, labels: Array, edited_rows: Array) -> "Document":
        data = replace(self.all_data, points=points, labels=labels)
        return self._holding(data, has_own_points=True).with_edited_rows(edited_rows)

    def adding(self, points: ArrayLike, labels: ArrayLike) -> "Document":
        added = self._in_full(points)
        labels = np.concatenate([self.data.labels, np.broadcast_to(labels, len(added))])
        edited = np.concatenate([self.edited_rows, np.arange(len(self.data), len(labels))])
        return self._with_points(np.concatenate([self.all_data.points, added]), labels, edited)

    def merging(self, other: Dataset) -> "Document":
        """Adds another table's points, matching classes and features by name."""
        like = self.data if len(other.features) == len(self.data.features) else self.all_data
        merged, other = self, in_order_of(like, other, "new points")
        for name in other.classes:
            merged = merged if name in merged.data.classes else merged.with_new_class(name)
        return merged.adding(
            other.points, np.array([merged.data.classes.index(name) for name in other.classes])[other.labels]
        )

    def changing(self, row: int, point: ArrayLike | None = None, label: int | None = None) -> "Document":
        points, labels = self.all_data.points, self.data.labels
        if point is not None:
            points = points.copy()
            points[row, self.axes if self.whole else ...] = as_points(point, "point", len(self.data.features))[0]
        if label is not None:
            labels = labels.copy()
            labels[row] = label
        return self._with_points(points, labels, np.union1d(self.edited_rows, [row]))

    def moving(self, row: int, xy: Array) -> "Document":
        """To a place on the plane. The point keeps its offset from the slice."""
        return self.changing(row, self.plane.moved(self.data.points[row], xy))

    def relabelling(self, row: int, name: str) -> "Document":
        """Gives a point the class of this name, which is made if there is none."""
        known = self if _tidy(name) in self.data.classes else self.with_new_class(name)
        return known.changing(row, label=known.data.classes.index(_tidy(name)))

    def erasing(self, rows: Array) -> "Document":
        edited = np.setdiff1d(self.edited_rows, rows)
        edited -= np.searchsorted(np.unique(rows), edited)
        data = self.all_data
        return self._with_points(np.delete(data.points, rows, axis=0), np.delete(data.labels, rows), edited)

    def cleared(self) -> "Document":
        return self.erasing(np.arange(len(self.data))).with_test(None).with_axes(self.axes or (0, 1))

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
        data = replace(self.all_data, classes=(*classes, self._checked_name(name)))
        return self._holding(data, styles=(*self.styles, min(set(range(MAX_CLASSES)) - set(self.styles))))

    def renaming(self, label: int, name: str) -> "Document":
        """The test points' class of the same name follows, unless that would merge two of their classes."""
        old, name, test = self.data.classes[label], self._checked_name(name), self.all_data.test

        def renamed(data: Dataset) -> Dataset:
            return replace(data, classes=tuple(name if each == old else each for each in data.classes))

        if test is not None and name not in test.classes:
            test = renamed(test)
        return self._holding(replace(renamed(self.all_data), test=test))

    def without_class(self, label: int) -> "Document":
        if len(self.styles) == 1:
            raise InputError("the last class cannot be removed; Clear removes its points")
        erased = self.erasing(np.flatnonzero(self.data.labels == label))
        data = erased.all_data
        sample = data.sample if data.sample and label >= data.sample.class_count else None
        classes, styles = (
            data.classes[:label] + data.classes[label + 1 :],
            self.styles[:label] + self.styles[label + 1 :],
        )
        data = replace(data, labels=data.labels - (data.labels > label), classes=classes, sample=sample)
        return erased._holding(data, styles=styles, figure=self.figure.without_class(label))
