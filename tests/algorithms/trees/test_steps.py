"""What the trees' steps say and draw, against values worked out by hand or from the definitions."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path as Outline

import algorithms
from algorithms.data.dataset import Dataset
from algorithms.model import fitting
from algorithms.narration.frame import Chart
from algorithms.story import Story
from algorithms.trees.energy import ENERGIES
from algorithms.work import drain
from tests.calculator import calculated, check
from tests.oracles import cloud

from .helpers import SIX, TREES, answer, energy, frames_of, mark, saying, sides_of, table, typed


def test_an_axis_tree_by_hand():
    frames = frames_of(*SIX, "axis-tree", (5.5, 1.5))
    assert [frame.caption for frame in frames[1:7]] == [
        "Node 0, at depth 0, holds 6 points (3 of A, 3 of B). Its Gini index is 1 − (3/6)² − (3/6)² = 0.5.",
        "Node 0 has 5 possible cuts across x. The best is x ≤ 2.5, with a weighted Gini index of 0.25.",
        "Node 0 has 3 possible cuts across y. The best is y ≤ 1.5, with a weighted Gini index of 0.25.",
        "Compare the best cut across each feature. x ≤ 2.5 has the largest gain; another is just as good, so the "
        "earlier feature is used.",
        "Split at x ≤ 2.5. Left: 2 points (2 of A). Right: 4 points (3 of B, 1 of A). The weighted Gini index is "
        "2/6 × 0 + 4/6 × 0.375 = 0.25, so the gain is 0.5 − 0.25 = 0.25.",
        "Node 1 holds 2 points (2 of A). It is pure, so it is a leaf that predicts A.",
    ]
    assert table(frames[3], "Cuts across y").rows == (
        ("y ≤ 1.5", "2 : 0", "1 : 3", "0.25", "0.25"),
        ("y ≤ 3", "2 : 1", "1 : 2", "0.4444", "0.05556"),
        ("y ≤ 4.5", "3 : 2", "0 : 1", "0.4", "0.1"),
    )
    assert [row[2] for row in table(frames[5], "The split").rows] == ["0.5", "0", "0.375", "0.25", "0.25"]
    assert [frame.caption for frame in frames[-3:]] == [
        "Node 0 asks whether x ≤ 2.5. The query has x = 5.5 > 2.5, so it goes right.",
        "Node 2 asks whether y ≤ 1.5. The query has y = 1.5 ≤ 1.5, so it goes left.",
        "After 2 tests, q = (5.5, 1.5) reaches leaf 3, which holds 1 point (1 of A). The query is classed as A.",
    ]
    asked = [answer(frames[step]) for step in (1, 2, 6, 10, -3, -2)]
    assert asked == ["It is split", "x ≤ 2.5", "It is a leaf", "y ≤ 1.5", "Right", "Left"]
    assert np.flatnonzero(frames[7].focus).tolist() == [2, 3, 4, 5]
    (left, right), heights = np.sort(mark(frames[11], "split")[0].T)
    assert left == pytest.approx(2.5) and right > 100 and heights == pytest.approx(1.5)
    assert [frames[step].code[frames[step].line].split()[0] for step in (1, 2, 4, 5, 6)] == [
        *("for", "score", "keep", "split", "if")
    ]


def test_entropy_by_hand():
    frames = frames_of(*SIX, "axis-tree:energy=information-gain")
    assert "is −(1/4)·log₂(1/4) − (3/4)·log₂(3/4) = 0.8113." in frames[7].caption
    assert "2/6 × 0 + 4/6 × 0.8113 = 0.5409, so the gain is 1 − 0.5409 = 0.4591." in frames[5].caption


def test_a_rotation_tree_by_hand():
    grid = [(x, y) for x in range(3) for y in range(3)]
    frames = frames_of(grid, ["AB"[x + y > 1] for x, y in grid], "rotation-tree:angle=45", (0.7, 0.8))
    assert table(frames[2], "M, a rotation by 45°").rows == (("z₁", "0.7071", "−0.7071"), ("z₂", "0.7071", "0.7071"))
    # σ = √(2/3), so x + y = 1.5 is z₂ = (1.5 − 2)/(σ·√2).
    (choice,) = saying(frames, "z₂ ≤ −0.433 has the largest gain")
    assert np.ptp(mark(choice, "best cut")[0, :, 1]) < 1e-6
    (split,) = saying(frames, "Split at x + y ≤ 1.5. Left: 3 points (3 of A). Right: 6 points (6 of B).")
    assert mark(split, "split")[0].sum(axis=1) == pytest.approx(1.5)
    assert frames[-2].caption.endswith("The query has x + y = 0.7 + 0.8 = 1.5 ≤ 1.5, so it goes left.")


@pytest.mark.parametrize(("angle", "rule"), [(0, "y ≤ 0.656"), (90, "y ≥ 0.656")])
def test_a_rule_is_written_in_its_simplest_form(angle, rule):
    points = [(0, 0.1), (1, 0.612), (0, 0.7), (1, 0.9)]
    assert saying(frames_of(points, "AABB", f"rotation-tree:angle={angle}"), f"Split at {rule}.")


def test_rules_use_the_columns_names_and_enough_digits():
    data = Dataset(np.array([(2019.0, 0), (2020, 1)]), np.arange(2), ("A", "B"), ("year", "mass"))
    timeline = Story(drain(fitting(data, (algorithms.AxisTree(),)))).timeline((2019.5001, 0))
    assert timeline.frame(timeline.last - 1).caption == (
        "Node 0 asks whether year ≤ 2019.5. The query has year = 2019.5001 > 2019.5, so it goes right."
    )


def test_an_exact_tree_by_hand():
    frames = frames_of([(0, 0), (2, 2), (1, 0), (3, 2)], "AABB", "exact-oblique-tree", (2, 1))
    assert all("weighted Gini index of 0." in frame.caption for frame in saying(frames, "Turn a line round"))
    (split,) = saying(frames, "Split at")
    assert "Left: 2 points (2 of A). Right: 2 points (2 of B)." in split.caption
    (one, other), points = mark(split, "split")[0], np.array([(0, 0), (2, 2), (1, 0), (3, 2)])
    sides = np.sign((points - one) @ ((other - one)[::-1] * (1, -1)))
    assert sides[0] == sides[1] == -sides[2] == -sides[3]
    assert frames[-2].caption.endswith("so it goes right.") and frames[-1].caption.endswith("classed as B.")


def test_pruning_by_hand():
    # The root parts AAAA from BBAB, which takes three leaves to make pure. Costs are Gini index × share of 8 points.
    frames = frames_of([[x] for x in range(8)], "AAAABBAB", "axis-tree:prune=0.1")
    assert [frame.caption for frame in frames[-2:]] == [
        "The weakest link is node 2. Its 3 leaves cost 0, and one leaf would cost 0.1875. Its strength is "
        "(0.1875 − 0)/(3 − 1) = 0.09375 ≤ α = 0.1, so it becomes a leaf that predicts B.",
        "The weakest link is node 0. Its 2 leaves cost 0.1875, and one leaf would cost 0.46875. Its strength is "
        "(0.46875 − 0.1875)/(2 − 1) = 0.28125 > α = 0.1, so it stays. The pruned tree has 2 leaves.",
    ]
    assert answer(frames[-2]) == "node 2"
    assert sorted(mark(frames[-2], "pruned")[:, 0, 0]) == pytest.approx([5.5, 6.5])


def test_a_committees_vote_by_its_members():
    points, labels = cloud(0, 30)
    last = frames_of(points, ["AB"[label] for label in labels], "rotation-tree:trees=7", (0.6, 0.2))[-1]
    model = algorithms.fit(points, labels, "rotation-tree:trees=7")
    for_b = sum(model.predictor.members(slice(at, at + 1)).codes(np.array([(0.6, 0.2)])).item() for at in range(7))
    assert 0 < for_b < 7 and f"{for_b} for B" in last.caption and answer(last) == "AB"[for_b > 3]


def energy_of_line(points, labels, ends):
    goes_left = (points - ends[0]) @ ((ends[1] - ends[0])[::-1] * (1, -1)) < 0
    return energy("gini", labels[goes_left], labels[~goes_left]) if 0 < goes_left.sum() < len(points) else math.inf


def test_the_chain_on_show_cools_and_obeys_the_metropolis_rule():
    points, labels = cloud(0, 60)
    stage = "annealed-tree:max_depth=1,chains=3,moves=600,start_temperature=0.05,end_temperature=0.005"
    frames = frames_of(points, labels, stage)
    assert "T = 0.05 × 30 = 1.5." in frames[2].caption
    current = best = (
        energy_of_line(points, labels, mark(frames[2], "start")[0]) if "∞" not in frames[2].caption else math.inf
    )
    chances = []
    for move, frame in enumerate(saying(frames, "Move ")):
        lines, taken = frame.marks[-2].xy, ": accepted." in frame.caption  # the last mark is the exact line
        tried = energy_of_line(points, labels, lines[0]) if len(lines) else math.inf
        assert taken == (answer(frame) == "Accepted") and (taken or tried > current)
        if current + 1e-9 < tried < math.inf:
            heat = 1.5 * 0.1 ** (move / 599)
            printed_heat, drawn, chance = map(
                calculated, re.search(r"T = (\S+)\. .* is (\S+)\. .*\) = (\S+),", frame.caption).groups()
            )
            assert (printed_heat, chance) == pytest.approx((heat, math.exp((current - tried) / heat)), rel=1e-3)
            assert taken == (drawn <= chance)
            chances.append((chance, taken))
        current, best = tried if taken else current, min(best, tried)
        assert float(dict(frame.counters)["Best E"].replace("∞", "inf")) == pytest.approx(best, rel=1e-3)
    assert len(chances) > 80 and np.mean(chances, axis=0)[1] == pytest.approx(np.mean(chances, axis=0)[0], abs=0.08)
    (cooling,) = (panel for panel in frames[5].panels if isinstance(panel, Chart) and panel.title == "Temperature")
    assert cooling.marks[0].xy[[0, -1], 1] == pytest.approx([1.5, 0.15])

    (tilt,), (split,) = saying(frames, "found the best line"), saying(frames, "Split at")
    assert "tilt" in tilt.code[tilt.line] and np.array_equal(mark(tilt, "tilted"), mark(split, "split"))
    assert np.array_equal(mark(tilt, "before the tilt"), mark(frame, "best so far"))
    assert energy_of_line(points, labels, mark(split, "split")[0]) == pytest.approx(best)


@pytest.mark.parametrize("features", [1, 2, 5])
def test_every_nodes_replay_ends_on_the_line_that_was_found(features):
    model = algorithms.fit(*cloud(1, 90, 3, features=features), "annealed-tree:moves=40,bootstrap=on")
    shown, annealer = model.predictor.shown, drain(model.classifier.prepared(model.predictor.training))
    for node, search in shown.share.searches.items():
        replay = drain(annealer.replay(shown.share, shown.growth, node, search.winner))
        assert np.array_equal(replay.lines[replay.improvements[-1]], search.found)
        assert energy("gini", *(model.data.labels[side] for side in sides_of(shown.growth, node))) == pytest.approx(
            search.lowest, abs=1e-9
        )


def test_among_many_features_a_chain_starts_on_the_discriminant():
    points, labels = cloud(0, 50, features=4)
    (start,) = saying(frames_of(points * 10, labels, "annealed-tree:moves=1,chains=1,max_depth=1"), "discriminant")
    scores = (points - points.mean(axis=0)) / points.std(axis=0)
    pooled = sum(np.cov(scores[labels == label].T, bias=True) for label in (0, 1)) / 2
    weights = np.linalg.solve(
        pooled + 0.3 * np.eye(4), scores[labels == 1].mean(axis=0) - scores[labels == 0].mean(axis=0)
    )
    printed = np.array(list(map(calculated, table(start, "Left if").rows[0][1:4])))
    assert printed * np.sign(printed[0]) == pytest.approx([*weights[:2] / np.linalg.norm(weights), 0], abs=1e-4)


def obeys(rule, point):
    """A printed rule in x and y, in exact arithmetic."""
    form, sign, threshold = re.split(" ([≤≥]) ", rule.replace("−", "-"))
    terms = re.findall(r"(-?) ?([\d.]+(?:e[-+]\d+)?)?·?([xy])", form)
    value = sum(
        Fraction(minus + (weight or "1")) * Fraction(repr(float(point["xy".index(name)])))
        for minus, weight, name in terms
    )
    return value <= Fraction(threshold) if sign == "≤" else value >= Fraction(threshold)


@pytest.mark.parametrize("stage", [*TREES[:2], "annealed-tree:moves=3,chains=2", TREES[3], "rotation-tree:angle=45"])
@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.sampled_from([(0, 0), (-1, 0), (-1, 20190), (-5, 10**9), (20, 0)]),
    st.sampled_from([2, 1e6]),
    st.sampled_from(ENERGIES),
)
def test_printed_rules_classify_as_the_real_ones_and_their_working_is_true(stage, seed, unit, grid, name):
    counts, labels = cloud(seed, 12, 3, grid)
    points, query = typed(2 * counts, *unit), typed(counts[0] + counts[1], *unit)
    stage += f"{',' if ':' in stage else ':'}energy={name}"
    frames, model = frames_of(points, labels, stage, query), algorithms.fit(points, labels, stage)
    growth, splits = model.predictor.shown.growth, saying(frames, "Split at")
    for node, frame in zip(np.flatnonzero(growth.tree.left), splits, strict=True):
        rule, (left, right) = re.match(r"Split at (.*?)\. Left", frame.caption)[1], sides_of(growth, node)
        assert all(obeys(rule, points[at]) for at in left) and not any(obeys(rule, points[at]) for at in right)
        assert f"Left: {len(left)} point" in frame.caption and check(frame.caption) >= 1
        score = calculated(table(frame, "The split").rows[3][2])
        assert score == pytest.approx(energy(name, labels[left], labels[right]) / growth.size[node], rel=1e-3, abs=1e-9)
    node = 0
    for frame in saying(frames, "asks whether"):
        goes_left = obeys(re.search(r"whether (.*?)\. The", frame.caption)[1], query)
        assert frame.caption.endswith("left." if goes_left else "right.") and check(frame.caption) >= 1
        node = growth.tree.left[node] + (not goes_left)
    assert node == model.predictor.leaves_at(query[None]).item()
    for frame in frames:
        check(frame.caption)


@pytest.mark.parametrize("stage", ["axis-tree", "rotation-tree:rotate=node", "annealed-tree:moves=2"])
def test_each_split_is_drawn_from_edge_to_edge_of_its_cell(stage):
    for frame in saying(frames_of(*cloud(0, 30, 3), stage), "Split at")[1:]:
        starts, ends = mark(frame, "cell")[:-1], mark(frame, "cell")[1:]
        for end in mark(frame, "split")[0]:
            detours = np.hypot(*(starts - end).T) + np.hypot(*(ends - end).T) - np.hypot(*(starts - ends).T)
            assert detours.min() < 1e-9


@pytest.mark.parametrize("query", [(0.1, 0.2), (4000, -3000)])
def test_every_cell_on_the_way_down_holds_the_query(query):
    timeline = Story(algorithms.fit(*cloud(3, 80), "condense-hart", "rotation-tree")).timeline(query)
    for step in range(timeline.starts[-1] + 1, timeline.last + 1):
        assert Outline(mark(timeline.frame(step), "cell")).contains_point(query)


def test_a_very_large_tree_still_shows_every_node_in_order():
    timeline = Story(
        algorithms.fit(np.random.default_rng(0).random((3000, 1)), np.arange(3000) % 2, "axis-tree")
    ).timeline()
    captions = [timeline.frame(step).caption for step in range(timeline.last - 120, timeline.last + 1)]
    nodes = [int(found[1]) for caption in captions if (found := re.match(r"Node (\d+)(,| holds)", caption))]
    leaves = int(re.search(r"with ([\d,]+) leaves", captions[-1])[1].replace(",", ""))
    assert leaves > len(timeline.phases) > 1000 and nodes == list(range(nodes[0], 2 * leaves - 1))


@pytest.mark.parametrize("features", [2, 7])
@pytest.mark.parametrize(
    "stage", ["axis-tree:subspace=5", "rotation-tree:trees=2,member=2", "rotation-tree:rotate=node"]
)
def test_the_cut_that_wins_in_the_table_is_the_split_that_was_made(stage, features):
    frames = frames_of(*cloud(2, 40, 3, grid=2, features=features), f"{stage},bootstrap=on")
    choices, splits = saying(frames, "has the largest gain"), saying(frames, "Split at")
    for choice, split in zip(choices, splits, strict=True):
        cuts, (_, left, right, mean, gain) = table(choice, "Best cuts"), table(split, "The split").rows
        assert cuts.rows[cuts.lit[0]][1:] == (left[1], right[1], mean[2], gain[2])
    assert len(splits) > 3
