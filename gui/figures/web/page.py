"""Writes the page: its style, its script and its recording, in one file that asks for nothing else."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from algorithms.errors import InputError
from algorithms.evaluation.answering import share_of
from algorithms.narration.timeline import Timeline
from algorithms.work import Progress, Work, aside, quietly
from resources import icon

from ...document.atomic import replacing
from ...document.lessons import scene_of, stops
from ...document.model import LessonScene
from ...document.outcome import Outcome, pipeline_title, work_out
from ...document.viewpoint import Viewpoint
from ..options import most_page_steps
from .chapters import Chapter, Parts, thinned
from .palette import Palette
from .recording import Recorder

FOLDER = Path(__file__).parent
MOST_BYTES = 5_000_000
ICONS = ("first", "key-back", "back", "play", "pause", "forward", "key-forward", "last")


def _title_of(outcome: Outcome) -> str:
    document = outcome.document
    if document.mode in document.views:
        return document.views[document.mode].title
    return f"{len(outcome.runs)} pipelines compared" if len(outcome.runs) > 1 else pipeline_title(document.pipeline)


def _steps_of(scene: LessonScene, timeline: Timeline) -> tuple[Sequence[int], int]:
    """Those that it shows, and the one that it opens on. From a finished result, a student can step back."""
    steps = stops(scene, timeline)
    return range(timeline.last + 1) if scene.viewpoint.step is None else steps, steps[0]


class Page:
    def __init__(self, title: str) -> None:
        self.title, self.palette = title, Palette()
        self.chapters: list[Chapter] = []
        self._pieces: dict[str, str] = {}

    def record(self, scene: LessonScene, outcome: Outcome, wanted: Sequence[int], start: int) -> Work[Chapter]:
        timeline = outcome.run.timeline
        steps = thinned(wanted, timeline, most_page_steps(len(outcome.document.data)), start)
        has_text = bool(scene.title or scene.text or outcome.run.notes or len(steps) < len(wanted))
        recorded = yield from Recorder(outcome, self.palette).record(scene.viewpoint, steps, has_text, self._pieces)
        return Chapter(scene, timeline, wanted, start, recorded, outcome.run.notes)

    def add_timeline(self, outcome: Outcome, viewpoint: Viewpoint, steps: Sequence[int] | None) -> Work[None]:
        if outcome.refusal:
            raise InputError(outcome.refusal)
        steps = steps or range(outcome.run.timeline.last + 1)
        start = viewpoint.step if viewpoint.step is not None and viewpoint.step in steps else steps[0]
        scene = scene_of(outcome.document, viewpoint=viewpoint)
        self.chapters.append((yield from self.record(scene, outcome, steps, start)))

    def add_scenes(self, scenes: Sequence[LessonScene], earlier: Outcome | None) -> Work[None]:
        for done, scene in enumerate(scenes):
            earlier = outcome = yield from quietly(work_out(scene.document, earlier), Progress(done / len(scenes)))
            if outcome.refusal:
                raise InputError(f"scene {done + 1}: {outcome.refusal}")
            work = self.record(scene, outcome, *_steps_of(scene, outcome.run.timeline))
            self.chapters.append((yield from share_of(work, done, len(scenes))))

    def _encoded(self) -> bytes:
        parts = Parts()
        scenes = [chapter.described(parts) for chapter in self.chapters]
        recording = json.dumps({"scenes": scenes, "parts": list(parts.numbers)}, separators=(",", ":"))
        template, style, script = ((FOLDER / f"page.{end}").read_text("utf-8") for end in ("html", "css", "js"))
        page = Template(template).substitute(
            {name.replace("-", "_"): icon(name).read_text("utf-8").strip() for name in ICONS},
            title=escape(self.title),
            style=style + self.palette.style_sheet(),
            script=script,
            digest=b64encode(sha256(script.encode()).digest()).decode(),
            recording=b64encode(gzip.compress(recording.encode(), 6, mtime=0)).decode(),
        )
        return page.encode()

    def fitted(self) -> Work[bytes]:
        """While the file is too large, the longest scenes lose steps."""
        most = max(len(chapter.steps) for chapter in self.chapters)
        while len(content := (yield from quietly(aside(self._encoded), Progress(1)))) > MOST_BYTES and most > 3:
            most = max(int(most * min(0.9 * MOST_BYTES / len(content), 0.8)), 3)
            self.chapters = [chapter.with_at_most(most) for chapter in self.chapters]
        return content


def write_page(
    path: Path, outcome: Outcome, viewpoint: Viewpoint, steps: Sequence[int] | None = None, title: str = ""
) -> Work[list[str]]:
    """Without `steps`, the document's whole lesson or else its whole timeline. Returns notes for the user."""
    lesson = outcome.document.lesson if steps is None else None
    page = Page(title or (lesson.title if lesson else _title_of(outcome)))
    with replacing(path) as draft:
        if lesson:
            yield from page.add_scenes(lesson.scenes, outcome)
        else:
            yield from page.add_timeline(outcome, viewpoint, steps)
        size = draft.write_bytes((yield from page.fitted()))
    notes = [
        f"Scene {number}: " * (len(page.chapters) > 1) + chapter.abridgement
        for number, chapter in enumerate(page.chapters, start=1)
        if chapter.abridgement
    ]
    if size > MOST_BYTES:
        notes.append(f"The page is {size / 1e6:.1f} MB. Fewer scenes or fewer points would make it smaller.")
    return notes
