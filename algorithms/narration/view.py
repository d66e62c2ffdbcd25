"""A View is a timeline that is about an idea or a result, and not the steps of the user's pipeline."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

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
    is_about_the_pipeline: ClassVar[bool] = False
    """Then the pipeline can be edited beside its settings, and it opens on its finished result."""
    tabs: ClassVar[str] = ""
    """The setting that chooses between its parts, if it has any."""

    @property
    def charts_lead(self) -> bool:
        """Whether its charts deserve nearly as much of the window as the plane."""
        return self.needs_charts

    @property
    def needs_charts(self) -> bool:
        """Whether the plane alone would miss its point, so that a figure has both unless the user says otherwise."""
        return False

    def options(self, subject: Subject) -> dict[str, dict[str, str]]:
        """For the settings whose choices depend on the subject: each value that applies, with its title."""
        return {}

    def suited_to(self, subject: Subject) -> Self:
        """Without the settings that no longer apply."""
        return self

    @abstractmethod
    def steps(self, subject: Subject) -> Work[None]:
        """Yields phases, and notes."""
