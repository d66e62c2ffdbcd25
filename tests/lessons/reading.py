"""Holds a bundled scene's text against the real computation.

A test yields phrases with the numbers that it has worked out. Each must be in the text, and together they must
account for every number there.
"""

import re
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

import resources
from algorithms.evaluation.cross_validation import cross_validation
from algorithms.model import fitting
from algorithms.work import drain
from gui.document import storage
from gui.document.formulas import as_plain
from gui.document.lessons import stops
from gui.document.outcome import work_out

NAMES_WITH_DIGITS = ("1-NN", "2-NN", "Rule 1", "Rule 2", "axis 0")


@cache
def bundled():
    lessons = (storage.load(path.read_bytes())[0].lesson for path in resources.lessons())
    return {lesson.title: lesson for lesson in lessons}


def percent(share):
    return f"{100 * share:.1f}%"


def pair(point):
    return "({:g}, {:g})".format(*point).replace("-", "−")


class Shown:
    """A scene, or what a reader gets by changing its settings."""

    def __init__(self, scene, document=None):
        self.scene, self.document = scene, document or scene.document
        self.data, self.query, self.stage = self.document.data, self.document.query, self.document.pipeline[-1]

    def having(self, **settings):
        """Of the last stage."""
        return self.using(*self.document.pipeline[:-1], replace(self.stage, **settings))

    def using(self, *stages):
        return Shown(self.scene, self.document.with_pipeline(stages))

    def resampled(self, **settings):
        return Shown(self.scene, self.document.resampled(replace(self.data.sample, **settings)))

    def viewed(self, **settings):
        views = self.document.views | {self.view.name: replace(self.view, **settings)}
        return Shown(self.scene, replace(self.document, views=views))

    def changed(self, **fields):
        return Shown(self.scene, replace(self.document, **fields))

    @property
    def view(self):
        return self.document.views[self.document.mode]

    @property
    def panes(self):
        return [self.changed(active=place) for place in range(len(self.document.pipelines))]

    @cached_property
    def model(self):
        return drain(fitting(self.data, self.document.pipeline, self.document.standardise))

    @property
    def kept(self):
        return len(self.model.kept)

    @property
    def leaves(self):
        return self.model.summary["leaves"]

    @property
    def answer(self):
        return self.model.predict(self.query)[0]

    @property
    def measured(self):
        """How many distances the query takes."""
        return int(self.model.answers(self.query).distances_computed[0])

    @property
    def distances(self):
        return np.linalg.norm(self.data.points - self.query, axis=1)

    @cached_property
    def fresh_answers(self):
        return self.model.codes(self.data.held_out.points)

    @property
    def error(self):
        return np.mean((self.fresh_answers != self.data.held_out.labels) & (self.fresh_answers >= 0))

    @property
    def rejected(self):
        return np.mean(self.fresh_answers < 0)

    @property
    def training_error(self):
        return np.mean(self.model.codes(self.data.points) != self.data.labels)

    @property
    def cross_validated(self):
        document = self.document
        return drain(cross_validation(self.data, document.pipeline, document.standardise)).score.error_rate

    def regions(self, size=200):
        return self.model.decision_map(self.scene.viewpoint.extent, (size, size))

    @cached_property
    def timeline(self):
        return drain(work_out(self.document)).run.timeline

    @cached_property
    def frames(self):
        """Those that the scene goes through."""
        return [drain(self.timeline.full_frame(step)) for step in stops(self.scene, self.timeline)]

    @property
    def captions(self):
        return " ".join(frame.caption for frame in self.frames)

    @property
    def ending(self):
        return self.frames[-1].caption

    @property
    def answers_asked(self):
        return [frame.question.choices[frame.question.answer] for frame in self.frames[1:] if frame.question]


def _whole(phrase):
    """It does not match a part of a longer number."""
    return re.compile(rf"(?<![\d.]){re.escape(phrase)}(?![.,]?\d)")


def about(lesson, title):
    def as_test(claims):
        def test():
            (scene,) = (each for each in bundled()[lesson].scenes if each.title == title)
            text = left = as_plain(scene.text)
            phrases = list(claims(Shown(scene)) or ())
            untrue = [phrase for phrase in phrases if not _whole(phrase).search(text)]
            assert not untrue, f"the text should say {untrue}"
            for phrase in (*phrases, *NAMES_WITH_DIGITS):
                left = _whole(phrase).sub("…", left)
            assert not re.search(r"\d", left), f"a number is not tested: {left}"

        test.scene = lesson, title
        return test

    return as_test
