"""Keeping the labels of a diagram legible when the diagram has little room."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Array
from algorithms.narration.frame import Chart, Labels, Mark

from .typesetting import width_of

ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}
LETTER_HEIGHT, MARGIN = 0.75, 0.4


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


def _folded(chart: Chart) -> Chart:
    """What is to the right of the widest clear strip near the middle goes below the rest."""
    marks = sorted((mark for mark in chart.marks if mark.xy.size), key=lambda mark: _corners([mark], 0.5)[0, 0])
    starts, ends = np.array([_corners([mark], 0.5)[:, 0] for mark in marks]).T
    is_central = np.abs(starts[1:] - (starts[0] + ends.max()) / 2) < 0.25 * (ends.max() - starts[0])
    strips = (starts[1:] - np.maximum.accumulate(ends)[:-1]) * is_central
    if strips.max(initial=0) < MARGIN:
        return chart
    below = marks[strips.argmax() + 1 :]
    upper, lower = _corners(marks[: -len(below)], 1), _corners(below, 1)
    shift = np.array([upper[:, 0].mean() - lower[:, 0].mean(), upper[0, 1] - lower[1, 1] - 1])
    moved = {id(mark): mark.moved(lambda xy: xy + shift) for mark in below}
    return _cropped(replace(chart, marks=tuple(moved.get(id(mark), mark) for mark in chart.marks)), 1)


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
        chart = min(chart, _folded(chart), key=least_em)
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
