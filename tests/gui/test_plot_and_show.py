"""From a model in Python to a figure or the window."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import algorithms
from algorithms import InputError
from gui import plot, show
from gui.desktop import launch
from gui.document import storage
from gui.figures.theme import PRINT
from tests.gui.conftest import User

POINTS, LABELS = [(0, 0), (0, 2), (1, 1), (4, 0), (4, 2), (3, 1)], ["_a", "_a", "_a", "$b^$", "$b^$", "$b^$"]
MODEL = algorithms.fit(POINTS, LABELS, "knn:k=3")


def run_python(code):
    start = "import sys, algorithms, gui; model = algorithms.fit([(0, 0), (1, 1)], 'AB')\n"
    ended = subprocess.run(
        [sys.executable, "-c", start + code], cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=200
    )
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.split()


def colour_at(axes, xy):
    figure = axes.figure
    figure.savefig(file := BytesIO(), format="png")
    x, y = axes.transData.transform(xy)
    return to_hex(np.array(Image.open(file).convert("RGB").getpixel((int(x), int(figure.bbox.height - y)))) / 255)


def test_a_figure_has_the_regions_and_the_caption_and_shows_in_a_notebook():
    figure = plot(MODEL, query=(1, 0))
    assert "classed as" in " ".join(text.get_text() for text in figure.texts)
    assert colour_at(figure.axes[0], (3.8, 1)) == PRINT.region(1)
    assert Image.open(BytesIO(figure._repr_png_())).width > 600
    assert "The data: 6 points" in plot(MODEL, step=0).texts[0].get_text()


def test_it_draws_on_the_given_axes_alone():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert plot(MODEL, right) is figure and not left.patches
    assert [colour_at(right, (x, 0.4)) for x in (1.5, 2.5)] == [PRINT.region(0), PRINT.region(1)]
    assert [text.get_text() for text in right.get_legend().get_texts()] == ["_a", "$b^$"]


@pytest.mark.parametrize("features", [1, 4])
def test_any_number_of_features(features):
    points = np.random.default_rng(0).random((30, features))
    model, axes = algorithms.fit(points, points[:, -1] > 0.5, "axis-tree"), Figure().subplots()
    plot(model, axes, points[0])
    assert model.data.features[-1] in (axes.get_xlabel(), axes.get_ylabel()) and plot(model).axes


def test_refusals():
    with pytest.raises(InputError, match="there is no step 9; the steps run from 0 to 1"):
        plot(MODEL, step=9)
    with pytest.raises(InputError, match="give a model from"):
        plot("knn")


def test_plot_needs_no_qt_and_the_package_imports_nothing_by_itself():
    code = "print('matplotlib' in sys.modules); gui.plot(model); print('PySide6' in sys.modules)"
    assert run_python(code) == ["False", "False"]


def test_show_waits_until_the_window_is_closed_and_can_be_used_again(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    code = """
from PySide6.QtCore import QTimer
from gui.desktop import launch
launch._application()
for _ in range(2):
    QTimer.singleShot(0, lambda: print(len(launch._shown[-1].session.document.data), launch._shown[-1].close()))
    gui.show(model)
    print("closed")
"""
    assert run_python(code) == ["2", "True", "closed"] * 2


def test_a_classifier_from_python_is_shown_but_never_saved(start, qtbot, answers, tmp_path):
    show(algorithms.fit(POINTS, LABELS, LinearDiscriminantAnalysis()))
    user = User(qtbot, launch._shown.pop())
    try:
        assert "cannot be saved" in user.message
        user.settle()
        assert user.plane.picture and user.session.scores[0][0].errors == 0
        user.click((2, 2))
        user.window.recovery.keep()
        user.settle()
        assert len(storage.load(user.window.recovery.path.read_bytes())[0].data) == 7
        user.workspace.notices.dismiss()
        answers.path = tmp_path / "model.boundarylab"
        user.do("save")
        assert "a document holds no code" in user.message and not answers.path.exists()
        user.window.method.choose("reference")
        user.do("save")
        assert storage.load(answers.path.read_bytes())[0].pipeline == (algorithms.Reference(),)
    finally:
        user.window.close()
