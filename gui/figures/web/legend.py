"""A legend as a list of small pictures and names."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from algorithms.narration.frame import Lines

from ..artists import Handle, Pen
from ..scene import Swatch
from .markup import Markup, around, element, joined
from .svg import Lens, patch, symbol

WIDTH, HEIGHT = 22, 16


def _picture(handle: Handle) -> Markup:
    parts = handle if isinstance(handle, tuple) else (handle,)
    width, pieces = WIDTH / len(parts), list[str]()
    for at, part in enumerate(parts):
        if isinstance(part, Patch):
            pieces += patch(part, f"M{at * width:.1f} 2h{width:.1f}v12h{-width:.1f}z")
        elif isinstance(part, Line2D) and part.get_linestyle() == "None":
            pieces.append(symbol(part, transform=f"translate({WIDTH / 2} {HEIGHT / 2})"))
        elif isinstance(part, Line2D):
            look = {"stroke": to_hex(part.get_color()), "stroke_width": part.get_linewidth()}
            pieces.append(element("path", "", d=f"M0 {HEIGHT / 2}h{WIDTH}", **look))
        else:
            raise TypeError(f"a page's legend cannot show a {type(part).__name__}")
    return pieces


def _entry(name: str, picture: Markup) -> str:
    sample = joined("svg", picture, viewBox=f"0 0 {WIDTH} {HEIGHT}", aria_hidden="true")
    return joined("li", [sample, element("span", name)])


def entry_for(name: str, handle: Handle) -> str:
    return _entry(name, _picture(handle))


def entry_of(swatch: Swatch, pen: Pen) -> str:
    if isinstance(swatch.mark, Lines):  # the pen's own sample does not tell its dashes
        line = replace(swatch.mark, xy=np.array([(0.0, 0.0), (1.0, 0.0)]))
        return _entry(swatch.name, Lens((0, 1, -1, 1), WIDTH, HEIGHT).draw(pen.mark(line, 0)))
    return entry_for(swatch.name, pen.swatch(swatch))


def legend(entries: Iterable[str]) -> Markup:
    listed = list(entries)
    return around("ul", listed, class_="legend", aria_label="Legend") if listed else []
