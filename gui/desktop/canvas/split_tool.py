"""The Split tool: what is under the pointer, and the test that a drag makes of it."""

from dataclasses import dataclass
from math import floor, log10, radians, tan

import numpy as np
from PySide6.QtCore import QPointF

from algorithms.arrays import Array
from algorithms.narration.frame import Areas, Dots, Lines, Mark, Role
from algorithms.trees.hand_text import Test

from ...document.hand_drawing import HandDrawing
from .marks import Lens

HOW_TO_SPLIT = "Drag inside a cell to draw a line across it. Drag a line to move it, or one of its dots to turn it."
LINE_REACH, HANDLE_REACH, COARSEST_STEP = 6, 10, 3
"""In pixels."""
HANDLES = np.array([[0.15], [0.85]])
"""How far along a line they are."""
SNAP_SLOPE = tan(radians(7))


def _handles(drawing: HandDrawing, ends: Array) -> Array:
    can_turn = len(ends) and len(drawing.document.data.features) > 1
    return ends[0] + HANDLES * (ends[1] - ends[0]) if can_turn else ends[:0]


def guides(drawing: HandDrawing, node: str, lens: Lens) -> tuple[Mark, ...]:
    """A leaf's cell; or a split's line, with its handles."""
    if node not in drawing.lines:
        return (Areas(drawing.cell(node, lens.extent), Role.REFERENCE),) if node else ()
    ends = drawing.segment(node, lens.extent)
    return Lines(ends, Role.BEST), Dots(_handles(drawing, ends), Role.BEST, size=1.3)


@dataclass(frozen=True, eq=False)
class Grip:
    """A press on a leaf draws a line, one on a line moves it, and one on a handle turns it about the other."""

    drawing: HandDrawing
    lens: Lens
    node: str
    anchor: Array
    """The place that a new or turning line keeps to, or the place where a moving line is held."""
    is_moving: bool = False
    left: Array | None = None
    """A direction that stays on the left, so that the splits under a turning line keep their side."""

    @staticmethod
    def at(drawing: HandDrawing, lens: Lens, pixel: QPointF) -> "Grip":
        xy = lens.to_data(pixel)
        nearest, grip = float(LINE_REACH), Grip(drawing, lens, drawing.leaf_at(xy), xy)
        for node, (normal, _) in drawing.lines.items():
            if not len(ends := drawing.segment(node, lens.extent)):
                continue
            handles = _handles(drawing, ends)
            for held, other in zip(handles, handles[::-1], strict=True):
                if np.hypot(*(held - xy) / lens.pixel) <= HANDLE_REACH:
                    has_splits = node + "L" in drawing.lines or node + "R" in drawing.lines
                    return Grip(drawing, lens, node, other, left=-normal * lens.pixel**2 if has_splits else None)
            along, offset = (ends[1] - ends[0]) / lens.pixel, (xy - ends[0]) / lens.pixel
            distance = np.hypot(*offset - np.clip(offset @ along / (along @ along or 1), 0, 1) * along)
            if distance < nearest:
                nearest, grip = distance, Grip(drawing, lens, node, xy, is_moving=True)
        return grip

    def _step(self, normal: Array, grid: tuple[float, float] | None) -> float:
        """Thresholds are round numbers. With snapping they fall on the grid's lines, or midway between them."""
        if grid and np.abs(normal).tolist() in ([1, 0], [0, 1]):
            return float(np.abs(normal) @ grid / 2)
        most = COARSEST_STEP * np.hypot(*normal * self.lens.pixel)
        power = 10.0 ** floor(log10(most))
        return float(5 * power if 5 * power <= most else power)

    def test(self, pixel: QPointF, grid: tuple[float, float] | None) -> Test | str | None:
        """With the pointer at a pixel. None while that gives the line no direction."""
        drawing, plane, xy = self.drawing, self.drawing.document.plane, self.lens.to_data(pixel)
        if self.is_moving:
            return drawing.shifted(self.node, xy, self._step(drawing.lines[self.node][0], grid))
        if len(plane.axes) == 1:
            return drawing.across_axis(0, xy[0], self._step(np.eye(2)[0], grid), False)
        lengths = np.abs(xy - self.anchor) / self.lens.pixel
        if lengths.max() < 1:
            return None
        if lengths.min() <= SNAP_SLOPE * lengths.max():
            axis = int(lengths.argmin())
            xy[axis] = self.anchor[axis]
            if plane.axes:
                is_reversed = self.left is not None and self.left[axis] > 0
                return drawing.across_axis(axis, xy[axis], self._step(np.eye(2)[axis], grid), is_reversed)
        left = None if self.left is None else self.anchor + self.left / np.hypot(*self.left / self.lens.pixel) * 50
        return drawing.tree.test_through(drawing.document.data, plane, self.anchor, xy, left)
