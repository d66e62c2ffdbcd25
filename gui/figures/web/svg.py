"""The artists that a Pen makes, as SVG. A point of theirs is a pixel here."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from algorithms.arrays import Array
from algorithms.geometry import Extent, inside

from ..lettering import HALO, to_pixels
from .markup import Markup, around, element, joined

OVERHANG = 20
"""Whatever lies this many pixels out of view is cut off, since browsers lose precision far away."""
CROWD = 3_000
"""Of more symbols than this, one is drawn for each square of two pixels."""
HATCH_TILES = {"/": "M-1 1l2-2M0 8l8-8M7 9l2-2", ".": "M3.6 4h.8", "x": "M0 0l8 8M0 8l8-8"}
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
COMMANDS = {
    Path.MOVETO: "M{} {}",
    Path.LINETO: " {} {}",
    Path.CLOSEPOLY: "z{!s:.0}{!s:.0}",
    Path.STOP: "{!s:.0}{!s:.0}",
}


def outline_of(corners: Array, digits: int = 1) -> str:
    return " ".join(map(str, corners.round(digits).ravel().tolist()))


def _commands(corners: Array, codes: Any) -> str:
    return "".join(map(COMMANDS.__getitem__, codes.tolist())).format(*corners.round(1).ravel().tolist())


def _paint(kind: str, colour: Any) -> dict[str, object]:
    opacity = float(to_rgba(colour)[3])
    return {kind: to_hex(colour) if opacity else "none", f"{kind}_opacity": opacity if 0 < opacity < 1 else None}


def _stroke(colour: Any, width: float) -> dict[str, object]:
    return _paint("stroke", colour) | {"stroke_width": float(width)} if width else {}


def symbol(line: Line2D, **place: object) -> str:
    """A line's marker, round the origin."""
    marker, radius = line.get_marker(), float(line.get_markersize()) / 2
    look = _paint("fill", line.get_markerfacecolor()) | _stroke(line.get_markeredgecolor(), line.get_markeredgewidth())
    if not isinstance(marker, Path):
        return element("circle", "", r=radius, **look, **place)
    corners = np.asarray(marker.vertices)[:-1] * (1, -1)
    return element("polygon", "", points=outline_of(corners * radius / np.abs(corners).max(), 2), **look, **place)


def patch(look: Patch, commands: str) -> Markup:
    """The page's script gives a pattern to the shape that follows it."""
    pattern = ""
    if hatch := look.get_hatch():
        tile = element(
            "path", "", d=HATCH_TILES[hatch[0]], **_stroke(look.get_edgecolor(), 0.9 if hatch[0] == "." else 0.6)
        )
        pattern = joined("pattern", [tile], width=8, height=8, patternUnits="userSpaceOnUse")
    paint = _paint("fill", look.get_facecolor()) | _stroke(look.get_edgecolor(), look.get_linewidth())
    return [pattern, *around("g", [element("path", d=commands)], **paint)]


@dataclass(frozen=True)
class Lens:
    """A part of the plane in a box of pixels."""

    extent: Extent
    width: float
    height: float

    @property
    def size(self) -> Array:
        return np.array([self.width, self.height])

    def pixels(self, xy: Any) -> Array:
        return to_pixels(np.asarray(xy, float), self.extent, self.size)

    @property
    def _bounds(self) -> tuple[float, float, float, float]:
        return -OVERHANG, -OVERHANG, self.width + OVERHANG, self.height + OVERHANG

    def _is_near(self, pixels: Array) -> Array:
        return inside(pixels, (-OVERHANG, self.width + OVERHANG, -OVERHANG, self.height + OVERHANG))

    def window(self, pieces: Iterable[str], left: float, top: float) -> Markup:
        """Clips the pieces to the box."""
        return around("svg", pieces, x=left, y=top, width=self.width, height=self.height)

    def draw(self, artists: Iterable[Artist]) -> Markup:
        return [piece for artist in sorted(artists, key=Artist.get_zorder) for piece in self._artist(artist)]

    def _artist(self, artist: Artist) -> Markup:
        match artist:
            case Line2D():
                return self._symbols(artist)
            case LineCollection():
                return self._lines(artist)
            case PolyCollection():
                return self._areas(artist)
            case PathPatch():
                path = artist.get_path()
                return patch(artist, _commands(self.pixels(path.vertices), path.codes)) if len(path) else []
            case Text():
                return [self._text(artist)]
        raise TypeError(f"a page cannot show a {type(artist).__name__}")

    def _symbols(self, line: Line2D) -> Markup:
        """The page's script puts a marker on every corner of the polyline that follows it."""
        pixels = self.pixels(np.column_stack(line.get_data()))
        pixels = pixels[self._is_near(pixels)]
        if len(pixels) > CROWD:
            pixels = pixels[np.unique((pixels // 2) @ (1, 1e4), return_index=True)[1]]
        if len(pixels) < 2:
            return [symbol(line, transform=f"translate({outline_of(place)})") for place in pixels]
        marker = joined("marker", [symbol(line)], markerUnits="userSpaceOnUse", overflow="visible")
        return [marker, element("polyline", points=outline_of(pixels), fill="none")]

    def _lines(self, lines: Any) -> Markup:
        whole = Path.make_compound_path(*lines.get_paths())
        path = Path(self.pixels(whole.vertices), whole.codes).cleaned(
            remove_nans=True, clip=self._bounds, simplify=True
        )
        dashes = lines.get_linestyle()[0][1]
        look = _stroke(lines.get_edgecolor()[0], lines.get_linewidth()[0])
        look["stroke_dasharray"] = dashes and outline_of(np.array(dashes))
        return around("g", [element("path", d=_commands(np.asarray(path.vertices), path.codes))], fill="none", **look)

    def _areas(self, areas: Any) -> Markup:
        shapes = []
        for path in areas.get_paths():
            polygons: Any = [self.pixels(path.vertices)]
            if not self._is_near(polygons[0]).all():
                clipped = Path(polygons[0], closed=True).clip_to_bbox(Bbox.from_extents(*self._bounds))
                polygons = clipped.to_polygons()
            shapes += [element("polygon", points=outline_of(corners)) for corners in polygons]
        return around("g", shapes, **_paint("fill", areas.get_facecolor()[0]))

    def _text(self, text: Text) -> str:
        (x, y), size = self.pixels(text.get_position())[0].tolist(), float(text.get_fontsize())
        is_halo = bool(text.get_path_effects())
        return element(
            "text",
            text.get_text(),
            x=x,
            y=y + {"center_baseline": 0.36, "bottom": -0.24}.get(text.get_verticalalignment(), 0) * size,
            fill=None if is_halo else to_hex(text.get_color()),
            font_size=size,
            font_weight="bold" if text.get_fontweight() == "bold" else None,
            text_anchor=ANCHORS[text.get_horizontalalignment()],
            class_="halo" if is_halo else None,
            stroke_width=2 * HALO if is_halo else None,
        )
