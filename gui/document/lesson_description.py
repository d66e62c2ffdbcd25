"""A document's `lesson` as JSON, and back. Each scene is described as a document is, but points are written once."""

from dataclasses import replace

import numpy as np

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError

from .description import describe, read
from .fields import Fields, field, optional, require, texts
from .formulas import escaped
from .lessons import MOST_SCENES, scene_of, usual_controls
from .model import Document, Lesson, LessonScene
from .viewpoint import Viewpoint

POINT_KEYS = ("points", "test_points")


def _are_equal(one: Dataset, other: Dataset | None) -> bool:
    if other is None or one is other:
        return one is other
    return np.array_equal(one.labels, other.labels) and np.array_equal(one.points, other.points)


def describe_with_lesson(document: Document, viewpoint: Viewpoint) -> Fields:
    whole = describe(document, viewpoint)
    if document.lesson is None:
        return {"lesson": None} | whole
    parts, scenes = [whole], []
    for scene in document.lesson.scenes:
        part = describe(scene.document, scene.viewpoint)
        words = {key: getattr(scene, key) for key in ("title", "text", "controls", "pace", "until")}
        scenes.append(words | part | _references(part, parts))
        parts.append(part)
    return whole | {"lesson": {"title": document.lesson.title, "open": document.scene + 1, "scenes": scenes}}


def _references(part: Fields, earlier: list[Fields]) -> Fields:
    """To the same points in the document itself, which is 0, or in an earlier scene. The very same set comes first."""
    found: Fields = {}
    for key in POINT_KEYS:
        if (data := part[key]) is not None:
            equal = [number for number, each in enumerate(earlier) if _are_equal(data, each[key])]
            if equal:
                found[key] = {"as_in": next((number for number in equal if earlier[number][key] is data), equal[0])}
    return found


def read_with_lesson(fields: Fields) -> tuple[Document, Viewpoint]:
    document, viewpoint = read(fields)
    if (lesson := optional(fields, "lesson", dict)) is None:
        return document, viewpoint
    if "scenes" not in lesson:  # the short form, which version 1 had: the document is its only scene
        watch, attempt = _text(lesson, "watch"), _text(lesson, "attempt")
        text = escaped(watch + (attempt and f"\n\nTry this: {attempt}"))
        scenes = [scene_of(document, text, viewpoint, controls=usual_controls(document))]
    else:
        scenes = _scenes(field(lesson, "scenes", list), document)
    number = field({"open": 1} | lesson, "open", int) - 1
    require(0 <= number < len(scenes), "open")
    is_own = document.has_own_points and all(scene.document.all_data is not document.all_data for scene in scenes)
    whole, origin = Lesson(_text(lesson, "title"), tuple(scenes)), scenes[number].document.origin
    return replace(document, lesson=whole, scene=number, has_own_points=is_own, origin=origin), viewpoint


def _text(fields: Fields, key: str) -> str:
    return texts([fields.get(key)], key)[0]


def _scenes(parts: list[Fields], document: Document) -> list[LessonScene]:
    require(0 < len(parts) <= MOST_SCENES and all(isinstance(part, dict) for part in parts), "scenes")
    scenes: list[LessonScene] = []
    for number, part in enumerate(parts, start=1):
        try:
            scenes.append(_scene(part, [document, *(scene.document for scene in scenes)]))
        except InputError as error:
            raise InputError(f"scene {number}: {error}") from None
    return scenes


def _scene(part: Fields, earlier: list[Document]) -> LessonScene:
    part, origin = {"title": "", "text": "", "controls": [], "pace": LessonScene.pace} | part, object()
    for key in POINT_KEYS:
        if isinstance(part.get(key), dict):
            number = field(part[key], "as_in", int)
            require(0 <= number < len(earlier), "as_in")
            data = earlier[number].all_data
            part[key], origin = (data, earlier[number].origin) if key == "points" else (data.test, origin)
            require(part[key] is not None, key)
    document, viewpoint = read(part)
    until = optional(part, "until", int)
    require(until is None or until >= 0, "until")
    words: Fields = {key: _text(part, key) for key in ("title", "pace")}
    controls = texts(part["controls"], "controls")
    document = replace(document, origin=origin)
    return scene_of(document, _text(part, "text"), viewpoint, controls=controls, until=until, **words)
