import json
from dataclasses import replace
from itertools import chain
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
from gui.document.overlays import Overlays
from gui.document.viewpoint import Viewpoint, fitted
from tests.gui.conftest import document_of

FILES = Path(__file__).parents[1] / "files"
VERSION_1, VERSION_2 = ((FILES / f"version-{number}.boundarylab").read_bytes() for number in (1, 2))
ONLY_TWO = b'{"features": [2, 0], "only": true}'
PRINCIPAL = VERSION_2.replace(ONLY_TWO, b'{"centre": [1, 2, 1], "components": [[0.6, 0.8, 0], [0, 0, 1]]}')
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
    assert document.standardise and document.shade_disagreement
    (scene,) = document.lesson.scenes
    assert scene.text.endswith("\n\nTry this: move the star.") and scene.viewpoint == viewpoint
    assert scene.document.data is data and scene.document.pipelines == document.pipelines
    assert (document.views["bayes"].ties, document.views["rotation"].dimensions) == ("random", 5)
    assert viewpoint == Viewpoint((-2, 4, -1, 5), 1.25, 3, numbered=True)


@pytest.mark.parametrize("mode", ["steps", "compare", "bayes", "rotation"])
def test_what_the_first_release_saved_opens_and_is_saved_again_whole(mode, tmp_path):
    content = (FILES / f"version-1-{mode}.boundarylab").read_bytes()
    document, viewpoint = storage.load(content)
    assert (document.axes, document.overlays) == ((0, 1), Overlays()) and not drain(work_out(document)).run.refusal
    drain(storage.save(document, viewpoint, path := tmp_path / "again.boundarylab"))
    old, new = json.loads(content), json.loads(path.read_bytes())
    assert (old.pop("version"), new["version"], new["mode"]) == (1, 2, mode)

    def settings(fields):
        specs = [fields.pop("sample"), *fields.pop("views"), *chain(*fields.pop("pipelines"))]
        return {(spec.partition(":")[0], setting) for spec in specs for setting in spec.partition(":")[2].split(",")}

    assert settings(old) <= settings(new) and old.items() <= new.items()


def test_a_version_2_document_opens_whole():
    document, viewpoint = storage.load(VERSION_2)
    assert (document.data.features, document.query, document.all_query) == (("mass", "length"), (2, 1), (1, 0.5, 2))
    assert document.all_data.points.tolist() == [[0, 1, 0], [0.1, 2, 1e-7], [2, 3, 1], [3, 5, 4.5]]
    assert (document.data.test.points.tolist(), document.all_data.test.points.tolist()) == ([[3, 2]], [[2, 7, 3]])
    assert document.overlays == Overlays(shares=True, voronoi=True, mistakes=False, grid=True, snap=True)
    assert viewpoint == Viewpoint((-1, 5, -2, 4), None, 2)
    assert storage.load(PRINCIPAL)[0].components.vectors.tolist() == [[0.6, 0.8, 0], [0, 0, 1]]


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
        (VERSION_2.replace(b'"version": 2', b'"version": 1'), "'axes'"),
        (VERSION_2.replace(b"[2, 0]", b"[2, 3]"), "two different features"),
        (VERSION_2.replace(b"[1.0, 0.5, 2.0]", b"[1.0, 0.5]"), "'query'"),
        (VERSION_2.replace(b'"grid": true', b'"grid": 1'), "'grid'"),
        (PRINCIPAL.replace(b"0.6", b"0.7"), "'components'"),
    ],
    ids=range(12),
)
def test_damaged_and_newer_documents_are_named_as_such(content, message):
    with pytest.raises(InputError, match=message):
        storage.load(content)


@given(st.data())
def test_any_damage_gives_a_working_document_or_one_clear_line(data):
    fields = holder = json.loads(data.draw(st.sampled_from([VERSION_1, VERSION_2, PRINCIPAL])))
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key]) or not data.draw(st.booleans()):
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
