import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.data.samples import Bands, Checkerboard
from algorithms.story import Story
from algorithms.trees.energy import ENERGIES, Energy
from algorithms.work import drain
from tests.oracles import best_line_energy, cloud, clouds, gini, pixel_centres

TREES = ["axis-tree", "rotation-tree", "annealed-tree", "exact-oblique-tree"]


def first_tree(points, labels, stage):
    return algorithms.fit(points, labels, stage).predictor.trees[0]


def split_energy(tree, labels, node=0):
    return gini(*(labels[tree.members(tree.left[node] + side)].tolist() for side in (0, 1)))


def test_the_five_energies():
    left, total = np.array([4, 1]), np.array([6, 4])
    assert [float(Energy(name).of(left, total)) for name in ENERGIES] == pytest.approx([4, 8.4644, 3, 2, 4], abs=1e-4)
    assert Energy("gini").of(total, total) == Energy("gini", min_leaf=6).of(left, total) == np.inf


@pytest.mark.parametrize("stage", ["axis-tree", "rotation-tree:angle=25"])
def test_every_split_is_as_good_as_scikit_learns(stage):
    points, labels = cloud(0, 300, 3)
    tree, turn = first_tree(points, labels, stage), np.radians(25 * (stage != "axis-tree"))
    scores = (points - points.mean(axis=0)) / points.std(axis=0)
    turned = scores @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
    for node in np.flatnonzero(tree.is_split):
        own, truth = turned[tree.members(node)], labels[tree.members(node)]
        left = DecisionTreeClassifier(max_depth=1).fit(own, truth).apply(own) == 1
        assert split_energy(tree, labels, node) == pytest.approx(gini(truth[left].tolist(), truth[~left].tolist()))


@given(st.integers(0, 10**6), st.integers(4, 16), st.sampled_from([(1, 0), (0.1, 0), (0.1, 1e6)]))
def test_the_exact_split_equals_brute_force_and_annealing_never_beats_it(seed, count, distortion):
    points, labels = cloud(seed, count, 3, grid=1.5)
    best, moved = best_line_energy(points.astype(int), labels), points * distortion[0] + distortion[1]
    assert split_energy(first_tree(moved, labels, "exact-oblique-tree:max_depth=1"), labels) == pytest.approx(best)
    assert split_energy(first_tree(moved, labels, "annealed-tree:max_depth=1"), labels) >= best - 1e-9


@given(clouds(most=50), st.sampled_from(TREES), st.sampled_from(list(ENERGIES)))
def test_an_unlimited_tree_gets_every_point_that_can_be_got(data, name, energy):
    points, labels = data
    site = np.unique(points, axis=0, return_inverse=True)[1].ravel()
    possible = sum(np.bincount(labels[site == each]).max() for each in set(site))
    assert (algorithms.fit(points, labels, f"{name}:energy={energy}").codes(points) == labels).sum() == possible


@pytest.mark.parametrize("name", TREES)
def test_limits_zero_gain_splits_and_coincident_points(name):
    tree = first_tree(*cloud(0, 200), f"{name}:max_depth=3,min_leaf=9")
    assert tree.depth.max() == 3 and tree.counts.sum(axis=0).min() >= 9
    xor = [(0, 0), (1, 1), (0, 1), (1, 0)]
    assert algorithms.fit(xor, "AABB", name).codes(xor).tolist() == [0, 0, 1, 1]
    summary = algorithms.fit([(1, 1)] * 50, "AB" * 25, name).summary
    assert summary["leaves"] == 1 and "coincide" in summary["notes"][0]


def test_neighbouring_floats_are_told_apart():
    points = [(1 + 2.0**-52, 0), (1 + 2.0**-51, 0)]
    assert algorithms.fit(points, "AB", "axis-tree").codes(points).tolist() == [0, 1]


@pytest.mark.parametrize("name", TREES)
@pytest.mark.parametrize("distort", [lambda xy: xy + 1e6, lambda xy: xy * (1000, 1)], ids=["shifted", "stretched"])
def test_shifting_or_stretching_makes_no_tree_worse(name, distort):
    (points, labels), (queries, truth) = Bands().draw(400, "training"), Bands().draw(3000, "fresh")
    plain, distorted = algorithms.fit(points, labels, name), algorithms.fit(distort(points), labels, name)
    assert plain.summary["leaves"] == distorted.summary["leaves"]
    assert (plain.codes(queries) != distorted.codes(distort(queries))).mean() < 0.001 < truth.mean()


@pytest.mark.parametrize(("kind", "most_leaves", "accuracy"), [(Bands, 6, 0.995), (Checkerboard, 105, 0.935)])
def test_the_quality_of_the_default_annealed_tree(kind, most_leaves, accuracy):
    results = []
    for seed, angle in enumerate([15, 30, 30, 45, 55, 70, 110, 160]):
        sample = kind(seed=seed, angle=angle)
        model, (queries, truth) = (
            algorithms.fit(*sample.draw(2000, "training"), "annealed-tree"),
            sample.draw(20_000, "fresh"),
        )
        results.append((model.summary["leaves"], (np.take(model.classes, model.codes(queries)) == truth).mean()))
    assert np.mean(results, axis=0)[0] <= most_leaves and np.mean(results, axis=0)[1] >= accuracy


def test_one_rotation_a_tree_gives_two_directions_and_one_a_node_many():
    def directions(stage):
        tree = first_tree(*cloud(0, 200), stage)
        return len(np.unique(tree.normals[:, tree.is_split], axis=1).T)

    assert directions("rotation-tree") == 2 and directions("rotation-tree:rotate=node") > 20


@pytest.mark.parametrize("name", ["rotation-tree", "annealed-tree"])
def test_a_forest_votes_and_growing_it_keeps_its_first_members(name):
    data, queries = cloud(0, 80), cloud(1, 300)[0]
    forest = algorithms.fit(*data, f"{name}:trees=5")
    ballots = np.array([forest.predictor.part(slice(at, at + 1)).label(queries) for at in range(5)])
    assert np.array_equal(forest.codes(queries), ballots.sum(axis=0) > 2)
    assert np.array_equal(ballots[0], algorithms.fit(*data, name).codes(queries))
    assert len(np.unique(ballots, axis=0)) == 5


@given(
    clouds(most=80),
    st.sampled_from(["axis-tree", "rotation-tree:angle=45", "rotation-tree:trees=6"]),
    st.integers(-14, 3),
)
def test_the_map_is_exact_on_the_cuts_themselves(data, stage, zoom):
    model = algorithms.fit(*data, stage)
    extent = tuple(np.array([-6.125, 5.875, -5.125, 4.875]) * 10.0**zoom + (0.5 if zoom else 0))
    assert np.array_equal(model.decision_map(extent, (48, 40)).ravel(), model.codes(pixel_centres(extent, (48, 40))))


def test_the_chain_on_show_really_ran_and_obeys_the_metropolis_rule():
    points, labels = cloud(0, 150)
    stage = "annealed-tree:max_depth=1,chains=3,moves=3000,start_temperature=0.05,end_temperature=0.01"
    model = algorithms.fit(points, labels, stage)
    timeline = Story(model).timeline()
    frames = [timeline.frame(step) for step in range(3, 3003)]
    uphill = [re.search(r"chance of ([\d.]+): (accepted|refused)", frame.caption) for frame in frames]
    chances, taken = np.array([(float(found[1]), found[2] == "accepted") for found in uphill if found]).T
    assert len(chances) > 500 and taken.mean() == pytest.approx(chances.mean(), abs=0.04)
    assert float(dict(frames[-1].counters)["Best E"]) == pytest.approx(
        split_energy(model.predictor.trees[0], labels), abs=0.01
    )
    assert "exact best" in [mark.name for mark in drain(timeline.full_frame(10)).marks]


@pytest.mark.parametrize("stage", ["axis-tree", "rotation-tree:rotate=node", "annealed-tree"])
def test_each_split_is_drawn_from_side_to_side_of_its_cell(stage):
    growth = algorithms.fit(*cloud(0, 120, 3), stage).predictor.growth
    nodes = np.flatnonzero(growth.tree.is_split)
    for node, chord in zip(nodes, growth.chord(nodes), strict=True):
        corners = growth.cell(growth.tree.left[node])
        on_the_line = np.isclose(corners @ growth.tree.normals[:, node], growth.tree.thresholds[node], atol=1e-9)
        assert np.sort(chord, axis=0) == pytest.approx(np.sort(corners[on_the_line], axis=0))


@pytest.mark.parametrize("query", [(0.1, 0.2), (40, -30)])
def test_every_cell_on_the_way_down_holds_the_query(query):
    timeline = Story(algorithms.fit(*cloud(3, 80), "condense-hart", "rotation-tree")).timeline(np.array(query))
    for step in range(timeline.starts[-1], timeline.last + 1):
        (cell,) = (mark.xy for mark in timeline.frame(step).marks if mark.name == "cell")
        assert Outline(cell).contains_point(query)
