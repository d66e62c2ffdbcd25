"""Generated data."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..parameters import number, parse, whole
from .dataset import MAX_CLASSES, Sample
from .densities import Mixture


def deviation_field(default: float, low: float = 0.0) -> Any:
    text = "The standard deviation of the scatter."
    return number(default, "Noise", text, low, 100, usual=(max(low, default / 10), default * 3))


def flips_field() -> Any:
    return number(0.0, "Noise", "The share of labels that are flipped.", 0, 0.5, usual=(0, 0.5))


def angle_field() -> Any:
    return number(30.0, "Angle", "The rotation in degrees.", -360, 360, usual=(0, 90))


def directions(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True, kw_only=True)
class GaussianSample(Sample):
    @property
    @abstractmethod
    def mixture(self) -> Mixture: ...

    @property
    def densities(self) -> Mixture:
        return self.mixture if self.features > 1 else self.mixture.flattened()

    def generate(self, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        return self.mixture.draw(labels, rng), labels

    def pure_noise(self, shape: tuple[int, int], rng: np.random.Generator) -> Array:
        return rng.normal(0, self.mixture.deviation, shape)


@dataclass(frozen=True, kw_only=True)
class TwoGaussians(GaussianSample):
    """Two round Gaussians side by side."""

    name = "two-gaussians"
    title = "Two Gaussians"
    noise: float = deviation_field(1.0, 0.01)
    distance: float = number(2.0, "Distance", "How far apart the two centres are.", 0, 100, usual=(0, 6))

    @property
    def mixture(self) -> Mixture:
        return Mixture((((-self.distance / 2, 0),), ((self.distance / 2, 0),)), self.noise)


@dataclass(frozen=True, kw_only=True)
class Ripley(GaussianSample):
    """Two Gaussians for each class, placed as in Ripley's synthetic data."""

    name = "ripley"
    title = "Ripley-style mixture"
    noise: float = deviation_field(0.1732, 0.01)

    @property
    def mixture(self) -> Mixture:
        return Mixture((((-0.7, 0.3), (0.3, 0.3)), ((-0.3, 0.7), (0.4, 0.7))), self.noise)


@dataclass(frozen=True, kw_only=True)
class Blobs(GaussianSample):
    """One Gaussian for each class. Their centres are on a ring, 3 apart."""

    name = "blobs"
    title = "Blobs"
    noise: float = deviation_field(1.0, 0.01)
    classes: int = whole(3, "Classes", "The number of blobs.", 2, MAX_CLASSES, usual=(2, MAX_CLASSES))

    @property
    def class_count(self) -> int:
        return self.classes

    @property
    def mixture(self) -> Mixture:
        angles = np.pi / 2 + 2 * np.pi * np.arange(self.classes) / self.classes
        centres = directions(angles) * 1.5 / np.sin(np.pi / self.classes)
        return Mixture(tuple(((x, y),) for x, y in centres.tolist()), self.noise)


@dataclass(frozen=True, kw_only=True)
class Xor(GaussianSample):
    """Four Gaussians; opposite corners share a class."""

    name = "xor"
    title = "XOR"
    noise: float = deviation_field(0.5, 0.01)

    @property
    def mixture(self) -> Mixture:
        return Mixture((((-1, -1), (1, 1)), ((-1, 1), (1, -1))), self.noise)


@dataclass(frozen=True, kw_only=True)
class CurveSample(Sample):
    noise: float = deviation_field(0.15)

    @abstractmethod
    def curve(self, labels: Array, along: Array) -> Array:
        """The place on each class's curve, for `along` in [0, 1)."""

    def generate(self, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        exact = self.curve(labels, rng.random(len(labels)))
        return exact + rng.normal(0, self.noise, exact.shape), labels

    def pure_noise(self, shape: tuple[int, int], rng: np.random.Generator) -> Array:
        return rng.normal(0, 0.5, shape)


@dataclass(frozen=True, kw_only=True)
class Moons(CurveSample):
    """Two interlocking half circles."""

    name = "moons"
    title = "Moons"

    def curve(self, labels: Array, along: Array) -> Array:
        return directions(np.pi * (along + labels)) + np.outer(labels, (1, 0.5))


@dataclass(frozen=True, kw_only=True)
class Circles(CurveSample):
    """One ring inside another."""

    name = "circles"
    title = "Circles"

    def curve(self, labels: Array, along: Array) -> Array:
        return directions(2 * np.pi * along) * (1.3 - 0.7 * labels)[:, None]


@dataclass(frozen=True, kw_only=True)
class Spirals(CurveSample):
    """Two spiral arms, one inside the other."""

    name = "spirals"
    title = "Spirals"

    def curve(self, labels: Array, along: Array) -> Array:
        outwards = np.sqrt(0.01 + along)
        return directions(np.pi * (3 * outwards + labels)) * 3 * outwards[:, None]


def flipped(labels: Array, share: float, rng: np.random.Generator) -> Array:
    return labels.astype(np.intp) % 2 ^ (rng.random(len(labels)) < share)


@dataclass(frozen=True, kw_only=True)
class Checkerboard(Sample):
    """A four by four board on the unit square, then rotated."""

    name = "checkerboard"
    title = "Rotated checkerboard"
    noise: float = flips_field()
    angle: float = angle_field()

    def generate(self, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        square = rng.random((len(labels), 2))
        turned = square @ directions(np.radians([self.angle, self.angle + 90]))
        return turned, flipped(np.floor(4 * square).sum(axis=1), self.noise, rng)


@dataclass(frozen=True, kw_only=True)
class Bands(Sample):
    """Five slanting stripes across the unit square."""

    name = "bands"
    title = "Oblique bands"
    noise: float = flips_field()
    angle: float = angle_field()

    def generate(self, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        square = rng.random((len(labels), 2))
        (normal,) = directions(np.radians([self.angle]))
        across = (square @ normal - np.minimum(normal, 0).sum()) / np.abs(normal).sum()
        return square, flipped(np.floor(5 * across), self.noise, rng)


_KINDS: tuple[type[Sample], ...] = (
    TwoGaussians, Ripley, Blobs, Moons, Circles, Spirals, Xor, Checkerboard, Bands,
)  # fmt: skip
SAMPLES = {kind.name: kind for kind in _KINDS}


def parse_sample(text: str) -> Sample:
    return parse(text, SAMPLES, "sample")
