import re

import numpy as np
import pytest

from algorithms import AxisTree, InputError, rotation_between

from .reading import about, pair, percent


def members(scene):
    """Each tree's answers for the fresh points, and its error."""
    forest, fresh = scene.model.predictor, scene.data.held_out
    answers = np.array([forest.members(slice(at, at + 1)).codes(fresh.points) for at in range(scene.stage.trees)])
    return answers, (answers != fresh.labels).mean(axis=1)


def vectors(scene):
    return [np.array(text.split(), float) for text in (scene.view.x, scene.view.y)]


def mean_square_trace(scene):
    """That of uniform rotations, and that of the matrices from two vectors."""
    return re.search(r"mean square (\d); two vectors give \S+ and (\d+\.\d+)", scene.ending).groups()


@about("Rotation trees", "Turn, then cut")
def test_turning(scene):
    assert any(frame.turn for frame in scene.frames) and re.match(r"Split at [^≤≥]*(x.*y|y.*x)", scene.ending)
    yield f"needs {scene.using(AxisTree()).leaves} leaves"


@about("Rotation trees", "One angle for a tree")
def test_one_angle(scene):
    assert scene.stage.rotate == "tree" and "Leaves at each angle" in scene.frames[-1].panels[-1].title
    assert max(scene.having(seed=seed).leaves for seed in range(10)) > scene.using(AxisTree()).leaves
    yield f"gives {scene.leaves} leaves"


@about("Rotation trees", "The lucky angle")
def test_the_lucky_angle(scene):
    assert scene.stage.angle + scene.data.sample.angle == 90
    assert all(scene.having(angle=scene.stage.angle + off).leaves > 2 * scene.leaves for off in (-5, 5))
    yield from (f"by {scene.stage.angle:g}°", f"{scene.leaves} leaves are enough")
    yield f"is {percent(scene.error)}. Without turning it is {percent(scene.using(AxisTree()).error)}"


@about("Rotation trees", "Many angles")
def test_many_angles(scene):
    plain, vote = scene.panes
    assert plain.resampled(angle=0).error < vote.resampled(angle=0).error
    yield from (f"grow {vote.stage.trees} trees", f"from {percent(plain.error)} to {percent(vote.error)}", "Angle to 0")


@about("The rotation matrix", "From two vectors")
def test_two_vectors(scene):
    x, y = (each / np.linalg.norm(each) for each in vectors(scene))
    matrix = rotation_between(x, y)
    assert matrix @ x == pytest.approx(y) and matrix.T @ y == pytest.approx(x) and "M = Myᵀ·Mx" in scene.ending


@about("The rotation matrix", "Is it uniform?")
def test_uniform_in_the_plane(scene):
    uniform, ours = map(float, mean_square_trace(scene))
    assert scene.view.dimensions == 2 and ours == pytest.approx(uniform, abs=0.05)
    assert len(scene.frames) == 3 and "flat" in scene.frames[0].caption and "atan2" in scene.frames[1].caption


@about("The rotation matrix", "More dimensions")
def test_the_schedules(scene):
    rounds = [dict(scene.viewed(schedule=name).frames[1].counters)["Round"][5:] for name in ("sequential", "pairwise")]
    yield from (f"In {scene.view.dimensions} dimensions", "becomes 0", f"After {scene.view.dimensions - 1} such")
    yield from (f"takes {rounds[0]} rounds", f"and takes {rounds[1]}")


@about("The rotation matrix", "A hidden bias")
def test_the_bias(scene):
    uniform, ours = mean_square_trace(scene)
    assert float(mean_square_trace(scene.viewed(dimensions=3))[1]) > 1.5
    yield from (f"in {scene.view.dimensions} dimensions", f"should be {uniform}, and is {ours}", "Dimensions to 3")


@about("The rotation matrix", "Your turn")
def test_rotating_by_hand(scene):
    assert len(scene.answers_asked) == 3 and "s = −b/r" in scene.captions
    yield "X is {} and Y is {}".format(*map(pair, vectors(scene)))


@about("Annealed trees", "Only downhill")
def test_only_downhill(scene):
    assert scene.stage.start_temperature == 0
    share = re.search(r"(\S+%) of the exact best gain", scene.ending)[1]
    yield f"with {share} of the best"


@about("Annealed trees", "Sometimes uphill")
def test_sometimes_uphill(scene):
    cold = scene.having(start_temperature=0, end_temperature=0)
    starts = [re.search(r"starts on.*?E = \S+", each.captions)[0] for each in (scene, cold)]
    assert len(set(starts)) == 1 and "No line does better" in scene.ending
    others = [scene.having(seed=seed) for seed in range(6)]
    assert any("of the exact best gain" in each.ending for each in others)


@about("Annealed trees", "A whole tree")
def test_a_whole_annealed_tree(scene):
    assert scene.having(chains=1, moves=20).leaves > 3 * scene.leaves
    yield from (f"up to {scene.stage.chains} lines", f"with {scene.leaves} leaves", "Chains to 1 and Moves to 20")


@about("Annealed trees", "Against the exact best")
def test_against_the_exact_tree(scene):
    annealed, exact = scene.panes
    with pytest.raises(InputError):
        exact.resampled(features=3).leaves  # noqa: B018
    assert annealed.resampled(features=3).error < 0.1
    yield f"wrong on {percent(exact.error)} of fresh points, and the annealed tree on {percent(annealed.error)}"


@about("Annealed trees", "Your turn")
def test_annealing_by_hand(scene):
    moves = [frame.caption for frame in scene.frames if frame.caption.startswith("Move")]
    assert {"accepted" in move for move in moves if "rises" in move} == {True, False}
    assert all("accepted" in move for move in moves if "E falls" in move or "E stays" in move)
    yield f"only {len(moves)} moves"


@about("Ensembles", "One tree")
def test_one_tree(scene):
    assert scene.data.sample.noise == 0.1 and scene.training_error == 0
    yield from (f"wrong on {percent(scene.error)}", "Would 11 of")


@about("Ensembles", "The same tree again")
def test_identical_trees(scene):
    answers, errors = members(scene)
    assert (answers == answers[0]).all() and errors[0] == scene.error == scene.having(trees=50).error
    yield from (f"wrong on {percent(scene.error)}", f"All {scene.stage.trees} make")


@about("Ensembles", "Different points")
def test_bagging(scene):
    answers, errors = members(scene)
    disagreement = np.mean([one != other for at, one in enumerate(answers) for other in answers[:at]])
    assert scene.error < scene.using(AxisTree()).error <= errors.mean()
    yield from (f"{len(scene.data)} draws from the {len(scene.data)} points", f"disagree on {percent(disagreement)}")
    yield from (f"with {percent(errors.mean())} wrong on average", f"gets {percent(scene.error)} wrong")


@about("Ensembles", "Different searches")
def test_the_smallest_tree(scene):
    def better_than_the_smallest(each):
        errors = members(each)[1]
        return np.count_nonzero(errors < errors[np.argmin(each.model.predictor.leaves)])

    errors, better = members(scene)[1], better_than_the_smallest(scene)
    assert sum(better_than_the_smallest(scene.having(seed=seed)) == 0 for seed in range(8)) <= 2
    yield f"get {percent(errors.mean())} wrong on average, and their vote gets {percent(scene.error)} wrong"
    yield f"here {better} of the {scene.stage.trees} do better"


@about("Ensembles", "Different features")
def test_subspaces(scene):
    assert scene.stage.subspace is None and scene.having(subspace=4).cross_validated < scene.cross_validated / 2
    yield from (f"wines have {len(scene.data.features)}", f"all {scene.stage.trees} trees")
    yield from (f"gets {percent(scene.cross_validated)} wrong", "to 4")
