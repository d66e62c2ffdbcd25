"""What a diagram is drawn with. Lengths are in ems, y runs downwards, and all text is one em high."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.arrays import Array

from ..theme import Theme

BASELINE = 0.36
"""How far below the middle of a line of text its letters stand."""


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left <= self.width and 0 <= y - self.top <= self.height


class Tile(NamedTuple):
    """A rectangle. An empty colour is left out."""

    rect: Rect
    fill: str
    edge: str = ""
    weight: float = 0.0
    rounding: float = 0.0


class Branch(NamedTuple):
    """Straight down from the start to the height `bend`, and from there in an S to the end."""

    start: tuple[float, float]
    bend: float
    end: tuple[float, float]
    colour: str
    weight: float

    @property
    def curve(self) -> list[tuple[float, float]]:
        """The S, as the four points of a cubic Bézier curve."""
        x, (end_x, end_y) = self.start[0], self.end
        halfway = (self.bend + end_y) / 2
        return [(x, self.bend), (x, halfway), (end_x, halfway), self.end]


class Marker(NamedTuple):
    """One of the theme's outlines, whose own y runs upwards."""

    x: float
    y: float
    outline: Array
    radius: float
    fill: str

    @property
    def corners(self) -> Array:
        return self.outline * (self.radius, -self.radius) + (self.x, self.y)


class Words(NamedTuple):
    """Placed by the left end of the baseline."""

    x: float
    y: float
    text: str
    colour: str
    is_bold: bool = False


Shape = Tile | Branch | Marker | Words


@dataclass(frozen=True)
class Medium:
    """What a layout needs to know of its renderer."""

    theme: Theme
    styles: tuple[int, ...]
    width_of: Callable[[str, bool], float]
    """Of plain or bold text."""

    def words(self, x: float, y: float, text: str, colour: str, share: float = 0, is_bold: bool = False) -> Words:
        """Text that is level with y, and has `share` of its width to the left of x."""
        return Words(x - share * self.width_of(text, is_bold), y + BASELINE, text, colour, is_bold)
