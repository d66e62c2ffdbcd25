"""The steps of Bayes-risk condensing."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ...arrays import Array, evenly
from ...geometry import cut, extent_around, rectangles, spokes
from ...neighbours.condensing.bayes import DELETED, LAST_OF_CLASS, Swept, risk
from ...neighbours.index import NeighbourIndex
from ...words import counted, every, figures_apart, place
from ..frame import Areas, Dots, Frame, Lines, Mark, Question, Role, Table, crosses, rings
from ..questions import close_up, yes_or_no
from ..timeline import Phase
from .reduction import ReducerNarrator

MOST_PROBES_SHOWN, MOST_LISTED = 2_000, 5
MOST_TO_COUNT = 2_000_000


class BayesCondensingNarrator(ReducerNarrator[Swept]):
    code = (
        "choose probes z; find P(class | z)",
        "risk(z) = 1 − P(1-NN's class | z)",
        "sweep each point, safest first:",
        "    if last of its class: keep it",
        "    if a risk rises without it: keep it",
        "    else delete it",
        "repeat until a sweep deletes none",
    )

    @cached_property
    def _deletions(self) -> Array:
        return np.concatenate([sweep.points[sweep.objector == DELETED] for sweep in self.record.sweeps])

    def survivors(self, moment: int) -> Array:
        return np.delete(np.arange(len(self.training)), self._deletions[:moment])

    def fitting(self) -> Iterable[Phase]:
        yield Phase(1, self._choosing_probes)
        for number, sweep in enumerate(self.record.sweeps, start=1):
            keys = [0, *np.flatnonzero(sweep.objector != DELETED)[:2]] if number == 1 else []
            yield Phase(len(sweep.points) + 1, partial(self._step, number), keys.copy)

    def _dots(self, probes: Array) -> Dots:
        return Dots(
            self.sketch.project(probes[evenly(len(probes), MOST_PROBES_SHOWN)]), Role.PLAIN, size=0.3, name="probe"
        )

    def _choosing_probes(self, _: int) -> Frame:
        probes = self.record.probes
        source = (
            f"{len(probes.points):,} probes (test places) come from the sample, with their true class probabilities."
        )
        if probes.k:
            source = (
                f"The points serve as probes (test places). Class probabilities come from a vote with k = {probes.k}."
            )
        caption = f"{source} A probe's risk is the chance that 1-NN is wrong there."
        caption += " The safest point is the farthest from another class."
        return self.frame(0, caption, 0, marks=(self._dots(probes.points),))

    def _cell(self, point: int, alive: Array) -> tuple[Array, Array | None, Array]:
        """A point's 1-NN cell on the plane; the probes in the whole cell, unless they are too slow to find; and the
        points that those would go to without it."""
        points, probes = self.training.points, self.record.probes.points
        centre, others = points[point], points[alive] - points[point]
        keys = np.square(others).sum(axis=1)
        walls, limits = self.sketch.line(others, others @ centre + keys / 2)
        polygon = rectangles(*extent_around(self.sketch.project(np.vstack([points, probes]))))[:4]
        cutting, near = np.flatnonzero(keys > 0), np.arange(len(probes))
        while len(cutting) and len(polygon):
            nearest = cutting[keys[cutting].argmin()]
            polygon = cut(polygon, walls[nearest], limits[nearest])
            near = near[(probes[near] - centre) @ others[nearest] <= keys[nearest] * (0.5 + 1e-9)]
            still_cuts = (polygon @ walls[cutting].T).max(axis=0, initial=-np.inf) > limits[cutting]
            cutting = cutting[still_cuts & (cutting != nearest)]
        if len(near) * others.size > 100 * MOST_TO_COUNT:
            return polygon, None, near[:0]
        two = alive[NeighbourIndex(points[alive]).nearest(probes[near], 2).rows]
        return polygon, near[two[:, 0] == point], two[two[:, 0] == point, -1]

    def _question(self, point: int, inside: Array, heirs: Array, is_deleted: bool, marks: list[Mark]) -> Question:
        """Of many probes, those that have the most to lose."""
        labels, names, posteriors = self.training.labels, self.training.data.classes, self.record.probes.posteriors
        own, theirs = posteriors[inside, labels[point]], posteriors[inside, labels[heirs]]
        rows = tuple(
            (str(inside[at]), ours, names[labels[heirs[at]]], others)
            for at in np.sort(np.argsort(theirs - own, kind="stable")[:MOST_LISTED])
            for ours, others in [figures_apart(round(own[at], 12), round(theirs[at], 12))]
        )
        title = "The probes in its cell" if len(inside) == len(rows) else f"The {len(rows)} probes most at risk"
        table = Table(title, ("Probe", f"P({names[labels[point]]})", "Next class", "Its P"), rows)
        text = f"The cell of {self.sketch.named(point)} holds {counted(len(inside), 'probe')}."
        text += " Without the point, a probe takes the class of its next nearest point." * bool(rows)
        question = yes_or_no(f"{text} Is the point deleted?", is_deleted, tuple(marks))
        return replace(question, givens=(table,) * bool(rows))

    def _step(self, number: int, turn: int) -> Frame:
        sketch, sweep, probes = self.sketch, self.record.sweeps[number - 1], self.record.probes
        deleted = int(np.count_nonzero(sweep.objector[:turn] == DELETED))
        moment = len(self.training) - len(sweep.points) + deleted
        if turn == len(sweep.points):
            outcome = "Sweep again." if deleted else "Every point that is left is needed."
            return self.frame(moment, f"Sweep {number} deleted {counted(deleted, 'point')}. {outcome}", 6)
        point, objector, name = sweep.points[turn], sweep.objector[turn], sketch.named(sweep.points[turn])
        cell, inside, heirs = self._cell(point, self.survivors(moment))
        marks: list[Mark] = [
            Areas(cell, Role.ACTIVE, name="its cell"),
            rings(sketch.at(point), Role.ACTIVE, "tested", 2.6),
        ]
        marks += [] if inside is None else [self._dots(probes.points[inside])]
        question = None
        if inside is not None and objector != LAST_OF_CLASS:
            question = self._question(point, inside, heirs, objector == DELETED, marks)
        if objector == DELETED:
            which = "every probe" if inside is None else every(len(inside), "probe")
            caption = f"Delete {name}: without it, the risk stays the same or falls at {which} in its cell."
            if inside is not None and not len(inside):
                caption = f"Delete {name}: its cell holds no probe."
        elif objector == LAST_OF_CLASS:
            caption = f"Keep {name}: it is the last of its class."
        else:
            heir, labels = sweep.heir[turn], self.training.labels
            before, after = figures_apart(*(risk(probes, objector, labels[each]) for each in (point, heir)))
            at, given = sketch.project(probes.points[objector]), self.training.units.restore(probes.points[objector])
            caption = (
                f"Keep {name}: without it the probe at {place(given)} would go to {sketch.named(heir)}, "
                f"and its risk would rise from {before} to {after}."
            )
            marks += [Lines(spokes(at, sketch.at(heir)), Role.WRONG), crosses(at, name="risk rises")]
        is_deleted = int(objector == DELETED)
        return self.frame(
            moment + is_deleted,
            caption,
            {LAST_OF_CLASS: 3, DELETED: 5}.get(objector, 4),
            marks=tuple(marks),
            question=question,
            close_up=close_up(cell, margin=0.8),
        )
