"""A frame together with the points that it is about: everything that a renderer needs for the plane."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array
from algorithms.geometry import Extent, inside
from algorithms.narration.frame import Areas, Dots, Frame, Lines, Mark, Role

from ..document.model import Document
from .theme import CROSS, DISC, FOLD, SHAPES, Theme

MOST_NUMBERED = 300


class Presence(Enum):
    """In drawing order."""

    GHOST = auto()
    FADED = auto()
    SOLID = auto()


PRESENCES = {"ghost": Presence.GHOST, "faded": Presence.FADED}


class Swatch(NamedTuple):
    """One legend entry. It shows a mark, or else one of the plane's own features, named by `key`."""

    name: str
    key: str = ""
    mark: Mark | None = None


FEATURES = {
    "query": "query",
    "ghost": "not kept",
    "faded": "set aside",
    "tie": "rejected: tie",
    "far": "rejected: too far",
    "former": "boundary before",
    "truth": "Bayes boundary",
    "shades": "conditional error",
    "rival": "disagrees",
}


@dataclass(frozen=True, eq=False)
class Scene:
    document: Document
    frame: Frame

    def _turned(self, xy: Array) -> Array:
        return self.frame.turn(xy) if self.frame.turn else xy

    @property
    def points(self) -> Array:
        return self._turned(self.document.data.points)

    @property
    def query(self) -> Array | None:
        shown = self.document.query and self.document.mode not in self.document.views
        return self._turned(np.array(self.document.query)) if shown else None

    @property
    def axes(self) -> tuple[str, ...]:
        return ("z₁ (rotated frame)", "z₂") if self.frame.turn else self.document.data.features

    def _mask(self, mask: Array | None) -> Array:
        # While a gesture runs ahead of the computation, the frame may be about fewer or more points.
        full = np.ones(len(self.document.data), bool)
        if mask is not None and len(mask) <= len(full):
            full[: len(mask)] = mask
        return full

    def presences(self) -> Array:
        """Each point's `Presence.value`."""
        return 1 + self._mask(self.frame.alive) * (1 + self._mask(self.frame.focus).view(np.int8))

    def groups(self) -> Iterator[tuple[Presence, int, Array]]:
        """Points by presence and style."""
        points, labels, presences = self.points, self.document.data.labels, self.presences()
        for presence in Presence:
            present = presences == presence.value
            for label, style in enumerate(self.document.styles if present.any() else ()):
                if len(rows := np.flatnonzero(present & (labels == label))):
                    yield presence, style, points.take(rows, axis=0)

    def numbered(self, extent: Extent) -> Array:
        """The rows in view, unless there are too many for their numbers to be read."""
        rows = np.flatnonzero(inside(self.points, extent))
        return rows if len(rows) <= MOST_NUMBERED else rows[:0]

    def legend(self, rejections: Iterable[str] = ()) -> list[Swatch]:
        """Everything but the classes. `rejections` are those of "tie" and "far" that are in the picture."""
        backdrop = self.frame.backdrop
        present = {key: getattr(backdrop, key) is not None for key in ("former", "truth", "shades", "rival")}
        presences = self.presences()
        present |= {key: (presences == presence.value).any() for key, presence in PRESENCES.items()}
        present["faded"] &= (presences == Presence.SOLID.value).any()
        present["query"] = self.query is not None
        keys = {*rejections, *(key for key, is_there in present.items() if is_there)}
        return [*(Swatch(name, key) for key, name in FEATURES.items() if key in keys), *legend_of(self.frame.marks)]


def legend_of(marks: Iterable[Mark]) -> list[Swatch]:
    return list({mark.name: Swatch(mark.name, mark=mark) for mark in marks if mark.name and mark.xy.size}.values())


def point_radius(count: int, width: float, height: float) -> float:
    """In screen pixels, as is the plane's size. More points, or less room, make them smaller."""
    shrinking = min(1, width / 560, height / 400) ** 0.5
    return float(np.clip(round(2 * 4.6 * (200 / max(count, 1)) ** 0.2) / 2, 1.5, 6)) * shrinking


def dots_look(mark: Dots, theme: Theme, styles: tuple[int, ...]) -> tuple[Array, str]:
    """The outline and the colour of a symbol."""
    if mark.of_class is not None:
        return SHAPES[styles[mark.of_class]], theme.classes[styles[mark.of_class]]
    return {"cross": CROSS, "fold": FOLD}.get(mark.shape, DISC), theme.roles[mark.role]


def dashes_of(mark: Lines, theme: Theme) -> tuple[float, ...]:
    """On and off lengths in line widths."""
    return theme.dashes.get(mark.role, (3.5, 2.5) if mark.dashed else ())


def is_underlay(mark: Mark) -> bool:
    """Whether it goes beneath the points."""
    return isinstance(mark, Areas) or (isinstance(mark, Lines) and mark.role in (Role.CONTEXT, Role.PRUNED))
