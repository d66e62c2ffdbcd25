"""Cross-validation and a sweep of k, against scikit-learn on the same folds."""

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.evaluation.answering import answers_of
from algorithms.evaluation.cross_validation import Folding, part_of
from algorithms.work import drain
from gui.document.sources import sample_data

from .timing import best, race, race_table, rest

KS = range(1, 31)


def _our_curve(data):
    """As `validation_curve` does, it also scores each fold on its training points, which the Evaluate view skips."""
    fold_of, pipelines, accuracies = Folding().of(data), [(algorithms.Knn(k=k),) for k in KS], []
    for fold in range(10):
        is_right = drain(answers_of(part_of(data, fold_of != fold), pipelines, False, data.points)) == data.labels
        accuracies.append([is_right[:, rows].mean(axis=1) for rows in (fold_of != fold, fold_of == fold)])
    return np.moveaxis(accuracies, 0, -1)


def _tree(name):
    data = sample_data(name)
    split, tree = PredefinedSplit(Folding().of(data)), DecisionTreeClassifier(random_state=0)
    peer, _ = best(lambda: cross_val_score(tree, data.points, data.labels, cv=split), 20)
    ours, _ = best(lambda: algorithms.cross_validate(data.points, data.labels, "axis-tree"), 20)
    race(f"Ten folds of an axis tree, {name}", ours, peer, faster=5)


def _sweep(name):
    data = sample_data(name)
    settings = {"param_name": "n_neighbors", "param_range": KS, "cv": PredefinedSplit(Folding().of(data))}
    peer, expected = best(lambda: validation_curve(KNeighborsClassifier(), data.points, data.labels, **settings))
    rest()
    ours, found = best(lambda: _our_curve(data))
    assert np.allclose(found[:, 0], np.array(expected)[:, 0]), "the accuracies at k = 1 differ"
    race(f"Ten folds at each k from 1 to 30, {name}", ours, peer, faster=5)


def evaluation():
    race_table("Evaluation, against scikit-learn's cross_val_score and validation_curve")
    wine = sample_data("wine")
    for stage in ("axis-tree", "knn"):  # compiles them
        algorithms.cross_validate(wine.points, wine.labels, stage)
    _tree("wine")
    for name in ("wine", "ripley:size=2000"):
        _sweep(name)
