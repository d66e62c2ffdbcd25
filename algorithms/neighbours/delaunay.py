"""Which points' 1-NN cells touch."""

from itertools import combinations

import numpy as np

from ..arrays import Array, runs
from .index import NeighbourIndex

FLAT = 1e-11
CORE = 1e-3
FEW, SAMPLED, JOGGLE = 2_000, 600, 1e-6


def delaunay_edges(points: Array) -> Array:
    """Pairs of positions, for distinct points. Where rounding leaves doubt, it errs towards more edges."""
    from scipy.spatial import Delaunay

    centred = points - np.median(points, axis=0)
    _, lengths, directions = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
    rank = min(int(np.count_nonzero(lengths > FLAT * lengths[0])), len(points) - 1)
    if rank <= 1:
        order = np.argsort(centred @ directions[0], kind="stable")
        edges, blurred = np.column_stack([order[:-1], order[1:]]), order
    elif len(points) == rank + 1:
        return np.array(list(combinations(range(len(points)), 2)))
    else:
        spanned = centred if rank == points.shape[1] else centred @ directions[:rank].T
        graph = Delaunay(_joggled_if_degenerate(spanned / np.abs(spanned).max()))
        first, neighbours = graph.vertex_neighbor_vertices
        edges = np.column_stack([np.repeat(np.arange(len(points)), np.diff(first)), neighbours])
        # Qhull merges a point into a host that is very near for the size of the whole. It may touch what that does.
        blurred, _, hosts = graph.coplanar[graph.coplanar[:, 0] < len(points)].T
        degrees = np.diff(first)[hosts]
        inherited = np.column_stack([np.repeat(blurred, degrees), neighbours[runs(first[hosts], degrees)]])
        edges = np.concatenate([edges[edges[:, 0] < edges[:, 1]], inherited, np.column_stack([blurred, hosts])])
    if len(blurred) < 3:
        return edges
    # A far outlier blurs all the rest, which then need triangulating at their own scale.
    remoteness = np.abs(points - np.median(points[blurred], axis=0)).max(axis=1)
    core = np.flatnonzero(remoteness <= CORE * remoteness.max())
    if len(core) > 2:
        edges = np.concatenate([edges, core[delaunay_edges(points[core])]])
    return np.unique(np.sort(edges, axis=1), axis=0)


def _joggled_if_degenerate(points: Array) -> Array:
    """Many points on one circle or line take Qhull quadratic time. A tiny shake keeps every real contact of cells."""
    from scipy.spatial import Delaunay, QhullError

    if len(points) <= FEW:
        return points
    rng = np.random.default_rng(0)
    try:
        sample = Delaunay(points[rng.choice(len(points), SAMPLED, replace=False)])
        on_one_circle = np.unique(sample.equations, axis=0, return_counts=True)[1].max()
        if max(on_one_circle, len(sample.convex_hull) / 5) < 15:
            return points
    except QhullError:  # the whole sample is on one line
        pass
    gaps = np.sqrt(NeighbourIndex(points).nearest(points, 1, np.arange(len(points))).keys)
    return points + JOGGLE * gaps * rng.uniform(-1, 1, points.shape)
