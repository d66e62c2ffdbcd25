"""Random rotation trees (Blaser and Fryzlewicz 2016): standardise, rotate, then split along the new axes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, uniform_from
from ..geometry import Scale, spokes
from ..narration.charts import cursor, from_zero, series
from ..narration.frame import Backdrop, Chart, Frame, Lines, Role, Table, Texts
from ..narration.later import Later
from ..parameters import choice, number, seed_field
from ..stage import Training
from ..words import figure, place
from ..work import Progress, Work
from .axis import candidates
from .cuts import FixedDirections, best_along
from .energy import Energy
from .forest import RandomTreeClassifier, SplitFinder
from .growing import Level, Splits, grow
from .rotation import turning
from .tree_steps import Growth, Search

TURNING_STEPS = 6
SWEPT_ANGLES = np.arange(0, 91, 2.5)
MOST_FOR_SWEEP = 20_000


@dataclass(frozen=True, kw_only=True)
class RotationTree(RandomTreeClassifier):
    """An ordinary tree grown on randomly rotated data, so its splits slant in the original axes."""

    name = "rotation-tree"
    title = "Random rotation tree"
    rotate: str = choice(
        "Rotate each",
        "One for the whole tree, as published, or (a variant) a new one at each node.",
        "tree",
        "node",
    )
    angle: float | None = number(
        None,
        "Angle",
        "Sets the first tree's rotation by hand, in degrees.",
        -360,
        360,
        off="random",
        usual=(0, 90),
    )
    seed: int = seed_field("the random vectors")

    def unused(self) -> set[str]:
        return super().unused() | ({"angle"} if self.rotate == "node" else set())

    def finder(self, training: Training, energy: Energy) -> SplitFinder:
        return RotationFinder(training, energy, self)


def by_angle(degrees: Array | float) -> Array:
    """Rotation matrices shaped [..., 2, 2], exact at right angles."""
    cosine, sine = np.round(np.cos(np.radians(degrees)), 15), np.round(np.sin(np.radians(degrees)), 15)
    return np.stack([np.stack([cosine, -sine], -1), np.stack([sine, cosine], -1)], -2) + 0.0


class RotationFinder(SplitFinder):
    code = (
        "  M turns X towards Y, or by Angle",
        "  z = M·(standardised point)",
        "  score every cut across z₁ and z₂",
    )

    def __init__(self, training: Training, energy: Energy, settings: RotationTree) -> None:
        super().__init__(training, energy)
        self.settings = settings
        self.scale = Scale.standardising(training.points)
        self.per_node = settings.rotate == "node"
        self.by_hand = None if self.per_node else settings.angle
        self._of_trees = turning(*self._gaussians(np.arange(settings.trees)))
        if self.by_hand is not None:
            self._of_trees[0] = by_angle(self.by_hand)
        self._fixed = FixedDirections(self._directions(self._of_trees), energy)
        self.sweep = Later(self._sweep)

    def vectors(self, level: Level) -> Array:
        """Two Gaussian vectors for each node, shaped [2, node, 2]. Only these make every angle equally likely."""
        node = (level.depth, level.starts_in_tree) if self.per_node else ()
        return self._gaussians(level.trees, *node)

    def _gaussians(self, *keys: ArrayLike) -> Array:
        first, second = uniform_from(self.settings.seed, *keys, np.arange(4)[:, None]).reshape(2, 2, -1)
        return np.sqrt(-2 * np.log1p(-first))[..., None] * by_angle(360 * second)[..., 0]

    def rotations(self, level: Level) -> Array:
        return turning(*self.vectors(level)) if self.per_node else self._of_trees[level.trees]

    def _directions(self, rotations: Array) -> Array:
        # z_j ≤ τ is w·x ≤ t with w = M[j] / σ.
        return np.moveaxis(rotations / self.scale.spread, 0, 2)

    def find(self, level: Level) -> Work[Splits]:
        if not self.per_node:
            return (yield from self._fixed.find(level))
        yield Progress()
        return best_along(level, self._directions(self.rotations(level)), self.energy)

    def _sweep(self) -> Work[Array]:
        """The number of leaves at each of some angles."""
        rotations, settings = by_angle(SWEPT_ANGLES), self.settings
        trees = yield from grow(
            self.training,
            len(rotations),
            FixedDirections(self._directions(rotations), self.energy).find,
            settings.min_leaf,
            settings.max_depth,
        )
        return np.array([tree.leaves for tree in trees])

    def overview(self, growth: Growth, frame: Frame) -> Frame:
        if self.per_node or self.settings.trees > 1 or len(self.training) > MOST_FOR_SWEEP:
            return frame
        if self.sweep.value is None:
            return replace(frame, awaits=self.sweep.pending)
        extent = from_zero(0, 90, self.sweep.value.max())
        angle = _degrees(self.rotations(growth.level(0))[0]) % 90
        marks = (*series(SWEPT_ANGLES, self.sweep.value, Role.CANDIDATE), cursor(extent, angle))
        chart = Chart("Leaves at each angle (repeats every 90°)", marks, extent, "angle", "leaves")
        return replace(frame, panels=(*frame.panels, chart))

    def search(self, growth: Growth, node: int) -> Search:
        introduced = 1 + TURNING_STEPS if self.per_node or not node else 0

        def draw(step: int, frame: Frame) -> Frame:
            matrix = self.rotations(growth.level(node))[0]
            degrees = _degrees(matrix)
            if step < introduced:
                rows = tuple((f"z{'₁₂'[row]}", *map(figure, matrix[row])) for row in range(2))
                table = Table(f"M, a rotation by {figure(degrees)}°", ("", "x score", "y score"), rows)
                frame = replace(frame, panels=(*frame.panels, table))
                if not step:
                    return self._drawn_vectors(growth, node, frame, degrees)
                so_far = degrees * step / TURNING_STEPS
                caption = f"Standardise the points and turn them by M: {figure(so_far, 3)}° of {figure(degrees, 3)}°."
                return self._turned(replace(frame, caption=caption, line=1), by_angle(so_far))
            normals, axis = matrix / self.scale.spread, step - introduced
            if axis < 2:
                frame = candidates(growth, node, frame, normals[axis], f"z{'₁₂'[axis]}", self.scale)
            else:
                normal = growth.tree.normals[:, node]
                axis = int(np.abs(normals - normal).sum(axis=1).argmin())
                threshold = figure(growth.tree.thresholds[node] - normal @ self.scale.centre)
                caption = (
                    f"In the rotated frame the best split, z{'₁₂'[axis]} ≤ {threshold}, is parallel to an axis. "
                    "Turned back, it is an oblique line."
                )
                frame = replace(
                    frame,
                    caption=caption,
                    marks=(*frame.marks, Lines(growth.chord(node), Role.BEST, name="split")),
                )
            return self._turned(replace(frame, line=2), matrix)

        return Search(introduced + 3, draw, lambda: () if node else (0, TURNING_STEPS, introduced + 2))

    def _drawn_vectors(self, growth: Growth, node: int, frame: Frame, degrees: float) -> Frame:
        if self.by_hand is not None and not growth.number:
            return replace(frame, caption=f"The rotation M is set by hand to {figure(self.by_hand)}°.", line=0)
        vectors = self.vectors(growth.level(node))[:, 0]
        tips = self.scale.undo(1.6 * vectors / np.hypot(*vectors.T).max())
        marks = (
            Lines(spokes(self.scale.centre, tips[0]), Role.CANDIDATE, name="X"),
            Lines(spokes(self.scale.centre, tips[1]), Role.BEST, name="Y"),
            Texts(tips, texts=("X", "Y")),
        )
        caption = (
            f"Draw two random vectors, X = {place(vectors[0])} and Y = {place(vectors[1])}. "
            f"The rotation M that turns X towards Y is by {figure(degrees)}°."
        )
        return replace(frame, caption=caption, line=0, marks=frame.marks + marks)

    def _turned(self, frame: Frame, matrix: Array) -> Frame:
        """The rotated frame, stretched back to the size of the data and shrunk until its corners fit the same view."""
        scores = self.scale.apply(self.training.points)
        turned, room = scores @ matrix.T, np.maximum([scores.max(axis=0), -scores.min(axis=0)], 1)
        overflow = max(1, (np.array([turned.max(axis=0), -turned.min(axis=0)]) / room).max())

        def turn(xy: Array) -> Array:
            return self.scale.undo(self.scale.apply(xy) @ matrix.T / overflow)

        return replace(frame.moved(turn), turn=turn, backdrop=Backdrop())


def _degrees(matrix: Array) -> float:
    return float(np.degrees(np.arctan2(matrix[1, 0], matrix[0, 0])))
