"""Sharing the body of a figure among its planes, diagrams, charts and tables. Lengths are in points."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from algorithms.errors import InputError
from algorithms.narration.frame import Panel, Table

from .artists import Pen
from .chart_labels import height_needed
from .panels import portrait_height, table_cells
from .placing import LINE, Box
from .plane_grid import PlaneGrid, too_small
from .survey import Survey

TALLEST_PORTRAIT = 1.35
WIDE_TABLE = 7
"""With more columns, a table has a row to itself."""
SIDE_BY_SIDE, PANEL_HEIGHT, LEAST_PANEL_HEIGHT = 42, 13.5, 8.5
"""In ems."""


def _cells(box: Box, count: int, columns: int, gap: float) -> list[Box]:
    """A short last row is centred."""
    rows = ceil(count / columns)
    width, height = (box.width - gap * (columns - 1)) / columns, box.height / max(rows, 1)
    places = (divmod(at, columns) for at in range(count))
    shifted = ((row, column + max((row + 1) * columns - count, 0) / 2) for row, column in places)
    return [Box(box.left + column * (width + gap), box.top + row * height, width, height) for row, column in shifted]


def _stacked(box: Box, weights: list[float]) -> list[Box]:
    edges = box.top + box.height * np.cumsum([0, *weights]) / (sum(weights) or 1)
    return [box._replace(top=top, height=bottom - top) for top, bottom in pairwise(edges)]


class Layout:
    """It takes the height that suits its contents, unless the area that it is given has one."""

    def __init__(self, pen: Pen, found: Survey, content: str, grid: PlaneGrid, area: Box) -> None:
        self.pen, self.em, self.found, self.content, self.grid = pen, pen.font_size, found, content, grid
        self.portraits: list[Box] = []
        self._slots: list[Box] = []
        self._table: Box | None = None
        self._side: Box | None = None
        self._planes: Box | None = None
        self._wanted = area.height
        if content == "panels" and not (found.panels or found.boards or found.portraits):
            raise InputError("there is no diagram, chart or table at this step; export the plane")
        area = area._replace(height=0)
        if found.boards or content == "panels":
            self.height = self._without_planes(area) - area.top
        elif content == "both" and found.portraits:
            self.height = self._with_portraits(area) - area.top
        else:
            self.height = self._with_panels(area) - area.top
        if self._wanted:
            self._stretch(area.top, self._wanted / self.height)
        if self._planes:
            grid.arrange(self._planes)

    def _without_planes(self, area: Box) -> float:
        found, has_wide_table = self.found, self.found.matrix[1] > WIDE_TABLE
        count = found.boards + found.panels * (self.content != "plane") - has_wide_table
        above = self._add_portraits(area)
        bottom = self._add_slots(above, count, 0 if found.portraits else 0.62)
        if has_wide_table:
            self._table = area._replace(top=bottom, height=(found.matrix[0] + 3) * LINE * self.pen.small)
        return self._table.bottom if self._table else bottom

    def _with_portraits(self, area: Box) -> float:
        if area.width > SIDE_BY_SIDE * self.em and self.grid.count == 1:
            beside = self._add_portraits(area.inset(0.46 * area.width, 0, 0, 0), 0.4 * area.width)
            self._planes = self._plane_area(area._replace(width=area.width - beside.width - self.em), beside.height)
            above = area._replace(height=max(self._planes.height, beside.height))
            self.portraits = [beside._replace(height=above.height)]
        else:
            self._planes = self._plane_area(area)
            above = self._add_portraits(area._replace(top=self._planes.bottom))
        return self._add_slots(above, self.found.panels, 0)

    def _with_panels(self, area: Box) -> float:
        height = PANEL_HEIGHT * self.em * self.found.panels * (self.content == "both")
        table = self.pen.small * max((sum(table_cells(each)[1]) + 1 for each in self.found.tables.values()), default=0)
        if height and area.width > SIDE_BY_SIDE * self.em and (self._wanted or table < 0.55 * area.width):
            split = min(max(area.width - table, 0.45 * area.width), (0.55 if self._wanted else 0.62) * area.width)
            self._planes = self._plane_area(area._replace(width=split - self.em), height)
            height = max(height, self._planes.height)
            self._side = area._replace(left=area.left + split, width=area.width - split, height=height)
        else:
            self._planes = self._plane_area(area)
            self._side = area._replace(top=self._planes.bottom, height=height)
        return self._side.bottom

    def _plane_area(self, area: Box, beside: float = 0) -> Box:
        """A single plane grows towards the height of what is beside it."""
        tallest = min(beside, 1.1 * area.width) if self.grid.count == 1 else 0
        tallest = beside if self._wanted else tallest
        return area._replace(height=max(self.grid.arrange(area), tallest))

    def _add_slots(self, above: Box, count: int, shape: float) -> float:
        """Panels go in rows below a box. `shape` is the least height of each over its width."""
        if not count:
            return above.bottom
        small, lettered = self.pen.small, self.found.lettered
        across = max((small * (chart.extent[1] - chart.extent[0]) for chart in lettered), default=0)
        is_narrow = above.width < 36 * self.em or (above.width < 1.7 * across and not self._wanted)
        columns = min(self.grid.style.columns or (1 if is_narrow else 3 if self._wanted and count == 3 else 2), count)
        first = _cells(above, columns, columns, self.em)[0].width
        if columns == 2 and self.found.boards == 1:
            first = max(first, min(across, 0.68 * above.width))
        height = max(16 * self.em, shape * above.width / columns) if shape else PANEL_HEIGHT * self.em
        tallest = max([height, *(small * (height_needed(chart, first / small) + 2.5) for chart in lettered)])
        height = min(height, 20 * self.em) if lettered else height
        heights = [tallest if row * columns < self.found.boards else height for row in range(ceil(count / columns))]
        rows = above._replace(top=above.bottom, height=sum(heights))
        if self._wanted and self.portraits and self._wanted < 0.7 * rows.bottom:
            return above.bottom  # a step that has a chart will take room from the tree
        for number, row in enumerate(_stacked(rows, heights)):
            self._slots += _cells(row, min(columns, count - number * columns), columns, self.em)
        if columns == 2:
            left, right = self._slots[:2]
            self._slots[:2] = left._replace(width=first), right.inset(first - left.width, 0, 0, 0)
        return rows.bottom

    def _add_portraits(self, area: Box, least_height: float = 0) -> Box:
        """Gives the area the height that they need."""
        if not self.found.portraits or self.content == "plane":
            return area
        count = self.found.portraits_at_once
        columns = min(count, self.grid.style.columns or (1 if area.width < SIDE_BY_SIDE * self.em else 2))
        width = _cells(area, count, columns, self.em)[0].width
        height = max(portrait_height(self.pen, each, width, TALLEST_PORTRAIT * width) for each in self.found.portraits)
        area = area._replace(height=max(ceil(count / columns) * height, least_height))
        self.portraits = _cells(area, count, columns, self.em)
        return area

    def _stretch(self, top: float, factor: float) -> None:
        def stretched(box: Box) -> Box:
            return box._replace(top=top + factor * (box.top - top), height=factor * box.height)

        self.portraits, self._slots = list(map(stretched, self.portraits)), list(map(stretched, self._slots))
        self._table, self._side, self._planes = (
            stretched(box) if box else None for box in (self._table, self._side, self._planes)
        )
        self.height = self._wanted
        if any(box.height < 0.75 * LEAST_PANEL_HEIGHT * self.em for box in (*self.portraits, *self._slots)):
            raise too_small(self.pen)

    def placed(self, portraits: Sequence[Panel], panels: Sequence[Panel]) -> Iterator[tuple[Panel, Box]]:
        """Those of a step's portraits, and then of its other panels, that there is room for."""
        large, slots = self.portraits, [*self._slots]
        if self._side:
            panels = panels[: int(self._side.height / self.em / LEAST_PANEL_HEIGHT)]
            slots = _stacked(self._side, [1 if self._wanted else panel.weight for panel in panels])
        elif panels and not slots and len(large) == 1 and large[0].height > 2 * LEAST_PANEL_HEIGHT * self.em:
            upper, lower = _stacked(large[0], [1, 1])
            large, slots = [upper], [lower]
        yield from zip(portraits, large, strict=False)
        for panel in panels:
            if self._table and isinstance(panel, Table) and len(panel.header) > WIDE_TABLE:
                yield panel, self._table
            elif slots:
                yield panel, slots.pop(0)
