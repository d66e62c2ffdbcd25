"""The library beside its peers. Our times include fitting."""

# ruff: noqa: B023 - each lambda is timed before its loop moves on

import io
import tempfile
import warnings
from pathlib import Path

import numpy as np
from imblearn.under_sampling import CondensedNearestNeighbour, EditedNearestNeighbours
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.tree import DecisionTreeClassifier

import algorithms
from algorithms.data.samples import parse_sample
from algorithms.geometry import extent_around
from algorithms.tables.table import read_table
from algorithms.work import drain
from gui.document.outcome import work_out
from gui.document.sources import first_document
from gui.document.viewpoint import fitted
from gui.figures.options import Style
from gui.figures.writing import Export
from tests.benchmarks.timing import best, line, ms, race, race_table, rest, table
from tests.oracles import pixel_centres

SIZE = (1024, 1024)
SEED = 41


def drawn(sample, size):
    points, labels = parse_sample(sample).draw(size, "training", SEED)
    return points, labels, extent_around(points)


def mapped(points, labels, extent, stage):
    return algorithms.fit(points, labels, stage).decision_map(extent, SIZE)


def per_pixel(query, labels, classes, k):
    voters = np.ascontiguousarray(labels.astype(np.int8)[query()].reshape(-1, k).T)
    if k == 1:
        return voters[0]
    votes = np.stack([(voters == label).sum(axis=0, dtype=np.int8) for label in range(classes)])
    leads = votes == votes.max(axis=0)
    winners = (leads * np.arange(classes, dtype=np.int8)[:, None]).max(axis=0)
    return np.where(leads.sum(axis=0, dtype=np.int8) > 1, np.int8(algorithms.TIE), winners)


def map_case(size, classes, k):
    points, labels, extent = drawn("two-gaussians" if classes == 2 else f"blobs:classes={classes}", size)
    pixels = pixel_centres(extent, SIZE)
    queries = (
        lambda: KDTree(points).query(pixels, k, sqr_dists=True)[1],
        lambda: cKDTree(points, balanced_tree=False).query(pixels, k, workers=-1)[1],
    )
    peer, expected = min(
        (best(lambda query=query: per_pixel(query, labels, classes, k), 3, 0.6) for query in queries),
        key=lambda run: run[0],
    )
    rest()
    ours, picture = best(lambda: mapped(points, labels, extent, f"knn:k={k}"), 9)
    return ours, peer, int((picture.ravel() != expected).sum())


def maps():
    table("kNN map, 1024²", "Points", "Classes", "k = 1", "k = 5", "k = 15", "Wrong pixels")
    ratios = {}
    for size in (200, 2000, 100_000):
        for classes in (2, 3, 6):
            cases = [map_case(size, classes, k) for k in (1, 5, 15)]
            ratios.setdefault(size > 2000, []).extend(peer / ours for ours, peer, _ in cases)
            cells = (f"{ms(ours)} ms, {peer / ours:.1f}×" for ours, peer, _ in cases)
            line(f"{size:,}", classes, *cells, sum(wrong for *_, wrong in cases))
    print(
        f"\nUp to 2,000 points: geometric mean {np.exp(np.log(ratios[False]).mean()):.1f}× (target 15×), "
        f"worst {min(ratios[False]):.1f}× (3×)."
    )
    print(f"At 100,000 points: worst {min(ratios[True]):.1f}× (2×).")


def scikit_forest(points, labels, pixels):
    votes = np.zeros(len(pixels), np.int16)
    for angle in np.random.default_rng(0).uniform(0, np.pi, 100):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]], np.float32)
        tree = DecisionTreeClassifier().fit(points @ turn, labels)
        votes += tree.predict(pixels @ turn).astype(np.int16)
    return votes > 50


def against(work, ours, peer, **target):
    peer_time = best(peer)[0]
    rest()
    race(work, best(ours, 9)[0], peer_time, **target)


def methods():
    race_table("Methods")
    for size in (2000, 100_000):
        points, labels, _ = drawn("two-gaussians", size)
        peer = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_jobs=-1 if size > 2000 else None)
        against(
            f"Wilson, {size:,} points / imbalanced-learn",
            lambda: algorithms.fit(points, labels, "edit-wilson"),
            lambda: peer.fit_resample(points, labels),
            faster=2,
        )
    points, labels, _ = drawn("two-gaussians", 2000)
    peer = CondensedNearestNeighbour(sampling_strategy="all", random_state=0)
    against(
        "Hart, 2,000 points / imbalanced-learn",
        lambda: algorithms.fit(points, labels, "condense-hart"),
        lambda: peer.fit_resample(points, labels),
        faster=200,
    )

    points, labels, extent = drawn("two-gaussians", 1000)
    pixels = pixel_centres(extent, SIZE)
    pixels_alone = best(lambda: cKDTree(points).query(pixels, workers=-1))[0]
    for name, kind in algorithms.STAGES.items():
        if kind.family != "Trees" and name != "knn":
            ours = best(lambda name=name: mapped(points, labels, extent, name))[0]
            race(
                f"`{name}` and map, 1,000 points / scipy's pixels alone",
                ours,
                pixels_alone,
                within=3 if name in ("condense-bayes", "approximate") else 0.5,
            )

    for sample in ("checkerboard", "two-gaussians"):
        points, labels, extent = drawn(sample, 1000)
        pixels = pixel_centres(extent, SIZE).astype(np.float32)
        against(
            f"100 rotation trees and map, {sample} / scikit-learn",
            lambda: mapped(points, labels, extent, "rotation-tree:trees=100"),
            lambda: scikit_forest(points, labels, pixels),
            faster=10,
        )
    for sample, limit in (("bands", 30), ("checkerboard", 65)):
        sets = [drawn(f"{sample}:seed={seed}", 2000)[:2] for seed in range(5)]
        ours = np.mean([best(lambda each=each: algorithms.fit(*each, "annealed-tree"), 3)[0] for each in sets])
        peer = np.mean([best(lambda each=each: DecisionTreeClassifier().fit(*each))[0] for each in sets])
        race(f"Annealed tree, {sample} / one scikit-learn tree", ours, peer, within=limit)


def quality():
    table(
        "Trees: leaves and test accuracy, 2,000 points, mean of five seeds at each of five angles",
        "Tree",
        "Bands",
        "Checkerboard",
    )
    for stage in ("axis-tree", "rotation-tree", "rotation-tree:trees=25", "annealed-tree", "exact-oblique-tree"):
        cells = []
        for name in ("bands", "checkerboard"):
            results = []
            for run in range(25):
                sample = parse_sample(f"{name}:angle={(10, 30, 45, 65, 130)[run % 5]},seed={SEED + run}")
                model, (queries, truth) = (
                    algorithms.fit(*sample.draw(2000, "training"), stage),
                    sample.draw(20_000, "fresh"),
                )
                results.append(
                    (
                        model.summary["leaves"] / model.summary.get("trees", 1),
                        (np.take(model.classes, model.predict(queries)) == truth).mean(),
                    )
                )
            cells.append("{:.1f}, {:.2%}".format(*np.mean(results, axis=0)))
        line(f"`{stage}`", *cells)


def figure_each_time(export, path):
    """The plain way to animate: the same drawing, on a new figure for every frame."""
    frames = []
    for step in export.steps:
        sheet = drain(Export(export.outcome, export.viewpoint, [step], export.style).sheet("gif"))
        drain(sheet.show(export.outcome.run.timeline.frame(step)))
        frames.append(sheet.image())
    frames[0].save(path, save_all=True, append_images=frames[1:])


def files():
    race_table("Files")
    points, labels, _ = drawn("two-gaussians", 100_000)
    text = io.BytesIO()
    np.savetxt(
        text,
        np.column_stack([points, labels]),
        fmt=("%.6f", "%.6f", "%d"),
        delimiter=",",
        header="x,y,label",
        comments="",
    )
    content = text.getvalue()
    against(
        "Reading 100,000 rows / numpy.loadtxt",
        lambda: read_table(content),
        lambda: np.loadtxt(io.BytesIO(content), delimiter=",", skiprows=1),
        within=5,
    )
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for stage in ("edit-wilson", "condense-bayes"):
            document, path = first_document().with_pipeline((stage,)), Path(folder, "steps.gif")
            export = Export(drain(work_out(document)), fitted(document), range(1, 101), Style())
            against(
                f"100-step GIF, `{stage}` / a new figure a frame",
                lambda: drain(export.write(path)),
                lambda: figure_each_time(export, path),
                faster=2,
            )
