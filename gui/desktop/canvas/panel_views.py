"""A frame's charts, tree diagrams and tables on screen."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from algorithms.arrays import Array
from algorithms.narration.frame import Chart, Mark, Panel, Role, Table, rings

from ...figures.scene import legend_of
from ..fitted_text import FittedText
from ..look import Look
from .legend import Legend
from .marks import Brush
from .plot import Plot
from .tools import row_near


class ChartPlot(Plot):
    pointed = Signal(object)
    """A node of a diagram, or None."""

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.chart: Chart | None = None
        self.styles: tuple[int, ...] = ()
        self.lit: int | None = None

    def show_chart(self, chart: Chart, styles: tuple[int, ...]) -> None:
        self.chart, self.styles, self.lit = chart, styles, None
        self.axes[0].is_log, self.axes[0].is_whole = chart.log_x, chart.whole_x
        self.label_axes(chart.x_label, chart.y_label, 0.92)
        self.frame_on(chart.extent, 1.0 if chart.equal_scale else None)
        self.setAccessibleName(chart.title)
        self.paper.update()

    def paint_content(self, painter: QPainter) -> None:
        if chart := self.chart:
            room = np.inf if chart.x_label else 0.46 / self.lens.pixel.max()
            brush = Brush(painter, self.look, self.lens, self.styles, min(4.8 * self.look.scale, room))
            brush.marks(chart.marks)
            if chart.links and self.lit is not None:
                brush.marks([rings(chart.links.xy[self.lit], Role.REFERENCE, size=2.3)])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.chart and self.chart.links:
            near = row_near(self.chart.links.xy, self.lens, event.position())
            self.pointed.emit(int(near[0]) if len(near) else None)

    def leaveEvent(self, _: object) -> None:
        self.pointed.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TableSheet(QWidget):
    """Painted in one go, since it changes at every step."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.table = Table("", (), ())
        self._drawn: object = None
        self._fit = self._metrics()
        look.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.show_table(self.table)

    def _metrics(self) -> tuple[float, list[float], float]:
        """The largest text size that fits across, with the column widths and the row height at that size."""
        rows = (self.table.header, *self.table.rows)
        for size in (0.95, 0.88, 0.8, 0.72, 0.64):
            metrics = QFontMetricsF(self.look.font(size))
            widths = [
                min(max(map(metrics.horizontalAdvance, set(column))), 90 * self.look.scale) + 8 * size
                for column in zip(*rows, strict=True)
            ]
            if sum(widths) <= self.width() - 12:
                break
        stretch = min((self.width() - 12) / max(sum(widths), 1), 1.8)
        return size, [width * stretch for width in widths], round(19 * size * self.look.scale)

    def show_table(self, table: Table) -> None:
        if self._drawn != (drawn := (table, self.look.theme, self.look.scale)):
            self.table, self._drawn = table, drawn
            self.resizeEvent(None)
            self.setAccessibleName(table.title)
            self.setAccessibleDescription("; ".join(", ".join(row) for row in (table.header, *table.rows)))
            self.update()

    def resizeEvent(self, _: object) -> None:
        self._fit = self._metrics()
        self.setMinimumHeight(int(self._fit[2] * (len(self.table.rows) + 1)))

    def moveEvent(self, _: object) -> None:
        self.update()

    @property
    def lit_depth(self) -> int:
        """How far down the last lit row is."""
        return int(self._fit[2] * (max(self.table.lit, default=-1) + 1.5))

    def paintEvent(self, _: object) -> None:
        (size, widths, height), theme = self._fit, self.look.theme
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        ink = theme.ink if self.isEnabled() else theme.muted

        def paint_row(row: tuple[str, ...], top: float, fill: str, colour: str) -> None:
            if fill:
                painter.fillRect(QRectF(6, top, sum(widths), height), QColor(fill))
            painter.setPen(QColor(colour))
            for column, cell in enumerate(row):
                room = int(widths[column] - 5 * size)
                text = painter.fontMetrics().elidedText(cell, Qt.TextElideMode.ElideRight, room)
                painter.drawText(QRectF(3 + sum(widths[:column]), top, widths[column], height), right, text)

        with QPainter(self) as painter:
            painter.setFont(self.look.font(size))
            for number, row in enumerate(self.table.rows):
                paint_row(row, (number + 1) * height, self.look.lit if number in self.table.lit else "", ink)
            # The header stays in sight when the rest is scrolled.
            top = max(0, -self.y())
            paint_row(self.table.header, top, theme.paper if top else "", theme.muted)
            painter.setPen(QColor(theme.rule))
            painter.drawLine(QPointF(6, top + height - 1), QPointF(6 + sum(widths), top + height - 1))


class PanelView(QWidget):
    """One slot. Its chart and its table are made when they are first needed."""

    pointed = Signal(object)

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
        for part in (self.title, self.legend, self.scroller):
            self.column.addWidget(part)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panel(self, panel: Panel, styles: tuple[int, ...]) -> None:
        self.panel = panel
        self.title.say(panel.title)
        self.legend.show_swatches(legend_of(panel.marks) if isinstance(panel, Chart) else [])
        self.scroller.setVisible(isinstance(panel, Table))
        if isinstance(panel, Table):
            self.sheet.show_table(panel)
            self.scroller.ensureVisible(0, self.sheet.lit_depth, 0, 20)
        else:
            if self.plot is None:
                self.plot = ChartPlot(self.look)
                self.plot.pointed.connect(self.pointed)
                self.column.addWidget(self.plot)
            self.plot.show_chart(panel, styles)
        if self.plot:
            self.plot.setVisible(isinstance(panel, Chart))


class PanelGrid(QWidget):
    lit = Signal(str, object)
    """A diagram's node in words, and its marks for the plane."""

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
