"""Blocks of text and tables that flow down A4 pages. Lengths are in points, but gaps and indents are in ems."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from algorithms.narration.frame import Table

from ..artists import Pen
from ..formula_text import Typeface, literal
from ..panels import draw_panel, table_cells
from ..placing import LINE, Box, write
from ..typesetting import shortened, width_of

WIDTH, HEIGHT = 210 * 72 / 25.4, 297 * 72 / 25.4
MARGIN, FOOT = 54, 62
BODY = WIDTH - 2 * MARGIN
CELL_SPREAD, TABLE_FRAME = 1.25, 2 * LINE + 0.7
"""The room that a table takes for its title and its header is in ems."""


class Pages:
    def __init__(self, pen: Pen) -> None:
        self.pen, self.em = pen, pen.font_size
        self.figures: list[Figure] = []
        self.left_out: set[str] = set()
        self.top: float = MARGIN
        self.is_measuring = False
        """Then nothing is drawn, and only `top` moves."""
        self.turn_over()

    @property
    def figure(self) -> Figure:
        return self.figures[-1]

    def turn_over(self) -> None:
        self.figures.append(Figure((WIDTH / 72, HEIGHT / 72), facecolor=self.pen.theme.paper))
        FigureCanvasAgg(self.figure)
        self.top = MARGIN

    def make_room(self, height: float) -> None:
        if not self.is_measuring and self.top > MARGIN and self.top + height > HEIGHT - FOOT:
            self.turn_over()

    def _room(self, indent: float) -> float:
        return BODY - indent * self.em

    def take(self, height: float, indent: float = 0) -> Box:
        self.make_room(height)
        self.top += height
        return Box(MARGIN + indent * self.em, self.top - height, self._room(indent), height)

    @contextmanager
    def _measuring(self) -> Iterator[None]:
        top, self.is_measuring = self.top, True
        yield
        height, self.top, self.is_measuring = self.top - top, top, False
        self.make_room(height)

    def together(self, *blocks: Callable[[], object]) -> None:
        """Keeps some blocks on one page, if they fit on one."""
        with self._measuring():
            for block in blocks:
                block()
        for block in blocks:
            block()

    def gap(self, ems: float) -> None:
        self.top += ems * self.em

    def text(self, text: str, indent: float = 0, size: float = 1.0, bold: bool = False, number: str = "") -> None:
        """The number hangs in the indent."""
        self.with_formulas(literal(text), indent, size, bold, number)

    def with_formulas(
        self, text: str, indent: float = 0, size: float = 1.0, bold: bool = False, number: str = ""
    ) -> None:
        face = Typeface(self.pen, size, bold)
        for at, line in enumerate(face.wrapped(text, self._room(indent))):
            box = self.take(LINE * face.em, indent)
            if not self.is_measuring:
                face.write_lines(self.figure, box, [line], LINE)
                if number and not at:
                    write(self.figure, self.pen, MARGIN, box.top, number, size, weight="bold")

    def rule(self, indent: float, length: float) -> None:
        """A line to write on, where the last line of text stands."""
        if not self.is_measuring:
            x, y, width, _ = Box(MARGIN + indent * self.em, self.top - 0.3 * self.em, length, 0).on(self.figure)
            self.figure.add_artist(Line2D((x, x + width), (y, y), color=self.pen.theme.hatch, linewidth=0.5))

    def width_for(self, table: Table) -> float:
        return CELL_SPREAD * self.pen.small * sum(table_cells(table)[1])

    def table(self, table: Table, indent: float = 0) -> None:
        """One that is too wide goes on below itself, with its first column again."""
        widths, parts = table_cells(table)[1], [[0]]
        for column in range(1, len(widths)):
            if len(parts[-1]) > 1 and self.pen.small * sum(widths[at] for at in (*parts[-1], column)) > self._room(
                indent
            ):
                parts.append([0])
            parts[-1].append(column)
        for part in parts:
            header, *rows = (tuple(row[at] for at in part) for row in (table.header, *table.rows))
            self.side_by_side(replace(table, header=header, rows=tuple(rows)), indent=indent)

    def side_by_side(self, *tables: Table, indent: float = 0) -> None:
        """Tables that are too long go on over the page."""
        em, count = self.pen.small, max(len(table.rows) for table in tables)
        most = int(((HEIGHT - FOOT - MARGIN) / em - TABLE_FRAME) / LINE)
        for first in range(0, count, most):
            box = self.take((min(count - first, most) * LINE + TABLE_FRAME) * em, indent)
            for table in () if self.is_measuring else tables:
                titled = em * (width_of(table.title, is_bold=True) + 0.5) if len(tables) == 1 else 0
                width, lit = min(max(self.width_for(table), titled), box.width), tuple(at - first for at in table.lit)
                part = replace(table, rows=table.rows[first : first + most], lit=lit)
                draw_panel(self.figure, self.pen, part, box._replace(width=width), left_out=self.left_out)
                box = box.inset(width + self.em, 0, 0, 0)

    def number_them(self, footers: list[str]) -> None:
        """One text for each page."""
        for number, (figure, footer) in enumerate(zip(self.figures, footers, strict=True), start=1):
            top, size = HEIGHT - FOOT + 15, 0.8
            write(figure, self.pen, MARGIN, top, shortened(footer, 0.9 * BODY / self.pen.text_size(size)), size)
            write(figure, self.pen, WIDTH - MARGIN, top, str(number), size, ha="right")
