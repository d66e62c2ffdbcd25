"""While presenting, the mouse is a pointer and a pen over the whole window."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSplitterHandle,
    QWidget,
)
from shiboken6 import isValid

from algorithms.arrays import Array
from algorithms.narration.frame import Role

from ..canvas.chart_plot import ChartPlot
from ..canvas.plane import Plane
from ..canvas.tools import GRIP, WOBBLE, row_near
from ..look import Look

LEFT = Qt.MouseButton.LeftButton
CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit | QSplitterHandle
PEN_WIDTH = 3.2


def _can_be_held(widget: QWidget, at: QPointF) -> bool:
    """Controls, the query's star and a chart's handles keep the mouse. None of them is a point of the data."""
    plot = widget.parent()
    if isinstance(plot, Plane) and (query := plot.shown.query) is not None:
        return len(row_near(query[None], plot.lens, at, GRIP * plot.look.scale)) > 0
    if isinstance(plot, ChartPlot) and plot.chart and plot.chart.handles:
        return len(row_near(plot.chart.handles.xy, plot.lens, at, GRIP * plot.look.scale)) > 0
    return isinstance(widget, CONTROLS)


@dataclass(eq=False)
class Stroke:
    """One that begins on a plane is in the data's coordinates, so that it follows a zoom."""

    over: QWidget
    start: QPointF
    places: list[Array] = field(default_factory=list)

    @property
    def plane(self) -> Plane | None:
        return parent if isinstance(parent := self.over.parent(), Plane) else None

    def reach(self, at: QPointF) -> None:
        self.places.append(self.plane.lens.to_data(at) if self.plane else np.array([at.x(), at.y()]))

    def pixels(self) -> Array:
        return self.plane.lens.to_pixels(np.array(self.places)) if self.plane else np.array(self.places)


class Ink(QWidget):
    """It sees the mouse before any widget does, as a filter on the native window."""

    def __init__(self, window: QWidget, look: Look) -> None:
        super().__init__(window)
        self.host, self.look = window, look
        self.strokes: list[Stroke] = []
        self._held: Stroke | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def take_the_mouse(self, takes: bool) -> None:
        self._held = None
        if handle := self.host.windowHandle():
            handle.installEventFilter(self) if takes else handle.removeEventFilter(self)

    def clear(self) -> None:
        self.strokes, self._held = [], None
        self.hide()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or QApplication.activePopupWidget():
            return False
        if event.type() == QEvent.Type.MouseMove:
            return self._move(event)
        if event.button() != LEFT:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            return self._release()
        over = self.host.childAt(event.position().toPoint()) or self.host
        at = over.mapFrom(self.host, event.position())
        self._held = None if _can_be_held(over, at) else Stroke(over, at)
        return self._held is not None

    def _move(self, event: QMouseEvent) -> bool:
        if (stroke := self._held) is None or not event.buttons() & LEFT:
            return False
        at = stroke.over.mapFrom(self.host, event.position())
        if not stroke.places and (at - stroke.start).manhattanLength() > WOBBLE:
            stroke.reach(stroke.start)
            self.strokes.append(stroke)
            self.setGeometry(self.host.rect())
            self.show()
            self.raise_()
        if stroke.places:
            stroke.reach(at)
            margin = round(2 * PEN_WIDTH * self.look.scale)
            self.update(self._line(stroke, -2).boundingRect().toRect().adjusted(-margin, -margin, margin, margin))
        return True

    def _release(self) -> bool:
        stroke, self._held = self._held, None
        if stroke and not stroke.places:
            self.host.setFocus()
            if stroke.plane:  # it may answer a question of Practice. On a chart it would choose other settings
                _click(stroke.over, stroke.start)
        return stroke is not None

    def _line(self, stroke: Stroke, first: int = 0) -> QPolygonF:
        corner = stroke.over.mapTo(self.host, QPoint())
        return QPolygonF([QPointF(x, y) + corner for x, y in np.clip(stroke.pixels()[first:], -1e5, 1e5)])

    def paintEvent(self, _: object) -> None:
        theme, width = self.look.theme, PEN_WIDTH * self.look.scale
        lines = [self._line(stroke) for stroke in self.strokes if isValid(stroke.over) and stroke.over.isVisible()]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, share in ((theme.paper, 1.7), (theme.roles[Role.WRONG], 1)):
                pen = QPen(QColor(colour), width * share)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                for line in lines:
                    painter.drawPolyline(line)


def _click(widget: QWidget, at: QPointF) -> None:
    released = QEvent.Type.MouseButtonRelease, Qt.MouseButton.NoButton
    for kind, buttons in ((QEvent.Type.MouseButtonPress, LEFT), released):
        event = QMouseEvent(kind, at, widget.mapToGlobal(at), LEFT, buttons, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, event)
