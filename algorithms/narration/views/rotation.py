"""The rotation view: the Givens rotations that build a matrix, and how evenly such matrices are spread."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...geometry import circles, rectangles, spokes
from ...parameters import choice, seed_field, whole
from ...trees.rotation import SCHEDULES, Round, rounds, turning, uniform_rotations
from ...words import figure, listed, place
from ...work import Progress, Work
from ..charts import bars, from_zero, level, pairs
from ..frame import Areas, Chart, Dots, Frame, Lines, Mark, Role, Table
from ..later import Later
from ..timeline import Phase
from ..view import Subject, View

CODE = (
    "draw Gaussian vectors X and Y",
    "turn X onto axis 0, giving Mx",
    "turn Y onto axis 0, giving My",
    "M = transpose(My) · Mx",
    "compare many M with uniform ones",
)
DRAWS, DRAWS_AT_ONCE = 10_000, 500
BINS = 24


@dataclass(frozen=True, kw_only=True)
class RotationView(View):
    """How two random vectors give a rotation matrix, and whether all rotations are then equally likely."""

    name = "rotation"
    title = "Rotation matrices"
    dimensions: int = whole(3, "Dimensions N", "The length of the vectors.", 2, 16, usual=(2, 16))
    schedule: str = choice("Schedule", "Disjoint pairs at once, or one pair after another from the end.", *SCHEDULES)
    seed: int = seed_field("the vectors")

    def steps(self, subject: Subject) -> Work[None]:
        vectors = np.random.default_rng(self.seed).normal(size=(2, self.dimensions))
        spread = _spread(self)
        for line, name, vector in zip((1, 2), "XY", vectors, strict=True):
            states = [
                replace(each, vector=each.vector.copy(), matrix=each.matrix.copy())
                for each in rounds(vector, self.schedule)
            ]
            yield _reduction_phase(name, line, vector, states, spread)
        yield Phase(1, lambda _: _product(vectors, self.schedule, spread), stage="M")
        yield Phase(1, lambda _: _comparison(self, spread), stage="Spread")


@dataclass(frozen=True, eq=False)
class Spread:
    """The angle and the trace of many matrices, from two vectors, from the uniform construction and from scipy."""

    angles: Array
    traces: Array


@lru_cache(maxsize=8)
def _spread(view: RotationView) -> Later[Spread]:
    def work() -> Work[Spread]:
        from scipy.stats import special_ortho_group

        rng, size, angles, traces = np.random.default_rng([view.seed, 1]), view.dimensions, [], []
        for done in range(0, DRAWS, DRAWS_AT_ONCE):
            yield Progress(done / DRAWS)
            x, y = rng.normal(size=(2, DRAWS_AT_ONCE, size))
            uniform = uniform_rotations(DRAWS_AT_ONCE, size, view.schedule, rng)
            matrices = np.stack(
                [turning(x, y, view.schedule), uniform, special_ortho_group.rvs(size, DRAWS_AT_ONCE, rng)]
            )
            angles.append(np.degrees(np.arctan2(matrices[..., 1, 0], matrices[..., 0, 0])))
            traces.append(np.trace(matrices, axis1=2, axis2=3))
        return Spread(np.concatenate(angles, axis=1), np.concatenate(traces, axis=1))

    return Later(work)


def _histogram(title: str, axis: str, values: Array) -> Chart:
    edges = np.linspace(values.min(), values.max(), BINS + 1)
    two_vectors, uniform, reference = (100 * np.histogram(row, edges)[0] / len(row) for row in values)
    marks = (
        *bars(edges, reference, Role.PRUNED, "scipy"),
        replace(bars(edges, uniform, Role.BEST)[1], name="uniform"),
        replace(bars(edges, two_vectors, Role.ACTIVE)[1], name="two vectors"),
    )
    return Chart(
        title,
        marks,
        from_zero(edges[0], edges[-1], max(map(max, (two_vectors, uniform, reference)))),
        axis,
        "share %",
    )


def _histograms(spread: Later[Spread]) -> tuple[Chart, ...]:
    if spread.value is None:
        return ()
    return (
        _histogram("Angle, atan2(M[1,0], M[0,0])", "degrees", spread.value.angles),
        _histogram("Trace of M", "trace", spread.value.traces),
    )


def _matrix_table(title: str, matrix: Array, lit: tuple[int, ...] = ()) -> Table:
    rows = tuple(
        (
            f"{row}",
            *(f"{value + 0.0:.2f}".replace("-", "−") if value else "·" for value in np.round(values, 12)),
        )
        for row, values in enumerate(matrix)
    )
    return Table(title, ("", *map(str, range(len(matrix)))), rows, lit)


def _vector_chart(
    title: str, vector: Array, reach: float, lit: tuple[int, ...] = (), ghost: Array | None = None
) -> Chart:
    places = np.arange(len(vector))
    columns, is_lit = rectangles(places - 0.35, places + 0.35, 0, vector), np.isin(places, lit)
    extent = (-0.7, len(vector) - 0.3, -1.1 * reach, 1.1 * reach)
    marks: list[Mark] = [level(extent, 0, Role.CONTEXT)]
    for which, role in ((~is_lit, Role.CANDIDATE), (is_lit, Role.ACTIVE)):
        marks += [Areas(columns[which], role), Lines(columns[which], role)]
    if ghost is not None:
        marks.append(Dots(pairs(places, ghost), Role.PLAIN, shape="cross", name="Y, scaled" if not lit else "before"))
    return Chart(title, tuple(marks), extent, "coordinate", "value", whole_x=True)


def _plane_chart(first: int, second: int, pair: Array) -> Chart:
    length = float(np.hypot(*pair))
    ends, origin, reach = np.array([pair, (length, 0)]), np.zeros(2), 1.25 * length
    marks = (
        Lines(circles(origin, length), Role.CONTEXT),
        Lines(spokes(origin, ends[0]), Role.PLAIN, dashed=True, name="before"),
        Lines(spokes(origin, ends[1]), Role.ACTIVE, name="after"),
        Dots(ends, Role.PLAIN, size=0.7),
    )
    extent = (-reach, reach, -reach, reach)
    return Chart(
        f"The plane of coordinates {first} and {second}",
        marks,
        extent,
        f"coordinate {first}",
        f"coordinate {second}",
        equal_scale=True,
    )


def _reduction_phase(name: str, line: int, vector: Array, states: list[Round], spread: Later[Spread]) -> Phase:
    length = float(np.linalg.norm(vector))

    def draw(step: int) -> Frame:
        if not step:
            caption = f"{name} is a random vector of length {figure(length)}. M{name.lower()} starts as the identity."
            board = _vector_chart(name, vector, length), _matrix_table(f"M{name.lower()}", np.eye(len(vector)))
            return Frame(caption, code=CODE, line=0, board=board, panels=_histograms(spread), awaits=spread.pending)
        state, before = states[step - 1], states[step - 2].vector if step > 1 else vector
        first, second = int(state.first[0]), int(state.second[0])
        pair, lit = before[[first, second]], tuple(sorted([*state.first.tolist(), *state.second.tolist()]))
        caption = (
            f"Coordinates {first} and {second} hold (a, b) = {place(pair)}, so r = {figure(state.vector[first])}. "
            f"Rotating with c = a/r = {figure(state.cosines[0])} and s = −b/r = {figure(state.sines[0])} "
            "makes them (r, 0)."
        )
        if len(state.first) > 1:
            others = listed((f"({i}, {j})" for i, j in zip(state.first[1:], state.second[1:], strict=True)), most=7)
            caption += f" The same is done at once to {others}."
        return Frame(
            caption,
            code=CODE,
            line=line,
            counters=(("Round", f"{step} of {len(states)}"),),
            board=(
                _vector_chart(f"M{name.lower()}·{name}", state.vector, length, lit, before),
                _plane_chart(first, second, pair),
                _matrix_table(f"M{name.lower()} so far", state.matrix, lit),
            ),
            panels=_histograms(spread),
            awaits=spread.pending,
        )

    return Phase(len(states) + 1, draw, lambda: range(len(states)), f"M{name.lower()}")


def _product(vectors: Array, schedule: str, spread: Later[Spread]) -> Frame:
    (x, y), (x_length, y_length) = vectors, np.linalg.norm(vectors, axis=1)
    matrix = turning(x, y, schedule)
    caption = (
        "Mx takes X to axis 0, and the transpose of My takes axis 0 to Y, so their product M turns X towards Y. "
        f"Its determinant is {figure(np.linalg.det(matrix))} and its trace is {figure(np.trace(matrix))}."
    )
    board = (
        _vector_chart("M·X", matrix @ x, x_length, ghost=y * x_length / y_length),
        _matrix_table("M", matrix),
    )
    return Frame(caption, code=CODE, line=3, board=board, panels=_histograms(spread), awaits=spread.pending)


def _comparison(view: RotationView, spread: Later[Spread]) -> Frame:
    caption = f"{DRAWS:,} matrices of each kind. "
    if view.dimensions == 2:
        caption += "In two dimensions, two Gaussian vectors make every rotation equally likely: all three agree."
    else:
        caption += (
            f"For N = {view.dimensions}, rotations built from two vectors are biased: their traces are spread "
            "unlike those of scipy's uniform rotations. Reducing a fresh vector for each axis in turn has no bias."
        )
    if spread.value is None:
        return Frame(caption, code=CODE, line=4, board=(Table("Drawing matrices…", (), ()),), awaits=spread.pending)
    rows = tuple(
        (name, f"{traces.mean():.2f}".replace("-", "−"), f"{np.square(traces).mean():.2f}")
        for name, traces in zip(("two vectors", "uniform", "scipy"), spread.value.traces, strict=True)
    )
    table = Table("Moments of the trace", ("Built from", "Mean", "Mean square"), rows)
    return Frame(caption, code=CODE, line=4, board=_histograms(spread), panels=(table,))
