"""What all the grown trees have in common: their parameters, committees, and their fitted form."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_FEATURES, check_memory
from ..parameters import choice, number, seed_field, whole
from ..stage import Classifier, Predictor, Training
from ..words import counted
from ..work import Note, Work, quietly
from .chance import BOOTSTRAP, SUBSPACE, draws, key_of
from .energy import ENERGIES, Rules, rules_for
from .growing import Grower, Growth, Share
from .pruning import Pruning, prune
from .together import side_by_side
from .tree import LEAF, Tree, descend, joined

VALUES_IN_HAND = 20_000_000
"""The most that the trees growing at one time may hold between them."""


class Forest(Predictor):
    """One or more trees that vote. The first class wins a tie."""

    def __init__(
        self, training: Training, tree: Tree, depth: int, roots: Array | None = None, counts: Array | None = None
    ) -> None:
        """No leaf is deeper than `depth`. A lone tree that has its nodes' class counts answers `shares` from those."""
        super().__init__(training)
        self.tree, self.depth, self.counts = tree, depth, counts
        self.roots = np.zeros(1, np.int64) if roots is None else roots

    @property
    def batch(self) -> int:
        return max(16, 200_000 // (len(self.roots) * (10 + self.tree.normals.shape[1])))

    def members(self, which: slice) -> "Forest":
        return Forest(self.training, self.tree, self.depth, self.roots[which].copy())

    def leaves_at(self, queries: Array) -> Array:
        """Shaped [tree, query]."""
        return descend(self.tree, self.roots, self.training.units.measure(queries))

    def votes(self, queries: Array) -> Array:
        """Shaped [query, class]."""
        shape = len(queries), len(self.training.classes)
        slots = self.tree.label[self.leaves_at(queries)] + shape[1] * np.arange(len(queries))
        return np.bincount(slots.ravel(), minlength=shape[0] * shape[1]).reshape(shape)

    def codes(self, queries: Array) -> Array:
        if len(self.roots) == 1:
            return self.tree.label[self.leaves_at(queries)[0]]
        return self.votes(queries).argmax(axis=1)

    def shares(self, queries: Array) -> Array:
        counts = self.votes(queries) if self.counts is None else self.counts[self.leaves_at(queries)[0]]
        return counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Grown:
    """The record of one tree."""

    share: Share
    growth: Growth
    pruning: Pruning | None = None

    @cached_property
    def tree(self) -> Tree:
        tree, pruning = self.growth.tree, self.pruning
        return tree if pruning is None else tree.without(pruning.links.gone_after <= pruning.cuts)

    @cached_property
    def voters(self) -> Array:
        """The class counts that each node answers from. One with no points, drawn by hand, takes its parent's."""
        counts = self.growth.counts if self.growth.size.all() else self.growth.counts.copy()
        for node in np.flatnonzero(self.growth.size == 0):
            counts[node] = counts[self.growth.parent[node]]
        return counts

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its leaves and its depth."""
        (splits,) = self.tree.left.nonzero()
        return len(splits) + 1, int(self.growth.depth[splits[-1]]) + 1 if len(splits) else 0


class FittedTrees(Forest):
    """With the record of the one tree whose steps are shown."""

    def __init__(
        self, stage: Classifier, training: Training, shown: Grown, members: list[tuple[Tree, tuple[int, int]]]
    ) -> None:
        """Each member is a tree with its leaves and depth."""
        trees, sizes = zip(*members, strict=True)
        (tree, roots), (self.leaves, depths) = joined(trees), zip(*sizes, strict=True)
        super().__init__(training, tree, max(depths), roots, shown.voters if len(trees) == 1 else None)
        self.stage, self.shown = stage, shown

    @property
    def facts(self) -> dict[str, float]:
        count, pruning = len(self.roots), self.shown.pruning
        chosen = {"alpha": pruning.alpha} if count == 1 and pruning and pruning.validation else {}
        size: dict[str, float] = {"leaves": sum(self.leaves), "depth": self.depth}
        return {"trees": count, **size} if count > 1 else size | chosen


@dataclass(frozen=True, kw_only=True)
class TreeClassifier(Classifier):
    family = "Decision trees"
    measures_distance = False
    energy: str = choice("Impurity", "How a split is scored. Lower is better.", *ENERGIES)

    def rules(self, training: Training) -> Rules:
        return rules_for(self.energy, len(training))


@dataclass(frozen=True, kw_only=True)
class GrownTree(TreeClassifier):
    is_oblique: ClassVar[bool] = False
    max_depth: int | None = whole(None, "Max depth", "Stop at this depth.", 0, 10_000, off="off", usual=(1, 20))
    min_leaf: int = whole(1, "Min leaf", "The smallest number of points in a leaf.", 1, 100_000, usual=(1, 30))
    prune: float | str | None = number(
        None,
        "Prune α",
        "Removes each branch that lowers the impurity by at most α per extra leaf. cv chooses α by cross-validation.",
        0,
        10,
        off="off",
        word="cv",
        usual=(0, 0.05),
    )
    bootstrap: str = choice(
        "Bootstrap", "Grows each tree on points drawn with replacement (bagging).", "off", "on", is_rare=True
    )
    subspace: int | None = whole(
        None, "Subspace", "How many features each tree sees.", 1, MAX_FEATURES, off="all", usual=(1, 20), is_rare=True
    )
    seed: int = seed_field("the random choices")

    @property
    def committee(self) -> tuple[int, int]:
        """How many trees to grow, and the index of the one to step through."""
        return 1, 0

    @property
    def draws_shares(self) -> bool:
        """Whether chance decides which points or features a tree grows from."""
        return self.bootstrap == "on" or self.subspace is not None or self.prune == "cv"

    @abstractmethod
    def grower(self, training: Training, rules: Rules) -> Grower: ...

    def rules(self, training: Training) -> Rules:
        return rules_for(self.energy, len(training), self.min_leaf, self.max_depth)

    def prepared(self, training: Training) -> Work[Grower]:
        grower = self.grower(training, self.rules(training))
        yield from grower.prepare()
        return grower

    def share(self, training: Training, number: int) -> Share:
        members, features = map(np.arange, training.points.shape)
        if self.bootstrap == "on":
            picks = draws(key_of(self.seed, number, BOOTSTRAP), len(members))
            members = np.sort((picks * len(members)).astype(np.int64))
        if self.subspace is not None:
            features = np.sort(draws(key_of(self.seed, number, SUBSPACE), len(features)).argsort()[: self.subspace])
        return Share(number, members, features)

    def grown(self, grower: Grower, number: int) -> Work[Grown]:
        share = self.share(grower.training, number)
        growth = (yield from grower.grow(share)).trimmed()
        if self.prune is None:
            return Grown(share, growth)
        return Grown(share, growth, (yield from quietly(prune(grower, share, growth, self.prune, self.seed))))

    def fit(self, training: Training) -> Work[Predictor]:
        training, (count, number_shown) = centred(training) if self.is_oblique else training, self.committee
        grower, shown = (yield from self.prepared(training)), []

        def grow_one(member: int) -> Work[tuple[Tree, tuple[int, int]]]:
            """Only the tree on show keeps its record."""
            grown = yield from self.grown(grower, member)
            room = 2 * count * sum(column.nbytes for column in grown.tree)  # joining them takes as much again
            check_memory(room, f"{count} trees of this size", "lower trees or max_depth, or raise min_leaf")
            if member == number_shown:
                shown.append(grown)
            return grown.tree, grown.size

        members = yield from side_by_side(grow_one, range(count), max(VALUES_IN_HAND // training.points.size, 1))
        if stuck := _inseparable_leaves(training, shown[0]):
            yield Note(
                f"{counted(stuck, 'leaf', 'leaves')} cannot be split: different classes have points at the same place."
            )
        return FittedTrees(self, training, shown[0], members)


@dataclass(frozen=True, kw_only=True)
class TreeCommittee(GrownTree):
    trees: int = whole(1, "Trees", "With more than one, they vote.", 1, 500, usual=(1, 100))
    member: int = whole(1, "Show tree", "Which tree's growth the steps show.", 1, 500)

    @property
    def committee(self) -> tuple[int, int]:
        return self.trees, min(self.member, self.trees) - 1

    def unused(self) -> set[str]:
        return {"member"} if self.trees == 1 else set()


def centred(training: Training) -> Training:
    """Measured from a middling value, a projection loses no digits to a large offset. Whole numbers stay whole."""
    some = training.units.measure(training.given[:: len(training) // 200 + 1])
    return replace(training, units=training.units._replace(centre=np.sort(some, axis=0)[len(some) // 2]))


def _inseparable_leaves(training: Training, grown: Grown) -> int:
    growth = grown.growth
    leaves = np.flatnonzero(growth.tree.left == LEAF)
    is_mixed = growth.counts[leaves, growth.tree.label[leaves]] < growth.size[leaves]
    if not is_mixed.any():
        return 0
    by_start = np.argsort(growth.start[leaves])
    points, starts = training.points[growth.order[0]], growth.start[leaves[by_start]]
    coincide = (np.maximum.reduceat(points, starts) == np.minimum.reduceat(points, starts)).all(axis=1)
    return int((coincide & is_mixed[by_start]).sum())
