"""Any scikit-learn classifier as the last stage. This is for the library alone: a document never holds code."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..stage import Classifier, Predictor, Training
from ..work import Work, aside
from .fitted import Estimate


class Foreign(Classifier):
    """A scikit-learn classifier that was given in Python. A document cannot hold it."""

    name = "scikit-learn"
    family = "From scikit-learn"
    estimator: Any

    def __init__(self, estimator: Any) -> None:
        from sklearn.base import clone, is_classifier

        title = type(estimator).__name__
        if not is_classifier(estimator):
            raise InputError(f"{title} is not a classifier, so it cannot be a stage")
        vars(self).update(estimator=clone(estimator), title=title)

    @staticmethod
    def can_hold(given: object) -> bool:
        return hasattr(given, "__sklearn_tags__") and not isinstance(given, type)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    @property
    def refusal(self) -> str:
        return (
            f"{self.title} was given in Python, and a document holds no code, so it cannot be saved. "
            "To save the points, choose another method, such as the reference classifier."
        )

    def spec(self, *, brief: bool = False) -> str:
        """No text can be read back as this stage, so there is only the brief one."""
        if not brief:
            raise InputError(self.refusal)
        return self.title

    def fit(self, training: Training) -> Work[Predictor]:
        from sklearn.base import clone

        fitted = Estimate(training, self.title)
        if len(np.unique(training.labels)) > 1:
            points = fitted.inputs(training.given)
            fitted.estimator = yield from aside(lambda: clone(self.estimator).fit(points, training.labels))
        return fitted
