"""Choosing each class's colour and marker in a figure."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QColorDialog, QGridLayout, QToolButton, QWidget

from ...document.figure_style import MARKERS, Style
from ...document.model import Document
from ...figures.theme import PRINT
from ..panels.widgets import Choice, label, named

NAME_PIXELS = 110


class ClassLooks(QWidget):
    changed = Signal(str, str)
    """One of a Style's settings, and its new value."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._looks, self._style = document.styles, Style()
        self.colours: list[QToolButton] = []
        self.markers: list[Choice] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.setColumnStretch(2, 1)
        grid.addWidget(label("Classes", "muted"), 0, 0)
        for number, name in enumerate(document.data.classes):
            self.colours.append(colour := QToolButton())
            named(colour, f"Colour of {name}", "The class's colour in this figure")
            colour.clicked.connect(partial(self._ask_colour, number))
            self.markers.append(marker := Choice(f"Marker of {name}", "The class's marker in this figure"))
            marker.addItems([each.replace("-", " ").capitalize() for each in MARKERS])
            marker.activated.connect(partial(self._choose_marker, number))
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_PIXELS)
            for column, part in enumerate((label(short), colour, marker)):
                grid.addWidget(part, number + 1, column)

    def show_style(self, style: Style) -> None:
        self._style, markers = style, style.chosen_markers()
        for number, look in enumerate(self._looks):
            (swatch := QPixmap(32, 32)).fill(self._colour(number))
            self.colours[number].setIcon(swatch)
            self.colours[number].setEnabled(style.colours != "greyscale")
            self.markers[number].setCurrentIndex(markers.get(number, look))

    def _colour(self, number: int) -> QColor:
        return QColor(self._style.chosen_colours().get(number, PRINT.classes[self._looks[number]]))

    def _ask_colour(self, number: int, _: bool = False) -> None:
        if (colour := QColorDialog.getColor(self._colour(number), self, "The class's colour")).isValid():
            self._change("class_colours", number, colour.name())

    def _choose_marker(self, number: int, at: int) -> None:
        self._change("class_markers", number, MARKERS[at])

    def _change(self, key: str, number: int, value: str) -> None:
        entries = getattr(self._style, key).split(",") + [""] * number
        entries[number] = value
        self.changed.emit(key, ",".join(entries).rstrip(","))
