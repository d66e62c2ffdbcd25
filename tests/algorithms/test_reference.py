import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import algorithms
from algorithms import InputError
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.maps.painting import ClassMap
from algorithms.reference import listed
from algorithms.story import Story
from algorithms.words import percent
from algorithms.work import drain
from tests.algorithms.test_contract import AWKWARD, draw_all
from tests.oracles import cloud, clouds, pixel_centres

POINTS, LABELS = cloud(0, 90, 3, features=3)
LABELS = np.array(algorithms.fit(POINTS, LABELS).data.labels)
QUERIES = cloud(1, 200, features=3)[0]
PEERS = {
    "logistic,c=0.3": LogisticRegression(C=0.3, tol=1e-8),
    "svm,c=5,gamma=2": SVC(C=5, gamma=2),
    "random-forest,trees=11,max_depth=4,seed=3": RandomForestClassifier(11, max_depth=4, random_state=3),
    "naive-bayes,smoothing=0.5": GaussianNB(var_smoothing=0.5),
    "neural-net,hidden=3,alpha=2,seed=1": MLPClassifier((3,), solver="lbfgs", alpha=2, max_iter=1000, random_state=1),
}


@pytest.mark.filterwarnings("ignore:scipy.optimize:DeprecationWarning")  # from an old peer beside a new scipy
@pytest.mark.parametrize("settings", PEERS)
@pytest.mark.parametrize("standardise", [False, True])
def test_it_answers_as_scikit_learn_does(settings, standardise, monkeypatch):
    monkeypatch.setattr(listed, "TREE_POINTS_AT_ONCE", 400)
    model = algorithms.fit(POINTS, LABELS, f"reference:model={settings}", standardise=standardise)
    peer = make_pipeline(*[StandardScaler()] * standardise, PEERS[settings]).fit(POINTS, LABELS)
    assert np.array_equal(model.predict(QUERIES), peer.predict(QUERIES))
    if hasattr(peer, "predict_proba"):
        assert model.shares(QUERIES) == pytest.approx(peer.predict_proba(QUERIES), abs=1e-3)


@pytest.mark.parametrize("name", listed.MODELS)
@pytest.mark.parametrize("data", AWKWARD)
def test_awkward_data_gets_an_answer_or_a_clear_refusal(name, data):
    points, labels = AWKWARD[data]
    try:
        model = algorithms.fit(points, list(labels), f"reference:model={name},trees=3,hidden=2")
    except InputError as error:
        assert data in ("huge", "far from zero") and f"cannot fit {name}" in str(error)
        return
    extent = (-2, 2, -2, 2)
    assert np.array_equal(model.decision_map(extent, (9, 7)).ravel(), model.codes(pixel_centres(extent, (9, 7))))
    assert not len(points) or model.shares([(0, 0), (1e99, 0)]).sum(axis=1) == pytest.approx(1)
    draw_all(model, (0, 0))


@given(clouds(most=80, least=8, features=(1, 2, 5)), st.sampled_from([0, 1e6]), st.sampled_from([1e-9, 1, 1e9, 1e40]))
def test_the_map_of_logistic_regression_is_exact(data, offset, zoom):
    model = algorithms.fit(data[0] + offset, data[1], "reference", standardise=True)
    plane, grid = Slice.along(model.data), Grid.over(tuple(offset + zoom * np.array([-4, 4, -3, 3])), (67, 41))
    expected = model.codes(plane.lift(grid.points_at(np.arange(67 * 41))))
    assert np.array_equal(drain(ClassMap(model.predictor, plane).paint(grid)).ravel(), expected)


def test_logistic_regression_is_asked_only_near_its_boundary(monkeypatch):
    model, asked = algorithms.fit(*cloud(0, 200), "reference"), []
    codes = model.predictor.codes
    monkeypatch.setattr(model.predictor, "codes", lambda queries: asked.append(len(queries)) or codes(queries))
    model.decision_map((-4, 4, -4, 4), (400, 400))
    assert 0 < sum(asked) < 0.1 * 400**2


def test_a_fit_that_stops_early_gives_a_note_and_no_warning(monkeypatch):
    monkeypatch.setattr(listed, "ITERATIONS", 2)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = algorithms.fit(POINTS, LABELS, "reference")
        warnings.warn("the user's own", stacklevel=1)
    assert [str(each.message) for each in caught] == ["the user's own"]
    assert model.notes == ("Logistic regression stopped before it had converged. Standardise often helps.",)


def test_a_class_that_was_edited_away_gets_no_share():
    points, labels = [(0, 0.5), (0, 0), (0, 1), (1, 0), (1, 1), (5, 5), (5, 6), (6, 5)], "ZAAAABBB"
    shares = algorithms.fit(points, labels, "edit-wilson", "reference").shares([(0, 0), (6, 6)])
    assert shares[:, 0].tolist() == [0, 0] and shares.argmax(axis=1).tolist() == [1, 2]


def test_the_steps_quote_the_model():
    svm = algorithms.fit(POINTS, LABELS, "reference:model=svm")
    frame, support = Story(svm).timeline().frame(1), SVC().fit(POINTS, LABELS).support_
    assert f"{len(support)} support vectors" in frame.caption
    assert np.array_equal(frame.marks[0].xy, POINTS[support, :2])
    bayes = algorithms.fit(POINTS, LABELS, "reference:model=naive-bayes")
    chance = GaussianNB().fit(POINTS, LABELS).predict_proba(QUERIES[:1]).max()
    assert Story(bayes).timeline(QUERIES[0]).frame(2).caption.endswith(f"probability of {percent(chance)}.")


def test_any_classifier_can_end_a_pipeline():
    given = LinearDiscriminantAnalysis()
    model = algorithms.fit(POINTS, LABELS, "edit-wilson", given)
    assert not hasattr(given, "coef_") and "edit-wilson LinearDiscriminantAnalysis" in repr(model)
    expected = LinearDiscriminantAnalysis().fit(POINTS[model.kept], LABELS[model.kept]).predict(QUERIES)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(QUERIES), expected)
    result = algorithms.cross_validate(POINTS, LABELS, given)
    assert np.array_equal(result.answers, cross_val_predict(given, POINTS, LABELS, cv=PredefinedSplit(result.fold_of)))
    draw_all(model, QUERIES[0])


@pytest.mark.parametrize(
    ("stages", "cause"),
    [
        ([LinearRegression()], "LinearRegression is not a classifier"),
        ([SVC(), "knn"], "must be the last stage"),
        ([SVC], "a stage is a text"),
        (["scikit-learn"], "unknown stage"),
        (["reference:model=os.system"], "model must be one of logistic, svm"),
    ],
)
def test_refusals(stages, cause):
    with pytest.raises(InputError, match=cause):
        algorithms.fit(POINTS, LABELS, *stages)


def test_scikit_learn_is_imported_only_when_it_is_used():
    code = """
import sys, algorithms, gui, gui.commands, gui.desktop.window.main_window
points, labels = [(0, 0), (1, 1), (2, 2), (3, 3)], "AABB"
algorithms.parse_stage("reference:model=svm")
algorithms.cross_validate(points, labels, "knn")
gui.plot(algorithms.fit(points, labels))
print("sklearn" in sys.modules)
algorithms.fit(points, labels, "reference")
print("sklearn" in sys.modules)
"""
    ended = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (ended.stdout.split(), ended.stderr) == (["False", "True"], "")
