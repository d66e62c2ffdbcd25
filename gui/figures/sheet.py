"""One matplotlib figure that is reused for every step, so that nothing moves from page to page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import pairwise
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, MultipleLocator, ScalarFormatter
from PIL import Image

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.geometry import Grid
from algorithms.narration.frame import Diagram, Frame, Gallery, Panel, Table
from algorithms.work import Progress, Work

from ..document.comparison import verdicts
from ..document.model import MAX_PIPELINES
from ..document.outcome import Outcome, pipeline_title
from ..document.viewpoint import Viewpoint, widened
from .artists import REJECTIONS, Handle, Pen
from .diagram_artists import traced_maps
from .findings import Cells, mistakes_of
from .fonts import find_fonts_for
from .foreground import Foreground
from .graph_paper import tick_step
from .options import MOST_PIXELS, Style
from .outlines import Tracer
from .panels import LINE, SMALL, Box, Key, draw_panel, framed_axes, place, portrait_height, write
from .scene import Presence, Scene, Swatch
from .theme import GREYSCALE, PRINT
from .typesetting import print_style, shortened, width_of, wrapped

POINTS_PER_MM = 72 / 25.4
MAP_PIXELS_PER_MM, MOST_MAP_PIXELS = 14, 2000
HEADING = 0.8
MEASURED = 12
"""So many steps' portraits are laid out to find the height that they need."""
TALLEST_PORTRAIT = 1.35
LINE_SHAPE = 0.25
"""The height of a number line's picture over its width."""


@dataclass
class Survey:
    """The most room that any of the steps needs."""

    captions: set[str] = field(default_factory=set)
    swatches: dict[str, Swatch] = field(default_factory=dict)
    panels: int = 0
    """Apart from a portrait."""
    portraits: list[Diagram | Gallery] = field(default_factory=list)
    """Those of a few of the steps, the last among them."""
    portraits_at_once: int = 0
    boards: int = 0
    matrix: tuple[int, int] = (0, 0)
    """The rows and columns of the largest table on a board."""
    headings: list[tuple[str, str]] = field(default_factory=list)


def _caption(outcome: Outcome, frame: Frame) -> str:
    return f"In {outcome.active + 1}: {frame.caption}" if len(outcome.runs) > 1 else frame.caption


def _portraits(outcome: Outcome, frame: Frame) -> list[Diagram | Gallery]:
    """Those of several pipelines are headed by their names."""
    if len(outcome.runs) == 1:
        return [frame.portrait] if frame.portrait else []
    return [
        replace(each.portrait, title=f"{number + 1}. {pipeline_title(outcome.document.pipelines[number])}")
        for number, each in enumerate(outcome.frames(frame))
        if each.portrait
    ]


def _with_findings(scene: Scene, grid: Grid, known: dict[Cells, Array]) -> Work[Scene]:
    """`known` keeps the latest few sets of edges for the steps that follow."""
    wrong = (yield from mistakes_of(scene.judged)) if scene.judged else None
    if (cells := scene.cells) and cells not in known:
        if len(known) >= MAX_PIPELINES:
            known.clear()
        known[cells] = yield from cells.edges(grid)
    return replace(scene, wrong=wrong, edges=known[cells] if cells else None)


def survey(outcome: Outcome, viewpoint: Viewpoint, steps: Sequence[int]) -> Work[Survey]:
    found, grid, looked_at = Survey(), Grid.over(viewpoint.extent, (160, 160)), None
    edges: dict[Cells, Array] = {}
    for done, step in enumerate(steps):
        yield Progress(done / len(steps))
        frame = yield from outcome.run.timeline.full_frame(step)
        found.captions.add(_caption(outcome, frame))
        others = len(frame.panels) - bool(frame.portrait)
        found.panels, found.boards = max(found.panels, others), max(found.boards, len(frame.board))
        portraits = _portraits(outcome, frame)
        found.portraits_at_once = max(found.portraits_at_once, len(portraits))
        if not found.portraits or (len(steps) - 1 - done) % ceil(len(steps) / MEASURED) == 0:
            found.portraits += portraits
        sizes = [(len(each.rows), len(each.header)) for each in frame.board if isinstance(each, Table)]
        found.matrix = max([found.matrix, *sizes])
        for each in outcome.frames(frame):
            scene = yield from _with_findings(Scene(outcome.document, each), grid, edges)
            rejections, regions = [], scene.backdrop.classes
            if regions is not None and regions is not looked_at and (done < 8 or done == len(steps) - 1):
                looked_at, picture = regions, (yield from regions.paint(grid))
                rejections = [key for label, key in REJECTIONS.items() if (picture == label).any()]
            found.swatches |= {swatch.name: swatch for swatch in scene.legend(rejections)}
    if len(outcome.runs) > 1:
        for number, line in enumerate((yield from verdicts(outcome))):
            found.headings.append((f"{number + 1}. {pipeline_title(outcome.document.pipelines[number])}", line))
    return found


def _cells(box: Box, count: int, columns: int, gap: float) -> list[Box]:
    rows = ceil(count / columns)
    width, height = (box.width - gap * (columns - 1)) / columns, box.height / max(rows, 1)
    return [
        Box(box.left + at % columns * (width + gap), box.top + at // columns * height, width, height)
        for at in range(count)
    ]


def _stacked(box: Box, weights: list[float]) -> list[Box]:
    edges = box.top + box.height * np.cumsum([0, *weights]) / (sum(weights) or 1)
    return [box._replace(top=top, height=bottom - top) for top, bottom in pairwise(edges)]


class Sheet:
    """Lengths are in points."""

    def __init__(self, outcome: Outcome, viewpoint: Viewpoint, style: Style, found: Survey, suffix: str) -> None:
        self.outcome, self.viewpoint, self.style = outcome, viewpoint, style
        self.missing: set[str] = set()
        """Characters that no font has."""
        self.width = style.width_mm * POINTS_PER_MM
        is_crowded = len(outcome.runs) > 1 or style.content == "both" or found.boards > 0
        unit = max(0.53 * min(1, style.width_mm / 70), style.width_mm / (310 if is_crowded else 250))
        self.pen = Pen(GREYSCALE if style.colours == "greyscale" else PRINT, unit, outcome.document.styles)
        self.em = self.pen.font_size
        self.figure = Figure(dpi=style.dots_per_inch(suffix), facecolor=self.pen.theme.paper)
        self.canvas = FigureCanvasAgg(self.figure)
        self.planes: list[Axes] = []
        self._fleeting: list[Artist] = []
        self._chrome: tuple[bool, object] | None = None
        self._is_turned = False
        self._edges: dict[Cells, Array] = {}
        self._plain = Scene(outcome.document, Frame(""))
        self._slots: list[Box] = []
        self._table_slot: Box | None = None
        self._side: Box | None = None
        self._portrait_slots: list[Box] = []
        data = outcome.document.data
        find_fonts_for("".join([*data.classes, *data.features, *found.captions, *found.swatches]))
        with print_style(self.missing):
            self._lay_out(found)
        pixels = self.figure.bbox.width * self.figure.bbox.height
        if suffix in ("png", "gif") and pixels > MOST_PIXELS:
            raise InputError(
                f"the picture would have {pixels:,.0f} pixels; the limit is {MOST_PIXELS:,}. Lower the dpi"
            )
        if self.planes:
            box = self.planes[0].bbox
            across = (
                box.width
                if suffix == "gif"
                else min(MAP_PIXELS_PER_MM * 25.4 * box.width / self.figure.dpi, MOST_MAP_PIXELS)
            )
            self._tracer = Tracer(self.extent, (ceil(across), ceil(across * box.height / box.width)))

    def _lay_out(self, found: Survey) -> None:
        em, style = self.em, self.style
        page = Box(0.5 * em, 0.6 * em, self.width - em, 0)
        if style.content == "panels" and not (found.panels or found.boards or found.portraits):
            raise InputError("there is no diagram, chart or table at this step; export the plane")
        planes: list[Box] = []
        if found.boards or style.content == "panels":
            has_wide_table = found.matrix[1] > 7
            count = found.boards + found.panels * (style.content != "plane") - has_wide_table
            body = self._add_slots(self._add_portraits(page, found), count, 0 if found.portraits else 0.62)
            if has_wide_table:
                self._table_slot = page._replace(top=body.top + body.height, height=(found.matrix[0] + 3) * 1.25 * em)
                body = body._replace(height=body.height + self._table_slot.height)
        elif style.content == "both" and found.portraits:
            if page.width > 42 * em and len(self.outcome.runs) == 1:
                beside = self._add_portraits(page.inset(0.46 * page.width, 0, 0, 0), found, 0.4 * page.width)
                area = page._replace(width=page.width - beside.width - em, height=beside.height)
                planes, headings, height = self._plane_boxes(area, found)
                above = page._replace(height=max(height, beside.height))
            else:
                planes, headings, height = self._plane_boxes(page, found)
                above = self._add_portraits(page._replace(top=page.top + height), found)
            body = self._add_slots(above, found.panels, 0)
        else:
            panels_height = 12.5 * em * found.panels * (style.content == "both")
            side = 0.38 * page.width if panels_height and page.width > 42 * em else 0
            area = page._replace(width=page.width - side - em, height=panels_height) if side else page
            planes, headings, height = self._plane_boxes(area, found)
            body = page._replace(height=max(height, panels_height) if side else height + panels_height)
            self._side = body.inset(body.width - side, 0, 0, 0) if side else body.inset(0, height, 0, 0)

        data = self.outcome.document.data
        entries: list[tuple[str, Handle]] = []
        if planes and style.legend == "on":
            entries = [
                (name, self.pen.points(np.zeros(2), look, Presence.SOLID, 4.5))
                for name, look, count in zip(data.classes, self.pen.styles, data.counts, strict=True)
                if count
            ]
            entries += [(name, self.pen.swatch(swatch)) for name, swatch in found.swatches.items()]
        key = Key(self.pen, entries, page.width, SMALL)
        key_top = body.top + body.height + 0.3 * em
        self._caption_box = page._replace(top=key_top + key.height + 0.2 * em)
        lines = max(len(wrapped(text, page.width / em)) for text in found.captions) if style.caption == "on" else 0
        self.figure.set_size_inches(self.width / 72, (self._caption_box.top + lines * LINE * em + 0.3 * em) / 72)

        key.draw(self.figure, page.left, key_top)
        for number, box in enumerate(planes):
            self.planes.append(framed_axes(self.figure, self.pen, box))
            self.planes[-1].set(xlim=self.extent[:2], ylim=self.extent[2:])
            self._choose_ticks(self.planes[-1])
            for line, text in enumerate(reversed(headings[number]), start=1):
                write(self.figure, self.pen, box.left, box.top - (line * LINE * HEADING + 0.1) * em, text, HEADING)
        self._label_axes(self._plain)

    def _add_slots(self, above: Box, count: int, shape: float) -> Box:
        """Panels go in rows below a box. `shape` is the least height of each over its width."""
        columns = 1 if count == 1 or above.width < 36 * self.em else 2
        height = max(16 * self.em, shape * above.width / columns) if shape else 12.5 * self.em
        rows = above._replace(top=above.top + above.height, height=ceil(count / columns) * height)
        self._slots = _cells(rows, count, columns, self.em)
        return rows

    def _add_portraits(self, area: Box, found: Survey, least_height: float = 0) -> Box:
        """Gives the area the height that they need."""
        if not found.portraits or self.style.content == "plane":
            return area
        count = found.portraits_at_once
        columns = 1 if area.width < 42 * self.em else min(count, 2)
        width = _cells(area, count, columns, self.em)[0].width
        height = max(portrait_height(self.pen, each, width, TALLEST_PORTRAIT * width) for each in found.portraits)
        area = area._replace(height=max(ceil(count / columns) * height, least_height))
        self._portrait_slots = _cells(area, count, columns, self.em)
        return area

    def _choose_ticks(self, axes: Axes) -> None:
        """They fall on the grid's lines. A number line has none up its side."""
        for axis, step in zip(
            (axes.xaxis, axes.yaxis), self._plain.grid_steps(self.viewpoint.extent) or (), strict=False
        ):
            axis.set_major_locator(MultipleLocator(tick_step(np.diff(axis.get_majorticklocs())[0], step)))
        if self._plain.is_line:
            axes.set_yticks([])

    def _plane_boxes(self, area: Box, found: Survey) -> tuple[list[Box], list[list[str]], float]:
        """Where the axes go, the lines of text above each, and the height of it all."""
        em, runs = self.em, len(self.outcome.runs)
        (left, right, bottom, top), aspect = self.viewpoint.extent, self.viewpoint.aspect
        shape = min(max((top - bottom) / (right - left) / aspect, 0.5), 1.0) if aspect else 0.72
        if self._plain.is_line:
            shape, aspect = LINE_SHAPE, 1.0
            bottom, top = -shape * (right - left) / 2, shape * (right - left) / 2
        if runs == 1:  # as tall as the panels beside it
            shape = max(shape, min(1.2, (area.height - 3.4 * em) / (area.width - 4.5 * em)))
        self.extent = widened((left, right, bottom, top), aspect, shape) if aspect else self.viewpoint.extent

        formatter = ScalarFormatter()
        formatter.create_dummy_axis()
        formatter.axis.set_view_interval(*self.extent[2:])  # type: ignore[union-attr]
        ticks = formatter.format_ticks(list(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(*self.extent[2:])))
        margin = em if self._plain.is_line else (SMALL * max(map(width_of, ticks)) + 2.2) * em
        # The planes share their axes, which are labelled only on the outside.
        columns, rows = min(runs, 2), ceil(runs / 2)
        width = (area.width - margin - 0.7 * em - em * (columns - 1)) / columns
        headings = [
            [line for text in pair for line in wrapped(text, width / em / HEADING)] for pair in found.headings
        ] or [[]]
        above = (max(map(len, headings)) * LINE * HEADING + (1.0 if formatter.get_offset() else 0.3)) * em
        pitch = above + shape * width + 0.8 * em
        boxes = [
            Box(area.left + margin + at % 2 * (width + em), area.top + above + at // 2 * pitch, width, shape * width)
            for at in range(runs)
        ]
        return boxes, headings, rows * pitch + 2.3 * em

    def _label_axes(self, scene: Scene) -> None:
        self._is_turned = scene.frame.turn is not None
        for number, axes in enumerate(self.planes):
            shown = scene if number == self.outcome.active else self._plain
            room = np.array(axes.bbox.size) * 72 / self.figure.dpi / self.em
            is_lowest, is_left = number + 2 >= len(self.planes), number % 2 == 0
            axes.set_xlabel(shortened(shown.axes[0], room[0]) if is_lowest else "")
            axes.set_ylabel(shortened(shown.axes[1], room[1]) if is_left else "")
            axes.tick_params(labelbottom=is_lowest, labelleft=is_left)
            axes.tick_params(labelcolor="none" if shown.frame.turn else self.pen.theme.muted)

    def show(self, frame: Frame) -> Work[None]:
        scenes, layers = [], []
        for axes, each in zip(self.planes, self.outcome.frames(frame), strict=False):
            scene = yield from _with_findings(Scene(self.outcome.document, each), self._tracer.grid, self._edges)
            scenes.append(scene)
            front = Foreground.on(axes, self.pen, scene, self.extent, self.viewpoint.numbered)
            backdrop = yield from self.pen.backdrop(scene.backdrop, self._tracer, scene.shares)
            layers.append((backdrop, front, (yield from front.inset_regions())))
        if scenes:
            self._tracer.keep_only(
                {each for scene in scenes for each in (*vars(scene.backdrop).values(), scene.shares)}
            )
        portraits, maps = _portraits(self.outcome, frame) if self._portrait_slots else [], []
        for portrait in portraits:
            maps.append((yield from traced_maps(self.pen, portrait)) if isinstance(portrait, Gallery) else [])
        with print_style(self.missing):
            for artist in self._fleeting:
                artist.remove()
            self._fleeting = []
            if scenes and self._is_turned != (frame.turn is not None):
                self._label_axes(scenes[self.outcome.active])
            for axes, scene, (backdrop, front, enlarged) in zip(self.planes, scenes, layers, strict=True):
                artists = backdrop + front.artists(scene.ruling(self.extent, scene.grid_steps(self.viewpoint.extent)))
                place(axes, artists)
                self._fleeting += artists + front.draw_inset(axes, enlarged)
            for portrait, box, traced in zip(portraits, self._portrait_slots, maps, strict=False):
                self._fleeting += draw_panel(self.figure, self.pen, portrait, box, traced)
            others = tuple(panel for panel in frame.panels if panel is not frame.portrait)
            panels: tuple[Panel, ...] = frame.board + others * (self.style.content != "plane")
            slots = [*self._slots] if self._side is None else _stacked(self._side, [panel.weight for panel in panels])
            for panel in panels:
                is_wide = isinstance(panel, Table) and len(panel.header) > 7
                box = self._table_slot if is_wide and self._table_slot else slots.pop(0)
                self._fleeting += draw_panel(self.figure, self.pen, panel, box)
            box = self._caption_box
            lines = wrapped(_caption(self.outcome, frame), box.width / self.em) if self.style.caption == "on" else []
            for number, line in enumerate(lines):
                self._fleeting.append(write(self.figure, self.pen, box.left, box.top + number * LINE * self.em, line))

    def image(self) -> Image.Image:
        """The step as pixels. The axes and legend are drawn once, and each step goes on a copy of them."""
        with print_style(self.missing):
            if self._chrome is None or self._chrome[0] != self._is_turned:
                for artist in self._fleeting:
                    artist.set_visible(False)
                self.canvas.draw()
                self._chrome = self._is_turned, self.canvas.copy_from_bbox(self.figure.bbox)
            self.canvas.restore_region(self._chrome[1])
            spines = [spine for axes in self.planes for spine in axes.spines.values()]
            for artist in sorted([*self._fleeting, *spines], key=Artist.get_zorder):
                artist.set_visible(True)
                self.figure.draw_artist(artist)
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def encoded(self, suffix: str) -> bytes:
        """The step as a PNG or an SVG."""
        file = BytesIO()
        if suffix == "png":
            self.image().save(file, "png", dpi=(self.figure.dpi, self.figure.dpi))
        else:
            with print_style(self.missing):
                self.figure.savefig(file, format=suffix, metadata={"Date": None})
        return file.getvalue()
