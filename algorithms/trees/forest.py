"""What the four tree classifiers have in common, and their fitted form."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..geometry import Grid
from ..maps.painter import Painter
from ..narration.frame import Frame
from ..narration.timeline import Phase
from ..parameters import choice, whole
from ..stage import Classifier, Predictor, Training
from ..words import counted
from ..work import Note, Work
from .committee_steps import Committee
from .energy import ENERGIES, Energy
from .growing import Level, Splits, grow
from .tree import Nodes, Tree
from .tree_map import tree_map
from .tree_steps import Growth, Search


class SplitFinder(ABC):
    """One way of finding splits, for one fit. It keeps whatever it needs to tell how it found them."""

    code: tuple[str, ...]
    """The lines of pseudocode that go inside the grower's loop."""

    def __init__(self, training: Training, energy: Energy) -> None:
        self.training = training
        self.energy = energy

    @abstractmethod
    def find(self, level: Level) -> Work[Splits]: ...

    @abstractmethod
    def search(self, growth: Growth, node: int) -> Search:
        """The steps between looking at a node and splitting it."""

    def overview(self, growth: Growth, frame: Frame) -> Frame:
        """Adds to the frames that show the finished tree."""
        return frame


@dataclass(frozen=True, kw_only=True)
class TreeClassifier(Classifier):
    family = "Trees"
    measures_distance = False
    energy: str = choice("Energy", "What a split minimises.", *ENERGIES)
    max_depth: int | None = whole(None, "Max depth", "Stop at this depth.", 0, 10_000, off="off", usual=(1, 20))
    min_leaf: int = whole(1, "Min leaf", "The fewest points that a leaf may hold.", 1, 100_000, usual=(1, 30))

    @property
    def committee(self) -> tuple[int, int]:
        """How many trees to grow, and the index of the one to step through."""
        return 1, 0

    @abstractmethod
    def finder(self, training: Training, energy: Energy) -> SplitFinder: ...

    def fit(self, training: Training) -> Work[Predictor]:
        if training.given.shape[1] != 2:
            raise InputError("trees take two features")
        count, shown = self.committee
        plain = training.units._replace(factor=np.ones(2), rounding=np.zeros(2))
        training = Training(training.data, training.rows, plain)
        finder = self.finder(training, Energy(self.energy, self.min_leaf))
        trees = yield from grow(training, count, finder.find, self.min_leaf, self.max_depth)
        growth = Growth(Forest(training, [trees[shown]]), shown, finder, self.max_depth)
        if stuck := growth.inseparable_leaves():
            yield Note(f"{counted(stuck, 'leaf', 'leaves')} stayed mixed: points of different classes coincide there.")
        return Forest(training, trees, growth=growth)


@dataclass(frozen=True, kw_only=True)
class RandomTreeClassifier(TreeClassifier):
    trees: int = whole(1, "Trees", "With more than one, they vote.", 1, 500, usual=(1, 100))
    member: int = whole(1, "Show tree", "Which tree's growth the steps show.", 1, 500)

    @property
    def committee(self) -> tuple[int, int]:
        return self.trees, min(self.member, self.trees) - 1

    def unused(self) -> set[str]:
        return {"member"} if self.trees == 1 else set()


class Forest(Predictor):
    """One or more trees that vote. The first class wins a tie."""

    def __init__(
        self, training: Training, trees: list[Tree], built: int | None = None, growth: Growth | None = None
    ) -> None:
        super().__init__(training)
        self.trees = trees
        self.growth = growth
        self._built = built

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self.trees, self._built)

    @cached_property
    def committee(self) -> Committee:
        return Committee(self)

    def part(self, trees: slice, built: int | None = None) -> "Forest":
        return Forest(self.training, self.trees[trees], built)

    @property
    def quick(self) -> bool:
        return sum(map(len, self.trees)) < 5_000

    @property
    def batch(self) -> int:
        return max(64, 50_000 // len(self.trees))

    @property
    def facts(self) -> dict[str, float]:
        size: dict[str, float] = {"trees": len(self.trees)} if len(self.trees) > 1 else {}
        leaves, depth = (
            sum(tree.leaves for tree in self.trees),
            max(int(tree.depth[-1]) for tree in self.trees),
        )
        return size | {"leaves": leaves, "depth": depth}

    def codes(self, queries: Array) -> Array:
        ballots = self.nodes.ballots(queries)
        return (ballots[..., None] == np.arange(self.nodes.classes)).sum(axis=0).argmax(axis=1)

    label = codes

    def paint(self, grid: Grid) -> Work[Array]:
        return tree_map(self.nodes, grid)


class TreePainter(Painter[Forest]):
    quick = True

    def classes(self, grid: Grid) -> Work[Array]:
        return self.predictor.paint(grid) if self.plane.axes == (0, 1) else super().classes(grid)


class TreeNarrator:
    def __init__(self, forest: Forest, sketch: object) -> None:
        assert forest.growth
        self.forest, self.growth, self.is_committee = forest, forest.growth, len(forest.trees) > 1

    def fitting(self) -> list[Phase]:
        return [*self.growth.phases(), *([self.forest.committee.joining_phase()] if self.is_committee else [])]

    def answering(self, query: Array) -> list[Phase]:
        vote = [self.forest.committee.vote_phase(query)] if self.is_committee else []
        return [self.growth.descent_phase(query), *vote]

    def resting(self) -> list[Phase]:
        return []
