"""The worksheet's plane: graph paper with numbered points, and the table of their coordinates."""

from dataclasses import replace
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.ticker import MultipleLocator

from algorithms.geometry import Extent, Scale
from algorithms.narration.frame import Frame, Table
from algorithms.words import coordinate
from algorithms.work import Work

from ...document.model import Document
from ...document.viewpoint import fitted, widened
from ..artists import SMALL, Pen
from ..foreground import Foreground
from ..graph_paper import tick_step
from ..key import Key
from ..outlines import Tracer
from ..placing import framed_axes, place
from ..scene import Scene
from ..typesetting import shortened
from .pages import BODY, MARGIN, Pages

WIDEST, TALLEST, LINE_HEIGHT = 420, 290, 70
"""In points."""
LEFT = 4.5
"""The room for the numbers and the name of the upright axis, in ems."""
MAP_FINENESS = 4
LEAST_ROWS = 4


class Picture:
    """The whole of the data, whatever the window was showing, with a grid and no other overlay."""

    def __init__(self, document: Document, em: float) -> None:
        self.document = replace(document, overlays=type(document.overlays)(grid=True, mistakes=False, close_up=False))
        viewpoint, self._plain = fitted(document), Scene(self.document, Frame(""))
        self.steps = self._plain.grid_steps(viewpoint.extent)
        self.height = LINE_HEIGHT if self._plain.is_line else TALLEST
        (left, right, bottom, top), widest = viewpoint.extent, min(WIDEST, BODY - (LEFT + 0.5) * em)
        self.extent: Extent = viewpoint.extent
        if viewpoint.aspect and not self._plain.is_line:
            self.width = min(max(self.height * (right - left) * viewpoint.aspect / (top - bottom), TALLEST), widest)
            self.extent = widened(viewpoint.extent, viewpoint.aspect, self.height / self.width)
        else:
            self.width = widest

    def regions(self, pen: Pen, frame: Frame) -> Work[list[Artist]]:
        size = ceil(MAP_FINENESS * self.width), ceil(MAP_FINENESS * self.height)
        return (yield from pen.backdrop(frame.backdrop, Tracer(self.extent, size)))

    def draw(self, pages: Pages, frame: Frame, regions: list[Artist]) -> None:
        pen, em, data, scene = pages.pen, pages.em, self.document.data, Scene(self.document, frame)
        key = Key(pen, pen.class_entries(data) + pen.entries(scene.legend()), BODY, SMALL)
        box = pages.take(self.height + 4 * em + key.height)
        if pages.is_measuring:
            return
        left = MARGIN + max((BODY - self.width) / 2, LEFT * em)
        axes = framed_axes(
            pages.figure, pen, box._replace(left=left, top=box.top + em, width=self.width, height=self.height)
        )
        axes.set(xlim=self.extent[:2], ylim=self.extent[2:])
        sides = zip((axes.xaxis, axes.yaxis), self.steps or (), scene.axes, (self.width, self.height), strict=True)
        for axis, step, name, length in sides:
            axis.set_major_locator(MultipleLocator(tick_step(np.diff(axis.get_majorticklocs())[0] / 2, step)))
            axis.set_label_text(shortened(name, length / em))
        if scene.is_line:
            axes.set_yticks([])
        foreground = Foreground.on(axes, pen, scene, self.extent, is_numbered=True)
        place(axes, regions + foreground.artists(scene.ruling(self.extent, self.steps)))
        key.draw(pages.figure, MARGIN, box.top + box.height - key.height)


def coordinates(document: Document) -> Table:
    """With the z-scores too, when distances are measured in them. The query comes last."""
    data = document.data
    names = [(str(row), data.classes[label]) for row, label in enumerate(data.labels)]
    points, header = data.points, data.features
    if document.query:
        names, points = [*names, ("q", "?")], np.vstack([points, document.query])
    if document.standardise:
        scores = Scale.standardising(data.points).apply(points)
        scores[np.abs(scores) < 1e-12] = 0
        points, header = np.hstack([points, scores]), (*header, *(f"z({name})" for name in header))
    spans = np.ptp(points, axis=0)
    rows = tuple((row, *map(coordinate, point, spans), name) for (row, name), point in zip(names, points, strict=True))
    return Table("", ("Point", *header, "Class"), rows)


def list_the_points(pages: Pages, document: Document) -> None:
    """In as many columns as fit."""
    table = coordinates(document)
    columns = max(1, int((BODY + pages.em) // (pages.width_for(table) + pages.em)))
    length = max(ceil(len(table.rows) / columns), LEAST_ROWS)
    if columns == 1:
        pages.table(table)
    else:
        pages.side_by_side(
            *(replace(table, rows=table.rows[at : at + length]) for at in range(0, len(table.rows), length))
        )
