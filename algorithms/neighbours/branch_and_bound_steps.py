"""The steps of branch and bound: building the clusters, then one query's descent."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, runs
from ..geometry import circles, spokes
from ..narration.diagram import TreeView
from ..narration.frame import Areas, Backdrop, Dots, Frame, Lines, Mark, Role, crosses, rings
from ..narration.timeline import Phase
from ..words import counted, figure, figures_apart, listed
from .knn_steps import Ballot
from .metrics import EUCLIDEAN
from .search import Act, Event, cost_counters, node_states

if TYPE_CHECKING:
    from .branch_and_bound import ClusterSearch

BUILD_CODE = (
    "put all the points in one cluster",
    "while a cluster is too large:",
    "    split it; store each part's",
    "    mean M and radius r",
)
CODE = (
    "B = the k-th best distance so far",
    "visit a cluster:",
    "  rule 1: skip if d(q,M) > B + r",
    "  visit its parts, nearest first",
    "  in a leaf, for each point x:",
    "    rule 2: skip if |d(q,M)−d(x,M)| > B",
    "    measure d(q,x); update B",
    "the k best vote",
)
LEGEND = {Role.ACTIVE: "current", Role.CANDIDATE: "visited", Role.PRUNED: "pruned"}
MOST_CIRCLES = 300


def _clusters(model: "ClusterSearch", nodes: Array | list[int], role: Role, name: str = "") -> tuple[Mark, ...]:
    nodes = np.array(nodes, np.intp)[-MOST_CIRCLES:]
    outlines = circles(model.means[nodes], model.radii[nodes], sides=90)
    return Lines(outlines, role, name=name), Dots(model.means[nodes], role, shape="cross", size=0.8)


def _view(model: "ClusterSearch", built: int, role: Callable[[int], Role]) -> TreeView:
    """The tree with the nodes below `built` split."""
    tree, points = model.tree, model.training.points

    def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
        text = f"Cluster {node}: {counted(tree.size[node], 'point')}, radius {figure(model.radii[node])}"
        disc = Areas(circles(model.means[node], model.radii[node]), Role.REFERENCE)
        members = rings(points[tree.members(node)], Role.REFERENCE, size=1.6)
        return text, (disc, *_clusters(model, [node], Role.REFERENCE), members)

    def child_at(node: int, point: Array) -> int | None:
        children = np.array(tree.children(node))
        distances = EUCLIDEAN.distance(model.means[children], point)
        # A cluster of one point has no radius, but should still be easy to point at.
        distances[distances > np.maximum(model.radii[children], model.radii[node] / 5)] = np.inf
        return int(children[distances.argmin()]) if np.isfinite(distances).any() else None

    return TreeView(
        "Cluster tree",
        lambda node: tree.children(node) if node < built else (),
        tree.parent,
        lambda node: (role(node), None),
        LEGEND,
        describe,
        child_at,
    )


def building_phase(model: "ClusterSearch") -> Phase:
    tree, training = model.tree, model.training
    inner = np.flatnonzero(tree.child_count)

    def draw(step: int) -> Frame:
        node = int(inner[step - 1]) if step else 0
        built, parts = node + 1 if step else 0, list(tree.children(node)) if step else []
        marks = _clusters(model, [node], Role.ACTIVE, "cluster")
        if step:
            others = np.arange(built, parts[0])
            marks = _clusters(model, others, Role.CONTEXT) + marks + _clusters(model, parts, Role.CANDIDATE, "parts")
            caption = (
                f"Cluster {node} ({counted(tree.size[node], 'point')}) is split into parts of "
                f"{listed(f'{size:,}' for size in tree.size[parts])} points, "
                f"with radii {listed(map(figure, model.radii[parts]))}."
            )
        else:
            caption = (
                f"Cluster 0 holds all {counted(len(training), 'point')}. None is farther than "
                f"r = {figure(model.radii[0])} from their mean M. Labels play no part in clustering."
            )
        view = _view(model, built, lambda each: Role.ACTIVE if each == node else Role.CONTEXT)
        return Frame(
            caption,
            code=BUILD_CODE,
            line=2 if step else 0,
            marks=marks,
            focus=training.mask(tree.members(node)),
            panels=(view.chart(node),),
        )

    return Phase(len(inner) + 1, draw, lambda: range(min(2, len(inner))))


def _told(model: "ClusterSearch", ballot: Ballot, event: Event, before: Event) -> tuple[int, str, list[Mark]]:
    """An event's line of code, caption and marks."""
    tree, training, query, node = model.tree, model.training, ballot.query, event.node
    mean, radius, bound = model.means[node], model.radii[node], figure(event.bound)
    cluster = f"cluster {node} ({counted(tree.size[node], 'point')})"
    to_mean = Lines(spokes(query, mean), Role.ACTIVE, dashed=True)
    if event.act is Act.OPEN:
        parts = np.array(tree.children(node))
        distances = EUCLIDEAN.distance(model.means[parts], query)
        order = np.argsort(distances, kind="stable")
        means = listed(f"{figure(distances[at])} (cluster {parts[at]})" for at in order)
        marks = [
            *_clusters(model, parts, Role.CANDIDATE, "parts"),
            Lines(spokes(query, model.means[parts]), Role.CANDIDATE, dashed=True),
        ]
        return 3, f"The means of cluster {node}'s parts are {means} from q. Visit the nearest first.", marks
    if event.act is Act.MEASURE:
        point = training.points[event.points[0]]
        change = f"The bound B {'falls to' if event.bound < before.bound else 'stays at'} {bound}"
        distance = figure(float(EUCLIDEAN.distance(point, query)))
        caption = f"Measure {training.named(event.points[0])}: it is {distance} from q. {change}."
        return 6, caption, [Lines(spokes(query, point), Role.ACTIVE), rings(point, Role.ACTIVE)]
    if event.act is Act.SKIP:
        offset, rest = model.offsets[event.points[0]], len(event.points) - 1
        gap, bound = figures_apart(abs(event.distance - offset), event.bound)
        caption = (
            f"Rule 2: |d(q, M) − d(x, M)| = |{figure(event.distance)} − {figure(offset)}| = {gap} > B = {bound}, "
            f"so {training.named(event.points[0])} is skipped"
        )
        caption += f", with {rest:,} more whose gap is no smaller." if rest else "."
        skipped = training.points[event.points]
        return (
            5,
            caption,
            [to_mean, Lines(spokes(mean, skipped[0]), Role.WRONG), crosses(skipped, name="skipped")],
        )
    if not node:
        return 0, f"Search from {ballot.where}, starting at {cluster}. Nothing is found yet, so the bound B = ∞.", []
    back = f"Back up to cluster {tree.parent[node]}. " if before.node != tree.parent[node] else ""
    distance, limit = figures_apart(event.distance, event.bound + radius)
    sign, outcome = (">", "is skipped") if event.act is Act.PRUNE else ("≤", "may hold a nearer point: enter it")
    test = f"d(q, M) = {distance} {sign} B + r = {bound} + {figure(radius)} = {limit}"
    return 2, f"{back}Rule 1: {test}, so {cluster} {outcome}.", [to_mean]


def descent_phase(model: "ClusterSearch", ballot: Ballot, events: list[Event]) -> Phase:
    tree, training = model.tree, model.training

    def draw(step: int) -> Frame:
        so_far = events[: step + 1]
        event, is_over = so_far[-1], step == len(events)
        visited, pruned = node_states(so_far, (Act.ENTER,)), node_states(so_far, (Act.PRUNE,))
        current = None if is_over else event.node

        def role(node: int) -> Role:
            if node == current or node in visited:
                return Role.ACTIVE if node == current else Role.CANDIDATE
            while node not in visited and node not in pruned:
                node = tree.parent[node]
            return Role.PRUNED if node in pruned else Role.CONTEXT

        marks = list(_clusters(model, list(pruned), Role.PRUNED, "pruned"))
        if is_over:
            line = len(CODE) - 1
            caption = f"{ballot.verdict} That took {event.computed:,} distances; brute force takes {len(training):,}."
            marks += ballot.marks(len(ballot.found))
        else:
            line, caption, own = _told(model, ballot, event, events[step - 1])
            marks += [*_clusters(model, [event.node], Role.ACTIVE, "current"), *own]
            marks.append(rings(training.points[event.best], Role.BEST, "best so far"))
            if np.isfinite(event.bound):
                marks.append(Lines(circles(ballot.query, event.bound), Role.BEST, name="bound B"))
        gone = np.array(list(pruned), np.intp)
        chart = _view(model, len(tree), role).chart(current, visited)
        return Frame(
            caption,
            code=CODE,
            line=line,
            counters=(("B", figure(event.bound)), *cost_counters(event.computed, len(training))),
            marks=tuple(marks),
            backdrop=Backdrop(model),
            focus=~training.mask(tree.order[runs(tree.start[gone], tree.size[gone])]),
            panels=(chart, ballot.table(len(ballot.found))) if is_over else (chart,),
        )

    def keys() -> list[int]:
        firsts = {event.act: step for step, event in reversed(list(enumerate(events)))}
        return [*firsts.values(), *(step for step, event in enumerate(events) if event.act is Act.PRUNE)]

    return Phase(len(events) + 1, draw, keys)
