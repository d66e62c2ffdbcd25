"""Paints marks with a QPainter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from algorithms.arrays import Array, evenly
from algorithms.geometry import Extent
from algorithms.narration.frame import Areas, Dots, Labels, Lines, Mark, Texts

from ...figures.scene import GridLines, colour_of, dashes_of, dots_look, line_look
from ...figures.theme import AREA_OPACITY, QUERY
from ..look import Look
from ..sprites import sprite, stamp

FAR = 20_000
"""Qt is slow or wrong with lines that reach farther than this many pixels."""
FEW_SEGMENTS, NEAR = 40, 3_000
"""So few, within so many pixels, are left for Qt to clip."""
MOST_SMOOTH_SEGMENTS = 2_500
MOST_SEGMENTS = 20_000


@dataclass(frozen=True)
class Lens:
    """Between data coordinates and a box of logical pixels."""

    extent: Extent
    box: QRectF

    @property
    def size(self) -> Array:
        return np.array([self.box.width(), self.box.height()])

    @cached_property
    def pixel(self) -> Array:
        """The size of one pixel in the data's units."""
        left, right, bottom, top = self.extent
        return np.array([(right - left) / max(self.box.width(), 1), (top - bottom) / max(self.box.height(), 1)])

    def to_pixels(self, xy: Array) -> Array:
        (across, up), pixels = self.pixel, np.empty(xy.shape)
        pixels[..., 0] = (xy[..., 0] - self.extent[0]) / across + self.box.left()
        pixels[..., 1] = (self.extent[3] - xy[..., 1]) / up + self.box.top()
        return pixels

    def to_data(self, at: QPointF) -> Array:
        offset = (at.x() - self.box.left(), self.box.top() - at.y())
        return self.pixel * offset + (self.extent[0], self.extent[3])


@dataclass(frozen=True)
class Brush:
    painter: QPainter
    look: Look
    lens: Lens
    styles: tuple[int, ...]
    radius: float
    """Of a data point, in logical pixels."""

    @property
    def ratio(self) -> float:
        return self.painter.deviceTransform().m11()

    def marks(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            if not mark.xy.size:
                continue
            pixels = self.lens.to_pixels(mark.xy)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if isinstance(mark, Dots):
                self._dots(mark, pixels.reshape(-1, 2))
            elif isinstance(mark, Labels):
                self._labels(mark, pixels)
            elif isinstance(mark, Texts):
                self.texts(pixels, mark.texts, mark.size)
            elif isinstance(mark, Lines):
                self._lines(mark, pixels.reshape(-1, *pixels.shape[-2:]))
            elif isinstance(mark, Areas):
                self._areas(mark, pixels.reshape(-1, *pixels.shape[-2:]))

    def query(self, xy: Array, size: float = 12) -> None:
        theme, unit = self.look.theme, self.look.scale * self.ratio
        stamp(
            self.painter, sprite(QUERY, size * unit, theme.ink, theme.paper, 1.2 * unit), self.lens.to_pixels(xy[None])
        )

    def texts(self, pixels: Array, texts: Iterable[str], size: float) -> None:
        self.painter.setFont(self.look.font(size))
        self.painter.setPen(QColor(self.look.theme.ink))
        for (x, y), text in zip(np.clip(pixels, -FAR, FAR), texts, strict=True):
            self.painter.drawText(QPointF(x + 1.5 * self.radius + 1, y - 1.4 * self.radius), text)

    def _labels(self, mark: Labels, pixels: Array) -> None:
        self.painter.setFont(self.look.font(max(mark.size, 0.1)))
        self.painter.setPen(QColor(colour_of(mark, self.look.theme, self.styles)))
        metrics, share = self.painter.fontMetrics(), ("left", "center", "right").index(mark.align) / 2
        for (x, y), text in zip(np.clip(pixels, -FAR, FAR), mark.texts, strict=True):
            at = QPointF(x - share * metrics.horizontalAdvance(text), y + metrics.capHeight() / 2)
            self.painter.drawText(at, text)

    def _dots(self, mark: Dots, pixels: Array) -> None:
        outline, colour = dots_look(mark, self.look.theme, self.styles)
        unit = max(self.radius, 3 * self.look.scale) * self.ratio
        fill, edge = ("", colour) if mark.shape in ("ring", "diamond") else (colour, "")
        stamp(self.painter, sprite(outline, unit * mark.size, fill, edge, 0.34 * unit), pixels)

    def _areas(self, mark: Areas, polygons: Array) -> None:
        colour = QColor(colour_of(mark, self.look.theme, self.styles))
        colour.setAlphaF(AREA_OPACITY)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        for corners in polygons[:MOST_SMOOTH_SEGMENTS]:
            self.painter.drawPolygon(_polygon(np.clip(corners, -1e12, 1e12)))

    def _lines(self, mark: Lines, lines: Array) -> None:
        name, opacity, width = line_look(mark, self.look.theme, self.styles)
        colour = QColor(name)
        colour.setAlphaF(opacity)
        pen = QPen(colour, width * self.look.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashes := dashes_of(mark, self.look.theme):
            pen.setDashPattern(dashes)
        if pen.widthF() <= 1:
            pen.setCosmetic(True)  # hairlines are many times quicker
            pen.setWidthF(1 if self.ratio < 2 or len(lines) > 100 else self.ratio)
        self.painter.setPen(pen)
        if lines.shape[1] > 2 and len(lines) <= 40 and np.abs(lines).max() < FAR:
            for corners in lines:
                self.painter.drawPolyline(_polygon(corners))
            return
        ends = np.hstack([lines[:, :-1].reshape(-1, 2), lines[:, 1:].reshape(-1, 2)])
        if len(ends) > FEW_SEGMENTS or not np.abs(ends).max(initial=0) < NEAR:
            ends = _clipped(ends[:, :2], ends[:, 2:], self.lens.box)
        if len(ends) > MOST_SMOOTH_SEGMENTS or isinstance(mark, GridLines):
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if len(ends):
            segments = PrimitiveArray(QLineF, 4)
            segments.resize(len(ends))
            segments.ndarray()[:] = ends
            self.painter.drawLines(*segments.drawargs())


def _polygon(corners: Array) -> QPolygonF:
    polygon = functions.create_qpolygonf(len(corners))
    functions.ndarray_from_qpolygonf(polygon)[:] = corners
    return polygon


def _clipped(starts: Array, ends: Array, box: QRectF) -> Array:
    """The parts of segments that are in or near a box, as rows of x, y, x, y. A multitude loses its shortest."""
    low, high = np.array([box.left(), box.top()]) - 8, np.array([box.right(), box.bottom()]) + 8
    near = np.ones(len(starts), bool)
    for first, second, least, most in zip(starts.T, ends.T, low, high, strict=True):
        near &= (np.maximum(first, second) > least) & (np.minimum(first, second) < most)
    rows = np.flatnonzero(near)
    if len(rows) > MOST_SEGMENTS:
        lengths = np.abs(ends[:, 0] - starts[:, 0]) + np.abs(ends[:, 1] - starts[:, 1])
        rows = rows[lengths[rows] > 4]
        rows = rows[evenly(len(rows), MOST_SEGMENTS)]
    starts, along = starts[rows], ends[rows] - starts[rows]
    with np.errstate(all="ignore"):
        crossings = np.stack([(low - starts) / along, (high - starts) / along])
    enter = np.fmax.reduce(crossings.min(axis=0), axis=1, initial=0, keepdims=True)
    leave = np.fmin.reduce(crossings.max(axis=0), axis=1, initial=1, keepdims=True)
    crosses = (enter <= leave)[:, 0]
    starts, along = starts[crosses], along[crosses]
    return np.hstack([starts + enter[crosses] * along, starts + leave[crosses] * along])
