import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import InputError
from algorithms.work import drain
from gui.document import storage
from gui.document.atomic import replacing
from gui.document.outcome import work_out
from gui.document.viewpoint import Viewpoint, fitted
from tests.gui.conftest import document_of

VERSION_1 = (Path(__file__).parents[1] / "files" / "version-1.boundarylab").read_bytes()
NAMES = ["cat", "01", "1", "NA", "<b>&", "$1_$2", "_x", "犬"]
JSON = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=4)),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["name", "style", "title"]), inner),
    max_leaves=6,
)


def test_a_version_1_document_opens_whole():
    document, viewpoint = storage.load(VERSION_1)
    data = document.data
    assert (data.classes, document.styles, data.features) == (("cat", "犬", "=1+1"), (0, 1, 7), ("length", "mass"))
    assert data.points.tolist() == [[0, 0], [0.1, 1e-7], [2, 1], [3, 1.5], [-1, 4], [2.5, 2]]
    assert data.labels.tolist() == [0, 0, 1, 1, 2, 1]
    assert (data.test.classes, data.test.points.tolist(), data.test.labels.tolist()) == (("犬",), [[2, 2]], [0])
    assert data.sample.spec(brief=True) == "two-gaussians:size=6,seed=3"
    assert [[stage.spec(brief=True) for stage in pipeline] for pipeline in document.pipelines] == [
        ["edit-wilson:k=1", "knn:k=2,ties=random,seed=5"],
        ["annealed-tree:seed=9,trees=3"],
    ]
    assert (document.active, document.query, document.mode) == (1, (1, 0.5), "compare")
    assert document.standardise and document.shade_disagreement and document.lesson.attempt == "move the star."
    assert (document.views["bayes"].ties, document.views["rotation"].dimensions) == ("random", 5)
    assert viewpoint == Viewpoint((-2, 4, -1, 5), 1.25, 3, numbered=True)


@given(st.lists(st.floats(-1e100, 1e100), min_size=16, max_size=16))
def test_points_and_names_come_back_exactly(tmp_path, numbers):
    document, path = document_of(numbers, NAMES, "condense-hart"), tmp_path / "work.boundarylab"
    drain(storage.save(document, fitted(document), path))
    again, viewpoint = storage.load(path.read_bytes())
    assert np.array_equal(again.data.points, document.data.points) and list(again.data.classes) == NAMES
    assert (again.pipelines, viewpoint) == (document.pipelines, fitted(document))


def test_an_empty_document_comes_back(tmp_path):
    document, path = document_of([(0, 0)], "A").cleared(), tmp_path / "empty.boundarylab"
    drain(storage.save(document, fitted(document), path))
    assert storage.load(path.read_bytes())[0].data.points.shape == (0, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1[:-40], "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"a": 1}', "not a Boundary Lab document"),
        (VERSION_1.replace(b'"version": 1', b'"version": 3'), "newer Boundary Lab"),
        (VERSION_1.replace(b"[2.5, 2.0, 1]", b"[2.5, NaN, 1]"), "'points'"),
        (VERSION_1.replace(b"[2.5, 2.0, 1]", b"[2.5, 2.0, 3]"), "'points'"),
        (VERSION_1.replace(b"edit-wilson", b"edit-nelson"), "unknown stage"),
    ],
    ids=range(7),
)
def test_damaged_and_newer_documents_are_named_as_such(content, message):
    with pytest.raises(InputError, match=message):
        storage.load(content)


@given(st.data())
def test_any_damage_gives_a_working_document_or_one_clear_line(data):
    fields = holder = json.loads(VERSION_1)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or not data.draw(st.booleans()):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    try:
        document, _ = storage.load(json.dumps(fields).encode())
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert drain(work_out(replace(document, mode="steps"))).run.model is not None


def test_a_failed_write_leaves_the_good_file(tmp_path):
    (path := tmp_path / "figure.png").write_text("good")
    path.chmod(0o640)
    with pytest.raises(InputError, match="No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "good" and list(tmp_path.iterdir()) == [path]
    with replacing(path) as draft:
        draft.write_text("better")
    assert path.read_text() == "better" and path.stat().st_mode & 0o777 == 0o640
