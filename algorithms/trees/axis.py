"""The ordinary decision tree, whose splits are parallel to the axes (Breiman, Friedman, Olshen and Stone 1984)."""

from dataclasses import dataclass

import numpy as np

from ..stage import Training
from ..work import Work
from .cuts import axis_scan, columns_of, grow_by_cuts
from .energy import Rules
from .forest import TreeCommittee
from .growing import Grower, Growth, Share


@dataclass(frozen=True, kw_only=True)
class AxisTree(TreeCommittee):
    """Splits on one feature at a time, so a slanting boundary becomes a staircase. The baseline for the other trees."""

    name = "axis-tree"
    title = "Axis-parallel tree"

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.draws_shares else {"seed"})

    def grower(self, training: Training, rules: Rules) -> Grower:
        return AxisGrower(training, rules)


class AxisGrower(Grower):
    def prepare(self) -> Work[None]:
        self.columns = yield from columns_of(self.training.points)

    def grow(self, share: Share) -> Work[Growth]:
        no_normals = np.zeros((0, self.training.points.shape[1]))
        scan = axis_scan(self.training, self.columns, share.features)
        return grow_by_cuts(self.training, self.rules, scan, share.members, no_normals)
