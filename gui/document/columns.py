"""Choosing a dataset's features, and matching them with another's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.geometry import extent_around, inside
from algorithms.words import counted, listed


class Whole(NamedTuple):
    """The points and the query with every feature."""

    data: Dataset
    query: tuple[float, ...] | None


def only(data: Dataset, columns: Sequence[int]) -> Dataset:
    """A sample's first two features are a sample too. No others are."""
    return replace(
        data,
        points=data.points.take(columns, axis=1),
        features=tuple(data.features[column] for column in columns),
        sample=replace(data.sample, features=2) if data.sample and tuple(columns) == (0, 1) else None,
        test=None if data.test is None else only(data.test, columns),
    )


def in_order_of(data: Dataset, other: Dataset, what: str) -> Dataset:
    """The other's columns with the same names, if it has them all; or else its columns as they come."""
    names, theirs = data.features, other.features
    if len(set(names) & set(theirs)) == len(names) and names != theirs:
        return only(other, [theirs.index(name) for name in names])
    if len(theirs) != len(names):
        raise InputError(
            f"the {what} have {counted(len(theirs), 'feature')}, and the data has {len(names):,}: {listed(names)}"
        )
    return other


def query_among(data: Dataset, query: tuple[float, ...]) -> Sequence[float]:
    """The query, unless it is far from these points or has other features. Then it is their median."""
    features = len(data.features)
    if not len(data):
        return query if len(query) == features else data.mean.tolist()
    low, high, median = data.points.min(axis=0), data.points.max(axis=0), np.median(data.points, axis=0)
    if features == 2:
        is_near = len(query) == 2 and inside(np.array(query), extent_around(data.points))
        return query if is_near else [float(f"{value:.12g}") for value in median]
    if len(query) == features and np.array_equal(np.clip(query, low, high), query):
        return query
    digits = 3 - np.floor(np.log10(np.where(high > low, high - low, 1e-300))).astype(int)
    return list(map(round, median.tolist(), digits.tolist()))
