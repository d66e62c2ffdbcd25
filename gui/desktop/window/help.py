"""The Help menu."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QMessageBox

import resources

from ..dialogs.dialog import Dialog
from ..panels.widgets import column, row, text_button
from .actions import Actions, native
from .menus import MODES
from .overlay_menu import SWITCHES

Page = list[dict[str, list[tuple[str, str]]]]
"""Columns of titled sections, whose lines are some keys and what they do."""


class KeysDialog(Dialog):
    def __init__(self, actions: Actions, title: str, page: Page) -> None:
        super().__init__(actions.window, title)
        self.columns = [QLabel(_table(sections), alignment=Qt.AlignmentFlag.AlignTop) for sections in page]
        close = text_button("Close", "", self.accept)
        close.setDefault(True)
        self.setLayout(column(row(*self.columns, gap=32), row(None, close), margin=16))


def help_menu(menu: QMenu, actions: Actions) -> None:
    def show_keys() -> None:
        KeysDialog(actions, "Mouse and keys", _keys(actions)).open()

    def show_teaching_keys() -> None:
        KeysDialog(actions, "Lessons and presenting", _teaching_keys(actions)).open()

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


def _keys(actions: Actions) -> Page:
    def key(*names: str) -> str:
        return ", ".join(native(actions[name].shortcut()) for name in names)

    def titled(*names: str) -> tuple[str, str]:
        return key(*names), ", ".join(actions[name].iconText() for name in names)

    points = [
        (key("add"), "Add: click to add a point"),
        (key("brush"), "Brush: hold to spray points"),
        (key("move", "erase"), "Move a point, or erase points"),
        (key("query"), "Query: click the place to classify"),
        (key("split"), "Split: draw a line of a tree by hand"),
        (f"1–9, {key('add-class')}", "Choose a class, or add one"),
        (key("paste"), "Paste points"),
        titled("standardise"),
    ]
    steps = [
        (key("play"), "Play or pause"),
        (key("forward", "back"), "One step"),
        (key("key-forward", "key-back"), "Next or previous key step"),
        (key("phase-forward", "phase-back"), "Next or previous node or pass"),
        (key("first", "last"), "First or last step"),
        (key("practice"), "Practice. A digit answers a question"),
    ]
    keyboard = [
        ("Tab", "Go to the next control"),
        (f"{native('Alt+M')}, {native('Alt+D')}", "Go to the Method tab, or type points in the Data tab"),
        (f"{native('Alt+1')}–9", "Choose a class while you type"),
        (key("to-panel"), "Go to the chart, the confusion matrix or the tree"),
        ("Arrows, Enter", "There: use a value, ring a cell's points, fold a node"),
        (key("escape"), "Leave a control, cancel slow work, close a message"),
    ]
    switches = list(SWITCHES)
    view = [
        (f"{key('steps')}–{len(MODES)}", ", ".join(map(str.capitalize, MODES))),
        (f"Wheel, + −, {key('fit')}", "Zoom, or fit the points"),
        (f"Right drag, {key('pan-left').removesuffix(native('Left'))}arrows", "Pan"),
        titled("numbers"),
        *(titled(*switches[first : first + 3]) for first in range(0, len(switches), 3)),
        (key("export", "copy"), "Export the figure, or copy it"),
        titled("present"),
    ]
    return [{"Points": points, "Steps": steps}, {"Without a mouse": keyboard, "View": view}]


def _teaching_keys(actions: Actions) -> Page:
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
    return [{"In a lesson": lesson, "While presenting": presenting}]


def _table(sections: dict[str, list[tuple[str, str]]]) -> str:
    lines: list[str] = []
    for title, rows in sections.items():
        lines.append(f"<tr><td colspan=2 style='padding: {14 * bool(lines)}px 0 4px 0'><h3>{title}</h3></td></tr>")
        lines += [f"<tr style='white-space: pre'><td><b>{keys}    </b></td><td>{what}</td></tr>" for keys, what in rows]
    return f"<table>{''.join(lines)}</table>"
