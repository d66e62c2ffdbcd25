"""The textbook's working for a split: each node's impurity, their weighted mean, and the gain."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...arrays import Array
from ...trees.energy import (
    ENTROPY,
    EQUAL,
    GINI,
    MAX_MINORITY,
    SUM_MINORITY,
    TWOING,
    Rules,
    node_energy,
    split_energy,
)
from ...words import counted, figure, figures_apart, operands, tally
from ..frame import Question, Table
from ..questions import which_number

NAMES = {
    GINI: ("Gini index", "weighted Gini index", "Gini"),
    ENTROPY: ("entropy", "weighted entropy", "Entropy"),
    SUM_MINORITY: ("error rate", "weighted error rate", "Error"),
    MAX_MINORITY: ("error rate", "larger minority share", "Error"),
    TWOING: ("Gini index", "twoing score", "Gini"),
}
"""For each energy: a node's impurity, a split's score, and a heading for a column."""
MOST_WORKED = 4


@dataclass(frozen=True)
class Working:
    rules: Rules
    classes: tuple[str, ...]

    @property
    def impurity_name(self) -> str:
        return NAMES[self.rules.energy][0]

    @property
    def impurity_heading(self) -> str:
        return NAMES[self.rules.energy][2]

    @property
    def score_name(self) -> str:
        return NAMES[self.rules.energy][1]

    @property
    def score_heading(self) -> str:
        return "Score" if self.rules.energy in (MAX_MINORITY, TWOING) else self.impurity_heading

    def holding(self, counts: Array) -> str:
        return f"{counted(counts.sum(), 'point')} ({tally(self.classes, counts)})" if counts.any() else "no points"

    def impurity(self, counts: Array) -> float:
        return per_point(node_energy(self.rules, counts), counts.sum())

    def energy(self, left: Array, right: Array) -> float:
        """A split that leaves one side empty changes nothing."""
        if left.any() and right.any():
            return split_energy(self.rules, left, right)
        return node_energy(self.rules, left + right)

    def gain(self, counts: Array, energy: float) -> float:
        return per_point(node_energy(self.rules, counts) - energy, counts.sum())

    def of_node(self, counts: Array) -> str:
        shares = [f"{count}/{counts.sum()}" for count in counts if count]
        if self.rules.energy in (SUM_MINORITY, MAX_MINORITY):
            formula = f"{counts.sum() - counts.max()}/{counts.sum()} = "
        elif self.rules.energy == ENTROPY:
            formula = "−" + " − ".join(f"({share})·log₂({share})" for share in shares) + " = "
        else:
            formula = "1" + "".join(f" − ({share})²" for share in shares) + " = "
        formula = formula if 1 < len(shares) <= MOST_WORKED else ""
        unit = " in bits" if self.rules.energy == ENTROPY else ""
        return f"Its {self.impurity_name}{unit} is {formula}{figure(self.impurity(counts))}."

    def of_split(self, left: Array, right: Array) -> str:
        both, energy, size = left + right, self.energy(left, right), left.sum() + right.sum()
        if not size:
            return "There is nothing to score."
        score, gain = per_point(energy, size), figure(self.gain(both, energy))
        before, after = operands(gain, lambda whole, parts: whole - parts, self.impurity(both), score)
        if self.rules.energy == MAX_MINORITY:
            ours, theirs = (side.sum() - side.max() for side in (left, right))
            share = f"{max(ours, theirs)}/{size} = {after}"
            scoring = f"Their minorities are {ours:,} and {theirs:,}. The larger, as a share of all, is {share}"
        elif self.rules.energy == TWOING:
            value = figure((self.impurity(both) - score) / 2)
            scoring = f"Their twoing value is {value}. The node's Gini index minus twice that is {after}"
        else:
            weights, impurities = (left.sum() / size, right.sum() / size), (self.impurity(left), self.impurity(right))
            ours, theirs = operands(after, lambda one, other: weights[0] * one + weights[1] * other, *impurities)
            mean = f"{left.sum()}/{size} × {ours} + {right.sum()}/{size} × {theirs}"
            scoring = f"The {self.score_name} is {mean} = {after}"
        return f"{scoring}, so the gain is {before} − {after} = {gain}."

    def split_table(self, left: Array, right: Array) -> Table:
        both, energy = left + right, self.energy(left, right)
        rows = [
            (name, self._counts(counts, both), figure(self.impurity(counts)))
            for name, counts in (("Parent", both), ("Left", left), ("Right", right))
        ]
        mean = "Weighted mean" if self.score_heading != "Score" else self.score_name.capitalize()
        rows += [(mean, "", figure(per_point(energy, both.sum()))), ("Gain", "", figure(self.gain(both, energy)))]
        return Table("The split", ("", self._classes(both), self.impurity_heading), tuple(rows), lit=(4,))

    def cuts_table(self, title: str, counts: Array, cuts: Iterable[tuple[str, Array, float]], lit: int) -> Table:
        """Each cut is its rule, the class counts on its left, and its energy."""
        rules, lefts, energies = zip(*cuts, strict=True)
        # Energies that differ only by rounding are one number.
        same = [next(other for other in energies if abs(other - energy) <= EQUAL) for energy in energies]
        scores = figures_apart(*(per_point(energy, counts.sum()) for energy in same))
        rows = tuple(
            (
                rule,
                self._counts(left, counts),
                self._counts(counts - left, counts),
                score,
                figure(self.gain(counts, energy)),
            )
            for rule, left, score, energy in zip(rules, lefts, scores, same, strict=True)
        )
        title += f" ({self._classes(counts)})" if 0 < (counts > 0).sum() <= MOST_WORKED else ""
        return Table(title, ("Cut", "Left", "Right", self.score_heading, "Gain"), rows, lit=(lit,), weight=1.6)

    def sides_table(self, counts: Array, cuts: Iterable[tuple[str, Array]], noun: str = "Cut") -> Table | None:
        """What some cuts' scores are worked out from, unless there are too many classes to list."""
        if (counts > 0).sum() > MOST_WORKED:
            return None
        rows = tuple((rule, self._counts(left, counts), self._counts(counts - left, counts)) for rule, left in cuts)
        return Table(f"Points on each side ({self._classes(counts)})", (noun, "Left", "Right"), rows, weight=1.6)

    def what_score(self, name: str, left: Array, right: Array) -> Question | None:
        both = left + right
        if not (left.any() and right.any() and (table := self.sides_table(both, [("Points", left)], ""))):
            return None
        energy = self.energy(left, right)
        slips = self.impurity(both), (self.impurity(left) + self.impurity(right)) / 2, self.gain(both, energy)
        numbers = (figure(round(each, 12)) for each in (per_point(energy, both.sum()), *slips))
        question = which_number(f"What is the {self.score_name} of {name}?", *numbers)
        return question and replace(question, givens=(table,))

    def _classes(self, parent: Array) -> str:
        present = [name for name, count in zip(self.classes, parent, strict=True) if count]
        return " : ".join(present) if 0 < len(present) <= MOST_WORKED else "Points"

    def _counts(self, counts: Array, parent: Array) -> str:
        present = counts[parent > 0]
        return " : ".join(map(str, present)) if 0 < len(present) <= MOST_WORKED else f"{counts.sum():,}"


def per_point(energy: float, points: int) -> float:
    return float(energy / points) if abs(energy) > EQUAL else 0.0
