"""The units that methods measure in, chosen so that decimals behave as they do on paper.

In binary, 0.3 − 0.2 is less than 0.2 − 0.1. Counted in millionths they are whole numbers, which are exact. The same
points in another decimal unit become the very same whole numbers, so no answer can depend on the unit.
"""

from math import floor, log10
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..compiled import compiled, compiled_step
from ..geometry import Scale

ROUNDING = 6e-16
"""A value this near to a whole number, for its size, is that number."""
SPAN_DIGITS = 6
"""The points span this many digits, which leaves their squared distances exact."""
MOST_DIGITS = 13
STRETCH_BITS = 28
FARTHEST = 1e150
LONG = 1000


class Units(NamedTuple):
    """A coordinate x is measured as (x · factor − centre) · stretch. The arrays have an entry for each feature."""

    factor: Array
    """A power of ten."""
    rounding: Array
    centre: Array
    stretch: Array
    one: float
    """What a distance of 1, in the user's units or in z-scores, measures."""
    is_standardised: bool
    for_draws: Array
    """The rows that `drawn_at` needs."""

    def measure(self, points: Array) -> Array:
        """Points shaped [n, feature], from the user's coordinates."""
        return _measure_all(self, np.array(points, float, order="C"))

    def restore(self, points: Array) -> Array:
        """Back to the user's coordinates."""
        return (points / self.stretch + self.centre) / self.factor

    def measure_length(self, length: float) -> float:
        return min(snapped(length * self.one, ROUNDING), 1e300)


@compiled_step
def snapped(value: float, rounding: float) -> float:
    whole = np.rint(value)
    return whole if abs(value - whole) <= rounding * abs(value) else value


@compiled_step
def measured(units: Units, feature: int, value: float) -> float:
    value = snapped(value * units.factor[feature], units.rounding[feature])
    return min(max((value - units.centre[feature]) * units.stretch[feature], -FARTHEST), FARTHEST)


@compiled_step
def drawn_at(units: Units, feature: int, value: float) -> float:
    """The coordinate that a random draw depends on: counted in the points' last decimal place, or as a z-score."""
    last_place, finer = units.for_draws[0, feature], units.for_draws[1, feature]
    counted = snapped(value * units.factor[feature], units.rounding[feature])
    value = counted / finer if counted == np.rint(counted) else value * last_place
    return (value - units.for_draws[2, feature]) / units.for_draws[3, feature] + 0.0  # adding zero makes −0 into 0


@compiled
def _measure_all(units: Units, points: Array) -> Array:
    for row in range(len(points)):
        for feature in range(points.shape[1]):
            points[row, feature] = measured(units, feature, points[row, feature])
    return points


@compiled
def _survey(points: Array) -> Array:
    """For each feature: its least and greatest value, and its decimal places (LONG if they are too many)."""
    found = np.empty((3, points.shape[1]))
    for feature in range(points.shape[1]):
        low, high, places, factor = np.inf, -np.inf, -LONG, 0.0
        for row in range(len(points)):
            value = points[row, feature]
            low, high = min(low, value), max(high, value)
            if value == 0 or places == LONG:
                continue
            if places == -LONG or abs(value) * factor < 0.5:
                places = min(-int(np.floor(np.log10(abs(value)))) - 1, 290)
                factor = 10.0 ** min(places, 290)
            while places != LONG and snapped(value * factor, ROUNDING) != np.rint(value * factor):
                places = places + 1 if abs(value) * factor < 10.0 ** (MOST_DIGITS - 1) and places < 290 else LONG
                factor = 10.0 ** min(places, 290)
        found[0, feature], found[1, feature], found[2, feature] = low, high, places
    return found


def _powers(span: float, size: float, places: float) -> tuple[float, float, float, float]:
    """The factor, the rounding, the last decimal place, and how much finer than that the factor is."""
    span, size = span or size or 1.0, size or 1.0
    is_short, last = places < LONG, 0 if abs(places) == LONG else int(places)
    power, room = SPAN_DIGITS - 1 - floor(log10(1.001 * span)), MOST_DIGITS - floor(log10(1.001 * size))
    if span < 1e-12 * size or (power > room and not is_short):
        return 1.0, 0.0, 1.0, 1.0  # the points need every digit that they have
    if is_short:
        power = min(max(min(power, room), last + 1), room + 100)
    power = min(power, 300)
    return 10.0**power, ROUNDING, 10.0**last, 10.0 ** (power - last)


def units_for(points: Array, *, shared: bool, standardise: bool = False) -> Units:
    """Distances in the user's units need one unit `shared` by all the features; trees and z-scores do not."""
    features = points.shape[1]
    low, high, places = _survey(np.array(points if len(points) else np.zeros((1, features)), float, order="C"))
    spans, sizes = high - low, np.maximum(-low, high)
    if shared and not standardise:
        powers = [_powers(spans.max(), sizes.max(), places.max())] * features
    else:
        powers = list(map(_powers, spans.tolist(), sizes.tolist(), places.tolist()))
    factor, rounding, last_place, finer = np.array(powers).T.copy()
    zeros, ones = np.zeros(features), np.ones(features)
    units = Units(factor, rounding, zeros, ones, factor[0].item(), False, np.array([last_place, finer, zeros, ones]))
    if not (standardise and len(points)):
        return units

    counted = units.measure(points)
    typed = Scale.standardising(np.where(places < LONG, counted / finer, points))
    # A constant feature keeps the user's unit. Short stretches keep the products exact, and so equal gaps equal.
    deviations = np.where(spans > 0, typed.spread * finer, factor)
    one = float(deviations[spans > 0].max(initial=0) or 1.0)
    fractions, exponents = np.frexp(one / deviations)
    stretch = np.ldexp(np.rint(fractions * 2**STRETCH_BITS), exponents - STRETCH_BITS)
    for_draws = np.array([last_place, finer, typed.centre, typed.spread])
    return Units(factor, rounding, np.rint(counted.mean(axis=0)), stretch, one, True, for_draws)
