"""Which step is showing, and playing through them."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.narration.frame import Frame
from algorithms.narration.timeline import Timeline
from algorithms.work import Work

from .jobs import Job, Urgency
from .session import Session

STEPS_A_SECOND = 1.25
SPEEDS = (0.5, 1, 2, 4, 8, 16, 64, 256, 1024)
TICK_MS = 20


class Player(QObject):
    frame_changed = Signal()
    playing_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.step = 0
        self.speed = 1.0
        self.frame: Frame = self.timeline.frame(0)
        self._outcome = session.outcome
        self._awaited: tuple[object, int | None] = (None, None)
        self._owed, self._ticked = 0.0, 0.0
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        session.outcome_changed.connect(self._take_outcome)
        session.resumed.connect(self._redraw)

    @property
    def timeline(self) -> Timeline:
        return self.session.outcome.run.timeline

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def saved_step(self) -> int | None:
        document, step = self._awaited
        if document is self.session.document:
            return step
        return None if self.step == self.timeline.last else self.step

    def open_at(self, step: int | None) -> None:
        """Goes to a saved step once the current document has been worked out."""
        self._awaited = self.session.document, step

    def _take_outcome(self) -> None:
        """An edit shows the finished result. A view of an idea keeps its place, to compare its settings."""
        outcome, (awaited, step) = self.session.outcome, self._awaited
        document, earlier = outcome.document, self._outcome
        self._awaited, self._outcome = (None, None), outcome
        if awaited is not document:
            is_same_mode = document.mode == earlier.document.mode
            if document.mode in document.views and not document.views[document.mode].is_about_the_pipeline:
                step = self.step * is_same_mode
            else:
                is_same_run = outcome.run.model is not None and outcome.run.model is earlier.run.model
                step = self.step if is_same_run and not is_same_mode else None
        self.go(self.timeline.last if step is None else step)

    def go(self, step: int) -> None:
        self.pause()
        self._draw(step)

    def by(self, steps: int) -> None:
        self.go(self.step + steps)

    def _draw(self, step: int) -> None:
        self.step = min(max(step, 0), self.timeline.last)
        self.frame = self.timeline.frame(self.step)
        self.frame_changed.emit()
        self._fetch_extras()

    def _redraw(self, _: object = None) -> None:
        self._draw(self.step)

    def _fetch_extras(self) -> None:
        extras, jobs = self.frame.awaits, self.session.jobs
        running = jobs.running("extras")
        if not extras:
            jobs.cancel("extras")
        elif running is None or running.subject is not extras[0]:
            steps: Work[object] = extras[0].resolve()
            give_up = self.session.offer_to_run_again
            jobs.submit(Job("extras", steps, self._redraw, "Charting", Urgency.AFTERWARDS, give_up, subject=extras[0]))

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        if self.step == self.timeline.last:
            self._draw(0)
        self._owed, self._ticked = 0.0, time.monotonic()
        self._timer.start()
        self.playing_changed.emit()

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.playing_changed.emit()

    def _tick(self) -> None:
        """Keeps to the clock, dropping steps when drawing cannot keep up."""
        now = time.monotonic()
        due, self._owed = divmod(self._owed + (now - self._ticked) * STEPS_A_SECOND * self.speed, 1)
        self._ticked = now
        if due:
            self._draw(self.step + int(due))
        if self.step == self.timeline.last:
            self.pause()
