import re

import numpy as np

from algorithms import AxisTree

from .reading import about, percent


@about("Decision trees", "The best question")
def test_the_first_split(scene):
    assert scene.ending.startswith("Split at") and re.search(r"\(4 of A\).* 4/11 × 0 \+", scene.ending)
    yield "it is 0 for a single class"


@about("Decision trees", "Grow, then ask")
def test_growing(scene):
    assert scene.training_error == 0 and scene.frames[-1].portrait and "reaches leaf" in scene.ending
    yield f"this tree has {scene.leaves}"


@about("Decision trees", "A tree by hand")
def test_a_hand_tree(scene):
    assert scene.using("exact-oblique-tree").leaves == scene.leaves == 2
    yield f"at {scene.stage.splits.replace('<=', ' = ')}, and gets {scene.training_error * len(scene.data):.0f} points"


@about("Decision trees", "A staircase")
def test_the_staircase(scene):
    bands = scene.resampled(angle=0).leaves
    yield from (f"These {bands} bands", f"of {scene.leaves} leaves", f"wrong on {percent(scene.error)}", "Angle to 0")


@about("Decision trees", "Your turn")
def test_growing_by_hand(scene):
    assert "1 − (4/7)² − (3/7)²" in scene.captions and scene.leaves == 3
    yield from (f"these {len(scene.data)} points", "1 − p_A^2 − p_B^2")


@about("Overfitting and underfitting", "Overfitting")
def test_overfitting(scene):
    assert scene.training_error == 0 and scene.having(k=15).error < scene.error
    yield from (f"k = {scene.stage.k}", f"But {percent(scene.error)} of fresh")


@about("Overfitting and underfitting", "Underfitting")
def test_underfitting(scene):
    assert scene.stage.k > len(scene.data) / 2
    yield f"k = {scene.stage.k}, most of the {len(scene.data)} points"
    yield f"on {percent(scene.training_error)} of the training points and on {percent(scene.error)} of fresh"


@about("Overfitting and underfitting", "In between")
def test_the_sweep(scene):
    assert scene.having(k=1).training_error == 0
    assert f"10-fold cross-validation, the best is k = {scene.stage.k}:" in scene.ending
    yield from ("lowest at k = 1", f"lowest at k = {scene.stage.k}, where {percent(scene.error)} of fresh")


@about("Overfitting and underfitting", "Luck of the sample")
def test_stability(scene):
    summary = re.compile(r"from (\d+) fresh.* disagree on (\S+%)")
    (samples, rough), (_, smooth) = (summary.search(each.ending).groups() for each in (scene, scene.having(k=15)))
    assert float(smooth[:-1]) < float(rough[:-1]) / 2
    yield from (f"from {samples} other samples", f"k = {scene.stage.k} they disagree with ours on {rough}")
    yield from ("Set k to 15", f"falls to {smooth}")


@about("Overfitting and underfitting", "Pruning a tree")
def test_pruning(scene):
    full = scene.using(AxisTree())
    assert any("holds 1 point" in full.timeline.frame(step).caption for step in range(full.timeline.last))
    assert full.error > scene.error
    yield from (f"has {full.leaves} leaves", f"Only {scene.leaves} leaves")
    yield f"from {percent(full.error)} to {percent(scene.error)}"


@about("Overfitting and underfitting", "Your turn")
def test_depth(scene):
    deeper = [scene.having(max_depth=depth) for depth in range(1, 11)]
    errors = [each.error for each in deeper]
    assert (np.diff([each.training_error for each in deeper]) <= 0).all() and min(errors) < min(errors[0], errors[-1])
    assert scene.leaves == 2
    yield f"At {scene.stage.max_depth} there"
