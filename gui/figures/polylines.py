"""Smooth lines from the stairs of a map's pixels."""

import numpy as np
from contourpy import LineType, contour_generator

from algorithms.arrays import Array, first_minima

TOLERANCE = 1.01
"""In pixels: enough to take the stairs out of a straight edge."""
START, ALONG = 1, 2
"""The codes of a corner that starts a ring, and of one that neither starts nor closes it."""


def rings_round(mask: Array) -> tuple[Array, Array]:
    """Corners as (column, row), each halfway between two pixels, and their codes as a matplotlib path has them."""
    contours = contour_generator(z=np.pad(mask, 1), line_type=LineType.ChunkCombinedCode).lines(0.5)
    corners, codes = (np.asarray(chunks[0]) for chunks in contours)
    return corners - 1, codes


def borders(picture: Array) -> Array:
    """Each border between two values once, as segments in (column, row), shaped [segment, 2, 2]."""
    from scipy.ndimage import find_objects

    rings = []
    for value, box in enumerate(find_objects(picture + 1)):
        if box:
            corners, codes = rings_round(picture[box] == value)
            rings.append((np.add(corners, (box[1].start, box[0].start)), codes, np.full(len(codes), value)))
    corners, codes, own = map(np.concatenate, zip(*rings, strict=True))
    padded = np.pad(picture, 1, constant_values=-1)
    before, after = (padded[tuple(rounded(corners).astype(int).T[::-1] + 1)] for rounded in (np.floor, np.ceil))
    other = before + after - own
    changes = (np.diff(other, prepend=-2) != 0) | (np.diff(other, append=-2) != 0)
    kept = np.flatnonzero(simplified(corners, (codes != ALONG) | changes))
    starts, ends = kept[:-1], kept[1:]
    is_drawn = (codes[ends] != START) & (np.maximum(other[starts], other[ends]) > own[ends])
    return np.stack([corners[starts], corners[ends]], axis=1)[is_drawn]


def simplified(corners: Array, kept: Array) -> Array:
    """Ramer–Douglas–Peucker on every ring at once. `kept` starts as the ends of the rings."""
    places, kept = corners[:, 0] + 1j * corners[:, 1], kept.copy()
    open_points = np.flatnonzero(~kept)
    while len(open_points):
        anchors = np.flatnonzero(kept)
        span = np.searchsorted(anchors, open_points)
        start = places[anchors[span - 1]]
        chord, offset = places[anchors[span]] - start, places[open_points] - start
        along = np.clip((offset * chord.conj()).real / np.maximum(np.abs(chord) ** 2, 1e-12), 0, 1)
        # A ring's first chord has no length; its far side is always kept, so that islands survive.
        strays = np.abs(offset - along * chord) + (chord == 0)
        starts = np.flatnonzero(np.diff(span, prepend=-1))
        sizes = np.diff(starts, append=len(span))
        worst = first_minima(-strays, starts, sizes)
        divides = strays[worst] > TOLERANCE
        kept[open_points[worst[divides]]] = True
        open_points = open_points[np.repeat(divides, sizes) & ~kept[open_points]]
    return kept
