from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.geometry import Grid
from algorithms.work import drain
from gui.document import history, storage
from gui.document.history import History
from gui.document.model import Document
from gui.document.sources import sample_data
from gui.document.viewpoint import fitted, widened
from tests.gui.conftest import document_of


def moons(size=200):
    return Document.of(sample_data(f"moons:size={size}"))


def reopened(document, folder):
    drain(storage.save(document, fitted(document), path := folder / "work.boundarylab"))
    return storage.load(path.read_bytes())


def test_other_points_are_not_scored_against_the_sample():
    pets = document_of([(at, at % 7) for at in range(60)], ["cat", "dog"] * 30).data
    for document in (moons().erasing(np.arange(199)), moons()):
        assert document.merging(pets).data.held_out is None


@pytest.mark.parametrize(("size", "allowed"), [(200, 20), (30, 5), (4, 2)])
@pytest.mark.parametrize(
    "edit",
    [
        lambda old, _: old.adding((9, 9), 0),
        lambda old, at: old.changing(at, (9, 9)),
        lambda old, at: old.changing(at, label=1 - old.data.labels[at]),
        lambda old, _: old.erasing(np.array([0])),
    ],
    ids=["add", "move", "relabel", "erase"],
)
def test_the_sample_lasts_through_a_few_edits_even_if_saved_between_them(size, allowed, edit, tmp_path):
    document = moons(size)
    for at in range(allowed):
        document = reopened(edit(document, at), tmp_path)[0]
    assert document.data.held_out.name == "fresh points"
    assert edit(document, allowed).data.sample is None


@given(st.lists(st.tuples(st.sampled_from(["add", "move", "erase"]), st.integers(0, 5)), max_size=15))
def test_the_edited_rows_are_those_that_the_sample_did_not_draw(edits):
    document = moons()
    for kind, row in edits:
        if kind == "erase":
            document = document.erasing(np.array([row, row]))
        else:
            document = document.adding((9, 9), 0) if kind == "add" else document.changing(row, (9, 9))
    assert document.edited_rows.tolist() == np.flatnonzero(document.data.points[:, 0] == 9).tolist()


def test_dragging_one_point_about_is_one_edit():
    document = moons()
    for x in range(100):
        document = document.changing(7, (x, 0))
    assert document.data.sample is not None


def test_a_saved_sample_that_no_longer_fits_is_dropped_on_opening(tmp_path):
    document = document_of([(0, 0), (1, 1)], "AB")
    document = replace(document, data=replace(document.data, sample=moons().data.sample))
    assert reopened(document, tmp_path)[0].data.sample is None


def test_renaming_never_merges_test_classes():
    test = document_of([(0, 0), (1, 1), (2, 2)], "abz").data
    document = document_of([(0, 0), (1, 1)], "ab").with_test(test)
    assert document.renaming(0, "z").data.held_out.labels.tolist() == [2, 1, 0]
    assert document.renaming(0, "z").renaming(0, "a").data.test.classes == ("a", "b", "z")
    assert document.renaming(0, "c").data.test.classes == ("c", "b", "z")


@pytest.mark.parametrize("x", [1e-300, 1e-60, 1, 1e70, 3e99])
@pytest.mark.parametrize("y", [1e-300, 1e-60, 1, 3e99])
@pytest.mark.parametrize("shape", [[(1, 1), (2, 3), (3, 2)], [(1, 1), (1, 2), (1, 3)], [(1, 1), (2, 1), (3, 1)]])
def test_any_scales_can_be_standardised_drawn_and_reopened(x, y, shape, tmp_path):
    document = replace(document_of(np.multiply(shape, (x, y)), "ABA"), standardise=True)
    again, viewpoint = reopened(document, tmp_path)
    assert viewpoint == fitted(document) and np.array_equal(again.data.points, document.data.points)
    Grid.over(widened(viewpoint.extent, viewpoint.aspect, 0.7) if viewpoint.aspect else viewpoint.extent, (4, 4))


def undone(edits):
    documents = [edits.document]
    while edits.can_undo:
        edits.undo()
        documents.append(edits.document)
    return documents


def test_undo_keeps_within_its_memory_budget():
    edits = History(moons(199_000))
    for _ in range(40):
        edits.push(edits.document.adding((0, 0), 0), "add")
    kept = undone(edits)
    held = sum(each.data.points.nbytes + each.data.labels.nbytes for each in kept)
    assert 0.9 * history.MOST_BYTES < held <= history.MOST_BYTES
    assert [len(each.data) for each in kept] == list(range(199_040, 199_040 - len(kept), -1))


def test_settings_cost_undo_no_memory_and_the_last_edit_can_always_be_undone(monkeypatch):
    edits = History(first := moons())
    monkeypatch.setattr(history, "MOST_BYTES", first.data.points.nbytes + first.data.labels.nbytes)
    for x in range(200):
        edits.push(edits.document.with_query((x, 0)), "query")
    assert len(undone(edits)) == history.MOST_EDITS + 1
    edits.push(edits.document.adding((0, 0), 0), "add")
    assert [len(each.data) for each in undone(edits)] == [201, 200]
