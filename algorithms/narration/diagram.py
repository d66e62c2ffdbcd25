"""Tree diagrams that stay readable at any size, by folding away the branches that matter least."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .frame import Chart, Dots, Lines, Links, Mark, Role, Symbol, Texts

MOST_COLUMNS = 32
MOST_NUMBERED_TIPS = 10


@dataclass(frozen=True)
class TreeView:
    """A tree as one step sees it. The root is node 0."""

    title: str
    children: Callable[[int], Sequence[int]]
    """Only those that exist at this step."""
    parent: Array
    look: Callable[[int], tuple[Role, int | None]]
    """A node's role, and the class to draw it as, if any."""
    legend: dict[Role, str]
    describe: Callable[[int], tuple[str, tuple[Mark, ...]]]
    child_at: Callable[[int, Array], int | None]
    """Which child of a node a place on the plane belongs to."""
    name: Callable[[int], str] = str

    def path_to(self, node: int) -> list[int]:
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def _unfolded(self, current: int | None, notable: Iterable[int]) -> dict[int, Sequence[int]]:
        """The current node's line first, then the notable nodes, then the rest from the top down."""
        shown = {node: self.children(node) for node in self.path_to(current or 0)}
        columns = 1 + sum(max(len(children) - 1, 0) for children in shown.values())
        waiting = deque([*notable, *(child for children in shown.values() for child in children)])
        while waiting and columns < MOST_COLUMNS:
            node = waiting.popleft()
            if node not in shown and self.parent[node] in shown:
                shown[node] = self.children(node)
                columns += max(len(shown[node]) - 1, 0)
                waiting.extend(shown[node])
        return shown

    def chart(self, current: int | None = None, notable: Iterable[int] = ()) -> Chart:
        shown = self._unfolded(current, notable)
        nodes, depth, waiting = [], {0: 0}, [0]
        while waiting:
            nodes.append(node := waiting.pop())
            for child in reversed(shown.get(node, ())):
                depth[child] = depth[node] + 1
                waiting.append(child)
        tips = [node for node in nodes if not shown.get(node)]
        across: dict[int, float] = {node: column for column, node in enumerate(tips)}
        for node in reversed(nodes):
            if shown.get(node):
                across[node] = (across[shown[node][0]] + across[shown[node][-1]]) / 2
        number = {node: place for place, node in enumerate(nodes)}
        xy = np.array([(across[node], -depth[node]) for node in nodes], float)

        def edges(lower_ends: list[int]) -> Array:
            return xy[np.array([(number[self.parent[node]], number[node]) for node in lower_ends], np.intp)]

        groups: dict[tuple[Role, int | None, bool], list[int]] = {}
        for node in nodes:
            folded = node not in shown and bool(self.children(node))
            groups.setdefault((*self.look(node), folded), []).append(number[node])
        size = 1.3 if len(tips) < 16 else 0.95
        marks: list[Mark] = [Lines(edges(nodes[1:]), Role.CONTEXT)]
        if current is not None:
            marks.append(Lines(edges(self.path_to(current)[1:]), Role.ACTIVE))
        for (role, label, folded), places in sorted(groups.items(), key=lambda group: group[0][0].value):
            shape: Symbol = "cross" if role is Role.PRUNED else "fold" if folded else "disc"
            name = "" if label is not None else "folded" if shape == "fold" else self.legend.get(role, "")
            marks.append(
                Dots(
                    xy[places],
                    role,
                    shape=shape,
                    size=size * (0.6 if role is Role.PLAIN and shape == "disc" and label is None else 1),
                    of_class=label,
                    name=name,
                )
            )
        # Captions cite nodes by number. A crowded diagram has room only for the one that they are about.
        cited = nodes if len(tips) <= MOST_NUMBERED_TIPS else [current] if current is not None else []
        marks.append(Texts(xy[[number[node] for node in cited]], texts=tuple(map(self.name, cited)), size=0.8))

        def locate(point: Array) -> int | None:
            node = 0
            while shown.get(node) and (child := self.child_at(node, point)) is not None:
                node = child
            return number[node]

        room = max(0.8, (5 - len(tips)) / 2)
        levels = max(*depth.values(), 2)
        extent = (-room, len(tips) - 1 + max(room, 0.09 * len(tips)), -levels - 0.4, max(0.4, 0.12 * levels))
        return Chart(self.title, tuple(marks), extent, links=Links(xy, lambda at: self.describe(nodes[at]), locate))
