"""The column beside the plane: the pseudocode, the step's panels and its counters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.narration.frame import Chart, Diagram, Frame, Gallery, Matrix, Panel, Table

from ..canvas.panel_views import PanelGrid
from ..fitted_text import FittedText
from ..jobs import PATIENCE, Jobs
from ..look import Look
from .code import CodeView
from .widgets import column, label, on_paper

PORTRAIT, CHART, TITLE, ROW = 220, 150, 28, 18
"""Heights that can be read, in pixels at the usual text size."""
LEAST_DOCK = 140
MOST_ROWS, SCROLLED_ROWS = 10, 6
"""A longer table scrolls, and then needs only a few rows in sight."""
NO_QUERY = "Place a query to see how it is classified, step by step. Press Q and click, or use the Data tab."


class Shares(NamedTuple):
    code: float
    panels: dict[int, float]
    """The heights of those that are shown, by their places."""


def _needs(panel: Panel) -> float:
    if isinstance(panel, Diagram | Gallery):
        return PORTRAIT
    if isinstance(panel, Chart | Matrix):
        return CHART * panel.weight**0.5
    return TITLE + ROW * (1 + (len(panel.rows) if len(panel.rows) <= MOST_ROWS else SCROLLED_ROWS))


def shared_out(panels: Sequence[Panel], height: float, code: float, least_code: float) -> Shares:
    """The pseudocode gives way first, and then the later charts beside a portrait. What is spare goes to pictures."""
    heights = {at: _needs(panel) for at, panel in enumerate(panels)}
    portraits = [at for at, panel in enumerate(panels) if isinstance(panel, Diagram | Gallery)]
    charts = [at for at, panel in enumerate(panels) if isinstance(panel, Chart)]
    while portraits and charts and sum(heights.values()) > 1.1 * (height - least_code):
        del heights[charts.pop()]
    code = min(code, max(height - sum(heights.values()), least_code))
    spare = height - code - sum(heights.values())
    pictures = [at for at in heights if type(panels[at]) is not Table]
    takers = (portraits or pictures if spare > 0 else pictures) or [*heights]
    total = sum(heights[at] for at in takers)
    return Shares(code, heights | {at: heights[at] * max(1 + spare / total, 0.7) for at in takers})


class Side(QWidget):
    def __init__(self, look: Look, jobs: Jobs) -> None:
        super().__init__()
        self.code, self.counters, self.panels = CodeView(look), FittedText(look, 0.95), PanelGrid(look, jobs)
        self.dock = QWidget()
        """Holds the plane while a portrait has its place."""
        self.dock.setLayout(column())
        self.dock.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.advice = label(NO_QUERY, "muted", wrap=True)
        self.advice.setContentsMargins(10, 10, 10, 0)
        self.advice.hide()
        self._column = column(self.advice, self.code, self.dock, self.panels, self.counters, gap=0)
        self._column.setContentsMargins(0, 0, 0, 3)
        self.setLayout(self._column)
        self.setMinimumWidth(240)
        on_paper(self)
        self.look, self._shown = look, (Frame(""), tuple[int, ...](), False)
        self._charts, self._code = tuple[Chart, ...](), tuple[str, ...]()
        self._waiting = QTimer(self, singleShot=True, interval=round(1000 * PATIENCE))
        self._waiting.timeout.connect(lambda: self.show_frame(*self._shown))

    def show_frame(self, frame: Frame, styles: tuple[int, ...], has_plane: bool, is_edit: bool = False) -> None:
        """With `has_plane`, the portrait's share goes to the dock.

        After an edit the old charts stay for a moment. The new ones mostly come by then, and nothing has to move.
        """
        self._shown, scale = (frame, styles, has_plane), self.look.scale
        charts = tuple(panel for panel in frame.panels if isinstance(panel, Chart))
        if is_edit and frame.awaits and self._charts and not charts and frame.code == self._code:
            frame = replace(frame, panels=frame.panels + self._charts)
            self._waiting.start()
        else:
            self._charts, self._code = tuple(chart for chart in charts if not chart.dial), frame.code
            self._waiting.stop()
        wanted = [self.code.height_for(lines) / scale for lines in (len(frame.code), frame.line is not None)]
        shares = shared_out(frame.panels, (self.height() - self.counters.height()) / scale, *wanted)
        heights = {frame.panels[at]: round(height) for at, height in shares.panels.items()}
        docked = heights.pop(frame.portrait) if has_plane and frame.portrait else 0
        self.code.show_code(frame.code, frame.line, shares.code * scale)
        self.dock.setVisible(has_plane)
        self.dock.setMinimumHeight(min(LEAST_DOCK, self.height() // 3))
        self.dock.setMaximumHeight(self.width())
        for part, stretch in ((self.dock, docked), (self.panels, sum(heights.values()) or 1)):
            self._column.setStretch(self._column.indexOf(part), stretch)  # unlike setStretchFactor, free if unchanged
        self.panels.show_panels(tuple(heights), styles, [*heights.values()])
        self.counters.say("   ·   ".join(f"{name}: {value}" for name, value in frame.counters))

    def resizeEvent(self, _: object) -> None:
        self.show_frame(*self._shown)
