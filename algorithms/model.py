"""A pipeline is any number of reducers and then one classifier. Fitting one gives a Model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .data.dataset import Dataset, as_points, check_memory
from .data.slice import Slice
from .errors import InputError
from .geometry import Extent, Grid
from .maps.painting import ClassMap
from .neighbours.knn import Knn, NeighbourVote, nearest_rule
from .stage import TOO_FAR, Answers, Classifier, Predictor, Reduced, Reducer, Stage, Training
from .words import listed
from .work import Work, drain, in_parts, recording

Pipeline = tuple[Stage, ...]
Part = TypeVar("Part")


class Nothing(Predictor):
    """With no points, every query is too far from them."""

    def codes(self, queries: Array) -> Array:
        return np.full(len(queries), TOO_FAR)

    def answers(self, queries: Array) -> Answers:
        return Answers(self.codes(queries), np.empty((len(queries), 0), np.intp))

    def shares(self, queries: Array) -> Array:
        classes = len(self.training.classes)
        return np.full((len(queries), classes), 1 / max(classes, 1))


@dataclass(frozen=True, eq=False)
class Reduction:
    """One reducer's run."""

    reducer: Reducer
    before: Training
    record: Reduced

    @cached_property
    def after(self) -> Training:
        return self.before.subset(self.record.kept)

    @cached_property
    def rule_before(self) -> NeighbourVote:
        return nearest_rule(self.before)

    @cached_property
    def rule_after(self) -> NeighbourVote:
        return nearest_rule(self.after)


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted pipeline."""

    classes: list[Any]
    """The labels as given, in order of first appearance."""
    pipeline: Pipeline
    standardise: bool
    predictor: Predictor
    reductions: tuple[Reduction, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        stages = " ".join(stage.spec(brief=True) for stage in self.pipeline)
        return f"<Model {stages}: {len(self.data):,} points, {len(self.data.features):,} features>"

    @property
    def data(self) -> Dataset:
        return self.predictor.training.data

    @property
    def classifier(self) -> Classifier:
        return _classifier(self.pipeline)

    @property
    def kept(self) -> Array:
        """The rows that survived the reducers, ascending."""
        return self.predictor.training.rows.copy()

    def _queries(self, queries: ArrayLike) -> Array:
        return as_points(queries, "query", len(self.data.features))

    def predict(self, queries: ArrayLike) -> Array:
        """The labels as given. A rejected query gets None, and only then is it an array of objects."""
        codes, kinds = self.codes(queries), set(map(type, self.classes))
        if len(kinds) == 1 and np.isscalar(self.classes[0]) and codes.min(initial=0) >= 0:
            return np.array(self.classes)[codes]
        return np.fromiter([*self.classes, None], object)[np.maximum(codes, -1)]

    def codes(self, queries: ArrayLike) -> Array:
        """For each query an index into `classes`, or TIE or TOO_FAR."""
        return drain(self.predictor.predict(self._queries(queries)))

    def shares(self, queries: ArrayLike) -> Array:
        """Each class's share of the vote, shaped [query, class]. Every row sums to 1."""
        return np.concatenate(self._in_batches(self.predictor.shares, self._queries(queries)))

    def decision_map(
        self, extent: Extent, size: tuple[int, int], axes: Sequence[int] = (0, 1), through: ArrayLike | None = None
    ) -> Array:
        """`codes` at the pixel centres of a (width, height) picture. Shaped [height, width], row 0 at ymin.

        The picture is the slice along two features, `axes`, through a point or else the mean.
        """
        plane = Slice.along(self.data, axes, None if through is None else self._queries(through)[0])
        return drain(ClassMap(self.predictor, plane).paint(Grid.over(extent, size)))

    def answers(self, queries: ArrayLike) -> Answers:
        """Codes, with the neighbours and the number of distances where the classifier has them."""
        points = self._queries(queries)
        size = 16 * len(points) * min(getattr(self.classifier, "k", 0), len(self.data))
        check_memory(size, f"the neighbours of {len(points):,} queries", "lower k or ask in smaller batches")
        parts = [vars(each).values() for each in self._in_batches(self.predictor.answers, points)]
        return Answers(*(None if column[0] is None else np.concatenate(column) for column in zip(*parts, strict=True)))  # type: ignore[arg-type]

    def _in_batches(self, ask: Callable[[Array], Part], points: Array) -> list[Part]:
        parts: dict[int, Part] = {}
        drain(in_parts(lambda part: parts.update({part.start: ask(points[part])}), len(points), self.predictor.batch))
        return [parts[start] for start in sorted(parts)] or [ask(points)]

    def neighbours(self, queries: ArrayLike) -> Array:
        """Rows shaped [query, k], nearest first."""
        found = self.answers(queries).neighbours
        if found is None:
            raise InputError(f"{self.pipeline[-1].name} does not use neighbours")
        return found

    @property
    def summary(self) -> dict[str, Any]:
        data = self.data
        summary = {"points": len(data), "classes": dict(zip(data.classes, data.counts.tolist(), strict=True))}
        kept = {"kept": self.kept.tolist()} if self.reductions else {}
        return summary | kept | self.predictor.facts | {"notes": list(self.notes)}


def _classifier(pipeline: Pipeline) -> Classifier:
    """A pipeline that ends in a reducer is classified by 1-NN."""
    return pipeline[-1] if isinstance(pipeline[-1], Classifier) else Knn(k=1)


def _data_notes(data: Dataset) -> list[str]:
    notes = []
    if not len(data):
        notes.append("There are no points yet.")
    elif np.count_nonzero(data.counts) == 1:
        notes.append("There is only one class, so there is no boundary to find.")
    if data.test is not None and (strangers := [name for name in data.test.classes if name not in data.classes]):
        notes.append(f"The test points have classes that the training points lack: {listed(strangers)}.")
    return notes


def fitting(data: Dataset, pipeline: Pipeline, standardise: bool = False) -> Work[Model]:
    notes, reductions, classifier = _data_notes(data), [], _classifier(pipeline)
    reducers = [stage for stage in pipeline if isinstance(stage, Reducer)]
    training = Training.of(data, standardise, bool(reducers) or classifier.measures_distance)
    if not len(data):
        return Model([*data.classes], pipeline, standardise, Nothing(training), (), (*notes,))

    for reducer in reducers:
        own: list[str] = []
        reductions.append(Reduction(reducer, training, (yield from recording(reducer.reduce(training), [], own))))
        notes += [f"{reducer.title}: {text}" for text in own]
        training = reductions[-1].after
    if reducers and not classifier.measures_distance:
        training = replace(Training.of(data, measures_distance=False), rows=training.rows)
    if classifier is not pipeline[-1]:
        return Model([*data.classes], pipeline, standardise, reductions[-1].rule_after, (*reductions,), (*notes,))
    predictor = yield from recording(classifier.fit(training), [], notes)
    return Model([*data.classes], pipeline, standardise, predictor, (*reductions,), (*notes,))
