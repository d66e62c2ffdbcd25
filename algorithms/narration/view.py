"""A View is a timeline that is about an idea, and not the steps of the user's pipeline."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..data.dataset import Dataset
from ..data.slice import Slice
from ..model import Pipeline
from ..parameters import Configurable
from ..work import Work


@dataclass(frozen=True, eq=False)
class Subject:
    """What the user has before them."""

    data: Dataset
    standardise: bool
    plane: Slice
    pipeline: Pipeline
    query: tuple[float, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class View(Configurable, ABC):
    @abstractmethod
    def steps(self, subject: Subject) -> Work[None]:
        """Yields phases, and notes."""
