"""How time and memory grow, and what awkward data costs."""

import contextlib
import io
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np

import algorithms
from algorithms.data.samples import parse_sample
from algorithms.geometry import extent_around
from algorithms.tables.table import as_csv
from algorithms.trees.exact import MOST_FOR_EXACT
from main import main
from tests.benchmarks.timing import best, in_new_process, line, ms, peak_megabytes, table

SIZES = (200, 2000, 20_000, 100_000)
SHAPES = ("heavy overlap", "20 classes", "grid with ties", "far outliers", "zoomed in", "zoomed out")
KNN_RULES = (
    "knn:metric=manhattan",
    "knn:metric=chebyshev",
    "knn:k=4,ties=nearest",
    "knn:k=4,ties=random",
    "knn:reject_distance=0.1",
)


def is_refused(stage, size):
    return stage == "exact-oblique-tree" and size > MOST_FOR_EXACT


def shaped(shape, size):
    sample = {"heavy overlap": "two-gaussians:distance=0.3", "20 classes": "blobs:classes=20"}.get(shape, "ripley")
    points, labels = parse_sample(sample).draw(size, "training", 43)
    if shape == "grid with ties":
        points = np.round(points * size**0.5 / 3)
    extent = np.array(extent_around(points))
    if shape == "far outliers":
        points[:3] = [(1e9, 0), (-1e7, 1e8), (3, -1e6)]
    zoom = {"zoomed in": 1e-3, "zoomed out": 1e3}.get(shape, 1)
    centre = np.array([0.3, 0.3, 0.5, 0.5])
    return points, labels, tuple(centre + (extent - centre) * zoom)


def fit_and_map(stage, shape, size):
    points, labels, extent = shaped(shape, size)
    algorithms.fit(points[:150], labels[:150], stage).predict(points[:150])  # imports are not part of the work
    return best(lambda: algorithms.fit(points, labels, stage).decision_map(extent, (1024, 1024)), 3, 1)[
        0
    ], peak_megabytes()


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        main(list(arguments))
    return peak_megabytes()


def library_scaling():
    table(
        "The library: fit and 1024² map, ms (growth from the size before)",
        "Stage",
        *(f"{size:,}" for size in SIZES),
        "Peak MB",
    )
    for stage in algorithms.STAGES:
        runs = [
            in_new_process("scaling", f"fit_and_map({stage!r}, 'plain', {size})")
            for size in SIZES
            if not is_refused(stage, size)
        ]
        grown = (f"{ms(later)} ({later / earlier:.1f}×)" for (earlier, _), (later, _) in pairwise(runs))
        line(
            f"`{stage}`",
            ms(runs[0][0]),
            *grown,
            *["refused"] * (len(SIZES) - len(runs)),
            " / ".join(str(peak) for _, peak in runs),
        )


def shapes():
    table(
        "The library on awkward data: fit and 1024² map at 200 / 2,000 / 20,000 / 100,000 points, ms", "Stage", *SHAPES
    )
    for stage in (*KNN_RULES, *algorithms.STAGES):
        sizes = [size for size in SIZES if not is_refused(stage, size)]
        line(
            f"`{stage}`",
            *(" / ".join(f"{1000 * fit_and_map(stage, shape, size)[0]:,.0f}" for size in sizes) for shape in SHAPES),
        )


def commands():
    table(
        "The command line: `run` on a CSV file, whole process, ms", "Stage", *(f"{size:,}" for size in SIZES), "Peak MB"
    )
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            Path(folder, f"{size}.csv").write_bytes(
                as_csv(parse_sample(f"ripley:size={size}").dataset(), np.arange(size))
            )
        jobs = {f"`{stage}`": ("run", "-a", stage, "--query", "0", "0") for stage in algorithms.STAGES}
        jobs |= {
            f"`export` to {suffix.upper()}": ("export", "-o", f"{folder}/figure.{suffix}") for suffix in ("png", "pdf")
        }
        for title, (verb, *options) in jobs.items():
            calls = [
                f"command(*{[verb, f'{folder}/{size}.csv', *options]})"
                for size in SIZES
                if not is_refused(options[1], size)
            ]
            runs = [best(lambda call=call: in_new_process("scaling", call), 1) for call in calls]
            line(title, *(ms(seconds) for seconds, _ in runs), *["refused"] * (len(SIZES) - len(runs)), runs[-1][1])

        table("Memory", "Work", "Peak MB")
        for pages in (20, 200, 1000):
            arguments = [
                "export",
                "--sample",
                "ripley:size=1000",
                "-a",
                "edit-wilson",
                "--steps",
                f"1:{pages}",
                "-o",
                f"{folder}/a.pdf",
            ]
            line(f"PDF of {pages:,} pages", in_new_process("scaling", f"command(*{arguments})"))
        arguments = [
            "export",
            "--sample",
            "two-gaussians:size=2000",
            "-a",
            "annealed-tree",
            "-o",
            f"{folder}/a.boundarylab",
        ]
        line(
            "Whole process with the timeline of a 2,000-point annealed tree",
            in_new_process("scaling", f"command(*{arguments})"),
        )
