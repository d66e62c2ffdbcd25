"""The moment in which the plane glides to a new step. The step itself has already changed: only the painting lags."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from PySide6.QtCore import QEasingCurve, QObject, QTimer

from ...figures.motion import between
from ...figures.scene import Scene

TICK_MS = 16
SHORTEST = 0.05
"""Seconds. Anything quicker would only flicker."""
EASING = QEasingCurve(QEasingCurve.Type.OutCubic)


class Glide(QObject):
    def __init__(self, parent: QObject, repaint: Callable[[], object]) -> None:
        super().__init__(parent)
        self._repaint = repaint
        self._from: Scene | None = None
        self._began = self._seconds = 0.0
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    def start(self, shown: Scene, seconds: float) -> None:
        """From where things are now, which may be partway to `shown`."""
        self._from = self.on_the_way_to(shown) if seconds >= SHORTEST else None
        self._began, self._seconds = monotonic(), seconds
        if self._from:
            self._timer.start()

    def on_the_way_to(self, scene: Scene) -> Scene:
        """The scene itself once the time is up, if nothing moves, or after an edit."""
        elapsed = monotonic() - self._began
        if self._from and elapsed < self._seconds and self._from.document.data is scene.document.data:
            share = EASING.valueForProgress(elapsed / self._seconds)
            frame = between(self._from.frame, scene.frame, share, scene.document.places)
            if frame is not scene.frame:
                return replace(scene, frame=frame)
        self._from = None
        return scene

    def _tick(self) -> None:
        if self._from is None or monotonic() - self._began >= self._seconds:
            self._from = None
            self._timer.stop()
        self._repaint()
