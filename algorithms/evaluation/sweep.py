"""A validation curve: the error at each of many values of one parameter."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset, Sample
from ..errors import InputError
from ..model import Pipeline
from ..parameters import Configurable, Parameter
from ..work import Work
from .answering import answers_of, share_of
from .cross_validation import Folding, held_out_answers, name_of
from .scores import Score

MOST_VALUES, SPREAD_VALUES = 40, 16
"""A range of whole numbers is tried in full, unless it is longer than the first; then it gets about the second."""
SEEDS = (0, 19)
WIDE = 50
"""A range whose ends differ by this factor is swept on a logarithmic scale."""


@dataclass(frozen=True)
class Knob:
    """A numeric parameter of one stage of a pipeline, or of the sample."""

    place: int | None
    """The stage's place, from 0. None is the sample."""
    key: str
    parameter: Parameter

    def owner(self, pipeline: Pipeline, sample: Sample | None) -> Configurable:
        owner = sample if self.place is None else pipeline[self.place]
        assert owner is not None
        return owner

    def value(self, pipeline: Pipeline, sample: Sample | None) -> float | None:
        """None unless it is set to a number."""
        value = getattr(self.owner(pipeline, sample), self.key)
        return None if isinstance(value, str) else value

    def turned(self, pipeline: Pipeline, sample: Sample | None, value: float) -> Pipeline | Sample:
        """The pipeline or the sample, with the parameter at this value."""
        changed = replace(self.owner(pipeline, sample), **{self.key: value})
        if isinstance(changed, Sample):
            return changed
        return tuple(changed if place == self.place else stage for place, stage in enumerate(pipeline))  # type: ignore[misc]

    def values(self, first: float | None, last: float | None, current: float | None) -> tuple[float, ...]:
        """Round values from first to last. An end that is None comes from the usual range and the current value."""
        parameter = self.parameter
        low, high = parameter.usual or (SEEDS if self.key == "seed" else (parameter.low, parameter.high))
        if current is not None and self.key != "seed":
            low, high = min(low, current), max(high, current)
        ends = low if first is None else first, high if last is None else last
        low, high = sorted(min(max(end, parameter.low), parameter.high) for end in ends)
        if low == high or (parameter.is_whole and high - low <= MOST_VALUES):
            between = np.arange(floor(low), high) if parameter.is_whole else np.empty(0)
        elif 0 < WIDE * low <= high:
            between = np.array([float(f"{value:.2g}") for value in np.geomspace(low, high, SPREAD_VALUES)])
        else:
            power = 10.0 ** floor(log10((high - low) / SPREAD_VALUES))
            step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 24)
            between = np.array([float(f"{at * step:.12g}") for at in range(floor(low / step), floor(high / step) + 1)])
        values = np.r_[low, between[(between > low) & (between < high)], high]
        return tuple(np.unique(np.rint(values).astype(int) if parameter.is_whole else values).tolist())


def knobs_of(pipeline: Pipeline, sample: Sample | None) -> dict[str, Knob]:
    """By name, the classifier's first. An earlier stage's are named like "1.k", the sample's like "sample.size"."""
    owners: list[tuple[int | None, str, Configurable]] = [
        (place, f"{place + 1}." if place < len(pipeline) - 1 else "", stage) for place, stage in enumerate(pipeline)
    ]
    knobs = {
        prefix + key: Knob(place, key, parameter)
        for place, prefix, owner in [*owners[::-1], *([(None, "sample.", sample)] if sample else [])]
        for key, parameter in owner.parameters().items()
        if not (parameter.choices or parameter.is_text or key in owner.unused())
    }
    return dict(sorted(knobs.items(), key=lambda pair: pair[1].key == "seed"))


@dataclass(frozen=True)
class Sweep:
    values: tuple[float, ...]
    training: tuple[Score, ...]
    unseen: tuple[Score, ...]
    """On points that the model was not fitted to."""

    @property
    def best(self) -> int:
        """The place of the first value with the least share of wrong and rejected points together."""
        return int(np.argmin([score.misses / max(score.points, 1) for score in self.unseen]))


def _scores(
    data: Dataset, pipelines: Sequence[Pipeline], standardise: bool, folding: Folding | None
) -> Work[list[tuple[Score, Score]]]:
    """Each pipeline's score on the training points and on unseen ones."""
    held_out = data.held_out if folding is None else None
    queries = data.points if held_out is None else np.vstack([data.points, held_out.points])
    answers = yield from share_of(answers_of(data, pipelines, standardise, queries), 0, 1 if held_out else 10)
    unseen: Array
    if held_out is None:
        folding = folding or Folding()
        name, truth = name_of(folding.folds, len(data)), data.labels
        unseen = yield from held_out_answers(data, pipelines, standardise, folding.of(data))
    else:
        name, truth, unseen = held_out.name, held_out.labels, answers[:, len(data) :]
    return [
        (Score.of("training points", own[: len(data)], data.labels), Score.of(name, other, truth))
        for own, other in zip(answers, unseen, strict=True)
    ]


def sweep(
    data: Dataset, pipeline: Pipeline, standardise: bool, knob: Knob, values: Sequence[float], folding: Folding | None
) -> Work[Sweep]:
    """By cross-validation, or without `folding` on test or fresh points. Values that cannot be used are left out."""
    scores: dict[float, tuple[Score, Score]] = {}

    def scores_at(some: Sequence[float]) -> Work[list[tuple[Score, Score]]]:
        settings = [knob.turned(pipeline, data.sample, value) for value in some]
        if not isinstance(sample := settings[0], Sample):
            return (yield from _scores(data, settings, standardise, folding))  # type: ignore[arg-type]
        drawn = sample.dataset()
        if (len(drawn.classes), drawn.features) == (len(data.classes), data.features):
            drawn = replace(drawn, classes=data.classes, test=data.test)
        return (yield from _scores(drawn, [pipeline], standardise, folding))

    if knob.place is not None:
        with suppress(InputError):
            scores |= zip(values, (yield from scores_at(values)), strict=True)
    for done, value in enumerate(() if scores else values):
        with suppress(InputError):
            (scores[value],) = yield from share_of(scores_at([value]), done, len(values))
    return Sweep(tuple(scores), tuple(pair[0] for pair in scores.values()), tuple(pair[1] for pair in scores.values()))
