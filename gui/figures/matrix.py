"""Where the cells and the names of a matrix go, on the screen and in print."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.narration.frame import Matrix, Role

from .theme import Theme, mixed

LONGEST_NAME, LARGEST_CELL, TITLE = 7.0, 7.0, 1.9
"""In ems."""


def cell_colour(theme: Theme, role: Role, strength: float) -> str:
    """Even one point in a cell shows."""
    return mixed(theme.roles[role], theme.paper, 0.12 + 0.33 * strength**0.5) if strength else theme.surface


class Label(NamedTuple):
    """Centred on its place."""

    text: str
    x: float
    y: float
    size: float
    is_upright: bool = False
    is_muted: bool = False


class MatrixLayout(NamedTuple):
    """From the top left corner of its room."""

    cells: dict[tuple[int, int], tuple[float, float, float, float]]
    """Left, top, width and height, by row and column."""
    labels: list[Label]

    @staticmethod
    def of(
        matrix: Matrix, width: float, height: float, em: float, ems_in: Callable[[str], float], least: float = 0.75
    ) -> "MatrixLayout":
        """The columns' names are turned upright where they would be smaller than `least`."""

        def cut(text: str) -> str:
            shorter = (text[:length] + "…" for length in range(min(len(text), 40), 0, -1))
            return next((each for each in (text, *shorter) if ems_in(each) <= LONGEST_NAME), "…")

        downs, acrosses = [cut(row[0]) for row in matrix.rows], list(map(cut, matrix.header[1:]))
        rows, columns, widest = len(downs), len(acrosses), max(map(ems_in, acrosses))
        margin = (TITLE + max(map(ems_in, downs)) + 0.6) * em
        across = float(np.clip((width - margin) / columns, 1, LARGEST_CELL * em))
        is_upright = least * (widest + 0.4) * em > across
        heading = (TITLE + (widest + 0.6 if is_upright else 1.6)) * em
        down = float(np.clip((height - heading) / rows, 1, across))
        left = margin + max(width - margin - columns * across, 0) / 2
        top = heading + max(height - heading - rows * down, 0) / 2

        size = min(1.0, down / em / 1.1, across / em / (1.1 if is_upright else widest + 0.4))
        labels = [
            Label(matrix.across, left + columns * across / 2, top - heading + 0.9 * em, 0.95, is_muted=True),
            Label(matrix.down, left - margin + 0.9 * em, top + rows * down / 2, 0.95, True, True),
        ]
        for row, name in enumerate(downs):
            labels.append(Label(name, left - (size * ems_in(name) / 2 + 0.5) * em, top + (row + 0.5) * down, size))
        for column, name in enumerate(acrosses):
            is_turned = is_upright and size * ems_in(name) * em > across
            above = (size * ems_in(name) / 2 + 0.4 if is_turned else 0.9) * em
            labels.append(Label(name, left + (column + 0.5) * across, top - above, size, is_turned))

        cells = {at: (left + at[1] * across, top + at[0] * down, across, down) for at in np.ndindex(rows, columns)}
        longest = max(ems_in(count) for row in matrix.rows for count in row[1:])
        size = min(1.3, down / em / 1.4, across / em / (longest + 0.6))
        for (row, column), (x, y, _, _) in cells.items():
            count = matrix.rows[row][column + 1]
            labels.append(Label(count, x + across / 2, y + down / 2, size, is_muted=count == "0"))
        return MatrixLayout(cells, labels)
