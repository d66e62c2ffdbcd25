"""The true class densities of the Gaussian samples."""

from collections.abc import Iterator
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
    features: int = 2
    """How many features it describes. Any after these are noise, which is the same for every class."""

    def flattened(self) -> "Mixture":
        """As seen by x alone: y then says nothing about the class."""
        return Mixture(tuple(tuple((x, 0.0) for x, _ in each) for each in self.centres), self.deviation, 1)

    def draw(self, labels: Array, rng: np.random.Generator) -> Array:
        centres = np.array(self.centres)
        component = rng.integers(centres.shape[1], size=len(labels))
        return centres[labels, component] + rng.normal(0, self.deviation, (len(labels), 2))

    def _centres_for(self, x: Array) -> Array:
        """Shaped [axis, class, component, ...], to broadcast against x."""
        return np.moveaxis(np.array(self.centres), 2, 0)[(..., *[None] * x.ndim)]

    def log_densities(self, x: Array, y: Array) -> Array:
        """log p(x, y | class), shaped [class, ...]. With one feature it is log p(x | class)."""
        (across, up), variance = self._centres_for(x), self.deviation**2
        squares = (x - across) ** 2 + (self.features > 1) * (y - up) ** 2
        volume = len(self.centres[0]) * (2 * np.pi * variance) ** (self.features / 2)
        return np.logaddexp.reduce(-squares / (2 * variance), axis=1) - np.log(volume)

    def posteriors(self, x: Array, y: Array) -> Array:
        """P(class | x, y), shaped [class, ...]."""
        across, up = self._centres_for(x)
        # Far from every centre the densities underflow, but their ratios do not. The term in x² + y² cancels too.
        exponents = ((x - across / 2) * across + (y - up / 2) * up) / self.deviation**2
        weights = np.exp(exponents - exponents.max(axis=(0, 1))).sum(axis=1)
        return weights / weights.sum(axis=0)

    def masses(self, grid: Grid, rows: int = 20) -> Iterator[Array]:
        """The probability of each class and pixel, shaped [class, pixel], for a few rows at a time."""
        centres = np.array(self.centres)
        across = np.exp(-0.5 * ((grid.xs - centres[..., :1]) / self.deviation) ** 2)
        up = np.exp(-0.5 * ((grid.ys - centres[..., 1:]) / self.deviation) ** 2)
        up /= (across.sum(axis=2) * up.sum(axis=2)).sum()
        for first in range(0, len(grid.ys), rows):
            yield (up[..., first : first + rows].swapaxes(1, 2) @ across).reshape(len(centres), -1)
