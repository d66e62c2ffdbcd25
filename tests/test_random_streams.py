"""Documents store seeds, not draws, and numpy does not promise that a seed gives the same draws in every version.

If these fail on a new numpy, saved samples, edits and views would change: cap numpy, or keep the old streams.
"""

import numpy as np
import pytest

DRAWS = {
    "random": (lambda rng: rng.random(3), [0.625095466604667, 0.8972138009695755, 0.7756856902451935]),
    "uniform": (lambda rng: rng.uniform(-1, 2, 3), [0.875286399814001, 1.6916414029087266, 1.3270570707355804]),
    "normal": (lambda rng: rng.normal(size=3), [0.0012301533574825742, 0.2987455375084699, -0.2741378553622176]),
    "standard_exponential": (
        lambda rng: rng.standard_exponential(3),
        [0.7075292557919215, 1.025203348294905, 0.5685486573832514],
    ),
    "integers": (lambda rng: rng.integers(3, size=12), [2, 1, 2, 2, 1, 2, 2, 0, 0, 0, 0, 2]),
    "permutation": (lambda rng: rng.permutation(12), [4, 6, 10, 0, 1, 3, 8, 7, 2, 5, 9, 11]),
}


@pytest.mark.parametrize("name", DRAWS)
def test_a_seed_gives_the_same_draws(name):
    draw, expected = DRAWS[name]
    assert draw(np.random.default_rng(7)).tolist() == pytest.approx(expected, rel=1e-14)


def test_a_seed_of_several_numbers_gives_the_same_long_run():
    """Long enough to take the samplers' rare branches, each of which shifts every later draw."""
    rng = np.random.default_rng([7, 1, 2])
    ends = [
        rng.normal(size=100_000)[-1],
        rng.standard_exponential(100_000)[-1],
        rng.permutation(100_000)[-1],
        rng.integers(3, size=100_001).sum(),
        rng.random(),
    ]
    assert ends == pytest.approx(
        [-0.15034095240581807, 1.2168930367667037, 23171, 99837, 0.7602962203869591], rel=1e-14
    )
