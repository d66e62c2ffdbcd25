"""What the trees' tests share. The impurities are written from their definitions."""

import math
from collections import Counter

import numpy as np

import algorithms
from algorithms.narration.frame import Table
from algorithms.story import Story
from algorithms.work import drain

TREES = ["axis-tree", "rotation-tree", "annealed-tree", "exact-oblique-tree"]
SIX = [(1, 1), (2, 4), (3, 2), (4, 5), (5, 1), (6, 4)], "AABBAB"


def grown(points, labels, stage):
    return algorithms.fit(points, labels, stage).predictor.shown.growth


def sides_of(growth, node):
    return [growth.members(growth.tree.left[node] + side) for side in (0, 1)]


def impurity(name, labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    if name == "information-gain":
        return -sum(share * math.log2(share) for share in shares)
    return 1 - (max(shares) if "minority" in name else sum(share**2 for share in shares))


def energy(name, left, right):
    left, right = list(left), list(right)
    if name == "twoing":
        size = len(left) + len(right)
        contrast = sum(abs(left.count(each) / len(left) - right.count(each) / len(right)) for each in {*left, *right})
        return size * (impurity("gini", left + right) - len(left) * len(right) / size**2 / 2 * contrast**2)
    parts = [len(side) * impurity(name, side) for side in (left, right)]
    return max(parts) if name == "max-minority" else sum(parts)


def typed(counts, power, offset=0):
    """Whole numbers of some decimal unit, as if read from a file."""
    return np.vectorize(lambda count: float(f"{int(count) + offset}e{power}"))(counts)


def frames_of(points, labels, stage, query=None):
    timeline = Story(algorithms.fit(points, labels, *stage.split())).timeline(query)
    return [drain(timeline.full_frame(step)) for step in range(timeline.last + 1)]


def saying(frames, words):
    return [frame for frame in frames if words in frame.caption]


def mark(frame, name):
    (found,) = (each.xy for each in frame.marks if each.name == name)
    return found


def table(frame, title):
    (found,) = (panel for panel in frame.panels if isinstance(panel, Table) and panel.title.startswith(title))
    return found


def answer(frame):
    return frame.question.choices[frame.question.answer]
