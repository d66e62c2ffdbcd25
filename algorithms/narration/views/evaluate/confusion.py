"""The confusion matrix, filled in fold by fold."""

import numpy as np

from ....arrays import Array, evenly
from ....evaluation.cross_validation import confusion_of
from ....words import class_name, counted
from ...frame import Dots, Frame, Mark, Matrix, Role, crosses, rings
from ...timeline import Phase
from .trial import Answered, Trial, rates

MOST_MARKED = 1_500
STRANGER = "(other)"
"""Stands for the classes that only the test points have."""


class Confusion:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.data = trial, trial.model.data
        self.fold_of = trial.folding.of(self.data) if trial.folding else None
        self.folds = 0 if self.fold_of is None else int(self.fold_of.max()) + 1
        self.result = trial.answered

    def phases(self) -> list[Phase]:
        return [
            Phase(self.folds, self._fold, lambda: (0,), "Folds"),
            Phase(1, lambda _: self._all(), stage="Confusion"),
        ]

    def _waiting(self) -> Frame:
        nothing = Answered(self.data.points[:0], self.data.labels[:0], self.data.labels[:0])
        caption = f"Counting the answers {self.trial.how}."
        return self.trial.frame(caption, panels=(self._matrix(nothing),), awaits=self.result.pending)

    def _fold(self, fold: int) -> Frame:
        if (result := self.result.value) is None or self.fold_of is None:
            return self._waiting()
        is_held_out = self.fold_of == fold
        own = result.only(is_held_out)
        score = own.score
        rejected = f", {score.rejected:,} rejected" if score.rejected else ""
        return Frame(
            f"Fold {fold + 1:,} of {self.folds:,}: set {counted(score.points, 'point')} aside, fit the pipeline to the "
            f"other {len(self.data) - score.points:,}, then classify those set aside. "
            f"Result: {score.errors:,} wrong{rejected}.",
            marks=(
                rings(self._places(own, own.answers == own.truth), Role.BEST, "right when held out", 1.6),
                *self._misses(own),
            ),
            focus=~is_held_out,
            panels=(self._matrix(result.only(self.fold_of <= fold), f", after fold {fold + 1:,}"),),
        )

    def _all(self) -> Frame:
        if (result := self.result.value) is None:
            return self._waiting()
        score, how, names = result.score, self.trial.how, self._names(result)
        caption = f"{how[0].upper()}{how[1:]}: {rates(score)}, of {counted(score.points, 'point')}."
        mistakes = confusion_of(result.answers, result.truth, len(names))[:, :-1] * (1 - np.eye(len(names), dtype=int))
        if score.errors:
            truth, answer = divmod(int(mistakes.argmax()), len(names))
            caption += (
                f" The most common mistake is {class_name(names[truth])} classified as {class_name(names[answer])}"
                f" ({counted(mistakes.max(), 'point')})."
            )
        if self.folds and score.errors:
            caption += " A point can be wrong inside its own colour, because it was held out."
        marks = self._misses(result) if self.folds or score.misses <= 300 else ()
        return self.trial.frame(caption, marks=marks, panels=(self._matrix(result),))

    def _names(self, result: Answered) -> tuple[str, ...]:
        classes = self.data.classes
        return (*classes, STRANGER) if (result.truth >= len(classes)).any() else classes

    def _places(self, result: Answered, chosen: Array) -> Array:
        rows = np.flatnonzero(chosen)
        return self.trial.plane.project(result.points[rows[evenly(len(rows), MOST_MARKED)]])

    def _misses(self, result: Answered) -> tuple[Mark, ...]:
        is_rejected = result.answers < 0
        wrong = self._places(result, ~is_rejected & (result.answers != result.truth))
        rejected = self._places(result, is_rejected)
        which = "when held out" if self.folds else self.trial.measure
        return crosses(wrong, name=f"wrong {which}"), rings(rejected, Role.PRUNED, f"rejected {which}")

    def _matrix(self, result: Answered, when: str = "") -> Matrix:
        names, known = self._names(result), len(self.data.classes)
        counts = confusion_of(result.answers, result.truth, len(names))
        columns = [*range(known), *([-1] if counts[:, -1].any() else [])]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

        def describe(truth: int, column: int) -> tuple[str, tuple[Mark, ...]]:
            answer = columns[column]
            places = self._places(result, (result.truth == truth) & (np.maximum(result.answers, -1) == answer))
            fate = "rejected" if answer < 0 else f"classified as {class_name(names[answer])}"
            text = f"{counts[truth, answer]:,} of {counts[truth].sum():,} {class_name(names[truth])} {fate}"
            if self.folds:
                return text, (rings(places, Role.ACTIVE, size=2.0), rings(places, Role.ACTIVE, size=2.3))
            unseen = Dots(places, size=0.8, of_class=truth if truth < known else None)
            return text, (unseen, rings(places, Role.ACTIVE, size=1.3))

        def role(truth: int, answer: int) -> Role:
            return Role.PRUNED if answer < 0 else Role.BEST if answer == truth else Role.WRONG

        return Matrix(
            f"Confusion matrix ({self.trial.measure}{when})",
            ("", *("rejected" if answer < 0 else names[answer] for answer in columns)),
            tuple((name, *(f"{count:,}" for count in counts[row, columns])) for row, name in enumerate(names)),
            weight=1.6,
            across="classified as",
            down="true class",
            tints=tuple(tuple((role(row, at), shares[row, at]) for at in columns) for row in range(len(names))),
            describe=describe,
        )
