"""What every reducer shows: its survivors' 1-NN boundary, and what was gained or lost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..arrays import Array, evenly
from ..evaluation.scores import Score, score
from ..narration.charts import cursor, from_zero, pairs
from ..narration.frame import Backdrop, Chart, Frame, Lines, Role
from ..narration.timeline import Later, Phase, Timeline
from ..stage import Reducer, Training
from ..words import counted, listed, percent
from ..work import Note, Progress, Work, recording
from .knn import NeighbourVote, nearest_rule

CHART_SAMPLES = 24


class Survivors:
    """Gives steps with the same survivors the same backdrop, so that its map is painted once."""

    def __init__(self, training: Training, alive: Callable[[int], Array]) -> None:
        """`alive(version)` gives positions in `training`."""
        self._view = lru_cache(maxsize=4)(lambda version: self._build(training.subset(alive(version))))

    @staticmethod
    def _build(left: Training) -> tuple[NeighbourVote, Array]:
        return nearest_rule(left), left.mask()

    def shown(self, frame: Frame, version: int = 0) -> Frame:
        rule, mask = self._view(version)
        counters = (("Points", f"{len(rule.training):,}"), *frame.counters)
        return replace(frame, backdrop=Backdrop(rule), alive=mask, counters=counters)


@dataclass(frozen=True, eq=False)
class Course:
    """Points kept and 1-NN error at some of a reducer's steps. These count from 1, as step 0 shows the data."""

    steps: Array
    kept: Array
    errors: Array


class Reduction:
    """One reducer's run."""

    def __init__(self, reducer: Reducer, before: Training, kept: Array, phases: list[Phase]) -> None:
        self.reducer = reducer
        self.before = nearest_rule(before)
        self.after = nearest_rule(before.subset(kept))
        self._timeline = Timeline(phases)
        self.scores = Later(self._score)
        self._course = Later(self._trace)

    def _score(self) -> Work[tuple[Score, Score]]:
        against = self.before.training.data.yardstick
        return (yield from score(self.before, against)), (yield from score(self.after, against))

    def _trace(self) -> Work[Course]:
        timeline, against = self._timeline, self.before.training.data.yardstick
        # An editor deletes at the last step of a pass, which must show as a drop and not as a slope.
        ends = np.array([*timeline.starts, timeline.last + 1])[evenly(len(timeline.starts) + 1, CHART_SAMPLES)]
        steps = np.union1d(evenly(timeline.last + 1, CHART_SAMPLES), np.r_[ends - 2, ends - 1])
        steps = np.r_[steps[steps >= 0], timeline.last + 1]
        rule: object = None
        measured: list[tuple[int, float]] = []
        for step in steps:
            previous, rule = (
                rule,
                timeline.frame(step).backdrop.classes if step <= timeline.last else self.after,
            )
            assert isinstance(rule, NeighbourVote)
            if rule is previous:
                measured.append(measured[-1])
            else:
                measured.append((len(rule.training), (yield from score(rule, against)).error_rate))
            yield Progress(step / (timeline.last + 2))
        return Course(steps + 1, *np.array(measured).T)

    def _charts(self, step: int) -> tuple[Chart, ...]:
        course = self._course.value
        if course is None:
            return ()
        against = self.before.training.data.yardstick.name
        charts = []
        for title, values, role, unit in (
            ("Points kept", course.kept, Role.CANDIDATE, "points"),
            (f"1-NN error on the {against}", 100 * course.errors, Role.WRONG, "error %"),
        ):
            extent = from_zero(0, course.steps[-1], values.max())
            marks = (Lines(pairs(course.steps, values), role), cursor(extent, step + 1))
            charts.append(Chart(title, marks, extent, "step of this stage", unit, whole_x=True))
        return tuple(charts)

    def annotated(self, frame: Frame, step: int | None = None) -> Frame:
        """Adds the original boundary and the charts."""
        return replace(
            frame,
            backdrop=replace(frame.backdrop, former=self.before),
            panels=frame.panels + self._charts(self._timeline.last + 1 if step is None else step),
            awaits=frame.awaits + self._course.pending,
        )

    def _outcome(self, _: int) -> Frame:
        before, after = len(self.before.training), len(self.after.training)
        caption = f"{self.reducer.title} keeps {after:,} of {counted(before, 'point')} ({percent(after / before)})."
        if self.scores.value:
            first, last = self.scores.value
            caption += (
                f" The 1-NN error on the {first.name} goes from {percent(first.error_rate)}"
                f" to {percent(last.error_rate)}."
            )
        frame = Frame(
            caption,
            code=self._timeline.frame(0).code if self._timeline.phases else (),
            counters=(("Points", f"{after:,}"),),
            backdrop=Backdrop(self.after),
            alive=self.after.training.mask(),
            awaits=self.scores.pending,
        )
        return self.annotated(frame)

    def phases(self) -> list[Phase]:
        def charted(phase: Phase, start: int) -> Phase:
            return replace(phase, draw=lambda step: self.annotated(phase.draw(step), start + step))

        return [*map(charted, self._timeline.phases, self._timeline.starts), Phase(1, self._outcome)]


def erased_classes(training: Training, before: Array, after: Array) -> str:
    """Such as "class B", if some class has points among `before` but none among `after`."""
    had, has = (np.bincount(training.labels[at], minlength=len(training.classes)) > 0 for at in (before, after))
    names = [training.classes[label] for label in np.flatnonzero(had & ~has)]
    return f"{'classes' if len(names) > 1 else 'class'} {listed(names)}" if names else ""


def reduce_with(reducer: Reducer, training: Training) -> Work[Reduction]:
    phases: list[Phase] = []
    notes: list[str] = []
    kept = yield from recording(reducer.reduce(training), phases, notes)
    reduction = Reduction(reducer, training, kept, phases)
    yield from (Note(f"{reducer.title}: {text}") for text in notes)
    yield from reduction.phases()
    return reduction
