"""Whether two random vectors make every rotation equally likely: many matrices, beside uniform ones."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from ....arrays import Array
from ....trees.rotation import turning, uniform_rotations
from ....work import Progress, Work
from ...charts import bars, from_zero
from ...frame import Chart, Frame, Question, Role, Table
from ...later import Later
from ...timeline import Phase
from .givens import CODE

DRAWS, DRAWS_AT_ONCE = 10_000, 500
BINS = 24
SOURCES = ("two vectors", "fresh vectors", "scipy")


@dataclass(frozen=True, eq=False)
class Spread:
    """Each is shaped [source, matrix]. Angles are in degrees."""

    arccosines: Array
    angles: Array
    traces: Array


def _drawing(size: int, schedule: str, seed: int) -> Work[Spread]:
    from scipy.stats import special_ortho_group

    rng, columns, traces = np.random.default_rng([seed, 1]), [], []
    for done in range(0, DRAWS, DRAWS_AT_ONCE):
        yield Progress(done / DRAWS)
        x, y = rng.normal(size=(2, DRAWS_AT_ONCE, size))
        uniform = uniform_rotations(DRAWS_AT_ONCE, size, schedule, rng)
        matrices = np.stack([turning(x, y, schedule), uniform, special_ortho_group.rvs(size, DRAWS_AT_ONCE, rng)])
        columns.append(matrices[..., :2, 0].copy())
        traces.append(np.trace(matrices, axis1=2, axis2=3))
    m00, m10 = np.moveaxis(np.concatenate(columns, axis=1), 2, 0)
    return Spread(np.degrees(np.arccos(m00.clip(-1, 1))), np.degrees(np.arctan2(m10, m00)), np.hstack(traces))


@lru_cache(maxsize=8)
def spread_of(size: int, schedule: str, seed: int) -> Later[Spread]:
    return Later(partial(_drawing, size, schedule, seed))


def _histogram(title: str, axis: str, values: Array, low: float, high: float) -> Chart:
    edges = np.linspace(low, high, BINS + 1)
    shares = np.array([100 * np.histogram(row, edges)[0] / len(row) for row in values])
    marks = (
        *bars(edges, shares[2], Role.PRUNED, f"{SOURCES[2]} (uniform)"),
        replace(bars(edges, shares[1], Role.BEST)[1], name=SOURCES[1]),
        replace(bars(edges, shares[0], Role.ACTIVE)[1], name=SOURCES[0]),
    )
    return Chart(title, marks, from_zero(low, high, 1.1 * shares.max()), axis, "matrices %")


def _arccosines(size: int, spread: Spread) -> Frame:
    caption = f"Now build {DRAWS:,} matrices from Gaussian X and Y, and take arccos M₀₀ of each. "
    if size == 2:
        caption += "It is the size of the turn. Apart from chance, the histogram is flat, like scipy's."
    else:
        caption += (
            f"For N = {size}, even scipy's uniform rotations give a hill, so compare with the grey bars. "
            "One entry of M can hide a bias."
        )
    return Frame(caption, board=(_histogram("Angle, arccos M₀₀", "degrees", spread.arccosines, 0, 180),))


def _angles(size: int, spread: Spread) -> Frame:
    caption = "arccos cannot tell a left turn from a right turn. atan2(M₁₀, M₀₀) keeps the sign, and is flat for "
    caption += "uniform rotations. “Fresh vectors” lays a new Gaussian vector on each axis in turn."
    return Frame(caption, board=(_histogram("Signed angle, atan2(M₁₀, M₀₀)", "degrees", spread.angles, -180, 180),))


def _traces(size: int, spread: Spread) -> Frame:
    traces = spread.traces
    rows = tuple(
        (name, *(f"{round(moment, 2) + 0:.2f}".replace("-", "−") for moment in (row.mean(), np.square(row).mean())))
        for name, row in zip(SOURCES, traces, strict=True)
    )
    caption = (
        f"The trace is the sum of M's diagonal. Uniform rotations give it mean 0 and mean square {1 + (size == 2)}; "
        f"two vectors give {rows[0][1]} and {rows[0][2]}. "
    )
    if size == 2:
        caption += "In two dimensions they make every rotation equally likely."
    else:
        caption += f"So for N = {size} they are biased. A fresh vector for each axis removes the bias."
    return Frame(
        caption,
        board=(_histogram("Trace of M", "trace", traces, traces.min(), traces.max()),),
        panels=(Table("Moments of the trace", ("Built from", "Mean", "Mean square"), rows),),
        question=Question(
            f"For N = {size}, do two Gaussian vectors make every rotation equally likely?", ("yes", "no"), int(size > 2)
        ),
    )


def spread_phase(size: int, schedule: str, seed: int) -> Phase:
    spread, steps = spread_of(size, schedule, seed), (_arccosines, _angles, _traces)

    def draw(step: int) -> Frame:
        frame = Frame(f"Drawing {DRAWS:,} matrices of each kind…", board=(Table("", (), ()),), awaits=spread.pending)
        return replace(frame if spread.value is None else steps[step](size, spread.value), code=CODE, line=4)

    return Phase(len(steps), draw, lambda: range(len(steps)), "Many matrices")
