import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from algorithms.data.dataset import Dataset, encode
from algorithms.pipeline import as_pipeline
from gui.desktop.window.main_window import MainWindow
from gui.document.model import Document

LEFT = Qt.MouseButton.LeftButton


def document_of(points, labels, *stages):
    codes, classes = encode(labels)
    return Document.of(Dataset(np.array(points, float).reshape(-1, 2), codes, tuple(classes))).with_pipeline(stages)


class User:
    """Works the real window with mouse and key events."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.player, self.stage = window.session, window.player, window.stage

    @property
    def document(self):
        return self.session.document

    @property
    def plane(self):
        return self.stage.plane

    @property
    def message(self):
        return self.stage.notices.message.text if self.stage.notices.message else ""

    def settle(self):
        for _ in range(2):
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: self.session.jobs.is_idle, timeout=120_000)

    def do(self, action):
        self.window.commands[action].trigger()
        self.settle()

    def key(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifiers)
        self.settle()

    def pixel(self, xy):
        return QPointF(*self.plane.lens.to_pixels(np.array(xy, float))).toPoint()

    def click(self, xy):
        self.qtbot.mouseClick(self.plane.viewport(), LEFT, pos=self.pixel(xy))
        self.settle()

    def drag(self, *path, button=LEFT):
        viewport, pixels = self.plane.viewport(), [self.pixel(xy) for xy in path]
        self.qtbot.mousePress(viewport, button, pos=pixels[0])
        for pixel in pixels[1:]:
            self.qtbot.mouseMove(viewport, pixel)
        self.qtbot.mouseRelease(viewport, button, pos=pixels[-1])
        self.settle()

    def type_into(self, key, text, form=None):
        editor = (form or self.window.method.form).rows[key].editor
        editor.selectAll()
        self.qtbot.keyClicks(editor, text + "\r")
        self.settle()

    def use(self, *stages):
        self.session.edit("use", lambda old: old.with_pipeline(as_pipeline(stages)))
        self.settle()

    def colour_at(self, xy):
        image = self.plane.viewport().grab().toImage()
        return image.pixelColor(self.pixel(xy) * image.devicePixelRatio()).name()


class Answers:
    """What the user says to the system's own dialogs."""

    def __init__(self):
        self.button, self.path, self.questions = QMessageBox.StandardButton.Discard, "", []

    def question(self, _, title, *__):
        self.questions.append(title)
        return self.button


@pytest.fixture
def answers(monkeypatch):
    answers = Answers()
    monkeypatch.setattr(QMessageBox, "question", answers.question)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(answers.path), ""))
    return answers


@pytest.fixture
def start(qtbot, qapp, answers, tmp_path, monkeypatch):
    """Opens windows whose settings are their own, and fails the test on any error that one of them shows."""
    qapp.setOrganizationName("BoundaryLabTests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr("gui.desktop.window.recovery.data_folder", lambda: tmp_path / "data")
    users, faults = [], []

    def start(document=None):
        user = User(qtbot, MainWindow(document))
        user.faults = faults
        if not user.window.settings.contains("geometry"):
            user.window.resize(1280, 720)  # the offscreen display is narrower
        user.session.told.connect(lambda message: "went wrong" in message.text and faults.append(message.text))
        users.append(user)
        with qtbot.waitActive(user.window):
            user.window.show()
            user.window.activateWindow()
        user.settle()
        return user

    yield start
    answers.button = QMessageBox.StandardButton.Discard
    for user in users:
        user.window.close()
        user.window.deleteLater()
    assert not faults


@pytest.fixture
def user(start):
    return start()
