"""A pyqtgraph plot whose content is painted in pixels. The plane and the charts are both one of these."""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter, QWheelEvent

from algorithms.geometry import Extent, Scale

from ...document.viewpoint import widened
from ...figures.graph_paper import power_of_ten, tick_step
from ..look import Look
from .marks import Lens

ZOOM_PER_NOTCH = 1.2


def filling(box: QRectF, wanted: Extent, aspect: float | None) -> Extent:
    return widened(wanted, aspect, box.height() / box.width()) if aspect else wanted


class Axis(pg.AxisItem):
    is_log = False
    is_whole = False
    grid_step: float | None = None
    """Ticks fall on the grid's lines."""

    def keep_to_grid(self, step: float | None) -> None:
        if step != self.grid_step:
            self.grid_step, self.picture = step, None
            self.update()

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        room = (5.5 if self.orientation == "bottom" else 2.6) * self.style["tickFont"].pixelSize()
        if self.orientation == "bottom" and max(abs(low), abs(high)) > 3e3 * abs(high - low):
            room *= 2.2
        least = abs(high - low) * room / max(pixels, 1.7 * room) or 1.0
        if self.grid_step:
            return [(tick_step(least, self.grid_step), 0)]
        power = 10.0 ** floor(log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
        return [(max(step, 1) if self.is_whole or self.is_log else step, 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.is_log:
            return list(map(power_of_ten, values))
        # pyqtgraph's own labels all read 1e+06 for data far from zero.
        digits = max(1, ceil(log10(max(*map(abs, values), spacing, 0) / spacing)) + 2)
        form = f",.{max(0, -floor(log10(spacing)))}f" if 1e-7 < spacing < 1e8 else f".{digits}g"
        return [format(round(value / spacing) * spacing, form).replace("-", "−") for value in values]


class Paper(pg.ViewBox):
    def __init__(self, plot: "Plot") -> None:
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self._plot = plot

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.translate(-self.scenePos())
        painter.setClipRect(self._plot.lens.box)
        try:
            self._plot.paint_content(painter)
        finally:
            painter.restore()


class Plot(pg.GraphicsView):
    """Mapping to pixels in numpy keeps data of any size exact, which Qt's own transforms do not."""

    moved = Signal(object)
    """The user has zoomed or panned to this extent."""

    def __init__(self, look: Look) -> None:
        super().__init__(background=None)
        self.look = look
        self.wanted: Extent = (0, 1, 0, 1)
        self.aspect: float | None = None
        self.lens = Lens(self.wanted, QRectF(0, 0, 1, 1))
        self.paper = Paper(self)
        self.axes = Axis("bottom"), Axis("left")
        self._labels: tuple[object, ...] = ()
        self._titles, self._size, self._has_x_axis = ("", ""), 1.0, True
        self._fitted: object = None
        self._numbering: Scale | None = None
        self.aligned: Sequence[Plot] = ()
        """Plots that show the same extent. The first on show sets the left axis's width for all, so scales agree."""
        layout = pg.GraphicsLayout()
        layout.setContentsMargins(2, 6, 10, 2)
        layout.setSpacing(0)
        layout.addItem(self.axes[1], 0, 0)
        layout.addItem(self.paper, 0, 1)
        layout.addItem(self.axes[0], 1, 1)
        self.setCentralItem(layout)
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
            axis.setStyle(
                tickLength=4, tickTextOffset=3, maxTickLevel=0, autoReduceTextSpace=False, tickFont=look.font()
            )
            axis.setStyle(hideOverlappingLabels=False)
        self.paper.geometryChanged.connect(self._refocus)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # the window takes them

    def label_axes(self, x: str, y: str, size: float = 1.0, numbering: Scale | None = None) -> None:
        """`numbering` gives the axes other numbers than the places' own."""
        if numbering is not self._numbering:
            self._numbering = numbering
            self._number_axes()
        theme, look = self.look.theme, self.look
        if self._labels == (labels := (x, y, theme, look.scale)):
            return
        self._labels, self._titles, self._size, self._fitted = labels, (x, y), size, None
        self.setBackground(theme.paper)
        font = look.font(0.85 * size)
        for axis, text in zip(self.axes, (x, y), strict=True):
            axis.setVisible(bool(text))
            axis.setPen(theme.hatch)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font)
            axis.label.setFont(look.font(0.95 * size))
            axis.setLabel(escape(text), color=theme.ink)
            axis.label.setDefaultTextColor(pg.mkColor(theme.ink))
        self.show_x_axis(self._has_x_axis)

    def x_axis_height(self) -> int:
        return round(2.75 * self.look.font(0.85 * self._size).pixelSize() + 5)

    def show_x_axis(self, is_shown: bool) -> None:
        """A plot can share the axis of the one below it."""
        self._has_x_axis, is_shown = is_shown, is_shown and bool(self._titles[0])
        self.axes[0].setVisible(is_shown)
        self.axes[0].setHeight(self.x_axis_height() * is_shown)
        self._refocus()

    def _fit_titles(self, box: QRectF) -> None:
        """A title that is longer than its axis gets smaller, and then is cut short."""
        if self._fitted == box.size():
            return
        self._fitted = box.size()
        for axis, text, room in zip(self.axes, self._titles, (box.width(), box.height() + 12), strict=True):
            fonts = [self.look.font(share * self._size) for share in (0.95, 0.85, 0.75)]
            font = next((each for each in fonts if QFontMetricsF(each).horizontalAdvance(text) <= room), fonts[-1])
            text = escape(QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room))
            if (font, text) != (axis.label.font(), axis.labelText):
                axis.label.setFont(font)
                axis.setLabel(text, color=self.look.theme.ink)
                axis.resizeEvent()  # centres it

    def frame_on(self, extent: Extent, aspect: float | None) -> None:
        if (extent, aspect) != (self.wanted, self.aspect):
            self.wanted, self.aspect = extent, aspect
            self._refocus()

    def _refocus(self) -> None:
        box = QRectF(QRectF(self.paper.scenePos(), self.paper.size()).toRect())
        if box.width() < 2 or box.height() < 2:
            return
        extent = filling(box, self.wanted, self.aspect)
        self.lens = Lens(extent, box)
        self._number_axes()
        self.paper.update()
        self.refocused()
        self._fit_left_axis()
        self._fit_titles(box)

    def _number_axes(self) -> None:
        ends = np.reshape(self.lens.extent, (2, 2))
        for axis, own in zip(self.axes, self._numbering.apply(ends.T).T if self._numbering else ends, strict=True):
            axis.setRange(*own.tolist())

    def _fit_left_axis(self) -> None:
        """pyqtgraph would find the width only while painting, which costs a second layout and a second map."""
        if next((plot for plot in self.aligned if not plot.isHidden()), self) is not self:
            return
        axis, (low, high) = self.axes[1], self.lens.extent[2:]
        em = axis.style["tickFont"].pixelSize()
        spacing = axis.tickSpacing(low, high, self.lens.box.height())[0][0]
        letters = max(4, *map(len, axis.tickStrings([low, high], 1, spacing)))
        width = round(em * (0.62 * letters + 2.1)) if axis.isVisible() else 0
        # It only grows, or shrinks by a lot, since a new width changes the ticks in turn.
        if axis.fixedWidth is not None and width and width <= axis.fixedWidth <= width + 1.5 * em:
            width = axis.fixedWidth
        for plot in self.aligned or [self]:
            if plot.axes[1].fixedWidth != width:
                plot.axes[1].setWidth(width)

    def refocused(self) -> None:
        """The lens has changed."""

    def paint_content(self, painter: QPainter) -> None:
        raise NotImplementedError

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        centre = np.repeat(self.lens.to_data(about or self.lens.box.center()), 2)
        left, right, bottom, top = (centre + (self.lens.extent - centre) / factor).tolist()
        spans = np.array([right - left, top - bottom])
        if (spans > np.maximum(np.abs(centre[::2]) * 1e-11, 1e-100)).all() and spans.max() < 1e101:
            self.moved.emit((left, right, bottom, top))

    def pan(self, by: QPointF) -> None:
        shift = np.repeat(self.lens.pixel * (-by.x(), by.y()), 2)
        self.moved.emit(tuple((self.lens.extent + shift).tolist()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()
