"""Runs a view as the window does."""

from algorithms.data.slice import Slice
from algorithms.narration.timeline import Timeline
from algorithms.narration.view import Subject
from algorithms.work import drain, recording


def run(view, data, query=None, plane=None):
    """The timeline and the notes."""
    phases, notes = [], []
    subject = Subject(data, False, plane or Slice.along(data, through=query), (), query)
    drain(recording(view.steps(subject), phases, notes))
    return Timeline(phases), notes


def frames(timeline, stage=None):
    steps = [step for step in range(timeline.last + 1) if stage in (None, timeline.stage_at(step))]
    return [drain(timeline.full_frame(step)) for step in steps]


def curve(chart, name):
    """Percentages as shares."""
    return next(mark.xy[:, 1] / 100 for mark in chart.marks if mark.name == name)
