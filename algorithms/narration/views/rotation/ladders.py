"""More than two dimensions: which coordinates pair up in each round, under both schedules, and the matrix so far."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ....arrays import Array
from ....geometry import rectangles
from ....trees.rotation import Round, rounds
from ....words import counted, figure, listed
from ...charts import pairs
from ...frame import Areas, Chart, Dots, Frame, Labels, Lines, Mark, Role
from ...questions import which_number
from ...timeline import Phase
from .drawing import LETTER, ROW, Bracketed, angle_of, arc, arrow, axes, diagram, equation, label, towards
from .givens import CODE, what_it_becomes, working

MOST_WRITTEN = 8
"""With more coordinates than this, a ladder shows a dot for each that is not 0."""
MOST_MULTIPLIED = 5
"""Up to this size, three matrices fit side by side."""
LEAST_ROOM = (38, 24)


def _short(value: float, decimals: int = 2) -> str:
    """Whole numbers are written whole, so that a true 0 differs from a small 0.00."""
    if abs(value - round(value)) < 1e-9 * 10.0**-decimals:
        return figure(round(value))
    return f"{round(value, decimals) + 0:.{decimals}f}".replace("-", "−")


def _writer(vector: Array) -> Callable[[float], str]:
    """For a vector's coordinates, however it is turned. A short vector needs more decimals."""
    return partial(_short, decimals=max(2, 1 - int(np.floor(np.log10(np.linalg.norm(vector))))))


def _pairs(state: Round) -> list[str]:
    return [f"({first}, {second})" for first, second in zip(state.first, state.second, strict=True)]


class Ladder:
    """One vector under one schedule. Each row is the vector after a round, and brackets join the pairs."""

    def __init__(self, vector: Array, schedule: str) -> None:
        self.schedule, self.size = schedule, len(vector)
        self.rounds = [
            replace(each, vector=each.vector.copy(), matrix=each.matrix.copy()) for each in rounds(vector, schedule)
        ]
        self.rows = np.array([vector, *(each.vector for each in self.rounds)])
        self.is_written = self.size <= MOST_WRITTEN
        self.texts = np.array([list(map(_writer(vector), row)) for row in self.rows])
        widest = LETTER * np.char.str_len(self.texts).max() + 0.7
        self.across, self.down = (max(widest, 14 / self.size), 2.8) if self.is_written else (1.7, 1.6)

    @property
    def width(self) -> float:
        return self.size * self.across

    def marks(self, left: float, done: int, is_followed: bool) -> list[Mark]:
        """Its first row is at y = 0."""
        xs, ys = left + self.across * (np.arange(self.size) + 0.5), -self.down * np.arange(len(self.rows))
        places, ink = pairs(xs, ys[:, None]), Role.PLAIN if is_followed else Role.PRUNED
        is_known = np.broadcast_to((np.arange(len(ys)) <= done)[:, None], self.rows.shape)
        is_zero, gap = is_known & (self.rows == 0), 0.75 if self.is_written else 0.45
        marks: list[Mark] = [
            label((xs.mean(), 3.3), f"{self.schedule.capitalize()}: {counted(len(self.rounds), 'round')}", ink, 1.1),
            Labels(pairs(xs, 1.5), Role.PRUNED, texts=tuple(map(str, range(self.size))), size=0.8),
            Lines(pairs((left, left + self.width), 0.85), Role.CONTEXT),
            Dots(places[~is_known], Role.CONTEXT, size=0.35),
            Labels(places[is_zero], Role.PRUNED, texts=("0",) * is_zero.sum()),
        ]
        shown = is_known & ~is_zero
        if self.is_written:
            marks.append(Labels(places[shown], ink, texts=tuple(self.texts[shown].tolist())))
        else:
            marks.append(Dots(places[shown], ink, size=0.7))
        for number, state in enumerate(self.rounds, start=1):
            is_now = is_followed and number == done
            role = Role.ACTIVE if is_now else ink if number <= done else Role.CONTEXT
            above, below = ys[number - 1] - gap, ys[number] + gap
            joint = above - 0.35 * (above - below)
            for first, second in zip(xs[state.first], xs[state.second], strict=True):
                marks.append(Lines(np.array([(second, above), (second, joint), (first, joint)]), role))
                marks += arrow(pairs(first, (above, below)), role, 0.45)
            if is_now:
                lit, half = xs[np.r_[state.first, state.second]], self.across / 2 - 0.1
                marks.append(Areas(rectangles(lit - half, lit + half, ys[number] - gap, ys[number] + gap), role))
        return marks


def _pair_chart(state: Round, before: Array) -> Chart:
    """The first rotation of a round, in the plane of its two coordinates."""
    coordinates, radius = (state.first[0], state.second[0]), 6.0
    marks, angle = axes(radius, coordinates), angle_of(before[list(coordinates)])
    if before[list(coordinates)].any():
        tip, laid = radius * towards([angle, 0])
        marks += [
            *arrow(np.array([(0, 0), tip]), Role.PLAIN, dashed=True),
            *arrow(np.array([(0, 0), laid]), Role.ACTIVE),
            *arrow(arc(0.4 * radius, angle, 0), Role.ACTIVE, 0.55),
            label(0.7 * tip + 1.7 * towards(angle + np.copysign(np.pi / 2, angle)), "(a, b)"),
            label((0.65 * radius, -np.copysign(1, angle)), "(r, 0)", Role.ACTIVE),
        ]
    return Chart(f"The pair {_pairs(state)[0]}", tuple(marks), (-10, 12, -9, 9), equal_scale=True, in_ems=True)


class Ladders:
    def __init__(self, vectors: Array, schedule: str) -> None:
        self.vectors, self.schedule, self.size = vectors, schedule, vectors.shape[1]
        self.ladders = [{each: Ladder(vector, each) for each in ("sequential", "pairwise")} for vector in vectors]

    def phases(self) -> Iterator[Phase]:
        count = len(self.ladders[0][self.schedule].rounds) + 1
        for which, stage in enumerate(("Mx", "My")):
            yield Phase(count, partial(self.reducing, which), lambda: range(count), stage)
        yield Phase(1, lambda _: self.product(), stage="M")

    def _diagram(self, which: int, done: int) -> Chart:
        name, (sequential, pairwise) = "XY"[which], self.ladders[which].values()
        followed, matrix_name = self.ladders[which][self.schedule], f"M{name.lower()}"
        marks = sequential.marks(-1.5 - sequential.width, done, followed is sequential)
        marks += pairwise.marks(1.5, done, followed is pairwise)
        matrix, lit, written = np.eye(self.size), tuple[int, ...](), _writer(self.vectors[which])
        if done:
            state = followed.rounds[done - 1]
            matrix, lit = state.matrix, (*state.first.tolist(), *state.second.tolist())
        terms: list[str | Bracketed] = [
            Bracketed(matrix, matrix_name + " so far" * (done < len(followed.rounds)), lit=lit, written=_short),
            "·",
            Bracketed(self.vectors[which], name, written=written),
            "=",
            Bracketed(followed.rows[done], f"{matrix_name}·{name}", lit=lit, written=written),
        ]
        marks += equation(terms, None, -sequential.down * len(sequential.rounds) - 3.6 - ROW * self.size / 2)
        return diagram(f"{name} is laid on axis 0, a pair of coordinates at a time", marks, LEAST_ROOM)

    def reducing(self, which: int, done: int) -> Frame:
        name, ladder = "XY"[which], self.ladders[which][self.schedule]
        frame = Frame("", code=CODE, line=1 + which, board=(self._diagram(which, done),))
        if not done:
            caption = (
                f"Each rotation takes a pair of coordinates of {name} and makes the second 0. Both schedules need "
                f"{self.size - 1} rotations, but pairwise does separate pairs in the same round. "
                f"These steps follow {self.schedule}."
            )
            return replace(frame, caption=caption, line=2 * which)
        state, before = ladder.rounds[done - 1], ladder.rows[done - 1]
        (first, *others), pair = _pairs(state), before[[state.first[0], state.second[0]]]
        caption = (
            f"Coordinates {first} hold (a, b) and become (r, 0): {working(pair, state.cosines[0], state.sines[0])}."
        )
        if others:
            caption += f" The same round turns {listed(others, most=7)}."
        if done == len(ladder.rounds):
            caption += f" Now {name} lies on axis 0."
        held = ", ".join(map(figure, pair))
        question = what_it_becomes(f"Coordinates {first} of {name} hold ({held}). What do they become?", pair)
        return replace(
            frame,
            caption=caption,
            counters=(("Round", f"{done} of {len(ladder.rounds)}"),),
            panels=(_pair_chart(state, before),),
            question=question,
        )

    def product(self) -> Frame:
        of_x, of_y = (each[self.schedule].rounds[-1].matrix for each in self.ladders)
        (x, y), matrix = self.vectors, of_y.T @ of_x
        ratio = figure(float(np.linalg.norm(x) / np.linalg.norm(y)))
        lengths = [figure(float(np.linalg.norm(vector))) for vector in (x, y)]
        product = Bracketed(matrix, "M", Role.ACTIVE, written=_short)
        turned, given, aimed = (
            Bracketed(vector, name, written=_writer(vector))
            for vector, name in ((matrix @ x, "M·X"), (x, "X"), (y, "Y"))
        )
        marks = equation([product, "·", given, "=", turned, f"= {ratio} ×", aimed], None, 0)
        if self.size <= MOST_MULTIPLIED:
            factors = Bracketed(of_y.T, "Myᵀ", written=_short), "·", Bracketed(of_x, "Mx", written=_short)
            marks += equation([*factors, "=", product], None, ROW * self.size + 4)
        return Frame(
            "Mx lays X on axis 0. The transpose Myᵀ undoes My, and so lifts it to the direction of Y. Together, "
            f"M = Myᵀ·Mx turns X towards Y. Its determinant is {figure(np.linalg.det(matrix))} and its trace is "
            f"{figure(round(np.trace(matrix), 12))}.",
            code=CODE,
            line=3,
            board=(diagram("M turns X towards Y", marks, LEAST_ROOM),),
            question=which_number(
                "X has length {} and Y has length {}. What is the length of M·X?".format(*lengths), *lengths, "1"
            ),
        )
