"""What every reducer shows: its survivors' 1-NN boundary, and what was gained or lost."""

from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from ...arrays import Array, evenly
from ...evaluation.scores import gain_of, score
from ...maps.painting import ClassMap
from ...model import Reduction
from ...neighbours.knn import nearest_rule
from ...stage import Reduced
from ...words import counted, percent
from ...work import Progress, Work
from ..charts import cursor, from_zero, pairs
from ..frame import Chart, Frame, Lines, Role
from ..narrator import Narrator
from ..sketch import Sketch
from ..timeline import Phase, Timeline

CHART_SAMPLES = 24
Record = TypeVar("Record", bound=Reduced)


class ReducerNarrator(Narrator[Record]):
    """Steps with the same survivors get the same backdrop, so that its map is painted once."""

    code: tuple[str, ...]

    def __init__(self, record: Record, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self._rule = lru_cache(maxsize=4)(lambda moment: nearest_rule(self.training.subset(self.survivors(moment))))

    @abstractmethod
    def survivors(self, moment: Any) -> Array:
        """Their positions, ascending."""

    def frame(self, moment: Hashable, caption: str, line: int, **more: Any) -> Frame:
        rule = self._rule(moment)
        more["counters"] = (("Points", f"{len(rule.training):,}"), *more.get("counters", ()))
        more.setdefault("backdrop", self.sketch.backdrop(rule))
        return Frame(caption, code=self.code, line=line, alive=rule.training.mask(), **more)


@dataclass(frozen=True, eq=False)
class Course:
    """Points kept and 1-NN error at some of a reducer's steps. These count from 1, as step 0 shows the data."""

    steps: Array
    kept: Array
    errors: Array


class ReductionSummary:
    """Adds the original boundary, the charts and a last step to a reducer's own steps."""

    def __init__(self, reduction: Reduction, sketch: Sketch, narrator: Narrator[Any]) -> None:
        self.reduction, self.sketch = reduction, sketch
        self._timeline, self._code = Timeline(list(narrator.fitting())), getattr(narrator, "code", ())
        self._scores = sketch.later("gain", partial(gain_of, reduction, reduction))
        self._course = sketch.later("course", self._trace, only_for_charts=True)

    def _trace(self) -> Work[Course]:
        timeline, training = self._timeline, self.reduction.before
        # An editor deletes at the last step of a pass, which must show as a drop and not as a slope.
        ends = np.array([*timeline.starts, timeline.last + 1])[evenly(len(timeline.starts) + 1, CHART_SAMPLES)]
        steps = np.union1d(evenly(timeline.last + 1, CHART_SAMPLES), np.r_[ends - 2, ends - 1])
        steps = np.r_[steps[steps >= 0], timeline.last + 1].astype(int)
        known: dict[bytes, tuple[int, float]] = {}
        measured = []
        for step in steps:
            alive = timeline.frame(step).alive if step <= timeline.last else self.reduction.after.mask()
            assert alive is not None
            if (key := np.packbits(alive).tobytes()) not in known:
                rule = nearest_rule(replace(training, rows=np.flatnonzero(alive)))
                known[key] = len(rule.training), (yield from score(rule, training.data.yardstick)).error_rate
            measured.append(known[key])
            yield Progress(step / (timeline.last + 2))
        return Course(steps + 1, *np.array(measured).T)

    def _charts(self, step: int) -> tuple[Chart, ...]:
        course = self._course.value
        if course is None:
            return ()
        charts = []
        for title, values, role, unit in (
            ("Points kept", course.kept, Role.CANDIDATE, "points"),
            (
                f"1-NN error on the {self.sketch.training.data.yardstick.name}",
                100 * course.errors,
                Role.WRONG,
                "error %",
            ),
        ):
            extent = from_zero(0, course.steps[-1], values.max())
            marks = (Lines(pairs(course.steps, values), role), cursor(extent, step + 1))
            charts.append(Chart(title, marks, extent, "step of this stage", unit, whole_x=True))
        return tuple(charts)

    def annotated(self, frame: Frame, step: int | None = None) -> Frame:
        charts = self._charts(self._timeline.last + 1 if step is None else step)
        return replace(
            frame,
            backdrop=replace(frame.backdrop, former=ClassMap(self.reduction.rule_before, self.sketch.plane)),
            panels=frame.panels + charts,
            spoilers=frame.spoilers + charts,
            awaits=frame.awaits + self._course.pending,
        )

    def _outcome(self, _: int) -> Frame:
        reduction = self.reduction
        before, after = len(reduction.before), len(reduction.after)
        caption = (
            f"{reduction.reducer.title} keeps {after:,} of {counted(before, 'point')} ({percent(after / before)})."
        )
        if self._scores.value:
            first, last = self._scores.value
            caption += (
                f" The 1-NN error on the {first.name} goes from {percent(first.error_rate)}"
                f" to {percent(last.error_rate)}."
            )
        frame = Frame(
            caption,
            code=self._code,
            counters=(("Points", f"{after:,}"),),
            backdrop=self.sketch.backdrop(reduction.rule_after),
            alive=reduction.after.mask(),
            awaits=self._scores.pending,
        )
        return self.annotated(frame)

    def phases(self) -> list[Phase]:
        def charted(phase: Phase, start: int) -> Phase:
            return replace(phase, draw=lambda step: self.annotated(phase.draw(step), start + step))

        return [*map(charted, self._timeline.phases, self._timeline.starts), Phase(1, self._outcome)]
