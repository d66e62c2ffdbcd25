"""A box for a parameter's number."""

from math import floor, isfinite, log10

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox

from algorithms.parameters import Parameter

from .entry import typed_number


def notch_of(parameter: Parameter) -> float:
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
        self.value: float | str | None = None
        self._was_clicked = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float | str | None) -> None:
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
        low, high = self.parameter.usual or (max(self.parameter.low, 0),) * 2
        notch = notch_of(self.parameter)
        return max(round(round((low + (high - low) / 4) / notch) * notch, 10), self.parameter.low)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self._finish()
        old, notch = self.value, notch_of(self.parameter)
        value = round(old + steps * notch, 10) if isinstance(old, int | float) else self.first_value()
        self.entered.emit(min(max(value, self.parameter.low), self.parameter.high))

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()
