"""Documents with any number of features: the first plane, setting features aside, and the file."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from algorithms import InputError
from algorithms.data.dataset import Dataset, feature_names
from algorithms.work import drain
from gui.document import storage
from gui.document.model import Document
from gui.document.overlays import Overlays
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted

SWITCHES = st.builds(Overlays, **dict.fromkeys(["regions", "shares", "voronoi", "grid", "snap"], st.booleans()))


def table(points, labels):
    return Dataset(np.array(points, float), np.array(labels, np.intp), ("A", "B"), feature_names(len(points[0])))


def reopened(document, folder):
    drain(storage.save(document, fitted(document), path := folder / "work.boundarylab"))
    again, viewpoint = storage.load(path.read_bytes())
    assert viewpoint == fitted(document)
    return again


@pytest.mark.parametrize("features", [6, 1000])
def test_it_opens_on_the_features_that_part_the_classes(features):
    rng, labels = np.random.default_rng(0), np.arange(600) % 2
    points = rng.normal(size=(600, features))
    points[:, 5] += 2.5 * labels
    points[:, 3] *= 1 + 4 * labels
    assert Document.of(table(points, labels)).axes == (3, 5)


def test_it_finds_a_pair_that_only_works_together():
    points = np.random.default_rng(0).normal(size=(300, 9))
    assert Document.of(table(points, points[:, 2] * points[:, 7] > 0)).axes == (2, 7)


def test_it_opens_on_the_principal_components_when_no_pair_will_do():
    labels = np.arange(300) % 2
    points = np.random.default_rng(0).normal(size=(300, 40)) + 0.6 * labels[:, None]
    document = Document.of(table(points, labels))
    centred = points - points.mean(axis=0)
    assert document.axes is None
    assert np.allclose(np.abs(document.places), np.abs(centred @ np.linalg.svd(centred)[2][:2].T))


def test_choosing_the_plane_imports_nothing_slow():
    code = (
        "import sys; from gui.document.sources import Document, sample_data; Document.of(sample_data('wine')).plane;"
        "assert not {'numba', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_edits_to_two_features_keep_the_others(tmp_path):
    document = Document.of(table([(1, 2, 3), (4, 5, 6), (7, 8, 9)], [0, 1, 1])).with_query((0, -1, 0))
    document = document.with_axes((2, 0)).narrowed().with_test(table([(10, 20, 30)], [1]))
    assert document.data.points.tolist() == [[3, 1], [6, 4], [9, 7]] and document.data.test.points.tolist() == [
        [30, 10]
    ]
    document = document.adding((11, 12), 0).changing(0, (13, 14)).erasing(np.array([1])).renaming(1, "C")
    document = reopened(document.with_query((15, 16)), tmp_path)
    assert document.data.features == ("x3", "x1") and document.query == (15, 16)
    whole = document.widened()
    assert whole.data.points.tolist() == [[14, 2, 13], [7, 8, 9], [12, -1, 11]] and whole.query == (16, -1, 15)
    assert whole.data.test.points.tolist() == [[10, 20, 30]] and whole.data.test.classes == ("A", "C")


def test_a_samples_first_two_features_are_the_two_feature_sample():
    document = Document.of(sample_data("ripley:features=5"))
    narrow, flat = document.narrowed().data, sample_data("ripley")
    assert narrow.sample == flat.sample and np.array_equal(narrow.points, flat.points)
    other = document.with_axes((0, 3)).narrowed()
    assert other.data.held_out is None and other.adding((0, 0), 0).widened().data.sample == document.data.sample


def test_points_with_other_features_are_refused():
    document, flat = Document.of(sample_data("iris-all")), sample_data("moons")
    for change in (document.with_test, document.merging, document.narrowed().with_test):
        with pytest.raises(InputError, match="have 2 features, and the data has 4"):
            change(flat)


def test_the_query_follows_a_sample_to_more_features():
    document = Document.of(sample_data("moons")).with_query((0.5, 0.25))
    more = document.resampled(replace(document.data.sample, features=4))
    assert more.query[:2] == (0.5, 0.25) and len(more.query) == 4
    assert more.resampled(replace(document.data.sample, features=1)).query == (0.5,)


@given(st.data(), st.integers(1, 6), st.booleans(), SWITCHES)
def test_any_document_comes_back_with_the_same_plane(tmp_path, data, features, standardise, overlays):
    values = data.draw(arrays(float, (8, features), elements=st.floats(-1e100, 1e100)))
    document = Document.of(table(values[:5], [0, 1, 0, 1, 1]), standardise).with_test(table(values[5:7], [1, 0]))
    document = replace(document.with_query(data.draw(st.sampled_from([None, values[7]]))), overlays=overlays)
    if features > 2:
        document = document.with_axes(data.draw(st.sampled_from([None, (0, 1), (2, 0)]))).erasing(np.array([0]))
        document = document.narrowed() if document.axes and data.draw(st.booleans()) else document
    again = reopened(document, tmp_path)
    assert (again.plane, again.query, again.all_query) == (document.plane, document.query, document.all_query)
    assert again.overlays == overlays and np.array_equal(again.all_data.test.points, values[5:7])
    assert np.array_equal(again.all_data.points, document.all_data.points)


def test_descriptions_can_be_nested():
    data = table([(1, 2, 3)], [1])
    text = drain(storage._text({"parts": [{"name": "a", "points": data}, {"points": None}]}))
    assert json.loads(text) == {"parts": [{"name": "a", "points": [[1, 2, 3, 1]]}, {"points": None}]}
