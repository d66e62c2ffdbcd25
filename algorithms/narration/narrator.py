"""What tells a method's steps."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from ..arrays import Array
from .sketch import Sketch
from .timeline import Phase

Record = TypeVar("Record")


class Narrator(Generic[Record]):
    """Reads a reducer's record or a predictor. Phases are cheap to make: the work is in drawing one step."""

    def __init__(self, record: Record, sketch: Sketch) -> None:
        self.record, self.sketch, self.training = record, sketch, sketch.training

    def fitting(self) -> Iterable[Phase]:
        return ()

    def answering(self, query: Array) -> Iterable[Phase]:
        """For a classifier. The query is in the user's coordinates, and lies on the plane."""
        return ()

    def resting(self) -> Iterable[Phase]:
        """In place of `answering` when there is no query, if fitting does not end on the finished regions."""
        return ()
