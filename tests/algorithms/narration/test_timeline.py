import numpy as np

import algorithms
from algorithms.narration.frame import Frame
from algorithms.narration.timeline import Phase, Timeline
from algorithms.story import Story
from tests.oracles import cloud


def test_steps_stages_and_key_steps():
    def phase(count, name, keys=()):
        return Phase(count, lambda step: Frame(f"{name}{step}"), lambda: keys, name)

    timeline = Timeline([phase(1, "a"), phase(0, "unused"), phase(5, "b", [2]), phase(3, "b")])
    assert [timeline.frame(step).caption for step in (0, 1, 5, 6, 8)] == ["a0", "b0", "b4", "b0", "b2"]
    assert timeline.stages == [(0, "a"), (1, "b")]
    assert timeline.key_steps(0, 8) == [0, 3, 5, 8]
    assert [timeline.key_beside(3, 1), timeline.key_beside(6, -1), timeline.phase_beside(2, 1)] == [5, 5, 6]


def test_a_large_tree_stays_linked_with_the_plane():
    points, labels = cloud(0, 3000)
    model = algorithms.fit(points * (1, 50), labels, "approximate:leaf_size=2", standardise=True)
    timeline = Story(model).timeline((0.3, 10))
    diagram, node = timeline.frame(timeline.last).portrait, 0
    while diagram.children(node):
        node = diagram.child_at(node, np.array([0.3, 10]))
    text, (cell, _) = diagram.describe(node)
    assert text.endswith(("1 point", "2 points"))
    assert (cell.xy[0].min(axis=0) <= (0.3, 10)).all() and (cell.xy[0].max(axis=0) >= (0.3, 10)).all()
