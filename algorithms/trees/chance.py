"""The trees' random draws. Each depends on its keys alone, so one tree or one node can be run again by itself."""

import numpy as np

from ..arrays import Array
from ..compiled import compiled
from ..randomness import mixed, uniform

BOOTSTRAP, SUBSPACE, FOLDS, DICE = range(2**40, 2**40 + 4)
"""Keys that no depth can be mistaken for."""


def key_of(*keys: int) -> np.uint64:
    state = np.uint64(0)
    for key in keys:
        state = np.uint64(mixed(state, key))
    return state


@compiled
def draws(key: np.uint64, count: int) -> Array:
    """Numbers in [0, 1)."""
    numbers = np.empty(count)
    for at in range(count):
        numbers[at] = uniform(mixed(key, at))
    return numbers
