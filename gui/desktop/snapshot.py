"""Keeps what is slow to paint until it changes."""

from collections.abc import Callable

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap


class Snapshot:
    def __init__(self) -> None:
        self._key: object = None
        self._pixmap = QPixmap()

    def of(self, key: object, size: QSizeF, ratio: float, paint: Callable[[QPainter], object]) -> QPixmap:
        """`key` is all that the painting depends on. The background is clear."""
        if self._key != (key, ratio):
            self._key, self._pixmap = (key, ratio), QPixmap((size * ratio).toSize())
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as painter:
                paint(painter)
        return self._pixmap
