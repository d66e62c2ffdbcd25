"""A View is a timeline that is about an idea rather than about the user's pipeline."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..data.dataset import Dataset
from ..parameters import Configurable
from ..work import Work


@dataclass(frozen=True, kw_only=True)
class View(Configurable, ABC):
    @abstractmethod
    def steps(self, data: Dataset, standardise: bool) -> Work[None]: ...
