import numpy as np
import pytest
from scipy.ndimage import label
from scipy.stats import norm

import algorithms
from algorithms import TIE, TOO_FAR

from .reading import about, pair, percent

A, B = 0, 1


def limits(sample):
    """The Bayes error, and the error of 1-NN with endless data, for two round Gaussians."""
    x, centre = np.linspace(-12, 12, 24_001), sample.distance / 2 / sample.noise
    one, other = norm.pdf(x, -centre) / 2, norm.pdf(x, centre) / 2
    return np.trapezoid(np.minimum(one, other), x), np.trapezoid(2 * one * other / (one + other), x)


@about("The vote", "The nearest point")
def test_the_nearest_point(scene):
    assert scene.stage.k == 1 and scene.scene.viewpoint.numbered and not scene.document.overlays.regions
    assert np.count_nonzero(scene.distances == scene.distances.min()) == 1


@about("The vote", "A vote")
def test_a_vote(scene):
    stray = scene.data.points[scene.distances.argmin()]
    assert scene.data.labels[scene.having(k=6).model.neighbours(stray)[0]].tolist() == [B, A, A, A, A, A]
    yield f"Here k = {scene.stage.k}"
    assert [scene.having(k=k).answer for k in (1, 3, 5)] == ["B", "A", "A"]
    yield "k = 1, 3 and 5"


@about("The vote", "Every place at once")
def test_every_place_at_once(scene):
    assert scene.document.overlays.voronoi and scene.data.labels[8] == B
    assert label(scene.regions() == B)[1] == 2 and label(scene.having(k=5).regions() == B)[1] == 1
    assert scene.having(k=5).model.codes(scene.data.points[8]) == A
    yield from (f"With k = {scene.stage.k}", "point 8", "Set k to 5")


@about("The vote", "More data")
def test_more_data(scene):
    yield f"These {len(scene.data)} come"
    yield f"wrong on {percent(scene.error)} of fresh"
    yield f"With {scene.view.last:,.0f} it is wrong on {percent(scene.resampled(size=int(scene.view.last)).error)}"


@about("The vote", "Your turn")
def test_voting_by_hand(scene):
    assert len(set(np.sort(scene.distances)[:4])) == 4 and len(scene.answers_asked) == 4
    yield f"{pair(scene.query)}, and k = {scene.stage.k}"


@about("Rejecting", "Too far")
def test_too_far(scene):
    assert scene.model.codes(scene.query) == TOO_FAR and scene.having(reject_distance=3).answer
    yield from (f"radius {scene.stage.reject_distance:g}", "Reject beyond to 3")


@about("Rejecting", "A tie")
def test_a_tie(scene):
    assert scene.model.codes(scene.query) == TIE and scene.having(ties="nearest").answer == "B"
    yield f"k = {scene.stage.k}"


@about("Rejecting", "Both on the map")
def test_both_rejections(scene):
    ties = [np.count_nonzero(each.regions() == TIE) for each in (scene, scene.having(k=3))]
    assert (scene.regions() == TOO_FAR).any() and ties[0] / 4 > ties[1] > 20 and len(scene.data.classes) == 3
    yield from (f"{percent(scene.error)} are wrong and {percent(scene.rejected)} are rejected", "Set k to 3")


@about("Rejecting", "Is it better?")
def test_rejecting_lowers_the_error(scene):
    one, two = scene.panes
    yield f"k = {two.stage.k}"
    yield f"from {percent(one.error)} to {percent(two.error)}, but {percent(two.rejected)} of"
    assert two.having(ties="random").error == pytest.approx(one.error, abs=0.015)


@about("The Bayes error", "Bayes' rule")
def test_bayes_rule(scene):
    assert scene.frames[-1].backdrop.truth and scene.frames[-1].query is not None
    assert not (scene.frames[0].backdrop.classes or scene.frames[0].backdrop.truth)


@about("The Bayes error", "The Bayes error")
def test_the_bayes_error(scene):
    bayes, _ = limits(scene.data.sample)
    assert scene.frames[0].backdrop.shades and percent(bayes) in scene.ending
    yield f"= {percent(bayes)}"


@about("The Bayes error", "How near is kNN?")
def test_the_chain(scene):
    bayes, nearest = limits(scene.data.sample)
    assert bayes < nearest < 2 * bayes and "ε₅" in scene.captions and "ε₄" in scene.ending
    yield f"here {percent(nearest)} against {percent(bayes)}"


@about("The Bayes error", "Even k is no better")
def test_even_k(scene):
    _, nearest = limits(scene.data.sample)
    assert f"{nearest / 2:.4f} + {nearest:.4f} / 2" in scene.ending
    yield f"gets {percent(nearest / 2)} wrong and rejects {percent(nearest)}"


@about("The Bayes error", "Measure it")
def test_the_zigzag(scene):
    measured = [scene.using(algorithms.Knn(k=k)) for k in range(1, len(scene.frames) + 1)]
    for before, even, after in zip(measured[::2], measured[1::2], measured[2::2], strict=False):
        assert even.error < min(before.error, after.error) and even.rejected > 0 == after.rejected
    yield f"these {len(scene.data)} points"
