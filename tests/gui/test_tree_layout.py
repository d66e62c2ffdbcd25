from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.model import fitting
from algorithms.narration.frame import Role
from algorithms.pipeline import as_pipeline
from algorithms.story import Story
from algorithms.work import drain
from gui.document.sources import sample_data
from gui.figures.diagrams.gallery import map_boxes, surrounds
from gui.figures.diagrams.shapes import Branch, Marker, Medium, Tile, Words
from gui.figures.diagrams.tree import TreeLayout
from gui.figures.theme import LIGHT, SHAPES
from gui.figures.typesetting import width_of

MEDIUM = Medium(LIGHT, (0, 1, 2), width_of)
ROOMY, ONE_COLUMN = (200, 100), (37, 46)


@cache
def timeline_of(sample, stage, query=None):
    data = sample_data(sample)
    return Story(drain(fitting(data, as_pipeline([stage])))).timeline(query)


def last_portrait(*arguments):
    timeline = timeline_of(*arguments)
    return timeline.frame(timeline.last).portrait


def texts_in(drawing, node):
    box = drawing.boxes[node]
    return [shape.text for shape in drawing.shapes if isinstance(shape, Words) and box.holds(shape.x, shape.y)]


def test_the_iris_tree_says_what_the_textbook_does():
    drawing = TreeLayout(last_portrait("iris-all", "axis-tree:max_depth=2"), MEDIUM).fitted(ROOMY)
    assert [texts_in(drawing, node) for node in range(5)] == [
        ["petal length (cm) ≤ 2.45", "50", "50", "50", "#0", "Gini 0.667"],
        ["setosa", "50", "#1", "Gini 0"],
        ["petal width (cm) ≤ 1.75", "50", "50", "#2", "Gini 0.5"],
        ["versicolor", "49", "5", "#3", "Gini 0.168"],
        ["virginica", "1", "45", "#4", "Gini 0.043"],
    ]
    tiles = [each for each in drawing.shapes if isinstance(each, Tile) and drawing.boxes[3].holds(*each.rect[:2])]
    bar = {tile.fill: tile.rect.width for tile in tiles if not tile.edge}
    assert bar[LIGHT.classes[1]] / bar[LIGHT.classes[2]] == pytest.approx(49 / 5)
    words = {each.text: each.x for each in drawing.shapes if isinstance(each, Words) and each.y < drawing.boxes[1].top}
    assert words["yes"] < drawing.boxes[1].middle < drawing.boxes[2].middle < words["no"]


def test_the_query_s_path_is_lit():
    drawing = TreeLayout(last_portrait("iris-all", "axis-tree:max_depth=2", (6, 3, 5, 2)), MEDIUM).fitted(ROOMY)
    lit = [each for each in drawing.shapes if isinstance(each, Branch) and each.colour == LIGHT.roles[Role.ACTIVE]]
    assert sorted(drawing.node_at(*branch.end) for branch in lit) == [2, 4]


@pytest.mark.parametrize("sample", ["iris-all", "wine"])
def test_three_levels_of_tests_fit_one_column_of_a_page(sample):
    diagram = last_portrait(sample, "axis-tree:max_depth=3")
    assert len(TreeLayout(diagram, MEDIUM).fitted(ONE_COLUMN).boxes) == len(diagram.parent)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(["axis-tree", "rotation-tree", "kd-tree", "branch-and-bound"]),
    st.floats(0, 0.99),
    st.tuples(st.floats(26, 90), st.floats(19, 60)),
)
def test_a_drawing_fits_its_room_and_nothing_overlaps(stage, when, room):
    timeline = timeline_of("wine", stage)
    diagram = timeline.frame(1 + int(when * (timeline.last - 2))).portrait
    layout = TreeLayout(diagram, MEDIUM)
    drawing = layout.fitted(room)
    assert drawing.scale_in(room) > 1 - 1e-9 and (diagram.current or 0) in drawing.boxes
    for one, other in combinations(drawing.boxes.values(), 2):
        apart = abs(one.middle - other.middle) >= (one.width + other.width) / 2
        assert apart or one.bottom < other.top or other.bottom < one.top
    for words in (each for each in drawing.shapes if isinstance(each, Words) and each.text not in ("yes", "no")):
        end = words.x + width_of(words.text, words.is_bold)
        assert drawing.node_at(words.x, words.y) == drawing.node_at(end, words.y) is not None
    again = layout.folded(drawing.folding)
    assert again.boxes.keys() == drawing.boxes.keys()


def test_a_folded_node_counts_its_leaves_and_has_no_class_s_marker():
    layout = TreeLayout(last_portrait("iris-all", "axis-tree"), MEDIUM)
    whole = layout.fitted(ROOMY)
    folded = layout.folded(whole.toggled(2))
    assert sorted(folded.boxes) == [0, 1, 2] and texts_in(folded, 2) == ["+ 8 leaves"]
    assert layout.folded(folded.toggled(2)).boxes == whole.boxes

    search = TreeLayout(timeline_of("wine", "kd-tree").frame(170).portrait, MEDIUM).fitted((26, 19))
    assert any("+" in "".join(texts_in(search, node)) for node in search.boxes)
    assert not any(each.outline is shape for each in search.shapes if isinstance(each, Marker) for shape in SHAPES[1:])


def test_a_long_path_loses_its_top_until_that_is_clicked():
    timeline = timeline_of("wine", "rotation-tree")
    layout = TreeLayout(timeline.frame(timeline.last - 1).portrait, MEDIUM)
    drawing, path = layout.fitted((28, 18)), layout.diagram.path_to(layout.diagram.current)
    missing = path.index(drawing.folding.top)
    assert texts_in(drawing, path[missing - 1]) == [f"{missing} levels above"]
    assert {*path} <= layout.folded(drawing.toggled(path[missing - 1])).boxes.keys()


def test_a_long_rule_is_short_on_its_node_and_whole_when_described():
    diagram = last_portrait("wine", "rotation-tree")
    heading, whole = texts_in(TreeLayout(diagram, MEDIUM).fitted(ROOMY), 0), diagram.describe(0)[0]
    first, threshold = " ".join(heading[:-5]).split(" + 12 terms ")
    assert f"left if {first} " in whole and whole.endswith(threshold)
    assert all(name in whole for name in sample_data("wine").features)


def test_a_gallery_s_maps_fill_their_room_without_meeting():
    boxes = np.array(map_boxes(last_portrait("iris-all", "axis-tree:trees=30,bootstrap=on"), (30, 20)))
    assert len(boxes) == 12 and (boxes[:, :2] >= 0).all() and (boxes[:, :2] + boxes[:, 2:] <= (30, 20)).all()
    assert all((abs(one[:2] - other[:2]) > one[2:]).any() for one, other in combinations(boxes, 2))
    assert 12 * boxes[0, 2] * boxes[0, 3] > 0.5 * 30 * 20


def test_each_count_follows_its_own_class_s_marker_the_right_way_up():
    medium = Medium(LIGHT, (0, 1, 4), width_of)
    drawing = TreeLayout(last_portrait("iris-all", "axis-tree:max_depth=2"), medium).fitted(ROOMY)
    markers = [each for each in drawing.shapes if isinstance(each, Marker) and drawing.boxes[3].holds(each.x, each.y)]
    counts = [drawing.shapes[[*map(id, drawing.shapes)].index(id(each)) + 1].text for each in markers]
    assert (counts, [each.fill for each in markers]) == (["49", "5"], [LIGHT.classes[1], LIGHT.classes[4]])
    upwards, downwards = (np.sign(each.corners[:, 1] - each.y).tolist() for each in markers)
    assert (sorted(upwards), sorted(downwards)) == ([-1, 1, 1], [-1, -1, 1])


def test_a_gallery_lights_the_tree_of_the_step():
    timeline = timeline_of("iris-all", "axis-tree:trees=3,bootstrap=on")
    gallery = next(
        frame.portrait for frame in map(timeline.frame, range(timeline.last)) if frame.caption.startswith("Tree 2 of")
    )
    shapes, lit = list(surrounds(gallery, boxes := map_boxes(gallery, (30, 20)), MEDIUM)), LIGHT.roles[Role.ACTIVE]
    assert [each.rect for each in shapes if isinstance(each, Tile) and each.edge == lit] == [boxes[1]]
    assert [each.text for each in shapes if isinstance(each, Words) and each.colour == lit] == ["Tree 2"]
