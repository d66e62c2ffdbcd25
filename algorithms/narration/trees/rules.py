"""A split in writing: in the user's names and units, in its simplest form, and with enough digits to be right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log10

import numpy as np

from ...arrays import Array
from ...data.units import ROUNDING
from ...stage import Training
from ...trees.growing import LEAN, leading
from ...words import ALL_DIGITS, USUAL_DIGITS, coordinate, counted, figure, figures_such_that, operands, value_of
from ..frame import Table
from ..notation import bracketed

MOST_TERMS, MOST_WORKED = 4, 3
FAITHFUL = 2e-3
"""The written line is this close to the real one, as a share of the extent of the node's points."""


def _exact(text: str) -> Fraction:
    return Fraction(text.replace("−", "-"))


def _as_typed(value: float) -> Fraction:
    short = f"{value:.15g}"
    return Fraction(short if abs(float(short) - value) <= ROUNDING * abs(value) else repr(float(value)))


def _sum_of(weights: Sequence[str], factors: Sequence[str], times: Sequence[str]) -> str:
    terms = (
        weight.removesuffix("1") + factor if weight in ("1", "−1") else weight + sign + factor
        for weight, factor, sign in zip(weights, factors, times, strict=True)
    )
    return " + ".join(terms).replace("+ −", "− ")


@dataclass(frozen=True)
class Rule:
    """The test that sends a point left."""

    features: tuple[int, ...]
    names: tuple[str, ...]
    weights: tuple[str, ...]
    threshold: str
    sign: str = "≤"

    @property
    def form(self) -> str:
        return "w·x" if len(self.features) > MOST_TERMS else self._sum(len(self.features))

    def _sum(self, terms: int) -> str:
        is_plain = [len(name) == 1 and name != "e" and "e" not in weight for name, weight in self._terms]
        return _sum_of(self.weights[:terms], self.names[:terms], ["" if plain else "·" for plain in is_plain[:terms]])

    @property
    def in_full(self) -> str:
        return f"{self._sum(len(self.features))} {self.sign} {self.threshold}"

    @property
    def in_brief(self) -> str:
        """The term that matters most, and how many others there are."""
        if len(self.features) == 1:
            return self.in_full
        return f"{self._sum(1)} + {counted(len(self.features) - 1, 'term')} {self.sign} {self.threshold}"

    @property
    def _terms(self) -> Iterator[tuple[str, str]]:
        return zip(self.names, self.weights, strict=True)

    def __str__(self) -> str:
        return f"{self.form} {self.sign} {self.threshold}"

    @property
    def tables(self) -> tuple[Table, ...]:
        """The weights, where they are too many for a caption."""
        return (Table("Weights w", ("Feature", "Weight"), tuple(self._terms)),) * (len(self.features) > MOST_TERMS)

    def _value(self, point: Array) -> Fraction:
        pairs = zip(self.weights, self.features, strict=True)
        return sum((_exact(weight) * _as_typed(point[feature]) for weight, feature in pairs), Fraction())

    def _passes(self, value: Fraction) -> bool:
        return value <= _exact(self.threshold) if self.sign == "≤" else value >= _exact(self.threshold)

    def excess(self, points: Array) -> Array:
        """How far above the threshold each point is."""
        return points[:, self.features] @ list(map(value_of, self.weights)) - value_of(self.threshold)

    def sends_left(self, points: Array) -> Array:
        """As it would on paper."""
        excess, size = self.excess(points), np.abs(points[:, self.features] * list(map(value_of, self.weights)))
        goes_left = excess <= 0 if self.sign == "≤" else excess >= 0
        for at in np.flatnonzero(np.abs(excess) <= 1e-13 * size.sum(axis=1)):
            goes_left[at] = self._passes(self._value(points[at]))
        return goes_left

    def worked(self, query: Array) -> tuple[str, str]:
        """Such as "x + 2y = 1 + 2 × 3 = 7", and "> 5"."""
        value, threshold = self._value(query), _exact(self.threshold)

        def compares_alike(printed: float) -> bool:
            return np.sign(printed - float(threshold)) == (value > threshold) - (value < threshold)

        result = coordinate(float(value)) if self.weights == ("1",) else figure(float(value))
        if not compares_alike(value_of(result)):
            (result,) = figures_such_that(compares_alike, float(value))
        steps = [self.form, result]
        if 1 < len(self.features) <= MOST_WORKED:
            weights = list(map(value_of, self.weights))
            given = operands(result, lambda *values: np.dot(weights, values), *query[list(self.features)])
            factors = list(map(bracketed, given))
            steps.insert(1, _sum_of(self.weights, factors, [" × "] * len(factors)))
        sign = self.sign if self._passes(value) else {"≤": ">", "≥": "<"}[self.sign]
        return " = ".join(steps), f"{sign} {self.threshold}"


def _thresholds(threshold: float, extent: float, upwards: int) -> Iterator[tuple[int, str]]:
    """Ways to write it, shortest first, each with the number of digits that goes with it."""
    # An oblique threshold leans a little from its value on paper, which may be a short decimal.
    places = -ceil(log10(2 * LEAN * extent))
    on_paper = round(threshold, places)
    is_short = on_paper == round(threshold, places - 3)
    for digits in range(USUAL_DIGITS, ALL_DIGITS + 1):
        yield digits, coordinate(on_paper) if is_short and digits == USUAL_DIGITS else figure(on_paper, digits)
        if digits > USUAL_DIGITS:
            yield digits, figure(threshold, digits)
            yield digits, figure(threshold + upwards * abs(threshold) * 10.0 ** (1 - digits), digits)
    yield ALL_DIGITS, repr(threshold).replace("-", "−")


def written(training: Training, spans: Array, normal: Array, threshold: float, points: Array, goes_left: Array) -> Rule:
    """A split in the training's units, as a rule that sends some of the user's points the way that the split does."""
    first, units = leading(normal, spans), training.units
    features = (first, *(feature for feature in np.flatnonzero(normal).tolist() if feature != first))
    scale = normal[first] * units.factor[first]
    weights = (normal * units.factor / scale)[list(features)]
    threshold = float((threshold + normal @ units.centre) / scale)
    excess = points[:, features] @ weights - threshold
    extent = float(np.ptp(excess)) or abs(threshold) or 1.0
    names, sign = tuple(training.data.features[feature] for feature in features), "≤" if scale > 0 else "≥"
    for digits, text in _thresholds(threshold, extent, 1 if scale > 0 else -1):
        rule = Rule(features, names, tuple(figure(weight, digits) for weight in weights), text, sign)
        is_close = np.abs(rule.excess(points) - excess).max() <= FAITHFUL * extent
        if is_close and np.array_equal(rule.sends_left(points), goes_left):
            break
    return rule
