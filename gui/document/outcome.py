"""From a Document to its timelines. The window and the exports both come through here."""

from dataclasses import dataclass, replace

from algorithms.errors import InputError
from algorithms.evaluation.scores import Score
from algorithms.model import Model, Pipeline, fitting
from algorithms.narration.frame import Frame
from algorithms.narration.timeline import Phase, Timeline
from algorithms.narration.view import Subject
from algorithms.story import Story, opening
from algorithms.words import counted, percent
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

    def frames(self, frame: Frame) -> list[Frame]:
        """One for each run: this frame for the active run, and the finished result for the others."""
        frames = [frame if run is self.run else run.timeline.frame(run.timeline.last) for run in self.runs]
        if self.document.shade_disagreement:
            for place, each in enumerate(frames):
                if place != self.active and each.backdrop.classes:
                    frames[place] = replace(each, backdrop=replace(each.backdrop, rival=frame.backdrop.classes))
        return frames


def _run(document: Document, pipeline: Pipeline, earlier: Outcome | None) -> Work[Run]:
    """Moving the query or changing another pipeline does not fit this one again."""
    known = []
    if earlier and (earlier.document.data, earlier.document.standardise) == (document.data, document.standardise):
        known = [run.story for run in earlier.runs if run.story and run.story.model.pipeline == pipeline]
    try:
        story = known[0] if known else Story((yield from fitting(document.data, pipeline, document.standardise)))
    except InputError as error:
        return Run(Timeline([opening(document.data)]), refusal=str(error))
    return Run(story.timeline(document.query, document.plane), story.model.notes, story)


def work_out(document: Document, earlier: Outcome | None = None) -> Work[Outcome]:
    if document.mode in document.views:
        phases: list[Phase] = []
        notes: list[str] = []
        subject = Subject(document.data, document.standardise, document.plane, document.pipeline, document.query)
        yield from recording(document.views[document.mode].steps(subject), phases, notes)
        return Outcome(document, (Run(Timeline(phases or [opening(document.data)]), tuple(notes)),))
    runs = []
    for pipeline in document.pipelines if document.mode == "compare" else (document.pipeline,):
        runs.append((yield from _run(document, pipeline, earlier)))
    return Outcome(document, tuple(runs))


def pipeline_title(pipeline: Pipeline) -> str:
    """Such as "Wilson editing → k nearest neighbours (k = 1)"."""
    titles = []
    for stage in pipeline:
        parameters, plain = stage.parameters(), type(stage)()
        shown = [key for key in parameters if key == "k" or getattr(stage, key) != getattr(plain, key)]
        settings = ", ".join(f"{key} = {parameters[key].text(getattr(stage, key))}" for key in shown)
        titles.append(f"{stage.title} ({settings})" if settings else stage.title)
    return " → ".join(titles)


def verdict_line(model: Model, scores: list[Score]) -> str:
    """A model's errors and size, in a line."""
    facts = model.predictor.facts
    size = counted(int(facts["leaves"]), "leaf", "leaves") if facts else counted(len(model.kept), "point")
    if not scores:
        return size
    best = scores[-1]
    return f"{percent(best.error_rate)} wrong, {percent(best.reject_rate)} rejected ({best.name}); {size}"
