"""A form built from a Configurable's fields."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from algorithms.errors import InputError
from algorithms.parameters import Configurable, Parameter

from .number_box import NumberBox, notch_of
from .widgets import Choice, label, named

WORDS = {"cv": "By cross-validation"}


class Slider(QSlider):
    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


class Row:
    def __init__(self, form: "Form", key: str, parameter: Parameter, grid: QGridLayout, is_listed: bool) -> None:
        self.parameter, line = parameter, grid.rowCount()
        is_number = not (parameter.choices or parameter.is_text)
        tip = parameter.help if not is_number else f"{parameter.help}\n{parameter.allowed.capitalize()}."
        self.title: QWidget = label(parameter.label)
        self.slider: Slider | None = None
        self._is_used = True
        self.word: QCheckBox | None = None
        self.editor: Choice | NumberBox | QLineEdit
        self._options: Mapping[str, str] = {}
        if parameter.choices or is_listed:
            self.editor = choice = Choice(parameter.label, tip)
            choice.activated.connect(lambda at: form.change(key, choice.itemData(at)))
        elif parameter.is_text:
            self.editor = text = QLineEdit()
            text.setAccessibleName(parameter.label)
            text.editingFinished.connect(lambda: form.change(key, text.text()))
        else:
            self.editor = box = NumberBox(parameter)
            box.setAccessibleName(parameter.label)
            box.entered.connect(lambda value: form.change(key, value))
            if parameter.off:
                self.title = QCheckBox(parameter.label)
                named(self.title, f"Set {parameter.label}")
                self.title.clicked.connect(lambda is_on: form.change(key, box.first_value() if is_on else None))
            if parameter.word:
                self.word = QCheckBox(WORDS.get(parameter.word, parameter.word))
                named(self.word, f"{parameter.label}: {self.word.text()}", tip)
                self.word.clicked.connect(lambda on: form.change(key, parameter.word if on else box.first_value()))
                grid.addWidget(self.word, line + 1, 1, 1, 2)
            if parameter.usual:
                self.slider = slider = Slider(Qt.Orientation.Horizontal)
                named(slider, f"{parameter.label} slider", tip)
                slider.setRange(*(round(end / notch_of(parameter)) for end in parameter.usual))
                slider.setMinimumWidth(40)
                slider.sliderPressed.connect(form.begin_gesture)
                slider.valueChanged.connect(
                    lambda at: form.change(key, round(at * notch_of(parameter), 10), slider.isSliderDown())
                )
                grid.addWidget(slider, line, 1)
                width = max(70, box.fontMetrics().horizontalAdvance(parameter.off) + 40)
                grid.setColumnMinimumWidth(2, max(width, grid.columnMinimumWidth(2)))
        for part in (self.title, self.editor):
            part.setToolTip(tip)
        self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(self.title, line, 0)
        grid.addWidget(self.editor, line, *((2,) if self.slider else (1, 1, 2)))

    def show(self, value: Any, is_used: bool, options: Mapping[str, str] | None) -> None:
        for part in (self.title, self.editor, self.slider):
            if part is not None and is_used != self._is_used:
                part.setVisible(is_used)
        self._is_used = is_used
        if self.word:
            self.word.setVisible(is_used and value is not None)
            self.word.setChecked(isinstance(value, str))
        if isinstance(self.editor, Choice):
            self._list(self.editor, options or {each: each for each in self.parameter.choices})
            self.editor.setCurrentIndex(max(self.editor.findData(value), 0))
        elif isinstance(self.editor, QLineEdit):
            self.editor.setText(value)
        elif value != self.editor.value or not self.editor.text():
            self.editor.show_value(value)
        if isinstance(self.title, QCheckBox):
            self.title.setChecked(value is not None)
        if self.slider is not None:
            number = value if isinstance(value, int | float) else 0
            self.slider.blockSignals(True)
            self.slider.setValue(round(min(number / notch_of(self.parameter), 1e9)))
            self.slider.blockSignals(False)

    def _list(self, choice: Choice, options: Mapping[str, str]) -> None:
        if options != self._options:
            self._options = options
            choice.clear()
            for value, title in options.items():
                choice.addItem(title, value)


def _is_allowed(parameter: Parameter, value: object) -> bool:
    try:
        parameter.convert(value)
    except (ValueError, OverflowError):
        return False
    return True


class Form(QWidget):
    changed = Signal(object, str, object)
    """The new settings, what was changed, and the gesture if a slider is being dragged."""
    refused = Signal(object)

    def __init__(self, opens_by_itself: bool = True) -> None:
        """The rare settings come into sight by themselves when one of them is changed from elsewhere."""
        super().__init__()
        self._opens_by_itself = opens_by_itself
        self.settings: Configurable | None = None
        self.rows: dict[str, Row] = {}
        self._gesture = object()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._hidden = frozenset[str]()
        self._options: Mapping[str, Mapping[str, str]] = {}
        self.more = QToolButton(self)
        self.more.setCheckable(True)
        named(self.more, "More", "Settings that are rarely needed")
        self.more.setStyleSheet(":checked:!hover { background: transparent; border-color: transparent; }")
        self.more.clicked.connect(self._show_rows)
        self.more.hide()

    def show_settings(
        self,
        settings: Configurable | None,
        hidden: frozenset[str] = frozenset(),
        options: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        """`options` gives some settings a list of values to choose from, each with its title."""
        self._hidden, self._options = hidden, options or {}
        if type(settings) is not type(self.settings):
            self._build(settings.parameters() if settings else {})
        earlier, self.settings = self.settings, settings
        for each in fields(settings) if settings and self._opens_by_itself else ():
            value, before = getattr(settings, each.name), getattr(earlier, each.name, each.default)
            if self.rows[each.name].parameter.is_rare and value not in (each.default, before):
                self.more.setChecked(True)
        self._show_rows()

    def _build(self, parameters: dict[str, Parameter]) -> None:
        self.settings, self.rows = None, {}
        self._grid.removeWidget(self.more)
        self.more.setChecked(False)
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            widget.clearFocus()  # or Qt would pass it to some button
            widget.hide()
            widget.deleteLater()
        self._grid.setColumnMinimumWidth(2, 0)
        for is_rare in (False, True):
            if is_rare:
                self._grid.addWidget(self.more, self._grid.rowCount(), 0, 1, 3, Qt.AlignmentFlag.AlignLeft)
            for key in sorted(parameters, key=lambda key: key == "seed"):
                if parameters[key].is_rare == is_rare:
                    self.rows[key] = Row(self, key, parameters[key], self._grid, key in self._options)

    def _show_rows(self) -> None:
        is_open = self.more.isChecked()
        used = self.rows.keys() - self._hidden - (self.settings.unused() if self.settings else set())
        self.more.setVisible(any(self.rows[key].parameter.is_rare for key in used))
        self.more.setText("More ▾" if is_open else "More ▸")
        for key, row in self.rows.items():
            is_shown = key in used and (is_open or not row.parameter.is_rare)
            row.show(getattr(self.settings, key), is_shown, self._options.get(key))

    def begin_gesture(self) -> None:
        self._gesture = object()

    def change(self, key: str, value: object, is_dragged: bool = False) -> None:
        if self.settings is None or key not in self.rows:
            return
        try:
            changed = replace(self.settings, **{key: value})
        except InputError as error:
            parameter = self.rows[key].parameter
            is_allowed = _is_allowed(parameter, value)  # then it clashes with another setting, and the error says how
            self.refused.emit(error if is_allowed else parameter.refusal(parameter.label, value))
            return
        if changed != self.settings:
            self.changed.emit(
                changed, f"change {self.rows[key].parameter.label}", self._gesture if is_dragged else None
            )
