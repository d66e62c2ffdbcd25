import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks

import algorithms
from algorithms.data.samples import TwoGaussians
from algorithms.story import Story
from tests import oracles
from tests.oracles import FEATURES, cloud, clouds


def kept(data, stage):
    return algorithms.fit(*data, stage).kept.tolist()


@given(clouds(least=2, features=FEATURES), st.integers(1, 5), st.sampled_from(["once", "repeated", "all-k"]))
def test_wilson_follows_the_definition(data, k, variant):
    alive = list(range(len(data[0])))
    while len(after := oracles.wilson(*data, range(1, k + 1) if variant == "all-k" else [k], alive)) > k:
        alive, before = after, alive
        if variant != "repeated" or alive == before:
            break
    assert kept(data, f"edit-wilson:k={k},variant={variant}") == alive


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_imbalanced_learn_under_its_textbook_settings(seed):
    data = cloud(seed, 400)
    for stage, peer in (
        ("edit-wilson", EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")),
        ("edit-tomek", TomekLinks(sampling_strategy="all")),
    ):
        peer.fit_resample(*data)
        assert kept(data, stage) == sorted(peer.sample_indices_)


def test_a_point_is_left_out_by_row_and_not_by_distance():
    assert kept(([(0, 0), (0, 0), (5, 0), (6, 0), (5, 5), (6, 5)], "ABAABB"), "edit-wilson:k=1") == [2, 3, 4, 5]


@pytest.mark.parametrize("features", FEATURES)
def test_holdout_keeps_the_second_half_that_the_first_gets_right(features):
    points, labels = cloud(0, 101, features=features)
    shuffled = np.random.default_rng(0).permutation(101).tolist()
    second, first = sorted(shuffled[:51]), shuffled[51:]
    assert kept((points, labels), "edit-holdout") == [
        row for row in second if oracles.nearest_label(points, labels, points[row], first) == labels[row]
    ]


@given(clouds(most=70, least=15, features=FEATURES), st.integers(0, 9))
def test_multiedit_follows_the_definition(data, seed):
    (points, labels), rng, alive, quiet = data, np.random.default_rng(seed), list(range(len(data[0]))), 0
    while quiet < 5 and len(alive) >= 15:
        first, second, third = (part.tolist() for part in np.array_split(rng.permutation(alive), 3))
        after = sorted(
            row
            for tested, voters in ((first, second), (second, third), (third, first))
            for row in tested
            if oracles.nearest_label(points, labels, points[row], voters) == labels[row]
        )
        if len(after) < 2:
            break
        alive, quiet = after, quiet + 1 if after == alive else 0
    assert kept(data, f"edit-multiedit:seed={seed}") == alive


def test_an_editors_record_does_not_grow_with_k_or_the_passes():
    (reduction,) = algorithms.fit(*cloud(0, 3000), "edit-multiedit:k=9").reductions
    assert len(reduction.record.passes) > 10 and len(pickle.dumps(reduction.record)) < 3000 * 20


def test_multiedit_ends_with_five_passes_that_delete_nothing():
    timeline = Story(algorithms.fit(*cloud(0, 300), "edit-multiedit")).timeline()
    endings = [phase.draw(phase.count - 1).caption for phase in timeline.phases[1:-2]]
    assert ["deletes 0 marked" in caption for caption in endings[-6:]] == [False] + [True] * 5


@pytest.mark.parametrize(
    ("stage", "share", "error"),
    [
        ("edit-holdout", 0.39, 0.186),
        ("edit-holdout:rounds=3", 0.09, 0.169),
        ("edit-multiedit", 0.68, 0.164),
        ("edit-wilson", 0.81, 0.177),
        ("edit-wilson:variant=repeated", 0.79, 0.170),
        ("edit-wilson:variant=all-k", 0.74, 0.175),
        ("edit-tomek", 0.87, 0.208),
        ("condense-hart", 0.38, 0.246),
        ("condense-voronoi", 0.55, 0.228),
        ("condense-voronoi:graph=gabriel", 0.46, 0.235),
    ],
)
def test_reference_figures_on_two_gaussians(stage, share, error):
    results = []
    for seed in range(10):
        sample = TwoGaussians(seed=seed)
        model, (queries, truth) = algorithms.fit(*sample.draw(1000, "training"), stage), sample.draw(4000, "fresh")
        results.append((len(model.kept) / 1000, (model.codes(queries) != truth).mean()))
    assert np.mean(results, axis=0)[0] == pytest.approx(share, abs=0.025)
    assert np.mean(results, axis=0)[1] == pytest.approx(error, abs=0.01)


def test_it_says_when_a_pass_erases_a_class_or_cannot_go_on():
    erasing = algorithms.fit([(x, 0) for x in range(9)], "AAAABAAAA", "edit-wilson")
    assert erasing.summary["notes"] == ["Wilson editing: pass 1 erased class B."]
    refusing = algorithms.fit([(x, 0) for x in range(6)], "ABABAB", "edit-wilson:k=1")
    assert len(refusing.kept) == 6 and "would leave 0 points" in refusing.summary["notes"][0]
