"""The Bayes view's settings, and the order of its steps."""

from dataclasses import dataclass

from ....neighbours.knn import Knn
from ....parameters import choice, seed_field, whole
from ....work import Note, Work
from ...view import Subject, View
from .bounds import Bounds
from .measured import Measured
from .measuring import study_of
from .rule import Rule
from .truth import Truth, known_densities


@dataclass(frozen=True, kw_only=True)
class BayesView(View):
    """Bayes' rule is the best that any classifier can do. See it at the query, then see how near kNN comes."""

    name = "bayes"
    title = "Bayes bounds"
    charts_lead = True
    ties: str = choice("Ties", "Reject a tied vote, or break it at random.", "reject", "random")
    max_k: int = whole(15, "Largest k", "kNN is measured from k = 1 to this.", 2, 100, usual=(2, 40))
    seed: int = seed_field("the fresh points and the draw that breaks a tie")

    @property
    def needs_charts(self) -> bool:
        return True

    def steps(self, subject: Subject) -> Work[None]:
        data = subject.data
        if len(data) < 2:
            yield Note("Add at least two points to measure an error.")
            return
        deepest = Knn(k=self.max_k, ties=self.ties, seed=self.seed)
        study = yield from study_of(data, subject.standardise, deepest).resolve()
        truth = None
        if mixture := known_densities(data):
            truth = Truth(mixture, subject.plane)
            yield Rule(truth, data, subject.query).phase()
            yield Bounds(truth, data, self.max_k).phase()
        else:
            yield Note("The true densities of these points are unknown. Choose a Gaussian sample to see Bayes' rule.")
        yield from Measured(study, subject.plane, truth).phases()
