"""Nested groups of points, built without looking at labels."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...compiled import compiled, compiled_step
from ...work import Progress, Work

POINTS_AT_ONCE = 20_000


class Hierarchy(NamedTuple):
    """Nodes are numbered level by level. Each owns a run of `order`, and its children are consecutive."""

    order: Array
    start: Array
    size: Array
    parent: Array
    first_child: Array
    child_count: Array

    def members(self, node: int) -> Array:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])


Splitter = Callable[[Hierarchy, int, int, int], int]
"""Given a tree, a range of its nodes and how many nodes there are, splits them and says how many there are then."""


def build(count: int, split: Splitter) -> Work[Hierarchy]:
    tree = Hierarchy(np.arange(count), *np.zeros((5, 2 * count + 1), np.int64))
    tree.size[0], tree.parent[0] = count, -1
    done, made = 0, 1
    while done < made:
        yield Progress(1 - np.log(tree.size[done]) / np.log(count + 1))
        after = min(made, done + 1 + POINTS_AT_ONCE // int(tree.size[done]))
        done, made = after, split(tree, done, after, made)
    return Hierarchy(tree.order, *(column[:made].copy() for column in tree[1:]))


@compiled
def members_of(tree: Hierarchy, node: int) -> Array:
    return tree.order[tree.start[node] : tree.start[node] + tree.size[node]]


@compiled
def add_children(tree: Hierarchy, node: int, parts: Array, made: int) -> int:
    """Gives a node a child for each of the parts, 0 to 2, that its members are in. Returns the new number of nodes."""
    members, at = members_of(tree, node).copy(), tree.start[node]
    tree.first_child[node] = made
    for part in range(3):
        tree.start[made] = at
        for place in range(len(members)):
            if parts[place] == part:
                tree.order[at] = members[place]
                at += 1
        if at > tree.start[made]:
            tree.size[made], tree.parent[made] = at - tree.start[made], node
            made += 1
    tree.child_count[node] = made - tree.first_child[node]
    return made


@compiled_step
def widest_feature(points: Array, members: Array) -> int:
    widest, width = 0, -1.0
    for feature in range(points.shape[1]):
        low, high = np.inf, -np.inf
        for member in members:
            low, high = min(low, points[member, feature]), max(high, points[member, feature])
        if high - low > width:
            widest, width = feature, high - low
    return widest


@compiled
def sorted_along(points: Array, members: Array, feature: int) -> Array:
    """Places in `members` by one feature, and then in their own order."""
    values = np.empty(len(members))
    for place in range(len(members)):
        values[place] = points[members[place], feature]
    return np.argsort(values, kind="mergesort")


@compiled
def equal_parts(points: Array, members: Array, feature: int, count: int) -> Array:
    """By rank along a feature, so that even copies of one point come apart."""
    parts = np.empty(len(members), np.int64)
    for rank, place in enumerate(sorted_along(points, members, feature)):
        parts[place] = rank * count // len(members)
    return parts
