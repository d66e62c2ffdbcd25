"""The k-nearest-neighbour rule, with rejection (Cover and Hart 1967; Hellman 1970).

`NeighbourVote.poll` is the whole rule: find the k nearest, and let them vote (vote.py).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled_step
from ..parameters import choice, number, seed_field, whole
from ..stage import Answers, Classifier, Predictor, Training
from ..words import counted
from ..work import Note, Work, in_parts
from .best import Best, of_query, offer
from .index import NeighbourIndex
from .metrics import EUCLIDEAN, METRICS, key_between
from .vote import TIE_RULES, WEIGHTS, Rule, classify_all

MAX_K = 1000


def k_field(default: int, help: str = "How many neighbours vote.") -> Any:
    return whole(default, "k", help, 1, MAX_K, usual=(1, 30))


@dataclass(frozen=True, kw_only=True)
class NeighbourClassifier(Classifier):
    family = "Nearest neighbours"
    k: int = k_field(1)
    ties: str = choice(
        "Ties",
        "When classes tie: reject the query, take the class with the nearest point, or choose at random.",
        *TIE_RULES,
    )
    seed: int = seed_field("the random choice in a tie")

    def unused(self) -> set[str]:
        return set() if self.ties == "random" else {"seed"}

    def rule(self, training: Training) -> Rule:
        return Rule(TIE_RULES.index(self.ties), 0, EUCLIDEAN, np.inf, self.seed)

    def check_k(self, training: Training) -> Work[None]:
        if self.k > len(training):
            yield Note(f"With k = {self.k} and only {counted(len(training), 'point')}, all of them vote.")


@dataclass(frozen=True, kw_only=True)
class Knn(NeighbourClassifier):
    """The k points nearest to the query vote. It can reject a query on a tie, or when no point is near."""

    name = "knn"
    title = "k nearest neighbours"
    k: int = k_field(5)
    metric: str = choice("Metric", "How distance is measured.", *METRICS)
    reject_distance: float | None = number(
        None,
        "Reject beyond",
        "Reject a query whose nearest point is farther than this.",
        *(0, 1e100),
        off="off",
        usual=(0, 2),
    )
    weights: str = choice(
        "Weights",
        "A vote counts 1, 1/d or 1/d². Points at distance zero then take the whole vote.",
        *WEIGHTS,
        is_rare=True,
    )

    def rule(self, training: Training) -> Rule:
        limit = np.inf if self.reject_distance is None else training.units.measure_length(self.reject_distance)
        return Rule(TIE_RULES.index(self.ties), WEIGHTS.index(self.weights), METRICS[self.metric], limit, self.seed)

    def fit(self, training: Training) -> Work[Predictor]:
        yield from self.check_k(training)
        return NeighbourVote(training, self)


@compiled_step
def brute_force(points: Array, queries: Array, metric: float, found: Best) -> None:
    """Measures the distance to every point, and keeps the k nearest in order."""
    for at in range(len(queries)):
        for row in range(len(points)):
            offer(of_query(found, at), row, key_between(points, row, queries[at], metric))


class Poll(NamedTuple):
    """What happened for each of some queries."""

    neighbours: Best
    distances_computed: Array
    votes: Array
    codes: Array


class NeighbourVote(Predictor):
    """The searches differ from it only in how they find the neighbours."""

    is_exact = True
    """Whether it always finds the true neighbours."""

    def __init__(self, training: Training, settings: NeighbourClassifier) -> None:
        super().__init__(training)
        self.k, self.rule = min(settings.k, len(training)), settings.rule(training)

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex(self.training.points, self.rule.metric)

    @property
    def batch(self) -> int:
        return self.index.batch(self.k)

    def search(self, measured: Array) -> tuple[Best, Array]:
        """Each query's k nearest, and how many distances the method takes to find them."""
        points, computed = self.training.points, np.full(len(measured), len(self.training))
        if len(measured) > 1:  # an index finds the same neighbours sooner
            return self.index.nearest(measured, self.k), computed
        found = Best.empty(len(measured), self.k)
        brute_force(points, measured, self.rule.metric, found)
        return found, computed

    def vote(self, neighbours: Best, queries: Array) -> tuple[Array, Array]:
        """The votes, shaped [query, class], and the codes."""
        training, queries = self.training, np.array(queries, order="C")
        votes, codes = np.empty((len(queries), len(training.classes))), np.empty(len(queries), np.int64)
        classify_all(self.rule, training.labels, neighbours, votes, training.units, queries, codes)
        return votes, codes

    def poll(self, queries: Array) -> Poll:
        neighbours, computed = self.search(self.training.units.measure(queries))
        return Poll(neighbours, computed, *self.vote(neighbours, queries))

    def codes(self, queries: Array) -> Array:
        return self.poll(queries).codes

    def answers(self, queries: Array) -> Answers:
        poll = self.poll(queries)
        return Answers(poll.codes, self.training.rows[poll.neighbours.rows], poll.distances_computed)

    def shares(self, queries: Array) -> Array:
        votes = self.poll(queries).votes
        return votes / votes.sum(axis=1, keepdims=True)

    def leave_one_out(self) -> Work[Array]:
        """The exact neighbours' code for each of two or more training points, with that point left out."""
        training, order = self.training, self.index.nearby_order()
        codes = np.empty(len(training), np.int64)

        def ask(part: slice) -> None:
            some = order[part]
            codes[some] = self.vote(self.index.nearest(training.points[some], self.k, some), training.given[some])[1]

        yield from in_parts(ask, len(training), self.batch)
        return codes


def nearest_rule(training: Training) -> NeighbourVote:
    return NeighbourVote(training, Knn(k=1))
