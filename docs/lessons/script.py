"""What a lesson is written with: points, settings, and scenes whose steps are found by what they show."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from inspect import cleandoc

import numpy as np

from algorithms.data.dataset import Dataset
from algorithms.geometry import Extent
from algorithms.narration.timeline import Timeline
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS
from algorithms.work import drain
from gui.document.formulas import paragraphs
from gui.document.lessons import scene_of
from gui.document.model import Document, LessonScene
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted

Finder = Callable[[Timeline], int]


@cache
def sample(spec: str, decimals: int = 3) -> Document:
    """Rounded, so that the file is small and the same on every machine."""
    data = sample_data(spec)
    return Document.of(replace(data, points=data.points.round(decimals) + 0.0))


def by_hand(**classes: Sequence[tuple[float, float]]) -> Document:
    """On a grid. The points are numbered from 0, in the order given."""
    points = np.array([point for members in classes.values() for point in members], float)
    labels = np.repeat(np.arange(len(classes)), [len(members) for members in classes.values()])
    return Document.of(Dataset(points, labels, tuple(classes))).with_overlays(grid=True, snap=True)


def using(document: Document, *pipelines: str, query: Sequence[float] | None = None, **overlays: bool) -> Document:
    """Two or more pipelines are compared. Spaces part the stages of one."""
    stages = tuple(as_pipeline(text.split()) for text in pipelines)
    document = replace(document, pipelines=stages, mode="compare" if len(stages) > 1 else "steps")
    return document.with_query(query).with_overlays(**overlays)


def viewing(document: Document, spec: str) -> Document:
    view = parse(spec, VIEWS, "view")
    return replace(document, mode=view.name, views=document.views | {view.name: view})


def practising(document: Document) -> Document:
    return replace(document, practice=True)


def last(timeline: Timeline) -> int:
    return timeline.last


def stage(title: str) -> Finder:
    """The first step of a stage."""
    return lambda timeline: {name: step for step, name in reversed(timeline.stages)}[title]


def saying(pattern: str, from_end: bool = False) -> Finder:
    """The first step, or the last, whose caption has this regular expression in it."""

    def find(timeline: Timeline) -> int:
        for step in range(timeline.last + 1)[:: -1 if from_end else 1]:
            if re.search(pattern, drain(timeline.full_frame(step, charts=False)).caption):
                return step
        raise LookupError(f"no caption says {pattern!r}")

    return find


def before(finder: Finder) -> Finder:
    return lambda timeline: finder(timeline) - 1


@dataclass(frozen=True)
class Scene:
    title: str
    document: Document
    text: str
    """A blank line parts its two paragraphs: what to see, and what to try or answer."""
    _: KW_ONLY
    start: Finder = lambda _: 0
    until: Finder = last
    pace: str = "every-step"
    controls: tuple[str, ...] = ()
    extent: Extent | None = None
    """Without one, all the points are in view."""

    def built(self) -> LessonScene:
        document = self.document
        timeline, whole = drain(work_out(document)).run.timeline, fitted(document)
        until = None if self.until is last else self.until(timeline)
        left, right, bottom, top = (round(edge, 3) for edge in self.extent or whole.extent)
        viewpoint = replace(
            whole,
            extent=(left, right, bottom, top),
            aspect=whole.aspect and float(f"{whole.aspect:.4g}"),
            step=self.start(timeline),
            numbered=document.overlays.grid,
        )
        text = "\n\n".join(" ".join(each.split()) for each in paragraphs(cleandoc(self.text)))
        return scene_of(
            document,
            text,
            viewpoint,
            title=self.title,
            controls=self.controls,
            pace=self.pace,
            until=until,
        )


Script = Mapping[str, Sequence[Scene]]
"""Lessons by their titles, in order."""
