"""The steps of Bayes' rule: densities, products, posteriors, the answer, its error there, and its mean error."""

from dataclasses import replace

import numpy as np

from ....arrays import Array
from ....data.dataset import Dataset
from ....geometry import extent_around
from ....words import class_name, coordinate, figure, listed, percent, place
from ...charts import bars, from_zero, pairs
from ...frame import SHADES, Areas, Chart, Dots, Frame, Labels, Lines, Mark, Question, Role
from ...questions import which_number
from ...timeline import Phase
from .truth import LEAST_ERROR, Truth, contours, crowd_faded, usual_query
from .weighing import Weighing

CODE = (
    "each class c has a density p(x|c)",
    "multiply it by the prior P(c)",
    "divide by the sum, giving P(c|x)",
    "answer the c with the largest P(c|x)",
    "ε(x) = 1 − the largest P(c|x)",
    "ε* = the mean of ε(x) over all x",
)


class Rule:
    def __init__(self, truth: Truth, data: Dataset, query: tuple[float, ...] | None) -> None:
        self.truth, self.data, plane = truth, data, truth.plane
        self.at = usual_query(truth) if query is None else plane.project(np.array(query))
        self.query = plane.lift(self.at) if query is None else np.array(query)
        self.names = tuple(map(class_name, data.classes[: truth.classes]))
        self.weighing = Weighing.of(self.names, truth.log_densities(self.at), truth.posteriors(self.at))
        left, right, _, _ = extent_around(np.vstack([plane.project(data.points), self.at]))
        ticks = truth.ticks(0)
        self.xs = np.unique([*np.linspace(left, right, 200), *ticks[(left < ticks) & (ticks < right)], self.at[0]])
        self.section = pairs(self.xs, self.at[1])
        """Places along a level line through the query."""

    def phase(self) -> Phase:
        steps = (self.densities, self.products, self.posteriors, self.answer, self.error_here, self.mean_error)

        def draw(step: int) -> Frame:
            return replace(
                steps[step](), code=CODE, line=step, focus=crowd_faded(self.data), shading=self.truth.shading
            )

        return Phase(len(steps), draw, lambda: range(len(steps)), "Bayes' rule")

    def _section_line(self) -> tuple[Mark, ...]:
        line = Lines(self.section[[0, -1]], Role.PRUNED, dashed=True, name="line of the chart")
        return (line,) * (len(self.query) > 1)

    def _density_marks(self) -> tuple[Mark, ...]:
        if len(self.query) > 1:
            return (*contours(self.truth), *self._section_line())
        heights = np.exp(self.truth.log_densities(self.section))
        heights *= 0.25 * np.ptp(self.xs) / (heights.max() or 1)
        return tuple(Lines(pairs(self.xs, row), of_class=label) for label, row in enumerate(heights))

    def _chart(self, title: str, axis: str, curves: Array, here: Array, *more: Mark) -> Chart:
        """One curve for each class, along the line through the query."""
        extent = from_zero(self.xs[0], self.xs[-1], max(curves.max(), 1e-6))
        marks: list[Mark] = [*more, Lines(pairs(self.at[0], extent[2:]), Role.PLAIN, dashed=True, name="query")]
        marks += [Lines(pairs(self.xs, curve), of_class=label) for label, curve in enumerate(curves)]
        marks += [Dots(pairs(self.at[0], value), of_class=label, size=1.2) for label, value in enumerate(here)]
        return Chart(title, tuple(marks), extent, self.truth.plane.names[0], axis)

    def _area_under(self, heights: Array) -> Array:
        return np.vstack([pairs(self.xs, heights), pairs(self.xs[[-1, 0]], 0)])

    def _density_chart(self, title: str, axis: str, factor: float) -> Chart:
        curves = factor * np.exp(self.truth.log_densities(self.section))
        areas = [Areas(self._area_under(curve), of_class=label) for label, curve in enumerate(curves)]
        return self._chart(title, axis, curves, factor * self.weighing.densities, *areas)

    def _posterior_chart(self, with_error: bool = False) -> Chart:
        curves, more = self.truth.posteriors(self.section), list[Mark]()
        if with_error:
            area = self._area_under(1 - curves.max(axis=0))
            more = [Areas(area, Role.REFERENCE, name="ε(x)"), Areas(area, Role.REFERENCE)]
        chart = self._chart("Posteriors", "P(c|x)", curves, self.weighing.posteriors, *more)
        return chart if curves.max() > 0.95 else replace(chart, extent=from_zero(self.xs[0], self.xs[-1], 1))

    def densities(self) -> Frame:
        caption = "Each class c draws its points from a density p(x|c). "
        if len(self.query) == 1:
            caption += "The curves show it: where a curve is high, that class has many points."
        elif self.truth.basis[1:].any():
            caption += "A contour joins places of equal density. The chart shows the densities along the dashed line."
        else:
            caption += "It is the same all over this plane."
        if len(self.query) > 2:
            caption += (
                f" The features after {self.data.features[1]} are noise, alike for all classes, so they are left out."
            )
        chart = self._density_chart("Densities", "p(x|c)", 1)
        return Frame(caption, marks=self._density_marks(), panels=(chart,), query=self.at)

    def products(self) -> Frame:
        weighing, where = self.weighing, place(self.query) if len(self.query) > 1 else coordinate(self.query[0])
        table = weighing.table(False)
        given = replace(table, header=table.header[:3], rows=tuple(row[:3] for row in table.rows))
        text = f"Which class does Bayes' rule choose at the query x = {where}?"
        question = Question(text, self.names, weighing.winner, givens=(given,))
        return Frame(
            f"At the query x = {where}, multiply each class's prior by its density. {weighing.multiplying()}",
            marks=self._density_marks(),
            panels=(
                self._density_chart("Prior × density", "P(c) · p(x|c)", 1 / len(self.names)),
                table,
            ),
            query=self.at,
            question=question if len(weighing.leaders) == 1 and not weighing.is_far else None,
        )

    def posteriors(self) -> Frame:
        return Frame(
            f"Dividing each product by their sum gives the posteriors. {self.weighing.dividing()}",
            marks=self._density_marks(),
            panels=(self._posterior_chart(), self.weighing.table(True)),
            query=self.at,
        )

    def answer(self) -> Frame:
        weighing, leaders = self.weighing, self.weighing.leaders
        caption = "Bayes' rule answers the class with the largest posterior. "
        if len(leaders) == 1:
            caption += f"At the query that is {self.names[weighing.winner]}. "
        else:
            caption += f"At the query {listed(self.names[at] for at in leaders)} are equal, so each is as good. "
        return Frame(
            caption + "On the Bayes boundary, the two largest posteriors are equal.",
            marks=self._section_line(),
            backdrop=self.truth.regions,
            panels=(self._posterior_chart(), weighing.table(True, tuple(leaders))),
            query=self.at,
        )

    def error_here(self) -> Frame:
        weighing, text = self.weighing, "What is the chance that the rule is wrong here?"
        question = which_number(text, figure(weighing.error), "0", figure(1 - weighing.error), "0.5")
        on_paper = "What is the chance that Bayes' rule is wrong at the query?" if self.products().question else None
        others = tuple(at for at in range(len(self.names)) if at != weighing.winner)
        return Frame(
            f"Even the best answer can be wrong. The chance of that is {weighing.erring()}. "
            "The shading shows this conditional error at every place.",
            marks=self._section_line(),
            backdrop=self.truth.shaded,
            panels=(self._posterior_chart(with_error=True), weighing.table(True, others)),
            query=self.at,
            question=question and replace(question, on_paper=on_paper),
        )

    def mean_error(self) -> Frame:
        truth, errors = self.truth, self.truth.errors
        mean, edges = errors.bayes_error, np.linspace(0, truth.worst_error, SHADES + 1)
        shares = 100 * np.histogram(np.minimum(errors.values, edges[-1]), edges, weights=errors.weights)[0]
        extent = from_zero(0, edges[-1], 1.08 * shares.max())
        marks = (
            *bars(edges, shares, Role.REFERENCE),
            Lines(pairs(mean, (0, shares.max())), Role.PLAIN, dashed=True),
            Labels(pairs([mean], 1.06 * shares.max()), texts=("mean ε*",), align="left" if mean < 0.05 else "center"),
        )
        value = f"= {figure(mean)}, or {percent(mean)}" if truth.has_overlap else f"< {LEAST_ERROR:f}"
        return Frame(
            f"The Bayes error is the mean of ε(x) over the places where points fall: ε* = ∫ ε(x) p(x) dx {value}. "
            "Every classifier that always answers is wrong at least this often.",
            backdrop=truth.shaded,
            panels=(Chart("How many points have each ε(x)", marks, extent, "ε(x)", "points %"),),
        )
