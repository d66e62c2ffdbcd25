"""From neighbours' labels to a verdict."""

import numpy as np

from ..arrays import Array, uniform_from
from ..stage import TIE


def count_votes(voters: Array, classes: int) -> Array:
    """Votes shaped [class, query], from labels shaped [query, voter]."""
    queries = len(voters)
    slots = voters * queries + np.arange(queries)[:, None]
    return np.bincount(slots.ravel(), minlength=classes * queries).reshape(classes, queries)


def outcome_type(classes: int) -> type[np.signedinteger]:
    return np.int8 if classes < 8 else np.int32


def outcomes(votes: Array) -> Array:
    """For votes shaped [class, ...]: the winner, or for a tie minus the bit mask of the leaders."""
    kind = outcome_type(len(votes))
    labels = np.arange(len(votes), dtype=kind).reshape(-1, *[1] * (votes.ndim - 1))
    leads = votes == votes.max(axis=0)
    leaders = (leads * (1 << labels)).sum(axis=0, dtype=kind)
    winner = (leads * labels).max(axis=0)
    tied = (leaders & (leaders - 1)) != 0
    return winner - tied * (winner + leaders)


def draw_leader(tied: Array, queries: Array, seed: int) -> Array:
    """A uniform draw among the leaders that depends only on the seed and the query's coordinates."""
    leaders = -tied.astype(np.int32)
    bits = (queries + 0.0).view(np.uint64)  # adding zero makes −0 into 0
    skipped = (uniform_from(seed, bits[:, 0], bits[:, 1]) * np.bitwise_count(leaders)).astype(np.int32)
    for turn in range(skipped.max(initial=0)):
        leaders &= leaders - (skipped > turn)
    return np.bitwise_count((leaders & -leaders) - 1)


def is_leader(tied: Array, labels: Array) -> Array:
    return (-tied.astype(np.int32) >> labels) & 1 == 1


def vote(voters: Array, queries: Array, classes: int, ties: str, seed: int) -> Array:
    """The plurality of labels shaped [query, voter], nearest voter first."""
    if voters.shape[1] == 1:
        return voters[:, 0].copy()
    verdicts = outcomes(count_votes(voters, classes)).astype(np.intp)
    tied = np.flatnonzero(verdicts < 0)
    if ties == "nearest":
        verdicts[tied] = voters[tied, is_leader(verdicts[tied, None], voters[tied]).argmax(axis=1)]
    elif ties == "random":
        verdicts[tied] = draw_leader(verdicts[tied], queries[tied], seed)
    else:
        verdicts[tied] = TIE
    return verdicts
