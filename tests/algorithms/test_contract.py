"""What every registered stage must do."""

from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms.arrays import evenly
from algorithms.work import drain
from tests.oracles import cloud, pixel_centres

VARIANTS = [
    "knn:k=4,ties=random,metric=manhattan,reject_distance=0.7",
    "knn:k=4,ties=nearest,metric=chebyshev",
    "branch-and-bound:k=4,clustering=ward,leaf_size=3",
    "approximate:k=3,epsilon=3,leaf_size=2,ties=random",
    "edit-holdout:rounds=2,k=3",
    "edit-wilson:variant=repeated",
    "edit-wilson:variant=all-k",
    "condense-voronoi:graph=gabriel",
    "rotation-tree:trees=4,rotate=node,member=3",
    "rotation-tree:angle=45",
    "annealed-tree:trees=3,moves=30,chain=2,min_leaf=3",
    "edit-wilson condense-hart branch-and-bound",
    "edit-tomek axis-tree",
]
PIPELINES = [*algorithms.STAGES, *VARIANTS]
AWKWARD = {
    "empty": ([], []),
    "one point": ([(1, 2)], "A"),
    "two points": ([(0, 0), (1, 1)], "AB"),
    "one class": (cloud(1, 20)[0], "A" * 20),
    "copies": ([(1, 1)] * 50, "ABB" * 16 + "AA"),
    "collinear": ([(x, 0) for x in range(30)], "AAABB" * 6),
    "slanting line": ([(0.1 * x, 0.3 * x) for x in range(30)], "AAABB" * 6),
    "grid": cloud(2, 60, 3, grid=1),
    "far from zero": (cloud(3, 40)[0] + 1e9, "AB" * 20),
    "tiny": (cloud(3, 40)[0] * 1e-30, "AB" * 20),
    "huge": (cloud(3, 40)[0] * 1e90, "AB" * 20),
    "outlier": (np.vstack([cloud(4, 39)[0], (1e12, -1e12)]), "AB" * 20),
    "twenty classes": cloud(5, 60, 20),
}
POINTS, LABELS = cloud(0, 70, 3)
QUERIES = cloud(9, 25)[0] * 1.5
each_pipeline = pytest.mark.parametrize("pipeline", PIPELINES)


def fit(pipeline, points=POINTS, labels=LABELS, **more):
    return algorithms.fit(points, labels, *pipeline.split(), **more)


def essence(frame):
    masks = [None if mask is None else mask.tolist() for mask in (frame.alive, frame.focus)]
    return frame.caption, frame.line, frame.counters, [(mark.role, mark.xy.tolist()) for mark in frame.marks], masks


def draw_all(model, query, most=40):
    timeline = drain(model.timeline(query))
    frames = [drain(timeline.full_frame(step)) for step in evenly(timeline.last + 1, most)]
    for frame in frames:
        assert frame.caption.endswith(".")
        assert "nan" not in frame.caption.split()
        assert frame.line is None or 0 <= frame.line < len(frame.code)
        assert all(np.isfinite(mark.xy).all() for mark in frame.marks)
    assert timeline.key_steps(0, timeline.last)[-1] == timeline.last


@each_pipeline
def test_same_seed_same_result(pipeline):
    first, second = fit(pipeline), fit(pipeline)
    assert first.summary == second.summary
    assert np.array_equal(first.predict(QUERIES), second.predict(QUERIES))


@each_pipeline
def test_drawing_changes_nothing_and_inputs_are_untouched(pipeline):
    points, labels, queries = POINTS.copy(), LABELS.copy(), QUERIES.copy()
    model = fit(pipeline, points, labels)
    draw_all(model, (0.3, 0.2))
    assert np.array_equal(model.predict(queries), fit(pipeline).predict(QUERIES))
    assert all(map(np.array_equal, (points, labels, queries), (POINTS, LABELS, QUERIES)))
    assert points.flags.writeable


@each_pipeline
def test_batch_equals_one_at_a_time(pipeline):
    model = fit(pipeline)
    batch, singles = model.answers(QUERIES), [model.answers(query) for query in QUERIES]
    assert np.array_equal(batch.labels, model.predict(QUERIES))
    for field, values in vars(batch).items():
        assert values is None or np.array_equal(values, np.concatenate([getattr(each, field) for each in singles]))


@each_pipeline
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("extent", [(-3, 5, -3, 4), (-300, 200, -100, 400), (0.5, 0.5001, 0.2, 0.2001)])
def test_map_equals_predict(pipeline, standardise, extent):
    model, size = fit(pipeline, standardise=standardise), (131, 77)
    picture = model.decision_map(extent, size)
    assert picture.shape == (77, 131)
    assert np.array_equal(picture.ravel(), model.predict(pixel_centres(extent, size)))


@each_pipeline
def test_seeking_equals_playing(pipeline):
    played, sought = (drain(fit(pipeline).timeline((0.3, 0.2))) for _ in range(2))
    frames = [essence(played.frame(step)) for step in range(min(played.last + 1, 400))]
    for step in np.random.default_rng(0).permutation(len(frames))[:40]:
        assert essence(sought.frame(step)) == frames[step]


@each_pipeline
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data(pipeline, name):
    points, labels = AWKWARD[name]
    model = fit(pipeline, points, list(labels))
    reach = 1.2 * np.abs(points).max() if len(points) else 1.0
    extent = (-reach, reach, -reach, reach)
    picture = model.decision_map(extent, (24, 24))
    assert np.array_equal(picture.ravel(), model.predict(pixel_centres(extent, (24, 24))))
    assert picture.max() < max(len(model.classes), 0)
    assert (len(model.kept) > 0) == (len(points) > 0)
    draw_all(model, points[0] if len(points) else (0, 0), most=12)


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_parameter_extremes(name):
    kind = algorithms.STAGES[name]
    for key, parameter in kind.parameters().items():
        for value in parameter.choices or (parameter.low, parameter.high):
            stage = replace(kind(), **{key: value})
            assert algorithms.parse_stage(stage.spec()) == stage
            draw_all(algorithms.fit(POINTS[:12], LABELS[:12], stage), (0, 0), most=6)
        if not parameter.choices:
            with pytest.raises(algorithms.InputError, match=f"{name}: {key} must be"):
                replace(kind(), **{key: parameter.low - 1})
