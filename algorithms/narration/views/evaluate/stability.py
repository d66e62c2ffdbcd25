"""The boundaries from many samples, over one another."""

from typing import NamedTuple

import numpy as np

from ....arrays import Array, evenly, mask_of
from ....evaluation.answering import share_of
from ....evaluation.stability import boundary_of, resample
from ....geometry import Grid, extent_around, rectangles
from ....model import fitting
from ....words import counted, percent
from ....work import Work
from ...charts import from_zero, level
from ...frame import Areas, Chart, Dots, Frame, Lines, Mark, Role
from ...timeline import Phase
from .trial import Trial, remembered

SAMPLES = 20
PIXELS = 300
MOST_ASKED, MOST_DRAWN = 5_000, 2_000
MOST_SQUASH = 10


class Refit(NamedTuple):
    boundary: Array
    disagreement: float
    """The share of the user's points on which it differs from the user's model."""


class Stability:
    def __init__(self, trial: Trial, is_bootstrap: bool, seed: int) -> None:
        model = trial.model
        self.trial, self.data, self.seed = trial, model.data, seed
        self.is_bootstrap = is_bootstrap or self.data.sample is None
        self.kind = "bootstrap sample" if self.is_bootstrap else "fresh sample"
        key = "stability", self.data, model.pipeline, model.standardise, trial.plane, self.is_bootstrap, seed
        self.refits = remembered(key, self._refit_all)

    def _grid(self) -> Grid:
        """Well beyond the points, and square where the plane is likely to be drawn to equal scale."""
        box = np.reshape(extent_around(self.trial.plane.project(self.data.points), 0.3), (2, 2))
        spans = np.ptp(box, axis=1)
        if not self.trial.model.standardise and spans.max() < MOST_SQUASH * spans.min():
            box += np.outer(spans.max() - spans, (-0.5, 0.5))
        left, right, bottom, top = box.ravel().tolist()
        return Grid.over((left, right, bottom, top), (PIXELS, PIXELS))

    def _refit_all(self) -> Work[list[Refit]]:
        model, grid = self.trial.model, self._grid()
        asked = self.data.points[evenly(len(self.data), MOST_ASKED)]
        usual = yield from model.predictor.predict(asked)

        def refit(number: int) -> Work[Refit]:
            data = resample(self.data, number, self.seed, self.is_bootstrap).data
            predictor = (yield from fitting(data, model.pipeline, model.standardise)).predictor
            boundary = yield from boundary_of(predictor, self.trial.plane, grid)
            return Refit(boundary, float(np.mean((yield from predictor.predict(asked)) != usual)))

        refits = []
        for number in range(SAMPLES):
            refits.append((yield from share_of(refit(number), number, SAMPLES)))
        return refits

    def phases(self) -> list[Phase]:
        return [
            Phase(SAMPLES, self._one, lambda: (0, 1), "Samples"),
            Phase(1, lambda _: self._all(), stage="Stability"),
        ]

    def _waiting(self) -> Frame:
        caption = f"Fitting the pipeline to {counted(SAMPLES, self.kind)}."
        return self.trial.frame(caption, panels=(self._chart([], 0),), awaits=self.refits.pending)

    def _one(self, number: int) -> Frame:
        if (refits := self.refits.value) is None:
            return self._waiting()
        drawn, count = resample(self.data, number, self.seed, self.is_bootstrap), len(self.data)
        marks: list[Mark] = [Lines(each.boundary, Role.CONTEXT, name="earlier samples") for each in refits[:number]]
        if drawn.rows is None:
            how, is_drawn, some = f"{counted(count, 'new point')}", np.zeros(count, bool), evenly(count, MOST_DRAWN)
            places, labels = self.trial.plane.project(drawn.data.points[some]), drawn.data.labels[some]
            marks += [Dots(places[labels == label], size=0.8, of_class=label) for label in np.unique(labels).tolist()]
        else:
            is_drawn = mask_of(drawn.rows, count)
            how = f"{count:,} draws with replacement, which miss {counted(int((~is_drawn).sum()), 'point')}"
        return Frame(
            f"{self.kind.capitalize()} {number + 1} of {SAMPLES}: {how}. Its model and yours disagree on "
            f"{percent(refits[number].disagreement)} of your points.",
            marks=(*marks, Lines(refits[number].boundary, Role.ACTIVE, name="this sample")),
            focus=is_drawn,
            panels=(self._chart(refits, number + 1),),
        )

    def _all(self) -> Frame:
        if (refits := self.refits.value) is None:
            return self._waiting()
        mean = float(np.mean([each.disagreement for each in refits]))
        role = Role.PRUNED if len(self.data) <= MOST_DRAWN else Role.CANDIDATE  # a crowd would hide faint lines
        return self.trial.frame(
            f"The boundaries from {counted(SAMPLES, self.kind)}. Where they spread out, the answer depends on luck. "
            f"On average, a sample's model and yours disagree on {percent(mean)} of your points.",
            marks=tuple(Lines(each.boundary, role, name=f"boundary from a {self.kind}") for each in refits),
            panels=(self._chart(refits, SAMPLES, mean),),
        )

    def _chart(self, refits: list[Refit], shown: int, mean: float | None = None) -> Chart:
        heights, numbers = 100 * np.array([each.disagreement for each in refits]), np.arange(1, shown + 1)
        extent = from_zero(0.6, SAMPLES + 0.4, max(heights.max(initial=0), 1.0))
        bars = rectangles(numbers - 0.35, numbers + 0.35, 0, heights[:shown])
        last = level(extent, 100 * mean, Role.ACTIVE, "mean") if mean is not None else Lines(bars[-1:], Role.ACTIVE)
        marks = Areas(bars, Role.CANDIDATE), Lines(bars, Role.CANDIDATE), last
        return Chart("Disagreement with your model", marks, extent, self.kind, "% of your points", whole_x=True)
