"""Runs the stages that are named on standard input, so that numba compiles their loops into its cache."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .arrays import evenly
from .data.samples import Blobs
from .data.slice import Slice
from .errors import InputError
from .geometry import Grid
from .maps.edges import edges_of, unlike_round
from .maps.painting import ClassMap, ShareMap
from .model import fitting
from .registry import STAGES
from .stage import Stage
from .story import Story
from .work import drain


def variants(stage: Stage) -> Iterator[Stage]:
    """Each choice, each number that is off by default, and a few trees: what could take a path of its own."""
    yield stage
    for key, parameter in stage.parameters().items():
        numbers = [max(parameter.low, min(parameter.high, 2))] if parameter.off or key == "trees" else []
        for value in (*parameter.choices, *numbers):
            yield replace(stage, **{key: value})


def exercise(name: str, part: str) -> None:
    """The part is "maps" or "steps". They share little, so two processes can take one each."""
    if part == "steps":
        blank = np.zeros((2, 2), np.int8)
        unlike_round(blank, edges_of(blank, 2), 1)
    for features in (2, 12):
        data = Blobs(size=40, features=features).dataset()
        for stage in variants(STAGES[name]()):
            with suppress(InputError):  # some take few features
                model = drain(fitting(data, (stage,)))
                if part == "maps":
                    for kind in (ClassMap, ShareMap):
                        drain(kind(model.predictor, Slice.along(data)).paint(Grid.over((-3, 3, -3, 3), (9, 9))))
                    continue
                model.shares(data.points)
                timeline = Story(model).timeline(data.mean)
                for step in {*evenly(timeline.last + 1, 12).tolist(), *range(min(timeline.last, 12))}:
                    drain(timeline.full_frame(step))


if __name__ == "__main__":
    for line in sys.stdin:
        exercise(*line.split())
        print("done", flush=True)
