"""The Lessons menu: those that ship with the app, the user's own, and the commands for scenes."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

import resources

from ..panels.entry import plain_tip
from ..window.actions import Actions
from .scenes import Scenes


def lessons_menu(menu: QMenu, actions: Actions, scenes: Scenes) -> None:
    files, add = scenes.files, partial(actions.add, menu)
    for number, path in enumerate(resources.lessons(), start=1):
        add(f"lesson-{number}", f"{number}. {path.stem.partition(' ')[2]}", partial(files.open_lesson, path))
    _own_section(menu, scenes)
    add("scene-forward", "&Next Scene", partial(scenes.by, 1), "Ctrl+PgDown ]")
    add("scene-back", "&Previous Scene", partial(scenes.by, -1), "Ctrl+PgUp [")
    tip = "Put the scene back as its author left it"
    add("restore-scene", "&Restore the Scene", scenes.restore, "0", tip, icon=True)
    menu.addSeparator()
    tip = "Make a new scene from what is on screen"
    add("add-scene", "&Add a Scene from the Screen", scenes.add, "Ctrl+K", tip)
    tip = "Write the scenes' text, and add, reorder or delete them"
    add("edit-lesson", "&Edit the Lesson", lambda: scenes.edit(not scenes.is_editing), "Ctrl+L", tip, checkable=True)
    add = partial(actions.add, writing := menu.addMenu("This &Scene"))
    tip = "Make this scene show what is on screen. Its text stays"
    add("update-scene", "&Update from the Screen", scenes.update, "Ctrl+Shift+K", tip)
    add("scene-earlier", "Move &Earlier", partial(scenes.shift, -1), "Ctrl+Shift+PgUp", "Move this scene earlier")
    add("scene-later", "Move &Later", partial(scenes.shift, 1), "Ctrl+Shift+PgDown", "Move this scene later")
    add("delete-scene", "&Delete", scenes.delete, tip="Delete this scene")
    actions.add(menu, "close-lesson", "Remove the Lesson", scenes.close, tip="Remove all the scenes from the document")
    actions.add(None, "click-forward", "Next Step or Scene", scenes.forward, "PgDown")
    actions.add(None, "click-back", "Previous Step or Scene", scenes.back, "PgUp")

    def enable() -> None:
        for name in ("restore-scene", "update-scene", "delete-scene", "close-lesson"):
            actions[name].setEnabled(scenes.count > 0)
        for name in ("scene-back", "scene-earlier"):
            actions[name].setEnabled(scenes.number > 0)
        for name in ("scene-forward", "scene-later"):
            actions[name].setEnabled(scenes.number + 1 < scenes.count)
        for name in ("add-scene", "edit-lesson"):
            actions[name].setEnabled(not actions.look.is_presenting)
        writing.setEnabled(scenes.count > 0)
        actions["edit-lesson"].setChecked(scenes.is_editing)
        actions["close-lesson"].setText("&Close the Lesson" if files.has_bundled_lesson else "Remove the &Lesson")

    for signal in (scenes.session.document_changed, scenes.editing_changed, actions.look.changed, files.changed):
        signal.connect(enable)
    enable()


def _own_section(menu: QMenu, scenes: Scenes) -> None:
    files, listed = scenes.files, list[QAction]()
    menu.addSeparator()
    end = menu.addSeparator()
    menu.setToolTipsVisible(True)

    def start(path: Path) -> None:
        files.open(path, from_the_start=True)

    def list_them() -> None:
        while listed:
            menu.removeAction(old := listed.pop())
            old.deleteLater()
        for path, title in files.own_lessons.listed():
            listed.append(action := QAction(title.replace("&", "&&"), menu))
            action.setToolTip(plain_tip(str(path)))
            action.triggered.connect(lambda _=False, path=path: start(path))
            menu.insertAction(end, action)

    menu.aboutToShow.connect(list_them)
