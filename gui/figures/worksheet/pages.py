"""Blocks of text and tables that flow down A4 pages. Lengths are in points."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from algorithms.narration.frame import Table

from ..artists import SMALL, Pen
from ..panels import LINE, Box, draw_panel, write
from ..typesetting import shortened, width_of, wrapped

WIDTH, HEIGHT = 210 * 72 / 25.4, 297 * 72 / 25.4
MARGIN, FOOT = 54, 62
BODY = WIDTH - 2 * MARGIN
BOLD_WIDTH = 1.16
CELL_EMS, CELL_SPREAD = 12, 1.25


class Pages:
    def __init__(self, pen: Pen) -> None:
        self.pen, self.em = pen, pen.font_size
        self.figures: list[Figure] = []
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

    def take(self, height: float, indent: float = 0) -> Box:
        self.make_room(height)
        self.top += height
        return Box(MARGIN + indent, self.top - height, BODY - indent, height)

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
        ems, weight = (BODY - indent) / self.em / size / (BOLD_WIDTH if bold else 1), "bold" if bold else "normal"
        for at, line in enumerate(wrapped(text, ems)):
            box = self.take(LINE * size * self.em, indent)
            if not self.is_measuring:
                write(self.figure, self.pen, box.left, box.top, line, size, weight=weight)
                if number and not at:
                    write(self.figure, self.pen, MARGIN, box.top, number, size, weight="bold")

    def rule(self, indent: float = 0, length: float | None = None) -> None:
        """A line to write on, where the last line of text stands."""
        if not self.is_measuring:
            x, y, width, _ = Box(MARGIN + indent, self.top - 0.3 * self.em, length or BODY - indent, 0).on(self.figure)
            self.figure.add_artist(Line2D((x, x + width), (y, y), color=self.pen.theme.hatch, linewidth=0.5))

    def width_for(self, table: Table) -> float:
        columns = zip(table.header, *table.rows, strict=True)
        ems = sum(min(max(map(width_of, column)), CELL_EMS) + 1 for column in columns)
        return CELL_SPREAD * SMALL * self.em * ems

    def tables(self, *tables: Table, indent: float = 0) -> None:
        """Side by side."""
        lines = max(len(table.rows) for table in tables) + 2
        box = self.take((lines * LINE + 0.7) * SMALL * self.em, indent)
        for table in () if self.is_measuring else tables:
            titled = BOLD_WIDTH * SMALL * self.em * (width_of(table.title) + 0.5) if len(tables) == 1 else 0
            width = min(max(self.width_for(table), titled), box.width)
            draw_panel(self.figure, self.pen, table, box._replace(width=width))
            box = box.inset(width + self.em, 0, 0, 0)

    def number_them(self, footers: list[str]) -> None:
        """One text for each page."""
        for number, (figure, footer) in enumerate(zip(self.figures, footers, strict=True), start=1):
            top, size = HEIGHT - FOOT + 1.5 * self.em, 0.8
            write(figure, self.pen, MARGIN, top, shortened(footer, 0.9 * BODY / self.em / size), size)
            write(figure, self.pen, WIDTH - MARGIN, top, str(number), size, ha="right")
