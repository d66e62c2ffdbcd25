"""Two dimensions: X and Y as arrows, each turned onto the axis, and the matrices that do it."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil, floor, log10

import numpy as np

from ....arrays import Array
from ....geometry import circles
from ....parameters import Configurable
from ....trees.rotation import reduction
from ....words import figure, place
from ...frame import Areas, Chart, Frame, Handles, Lines, Mark, Role, Table
from ...notation import bracketed
from ...questions import which_number
from ...timeline import Phase
from .drawing import Bracketed, angle_of, arc, arrow, axes, equation, exact, label, towards
from .givens import CODE, what_it_becomes, working

RADIUS, TEXT_LEFT = 12.0, 17.2
EXTENT = (-14.0, 34.6, -14.0, 14.5)
NAMES, ANGLES, ROLES = "XY", "θφ", (Role.CANDIDATE, Role.BEST)
ARC_RADII = (2.6, 4.8)
SHORTEST = 0.15
"""Of a dragged arrow, as a share of the radius."""
GIVENS = np.array([("c", "−s"), ("s", "c")])
ORIGIN = np.zeros(2)


def clear_arrows(rng: np.random.Generator) -> Array:
    """Random X and Y that are long enough to take hold of, and lie clear of axis 0 and of each other."""
    while True:
        theta, phi = rng.uniform(0.5, 2.6, 2) * rng.choice((-1, 1), 2)
        if abs(theta - phi) > 0.8:
            return np.round([4.6 * towards(theta), 3.4 * towards(phi)], 1)


def _reach(longest: float) -> float:
    """The length that the circle stands for. It is 5 for all everyday vectors, and so holds still during a drag."""
    reach = 5 * 10.0 ** ceil(log10(longest / 5.1))
    return next(each for each in (reach / 5, reach / 2.5, reach) if each == reach or max(5, longest / 1.02) <= each)


class Arrows:
    def __init__(self, vectors: Array, with_vector: Callable[[int, Array], Configurable]) -> None:
        self.vectors, self.with_vector = vectors, with_vector
        self.lengths, self.angles = np.hypot(*vectors.T), list(map(angle_of, vectors))
        self.degrees = np.degrees(self.angles).round(2) + 0.0
        self.reductions = [reduction(vector, "pairwise") for vector in vectors]
        self.matrix = self.reductions[1].T @ self.reductions[0]
        self.reach = _reach(self.lengths.max())
        self.scale = RADIUS / self.reach
        self.tips = self.scale * vectors

    def phase(self) -> Phase:
        steps = (self.start, self.measuring, lambda: self.laying(0), lambda: self.laying(1), self.product)
        return Phase(len(steps), lambda step: steps[step](), lambda: range(len(steps)), "Two vectors")

    def _move(self, which: int, to: Array) -> Configurable:
        tip = np.clip(np.hypot(*to), SHORTEST * RADIUS, RADIUS) * towards(angle_of(to))
        return self.with_vector(which, np.round(tip / self.scale, 1 - floor(log10(self.reach / 2.5))))

    def _vector(self, which: int, is_left_behind: bool = False) -> list[Mark]:
        tip, role, angle = self.tips[which], ROLES[which], self.angles[which]
        return [
            Areas(circles(tip, 0.8, 40), role),
            *arrow(np.array([ORIGIN, tip]), role, dashed=is_left_behind),
            label(tip + 1.5 * towards(angle + np.copysign(0.7, angle)), NAMES[which], role, 1.2),
        ]

    def _angle(self, which: int) -> list[Mark]:
        radius, angle, role = ARC_RADII[which], self.angles[which], ROLES[which]
        return [
            Areas(np.vstack([ORIGIN, arc(radius, 0, angle)]), role),
            Lines(arc(radius, 0, angle), Role.PRUNED),
            label((radius + 0.9) * towards(angle / 2), ANGLES[which], role, 1.1),
        ]

    def _laid(self, which: int, side: float) -> list[Mark]:
        tip, name, role = np.array([self.scale * self.lengths[which], 0]), NAMES[which], ROLES[which]
        return [*arrow(np.array([ORIGIN, tip]), role), label((tip[0] - 1, 1.2 * side), f"M{name.lower()}·{name}", role)]

    def _turn(self, which: int, end: float) -> list[Mark]:
        """The way that a tip goes."""
        path = arc(self.scale * self.lengths[which], self.angles[which], end)
        return arrow(path, Role.ACTIVE, 0.7)

    def _written(self, step: int) -> list[Mark]:
        """Beside the picture: all that is known by this step."""
        marks: list[Mark] = []
        for which, (name, role) in enumerate(zip(NAMES, ROLES, strict=True)):
            y = 10.8 - 4 * which
            marks += equation([f"{name:>2} =", Bracketed(self.vectors[which], role=role)], TEXT_LEFT, y)
            if step >= 1:
                angle = f"{ANGLES[which]} = {figure(self.degrees[which])}°"
                marks.append(label((TEXT_LEFT + 9.6, y), angle, role, align="left"))
            if step >= 2 + which:
                matrix = Bracketed(self.reductions[which], role=role)
                marks += equation([f"M{name.lower()} =", matrix], TEXT_LEFT, 1.9 - 4.2 * which)
        if step in (2, 3):
            marks += equation(["using", Bracketed(GIVENS, written=str)], TEXT_LEFT, -9.7)
        if step >= 4:
            marks.append(label((TEXT_LEFT + 1.0, -7), "M = Myᵀ·Mx", align="left"))
            marks += equation(["   =", Bracketed(self.matrix, role=Role.ACTIVE)], TEXT_LEFT, -9.7)
        return marks

    def _table(self, step: int) -> Table:
        columns = []
        for which, vector in enumerate(self.vectors):
            turn = map(exact, self.reductions[which][:, 0]) if step >= 2 + which else ("", "")
            columns.append([*map(exact, vector), exact(self.lengths[which]), *turn])
        names = ("a", "b", "r = √(a² + b²)", "c = a/r", "s = −b/r")
        return Table("The working", ("", *NAMES), tuple(zip(names, *columns, strict=True)))

    def _frame(self, caption: str, step: int, title: str, marks: list[Mark]) -> Frame:
        unit = label((RADIUS + 0.3, -1.1), figure(self.reach), Role.PRUNED, 0.85, "left")
        everything = (*axes(RADIUS, (0, 1)), unit, *marks, *self._written(step))
        chart = Chart(title, everything, EXTENT, equal_scale=True, in_ems=True, handles=Handles(self.tips, self._move))
        return Frame(caption, code=CODE, line=max(step - 1, 0), board=(chart,), panels=(self._table(step),))

    def start(self) -> Frame:
        caption = (
            f"Take two vectors, X = {place(self.vectors[0])} and Y = {place(self.vectors[1])}. "
            "We want the rotation M that turns X towards Y."
        )
        return self._frame(caption, 0, "Two vectors", [*self._vector(0), *self._vector(1)])

    def measuring(self) -> Frame:
        theta, phi = map(figure, self.degrees)
        caption = (
            f"X makes an angle θ = {theta}° with axis 0, and Y makes φ = {phi}°. Anticlockwise is positive. "
            "Only these angles matter for M, not the lengths."
        )
        return self._frame(
            caption, 1, "Their angles", [*self._angle(1), *self._angle(0), *self._vector(0), *self._vector(1)]
        )

    def laying(self, which: int) -> Frame:
        name, (cosine, sine) = NAMES[which], self.reductions[which][:, 0]
        caption = (
            f"M{name.lower()} turns {name} by −{ANGLES[which]}, onto axis 0. With {name} = (a, b), "
            f"{working(self.vectors[which], cosine, sine)}."
        )
        marks = [*self._angle(which), *self._vector(0, True), *self._vector(1, which == 1), *self._turn(which, 0)]
        free_side = -np.copysign(1, self.angles[which])
        marks += [*self._laid(0, -free_side) * which, *self._laid(which, free_side)]
        vector = self.vectors[which]
        question = what_it_becomes(f"What is {name} = {place(vector)} once it is turned onto axis 0?", vector)
        return replace(self._frame(caption, 2 + which, f"{name} is laid on axis 0", marks), question=question)

    def product(self) -> Frame:
        (theta, phi), (start, end) = self.angles, map(figure, self.degrees)
        turned = exact(self.degrees[1] - self.degrees[0])
        caption = (
            "Mx lays X on axis 0. The transpose Myᵀ undoes My, and so lifts it to the direction of Y. "
            f"Together, M = Myᵀ·Mx turns X by φ − θ = {end} − {bracketed(start)} = {turned} degrees."
        )
        tip = self.scale * self.matrix @ self.vectors[0]
        side = towards(phi + np.copysign(np.pi / 2, phi - theta))
        marks = [
            *self._vector(0, True),
            *self._turn(0, phi),
            *arrow(np.array([ORIGIN, tip]), Role.ACTIVE),
            *self._vector(1),
            label(0.5 * tip + 1.7 * side, "M·X", Role.ACTIVE),
        ]
        slips = map(exact, (self.degrees[0] - self.degrees[1], sum(self.degrees), self.degrees[1]))
        text = f"X is at θ = {start}° and Y at φ = {end}°. By how many degrees does M = Myᵀ·Mx turn X?"
        question = which_number(text, turned, *slips)
        return replace(self._frame(caption, 4, "M turns X towards Y", marks), question=question)
