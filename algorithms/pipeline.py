"""A pipeline is any number of reducers and then one classifier. Fitting one gives a Model."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .data.dataset import MAX_CLASSES, Dataset, Labelled, as_points, encode
from .errors import InputError
from .evaluation.scores import Score, score
from .geometry import UNSCALED, Extent, Grid, Scale
from .narration.frame import Backdrop, Frame
from .narration.timeline import Phase, Timeline
from .neighbours.knn import Knn, NeighbourVote
from .neighbours.reduction import Reduction, reduce_with
from .registry import parse_stage
from .stage import TOO_FAR, Answers, Classifier, Predictor, Reducer, Stage, Training
from .words import class_name, counted, listed, tally
from .work import Progress, Work, drain, recording

Pipeline = tuple[Stage, ...]
MAX_STAGES = 12


def as_pipeline(stages: Iterable[str | Stage]) -> Pipeline:
    """Checks the stages and their order. None at all means kNN."""
    pipeline = tuple(parse_stage(stage) if isinstance(stage, str) else stage for stage in stages)
    if len(pipeline) > MAX_STAGES:
        raise InputError(f"a pipeline has at most {MAX_STAGES} stages; got {len(pipeline)}")
    for place, stage in enumerate(pipeline, start=1):
        if not isinstance(stage, Reducer | Classifier):
            raise InputError(f"a stage is a text such as 'knn:k=3' or a stage object; got {stage!r:.40}")
        if isinstance(stage, Classifier) and place < len(pipeline):
            raise InputError(f"{stage.name} is a classifier, so it must be the last stage")
    return pipeline or (Knn(),)


class Nothing(Predictor):
    """With no points, every query is too far from them."""

    def query(self, queries: Array) -> Work[Answers]:
        yield Progress()
        return Answers(self.label(queries), np.empty((len(queries), 0), np.intp))

    def label(self, queries: Array) -> Array:
        return np.full(len(queries), TOO_FAR)

    def paint(self, grid: Grid) -> Work[Array]:
        yield Progress()
        return np.full(grid.shape, TOO_FAR, np.int8)


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted pipeline."""

    classes: list[Any]
    """The labels as given, in order of first appearance."""
    pipeline: Pipeline
    predictor: Predictor
    reductions: tuple[Reduction, ...]
    notes: tuple[str, ...]
    _phases: tuple[Phase, ...]
    _dress: Callable[[Phase], Phase]
    """Makes one of the classifier's phases ready for the timeline."""

    @property
    def data(self) -> Dataset:
        return self.predictor.training.data

    @property
    def kept(self) -> Array:
        """The rows that survived the reducers, ascending."""
        return self.predictor.training.rows.copy()

    def predict(self, queries: ArrayLike) -> Array:
        """For each query an index into `classes`, or TIE or TOO_FAR."""
        return drain(self.predictor.predict(as_points(queries, "query")))

    def decision_map(self, extent: Extent, size: tuple[int, int]) -> Array:
        """`predict` at the pixel centres of a (width, height) picture. Shaped [height, width], row 0 at ymin."""
        return drain(self.predictor.paint(Grid.over(extent, size)))

    def answers(self, queries: ArrayLike) -> Answers:
        """Labels, with the neighbours and the number of distances where the classifier has them."""
        points = as_points(queries, "query")
        batches = np.split(points, range(self.predictor.batch, len(points), self.predictor.batch))
        parts = [vars(drain(self.predictor.query(batch))).values() for batch in batches]
        return Answers(*(None if column[0] is None else np.concatenate(column) for column in zip(*parts, strict=True)))  # type: ignore[arg-type]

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

    def scores(self) -> Work[list[Score]]:
        """On the training points, leaving one out where that is meaningful, and on held-out points."""
        data, predictor = self.data, self.predictor
        if not len(data):
            return []
        scores = [(yield from score(predictor, Labelled("training points", data.points, data.labels)))]
        # A reducer has already seen the point that is left out, which would flatter the result.
        if isinstance(predictor, NeighbourVote) and predictor.is_exact and not self.reductions and len(data) > 1:
            scores.append(Score.of("leave-one-out", (yield from predictor.leave_one_out()), data.labels))
        if data.held_out is not None:
            scores.append((yield from score(predictor, data.held_out)))
        return scores

    def timeline(self, query: ArrayLike | None = None) -> Work[Timeline]:
        """Every step of fitting, and then of answering one query."""
        phases: list[Phase] = []
        if query is not None:
            yield from recording(self.predictor.query(as_points(query, "query")), phases, [])
        if not phases and isinstance(self.predictor, NeighbourVote) and isinstance(self.pipeline[-1], Classifier):
            k, points = self.predictor.k, len(self.predictor.training)
            rule = "the class of the nearest" if k == 1 else f"the vote of the {k} nearest"
            caption = f"Every place takes {rule} of {counted(points, 'point')}."
            phases.append(Phase(1, lambda _: Frame(caption, backdrop=Backdrop(self.predictor))))
        return Timeline([*self._phases, *map(self._dress, phases)])


def _dresser(stage: Stage, training: Training, reduction: Reduction | None = None) -> Callable[[Phase], Phase]:
    """Stages draw in their own coordinates and know nothing of earlier stages. This adds what they lack."""

    def dress(frame: Frame) -> Frame:
        if frame.alive is None and len(training) < len(training.data):
            frame = replace(frame, alive=training.mask())
        if training.scale is not UNSCALED:
            frame = frame.in_user_units(training.scale)
        return reduction.annotated(frame) if reduction else frame

    return lambda phase: Phase(phase.count, lambda step: dress(phase.draw(step)), phase.keys, stage.title)


def _data_notes(data: Dataset) -> list[str]:
    notes = []
    if not len(data):
        notes.append("There are no points yet.")
    elif np.count_nonzero(data.counts) == 1:
        notes.append("There is only one class, so there is no boundary to find.")
    if data.test is not None and (strangers := [name for name in data.test.classes if name not in data.classes]):
        notes.append(f"The test points have classes that the training points lack: {listed(strangers)}.")
    return notes


def opening(data: Dataset) -> Phase:
    caption = f"The data: {counted(len(data), 'point')}" + (
        f" ({tally(map(class_name, data.classes), data.counts)})." if len(data) else "."
    )
    return Phase(1, lambda _: Frame(caption), stage="Data")


def fitting(data: Dataset, pipeline: Pipeline, standardise: bool = False) -> Work[Model]:
    scale = Scale.standardising(data.points) if standardise else UNSCALED
    rows, reductions = np.arange(len(data)), []
    phases, notes = [opening(data)], _data_notes(data)
    if not len(data):
        return Model(
            [*data.classes],
            pipeline,
            Nothing(Training(data, rows)),
            (),
            (*notes,),
            (*phases,),
            lambda phase: phase,
        )

    ends_in_reducer = isinstance(pipeline[-1], Reducer)
    for stage in (*pipeline, Knn(k=1)) if ends_in_reducer else pipeline:
        training = Training(data, rows, scale if stage.measures_distance else UNSCALED)
        own: list[Phase] = []
        if isinstance(stage, Reducer):
            reductions.append((yield from recording(reduce_with(stage, training), own, notes)))
            rows, dress = reductions[-1].after.training.rows, _dresser(stage, training)
        else:
            assert isinstance(stage, Classifier)
            predictor = yield from recording(stage.fit(training), own, notes)
            dress = _dresser(stage, training, reductions[-1] if ends_in_reducer else None)
        phases += map(dress, own)
    return Model([*data.classes], pipeline, predictor, (*reductions,), (*notes,), (*phases,), dress)


def fit(
    points: ArrayLike, labels: Sequence[Hashable] | Array, *stages: str | Stage, standardise: bool = False
) -> Model:
    """Fits a pipeline to points shaped [n, 2]. One that ends in a reducer is classified by 1-NN."""
    pipeline, checked = as_pipeline(stages), as_points(points)
    codes, classes = encode(labels)
    if len(codes) != len(checked):
        raise InputError(f"there are {counted(len(checked), 'point')} but {counted(len(codes), 'label')}")
    names = tuple(map(str, classes))
    if len(set(names)) < len(names) <= MAX_CLASSES:
        names = tuple(map(repr, classes))
    return replace(drain(fitting(Dataset(checked, codes, names), pipeline, standardise)), classes=classes)
