"""What the user types: reading a number, and finishing an entry that is still open."""

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QWidget

from algorithms.tables.numbers import read_columns


def typed_number(text: str, is_whole: bool = False) -> float:
    """NaN if it is no number. In 1,250 the comma marks thousands, unless the system writes decimals with one."""
    is_decimal_comma = "," in text and not is_whole and QLocale().decimalPoint() == ","
    return float(read_columns([[text]], np.ones(1, int), ";", "comma" if is_decimal_comma else "point")[0, 0])


def commit_typing(window: QWidget) -> None:
    """Takes the text of the box or the cell that is being edited, as Enter would."""
    field = window.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
        field.editingFinished.emit()
    for view in window.findChildren(QAbstractItemView):
        if field and field.parent() is view.viewport():
            view.itemDelegate().commitData.emit(field)
            view.itemDelegate().closeEditor.emit(field)
