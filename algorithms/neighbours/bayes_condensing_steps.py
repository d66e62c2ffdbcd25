"""The steps of Bayes-risk condensing."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array, evenly
from ..geometry import cut, extent_around, rectangles, spokes
from ..narration.frame import Areas, Dots, Frame, Lines, Mark, Role, crosses, rings
from ..narration.timeline import Phase
from ..stage import Training
from ..words import counted, figures_apart, place
from .metrics import EUCLIDEAN
from .reduction import Survivors

CODE = (
    "freeze probes z and P(class | z)",
    "for each point, safest first:",
    "    risk(z) = 1 − P(1-NN's class | z)",
    "    if no risk rises: delete it",
    "repeat until a sweep deletes none",
)
MOST_PROBES_SHOWN = 2_000


@dataclass(frozen=True, eq=False)
class Probes:
    points: Array
    posteriors: Array
    """Shaped [class, probe]."""
    k: int | None
    """How many neighbours the posteriors were estimated from; None if they are true."""


class Trial(NamedTuple):
    position: int
    deleted: bool
    probe: int = -1
    """The probe whose risk would rise most, if that is why the point stays."""
    heir: int = -1
    risk: float = 0
    risk_without: float = 0


@dataclass(frozen=True, eq=False)
class Sweep:
    training: Training
    probes: Probes
    number: int
    alive: Array
    trials: list[Trial]


def probes_phase(training: Training, probes: Probes) -> Phase:
    survivors = Survivors(training, lambda _: np.arange(len(training)))

    def draw(_: int) -> Frame:
        total = len(probes.points)
        if probes.k is None:
            source = f"{total:,} probes are drawn from the sample, each with its true class probabilities."
        else:
            source = f"The points are the probes; class probabilities are vote shares among the {probes.k} nearest."
        caption = f"{source} A probe's risk is the chance that 1-NN is wrong there."
        dots = Dots(probes.points[evenly(total, MOST_PROBES_SHOWN)], Role.PLAIN, size=0.3, name="probe")
        return survivors.shown(Frame(caption, code=CODE, line=0, marks=(dots,)))

    return Phase(1, draw)


def _cell(centre: Array, others: Array, everything: Array) -> tuple[Array, Array]:
    """The Voronoi cell of `centre` inside a box round everything, and the points that bound it."""
    polygon = rectangles(*extent_around(everything))[:4] - centre
    others, bounding = others - centre, []
    keys = EUCLIDEAN.key(others, np.zeros(2))
    others, keys = others[keys > 0], keys[keys > 0]
    while len(others) and len(polygon):
        nearest = keys.argmin()
        bounding.append(others[nearest])
        polygon = cut(polygon, others[nearest], keys[nearest] / 2)
        still_cuts = (polygon @ others.T).max(axis=0, initial=-np.inf) > keys / 2
        still_cuts[nearest] = False
        others, keys = others[still_cuts], keys[still_cuts]
    return polygon + centre, np.reshape(bounding, (-1, 2))


def sweep_phase(sweep: Sweep) -> Phase:
    training, points, probes = sweep.training, sweep.training.points, sweep.probes.points

    @cache
    def deletions() -> Array:
        """(step, position) for each deleted point."""
        return np.array([(step, each.position) for step, each in enumerate(sweep.trials) if each.deleted], np.intp)

    def left_after(deleted: int) -> Array:
        alive = sweep.alive.copy()
        alive[deletions().reshape(-1, 2)[:deleted, 1]] = False
        return np.flatnonzero(alive)

    survivors = Survivors(training, left_after)

    def draw(step: int) -> Frame:
        deleted = int(np.searchsorted(deletions().reshape(-1, 2)[:, 0], step))
        if step == len(sweep.trials):
            outcome = "Sweep again." if deleted else "No single point can go."
            caption = f"Sweep {sweep.number} deleted {counted(deleted, 'point')}. {outcome}"
            return survivors.shown(Frame(caption, code=CODE, line=4), deleted)
        trial = sweep.trials[step]
        centre = points[trial.position]
        cell, bounding = _cell(centre, points.take(left_after(deleted), axis=0), np.vstack([points, probes]))
        inside = probes
        for other in bounding:
            inside = inside[(inside - centre) @ other <= other @ other / 2]
        marks: list[Mark] = [
            Areas(cell, Role.ACTIVE, name="its cell"),
            Dots(inside[evenly(len(inside), MOST_PROBES_SHOWN)], Role.PLAIN, size=0.3, name="probe"),
            rings(centre, Role.ACTIVE, "on trial", size=2.6),
        ]
        name = training.named(trial.position)
        if trial.deleted:
            why = f"raises the risk at none of the {counted(len(inside), 'probe')} in its cell"
            caption = f"Deleting {name} {why if len(inside) else 'affects no probe'}, so it goes."
        elif trial.probe < 0:
            caption = f"Keep {name}: it is the last of its class."
        else:
            risk, risk_without = figures_apart(trial.risk, trial.risk_without)
            caption = (
                f"Keep {name}: without it the probe at {place(probes[trial.probe])} would go to "
                f"{training.named(trial.heir)}, and its risk would rise from {risk} to {risk_without}."
            )
            marks.append(Lines(spokes(probes[trial.probe], points[trial.heir]), Role.WRONG))
            marks.append(crosses(probes[trial.probe], name="risk rises"))
        frame = Frame(caption, code=CODE, line=3 if trial.deleted else 2, marks=tuple(marks))
        return survivors.shown(frame, deleted + trial.deleted)

    def keys() -> list[int]:
        refusals = [step for step, trial in enumerate(sweep.trials) if not trial.deleted]
        return [0, *refusals[:2]] if sweep.number == 1 else []

    return Phase(len(sweep.trials) + 1, draw, keys)
