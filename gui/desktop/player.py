"""Which step is showing, playing through them, and in Practice the question that comes before the next."""

from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.narration.frame import Frame, Question
from algorithms.narration.timeline import Timeline
from algorithms.work import Work

from ..document import practice
from ..document.model import Document
from .jobs import Job, Urgency
from .session import Session

STEPS_A_SECOND = 1.25
SPEEDS = (0.5, 1, 2, 4, 8, 16, 64, 256, 1024)
TICK_MS = 20
GLIDE_SECONDS = 0.25


class Player(QObject):
    leaving = Signal(float)
    """Comes before a change of step, with the seconds that the plane may take to glide there. A jump has none."""
    frame_changed = Signal()
    playing_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.step = 0
        self.speed = 1.0
        self.frame: Frame = self.timeline.frame(0)
        self.question: Question | None = None
        """While it is asked, `step` is the one before its own."""
        self.tally = practice.Tally()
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
    def is_practising(self) -> bool:
        return practice.is_practising(self.session.outcome.document)

    @property
    def hides_the_ending(self) -> bool:
        return self.is_practising and self.step < self.timeline.last

    @property
    def frames(self) -> list[Frame]:
        """One for each run."""
        outcome = self.session.outcome
        return practice.compared(outcome, self.frame) if self.hides_the_ending else outcome.frames(self.frame)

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
        if practice.is_practising(document):
            self._take_exercise(earlier.document, step if awaited is document else None, awaited is document)
            return
        if awaited is not document:
            is_same_mode = document.mode == earlier.document.mode
            if document.mode in document.views and not document.views[document.mode].is_about_the_pipeline:
                step = self.step * is_same_mode
            else:
                is_same_run = outcome.run.model is not None and outcome.run.model is earlier.run.model
                step = self.step if is_same_run and not is_same_mode else None
        self.pause()
        self.leaving.emit(0)
        self._draw(self.timeline.last if step is None else step)

    def _take_exercise(self, earlier: Document, saved: int | None, is_opened: bool) -> None:
        """Practice starts again after any edit that could change its questions."""
        if is_opened or practice.exercise_of(earlier) != practice.exercise_of(self.session.outcome.document):
            self.start_again(saved or 0)
        else:
            self._redraw()

    def start_again(self, step: int = 0) -> None:
        self.pause()
        self.tally = practice.Tally()
        self.leaving.emit(0)
        self._draw(step)

    def go(self, step: int) -> None:
        """In Practice, going forward to a decision asks first. Going on from a question skips it."""
        self.pause()
        step = min(max(step, 0), self.timeline.last)
        if self.question and step == self.step + 1:
            self.answer(None)
            return
        if self.question and step > self.step:
            self.tally.take(self.step + 1, self.question, None)
        self._move(step, GLIDE_SECONDS)

    def by(self, steps: int) -> None:
        """One back from a question is the step that it is asked over."""
        self.go(self.step + steps + (self.question is not None and steps < 0))

    def answer(self, choice: int | None) -> None:
        """None skips the question."""
        if self.question:
            self.tally.take(self.step + 1, self.question, choice)
            self.leaving.emit(GLIDE_SECONDS)
            self._draw(self.step + 1)

    def _asks_before(self, step: int) -> bool:
        is_open = self.is_practising and step > self.step and not self.tally.is_answered(step)
        return is_open and self.timeline.frame(step).question is not None

    def _move(self, step: int, seconds: float) -> None:
        asks = self._asks_before(step)
        self.leaving.emit(seconds if abs(step - self.step) == 1 else 0)
        self._draw(step - asks, asks)

    def _draw(self, step: int, asks: bool = False) -> None:
        timeline, document = self.timeline, self.session.outcome.document
        self.step = min(max(step, 0), timeline.last)
        self.tally.see(self.step)
        following = timeline.frame(self.step + 1) if asks and self.hides_the_ending else None
        self.frame, self.question = timeline.frame(self.step), following.question if following else None
        if following and self.question:
            self.frame = practice.asking(self.frame, following, document)
        elif self.hides_the_ending:
            self.frame = practice.unspoilt(self.frame, document)
        self.frame_changed.emit()
        self._fetch_extras()

    def _redraw(self, _: object = None) -> None:
        self._draw(self.step, self.question is not None)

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
        if self.is_playing or self.question:
            self.pause()
            return
        if self.step == self.timeline.last:
            self._move(0, 0)
        self._owed, self._ticked = 0.0, monotonic()
        self._timer.start()
        self.playing_changed.emit()

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.playing_changed.emit()

    def _tick(self) -> None:
        """Keeps to the clock, dropping steps when drawing cannot keep up. Practice drops none, as any could ask."""
        now, rate = monotonic(), STEPS_A_SECOND * self.speed
        due, self._owed = divmod(self._owed + (now - self._ticked) * rate, 1)
        self._ticked = now
        if due:
            step = min(self.step + (1 if self.is_practising else int(due)), self.timeline.last)
            self._move(step, min(GLIDE_SECONDS, 0.8 / rate))
        if self.question or self.step == self.timeline.last:
            self.pause()
