"""A decision tree as a diagram."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...trees.growing import Growth
from ...trees.tree import LEAF
from ...words import figure
from ..frame import Areas, Diagram, Dots, Mark, Node, Role
from .cells import Cells
from .rules import Rule
from .working import Working


def _leaves_below(left: Array, node: int) -> int:
    leaves, level = 1, left[[node]]
    while len(level := level[level != LEAF]):
        leaves += len(level)
        level = left[np.concatenate([level, level + 1])]
    return leaves


@dataclass(frozen=True, eq=False)
class TreeDiagram:
    title: str
    growth: Growth
    cells: Cells
    working: Working
    rule: Callable[[int], Rule]
    path_at: Callable[[Array], list[int]]
    """From a place on the plane to the nodes that it passes in the full tree, root first."""

    def panel(self, left: Array, built: int, current: int | None = None, lit: Collection[int] = ()) -> Diagram:
        """`left` has only the splits that exist at this step. Nodes from `built` onwards are still undecided."""
        growth, working = self.growth, self.working

        def card(node: int, is_folded: bool) -> Node:
            counts, answer = growth.counts[node], None
            headings: tuple[str, ...]
            if is_folded:
                headings = (f"+ {_leaves_below(left, node):,} leaves",)
            elif left[node] != LEAF:
                headings = self.rule(node).in_full, self.rule(node).in_brief
            elif node < built:
                answer = int(growth.tree.label[node])
                headings = (working.classes[answer],)
            else:
                headings = ("?",)
            role = Role.ACTIVE if node in lit else Role.PLAIN if node < built else Role.CONTEXT
            impurity = working.impurity(counts)
            note = f"{working.impurity_heading} {figure(round(impurity, 3) or impurity, 3)}"
            return Node(f"#{node}", role, headings, answer, tuple(counts.tolist()), note)

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            text = f"Node {node}: {working.holding(growth.counts[node])}"
            text += f"; left if {self.rule(node).in_full}" if left[node] != LEAF else ""
            corners = self.cells.corners(node)
            return text, (Areas(corners, Role.REFERENCE),) if len(corners) else ()

        def children(node: int) -> tuple[int, ...]:
            return () if left[node] == LEAF else (int(left[node]), int(left[node]) + 1)

        def child_at(node: int, place: Array) -> int:
            return self.path_at(place)[growth.depth[node] + 1]

        present = np.flatnonzero(growth.counts[0]).tolist()
        return Diagram(
            title=self.title,
            children=children,
            parent=growth.parent,
            node=card,
            describe=describe,
            child_at=child_at,
            current=current,
            branches=("yes", "no"),
            marks=tuple(Dots(np.zeros(2), of_class=label, name=working.classes[label]) for label in present),
        )
