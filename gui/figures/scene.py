"""A frame together with the points that it is about: everything that a renderer needs for the plane."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array
from algorithms.data.dataset import Dataset
from algorithms.data.slice import Slice
from algorithms.geometry import Extent, Scale, inside
from algorithms.maps.asking import LEVELS
from algorithms.maps.painting import ClassMap, ShareMap
from algorithms.narration.frame import Areas, Backdrop, Dots, Frame, Lines, Mark, Role
from algorithms.neighbours.knn import NeighbourVote
from algorithms.neighbours.metrics import EUCLIDEAN, METRICS
from algorithms.stage import Predictor
from algorithms.words import figure, place

from ..document.model import Document
from .findings import TOO_MANY, Cells
from .graph_paper import grid_lines, grid_steps
from .theme import BOX, CROSS, DEPTH_OPACITIES, DIAMOND, DISC, LINE_WIDTHS, Theme, mixed

MOST_NUMBERED = 300
FEW_MISTAKES = 40
"""More, as in a tree that has hardly begun, are marked faintly so as not to hide the step."""


class GridLines(Lines):
    """They are fainter than any step's own."""


class CellEdges(Lines):
    """They are fainter than a boundary."""


class InsetOutline(Lines):
    """It is as thin as the frame of the inset."""


class Mistakes(Dots):
    """Boxes, since rings and crosses belong to the steps."""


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
    "rival": "disagrees",
}


@lru_cache(maxsize=1)
def _spread(data: Dataset, standardise: bool) -> Array | float:
    return Scale.standardising(data.points).spread if standardise else 1.0


@lru_cache(maxsize=1)
def depths_of(data: Dataset, plane: Slice, standardise: bool) -> Array:
    """How far each point is from the slice, as an index into DEPTH_OPACITIES.

    Among many features every point is far from it, so distances are judged beside those of the nearest few.
    """
    offsets = plane.offsets(data.points) / _spread(data, standardise)
    squares = np.einsum("pf,pf->p", offsets, offsets)
    near, middle, farthest = np.quantile(squares, (0.05, 0.5, 1))
    if farthest <= 1e-24 * np.vdot(data.points[0], data.points[0]):  # only rounding is off the slice
        return np.zeros(len(data), np.intp)
    usual = middle - near if middle - near > 1e-12 * farthest else farthest - near or 1
    return np.searchsorted((0.15, 0.45, 0.9, 1.6), (squares - near) / usual)


def least_share(shares: ShareMap) -> int:
    """The smallest percentage with which a class can lead."""
    return LEVELS // max(int(np.count_nonzero(shares.predictor.training.data.counts)), 2)


def share_strengths(shares: ShareMap) -> Array:
    """For each percentage, its place on the colour scale from 0 to 1."""
    return np.interp(np.arange(LEVELS + 1), (least_share(shares), LEVELS), (0, 1))


@dataclass(frozen=True, eq=False)
class Scene:
    document: Document
    frame: Frame
    wrong: Array | None = None
    """What `findings.mistakes_of` gives for `judged`, once it is known."""
    edges: Array | None = None
    """What `cells` gives, once it is known."""

    def _turned(self, xy: Array) -> Array:
        return self.frame.turn(xy) if self.frame.turn else xy

    @cached_property
    def points(self) -> Array:
        return self._turned(self.document.places)

    @property
    def query(self) -> Array | None:
        document = self.document
        if document.query is None or (document.mode in document.views and self.frame.query is None):
            return self.frame.query
        return self._turned(document.plane.project(np.array(document.query)))

    @property
    def axes(self) -> tuple[str, ...]:
        return ("z₁ (rotated frame)", "z₂") if self.frame.turn else self.document.plane.names

    @property
    def is_line(self) -> bool:
        return len(self.document.data.features) == 1

    @property
    def backdrop(self) -> Backdrop:
        backdrop = self.frame.backdrop
        return backdrop if self.document.overlays.regions else replace(backdrop, classes=None, former=None, rival=None)

    @property
    def shares(self) -> ShareMap | None:
        """What shades the regions, in place of their flat colours."""
        regions = self.backdrop.classes
        is_shaded = self.document.overlays.shares and not self.backdrop.shades
        return ShareMap(regions.predictor, regions.plane) if is_shaded and isinstance(regions, ClassMap) else None

    @property
    def _predictor(self) -> Predictor | None:
        regions = self.frame.backdrop.classes
        return regions.predictor if isinstance(regions, ClassMap) else None

    @property
    def judged(self) -> Predictor | None:
        """Whose mistakes are marked: the model whose regions this step has."""
        return self._predictor if self.document.marks_mistakes else None

    @property
    def cells(self) -> Cells | None:
        """Of the points that are alive, under the metric of the regions."""
        document, predictor = self.document, self._predictor
        if not document.overlays.voronoi or self.frame.turn or (alive := self._mask(self.frame.alive)).sum() < 2:
            return None
        metric = predictor.rule.metric if isinstance(predictor, NeighbourVote) else EUCLIDEAN
        if predictor is None:
            metric = METRICS[getattr(document.pipeline[-1], "metric", "euclidean")]
        return Cells(document.data, alive.tobytes(), document.standardise, metric, document.plane)

    def grid_steps(self, extent: Extent) -> tuple[float, float] | None:
        return grid_steps(extent, self.is_line) if self.document.overlays.grid and not self.frame.turn else None

    def ruling(self, extent: Extent, steps: tuple[float, float] | None) -> list[Mark]:
        """The grid, and the line on which points of one feature stand."""
        marks: list[Mark] = [GridLines(grid_lines(extent, steps, self.is_line), Role.CONTEXT)] if steps else []
        return marks + [CellEdges(np.array([(extent[0], 0), (extent[1], 0)]), Role.CONTEXT)] * self.is_line

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """The overlays, and then the step's own."""
        marks: list[Mark] = []
        if self.edges is not None:
            marks.append(CellEdges(self.edges, Role.CONTEXT, name="Voronoi cells"))
        if self.wrong is not None:
            wrong = self.points[self._mask(self.wrong, False)]
            marks.append(Mistakes(wrong, Role.WRONG, shape="ring", size=1.75, name="mistake"))
        return (*marks, *self.frame.marks)

    def _mask(self, mask: Array | None, otherwise: bool = True) -> Array:
        # While a gesture runs ahead of the computation, the frame may be about fewer or more points.
        full = np.full(len(self.document.data), otherwise)
        if mask is not None and len(mask) <= len(full):
            full[: len(mask)] = mask
        return full

    @cached_property
    def presences(self) -> Array:
        """Each point's `Presence.value`."""
        return 1 + self._mask(self.frame.alive) * (1 + self._mask(self.frame.focus).view(np.int8))

    def depths(self) -> Array:
        data, plane = self.document.data, self.document.plane
        if plane.is_everything or not len(data):
            return np.zeros(len(data), np.uint8)
        return depths_of(data, plane, self.document.standardise)

    def groups(self) -> Iterator[tuple[Presence, int, float, Array]]:
        """Points by presence, style and opacity, with those far from the slice first."""
        labels, presences, depths = self.document.data.labels, self.presences, self.depths()
        # A far point must not look like one that the step has set aside, nor vanish on a strong shade.
        power = 0.4 if self.shares or (presences == Presence.FADED.value).any() else 1
        for presence in Presence:
            for depth in range(int(depths.max(initial=0)), -1, -1):
                present = (presences == presence.value) & (depths == depth)
                for label, style in enumerate(self.document.styles if present.any() else ()):
                    if len(rows := np.flatnonzero(present & (labels == label))):
                        yield presence, style, DEPTH_OPACITIES[depth] ** power, self.points.take(rows, axis=0)

    def about(self, row: int) -> str:
        """A point in words: where it is, or how far off the slice."""
        document, data = self.document, self.document.data
        name, point = f"point {row} ({data.classes[data.labels[row]]})", data.points[row]
        if document.plane.is_everything:
            return f"{name} at {place(point)}"
        offset = document.plane.offsets(point) / _spread(data, document.standardise)
        distance = figure(round(float(np.linalg.norm(offset)), 9), 3) + " z" * document.standardise
        return f"{name} at {place(document.places[row])}, {distance} off the slice"

    def numbered(self, extent: Extent) -> Array:
        """The rows in view, unless there are too many for their numbers to be read."""
        rows = np.flatnonzero(inside(self.points, extent))
        return rows if len(rows) <= MOST_NUMBERED else rows[:0]

    def legend(self, rejections: Iterable[str] = ()) -> list[Swatch]:
        """Everything but the classes. `rejections` are those of "tie" and "far" that are in the picture."""
        keys, others = self._legend
        keys = keys.union(rejections)
        return [Swatch(name, key) for key, name in FEATURES.items() if key in keys] + others

    @cached_property
    def _legend(self) -> tuple[set[str], list[Swatch]]:
        """The keys of the plane's own features, and the other entries."""
        backdrop = self.backdrop
        present = {key: getattr(backdrop, key) is not None for key in ("former", "truth", "rival")}
        presences = self.presences
        present |= {key: (presences == presence.value).any() for key, presence in PRESENCES.items()}
        present["faded"] &= (presences == Presence.SOLID.value).any()
        present["query"] = self.query is not None
        swatches = []
        if backdrop.shades:
            swatches.append(Swatch(self.frame.shading, "shades"))
        if self.depths().any():
            swatches.append(
                Swatch(f"far from the slice through the {'query' if self.document.query else 'mean'}", "far-off")
            )
        if shares := self.shares:
            swatches.append(Swatch(f"share of the vote, {least_share(shares)}% to 100%", "shares"))
        if self.edges is TOO_MANY:
            swatches.append(Swatch("Voronoi cells: too many, zoom in", mark=CellEdges(TOO_MANY, Role.CONTEXT)))
        return {key for key, is_there in present.items() if is_there}, swatches + legend_of(self.marks)


def legend_of(marks: Iterable[Mark]) -> list[Swatch]:
    return list({mark.name: Swatch(mark.name, mark=mark) for mark in marks if mark.name and mark.xy.size}.values())


def point_radius(count: int, width: float, height: float) -> float:
    """In screen pixels, as is the plane's size. More points, or less room, make them smaller."""
    shrinking = min(1, width / 560, height / 400) ** 0.5
    return float(np.clip(round(2 * 4.6 * (200 / max(count, 1)) ** 0.2) / 2, 1.5, 6)) * shrinking


def dots_look(mark: Dots, theme: Theme, styles: tuple[int, ...]) -> tuple[Array, str]:
    """The outline and the colour of a symbol."""
    if mark.of_class is not None:
        return theme.shapes[styles[mark.of_class]], theme.classes[styles[mark.of_class]]
    if isinstance(mark, Mistakes):
        return BOX, mixed(theme.roles[mark.role], theme.paper, 1 if mark.xy.size <= 2 * FEW_MISTAKES else 0.45)
    return {"cross": CROSS, "diamond": DIAMOND}.get(mark.shape, DISC), theme.roles[mark.role]


def colour_of(mark: Mark, theme: Theme, styles: tuple[int, ...]) -> str:
    return theme.roles[mark.role] if mark.of_class is None else theme.classes[styles[mark.of_class]]


def line_look(mark: Lines, theme: Theme, styles: tuple[int, ...]) -> tuple[str, float, float]:
    """The colour, the opacity and the width."""
    if isinstance(mark, InsetOutline):
        return theme.ink, 0.85, 1.0
    if isinstance(mark, GridLines | CellEdges):
        opacity = 0.12 if isinstance(mark, GridLines) else 0.4
        return theme.ink, opacity * (1.6 if theme.is_for_a_hall else 1), 1.1 if theme.is_for_a_hall else 0.8
    return colour_of(mark, theme, styles), 1.0, LINE_WIDTHS[mark.role] + 0.6 * theme.is_for_a_hall


def dashes_of(mark: Lines, theme: Theme) -> tuple[float, ...]:
    """On and off lengths in line widths."""
    return theme.dashes.get(mark.role, (3.5, 2.5) if mark.dashed else ())


def is_underlay(mark: Mark) -> bool:
    """Whether it goes beneath the points."""
    return isinstance(mark, Areas) or (isinstance(mark, Lines) and mark.role in (Role.CONTEXT, Role.PRUNED))
