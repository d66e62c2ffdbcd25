"""The steps that show what kNN really does on these points: at each k, with more data, and at the best k."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....arrays import Array
from ....data.slice import Slice
from ....maps.painting import ClassMap
from ....words import counted, percent
from ...charts import cursor, from_zero, level, pairs, series
from ...frame import Backdrop, Chart, Frame, Lines, Mark, Role
from ...later import Later
from ...timeline import Phase
from .bounds import limits
from .measuring import LEAVE_ONE_OUT, TRAINING_SIZES, Study
from .truth import BayesRegions, Truth, crowd_faded

ERROR, REJECT = range(2)
AXES = ("error %", "rejected %")
MOST_SOLID = 500


def _outcome(rates: Array) -> str:
    return f"{percent(rates[ERROR])} wrong and {percent(rates[REJECT])} rejected"


def _where(name: str) -> str:
    return "leaving one out" if name == LEAVE_ONE_OUT else f"on the {name}"


class Measured:
    def __init__(self, study: Study, plane: Slice, truth: Truth | None) -> None:
        self.study, self.plane, self.truth = study, plane, truth
        self.ks = np.arange(1, study.deepest.k + 1)
        self.limits: Array | None = None
        """Error and reject rates with endless data, shaped [2, k], where theory gives them."""
        if truth and truth.classes == 2:
            error, reject = self.limits = limits(truth.errors, len(self.ks))
            if study.deepest.ties == "random":
                self.limits = np.array([error + reject / 2, 0 * reject])

    def phases(self) -> Iterator[Phase]:
        if self.truth is None:
            yield Phase(1, lambda _: self.unknown(), stage="Measured")
        yield Phase(len(self.ks), lambda step: self.at(step + 1), lambda: range(min(4, len(self.ks))), "Measured")
        if growth := self.study.growth:
            yield Phase(1, lambda _: self.growing(growth), stage="More data")
        yield Phase(1, lambda _: self.best(), stage="Best k")

    def _frame(self, caption: str, k: int, panels: tuple[Chart, ...]) -> Frame:
        truth = self.truth
        return Frame(
            caption,
            counters=(("Bayes error ε*", percent(truth.errors.bayes_error)),) if truth else (),
            backdrop=Backdrop(
                ClassMap(self.study.classifier(k), self.plane), truth=BayesRegions(truth) if truth else None
            ),
            focus=crowd_faded(self.study.training.data, MOST_SOLID),
            panels=panels,
        )

    def _against_k(self, rate: int, k: int, reached: int) -> Chart:
        """The measurements as far as the steps have reached."""
        curves = [rates[rate] for rates in (*self.study.rates.values(), self.limits) if rates is not None]
        bayes = [self.truth.errors.bayes_error] if self.truth and rate == ERROR else []
        extent = from_zero(1, self.ks[-1], 100 * max(np.max(curves), *bayes, 0.01))
        marks: list[Mark] = [cursor(extent, k)] if k else []
        marks += [level(extent, 100 * error, Role.PLAIN, "ε*") for error in bayes]
        if self.limits is not None:
            marks.append(Lines(pairs(self.ks, 100 * self.limits[rate]), Role.PRUNED, name="endless data"))
        for name, rates in reversed(self.study.rates.items()):
            role = Role.REFERENCE if name == LEAVE_ONE_OUT else Role.CANDIDATE
            marks += series(self.ks[:reached], 100 * rates[rate, :reached], role, name)
        if rate == REJECT:
            marks = [replace(mark, name="") for mark in marks]
        title, weight = (("Error", 1.5), ("Reject rate", 1.0))[rate]
        return Chart(title, tuple(marks), extent, "k", AXES[rate], whole_x=True, weight=weight)

    def _charts(self, k: int, reached: int) -> tuple[Chart, ...]:
        return self._against_k(ERROR, k, reached), self._against_k(REJECT, k, reached)

    def unknown(self) -> Frame:
        return Frame(
            "Bayes' rule needs each class's true density. Here only the points are known, so the Bayes error is "
            "unknown too. We can still measure kNN at each k: leave out one point at a time, and classify it.",
            panels=self._charts(0, len(self.ks)),
        )

    def at(self, k: int) -> Frame:
        name, rates = next(iter(self.study.rates.items()))
        points = counted(len(self.study.training), "point")
        caption = f"k = {k}, trained on these {points}. Measured {_where(name)}: {_outcome(rates[:, k - 1])}."
        if self.limits is not None:
            caption += f" With endless data it would be {_outcome(self.limits[:, k - 1])}."
        elif self.truth and k == 1:
            caption += f" With endless data it would be {percent(self.truth.errors.nearest_error)} wrong."
        if self.truth and rates[ERROR, k - 1] < self.truth.errors.bayes_error <= rates[:, k - 1].sum():
            caption += " The error is below ε* only because ties are rejected."
        return self._frame(caption, k, self._charts(k, k))

    def _against_size(self, rate: int, by_size: Array) -> Chart:
        sizes, truth = np.log10(TRAINING_SIZES), self.truth
        ends, marks = (sizes[0] - 0.1, sizes[-1] + 0.2), list[Mark]()
        for k, role in ((1, Role.CANDIDATE), (self.ks[-1], Role.BEST)):
            marks += series(sizes, 100 * by_size[:, rate, k - 1], role, f"k = {k}")
            if self.limits is not None:
                marks.append(Lines(pairs(ends, 100 * self.limits[rate, k - 1]), Role.PRUNED, name="endless data"))
            elif truth and (k, rate) == (1, ERROR):
                marks.append(Lines(pairs(ends, 100 * truth.errors.nearest_error), Role.PRUNED, name="endless data"))
        if truth and rate == ERROR:
            marks.append(Lines(pairs(ends, 100 * truth.errors.bayes_error), Role.PLAIN, dashed=True, name="ε*"))
        heights = np.concatenate([mark.xy[:, 1] for mark in marks])
        room = 0.1 * np.ptp(heights) + 0.2
        title = ("Error as the data grow", "Reject rate as the data grow")[rate]
        extent = (*ends, heights.min() - room, heights.max() + room)
        return Chart(title, tuple(marks), extent, "training points", AXES[rate], log_x=True)

    def growing(self, growth: Later[Array]) -> Frame:
        k, by_size = int(self.ks[-1]), growth.value
        caption = f"Now train on new samples, from {TRAINING_SIZES[0]} to {TRAINING_SIZES[-1]:,} points."
        if by_size is None:
            return replace(self._frame(caption, k, ()), awaits=growth.pending)
        few, many = by_size[[0, -1], ERROR]
        caption += (
            f" The error of 1-NN goes from {percent(few[0])} to {percent(many[0])}, and that of {k}-NN from "
            f"{percent(few[-1])} to {percent(many[-1])}."
        )
        if self.truth and self.truth.has_overlap:
            caption += " To reach ε*, k must grow with the data."
        shown = (ERROR, REJECT) if by_size[:, REJECT, -1].any() else (ERROR,)
        return self._frame(caption, k, tuple(self._against_size(rate, by_size) for rate in shown))

    def best(self) -> Frame:
        (name, rates), own = next(iter(self.study.rates.items())), self.study.rates[LEAVE_ONE_OUT]
        k = int(own.sum(axis=0).round(12).argmin()) + 1
        caption = (
            f"To choose k, count both errors and rejections. Leaving one out, k = {k} has the fewest: "
            f"{_outcome(own[:, k - 1])}."
        )
        if name != LEAVE_ONE_OUT:
            caption += f" On the {name} it has {_outcome(rates[:, k - 1])}."
        return self._frame(caption, k, self._charts(k, len(self.ks)))
