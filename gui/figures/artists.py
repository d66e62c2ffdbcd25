"""Marks, points, regions and legend entries as matplotlib artists. Sizes are screen pixels times `unit`, in points."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from algorithms.arrays import Array
from algorithms.data.dataset import Dataset
from algorithms.maps.painting import ShareMap
from algorithms.narration.frame import SHADES, Areas, Backdrop, Dots, Labels, Lines, Mark, Role, Texts
from algorithms.stage import TIE, TOO_FAR
from algorithms.work import Progress, Work

from .outlines import Tracer
from .scene import PRESENCES, Presence, Swatch, colour_of, dashes_of, dots_look, is_underlay, line_look, share_strengths
from .theme import AREA_OPACITY, DEPTH_OPACITIES, DISC, FADED_OPACITY, QUERY, Theme, mixed

SMALL = 0.85
HATCHES = {"tie": "//////", "far": "....", "rival": "xxxxx"}
REJECTIONS = {TIE: "tie", TOO_FAR: "far"}
REGIONS, UNDERLAY, POINTS, OVERLAY, QUERY_LAYER = range(1, 6)
Handle = Artist | tuple[Artist, ...]
"""What a legend shows beside a name. Several stand side by side."""


@dataclass(frozen=True)
class Pen:
    theme: Theme
    unit: float
    styles: tuple[int, ...]
    least_size: float = 0
    """No text is smaller, in points."""

    @property
    def font_size(self) -> float:
        return 14 * self.unit

    def text_size(self, relative: float) -> float:
        return max(relative * self.font_size, self.least_size)

    @property
    def small(self) -> float:
        """The size of ticks, legends, tables and diagrams."""
        return self.text_size(SMALL)

    def _symbols(self, xy: Array, outline: Array, radius: float, **look: Any) -> Line2D:
        marker = "o" if outline is DISC else Path(np.vstack([outline, outline[:1]]), closed=True)
        size = 2 * radius * self.unit * np.abs(outline).max()
        return Line2D(*xy.reshape(-1, 2).T, linestyle="none", marker=marker, markersize=size, snap=False, **look)

    def points(self, xy: Array, style: int, presence: Presence, radius: float, opacity: float = 1) -> Line2D:
        colour, edge = self.theme.classes[style], self.theme.point_edge(style)
        inner, outer = {Presence.GHOST: (0, 0.55), Presence.FADED: (FADED_OPACITY, 0.36)}.get(presence, (1, 1))
        look: dict[str, Any] = {
            "markerfacecolor": to_rgba(colour, inner * opacity) if inner else "none",
            "markeredgecolor": to_rgba(edge, outer * opacity),
        }
        return self._symbols(
            xy, self.theme.shapes[style], radius, markeredgewidth=0.17 * radius * self.unit, zorder=POINTS, **look
        )

    def query(self, xy: Array) -> Line2D:
        look = {"markerfacecolor": self.theme.ink, "markeredgecolor": self.theme.paper}
        return self._symbols(xy, QUERY, 11, markeredgewidth=self.unit, zorder=QUERY_LAYER, **look)

    def text(self, xy: Array, text: str, size: float = 1.0) -> Text:
        return Text(
            xy[0], xy[1], f" {text}", color=self.theme.ink, size=self.text_size(size), va="bottom", zorder=QUERY_LAYER
        )

    def _stroke(self, mark: Lines) -> dict[str, Any]:
        dashes = dashes_of(mark, self.theme)
        colour, opacity, width = line_look(mark, self.theme, self.styles)
        style = (0, dashes) if dashes else "-"
        return {"color": to_rgba(colour, opacity), "linewidth": width * self.unit, "linestyle": style}

    def mark(self, mark: Mark, radius: float) -> list[Artist]:
        colour, layer = colour_of(mark, self.theme, self.styles), UNDERLAY if is_underlay(mark) else OVERLAY
        if not mark.xy.size:
            return []
        if isinstance(mark, Labels):
            lettering: dict[str, Any] = {"size": self.text_size(mark.size), "ha": mark.align, "va": "center_baseline"}
            labels = zip(mark.xy, mark.texts, strict=True)
            return [Text(x, y, text, color=colour, zorder=QUERY_LAYER, **lettering) for (x, y), text in labels]
        if isinstance(mark, Texts):
            return [self.text(xy, f" {text}", mark.size) for xy, text in zip(mark.xy, mark.texts, strict=True)]
        if isinstance(mark, Dots):
            outline, colour = dots_look(mark, self.theme, self.styles)
            look: dict[str, Any] = {"markerfacecolor": colour, "markeredgewidth": 0}
            if mark.shape in ("ring", "diamond"):
                weight = 0.55 if self.theme.dashes and mark.role is Role.ACTIVE else 0.3
                look = {
                    "markerfacecolor": "none",
                    "markeredgecolor": colour,
                    "markeredgewidth": weight * radius * self.unit,
                }
            elif mark.of_class is not None:
                look |= {"markeredgecolor": mixed(colour, self.theme.ink, 0.4), "markeredgewidth": 0.6 * self.unit}
            return [self._symbols(mark.xy, outline, radius * mark.size, zorder=layer, **look)]
        shapes = list(mark.xy.reshape(-1, *mark.xy.shape[-2:]))
        if isinstance(mark, Lines):
            return [LineCollection(shapes, zorder=layer, joinstyle="round", **self._stroke(mark))]
        return [PolyCollection(shapes, facecolor=to_rgba(colour, AREA_OPACITY), linewidth=0, zorder=layer)]

    def _hatched(self, key: str) -> dict[str, Any]:
        colour = self.theme.roles[Role.WRONG] if key == "rival" else self.theme.hatch
        return {"facecolor": "none", "edgecolor": colour, "hatch": HATCHES[key], "linewidth": 0}

    def _boundary(self, key: str) -> dict[str, Any]:
        theme = self.theme
        colour, width = {"former": (theme.former, 0.9), "classes": (theme.boundary, 1.1), "truth": (theme.ink, 2.4)}[
            key
        ]
        return {"color": colour, "linewidth": width * self.unit}

    def backdrop(self, backdrop: Backdrop, tracer: Tracer, shares: ShareMap | None = None) -> Work[list[Artist]]:
        artists: list[Artist] = []

        def add(path: Path, **look: Any) -> None:
            artists.append(PathPatch(path, zorder=REGIONS, joinstyle="round", snap=False, **look))

        if backdrop.shades:
            for level, path in (yield from tracer.outlines(backdrop.shades)).items():
                add(path, color=self.theme.shade(level), linewidth=self.unit)
        if backdrop.classes:
            for label, path in (yield from tracer.outlines(backdrop.classes)).items():
                if label < 0:
                    add(path, **self._hatched(REJECTIONS[label]))
                elif shares:
                    percentages = np.where(
                        (yield from tracer.map(backdrop.classes)) == label, (yield from tracer.map(shares)), -1
                    )
                    # Each level lies on top of the lower ones, so that no seams open between them.
                    for level in np.flatnonzero(np.bincount(percentages.ravel() + 1)[1:]).tolist():
                        yield Progress()
                        colour = self.theme.share(self.styles[label], share_strengths(shares)[level])
                        add(tracer.trace(percentages >= level), facecolor=colour, linewidth=0)
                elif not backdrop.shades:
                    add(path, facecolor=self.theme.region(self.styles[label]), linewidth=0)
        if backdrop.classes and backdrop.rival:
            differs = (yield from tracer.map(backdrop.classes)) != (yield from tracer.map(backdrop.rival))
            add(tracer.trace(differs), **self._hatched("rival"))
        for key in ("former", "classes", "truth"):
            if regions := getattr(backdrop, key):
                # Every edge has two sides, so one region's outline can be left out.
                for path in list((yield from tracer.outlines(regions)).values())[:-1]:
                    add(path, fill=False, **self._boundary(key))
        return artists

    def class_entries(self, data: Dataset) -> list[tuple[str, Handle]]:
        """For a legend. A class with no points has none."""
        return [
            (name, self.points(np.zeros(2), style, Presence.SOLID, 4.5))
            for name, style, count in zip(data.classes, self.styles, data.counts, strict=True)
            if count
        ]

    def entries(self, swatches: Iterable[Swatch]) -> list[tuple[str, Handle]]:
        return [(swatch.name, self.swatch(swatch)) for swatch in swatches]

    def swatch(self, swatch: Swatch) -> Handle:
        origin, mark = np.zeros(2), swatch.mark
        if isinstance(mark, Lines):
            return Line2D([], [], **self._stroke(mark))
        if isinstance(mark, Areas):
            colour = self.theme.roles[mark.role]
            return Patch(facecolor=to_rgba(colour, 2 * AREA_OPACITY), linewidth=0)
        if isinstance(mark, Dots):
            return self.mark(mark, 5.5 / max(mark.size, 1.2))[0]
        if swatch.key in HATCHES:
            return Patch(**self._hatched(swatch.key))
        if swatch.key == "shades":
            return tuple(Patch(facecolor=self.theme.shade(level), linewidth=0) for level in range(SHADES))
        if swatch.key == "shares":
            return tuple(Patch(facecolor=self.theme.share(self.styles[0], at / 5), linewidth=0) for at in range(6))
        if swatch.key == "far-off":
            return self.points(origin, self.styles[0], Presence.SOLID, 4.5, DEPTH_OPACITIES[-1])
        if swatch.key == "query":
            star = self.query(origin)
            star.set_markersize(16 * self.unit)
            return star
        if swatch.key in PRESENCES:
            return self.points(origin, self.styles[0], PRESENCES[swatch.key], 4.5)
        return Line2D([], [], **self._boundary(swatch.key))
