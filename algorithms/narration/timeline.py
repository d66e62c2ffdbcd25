"""Steps in order. Any of them is drawn at once, from records that never change."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from numbers import Integral

from ..errors import InputError
from ..work import Work
from .frame import Frame


@dataclass(frozen=True, eq=False)
class Phase:
    """A stretch of steps. `draw(i)` builds step i from records that will never change again."""

    count: int
    draw: Callable[[int], Frame]
    keys: Callable[[], Iterable[int]] | None = None
    """The steps worth a slide. The last step always is."""
    stage: str = ""


class Timeline:
    """Phases end to end, so that any step is reached at once. Steps count from 0."""

    def __init__(self, phases: Sequence[Phase]) -> None:
        self.phases = tuple(phase for phase in phases if phase.count)
        *self.starts, total = accumulate((phase.count for phase in self.phases), initial=0)
        self.last = total - 1
        self._latest: tuple[int, Frame] | None = None

    def _place(self, step: int) -> int:
        if not 0 <= step <= self.last:
            raise IndexError(step)
        return bisect_right(self.starts, step) - 1

    def checked(self, step: object) -> int:
        """A step as the user gave it. Negative ones count from the end."""
        if not (isinstance(step, Integral) and -self.last - 1 <= int(step) <= self.last):
            raise InputError(f"there is no step {step!r:.40}; the steps run from 0 to {self.last}")
        return int(step) % (self.last + 1)

    def frame(self, step: int) -> Frame:
        """The latest is kept, so that a background job can draw the one that the window is about to ask for."""
        latest = self._latest
        if latest is None or latest[0] != step or not all(extra.pending for extra in latest[1].awaits):
            place = self._place(step)
            latest = self._latest = step, self.phases[place].draw(step - self.starts[place])
        return latest[1]

    def full_frame(self, step: int, charts: bool = True) -> Work[Frame]:
        """The frame with its slow extras, or without those that only a chart needs."""
        frame = self.frame(step)
        for extra in frame.awaits:
            if charts or not extra.only_for_charts:
                yield from extra.resolve()
        return self.frame(step) if frame.awaits else frame

    def stage_at(self, step: int) -> str:
        return self.phases[self._place(step)].stage

    @cached_property
    def stages(self) -> list[tuple[int, str]]:
        """The first step and the title of each stage."""
        spans = groupby(zip(self.starts, self.phases, strict=True), key=lambda pair: pair[1].stage)
        return [(next(members)[0], title) for title, members in spans]

    def _keys_of(self, place: int) -> list[int]:
        phase = self.phases[place]
        steps = {*(phase.keys() if phase.keys else ()), phase.count - 1}
        return sorted(self.starts[place] + int(step) for step in steps)

    def key_steps(self, first: int, last: int) -> list[int]:
        places = range(self._place(first), self._place(last) + 1)
        return [step for place in places for step in self._keys_of(place) if first <= step <= last]

    def key_beside(self, step: int, direction: int) -> int:
        """The next key step forwards (1) or back (-1)."""
        here = self._place(step)
        places = [place for place in (here, here + direction) if 0 <= place < len(self.phases)]
        return self._beside([key for place in places for key in self._keys_of(place)], step, direction)

    def phase_beside(self, step: int, direction: int) -> int:
        """The start of the next pass, node or search forwards (1) or back (-1)."""
        return self._beside(self.starts, step, direction)

    def _beside(self, stops: list[int], step: int, direction: int) -> int:
        if direction > 0:
            return min((stop for stop in stops if stop > step), default=self.last)
        return max((stop for stop in stops if stop < step), default=0)
