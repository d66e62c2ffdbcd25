"""Voting, bagging, subspaces, pruning and limits."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.data import dataset
from algorithms.data.dataset import Dataset, feature_names
from algorithms.data.samples import parse_sample
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.model import fitting
from algorithms.narration.sketch import Sketch
from algorithms.narration.trees.committee import Committee
from algorithms.story import Story
from algorithms.trees.chance import FOLDS, draws, key_of
from algorithms.work import drain
from tests.algorithms.test_contract import AWKWARD, draw_all
from tests.oracles import FEATURES, cloud

from .helpers import TREES, grown


def ballots_of(model, queries):
    return np.array([model.predictor.members(slice(at, at + 1)).codes(queries) for at in range(model.summary["trees"])])


@pytest.mark.parametrize("stage", ["axis-tree:bootstrap=on", "rotation-tree:seed=1", "annealed-tree:seed=1"])
def test_a_committee_votes_and_growing_it_keeps_its_first_members(stage):
    data, queries = cloud(0, 80), cloud(1, 300)[0]
    model = algorithms.fit(*data, f"{stage},trees=6,member=4")
    ballots = ballots_of(model, queries)
    assert np.array_equal(model.predict(queries), ballots.sum(axis=0) > 3)  # the first class wins a tie
    assert np.array_equal(model.shares(queries)[:, 1], ballots.mean(axis=0))
    assert np.array_equal(ballots[0], algorithms.fit(*data, stage).codes(queries))
    assert len(np.unique(ballots, axis=0)) == 6


@pytest.mark.parametrize("name", TREES)
def test_a_bagged_tree_is_the_tree_of_its_sample(name):
    points, labels = cloud(0, 300)
    shown = algorithms.fit(points, labels, f"{name}:bootstrap=on").predictor.shown
    sample, growth = shown.share.members, shown.growth
    assert len(sample) == 300 and len(set(sample)) / 300 == pytest.approx(1 - 1 / np.e, abs=0.06)
    assert sorted(growth.members(0)) == sample.tolist()
    if name in ("axis-tree", "exact-oblique-tree"):
        assert sorted(growth.size) == sorted(grown(points[sample], labels[sample], name).size)


@pytest.mark.parametrize("name", TREES)
def test_a_tree_ignores_the_features_outside_its_subspace(name):
    (points, labels), queries, seen = cloud(0, 60, features=6), cloud(1, 100, features=6)[0], set()
    for seed in range(8):
        model = algorithms.fit(points, labels, f"{name}:subspace=2,seed={seed}")
        own = model.predictor.shown.share.features
        moved = queries + 50 * ~np.isin(np.arange(6), own)
        assert len(own) == 2 and np.array_equal(model.codes(moved), model.codes(queries))
        assert np.array_equal(model.predict(points), labels)
        seen.add(tuple(own))
    assert len(seen) > 4


@pytest.mark.parametrize("stage", ["axis-tree:trees=4", "axis-tree:trees=4,bootstrap=on"])
def test_how_often_members_disagree(stage):
    data = parse_sample("moons:size=100").dataset()
    model = drain(fitting(data, (algorithms.parse_stage(stage),)))
    ballots = ballots_of(model, data.held_out.points)
    expected = np.mean([(one != other).mean() for one, other in combinations(ballots, 2)])
    timeline = Story(model).timeline()
    assert dict(drain(timeline.full_frame(timeline.last)).counters)["Disagreement"] == f"{expected:.1%}"
    assert (expected > 0) == ("bootstrap" in stage)


def test_the_gallery_has_each_members_own_map():
    model, grid = algorithms.fit(*cloud(0, 60), "rotation-tree:trees=3"), Grid.over((-3, 4, -3, 4), (20, 20))
    gallery = Committee(model.predictor, Sketch(model.predictor.training, Slice.along(model.data), {})).gallery()
    pictures = [drain(regions.paint(grid)).ravel() for *_, regions in gallery.cells]
    assert np.array_equal(pictures, ballots_of(model, grid.points()))


@pytest.mark.parametrize("name", ["gini", "information-gain"])
@pytest.mark.parametrize("features", FEATURES)
def test_pruning_equals_scikit_learns(features, name):
    points, labels = cloud(3, 400, 3, features=features)
    points, stage = points.astype(np.float32), f"axis-tree:energy={name},min_leaf=12"
    peer = DecisionTreeClassifier(
        criterion="gini" if name == "gini" else "entropy", min_samples_leaf=12, random_state=0
    )
    alphas = peer.cost_complexity_pruning_path(points, labels).ccp_alphas
    links = algorithms.fit(points, labels, f"{stage},prune=1").predictor.shown.pruning.links
    assert links.strength_of_cut / 400 == pytest.approx(alphas[1:], abs=1e-12)
    for alpha in (0, *(alphas[1:] + alphas[:-1])[::2] / 2, 1):
        ours, theirs = algorithms.fit(points, labels, f"{stage},prune={alpha}"), peer.set_params(ccp_alpha=alpha)
        theirs.fit(points, labels)
        assert (ours.summary["leaves"], ours.summary["depth"]) == (theirs.get_n_leaves(), theirs.get_depth())
        if features <= 2:  # among many, it chooses between equally good splits at random
            assert ours.shares(points) == pytest.approx(theirs.predict_proba(points))


@given(st.integers(0, 999), st.sampled_from(["axis-tree", "exact-oblique-tree"]))
def test_cross_validation_equals_pruning_each_fold_afresh(seed, name):
    points, labels = cloud(seed, 24)
    points, labels = points[labels.argsort(kind="stable")], np.sort(labels)
    model = algorithms.fit(points, labels, f"{name}:prune=cv,seed={seed}")
    validation = model.predictor.shown.pruning.validation
    folds = np.argsort(np.lexsort([draws(key_of(seed, 0, FOLDS), 24), labels])) % 10

    def errors(alpha):
        fits = (algorithms.fit(points[folds != at], labels[folds != at], f"{name}:prune={alpha}") for at in range(10))
        return sum((each.predict(points[folds == at]) != labels[folds == at]).sum() for at, each in enumerate(fits))

    best = max(
        alpha
        for alpha, wrong in zip(validation.alphas, validation.errors, strict=True)
        if wrong == min(validation.errors)
    )
    assert model.summary["alpha"] == best and errors(best) == min(validation.errors)
    assert model.summary["leaves"] == algorithms.fit(points, labels, f"{name}:prune={best}").summary["leaves"]


@pytest.mark.parametrize("name", TREES)
def test_pruning_by_cross_validation_helps_on_noisy_data(name):
    sample = parse_sample("two-gaussians")
    data, (queries, truth) = sample.draw(300, "training"), sample.draw(5000, "fresh")
    full, pruned = algorithms.fit(*data, name), algorithms.fit(*data, f"{name}:prune=cv")
    assert pruned.summary["leaves"] < full.summary["leaves"] / 2
    assert (pruned.predict(queries) == truth).mean() > (full.predict(queries) == truth).mean() + 0.01


def test_work_that_cannot_fit_is_refused_naming_what_to_lower(monkeypatch):
    with pytest.raises(algorithms.InputError, match="lower trees or subspace"):
        algorithms.fit(*cloud(0, 4, features=1000), "rotation-tree:trees=500")
    with pytest.raises(algorithms.InputError, match="at most 3,000 points"):
        algorithms.fit(*cloud(0, 3001), "exact-oblique-tree")
    monkeypatch.setattr(dataset, "MAX_MEMORY", 1e5)
    with pytest.raises(algorithms.InputError, match="lower trees or max_depth"):
        algorithms.fit(*cloud(0, 500), "axis-tree:trees=50")


@pytest.mark.parametrize(
    ("stage", "size", "features", "pauses"),
    [
        ("axis-tree", 100_000, 50, 8),
        ("rotation-tree", 50_000, 50, 8),
        ("rotation-tree:rotate=node", 20_000, 30, 8),
        ("annealed-tree:moves=5000,chains=1", 50_000, 2, 10),
    ],
)
def test_even_one_large_node_gives_chances_to_cancel(stage, size, features, pauses):
    data = Dataset(*cloud(0, size, features=features), ("A", "B"), feature_names(features))
    stump = algorithms.parse_stage(f"{stage}{',' if ':' in stage else ':'}max_depth=1")
    assert len(list(fitting(data, (stump,)))) >= pauses


@pytest.mark.parametrize("stage", ["axis-tree:prune=cv,trees=2,bootstrap=on", "annealed-tree:prune=cv,moves=5"])
@pytest.mark.parametrize("name", AWKWARD)
def test_cross_validation_on_awkward_data(stage, name):
    points, labels = AWKWARD[name]
    draw_all(algorithms.fit(points, list(labels), stage), (0, 0), most=60)
