"""Writing a lesson. Each edit takes a Document and gives another, so all of them can be undone."""

from dataclasses import replace
from typing import Any

from algorithms.narration.timeline import Timeline

from .lessons import PACES, at_scene, open_scene, possible_controls, scene_of, stops, usual_controls, with_scenes
from .model import Document, LessonScene
from .viewpoint import Viewpoint

MOST_CLICKS = 30
"""A new scene takes the slowest pace that needs no more."""


def _scenes(document: Document) -> list[LessonScene]:
    return list(document.lesson.scenes if document.lesson else ())


def _paced(scene: LessonScene, timeline: Timeline) -> LessonScene:
    """Judged from step 0, where its author may well make it start."""
    whole = replace(scene, viewpoint=replace(scene.viewpoint, step=0), until=None)
    pace = next(pace for pace in PACES if len(stops(replace(whole, pace=pace), timeline)) <= MOST_CLICKS)
    return replace(scene, pace=pace, until=None)


def _controls_like(scene: LessonScene | None, document: Document) -> tuple[str, ...]:
    if scene is None:
        return usual_controls(document)
    kept = tuple(name for name in scene.controls if name in possible_controls(document))
    return kept if kept or not scene.controls else usual_controls(document)


def adding_scene(document: Document, viewpoint: Viewpoint, timeline: Timeline) -> Document:
    """What is on show becomes a scene, after the open one."""
    scenes, place = _scenes(document), document.scene + 1 if document.lesson else 0
    scene = scene_of(document, viewpoint=viewpoint, controls=_controls_like(open_scene(document), document))
    scenes.insert(place, _paced(scene, timeline))
    return replace(with_scenes(document, scenes, place), has_own_points=False)


def updating_scene(document: Document, viewpoint: Viewpoint, timeline: Timeline) -> Document:
    """What is on show replaces the open scene's picture. Its words stay, and so do its steps if they are the same."""
    scenes = _scenes(document)
    old, shown = scenes[document.scene], scene_of(document, viewpoint=viewpoint).document
    new = replace(old, document=shown, viewpoint=viewpoint, controls=_controls_like(old, document))

    def methods(each: Document) -> list[str]:
        return [each.mode, *(stage.name for stage in each.pipeline)]

    scenes[document.scene] = new if methods(shown) == methods(old.document) else _paced(new, timeline)
    return replace(with_scenes(document, scenes, document.scene), has_own_points=False)


def changing_scene(document: Document, **changes: Any) -> Document:
    scenes = _scenes(document)
    scenes[document.scene] = replace(scenes[document.scene], **changes)
    return with_scenes(document, scenes, document.scene)


def retitled(document: Document, title: str) -> Document:
    return replace(document, lesson=document.lesson and replace(document.lesson, title=title))


def moving_scene(document: Document, origin: int, place: int) -> Document:
    scenes = _scenes(document)
    order = list(range(len(scenes)))
    order.insert(place, order.pop(origin))
    return with_scenes(document, [scenes[number] for number in order], order.index(document.scene))


def removing_lesson(document: Document) -> Document:
    """What is on show stays. No scene holds its points any more, so they are the user's own unless a sample does."""
    is_own = document.all_data.sample is None or len(document.edited_rows) > 0
    return replace(document, lesson=None, scene=0, has_own_points=is_own)


def deleting_scene(document: Document) -> Document:
    """The next one opens, or else the one before."""
    scenes = _scenes(document)
    del scenes[document.scene]
    lesson = with_scenes(document, scenes, 0).lesson if scenes else None
    return at_scene(lesson, min(document.scene, len(scenes) - 1)) if lesson else removing_lesson(document)
