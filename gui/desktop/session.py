"""The current Document, its undo history, and the Outcome that the background job makes of it."""

import gc
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.data.dataset import Sample
from algorithms.errors import InputError
from algorithms.evaluation.scores import Score, scores_of
from algorithms.model import Pipeline
from algorithms.narration.timeline import Timeline
from algorithms.preparation import PREPARATION
from algorithms.story import opening
from algorithms.work import Result, Work

from ..document.comparison import verdicts
from ..document.history import History
from ..document.lessons import show_the_same
from ..document.model import Document
from ..document.outcome import Outcome, Run, with_suited_view, work_out
from .jobs import Job, Jobs, Urgency, at_once

LARGE = 20_000
CANCELLED = "The computation was cancelled."
PREPARING = "Preparing this method. This happens only the first time."


@dataclass(frozen=True)
class Message:
    text: str
    is_problem: bool = False
    offer: str = ""
    accept: Callable[[], object] | None = None
    topic: str = ""
    """Lets it be withdrawn once it is no longer true."""


def _unworked(document: Document, why: str = "") -> Outcome:
    runs = len(document.pipelines) if document.mode == "compare" else 1
    return Outcome(document, tuple(Run(Timeline([opening(document.data)]), refusal=why) for _ in range(runs)))


class Session(QObject):
    document_changed = Signal()
    data_replaced = Signal()
    """The points are others altogether, so the view should be fitted again."""
    placed = Signal(object)
    """Points were typed or pasted at these coordinates, which should be in view."""
    outcome_changed = Signal()
    scores_changed = Signal()
    resumed = Signal()
    """Whatever was cancelled should be started again."""
    told = Signal(object)
    withdrawn = Signal(str)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.report)
        self.jobs.cancelled.connect(lambda job: self.tell(f"{job.title} was cancelled."))
        self.history = History(document)
        self.document = document
        self.outcome = _unworked(document)
        self.prepared: list[Outcome] = []
        """In a lesson: outcomes that need not be worked out again."""
        self.scores: list[list[Score]] = []
        """For each run. They lag a little behind the outcome."""
        self.has_scores = False
        """Whether they have caught up."""
        self._verdicts: list[str] = []
        self._is_worked_out = False
        self._when_ready: dict[Callable[[], object], None] = {}

    @property
    def is_measuring(self) -> bool:
        """Whether scores are on their way. After a cancel there are none, and none are coming."""
        return any(self.jobs.running(key) for key in ("scores", "validation"))

    def verdict(self, run: int) -> str:
        """A compared run's rank, errors and size. It is empty while they are on their way."""
        if self.outcome.runs[run].model is None:
            return "Not computed"
        return self._verdicts[run] if self._verdicts else "" if self.is_measuring else "Not measured"

    def edit(self, text: str, change: Callable[[Document], Document], gesture: object = None) -> bool:
        """One entry in the history, unless it is refused. Edits with the same gesture object merge into one."""
        before = self.document
        try:
            after = with_suited_view(change(before))
        except InputError as error:
            self.report(error)
            self.document_changed.emit()  # puts back whatever was typed over
            return False
        self.history.push(after, text, gesture)
        self._show(gesture is not None)
        sample = before.all_data.sample
        if sample and not after.all_data.sample and after.origin is before.origin and after.data:
            self.tell(
                f"The points now differ too much from the sample “{sample.title}”. "
                "Its fresh points and true densities are no longer used.",
                topic="points",
            )
        return True

    def replace_points(self, text: str, change: Callable[[Document], Document], gesture: object = None) -> None:
        """An edit that brings other points. The user's own are offered back, even once undo cannot reach them."""
        old = self.document

        if self.edit(text, change, gesture) and old.has_own_points and len(old.data):
            self.tell(
                "The points that you made or edited were replaced.",
                "Bring them back",
                lambda: self.replace_points("bring the points back", lambda new: new.with_points_of(old)),
                topic="points",
            )

    def choose(self, chosen: Pipeline | Sample) -> None:
        """What a click on a chart asks for."""
        if isinstance(chosen, Sample):
            if chosen != self.document.data.sample:
                self.replace_points("change the sample", lambda old: old.resampled(chosen))
        elif chosen != self.document.pipeline:
            self.edit("choose a value on the chart", lambda old: old.with_pipeline(chosen))

    def undo(self) -> None:
        self.withdrawn.emit("points")
        self.history.undo()
        self._show()

    def redo(self) -> None:
        self.history.redo()
        self._show()

    def start_over(self, document: Document) -> None:
        self.history = History(document)
        self.outcome = _unworked(document)
        self._when_ready.clear()
        self._forget_scores()
        self._show()
        self.outcome_changed.emit()

    def tell(self, text: str, offer: str = "", accept: Callable[[], object] | None = None, topic: str = "") -> None:
        self.told.emit(Message(text, False, offer, accept, topic))

    def report(self, error: BaseException) -> None:
        self.told.emit(Message(explained(error), is_problem=True, topic="problem"))

    def offer_to_run_again(self) -> None:
        self.tell("Cancelled. Your points and settings are unchanged.", "Run again", self.run_again, "cancelled")

    def run_again(self) -> None:
        """Takes up whatever was cancelled. What was finished stays, and so does the step."""
        self.withdrawn.emit("cancelled")
        if self._is_worked_out:
            self._measure()
            self.scores_changed.emit()
            self.resumed.emit()
        else:
            self.compute()

    def when_ready(self, action: Callable[[], object]) -> None:
        """Runs once the outcome is that of the current document."""
        if self.outcome.document is self.document and not self.jobs.running("outcome"):
            action()
        else:
            self._when_ready[action] = None

    def _show(self, mid_gesture: bool = False) -> None:
        before, self.document = self.document, self.history.document
        for topic in ("problem", "cancelled"):
            self.withdrawn.emit(topic)
        self.compute(mid_gesture)
        self.document_changed.emit()
        if self.document.origin is not before.origin or self.document.standardise != before.standardise:
            self.data_replaced.emit()

    def compute(self, patient: bool = False) -> None:
        document = self.document

        def fail(error: BaseException) -> None:
            self._receive(_unworked(document, "Nothing could be computed."), is_worked_out=False)
            self.report(error)

        def give_up() -> None:
            self._when_ready.clear()
            self._receive(_unworked(self.document, CANCELLED), is_worked_out=False)
            self.offer_to_run_again()

        steps = _ready_to_show(document, self.outcome)
        if known := self._prepared_outcome():
            steps, patient = at_once(lambda: known), False
        title = "Computing" if PREPARATION.is_ready(_methods_of(document)) else "Preparing"
        if title != "Computing":  # a moment later, since the window may still be being built
            QTimer.singleShot(0, self, lambda: self.tell(PREPARING, topic="preparing"))
        self.jobs.submit(Job("outcome", steps, self._receive, title, on_cancel=give_up, on_error=fail), patient)

    def prepared_for(self, document: Document) -> Outcome | None:
        return next((each for each in self.prepared if show_the_same(each.document, document)), None)

    def _prepared_outcome(self) -> Outcome | None:
        known = self.prepared_for(self.document)
        return known and Outcome(self.document, known.runs)

    def take_prepared(self) -> None:
        """Without waiting for the background, so that a scene is painted once and whole."""
        if known := self._prepared_outcome():
            self.jobs.cancel("outcome")
            self._receive(known)

    def _receive(self, outcome: Outcome, is_worked_out: bool = True) -> None:
        if is_worked_out and outcome.document.lesson:
            self.prepared.append(outcome)
        self.withdrawn.emit("preparing")
        earlier, self.outcome, self._is_worked_out = self.outcome, outcome, is_worked_out
        if [run.model for run in outcome.runs] != [run.model for run in earlier.runs]:
            self._forget_scores()
        self._measure()
        self.outcome_changed.emit()
        if not self.has_scores and len(earlier.document.data) > LARGE:
            # Models refer to themselves, and the collector counts objects, not megabytes.
            self.jobs.submit(Job("collect", at_once(gc.collect), id, urgency=Urgency.AFTERWARDS))
        if outcome.document is self.document:
            waiting, self._when_ready = self._when_ready, {}
            for action in waiting:
                action()

    def _forget_scores(self) -> None:
        self.has_scores, self._verdicts = False, []
        for key in ("scores", "validation"):
            self.jobs.cancel(key)

    def _measure(self) -> None:
        """Starts what is missing: the quick scores first, then the ranks, then the active run's cross-validation."""
        outcome, validation = self.outcome, self.outcome.run.validation

        def take_scores(scores: list[list[Score]]) -> None:
            self.scores, self.has_scores = scores, True

        def take_verdicts(lines: list[str]) -> None:
            self._verdicts = lines

        if self.is_measuring:
            return
        if not self.has_scores:
            self._submit("scores", _scores(outcome), take_scores, "Measuring errors")
        elif len(outcome.runs) > 1 and not self._verdicts:
            self._submit("validation", verdicts(outcome), take_verdicts, "Ranking the pipelines")
        elif validation and validation.pending:
            self._submit("validation", validation.resolve(), id, "Cross-validating")

    def _submit(self, key: str, steps: Work[Result], take: Callable[[Result], object], title: str) -> None:
        def receive(result: Result) -> None:
            take(result)
            self._measure()
            self.scores_changed.emit()

        def give_up() -> None:
            self.scores_changed.emit()
            self.offer_to_run_again()

        def fail(error: BaseException) -> None:
            self.scores_changed.emit()
            self.report(error)

        self.jobs.submit(Job(key, steps, receive, title, Urgency.AFTERWARDS, give_up, fail))


def explained(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    traceback.print_exception(error)
    cause = "there is not enough memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
    return f"Something went wrong inside Boundary Lab ({cause}). Your work is still here: you can undo, or save it."


def _methods_of(document: Document) -> list[str]:
    """kNN is among them because reducers and views draw with it."""
    return ["knn", *(stage.name for pipeline in document.pipelines for stage in pipeline)]


def _ready_to_show(document: Document, earlier: Outcome) -> Work[Outcome]:
    yield from PREPARATION.of(_methods_of(document))
    outcome = yield from work_out(document, earlier)
    for run in outcome.runs:
        run.timeline.frame(run.timeline.last)  # fills its caches here, and not on the interface thread
    return outcome


def _scores(outcome: Outcome) -> Work[list[list[Score]]]:
    scores = []
    for run in outcome.runs:
        scores.append((yield from scores_of(run.model)) if run.model else [])
        if run.story and run.story.gain:
            yield from run.story.gain.resolve()
    return scores
