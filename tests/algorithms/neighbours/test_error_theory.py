import numpy as np
import pytest

from algorithms import InputError, knn_limits
from algorithms.data.samples import Blobs, Moons, TwoGaussians
from algorithms.data.slice import Slice
from algorithms.narration.timeline import Timeline
from algorithms.narration.view import Subject
from algorithms.narration.views.bayes import BayesView
from algorithms.work import drain, recording

LIMITS = {
    1: (0.224800, 0),
    2: (0.112400, 0.224800),
    3: (0.191539, 0),
    4: (0.132185, 0.118708),
    5: (0.180185, 0),
    6: (0.140185, 0.080001),
    7: (0.174598, 0),
    8: (0.144486, 0.060223),
}


def view(sample, **settings):
    phases, notes = [], []
    data = sample.dataset()
    drain(recording(BayesView(**settings).steps(Subject(data, False, Slice.along(data), ())), phases, notes))
    return Timeline(phases), notes


def curve(chart, name):
    return next(mark.xy[:, 1] / 100 for mark in chart.marks if mark.name == name)


@pytest.mark.parametrize("k", LIMITS)
def test_limits_for_two_unit_gaussians(k):
    assert knn_limits("two-gaussians:distance=2", k) == pytest.approx((0.158655, *LIMITS[k]), abs=1e-5)


def test_the_bayes_error_of_ripleys_mixture():
    assert knn_limits("ripley", 1)[0] == pytest.approx(0.0893, abs=1e-4)


@pytest.mark.parametrize(
    ("sample", "k", "message"), [("moons", 1, "densities"), ("blobs", 1, "two classes"), ("xor", 0, "k must")]
)
def test_limits_are_refused_where_they_do_not_hold(sample, k, message):
    with pytest.raises(InputError, match=message):
        knn_limits(sample, k)


def test_measured_rates_approach_the_limits():
    errors, rejects = view(TwoGaussians(size=20_000), max_k=8)[0].frame(1).panels
    expected = np.array(list(LIMITS.values()))
    assert curve(errors, "limit") == pytest.approx(expected[:, 0], abs=1e-5)
    assert curve(errors, "fresh points") == pytest.approx(expected[:, 0], abs=0.015)
    assert any(
        np.allclose(mark.xy[:, 1] / 100, expected[:, 1], atol=0.02) for mark in rejects.marks if len(mark.xy) == 8
    )


def test_with_random_ties_an_even_k_is_no_better():
    errors = view(TwoGaussians(size=20_000), max_k=4, ties="random")[0].frame(2).panels[0]
    assert curve(errors, "limit") == pytest.approx([0.2248, 0.2248, 0.191539, 0.191539], abs=1e-5)
    assert curve(errors, "fresh points") == pytest.approx(curve(errors, "limit"), abs=0.015)


@pytest.mark.parametrize(("sample", "reason"), [(Moons(), "unknown"), (Blobs(), "two classes")])
def test_the_view_says_when_the_chain_does_not_apply(sample, reason):
    timeline, notes = view(sample)
    assert reason in notes[0]
    assert len(curve(timeline.frame(1).panels[0], "leave-one-out")) == 15
