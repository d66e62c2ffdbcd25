"""One method's place in the middle of the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from algorithms.narration.frame import Panel

from ..fitted_text import FittedText
from ..look import Look
from ..panels.widgets import column
from .panel_views import PanelView
from .plane import Plane

HEADING_WIDTH = 160
"""When it is to the right of the plane."""


class Pane(QWidget):
    """A plane or the model's portrait, with a heading when it is one of several."""

    def __init__(self, plane: Plane, look: Look) -> None:
        super().__init__()
        self.plane, self.portrait = plane, PanelView(look, plane.jobs, is_enlarged=True)
        self.title, self.verdict = FittedText(look, 0.95, bold=True), FittedText(look, 0.95, muted=True)
        self.title.vertical, self.verdict.vertical = Qt.AlignmentFlag.AlignBottom, Qt.AlignmentFlag.AlignTop
        self.heading = QWidget()
        self.heading.setLayout(column(None, self.title, self.verdict, None, gap=0))
        self._layout = column(self.heading, gap=0)
        for picture in (self.portrait, plane):
            self._layout.addWidget(picture, 1)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # equal shares, whatever is in them

    def place_heading(self, is_beside: bool, verdict_lines: int) -> None:
        self._layout.setDirection(QBoxLayout.Direction.RightToLeft if is_beside else QBoxLayout.Direction.TopToBottom)
        self.heading.setMinimumWidth(round(HEADING_WIDTH * self.plane.look.scale) * is_beside)
        for text, lines in ((self.title, 3 if is_beside else 1), (self.verdict, 5 if is_beside else verdict_lines)):
            text.keep_lines(lines)

    @property
    def headroom(self) -> int:
        """How much of the top its heading takes."""
        is_above = self._layout.direction() == QBoxLayout.Direction.TopToBottom and not self.heading.isHidden()
        return (self.title.height() + self.verdict.height()) * is_above

    def show_portrait(self, portrait: Panel | None, styles: tuple[int, ...], dock: QWidget | None) -> None:
        """The plane makes way for it by going to the dock, if there is one."""
        home = dock if portrait and dock else self
        if self.plane.parent() is not home and isinstance(layout := home.layout(), QBoxLayout):
            layout.addWidget(self.plane, 1)
        self.plane.setVisible(not portrait or home is dock)
        self.portrait.setVisible(bool(portrait))
        if portrait:
            self.portrait.show_panel(portrait, styles)
