"""From a fitted model to its steps."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from .data.dataset import Dataset, as_points
from .data.slice import Slice
from .evaluation.scores import gain_of
from .model import Model
from .narration.frame import Frame
from .narration.later import Later
from .narration.narrator import Narrator
from .narration.neighbours.reduction import ReductionSummary
from .narration.sketch import Sketch
from .narration.timeline import Phase, Timeline
from .registry import narrator_for
from .stage import Stage, Training
from .words import class_name, counted, tally


def opening(data: Dataset) -> Phase:
    features = f" with {counted(len(data.features), 'feature')}" if len(data.features) != 2 else ""
    classes = f" ({tally(map(class_name, data.classes), data.counts)})" if len(data) else ""
    caption = f"The data: {counted(len(data), 'point')}{features}{classes}."
    return Phase(1, lambda _: Frame(caption), stage="Data")


def _in_context(
    phases: Iterable[Phase], stage: Stage, training: Training, add: Callable[[Frame], Frame] | None = None
) -> list[Phase]:
    """A narrator knows nothing of earlier stages. This names its stage, and shows the points that are gone."""

    def completed(frame: Frame) -> Frame:
        if frame.alive is None and len(training) < len(training.data):
            frame = replace(frame, alive=training.mask())
        return add(frame) if add else frame

    def in_context(phase: Phase) -> Phase:
        return Phase(phase.count, lambda step: completed(phase.draw(step)), phase.keys, stage.title)

    return list(map(in_context, phases))


class Story:
    """It keeps the steps of fitting and their slow extras, so that moving the query repeats neither."""

    def __init__(self, model: Model) -> None:
        self.model = model
        reductions = model.reductions
        self.gain = Later(partial(gain_of, reductions[0], reductions[-1])) if reductions else None
        """The 1-NN error before and after all the reducers."""
        self._extras: dict[Hashable, Later[Any]] = {}
        self._told: tuple[Slice, list[Phase], Narrator[Any], Callable[[Frame], Frame] | None] | None = None

    @property
    def fitting_steps(self) -> int:
        """How many steps of the latest timeline come before the query's."""
        return sum(phase.count for phase in self._told[1]) if self._told else 1

    def timeline(self, query: ArrayLike | None = None, plane: Slice | None = None) -> Timeline:
        """Every step of fitting, and then of answering one query. The plane has to pass through the query."""
        model, data = self.model, self.model.data
        point = None if query is None else as_points(query, "query", len(data.features))[0]
        if not len(data):
            return Timeline([opening(data)])
        plane = plane or Slice.along(data, through=point)
        if self._told is None or self._told[0] != plane:
            self._told = plane, *self._fitting(plane)
        _, phases, narrator, add = self._told
        ending = narrator.resting() if point is None else narrator.answering(point)
        return Timeline([*phases, *_in_context(ending, model.classifier, model.predictor.training, add)])

    def _fitting(self, plane: Slice) -> tuple[list[Phase], Narrator[Any], Callable[[Frame], Frame] | None]:
        model, phases, add = self.model, [opening(self.model.data)], None
        for reduction in model.reductions:
            sketch = Sketch(reduction.before, plane, self._extras)
            summary = ReductionSummary(reduction, sketch, narrator_for(reduction.reducer)(reduction.record, sketch))
            phases += _in_context(summary.phases(), reduction.reducer, reduction.before)
            add = summary.annotated if reduction.reducer is model.pipeline[-1] else None
        training = model.predictor.training
        narrator = narrator_for(model.classifier)(model.predictor, Sketch(training, plane, self._extras))
        return phases + _in_context(narrator.fitting(), model.classifier, training), narrator, add
