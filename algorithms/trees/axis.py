"""The ordinary decision tree, whose splits are parallel to the axes (Breiman, Friedman, Olshen and Stone 1984)."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, evenly
from ..geometry import UNSCALED, Scale
from ..narration.charts import from_zero, level, pairs
from ..narration.frame import Chart, Frame, Lines, Role, rings
from ..stage import Training
from ..words import counted, figure
from ..work import Work
from .cuts import FixedDirections, axis_directions, scan
from .energy import Energy
from .forest import SplitFinder, TreeClassifier
from .growing import Level, Splits, midway
from .tree_steps import Growth, Search

MOST_CANDIDATES_DRAWN = 40
MOST_CHARTED = 600


@dataclass(frozen=True, kw_only=True)
class AxisTree(TreeClassifier):
    """Splits on x or on y, so a slanting boundary becomes a staircase. The baseline for the other trees."""

    name = "axis-tree"
    title = "Axis-parallel tree"

    def finder(self, training: Training, energy: Energy) -> SplitFinder:
        return AxisFinder(training, energy)


class AxisFinder(SplitFinder):
    code = ("  score every cut across x", "  score every cut across y")

    def __init__(self, training: Training, energy: Energy) -> None:
        super().__init__(training, energy)
        self._axes = FixedDirections(axis_directions(1), energy)

    def find(self, level: Level) -> Work[Splits]:
        return self._axes.find(level)

    def search(self, growth: Growth, node: int) -> Search:
        def draw(step: int, frame: Frame) -> Frame:
            return replace(candidates(growth, node, frame, np.eye(2)[step], "xy"[step]), line=step)

        return Search(2, draw, lambda: () if node else (0, 1))


def candidates(growth: Growth, node: int, frame: Frame, normal: Array, axis: str, scale: Scale = UNSCALED) -> Frame:
    """Every cut across one direction, and the best of them. Cuts are quoted from the centre of `scale`."""
    along, energies = scan(growth.level(node), normal[:, None], growth.finder.energy)
    valid = np.flatnonzero(np.isfinite(energies))
    if not len(valid):
        return replace(frame, caption=f"No cut across {axis} parts the points of node {node}.")
    cuts, energies = midway(along[valid], along[valid + 1]), energies[valid]
    best, quoted = int(energies.argmin()), cuts - normal @ scale.centre
    marks = (
        Lines(growth.across(node, normal, cuts[evenly(len(cuts), MOST_CANDIDATES_DRAWN)]), Role.CONTEXT),
        Lines(growth.across(node, normal, cuts[best]), Role.CANDIDATE, name=f"best cut in {axis}"),
    )
    charted = np.union1d(evenly(len(cuts), MOST_CHARTED), best)
    extent = from_zero(quoted[0], quoted[-1], growth.unsplit_energy(node))
    curve = (
        level(extent, growth.unsplit_energy(node), Role.PRUNED, "unsplit"),
        Lines(pairs(quoted[charted], energies[charted]), Role.CANDIDATE),
        rings(pairs(quoted[best], energies[best]), Role.BEST, "best", size=1.4),
    )
    caption = (
        f"Node {node} has {counted(len(cuts), 'possible cut')} across {axis}. "
        f"The best, {axis} ≤ {figure(quoted[best])}, has energy {figure(energies[best])}."
    )
    chart = Chart("Energy of each cut", curve, extent, axis, "energy")
    return replace(frame, caption=caption, marks=frame.marks + marks, panels=(*frame.panels, chart))
