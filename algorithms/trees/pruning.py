"""Cost-complexity pruning (Breiman and others 1984): cut the weakest link, again and again.

A branch's strength is the cost that it saves for each extra leaf. Here costs are energies; α is that over the points.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..work import Progress, Work
from .chance import FOLDS, draws, key_of
from .energy import EQUAL, Rules, node_energy
from .growing import BETWEEN_PAUSES, Grower, Growth, Share
from .tree import LEAF, descend

MOST_FOLDS = 10


class Links(NamedTuple):
    """A tree part of the way through pruning, with an entry for each node."""

    left: Array
    cost: Array
    """As a leaf."""
    branch_cost: Array
    leaves: Array
    strength: Array
    weakest: Array
    """The lowest strength in its branch."""
    gone_after: Array
    """How many links have been cut by the time that it is no longer split."""
    cut: Array
    """The nodes in the order that they were cut."""
    strength_of_cut: Array


@compiled_step
def _refresh(links: Links, node: int) -> None:
    left = links.left[node]
    if left == LEAF:
        links.branch_cost[node], links.leaves[node] = links.cost[node], 1
        links.strength[node] = links.weakest[node] = np.inf
    else:
        links.branch_cost[node] = links.branch_cost[left] + links.branch_cost[left + 1]
        links.leaves[node] = links.leaves[left] + links.leaves[left + 1]
        links.strength[node] = max(links.cost[node] - links.branch_cost[node], 0.0) / (links.leaves[node] - 1)
        links.weakest[node] = min(links.strength[node], links.weakest[left], links.weakest[left + 1])


@compiled_step
def _cut_links(links: Links, rules: Rules, counts: Array, parent: Array, most: int) -> Iterator[float]:
    for node in range(len(parent) - 1, -1, -1):
        links.cost[node] = node_energy(rules, counts[node])
        _refresh(links, node)
    cuts = seen = 0
    while links.left[0] != LEAF and cuts < most:
        # Of equally weak links, the higher goes first, and then the one on the left.
        node, weakest = 0, links.weakest[0] + EQUAL
        while links.strength[node] > weakest:
            node = links.left[node] + (0 if links.weakest[links.left[node]] <= weakest else 1)
        links.cut[cuts], links.strength_of_cut[cuts] = node, links.strength[node]
        cuts += 1
        links.left[node], links.gone_after[node] = LEAF, cuts
        while node >= 0:
            _refresh(links, node)
            node, seen = parent[node], seen + 1
        if seen > BETWEEN_PAUSES:
            seen = 0
            yield 1 - links.leaves[0] / len(parent)
    for node in range(1, len(parent)):
        links.gone_after[node] = min(links.gone_after[node], links.gone_after[parent[node]])


def weakest_links(growth: Growth, rules: Rules, most: int | None = None) -> Work[Links]:
    """Prunes a tree down to its root, or cuts only so many links."""
    left, nodes = growth.tree.left.copy(), len(growth.parent)
    cost, branch_cost, strength, weakest, strength_of_cut = np.zeros((5, nodes))
    leaves, gone_after, cut = np.zeros(nodes, np.int64), nodes * (left != LEAF), np.full(nodes, -1)
    links = Links(left, cost, branch_cost, leaves, strength, weakest, gone_after, cut, strength_of_cut)
    for done in _cut_links(links, rules, growth.counts, growth.parent, nodes if most is None else most):
        yield Progress(done)
    return links._replace(cut=cut[cut >= 0], strength_of_cut=np.maximum.accumulate(strength_of_cut[cut >= 0]))


def cuts_at(links: Links, points: int, alphas: Array) -> Array:
    """How many links are no stronger than α. As in scikit-learn, α = 0 cuts none."""
    return links.strength_of_cut.searchsorted(alphas * points + EQUAL, side="right") * (alphas > 0)


def total_over_leaves(growth: Growth, links: Links, values: Array) -> Array:
    """The sum of a value for each node over the leaves, after 0, 1, 2 … cuts."""
    stages = len(links.cut) + 1
    first, after = links.gone_after, np.r_[stages, links.gone_after[growth.parent[1:]]]
    return np.cumsum(np.bincount(first, values, stages + 1) - np.bincount(after, values, stages + 1))[:stages]


@dataclass(frozen=True, eq=False)
class Validation:
    folds: int
    alphas: Array
    """One for each different pruned tree."""
    errors: Array

    @property
    def best(self) -> int:
        """Of equally good trees, the smallest."""
        return int(np.flatnonzero(self.errors == self.errors.min())[-1])


@dataclass(frozen=True, eq=False)
class Pruning:
    links: Links
    alpha: float
    cuts: int
    validation: Validation | None


def _errors_by_node(grower: Grower, growth: Growth, held_out: Array) -> Array:
    """How many of some points each node would get wrong as a leaf."""
    errors, truth = np.zeros(len(growth.parent)), grower.training.labels[held_out]
    nodes = descend(growth.tree, np.zeros(1, np.int64), grower.training.points[held_out])[0]
    while len(nodes):
        np.add.at(errors, nodes, growth.tree.label[nodes] != truth)
        nodes, truth = growth.parent[nodes[nodes > 0]], truth[nodes > 0]
    return errors


def _between(low: float, high: float) -> float:
    """The geometric mean, with few enough digits to type."""
    shortened = (float(f"{sqrt(low * high):.{digits}g}") for digits in range(3, 18))
    return next((each for each in shortened if low < each < (low + 3 * high) / 4), sqrt(low * high))


def _validated(grower: Grower, share: Share, links: Links, seed: int) -> Work[Validation]:
    """Stratified cross-validation. The copies of a point in a bootstrap sample stay in one fold."""
    strengths = np.r_[0, links.strength_of_cut]
    starts = strengths[np.r_[True, np.diff(strengths) > EQUAL]] / len(share.members)
    alphas = np.array(list(map(_between, starts.tolist(), [*starts[1:].tolist(), 4 * starts[-1]])))
    rows, own_row = np.unique(share.members, return_inverse=True)
    shuffled = np.lexsort([draws(key_of(seed, share.number, FOLDS), len(rows)), grower.training.labels[rows]])
    folds, errors = min(MOST_FOLDS, len(rows)), np.zeros(len(alphas))
    fold_of = (np.argsort(shuffled) % folds)[own_row]
    for fold in range(folds if len(alphas) > 1 else 0):
        rest = share.members[fold_of != fold]
        growth = (yield from grower.grow(replace(share, members=rest, searches={}))).trimmed()
        own = yield from weakest_links(growth, grower.rules)
        wrong = total_over_leaves(growth, own, _errors_by_node(grower, growth, share.members[fold_of == fold]))
        errors += wrong[cuts_at(own, len(rest), alphas)]
    return Validation(folds, alphas, errors.astype(np.int64))


def prune(grower: Grower, share: Share, growth: Growth, alpha: float | str, seed: int) -> Work[Pruning]:
    """With α given, or chosen by cross-validation if it is a word."""
    links, validation = (yield from weakest_links(growth, grower.rules)), None
    if isinstance(alpha, str):
        validation = yield from _validated(grower, share, links, seed)
        alpha = float(validation.alphas[validation.best])
    return Pruning(links, alpha, int(cuts_at(links, len(share.members), np.array(alpha))), validation)
