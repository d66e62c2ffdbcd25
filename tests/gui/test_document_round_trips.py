"""Generated documents of both format versions, and generated lessons, lose nothing on the way through a file."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from gui.document import storage
from gui.document.formulas import as_plain
from gui.document.lessons import PACES, at_scene, lesson_of, scene_of
from gui.document.viewpoint import Viewpoint
from tests.gui.conftest import document_of
from tests.gui.test_lesson_model import saved
from tests.gui.test_storage import NAMES, VERSION_1

NUMBERS = st.floats(-1e100, 1e100)
PLACES = st.tuples(NUMBERS, NUMBERS)
STEPS = st.none() | st.integers(0, 99)
WORDS = st.text('a1犬$\\_{}<&"', min_size=1, max_size=8)
VIEWPOINTS = st.builds(
    Viewpoint,
    st.sampled_from([(-2.0, 4.0, -1.0, 5.0), (0.25, 0.5, 1e3, 1e4)]),
    st.floats(0.1, 10),
    STEPS,
    st.booleans(),
)


@st.composite
def point_sets(draw):
    rows = draw(st.lists(st.tuples(PLACES, st.sampled_from(NAMES)), min_size=1, max_size=4))
    return document_of(*zip(*rows, strict=True), "knn")


def rows_of(data):
    return data and [[*xy, data.classes[at]] for xy, at in zip(data.points.tolist(), data.labels, strict=True)]


def facts(document):
    data = document.data
    return rows_of(data), rows_of(data.test), data.features, document.styles, document.query, document.pipelines


@settings(max_examples=30)
@given(st.data(), st.permutations(NAMES), st.permutations(range(8)), st.none() | PLACES, VIEWPOINTS, WORDS)
def test_any_version_1_document_opens_whole_and_survives_saving(tmp_path, data, names, styles, query, viewpoint, text):
    rows = st.lists(st.tuples(NUMBERS, NUMBERS, st.integers(0, 7)), min_size=1, max_size=5)
    points, tests = data.draw(rows), data.draw(rows)
    fields = json.loads(VERSION_1) | {
        "lesson": {"title": text, "watch": text, "attempt": ""},
        "classes": [{"name": name, "style": style} for name, style in zip(names, styles, strict=True)],
        "test_classes": names[::-1],
        "sample": None,
        "query": query,
        "viewpoint": vars(viewpoint),
        "points": points,
        "test_points": tests,
    }
    opened = storage.load(json.dumps(fields).encode())
    for document, seen_from in (opened, storage.load(saved(*opened, tmp_path))):
        assert rows_of(document.data) == [[x, y, names[at]] for x, y, at in points]
        assert rows_of(document.data.test) == [[x, y, names[7 - at]] for x, y, at in tests]
        assert (document.styles, document.query, seen_from) == (tuple(styles), query, viewpoint)
        (scene,) = document.lesson.scenes
        assert document.lesson.title == as_plain(scene.text) == text and facts(scene.document) == facts(document)


@st.composite
def scenes(draw, pool):
    """They share points, and test points, in any pattern."""
    document = draw(st.sampled_from(pool)).with_pipeline([f"knn:k={draw(st.integers(1, 9))}"])
    if draw(st.booleans()):
        document = document.with_test(draw(st.sampled_from(pool)).data)
    return scene_of(
        document.with_query(draw(st.none() | PLACES)),
        "\n\n".join(draw(st.lists(WORDS, max_size=2))),
        draw(VIEWPOINTS),
        title=draw(WORDS),
        controls=draw(st.sampled_from([(), ("knn.k",), ("knn.ties", "knn.k")])),
        pace=draw(st.sampled_from(list(PACES))),
        until=draw(STEPS),
    )


@settings(max_examples=30)
@given(st.data(), st.lists(point_sets(), min_size=1, max_size=3), WORDS)
def test_any_lesson_comes_back_scene_by_scene(tmp_path, data, pool, title):
    lesson = lesson_of(title, data.draw(st.lists(scenes(pool), min_size=1, max_size=5)))[0].lesson
    number = data.draw(st.integers(0, len(lesson.scenes) - 1))
    content = saved(document := at_scene(lesson, number), lesson.scenes[number].viewpoint, tmp_path)
    again, viewpoint = storage.load(content)
    assert (again.lesson.title, again.scene, facts(again)) == (title, number, facts(document))
    for old, new in zip(lesson.scenes, again.lesson.scenes, strict=True):
        assert replace(new, document=old.document) == old and facts(new.document) == facts(old.document)
    assert saved(again, viewpoint, tmp_path) == content
