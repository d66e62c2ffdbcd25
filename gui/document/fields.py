"""Reading JSON that may be damaged. Every complaint names its key."""

from typing import Any, TypeVar

import numpy as np

from algorithms.arrays import Array
from algorithms.errors import InputError

Fields = dict[str, Any]
Value = TypeVar("Value")


def require(holds: object, key: str) -> None:
    if not holds:
        raise InputError(f"{key!r} is missing or not valid")


def field(fields: Any, key: str, kind: type[Value]) -> Value:
    require(isinstance(fields, dict) and type(fields.get(key)) is kind, key)
    return fields[key]


def optional(fields: Fields, key: str, kind: type[Value]) -> Value | None:
    return None if fields.get(key) is None else field(fields, key, kind)


def texts(given: Any, key: str) -> tuple[str, ...]:
    require(isinstance(given, list) and all(isinstance(text, str) for text in given), key)
    # JSON can spell half of a surrogate pair, which could never be saved or drawn.
    require(not any("\ud800" <= letter <= "\udfff" for text in given for letter in text), key)
    return tuple(given)


def numbers(given: Any, key: str, shape: tuple[int, ...] | None = None) -> Array:
    try:
        values = np.array(given)
    except ValueError:
        values = np.array(None)
    require(values.dtype.kind in "if" and np.isfinite(values).all() and shape in (None, values.shape), key)
    return values.astype(float)
