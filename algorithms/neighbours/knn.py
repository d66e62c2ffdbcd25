"""The k-nearest-neighbour rule, with rejection (Cover and Hart 1967; Hellman 1970)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..geometry import Grid
from ..parameters import choice, number, seed_field, whole
from ..stage import TIE, TOO_FAR, Answers, Classifier, Predictor, Training
from ..words import counted
from ..work import Note, Progress, Work
from .index import NeighbourIndex
from .knn_map import FEW_POINTS, batch_for, beyond_map, outcome_map
from .knn_steps import Ballot, knn_phase
from .metrics import EUCLIDEAN, METRICS, Metric
from .voting import draw_leader, is_leader, vote

MAX_K = 1000


def k_field(default: int, help: str = "How many neighbours vote.") -> Any:
    return whole(default, "k", help, 1, MAX_K, usual=(1, 30))


def ties_field() -> Any:
    text = "When classes share the top vote: reject, take the one with the nearest point, or draw one (speckled)."
    return choice("Ties", text, "reject", "nearest", "random")


@dataclass(frozen=True, kw_only=True)
class NeighbourClassifier(Classifier):
    family = "Nearest neighbours"
    k: int = k_field(1)
    ties: str = ties_field()
    seed: int = seed_field("the draw that breaks a tie")

    def unused(self) -> set[str]:
        return set() if self.ties == "random" else {"seed"}

    def check_k(self, training: Training) -> Work[None]:
        if self.k > len(training):
            yield Note(f"With k = {self.k} and only {counted(len(training), 'point')}, all of them vote.")


@dataclass(frozen=True, kw_only=True)
class Knn(NeighbourClassifier):
    """The k points nearest to the query vote. It can abstain on a tie, or when no point is near."""

    name = "knn"
    title = "k nearest neighbours"
    k: int = k_field(5)
    metric: str = choice("Metric", "How distance is measured.", *METRICS)
    reject_distance: float | None = number(
        None,
        "Reject beyond",
        "Reject a query whose nearest point is farther than this.",
        0,
        1e100,
        off="off",
        usual=(0, 2),
    )

    def fit(self, training: Training) -> Work[Predictor]:
        yield from self.check_k(training)
        return NeighbourVote(training, self, METRICS[self.metric], self.reject_distance)


class NeighbourVote(Predictor):
    is_exact = True
    """Whether it always finds the true neighbours."""

    def __init__(
        self,
        training: Training,
        rule: NeighbourClassifier,
        metric: Metric = EUCLIDEAN,
        reject_distance: float | None = None,
    ) -> None:
        super().__init__(training)
        self.rule = rule
        self.k = min(rule.k, len(training))
        self.metric = metric
        self.reject_distance = reject_distance

    @cached_property
    def index(self) -> NeighbourIndex:
        return NeighbourIndex(self.training.points, self.k, self.metric)

    @property
    def quick(self) -> bool:
        return len(self.training) <= FEW_POINTS and self.k <= 100

    @property
    def batch(self) -> int:
        return batch_for(self.k)

    def decide(self, found: Array, queries: Array) -> Array:
        """The verdicts, given each query's neighbours. Queries are in the training coordinates."""
        training = self.training
        labels = vote(training.labels.take(found), queries, len(training.classes), self.rule.ties, self.rule.seed)
        if self.reject_distance is not None:
            labels[self.metric.distance(training.points[found[:, 0]], queries) > self.reject_distance] = TOO_FAR
        return labels

    def ballot(self, queries: Array, found: Array, labels: Array) -> Ballot:
        """The record of a batch of one."""
        return Ballot(self, queries[0], found[0], int(labels[0]))

    def query(self, queries: Array) -> Work[Answers]:
        queries = self.training.scale.apply(queries)
        found = self.index.nearest(queries)
        labels = self.decide(found, queries)
        if len(queries) == 1:
            yield knn_phase(self.ballot(queries, found, labels))
        return Answers(labels, self.training.rows[found], np.full(len(queries), len(self.training)))

    def label(self, queries: Array) -> Array:
        queries = self.training.scale.apply(queries)
        return self.decide(self.index.nearest(queries), queries)

    def leave_one_out(self) -> Work[Array]:
        """The exact neighbours' verdict on each training point, with that point left out."""
        count = len(self.training)
        labels = np.full(count, TOO_FAR)
        for start in range(0, count if count > 1 else 0, self.batch):
            yield Progress(start / count)
            some = np.arange(start, min(start + self.batch, count))
            labels[some] = self.decide(self.index.nearest_others(some), self.training.points[some])
        return labels

    def paint(self, grid: Grid) -> Work[Array]:
        training = self.training
        scaled = grid.scaled(training.scale)
        picture = yield from outcome_map(self.index, training.labels, len(training.classes), scaled)
        if self.rule.ties == "reject":
            np.maximum(picture, TIE, out=picture)
        elif picture.min() < 0:
            yield from self._break_ties(picture.reshape(-1), grid, scaled)
        if self.reject_distance is not None:
            beyond = yield from beyond_map(self.index, self.reject_distance, scaled)
            picture[beyond] = TOO_FAR
        return picture.astype(np.int8, copy=False)

    def _break_ties(self, pixels: Array, grid: Grid, scaled: Grid) -> Work[None]:
        tied = np.flatnonzero(pixels < 0)
        if self.rule.ties == "random":
            pixels[tied] = draw_leader(pixels[tied], scaled.points_at(tied), self.rule.seed)
            return
        # Mostly the very nearest point belongs to a leader. Only the other pixels need asking.
        nearest = yield from nearest_rule(self.training, self.metric).paint(grid)
        pixels_nearest = nearest.reshape(-1)[tied]
        others = tied[~is_leader(pixels[tied], pixels_nearest)]
        pixels[tied] = pixels_nearest
        pixels[others] = yield from self.predict(grid.points_at(others))


def nearest_rule(training: Training, metric: Metric = EUCLIDEAN) -> NeighbourVote:
    return NeighbourVote(training, Knn(k=1), metric)
