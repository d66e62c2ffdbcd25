"""Random numbers that depend on whole-number keys alone, and not on what else has been drawn (SplitMix64)."""

import numpy as np

from .compiled import compiled_step


@compiled_step
def mixed(state: np.uint64, key: int) -> np.uint64:
    """Stirs a key into a state. Start from `np.uint64(0)`."""
    state = (np.uint64(state) ^ np.uint64(key)) + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@compiled_step
def uniform(state: np.uint64) -> float:
    """A state as a number in [0, 1)."""
    return float(state >> np.uint64(11)) * 2.0**-53
