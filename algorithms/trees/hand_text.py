"""The text of a tree drawn by hand, such as `x<=2.5;L:y<=1;LR:x+0.5*y<=3`.

Each split is the way to its node, in Ls and Rs from the root, and the test that sends a point left. A feature is
given by its name, by the start of its name, or by its number from #1. In a name, `_` stands for spaces and signs.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_COORDINATE
from ..errors import InputError
from ..words import listed

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
TERM = re.compile(rf"([-+]?)(?:({NUMBER})\*?)?([^\W\d]\w*|#\d{{1,9}})")
TEST = re.compile(rf"(.+)<=([-+]?{NUMBER})")
MOST_SPLITS = 500


class Test(NamedTuple):
    """A sum of weights times features is at most a threshold. The numbers stay as they were typed."""

    weights: tuple[str, ...]
    features: tuple[str, ...]
    threshold: str

    def __str__(self) -> str:
        terms = (
            weight.removesuffix("1") + feature if weight in ("1", "-1") else f"{weight}*{feature}"
            for weight, feature in zip(self.weights, self.features, strict=True)
        )
        return f"{'+'.join(terms).replace('+-', '-')}<={self.threshold}"


def read_test(text: str) -> Test:
    # A space inside a name becomes _, and any other goes.
    plain = re.sub(r"\s", "", re.sub(r"([^\W\d]\w*)\s+(?=\w)", r"\1_", text)).replace("≤", "<=").replace("−", "-")
    whole = TEST.fullmatch(plain)
    terms = list(TERM.finditer(whole[1])) if whole else []
    if not whole or "".join(term[0] for term in terms) != whole[1] or not all(term[1] for term in terms[1:]):
        raise InputError(f"write a split like x<=2.5 or x+0.5*y<=3; got {text!r:.40}")
    weights = tuple(term[1].strip("+") + (term[2] or "1") for term in terms)
    if any(abs(float(number)) > MAX_COORDINATE for number in (*weights, whole[2])):
        raise InputError(f"the numbers in a split must be within ±{MAX_COORDINATE:g}; got {text!r:.40}")
    if not any(map(float, weights)):
        raise InputError(f"a split needs a weight that is not zero; got {text!r:.40}")
    return Test(weights, tuple(term[3] for term in terms), whole[2].removeprefix("+"))


def read_splits(text: str) -> dict[str, Test]:
    """By the way to each node. The root's is empty."""
    splits: dict[str, Test] = {}
    for item in filter(str.strip, text.split(";")):
        way, _, test = item.rpartition(":")
        if (way := way.strip().upper()).strip("LR"):
            raise InputError(f"the way to a node is made of L and R, as in LR:x<=3; got {way!r:.40}")
        if way in splits:
            raise InputError(f"{node_name(way)} is split twice; put L: or R: before a child's split")
        splits[way] = read_test(test)
    if len(splits) > MOST_SPLITS:
        raise InputError(f"there are {len(splits):,} splits; the limit is {MOST_SPLITS}")
    for way in splits:
        if way[:-1] not in splits:
            raise InputError(f"there is no {node_name(way)} until {node_name(way[:-1])} is split")
    return splits


def write_splits(splits: dict[str, Test]) -> str:
    return ";".join(f"{way}:{test}" if way else str(test) for way, test in splits.items())


def node_name(way: str) -> str:
    return f"node {way:.40}" if way else "the root"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name).strip("_")


def _matches(word: str, names: Sequence[str]) -> list[int]:
    if word.startswith("#"):
        return [at for at in range(len(names)) if at + 1 == int(word[1:])]
    own, plain = _plain(word).casefold(), [_plain(name).casefold() for name in names]
    return (
        [at for at, name in enumerate(names) if name == word]
        or [at for at, name in enumerate(plain) if name == own]
        or [at for at, name in enumerate(plain) if name.startswith(own)]
    )


def feature_called(word: str, names: Sequence[str]) -> int:
    matches = _matches(word, names)
    if not matches:
        raise InputError(f"hand-tree: there is no feature {word!r:.40}; the features are {listed(names)}")
    if len(matches) > 1:
        numbered = listed(f"{names[at]} (#{at + 1})" for at in matches)
        raise InputError(f"hand-tree: {word!r:.40} fits {numbered}; write more of the name, or its number")
    return matches[0]


def weights_of(test: Test, names: Sequence[str]) -> Array:
    """One for each feature."""
    weights = np.zeros(len(names))
    for weight, word in zip(test.weights, test.features, strict=True):
        weights[feature_called(word, names)] += float(weight)
    return weights


def word_for(feature: int, names: Sequence[str]) -> str:
    word = _plain(names[feature])
    return word if re.fullmatch(r"[^\W\d]\w*", word) and _matches(word, names) == [feature] else f"#{feature + 1}"
