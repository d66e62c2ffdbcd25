import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, norm

from algorithms.data.samples import Blobs, Moons, Ripley, TwoGaussians, Xor, parse_sample
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.narration.frame import SHADES, Lines
from algorithms.narration.views.bayes import measuring
from algorithms.narration.views.bayes.view import BayesView
from algorithms.words import value_of
from algorithms.work import drain
from tests.algorithms.neighbours.test_error_theory import LIMITS
from tests.calculator import check

from .viewing import curve, frames, run

VIEW = BayesView(max_k=3)
G2 = TwoGaussians().dataset()
KNOWN = [each.dataset() for each in (TwoGaussians(), Ripley(), Xor(), Blobs(), Blobs(classes=5))]


def rule(data, query=None, plane=None):
    return frames(run(VIEW, data, query, plane)[0], "Bayes' rule")


def column(frame, name):
    table = frame.panels[-1]
    return np.array([value_of(row[table.header.index(name)]) for row in table.rows])


def densities(data, points):
    """Of the first two features, by scipy."""
    mixture = data.sample.densities
    each = [[multivariate_normal.pdf(points, at, mixture.deviation**2) for at in own] for own in mixture.centres]
    return np.mean(each, axis=1)


def test_the_rule_worked_at_one_query():
    _, products, posteriors, answer, error, mean = rule(G2, (0.5, 0.0))
    assert "A: 1/2 × 0.05167 = 0.025835. B: 1/2 × 0.14045 = 0.070225." in products.caption
    assert "P(A|x) = 0.025835 / 0.09606 = 0.2689" in posteriors.caption
    assert "that is B" in answer.caption and "min(0.2689, 0.7311) = 0.2689" in error.caption
    assert "0.1587, or 15.9%" in mean.caption
    assert [each.question.choices[each.question.answer] for each in (products, error)] == ["B", "0.2689"]
    assert (check(products.caption), check(posteriors.caption)) == (2, 3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(range(len(KNOWN))), st.tuples(st.floats(-2, 2), st.floats(-2, 2)))
def test_the_numbers_at_any_query_are_scipys_and_a_calculator_agrees(which, query):
    data = KNOWN[which]
    steps, expected = rule(data, query), densities(data, query)
    assert column(steps[2], "Density") == pytest.approx(expected, rel=2e-3)
    assert column(steps[2], "Product") == pytest.approx(expected / len(expected), rel=1e-3)
    assert column(steps[2], "Posterior") == pytest.approx(expected / expected.sum(), rel=1e-3)
    asked = steps[4].question
    assert value_of(asked.choices[asked.answer]) == pytest.approx(np.sort(expected)[:-1].sum() / expected.sum(), 1e-3)
    assert sum(check(step.caption) for step in steps) >= 4


def test_one_feature_has_a_density_of_one_dimension():
    steps = rule(TwoGaussians(features=1, noise=2).dataset(), (0.3,))
    assert column(steps[2], "Density") == pytest.approx(norm.pdf(0.3, [-1, 1], 2), rel=1e-3)


def test_equal_posteriors_and_a_far_query_are_told_as_they_are():
    level = rule(G2, (0.0, 1.0))
    assert "A and B are equal" in level[3].caption and level[1].question is None
    far = rule(G2, (0.5, 1e90))
    assert "almost 0" in far[1].caption and "P(A|x) = 0.2689" in far[2].caption
    narrow = rule(TwoGaussians(noise=0.05).dataset(), (0.9, 0.0))[2]
    assert column(narrow, "Posterior").tolist() == [0, 1] and check(narrow.caption) == 3


@pytest.mark.parametrize("data", KNOWN[:4], ids=lambda data: data.sample.name)
def test_without_a_query_it_takes_a_close_call_among_the_points(data):
    steps = rule(data)
    expected = densities(data, steps[1].query)
    assert 0.1 < 1 - expected.max() / expected.sum() < 0.4
    assert expected.sum() > np.quantile(densities(data, data.points).sum(axis=0), 0.1)


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (3, 0), (1, 2), None])
def test_contours_regions_and_shades_are_true_on_any_slice(axes):
    data, query = Ripley(features=4).dataset(), (0.1, 0.4, -0.2, 0.3)
    plane = Slice.along(data, axes, query) if axes else Slice.principal(data, False, query)
    steps, grid = rule(data, query, plane), Grid.over((-1, 1, -0.5, 1), (23, 19))
    lines = [mark for mark in steps[0].marks if isinstance(mark, Lines) and mark.of_class is not None]
    assert lines
    for line in lines:
        heights = densities(data, plane.lift(line.xy)[:, :2])[line.of_class]
        assert heights == pytest.approx(heights[0], rel=0.02)
    expected = densities(data, plane.lift(grid.points())[:, :2])
    assert (drain(steps[3].backdrop.classes.paint(grid)).ravel() == expected.argmax(axis=0)).all()
    errors = expected.min(axis=0) / expected.sum(axis=0)
    assert (drain(steps[4].backdrop.shades.paint(grid)).ravel() == (2 * errors * SHADES).astype(int)).all()
    assert column(steps[2], "Density") == pytest.approx(densities(data, query[:2]), rel=2e-3)


def test_a_plane_of_noise_has_no_contours_and_says_so():
    data = TwoGaussians(features=4).dataset()
    first = rule(data, None, Slice.along(data, (2, 3)))[0]
    assert "same all over" in first.caption and all(mark.of_class is None for mark in first.marks)


def test_the_chain_has_the_known_values():
    first, odd, even, guessing = frames(run(VIEW, G2)[0], "Bounds")
    assert "ε* = 0.1587 ≤ ε₁ = 0.2248 ≤ 2ε* = 0.3173" in first.caption
    assert "ε₅ = 0.1802 ≤ ε₃ = 0.1915 ≤ ε₁ = 0.2248" in odd.caption
    assert "ε*/2 = 0.07933 ≤ ε₂ = 0.1124 ≤ ε₄ = 0.1322 ≤ ε₆ = 0.1402" in even.caption
    assert "0.1124 + 0.2248 / 2 = 0.2248" in guessing.caption
    rows = even.panels[1].rows
    assert [row[0] for row in rows] == ["ε*/2", "ε₂", "ε₄", "ε₆", "ε*"]
    for row, k in zip(rows[1:], (2, 4, 6), strict=False):
        assert [value_of(row[at]) for at in (1, 2, 4)] == pytest.approx([*LIMITS[k], LIMITS[k - 1][0]], abs=6e-5)


def test_three_classes_get_the_cover_hart_bound_and_no_chain():
    timeline = run(VIEW, Blobs().dataset())[0]
    (bound,) = frames(timeline, "Bounds")
    assert "no chain" in bound.caption and "ε₂" not in bound.caption and check(bound.caption) == 3
    assert not any(mark.name == "endless data" for mark in timeline.frame(timeline.last).panels[0].marks)


@pytest.mark.parametrize("has_extra_class", [False, True])
def test_unknown_densities_get_measurements_only(has_extra_class):
    extra = replace(G2, labels=np.r_[2, G2.labels[1:]], classes=("A", "B", "C"))
    timeline, notes = run(VIEW, extra if has_extra_class else Moons().dataset())
    assert "unknown" in notes[0] and [title for _, title in timeline.stages] == ["Measured", "More data", "Best k"]
    last = timeline.frame(timeline.last)
    assert len(curve(last.panels[0], "leave-one-out")) == 3 and last.backdrop.truth is None


@pytest.mark.parametrize(
    "sample",
    [
        "two-gaussians:distance=0",
        "two-gaussians:distance=9",
        "two-gaussians:distance=100,noise=0.01",
        "two-gaussians:size=2,noise=100",
        "ripley:features=1",
        "xor:features=1",
        "blobs:classes=2,features=3",
        "blobs:classes=4",
        "blobs:classes=20,features=1",
    ],
)
def test_every_caption_is_true_as_printed_and_every_chart_can_be_drawn(sample, monkeypatch):
    monkeypatch.setattr(measuring, "FRESH_POINTS", 400)
    steps = frames(run(VIEW, parse_sample(sample).dataset())[0])
    assert sum(check(step.caption) for step in steps) >= 4
    assert not any(re.search(r"\bnan\b|∞", step.caption) for step in steps)
    for chart in (panel for step in steps for panel in step.panels if hasattr(panel, "extent")):
        left, right, bottom, top = chart.extent
        assert left < right and bottom < top and all(np.isfinite(mark.xy).all() for mark in chart.marks)


def test_measured_rates_approach_the_limits():
    timeline = run(BayesView(max_k=8), TwoGaussians(size=20_000).dataset())[0]
    (errors, rejects), expected = timeline.frame(timeline.last).panels, np.array(list(LIMITS.values()))
    assert curve(errors, "endless data") == pytest.approx(expected[:, 0], abs=1e-5)
    assert curve(errors, "fresh points") == pytest.approx(expected[:, 0], abs=0.015)
    assert rejects.marks[-1].xy[:, 1] / 100 == pytest.approx(expected[:, 1], abs=0.02)
    errors, rejects = frames(timeline, "More data")[0].panels
    ends = [curve(errors, "k = 1")[-1], curve(errors, "k = 8")[-1], curve(rejects, "k = 8")[-1]]
    assert ends == pytest.approx([LIMITS[1][0], *LIMITS[8]], abs=0.015)


def test_with_random_ties_an_even_k_is_no_better():
    timeline = run(BayesView(max_k=4, ties="random"), TwoGaussians(size=20_000).dataset())[0]
    errors = timeline.frame(timeline.last).panels[0]
    assert curve(errors, "endless data") == pytest.approx([0.2248, 0.2248, 0.191539, 0.191539], abs=1e-5)
    assert curve(errors, "fresh points") == pytest.approx(curve(errors, "endless data"), abs=0.015)


def test_moving_the_query_measures_nothing_again_and_keeps_the_maps(monkeypatch):
    data = Xor().dataset()
    before = run(VIEW, data, (0.0, 1.0))[0]
    monkeypatch.setattr(measuring, "rates", None)
    after = run(VIEW, data, (1.0, 0.5))[0]
    assert before.frame(1).caption != after.frame(1).caption
    assert all(before.frame(step).backdrop == after.frame(step).backdrop for step in range(before.last + 1))
