"""What the user types: reading a number, and finishing an entry that is still open."""

from html import escape

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QLineEdit, QWidget

from algorithms.errors import InputError
from algorithms.tables.numbers import read_columns

WIDEST_NUMBER = "-0.00000"


def typed_number(text: str, is_whole: bool = False) -> float:
    """NaN if it is no number. In 1,250 the comma marks thousands, unless the system writes decimals with one."""
    is_decimal_comma = "," in text and not is_whole and QLocale().decimalPoint() == ","
    return float(read_columns([[text]], np.ones(1, int), ";", "comma" if is_decimal_comma else "point")[0, 0])


def typed_coordinate(text: str) -> float:
    value = typed_number(text)
    if not np.isfinite(value):
        raise InputError(f"a coordinate must be a finite number; got {text!r:.40}")
    return value


def typed_point(text: str, features: int) -> list[float]:
    """Numbers with spaces or semicolons between them; or with commas alone, which then cannot be decimal marks."""
    text = text.strip().strip("()[]").strip()
    parts = [part.rstrip(",") for part in text.replace(";", " ").split() if part != ","]
    if len(parts) == 1 < features:
        parts = text.split(",")
    if len(parts) != features:
        raise InputError(
            f"type {features:,} numbers with spaces between them, one for each feature; got {len(parts):,}"
        )
    return list(map(typed_coordinate, parts))


def exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def brief(value: float, letters: int = len(WIDEST_NUMBER)) -> str:
    """Rounded to fit a cell."""
    texts = [exact(value), *(f"{value:.{digits}g}" for digits in range(5, 0, -1))]
    return next((text for text in texts if len(text) <= letters), texts[-1])


def plain_tip(text: str) -> str:
    """A tooltip in which a user's name cannot be taken for markup."""
    return f"<span>{escape(text)}</span>"


def commit_typing(window: QWidget) -> None:
    """Takes the text of the box or the cell that is being edited, as Enter would."""
    field = window.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
        field.editingFinished.emit()
    elif isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()
    for view in window.findChildren(QAbstractItemView):
        if field and not field.isHidden() and field.parent() is view.viewport():
            view.itemDelegate().commitData.emit(field)
            view.itemDelegate().closeEditor.emit(field)
