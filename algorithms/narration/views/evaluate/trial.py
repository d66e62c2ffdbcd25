"""What the parts of the Evaluate view share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ....data.slice import Slice
from ....evaluation.cross_validation import Folding, name_of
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


@dataclass(frozen=True, eq=False)
class Trial:
    """A fitted model, and how it is to be judged."""

    model: Model
    plane: Slice
    folding: Folding | None
    """None is on the test points or fresh points."""

    @property
    def measure(self) -> str:
        data = self.model.data
        return name_of(self.folding.folds, len(data)) if self.folding else data.yardstick.name

    @property
    def how(self) -> str:
        return f"by {self.measure}" if self.folding else f"on the {self.measure}"

    def frame(self, caption: str, **more: Any) -> Frame:
        """Over the model's own regions."""
        predictor = self.model.predictor
        backdrop = Backdrop(ClassMap(predictor, self.plane))
        return Frame(caption, backdrop=backdrop, alive=predictor.training.mask(), **more)


def rates(score: Score) -> str:
    wrong = f"{percent(score.error_rate)} wrong"
    return f"{wrong} and {percent(score.reject_rate)} rejected" if score.rejected else wrong
