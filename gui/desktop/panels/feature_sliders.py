"""Sliders for the query's features that the plane does not show. The slice moves with them."""

from math import ceil, floor, log10

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollBar, QSizePolicy, QWidget

from algorithms.arrays import Array
from algorithms.data.dataset import Dataset

from ...document.model import Document
from ..fitted_text import FittedText
from ..look import Look
from ..session import Session
from .entry import brief, plain_tip, typed_coordinate
from .form import Slider
from .widgets import named, row

COLUMNS, LINES = 3, 4
NOTCHES = 200


def hidden_features(document: Document) -> list[int]:
    return [feature for feature in range(len(document.data.features)) if feature not in document.plane.axes]


def _through(document: Document) -> Array:
    return np.array(document.query or document.data.mean)


class FeatureSlider(QWidget):
    """It shows one feature after another as the list is scrolled."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session, self.feature, self._range = session, 0, (0.0, 1.0)
        self._gesture: object = None
        self.name, self.slider, self.box = FittedText(look, 0.92), Slider(Qt.Orientation.Horizontal), QLineEdit()
        self.name.alignment = Qt.AlignmentFlag.AlignRight
        self.slider.setRange(0, NOTCHES)
        self.slider.setPageStep(NOTCHES // 10)
        self.slider.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(self._slide)
        self.box.setFrame(False)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("-0.000") + 8)
        self.box.editingFinished.connect(self._take_typing)
        layout = row(self.name, self.slider, self.box, gap=1)
        layout.setStretch(0, 8)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def show_feature(self, feature: int, name: str, value: float, low: float, high: float) -> None:
        self.feature, self._range = feature, (low, high) if low < high else (low - 1 - abs(low), high + 1 + abs(high))
        self.name.say(name)
        named(self.slider, f"The query's {name}", plain_tip(f"{name}, from {brief(low)} to {brief(high)}"))
        self.name.setToolTip(self.slider.toolTip())
        self.box.setAccessibleName(f"The query's exact {name}")
        self.box.setText(brief(value, 6))
        self.box.setCursorPosition(0)
        self.slider.blockSignals(True)
        self.slider.setValue(round(float(np.interp(value, self._range, (0, NOTCHES)))))
        self.slider.blockSignals(False)

    def _slide(self, notch: int) -> None:
        low, high = self._range
        value = round(low + (high - low) * notch / NOTCHES, -floor(log10((high - low) / NOTCHES)))
        self._set(repr(value), self._gesture if self.slider.isSliderDown() else None)

    def _take_typing(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self._set(self.box.text())

    def _set(self, text: str, gesture: object = None) -> None:
        def change(old: Document) -> Document:
            query = _through(old)
            query[self.feature] = typed_coordinate(text)
            return old.with_query(query)

        if self.feature < len(self.session.document.data.features):
            self.session.edit("move the query", change, gesture)


class FeatureSliders(QWidget):
    """A few lines of sliders, which scroll through any number of features."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session, self.sliders = session, [FeatureSlider(session, look) for _ in range(COLUMNS * LINES)]
        self._ranges: tuple[Dataset, Array, Array] | None = None
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        named(self.scroller, "More features")
        self.scroller.setPageStep(LINES)
        self.scroller.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.scroller.valueChanged.connect(self.refresh)
        self.grid = QGridLayout()
        self.grid.setSpacing(0)
        for at, slider in enumerate(self.sliders):
            self.grid.addWidget(slider, *divmod(at, COLUMNS))
        self.setLayout(row(self.grid, self.scroller))

    def refresh(self) -> None:
        document = self.session.document
        data, features, through = document.data, hidden_features(document), _through(document)
        if self._ranges is None or self._ranges[0] is not data:
            points = data.points if len(data) else data.mean[None]
            self._ranges = data, points.min(axis=0), points.max(axis=0)
        _, low, high = self._ranges
        self.scroller.setMaximum(max(ceil(len(features) / COLUMNS) - LINES, 0))
        self.scroller.setVisible(self.scroller.maximum() > 0)
        shown = features[self.scroller.value() * COLUMNS :]
        longest = self.fontMetrics().horizontalAdvance(max(data.features, key=len))
        for at, slider in enumerate(self.sliders):
            slider.setVisible(at < len(shown))
            slider.name.setMaximumWidth(longest + 24)
        for at in range(COLUMNS):
            self.grid.setColumnStretch(at, int(at < len(features)))
        for slider, feature in zip(self.sliders, shown, strict=False):
            slider.show_feature(
                feature, data.features[feature], *(float(each[feature]) for each in (through, low, high))
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroller.setValue(self.scroller.value() - round(event.angleDelta().y() / 120))
