"""What can be told of a scikit-learn classifier: what it is, and what it answers."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from textwrap import wrap
from typing import Any

import numpy as np

from ..arrays import Array
from ..reference.fitted import Estimate
from ..words import counted, percent
from .frame import Frame, Mark, Role, Table, rings
from .narrator import Narrator
from .timeline import Phase

MOST_RINGED = 2_000
CODE_WIDTH = 38


def _idea(estimator: Any) -> str:
    match type(estimator).__name__:
        case "LogisticRegression":
            return "It scores each class by a weighted sum of the features, so its boundaries are straight."
        case "SVC":
            return f"Only its {counted(len(estimator.support_), 'support vector')} decide the boundary."
        case "RandomForestClassifier":
            return f"It averages {counted(len(estimator.estimators_), 'tree')}, each grown with its own random draws."
        case "GaussianNB":
            return "It fits one Gaussian to each class, as if the features were independent."
        case "MLPClassifier":
            return f"It has {counted(sum(map(len, estimator.intercepts_[:-1])), 'hidden unit')}."
    return "Every place takes the class that it predicts."


class ReferenceNarrator(Narrator[Estimate]):
    def fitting(self) -> Iterable[Phase]:
        return [Phase(1, lambda _: self._fitted())]

    def answering(self, query: Array) -> Iterable[Phase]:
        return [Phase(1, lambda _: self._answer(query))]

    @cached_property
    def _code(self) -> tuple[str, ...]:
        """The same in Python. The last two lines are the two steps."""
        name, _, settings = " ".join(repr(self.record.estimator).split()).partition("(")
        lines = wrap(settings, CODE_WIDTH, initial_indent="    ", subsequent_indent="    ", max_lines=6)
        making = [f"model = {name}()"] if settings == ")" else [f"model = {name}(", *lines]
        return (*making, "model.fit(points, labels)", "model.predict([q])")

    def _frame(self, caption: str, line: int, panels: tuple[Table, ...] = ()) -> Frame:
        frame = Frame(caption, marks=self._marks(), backdrop=self.sketch.backdrop(self.record), panels=panels)
        return frame if self.record.estimator is None else replace(frame, code=self._code, line=len(self._code) + line)

    def _marks(self) -> tuple[Mark, ...]:
        support = getattr(self.record.estimator, "support_", None)
        if type(self.record.estimator).__name__ != "SVC" or support is None or len(support) > MOST_RINGED:
            return ()
        return (rings(self.sketch.at(support), Role.CANDIDATE, "support vector", 1.8),)

    def _fitted(self) -> Frame:
        record, points = self.record, counted(len(self.training), "point")
        caption = f"{record.title}, fitted by scikit-learn to {points}{' in z-scores' if record.scale else ''}."
        if record.estimator is None:
            caption = f"Every place is {self.training.classes[self.training.labels[0]]}, the only class of {points}."
        else:
            caption += f" {_idea(record.estimator)}"
        return self._frame(caption, -2)

    def _answer(self, query: Array) -> Frame:
        record, classes = self.record, self.training.classes
        code, shares = int(record.codes(query[None])[0]), record.shares(query[None])[0]
        caption, panels = f"{record.title} classes {self.sketch.where(query)} as {classes[code]}", tuple[Table, ...]()
        if record.has_probabilities:
            order = np.argsort(-shares, kind="stable").tolist()
            rows = tuple((classes[label], percent(shares[label])) for label in order)
            panels = (Table("Probabilities at the query", ("Class", "Probability"), rows, (order.index(code),)),)
            caption += f", with a probability of {percent(shares[code])}"
        return self._frame(f"{caption}.", -1, panels)
