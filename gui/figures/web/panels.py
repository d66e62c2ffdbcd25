"""Tables as real tables, and charts, tree diagrams and galleries as SVG. Lengths are in pixels."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from algorithms.narration.frame import Backdrop, Chart, Diagram, Gallery, Mark, Matrix, Panel, Table
from algorithms.work import Work

from ..artists import Pen
from ..diagrams.gallery import map_boxes, surrounds
from ..diagrams.shapes import Branch, Marker, Medium, Shape, Tile, Words
from ..diagrams.tree import TreeLayout
from ..graph_paper import power_of_ten
from ..matrix import cell_colour
from ..scene import legend_of
from ..ticks import ticks
from .axes import BELOW, axes, ems_in, margin_for
from .legend import entry_of, legend
from .maps import Maps
from .markup import Markup, around, drawing, element, joined
from .svg import Lens, outline_of

EM, TITLE, LEGEND_LINE = 12, 24, 20
CHART_RADIUS, TALLEST_CHART, LARGEST_TREE = 4.5, 0.85, 1.3
Room = tuple[float, float]


def _table(table: Table) -> Markup:
    head = joined("tr", [element("th", name, scope="col") for name in table.header])
    rows = [
        joined("tr", [element("td", cell) for cell in row], aria_current="true" if at in table.lit else None)
        for at, row in enumerate(table.rows)
    ]
    return [joined("thead", [head]) if any(table.header) else "", *around("tbody", rows)]


def _matrix(matrix: Matrix, pen: Pen) -> Markup:
    names = [element("th", name, scope="col") for name in matrix.header[1:]]
    corner = element("th", matrix.down, rowspan=2, scope="col", class_="axis")
    rows = [
        joined("tr", [corner, element("th", matrix.across, colspan=len(names), class_="axis")]),
        joined("tr", names),
    ]
    for (name, *counts), tints in zip(matrix.rows, matrix.tints, strict=True):
        colours = (cell_colour(pen.theme, *tint) for tint in tints)
        cells = [element("td", count, data_tint=colour) for count, colour in zip(counts, colours, strict=True)]
        rows.append(joined("tr", [element("th", name, scope="row"), *cells]))
    return rows


def _chart(chart: Chart, pen: Pen, room: Room) -> Markup:
    (left, right, bottom, top), (width, height) = chart.extent, room
    height = min(height, (1.2 if chart.equal_scale else TALLEST_CHART) * width)
    up = ticks(bottom, top, int((height - BELOW) / 36)) if chart.x_label else ()
    margin, above, beside, below = (margin_for(up), 8, 14, BELOW) if chart.x_label else (0, 0, 0, 0)
    lens = Lens(chart.extent, width - margin - beside, height - above - below)
    if chart.equal_scale:
        unit = min(lens.width / (right - left), lens.height / (top - bottom))
        lens = replace(lens, width=unit * (right - left), height=unit * (top - bottom))
    pixel = max((right - left) / lens.width, (top - bottom) / lens.height)
    radius = CHART_RADIUS if chart.x_label else min(CHART_RADIUS, 0.45 / pixel)
    small = replace(pen, unit=pen.unit * EM / pen.font_size)
    marks = lens.draw(artist for mark in chart.lettered(EM * pixel) for artist in small.mark(mark, radius))
    pieces = lens.window(marks, 0, 0)
    if chart.x_label:
        across = ticks(left, right, int(lens.width / 55), None, chart.log_x or chart.whole_x)
        if chart.log_x:
            across = tuple((power, power_of_ten(power)) for power, _ in across)
        pieces.append(axes(lens, across, up, (chart.x_label, chart.y_label), margin, False))
    start = margin + (width - margin - beside - lens.width) / 2
    label = f"{chart.title}: {chart.y_label} against {chart.x_label}" if chart.x_label else chart.title
    placed = around("g", pieces, transform=f"translate({start:.0f} {above})")
    return drawing(placed, width, lens.height + above + below, label)


def _shape(shape: Shape) -> str:
    match shape:
        case Tile(rect, fill, edge, weight, rounding):
            x, y, width, height = (float(EM * length) for length in rect)
            look = {"fill": fill or "none", "stroke": edge or None, "stroke_width": EM * weight or None}
            return element("rect", "", x=x, y=y, width=width, height=height, rx=EM * rounding or None, **look)
        case Branch(start, _, _, colour, weight):
            line, curve = np.split(EM * np.array([start, *shape.curve]), [2])
            commands = f"M{outline_of(line)}C{outline_of(curve)}"
            return element("path", d=commands, fill="none", stroke=colour, stroke_width=EM * weight)
        case Marker():
            return element("polygon", points=outline_of(EM * shape.corners), fill=shape.fill)
        case Words(x, y, text, colour, is_bold):
            # By its middle, so that a font of another width errs equally on both sides.
            middle = float(EM * (x + ems_in(text, is_bold) / 2))
            return element("text", text, x=middle, y=float(EM * y), fill=colour, font_weight=700 if is_bold else None)
    assert_never(shape)


def _shapes(shapes: list[Shape]) -> Markup:
    return around("g", map(_shape, shapes), font_size=EM, text_anchor="middle")


def _diagram(diagram: Diagram, pen: Pen, room: Room) -> Markup:
    ems = room[0] / EM, room[1] / EM
    tree = TreeLayout(diagram, Medium(pen.theme, pen.styles, ems_in)).fitted(ems)
    scale, (width, height) = min(tree.scale_in(ems), LARGEST_TREE), EM * np.array(tree.size)
    place = f"translate({(room[0] - scale * width) / 2:.0f}) scale({scale:.3f})"
    label = f"{diagram.title}. {diagram.describe(diagram.current or 0)[0]}"
    return drawing(around("g", _shapes(tree.shapes), transform=place), room[0], scale * height + 1, label, "group")


def _gallery(gallery: Gallery, pen: Pen, room: Room, maps: Maps) -> Work[Markup]:
    boxes, pieces = map_boxes(gallery, (room[0] / EM, room[1] / EM)), list[str]()
    for (_, _, regions), box in zip(gallery.cells, boxes, strict=True):
        lens = Lens(gallery.extent, round(EM * box.width), round(EM * box.height))
        pieces += lens.window((yield from maps.small(pen, Backdrop(regions), lens)), EM * box.left, EM * box.top)
    pieces += _shapes(list(surrounds(gallery, boxes, Medium(pen.theme, pen.styles, ems_in))))
    return drawing(pieces, room[0], EM * boxes[-1].bottom + 2, gallery.title, "group")


def draw_panel(panel: Panel, pen: Pen, room: Room, maps: Maps) -> Work[Markup]:
    samples: tuple[Mark, ...] = panel.marks if isinstance(panel, Chart | Diagram) else ()
    swatches = legend_of(samples)
    lines = np.ceil(sum(EM * ems_in(swatch.name) + 36 for swatch in swatches) / room[0])
    room = room[0], max(room[1] - TITLE - LEGEND_LINE * float(lines), 110)
    match panel:
        case Table():
            is_matrix = isinstance(panel, Matrix)
            rows = _matrix(panel, pen) if isinstance(panel, Matrix) else _table(panel)
            table = around("table", rows, class_="matrix" if is_matrix else None, aria_label=panel.title)
            body = around("div", table, class_="scroller")
        case Chart():
            body = _chart(panel, pen, room)
        case Diagram():
            body = _diagram(panel, pen, room)
        case Gallery():
            body = yield from _gallery(panel, pen, room, maps)
        case _:
            assert_never(panel)
    key = legend(entry_of(swatch, pen) for swatch in swatches)
    return around("figure", [element("figcaption", panel.title), *key, *body])
