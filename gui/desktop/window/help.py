"""The Help menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox

import resources

from ..canvas.tools import TOOLS
from .actions import Actions, native
from .menus import MODES
from .overlay_menu import SWITCHES


def help_menu(menu: QMenu, actions: Actions, playback: list[QAction]) -> None:
    def show_keys() -> None:
        QMessageBox.about(actions.window, "Mouse and keys", _keys(actions, playback))

    def show_teaching_keys() -> None:
        QMessageBox.about(actions.window, "Lessons and presenting", _teaching_keys(actions))

    def show_about() -> None:
        titles: dict[str, str] = {}
        for each in resources.DATA.values():
            titles.setdefault(each.credit, each.title)
        credits = "".join(f"<p><b>{title}.</b> {credit}</p>" for credit, title in titles.items())
        text = f"<h3>Boundary Lab</h3><p>Watch classifiers work, step by step.</p>{credits}"
        QMessageBox.about(actions.window, "About Boundary Lab", text)

    actions.add(menu, "keys", "&Mouse and Keys", show_keys, "F1")
    actions.add(menu, "teaching-keys", "&Lessons and Presenting", show_teaching_keys)
    actions.add(menu, "about", "&About Boundary Lab", show_about)


def _keys(actions: Actions, playback: list[QAction]) -> str:
    def key(name: str) -> str:
        return native(actions[name].shortcut())

    rows = [(key(tool), f"{tool.capitalize()}: {tip}") for tool, tip in TOOLS.items()]
    rows += [
        ("1–9, N", "Choose a class, or add one. In Practice, a digit answers a question"),
        ("Wheel, pinch, + −", "Zoom"),
        (f"Right drag, {key('pan-left').removesuffix(native('Left'))}arrows", "Pan"),
    ]
    shown = [*playback, *(actions[name] for name in ("fit", "numbers", "standardise", "present", "practice"))]
    rows += [(native(action.shortcut()), action.iconText()) for action in shown]
    rows += [
        (", ".join(map(key, switches)), ", ".join(actions[name].iconText() for name in switches))
        for switches in (list(SWITCHES)[:3], list(SWITCHES)[3:])
    ]
    rows += [
        (f"{key('steps')}–{len(MODES)}", ", ".join(map(str.capitalize, MODES))),
        (f"{key('export')}, {key('copy')}", "Export the figure, or copy it"),
        (key("paste"), "Paste points"),
        (key("escape"), "Cancel slow work, stop presenting, or put a message away"),
    ]
    return _table(rows)


def _teaching_keys(actions: Actions) -> str:
    def keys(*names: str) -> str:
        return ", ".join(native(each) for name in names for each in actions[name].shortcuts())

    lesson = [
        (keys("click-forward", "click-back"), "Go on through the steps to the next scene, or back"),
        ("], [", "Next scene, previous scene"),
        (keys("restore-scene"), "Put the scene back as its author left it"),
        (keys("add-scene"), "Make a scene from what is on screen"),
        (keys("update-scene"), "Make this scene show what is on screen"),
        (keys("edit-lesson"), "Edit the lesson"),
        (r"$x_1^2 \le \alpha$", "A formula in a scene's text"),
    ]
    presenting = [
        (keys("present"), "Start or stop"),
        (keys("present-forward"), "Next step or scene"),
        (keys("present-back"), "Previous step or scene"),
        (keys("present-step", "present-step-back"), "One step on or back, whatever the scene's pace"),
        (keys("blank"), "Blank the screen"),
        (f"Drag, {keys('clear-ink')}", "Draw with the pen, and clear the drawing"),
        (keys("add", "move", "erase", "query"), "Take a tool, to change the points. Esc gives the pen back"),
    ]
    return f"<h4>In a lesson</h4>{_table(lesson)}<h4>While presenting</h4>{_table(presenting)}"


def _table(rows: list[tuple[str, str]]) -> str:
    lines = (f"<tr style='white-space: pre'><td><b>{keys}  </b></td><td>{what}</td></tr>" for keys, what in rows)
    return f"<table>{''.join(lines)}</table>"
