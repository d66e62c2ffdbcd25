"""Where the labels of an int8 picture change. Pixels go by their flat positions."""

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step


def edges_of(labels: Array, width: int) -> Array:
    """The pixels along the boundaries. A width of 2 takes one from each side."""
    edges, marks = np.empty(labels.size, np.int64), np.zeros(labels.shape[1] + 8 - labels.shape[1] % 8, bool)
    return edges[: _find_edges(labels, width // 2, width - width // 2, marks, marks.view(np.int64), edges)]


def unlike_round(labels: Array, pixels: Array, reach: int) -> Array:
    """For some pixels, how many of the square round each have another label. The border is repeated outwards."""
    counts = np.zeros(len(pixels), np.int64)
    _count_unlike(labels, pixels, reach, counts)
    return counts


@compiled_step
def _mark_unlike(own: Array, other: Array, marks: Array) -> None:
    for column in range(min(len(own), len(other))):
        marks[column] |= own[column] != other[column]


@compiled_step
def _find_edges(labels: Array, ahead: int, behind: int, marks: Array, eights: Array, edges: Array) -> int:
    """`eights` is the memory of `marks`, which lets it pass over eight unmarked pixels at once."""
    (height, width), count = labels.shape, 0
    for row in range(height):
        own = labels[row]
        _mark_unlike(own, own[ahead:], marks)
        _mark_unlike(own[behind:], own, marks[behind:])
        _mark_unlike(own, labels[row + ahead if row + ahead < height else row], marks)
        _mark_unlike(own, labels[row - behind if row >= behind else row], marks)
        for eight in range(len(eights)):
            for column in range(8 * eight, 8 * eight + 8 * (eights[eight] != 0)):
                if marks[column]:
                    edges[count], marks[column] = row * width + column, False
                    count += 1
    return count


@compiled_step
def _count_unlike(labels: Array, pixels: Array, reach: int, counts: Array) -> None:
    height, width = labels.shape
    for at in range(len(pixels)):
        row, column = pixels[at] // width, pixels[at] % width
        for y in range(row - reach, row + reach + 1):
            for x in range(column - reach, column + reach + 1):
                counts[at] += labels[min(max(y, 0), height - 1), min(max(x, 0), width - 1)] != labels[row, column]
