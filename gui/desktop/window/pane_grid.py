"""Where the planes stand: one alone, two or three in a row, or four in a square."""

from PySide6.QtWidgets import QGridLayout, QWidget

from ..canvas.pane import HEADING_WIDTH, Pane
from ..look import Look


class PaneGrid(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self._panes: list[Pane] = []
        self._shares_x_axis = False
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self.setMinimumSize(220, 160)
        look.changed.connect(self._fit)

    def show_panes(self, panes: list[Pane], has_portraits: bool) -> None:
        """Three stand in a row: in two rows they would be half as tall, with a quarter of the room empty."""
        shares_x_axis = len(panes) == 4 and not has_portraits  # a tree has no axis to share
        if (panes, shares_x_axis) == (self._panes, self._shares_x_axis):
            return
        for pane in self._panes:
            self._grid.removeWidget(pane)
            pane.setVisible(pane in panes)
        self._panes, self._shares_x_axis, is_square = panes, shares_x_axis, len(panes) == 4
        for number, pane in enumerate(panes):
            line, column = divmod(number, 2) if is_square else (0, number)
            # The lower planes carry the x axis for all four, in a row of its own so that the planes stay equal.
            self._grid.addWidget(pane, line, column, 1 + line, 1)
            pane.plane.aligned = [each.plane for each in panes]
            pane.plane.show_x_axis(line == 1 or not shares_x_axis)
            pane.show()
        self._grid.setRowStretch(0, 1)
        self._grid.setRowStretch(1, is_square)
        self._fit()

    def _fit(self) -> None:
        """Four planes are short and wide, so their headings go beside them if that leaves them wider than tall."""
        is_square = len(self._panes) == 4
        spare = (self.width() - self.height()) / 2
        self._grid.setRowMinimumHeight(2, self._panes[0].plane.x_axis_height() if self._shares_x_axis else 0)
        for pane in self._panes:
            pane.place_heading(is_square and spare > HEADING_WIDTH * self.look.scale, 2 if len(self._panes) == 3 else 1)

    def resizeEvent(self, _: object) -> None:
        self._fit()
