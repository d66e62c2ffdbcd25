"""Keeps scikit-learn's warnings about our own fits from the user, who gets a note in their place.

`warnings.catch_warnings` would also silence every other thread, and a cancelled fit goes on by itself.
"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_this_thread = threading.local()


class _WhileFitting(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return getattr(_this_thread, "is_fitting", False)


class _FromOurFit(Warning, metaclass=_WhileFitting):
    """As a filter, it matches any warning in a thread that is fitting, and none elsewhere."""


@contextmanager
def without_warnings() -> Iterator[None]:
    warnings.simplefilter("ignore", _FromOurFit)
    _this_thread.is_fitting = True
    try:
        yield
    finally:
        _this_thread.is_fitting = False
