"""Condensing by proximity graphs (Toussaint, Bhattacharya and Poulsen 1984)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, evenly, runs
from ..geometry import circles
from ..narration.frame import Frame, Lines, Mark, Role, rings
from ..narration.timeline import Phase
from ..parameters import choice
from ..stage import Reducer, Training
from ..words import counted
from ..work import Note, Progress, Work
from .index import NeighbourIndex
from .metrics import EUCLIDEAN
from .reduction import Survivors

FLAT = 1e-11
CORE = 1e-3
CODE = (
    "join points whose cells touch",
    "Gabriel: drop edges with a point",
    "    inside the circle across them",
    "find the edges that join two classes",
    "keep their ends; delete the rest",
)


@dataclass(frozen=True, kw_only=True)
class Voronoi(Reducer):
    """Keeps only the points whose cell touches a cell of another class.

    With the Delaunay graph the 1-NN boundary does not move at all. The Gabriel graph keeps fewer points and
    lets the boundary move where there are none.
    """

    name = "condense-voronoi"
    title = "Voronoi condensing"
    family = "Condensing"
    graph: str = choice(
        "Graph", "Delaunay keeps the boundary exactly; Gabriel keeps fewer points.", "delaunay", "gabriel"
    )

    def reduce(self, training: Training) -> Work[Array]:
        # Of coincident points only the first is ever anyone's nearest.
        sites = np.sort(np.unique(training.points[:, 0] + 1j * training.points[:, 1], return_index=True)[1])
        if len(sites) < len(training):
            yield Note(f"ignored {counted(len(training) - len(sites), 'point')} lying exactly on an earlier one.")
        yield Progress(0.1)
        edges = sites[delaunay_edges(training.points[sites])]
        yield Progress(0.6)
        intruders = np.full(len(edges), -1)
        if self.graph == "gabriel" and len(edges):
            intruders = _intruders(training.points, sites, edges)
        crossing = (intruders < 0) & (training.labels[edges[:, 0]] != training.labels[edges[:, 1]])
        kept = np.unique(edges[crossing])
        if not len(kept):
            yield Note("no edge joins two classes, so there is no boundary and one point is enough.")
            kept = sites[:1]
        yield _phase(training, self.graph == "gabriel", edges, intruders, crossing, kept)
        return kept


def delaunay_edges(points: Array) -> Array:
    """Pairs of positions, for distinct points. Where rounding leaves doubt, it errs towards more edges."""
    from scipy.spatial import Delaunay

    centred = points - np.median(points, axis=0)
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    if len(points) < 3 or lengths[1] <= FLAT * lengths[0]:
        order = np.argsort(centred @ directions[0])
        edges, blurred = np.column_stack([order[:-1], order[1:]]), order
    else:
        graph = Delaunay(centred / np.abs(centred).max())
        first, neighbours = graph.vertex_neighbor_vertices
        edges = np.column_stack([np.repeat(np.arange(len(points)), np.diff(first)), neighbours])
        # Qhull merges a point into a host that is very near for the size of the whole. It may touch what that does.
        blurred, _, hosts = graph.coplanar.T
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


def _intruders(points: Array, sites: Array, edges: Array) -> Array:
    """For each edge, a point strictly inside the circle that has the edge as diameter, or -1."""
    first, second = points[edges[:, 0]], points[edges[:, 1]]
    near = sites[NeighbourIndex(points[sites], 3).roughly_nearest((first + second) / 2, 3)[1]]
    around = EUCLIDEAN.key(points[near], first[:, None]) + EUCLIDEAN.key(points[near], second[:, None])
    inside = around < EUCLIDEAN.key(first, second)[:, None]
    return np.where(inside.any(axis=1), near[np.arange(len(edges)), inside.argmax(axis=1)], -1)


def _phase(training: Training, gabriel: bool, edges: Array, intruders: Array, crossing: Array, kept: Array) -> Phase:
    points = training.points
    survivors = Survivors(training, lambda done: kept if done else np.arange(len(training)))
    blocked = np.flatnonzero(intruders >= 0)
    examples = blocked[evenly(len(blocked), 3)]
    code = CODE if gabriel else (CODE[0], *CODE[3:])
    closing = 1 + (len(examples) + 1) * gabriel

    def draw(step: int) -> Frame:
        shown = edges if step <= len(examples) else edges[intruders < 0]
        marks: list[Mark] = [Lines(points[shown], Role.CONTEXT, name="graph")]
        if step == 0:
            line = 0
            caption = f"The Delaunay graph joins points whose 1-NN cells touch: {counted(len(edges), 'edge')}."
        elif step <= len(examples):
            edge, intruder = edges[examples[step - 1]], intruders[examples[step - 1]]
            line = 1
            caption = (
                f"The circle across the edge from {training.named(edge[0])} to {training.named(edge[1])} "
                f"holds {training.named(intruder)}, so that edge is dropped."
            )
            circle = circles(points[edge].mean(axis=0), EUCLIDEAN.distance(*points[edge]) / 2)
            marks += [
                Lines(circle, Role.ACTIVE, name="its circle"),
                Lines(points[edge], Role.WRONG, name="edge"),
                rings(points[intruder], Role.WRONG, "inside"),
            ]
        elif step < closing:
            line, caption = (
                1,
                f"With {len(blocked):,} dropped, the Gabriel graph has {counted(len(shown), 'edge')}.",
            )
        else:
            marks.append(Lines(points[edges[crossing]], Role.ACTIVE, name="joins two classes"))
            line = len(code) - 2 + step - closing
            caption = f"{int(crossing.sum()):,} of the {counted(len(shown), 'edge')} join points of different classes."
            if step > closing:
                del marks[0]
                caption = f"Only their ends shape the boundary: keep those {len(kept):,} and delete the rest."
                caption = caption if crossing.any() else "There is no boundary, so one point is enough."
        return survivors.shown(Frame(caption, code=code, line=line, marks=tuple(marks)), step > closing)

    return Phase(closing + 2, draw, lambda: (0, 1, closing - 1, closing))
