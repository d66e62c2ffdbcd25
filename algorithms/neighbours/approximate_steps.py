"""The steps of approximate search: the partition, then one query's queue of cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..geometry import circles, rectangles, spokes
from ..narration.charts import cursor, from_zero, series
from ..narration.diagram import TreeView
from ..narration.frame import Areas, Backdrop, Chart, Frame, Lines, Mark, Panel, Role, Table, rings
from ..narration.timeline import Phase
from ..words import counted, figure, figures_apart
from .knn_steps import Ballot
from .metrics import EUCLIDEAN
from .search import Act, Event, cost_counters, node_states

if TYPE_CHECKING:
    from .approximate import CellSearch

BUILD_CODE = (
    "put all the points in one cell",
    "while a cell holds too many:",
    "    halve it along its widest axis",
)
CODE = (
    "queue the root; B = k-th best so far",
    "pop the cell nearest to q:",
    "    if it is beyond B/(1+ε): stop",
    "    if it has halves: queue them",
    "    else measure its points; update B",
    "the k best vote",
)
LEGEND = {Role.ACTIVE: "current", Role.CANDIDATE: "visited", Role.REFERENCE: "queued"}
MOST_CUTS = 2_000


@dataclass(frozen=True, eq=False)
class TradeOff:
    queries: int
    epsilons: Array
    costs: Array
    misses: Array


def _cells(model: "CellSearch", nodes: list[int] | int) -> Array:
    (left, bottom), (right, top) = model.low[:, nodes], model.high[:, nodes]
    return rectangles(left, right, bottom, top)


def _cuts(model: "CellSearch", nodes: Array) -> Array:
    ends = np.stack([model.low[:, nodes].T, model.high[:, nodes].T], axis=1)
    ends[np.arange(len(nodes)), :, model.axis[nodes]] = model.cut[nodes, None]
    return ends


def _partition(model: "CellSearch", built: int) -> tuple[Mark, ...]:
    inner = np.flatnonzero(model.tree.child_count[:built])[:MOST_CUTS]
    return Lines(_cells(model, 0), Role.CONTEXT), Lines(_cuts(model, inner), Role.CONTEXT)


def _view(model: "CellSearch", built: int, role: Callable[[int], Role]) -> TreeView:
    tree = model.tree

    def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
        cell = _cells(model, node)
        marks = Areas(cell, Role.REFERENCE), Lines(cell, Role.REFERENCE)
        return f"Cell {node}: {counted(tree.size[node], 'point')}", marks

    return TreeView(
        "Partition tree",
        lambda node: tree.children(node) if node < built else (),
        tree.parent,
        lambda node: (role(node), None),
        LEGEND,
        describe,
        lambda node, point: int(tree.first_child[node] + (point[model.axis[node]] > model.cut[node])),
    )


def partition_phase(model: "CellSearch") -> Phase:
    tree, training = model.tree, model.training
    inner = np.flatnonzero(tree.child_count)

    def draw(step: int) -> Frame:
        node = int(inner[step - 1]) if step else 0
        built = node + 1 if step else 0
        marks = (*_partition(model, built), Areas(_cells(model, node), Role.ACTIVE, name="cell"))
        caption = f"Cell 0 is the box round all {counted(len(training), 'point')}. Labels play no part in cutting it."
        if step:
            left, right = tree.size[tree.children(node)]
            caption = (
                f"The {tree.size[node]:,} points of cell {node} spread most in {'xy'[model.axis[node]]}. "
                f"Cutting at their median, {figure(model.cut[node])}, leaves {left:,} and {right:,}."
            )
            marks += (Lines(_cuts(model, np.array([node])), Role.ACTIVE),)
        view = _view(model, built, lambda each: Role.ACTIVE if each == node else Role.CONTEXT)
        return Frame(caption, code=BUILD_CODE, line=2 if step else 0, marks=marks, panels=(view.chart(node),))

    return Phase(len(inner) + 1, draw, lambda: range(min(3, len(inner))))


def _trade_off_charts(model: "CellSearch") -> tuple[Panel, ...]:
    measured = model.trade_off.value
    if measured is None:
        return ()
    charts = []
    for title, values, role, unit in (
        (f"Mean cost over {measured.queries} queries", measured.costs, Role.CANDIDATE, "distances"),
        ("Queries that miss a true neighbour", 100 * measured.misses, Role.WRONG, "missed %"),
    ):
        extent = from_zero(0, measured.epsilons[-1], values.max())
        marks = (*series(measured.epsilons, values, role), cursor(extent, model.epsilon))
        charts.append(Chart(title, marks, extent, "ε", unit))
    return tuple(charts)


def _told(model: "CellSearch", ballot: Ballot, event: Event) -> tuple[int, str]:
    tree, node, bound = model.tree, event.node, figure(event.bound)
    if event.act is Act.PRUNE:
        if np.isinf(event.distance):
            return 2, "The queue is empty: every point has been measured."
        distance, limit = figures_apart(event.distance, event.bound / (1 + model.epsilon))
        return 2, (
            f"The nearest cell in the queue, {node}, is {distance} from q, beyond "
            f"B/(1+ε) = {bound}/{figure(1 + model.epsilon)} = {limit}. Stop."
        )
    popped = f"Pop cell {node}, " + (f"{figure(event.distance)} from q" if event.distance else "which contains q")
    if event.act is Act.OPEN:
        halves = np.array(tree.children(node))
        first, second = np.sqrt(model.cell_keys(halves, *ballot.query))
        return (
            3,
            f"{popped}. Queue its halves: cell {halves[0]} at {figure(first)}, cell {halves[1]} at {figure(second)}.",
        )
    return (
        4,
        f"{popped}. It is a leaf, so measure its {counted(len(event.points), 'point')}. The bound B is now {bound}.",
    )


def _comparison(model: "CellSearch", ballot: Ballot) -> tuple[str, tuple[Mark, ...]]:
    """The true neighbours, for the user's benefit: the search itself never learns them."""
    points = model.training.points
    exact = ballot.ranking[: len(ballot.found)]
    missed = np.setdiff1d(exact, ballot.found)
    if not len(missed):
        return "No true neighbour was missed: the ratio is 1.", ()
    true = float(EUCLIDEAN.distance(points[exact[-1]], ballot.query))
    ratio = ballot.distances[-1] / true if true else 1.0
    text = (
        f"It missed {model.training.named(missed[0])}. The ratio to the true distance is "
        f"{figure(ballot.distances[-1])}/{figure(true)} = {figure(ratio)}, within 1 + ε = {figure(1 + model.epsilon)}."
    )
    marks = (
        Lines(spokes(ballot.query, points[missed]), Role.WRONG),
        rings(points[missed], Role.WRONG, "missed"),
    )
    return text, marks


def search_phase(model: "CellSearch", ballot: Ballot, events: list[Event]) -> Phase:
    tree, training = model.tree, model.training

    def draw(step: int) -> Frame:
        so_far = events[: step + 1]
        event, is_over = so_far[-1], step == len(events)
        visited, scanned = node_states(so_far, (Act.OPEN, Act.MEASURE)), node_states(so_far, (Act.MEASURE,))
        queued = [child for node in visited for child in tree.children(node) if child not in visited]
        current = None if is_over or np.isinf(event.distance) else event.node

        def role(node: int) -> Role:
            if node == current or node in visited:
                return Role.ACTIVE if node == current else Role.CANDIDATE
            return Role.REFERENCE if tree.parent[node] in visited else Role.CONTEXT

        marks = [
            *_partition(model, len(tree)),
            Areas(_cells(model, list(scanned)), Role.CANDIDATE, name="measured"),
        ]
        panels: tuple[Panel, ...] = (_view(model, len(tree), role).chart(current, visited),)
        if is_over:
            comparison, missed = _comparison(model, ballot)
            line, caption = len(CODE) - 1, f"{ballot.verdict} {comparison}"
            marks += [*missed, Lines(spokes(ballot.query, training.points[ballot.found]), Role.BEST)]
            panels += _trade_off_charts(model)
        else:
            line, caption = _told(model, ballot, event)
            marks.append(Lines(_cells(model, queued), Role.REFERENCE, name="queued"))
            if current is not None:
                marks += [
                    Areas(_cells(model, current), Role.ACTIVE),
                    Lines(_cells(model, current), Role.ACTIVE),
                ]
            distances = np.sqrt(model.cell_keys(np.array(queued, np.intp), *ballot.query))
            rows = tuple(
                (str(queued[at]), figure(distances[at]), f"{tree.size[queued[at]]:,}")
                for at in np.lexsort((np.array(queued), distances))[:40]
            )
            panels += (Table("Queue, nearest first", ("Cell", "Distance", "Points"), rows, (0,) if rows else ()),)
        marks.append(rings(training.points[event.best], Role.BEST, "best so far"))
        if np.isfinite(event.bound):
            marks.append(Lines(circles(ballot.query, event.bound), Role.BEST, name="B"))
            inner = circles(ballot.query, event.bound / (1 + model.epsilon))
            marks.append(Lines(inner, Role.ACTIVE, dashed=True, name="B/(1+ε)"))
        return Frame(
            caption,
            code=CODE,
            line=line,
            counters=(("B", figure(event.bound)), *cost_counters(event.computed, len(training))),
            marks=tuple(marks),
            backdrop=Backdrop(model),
            panels=panels,
            awaits=model.trade_off.pending if is_over else (),
        )

    def keys() -> list[int]:
        return [0, *(step for step, event in enumerate(events) if event.act is not Act.OPEN)]

    return Phase(len(events) + 1, draw, keys)
