"""Small examples whose captions and marks were worked out on paper."""

import re

import numpy as np
import pytest

import algorithms
from algorithms.narration.frame import Areas, Role
from algorithms.story import Story
from algorithms.work import drain
from tests.oracles import cloud, nearest_label, pixel_centres

SIX = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]


def steps(points, labels, stage, query=None):
    timeline = Story(algorithms.fit(points, labels, stage)).timeline(query)
    return [timeline.frame(step) for step in range(timeline.last + 1)]


def captions(frames):
    return [frame.caption for frame in frames]


def marked(frame, name):
    return next(mark.xy for mark in frame.marks if mark.name == name).round(9).reshape(-1, 2).tolist()


def radius(frame, name, centre):
    return np.linalg.norm(np.array(marked(frame, name)) - centre, axis=1)


def answer(frame):
    return frame.question.choices[frame.question.answer]


def line(*xs):
    return [(x, 0) for x in xs]


def test_knn():
    frames = steps([(3, 4), (1, 0), (0, -2), (6, 8)], "ABAB", "knn:k=3,reject_distance=1.5", (0, 0))
    assert captions(frames)[1:] == [
        "Measure the distance from q = (0, 0) to all 4 points.",
        "Sort the distances. The nearest is point 1 (B), 1 away.",
        "Neighbour 1 of 3 is point 1 (B), 1 away. Votes so far: 1 for B.",
        "Neighbour 2 of 3 is point 2 (A), 2 away. Votes so far: 1 for A, 1 for B.",
        "Neighbour 3 of 3 is point 0 (A), 5 away. Votes so far: 2 for A, 1 for B.",
        "The votes are 2 for A, 1 for B, so the query is classed as A.",
    ]
    assert marked(frames[4], "neighbour") == [[1, 0], [0, -2]]
    assert np.linalg.norm(frames[4].marks[1].xy, axis=1) == pytest.approx(2)
    assert radius(frames[4], "reject distance", (0, 0)) == pytest.approx(1.5)
    table = frames[-1].panels[0]
    assert table.header == ("Point", "x", "y", "d", "Class", "A", "B")
    assert table.rows[2:] == (("0", "3", "4", "5", "A", "2", "1"), ("3", "6", "8", "10", "B", "", ""))
    assert [answer(frames[at]) for at in (2, 4, 6)] == ["point 1 (B)", "point 2 (A)", "A"]


def test_weighted_votes():
    last = steps([(1, 0), (0, 2), (4, 0)], "ABB", "knn:k=3,weights=inverse", (0, 0))[-1]
    assert last.caption == "The votes are 1 for A, 0.75 for B, so the query is classed as A."
    assert [row[3:] for row in last.panels[0].rows] == [("1", "1", "0"), ("0.5", "1", "0.5"), ("0.25", "1", "0.75")]


@pytest.mark.parametrize("stage", ["knn:k=1", "kd-tree", "branch-and-bound", "approximate", "condense-hart"])
def test_equal_distances_are_named_with_the_row_that_wins(stage):
    caption = steps([(1, 0), (0, 1)], "AB", stage, (0, 0))[-1].caption
    assert "point 0 (A), 1 away" in caption
    assert "Points 0 and 1 are at equal distances, so the earlier row, 0, comes first." in caption


def test_the_textbooks_kd_tree():
    frames = steps(SIX, "AABBAB", "kd-tree", (2, 4.5))
    assert frames[1].caption.startswith(
        "Sort these 6 points by x. The upper median is point 5 at (7, 2), so cut at x = 7"
    )
    assert frames[2].caption.startswith(
        "Sort these 3 points by y. The upper median is point 1 at (5, 4), so cut at y = 4"
    )
    assert "point 2 at (9, 6), so cut at y = 6. That leaves 1 point on the left and 0 on the right" in frames[3].caption
    assert sorted(marked(frames[2], "its line"))[1] == [7, 4]
    assert captions(frames)[7:] == [
        "At point 5 at (7, 2), q has x = 2 < 7: go left, to point 1 at (5, 4).",
        "At point 1 at (5, 4), q has y = 4.5 ≥ 4: go right, to point 3 at (4, 7).",
        "This is a leaf. Measure point 3 (class B): it is 3.202 from q. The bound B falls to 3.202.",
        "Go back up. Measure point 1 (class A): it is 3.041 from q. The bound B falls to 3.041.",
        "The line y = 4 is 0.5 from q, and 0.5 ≤ B = 3.041. The other side may hold a nearer point: search it.",
        "This is a leaf. Measure point 0 (class A): it is 1.5 from q. The bound B falls to 1.5.",
        "Go back up. Measure point 5 (class B): it is 5.59 from q. The bound B stays at 1.5.",
        "The line x = 7 is 5 from q, and 5 > B = 1.5. Skip the other side.",
        "The query takes the class of point 0 (A), 1.5 away: A. "
        "The search measured 4 distances; brute force measures 6.",
    ]
    assert radius(frames[-2], "bound B", (2, 4.5)) == pytest.approx(1.5)
    assert frames[-1].focus.tolist() == [True, True, False, True, False, True]


def test_branch_and_bound():
    frames = steps(line(0, 1, 5, 20, 22, 50, 54), "AAABBBB", "branch-and-bound:leaf_size=3", (4.5, 0))
    assert "into clusters 1, 2 and 3, of 2, 3 and 2 points, with radii 2, 3 and 1." in frames[2].caption
    assert captions(frames)[4:10] == [
        "Cluster 0 has 3 parts. Their means are 2.5 (cluster 2), 16.5 (cluster 3) and 47.5 (cluster 1) from q. "
        "Visit them in that order.",
        "Rule 1: d(q, M) = 2.5 ≤ B + r = ∞ + 3 = ∞, so cluster 2 (3 points) may hold a nearer point: visit it.",
        "Measure point 0 (class A): it is 4.5 from q. The bound B falls to 4.5.",
        "Measure point 2 (class A): it is 0.5 from q. The bound B falls to 0.5.",
        "Rule 2: |d(q, M) − d(x, M)| = |2.5 − 1| = 1.5 > B = 0.5, so point 1 (class A) is skipped.",
        "Go back to cluster 0. Rule 1: d(q, M) = 16.5 > B + r = 0.5 + 1 = 1.5, so cluster 3 (2 points) is skipped.",
    ]
    assert marked(frames[8], "skipped by rule 2") == [[1, 0]]
    assert radius(frames[9], "current", (21, 0)) == pytest.approx(1)
    letters = {text for mark in frames[9].marks for text in getattr(mark, "texts", ())}
    assert letters == {"q", "M", "cluster 3", "cluster 0", "r", "bound B", "d(q, M)"}
    assert [answer(frames[at]) for at in (4, 8, 9)] == ["cluster 2", "Yes, by rule 2", "Yes, by rule 1"]
    assert dict(frames[-1].counters)["Distances"] == "5"


def test_approximate_search():
    frames = steps([(0, 3), (1, 4), (0, 7)], "AAB", "approximate:leaf_size=2,epsilon=1", (0, 5.4))
    assert frames[2].caption == (
        "The 3 points of cell 0 spread most in y. "
        "A cut at y = 5.5, midway between 4 and 7, sends 2 to cell 1 and 1 to cell 2."
    )
    assert (
        frames[3].caption == "Take cell 0, which contains q. Queue its halves: cell 1 at distance 0, and cell 2 at 0.1."
    )
    stopped = steps([(0, 0), (3, 0), (0.5, 6)], "AAB", "approximate:leaf_size=2,epsilon=9", (0, 2.5))
    assert stopped[-2].caption.endswith("Its distance from q is 0.5 > B/(1+ε) = 2.5/10 = 0.25. Stop.")
    assert radius(stopped[-2], "B/(1+ε)", (0, 2.5)) == pytest.approx(0.25) and answer(stopped[-2]) == "Yes"


@pytest.mark.parametrize("stage", ["branch-and-bound:leaf_size=4", "approximate:leaf_size=4,epsilon=1"])
@pytest.mark.parametrize("features", [2, 4])
def test_each_cluster_or_cell_that_a_caption_names_is_numbered_on_the_plane(stage, features):
    points = np.random.default_rng(0).normal(size=(40, features))
    for frame in steps(points, "AB" * 20, stage, (0.1,) * features):
        texts = {text for mark in frame.marks for text in getattr(mark, "texts", ())}
        assert set(re.findall(r"(?:cluster|cell) \d+", frame.caption.lower())) <= texts, frame.caption


def test_the_ball_is_tinted_only_when_the_plane_shows_every_feature():
    for features in (2, 3):
        last = steps(np.eye(features), "ABA"[:features], "knn:k=1", (0.0,) * features)[-1]
        assert any(isinstance(mark, Areas) for mark in last.marks) == (features == 2)


def test_wilson():
    frames = steps(line(0, 1, 2.5, 3, 10, 11, 13), "AABABBB", "edit-wilson:k=3")
    assert frames[2].caption == "Test point 0 (A): its 3 nearest vote 2 for A, 1 for B. It stays."
    assert frames[4].caption == "Test point 2 (B): its 3 nearest vote 3 for A. It is marked for deletion."
    assert marked(frames[4], "neighbour") == [[3, 0], [1, 0], [0, 0]] and marked(frames[4], "marked") == [[2.5, 0]]
    assert (answer(frames[2]), answer(frames[4])) == ("No", "Yes")
    assert frames[9].caption == "Pass 1 deletes 1 marked point, leaving 6."
    assert frames[8].alive.all() and np.flatnonzero(~frames[9].alive).tolist() == [2]


def test_tomek_links():
    frames = steps(line(0, 3, 4, 6, 20, 21), "AABAAA", "edit-tomek")
    assert captions(frames)[2:6] == [
        "Test point 0 (A): its nearest is point 1 (A), of the same class. It stays.",
        "Test point 1 (A): its nearest is point 2 (B), and they are each other's nearest: a Tomek link. "
        "It is marked for deletion.",
        "Test point 2 (B): its nearest is point 1 (A), and they are each other's nearest: a Tomek link. "
        "It is marked for deletion.",
        "Test point 3 (A): its nearest is point 2 (B), but that point's nearest is point 1 (A). It stays.",
    ]


def test_holdout_shows_the_regions_of_the_part_that_votes():
    points, labels = cloud(0, 40)
    frames = steps(points, labels, "edit-holdout")
    first = np.random.default_rng(0).permutation(40)[20:].tolist()
    assert marked(frames[1], "part 2") == np.delete(points, first, axis=0).round(9).tolist()
    assert marked(frames[9], "part 2") == marked(frames[1], "part 2") and frames[9].focus.all()
    grid = algorithms.geometry.Grid.over((-2, 3, -2, 2), (12, 9))
    expected = [nearest_label(points, labels, xy, first) for xy in pixel_centres((-2, 3, -2, 2), (12, 9))]
    for frame in frames[1:22]:
        assert drain(frame.backdrop.classes.paint(grid)).ravel().tolist() == expected


def test_each_part_of_multiedit_is_classified_by_the_next():
    points, labels = cloud(0, 30)
    frames = steps(points, labels, "edit-multiedit")
    parts = [marked(frames[10 * number], f"part {number}") for number in (1, 2, 3)]
    for turn, frame in enumerate(frames[2:32]):
        following = (turn // 10 + 1) % 3
        assert marked(frame, "tested")[0] in parts[turn // 10] and marked(frame, "neighbour")[0] in parts[following]
        assert sorted(points[~frame.focus].round(9).tolist()) == sorted(parts[(following + 1) % 3])
        own, other = (frame.caption.split("“")[at][0] for at in (1, 2))
        assert f"in part {following + 1} " in frame.caption and frame.caption.endswith("stays.") == (own == other)


def test_hart():
    frames = steps(line(0, 4, 10, 6), "AABB", "condense-hart")
    assert captions(frames)[1:6] == [
        "The store starts with point 0 (A).",
        "Scan 1 reaches point 2 (B). The nearest stored point is point 0 (A), 10 away. "
        "That is the wrong class, so the new point is stored.",
        "Scan 1 stored 1 point. The store has changed, so scan again.",
        "Scan 2 stored 0 points. The store is complete.",
        "Hart condensing keeps 2 of 4 points (50.0%).",
    ]
    assert marked(frames[2], "just stored") == [[10, 0]] and marked(frames[2], "nearest stored") == [[0, 0]]
    assert answer(frames[2]) == "point 2 (B)"


def test_gabriel_condensing():
    frames = steps([(0, 0), (4, 0), (2, 1), (-9, 0.5)], "ABAA", "condense-voronoi:graph=gabriel")
    dropped = next(frame for frame in frames if "from point 0 (A) to point 1 (B)" in frame.caption)
    assert dropped.caption.endswith("holds point 2 (A), so that edge is dropped.")
    assert radius(dropped, "its circle", (2, 0)) == pytest.approx(2)
    assert sorted(marked(frames[-3], "joins two classes")) == [[2, 1], [4, 0]]


def test_bayes_condensing():
    frames = steps(line(0, 3, 4, 9), "AABB", "condense-bayes:k_ref=1")
    assert captions(frames)[2:6] == [
        "Delete point 3 (B): without it, the risk stays the same or falls at the only probe in its cell.",
        "Delete point 0 (A): without it, the risk stays the same or falls at the only probe in its cell.",
        "Keep point 1 (A): it is the last of its class.",
        "Keep point 2 (B): it is the last of its class.",
    ]
    assert min(x for x, _ in marked(frames[2], "its cell")) == 6.5
    kept = next(frame for frame in steps(line(0, 3, 7), "ABA", "condense-bayes:k_ref=1") if "rise" in frame.caption)
    assert kept.caption == (
        "Keep point 2 (A): without it the probe at (7, 0) would go to point 1 (B), and its risk would rise from 0 to 1."
    )
    assert marked(kept, "risk rises") == [[7, 0]] and any(mark.role is Role.WRONG for mark in kept.marks)
