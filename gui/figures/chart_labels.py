"""Keeping the labels of a diagram legible when the diagram has little room."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Array
from algorithms.narration.frame import Chart, Labels, Mark

from .typesetting import width_of

ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}
LETTER_HEIGHT, MARGIN, NARROWEST_PART = 0.75, 0.4, 6


def _boxes(labels: Labels, em: float) -> Array:
    """Shaped [label, corner, 2], for letters that are `em` of the chart's units high."""
    sizes = em * np.array([(width_of(text), LETTER_HEIGHT) for text in labels.texts]).reshape(-1, 2)
    lows = labels.xy.reshape(-1, 2) - sizes * (ANCHORS[labels.align], 0.5)
    return np.stack([lows, lows + sizes], axis=1)


def _corners(marks: Iterable[Mark], em: float) -> Array:
    """The lowest and the highest of all that is drawn."""
    parts = (_boxes(mark, em * max(mark.size, 1)) if isinstance(mark, Labels) else mark.xy for mark in marks)
    places = np.vstack([part.reshape(-1, 2) for part in parts])
    return np.array([places.min(axis=0), places.max(axis=0)])


def _cropped(chart: Chart, em: float) -> Chart:
    """Without its blank margins."""
    (left, bottom), (right, top) = (_corners(chart.marks, em) + np.array([[-MARGIN], [MARGIN]])).tolist()
    return replace(chart, extent=(left, right, bottom, top))


def _width(marks: Sequence[Mark]) -> float:
    return float(np.ptp(_corners(marks, 1)[:, 0]))


def _cuts(marks: Sequence[Mark], axis: int) -> Iterator[tuple[float, list[Mark], list[Mark]]]:
    """Each clear strip across an axis: its width, and the marks before and after it."""
    ordered = sorted(marks, key=lambda mark: _corners([mark], 1)[0, axis])
    starts, ends = np.array([_corners([mark], 1)[:, axis] for mark in ordered]).T
    for at, strip in enumerate(starts[1:] - np.maximum.accumulate(ends)[:-1], start=1):
        if strip > 0:
            yield strip, ordered[:at], ordered[at:]


def _stacked(upper: list[Mark], lower: list[Mark]) -> list[Mark]:
    above, below = _corners(upper, 1), _corners(lower, 1)
    shift = np.array([above[:, 0].mean() - below[:, 0].mean(), above[0, 1] - below[1, 1] - 1])
    return upper + [mark.moved(lambda xy: xy + shift) for mark in lower]


def _reflowed(marks: list[Mark], width: float) -> list[Mark]:
    """Parts that stand side by side go one below the other, until they fit."""
    if _width(marks) <= width:
        return marks
    if beside := [cut for cut in _cuts(marks, 0) if min(map(_width, cut[1:])) > NARROWEST_PART]:
        _, upper, lower = min(beside, key=lambda cut: (max(width, *map(_width, cut[1:])), -cut[0]))
    elif bands := list(_cuts(marks, 1)):
        _, lower, upper = max(bands, key=lambda cut: cut[0])
    else:
        return marks
    folded = _stacked(_reflowed(upper, width), _reflowed(lower, width))
    return folded if _width(folded) < _width(marks) - 1 else marks


def _folded(chart: Chart, width: float) -> Chart:
    marks = _reflowed([mark for mark in chart.marks if mark.xy.size], width - 2 * MARGIN)
    return _cropped(replace(chart, marks=tuple(marks)), 1)


def height_needed(chart: Chart, width: float) -> float:
    """In ems, as is the width."""
    left, right, bottom, top = (
        chart.extent if chart.extent[1] - chart.extent[0] <= width else _folded(chart, width).extent
    )
    return (top - bottom) * min(1, width / (right - left))


def _overlaps(boxes: Array, others: Array) -> int:
    return int(((boxes[:, None, 0] < others[:, 1]) & (others[:, 0] < boxes[:, None, 1])).all(axis=2).sum())


def legible(chart: Chart, width: float, height: float, least_size: float, left_out: set[str]) -> Chart:
    """A chart in ems, for a room in points. It loses its margins, then folds, and last loses labels that collide.

    Labels go a whole group at a time, since half of a matrix's numbers would mislead.
    """

    def least_em(chart: Chart) -> float:
        left, right, bottom, top = chart.extent
        return least_size * max((right - left) / width, (top - bottom) / height)

    if least_em(chart) <= 1 or not chart.marks:
        return chart
    if least_em(chart := _cropped(chart, 1)) > 1:
        chart = min(chart, _folded(chart, width / least_size), key=least_em)
    for _ in range(3):  # the labels' reach depends on the scale, and the scale on their reach
        chart = _cropped(chart, min(max(least_em(chart), 1), 2.5))
    if (em := least_em(chart)) < 1:
        left, right, bottom, top = chart.extent
        across, up = (width / least_size - right + left) / 2, (height / least_size - top + bottom) / 2
        return replace(chart, extent=(left - across, right + across, bottom - up, top + up))
    kept, taken = list[Mark](), np.empty((0, 2, 2))
    for mark in chart.marks:
        if isinstance(mark, Labels):
            boxes = _boxes(mark, max(em, mark.size))
            if _overlaps(boxes, taken) or _overlaps(boxes, boxes) > len(boxes):
                left_out.add("some of a diagram's labels")
                continue
            taken = np.vstack([taken, boxes])
        kept.append(mark)
    return replace(chart, marks=tuple(kept))
