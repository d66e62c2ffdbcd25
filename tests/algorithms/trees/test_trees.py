"""The grown trees against oracles."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.data.samples import Bands, Checkerboard
from algorithms.trees.energy import ENERGIES, rules_for, split_energy
from algorithms.trees.sorting import room_to_sort, sort_by
from algorithms.work import drain
from tests.oracles import FEATURES, best_line_energy, cloud, clouds

from .helpers import TREES, energy, grown, sides_of, typed

RELEASED = [
    ("axis-tree", None, 43, 12, 1155179869),
    ("axis-tree", 3, 51, 10, 3770852813),
    ("axis-tree:energy=information-gain,min_leaf=3", 3, 24, 7, 3652028608),
    ("axis-tree:energy=twoing", None, 43, 13, 735547139),
    ("axis-tree:energy=max-minority,max_depth=5", None, 32, 5, 717795475),
    ("axis-tree:energy=sum-minority", 3, 65, 12, 1674217894),
    ("rotation-tree", None, 39, 9, 1638867073),
    ("rotation-tree:seed=7", 3, 48, 15, 4072874157),
    ("rotation-tree:angle=30", None, 44, 10, 1307887080),
    ("rotation-tree:angle=-90", 3, 51, 10, 3770852813),
    ("rotation-tree:rotate=node,seed=2", None, 37, 14, 3279386805),
    ("rotation-tree:trees=9,angle=10,seed=1", None, 398, 15, 1911684318),
    ("rotation-tree:trees=4,rotate=node", 3, 174, 13, 2226042045),
    ("exact-oblique-tree", None, 28, 12, 3775219022),
    ("exact-oblique-tree:energy=information-gain,min_leaf=4", None, 17, 7, 318360234),
]
"""Stage, grid, and the leaves, depth and checksum of the map that the first release gave."""


@pytest.mark.parametrize(("stage", "grid", "leaves", "depth", "checksum"), RELEASED)
def test_saved_documents_keep_their_trees(stage, grid, leaves, depth, checksum):
    model = algorithms.fit(*cloud(5, 120, 3, grid), stage)
    picture = model.decision_map(tuple(np.array([-3.01, 5.02, -3.03, 4.07]) * (grid or 1)), (61, 53))
    assert (model.summary["leaves"], model.summary["depth"], zlib.crc32(picture.tobytes())) == (leaves, depth, checksum)


def test_the_five_energies():
    left, right = np.array([4, 1]), np.array([2, 3])
    found = [split_energy(rules_for(name, 10), left, right) for name in ENERGIES]
    assert found == pytest.approx([4, 8.4644, 3, 2, 4], abs=1e-4)
    assert split_energy(rules_for("gini", 10), left, 0 * right) == np.inf
    assert split_energy(rules_for("gini", 10, min_leaf=6), left, right) == np.inf


@given(clouds(most=25, features=FEATURES), st.sampled_from(ENERGIES), st.integers(1, 3))
def test_an_axis_split_is_the_first_best_of_all_cuts(data, name, min_leaf):
    points, labels = data
    growth = grown(points, labels, f"axis-tree:energy={name},min_leaf={min_leaf}")
    for node in range(len(growth.parent)):
        members, cuts = np.sort(growth.members(node)), []
        for feature, column in enumerate(points[members].T):
            for value in np.unique(column)[:-1]:
                left, right = members[column <= value], members[column > value]
                if min(len(left), len(right)) >= min_leaf:
                    cuts.append((round(energy(name, labels[left], labels[right]), 9), feature, value, left.tolist()))
        if cuts and len(set(labels[members])) > 1:
            assert (growth.tree.direction[node], sorted(sides_of(growth, node)[0])) == min(cuts)[1::2]
        else:
            assert not growth.tree.left[node]


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("settings", ["matrix=uniform", "matrix=two-vectors", "angle=25"])
def test_a_rotation_tree_is_an_ordinary_tree_on_rotated_z_scores(features, settings):
    points, labels = cloud(0, 120, 3, features=features)
    model = algorithms.fit(points * np.arange(1, features + 1) + 7, labels, f"rotation-tree:{settings}")
    growth, training = model.predictor.shown.growth, model.predictor.training
    matrix = drain(drain(model.classifier.prepared(training)).rotated(model.predictor.shown.share))[0].matrix
    assert matrix @ matrix.T == pytest.approx(np.eye(features)) and np.linalg.det(matrix) == pytest.approx(1)
    turned = (points - points.mean(axis=0)) / points.std(axis=0) @ matrix.T
    for node in np.flatnonzero(growth.tree.left):
        own, truth = turned[growth.members(node)], labels[growth.members(node)]
        left = DecisionTreeClassifier(max_depth=1).fit(own, truth).apply(own) == 1
        ours = energy("gini", *(labels[side] for side in sides_of(growth, node)))
        assert ours == pytest.approx(energy("gini", truth[left], truth[~left]))


@pytest.mark.parametrize(("matrix", "moments"), [("uniform", (0, 1)), ("two-vectors", (0, 3.6))])
def test_the_trees_matrices_are_spread_as_their_construction_is(matrix, moments):
    model = algorithms.fit(*cloud(0, 3, features=4), f"rotation-tree:matrix={matrix}")
    stage, training = model.classifier, model.predictor.training
    grower = drain(stage.prepared(training))
    traces = np.array([drain(grower.rotated(stage.share(training, at)))[0].matrix.trace() for at in range(3000)])
    assert (traces.mean(), (traces**2).mean()) == pytest.approx(moments, abs=0.1, rel=0.06)


def test_for_two_features_both_matrices_are_the_same():
    data, queries = cloud(0, 80), cloud(1, 300)[0]
    uniform, biased = (algorithms.fit(*data, f"rotation-tree:matrix={each}") for each in ("uniform", "two-vectors"))
    assert np.array_equal(uniform.codes(queries), biased.codes(queries))


def test_one_rotation_a_tree_gives_two_directions_and_one_a_node_many():
    def directions(stage):
        tree = grown(*cloud(0, 200), stage).tree
        return len(np.unique(tree.normal(np.flatnonzero(tree.left)), axis=0))

    assert directions("rotation-tree") == 2 and directions("rotation-tree:rotate=node") > 20


@given(st.integers(0, 10**6), st.integers(4, 16), st.sampled_from([(1, 0), (0.1, 0), (0.1, 1e6), (np.pi, 0)]))
def test_the_exact_split_equals_brute_force_and_annealing_never_beats_it(seed, count, distortion):
    points, labels = cloud(seed, count, 3, grid=1.5)
    best, moved = best_line_energy(points.astype(int), labels), points * distortion[0] + distortion[1]
    exact, annealed = (
        energy("gini", *(labels[side] for side in sides_of(grown(moved, labels, f"{name}:max_depth=1"), 0)))
        for name in ("exact-oblique-tree", "annealed-tree")
    )
    assert exact == pytest.approx(best) and annealed >= best - 1e-9


def test_the_exact_tree_breaks_ties_by_a_rule_and_not_by_rounding():
    grid = np.array([(x, y) for x in range(12) for y in range(12)], float)
    labels, queries = (grid // 3).sum(axis=1).astype(int) % 2, np.random.default_rng(0).uniform(0, 11, (2000, 2))
    expected = algorithms.fit(grid, labels, "exact-oblique-tree").predict(queries)
    order = np.r_[0, np.random.default_rng(1).permutation(143) + 1]
    for scale in ((1, 1), (np.pi, 1 / 3), (7, np.e)):  # each is rounded in its own way
        model = algorithms.fit(grid[order] * scale, labels[order], "exact-oblique-tree")
        assert np.array_equal(model.predict(queries * scale), expected)


@given(
    clouds(most=40, features=FEATURES),
    st.sampled_from([*TREES, "rotation-tree:rotate=node"]),
    st.sampled_from(ENERGIES),
)
def test_an_unlimited_tree_gets_every_point_that_can_be_got(data, stage, name):
    points, labels = data[0][:, :2] if stage == "exact-oblique-tree" else data[0], data[1]
    site = np.unique(points + 0.0, axis=0, return_inverse=True)[1].ravel()
    possible = sum(np.bincount(labels[site == each]).max() for each in set(site))
    model = algorithms.fit(points, labels, f"{stage}{',' if ':' in stage else ':'}energy={name}")
    assert (model.predict(points) == labels).sum() == possible
    growth, leaves = model.predictor.shown.growth, model.predictor.leaves_at(points)[0]
    assert all(sorted(growth.members(leaf)) == np.flatnonzero(leaves == leaf).tolist() for leaf in set(leaves))


@pytest.mark.parametrize("name", TREES)
def test_limits_zero_gain_splits_and_coincident_points(name):
    growth = grown(*cloud(0, 200), f"{name}:max_depth=3,min_leaf=9")
    assert growth.depth.max() == 3 and growth.size.min() >= 9
    xor = [(0, 0), (1, 1), (0, 1), (1, 0)]
    assert algorithms.fit(xor, "AABB", name).predict(xor).tolist() == [*"AABB"]
    summary = algorithms.fit([(1, 1)] * 50, "AB" * 25, name).summary
    assert summary["leaves"] == 1 and "at the same place" in summary["notes"][0]


def test_a_trees_shares_are_those_of_its_leaf():
    points, labels = cloud(0, 200, 3, features=5)
    points = points.astype(np.float32)
    theirs = DecisionTreeClassifier(min_samples_leaf=25).fit(points, labels).predict_proba(points)
    assert algorithms.fit(points, labels, "axis-tree:min_leaf=25").shares(points) == pytest.approx(theirs)


@pytest.mark.parametrize("name", TREES)
@given(
    st.integers(-8, 4), st.sampled_from([0, 20190, 10**9]), st.integers(-50, 50), st.integers(1, 40), st.integers(-9, 9)
)
def test_a_query_on_a_threshold_on_paper_goes_left(name, power, offset, first, across, up):
    ends = np.array([(first, 3), (first + 2 * across, 3 + 2 * up)])
    model = algorithms.fit(typed(ends, power, offset), "AB", name)
    assert model.predictor.leaves_at(typed([ends.mean(axis=0)], power, offset)).item() == 1
    assert name == "rotation-tree" or up or model.predict(typed(ends.mean(axis=0), power, offset)).item() == "A"


@pytest.mark.parametrize(("power", "offset"), [(0, 0), (-1, 0), (-1, 20190), (-4, 10**9)])
def test_projections_that_tie_on_paper_tie(power, offset):
    grid = np.array([(x, y) for x in range(7) for y in range(7)])
    model = algorithms.fit(typed(grid, power, offset), grid.sum(axis=1) > 6, "rotation-tree:angle=45")
    on_the_line = np.array([(x, 65 - x) for x in range(-200, 200)])
    assert model.summary["leaves"] == 2 and not model.predict(typed(on_the_line, power - 1, 10 * offset)).any()
    # No cut may part the points of one diagonal.
    labels = [int(x == y and x % 2) for x, y in grid]
    growth = grown(typed(grid, power, offset), labels, "rotation-tree:angle=45")
    for node in np.flatnonzero(growth.tree.left):
        diagonal = (1, -1) if growth.tree.direction[node] == 2 else (1, 1)
        left, right = (grid[side] @ diagonal for side in sides_of(growth, node))
        assert left.max() < right.min()


def test_neighbouring_floats_are_told_apart():
    points = [(1 + 2.0**-52, 0), (1 + 2.0**-51, 0)]
    assert algorithms.fit(points, "AB", "axis-tree").predict(points).tolist() == ["A", "B"]


@pytest.mark.parametrize("name", TREES)
@pytest.mark.parametrize("distort", [lambda xy: xy + 1e6, lambda xy: xy * (1000, 1)], ids=["shifted", "stretched"])
def test_shifting_or_stretching_makes_no_tree_worse(name, distort):
    (points, labels), queries = Bands().draw(400, "training"), Bands().draw(3000, "fresh")[0]
    plain, distorted = algorithms.fit(points, labels, name), algorithms.fit(distort(points), labels, name)
    assert plain.summary["leaves"] == distorted.summary["leaves"]
    assert (plain.codes(queries) != distorted.codes(distort(queries))).mean() < 0.001


@pytest.mark.parametrize(("kind", "most_leaves", "accuracy"), [(Bands, 6, 0.995), (Checkerboard, 105, 0.935)])
def test_the_quality_of_the_default_annealed_tree(kind, most_leaves, accuracy):
    results = []
    for seed, angle in enumerate([15, 30, 30, 45, 55, 70, 110, 160]):
        sample = kind(seed=seed, angle=angle)
        model = algorithms.fit(*sample.draw(2000, "training"), "annealed-tree")
        queries, truth = sample.draw(20_000, "fresh")
        results.append((model.summary["leaves"], (model.predict(queries) == truth).mean()))
    assert np.mean(results, axis=0)[0] <= most_leaves and np.mean(results, axis=0)[1] >= accuracy


@pytest.mark.parametrize(
    ("name", "most_leaves", "annealed", "rotated"),
    [("iris", 6, 0.945, 0.945), ("wine", 4, 0.96, 0.97), ("breast_cancer", 7, 0.955, 0.968), ("digits", 45, 0.93, 0)],
)
def test_the_quality_on_real_tables(name, most_leaves, annealed, rotated):
    points, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    seeds = range(1 if name == "digits" else 3)
    folds = [fold for seed in seeds for fold in StratifiedKFold(shuffle=True, random_state=seed).split(points, labels)]

    def measured(stage):
        models = [(algorithms.fit(points[rest], labels[rest], stage), own) for rest, own in folds]
        return np.mean(
            [(each.summary["leaves"], (each.predict(points[own]) == labels[own]).mean()) for each, own in models], 0
        )

    leaves, accuracy = measured("annealed-tree")
    assert leaves <= most_leaves and accuracy >= annealed
    assert not rotated or measured("rotation-tree:trees=100")[1] >= rotated


@given(st.lists(st.integers(0, 9) | st.floats(-1e200, 1e200), max_size=40).map(lambda keys: keys * 3))
def test_the_sort_keeps_equal_keys_in_order(keys):
    items = np.arange(len(keys))
    sort_by(np.array(keys, float), items, room_to_sort(len(keys)))
    assert items.tolist() == sorted(range(len(keys)), key=keys.__getitem__)
