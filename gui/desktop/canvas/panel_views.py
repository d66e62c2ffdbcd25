"""A frame's charts, tree diagrams and tables on screen."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from algorithms.arrays import Array
from algorithms.narration.charts import pairs
from algorithms.narration.frame import Chart, Lines, Mark, Matrix, Panel, Role, Table, rings

from ...figures.scene import legend_of
from ..fitted_text import FittedText
from ..look import Look
from .legend import Legend
from .marks import Brush
from .matrix_sheet import MatrixSheet
from .plot import Plot
from .table_sheet import TableSheet
from .tools import row_near

DIAL_HINT = "Click the chart to choose a value."
MATRIX_HINT = "Point at a cell to light its points. Click to keep them lit."


class ChartPlot(Plot):
    pointed = Signal(object)
    """A node of a diagram, or None."""
    dialled = Signal(object)
    """The place among a dial's values that the pointer is at, or None."""
    chosen = Signal(object)
    """The pipeline or the sample that a click asks for."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.chart: Chart | None = None
        self.styles: tuple[int, ...] = ()
        self.lit: int | None = None
        self._notch: int | None = None

    def show_chart(self, chart: Chart, styles: tuple[int, ...]) -> None:
        self.chart, self.styles, self.lit, self._notch = chart, styles, None, None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if chart.dial else Qt.CursorShape.ArrowCursor)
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
            if chart.links and self.lit is not None:
                brush.marks([rings(chart.links.xy[self.lit], Role.REFERENCE, size=2.3)])

    def _turn_dial(self, at: QPointF | None) -> None:
        if self.chart and (dial := self.chart.dial):
            is_inside = at is not None and self.lens.box.contains(at)
            self._notch = int(np.abs(dial.xs - self.lens.to_data(at)[0]).argmin()) if at and is_inside else None
            self.dialled.emit(self._notch)
            self.paper.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._turn_dial(event.position())
        if self.chart and self.chart.dial and self._notch is not None and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.chart.dial.choose(self._notch))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._turn_dial(event.position())
        if self.chart and self.chart.links:
            near = row_near(self.chart.links.xy, self.lens, event.position())
            self.pointed.emit(int(near[0]) if len(near) else None)

    def leaveEvent(self, _: object) -> None:
        self._turn_dial(None)
        self.pointed.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class PanelView(QWidget):
    """One slot. Its chart and its table are made when they are first needed."""

    pointed = Signal(object)
    lit = Signal(str, object)
    chosen = Signal(object)

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.panel: Panel | None = None
        self.title, self.legend = FittedText(look, 0.95, bold=True), Legend(look)
        self.plot: ChartPlot | None = None
        self.sheet, self.scroller = TableSheet(look), QScrollArea(widgetResizable=True)
        self.scroller.setWidget(self.sheet)
        self.scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(0)
        self.column.setContentsMargins(0, 4, 0, 0)
        self.matrix, self.footnote = MatrixSheet(look), FittedText(look, 0.95, muted=True)
        self.matrix.pointed.connect(self._light_cell)
        for part in (self.title, self.legend, self.scroller, self.matrix, self.footnote):
            self.column.addWidget(part)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panel(self, panel: Panel, styles: tuple[int, ...]) -> None:
        self.panel = panel
        self.title.say(panel.title)
        self.legend.show_swatches(legend_of(panel.marks) if isinstance(panel, Chart) else [])
        self.scroller.setVisible(isinstance(panel, Table) and not isinstance(panel, Matrix))
        self.matrix.setVisible(isinstance(panel, Matrix))
        self.footnote.setVisible(isinstance(panel, Matrix) or (isinstance(panel, Chart) and panel.dial is not None))
        self.footnote.say(MATRIX_HINT if isinstance(panel, Matrix) else DIAL_HINT)
        if isinstance(panel, Matrix):
            self.matrix.show_matrix(panel)
        elif isinstance(panel, Table):
            self.sheet.show_table(panel)
            self.scroller.ensureVisible(0, self.sheet.lit_depth, 0, 20)
        else:
            if self.plot is None:
                self.plot = ChartPlot(self.look)
                self.plot.pointed.connect(self.pointed)
                self.plot.dialled.connect(self._read_dial)
                self.plot.chosen.connect(self.chosen)
                self.column.insertWidget(self.column.indexOf(self.footnote), self.plot)
            self.plot.show_chart(panel, styles)
        if self.plot:
            self.plot.setVisible(isinstance(panel, Chart))

    def _read_dial(self, notch: int | None) -> None:
        if isinstance(self.panel, Chart) and self.panel.dial:
            self.footnote.say(DIAL_HINT if notch is None else self.panel.dial.describe(notch))

    def _light_cell(self, cell: tuple[int, int] | None) -> None:
        if isinstance(self.panel, Matrix):
            text, marks = self.panel.describe(*cell) if cell else (MATRIX_HINT, ())
            self.footnote.say(text)
            self.lit.emit("", marks)


class PanelGrid(QWidget):
    lit = Signal(str, object)
    """A diagram's node in words, and its marks for the plane."""
    chosen = Signal(object)
    """The pipeline or the sample that a click on a chart asks for."""

    def __init__(self, look: Look, columns: int = 1) -> None:
        super().__init__()
        self.look, self.columns = look, columns
        self.views: list[PanelView] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(0)

    def show_panels(self, panels: tuple[Panel, ...], styles: tuple[int, ...]) -> None:
        while len(self.views) < len(panels):
            view, (row, column) = PanelView(self.look), divmod(len(self.views), self.columns)
            view.pointed.connect(self.light)
            view.lit.connect(self.lit)
            view.chosen.connect(self.chosen)
            # The first of a second row is a matrix, which needs the whole width.
            self.grid.addWidget(view, row, column, 1, self.columns if row else 1)
            self.views.append(view)
        for place, view in enumerate(self.views):
            view.setVisible(place < len(panels))
            if place < len(panels):
                view.show_panel(panels[place], styles)
            if place % self.columns == 0:
                self.grid.setRowStretch(
                    place // self.columns, round(10 * panels[place].weight) if place < len(panels) else 0
                )

    def _diagram(self) -> ChartPlot | None:
        charts = (view.plot for view in self.views if not view.isHidden() and isinstance(view.panel, Chart))
        return next((plot for plot in charts if plot and plot.chart and plot.chart.links), None)

    def point_from_plane(self, xy: Array) -> bool:
        plot = self._diagram()
        if plot and plot.chart and plot.chart.links:
            self.light(plot.chart.links.locate(xy))
        return plot is not None

    def light(self, node: int | None) -> None:
        plot = self._diagram()
        if plot and plot.chart and plot.chart.links and plot.lit != node:
            plot.lit = node
            plot.paper.update()
            text, marks = ("", tuple[Mark, ...]()) if node is None else plot.chart.links.describe(node)
            self.lit.emit(text, marks)
