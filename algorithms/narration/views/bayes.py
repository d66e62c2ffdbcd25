"""The Bayes view: kNN's measured error at each k, beside the Bayes error and the limits that theory gives."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...data.dataset import Dataset, Labelled, Sample
from ...data.densities import Mixture
from ...data.slice import Slice
from ...evaluation.scores import Score
from ...geometry import Grid
from ...maps.painting import ClassMap
from ...neighbours.best import Best
from ...neighbours.error_theory import conditional_error
from ...neighbours.knn import Knn, NeighbourVote
from ...parameters import choice, seed_field, whole
from ...stage import Training
from ...words import percent
from ...work import Note, Progress, Work
from ..charts import cursor, from_zero, level, pairs, series
from ..frame import SHADES, Backdrop, Chart, Frame, Lines, Mark, Role
from ..later import Later
from ..timeline import Phase
from ..view import Subject, View

FRESH_POINTS = 20_000
TRAINING_SIZES = (20, 50, 150, 500, 1500, 5000, 15_000)
POINTS_PER_SIZE = 6_000


@dataclass(frozen=True)
class BayesRule:
    """The class that is truly most likely; or, if `shaded`, how often even that is wrong."""

    mixture: Mixture
    shaded: bool = False
    quick = False

    def paint(self, grid: Grid) -> Work[Array]:
        picture, classes = np.empty(grid.shape, np.int8), len(self.mixture.centres)
        for top in range(0, len(picture), rows := max(1, 100_000 // (len(grid.xs) * classes))):
            yield Progress(top / len(picture))
            posteriors = self.mixture.posteriors(grid.xs[None], grid.ys[top : top + rows, None])
            if self.shaded:
                share_of_worst = (1 - posteriors.max(axis=0)) / (1 - 1 / classes)
                picture[top : top + rows] = np.minimum(share_of_worst * SHADES, SHADES - 1)
            else:
                picture[top : top + rows] = posteriors.argmax(axis=0)
        return picture


@dataclass(frozen=True, kw_only=True)
class BayesView(View):
    """How kNN's error at each k compares with the best that any classifier can do."""

    name = "bayes"
    title = "Bayes bounds"
    charts_lead = True
    ties: str = choice("Ties", "Reject a tied vote, or break it at random.", "reject", "random")
    max_k: int = whole(15, "Largest k", "The steps go from k = 1 to this.", 2, 100, usual=(2, 40))
    seed: int = seed_field("the fresh points and the draw that breaks a tie")

    def rule(self, training: Training, k: int) -> NeighbourVote:
        return NeighbourVote(training, Knn(k=k, ties=self.ties, seed=self.seed))

    def rates(self, training: Training, against: Labelled | None) -> Work[Array]:
        """Error and reject rates shaped [2, k], on some points or else leaving one out."""
        deepest, totals = self.rule(training, self.max_k), np.zeros((2, self.max_k))
        queries = training.given if against is None else against.points
        truth = training.labels if against is None else against.labels
        for start in range(0, len(queries), deepest.batch):
            yield Progress(start / len(queries))
            some = np.arange(start, min(start + deepest.batch, len(queries)))
            measured = training.units.measure(queries[some])
            found = deepest.index.nearest(measured, self.max_k, some if against is None else None)
            for k in range(self.max_k):
                first = Best(*(each[:, : k + 1].copy() for each in found))
                score = Score.of("", deepest.vote(first, queries[some])[1], truth[some])
                totals[:, k] += score.errors, score.rejected
        return totals / max(len(queries), 1)

    def steps(self, subject: Subject) -> Work[None]:
        data = subject.data
        if len(data) < 2:
            yield Note("Add at least two points to measure an error.")
            return
        study = Study(self, Training.of(data, subject.standardise), subject.plane)
        if study.objection:
            yield Note(f"The chain of bounds does not apply: {study.objection}")
        yield from study.measure()
        yield Phase(self.max_k + 1, study.draw, lambda: range(min(5, self.max_k)), self.title)


def _training_on(sample: Sample, size: int, run: int, standardise: bool) -> Training:
    points, labels = sample.draw(size, "study", run)
    data = Dataset(points, labels, tuple(map(str, range(sample.class_count))))
    return Training.of(data, standardise)


@lru_cache(maxsize=4)
def _by_size(view: BayesView, sample: Sample, standardise: bool) -> Later[Array]:
    """Error rates shaped [size, k]. Small sets vary most, so they are averaged over more runs."""

    def work() -> Work[Array]:
        errors = []
        for size in TRAINING_SIZES:
            repeats, total = max(1, min(12, 3000 // size)), np.zeros(view.max_k)
            for run in range(repeats):
                against = Labelled("", *sample.draw(POINTS_PER_SIZE // repeats, "fresh", size + run))
                total += (yield from view.rates(_training_on(sample, size, view.seed + run, standardise), against))[0]
            errors.append(total / repeats)
        return np.array(errors)

    return Later(work)


class Study:
    def __init__(self, view: BayesView, training: Training, plane: Slice) -> None:
        self.plane = plane
        self.view, self.training, data = view, training, training.data
        self.mixture = data.sample.densities if data.sample else None
        if data.sample and data.counts[data.sample.class_count :].any():
            self.mixture = None
        self.objection = ""
        if self.mixture is None:
            self.objection = "the true densities of these points are unknown. The Gaussian samples know theirs."
        elif len(self.mixture.centres) > 2:
            self.objection = f"it holds for two classes, and this sample has {len(self.mixture.centres)}."
        self.measured: dict[str, Array] = {}
        self.bayes_error, self.limits = 0.0, np.empty((2, 0))
        self.by_size = _by_size(view, data.sample, training.units.is_standardised) if data.sample else None
        self._rule = lru_cache(maxsize=4)(lambda k: view.rule(training, k))

    def measure(self) -> Work[None]:
        view, data = self.view, self.training.data
        against = data.held_out
        if data.sample and data.test is None:
            against = Labelled("fresh points", *data.sample.draw(FRESH_POINTS, "fresh", view.seed))
        if against is not None:
            self.measured[against.name] = yield from view.rates(self.training, against)
        self.measured["leave-one-out"] = yield from view.rates(self.training, None)
        if self.mixture:
            distribution = conditional_error(self.mixture)
            self.bayes_error = distribution.bayes_error
            if not self.objection:
                error, reject = np.transpose([distribution.limits(k) for k in range(1, view.max_k + 1)])
                self.limits = np.array([error, reject] if view.ties == "reject" else [error + reject / 2, 0 * reject])

    def _against_k(self, rate: int, k: int) -> Chart:
        ks, bayes = np.arange(1, self.view.max_k + 1), 100 * self.bayes_error
        has_chain = rate == 0 and self.limits.size > 0
        highest = max(100 * rates[rate].max() for rates in self.measured.values())
        extent = from_zero(1, ks[-1], max(highest, 2 * bayes * has_chain, 100 * self.limits[rate].max(initial=0)))
        marks: list[Mark] = [cursor(extent, k)] if k else []
        if has_chain:
            marks += [
                level(extent, bayes / 2, Role.PRUNED, "ε*/2 and 2ε*"),
                level(extent, 2 * bayes, Role.PRUNED),
            ]
        if rate == 0 and self.mixture:
            marks.append(level(extent, bayes, Role.PLAIN, "ε*"))
        for name, rates in reversed(self.measured.items()):
            marks += series(ks, 100 * rates[rate], Role.REFERENCE if name == "leave-one-out" else Role.CANDIDATE, name)
        if self.limits.size:
            marks += series(ks, 100 * self.limits[rate], Role.BEST, "limit")
        if rate:
            return Chart(
                "Reject rate", tuple(replace(mark, name="") for mark in marks), extent, "k", "rejected %", whole_x=True
            )
        return Chart("Error", tuple(marks), extent, "k", "error %", whole_x=True, weight=1.7)

    def _against_size(self, k: int) -> tuple[Chart, ...]:
        if self.by_size is None or self.by_size.value is None:
            return ()
        sizes, errors = np.log10(TRAINING_SIZES), 100 * self.by_size.value[:, k - 1]
        levels = [*errors, *100 * self.limits[0, k - 1 : k], *[100 * self.bayes_error] * bool(self.mixture)]
        extent = (sizes[0] - 0.1, sizes[-1] + 0.2, min(levels) - 1, max(levels) + 1)
        marks: list[Mark] = [*series(sizes, errors, Role.CANDIDATE)]
        if self.mixture:
            marks.append(level(extent, 100 * self.bayes_error, Role.PLAIN))
        if self.limits.size:
            marks.append(Lines(pairs(extent[:2], 100 * self.limits[0, k - 1]), Role.BEST))
        return (
            Chart(
                f"Error at k = {k} as the data grow",
                tuple(marks),
                extent,
                "training points",
                "error %",
                log_x=True,
            ),
        )

    def _caption(self, k: int) -> str:
        if not k and self.mixture:
            return (
                "The bold line is the true Bayes boundary. The shading is the conditional error: how often even the "
                f"likelier class is wrong. Its average, ε* = {percent(self.bayes_error)}, is the least error possible."
            )
        if not k:
            return "Without true densities there is no Bayes error to compare with, but leave-one-out still guides k."
        name, rates = next(iter(self.measured.items()))
        where = "leaving one out" if name == "leave-one-out" else f"on the {name}"
        caption = f"k = {k}: {where}, {percent(rates[0, k - 1])} are wrong and {percent(rates[1, k - 1])} rejected."
        if not self.limits.size:
            return caption + (f" The Bayes error is {percent(self.bayes_error)}." if self.mixture else "")
        error, reject = self.limits[:, k - 1]
        caption += f" With endless data that tends to {percent(error)} and {percent(reject)}"
        if k % 2:
            return f"{caption}, between ε* = {percent(self.bayes_error)} and 2ε*."
        if self.view.ties == "reject":
            return f"{caption}: below ε* = {percent(self.bayes_error)}, but only because ties are not counted."
        return f"{caption}, the same as k = {k - 1}: guessing the ties takes away the advantage of an even k."

    def draw(self, k: int) -> Frame:
        backdrop = Backdrop(ClassMap(self._rule(k), self.plane) if k else None)
        if self.mixture:
            backdrop = replace(backdrop, shades=BayesRule(self.mixture, shaded=True), truth=BayesRule(self.mixture))
        return Frame(
            self._caption(k),
            counters=(("Bayes error ε*", percent(self.bayes_error)),) if self.mixture else (),
            backdrop=backdrop,
            # A crowd of points would hide the shading.
            focus=np.zeros(len(self.training), bool) if self.mixture and len(self.training) > 300 else None,
            panels=(self._against_k(0, k), self._against_k(1, k), *self._against_size(max(k, 1))),
            awaits=self.by_size.pending if self.by_size else (),
        )
