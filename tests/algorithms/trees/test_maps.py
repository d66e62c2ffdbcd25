"""A tree's map is its answer at every pixel."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import algorithms
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.maps.painting import ClassMap, ShareMap
from algorithms.trees.forest import Forest
from algorithms.work import drain
from tests.oracles import FEATURES, cloud, clouds

STAGES = [
    "axis-tree",
    "axis-tree:min_leaf=4,prune=0.01",
    "axis-tree:trees=5,bootstrap=on",
    "rotation-tree:angle=45",
    "rotation-tree:trees=6",
    "annealed-tree:moves=20,trees=2",
    "hand-tree:splits=#1<=0.5;L:-3*#1<=4.5;R:#1<=-7",
]


@given(
    clouds(most=80, features=FEATURES),
    st.sampled_from(STAGES),
    st.sampled_from([0, 0, 0, -14, -6, 3, 90]),
    st.booleans(),
)
def test_the_maps_are_exact_on_the_cuts_themselves(data, stage, zoom, is_principal):
    model, through = algorithms.fit(*data, stage), np.full(data[0].shape[1], 0.5)
    plane = Slice.principal(model.data, True, through) if is_principal else Slice.along(model.data, through=through)
    grid = Grid.over(tuple(np.array([-6.125, 5.875, -5.125, 4.875]) * 10.0**zoom + (0.5 if zoom else 0)), (48, 40))
    queries = plane.lift(grid.points())
    assert np.array_equal(drain(ClassMap(model.predictor, plane).paint(grid)).ravel(), model.codes(queries))
    levels = np.rint(100 * model.shares(queries).max(axis=1))
    assert np.array_equal(drain(ShareMap(model.predictor, plane).paint(grid)).ravel(), levels)


@pytest.mark.parametrize("stage", STAGES[:-1])
@pytest.mark.parametrize("kind", [ClassMap, ShareMap])
def test_an_ordinary_map_asks_about_no_pixel(stage, kind, monkeypatch):
    model = algorithms.fit(*cloud(0, 100, 3, features=5), stage)
    monkeypatch.delattr(Forest, "leaves_at")
    picture = drain(
        kind(model.predictor, Slice.principal(model.data, False)).paint(Grid.over((-4, 4, -4, 4), (90, 70)))
    )
    assert picture.min() >= 0
