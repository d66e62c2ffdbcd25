"""A search's tree as a diagram."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .frame import Diagram, Dots, Mark, Node, Role


def symbol_for(role: Role, name: str = "") -> Dots:
    return Dots(np.zeros(2), role, shape="cross" if role is Role.PRUNED else "disc", name=name)


@dataclass(frozen=True)
class TreeView:
    """A tree as one step sees it. The root is node 0."""

    title: str
    children: Callable[[int], Sequence[int]]
    """Only those that exist at this step."""
    parent: Array
    role: Callable[[int], Role]
    legend: dict[Role, str]
    describe: Callable[[int], tuple[str, tuple[Mark, ...]]]
    child_at: Callable[[int, Array], int | None]
    name: Callable[[int], str] = str

    def chart(self, current: int | None = None, notable: Iterable[int] = ()) -> Diagram:
        return Diagram(
            title=self.title,
            children=self.children,
            parent=self.parent,
            node=lambda node, _: Node(self.name(node), self.role(node)),
            describe=self.describe,
            child_at=self.child_at,
            current=current,
            notable=tuple(notable),
            marks=tuple(symbol_for(role, name) for role, name in self.legend.items()),
        )
