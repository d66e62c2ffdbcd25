"""A frame's charts, tree diagrams and tables on screen."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from algorithms.arrays import Array
from algorithms.narration.frame import Chart, Diagram, Gallery, Matrix, Panel, Table

from ...figures.scene import legend_of
from ..fitted_text import FittedText
from ..jobs import Jobs
from ..look import Look
from ..panels.widgets import icon_button, row
from .chart_plot import ChartPlot
from .gallery_sheet import GallerySheet
from .legend import Legend
from .matrix_sheet import MatrixSheet
from .table_sheet import TableSheet
from .tree_sheet import TreeSheet

HINTS: dict[type, tuple[str, str]] = {
    Chart: ("Click the chart to choose a value, or press F6.", "Left and Right show each value. Enter uses it."),
    Matrix: (
        "Point at a cell or press F6 to ring its points. A click keeps them.",
        "Arrows choose a cell. Enter keeps its points ringed.",
    ),
    Diagram: ("", "Arrows choose a node. Enter folds or unfolds."),
}
"""For the mouse, and for when the panel has the keys."""
SWAPS = ("enlarge", "Show this in the plane's place (T)"), ("shrink", "Put the plane back (T)")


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
        self._let_keys_scroll()
        self.scroller.verticalScrollBar().rangeChanged.connect(self._let_keys_scroll)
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
        self._show_hint()
        if isinstance(panel, Matrix):
            self.matrix.show_matrix(panel)
        elif isinstance(panel, Table):
            self.sheet.show_table(panel)
            self.scroller.setAccessibleName(panel.title)
            self.scroller.ensureVisible(0, self.sheet.lit_depth, 0, 20)
        elif isinstance(panel, Diagram):
            if self.tree is None:
                self.tree = TreeSheet(self.look, panel, styles)
                self.tree.pointed.connect(self.light)
                self.tree.pointed.connect(self._show_hint)
                self.column.insertWidget(self.column.indexOf(self.footnote), self.tree, 1)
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

    def _let_keys_scroll(self) -> None:
        is_long = self.scroller.verticalScrollBar().maximum() > 0
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus if is_long else Qt.FocusPolicy.NoFocus)

    def _show_hint(self) -> None:
        is_inert = isinstance(self.panel, Chart) and self.panel.dial is None
        has_keys = any(part and part.hasFocus() for part in (self.plot, self.matrix, self.tree))
        hint = "" if is_inert else HINTS.get(type(self.panel), ("", ""))[has_keys]
        self.footnote.setVisible(bool(hint))
        self.footnote.say(hint)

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
        if notch is not None and isinstance(self.panel, Chart) and self.panel.dial:
            self.footnote.say(self.panel.dial.describe(notch))
        else:
            self._show_hint()

    def _light_cell(self, cell: tuple[int, int] | None) -> None:
        if isinstance(self.panel, Matrix):
            text, marks = self.panel.describe(*cell) if cell else ("", ())
            self.footnote.say(text) if text else self._show_hint()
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
                line, stretch = place // self.columns, heights[place] if place < len(panels) else 0
                if stretch != self.grid.rowStretch(line):  # Qt would lay the whole window out again
                    self.grid.setRowStretch(line, stretch)
