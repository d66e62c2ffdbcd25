"""Everything that the page shows of one frame, for a wide screen and for a phone."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Array
from algorithms.narration.frame import Frame, Panel, Table
from algorithms.words import counted, listed
from algorithms.work import Work

from ...document.model import Document
from ...document.outcome import Outcome, pipeline_title
from ...document.viewpoint import Viewpoint
from ..artists import REJECTIONS, Pen
from ..findings import Cells
from ..scene import Scene, Swatch
from ..survey import with_findings
from ..theme import Theme
from .legend import entry_for, entry_of, legend
from .maps import Maps
from .markup import Markup, around, element, joined
from .panels import Room, draw_panel
from .planes import Plane

WIDTH, HEIGHT, WORDS, COLUMN, COLUMN_HEIGHT = 1250, 460, 290, 360, 600
"""In pixels, as page.css has them in a window of 1280 by 720. A column is also the width of a phone."""
ENLARGED = 1.25
"""The panels' column, where there is no column of words."""
GAP, HEADINGS, TABLE_ROW, LEAST_PANEL = 12, 48, 22, 165
Slots = dict[str, Markup]
"""By the ids that they have in page.html."""


class Sight(NamedTuple):
    document: Document
    frames: list[Frame]
    """One for each run."""
    verdicts: Sequence[str] = ()
    """Of compared runs, unless they are hidden."""
    places: Array | None = None
    """Those that answer an open question."""


def _heights(panels: tuple[Panel, ...], height: float) -> list[float]:
    """A table takes no more than it needs, and the others share the rest."""
    weights = np.array([panel.weight for panel in panels])
    needs = np.array([TABLE_ROW * (len(each.rows) + 2.5) if isinstance(each, Table) else inf for each in panels])
    is_short = needs < height * weights / weights.sum()
    shares = (height - needs[is_short].sum()) * weights / (weights[~is_short].sum() or 1)
    return np.maximum(shares - GAP, LEAST_PANEL).tolist()


def _words(frame: Frame) -> Slots:
    lines = [
        element("li", line, aria_current="step" if at == frame.line else None) for at, line in enumerate(frame.code)
    ]
    counters = [joined("div", [element("dt", name), element("dd", value)]) for name, value in frame.counters]
    return {"caption": [element("span", frame.caption)], "code": lines, "counters": counters}


class Pictures:
    def __init__(self, outcome: Outcome, viewpoint: Viewpoint, has_words: bool, has_panels: bool) -> None:
        self.outcome, self.document, runs = outcome, outcome.document, len(outcome.runs)
        self.panel_scale = 1 if has_words else ENLARGED
        self.width = WIDTH - WORDS * has_words - COLUMN * self.panel_scale * has_panels
        self.columns = 1 if runs == 1 else 3 if runs == 3 and not has_panels else 2
        room = self.width / self.columns, HEIGHT / ceil(runs / self.columns) - HEADINGS * (runs > 1)
        wide = Plane.of(Scene(self.document, Frame("")), viewpoint, room)
        self.planes = {"wide": wide, "narrow": wide.within((COLUMN, inf))}
        self.maps = Maps(max(wide.lens, self.planes["narrow"].lens, key=lambda lens: lens.width))
        self._edges: dict[Cells, Array] = {}

    def draw(self, sight: Sight, theme: Theme) -> Work[Slots]:
        pen, frame = Pen(theme, 1, self.document.styles), sight.frames[self.outcome.active]
        if self.document.overlays.large_tree and (portrait := frame.portrait) and sight.places is None:
            frame = replace(
                frame, board=(portrait,), panels=tuple(each for each in frame.panels if each is not portrait)
            )
        slots = yield from self._board(frame.board, pen) if frame.board else self._planes(sight, pen)
        rooms = [(COLUMN, height) for height in _heights(frame.panels, COLUMN_HEIGHT / self.panel_scale)]
        return slots | _words(frame) | {"panels": (yield from self._panels(frame.panels, pen, rooms))}

    def _panels(self, panels: tuple[Panel, ...], pen: Pen, rooms: Sequence[Room]) -> Work[Markup]:
        pieces = []
        for panel, room in zip(panels, rooms, strict=True):
            pieces += yield from draw_panel(panel, pen, room, self.maps)
        return pieces

    def _board(self, board: tuple[Panel, ...], pen: Pen) -> Work[Slots]:
        """Two to a row, and one that is left over has a row to itself."""
        count, height = len(board), (HEIGHT + 30) / ceil(len(board) / 2)
        widths = [self.width if at == count - 1 and count % 2 else (self.width - GAP) / 2 for at in range(count)]
        wide = yield from self._panels(board, pen, [(width, height) for width in widths])
        narrow = yield from self._panels(board, pen, [(COLUMN, COLUMN)] * count)
        return {"wide": around("div", wide, class_="board"), "narrow": narrow, "legend": []}

    def _planes(self, sight: Sight, pen: Pen) -> Work[Slots]:
        document, frames, verdicts, places = sight
        scenes, panes = [], {size: list[str]() for size in self.planes}
        for run, frame in enumerate(frames):
            scene = yield from with_findings(Scene(document, frame), self.maps.tracer.grid, self._edges)
            scenes.append(scene)
            is_active, headings = run == self.outcome.active, []
            if len(frames) > 1:
                title = f"{run + 1}. {pipeline_title(self.document.pipelines[run])}"
                verdict = element("small", verdicts[run] if verdicts else "")
                headings = [joined("figcaption", [element("span", title), verdict])]
            for size, plane in self.planes.items():
                picture = yield from plane.draw(
                    scene, pen, self.maps, places if is_active else None, self._label(scene)
                )
                panes[size] += around("figure", headings + picture, class_="stepped" if is_active else "compared")
        key = yield from self._legend(scenes, pen)
        self.maps.tracer.keep_only(scenes)
        wide = around("div", panes["wide"], class_=f"panes of-{self.columns}")
        return {"wide": wide, "narrow": panes["narrow"], "legend": key}

    def _label(self, scene: Scene) -> str:
        data = self.document.data
        classes = [f"{count:,} {name}" for name, count in zip(data.classes, data.counts, strict=True) if count]
        names = listed([*filter(None, scene.axes)])
        return f"A plot of {names}, with {counted(len(data), 'point')}: {', '.join(classes)}"

    def _legend(self, scenes: list[Scene], pen: Pen) -> Work[Markup]:
        data, swatches = self.document.data, dict[str, Swatch]()
        for scene in scenes:
            answers = (yield from self.maps.answers(scene.backdrop.classes)) if scene.backdrop.classes else ()
            rejections = [key for answer, key in REJECTIONS.items() if answer in answers]
            swatches |= {swatch.name: swatch for swatch in scene.legend(rejections)}
        classes = [entry_for(name, handle) for name, handle in pen.class_entries(data)]
        return legend([*classes, *(entry_of(swatch, pen) for swatch in swatches.values())])
