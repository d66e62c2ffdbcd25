"""What every registered stage must do."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms.arrays import evenly
from algorithms.data.slice import Slice
from algorithms.story import Story
from algorithms.work import drain
from tests.calculator import check
from tests.oracles import FEATURES, cloud, pixel_centres, slice_centres

VARIANTS = [
    "knn:k=4,ties=random,metric=manhattan,reject_distance=0.7",
    "knn:k=4,ties=nearest,metric=chebyshev",
    "knn:k=4,weights=inverse",
    "kd-tree:k=3",
    "branch-and-bound:k=4,clustering=ward,leaf_size=3",
    "approximate:k=3,epsilon=3,leaf_size=2,ties=random",
    "edit-holdout:rounds=2,k=3",
    "edit-wilson:variant=repeated",
    "edit-wilson:variant=all-k",
    "condense-voronoi:graph=gabriel",
    "rotation-tree:trees=4,rotate=node,member=3",
    "rotation-tree:angle=45",
    "annealed-tree:trees=3,moves=30,chain=2,min_leaf=3",
    "axis-tree:trees=2,member=2,bootstrap=on,subspace=2,prune=cv,energy=information-gain",
    "axis-tree:prune=0.02,energy=twoing",
    "rotation-tree:trees=2,matrix=two-vectors,subspace=3,energy=max-minority",
    "hand-tree:splits=#1<=1;R:-2*#1<=-4;L:#1<=-9,energy=sum-minority",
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


def draw_all(model, query, most=40, plane=None):
    timeline = Story(model).timeline(query, plane)
    frames = [drain(timeline.full_frame(step)) for step in evenly(timeline.last + 1, most)]
    for frame in frames:
        assert frame.caption.endswith(".")
        assert "nan" not in frame.caption.split()
        check(frame.caption)
        assert frame.question is None or 0 <= frame.question.answer < len(frame.question.choices) > 1
        assert frame.line is None or 0 <= frame.line < len(frame.code)
        assert all(np.isfinite(mark.xy).all() for mark in frame.marks)
    assert timeline.key_steps(0, timeline.last)[-1] == timeline.last


@each_pipeline
def test_same_seed_same_result(pipeline):
    first, second = fit(pipeline), fit(pipeline)
    assert first.summary == second.summary
    assert np.array_equal(first.codes(QUERIES), second.codes(QUERIES))


@each_pipeline
def test_drawing_changes_nothing_and_inputs_are_untouched(pipeline):
    points, labels, queries = POINTS.copy(), LABELS.copy(), QUERIES.copy()
    model = fit(pipeline, points, labels)
    draw_all(model, (0.3, 0.2))
    assert np.array_equal(model.codes(queries), fit(pipeline).codes(QUERIES))
    assert all(map(np.array_equal, (points, labels, queries), (POINTS, LABELS, QUERIES)))
    assert points.flags.writeable


@each_pipeline
def test_batch_equals_one_at_a_time(pipeline):
    model = fit(pipeline)
    batch, singles = model.answers(QUERIES), [model.answers(query) for query in QUERIES]
    assert np.array_equal(batch.labels, model.codes(QUERIES))
    for field, values in vars(batch).items():
        assert values is None or np.array_equal(values, np.concatenate([getattr(each, field) for each in singles]))


@each_pipeline
@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("extent", [(-3, 5, -3, 4), (-300, 200, -100, 400), (0.5, 0.5001, 0.2, 0.2001)])
def test_map_equals_predict(pipeline, standardise, extent):
    model, size = fit(pipeline, standardise=standardise), (131, 77)
    picture = model.decision_map(extent, size)
    assert picture.shape == (77, 131)
    assert np.array_equal(picture.ravel(), model.codes(pixel_centres(extent, size)))


@each_pipeline
@pytest.mark.parametrize("features", [count for count in FEATURES if count != 2])
def test_any_number_of_features(pipeline, features):
    (points, labels), queries = cloud(0, 60, 3, features=features), cloud(1, 20, features=features)[0]
    if features > 2 and pipeline.startswith(("exact-oblique-tree", "condense-voronoi")):
        with pytest.raises(algorithms.InputError, match=r"; use (annealed-tree|condense-hart)"):
            fit(pipeline, points, labels)
        return
    model, extent, size = fit(pipeline, points, labels, standardise=features == 5), (-3, 5, -3, 4), (37, 21)
    axes = (0, 1) if features == 1 else (features - 1, 1)
    picture = model.decision_map(extent, size, axes, queries[0])
    assert np.array_equal(picture.ravel(), model.codes(slice_centres(extent, size, axes, queries[0])))
    assert model.codes(queries).tolist() == [model.codes(query)[0] for query in queries]
    draw_all(model, queries[0], 15)
    draw_all(model, queries[0], 15, Slice.principal(model.data, model.standardise, queries[0]))


@each_pipeline
def test_a_model_pickles_even_after_its_steps_were_shown(pipeline):
    model = fit(pipeline)
    draw_all(model, (0.3, 0.2), 5)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(QUERIES), model.predict(QUERIES))


@each_pipeline
def test_shares_sum_to_one(pipeline):
    shares = fit(pipeline).shares(QUERIES)
    assert shares.shape == (25, 3) and shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)


@each_pipeline
def test_seeking_equals_playing(pipeline):
    played, sought = (Story(fit(pipeline)).timeline((0.3, 0.2)) for _ in range(2))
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
    assert np.array_equal(picture.ravel(), model.codes(pixel_centres(extent, (24, 24))))
    assert picture.max() < max(len(model.classes), 0)
    assert (len(model.kept) > 0) == (len(points) > 0)
    draw_all(model, points[0] if len(points) else (0, 0), most=12)


@pytest.mark.parametrize("name", algorithms.STAGES)
def test_parameter_extremes(name):
    kind = algorithms.STAGES[name]
    for key, parameter in kind.parameters().items():
        if parameter.is_text:
            continue
        for value in parameter.choices or (parameter.low, parameter.high):
            stage = replace(kind(), **{key: value})
            assert algorithms.parse_stage(stage.spec()) == stage
            draw_all(algorithms.fit(POINTS[:12], LABELS[:12], stage), (0, 0), most=6)
        if not parameter.choices:
            with pytest.raises(algorithms.InputError, match=f"{name}: {key} must be"):
                replace(kind(), **{key: parameter.low - 1})
