import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import algorithms
from algorithms.data.dataset import Dataset
from algorithms.data.slice import Slice
from algorithms.geometry import Grid
from algorithms.maps import painting
from algorithms.maps.knn_map import KnnPainter
from algorithms.maps.painting import ClassMap
from algorithms.model import fitting
from algorithms.pipeline import as_pipeline
from algorithms.work import Progress, aside, drain, in_parts, in_turn
from tests.oracles import cloud

ROOT = Path(__file__).parents[2]
MEASURE = "from algorithms.data.units import *; print(units_for(np.ones((1, 1)), shared=True).factor[0])"


def python(code, cwd=ROOT, **environment):
    run = subprocess.run([sys.executable, "-c", code], cwd=cwd, env=os.environ | environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    return run.stdout.decode().strip()


def test_a_change_to_a_helper_in_another_file_is_not_hidden_by_the_cache(tmp_path):
    shutil.copytree(ROOT / "algorithms", tmp_path / "algorithms")
    caller = "from .compiled import compiled\nfrom .helper import answer\n@compiled\ndef ask(): return answer()"
    (tmp_path / "algorithms" / "caller.py").write_text(caller)
    for answer in ("1", "22"):
        helper = f"from .compiled import compiled_step\n@compiled_step\ndef answer(): return {answer}"
        (tmp_path / "algorithms" / "helper.py").write_text(helper)
        code = "from algorithms.caller import ask; print(ask())"
        assert python(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache")) == answer
    assert not list((tmp_path / "algorithms").rglob("*.nbi"))


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert python(MEASURE, NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")) == "100000.0"


def test_the_same_loops_run_uncompiled_for_a_debugger():
    code = """
import algorithms, warnings
warnings.simplefilter("ignore")
for stage in algorithms.STAGES:
    model = algorithms.fit([(0, 1 / 3), (1, 0), (0, 1), (5, 5), (6, 5), (5, 6)] * 3, "AAABBB" * 3, stage)
    picture = model.decision_map((0, 6, 0, 6), (12, 12))
    print([picture[0, 0], picture[-1, -1]] == model.codes([(0.25, 0.25), (5.75, 5.75)]).tolist())
"""
    assert set(python(code, NUMBA_DISABLE_JIT="1").split()) == {"True"}


def test_the_default_method_compiles_nothing_itself_and_draws_the_same_map_while_its_painter_is_prepared(tmp_path):
    code = """
import algorithms, time
from numba.core.event import install_recorder
from algorithms.maps.painting import COMPILING
from algorithms.preparation import Preparation
from algorithms.work import drain
preparation, later = Preparation(), Preparation()
preparation.begin()
assert COMPILING and not preparation.is_ready(["knn"])
drain(preparation.of(["knn"]))
with install_recorder("numba:compile") as compilations:
    model = algorithms.fit([(0, 0), (1, 1)], "AB", "knn:k=1", standardise=True)
    early = model.decision_map((0, 1, 0, 1), (9, 9))
    while COMPILING:
        time.sleep(0.05)
    preparation.close()
    assert (early == model.decision_map((0, 1, 0, 1), (9, 9))).all()
later.begin()
print(len(compilations.buffer), later.is_ready(["knn"]), later.is_ready(["condense-bayes"]))
"""
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)) == "0 True False"


@pytest.mark.parametrize("stage", ["knn", "approximate:epsilon=0"])
def test_asking_about_pixels_stops_once_the_painter_is_compiled(stage, monkeypatch):
    model, grid, asked = algorithms.fit(*cloud(0, 300), stage), Grid.over((-3, 3, -3, 3), (2000, 2000)), []
    regions, codes = ClassMap(model.predictor, Slice.along(model.data)), model.predictor.codes
    expected = drain(regions.paint(grid))

    def ask(queries):
        compiling.clear()
        asked.append(len(queries))
        return codes(queries)

    monkeypatch.setattr(painting, "COMPILING", compiling := {KnnPainter})
    monkeypatch.setattr(model.predictor, "codes", ask)
    assert np.array_equal(drain(regions.paint(grid)), expected)
    assert 0 < sum(asked) < expected.size


@pytest.mark.parametrize("spread", [in_parts, in_turn])
@pytest.mark.parametrize(("count", "least"), [(0, 1), (1, 5), (1000, 1), (1000, 7)])
def test_every_part_is_done_once(spread, count, least):
    done = np.zeros(count, int)
    drain(spread(lambda part: np.add(done[part], 1, out=done[part]), count, least))
    assert (done == 1).all()


def test_a_failure_on_another_thread_reaches_the_caller():
    for work in (in_parts(lambda part: 1 / (500 not in range(1000)[part]), 1000), aside(lambda: 1 / 0)):
        with pytest.raises(ZeroDivisionError):
            drain(work)


@pytest.mark.parametrize(
    "stage", [name for name in algorithms.STAGES if name not in ("knn", "hand-tree", "exact-oblique-tree")]
)
def test_large_work_gives_a_chance_to_cancel(stage):
    points, labels = cloud(0, 50_000, grid=1)
    work = fitting(Dataset(points.clip(-2, 2), labels, ("A", "B")), as_pipeline([stage]))
    assert isinstance(next(work), Progress)
    work.close()


def test_sizes_that_cannot_fit_are_refused_with_what_to_lower():
    model = algorithms.fit(*cloud(0, 1000), "knn:k=1000")
    with pytest.raises(algorithms.InputError, match=r"GB.*lower k"):
        model.neighbours(np.zeros((200_000, 2)))
    with pytest.raises(algorithms.InputError, match="fewer points or features"):
        algorithms.data.samples.parse_sample("moons:size=200000,features=101").dataset()
