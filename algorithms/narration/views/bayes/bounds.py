"""The steps that place kNN's error with endless data beside the Bayes error."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ....arrays import Array
from ....data.dataset import Dataset
from ....geometry import rectangles
from ....neighbours.error_theory import ConditionalError, cover_hart_bound
from ....words import figure, operands
from ...charts import pairs, series
from ...frame import Areas, Chart, Dots, Frame, Labels, Lines, Mark, Question, Role, Table
from ...notation import subscripted
from ...timeline import Phase
from .truth import Truth, crowd_faded

IN_CHAIN = 6
"""The largest k that is written out."""
Term = tuple[str, float]
NEAREST = Question(
    "With endless data, how often is 1-NN wrong?", ("less than ε*", "from ε* to 2ε*", "more than 2ε*"), 1
)


@lru_cache(maxsize=4)
def limits(errors: ConditionalError, deepest: int) -> Array:
    """For two classes with ties rejected: error and reject rates shaped [2, k]."""
    return np.transpose([errors.limits(k) for k in range(1, deepest + 1)])


def _symbol(k: int) -> str:
    return subscripted("ε", k)


def _chain(*terms: Term | None) -> str:
    return " ≤ ".join(f"{term[0]} = {figure(term[1])}" if term else "…" for term in terms)


def _bars(title: str, terms: dict[str, float]) -> Chart:
    """Side by side, each with its name below and its value above."""
    xs, heights = np.arange(len(terms)), np.array(list(terms.values())) / max(terms.values())
    outlines = rectangles(xs - 0.3, xs + 0.3, 0, heights)
    marks = (
        Areas(outlines, Role.CANDIDATE),
        Lines(outlines, Role.CANDIDATE),
        Labels(pairs(xs, heights + 0.07), texts=tuple(map(figure, terms.values()))),
        Labels(pairs(xs, -0.08), texts=tuple(terms)),
    )
    return Chart(title, marks, (-0.7, len(xs) - 0.3, -0.2, 1.2))


class Bounds:
    def __init__(self, truth: Truth, data: Dataset, deepest: int) -> None:
        self.truth, self.data = truth, data
        self.bayes, self.nearest = truth.errors.bayes_error, truth.errors.nearest_error
        self.ks = np.arange(1, max(deepest, IN_CHAIN) + 1)

    def phase(self) -> Phase:
        truth = self.truth
        steps: tuple[Callable[[], Frame], ...] = (self.first, self.odd, self.even, self.guessing)
        if truth.classes > 2:
            steps = (self.cover_hart,)
        if not truth.has_overlap:
            steps = (self.apart,)

        def draw(step: int) -> Frame:
            return replace(steps[step](), backdrop=truth.shaded, shading=truth.shading, focus=crowd_faded(self.data))

        return Phase(len(steps), draw, lambda: range(len(steps)), "Bounds")

    @property
    def _limits(self) -> Array:
        return limits(self.truth.errors, len(self.ks))

    def _terms(self, ks: range) -> list[Term]:
        return [(_symbol(k), self._limits[0, k - 1]) for k in ks]

    def _lower(self) -> list[Term]:
        return [("ε*/2", self.bayes / 2), *self._terms(range(2, IN_CHAIN + 1, 2))]

    def _upper(self) -> list[Term]:
        return [*self._terms(range(IN_CHAIN - 1, 0, -2)), ("2ε*", 2 * self.bayes)]

    def _levels(self, last: float, levels: dict[str, float]) -> list[Mark]:
        marks: list[Mark] = []
        for name, value in levels.items():
            marks.append(Lines(pairs((0, last), value), Role.PLAIN if name == "ε*" else Role.PRUNED, dashed=True))
        return [*marks, Labels(pairs(1.015 * last, list(levels.values())), texts=tuple(levels), align="left")]

    def _chart(self, odd: Array, even: Array, *more: Mark) -> Chart:
        """The limits at some odd and some even values of k."""
        errors, last = self._limits[0], self.ks[-1] + 0.5
        levels = {"2ε*": 2 * self.bayes, "ε*": self.bayes} | ({"ε*/2": self.bayes / 2} if len(even) else {})
        marks = [*self._levels(last, levels), *more]
        for ks, role, name, side in ((odd, Role.CANDIDATE, "odd k", 1), (even, Role.BEST, "even k", -1)):
            named = ks[: 2 if len(self.ks) <= 20 else 1]
            marks += series(ks, errors[ks - 1], role, name)
            places = pairs(named + 0.035 * last, errors[named - 1] + side * 0.11 * self.bayes)
            marks.append(Labels(places, role, texts=tuple(map(_symbol, named))))
        extent = (-0.02 * last, 1.13 * last, 0.3 * self.bayes, 2.25 * self.bayes)
        return Chart("Error with endless data", tuple(marks), extent, "k", "error", whole_x=True, weight=1.3)

    def _chain_table(self, terms: list[Term]) -> Table:
        """From the largest down to ε*, as they are on the chart."""
        rows = tuple((name, figure(value)) for name, value in reversed(terms))
        return Table(" ≤ ".join(name for name, _ in terms), ("", "Error"), rows, (len(rows) - 1,), weight=0.75)

    def _whole_chain_table(self) -> Table:
        """Both halves, closing in on ε*."""
        middle = ("ε*", self.bayes)
        lower, upper = [*self._lower(), middle], [*reversed(self._upper()), middle]
        rejects = ["", *map(figure, self._limits[1, 1:IN_CHAIN:2]), ""]
        rows = tuple(
            (below[0], figure(below[1]), rejected, above[0], figure(above[1]))
            for below, rejected, above in zip(lower, rejects, upper, strict=True)
        )
        title = "ε*/2 ≤ ε₂ ≤ ε₄ ≤ … ≤ ε* ≤ … ≤ ε₃ ≤ ε₁ ≤ 2ε*"
        return Table(title, ("Below", "Error", "Rejected", "Above", "Error"), rows, (len(rows) - 1,), weight=0.75)

    def _guessing_table(self) -> Table:
        errors, rejects = self._limits[:, :IN_CHAIN]
        rows = zip(self.ks[:IN_CHAIN], errors, rejects, errors + rejects / 2, strict=True)
        header = ("k", "Error", "Rejected", "With guesses")
        return Table(
            "Error + rejected / 2", header, tuple(tuple(map(figure, row)) for row in rows), (0, 1), weight=0.75
        )

    def first(self) -> Frame:
        terms = [("ε*", self.bayes), *self._upper()[-2:]]
        return Frame(
            "With endless data, the nearest point is so near x that its class follows the same posteriors. "
            f"So 1-NN is wrong with chance 2ε(x)(1 − ε(x)). The mean of that is ε₁, and {_chain(*terms)}.",
            panels=(self._chart(self.ks[:1], self.ks[:0]), self._chain_table(terms)),
            question=NEAREST,
        )

    def odd(self) -> Frame:
        return Frame(
            "More neighbours vote for the likelier class more surely. For odd k the error falls towards ε*: "
            f"{_chain(('ε*', self.bayes), None, *self._upper())}.",
            panels=(self._chart(self.ks[::2], self.ks[:0]), self._chain_table([("ε*", self.bayes), *self._upper()])),
        )

    def even(self) -> Frame:
        return Frame(
            "An even k can tie. If ties are rejected, and not counted as errors, the error rises towards ε*: "
            f"{_chain(*self._lower(), None, ('ε*', self.bayes))}.",
            panels=(
                self._chart(self.ks[::2], self.ks[1::2]),
                self._whole_chain_table(),
            ),
            question=Question(
                "2-NN rejects its ties. With endless data, how often is it wrong?",
                ("less than ε*", "from ε* to ε₁", "more than ε₁"),
                0,
            ),
        )

    def guessing(self) -> Frame:
        (errors, rejects), even = self._limits, self.ks[1::2]
        guessed = errors[even - 1] + rejects[even - 1] / 2
        total = figure(errors[0])
        wrong, rejected = operands(total, lambda wrong, rejected: wrong + rejected / 2, errors[1], rejects[1])
        more = (
            Lines(np.stack([pairs(even, errors[even - 1]), pairs(even, guessed)], axis=1), Role.ACTIVE, dashed=True),
            Dots(pairs(even, guessed), Role.ACTIVE, size=0.8, name="even k, guessing its ties"),
        )
        return Frame(
            "An even k looks better only because it rejects the hard cases. A guess gets half of those wrong. "
            f"For 2-NN that makes {wrong} + {rejected} / 2 = {total}, which is ε₁ again.",
            panels=(self._chart(self.ks[::2], even, *more), self._guessing_table()),
            question=Question("If 2-NN guesses its ties, what does its error become?", ("ε₂", "ε*", "ε₁"), 2),
        )

    def cover_hart(self) -> Frame:
        count, bound = self.truth.classes, cover_hart_bound(self.bayes, self.truth.classes)
        (bayes,) = operands(figure(bound), lambda error: cover_hart_bound(error, count), self.bayes)
        terms = {"Bayes, ε*": self.bayes, "1-NN, ε₁": self.nearest, "Cover–Hart": bound}
        return Frame(
            f"With {count} classes there is no chain over k. Cover and Hart's bound on 1-NN with endless data remains: "
            f"{_chain(('ε*', self.bayes), ('ε₁', self.nearest))} ≤ ε*(2 − {count}ε*/{count - 1}) = "
            f"{bayes} × (2 − {count} × {bayes} / {count - 1}) = {figure(bound)}.",
            panels=(_bars("Error with endless data", terms),),
            question=NEAREST,
        )

    def apart(self) -> Frame:
        return Frame(
            "With endless data, the error of 1-NN lies between ε* and 2ε*. These classes hardly overlap, so all three "
            "are almost 0. Give the sample more noise to see the bounds."
        )
