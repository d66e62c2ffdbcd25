import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, QSettings, Qt
from PySide6.QtGui import QImage, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from algorithms.data.dataset import Dataset, encode
from algorithms.pipeline import as_pipeline
from algorithms.work import drain
from gui.desktop.window.main_window import MainWindow
from gui.document import storage
from gui.document.lessons import lesson_of, scene_of
from gui.document.model import Document
from gui.document.sources import sample_data

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier


def document_of(points, labels, *stages):
    codes, classes = encode(labels)
    return Document.of(Dataset(np.array(points, float).reshape(-1, 2), codes, tuple(classes))).with_pipeline(stages)


def three_scenes():
    ripley = Document.of(sample_data("ripley:size=30")).with_query((0, 0.5))
    iris = Document.of(sample_data("iris-all")).with_axes(None)
    return lesson_of(
        "Votes <b>",
        [
            scene_of(ripley.with_pipeline(["knn:k=3"]), "The $k$ nearest vote.", step=0, controls=("knn.k",)),
            scene_of(ripley.with_pipeline(["condense-hart"]), "Fewer.\n\nWhy?", step=0, title="Hart", pace="key-steps"),
            scene_of(iris.with_test(iris.data), "Flowers.", step=0, until=0),
        ],
    )


class User:
    """Works the real window with mouse and key events."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.player, self.workspace = window.session, window.player, window.workspace

    @property
    def document(self):
        return self.session.document

    @property
    def plane(self):
        return self.workspace.plane

    @property
    def message(self):
        return self.workspace.notices.message.text if self.workspace.notices.message else ""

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

    def type(self, text):
        """Key by key, to whatever has the focus at the time, so that the shortcuts compete for each."""
        for letter in text:
            focus = QApplication.focusWidget() or self.window
            if letter.isascii():
                self.qtbot.keyClick(focus, letter)
            else:
                press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_unknown, Qt.KeyboardModifier.NoModifier, letter)
                QApplication.sendEvent(focus, press)
            QApplication.processEvents()
        self.settle()

    def select_cell(self, row, column):
        self.window.tabs.setCurrentIndex(1)
        self.settle()
        table = self.window.points.table
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())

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

    def stroke(self, widget, *pixels):
        """Through the native window, as the system sends it. One pixel is a click."""
        handle, places = self.window.windowHandle(), [widget.mapTo(self.window, pixel) for pixel in pixels]
        QTest.mousePress(handle, LEFT, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(handle, place)
        QTest.mouseRelease(handle, LEFT, pos=places[-1])
        self.settle()

    def type_over(self, field, text):
        self.settle()
        field.setFocus()
        field.selectAll()
        self.type(text)

    def type_into(self, key, text, form=None):
        self.type_over((form or self.window.method.form).rows[key].editor, text + "\r")

    def use(self, *stages):
        self.session.edit("use", lambda old: old.with_pipeline(as_pipeline(stages)))
        self.settle()

    def plane_pixels(self):
        """Only what is inside the axes, as [row, column, channel]."""
        image = self.plane.viewport().grab(self.plane.lens.box.toRect()).toImage()
        image = image.convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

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


@pytest.fixture
def teacher(user, tmp_path):
    """Has a lesson of three scenes open, from a file of their own."""
    drain(storage.save(*three_scenes(), path := tmp_path / "votes.boundarylab"))
    user.window.files.open(path)
    user.settle()
    return user
