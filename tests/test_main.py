import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from main import main

ROOT = Path(__file__).parents[1]
EXAMPLES = (ROOT / "docs" / "command-line-and-library.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("x,y,label\n-1,0,A\n2,0,B\n2,1,B\n")
    Path("test.csv").write_text("label,x,y\nB,2,2\nB,-1,1\nA,50,0\nC,2,0\n")


@pytest.fixture
def run(capsys):
    def run(command):
        assert main(shlex.split(command)) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if printed else None

    return run


def test_run_reports_queries_and_the_test_file(run):
    report = run("run points.csv -a knn:k=2,reject_distance=9 --query -1e-3 0 --query 2 0 --query 99 0 --test test.csv")
    assert report.pop("test") == {"points": 4, "errors": 1, "rejected": 2}
    assert report == {
        "points": 3,
        "classes": {"A": 1, "B": 2},
        "notes": ["The test points have classes that the training points lack: C."],
        "queries": [
            {"x": -0.001, "y": 0, "label": None, "rejected": "tie", "neighbours": [0, 1], "distances_computed": 3},
            {"x": 2, "y": 0, "label": "B", "neighbours": [1, 2], "distances_computed": 3},
            {"x": 99, "y": 0, "label": None, "rejected": "too far", "neighbours": [1, 2], "distances_computed": 3},
        ],
    }


def test_keys_that_do_not_apply_are_left_out(run):
    assert run("run points.csv -a condense-hart -a axis-tree --query 0 0") == {
        "points": 3,
        "classes": {"A": 1, "B": 2},
        "kept": [0, 1],
        "leaves": 2,
        "depth": 1,
        "notes": [],
        "queries": [{"x": 0, "y": 0, "label": "A"}],
    }


def test_an_exported_document_gives_the_same_answers_and_picture(run):
    source = "--sample ripley:size=60 -a condense-bayes -a approximate --query 0 0.5 --standardise"
    run(f"export {source} --step 7 -o work.boundarylab")
    assert run("run work.boundarylab") == run(f"run {source}")
    run(f"export {source} --step 7 -o direct.svg")
    run("export work.boundarylab -o saved.svg")
    assert Path("saved.svg").read_bytes() == Path("direct.svg").read_bytes()


def test_kept_points_and_ranges_of_steps(run):
    run("export points.csv -a condense-hart -o kept.csv")
    assert Path("kept.csv").read_text() == "x,y,label\n-1.0,0.0,A\n2.0,0.0,B\n"
    for steps, pages in (("--steps 1:3", 3), ("--steps :", 7), ("--key-steps", 5), ("--step -1", 1)):
        run(f"export points.csv -a knn:k=3 --query 0 0 {steps} -o steps.pdf")
        assert len(PdfReader("steps.pdf").pages) == pages


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run", "FILE or --sample"),
        ("run missing.csv", "missing.csv: No such file"),
        ("run .", "Is a directory"),
        ("run points.csv -a forest", "unknown stage 'forest'"),
        ("run points.csv -a knn:k=-1", "k must be"),
        ("run points.csv --query nan 0", "finite"),
        ("run points.csv --query 1", "expected 2 arguments"),
        ("run points.csv --label kind", "points.csv: there is no column 'kind'"),
        ("run --sample clouds", "penguins"),
        ("run --sample moons:size=999999", "200,000"),
        ("export points.csv -o figure.bmp", ".png"),
        ("export points.csv -o no/where.png", "cannot write no/where.png"),
        ("export points.csv -o figure.png --step 99", "from 0 to 1"),
        ("export points.csv -o figure.png --steps 1:0", "ends before it starts"),
        ("export points.csv -o figure.png --dpi 0", "dpi must be"),
        ("export points.csv -o points.csv", "is the input"),
        ("rnu", "no such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(capsys, command, cause):
    with pytest.raises(SystemExit) as exit:
        main(command.split())
    printed = capsys.readouterr()
    assert (exit.value.code, printed.out, len(printed.err.splitlines())) == (2, "", 1) and cause in printed.err
    assert sorted(path.name for path in Path().iterdir()) == ["points.csv", "test.csv"]


def test_a_file_past_the_size_limit_is_refused(capsys):
    with Path("large.csv").open("wb") as file:
        file.truncate(51 * 2**20)
    with pytest.raises(SystemExit):
        main(["run", "large.csv"])
    assert "50 MB" in capsys.readouterr().err


def python(code):
    bare = {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run([sys.executable, "-c", code], env=bare, cwd=ROOT, capture_output=True, text=True)


def test_commands_load_no_qt_and_the_window_no_matplotlib():
    assert (
        python(
            "import main, sys; main.main(['run', '--sample', 'iris']); assert 'PySide6' not in sys.modules"
        ).returncode
        == 0
    )
    assert (
        python(
            "import gui.desktop.window.main_window, sys; assert not {'matplotlib', 'scipy'} & set(sys.modules)"
        ).returncode
        == 0
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_or_library_is_named():
    assert "DISPLAY is not set" in python("import main; main.main([])").stderr
    lacking = python(
        "import ctypes, os, main\n"
        "def load(_): raise OSError('libxcb-icccm.so.4: cannot open shared object file')\n"
        "ctypes.CDLL, os.environ['DISPLAY'] = load, ':0'\n"
        "main.main([])"
    )
    assert lacking.returncode == 2 and "libxcb-icccm.so.4, which is not installed" in lacking.stderr


def test_the_manuals_commands(run):
    examples = re.findall(r"^\$ boundarylab (.*)\n((?:[{ ].*\n)*)", EXAMPLES, re.MULTILINE)
    assert len(examples) > 5
    for command, printed in examples:
        assert run(command) == (json.loads(printed) if printed else None)


def test_the_manuals_python():
    source = EXAMPLES.replace("from boundarylab import", "import").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, "manual", None, 0))
    assert result.attempted > 8 and not result.failed
