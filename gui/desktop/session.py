"""The current Document, its undo history, and the Outcome that the background job makes of it."""

import gc
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from algorithms.errors import InputError
from algorithms.evaluation.scores import Score
from algorithms.narration.timeline import Timeline
from algorithms.pipeline import opening
from algorithms.work import Work

from ..document.model import Document
from ..document.outcome import Outcome, Run, work_out
from .jobs import Job, Jobs, Urgency, at_once

UNDO_LIMIT = 150
LARGE = 20_000


@dataclass(frozen=True)
class Message:
    text: str
    is_problem: bool = False
    offer: str = ""
    accept: Callable[[], object] | None = None


class Edit(QUndoCommand):
    def __init__(self, session: "Session", after: Document, text: str, gesture: object) -> None:
        super().__init__(text)
        self.show, self.before, self.after, self.gesture = session._show, session.document, after, gesture

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, Edit)
        if self.gesture is None or other.gesture is not self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.show(self.after, self.gesture is not None)

    def undo(self) -> None:
        self.show(self.before, False)


def _unworked(document: Document, why: str = "") -> Outcome:
    runs = len(document.pipelines) if document.mode == "compare" else 1
    return Outcome(document, tuple(Run(Timeline([opening(document.data)]), refusal=why) for _ in range(runs)))


class Session(QObject):
    document_changed = Signal()
    data_replaced = Signal()
    """The points are others altogether, so the view should be fitted again."""
    outcome_changed = Signal()
    scores_changed = Signal()
    told = Signal(object)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.report)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_LIMIT)
        self.document = document
        self.outcome = _unworked(document)
        self.scores: list[list[Score]] = []
        """For each run. They lag a little behind the outcome."""
        self.has_scores = False
        """Whether they have caught up."""
        self._when_ready: Callable[[], object] | None = None

    def edit(self, text: str, change: Callable[[Document], Document], gesture: object = None) -> None:
        """One entry in the history. Edits with the same gesture object merge into one."""
        try:
            after = change(self.document)
        except InputError as error:
            self.report(error)
            self.document_changed.emit()  # puts back whatever was typed over
        else:
            self.history.push(Edit(self, after, text, gesture))

    def start_over(self, document: Document) -> None:
        self.history.clear()
        self.outcome, self.has_scores = _unworked(document), False
        self.jobs.cancel("scores")
        self._show(document, False)
        self.outcome_changed.emit()

    def tell(self, text: str, offer: str = "", accept: Callable[[], object] | None = None) -> None:
        self.told.emit(Message(text, False, offer, accept))

    def report(self, error: BaseException) -> None:
        self.told.emit(Message(explained(error), is_problem=True))

    def when_ready(self, action: Callable[[], object]) -> None:
        """Runs once the outcome is that of the current document."""
        if self.outcome.document is self.document:
            action()
        else:
            self._when_ready = action

    def _show(self, document: Document, mid_gesture: bool) -> None:
        before, self.document = self.document, document
        self.compute(mid_gesture)
        self.document_changed.emit()
        if document.origin is not before.origin or document.standardise != before.standardise:
            self.data_replaced.emit()

    def compute(self, patient: bool = False) -> None:
        document = self.document

        def fail(error: BaseException) -> None:
            self._receive(_unworked(document, "Nothing could be computed."))
            self.report(error)

        def give_up() -> None:
            self._when_ready = None
            self._receive(_unworked(self.document, "The computation was cancelled."))
            self.tell("Cancelled. Your points and settings are unchanged.", "Run again", self.compute)

        steps = _ready_to_show(document, self.outcome)
        self.jobs.submit(Job("outcome", steps, self._receive, "Computing", on_cancel=give_up, on_error=fail), patient)

    def _receive(self, outcome: Outcome) -> None:
        earlier, self.outcome = self.outcome, outcome
        self.has_scores &= [run.model for run in outcome.runs] == [run.model for run in earlier.runs]
        self.outcome_changed.emit()
        if not self.has_scores:
            self.jobs.submit(
                Job("scores", _scores(outcome), self._receive_scores, "Measuring errors", Urgency.AFTERWARDS)
            )
            if len(earlier.document.data) > LARGE:
                # Models refer to themselves, and the collector counts objects, not megabytes.
                self.jobs.submit(Job("collect", at_once(gc.collect), id, urgency=Urgency.AFTERWARDS))
        if self._when_ready and outcome.document is self.document:
            action, self._when_ready = self._when_ready, None
            action()

    def _receive_scores(self, scores: list[list[Score]]) -> None:
        self.scores, self.has_scores = scores, True
        self.scores_changed.emit()


def explained(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    traceback.print_exception(error)
    cause = "there is not enough memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
    return f"Something went wrong inside Boundary Lab ({cause}). Your work is still here: you can undo, or save it."


def _ready_to_show(document: Document, earlier: Outcome) -> Work[Outcome]:
    outcome = yield from work_out(document, earlier)
    for run in outcome.runs:
        run.timeline.frame(run.timeline.last)  # fills its caches here, and not on the interface thread
    return outcome


def _scores(outcome: Outcome) -> Work[list[list[Score]]]:
    scores = []
    for run in outcome.runs:
        scores.append((yield from run.model.scores()) if run.model else [])
        for reduction in run.model.reductions if run.model else ():
            yield from reduction.scores.resolve()
    return scores
