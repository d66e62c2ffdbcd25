import doctest
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from algorithms.tables.options import TableOptions
from algorithms.work import drain
from gui import commands, export_command
from gui.document.model import Document
from gui.document.outcome import work_out
from gui.document.sources import open_file, sample_data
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
    assert [query.pop("point") for query in report["queries"]] == [[-0.001, 0], [2, 0], [99, 0]]
    assert (report.pop("features"), report.pop("label")) == (["x", "y"], "label")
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
        "features": ["x", "y"],
        "label": "label",
        "queries": [{"x": 0, "y": 0, "point": [0, 0], "label": "A"}],
    }


WIDE = "id,length,width,mass,kind\n1,0,0,0,cat\n2,1,1,9,dog\n3,0,1,1,cat\n4,2,2,8,dog\n"


@pytest.mark.parametrize(
    ("arguments", "features", "label"),
    [
        ("wide.csv --query 1 1 0", ["length", "width", "mass"], "cat"),
        ("--query 1 1 0 wide.csv", ["length", "width", "mass"], "cat"),
        ("--query 1 1 wide.csv --x length --y width", ["length", "width"], "dog"),
        ("wide.csv --features mass,2 --query 8 0", ["mass", "length"], "dog"),
        ("wide.csv --features MASS --query -1", ["mass"], "cat"),
        ("wide.boundarylab --features mass,1 --query 8 0", ["mass", "length"], "dog"),
        ("wide.boundarylab --y width", ["length", "width"], "dog"),
        ("--sample iris-all --x 3 --y 4 --query 1.4 0.2", ["petal length (cm)", "petal width (cm)"], "setosa"),
        ("--sample moons:features=4,noise=0 --features 2,1 --query 1 0", ["x2", "x1"], "A"),
    ],
)
def test_the_features_are_all_the_measurements_or_the_chosen_ones(run, arguments, features, label):
    Path("wide.csv").write_text(WIDE)
    run("export wide.csv --query 1 1 0 -o wide.boundarylab")
    report = run(f"run -a knn:k=1 {arguments}")
    (query,) = report["queries"]
    assert (report["features"], query["label"], len(query["point"])) == (features, label, len(features))
    assert ("x" in query) == (len(features) == 2)


def test_x_and_y_come_before_z_for_a_query_of_two_numbers(run):
    Path("xyz.csv").write_text("x,y,z,label\n0,0,0,A\n1,1,9,B\n")
    assert run("run xyz.csv -a knn:k=1 --query 1 1 0")["queries"][0]["label"] == "A"
    report = run("run xyz.csv -a knn:k=1 --query 1 1")
    assert report["queries"][0]["label"] == "B" and "'z'" in report["notes"][0]


def test_rows_without_a_class_are_predicted_and_not_tested(run, capsys):
    Path("wide.csv").write_text(WIDE)
    Path("new.csv").write_text("mass,length,width\n0,1,1\n,1,1\n9,0,0\n")
    report = run("run wide.csv -a knn:k=1 --predict new.csv")
    assert [(query["point"], query["label"]) for query in report["queries"]] == [([1, 1, 0], "cat"), ([0, 0, 9], "dog")]
    assert report["label"] == "kind" and "new.csv: Skipped line 3: no number for 'mass'." in report["notes"]
    with pytest.raises(SystemExit):
        run("run wide.csv --test new.csv")
    assert "--predict" in capsys.readouterr().err


def test_as_many_folds_as_points_is_leave_one_out(run):
    data = sample_data("wine")
    answers = cross_val_predict(KNeighborsClassifier(1), data.points, data.labels, cv=LeaveOneOut())
    assert run("run --sample wine -a knn:k=1 --folds 178")["cross_validation"] == {
        "folds": 178,
        "points": 178,
        "errors": (answers != data.labels).sum(),
        "rejected": 0,
        "confusion": confusion_matrix(data.labels, answers).tolist(),
    }


def test_the_plane_is_chosen_and_every_feature_is_kept(run, capsys):
    for plane, axes in (("hue,1", (10, 0)), ("PCA", None)):
        run(f"export --sample wine --plane {plane} -o wine.boundarylab")
        document = open_file(Path("wine.boundarylab"), TableOptions()).document
        assert (document.axes, document.data.points.shape) == (axes, (178, 13))
    with pytest.raises(SystemExit):
        run("export wine.boundarylab --features hue -o wine.boundarylab")
    assert "is the input" in capsys.readouterr().err


def captions_in_the_window(stages, query):
    document = Document.of(sample_data("moons:size=24")).with_pipeline(stages.split()).with_query(query)
    timeline = drain(work_out(document)).run.timeline
    return [drain(timeline.full_frame(step)).caption for step in range(timeline.last + 1)]


@pytest.mark.parametrize(
    "stages", ["knn:k=3", "condense-hart", "edit-wilson branch-and-bound", "axis-tree", "rotation-tree:trees=3"]
)
def test_explain_prints_the_fitting_once_and_then_each_query(run, stages):
    command = "run --sample moons:size=24 -a " + " -a ".join(stages.split())
    assert run(f"{command} --explain")["steps"] == captions_in_the_window(stages, None)

    first, second = (captions_in_the_window(stages, query) for query in ((0, 1), (1.5, -0.5)))
    report = run(f"{command} --query 0 1 --query 1.5 -0.5 --explain")
    steps = report.pop("steps")
    assert report == run(f"{command} --query 0 1 --query 1.5 -0.5")
    fitting = len(first) + len(second) - len(steps)
    assert 0 < fitting < len(second) and steps == first + second[fitting:] and first[:fitting] == second[:fitting]
    # The same query twice repeats all of its steps, and none of the fitting.
    assert run(f"{command} --query 0 1 --query 0 1 --explain")["steps"] == first + first[fitting:]
    assert len(captions_in_the_window(stages, None)) - fitting in (0, 1)


def test_explain_follows_a_documents_pipeline_and_query_whatever_its_view(run):
    run("export points.csv -a knn:k=1 --query 0 0 --view rotation -o work.boundarylab")
    assert run("run work.boundarylab --explain") == run("run points.csv -a knn:k=1 --query 0 0 --explain")


def test_signs_are_escaped_for_programs_and_not_for_a_terminal(capsys, monkeypatch):
    command = ["run", "points.csv", "-a", "axis-tree", "--explain"]
    main(command)
    piped = capsys.readouterr().out
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "utf-8"))
    terminal.isatty = lambda: True
    main(command)
    shown = terminal.buffer.getvalue().decode()
    assert piped.isascii() and "≤" in shown and json.loads(shown) == json.loads(piped)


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
        ("run points.csv --query 1", "--query needs 2 numbers, for x and y; got 1"),
        ("run points.csv --query 1,2", "numbers with spaces between them"),
        ("run --sample wine --query 1 2", "--features, or --x and --y"),
        ("run points.csv --features x --y y", "either the features, or x and y"),
        ("run points.csv --features x,,y", "commas between them"),
        ("run points.csv --features x,1", "'x' is chosen twice"),
        ("run points.csv --features x,label --label 3", "both a feature and the class"),
        ("run --sample moons --x width", "no column 'width'"),
        ("run points.csv --folds 1", "folds must be"),
        ("run --sample wine --predict points.csv", "points.csv: cannot tell which columns"),
        ("export points.csv -o figure.png --plane x", "two features"),
        ("export points.csv -o figure.png --plane x,1", "two different features"),
        ("export points.csv -o figure.png --plane pca", "at least three features"),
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


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("command", ["export points.csv -o loop.csv", "export points.csv -o loop.png", "run loop.csv"])
def test_a_loop_of_links_is_one_line(capsys, command):
    loop = Path(command.split()[-1])
    loop.symlink_to(loop)
    with pytest.raises(SystemExit):
        main(command.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert loop.name in line and "symbolic links" in line and loop.is_symlink()


@pytest.mark.parametrize("command", ["export points.csv -o {}.csv", "export points.csv -o {}.svg", "run {}", "{}"])
def test_a_name_too_long_for_the_system_is_one_line(capsys, command):
    with pytest.raises(SystemExit) as exit:
        sys.exit(main(command.format("n" * 300).split()))
    assert exit.value.code and len(capsys.readouterr().err.splitlines()) == 1


def run_out_of_memory():
    raise MemoryError


def press_ctrl_c():
    signal.raise_signal(signal.SIGINT)


def press_ctrl_c_in_compiled_code():
    try:
        press_ctrl_c()
    except KeyboardInterrupt as interrupt:
        raise SystemError("returned a result with an exception set") from interrupt


@pytest.mark.parametrize(
    ("mishap", "status", "cause"),
    [
        (run_out_of_memory, 1, "not enough memory"),
        (press_ctrl_c, 130, "interrupted"),
        (press_ctrl_c_in_compiled_code, 130, "interrupted"),
    ],
)
def test_an_export_cut_short_is_one_line_and_leaves_the_old_file(capsys, monkeypatch, mishap, status, cause):
    Path("kept.csv").write_text("old")
    monkeypatch.setattr(export_command, "as_csv", lambda *_: mishap())
    former = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        assert main(["export", "points.csv", "-o", "kept.csv"]) == status
    finally:
        signal.signal(signal.SIGINT, former)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and Path("kept.csv").read_text() == "old" and len(list(Path().iterdir())) == 3


def test_a_fault_of_our_own_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr(commands, "run", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        main(["run", "points.csv"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run points.csv >/dev/full", "No space left"),
        ("run --help >/dev/full", "No space left"),
        ("run points.csv >&-", "closed"),
        ("run points.csv", "Broken pipe"),
        ("run points.csv" + " --query 0 0" * 200, "Broken pipe"),
    ],
    ids=["full", "help", "closed", "pipe", "pipe, past the buffer"],
)
def test_output_that_cannot_be_written_is_one_line(monkeypatch, command, cause):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    program = shlex.join([sys.executable, str(ROOT / "main.py")])
    ended = subprocess.run(f"{program} {command}", shell=True, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode in (1, 2) and "cannot write the output" in line and cause in line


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
    Path("new.csv").write_text("x,y\n0,0\n3,1\n")
    examples = re.findall(r"^\$ boundarylab (.*)\n((?:[{ ].*\n)*)", EXAMPLES, re.MULTILINE)
    assert len(examples) > 5
    for command, printed in examples:
        assert run(command) == (json.loads(printed) if printed else None)


def test_the_manuals_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = (
        EXAMPLES.replace("from boundarylab import", "import").replace("from boundarylab.", "from ").replace("```", "")
    )
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, "manual", None, 0))
    assert result.attempted > 8 and not result.failed
