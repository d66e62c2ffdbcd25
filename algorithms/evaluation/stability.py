"""How much a boundary depends on the luck of the sample."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..data.slice import Slice
from ..geometry import Grid
from ..maps.painting import ClassMap
from ..stage import Predictor
from ..work import Work
from .cross_validation import part_of

HALVINGS = 4


@dataclass(frozen=True, eq=False)
class Resample:
    data: Dataset
    rows: Array | None
    """For a bootstrap sample, where its points came from."""


def resample(data: Dataset, number: int, seed: int, is_bootstrap: bool) -> Resample:
    """As many points again: new ones from the sample, or else these ones drawn with replacement."""
    rng = np.random.default_rng([seed, number])
    if is_bootstrap or data.sample is None:
        rows = np.sort(rng.integers(len(data), size=len(data)))
        return Resample(part_of(data, rows), rows)
    points, labels = data.sample.draw(len(data), "study", int(rng.integers(2**62)))
    return Resample(replace(data, points=points, labels=labels, test=None), None)


def boundary_of(predictor: Predictor, plane: Slice, grid: Grid) -> Work[Array]:
    """Segments shaped [segment, 2, 2], by marching squares over the map."""
    picture = yield from ClassMap(predictor, plane).paint(grid)
    places = grid.points().reshape(*grid.shape, 2)
    across = yield from _crossings(predictor, plane, picture, places, np.s_[:, :-1], np.s_[:, 1:])
    up = yield from _crossings(predictor, plane, picture, places, np.s_[:-1], np.s_[1:])

    # Each square between four pixels has none, or else two to four, of its sides crossed.
    sides = [across[:-1], across[1:], up[:, :-1], up[:, 1:]]
    is_met = np.any([~np.isnan(side[..., 0]) for side in sides], axis=0)
    ends = np.stack([side[is_met] for side in sides], axis=1)
    is_crossed = ~np.isnan(ends[..., 0])
    is_junction = is_crossed.sum(axis=1) > 2
    plain, meeting = ends[~is_junction][is_crossed[~is_junction]], ends[is_junction]
    spokes = np.stack(np.broadcast_arrays(meeting, np.nanmean(meeting, axis=1, keepdims=True)), axis=2)
    return np.concatenate([plain.reshape(-1, 2, 2), spokes[is_crossed[is_junction]]])


def _crossings(
    predictor: Predictor, plane: Slice, picture: Array, places: Array, here: Any, beside: Any
) -> Work[Array]:
    """Where the answer changes between each pixel and the one beside it, found by halving. NaN where it does not."""
    changes = picture[here] != picture[beside]
    answer, near, far = picture[here][changes], places[here][changes], places[beside][changes]
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        is_same = (yield from predictor.predict(plane.lift(middle))) == answer
        near[is_same], far[~is_same] = middle[is_same], middle[~is_same]
    crossings = np.full((*changes.shape, 2), np.nan)
    crossings[changes] = (near + far) / 2
    return crossings
