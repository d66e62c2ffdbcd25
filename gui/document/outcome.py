"""From a Document to its timelines. The window and the exports both come through here."""

from dataclasses import dataclass, fields, replace
from functools import partial

from algorithms.errors import InputError
from algorithms.evaluation.cross_validation import cross_validation, usual_folds
from algorithms.evaluation.scores import Score
from algorithms.model import Model, Pipeline, fitting
from algorithms.narration.frame import Frame
from algorithms.narration.later import Later
from algorithms.narration.timeline import Phase, Timeline
from algorithms.narration.view import Subject
from algorithms.story import Story, opening
from algorithms.work import Work, recording

from .model import Document


@dataclass(frozen=True, eq=False)
class Run:
    """One plane's worth of result."""

    timeline: Timeline
    notes: tuple[str, ...] = ()
    story: Story | None = None
    refusal: str = ""
    """Why the pipeline cannot run on these points."""
    validation: Later[Score] | None = None
    """The cross-validated error, if there are enough points for one."""

    @property
    def model(self) -> Model | None:
        return self.story.model if self.story else None


@dataclass(frozen=True, eq=False)
class Outcome:
    document: Document
    runs: tuple[Run, ...]

    @property
    def active(self) -> int:
        return self.document.active if len(self.runs) > 1 else 0

    @property
    def run(self) -> Run:
        return self.runs[self.active]

    @property
    def refusal(self) -> str:
        """The first run's that has one."""
        return next((run.refusal for run in self.runs if run.refusal), "")

    def frames(self, frame: Frame) -> list[Frame]:
        """One for each run: this frame for the active run, and the finished result for the others."""
        frames = [frame if run is self.run else run.timeline.frame(run.timeline.last) for run in self.runs]
        if self.document.shade_disagreement:
            for place, each in enumerate(frames):
                if place != self.active and each.backdrop.classes:
                    frames[place] = replace(each, backdrop=replace(each.backdrop, rival=frame.backdrop.classes))
        return frames


def _cross_validated(model: Model) -> Work[Score]:
    result = yield from cross_validation(model.data, model.pipeline, model.standardise, usual_folds(len(model.data)))
    return result.score


def _run(document: Document, pipeline: Pipeline, earlier: Outcome | None) -> Work[Run]:
    """Moving the query or changing another pipeline does not fit this one again."""
    known = []
    if earlier and (earlier.document.data, earlier.document.standardise) == (document.data, document.standardise):
        known = [run for run in earlier.runs if run.model and run.model.pipeline == pipeline]
    if known and known[0].story:
        return replace(known[0], timeline=known[0].story.timeline(document.query, document.plane))
    try:
        story = Story((yield from fitting(document.data, pipeline, document.standardise)))
    except InputError as error:
        return Run(Timeline([opening(document.data)]), refusal=str(error))
    validation = Later(partial(_cross_validated, story.model)) if len(document.data) > 1 else None
    return Run(story.timeline(document.query, document.plane), story.model.notes, story, validation=validation)


def subject_of(document: Document) -> Subject:
    return Subject(document.data, document.standardise, document.plane, document.pipeline, document.query)


def with_suited_view(document: Document) -> Document:
    """An edit can leave a view's setting with nothing to refer to, such as the sweep of a stage that is gone."""
    view = document.views.get(document.mode)
    suited = view and view.suited_to(subject_of(document))
    return replace(document, views=document.views | {suited.name: suited}) if suited and suited != view else document


def needs_charts(document: Document) -> bool:
    """Whether a figure should have the charts beside the plane, unless the user says otherwise."""
    return document.mode in document.views and document.views[document.mode].needs_charts


def work_out(document: Document, earlier: Outcome | None = None) -> Work[Outcome]:
    if document.mode in document.views:
        phases: list[Phase] = []
        notes: list[str] = []
        try:
            yield from recording(document.views[document.mode].steps(subject_of(document)), phases, notes)
        except InputError as error:
            return Outcome(document, (Run(Timeline([opening(document.data)]), refusal=str(error)),))
        return Outcome(document, (Run(Timeline(phases or [opening(document.data)]), tuple(notes)),))
    runs = []
    for pipeline in document.pipelines if document.mode == "compare" else (document.pipeline,):
        runs.append((yield from _run(document, pipeline, earlier)))
    return Outcome(document, tuple(runs))


def pipeline_title(pipeline: Pipeline) -> str:
    """Such as "Wilson editing → k nearest neighbours (k = 1)"."""
    titles = []
    for stage in pipeline:
        parameters = stage.parameters()
        shown = [
            each.name
            for each in fields(stage)
            if each.name in ("k", "model") or getattr(stage, each.name) != each.default
        ]
        settings = ", ".join(f"{key} = {parameters[key].text(getattr(stage, key))}" for key in shown)
        titles.append(f"{stage.title} ({settings})" if settings else stage.title)
    return " → ".join(titles)
