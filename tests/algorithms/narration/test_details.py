"""The parts of a step beside its caption: a table's columns, a chart's marks and the lit line of code."""

import numpy as np
import pytest

from algorithms.narration.frame import Chart, Role
from algorithms.pipeline import as_dataset
from tests.algorithms.evaluation.test_view import result, subject
from tests.algorithms.trees.helpers import SIX, frames_of, mark, saying, table


def records(panel):
    return [dict(zip(panel.header, row, strict=True)) for row in panel.rows]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ((0.5, 0), "return the class with most votes"),
        ((2.5, 0), "if classes tie: use the tie rule"),
        ((2.5, 9), "if the nearest is too far: reject"),
    ],
)
def test_the_lit_line_is_the_one_that_decided_the_vote(query, line):
    frames = frames_of([(0, 0), (1, 0), (4, 0)], "AAB", "knn:k=2,reject_distance=2", query)
    assert [frame.code[frame.line].strip() for frame in frames[1:]] == [
        *("measure d(q, x) for every point x", "sort by distance, then by row"),
        *("give its class one vote", "give its class one vote", line),
    ]


def test_a_split_s_table_has_each_side_under_its_own_name():
    (frame,) = saying(frames_of(*SIX, "axis-tree"), "Split at x ≤ 2.5")
    assert [(row[""], row["A : B"], row["Gini"]) for row in records(table(frame, "The split"))[:3]] == [
        ("Parent", "3 : 3", "0.5"),
        ("Left", "2 : 0", "0"),
        ("Right", "1 : 3", "0.375"),
    ]


def test_the_weakest_links_have_each_cost_under_its_own_heading():
    # Node 2 holds BBAB: its Gini index of 3/8 times half of the points. The root's is 2 × 5/8 × 3/8.
    frame = frames_of([[x] for x in range(8)], "AAAABBAB", "axis-tree:prune=0.1")[-2]
    links = {row.pop("Node"): row for row in records(table(frame, "Weakest links"))}
    for node, leaves, cost in (("2", 3, 3 / 16), ("0", 4, 15 / 32)):
        expected = {"Leaves": leaves, "As a leaf": cost, "Now": 0, "Strength": cost / (leaves - 1)}
        assert {key: float(cell) for key, cell in links[node].items()} == pytest.approx(expected, abs=1e-4)


def test_of_equally_good_alphas_the_largest_is_named_and_ringed():
    ties = 0
    for seed in range(8):
        labels = np.where((np.arange(24) < 12) ^ (np.random.default_rng(seed).random(24) < 0.2), "A", "B")
        (frame,) = saying(frames_of([[x] for x in range(24)], labels, "axis-tree:prune=cv"), "folds, grow and prune")
        (chart,) = (panel for panel in frame.panels if isinstance(panel, Chart))
        curve = next(each.xy for each in chart.marks if each.role == Role.CANDIDATE)
        best = curve[curve[:, 1] == curve[:, 1].min()]
        assert mark(chart, "chosen").ravel().tolist() == best[-1].tolist()
        alpha = 0 if best[-1, 0] == curve[0, 0] else 10 ** best[-1, 0]  # the logarithmic axis starts with α = 0
        assert float(frame.caption.split("α = ")[1].split()[0]) == pytest.approx(alpha, rel=1e-3)
        assert f"errors: {best[-1, 1]:.0f}, against {curve[0, 1]:.0f} with no pruning" in frame.caption
        ties += len(best) > 1
    assert ties


def test_the_most_common_mistake_names_the_true_class_first():
    # Two cats are nearest to a dog. Each dog is nearest to another dog.
    places, labels = [0, 1, 17, 20, 21, 22, 25], ["cat"] * 3 + ["dog"] * 3 + ["cat"]
    frame = result(subject(as_dataset([(x, 0) for x in places], labels)[0], "knn:k=1"), show="confusion", folds=7)
    assert "The most common mistake is cat classified as dog (2 points)." in frame.caption
    (matrix,) = frame.panels
    assert (matrix.down, matrix.rows) == ("true class", (("cat", "2", "2"), ("dog", "0", "3")))
    assert matrix.tints == (((Role.BEST, 0.5), (Role.WRONG, 0.5)), ((Role.WRONG, 0), (Role.BEST, 1)))


def test_the_line_for_the_mean_disagreement_is_at_the_mean_of_the_bars():
    frame = result(subject(), show="stability")
    (chart,) = frame.panels
    mean = chart.marks[0].xy[..., 1].max(axis=1).mean()
    assert mean > 1 and mark(chart, "mean")[..., 1] == pytest.approx(mean)
    assert f"disagree on {mean:.1f}% of your points" in frame.caption


def lit_lines(frames, words):
    return {frame.code[frame.line].strip() for frame in saying(frames, words)}


def test_bayes_condensing_lights_the_reason_for_each_verdict():
    line = [(x, 0) for x in (0, 1, 2, 3, 4, 10, 11, 12, 20, 21, 22)]
    frames = frames_of(line, "AAAAABBBAAA", "condense-bayes:k_ref=3")
    assert lit_lines(frames, "Delete point") == {"else delete it"}
    assert lit_lines(frames, "last of its class") == {"if last of its class: keep it"}
    assert lit_lines(frames, "would rise") == {"if a risk rises without it: keep it"}


def test_a_pass_that_is_stopped_does_not_light_the_deletion():
    frames = frames_of([(0, 0), (1, 0), (2, 0), (3, 0)], "ABAB", "edit-wilson:k=1")
    assert lit_lines(frames, "deletes nothing") == {"(stop if k or fewer would be left)"}


@pytest.mark.parametrize(("rotate", "is_once"), [("tree", True), ("node", False)])
def test_the_pseudocode_rotates_as_often_as_the_tree_does(rotate, is_once):
    frames = frames_of([(x, x % 3) for x in range(8)], "ABABABAB", f"rotation-tree:rotate={rotate}")
    (line,) = lit_lines(frames, "Draw two random vectors")
    assert ("root only" in line) == is_once == (len(saying(frames, "Draw two random vectors")) == 1)
