"""A frame partway between two steps. What is in both moves; everything else is already as it will be."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Array
from algorithms.narration.frame import Areas, Dots, Frame, Lines, Mark, Motion, Role

MOST_TURNED = 5_000
"""More points take too long to draw many times over."""
LEAST_ROUND = 20
"""Corners of a ball. Those of a cell have no partners in the next cell."""


def _can_glide(mark: Mark) -> bool:
    """One symbol, one line or one ball. A group is not the same thing from step to step."""
    if mark.role is Role.CONTEXT or not isinstance(mark, Dots | Lines | Areas):
        return False
    if isinstance(mark, Dots):
        return mark.xy.size == 2
    corners = mark.xy.size // 2
    return (corners == 2 or corners >= LEAST_ROUND) and mark.xy.shape[-2] == corners


def _identified(marks: Iterable[Mark]) -> dict[object, Mark]:
    found, seen = dict[object, Mark](), Counter[object]()
    for mark in filter(_can_glide, marks):
        seen[kind := (type(mark), mark.role, mark.name, mark.xy.size)] += 1
        found[kind, seen[kind]] = mark
    return found


def _glided(mark: Mark, start: Array, share: float) -> Mark:
    start = start.reshape(mark.xy.shape)
    if start.size == 4:  # either end of a line may come first
        start = min(start, start[..., ::-1, :], key=lambda ends: np.abs(ends - mark.xy).sum())
    return replace(mark, xy=start + share * (mark.xy - start))


def _gliding(before: Frame, after: Frame, share: float) -> Frame:
    earlier, moved = _identified(before.marks), {}
    for identity, mark in _identified(after.marks).items():
        start = earlier[identity].xy if identity in earlier else None
        start = mark.nudged_from if isinstance(mark, Lines) and mark.nudged_from is not None else start
        if start is not None and start.size == mark.xy.size and not np.array_equal(start.ravel(), mark.xy.ravel()):
            moved[mark] = _glided(mark, start, share)
    return replace(after, marks=tuple(moved.get(mark, mark) for mark in after.marks)) if moved else after


def _as_matrix(turn: Motion | None, centre: Array, spread: Array) -> tuple[Array, Array]:
    """Where a turn takes the centre, and its matrix in units of the spread."""
    probes = np.vstack([centre, centre + np.diag(spread)])
    probes = turn(probes) if turn else probes
    return probes[0], (probes[1:] - probes[0]) / spread


def between(before: Frame, after: Frame, share: float, places: Array) -> Frame:
    """`after` itself if nothing moves. The points at `places` turn along arcs, and carry the marks with them."""
    if before.turn is None and after.turn is None:
        return _gliding(before, after, share)
    if not 0 < len(places) <= MOST_TURNED:
        return after
    centre, spread = places.mean(axis=0), places.std(axis=0)
    spread[spread == 0] = 1
    (start, first), (end, last) = (_as_matrix(frame.turn, centre, spread) for frame in (before, after))
    if np.allclose(first, last) or min(np.linalg.det(first), np.linalg.det(last)) <= 0:
        return _gliding(before, after, share)
    values, vectors = np.linalg.eig(np.linalg.solve(last, first).astype(complex))
    still_to_go = (vectors * values ** (1 - share) @ np.linalg.pinv(vectors)).real

    def lag(xy: Array) -> Array:
        return (xy - end) / spread @ still_to_go * spread + start + share * (end - start)

    return replace(after.moved(lag), turn=lambda xy: lag(after.turn(xy) if after.turn else xy))
