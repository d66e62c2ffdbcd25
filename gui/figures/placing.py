"""Putting text, axes and artists at their places on a matplotlib figure."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from .artists import SMALL, Pen

LINE = 1.45
"""The height of a line of text, in ems."""
TICK_STEPS = [1, 2, 5, 10]


class Box(NamedTuple):
    """In points, from the top left of the figure."""

    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(
            self.left + left, self.top + top, max(self.width - left - right, 1), max(self.height - top - bottom, 1)
        )

    def on(self, figure: Figure) -> tuple[float, float, float, float]:
        width, height = figure.get_size_inches() * 72
        return self.left / width, 1 - (self.top + self.height) / height, self.width / width, self.height / height


def write(figure: Figure, pen: Pen, left: float, top: float, text: str, size: float = 1.0, **look: object) -> Text:
    """One line, placed by its baseline so that it sits still whatever its letters."""
    x, y, _, _ = Box(left, top + pen.text_size(size), 0, 0).on(figure)
    return figure.text(x, y, text, size=pen.text_size(size), color=pen.theme.ink, **look)  # type: ignore[arg-type]


def framed_axes(figure: Figure, pen: Pen, box: Box, size: float = 1.0) -> Axes:
    axes = figure.add_axes(box.on(figure), facecolor="none", autoscale_on=False)
    ems = pen.text_size(size)
    axes.tick_params(
        labelsize=pen.text_size(SMALL * size),
        length=4 * pen.unit,
        width=pen.unit,
        pad=3 * pen.unit,
        colors=pen.theme.muted,
    )
    for spine in axes.spines.values():
        spine.set(linewidth=pen.unit, color=pen.theme.hatch, zorder=10)
    for axis, room in ((axes.xaxis, box.width / 4.5), (axes.yaxis, box.height / 2.6)):
        axis.set_major_locator(MaxNLocator(max(2, min(8, int(room / ems))), steps=TICK_STEPS))
        axis.label.set(size=ems, color=pen.theme.ink)
        axis.labelpad = 3 * pen.unit
        axis.get_offset_text().set(size=pen.text_size(SMALL * size), color=pen.theme.muted)
    return axes


def place(axes: Axes, artists: Sequence[Artist]) -> None:
    for artist in artists:
        if isinstance(artist, Collection):
            axes.add_collection(artist, autolim=False)
        else:
            axes.add_artist(artist)
