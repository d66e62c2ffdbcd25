"""Fitting several pipelines to the same points, and asking them the same questions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset
from ..model import Pipeline, fitting
from ..neighbours.best import Best
from ..neighbours.knn import NeighbourClassifier, NeighbourVote
from ..work import Progress, Result, Work, in_parts, quietly


def share_of(work: Work[Result], part: int, parts: int) -> Work[Result]:
    """Runs one of some equal parts of a longer task, and reports the progress of the whole."""
    work = quietly(work)
    while True:
        try:
            yield Progress((part + next(work).share) / parts)
        except StopIteration as finished:
            return finished.value


def answers_of(data: Dataset, pipelines: Sequence[Pipeline], standardise: bool, queries: Array) -> Work[Array]:
    """Codes shaped [pipeline, query]. Pipelines that differ only in k share one search for neighbours."""
    if ks := _differing_ks(pipelines):
        deepest = (yield from quietly(fitting(data, pipelines[ks.index(max(ks))], standardise), Progress())).predictor
        if isinstance(deepest, NeighbourVote) and deepest.is_exact:
            return (yield from _votes_of_the_first(deepest, ks, queries))
    answers = np.empty((len(pipelines), len(queries)), np.int64)
    for place, pipeline in enumerate(pipelines):
        progress = Progress(place / len(pipelines))
        model = yield from quietly(fitting(data, pipeline, standardise), progress)
        answers[place] = yield from quietly(model.predictor.predict(queries), progress)
    return answers


def _differing_ks(pipelines: Sequence[Pipeline]) -> list[int]:
    """Each pipeline's last k, if nothing else tells them apart."""
    voters = [pipeline[-1] for pipeline in pipelines if isinstance(pipeline[-1], NeighbourClassifier)]
    if not 1 < len(voters) == len(pipelines):
        return []
    others = {(*pipeline[:-1], replace(voter, k=1)) for pipeline, voter in zip(pipelines, voters, strict=True)}
    return [voter.k for voter in voters] if len(others) == 1 else []


def _votes_of_the_first(deepest: NeighbourVote, ks: list[int], queries: Array) -> Work[Array]:
    """The k nearest are the first k of any longer list of neighbours."""
    answers = np.empty((len(ks), len(queries)), np.int64)

    def ask(part: slice) -> None:
        rows, keys = deepest.index.nearest(deepest.training.units.measure(queries[part]), deepest.k)
        for place, k in enumerate(ks):
            answers[place, part] = deepest.vote(Best(rows[:, :k].copy(), keys[:, :k].copy()), queries[part])[1]

    yield from in_parts(ask, len(queries), max(deepest.batch, 128))
    return answers
