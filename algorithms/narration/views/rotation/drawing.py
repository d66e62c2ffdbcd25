"""Arrows, arcs and matrices in brackets, for diagrams whose unit is the height of a letter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Array
from ....geometry import circles, rectangles
from ....words import figure
from ...charts import pairs
from ...frame import Areas, Chart, Labels, Lines, Mark, Role

LETTER, ROW = 0.6, 1.4
"""The width of a digit, and the height of a matrix's row."""


def label(
    at: ArrayLike,
    text: str,
    role: Role = Role.PLAIN,
    size: float = 1.0,
    align: Literal["left", "center", "right"] = "center",
) -> Labels:
    return Labels(np.array([at], float), role, texts=(text,), size=size, align=align)


def towards(angle: ArrayLike) -> Array:
    return pairs(np.cos(angle), np.sin(angle))


def angle_of(vector: Array) -> float:
    return float(np.arctan2(vector[1] + 0.0, vector[0]))


def arrow(path: Array, role: Role, head: float = 0.8, dashed: bool = False) -> list[Mark]:
    """A polyline with a head on its end."""
    head = min(head, np.linalg.norm(np.diff(path, axis=0), axis=1).sum() / 2)
    left, right = path[-1] - head * towards(angle_of(path[-1] - path[-2]) + np.array([0.4, -0.4]))
    return [Lines(path, role, dashed=dashed), Lines(np.array([left, path[-1], right]), role)]


def arc(radius: float, start: float, end: float) -> Array:
    return radius * towards(np.linspace(start, end, 60))


def axes(radius: float, names: Sequence[int]) -> list[Mark]:
    """Two coordinate axes through the origin, and a circle round it."""
    reach = radius + 0.8
    return [
        Lines(circles(np.zeros(2), radius), Role.CONTEXT),
        Lines(reach * np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]), Role.PRUNED),
        label((reach + 0.3, 0), f"axis {names[0]}", Role.PRUNED, 0.85, "left"),
        label((0, reach + 0.7), f"axis {names[1]}", Role.PRUNED, 0.85),
    ]


def exact(value: float) -> str:
    """Rounding noise is written as the 0 that it stands for."""
    return figure(round(value, 12))


@dataclass(frozen=True, eq=False)
class Bracketed:
    """A matrix, or a vector as a column."""

    values: Array
    name: str = ""
    """Written above it."""
    role: Role = Role.PLAIN
    lit: tuple[int, ...] = ()
    """Rows."""
    written: Callable[[Any], str] = exact

    def marks(self, left: float, middle: float) -> tuple[list[Mark], float]:
        """Also gives where it ends on the right."""
        values = self.values.reshape(len(self.values), -1)
        texts = np.array(list(map(self.written, values.ravel())))
        rows, columns = values.shape
        pitch = LETTER * max(*map(len, texts), 5 if columns > 1 else 3) + 0.8
        right, top, bottom = left + columns * pitch + 0.6, middle + rows * ROW / 2, middle - rows * ROW / 2
        ys = top - ROW * (np.arange(rows) + 0.5)
        places = pairs(left + 0.3 + pitch * (np.arange(columns) + 0.5), ys[:, None]).reshape(-1, 2)
        sides = np.array([[left], [right]]) + np.outer((0.35, -0.35), (1, 0, 0, 1))
        lit, is_zero = ys[list(self.lit)], texts == "0"
        marks: list[Mark] = [
            Areas(rectangles(left, right, lit - ROW / 2, lit + ROW / 2), Role.ACTIVE),
            Lines(pairs(sides, (top, top, bottom, bottom))),
            Labels(places[~is_zero], self.role, texts=tuple(texts[~is_zero].tolist())),
            Labels(places[is_zero], Role.PRUNED if rows > 2 else self.role, texts=("0",) * is_zero.sum()),
        ]
        return marks + [label(((left + right) / 2, top + 0.9), self.name, self.role)] * bool(self.name), right


def equation(terms: Sequence[str | Bracketed], left: float | None, middle: float) -> list[Mark]:
    """Signs and matrices in a row. With no `left`, it is centred on x = 0."""
    marks, x = list[Mark](), left or 0.0
    for term in terms:
        if isinstance(term, str):
            width = LETTER * len(term) + 0.9
            marks.append(label((x + width / 2, middle), term))
            x += width
        else:
            more, x = term.marks(x, middle)
            marks += more
    return marks if left is not None else [mark.moved(lambda xy: xy - (x / 2, 0)) for mark in marks]


def diagram(title: str, marks: Sequence[Mark], least: tuple[float, float]) -> Chart:
    """With room for all the marks, and at least so much, which keeps a small diagram's letters from being huge."""
    corners = np.concatenate([mark.xy.reshape(-1, 2) for mark in marks])
    low, high = corners.min(axis=0), corners.max(axis=0)
    half = np.maximum(high - low + (4, 2), least) / 2
    (left, bottom), (right, top) = ((low + high) / 2 + [-half, half]).tolist()
    return Chart(title, tuple(marks), (left, right, bottom, top), equal_scale=True, in_ems=True)
