"""A seeded stream of things that a user might do. `make soak` runs a long one."""

import os
import random
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog

import algorithms
import resources
from algorithms import Knn
from algorithms.data.samples import SAMPLES
from algorithms.geometry import Grid
from algorithms.work import drain
from gui.desktop.dialogs.file_chooser import Button
from gui.desktop.teaching.editor import TextBox
from gui.document import practice
from gui.document.outcome import work_out
from gui.document.sources import sample_data
from tests.gui.conftest import LEFT
from tests.gui.work_watch import WorkWatch

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", "400"))
SEED = int(os.environ.get("RANDOM_SEED", "0"))
OFTEN = ["add", "play", "steps", "steps", "evaluate", "undo", "undo"]
RARE = ["clear", "new", "present", "copy", "paste", "paste-add", *resources.DATA, *SAMPLES]
RARE += [f"lesson-{at + 1}" for at in range(len(resources.lessons()))]
WITH_A_FILE = {
    "work.boundarylab": ["save", "save-as", "open"],
    "table.csv": ["open", "import", "test", "classify"],
    "points.csv": ["points", "kept"],
}
APART = {"export", "quit", "about", "keys", "teaching-keys", *RARE, *chain(*WITH_A_FILE.values())}
"""Every other command of the window is taken in without being named here."""
TABLE = "x,y,label\n" + "".join(f"{at % 7},{at % 5},{'pq'[at % 3 > 0]}\n" for at in range(40))


class Monkey:
    def __init__(self, user, answers, folder):
        self.user, self.window, self.answers, self.folder = user, user.window, answers, folder
        self.random = random.Random(SEED)
        names = {action.objectName() for action in self.window.actions()}
        self.commands = sorted(names - APART) + OFTEN

    def act(self):
        weights = {self.command: 36, self.mouse: 30, self.parameter: 12, self.method: 10, self.seek: 6, self.rare: 3}
        weights |= {self.undo_exactly: 2, self.file: 2, self.export: 0.4, self.resize: 0.6, self.draw_a_tree: 3}
        weights |= {self.features: 2, self.slice_bar: 8, self.practise: 2, self.write_a_scene: 1}
        weights |= {self.keys: 6}
        self.answers.button = self.random.choice([Button.Discard] * 4 + [Button.Cancel, Button.Save])
        self.answers.path = self.folder / "work.boundarylab"
        self.random.choices(list(weights), list(weights.values()))[0]()
        QApplication.processEvents()

    def command(self):
        self.window.commands[self.random.choice(self.commands)].trigger()

    def keys(self):
        """In a chart, a matrix or a tree, and then on to another control."""
        self.window.workspace.setFocus()
        self.window.commands["to-panel"].trigger()
        for name in (*self.random.choices(["Up", "Down", "Down", "Left", "Right", "Return"], k=8), "Tab"):
            self.user.qtbot.keyClick(QApplication.focusWidget() or self.window, getattr(Qt.Key, f"Key_{name}"))
            QApplication.processEvents()

    def rare(self):
        QApplication.clipboard().setText(TABLE)
        self.window.commands[self.random.choice(RARE)].trigger()

    def mouse(self):
        viewport, qtbot = self.random.choice(self.user.workspace.planes).viewport(), self.user.qtbot
        path = [
            QPoint(self.random.randint(0, viewport.width()), self.random.randint(0, viewport.height()))
            for _ in range(self.random.choice([1, 1, 5]))
        ]
        button = self.random.choice([LEFT] * 6 + [Qt.MouseButton.RightButton])
        qtbot.mouseMove(viewport, path[0])
        qtbot.mousePress(viewport, button, pos=path[0])
        for pixel in path[1:]:
            qtbot.mouseMove(viewport, pixel)
            if self.random.random() < 0.1:
                self.command()
            QApplication.processEvents()
        qtbot.mouseRelease(viewport, button, pos=path[-1])

    def method(self):
        panel, name = self.window.method, self.random.choice(list(algorithms.STAGES))
        buttons = [panel.up, panel.down, panel.remove, panel.more, panel.fewer, panel.shade]
        if self.random.random() < 0.5 and (
            usable := [each for each in buttons if each.isVisible() and each.isEnabled()]
        ):
            self.random.choice(usable).click()
        else:
            (panel.insert if self.random.random() < 0.2 and len(self.user.document.pipeline) < 4 else panel.choose)(
                name
            )

    def draw_a_tree(self):
        self.window.method.insert("hand-tree")
        self.window.commands["split"].trigger()
        for _ in range(3):
            self.user.settle()
            self.mouse()
        form = self.window.method.splits
        form.threshold.setText(self.random.choice(["0.25", "-3", "1e300", "", "junk"]))
        if form.isVisible():
            self.random.choice([form.split, form.split, form.remove]).click()

    def parameter(self):
        self.window.tabs.setCurrentIndex(is_data := self.random.random() < 0.15)
        form = self.window.points.form if is_data else self.window.method.form
        if self.window.method.view.isVisible() and self.random.random() < 0.5:
            form = self.window.method.view.form
        if form.rows:
            key, row = self.random.choice(list(form.rows.items()))
            low, high = row.parameter.usual or (0, 5)
            value = self.random.uniform(low, low + (high - low) / 6)
            form.change(
                key, self.random.choice(row.parameter.choices or [round(value), round(value), value, "off", "junk"])
            )

    def features(self):
        name = self.random.choice(["wine", "iris-all", *(f"blobs:size=60,features={count}" for count in (1, 3, 20))])
        self.user.session.replace_points("load", lambda old: old.with_data(sample_data(name)))

    def slice_bar(self):
        bar = self.user.workspace.slice_bar
        choice, slider = self.random.choice(bar.choices), self.random.choice(bar.sliders.sliders).slider
        if bar.isVisible():
            self.random.choice(
                [
                    lambda: choice.activated.emit(self.random.randrange(min(choice.count(), 6))),
                    lambda: slider.isVisible() and slider.setValue(self.random.randint(0, slider.maximum())),
                    lambda: bar.sliders.scroller.setValue(self.random.randrange(3)),
                    bar.only.click,
                    bar.more.click,
                ]
            )()

    def practise(self):
        self.user.session.edit("practise", lambda old: replace(old, practice=True).with_query(old.data.mean))
        self.user.settle()
        bar = self.window.transport.answers
        for _ in range(6):
            self.random.choice([bar.onward, *(each for each in bar.buttons if each.isVisible())]).click()
        if self.user.player.question:
            before = self.user.document
            self.user.click(self.random.choice(before.places) if len(before.data) else (0, 0))
            assert self.user.document is before

    def seek(self):
        self.user.player.go(self.random.randint(0, self.user.player.timeline.last))

    def resize(self):
        self.window.resize(self.random.randint(900, 1500), self.random.randint(560, 900))

    def undo_exactly(self):
        before = self.user.document
        points = before.data.points.copy()
        self.user.session.edit("add", lambda old: old.adding(old.data.mean, 0))
        self.window.commands["undo"].trigger()
        assert self.user.document is before and np.array_equal(before.data.points, points)

    def file(self):
        name = self.random.choice(list(WITH_A_FILE))
        (self.folder / "table.csv").write_text(TABLE)
        self.answers.path = self.folder / name
        self.user.do(self.random.choice(WITH_A_FILE[name]))
        for each in self.window.findChildren(QDialog):
            each.isVisible() and self.random.choice([each.accept, each.reject])()

    def write_a_scene(self):
        self.window.scenes.edit(True)
        self.user.settle()
        if (box := self.window.findChild(TextBox)).isVisible():
            box.insertPlainText(self.random.choice(["Watch ", "$x_1^2$", "$", "<b>", "\n\n"]))

    def export(self):
        self.user.do("export")
        if dialog := self.window.exporter.dialog:
            dialog.format.setCurrentIndex(self.random.randrange(3))
            dialog.write(self.folder / f"figure.{dialog.suffix}")
            if self.random.random() < 0.7:
                self.user.settle()
            for each in self.window.findChildren(QDialog):
                each.reject()

    def check_the_picture(self):
        """What is on screen is what the current document gives when worked out from nothing."""
        user = self.user
        user.player.pause()
        if user.document.mode == "evaluate" and not isinstance(user.document.pipeline[-1], Knn):
            self.window.commands["steps"].trigger()  # hundreds of fits of a slow method would take minutes
        user.session.compute()  # in case it was cancelled
        user.settle()
        assert user.session.outcome.document is user.document
        outcome = drain(work_out(replace(user.document)))
        frame = drain(outcome.run.timeline.full_frame(user.player.step))
        frames = outcome.frames(frame)
        if practice.is_practising(user.document) and user.player.step < outcome.run.timeline.last:
            shown = practice.unspoilt(frame, user.document)
            if user.player.question:
                shown = practice.asking(frame, outcome.run.timeline.frame(user.player.step + 1), user.document)
            frame, frames = shown, practice.compared(outcome, shown)
            assert not self.window.results.isVisible()
        assert frame.caption == self.window.transport.caption.text or user.player.frame.awaits
        for plane, each in zip(user.workspace.planes, frames, strict=True):
            assert plane.is_finished and plane.shown.document.data is user.document.data
            assert plane.shown.document is user.document or user.player.hides_the_ending
            if plane.shown.judged and plane.isVisible():
                codes = drain(each.backdrop.classes.predictor.predict(user.document.data.points))
                assert np.array_equal(plane.shown.wrong, (codes >= 0) & (codes != user.document.data.labels))
            if each.backdrop.classes and plane.isVisible() and user.document.overlays.regions:
                request = plane.picture.request
                grid = Grid.over(plane.lens.extent, request.size)
                expected = drain(each.backdrop.classes.paint(Grid(grid.xs[::9], grid.ys[::9])))
                assert np.array_equal(plane.picture.maps[request.backdrop.classes][::9, ::9], expected)


def resident_megabytes():
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) // 256 if status.exists() else None


def test_random_use(user, answers, tmp_path, monkeypatch):
    monkey, watch = Monkey(user, answers, tmp_path), WorkWatch(user.session, answers, monkeypatch)
    for done in range(1, ACTIONS + 1):
        monkey.act()
        assert not user.faults and not watch.losses
        if done % 25 == 0:
            monkey.check_the_picture()
        if done % 1000 == 0:
            print(f"{done:,} actions, {resident_megabytes()} MB", flush=True)
    assert watch.checks
    answers.button = Button.Discard
    user.session.edit("slow", lambda old: old.with_mode("steps").with_pipeline(("annealed-tree:trees=500",)))
    assert user.window.close()
