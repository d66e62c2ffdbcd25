"""Bayes' rule at one query, worked so that a calculator gets each printed number from those before it."""

from dataclasses import dataclass
from functools import cached_property
from math import isclose
from typing import NamedTuple

import numpy as np

from ....arrays import Array
from ....words import ALL_DIGITS, USUAL_DIGITS, figure, listed, operands, value_of
from ...frame import Table

MOST_WORKED = 3
"""With more classes than this, all but the first two are left to the table."""
TINY = 1e-100


class Printed(NamedTuple):
    densities: list[str]
    products: list[str]
    total: str


@dataclass(frozen=True, eq=False)
class Weighing:
    names: tuple[str, ...]
    densities: Array
    posteriors: Array

    @staticmethod
    def of(names: tuple[str, ...], log_densities: Array, posteriors: Array) -> "Weighing":
        """A tiny share counts as 0, since its density may be too small for a float to hold."""
        counts = posteriors > TINY
        return Weighing(names, np.exp(log_densities) * counts, posteriors * counts)

    @property
    def is_far(self) -> bool:
        """Whether the densities are too small to work with. The posteriors are still known."""
        return bool(self.densities.max() < TINY)

    @property
    def winner(self) -> int:
        return int(self.posteriors.argmax())

    @property
    def leaders(self) -> list[int]:
        return np.flatnonzero(np.isclose(self.posteriors, self.posteriors.max(), rtol=1e-12)).tolist()

    @property
    def others(self) -> Array:
        """The posteriors of the classes that the rule does not choose."""
        return np.delete(self.posteriors, self.winner)

    @property
    def error(self) -> float:
        return float(self.others.sum())

    @cached_property
    def _worked(self) -> list[int]:
        return sorted(
            np.argsort(-self.posteriors, kind="stable")[: 2 if len(self.names) > MOST_WORKED else None].tolist()
        )

    @cached_property
    def _printed(self) -> Printed:
        """With enough digits to give the posteriors, and to keep the products within a ten-thousandth."""
        for digits in range(USUAL_DIGITS, ALL_DIGITS + 1):
            densities = [figure(density, digits) for density in self.densities]
            products = [figure(value_of(density) / len(self.names), digits) for density in densities]
            total = figure(sum(map(value_of, products)), digits)
            if self.is_far or all(
                figure(value_of(products[at]) / value_of(total)) == figure(self.posteriors[at])
                and isclose(value_of(densities[at]), self.densities[at], rel_tol=1e-4)
                for at in self._worked
            ):
                break
        return Printed(densities, products, total)

    def multiplying(self) -> str:
        if self.is_far:
            return "So far from the classes, every product is almost 0."
        densities, products, _ = self._printed
        lines = (f"{self.names[at]}: 1/{len(self.names)} × {densities[at]} = {products[at]}." for at in self._worked)
        return " ".join(lines) + (" The table has the rest." if len(self.names) > MOST_WORKED else "")

    def dividing(self) -> str:
        _, parts, total = self._printed
        if self.is_far:
            quotients = (f"P({self.names[at]}|x) = {figure(self.posteriors[at])}" for at in self._worked)
            return f"Even tiny products have a ratio: {listed(quotients)}."
        added = f"{' + '.join(parts)} = " if len(parts) <= MOST_WORKED else ""
        quotients = (
            f"P({self.names[at]}|x) = {parts[at]} / {total} = {figure(self.posteriors[at])}" for at in self._worked
        )
        return f"The sum is p(x) = {added}{total}, so {listed(quotients)}."

    def erring(self) -> str:
        error = figure(self.error)
        if len(self.names) == 2:
            return f"the smaller posterior: ε(x) = min({', '.join(map(figure, self.posteriors))}) = {error}"
        terms = operands(error, lambda *others: sum(others), *self.others)
        added = f"{' + '.join(terms)} = " if len(terms) <= MOST_WORKED else ""
        return f"the sum of the other posteriors: ε(x) = {added}{error}"

    def table(self, has_posteriors: bool, lit: tuple[int, ...] = ()) -> Table:
        priors = [f"1/{len(self.names)}"] * len(self.names)
        posteriors = (figure(posterior) if has_posteriors else "" for posterior in self.posteriors)
        rows = tuple(zip(self.names, priors, self._printed.densities, self._printed.products, posteriors, strict=True))
        header = ("Class", "Prior", "Density", "Product", "Posterior")
        return Table("At the query", header, rows, lit, weight=min(0.22 + 0.08 * len(rows), 1))
