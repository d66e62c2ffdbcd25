"""Which plane to look at first: the one on which most points lie among their own class."""

import numpy as np

from ..arrays import Array
from ..geometry import Scale
from .dataset import Dataset
from .slice import Components

MOST_POINTS, MOST_FEATURES = 300, 24
BANDWIDTH = 0.3
"""In z-scores."""
MARGIN = 0.04
"""Named features are easier to read, so the principal components have to be this much better."""


def best_axes(data: Dataset, standardise: bool = False) -> tuple[int, int] | None:
    """Two features, or None for the principal components. A generated sample has its classes in the first two."""
    if len(data.features) <= 2 or data.sample is not None or np.count_nonzero(data.counts) < 2:
        return 0, 1
    rows = np.random.default_rng(0).permutation(len(data))[:MOST_POINTS]
    points, labels = data.points[rows] - data.points[0], data.labels[rows]  # a constant is then exactly 0
    scores = _z_scores(points)
    # Classes may differ in their means or only in their spreads.
    promise = np.maximum(_between_classes(scores, labels), _between_classes(_z_scores(np.abs(scores)), labels))
    tried = np.sort(np.argsort(-promise, kind="stable")[:MOST_FEATURES])
    principal = (scores if standardise else points - points.mean(axis=0)) @ Components.of(points, standardise).vectors.T
    purity = _purity(np.column_stack([scores[:, tried], _z_scores(principal)]), labels)
    pairs = np.triu(purity[:-2, :-2], 1)
    if purity[-2, -1] > pairs.max() + MARGIN:
        return None
    across, up = np.unravel_index(pairs.argmax(), pairs.shape)
    return (int(tried[across]), int(tried[up])) if across < up else (0, 1)


def _z_scores(points: Array) -> Array:
    return Scale.standardising(points).apply(points)


def _between_classes(scores: Array, labels: Array) -> Array:
    """For each feature, how much of its variance lies between the classes' means."""
    members = labels == np.unique(labels)[:, None]
    return (np.square(members @ scores) / members.sum(axis=1)[:, None]).sum(axis=0)


def _purity(scores: Array, labels: Array) -> Array:
    """For each pair of features, the mean share of a point's near neighbours that are of its class."""
    scaled, count = (scores.T / BANDWIDTH).astype(np.float32), len(labels)
    # A Gaussian weight on a pair of features is the product of the weights on each: [point, feature, other point].
    weights = np.exp(-np.minimum(np.square(scaled.T[:, :, None] - scaled) / 2, 20))
    weights[np.arange(count), :, np.arange(count)] = 0
    near = weights @ weights.transpose(0, 2, 1)
    alike = (weights * (labels[:, None] == labels)[:, None]) @ weights.transpose(0, 2, 1)
    return (alike / (near + 1e-3)).mean(axis=0)
