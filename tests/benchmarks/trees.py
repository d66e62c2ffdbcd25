"""The trees beside scikit-learn's. Our times include checking the input and fitting."""

# ruff: noqa: B023 - each lambda is timed before its loop moves on

import numpy as np
from scipy.stats import special_ortho_group
from sklearn import datasets
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.data.samples import parse_sample
from algorithms.geometry import Grid, extent_around
from algorithms.story import Story
from algorithms.work import drain
from tests.benchmarks.timing import best, line, ms, race, race_table, rest, table
from tests.oracles import pixel_centres

SIZE = (1024, 1024)
SEED = 41
MOUSE = 1 / 60
TABLES = ("iris", "wine", "breast_cancer", "digits")


def drawn(sample, size):
    return parse_sample(sample).draw(size, "training", SEED)


def loaded(name):
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def against(work, ours, peer, **target):
    peer_time = best(peer)[0]
    rest()
    race(work, best(ours, 9)[0], peer_time, **target)


def scikit_rotations(points, labels, trees, queries=None):
    """For two classes, if there are queries to vote on."""
    mean, spread = points.mean(axis=0), np.where(points.std(axis=0) > 0, points.std(axis=0), 1)
    votes = None if queries is None else np.zeros(len(queries), np.int16)
    queries = None if queries is None else ((queries - mean) / spread).astype(np.float32)
    for turn in special_ortho_group.rvs(points.shape[1], trees, np.random.default_rng(0)).astype(np.float32):
        tree = DecisionTreeClassifier().fit((points - mean) / spread @ turn, labels)
        if queries is not None:
            votes += tree.predict(queries @ turn).astype(np.int16)
    return votes


def picture(points, labels, stage):
    """All that a dragged point needs: the model, its last step and that step's map."""
    timeline = Story(algorithms.fit(points, labels, stage)).timeline()
    frame = timeline.frame(timeline.last)
    return drain(frame.backdrop.classes.paint(Grid.over(extent_around(points), (900, 600))))


def _races():
    race_table("Trees")
    for size in (2000, 100_000):
        points, labels = drawn("two-gaussians", size)
        against(
            f"One axis tree, {size:,} points / scikit-learn",
            lambda: algorithms.fit(points, labels, "axis-tree"),
            lambda: DecisionTreeClassifier().fit(points, labels),
            faster=5,
        )
    points, labels = drawn("two-gaussians", 2000)
    against(
        "100 bagged trees, 2,000 points / BaggingClassifier",
        lambda: algorithms.fit(points, labels, "axis-tree:trees=100,bootstrap=on"),
        lambda: BaggingClassifier(DecisionTreeClassifier(), 100).fit(points, labels),
        faster=5,
    )
    for sample in ("checkerboard", "two-gaussians"):
        points, labels = drawn(sample, 1000)
        extent = extent_around(points)
        pixels = pixel_centres(extent, SIZE)
        against(
            f"100 rotation trees and map, {sample} / scikit-learn",
            lambda: algorithms.fit(points, labels, "rotation-tree:trees=100").decision_map(extent, SIZE),
            lambda: scikit_rotations(points, labels, 100, pixels),
            faster=30,
        )
    for name in TABLES[1:]:
        points, labels = loaded(name)
        against(
            f"50 rotation trees, {name.replace('_', ' ')} ({points.shape[1]} features) / scikit-learn",
            lambda: algorithms.fit(points, labels, "rotation-tree:trees=50"),
            lambda: scikit_rotations(points, labels, 50),
            faster=5,
        )
    for sample, limit in (("bands", 2), ("checkerboard", 12)):
        sets = [drawn(f"{sample}:seed={seed}", 2000) for seed in range(5)]
        ours = np.mean([best(lambda: algorithms.fit(*each, "annealed-tree"))[0] for each in sets])
        peer = np.mean([best(lambda: DecisionTreeClassifier().fit(*each))[0] for each in sets])
        race(f"Annealed tree, {sample} / one scikit-learn tree", ours, peer, within=limit)


def _dragging():
    samples = ("moons", "checkerboard", "two-gaussians")
    table("Trees: model, last step and map at 1,000 points, ms (a 60 Hz mouse allows 16.7)", "Tree", *samples, "Met")
    hand = "hand-tree:splits=x<=0.5;L:y<=0.3;R:x+0.4*y<=1.2"
    for stage in ("axis-tree", "rotation-tree", "rotation-tree:rotate=node", "annealed-tree", hand):
        sets = [drawn(sample, 1000) for sample in samples]
        times = [best(lambda: picture(*each, stage), 9)[0] for each in sets]
        line(f"`{stage.partition(':splits')[0]}`", *map(ms, times), "yes" if max(times) <= MOUSE else "NO")


def _growth():
    table("Trees: ten times the points (target: at most 15× the time)", "Tree", "10,000, ms", "100,000, ms", "Ratio")
    sets = [drawn("two-gaussians", size) for size in (10_000, 100_000)]
    for stage in ("axis-tree", "axis-tree:prune=cv", "rotation-tree", "rotation-tree:rotate=node", "annealed-tree"):
        few, many = (best(lambda: algorithms.fit(*each, stage))[0] for each in sets)
        line(f"`{stage}`", ms(few), ms(many), f"{many / few:.1f}×")


def trees():
    _races()
    _dragging()
    _growth()


def _scored(stage, points, labels, queries, truth):
    model = algorithms.fit(points, labels, stage)
    return model.summary["leaves"] / model.summary.get("trees", 1), (model.predict(queries) == truth).mean()


def _cell(results):
    return "{:.1f}, {:.1%}".format(*np.mean(results, axis=0))


def quality():
    title = "Trees: leaves and test accuracy, 2,000 points, mean of five seeds at each of five angles"
    table(title, "Tree", "Bands", "Checkerboard")
    for stage in ("axis-tree", "rotation-tree", "rotation-tree:trees=25", "annealed-tree", "exact-oblique-tree"):
        cells = []
        for name in ("bands", "checkerboard"):
            angles = (10, 30, 45, 65, 130) * 5
            samples = [parse_sample(f"{name}:angle={angle},seed={SEED + run}") for run, angle in enumerate(angles)]
            cells.append(
                [_scored(stage, *each.draw(2000, "training"), *each.draw(20_000, "fresh")) for each in samples]
            )
        line(f"`{stage}`", *map(_cell, cells))

    table("Trees: leaves and accuracy by stratified 5-fold cross-validation, 3 repeats (digits: 1)", "Tree", *TABLES)
    for stage in ("axis-tree", "annealed-tree", "rotation-tree:trees=100"):
        cells = []
        for name in TABLES:
            points, labels = loaded(name)
            folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1 if name == "digits" else 3, random_state=SEED)
            parts = folds.split(points, labels)
            cells.append([_scored(stage, points[a], labels[a], points[b], labels[b]) for a, b in parts])
        line(f"`{stage}`", *map(_cell, cells))
    line("Target for `annealed-tree`", "6, 94.5%", "4, 96%", "7, 95.5%", "45, 93%")
    line("Target for `rotation-tree:trees=100`", "94.5%", "97%", "96.8%", "96.8%")
