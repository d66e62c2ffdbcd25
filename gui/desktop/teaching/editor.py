"""The fields in which a scene is written."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from algorithms.words import counted

from ...document.lessons import MOST_CONTROLS, PACES, has_strayed, owners, stops
from ...document.model import LessonScene
from ..look import TEXT_PIXELS
from ..panels.widgets import Choice, column, label, row
from .scenes import Scenes
from .text import SceneText

LONGEST_TITLE = 100
LAST_POSSIBLE_STEP = 2**31 - 1
PROMPT = r"What should the class see here? A formula goes between dollar signs: $x_1^2 \le \alpha$"


class TextBox(QPlainTextEdit):
    """Its typing is in the document's history, so it leaves Undo and Redo to the window."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=PROMPT)
        self.setAccessibleName("Write the scene's text")
        self.gesture = object()

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        is_undo = isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))
        return False if is_undo and event.type() == QEvent.Type.ShortcutOverride else super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.gesture = object()
        super().focusInEvent(event)


def _title_box(name: str) -> QLineEdit:
    box = QLineEdit(placeholderText=name, maxLength=LONGEST_TITLE)
    box.setAccessibleName(name)
    box.setToolTip(name)
    return box


def _step_box(name: str, tip: str) -> QSpinBox:
    """Below 0 is the last step, whatever its number."""
    box = QSpinBox(minimum=-1, maximum=LAST_POSSIBLE_STEP)
    box.setSpecialValueText("last")
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setToolTip(f"{tip} Go below 0, or type last, for the last step.")
    box.setFixedWidth(68)
    return box


class SceneEditor(QWidget):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.scenes, self.session = scenes, scenes.session
        self.lesson_title, self.title = _title_box("The lesson's title"), _title_box("This scene's title")
        self.text, self.preview = TextBox(), SceneText()
        self.start = _step_box("First step", "The step at which the scene opens.")
        self.until = _step_box("Last step", "After this step, a clicker goes on to the next scene.")
        self.pace, self.clicks = Choice("Pace", "Which steps a clicker stops at"), label(kind="muted")
        for pace, title in PACES.items():
            self.pace.addItem(title, pace)
        self.pace.setMinimumContentsLength(12)
        tip = "A parameter that stays in sight while presenting"
        self.controls = [Choice(f"Parameter {number + 1} to present", tip) for number in range(MOST_CONTROLS)]
        for part in (self.text, self.preview):
            part.setFixedHeight(88)
        steps = label("From step"), self.start, label("to"), self.until, self.pace, self.clicks
        settings = row(*steps, None, label("Present with"), *self.controls, gap=6)
        for choice in self.controls:
            settings.setStretchFactor(choice, 2)
            choice.setMaximumWidth(180)
            choice.activated.connect(self._choose_controls)
        self.setLayout(column(row(self.text, self.preview, gap=12), settings, gap=4))

        self.lesson_title.textEdited.connect(lambda text: scenes.retitle(text, self.lesson_title))
        self.title.textEdited.connect(lambda text: scenes.change("change the scene's title", self.title, title=text))
        self.text.textChanged.connect(
            lambda: scenes.change("write the scene's text", self.text.gesture, text=self.text.toPlainText())
        )
        self.start.valueChanged.connect(self._choose_start)
        self.until.valueChanged.connect(lambda at: scenes.change("change the last step", until=_step(at)))
        self.pace.activated.connect(lambda at: scenes.change("change the pace", pace=self.pace.itemData(at)))
        for signal in (self.session.document_changed, self.session.outcome_changed, scenes.editing_changed):
            signal.connect(self._refresh)
        scenes.added.connect(self._begin_writing)

    def _begin_writing(self, typed: str) -> None:
        self.text.setFocus()
        self.text.insertPlainText(typed)

    def _choose_start(self, at: int) -> None:
        if scene := self.scenes.scene:
            self.scenes.change("change the first step", viewpoint=replace(scene.viewpoint, step=_step(at)))
            self.scenes.player.open_at(_step(at))

    def _choose_controls(self) -> None:
        chosen = dict.fromkeys(filter(None, (choice.currentData() for choice in self.controls)))
        self.scenes.change("choose the parameters to present", controls=tuple(chosen))
        self._refresh()

    def _refresh(self) -> None:
        document, scene = self.session.document, self.scenes.scene
        if not (self.scenes.is_editing and scene and document.lesson):
            return
        quiet = self.text, self.start, self.until
        for part in quiet:
            part.blockSignals(True)
        for box, text in ((self.lesson_title, document.lesson.title), (self.title, scene.title)):
            if box.text() != text:
                box.setText(text)
        if self.text.toPlainText() != scene.text:
            self.text.setPlainText(scene.text)
        for spin, step in ((self.start, scene.viewpoint.step), (self.until, scene.until)):
            if spin.value() != (value := -1 if step is None else min(step, LAST_POSSIBLE_STEP)):
                spin.setValue(value)
        for part in quiet:
            part.blockSignals(False)
        self.preview.say(scene.text, [TEXT_PIXELS, TEXT_PIXELS - 1])
        self.pace.setCurrentIndex(self.pace.findData(scene.pace))
        if self.session.outcome.document is document:
            clicks = counted(len(stops(scene, self.scenes.player.timeline)), "click")
            self.clicks.setText("" if has_strayed(document) else clicks)
        self._list_controls(scene)

    def _list_controls(self, scene: LessonScene) -> None:
        found = owners(scene.document)
        labels = [parameter.label for owner in found.values() for parameter in owner.parameters().values()]
        for choice, chosen in zip(self.controls, (*scene.controls, "", ""), strict=False):
            if choice.view().isVisible():
                continue
            choice.clear()
            choice.addItem("No parameter", "")
            for name, owner in found.items():
                for key, parameter in owner.parameters().items():
                    whose = f" ({name})" if name == "sample" or labels.count(parameter.label) > 1 else ""
                    choice.addItem(parameter.label + whose, f"{name}.{key}")
                    choice.setItemData(choice.count() - 1, parameter.help, Qt.ItemDataRole.ToolTipRole)
            choice.setCurrentIndex(max(choice.findData(chosen), 0))
            choice.view().setMinimumWidth(choice.view().sizeHintForColumn(0) + 24)


def _step(value: int) -> int | None:
    return None if value < 0 else value
