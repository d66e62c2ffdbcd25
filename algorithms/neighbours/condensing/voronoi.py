"""Condensing by proximity graphs (Toussaint, Bhattacharya and Poulsen 1984)."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array, distinct
from ...errors import InputError
from ...parameters import choice
from ...stage import Reduced, Reducer, Training
from ...words import counted
from ...work import Note, Work, aside, in_parts
from ..delaunay import delaunay_edges
from ..index import NeighbourIndex

MOST_FEATURES, MOST_POINTS_IN_SPACE = 4, 2_000


@dataclass(frozen=True, eq=False)
class Graph(Reduced):
    edges: Array
    intruders: Array | None
    """For the Gabriel graph: a point inside each edge's circle, or −1."""
    crossing: Array
    """Which edges are in the graph and join two classes."""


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

    def reduce(self, training: Training) -> Work[Reduced]:
        points, labels = training.points, training.labels
        _check_size(*points.shape)
        sites = np.sort(distinct(points)[0])  # of coincident points, only the first is ever anyone's nearest
        if len(sites) < len(points):
            yield Note(f"ignored {counted(len(points) - len(sites), 'point')} lying exactly on an earlier one.")

        edges = sites[(yield from aside(lambda: delaunay_edges(points[sites])))]
        intruders = (yield from _intruders(points, sites, edges)) if self.graph == "gabriel" else None
        crossing = (labels[edges[:, 0]] != labels[edges[:, 1]]) & (intruders is None or intruders < 0)
        kept = np.unique(edges[crossing])

        if not len(kept):
            yield Note("no edge joins two classes, so there is no boundary and one point is enough.")
            kept = sites[:1]
        return Graph(kept, edges, intruders, crossing)


def _check_size(points: int, features: int) -> None:
    if features > MOST_FEATURES or (features > 2 and points > MOST_POINTS_IN_SPACE):
        raise InputError(
            f"a Delaunay graph grows too fast for {counted(points, 'point')} of {features} features: it takes two "
            f"features, or up to {MOST_FEATURES} with {MOST_POINTS_IN_SPACE:,} points; use condense-hart"
        )


def _intruders(points: Array, sites: Array, edges: Array) -> Work[Array]:
    """For each edge, a point strictly inside the circle that has the edge as diameter, or −1."""
    index, found = NeighbourIndex(points[sites]), np.empty(len(edges), np.int64)

    def look(part: slice) -> None:
        first, second = points[edges[part, 0]], points[edges[part, 1]]
        near = sites[index.nearest((first + second) / 2, 3).rows]
        is_inside = ((points[near] - first[:, None]) * (points[near] - second[:, None])).sum(axis=2) < 0
        found[part] = np.where(is_inside.any(axis=1), near[np.arange(len(near)), is_inside.argmax(axis=1)], -1)

    yield from in_parts(look, len(edges), index.batch(3))
    return found
