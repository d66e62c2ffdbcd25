"""What the steps of the three searches share: reading the log, and the marks for the bound B."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import Extent, spokes
from ...neighbours.search.log import MEASURE, TreeSearch
from ...words import counted, figure, figures_apart
from ..frame import Frame, Lines, Mark, Panel, Question, Role, Texts, rings
from ..questions import close_up, to_measure, yes_or_no
from ..sketch import Sketch
from ..timeline import Phase
from .ballot import Ballot

NEAR = 5
"""In widths of the bound's circle."""


class Replay:
    """One query's log. Distances and bounds are as the user knows them."""

    def __init__(self, model: TreeSearch, sketch: Sketch, query: Array, counts: tuple[int, ...] = (MEASURE,)) -> None:
        self.model, self.sketch, self.query, self._counts = model, sketch, query, counts
        self.ballot = Ballot(model, sketch, query)
        log = model.events(query)
        self.acts, self.nodes, self.points = log["act"], log["node"], log["point"]
        self.distances, self.bounds = sketch.length(log["distance"]), sketch.length(log["bound"])
        self.radii = log["bound"]
        """The bounds in the method's units."""

    def __len__(self) -> int:
        return len(self.acts)

    def so_far(self, event: int, *acts: int) -> Array:
        """The events of some kinds, up to and including one."""
        return np.flatnonzero(np.isin(self.acts[: event + 1], acts))

    def bound_before(self, event: int) -> float:
        return self.bounds[event - 1] if event else np.inf

    def best(self, event: int) -> Array:
        measured = self.so_far(event, MEASURE)
        return self.points[measured[np.lexsort((self.points[measured], self.distances[measured]))[: self.model.k]]]

    @cached_property
    def _uncounted(self) -> int:
        """Distances that come before the first move."""
        return self.ballot.computed - len(self.so_far(len(self), *self._counts))

    def named(self, position: int) -> str:
        """With the word "class", since a class may be called B as well."""
        return self.sketch.named(position).replace("(", "(class ", 1)

    def bound_marks(self, event: int, clear_of: Array | None = None) -> list[Mark]:
        """The radius B is drawn at right angles to the way to `clear_of`."""
        at = self.ballot.at
        marks: list[Mark] = [
            rings(self.sketch.at(self.best(event)), Role.BEST, "best so far"),
            Texts(at[None], texts=("q",)),
        ]
        if 0 < self.radii[event] < np.inf:
            ball, letter = (
                self.ballot.ball(self.radii[event]),
                "bound B" if "B" in self.sketch.training.classes else "B",
            )
            end = sideways(ball, at, at + np.array([1, -1]) if clear_of is None else clear_of)
            marks += [Lines(ball, Role.BEST, name="bound B"), *labelled(at, end, letter, Role.BEST, share=0.7)]
        return marks

    def frame(
        self,
        event: int,
        caption: str,
        code: tuple[str, ...],
        line: int,
        marks: Iterable[Mark],
        panels: tuple[Panel, ...],
        question: Question | None = None,
        action: Array | None = None,
    ) -> Frame:
        """`action` is what a close-up should show beside the bound, if it is near enough."""
        computed = self._uncounted + len(self.so_far(event, *self._counts))
        counters = ("Bound B", figure(self.bounds[event])), ("Distances", f"{computed:,}")
        return Frame(
            caption,
            code=code,
            line=line,
            counters=(*counters, ("Brute force", f"{len(self.model.training):,}")),
            marks=tuple(marks),
            backdrop=self.sketch.backdrop(self.model),
            panels=panels,
            question=question,
            close_up=self._close_up(event, action),
        )

    def asked_after(self, event: int, question: Question | None, *context: Mark) -> Question | None:
        """With the bound as an earlier event left it."""
        if question is None:
            return None
        bound = self.bound_marks(event) if event >= 0 else ()
        nearby = self._close_up(event, None) if event >= 0 else None
        return replace(question, marks=(*context, *bound, *question.marks), close_up=nearby)

    def _close_up(self, event: int, action: Array | None) -> Extent | None:
        if not 0 < self.radii[event] < np.inf:
            return None
        ball = self.ballot.ball(self.radii[event])
        both = ball if action is None else np.vstack([ball, action.reshape(-1, 2)])
        is_near = (np.ptp(both, axis=0) <= NEAR * np.ptp(ball, axis=0)).all()
        if is_near and (np.ptp(both, axis=0) > 2 * np.ptp(ball, axis=0)).any():
            return close_up(both, margin=0.15)
        return close_up(ball, margin=0.65)

    def measuring(self, event: int) -> tuple[str, list[Mark], Question | None]:
        """The caption, marks and question of a MEASURE event."""
        point, before, after = self.points[event], self.bound_before(event), self.bounds[event]
        name, at, others = self.named(point), self.sketch.at(point), self.best(event - 1)
        distance, old, new = figures_apart(self.distances[event], before, after)
        change = f"The bound B falls to {new}" if after < before else f"The bound B stays at {old}"
        if self.distances[event] == before and len(others) == self.model.k:
            rows = self.model.training.rows[[others[-1], point]]
            change += f". Points {rows[0]} and {rows[1]} are at equal distances"
            change += f", so the earlier row, {rows.min()}, comes first"
        marks: list[Mark] = [Lines(spokes(self.ballot.at, at), Role.ACTIVE), rings(at, Role.ACTIVE)]
        question = None
        # Until k are found B is endless; and if several are at B, it takes more than one nearer point to lower it.
        if before < np.inf and (after < before) == (self.distances[event] < before):
            text = f"The bound B is {old}. Next, {name} is measured. Does B fall?"
            title, origins = f"The point, and {self.sketch.where(self.query)}", {"q": self.ballot.measured}
            given = to_measure(self.sketch, title, np.array([point]), origins, self.model.rule.metric)
            question = replace(yes_or_no(text, after < before, (marks[1],)), givens=(given,))
        return f"Measure {name}: it is {distance} from q. {change}.", marks, question

    @property
    def cost(self) -> str:
        measured = counted(self.ballot.computed, "distance")
        return f"The search measured {measured}; brute force measures {len(self.model.training):,}."

    def phase(self, shown: Array, draw: Callable[[int], Frame], end: Callable[[], Frame], keys: Array) -> Phase:
        """A step for each of the `shown` events, and one for the vote. `keys` says which events are worth a slide."""
        return Phase(
            len(shown) + 1,
            lambda step: draw(int(shown[step])) if step < len(shown) else end(),
            lambda: [0, *np.flatnonzero(keys[shown])],
        )


def labelled(start: Array, end: Array, letter: str, role: Role, dashed: bool = False, share: float = 0.5) -> list[Mark]:
    """A segment with its letter part of the way along."""
    at = start + share * (end - start)
    return [Lines(spokes(start, end), role, dashed=dashed), Texts(at[None], role, texts=(letter,))]


def sideways(outline: Array, centre: Array, towards: Array) -> Array:
    """The corner of an outline that lies farthest to the right, looking from its centre towards a place."""
    across, up = towards - centre
    return outline[((outline - centre) @ (up, -across)).argmax()]
