"""The sweep: training error against honest error, along one parameter."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Array
from ....errors import InputError
from ....evaluation.scores import Score
from ....evaluation.sweep import WIDE, Knob, Sweep, sweep
from ....words import figure
from ...charts import cursor, from_zero, level, pairs, series
from ...frame import Areas, Chart, Dial, Dots, Frame, Lines, Mark, Role, rings
from ...timeline import Phase
from .trial import Trial, rates, remembered


class Sweeping:
    def __init__(self, trial: Trial, knob: Knob, first: float | None, last: float | None) -> None:
        model, data = trial.model, trial.model.data
        self.trial, self.knob, self.pipeline, self.sample = trial, knob, model.pipeline, data.sample
        self.current = knob.value(model.pipeline, data.sample)
        self.values = values = knob.values(first, last, self.current)
        self.setting = knob.parameter.text(getattr(knob.owner(model.pipeline, data.sample), knob.key))
        self.answered = None if self.current in values else trial.answered
        """The user's own setting is measured apart when it is not on the curve: when it is off, say."""
        self.is_log = 0 < WIDE * values[0] <= values[-1]

        # The curve is the same wherever along it the parameter stands now.
        settings: object = model.pipeline, data.sample
        with suppress(InputError):
            settings = knob.turned(model.pipeline, data.sample, values[-1])
        rest = data if knob.place is not None else (model.pipeline, data.test, data.classes)
        self.curve = remembered(
            ("sweep", settings, rest, model.standardise, knob, values, trial.folding),
            lambda: sweep(data, model.pipeline, model.standardise, knob, values, trial.folding),
        )

    def phases(self) -> list[Phase]:
        return [Phase(1, lambda _: self._frame(), stage="Sweep")]

    def _x(self, values: ArrayLike) -> Array:
        return np.log10(values) if self.is_log else np.array(values, float)

    def _at(self, value: float) -> str:
        return f"{self.knob.key} = {figure(value)}"

    def _frame(self) -> Frame:
        curve, span = self.curve.value, f"{self.knob.key} from {figure(self.values[0])} to {figure(self.values[-1])}"
        awaits = self.answered.pending if self.answered else ()
        if curve is None:
            caption = f"Trying {span}, {self.trial.how}."
            return self.trial.frame(caption, panels=(self._chart(10),), awaits=self.curve.pending + awaits)
        if not curve.values:
            return self.trial.frame(f"The pipeline cannot run with {span}.", panels=(self._chart(10),))
        own = self._own_score(curve)
        return self.trial.frame(self._caption(curve, own), panels=(self._filled_chart(curve, own),), awaits=awaits)

    def _own_score(self, curve: Sweep) -> Score | None:
        if self.answered:
            return self.answered.value.score if self.answered.value else None
        return dict(zip(curve.values, curve.unseen, strict=True)).get(self.current or 0)

    def _caption(self, curve: Sweep, own: Score | None) -> str:
        best, how = curve.best, self.trial.how
        caption = f"{how[0].upper()}{how[1:]}, the best is {self._at(curve.values[best])}: {rates(curve.unseen[best])}."
        if own and self.current != curve.values[best]:
            caption += f" With your {self.knob.key} = {self.setting}: {rates(own)}."
        if any(score.rejected for score in curve.unseen):
            return f"{caption} A rejection counts against a value as much as an error does."
        return f"{caption} Training error is too low, because the model has seen those points."

    def _chart(self, highest: float) -> Chart:
        knob, (first, last) = self.knob, self._x([self.values[0], self.values[-1]]).tolist()
        owner = knob.owner(self.pipeline, self.sample)
        extent = from_zero(first, last, highest)
        is_in_range = self.current is not None and self.values[0] <= self.current <= self.values[-1]
        now = [replace(cursor(extent, self._x([self.current or 0])[0]), name="now")] if is_in_range else []
        return Chart(
            f"Error against {knob.key}" + (f" ({owner.title})" if knob.place != len(self.pipeline) - 1 else ""),
            tuple(now),
            extent,
            knob.parameter.label,
            "% of the points",
            whole_x=knob.parameter.is_whole,
            log_x=self.is_log,
            weight=1.6,
        )

    def _filled_chart(self, curve: Sweep, own: Score | None) -> Chart:
        xs = self._x(curve.values)
        training, wrong = (100 * np.array([each.error_rate for each in of]) for of in (curve.training, curve.unseen))
        missed = wrong + 100 * np.array([each.reject_rate for each in curve.unseen])
        marks: list[Mark] = [
            Lines(pairs(xs, training), Role.PRUNED, dashed=True, name="training points"),
            Dots(pairs(xs, training), Role.PRUNED, size=0.5),
            *series(xs, wrong, Role.CANDIDATE, self.trial.measure),
        ]
        if (missed > wrong).any():
            marks += [
                Areas(np.vstack([pairs(xs, wrong), pairs(xs, missed)[::-1]]), Role.WRONG),
                Lines(pairs(xs, missed), Role.WRONG, dashed=True, name="wrong + rejected"),
            ]
        marks.append(rings(pairs(xs, missed)[curve.best], Role.BEST, "best", 1.6))

        def describe(at: int) -> str:
            return f"{self._at(curve.values[at])}: {rates(curve.unseen[at])}; training {rates(curve.training[at])}"

        own_height = 100 * own.misses / max(own.points, 1) if own else 0
        chart = self._chart(max(training.max(), missed.max(), own_height))
        if own and self.current is None:
            marks.insert(0, level(chart.extent, own_height, Role.ACTIVE, f"now ({self.setting})"))
        dial = Dial(xs, describe, lambda at: self.knob.turned(self.pipeline, self.sample, curve.values[at]))
        return replace(chart, marks=(*chart.marks, *marks), dial=dial)
