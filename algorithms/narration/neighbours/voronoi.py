"""The steps of Voronoi and Gabriel condensing."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...arrays import Array, evenly
from ...neighbours.condensing.voronoi import Graph
from ...words import counted
from ..frame import Frame, Lines, Mark, Question, Role, Table, rings
from ..questions import CHOICES, close_up, which_point, yes_or_no
from ..sketch import Sketch
from ..timeline import Phase
from .reduction import ReducerNarrator

CODE = (
    "join points whose cells touch",
    "Gabriel: drop edges with a point",
    "    inside the circle on the edge",
    "find the edges that join two classes",
    "keep their ends; delete the rest",
)


class VoronoiNarrator(ReducerNarrator[Graph]):
    def __init__(self, record: Graph, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        is_gabriel = record.intruders is not None
        self.intruders = np.full(len(record.edges), -1) if record.intruders is None else record.intruders
        self.code, dropped = CODE if is_gabriel else (CODE[0], *CODE[3:]), np.flatnonzero(self.intruders >= 0)
        self.examples = dropped[evenly(len(dropped), 3)]
        self.closing = 1 + (len(self.examples) + 1) * is_gabriel

    def survivors(self, moment: bool) -> Array:
        return self.record.kept if moment else np.arange(len(self.training))

    def fitting(self) -> Iterable[Phase]:
        return [Phase(self.closing + 2, self._step, lambda: (0, 1, self.closing - 1, self.closing))]

    def _joined(self, edges: Array, points: Array) -> tuple[Table, ...]:
        """The graph round some points in words, where the plane shows only its shadow."""
        training, rows = self.training, []
        for point in () if self.sketch.plane.is_everything else np.unique(points):
            others = np.setdiff1d(edges[(edges == point).any(axis=1)], point)
            classes = ", ".join(training.data.classes[label] for label in np.unique(training.labels[others]))
            rows.append((str(training.rows[point]), training.data.classes[training.labels[point]], classes))
        return (Table("In the graph", ("Point", "Class", "Joined to"), tuple(rows)),) * bool(rows)

    @cached_property
    def _alone(self) -> Array:
        """The points that have no copy. Which of several copies stays cannot be read from the graph."""
        _, firsts, copies = np.unique(self.training.points, axis=0, return_index=True, return_counts=True)
        return np.sort(firsts[copies == 1])

    def _is_it_kept(self, edges: Array, graph: Mark) -> Question | None:
        if not len(self._alone):
            return None
        sketch, point = self.sketch, self._alone[len(self._alone) // 2]
        ring, is_kept = rings(sketch.at(point), Role.ACTIVE, size=2.6), point in self.record.kept
        question = yes_or_no(f"Will {sketch.named(point)} be kept?", is_kept, (graph, ring))
        working = f"It has {'an' if is_kept else 'no'} edge to another class."
        return replace(question, givens=self._joined(edges, np.array([point])), working=working)

    def _which_is_deleted(self, edges: Array, marks: tuple[Mark, ...]) -> Question | None:
        unasked = self._alone[np.arange(len(self._alone)) != len(self._alone) // 2]
        deleted, kept = np.setdiff1d(unasked, self.record.kept), np.intersect1d(unasked, self.record.kept)
        if not (len(deleted) and len(kept)):
            return None
        point = deleted[len(deleted) // 2]
        options = np.append(kept[evenly(len(kept), CHOICES - 1)], point)
        question = which_point(self.sketch, "Which of these points is deleted?", options, point, marks)
        return replace(question, givens=self._joined(edges, options), working="It has no edge to another class.")

    def _step(self, step: int) -> Frame:
        sketch, edges, crossing, question = self.sketch, self.record.edges, self.record.crossing, None
        shown = edges if step <= len(self.examples) else edges[self.intruders < 0]
        marks: list[Mark] = [Lines(sketch.at(shown), Role.CONTEXT, name="graph")]
        action = None
        if step == 0:
            line, caption = 0, f"The Delaunay graph joins points whose 1-NN cells touch: {counted(len(edges), 'edge')}."
        elif step <= len(self.examples):
            edge, intruder = edges[self.examples[step - 1]], self.intruders[self.examples[step - 1]]
            name, ends = f"the edge from {sketch.named(edge[0])} to {sketch.named(edge[1])}", self.training.points[edge]
            line, caption = (
                1,
                f"The circle whose diameter is {name} holds {sketch.named(intruder)}, so that edge is dropped.",
            )
            circle = sketch.balls(ends.mean(axis=0), [np.linalg.norm(ends[0] - ends[1]) / 2])
            action = close_up(circle, sketch.at(edge), margin=0.8)
            marks += [
                Lines(sketch.at(edge), Role.WRONG, name="edge"),
                Lines(circle, Role.ACTIVE, name="its circle"),
                rings(sketch.at(intruder), Role.WRONG, "inside"),
            ]
        elif step < self.closing:
            dropped = len(edges) - len(shown)
            line, caption = (
                1,
                f"With {counted(dropped, 'edge')} dropped, the Gabriel graph has {counted(len(shown), 'edge')}.",
            )
        else:
            marks.append(Lines(sketch.at(edges[crossing]), Role.ACTIVE, name="joins two classes"))
            line = len(self.code) - 2 + step - self.closing
            caption = (
                f"Find the edges that join points of different classes: {int(crossing.sum()):,} of {len(shown):,}."
            )
            if step == self.closing:
                question = self._is_it_kept(shown, marks[0]) if crossing.any() else None
            else:
                question = self._which_is_deleted(shown, tuple(marks)) if crossing.any() else None
                del marks[0]
                caption = (
                    f"Only their ends shape the boundary: keep those {len(self.record.kept):,} and delete the rest."
                )
                caption = caption if crossing.any() else "There is no boundary, so one point is enough."
        return self.frame(step > self.closing, caption, line, marks=tuple(marks), question=question, close_up=action)
