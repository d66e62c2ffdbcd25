"""What the parts of the Evaluate view share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ....arrays import Array
from ....data.slice import Slice
from ....evaluation.cross_validation import Folding, cross_validation, name_of
from ....evaluation.scores import Score
from ....maps.painting import ClassMap
from ....model import Model
from ....words import percent
from ....work import Result, Work
from ...frame import Backdrop, Frame
from ...later import Later


@lru_cache(maxsize=4)
def _slot(key: Hashable) -> list[Later[Any]]:
    return []


def remembered(key: Hashable, work: Callable[[], Work[Result]]) -> Later[Result]:
    """The last few results are kept, so that going back to one, or moving along a sweep, repeats nothing."""
    if not (slot := _slot(key)):
        slot.append(Later(work))
    return slot[0]


class Answered(NamedTuple):
    points: Array
    truth: Array
    answers: Array

    def only(self, rows: Array) -> "Answered":
        return Answered(*(each[rows] for each in self))

    @property
    def score(self) -> Score:
        return Score.of("", self.answers, self.truth)


@dataclass(frozen=True, eq=False)
class Trial:
    """A fitted model, and how it is to be judged."""

    model: Model
    plane: Slice
    folding: Folding | None
    """None is on the test points or fresh points."""
    query: Array | None
    """Where it is on the plane, if the slice passes through it."""

    @property
    def measure(self) -> str:
        data = self.model.data
        return name_of(self.folding.folds, len(data)) if self.folding else data.yardstick.name

    @property
    def how(self) -> str:
        return f"by {self.measure}" if self.folding else f"on the {self.measure}"

    @property
    def answered(self) -> Later[Answered]:
        """The pipeline's answers for points that it has not seen."""
        model = self.model
        return remembered(("answers", model.data, model.pipeline, model.standardise, self.folding), self._answer)

    def _answer(self) -> Work[Answered]:
        model, folding, data = self.model, self.folding, self.model.data
        if folding is None:
            unseen = data.yardstick
            return Answered(unseen.points, unseen.labels, (yield from model.predictor.predict(unseen.points)))
        result = yield from cross_validation(data, model.pipeline, model.standardise, folding.folds, folding.seed)
        return Answered(data.points, data.labels, result.answers)

    def frame(self, caption: str, **more: Any) -> Frame:
        """Over the model's own regions."""
        predictor = self.model.predictor
        backdrop = Backdrop(ClassMap(predictor, self.plane))
        return Frame(caption, backdrop=backdrop, alive=predictor.training.mask(), query=self.query, **more)


def rates(score: Score) -> str:
    wrong = f"{percent(score.error_rate)} wrong"
    return f"{wrong} and {percent(score.reject_rate)} rejected" if score.rejected else wrong
