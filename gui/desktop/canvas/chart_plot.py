"""A chart on screen. If it has a dial, the mouse or the keys choose a value on it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from algorithms.narration.charts import pairs
from algorithms.narration.frame import Chart, Dial, Lines, Role

from ..look import Look
from ..panels.focus import PRESS_KEYS
from .marks import Brush
from .plot import Plot


def _nearest(dial: Dial, x: float) -> int:
    return int(np.abs(dial.xs - x).argmin())


class ChartPlot(Plot):
    dialled = Signal(object)
    """The place among a dial's values that the pointer or the keys are at, or None."""
    chosen = Signal(object)
    """The pipeline or the sample that the user asks for."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.chart: Chart | None = None
        self.styles: tuple[int, ...] = ()
        self._notch: int | None = None
        self._drawn: object = None

    def show_chart(self, chart: Chart, styles: tuple[int, ...]) -> None:
        if self._drawn == (drawn := (chart, styles, self.look.theme, self.look.scale)):
            return
        self._drawn, self.chart, self.styles, self._notch = drawn, chart, styles, None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if chart.dial else Qt.CursorShape.ArrowCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if chart.dial else Qt.FocusPolicy.NoFocus)
        self.axes[0].is_log, self.axes[0].is_whole = chart.log_x, chart.whole_x
        self.label_axes(chart.x_label, chart.y_label, 0.92)
        self.frame_on(chart.extent, 1.0 if chart.equal_scale else None)
        self.setAccessibleName(chart.title)
        self.paper.update()

    def paint_content(self, painter: QPainter) -> None:
        if chart := self.chart:
            room = np.inf if chart.x_label else 0.46 / self.lens.pixel.max()
            brush = Brush(painter, self.look, self.lens, self.styles, min(4.8 * self.look.scale, room))
            if chart.dial and self._notch is not None:
                brush.marks([Lines(pairs(chart.dial.xs[self._notch], chart.extent[2:]), Role.REFERENCE, dashed=True)])
            brush.marks(chart.lettered(self.look.font().pixelSize() * self.lens.pixel.max()))

    def _turn_to(self, notch: int | None) -> None:
        if self.chart and self.chart.dial:
            self._notch = notch
            self.dialled.emit(notch)
            self.paper.update()

    def _point_at(self, at: QPointF) -> None:
        if self.chart and (dial := self.chart.dial):
            self._turn_to(_nearest(dial, self.lens.to_data(at)[0]) if self.lens.box.contains(at) else None)

    def _choose(self) -> None:
        if self.chart and self.chart.dial and self._notch is not None:
            self.chosen.emit(self.chart.dial.choose(self._notch))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose()

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows start from the value in use, which the chart marks as active."""
        if not (self.chart and (dial := self.chart.dial)):
            event.ignore()
            return
        now = next((np.ravel(mark.xy)[0] for mark in self.chart.marks if mark.role is Role.ACTIVE), dial.xs[0])
        at, last = _nearest(dial, now) if self._notch is None else self._notch, len(dial.xs) - 1
        goals = {Qt.Key.Key_Left: at - 1, Qt.Key.Key_Right: at + 1, Qt.Key.Key_Home: 0, Qt.Key.Key_End: last}
        if (goal := goals.get(Qt.Key(event.key()))) is not None:
            self._turn_to(min(max(goal, 0), last))
        elif event.key() in PRESS_KEYS:
            self._choose()
        else:
            event.ignore()

    def leaveEvent(self, _: object) -> None:
        self._turn_to(None)

    focusInEvent = focusOutEvent = leaveEvent

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
