"""The true class densities of the Gaussian samples."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import Grid


@dataclass(frozen=True)
class Mixture:
    """Equally likely classes, each an even mixture of round Gaussians with one deviation."""

    centres: tuple[tuple[tuple[float, float], ...], ...]
    """By class, then by component."""
    deviation: float

    def flattened(self) -> "Mixture":
        """As seen by x alone: y then says nothing about the class."""
        return Mixture(tuple(tuple((x, 0.0) for x, _ in each) for each in self.centres), self.deviation)

    def draw(self, labels: Array, rng: np.random.Generator) -> Array:
        centres = np.array(self.centres)
        component = rng.integers(centres.shape[1], size=len(labels))
        return centres[labels, component] + rng.normal(0, self.deviation, (len(labels), 2))

    def _exponents(self, x: Array, y: Array) -> Array:
        """Shaped [class, component, ...]."""
        centres = np.array(self.centres).T.swapaxes(1, 2)[(..., *[None] * x.ndim)]
        factor = -0.5 / self.deviation**2
        return factor * (x - centres[0]) ** 2 + factor * (y - centres[1]) ** 2

    def posteriors(self, x: Array, y: Array) -> Array:
        """P(class | x, y), shaped [class, ...]."""
        exponents = self._exponents(x, y)
        # Far from every centre the densities underflow, but their ratios do not.
        weights = np.exp(exponents - exponents.max(axis=(0, 1))).sum(axis=1)
        return weights / weights.sum(axis=0)

    def masses(self, grid: Grid) -> Array:
        """The probability of each class and pixel, shaped [class, row, column]."""
        centres = np.array(self.centres)
        across = np.exp(-0.5 * ((grid.xs - centres[..., :1]) / self.deviation) ** 2)
        up = np.exp(-0.5 * ((grid.ys - centres[..., 1:]) / self.deviation) ** 2)
        masses = up.swapaxes(1, 2) @ across
        return masses / masses.sum()
