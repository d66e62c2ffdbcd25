"""The tree drawn by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms import HandTree, InputError
from algorithms.data.dataset import Dataset
from algorithms.data.slice import Slice
from algorithms.model import fitting
from algorithms.story import Story
from algorithms.work import drain
from tests.oracles import best_line_energy, cloud

from .helpers import SIX, frames_of, mark, saying, table, typed

NAMES = ("petal length (cm)", "petal width (cm)", "2nd, mass", "Größe")
FLOWERS = Dataset(*cloud(0, 40, features=4), ("A", "B"), NAMES)


def fitted(data, stage):
    return drain(fitting(data, (stage,)))


def test_the_text_is_tidied_and_survives_the_stage_syntax():
    stage = HandTree(splits=" x ≤ 2.5 ; l: petal length - 0.5 y <= -1e-3; LR : -#2+2*x<=+3 ;")
    assert stage.splits == "x<=2.5;L:petal_length-0.5*y<=-1e-3;LR:-#2+2*x<=3"
    assert algorithms.parse_stage(stage.spec()) == stage
    assert algorithms.parse_stage(HandTree().spec()) == HandTree()


@pytest.mark.parametrize(
    ("splits", "cause"),
    [
        ("x<2", "write a split like"),
        ("x<=2,5", "write a split like"),
        ("2*3<=1", "write a split like"),
        ("x<=1e999", "within"),
        ("0*x<=1", "not zero"),
        ("x<=1;y<=2", "the root is split twice"),
        ("x<=1;LL:y<=2", "no node LL until node L is split"),
        ("left:x<=1", "made of L and R"),
        ("mass<=1", "no feature 'mass'; the features are petal length"),
        ("#5<=1", "no feature '#5'"),
        ("petal<=1", r"fits petal length \(cm\) \(#1\) and petal width"),
    ],
)
def test_a_mistake_is_named(splits, cause):
    with pytest.raises(InputError, match=f"hand-tree: .*{cause}"):
        fitted(FLOWERS, HandTree(splits=splits))


def test_features_go_by_name_by_its_start_or_by_number():
    for word in ("petal_width_cm", "Petal_W", "#2"):
        shares = fitted(FLOWERS, HandTree(splits=f"{word}<=0.1")).shares(FLOWERS.points)
        left = FLOWERS.points[:, 1] <= 0.1
        assert shares[:, 1] == pytest.approx(np.where(left, FLOWERS.labels[left].mean(), FLOWERS.labels[~left].mean()))


@given(st.integers(-6, 3), st.sampled_from([0, 20190]), st.integers(-9, 9), st.integers(1, 9), st.integers(-20, 20))
def test_points_on_a_line_on_paper_go_left(power, offset, a, b, limit):
    grid = np.array([(x, y) for x in range(-4, 5) for y in range(-4, 5)])
    stage = f"hand-tree:splits={a / 10}*x+{b / 10}*y<={limit + (a + b) * offset}e{power - 1}"
    model = algorithms.fit(typed(grid, power, offset), [0] * 81, stage)
    assert np.array_equal(model.predictor.leaves_at(model.data.points)[0] == 1, grid @ (a, b) <= limit)


def test_an_empty_leaf_answers_as_its_parent():
    model = algorithms.fit(*SIX, "hand-tree:splits=x<=2.5;R:x<=100")
    assert model.predict((200, 0)).item() == "B" and model.shares((200, 0)).tolist() == [[0.25, 0.75]]


def test_splits_are_set_and_removed_at_nodes():
    data = algorithms.fit(*SIX, "hand-tree").data
    stage = HandTree().with_split("", "x<=2.5").with_split("R", "y <= 1.5").with_split("RR", "x<=5")
    assert [stage.leaf_at(data, point) for point in [(2.5, 9), (3, 1), (5, 4), (6, 4)]] == ["L", "RL", "RRL", "RRR"]
    assert stage.with_split("", "x<=3").splits == "R:y<=1.5;RR:x<=5;x<=3"
    assert stage.without_split("R").splits == "x<=2.5" and stage.without_split("") == HandTree()
    assert HandTree().leaf_at(data, (0, 0)) == ""


def test_a_line_through_two_places():
    data = algorithms.fit(*SIX, "hand-tree").data
    plane = Slice.along(data)
    assert HandTree.test_through(data, plane, (2.5, 0), (2.5, 4)) == "x<=2.5"
    assert HandTree.test_through(data, plane, (0, 1), (4, 3)) == "y-0.5*x<=1"
    assert HandTree.test_through(data, plane, (0, 1), (4, 3), left=(0, 5)) == "-y+0.5*x<=-1"
    with pytest.raises(InputError):
        HandTree.test_through(data, plane, (1, 1), (1, 1))


@pytest.mark.parametrize("plane", [Slice.along(FLOWERS, (2, 3)), Slice.principal(FLOWERS, True)])
def test_a_drawn_line_is_where_it_was_drawn(plane):
    ends = np.array([(-1.0, 0.3), (0.7, 1.1)])
    stage = HandTree().with_split("", HandTree.test_through(FLOWERS, plane, *ends, left=(0, 5)))
    for end in ends:
        assert [stage.leaf_at(FLOWERS, plane.lift(end + np.array([0, up]))) for up in (0.01, -0.01)] == ["L", "R"]


def test_a_split_is_shown_beside_the_best_ones():
    frames = frames_of(*SIX, "hand-tree:splits=x<=2.5;R:y-0.5*x<=0.5", (3, 2))
    (step,) = saying(frames, "Split at y − 0.5x ≤ 0.5")
    assert "2/4 × 0.5 + 2/4 × 0 = 0.25, so the gain is 0.375 − 0.25 = 0.125" in step.caption
    yours, axis, oblique = table(step, "Splits of node 2").rows
    assert yours[1:] == ("y − 0.5x ≤ 0.5", "0.25") and axis[1:] == ("y ≤ 1.5", "0") and oblique[2] == "0"
    assert mark(step, "best axis-parallel")[0, :, 1] == pytest.approx(1.5)
    assert "y − 0.5x = 2 − 0.5 × 3 = 0.5 ≤ 0.5, so it goes left" in frames[-2].caption
    assert table(frames[-1], "Splits").rows == (yours, axis, oblique)


def test_moving_a_line_does_not_search_again():
    points, labels = cloud(7, 14, grid=3)

    def last_frame(threshold, draw):
        timeline = Story(algorithms.fit(points, labels, f"hand-tree:splits=x<={threshold}")).timeline()
        return draw(timeline, timeline.last)

    first = last_frame(0.5, lambda timeline, step: drain(timeline.full_frame(step)))
    moved = last_frame(1.5, lambda timeline, step: timeline.frame(step))
    assert not moved.awaits and table(moved, "Splits").rows[1:] == table(first, "Splits").rows[1:]
    best = best_line_energy(points.astype(int), labels) / 14
    assert float(table(moved, "Splits").rows[2][2]) == pytest.approx(best, rel=1e-3)
