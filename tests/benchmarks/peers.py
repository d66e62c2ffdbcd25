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
from sklearn.neighbors import KNeighborsClassifier

import algorithms
from algorithms.data.samples import parse_sample
from algorithms.data.slice import Slice
from algorithms.geometry import Grid, extent_around
from algorithms.maps.painting import ShareMap
from algorithms.tables.table import read_table
from algorithms.work import drain
from gui.document.figure_style import Style
from gui.document.outcome import work_out
from gui.document.sources import first_document
from gui.document.viewpoint import fitted
from gui.figures.writing import Export
from tests.benchmarks.timing import best, line, ms, race, race_table, rest, table
from tests.oracles import pixel_centres, slice_centres

SIZE = (1024, 1024)
SEED = 41


def drawn(sample, size):
    points, labels = parse_sample(sample).draw(size, "training", SEED)
    return points, labels, extent_around(points[:, :2])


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
        f"\nUp to 2,000 points: geometric mean {np.exp(np.log(ratios[False]).mean()):.1f}× (target 40×), "
        f"worst {min(ratios[False]):.1f}× (10×)."
    )
    print(f"At 100,000 points: worst {min(ratios[True]):.1f}× (2×).")


def against(work, ours, peer, **target):
    peer_time = best(peer)[0]
    rest()
    race(work, best(ours, 9)[0], peer_time, **target)


def methods():
    race_table("Nearest neighbours")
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
        faster=500,
    )
    for features in (4, 16, 64):
        (points, labels, _), queries = (
            drawn(f"blobs:features={features}", 20_000),
            drawn(f"xor:features={features}", 5000)[0],
        )
        against(
            f"5,000 kNN answers from 20,000 points, {features} features / scikit-learn",
            lambda: algorithms.fit(points, labels).predict(queries),
            lambda: KNeighborsClassifier(n_jobs=-1).fit(points, labels).predict(queries),
            faster=1,
        )

    points, labels, extent = drawn("blobs", 2000)
    pixels, wide = pixel_centres(extent, SIZE), drawn("blobs:features=13", 2000)[0]
    on_slice = slice_centres(extent, SIZE, (0, 1), wide.mean(axis=0))

    def shares():
        model = algorithms.fit(points, labels)
        return drain(ShareMap(model.predictor, Slice.along(model.data)).paint(Grid.over(extent, SIZE)))

    against(
        "kNN map of a slice, 2,000 points, 13 features / scikit-learn at every pixel",
        lambda: mapped(wide, labels, extent, "knn"),
        lambda: KNeighborsClassifier(algorithm="brute", n_jobs=-1).fit(wide, labels).predict(on_slice),
        faster=20,
    )
    against(
        "Weighted kNN map, 2,000 points / the same",
        lambda: mapped(points, labels, extent, "knn:weights=inverse"),
        lambda: KNeighborsClassifier(weights="distance", n_jobs=-1).fit(points, labels).predict(pixels),
        faster=10,
    )
    against(
        "Map of vote shares, 2,000 points / the same",
        shares,
        lambda: KNeighborsClassifier(n_jobs=-1).fit(points, labels).predict_proba(pixels),
        faster=10,
    )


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
