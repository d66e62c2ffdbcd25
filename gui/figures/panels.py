"""Charts, tree diagrams and tables on a matplotlib figure."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.legend_handler import HandlerTuple
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import Affine2D, Transform

from algorithms.narration.frame import Chart, Diagram, Gallery, Matrix, Panel, Table

from .artists import SMALL, Handle, Pen
from .chart_labels import legible
from .diagram_artists import artists_of, medium_of, placed_map
from .diagrams.gallery import map_boxes, surrounds
from .diagrams.tree import TreeDrawing, TreeLayout
from .graph_paper import power_of_ten
from .matrix_artists import draw_matrix
from .scene import legend_of
from .typesetting import shortened, width_of, wrapped

KEY_PAD, BOLD_WIDTH = 0.4, 1.15
LINE = 1.45
"""The height of a line of text, in ems."""


class Box(NamedTuple):
    """In points, from the top left of the figure."""

    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(
            self.left + left, self.top + top, max(self.width - left - right, 1), max(self.height - top - bottom, 1)
        )

    def on(self, figure: Figure) -> tuple[float, float, float, float]:
        width, height = figure.get_size_inches() * 72
        return self.left / width, 1 - (self.top + self.height) / height, self.width / width, self.height / height


def write(figure: Figure, pen: Pen, left: float, top: float, text: str, size: float = 1.0, **look: object) -> Text:
    """One line, placed by its baseline so that it sits still whatever its letters."""
    x, y, _, _ = Box(left, top + pen.text_size(size), 0, 0).on(figure)
    return figure.text(x, y, text, size=pen.text_size(size), color=pen.theme.ink, **look)  # type: ignore[arg-type]


def framed_axes(figure: Figure, pen: Pen, box: Box, size: float = 1.0) -> Axes:
    axes = figure.add_axes(box.on(figure), facecolor="none", autoscale_on=False)
    ems = pen.text_size(size)
    axes.tick_params(
        labelsize=pen.text_size(SMALL * size),
        length=4 * pen.unit,
        width=pen.unit,
        pad=3 * pen.unit,
        colors=pen.theme.muted,
    )
    for spine in axes.spines.values():
        spine.set(linewidth=pen.unit, color=pen.theme.hatch, zorder=10)
    for axis, room in ((axes.xaxis, box.width / 4.5), (axes.yaxis, box.height / 2.6)):
        axis.set_major_locator(MaxNLocator(max(2, min(8, int(room / ems))), steps=[1, 2, 5, 10]))
        axis.label.set(size=ems, color=pen.theme.ink)
        axis.labelpad = 3 * pen.unit
        axis.get_offset_text().set(size=pen.text_size(SMALL * size), color=pen.theme.muted)
    return axes


def place(axes: Axes, artists: Sequence[Artist]) -> None:
    for artist in artists:
        if isinstance(artist, Collection):
            axes.add_collection(artist, autolim=False)
        else:
            axes.add_artist(artist)


class Key:
    """A legend, in as many columns as fit."""

    def __init__(
        self, pen: Pen, entries: Sequence[tuple[str, Handle]], width: float, size: float, is_column: bool = False
    ) -> None:
        self.font_size = pen.text_size(size)
        ems = width / self.font_size
        self.names = [shortened(name, ems - 3) for name, _ in entries]
        self.handles = [handle for _, handle in entries]
        self.colour = pen.theme.ink
        # Matplotlib fills columns first, with the longer ones on the left.
        self.columns = next((count for count in range(len(entries), 1, -1) if self._ems(count) <= ems), 1)
        self.columns = 1 if is_column else self.columns
        self.width = (self._ems(self.columns) - 1.1) * self.font_size if entries else 0
        self.height = -(-len(entries) // self.columns) * LINE * self.font_size

    def _ems(self, columns: int) -> float:
        rows, longer = divmod(len(self.names), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        return sum(max(map(width_of, self.names[start:end])) + 3.1 for start, end in pairwise(starts))

    def draw(self, figure: Figure, left: float, top: float, backing: str = "") -> list[Artist]:
        """`backing` is the colour of a box round it."""
        if not self.names:
            return []
        legend = Legend(
            figure,
            self.handles,
            self.names,
            loc="upper left",
            bbox_to_anchor=Box(left, top, 0, 0).on(figure)[:2],
            ncols=self.columns,
            fontsize=self.font_size,
            labelcolor=self.colour,
            frameon=bool(backing),
            facecolor=backing or None,
            edgecolor="#cccccc",
            framealpha=0.92,
            borderpad=KEY_PAD * bool(backing),
            borderaxespad=0,
            handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},
            handlelength=1.5,
            handletextpad=0.4,
            columnspacing=1.1,
            labelspacing=0.4,
        )
        legend.get_frame().set_linewidth(0.06 * self.font_size)
        return [figure.add_artist(legend)]


def draw_panel(
    figure: Figure,
    pen: Pen,
    panel: Panel,
    box: Box,
    maps: Sequence[list[Artist]] = (),
    left_out: set[str] | None = None,
) -> list[Artist]:
    """What there is no room for is named in `left_out`. `maps` are a gallery's, already traced."""
    em, left_out = pen.small, set() if left_out is None else left_out
    ems = box.width / em / BOLD_WIDTH
    first, *rest = wrapped(panel.title, ems) if isinstance(panel, Chart | Matrix) else [panel.title]
    lines = [shortened(line, ems) for line in (first, " ".join(rest)) if line]
    title = [
        write(figure, pen, box.left, box.top + 1.2 * em * at, line, SMALL, weight="bold")
        for at, line in enumerate(lines)
    ]
    box = box.inset(0, (1.2 * len(lines) + LINE - 1.2) * em, 0, 0.6 * em)
    if isinstance(panel, Diagram):
        return [*title, *_diagram(figure, pen, panel, box)]
    if isinstance(panel, Gallery):
        return [*title, *_gallery(figure, pen, panel, box, maps)]
    if isinstance(panel, Matrix):
        return [*title, *draw_matrix(figure, pen, panel, box, em, left_out)]
    if isinstance(panel, Table):
        return [*title, *_table(figure, pen, panel, box, left_out)]
    return [*title, *_chart(figure, pen, panel, box, left_out)]


def _in_ems(figure: Figure, left: float, top: float, em: float) -> Transform:
    """From a diagram's own lengths to the page."""
    origin = Affine2D().scale(em, -em).translate(left, 72 * figure.get_figheight() - top)
    return origin.scale(1 / 72) + figure.dpi_scale_trans


def _diagram_key(pen: Pen, diagram: Diagram, width: float) -> Key:
    return Key(pen, [(each.name, pen.swatch(each)) for each in legend_of(diagram.marks)], width, SMALL)


def _fitted(pen: Pen, diagram: Diagram, width: float, height: float) -> tuple[TreeDrawing, float]:
    """With the size of its text, which is from the figure's small size to its usual one."""
    em = pen.small
    room = width / em, height / em
    drawing = TreeLayout(diagram, medium_of(pen)).fitted(room)
    return drawing, min(max(em * drawing.scale_in(room), pen.least_size), pen.font_size)


def portrait_height(pen: Pen, portrait: Diagram | Gallery, width: float, most: float) -> float:
    """What `draw_panel` can make use of."""
    em = pen.small
    frame = (LINE + 0.7) * em
    if isinstance(portrait, Gallery):
        return frame + em * map_boxes(portrait, (width / em, min(most, 0.8 * width) / em))[-1].grown(0.2).bottom
    frame += _diagram_key(pen, portrait, width).height
    drawing, size = _fitted(pen, portrait, width, most - frame)
    return frame + drawing.size[1] * size


def _diagram(figure: Figure, pen: Pen, diagram: Diagram, box: Box) -> list[Artist]:
    key = _diagram_key(pen, diagram, box.width)
    drawing, em = _fitted(pen, diagram, box.width, box.height - key.height)
    to_page = _in_ems(figure, box.left + (box.width - drawing.size[0] * em) / 2, box.top + key.height, em)
    return [*map(figure.add_artist, artists_of(drawing.shapes, to_page, em)), *key.draw(figure, box.left, box.top)]


def _gallery(figure: Figure, pen: Pen, gallery: Gallery, box: Box, maps: Sequence[list[Artist]]) -> list[Artist]:
    em = pen.small
    boxes, to_page = map_boxes(gallery, (box.width / em, box.height / em)), _in_ems(figure, box.left, box.top, em)
    artists = [each for cell, at in zip(maps, boxes, strict=True) for each in placed_map(cell, gallery, at, to_page)]
    artists += artists_of(surrounds(gallery, boxes, medium_of(pen)), to_page, em)
    return list(map(figure.add_artist, artists))


def _chart(figure: Figure, pen: Pen, chart: Chart, box: Box, left_out: set[str]) -> list[Artist]:
    em = pen.small
    key = Key(pen, [(each.name, pen.swatch(each)) for each in legend_of(chart.marks)], box.width, SMALL * 0.9)
    inner = box.inset(
        *((3.9 * em, key.height + 0.3 * em, 0.8 * em, 2.7 * em) if chart.x_label else (0, key.height, 0, 0))
    )
    chart = legible(chart, inner.width, inner.height, pen.least_size, left_out) if chart.in_ems else chart
    axes = framed_axes(figure, pen, inner, SMALL)
    axes.set(xlim=chart.extent[:2], xlabel=shortened(chart.x_label, inner.width / em + 1))
    axes.set(ylim=chart.extent[2:], ylabel=shortened(chart.y_label, inner.height / em + 4))
    axes.spines[["top", "right"]].set_visible(False)
    if chart.equal_scale:
        axes.set_aspect("equal")
    if chart.log_x or chart.whole_x:
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    if chart.log_x:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: power_of_ten(power)))
    if not chart.x_label:
        axes.set_axis_off()
    radius = 4.5 if chart.x_label else min(4.5, 0.45 * inner.width / pen.unit / (chart.extent[1] - chart.extent[0]))
    left, right, bottom, top = chart.extent
    marks = chart.lettered(pen.font_size * max((right - left) / inner.width, (top - bottom) / inner.height))
    place(axes, [artist for mark in marks for artist in pen.mark(mark, radius)])
    return [axes, *key.draw(figure, max(box.left, min(inner.left, box.left + box.width - key.width)), box.top)]


def table_cells(table: Table) -> tuple[list[list[str]], list[float]]:
    """With the width of each column, in ems."""
    rows = [[shortened(cell, 12) for cell in row] for row in (table.header, *table.rows)]
    return rows, [max(map(width_of, column)) + 1 for column in zip(*rows, strict=True)]


def _table(figure: Figure, pen: Pen, table: Table, box: Box, left_out: set[str]) -> list[Artist]:
    rows, widths = table_cells(table)
    em = min(pen.small, box.width / max(sum(widths), 1))
    em = max(min(em, box.height / LINE / len(rows)), 0.7 * em, pen.least_size)
    if sum(widths) * em > box.width + 1e-6:
        # The first column names the rows, and the last ones hold the results.
        spare = box.width / em - widths[0] - 2
        start = len(widths) - sum(total <= spare for total in accumulate(widths[:0:-1]))
        rows, widths = [[row[0], "…", *row[start:]] for row in rows], [widths[0], 2, *widths[start:]]
        left_out.add("some of a table's columns")
    if len(rows) > (room := max(2, int(box.height / (LINE * em) + 1e-6))):
        rows[room - 1 :] = [["⋮"] * len(widths)]
    spread, artists = min(box.width / max(sum(widths), 1), 1.4 * em), list[Artist]()
    for number, row in enumerate(rows):
        top = box.top + number * LINE * em
        if not number or number - 1 in table.lit:
            x, y, width, height = Box(box.left, top, sum(widths) * spread, LINE * em).on(figure)
            colour = "#f2f2f2" if number else "#dddddd"
            artists.append(figure.add_artist(Rectangle((x, y), width, height, color=colour, linewidth=0, zorder=0)))
        for column, cell in enumerate(row):
            right = box.left + sum(widths[: column + 1]) * spread - 0.4 * em
            artists.append(write(figure, pen, right, top + 0.1 * em, cell, em / pen.font_size, ha="right"))
    return artists
