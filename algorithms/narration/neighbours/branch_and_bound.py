"""The steps of branch and bound: building the clusters, then one query's descent."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Array, runs
from ...geometry import spokes
from ...neighbours.search.branch_and_bound import ClusterSearch
from ...neighbours.search.log import ENTER, MEASURE, OPEN, PRUNE, QUEUE, SKIP
from ...words import counted, every, figures_apart, figures_such_that, listed, operands
from ..diagram import TreeView
from ..frame import Areas, Dots, Frame, Lines, Mark, Question, Role, Table, Texts, crosses, rings
from ..questions import MOST_COORDINATES, close_up
from ..timeline import Phase
from .knn import VoteNarrator
from .searching import Replay, labelled, sideways

BUILD_CODE = (
    "put all the points in one cluster",
    "while a cluster is too large:",
    "    split it; store each part's",
    "    mean M and radius r",
)
CODE = (
    "bound B = k-th least distance so far",
    "visit a cluster:",
    "  rule 1: skip if d(q,M) > B + r",
    "  visit its parts, nearest M first",
    "  in a leaf, for each point x:",
    "    rule 2: skip if |d(q,M)−d(x,M)| > B",
    "    else measure d(q,x); update B",
    "the k nearest found vote",
)
LEGEND = {Role.ACTIVE: "current", Role.CANDIDATE: "visited", Role.PRUNED: "skipped"}
MOST_CIRCLES = 300
RULES = ("No", "Yes, by rule 1", "Yes, by rule 2")
Told = tuple[int, str, list[Mark], Question | None]
"""A line of pseudocode, a caption, marks and a question."""


class BranchAndBoundNarrator(VoteNarrator[ClusterSearch]):
    def _circles(self, nodes: ArrayLike, role: Role, name: str = "", numbered: bool = False) -> list[Mark]:
        some, (_, means, radii, _) = np.array(nodes, np.intp).ravel()[-MOST_CIRCLES:], self.record.clusters
        centres = self.sketch.project(means[some])
        marks = [Lines(self.sketch.balls(means[some], radii[some], 90), role, name=name)]
        numbers = [Texts(centres, role, texts=tuple(f"cluster {node}" for node in some), size=0.95)] * numbered
        return [*marks, Dots(centres, role, shape="cross", size=0.8), *numbers]

    def _cluster(self, node: int) -> str:
        return f"cluster {node} ({counted(self.record.clusters.tree.size[node], 'point')})"

    def _view(self, built: int, role: Callable[[int], Role]) -> TreeView:
        """The tree with the nodes below `built` split."""
        (tree, means, radii, _), sketch = self.record.clusters, self.sketch

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            text = f"Cluster {node}: {counted(tree.size[node], 'point')}, radius {sketch.distance(radii[node])}"
            disc = Areas(sketch.balls(means[node], radii[[node]]), Role.REFERENCE)
            members = rings(sketch.at(tree.members(node)), Role.REFERENCE, size=1.6)
            return text, (disc, *self._circles(node, Role.REFERENCE), members)

        def child_at(node: int, place: Array) -> int | None:
            children = np.array(tree.children(node))
            distances = np.linalg.norm(means[children] - sketch.measured(place), axis=1)
            # A cluster of one point has no radius, but should still be easy to point at.
            distances[distances > np.maximum(radii[children], radii[node] / 5)] = np.inf
            return int(children[distances.argmin()]) if np.isfinite(distances).any() else None

        def children(node: int) -> range:
            return tree.children(node) if node < built else range(0)

        return TreeView("Cluster tree", children, tree.parent, role, LEGEND, describe, child_at)

    def fitting(self) -> Iterable[Phase]:
        inner = np.flatnonzero(self.record.clusters.tree.child_count)
        return [Phase(len(inner) + 1, lambda step: self._building(inner, step), lambda: range(min(2, len(inner))))]

    def _building(self, inner: Array, step: int) -> Frame:
        (tree, _, radii, _), node = self.record.clusters, int(inner[step - 1]) if step else 0
        built, parts = node + 1 if step else 0, list(tree.children(node)) if step else []
        marks = self._circles(node, Role.ACTIVE, "cluster", numbered=True)
        if step:
            marks = self._circles(range(built, parts[0]), Role.CONTEXT) + marks
            marks += self._circles(parts, Role.CANDIDATE, "parts", numbered=True)
            caption = (
                f"Split {self._cluster(node)} into clusters {listed(map(str, parts))}, of "
                f"{listed(f'{size:,}' for size in tree.size[parts])} points, "
                f"with radii {listed(map(self.sketch.distance, radii[parts]))}."
            )
        else:
            caption = (
                f"Cluster 0 holds {every(len(self.training), 'point')}. Its radius is "
                f"r = {self.sketch.distance(radii[0])}, the distance from its mean M to its farthest point. "
                "Clustering ignores the classes."
            )
            mean, marks = self._with_mean(0, "cluster")
            marks += self._radius(0, mean, mean + np.array([-1, 1]))
        view = self._view(built, lambda each: Role.ACTIVE if each == node else Role.CONTEXT)
        return Frame(
            caption,
            code=BUILD_CODE,
            line=2 if step else 0,
            marks=tuple(marks),
            focus=self.training.mask(tree.members(node)),
            panels=(view.chart(node),),
            close_up=close_up(self._circle(node), margin=0.2),
        )

    def answering(self, query: Array) -> Iterable[Phase]:
        replay = Replay(self.record, self.sketch, query, counts=(MEASURE, QUEUE))
        acts = replay.acts
        is_repeat = (acts == SKIP) & (np.roll(acts, 1) == SKIP)
        keys = acts == PRUNE
        keys[np.unique(acts, return_index=True)[1]] = True
        shown = np.flatnonzero((acts != QUEUE) & ~is_repeat)
        return [replay.phase(shown, lambda at: self._step(replay, at), lambda: self._step(replay, len(acts)), keys)]

    def _step(self, replay: Replay, event: int) -> Frame:
        tree, ballot, is_over = self.record.clusters.tree, replay.ballot, event == len(replay)
        event -= is_over
        visited = dict.fromkeys(replay.nodes[replay.so_far(event, ENTER)].tolist())
        gone, current = replay.nodes[replay.so_far(event, PRUNE)], None if is_over else int(replay.nodes[event])
        skipped = set(gone.tolist())

        def role(node: int) -> Role:
            if node == current or node in visited:
                return Role.ACTIVE if node == current else Role.CANDIDATE
            while node not in visited and node not in skipped:
                node = tree.parent[node]
            return Role.PRUNED if node in skipped else Role.CONTEXT

        marks, chart = (
            self._circles(gone, Role.PRUNED, "skipped"),
            self._view(len(tree.size), role).chart(current, visited),
        )
        if is_over:
            marks += ballot.marks(ballot.k)
            caption, panels = f"{ballot.verdict} {replay.cost}", (chart, ballot.table(ballot.k))
            frame = replay.frame(event, caption, CODE, len(CODE) - 1, marks, panels, ballot.question())
        else:
            tell = {OPEN: self._opening, MEASURE: self._measuring, SKIP: self._rule_2}.get(
                replay.acts[event], self._rule_1
            )
            line, caption, own, question = tell(replay, event)
            node = replay.nodes[event]
            marks += [*replay.bound_marks(event, self.sketch.project(self.record.clusters.means[node])), *own]
            question = replay.asked_after(event - 1, question)
            frame = replay.frame(event, caption, CODE, line, marks, (chart,), question, self._circle(node))
        return replace(frame, focus=~self.training.mask(tree.order[runs(tree.start[gone], tree.size[gone])]))

    def _circle(self, node: int) -> Array:
        """The corners of a cluster's outline. There are none if it misses the plane."""
        _, means, radii, _ = self.record.clusters
        return self.sketch.balls(means[node], radii[[node]], 72).reshape(-1, 2)

    def _with_mean(self, node: int, name: str = "current") -> tuple[Array, list[Mark]]:
        """The cluster's mean on the plane, and its circle with the letter M and its number."""
        mean, circle = self.sketch.project(self.record.clusters.means[node]), self._circle(node)
        places = np.array([mean, circle[circle[:, 1].argmax()] if len(circle) else mean])
        letters = Texts(places, Role.ACTIVE, texts=("M", f"cluster {node}"))
        return mean, [*self._circles(node, Role.ACTIVE, name), letters]

    def _radius(self, node: int, mean: Array, towards: Array) -> list[Mark]:
        """Among many features, the circle on the plane is smaller than r."""
        if not (self.sketch.plane.is_everything and len(circle := self._circle(node))):
            return []
        return labelled(mean, sideways(circle, mean, towards), "r", Role.ACTIVE, share=0.6)

    def _rule_1(self, replay: Replay, event: int) -> Told:
        (tree, _, radii, _), node = self.record.clusters, replay.nodes[event]
        (mean, marks), is_skipped = self._with_mean(node), replay.acts[event] == PRUNE
        if not node:
            where = self.sketch.where(replay.query)
            return (
                0,
                f"Search from {where}, starting at {self._cluster(0)}. At first the bound B = ∞.",
                marks,
                None,
            )
        marks += labelled(replay.ballot.at, mean, "d(q, M)", Role.ACTIVE, dashed=True)
        marks += self._radius(node, mean, 2 * mean - replay.ballot.at)
        parent, bound, radius = tree.parent[node], replay.bounds[event], float(self.sketch.length(radii[node]))
        back = f"Go back to cluster {parent}. " if replay.nodes[event - 1] != parent else ""
        marks += self._circles(parent, Role.CANDIDATE, numbered=True) if back else []
        to_mean, limit = figures_such_that(lambda a, b: (a > b) == is_skipped, replay.distances[event], bound + radius)
        test = "d(q, M) = {} {} B + r = {} + {} = {}".format(
            to_mean, ">" if is_skipped else "≤", *operands(limit, lambda a, b: a + b, bound, radius), limit
        )
        outcome = "is skipped" if is_skipped else "may hold a nearer point: visit it"
        given = "d(q, M) = {}, the bound B = {} and r = {}".format(
            to_mean, *operands(limit, lambda a, b: a + b, bound, radius)
        )
        question = Question(f"Cluster {node} has {given}. Is it skipped?", RULES, int(is_skipped), marks=tuple(marks))
        return (
            2,
            f"{back}Rule 1: {test}, so {self._cluster(node)} {outcome}.",
            marks,
            question if bound < np.inf else None,
        )

    def _means(self, replay: Replay, parts: Array, distances: list[str]) -> Table:
        sketch, means = self.sketch, self.training.units.restore(self.record.clusters.means[parts])
        header: tuple[str, ...] = ("d to q",)
        cells = [[distance] for distance in distances]
        if len(sketch.features) <= MOST_COORDINATES:
            header, cells = sketch.features, [*map(sketch.coordinates, means)]
        rows = tuple((str(part), *own) for part, own in zip(parts, cells, strict=True))
        return Table(f"Their means, and {sketch.where(replay.query)}", ("Cluster", *header), rows)

    def _opening(self, replay: Replay, event: int) -> Told:
        node = replay.nodes[event]
        queued = slice(event - self.record.clusters.tree.child_count[node], event)
        parts, distances = replay.nodes[queued], figures_apart(*replay.distances[queued])
        means = self.sketch.project(self.record.clusters.means[parts])
        circles = self._circles(parts, Role.CANDIDATE, "parts", numbered=True)
        marks = [*self._circles(node, Role.ACTIVE, "current", numbered=True), *circles]
        marks.append(Lines(spokes(replay.ballot.at, means), Role.CANDIDATE, dashed=True))
        each = listed(f"{distance} (cluster {part})" for distance, part in zip(distances, parts, strict=True))
        order, question = np.argsort(parts), None
        if distances[0] != distances[1]:
            names, text = (
                tuple(f"cluster {part}" for part in parts[order]),
                f"Which part of cluster {node} is visited first?",
            )
            offered, given = (
                (*circles, rings(means, Role.ACTIVE, "choice")),
                self._means(replay, parts[order], [distances[at] for at in order]),
            )
            question = Question(text, names, int(order.argmin()), marks=offered, givens=(given,), places=means[order])
            question = replace(question, on_paper=None) if node else question  # it names the part visited before
        caption = f"Cluster {node} has {len(parts)} parts. Their means are {each} from q. Visit them in that order."
        return 3, caption, marks, question

    def _measuring(self, replay: Replay, event: int) -> Told:
        caption, marks, question = replay.measuring(event)
        if question and replay.points[event] % 2:  # or rule 2 would be asked about only when it skips
            question = self._tested_by_rule_2(replay, event)[1]
        return 6, caption, self._with_mean(replay.nodes[event])[1] + marks, question

    def _tested_by_rule_2(self, replay: Replay, event: int) -> tuple[str, Question]:
        """The test in words, and as a question. Its marks leave the point as it was."""
        node, point, is_skipped = replay.nodes[event], replay.points[event], replay.acts[event] == SKIP
        to_mean = replay.distances[(replay.acts == ENTER) & (replay.nodes == node)][0]
        offset, bound = float(self.sketch.length(self.record.clusters.offsets[point])), replay.bound_before(event)
        gap, limit = figures_such_that(lambda a, b: (a > b) == is_skipped, abs(to_mean - offset), bound)
        first, second = operands(gap, lambda a, b: abs(a - b), to_mean, offset)
        test = f"|d(q, M) − d(x, M)| = |{first} − {second}| = {gap} {'>' if is_skipped else '≤'} B = {limit}"
        (mean, marks), at = self._with_mean(node), self.sketch.at(point)
        marks += labelled(replay.ballot.at, mean, "d(q, M)", Role.ACTIVE, dashed=True)
        marks += [*labelled(mean, at, "d(x, M)", Role.WRONG), Texts(at[None], Role.WRONG, texts=("x",))]
        given = f"d(q, M) = {first}, d(x, M) = {second} and the bound B = {limit}"
        text, working = f"For {replay.named(point)}, {given}. Is it skipped?", f"{test}." * (not is_skipped)
        return test, Question(text, RULES, 2 * int(is_skipped), marks=tuple(marks), working=working)

    def _rule_2(self, replay: Replay, event: int) -> Told:
        skips = np.flatnonzero((replay.acts == SKIP) & (replay.nodes == replay.nodes[event]))
        (test, question), rest = self._tested_by_rule_2(replay, event), len(skips) - 1
        caption = f"Rule 2: {test}, so {replay.named(replay.points[event])} is skipped"
        caption += f". The same rule skips {counted(rest, 'more point')} of this cluster." if rest else "."
        skipped = crosses(self.sketch.at(replay.points[skips]), name="skipped by rule 2")
        return 5, caption, [*question.marks, skipped], question
