"""Charts, tree diagrams and tables on a matplotlib figure."""

from collections.abc import Sequence
from itertools import accumulate

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import Affine2D, Transform

from algorithms.narration.frame import Chart, Diagram, Gallery, Matrix, Panel, Table

from ..document.formulas import spans
from .artists import SMALL, Pen
from .chart_labels import legible
from .diagram_artists import artists_of, medium_of, placed_map
from .diagrams.gallery import map_boxes, surrounds
from .diagrams.tree import TreeDrawing, TreeLayout
from .formula_text import Typeface, literal
from .graph_paper import power_of_ten
from .key import Key
from .matrix_artists import draw_matrix
from .placing import LINE, Box, framed_axes, place, write
from .scene import legend_of
from .typesetting import shortened, width_of

TITLE_PITCH = 1.2


def draw_panel(
    figure: Figure,
    pen: Pen,
    panel: Panel,
    box: Box,
    maps: Sequence[list[Artist]] = (),
    left_out: set[str] | None = None,
    heading: str | None = None,
) -> list[Artist]:
    """What there is no room for is named in `left_out`. `maps` are a gallery's, already traced. A `heading` takes
    the place of its title, and may have formulas."""
    em, left_out = pen.small, set() if left_out is None else left_out
    heading = literal(panel.title) if heading is None else heading
    # A subscript can be no smaller than small text, so what it hangs on is larger.
    face = Typeface(pen, 1 if any(span.shift for span in spans(heading)) else SMALL, is_bold=True)
    lines = face.wrapped(heading, box.width, most=2 if isinstance(panel, Chart | Matrix) else 1)
    title = face.write_lines(figure, box._replace(top=box.top + em - face.em), lines, TITLE_PITCH)
    box = box.inset(0, (TITLE_PITCH * (len(lines) - 1) + LINE) * em, 0, 0.6 * em)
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
    return Key(pen, pen.entries(legend_of(diagram.marks)), width, SMALL)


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
    key = Key(pen, pen.entries(legend_of(chart.marks)), box.width, SMALL * 0.9)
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
