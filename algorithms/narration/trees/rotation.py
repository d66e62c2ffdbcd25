"""The steps of a rotation tree: its matrix, the turn, and the cuts in the rotated frame."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import Array
from ...geometry import Scale, spokes
from ...trees.cuts import Scan
from ...trees.forest import FittedTrees
from ...trees.rotation_tree import Rotation, RotationGrower, RotationTree, by_angle, draw_vector
from ...words import figure, figures_such_that, place
from ...work import Work, drain
from ..charts import cursor, from_zero, series
from ..frame import Backdrop, Chart, Frame, Lines, Role, Table, Texts
from ..notation import subscripted
from ..sketch import Sketch
from .cuts import Across, CutNarrator
from .steps import added

TURNING_STEPS = 6
SWEPT_ANGLES = np.arange(0, 91, 2.5)
MOST_FOR_SWEEP = 20_000
MOST_ROWS, MOST_COLUMNS = 8, 4


def _axis_name(axis: int) -> str:
    return subscripted("z", axis + 1)


def _degrees(matrix: Array) -> float:
    return float(np.degrees(np.arctan2(matrix[1, 0], matrix[0, 0])))


class RotationNarrator(CutNarrator[RotationTree]):
    direction_noun = "axis"

    def __init__(self, record: FittedTrees, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self.per_node = self.stage.rotate == "node"
        self.search_code = (
            "  draw a new rotation M" if self.per_node else "  at the root only: choose a rotation M",
            "  z = M·(standardised point)",
            "  for each axis of z:",
            "    score each cut, in sorted order",
            "  keep the best of them",
        )
        self.is_flat = len(self.share.features) == len(self.training.data.features) == 2
        """Whether the rotation can be watched."""
        self._rotated = lru_cache(maxsize=2)(lambda *name: drain(self.grower.rotated(self.share, *name)))

    @cached_property
    def grower(self) -> RotationGrower:
        grower = RotationGrower(self.training, self.rules, self.stage)
        drain(grower.prepare())
        return grower

    @cached_property
    def _scale(self) -> Scale:
        return Scale.standardising(self.training.given)

    def _name_of(self, node: int) -> tuple[int, ...]:
        return (int(self.growth.depth[node]), int(self.growth.start[node])) if self.per_node else ()

    def rotation(self, node: int) -> Rotation:
        return self._rotated(*self._name_of(node))[0]

    def directions(self, node: int) -> tuple[list[str], Array, Scan]:
        rotation, scan = self._rotated(*self._name_of(node))
        return list(map(_axis_name, range(len(rotation.matrix)))), rotation.normals, scan

    def quoted(self, across: Across, values: Array) -> Array:
        scores = values - across.normal @ self.grower.columns.mean(axis=1)
        return np.where(np.abs(scores) < 1e-12, 0, scores)

    def cut_in_words(self, across: Across, at: int) -> str:
        cuts = across.cuts
        lower, middle, upper = self.quoted(across, np.array([cuts.lower[at], across.thresholds[at], cuts.upper[at]]))
        return f"{across.name} ≤ {figures_such_that(lambda printed: lower < printed < upper, middle)[0]}"

    def _opening_steps(self, node: int) -> int:
        return 1 + TURNING_STEPS * self.is_flat if self.per_node or not node else 0

    def search_steps(self, node: int) -> int:
        return self._opening_steps(node) + super().search_steps(node)

    def search_keys(self, node: int) -> list[int]:
        return [] if node else [0, self._opening_steps(0) - 1, self.search_steps(0) - 1]

    def search_step(self, node: int, step: int, frame: Frame) -> Frame:
        matrix, opening = self.rotation(node).matrix, self._opening_steps(node)
        if step >= opening:
            frame = super().search_step(node, step - opening, frame)
            if step == self.search_steps(node) - 1 and self.is_flat:
                frame = replace(frame, caption=f"{frame.caption} Turned back, it is a line in the original axes.")
            frame = replace(frame, line=2 + (frame.line or 0))
            return self._turned(frame, matrix) if self.is_flat else frame
        frame = added(frame, panels=[self._matrix_table(matrix)])
        if not step:
            return self._drawing_step(node, replace(frame, line=0))
        so_far = _degrees(matrix) * step / TURNING_STEPS
        caption = f"Standardise the points and turn them by M: {figure(so_far, 3)}° of {figure(_degrees(matrix), 3)}°."
        return self._turned(replace(frame, caption=caption, line=1), by_angle(so_far))

    def _matrix_table(self, matrix: Array) -> Table:
        names = [f"z({self.training.data.features[at]})" for at in self.share.features[:MOST_COLUMNS]]
        corner = matrix[:MOST_ROWS, :MOST_COLUMNS]
        rows = tuple((_axis_name(axis), *map(figure, row)) for axis, row in enumerate(corner))
        title = f"M, a rotation by {figure(_degrees(matrix))}°" if len(matrix) == 2 else "M"
        return Table(
            title if corner.shape == matrix.shape else "The top left corner of M", ("", *names), rows, weight=1.3
        )

    def _drawing_step(self, node: int, frame: Frame) -> Frame:
        rotation, angle = self.rotation(node), self.grower.angle_of(self.share)
        size = len(rotation.matrix)
        then = "" if self.is_flat else " Each axis of z = M·(standardised point) is a mixture of the features."
        if size == 1:
            return replace(frame, caption="With one feature there is nothing to rotate, so z₁ is its z-score.")
        if angle is not None:
            return replace(frame, caption=f"The rotation M is set by hand to {figure(angle)}°.{then}")
        if rotation.is_uniform:
            caption = (
                f"Draw {size - 1} random vectors, of {size} coordinates down to 2. Givens rotations turn each onto "
                "its first axis. Their product M is a uniform random rotation."
            )
            return replace(frame, caption=caption + then)
        vectors = np.empty((2, size))
        for number, vector in enumerate(vectors):
            draw_vector(self.grower.key(self.share, *self._name_of(node)), number, 2, vector)
        caption = f"Draw two random vectors, X = {place(vectors[0])} and Y = {place(vectors[1])}. "
        if not self.is_flat:
            return replace(frame, caption=f"{caption}The rotation M turns X towards Y.{then}")
        centre = self.sketch.plane.project(self._scale.centre)
        tips = self.sketch.plane.project(self._scale.undo(1.6 * vectors / np.hypot(*vectors.T).max()))
        marks = (
            Lines(spokes(centre, tips[0]), Role.CANDIDATE, name="X"),
            Lines(spokes(centre, tips[1]), Role.BEST, name="Y"),
            Texts(tips, texts=("X", "Y")),
        )
        caption += f"The rotation M that turns X towards Y is by {figure(_degrees(rotation.matrix))}°."
        return replace(added(frame, *marks), caption=caption)

    def _turned(self, frame: Frame, matrix: Array) -> Frame:
        """The rotated frame, stretched back to the size of the data and shrunk until its corners fit the same view."""
        scale, plane = self._scale, self.sketch.plane
        places = plane.project(self.training.given)
        view, turned = Scale.standardising(places), scale.apply(self.training.given) @ matrix.T
        room = np.maximum([view.apply(places).max(axis=0), -view.apply(places).min(axis=0)], 1)
        overflow = max(1, (np.array([turned.max(axis=0), -turned.min(axis=0)]) / room).max())
        axes = Scale(view.centre, view.spread / overflow)

        def turn(xy: Array) -> Array:
            return axes.undo(scale.apply(plane.lift(xy)) @ matrix.T)

        return replace(frame.moved(turn), turn=turn, turned_axes=axes, backdrop=Backdrop())

    def _leaves_by_angle(self) -> Work[Array]:
        leaves = []
        for angle in SWEPT_ANGLES:
            stage = replace(self.stage, angle=angle, prune=None)
            grower = yield from stage.prepared(self.training)
            leaves.append((yield from stage.grown(grower, 0)).size[0])
        return np.array(leaves)

    def overview(self, frame: Frame) -> Frame:
        if not self.is_flat or self.per_node or self.stage.trees > 1 or len(self.training) > MOST_FOR_SWEEP:
            return frame
        sweep = self.sketch.later("leaves by angle", self._leaves_by_angle, only_for_charts=True)
        if sweep.value is None:
            return replace(frame, awaits=sweep.pending)
        extent = from_zero(0, 90, sweep.value.max())
        marks = (
            *series(SWEPT_ANGLES, sweep.value, Role.CANDIDATE),
            cursor(extent, _degrees(self.rotation(0).matrix) % 90),
        )
        return added(
            frame, panels=[Chart("Leaves at each angle (repeats every 90°)", marks, extent, "angle", "leaves")]
        )
