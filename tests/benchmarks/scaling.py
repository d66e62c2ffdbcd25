"""How time and memory grow, and what awkward data costs. Each measurement has a process of its own."""

import contextlib
import io
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

import algorithms
from algorithms.data.samples import directions, parse_sample
from algorithms.data.slice import Slice
from algorithms.geometry import Grid, extent_around
from algorithms.maps.painting import ClassMap
from algorithms.model import fitting
from algorithms.pipeline import as_dataset, as_pipeline
from algorithms.tables.table import as_csv
from main import main
from tests.benchmarks.timing import best, in_new_process, line, ms, peak_megabytes, table

SIZES = (2000, 20_000, 100_000)
AWKWARD = (
    ("50,000 points on a 5×5 grid", "approximate", "grid", 50_000),
    ("2,000 points and one at 1e20", "knn", "outlier", 2000),
    ("100,000 points, zoomed out 1,000 times", "knn", "zoomed out", 100_000),
    ("20,000 points on a ring", "condense-voronoi", "ring", 20_000),
    ("20,000 points on two rows", "condense-voronoi", "rows", 20_000),
    ("100,000 points", "edit-multiedit:k=30", "blobs:classes=4", 100_000),
    ("50,000 points in 20 classes", "rotation-tree:trees=40", "blobs:classes=20", 50_000),
)


def shaped(shape, size):
    points, labels = parse_sample(shape if ":" in shape else "two-gaussians").draw(size, "training", 43)
    turns = np.arange(size)
    if shape == "outlier":
        points[0, 0] = 1e20
    points = {
        "grid": points.round().clip(-2, 2),
        "ring": directions(2 * np.pi * turns / size),
        "rows": np.c_[turns // 2, turns // size + turns % 2] / 1.0,
    }.get(shape, points)
    return points, labels, tuple(np.array(extent_around(points[:, :2])) * (1000 if shape == "zoomed out" else 1))


def fit_and_map(stage, shape, size, side=1024):
    """Seconds, the longest wait for a chance to cancel, and megabytes; or None if the stage refuses."""
    points, labels, extent = shaped(shape, size)

    def work(count, side):
        model = yield from fitting(as_dataset(points[:count], labels[:count])[0], as_pipeline([stage]))
        yield from ClassMap(model.predictor, Slice.along(model.data)).paint(Grid.over(extent, (side, side)))

    try:
        list(work(150, 64))  # loading is not part of the work
        seconds, ticks = best(lambda: [time.perf_counter() for _ in work(size, side)], 3, 1)
    except algorithms.InputError:
        return None
    return seconds, float(np.diff(ticks).max(initial=0)), peak_megabytes()


def measured(*arguments):
    return in_new_process("scaling", f"fit_and_map{arguments}")


def growth():
    table(
        "Fitting and a 1024² map of four overlapping blobs, ms (growth from the size before)",
        "Stage",
        *(f"{size:,}" for size in SIZES),
        "Peak MB",
        "2,000, 13 features",
        "2,000, 64 features",
    )
    for stage in algorithms.STAGES:
        if stage in ("reference", "hand-tree"):
            continue
        runs = list(filter(None, (measured(stage, "blobs:classes=4", size) for size in SIZES)))
        grown = [f"{ms(later[0])} ({later[0] / earlier[0]:.0f}×)" for earlier, later in pairwise(runs)]
        wide = (measured(stage, f"blobs:classes=4,features={features}", 2000) for features in (13, 64))
        cells = (ms(runs[0][0]), *grown, *["refused"] * (len(SIZES) - len(runs)), runs[-1][2])
        line(f"`{stage}`", *cells, *(ms(run[0]) if run else "refused" for run in wide))


def awkward():
    table("Awkward data: fitting and a 1024² map", "Data", "Stage", "ms", "Longest wait to cancel, ms", "Peak MB")
    for title, *case in AWKWARD:
        seconds, wait, megabytes = measured(*case)
        line(title, f"`{case[0]}`", ms(seconds), ms(wait), megabytes)


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        main(list(arguments))
    return peak_megabytes()


def commands():
    shapes = [(200, 2), (100_000, 2), (2000, 13), (2000, 64)]
    table("The command line on a CSV file: the whole process, ms", "Command", *(f"{n:,} × {d}" for n, d in shapes))
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{size}-{features}.csv") for size, features in shapes]
        for path, (size, features) in zip(paths, shapes, strict=True):
            path.write_bytes(as_csv(parse_sample(f"ripley:size={size},features={features}").dataset(), np.arange(size)))
        for words in ("run --folds 10", "run -a axis-tree --folds 10", "export -o figure.png", "export -o figure.pdf"):
            verb, *options = words.replace("figure", f"{folder}/figure").split()
            calls = [f"command(*{[verb, str(path), *options]})" for path in paths]
            line(f"`{words}`", *(ms(best(lambda call=call: in_new_process("scaling", call), 2)[0]) for call in calls))
