"""Where letters and point numbers go on the plane, so that they keep clear of the marks and of each other.

Lengths are in screen pixels, measured right and down from the plane's top left corner.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Array, evenly
from algorithms.geometry import Extent, inside
from algorithms.narration.frame import Dots, Lines, Role, Texts

from .scene import Scene, is_underlay

SIDES = np.array([(1, -1), (1, 0), (0, -1), (-1, -1), (-1, 0), (1, 1), (0, 1), (-1, 1)])
"""Round a label's place, in order of preference."""
EXTRA_GAPS = np.array([0, 7, 16])
NUMBER_SIZE, LETTER_SIZE, QUERY_REACH, HALO = 0.85, 0.95, 10, 1.6
CELL, MOST_OBSTACLES = 2, 1_500
ON_A_LABEL, OUT_OF_VIEW, FOR_EACH_PIXEL_AWAY = 12, 1e4, 5
"""Costs, beside that of hiding one square pixel of a symbol."""


class Label(NamedTuple):
    text: str
    centre: Array
    size: float
    """Relative to ordinary text."""
    role: Role
    is_bold: bool


Measure = Callable[[str, float, bool], tuple[float, float]]
"""The width and height of a text of some size, bold or not."""


def to_pixels(xy: Array, extent: Extent, size: Array) -> Array:
    left, right, bottom, top = extent
    return (xy.reshape(-1, 2) - (left, top)) / (right - left, bottom - top) * size


def from_pixels(pixels: Array, extent: Extent, size: Array) -> Array:
    left, right, bottom, top = extent
    return pixels / size * (right - left, bottom - top) + (left, top)


def _symbols(scene: Scene, extent: Extent, size: Array, radius: float) -> tuple[Array, Array]:
    """The centres and radii of those in view. Dots are larger than the smallest points."""
    groups = [(mark.xy, 1.15 * max(radius, 3) * mark.size) for mark in scene.marks if isinstance(mark, Dots)]
    groups += [(scene.points, 1.15 * radius)] + ([] if scene.query is None else [(scene.query, QUERY_REACH)])
    shown = [xy.reshape(-1, 2)[inside(xy.reshape(-1, 2), extent)] for xy, _ in groups]
    shown = [xy[evenly(len(xy), MOST_OBSTACLES)] for xy in shown]
    return to_pixels(np.vstack(shown), extent, size), np.repeat([reach for _, reach in groups], list(map(len, shown)))


def _along_lines(scene: Scene, extent: Extent, size: Array) -> Array:
    """Pixels at short intervals along the step's stronger lines."""
    found = [np.empty((0, 2))]
    for mark in scene.marks:
        if isinstance(mark, Lines) and not is_underlay(mark) and 0 < mark.xy.size <= 4 * MOST_OBSTACLES:
            starts, ends = (to_pixels(xy, extent, size) for xy in (mark.xy[..., :-1, :], mark.xy[..., 1:, :]))
            # A line may run far out of view, so only the stretch round the plane's middle is walked.
            lengths = np.maximum(np.hypot(*(ends - starts).T), 1e-9)
            units, reach = (ends - starts) / lengths[:, None], np.hypot(*size) / 2
            middles = np.einsum("sa,sa->s", size / 2 - starts, units)
            first, last = np.clip(middles - reach, 0, lengths), np.clip(middles + reach, 0, lengths)
            count = min(int((last - first).max() / CELL) + 1, 20_000 // len(starts))
            found.append((starts + np.linspace(first, last, count)[..., None] * units).reshape(-1, 2))
    return np.vstack(found)


def _clutter(centres: Array, radii: Array, lows: Array, highs: Array) -> Array:
    """How much of each box is taken up by some squares, from a table of summed areas over the boxes."""
    origin = lows.reshape(-1, 2).min(axis=0)
    shape = np.ceil((highs.reshape(-1, 2).max(axis=0) - origin) / CELL).astype(int)

    def cells(pixels: Array) -> Array:
        return np.moveaxis(np.clip(np.rint((pixels - origin) / CELL), 0, shape).astype(int), -1, 0)

    (left, top), (right, bottom) = cells(centres - radii[:, None]), cells(centres + radii[:, None])
    corners, sums = np.zeros(shape + 1, np.int32), np.zeros(shape + 2, np.int32)
    for x, y, sign in ((left, top, 1), (right, top, -1), (left, bottom, -1), (right, bottom, 1)):
        np.add.at(corners, (x, y), np.int32(sign))
    is_taken = corners.cumsum(0, np.int32).cumsum(1, np.int32) > 0
    sums[1:, 1:] = is_taken.cumsum(0, np.int32).cumsum(1, np.int32)
    (left, top), (right, bottom) = cells(lows), cells(highs)
    return (sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top]) * CELL**2


def _overlap(low: Array, high: Array, taken: Array) -> Array:
    """Of each of some boxes with all of the taken ones, which are shaped [box, corner, 2]."""
    shared = np.maximum(np.minimum(high[:, None], taken[:, 1]) - np.maximum(low[:, None], taken[:, 0]), 0)
    return (shared[..., 0] * shared[..., 1]).sum(axis=1)


def lettering(
    scene: Scene,
    extent: Extent,
    size: Array,
    radius: float,
    measure: Measure,
    numbered: ArrayLike = (),
    covered: Array | None = None,
    enlarged: Extent | None = None,
) -> list[Label]:
    """The step's letters choose first, and then the points' numbers.

    Nothing goes under the box `covered`. Letters well inside `enlarged` are left to the inset.
    """
    middle = enlarged and tuple((np.reshape(enlarged, (2, 2)) @ ((0.85, 0.15), (0.15, 0.85))).ravel())
    labels = [
        Label(text, xy, LETTER_SIZE * mark.size, mark.role, True)
        for mark in scene.marks
        if isinstance(mark, Texts)
        for xy, text in zip(mark.xy, mark.texts, strict=True)
        if inside(xy, extent) and not (middle and inside(xy, middle))
    ]
    letters = len(labels)
    rows = np.array(numbered, int)
    if covered is not None:
        rows = rows[~inside(to_pixels(scene.points[rows], extent, size), tuple(covered.T.ravel()))]
    written = {(label.text, *label.centre) for label in labels}
    rows = rows[[(str(row), *scene.points[row]) not in written for row in rows]]
    labels += [Label(str(row), scene.points[row], NUMBER_SIZE, Role.PLAIN, False) for row in rows]
    if not labels:
        return []
    places = to_pixels(np.array([label.centre for label in labels]), extent, size)
    halves = np.array([measure(label.text, label.size, label.is_bold) for label in labels]) / 2 + 1
    centres, radii = _symbols(scene, extent, size, radius)
    is_under = (np.abs(places[:, :1] - centres[:, 0]) < 0.1) & (np.abs(places[:, 1:] - centres[:, 1]) < 0.1)
    gaps = (is_under * radii).max(axis=1, initial=3)[:, None] + EXTRA_GAPS
    outwards = SIDES / np.hypot(*SIDES.T)[:, None] ** 1.6  # a label's corners are blank, so it can come nearer there
    offsets = gaps[..., None, None] * outwards + halves[:, None, None] * SIDES
    options = places[:, None] + offsets.reshape(len(labels), -1, 2)
    lows, highs = options - halves[:, None], options + halves[:, None]

    costs = (FOR_EACH_PIXEL_AWAY * EXTRA_GAPS[:, None] + 2.0 * np.arange(len(SIDES))).ravel()
    costs = costs + OUT_OF_VIEW * ((lows < 0) | (highs > size)).any(axis=2)
    costs += _clutter(centres, 0.8 * radii, lows, highs)
    if letters:  # numbers pay no heed to lines, or they would jump about at every step
        on_lines = _along_lines(scene, extent, size)
        costs[:letters] += 2 * _clutter(on_lines, np.ones(len(on_lines)), lows[:letters], highs[:letters])
    costs[letters:, len(SIDES) :] += 30  # a number that strays could be taken for another point's

    taken = np.zeros((len(labels) + 1, 2, 2))
    taken[0] = 0 if covered is None else covered
    for at, label in enumerate(labels):
        best = (costs[at] + ON_A_LABEL * _overlap(lows[at], highs[at], taken[: at + 1])).argmin()
        taken[at + 1] = lows[at, best], highs[at, best]
        labels[at] = label._replace(centre=options[at, best])
    return labels[::-1]
