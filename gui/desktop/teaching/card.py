"""The lesson above the plane: its title, the open scene's text, and the strip of scenes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QTabBar, QToolButton, QWidget

from ...document.lessons import has_other_points, has_strayed
from ..look import TEXT_PIXELS
from ..panels.widgets import column, icon_button, label, named, row
from ..window.actions import Actions
from .editor import SceneEditor
from .scenes import Scenes
from .text import SceneText, height_of

TALLEST_TEXT = 110
MARGINS = 12, 2, 6, 4
LONGEST_TAB = 28
OTHER_POINTS = "The scene's text is about other points than these. Restore the scene to read it."


def action_button(actions: Actions, name: str, text: str = "") -> QToolButton:
    """It shows the action's icon, or else this text."""
    action, button = actions[name], QToolButton()
    if text:
        action.setIconText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    button.setDefaultAction(action)
    button.setObjectName("worded" if text else "")
    named(button, action.text().replace("&", ""), action.toolTip())
    return button


class Strip(QTabBar):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__(expanding=False, drawBase=False, usesScrollButtons=True)
        self.scenes = scenes
        self.setObjectName("scenes")
        named(self, "Scenes", "The lesson's scenes")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.currentChanged.connect(self._choose)
        self.tabMoved.connect(scenes.move)

    def _choose(self, number: int) -> None:
        had_the_keys = self.hasFocus()
        if number != self.scenes.number:
            self.scenes.go(number)
        if had_the_keys:
            self.setFocus()

    def refresh(self) -> None:
        lesson = self.scenes.session.document.lesson
        titles = [" ".join(scene.title.split()) for scene in lesson.scenes] if lesson else []
        self.blockSignals(True)
        while self.count() != len(titles):
            self.addTab("") if self.count() < len(titles) else self.removeTab(self.count() - 1)
        for number, title in enumerate(titles):
            brief = title if len(title) <= LONGEST_TAB else title[: LONGEST_TAB - 1] + "…"
            if (text := f"{number + 1}  {brief}".strip().replace("&", "&&")) != self.tabText(number):
                self.setTabText(number, text)
        self.setCurrentIndex(self.scenes.number)
        self.setMovable(self.scenes.is_editing)
        self.blockSignals(False)

    def wheelEvent(self, event: object) -> None:
        """Scrolling must not change scene."""


class LessonCard(QFrame):
    def __init__(self, scenes: Scenes, actions: Actions) -> None:
        super().__init__()
        self.scenes, self.session, self.look = scenes, scenes.session, actions.look
        self.setObjectName("lesson")
        self.title, self.text = label(kind="heading"), SceneText()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.editor, self.strip = SceneEditor(scenes), Strip(scenes)
        self.restore = action_button(actions, "restore-scene", "Restore the scene")
        self.edit = action_button(actions, "edit-lesson", "Edit")
        self.close_button = icon_button(self.look, "close", "Close the lesson", scenes.close)
        titles = self.title, self.editor.lesson_title, self.editor.title
        heading = row(*titles, self.restore, self.edit, self.close_button)
        for title in titles:
            heading.setStretchFactor(title, 1)
        self.writing, self.moving, self.footer = QWidget(), QWidget(), QWidget()
        worded = {"add-scene": "Add scene", "update-scene": "Update", "scene-earlier": "Earlier"}
        worded |= {"scene-later": "Later", "delete-scene": "Delete"}
        self.buttons = {name: action_button(actions, name, text) for name, text in worded.items()}
        self.writing.setLayout(row(*self.buttons.values()))
        self.buttons["scene-back"] = action_button(actions, "scene-back", "Previous")
        self.buttons["scene-forward"] = action_button(actions, "scene-forward", "Next")
        self.moving.setLayout(row(self.buttons["scene-back"], self.buttons["scene-forward"]))
        self.footer.setLayout(footer := row(self.strip, self.writing, self.moving))
        footer.setStretchFactor(self.strip, 1)
        layout = column(heading, self.text, self.editor, self.footer, gap=3)
        layout.setContentsMargins(*MARGINS)
        self.setLayout(layout)
        for signal in (self.session.document_changed, self.look.changed, scenes.editing_changed, scenes.files.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document, scene, is_editing = self.session.document, self.scenes.scene, self.scenes.is_editing
        if not (document.lesson and scene) or self.look.is_presenting:
            self.hide()
            return
        self.title.setText(" ".join(document.lesson.title.split())[:100])
        self.text.say(OTHER_POINTS if has_other_points(document) else scene.text, [TEXT_PIXELS])
        for part in (self.editor, self.editor.lesson_title, self.editor.title, self.writing):
            part.setVisible(is_editing)
        for other in (self.title, self.text, self.moving):
            other.setVisible(not is_editing)
        self.edit.defaultAction().setIconText("Done" if is_editing else "Edit")
        self.restore.setVisible(has_strayed(document))
        self.close_button.setVisible(self.scenes.files.has_bundled_lesson)
        self.footer.setVisible(is_editing or self.scenes.count > 1)
        self.strip.refresh()
        self._make_room()
        self.show()

    def _make_room(self) -> None:
        """For the longest text, so that the plane keeps its size from scene to scene."""
        if lesson := self.session.document.lesson:
            width = self.width() - MARGINS[0] - MARGINS[2]
            texts = [OTHER_POINTS, *(each.text for each in lesson.scenes)]
            self.text.setFixedHeight(min(max(height_of(text, width, TEXT_PIXELS) for text in texts), TALLEST_TEXT) + 3)

    def resizeEvent(self, _: object) -> None:
        self._make_room()
