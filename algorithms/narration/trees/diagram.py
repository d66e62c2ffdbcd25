"""A decision tree as a diagram."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...arrays import Array
from ...trees.growing import Growth
from ...trees.tree import LEAF
from ..diagram import TreeView
from ..frame import Areas, Mark, Panel, Role
from .cells import Cells
from .rules import Rule
from .working import Working


@dataclass(frozen=True, eq=False)
class TreeDiagram:
    title: str
    growth: Growth
    cells: Cells
    working: Working
    rule: Callable[[int], Rule]
    path_at: Callable[[Array], list[int]]
    """From a place on the plane to the nodes that it passes in the full tree, root first."""

    def panel(self, left: Array, built: int, current: int | None = None, lit: Collection[int] = ()) -> Panel:
        """`left` has only the splits that exist at this step. Nodes from `built` onwards are still undecided."""
        growth = self.growth

        def look(node: int) -> tuple[Role, int | None]:
            if node < built and left[node] == LEAF:
                return Role.PLAIN, int(growth.tree.label[node])
            return Role.ACTIVE if node in lit else Role.PLAIN if node < built else Role.CONTEXT, None

        def describe(node: int) -> tuple[str, tuple[Mark, ...]]:
            text = f"Node {node}: {self.working.holding(growth.counts[node])}"
            text += f"; left if {self.rule(node)}" if left[node] != LEAF else ""
            corners = self.cells.corners(node)
            return text, (Areas(corners, Role.REFERENCE),) if len(corners) else ()

        def children(node: int) -> tuple[int, ...]:
            return () if left[node] == LEAF else (int(left[node]), int(left[node]) + 1)

        def child_at(node: int, place: Array) -> int:
            return self.path_at(place)[growth.depth[node] + 1]

        return TreeView(self.title, children, growth.parent, look, {}, describe, child_at).chart(current)
