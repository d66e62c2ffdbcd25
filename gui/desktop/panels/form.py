"""A form built from a Configurable's fields."""

from dataclasses import replace
from math import floor, isfinite, log10
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QCheckBox, QGridLayout, QSizePolicy, QSlider, QWidget

from algorithms.errors import InputError
from algorithms.parameters import Configurable, Parameter

from .entry import typed_number
from .widgets import Choice, label, named


def _notch(parameter: Parameter) -> float:
    """A round step that divides the usual range into a hundred or so."""
    if parameter.is_whole or parameter.usual is None:
        return 1
    return 10.0 ** floor(log10((parameter.usual[1] - parameter.usual[0]) / 20))


class NumberBox(QAbstractSpinBox):
    """Takes any text; the parameter itself decides what is allowed."""

    entered = Signal(object)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.value: float | None = None
        self._was_clicked = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | None) -> None:
        self.value = value
        self.lineEdit().setText(self.parameter.text(value))
        if not self.hasFocus():
            self.lineEdit().home(False)  # a long number shows its first digits

    @property
    def _is_edited(self) -> bool:
        return self.text() != self.parameter.text(self.value)

    def _finish(self) -> None:
        if self._is_edited:
            typed = self.text()
            number = typed_number(typed, self.parameter.is_whole)
            self.show_value(self.value)
            self.entered.emit(self.parameter.text(number) if isfinite(number) else typed)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.show_value(self.value)  # before the window's own Esc takes the focus away, which would commit
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._was_clicked = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Enter gives the keys back to playback, unless that would lose the place of someone who is tabbing.
        if self._was_clicked and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()

    def first_value(self) -> float:
        """For a parameter that is being switched on."""
        low, high = self.parameter.usual or (self.parameter.low, self.parameter.low)
        notch = _notch(self.parameter)
        return round(round((low + (high - low) / 4) / notch) * notch, 10)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self._finish()
        value = self.first_value() if self.value is None else round(self.value + steps * _notch(self.parameter), 10)
        self.entered.emit(min(max(value, self.parameter.low), self.parameter.high))

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


class Row:
    def __init__(self, form: "Form", key: str, parameter: Parameter, grid: QGridLayout) -> None:
        self.parameter, line = parameter, grid.rowCount()
        tip = parameter.help if parameter.choices else f"{parameter.help}\n{parameter.allowed.capitalize()}."
        self.title: QWidget = label(parameter.label)
        self.slider: Slider | None = None
        self._is_used = True
        self.editor: Choice | NumberBox
        if parameter.choices:
            self.editor = Choice(parameter.label, tip)
            self.editor.addItems(parameter.choices)
            self.editor.textActivated.connect(lambda text: form.change(key, text))
        else:
            self.editor = box = NumberBox(parameter)
            box.setAccessibleName(parameter.label)
            box.entered.connect(lambda value: form.change(key, value))
            if parameter.off:
                self.title = QCheckBox(parameter.label)
                named(self.title, f"Set {parameter.label}")
                self.title.clicked.connect(lambda is_on: form.change(key, box.first_value() if is_on else None))
            if parameter.usual:
                self.slider = slider = Slider(Qt.Orientation.Horizontal)
                named(slider, f"{parameter.label} slider", tip)
                slider.setRange(*(round(end / _notch(parameter)) for end in parameter.usual))
                slider.setMinimumWidth(40)
                slider.sliderPressed.connect(form.begin_gesture)
                slider.valueChanged.connect(
                    lambda at: form.change(key, round(at * _notch(parameter), 10), slider.isSliderDown())
                )
                grid.addWidget(slider, line, 1)
                width = max(70, box.fontMetrics().horizontalAdvance(parameter.off) + 40)
                grid.setColumnMinimumWidth(2, max(width, grid.columnMinimumWidth(2)))
        for part in (self.title, self.editor):
            part.setToolTip(tip)
        self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(self.title, line, 0)
        grid.addWidget(self.editor, line, *((2,) if self.slider else (1, 1, 2)))

    def show(self, value: Any, is_used: bool) -> None:
        for part in (self.title, self.editor, self.slider):
            if part is not None and is_used != self._is_used:
                part.setVisible(is_used)
        self._is_used = is_used
        if isinstance(self.editor, Choice):
            self.editor.setCurrentText(value)
        elif value != self.editor.value or not self.editor.text():
            self.editor.show_value(value)
        if isinstance(self.title, QCheckBox):
            self.title.setChecked(value is not None)
        if self.slider is not None:
            self.slider.blockSignals(True)
            self.slider.setValue(round(min((value or 0) / _notch(self.parameter), 1e9)))
            self.slider.blockSignals(False)


class Form(QWidget):
    changed = Signal(object, str, object)
    """The new settings, what was changed, and the gesture if a slider is being dragged."""
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.settings: Configurable | None = None
        self.rows: dict[str, Row] = {}
        self._gesture = object()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._grid.setColumnStretch(1, 1)

    def show_settings(self, settings: Configurable | None, hidden: frozenset[str] = frozenset()) -> None:
        if type(settings) is not type(self.settings):
            self.settings = None
            while (item := self._grid.takeAt(0)) and (widget := item.widget()):
                widget.clearFocus()  # or Qt would pass it to some button
                widget.hide()
                widget.deleteLater()
            self._grid.setColumnMinimumWidth(2, 0)
            parameters = settings.parameters() if settings else {}
            order = sorted(parameters, key=lambda key: key == "seed")
            self.rows = {key: Row(self, key, parameters[key], self._grid) for key in order}
        self.settings = settings
        for key, row in self.rows.items() if settings else ():
            row.show(getattr(settings, key), settings is not None and key not in settings.unused() | hidden)

    def begin_gesture(self) -> None:
        self._gesture = object()

    def change(self, key: str, value: object, is_dragged: bool = False) -> None:
        if self.settings is None or key not in self.rows:
            return
        try:
            changed = replace(self.settings, **{key: value})
        except InputError:
            parameter = self.rows[key].parameter
            self.refused.emit(parameter.refusal(parameter.label, value))
            return
        if changed != self.settings:
            self.changed.emit(
                changed, f"change {self.rows[key].parameter.label}", self._gesture if is_dragged else None
            )
