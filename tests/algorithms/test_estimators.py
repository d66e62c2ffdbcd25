import numpy as np
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import TomekLinks
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import algorithms
from algorithms import InputError
from algorithms.estimators import BoundaryClassifier, BoundarySampler
from tests.oracles import cloud

POINTS, CODES = cloud(0, 120, 3)
LABELS = np.array(["pear", "apple", "fig"])[np.unique(CODES, return_inverse=True)[1]]
QUERIES = 3 * cloud(1, 300)[0]


@pytest.mark.parametrize(
    "estimator",
    [
        BoundaryClassifier(),
        BoundaryClassifier("edit-wilson knn:k=2", standardise=True),
        BoundaryClassifier("rotation-tree:trees=4"),
        BoundarySampler(),
    ],
    ids=repr,
)
def test_scikit_learn_s_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


def test_a_grid_search_in_a_pipeline_scores_as_scikit_learn_s_own_neighbours_do():
    labels, ks = LABELS == "fig", [1, 3, 7]
    grid = {"boundaryclassifier__stages": [f"knn:k={k}" for k in ks]}
    search = GridSearchCV(make_pipeline(StandardScaler(), BoundaryClassifier()), grid).fit(POINTS, labels)
    peers = [make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in ks]
    expected = [cross_val_score(peer, POINTS, labels).mean() for peer in peers]
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_a_decision_boundary_display(method):
    fitted, axes = BoundaryClassifier("knn:k=2").fit(POINTS, LABELS == "fig"), Figure().subplots()
    display = DecisionBoundaryDisplay.from_estimator(fitted, POINTS, response_method=method, ax=axes)
    places = np.column_stack([display.xx0.ravel(), display.xx1.ravel()])
    assert np.array_equal(display.response.ravel() > 0.5, fitted.predict(places))


@pytest.mark.parametrize(
    "stages",
    [
        "knn:k=4,reject_distance=0.1",
        "knn:k=2,ties=random",
        "kd-tree:k=2",
        "rotation-tree:trees=2",
        "axis-tree:max_depth=2",
        "condense-hart",
        "reference:model=svm",
    ],
)
def test_it_always_answers_and_the_likeliest_class_is_the_answer(stages):
    fitted = BoundaryClassifier(stages).fit(POINTS, LABELS)
    chances, answers = fitted.predict_proba(QUERIES), fitted.predict(QUERIES)
    assert fitted.classes_.tolist() == ["apple", "fig", "pear"] and chances.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(fitted.classes_[chances.argmax(axis=1)], answers)
    own = algorithms.fit(POINTS, LABELS, stages).predict(QUERIES)
    assert all(theirs in (None, ours) for ours, theirs in zip(answers, own, strict=True))


@pytest.mark.parametrize(("labels", "reject"), [(LABELS, "do not know"), (LABELS, -1), (1 * (LABELS == "fig"), "?")])
def test_it_abstains_when_given_a_label_for_that(labels, reject):
    answers = BoundaryClassifier("knn:k=2", reject_label=reject).fit(POINTS, labels).predict(QUERIES).tolist()
    own = algorithms.fit(POINTS, labels, "knn:k=2").predict(QUERIES)
    assert answers == [reject if each is None else each for each in own] and reject in answers


def test_a_class_cannot_be_the_label_for_rejections():
    with pytest.raises(InputError, match="reject_label must not be one of the classes"):
        BoundaryClassifier(reject_label="fig").fit(POINTS, LABELS)


def test_the_sampler_works_in_imbalanced_learn_s_pipeline():
    ours, theirs = (
        make_sampling_pipeline(sampler, KNeighborsClassifier(1)).fit(POINTS, LABELS)
        for sampler in (BoundarySampler("edit-tomek"), TomekLinks(sampling_strategy="all"))
    )
    assert np.array_equal(ours[0].sample_indices_, theirs[0].sample_indices_) and len(ours[0].sample_indices_) < 120
    assert np.array_equal(ours.predict(QUERIES), theirs.predict(QUERIES))


def test_the_sampler_keeps_the_container_and_takes_no_classifier():
    points, labels = BoundarySampler().fit_resample(POINTS.tolist(), LABELS.tolist())
    kept = algorithms.fit(POINTS, LABELS, "condense-hart").kept
    assert (points, labels) == (POINTS[kept].tolist(), LABELS[kept].tolist())
    with pytest.raises(InputError, match="only editing and condensing stages; got knn"):
        BoundarySampler("edit-wilson knn").fit_resample(POINTS, LABELS)
