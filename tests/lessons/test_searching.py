import re

import numpy as np

from algorithms import Knn

from .reading import Shown, about, pair, percent


def bound(frame):
    return float(dict(frame.counters)["Bound B"])


def nearest_found(scene):
    return scene.model.neighbours(scene.query)[0, 0]


@about("Branch and bound", "Clusters in clusters")
def test_clusters(scene):
    assert scene.ending.startswith("Split cluster")
    yield f"all {len(scene.data)} distances"


@about("Branch and bound", "Down to a leaf")
def test_the_first_bound(scene):
    assert [dict(frame.counters)["Bound B"] == "∞" for frame in scene.frames[-2:]] == [True, False]


@about("Branch and bound", "Skip a cluster")
def test_the_first_skip(scene):
    assert re.search("Rule 1.*is skipped", scene.ending) and "Rule 2" in scene.captions


@about("Branch and bound", "Do not stop yet")
def test_going_on(scene):
    first, last = bound(scene.frames[0]), bound(scene.frames[-1])
    assert nearest_found(scene) == scene.distances.argmin()
    yield f"falls from {first:.2f} to {last:.2f}"
    yield f"takes {scene.measured} distances in place of {len(scene.data)}"


@about("Branch and bound", "Your turn")
def test_bounding_by_hand(scene):
    assert "into clusters 1, 2 and 3, of 4, 4 and 4 points" in scene.captions
    assert (scene.captions.count("visit it"), scene.captions.count("points) is skipped")) == (2, 1)
    yield f"These {len(scene.data)} points form 3 clusters, and the query is at {pair(scene.query)}"


@about("Approximate search", "A kd-tree")
def test_building_a_kd_tree(scene):
    assert re.findall(r"cut at (\w)", scene.captions) == ["x", "y", "y"]
    yield f"These {len(scene.data)} points"


@about("Approximate search", "Exact search")
def test_searching_a_kd_tree(scene):
    assert int(re.search(r"Measure point (\d)", scene.captions)[1]) != scene.distances.argmin()
    crossed, skipped = (frame.caption for frame in scene.frames if frame.caption.startswith("The line"))
    assert "search it" in crossed and "Skip" in skipped
    yield "crosses {}, but skips all beyond {}".format(*(re.search(r"\w = \d", each)[0] for each in (crossed, skipped)))


@about("Approximate search", "Near enough")
def test_a_miss(scene):
    exact = scene.having(epsilon=0)
    assert nearest_found(scene) != nearest_found(exact) == scene.distances.argmin()
    assert scene.distances[nearest_found(scene)] <= (1 + scene.stage.epsilon) * scene.distances.min()
    yield from ("1 + ε", f"ε = {scene.stage.epsilon:g} it measures {scene.measured} distances")
    yield f"ε to 0: it finds it, with {exact.measured}"


@about("Approximate search", "What it changes")
def test_the_seams(scene):
    exact, rough = scene.panes
    assert (exact.regions() == exact.using(Knn(k=1)).regions()).all()
    assert np.mean(exact.regions() != rough.regions()) > 0.02


@about("Approximate search", "Your turn")
def test_searching_by_hand(scene):
    assert "search it" in scene.captions and "Skip" in scene.captions
    yield pair(scene.query)


@about("Many features", "Two features")
def test_two_features(scene):
    yield f"{scene.stage.k}-NN is wrong on only {percent(scene.error)}"


@about("Many features", "Noise")
def test_useless_features(scene):
    yield f"with 40 features in all the error is {percent(scene.resampled(features=40).error)}"


@about("Many features", "Nothing is near")
def test_nothing_is_near(scene):
    k, plane = scene.stage.k, scene.document.plane
    apparent = np.linalg.norm(scene.document.places - plane.project(np.array(scene.query)), axis=1)
    assert not set(apparent.argsort()[:k]) & set(scene.distances.argsort()[:k])
    yield from (f"These {len(scene.data)} points have {len(scene.data.features)} features", f"The {k} nearest")
    yield f"is {apparent.max() / apparent.min():.0f} times as far"
    yield f"only {scene.distances.max() / scene.distances.min():.0f} times"


@about("Many features", "Exact search")
def test_exact_search_among_many_features(scene):
    yield from (f"ε = {scene.stage.epsilon:g}", f"measures {scene.measured} of the {len(scene.data)} points")
    yield f"would measure {Shown(scene.scene, scene.document.narrowed()).measured}"


@about("Many features", "Approximate")
def test_approximate_search_among_many_features(scene):
    exact, fresh = scene.having(epsilon=0), scene.data.held_out.points[:500]
    missed = scene.model.neighbours(fresh)[:, 0] != exact.model.neighbours(fresh)[:, 0]
    assert nearest_found(scene) == scene.distances.argmin() and missed.mean() > 0.15
    assert np.mean((scene.fresh_answers == exact.fresh_answers)[:500][missed]) > 0.75
    yield f"ε = {scene.stage.epsilon:g} it stops after {scene.measured} distances"
    yield from (f"is {percent(scene.error)}, against {percent(exact.error)}", "from 0 to 3")


@about("Many features", "Real data")
def test_wine(scene):
    largest, features = scene.data.points.max(axis=0), scene.data.features
    assert "proline" in features[largest.argmax()].lower() and np.mean(largest < 10) > 0.5
    assert np.mean(scene.regions() == scene.regions()[:, :1]) > 0.97
    assert scene.changed(standardise=True).cross_validated < scene.cross_validated / 5
    yield from (f"These {len(scene.data)} wines have {len(features)} features", f"reaches {largest.max():,.0f}")
    yield from ("below 10", f"{scene.stage.k}-NN gets {percent(scene.cross_validated)} wrong")
