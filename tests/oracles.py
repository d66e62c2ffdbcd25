"""Slow, plain versions of the methods, written from their definitions and sharing no code with the source."""

from collections import Counter
from itertools import combinations

import numpy as np
from hypothesis import strategies as st


def ranked(points, query, metric="euclidean", among=None):
    """Rows by (distance, row)."""
    gaps = np.abs(np.asarray(points, float) - query)
    keys = {"euclidean": (gaps**2).sum(axis=1), "manhattan": gaps.sum(axis=1), "chebyshev": gaps.max(axis=1)}[metric]
    return sorted(range(len(points)) if among is None else among, key=lambda row: (keys[row], row))


def leaders(labels):
    """The labels with the most votes, in order of their first voter."""
    votes = Counter(labels)
    return [label for label in votes if votes[label] == max(votes.values())]


def nearest_label(points, labels, query, among):
    return labels[ranked(points, query, among=among)[0]]


def wilson(points, labels, sizes, among):
    def stays(row):
        others = [labels[other] for other in ranked(points, points[row], among=among) if other != row]
        return all(labels[row] in leaders(others[:size]) for size in sizes)

    return [row for row in among if stays(row)]


def hart(points, labels):
    store, grew = [0], True
    while grew:
        grew = False
        for row in range(len(points)):
            if row not in store and nearest_label(points, labels, points[row], store) != labels[row]:
                store.append(row)
                grew = True
    return sorted(store)


def risks(points, labels, probes, posteriors, among):
    among = np.array(sorted(among))
    nearest = among[((probes[:, None] - points[among]) ** 2).sum(axis=2).argmin(axis=1)]
    return 1 - posteriors[labels[nearest], np.arange(len(probes))]


def bayes_condensed(points, labels, probes, posteriors):
    def safety(row):
        return min(
            (((points[row] - points[other]) ** 2).sum() for other in np.flatnonzero(labels != labels[row])), default=0
        )

    alive, changed = set(range(len(points))), True
    order = sorted(alive, key=lambda row: (-safety(row), row))
    while changed:
        changed = False
        for row in (row for row in order if row in alive):
            rest = alive - {row}
            if any(labels[other] == labels[row] for other in rest):
                before, after = (risks(points, labels, probes, posteriors, each) for each in (alive, rest))
                if (after <= before + 1e-12).all():
                    alive, changed = rest, True
    return sorted(alive)


def gini(*sides):
    return sum(len(side) - sum(count**2 for count in Counter(side).values()) / len(side) for side in sides)


def best_line_energy(points, labels):
    """Over every split of whole-number points by a line, in exact arithmetic."""
    best = np.inf
    for first, second in combinations(np.unique(points, axis=0), 2):
        along = second - first
        # Across the pair's line first, then along it: every way of tilting that line a little.
        for sign in (1, -1):
            keys = (points @ (-along[1], along[0])) * 10**6 + sign * (points @ along)
            for cut in np.unique(keys)[:-1]:
                best = min(best, gini(labels[keys <= cut].tolist(), labels[keys > cut].tolist()))
    return best


def pixel_centres(extent, size):
    (left, right, bottom, top), (width, height) = extent, size
    xs = left + (np.arange(width) + 0.5) * (right - left) / width
    ys = bottom + (np.arange(height) + 0.5) * (top - bottom) / height
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def cloud(seed, count, classes=2, grid=None, features=2):
    """Overlapping classes; on a grid they have duplicates and equal distances everywhere."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    points = rng.normal(size=(count, features)) + np.outer(labels, np.resize((1.2, 0.4), features))
    return (np.round(points * grid) if grid else points), labels


FEATURES = (1, 2, 5, 40)


def clouds(most=60, least=1, features=(2,)):
    sizes, grids = st.integers(least, most), st.sampled_from([None, 1, 3])
    return st.builds(cloud, st.integers(0, 10**6), sizes, st.integers(1, 4), grids, st.sampled_from(features))


def queries_for(points, count=30):
    """On whole and half numbers, where grid data ties."""
    return np.round(cloud(7, count, features=points.shape[1])[0] * 4) / 2


def slice_centres(extent, size, axes, through):
    centres = pixel_centres(extent, size)
    points = np.tile(np.array(through, float), (len(centres), 1))
    points[:, list(axes[: len(through)])] = centres[:, : len(through)]
    return points
