"""One matplotlib figure that is reused for every step, so that nothing moves from page to page."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.geometry import Scale
from algorithms.narration.frame import Diagram, Frame, Gallery, Panel
from algorithms.work import Work

from ..document.figure_style import CORNERS, PAGES, Style
from ..document.formulas import as_plain, paragraphs
from ..document.outcome import Outcome, needs_charts
from ..document.viewpoint import Viewpoint
from .artists import SMALL, Handle
from .diagram_artists import traced_maps
from .findings import Cells
from .fonts import family_called, find_fonts_for, missing_font_note
from .foreground import Foreground
from .formula_text import Line, Typeface, literal
from .headings import as_typed, headings_of
from .inset import needs_inset
from .key import KEY_PAD, Key
from .layout import Layout
from .options import MOST_PIXELS
from .outlines import Tracer
from .panels import draw_panel
from .placing import LINE, Box, place
from .plane_grid import PITCH, PlaneGrid, too_small
from .scene import Scene
from .styling import POINTS_PER_MM, page_margin, pen_for
from .survey import Survey, caption_of, portraits_of, with_findings
from .typesetting import print_style

MAP_PIXELS_PER_MM, MOST_MAP_PIXELS = 14, 2000


class Sheet:
    """Lengths are in points. `text` is a scene's, and goes under the title."""

    def __init__(
        self, outcome: Outcome, viewpoint: Viewpoint, style: Style, found: Survey, suffix: str, text: str = ""
    ) -> None:
        document = outcome.document
        if style.content == "auto":
            has_room = style.page in PAGES and len(outcome.runs) == 1
            has_panels = has_room or needs_charts(document) or document.overlays.large_tree
            style = replace(style, content="both" if has_panels else "plane")
        self.outcome, self.viewpoint, self.style, self.font = outcome, viewpoint, style, family_called(style.font)
        self.missing: set[str] = set()
        """Characters that no font has."""
        self.left_out: set[str] = set()
        """What there was no room for."""
        self.pen = pen_for(style, document.styles, len(outcome.runs) > 1 or style.content == "both" or found.boards > 0)
        self.em = self.pen.font_size
        self.figure = Figure(dpi=style.dots_per_inch(suffix), facecolor=self.pen.theme.paper)
        self.canvas = FigureCanvasAgg(self.figure)
        self._fleeting: list[Artist] = []
        self._on_top: list[Artist] = []
        self._chrome: object = None
        self._turned_axes: Scale | None = None
        self._edges: dict[Cells, Array] = {}
        typed = map(as_plain, (text, style.title, style.headings, style.x_label, style.y_label))
        find_fonts_for(
            "".join([*document.data.classes, *document.data.features, *found.captions, *found.swatches, *typed])
        )
        with print_style(self.missing, self.font):
            headings = headings_of(document.pipelines, style, found.scores) if len(outcome.runs) > 1 else []
            self._grid = PlaneGrid(self.pen, style, viewpoint, Scene(document, Frame("")), headings, found.is_turned)
            self._lay_out(found, paragraphs(text))
        self.planes: list[Axes] = self._grid.axes
        self.extent = self._grid.extent
        pixels = self.figure.bbox.width * self.figure.bbox.height
        if suffix in ("png", "gif") and pixels > MOST_PIXELS:
            raise InputError(
                f"the picture would have {pixels:,.0f} pixels; the limit is {MOST_PIXELS:,}. Lower the dpi"
            )
        if self.planes:
            box = self.planes[0].bbox
            fineness = min(MAP_PIXELS_PER_MM * 25.4 / self.figure.dpi, MOST_MAP_PIXELS / max(box.size))
            across, up = np.ceil(np.array(box.size) * (1 if suffix == "gif" else fineness)).astype(int).tolist()
            self._tracer = Tracer(self.extent, (across, up))

    def _lay_out(self, found: Survey, texts: Sequence[str]) -> None:
        """From the top: the title, the text, the body and the caption. The legend is beside the body, or in it."""
        em, style, (width_mm, height_mm) = self.em, self.style, self.style.size_mm
        margin, is_slide = page_margin(style, self.pen), style.page in PAGES
        page = Box(margin, 0.8 * margin, width_mm * POINTS_PER_MM - 2 * margin, 0)
        title_type, text_type = Typeface(self.pen, 1.5 if is_slide else 1.1, is_bold=True), Typeface(self.pen)
        title = title_type.wrapped(style.title, page.width)
        text_top = page.top + (len(title) * PITCH + 0.3 * bool(title)) * title_type.em
        pitch = (page.width + 2 * em) / max(len(texts), 1)
        columns = [text_type.wrapped(text, pitch - 2 * em) for text in texts]
        top = text_top + max((len(lines) * PITCH + 0.7 for lines in columns), default=0) * em

        key = self._key(found, page.width)
        key_height = (key.height + 0.3 * em) * bool(key.names)
        above, below = (key_height * (style.legend == side) for side in ("above", "on"))
        beside = (key.width + 0.5 * em) * (style.legend == "right")
        lines = max(len(self._caption_lines(text, page.width)) for text in found.captions)
        foot = below + (lines * LINE + 0.2) * em + (margin if is_slide else 0.2 * em)
        room = height_mm * POINTS_PER_MM - top - above - foot if height_mm else 0
        if height_mm and room < 4 * em:
            raise too_small(self.pen)
        body = Box(page.left, top + above, page.width - beside, room)
        self._layout = Layout(self.pen, found, style.content, self._grid, body)
        body = body._replace(
            height=self._layout.height if room else max(self._layout.height, key_height * bool(beside))
        )
        self._caption_box = page._replace(top=body.bottom + below + 0.2 * em)
        self.figure.set_size_inches(width_mm / 25.4, (body.bottom + foot) / 72)

        title_type.write_lines(self.figure, page, title, PITCH, is_centred=not is_slide)
        for number, column in enumerate(columns):
            text_type.write_lines(self.figure, Box(page.left + number * pitch, text_top, 0, 0), column, PITCH)
        if self._grid.boxes:
            self._grid.draw(self.figure)
            self._draw_key(key, body)

    def _key(self, found: Survey, width: float) -> Key:
        data, side = self.outcome.document.data, self.style.legend
        entries: list[tuple[str, Handle]] = []
        if side != "off" and not found.boards and self.style.content != "panels":
            entries = self.pen.class_entries(data) + self.pen.entries(found.swatches.values())
        is_column = side in ("right", *CORNERS)
        return Key(self.pen, entries, 0.45 * width if is_column else width, SMALL, is_column)

    def _draw_key(self, key: Key, body: Box) -> None:
        side, boxes, em = self.style.legend, self._grid.boxes, self.em
        if side in CORNERS:
            box, reach = boxes[0] if "left" in side else boxes[-1], 2 * KEY_PAD * key.font_size + 0.4 * em
            left = box.left + (0.4 * em if "left" in side else box.width - key.width - reach)
            top = box.top + 0.4 * em if "top" in side else box.bottom - key.height - reach + 0.3 * em
            self._on_top = key.draw(self.figure, max(left, 0), max(top, 0), self.pen.theme.paper)
        elif side == "right":
            key.draw(
                self.figure, body.left + body.width + 0.3 * em, max(min(boxes[0].top, body.bottom - key.height), 0)
            )
        else:
            middle = (boxes[0].left + max(box.left + box.width for box in boxes)) / 2
            left = max(min(middle - key.width / 2, body.left + body.width - key.width), body.left)
            key.draw(self.figure, left, body.bottom + 0.3 * em if side == "on" else body.top - key.height - 0.1 * em)

    def show(self, frame: Frame) -> Work[None]:
        scenes, layers = [], []
        for axes, each in zip(self.planes, self.outcome.frames(frame), strict=False):
            scene = yield from with_findings(Scene(self.outcome.document, each), self._tracer.grid, self._edges)
            scenes.append(scene)
            front = Foreground.on(axes, self.pen, scene, self.extent, self.viewpoint.numbered)
            if not front.inset and needs_inset(scene, self.extent, front.size):
                self.left_out.add("the close-up")
            backdrop = yield from self.pen.backdrop(scene.backdrop, self._tracer, scene.shares)
            layers.append((backdrop, front, (yield from front.inset_regions())))
        if scenes:
            self._tracer.keep_only(scenes)
        portraits, maps = portraits_of(self.outcome, frame) if self._layout.portraits else {}, []
        for portrait in portraits.values():
            maps.append((yield from traced_maps(self.pen, portrait)) if isinstance(portrait, Gallery) else [])
        with print_style(self.missing, self.font):
            for artist in self._fleeting:
                artist.remove()
            self._fleeting = []
            if scenes and self._turned_axes is not frame.turned_axes:
                self._turned_axes, self._chrome = frame.turned_axes, None
                self._grid.label_axes(scenes[self.outcome.active], self.outcome.active)
            for axes, scene, (backdrop, front, enlarged) in zip(self.planes, scenes, layers, strict=True):
                artists = backdrop + front.artists(scene.ruling(self.extent, scene.grid_steps(self._grid.asked)))
                place(axes, artists)
                self._fleeting += artists + front.draw_inset(axes, enlarged)
            others = tuple(panel for panel in frame.panels if panel is not frame.portrait)
            self._draw_panels(portraits, maps, frame.board + others * (self.style.content != "plane"))
            box, caption = self._caption_box, caption_of(self.outcome, frame, self.style.letters == "on")
            self._fleeting += Typeface(self.pen).write_lines(
                self.figure, box, self._caption_lines(caption, box.width), LINE
            )

    def _caption_lines(self, caption: str, width: float) -> list[Line]:
        return Typeface(self.pen).wrapped(literal(caption), width) if self.style.caption == "on" else []

    def _draw_panels(
        self, portraits: dict[int, Diagram | Gallery], maps: list[list[list[Artist]]], panels: Sequence[Panel]
    ) -> None:
        """`maps` are those of each portrait that is a gallery. Compared portraits take the headings of their planes."""
        placed = list(self._layout.placed([*portraits.values()], panels))
        titles = [literal(panel.title) for panel, _ in placed]
        if headings := self._grid.headings:
            titles[: len(portraits)] = (f"{headings[run].letter} {headings[run].text}".strip() for run in portraits)
        else:
            titles = as_typed(titles, self.style)
        for number, ((panel, box), title) in enumerate(zip(placed, titles, strict=False)):
            traced = maps[number] if number < len(maps) else []
            self._fleeting += draw_panel(self.figure, self.pen, panel, box, traced, self.left_out, title)
        if len(placed) < len(portraits) + len(panels):
            self.left_out.add("a chart or a table")

    def notes(self) -> list[str]:
        notes = [missing_font_note(self.missing)] if self.missing else []
        return notes + [
            f"There was no room for {what} at {self.em:.3g} pt; make the figure larger or the font smaller."
            for what in sorted(self.left_out)
        ]

    def image(self) -> Image.Image:
        """The step as pixels. The axes and legend are drawn once, and each step goes on a copy of them."""
        with print_style(self.missing, self.font):
            if self._chrome is None:
                for artist in (*self._fleeting, *self._on_top):
                    artist.set_visible(False)
                self.canvas.draw()
                self._chrome = self.canvas.copy_from_bbox(self.figure.bbox)
            self.canvas.restore_region(self._chrome)
            spines = [spine for axes in self.planes for spine in axes.spines.values()]
            for artist in sorted([*self._fleeting, *spines], key=Artist.get_zorder) + self._on_top:
                artist.set_visible(True)
                self.figure.draw_artist(artist)
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def encoded(self, suffix: str) -> bytes:
        """The step as a PNG or an SVG."""
        file = BytesIO()
        if suffix == "png":
            self.image().save(file, "png", dpi=(self.figure.dpi, self.figure.dpi))
        else:
            with print_style(self.missing, self.font):
                self.figure.savefig(file, format=suffix, metadata={"Date": None})
        return file.getvalue()
