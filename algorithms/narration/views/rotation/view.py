"""The rotation view's settings, and the order of its steps."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ....arrays import Array
from ....errors import InputError
from ....parameters import choice, seed_field, text_field, whole
from ....trees.rotation import SCHEDULES
from ....words import counted
from ....work import Work
from ...view import Subject, View
from .arrows import Arrows, clear_arrows
from .ladders import Ladders
from .spread import spread_phase

SMALLEST, LARGEST = 1e-6, 1e6


def _text(vector: Array) -> str:
    return " ".join(f"{value + 0.0:.12g}" for value in vector)


def _vector(key: str, text: str) -> Array:
    try:
        vector = np.array(re.findall(r"[^\s,;()\[\]]+", text.replace("−", "-")), float)
    except ValueError:
        raise InputError(
            f"rotation: {key} must be numbers with spaces between, such as 3 4; got {text!r:.40}"
        ) from None
    if len(vector) and not SMALLEST <= np.abs(vector).max() <= LARGEST:
        raise InputError(
            f"rotation: {key} needs a direction, so its largest number must be from {SMALLEST:f} to {LARGEST:,.0f} "
            f"in size; got {text!r:.40}"
        )
    return vector


@dataclass(frozen=True, kw_only=True)
class RotationView(View):
    """How two vectors give a rotation matrix, and whether random vectors make all rotations equally likely.
    In two dimensions you can drag the arrows.
    """

    name = "rotation"
    title = "Rotation matrices"
    dimensions: int = whole(2, "Dimensions N", "How many coordinates each vector has.", 2, 16, usual=(2, 16))
    schedule: str = choice("Schedule", "Separate pairs at once, or one pair after another from the end.", *SCHEDULES)
    seed: int = seed_field("the random vectors")
    x: str = text_field("Vector X", "N numbers with spaces between, such as 3 4. Leave it empty for a random vector.")
    y: str = text_field("Vector Y", "N numbers with spaces between, such as 0 1. Leave it empty for a random vector.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in "xy":
            object.__setattr__(self, key, _text(_vector(key, getattr(self, key))))

    def unused(self) -> set[str]:
        return {"schedule"} if self.dimensions == 2 else set()

    def _random(self) -> Array:
        rng = np.random.default_rng(self.seed)
        return clear_arrows(rng) if self.dimensions == 2 else np.round(rng.normal(size=(2, self.dimensions)), 2)

    def _given(self) -> dict[str, Array]:
        return {key: _vector(key, getattr(self, key)) for key in "xy" if getattr(self, key)}

    @property
    def vectors(self) -> Array:
        """X and Y, shaped [2, N]."""
        vectors = self._random()
        for key, given in self._given().items():
            if len(given) != self.dimensions:
                raise InputError(
                    f"rotation: {key} has {counted(len(given), 'number')}, but dimensions is {self.dimensions}"
                )
            vectors["xy".index(key)] = given
        return vectors

    def suited_to(self, subject: Subject) -> Self:
        """A vector keeps its first coordinates when N changes, and any new ones are random."""
        view = self
        for key, given in self._given().items():
            which = "xy".index(key)
            view = view.with_vector(which, np.r_[given, self._random()[which, len(given) :]][: self.dimensions])
        return view

    def with_vector(self, which: int, vector: Array) -> Self:
        text = _text(vector.clip(-LARGEST, LARGEST)) if np.abs(vector).max() >= SMALLEST else ""
        return replace(self, y=text) if which else replace(self, x=text)

    def steps(self, subject: Subject) -> Work[None]:
        if self.dimensions == 2:
            yield Arrows(self.vectors, self.with_vector).phase()
        else:
            yield from Ladders(self.vectors, self.schedule).phases()
        yield spread_phase(self.dimensions, self.schedule, self.seed)
