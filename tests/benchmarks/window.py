"""The real window, on whatever display there is. Each measurement has a process of its own."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from itertools import count, groupby

import numpy as np

from algorithms import STAGES
from algorithms.preparation import PREPARATION
from algorithms.work import drain
from tests.benchmarks.timing import ROOT, best, in_new_process, line, ms, peak_megabytes, race, race_table, table

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

EMPTY_WINDOW = """
import PySide6.QtWidgets as widgets, pyqtgraph, os
application = widgets.QApplication([])
plot = pyqtgraph.PlotWidget(); plot.resize(1280, 720); plot.show(); application.processEvents(); plot.repaint()
os._exit(0)
"""
OUR_WINDOW = """
import os, main
from algorithms.preparation import PREPARATION
from gui.desktop.canvas.plane import Plane
from gui.desktop.window.main_window import MainWindow
paint, show = Plane.paint_content, MainWindow.show
MainWindow.show = lambda window: (window.resize(1280, 720), show(window))
Plane.paint_content = lambda plane, painter: (paint(plane, painter), {} and (PREPARATION.close(), os._exit(0)))
main.main([])
"""
ROUNDS = 5
"""A machine's speed drifts, so we and the peer take turns."""
DRAGGED = ("knn", "kd-tree", "branch-and-bound", "approximate", "axis-tree", "rotation-tree", "annealed-tree")


class Driver:
    """Runs the event loop, and notes the longest time for which it was held."""

    def __init__(self, sample, stage):
        self.folder = tempfile.TemporaryDirectory()
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = self.folder.name
        from PySide6.QtWidgets import QApplication

        from gui.desktop.window.main_window import MainWindow
        from gui.document.model import Document
        from gui.document.sources import sample_data

        self.application = QApplication([])
        data = sample_data(sample)
        self.window = MainWindow(
            Document.of(data).with_query(np.resize((0.1, 0.2), len(data.features))).with_pipeline((stage,))
        )
        self.window.resize(1280, 720)
        self.window.show()
        self.session, self.plane, self.holds = self.window.session, self.window.workspace.plane, []
        self.settle()
        gc.freeze()  # as launching does
        self.holds.clear()

    def timed(self, action):
        began = time.perf_counter()
        action()
        self.holds.append(time.perf_counter() - began)

    def until(self, is_done):
        while not is_done():
            self.timed(self.application.processEvents)
            time.sleep(0.0002)
        self.timed(self.application.processEvents)

    def settle(self):
        for _ in range(2):
            self.until(lambda: self.session.jobs.is_idle)

    def is_current(self):
        inset = self.plane.close_up.regions
        return (
            self.session.outcome.document is self.session.document and self.plane.is_finished and not inset.is_pending
        )

    def until_painted(self):
        """Sleeps between events as the real loop does, since polling would take the interpreter from the jobs."""
        from PySide6.QtCore import QEventLoop

        loop, paint = QEventLoop(), self.plane.paint_content
        self.plane.paint_content = lambda painter: (paint(painter), self.is_current() and loop.quit())
        loop.exec()
        self.plane.paint_content = paint

    def click(self, number, notes_holds=False):
        from PySide6.QtCore import QPoint, Qt
        from PySide6.QtTest import QTest

        middle, offset = self.plane.lens.box.center().toPoint(), QPoint(37 * number % 160 + 30, 53 * number % 200 - 100)
        at = middle - offset if self.plane.close_up.covers(middle + offset) else middle + offset
        if self.window.tools.tool != "add":
            self.window.tools.choose("add")
            self.settle()
        before, began = len(self.session.document.data), time.perf_counter()
        self.timed(lambda: QTest.mouseClick(self.plane.viewport(), Qt.MouseButton.LeftButton, pos=at))
        self.until(self.is_current) if notes_holds else self.until_painted()
        spent = time.perf_counter() - began
        assert len(self.session.document.data) == before + 1, "the click added no point"
        self.settle()
        return spent

    def finish(self, result):
        self.window.files.may_discard = lambda: True
        self.window.close()
        return result


def clicking(sample, stage, clicks):
    """Seconds from a click to the painted exact picture, the longest hold, the slowest step, and megabytes."""
    driver = Driver(sample, stage)
    if driver.session.outcome.run.refusal:
        return driver.finish(None)
    click = float(np.median([driver.click(number) for number in range(clicks)]))
    driver.click(clicks, notes_holds=True)
    held, player, steps = max(driver.holds), driver.window.player, []
    for step in np.linspace(0, player.timeline.last, 12).astype(int).tolist():
        steps.append(best(lambda step=step: (player.go(step), driver.application.processEvents()), 1)[0])
    return driver.finish((click, held, max(steps), peak_megabytes()))


def dragging(stage, what):
    """New pictures painted a second under a 60 Hz mouse, and seconds from its stop to the exact one."""
    from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer

    driver, shown = Driver("two-gaussians:size=1000", stage), []
    window, plane = driver.window, driver.plane
    paint = plane.paint_content
    plane.paint_content = lambda painter: (
        paint(painter),
        shown.append(plane.picture and plane.picture.request.backdrop),
    )
    start = QPointF(*plane.lens.to_pixels(driver.session.document.data.points[0]))
    rows = window.method.form.rows
    slider = (rows.get("angle") or rows.get("k") or rows["min_leaf"]).slider
    window.tools.choose("move")
    window.tools.press(plane, start, Qt.MouseButton.LeftButton) if what == "point" else slider.setSliderDown(True)
    mouse, loop, moves = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer), QEventLoop(), count(1)

    def move():
        step = next(moves)
        window.tools.drag(start + QPointF(step + 5, step)) if what == "point" else slider.setValue(1 + step % 12)

    mouse.timeout.connect(move)
    mouse.start()
    QTimer.singleShot(2000, loop.quit)
    loop.exec()
    mouse.stop()
    rate = (len(list(groupby(shown))) - 1) / 2
    return driver.finish((rate, best(lambda: driver.until(driver.is_current), 1)[0]))


def scikit_plot(size):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay
    from sklearn.neighbors import KNeighborsClassifier

    from algorithms.data.samples import TwoGaussians

    points, labels = TwoGaussians().draw(size, "training")
    canvas = FigureCanvasAgg(Figure((6.6, 5.4)))
    axes = canvas.figure.subplots()

    def redraw():
        axes.clear()
        DecisionBoundaryDisplay.from_estimator(KNeighborsClassifier(5).fit(points, labels), points, ax=axes)
        axes.scatter(*points.T, c=labels)
        canvas.draw()

    return float(np.median([best(redraw, 1)[0] for _ in range(21)]))


def start_up(code, is_first=False):
    with tempfile.TemporaryDirectory() as folder:
        places = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        places |= {"NUMBA_CACHE_DIR": folder} if is_first else {}
        command = [sys.executable, "-c", code]
        return best(lambda: subprocess.run(command, cwd=ROOT, env=places, check=True), 1 if is_first else 7, 9)[0]


def starting():
    PREPARATION.begin()
    drain(PREPARATION.of(STAGES))
    race_table("Starting / an empty pyqtgraph window")
    empty = start_up(EMPTY_WINDOW)
    race("The window with its points", start_up(OUR_WINDOW.format("True")), empty, within=2)
    race("With its regions", start_up(OUR_WINDOW.format("plane.picture")), empty, within=3)
    regions = start_up(OUR_WINDOW.format("plane.picture"), is_first=True)
    points = start_up(OUR_WINDOW.format("True"), is_first=True)
    print(f"\nThe first launch shows its points after {points:.1f} s, and its regions after {regions:.1f} s.")


def window():
    calls = "clicking('two-gaussians:size=1000', 'knn', 21)[0]", "scikit_plot(1000)"
    ours, peer = np.median([[in_new_process("window", call) for call in calls] for _ in range(ROUNDS)], axis=0)
    race_table("From a click to the exact picture, at 1280×720 / scikit-learn's 100×100 plot")
    race("`knn`, 1,000 points", ours, peer, 4)
    peer = in_new_process("window", "scikit_plot(200)")
    table(
        f"A click under each method, ms (scikit-learn's plot of 200 points takes {ms(peer)})",
        *("Stage", "200 points", "Ratio (target 2×)", "2,000, 13 features", "100,000", "Longest hold", "Peak MB"),
    )
    for stage in STAGES:
        samples = {"size=200": 11, "size=2000,features=13": 3, "size=100000": 1}
        small, wide, large = (
            in_new_process("window", f"clicking('two-gaussians:{sample}', {stage!r}, {clicks})")
            for sample, clicks in samples.items()
        )
        cells = (
            ms(wide[0]) if wide else "refused",
            *((ms(large[0]), ms(large[1]), large[3]) if large else ["refused"] * 3),
        )
        line(f"`{stage}`", ms(small[0]), f"{peer / small[0]:.1f}×", *cells)
    megabytes = in_new_process("window", "clicking('two-gaussians:size=10000', 'knn', 21)")[3]
    print(f"\nPeak memory at 10,000 points: {megabytes} MB (target: under 400).")


def drags():
    table(
        "Dragging at 1,000 points: pictures a second, and ms from stopping to the exact one",
        "Method",
        "A point",
        "A slider",
    )
    for stage in DRAGGED:
        runs = [in_new_process("window", f"dragging({stage!r}, {what!r})") for what in ("point", "slider")]
        line(f"`{stage}`", *(f"{rate:.0f}, {1000 * lag:.0f} ms" for rate, lag in runs))
