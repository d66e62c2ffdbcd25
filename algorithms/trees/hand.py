"""A tree whose splits the user chooses. A node is named by the way to it: "" is the root, and "LR" left, right."""

from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..data.dataset import Dataset, as_points
from ..data.slice import Slice
from ..errors import InputError
from ..parameters import text_field
from ..stage import Predictor, Training
from ..work import Progress, Work, drain
from .forest import FittedTrees, Grown, TreeClassifier, centred
from .growing import Share, leading, seedling, split_by_line
from .hand_text import Test, read_splits, read_test, weights_of, word_for, write_splits

DRAWN_DIGITS = 4
"""A drawn line is kept to so many digits of the points' extent."""


@dataclass(frozen=True, kw_only=True)
class HandTree(TreeClassifier):
    """You choose the splits. Each is compared with the best axis-parallel and the best oblique split."""

    name = "hand-tree"
    title = "Tree by hand"
    splits: str = text_field(
        "Splits",
        "The whole tree as text, such as x<=2.5;L:y<=1;LR:x+0.5*y<=3. A point that passes a test goes left. "
        "LR is the node that you reach by going left and then right.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            object.__setattr__(self, "splits", write_splits(self.tests))
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    @property
    def tests(self) -> dict[str, Test]:
        """By node. The one that was set last comes last."""
        return read_splits(self.splits)

    @property
    def nodes(self) -> list[str]:
        """Level by level, which is how they are numbered."""
        tests, ways = self.tests, [""]
        for way in ways:
            ways += (way + "L", way + "R") if way in tests else ()
        return ways

    def with_split(self, node: str, test: str) -> "HandTree":
        """Splits a leaf, or changes a node's test and keeps the splits under it."""
        others = {way: each for way, each in self.tests.items() if way != node}
        return replace(self, splits=write_splits(others | {node: read_test(test)}))

    def without_split(self, node: str) -> "HandTree":
        """Makes a node a leaf again."""
        kept = {way: test for way, test in self.tests.items() if not way.startswith(node)}
        return replace(self, splits=write_splits(kept))

    def leaf_at(self, data: Dataset, point: ArrayLike) -> str:
        """The leaf that holds a point. Its ancestors are the starts of its name."""
        if not len(data):
            return ""
        fitted = drain(self._fitted(Training.of(data, measures_distance=False)))
        return fitted.shown.share.searches[int(fitted.leaves_at(as_points(point, "point", len(data.features)))[0, 0])]

    @staticmethod
    def test_through(
        data: Dataset, plane: Slice, one: ArrayLike, other: ArrayLike, left: ArrayLike | None = None
    ) -> str:
        """The test whose line passes through two places on a plane. A third place may say which side is the left."""
        ends = np.array([one, other], float)
        across, up = ends[1] - ends[0]
        normal = np.array([up, -across]) @ np.array(plane.projection)
        if not normal.any():
            raise InputError("a split needs two different places, on a line that crosses the features' axes")
        middle = plane.lift(ends.mean(axis=0))
        spans = np.ptp(np.vstack([data.points, plane.lift(ends)]), axis=0)
        spans[spans == 0] = 1
        first = leading(normal, spans)
        weights = np.array([float(f"{weight:.{DRAWN_DIGITS}g}") for weight in normal / normal[first]])
        weights[np.abs(weights) * spans < 10.0 ** (1 - DRAWN_DIGITS) * spans[first]] = 0
        if left is not None and weights @ (plane.lift(np.array(left, float)) - middle) > 0:
            weights = -weights
        threshold = round(float(weights @ middle), DRAWN_DIGITS - 1 - floor(log10(spans[first]))) + 0.0
        used = sorted(np.flatnonzero(weights).tolist(), key=lambda feature: feature != first)
        words = tuple(word_for(feature, data.features) for feature in used)
        return str(Test(tuple(f"{weight:g}" for weight in weights[used]), words, f"{threshold:.15g}"))

    def fit(self, training: Training) -> Work[Predictor]:
        return self._fitted(training)

    def _fitted(self, training: Training) -> Work[FittedTrees]:
        training, tests, (count, features) = centred(training), self.tests, training.points.shape
        growth = seedling(training, np.arange(count)[None].copy(), np.zeros((len(tests), features)), len(tests))
        ways = self.nodes
        for node, way in enumerate(ways):
            if way in tests:
                yield Progress(node / len(growth.parent))
                split_by_line(growth, training.points, node, *_measured(tests[way], training))
        grown = Grown(Share(0, np.arange(count), np.arange(features), dict(enumerate(ways))), growth.trimmed())
        return FittedTrees(self, training, grown, [(grown.tree, grown.size)])


def _measured(test: Test, training: Training) -> tuple[Array, float]:
    """A test as w·x ≤ t in the training's units."""
    units, weights, threshold = training.units, weights_of(test, training.data.features), float(test.threshold)
    if np.count_nonzero(weights) == 1 and weights.sum() == 1:
        return weights, units.measure(threshold * weights[None])[0, weights.argmax()]
    # The threshold allows for rounding, so that a point on the line on paper goes left.
    size = abs(threshold) + np.abs(weights) @ np.abs(training.given).max(axis=0)
    return weights / units.factor, threshold - weights / units.factor @ units.centre + 1e-14 * size
