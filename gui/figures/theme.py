"""Colours, shapes and line weights, for the screen and for print."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from algorithms.arrays import Array
from algorithms.narration.frame import SHADES, Role

# The first eight are from the colour-blind-safe sets of Okabe and Ito and of Paul Tol. Shapes carry the rest.
_ON_LIGHT = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#44aa99",
    "#6b4c2a", "#aa4499", "#117733", "#cc6677", "#5f6b7a", "#c2b000", "#7f7fd5", "#8c2d04", "#00505c", "#b08968",
)  # fmt: skip
_ON_DARK = (
    "#4aa8e8", "#f0b030", "#2cc79a", "#e596c2", "#a5dcfa", "#f47d35", "#9386e8", "#bdbd55", "#d4608f", "#76d3c4",
    "#b98f5e", "#d277c3", "#4fb068", "#ec909e", "#a3afbe", "#f0e442", "#bcbcff", "#d9683c", "#3a9eae", "#e0bfa3",
)  # fmt: skip


def _star(points: int, inner: float, turn: float = 0.0, size: float = 1.0) -> Array:
    angles = np.pi / 2 + np.radians(turn) + np.arange(2 * points) * np.pi / points
    radii = size * np.tile([1, inner], points)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _polygon(sides: int, turn: float = 0.0, size: float = 1.0) -> Array:
    return _star(sides, 1, turn, size)[::2]


def _spokes(count: int, turn: float = 0.0, width: float = 0.4, length: float = 1.2) -> Array:
    arm = np.array([(width, width / np.tan(np.pi / count)), (width, length), (-width, length)]) @ (1, 1j)
    corners = (arm * np.exp(1j * (np.radians(turn) + 2 * np.pi * np.arange(count) / count))[:, None]).ravel()
    return np.column_stack([corners.real, corners.imag])


_HOURGLASS = np.array([(-1, -1), (1, -1), (0.25, 0), (1, 1), (-1, 1), (-0.25, 0)], float)
_BAR = np.array([(-1.3, -0.5), (1.3, -0.5), (1.3, 0.5), (-1.3, 0.5)])
DISC = _polygon(24)
SHAPES = (
    DISC,
    _polygon(3, size=1.35),
    _polygon(4, 45, 1.25),
    _polygon(4, size=1.3),
    _polygon(3, 180, 1.35),
    _spokes(4),
    _spokes(4, 45),
    _star(5, 0.48, size=1.45),
    _polygon(3, 90, 1.35),
    _polygon(3, 270, 1.35),
    _HOURGLASS,
    _BAR,
    _star(4, 0.38, size=1.5),
    _spokes(3, 180),
    _HOURGLASS[:, ::-1],
    _BAR[:, ::-1],
    _polygon(24, size=1.25)[np.r_[18:24, 0:7]] - (0, 0.5),
    np.array([(-1.2, -1), (0, -0.2), (1.2, -1), (0, 1.3)]),
    _spokes(3),
    _star(6, 0.55, size=1.35),
)
"""Outlines round the origin, of about the same weight as a disc of radius 1."""
CROSS = _spokes(4, 45, width=0.17, length=1.1)
BOX = _polygon(4, 45, 1.35)
DIAMOND = _polygon(4, size=1.25)
QUERY = _star(4, 0.42, size=1.0)

LINE_WIDTHS = dict.fromkeys(Role, 1.6) | {Role.CONTEXT: 0.9, Role.PRUNED: 1.0, Role.ACTIVE: 2.0, Role.BEST: 2.2}
AREA_OPACITY = 0.13
FADED_OPACITY = 0.22
DEPTH_OPACITIES = (1.0, 0.8, 0.6, 0.44, 0.3)
"""From on the slice to far from it."""


@lru_cache(maxsize=4096)
def mixed(colour: str, other: str, share: float) -> str:
    """`share` of the first colour, and the rest of the other."""
    first, second = (np.array(list(bytes.fromhex(each[1:])), float) for each in (colour, other))
    return "#" + bytes((share * first + (1 - share) * second).round().astype(np.uint8)).hex()


@dataclass(frozen=True, eq=False)
class Theme:
    paper: str
    surface: str
    ink: str
    accent: str
    classes: tuple[str, ...]
    roles: dict[Role, str]
    tint: float
    dashes: dict[Role, tuple[float, ...]]
    """Tells roles apart where colour cannot."""
    shapes: tuple[Array, ...] = SHAPES
    is_for_a_hall: bool = False
    """A projector washes out what is pale, and distance hides what is thin."""

    @property
    def muted(self) -> str:
        return mixed(self.ink, self.paper, 0.8 if self.is_for_a_hall else 0.68)

    @property
    def rule(self) -> str:
        return mixed(self.ink, self.paper, 0.18)

    @property
    def hatch(self) -> str:
        return mixed(self.ink, self.paper, 0.55 if self.is_for_a_hall else 0.42)

    @property
    def boundary(self) -> str:
        return mixed(self.ink, self.paper, 0.9 if self.is_for_a_hall else 0.55)

    @property
    def former(self) -> str:
        return mixed(self.ink, self.paper, 0.45 if self.is_for_a_hall else 0.3)

    def region(self, style: int) -> str:
        return mixed(self.classes[style], self.paper, self.tint)

    def share(self, style: int, strength: float) -> str:
        """From 0, for a vote that is only just won, to 1 for a unanimous one."""
        return mixed(self.classes[style], self.paper, 0.03 + 0.36 * strength)

    def point_edge(self, style: int) -> str:
        """Greys need a dark edge to be seen at all."""
        return mixed(self.classes[style], self.ink, 0.25 if self.dashes else 0.45 if self.is_for_a_hall else 0.6)

    def shade(self, level: int) -> str:
        return mixed(self.roles[Role.REFERENCE], self.paper, 0.5 * level / (SHADES - 1))


@cache
def for_a_hall(theme: Theme) -> Theme:
    quiet = {role: mixed(theme.roles[role], theme.ink, 0.65) for role in (Role.CONTEXT, Role.PRUNED)}
    return replace(theme, roles=theme.roles | quiet, tint=theme.tint + 0.06, is_for_a_hall=True)


def _roles(*colours: str) -> dict[Role, str]:
    order = (Role.PLAIN, Role.CONTEXT, Role.ACTIVE, Role.CANDIDATE, Role.BEST, Role.PRUNED, Role.WRONG, Role.REFERENCE)
    return dict(zip(order, colours, strict=True))


LIGHT = Theme(
    paper="#ffffff",
    surface="#f3f5f8",
    ink="#1b2230",
    accent="#1f66d0",
    classes=_ON_LIGHT,
    roles=_roles("#1b2230", "#9aa4b2", "#d6128c", "#24408e", "#0b8a3e", "#6f7885", "#d92b1c", "#7b45d6"),
    tint=0.2,
    dashes={},
)
DARK = Theme(
    paper="#14181f",
    surface="#1e242e",
    ink="#e8ecf2",
    accent="#4d8ff0",
    classes=_ON_DARK,
    roles=_roles("#e8ecf2", "#66717f", "#ff5fbf", "#c4e6ff", "#4fe08a", "#939daa", "#ff6b5e", "#ab7fff"),
    tint=0.22,
    dashes={},
)
PRINT = replace(LIGHT, ink="#111111")
GREYSCALE = replace(
    PRINT,
    classes=("#111111", "#a6a6a6", "#666666", "#cccccc", "#3c3c3c") * 4,
    roles=_roles("#111111", "#a8a8a8", "#000000", "#444444", "#000000", "#808080", "#222222", "#666666"),
    dashes={Role.BEST: (6, 1.2, 1, 1.2), Role.WRONG: (1, 1.2), Role.REFERENCE: (2.5, 1.2)},
)
