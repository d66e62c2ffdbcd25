from itertools import pairwise

import numpy as np
from scipy.ndimage import label
from scipy.spatial.distance import cdist
from scipy.stats import norm

from algorithms import Knn

from .reading import about, percent


def islands(scene):
    regions = scene.regions()
    return label(regions == 0)[1] + label(regions == 1)[1] - 2


def unreduced(scene):
    return scene.using(Knn(k=1))


@about("Editing", "Islands")
def test_islands(scene):
    sample = scene.data.sample
    assert islands(scene) >= 8 and sample.name == "two-gaussians"
    yield f"on {percent(scene.error)} of fresh"
    yield f"x = 0, with {percent(norm.cdf(-sample.distance / 2 / sample.noise))}"


@about("Editing", "Holdout editing")
def test_holdout(scene):
    assert scene.error < unreduced(scene).error and scene.kept < len(scene.data) / 2
    yield f"leaves {scene.kept} of the {len(scene.data)}, and the error falls to {percent(scene.error)}"


@about("Editing", "Again and again")
def test_rounds(scene):
    kept = [len(scene.data), *(scene.having(rounds=rounds).kept for rounds in range(1, 5))]
    assert all(after <= before / 2 for before, after in pairwise(kept))
    yield f"{scene.stage.rounds} rounds leave {scene.kept}, with an error of {percent(scene.error)}"
    yield "from 1 to 4"


@about("Editing", "Wilson editing")
def test_wilson(scene):
    assert islands(scene) == 0 and scene.having(k=9).error < scene.error
    yield f"its {scene.stage.k} nearest"
    yield from (f"keeps {scene.kept} points, with an error of {percent(scene.error)}", "Set k to 9")


@about("Editing", "Side by side")
def test_the_editors(scene):
    ranked = sorted(scene.panes, key=lambda pane: pane.error)
    assert (ranked[0].stage.name, ranked[-1].stage.name, len(ranked)) == ("edit-multiedit", "edit-tomek", 4)
    assert ranked[-1].error < unreduced(scene).error
    yield f"the {percent(unreduced(scene).error)} of plain"


@about("Editing", "Your turn")
def test_editing_by_hand(scene):
    apart = np.sort(cdist(scene.data.points, scene.data.points))
    assert (apart[:, 3] < apart[:, 4]).all(), "the three nearest are never in doubt"
    assert len(scene.answers_asked) == len(scene.data) and len(set(scene.answers_asked)) == 2
    yield from (f"these {len(scene.data)} points", f"its {scene.stage.k} nearest")


@about("Condensing", "Too many")
def test_too_many_points(scene):
    others = scene.having(k=2).model.neighbours(scene.data.points)[:, 1]
    assert np.mean(scene.data.labels[others] == scene.data.labels) > 0.9
    yield f"all {len(scene.data)} points"


@about("Condensing", "Bayes risk")
def test_bayes_risk(scene):
    assert "probes" in scene.captions and "true class probabilities" in scene.captions
    yield f"these {len(scene.data)} overlapping points, {scene.kept} stay"


@about("Condensing", "Hart's rule")
def test_hart(scene):
    points, labels = scene.data.points, scene.data.labels
    to_other_class = np.where(labels[:, None] != labels, cdist(points, points), np.inf).min(axis=1)
    assert scene.training_error == 0 and scene.model.kept[0] == 0
    assert (to_other_class[scene.model.kept[:4]] > np.median(to_other_class)).any()
    yield f"{scene.kept} stored points classify all {len(scene.data)} correctly"


@about("Condensing", "Voronoi")
def test_voronoi(scene):
    gabriel = scene.having(graph="gabriel")
    assert (scene.regions() == unreduced(scene).regions()).all()
    assert gabriel.kept < scene.kept > scene.using("condense-hart").kept
    assert 0 < np.mean(gabriel.regions() != scene.regions()) < 0.1
    yield f"takes {scene.kept} points"


@about("Condensing", "Side by side")
def test_the_condensers(scene):
    bayes, hart, voronoi, edited = scene.panes
    strays = np.flatnonzero((scene.data.points[:, 0] > 0) != scene.data.labels)
    assert all(np.isin(strays, pane.model.kept).mean() > 0.7 for pane in (hart, voronoi))
    assert bayes.error < min(hart.error, voronoi.error, edited.error)
    yield f"keeps {hart.kept} points"
    yield f"rises from {percent(unreduced(scene).error)} to {percent(hart.error)}"
    yield from (f"keeps only {edited.kept}", f"does best, with {percent(bayes.error)}")


@about("Condensing", "Your turn")
def test_condensing_by_hand(scene):
    assert scene.kept < len(scene.data) and scene.answers_asked and "equal distances" not in scene.captions
    yield from (f"these {len(scene.data)} points", f"with point {scene.model.kept[0]}")
