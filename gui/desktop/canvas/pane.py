"""One method's place in the middle of the window."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.narration.frame import Panel

from ..fitted_text import FittedText
from ..look import Look
from ..panels.widgets import column
from .panel_views import PanelView
from .plane import Plane


class Pane(QWidget):
    """A plane or the model's portrait, with a heading when it is one of several."""

    def __init__(self, plane: Plane, look: Look) -> None:
        super().__init__()
        self.plane, self.portrait = plane, PanelView(look, plane.jobs, is_enlarged=True)
        self.title, self.verdict = FittedText(look, 0.95, bold=True), FittedText(look, 0.95, muted=True)
        self.setLayout(column(self.title, self.verdict, self.portrait, plane, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # equal shares, whatever is in them

    def show_portrait(self, portrait: Panel | None, styles: tuple[int, ...], dock: QWidget | None) -> None:
        """The plane makes way for it by going to the dock, if there is one."""
        home = dock if portrait and dock else self
        if self.plane.parent() is not home and (layout := home.layout()):
            layout.addWidget(self.plane)
        self.plane.setVisible(not portrait or home is dock)
        self.portrait.setVisible(bool(portrait))
        if portrait:
            self.portrait.show_panel(portrait, styles)
