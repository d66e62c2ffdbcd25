"""A frame's charts, tree diagrams and tables on screen."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from algorithms.arrays import Array
from algorithms.narration.charts import pairs
from algorithms.narration.frame import Chart, Diagram, Gallery, Lines, Matrix, Panel, Role, Table

from ...figures.scene import legend_of
from ..fitted_text import FittedText
from ..jobs import Jobs
from ..look import Look
from ..panels.widgets import icon_button, row
from .gallery_sheet import GallerySheet
from .legend import Legend
from .marks import Brush
from .matrix_sheet import MatrixSheet
from .plot import Plot
from .table_sheet import TableSheet
from .tree_sheet import TreeSheet

DIAL_HINT = "Click the chart to choose a value."
MATRIX_HINT = "Point at a cell to light its points. Click to keep them lit."
SWAPS = ("enlarge", "Show this in the plane's place (T)"), ("shrink", "Put the plane back (T)")


class ChartPlot(Plot):
    dialled = Signal(object)
    """The place among a dial's values that the pointer is at, or None."""
    chosen = Signal(object)
    """The pipeline or the sample that a click asks for."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.chart: Chart | None = None
        self.styles: tuple[int, ...] = ()
        self._notch: int | None = None

    def show_chart(self, chart: Chart, styles: tuple[int, ...]) -> None:
        self.chart, self.styles, self._notch = chart, styles, None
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

    def leaveEvent(self, _: object) -> None:
        self._turn_dial(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class PanelView(QWidget):
    """One slot. Its chart, diagram and gallery are made when they are first needed."""

    swapped = Signal()
    """The user wants the portrait and the plane to change places."""
    lit = Signal(str, object)
    chosen = Signal(object)

    def __init__(self, look: Look, jobs: Jobs, is_enlarged: bool = False) -> None:
        super().__init__()
        self.look, self.jobs = look, jobs
        self.tree: TreeSheet | None = None
        self.gallery: GallerySheet | None = None
        self.swap = icon_button(look, *SWAPS[is_enlarged], self.swapped.emit)
        self.swap.setFixedSize(26, 22)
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
        self.column.addLayout(row(self.title, self.swap))
        for part in (self.legend, self.scroller, self.matrix, self.footnote):
            self.column.addWidget(part)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panel(self, panel: Panel, styles: tuple[int, ...]) -> None:
        self.panel = panel
        self.title.say(panel.title)
        marks = panel.marks if isinstance(panel, Chart | Diagram) else ()
        # The classes are named above the plane.
        self.legend.show_swatches(
            legend_of(mark for mark in marks if isinstance(panel, Chart) or mark.of_class is None)
        )
        self.swap.setVisible(isinstance(panel, Diagram | Gallery))
        self.scroller.setVisible(isinstance(panel, Table) and not isinstance(panel, Matrix))
        self.matrix.setVisible(isinstance(panel, Matrix))
        self.footnote.setVisible(isinstance(panel, Matrix) or (isinstance(panel, Chart) and panel.dial is not None))
        self.footnote.say(MATRIX_HINT if isinstance(panel, Matrix) else DIAL_HINT)
        if isinstance(panel, Matrix):
            self.matrix.show_matrix(panel)
        elif isinstance(panel, Table):
            self.sheet.show_table(panel)
            self.scroller.ensureVisible(0, self.sheet.lit_depth, 0, 20)
        elif isinstance(panel, Diagram):
            if self.tree is None:
                self.tree = TreeSheet(self.look, panel, styles)
                self.tree.pointed.connect(self.light)
                self.column.addWidget(self.tree, 1)
            self.tree.show_diagram(panel, styles)
        elif isinstance(panel, Gallery):
            if self.gallery is None:
                self.gallery = GallerySheet(self.look, self.jobs, panel, styles)
                self.column.addWidget(self.gallery, 1)
            self.gallery.show_gallery(panel, styles)
        else:
            if self.plot is None:
                self.plot = ChartPlot(self.look)
                self.plot.dialled.connect(self._read_dial)
                self.plot.chosen.connect(self.chosen)
                self.column.insertWidget(self.column.indexOf(self.footnote), self.plot)
            self.plot.show_chart(panel, styles)
        for part, kind in ((self.plot, Chart), (self.tree, Diagram), (self.gallery, Gallery)):
            if part:
                part.setVisible(isinstance(panel, kind))

    def light(self, node: int | None) -> None:
        if self.tree and isinstance(self.panel, Diagram) and self.tree.lit != node:
            self.tree.light(node)
            self.lit.emit(*(("", ()) if node is None else self.panel.describe(node)))

    def point_from_plane(self, xy: Array | None) -> bool:
        """Lights the node that a place belongs to, and says whether there is a diagram to do that in."""
        if not (self.tree and self.tree.isVisible()):
            return False
        self.light(None if xy is None else self.tree.drawing.locate(xy))
        return True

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
    swapped = Signal()

    def __init__(self, look: Look, jobs: Jobs, columns: int = 1) -> None:
        super().__init__()
        self.look, self.jobs, self.columns = look, jobs, columns
        self.views: list[PanelView] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(0)

    def show_panels(self, panels: tuple[Panel, ...], styles: tuple[int, ...], heights: Sequence[int] = ()) -> None:
        heights = heights or [round(10 * panel.weight) for panel in panels]
        while len(self.views) < len(panels):
            view, (line, column) = PanelView(self.look, self.jobs), divmod(len(self.views), self.columns)
            view.swapped.connect(self.swapped)
            view.lit.connect(self.lit)
            view.chosen.connect(self.chosen)
            # The first of a second row is a matrix, which needs the whole width.
            self.grid.addWidget(view, line, column, 1, self.columns if line else 1)
            self.views.append(view)
        for place, view in enumerate(self.views):
            view.setVisible(place < len(panels))
            if place < len(panels):
                view.show_panel(panels[place], styles)
            if place % self.columns == 0:
                self.grid.setRowStretch(place // self.columns, heights[place] if place < len(panels) else 0)
