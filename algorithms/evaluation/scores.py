"""How often a classifier is wrong, and how often it abstains."""

from dataclasses import dataclass

from ..arrays import Array
from ..data.dataset import Labelled
from ..stage import Predictor
from ..work import Work


@dataclass(frozen=True)
class Score:
    """A rejection is not an error, but it stays in the denominator."""

    name: str
    points: int
    errors: int
    rejected: int

    @staticmethod
    def of(name: str, answers: Array, truth: Array) -> "Score":
        rejected = answers < 0
        return Score(name, len(truth), int(((answers != truth) & ~rejected).sum()), int(rejected.sum()))

    @property
    def error_rate(self) -> float:
        return self.errors / max(self.points, 1)

    @property
    def reject_rate(self) -> float:
        return self.rejected / max(self.points, 1)


def score(predictor: Predictor, against: Labelled) -> Work[Score]:
    answers = yield from predictor.predict(against.points)
    return Score.of(against.name, answers, against.labels)
