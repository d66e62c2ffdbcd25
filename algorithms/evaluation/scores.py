"""How often a classifier is wrong, and how often it abstains."""

from dataclasses import dataclass

from ..arrays import Array
from ..data.dataset import Labelled
from ..model import Model, Reduction
from ..neighbours.knn import NeighbourVote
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

    @property
    def misses(self) -> int:
        """Wrong or rejected. Rank by this, or else a rule that never answers would win."""
        return self.errors + self.rejected


def score(predictor: Predictor, against: Labelled) -> Work[Score]:
    answers = yield from predictor.predict(against.points)
    return Score.of(against.name, answers, against.labels)


def scores_of(model: Model) -> Work[list[Score]]:
    """On the training points, leaving one out where that is meaningful, and on held-out points."""
    data, predictor = model.data, model.predictor
    if not len(data):
        return []
    scores = [(yield from score(predictor, Labelled("training points", data.points, data.labels)))]
    # A reducer has already seen the point that is left out, which would flatter the result.
    if isinstance(predictor, NeighbourVote) and predictor.is_exact and not model.reductions and len(data) > 1:
        scores.append(Score.of("leave-one-out", (yield from predictor.leave_one_out()), data.labels))
    if data.held_out is not None:
        scores.append((yield from score(predictor, data.held_out)))
    return scores


def gain_of(first: Reduction, last: Reduction) -> Work[tuple[Score, Score]]:
    """The 1-NN error before one reducer and after another, or the same one."""
    against = first.before.data.yardstick
    return (yield from score(first.rule_before, against)), (yield from score(last.rule_after, against))
