"""Dragging the handles of a view's chart. One drag, however long, is one entry in the undo history."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from algorithms.narration.frame import Handles
from algorithms.narration.view import View

from ...document.model import Document
from ..session import Session
from .chart_plot import ChartPlot
from .panel_views import PanelGrid
from .tools import GRIP, row_near

HINT = "Drag the tip of an arrow to move it."


@dataclass(eq=False)
class Hold:
    which: int
    grip: QPointF
    """From the pointer to the handle, so that it does not jump when it is taken."""
    document: Document
    """As the drag left it. Any other change, such as an undo, ends the drag."""


class HandleDragger(QObject):
    def __init__(self, grid: PanelGrid, session: Session) -> None:
        super().__init__(grid)
        self.grid, self.session = grid, session
        self._hold: Hold | None = None

    def watch(self) -> None:
        """Call it after the grid has shown other panels, as it makes its plots when they are first needed."""
        for plot in filter(None, (view.plot for view in self.grid.views)):
            plot.viewport().installEventFilter(self)
            plot.viewport().setToolTip(HINT if plot.chart and plot.chart.handles else "")
            if self._hold:
                plot.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and isinstance(watched, QWidget)):
            return False
        plot = watched.parent()
        if not (isinstance(plot, ChartPlot) and plot.chart and (handles := plot.chart.handles)):
            self._hold = None
            return False
        near = row_near(handles.xy, plot.lens, event.position(), 1.5 * GRIP * plot.look.scale)
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hold = None
        elif event.type() == QEvent.Type.MouseMove:
            self._drag(plot, handles, event.position())
        elif len(near):
            grip = QPointF(*plot.lens.to_pixels(handles.xy[near[0]])) - event.position()
            self._hold = Hold(int(near[0]), grip, self.session.document)
        shape = Qt.CursorShape.OpenHandCursor if len(near) else Qt.CursorShape.ArrowCursor
        watched.setCursor(Qt.CursorShape.ClosedHandCursor if self._hold else shape)
        return True

    def _drag(self, plot: ChartPlot, handles: Handles, to: QPointF) -> None:
        if (hold := self._hold) and hold.document is self.session.document:
            view = handles.move(hold.which, plot.lens.to_data(to + hold.grip))
            if isinstance(view, View) and view != hold.document.views[view.name]:
                self.session.edit("drag an arrow", lambda old: replace(old, views=old.views | {view.name: view}), hold)
                hold.document = self.session.document
