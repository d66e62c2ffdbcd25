import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import InputError, rotation_between
from algorithms.data.samples import Moons
from algorithms.geometry import inside
from algorithms.narration.frame import Labels, Lines, Role
from algorithms.narration.views.rotation.view import RotationView
from algorithms.parameters import parse
from algorithms.registry import VIEWS
from algorithms.words import value_of
from tests.calculator import check

from .viewing import frames, run

DATA = Moons(size=2).dataset()
VECTORS = st.lists(st.integers(-90, 90), min_size=9, max_size=9).filter(lambda each: any(each[:2]))


def steps(stage=None, **settings):
    timeline = run(RotationView(**settings), DATA)[0]
    return frames(timeline, stage) if stage else [timeline.frame(step) for step in range(timeline.last - 2)]


def written(frame, role, count):
    """The numbers of the first matrix in this colour, in reading order."""
    texts = (mark.texts for mark in frame.board[0].marks if isinstance(mark, Labels) and mark.role is role)
    return np.array(list(map(value_of, next(each for each in texts if len(each) == count))))


def test_the_worked_example_in_two_dimensions():
    start, angles, of_x, of_y, product = steps(x="3 4", y="0 1")
    assert "X = (3, 4) and Y = (0, 1)" in start.caption
    assert "θ = 53.13°" in angles.caption and "φ = 90°" in angles.caption
    assert "r = √(3² + 4²) = 5, c = a/r = 3 / 5 = 0.6 and s = −b/r = −4 / 5 = −0.8" in of_x.caption
    assert written(of_x, Role.CANDIDATE, 4).tolist() == [0.6, 0.8, -0.8, 0.6]
    assert of_x.question.choices[of_x.question.answer] == "(5, 0)" and "c = a/r = 0 / 1 = 0" in of_y.caption
    assert written(product, Role.ACTIVE, 4).tolist() == [0.8, -0.6, 0.6, 0.8]
    assert "90 − 53.13 = 36.87 degrees" in product.caption
    turned = [mark.xy[1] for mark in product.board[0].marks if mark.role is Role.ACTIVE and len(mark.xy) == 2]
    assert turned[0] == pytest.approx([0, np.hypot(*product.board[0].handles.xy[0])])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(VECTORS, VECTORS, st.sampled_from([2, 2, 3, 5, 9]), st.sampled_from(["pairwise", "sequential"]))
def test_a_calculator_agrees_with_every_step_and_everything_fits(x, y, size, schedule):
    x, y = (" ".join(str(value / 10) for value in vector[:size]) for vector in (x, y))
    shown = steps(dimensions=size, schedule=schedule, x=x, y=y)
    assert sum(check(frame.caption) for frame in shown) >= 6
    for (chart,) in (frame.board for frame in shown):
        assert all(inside(mark.xy, chart.extent).all() for mark in chart.marks)


@pytest.mark.parametrize("schedule", ["pairwise", "sequential"])
def test_the_matrix_in_brackets_is_the_librarys(schedule):
    x, y = (1, 2, -2, 4), (3, -1, 2, 2)
    product = steps(dimensions=4, schedule=schedule, x="1 2 -2 4", y="3 -1 2 2")[-1]
    assert written(product, Role.ACTIVE, 16) == pytest.approx(rotation_between(x, y, schedule).ravel(), abs=0.005)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("pairwise", [[(0, 1), (2, 3)], [(0, 2)], [(0, 4)]]),
        ("sequential", [[(3, 4)], [(2, 3)], [(1, 2)], [(0, 1)]]),
    ],
)
def test_the_diagram_lights_each_rounds_pairs_beside_the_other_schedule(schedule, expected):
    lit = []
    for frame in steps("Mx", dimensions=5, schedule=schedule)[1:]:
        marks = frame.board[0].marks
        labels = [mark for mark in marks if isinstance(mark, Labels)]
        assert {("Sequential: 4 rounds",), ("Pairwise: 3 rounds",)} <= {mark.texts for mark in labels}
        xs = [mark.xy[:, 0].tolist() for mark in labels if mark.texts == tuple("01234")][schedule == "pairwise"]
        lines = [mark.xy for mark in marks if isinstance(mark, Lines) and mark.role is Role.ACTIVE]
        elbows = [xy for xy in lines if len(xy) == 3 and xy[1, 1] == xy[2, 1]]
        lit.append([(xs.index(xy[2, 0]), xs.index(xy[0, 0])) for xy in elbows])
    assert lit == expected


@pytest.mark.parametrize("size", [2, 3])
def test_the_histogram_of_arccosines_is_flat_only_in_two_dimensions(size):
    arccosines, _, traces = steps("Many matrices", dimensions=size)
    edges = np.linspace(0, np.pi, 25)
    uniform = np.diff(edges) / np.pi if size == 2 else -np.diff(np.cos(edges)) / 2
    shares = {mark.name: mark.xy[::2, 1] / 100 for mark in arccosines.board[0].marks if isinstance(mark, Lines)}
    assert shares["fresh vectors"] == pytest.approx(uniform, abs=0.008)
    assert np.allclose(shares["two vectors"], 1 / 24, atol=0.008) == (size == 2)
    moments = list(map(value_of, traces.panels[0].rows[0][1:]))
    assert moments == pytest.approx((0, 2) if size == 2 else (0.61, 1.9), abs=0.1)
    assert traces.question.choices[traces.question.answer] == ("yes" if size == 2 else "no")


def test_a_handle_sets_its_own_vector_and_stays_inside_the_circle():
    handles = steps(x="3 4")[0].board[0].handles
    assert handles.move(1, handles.xy[0] * (-1, 1)) == RotationView(x="3 4", y="-3 4")
    assert handles.move(0, np.array([0, -1e3])).x == "0 -5"
    assert handles.move(0, np.zeros(2)).x == "0.8 0"
    assert steps(x="6 8")[0].board[0].handles.xy[0] == pytest.approx(handles.xy[0])
    assert steps(x="1e6 1e6")[0].board[0].handles.move(0, np.array([1e3, 0])).x == "1000000 0"


def test_vectors_are_read_back_from_the_views_own_text():
    view = RotationView(x="(3.0, −4)", y="1e-2; 1")
    assert (view.x, view.y) == ("3 -4", "0.01 1") and parse(view.spec(), VIEWS, "view") == view
    assert parse("rotation:dimensions=3,schedule=pairwise,seed=0", VIEWS, "view") == RotationView(dimensions=3)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ("0 0", "direction"),
        ("nan 1", "direction"),
        ("3 four", "numbers"),
        ("1 2 3", "3 numbers"),
    ],
)
def test_bad_vectors_are_refused(x, message):
    with pytest.raises(InputError, match=message):
        steps(x=x)
