"""A lesson is a sequence of scenes. The Document that holds it shows one of them, and is free to stray from it."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from algorithms.errors import InputError
from algorithms.narration.timeline import Timeline
from algorithms.narration.view import View
from algorithms.parameters import Configurable
from algorithms.stage import Stage

from .model import Document, Lesson, LessonScene
from .viewpoint import Viewpoint, fitted

PACES = {"every-step": "Every step", "key-steps": "Key steps", "start-and-end": "Start and end only"}
MOST_SCENES = 200
MOST_CONTROLS = 2
UNTITLED = "My lesson"
_ASIDE = ("lesson", "scene", "origin", "has_own_points", "edited_rows", "data", "query", "whole", "components")
_SETTINGS = [each.name for each in fields(Document) if each.name not in _ASIDE]


def owners(document: Document) -> dict[str, Configurable]:
    """Whatever has parameters that bear on what is shown, by the name that a scene's controls know it by."""
    view, sample = document.views.get(document.mode), document.all_data.sample
    stages = document.pipeline if view is None or view.is_about_the_pipeline else ()
    found: dict[str, Configurable] = {each.name: each for each in (*stages, *([view] if view else []))}
    return found | ({"sample": sample} if sample else {})


def possible_controls(document: Document) -> list[str]:
    return [f"{name}.{key}" for name, owner in owners(document).items() for key in owner.parameters()]


def usual_controls(document: Document) -> tuple[str, ...]:
    """The last stage's or the view's first parameter that has a slider, for where no scene has chosen."""
    for name, owner in reversed(owners(document).items()):
        for key, parameter in owner.parameters().items():
            if name != "sample" and parameter.usual and not parameter.is_rare and key not in owner.unused():
                return (f"{name}.{key}",)
    return ()


def with_settings(document: Document, settings: Configurable) -> Document:
    """In place of those of the view, or of the last stage, that has their name."""
    if isinstance(settings, View):
        return replace(document, views=document.views | {settings.name: settings})
    assert isinstance(settings, Stage)
    old = owners(document)[settings.name]
    return document.with_pipeline(tuple(settings if stage is old else stage for stage in document.pipeline))


def scene_of(
    document: Document, text: str = "", viewpoint: Viewpoint | None = None, step: int | None = None, **more: Any
) -> LessonScene:
    """Without a viewpoint, everything is in view from `step`. `more` is for the other fields of a LessonScene."""
    kept = replace(document, lesson=None, scene=0, has_own_points=False)
    scene = LessonScene(kept, viewpoint or replace(fitted(document), step=step), text, **more)
    possible = possible_controls(document)
    if len(scene.controls) > MOST_CONTROLS or not set(scene.controls) <= set(possible):
        raise InputError(
            f"a scene's controls are at most two of {', '.join(possible) or 'none'}; got {scene.controls!r:.80}"
        )
    if scene.pace not in PACES:
        raise InputError(f"a scene's pace is one of {', '.join(PACES)}; got {scene.pace!r:.40}")
    return scene


def lesson_of(title: str, scenes: Iterable[LessonScene]) -> tuple[Document, Viewpoint]:
    """Open at its first scene, and ready for storage.save."""
    lesson = _checked(Lesson(title, tuple(scenes)))
    return at_scene(lesson, 0), lesson.scenes[0].viewpoint


def stops(scene: LessonScene, timeline: Timeline) -> list[int]:
    """The steps that the scene shows, in order. There is at least one."""
    first, last = (
        timeline.last if step is None else min(step, timeline.last) for step in (scene.viewpoint.step, scene.until)
    )
    if last <= first:
        return [first]
    if scene.pace == "every-step":
        return list(range(first, last + 1))
    return sorted({first, *(timeline.key_steps(first, last) if scene.pace == "key-steps" else ()), last})


def _checked(lesson: Lesson) -> Lesson:
    if not 0 < len(lesson.scenes) <= MOST_SCENES:
        raise InputError(f"a lesson has from 1 to {MOST_SCENES} scenes")
    return lesson


def at_scene(lesson: Lesson, number: int) -> Document:
    """The scene as its author left it. Scenes count from 0."""
    return replace(lesson.scenes[number].document, lesson=lesson, scene=number)


def open_scene(document: Document) -> LessonScene | None:
    return document.lesson.scenes[document.scene] if document.lesson else None


def _on_show(document: Document) -> list[object]:
    components = document.components if document.axes is None else None
    return [
        *(getattr(document, name) for name in _SETTINGS),
        *(document.all_query, document.whole is None),
        components and (components.centre.tolist(), components.vectors.tolist()),
    ]


def show_the_same(one: Document, other: Document) -> bool:
    """Whether they differ in nothing but their lessons."""
    return one.all_data is other.all_data and _on_show(one) == _on_show(other)


def is_another_scene(before: Document, after: Document) -> bool:
    """Whether a change went to another scene's picture. Adding or reordering scenes does not."""
    old, new = open_scene(before), open_scene(after)
    is_other = old is not None and new is not None and old.document is not new.document
    return is_other and before.all_data is not after.all_data


def has_strayed(document: Document) -> bool:
    scene = open_scene(document)
    return scene is not None and not show_the_same(document, scene.document)


def has_other_points(document: Document) -> bool:
    """Whether the open scene's points have given way to others altogether, and not just to another draw."""
    scene, sample = open_scene(document), document.all_data.sample
    if scene is None or document.origin is scene.document.origin:
        return False
    return sample is None or type(sample) is not type(scene.document.all_data.sample)


def with_scenes(document: Document, scenes: Iterable[LessonScene], number: int) -> Document:
    """What is on show stays as it is."""
    lesson = Lesson(document.lesson.title if document.lesson else UNTITLED, tuple(scenes))
    return replace(document, lesson=_checked(lesson), scene=number)


def without_lesson(document: Document) -> Document:
    return replace(document, lesson=None, scene=0)
