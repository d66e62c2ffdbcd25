"""The reference stage: well-known classifiers to set beside ours."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..parameters import choice, number, seed_field, whole
from ..stage import Classifier, Predictor, Training
from ..work import Note, Progress, Work, aside, quietly
from .fitted import Estimate
from .quiet import without_warnings

MODELS = {
    "logistic": ("Logistic regression", {"c"}),
    "svm": ("Support vector machine", {"c", "gamma"}),
    "random-forest": ("Random forest", {"trees", "max_depth", "seed"}),
    "naive-bayes": ("Gaussian naive Bayes", {"smoothing"}),
    "neural-net": ("Neural network", {"hidden", "alpha", "seed"}),
}
"""Each one's title, and the settings that it uses."""
MOST_FOR_SVM, MOST_FOR_LBFGS = 20_000, 2_000
MOST_FOR_NEWTON = 300
TREE_POINTS_AT_ONCE = 200_000
ITERATIONS = 1_000


@dataclass(frozen=True, kw_only=True)
class Reference(Classifier):
    """A well-known classifier from scikit-learn, to compare with. It has no steps to watch."""

    name = "reference"
    is_compiled = False
    title = "Reference classifier"
    family = "From scikit-learn"
    model: str = choice("Model", "Which of scikit-learn's classifiers to fit.", *MODELS)
    c: float = number(1.0, "C", "A larger C follows the training points more closely.", 1e-6, 1e6, usual=(0.1, 20))
    gamma: float | None = number(
        None,
        "γ",
        "A larger γ makes the Gaussian kernel narrower. Automatic is 1 / (features × variance).",
        *(1e-9, 1e9),
        off="auto",
        usual=(0.1, 20),
    )
    trees: int = whole(100, "Trees", "How many trees vote.", 1, 1000, usual=(1, 200))
    max_depth: int | None = whole(None, "Max depth", "No tree grows deeper.", 1, 1000, off="off", usual=(1, 20))
    smoothing: float = number(
        1e-9, "Smoothing", "This share of the largest variance is added to every variance.", 0, 1000, usual=(0, 1)
    )
    hidden: int = whole(16, "Hidden units", "The size of the one hidden layer.", 1, 500, usual=(1, 40))
    alpha: float = number(0.1, "Penalty α", "A larger α keeps the weights smaller.", 0, 1000, usual=(0, 2))
    seed: int = seed_field("the forest's samples, or the network's first weights")

    def unused(self) -> set[str]:
        return set(self.parameters()) - {"model"} - MODELS[self.model][1]

    def estimator(self, points: int, weights: int) -> Any:
        from sklearn import ensemble, linear_model, naive_bayes, neural_network, svm

        match self.model:
            case "logistic":
                # Newton's method needs few rounds even where the features have very different ranges.
                solver = "newton-cholesky" if weights <= MOST_FOR_NEWTON else "lbfgs"
                return linear_model.LogisticRegression(C=self.c, solver=solver, max_iter=ITERATIONS)
            case "svm":
                return svm.SVC(C=self.c, gamma=self.gamma or "scale", max_iter=2_000_000, random_state=0)
            case "random-forest":
                return ensemble.RandomForestClassifier(self.trees, max_depth=self.max_depth, random_state=self.seed)
            case "naive-bayes":
                return naive_bayes.GaussianNB(var_smoothing=self.smoothing)
        solver, rounds = ("lbfgs", ITERATIONS) if points <= MOST_FOR_LBFGS else ("adam", max(2_000_000 // points, 20))
        return neural_network.MLPClassifier(
            (self.hidden,), solver=solver, alpha=self.alpha, max_iter=rounds, random_state=self.seed
        )

    def fit(self, training: Training) -> Work[Predictor]:
        fitted = Estimate(training, MODELS[self.model][0])
        if len(np.unique(training.labels)) == 1:
            return fitted
        if self.model == "svm" and len(training) > MOST_FOR_SVM:
            raise InputError(f"svm takes at most {MOST_FOR_SVM:,} points; condense them first, or use random-forest")
        points, labels = fitted.inputs(training.given), training.labels
        weights = points.shape[1] * len(training.classes)
        fitted.estimator = estimator = yield from aside(lambda: self.estimator(len(training), weights))
        fitted.is_linear = self.model == "logistic"
        if self.model == "random-forest":
            # A few trees at a time, so that a cancelled forest soon stops. They are the same trees.
            step = max(TREE_POINTS_AT_ONCE // len(training), 1)
            for grown in range(0, self.trees, step):
                estimator.set_params(n_estimators=min(grown + step, self.trees), warm_start=True)
                yield from quietly(self._fitting(estimator, points, labels), Progress(grown / self.trees))
            estimator.set_params(warm_start=False)
        else:
            yield from self._fitting(estimator, points, labels)
        if np.max(getattr(estimator, "n_iter_", 0)) >= getattr(estimator, "max_iter", np.inf):
            advice = "" if fitted.scale else " Standardise often helps."
            yield Note(f"{fitted.title} stopped before it had converged.{advice}")
        return fitted

    def _fitting(self, estimator: Any, points: Array, labels: Array) -> Work[None]:
        def fit() -> None:
            with without_warnings():
                estimator.fit(points, labels)

        try:
            yield from aside(fit)
        except ValueError as error:
            cause = str(error).splitlines()[0].partition(". ")[0].removesuffix(".")
            raise InputError(
                f"scikit-learn cannot fit {self.model} to these points ({cause}); try Standardise"
            ) from error
