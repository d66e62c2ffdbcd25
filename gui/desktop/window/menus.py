"""The menus and their shortcuts. Each function fills one menu, and is given only what its commands act on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

import resources
from algorithms.data.samples import SAMPLES
from algorithms.registry import VIEWS

from ...document.model import Document
from ...document.sources import sample_data
from ..canvas.tools import TOOLS, Tools
from ..look import APPEARANCES
from ..panels.classes import ClassBar
from ..player import Player
from ..session import Session
from .actions import Actions
from .exporter import Exporter
from .files import Files
from .importer import Importer
from .predictions import Predictions
from .workspace import Workspace

Keys = QKeySequence.StandardKey
MODES = {
    "steps": "Step through one pipeline",
    "compare": "Two to four pipelines side by side",
    **{name: kind.summary().removesuffix(".") for name, kind in VIEWS.items()},
}
"""With their tips, in the order of their keys."""
MODES_AS_SHOWN = sorted(MODES, key=lambda mode: mode in VIEWS and not VIEWS[mode].is_about_the_pipeline)
PAN_PIXELS = 60
ZOOM = 1.4


def file_menu(menu: QMenu, actions: Actions, files: Files, importer: Importer, exporter: Exporter) -> None:
    add = partial(actions.add, menu)
    add("new", "&New", files.new, Keys.New)
    add("open", "&Open…", files.choose_file, Keys.Open)
    add("import", "Open a Table with &Preview…", partial(files.choose_file, preview=True), "Ctrl+Shift+O")
    recent = menu.addMenu("Open &Recent")

    def list_recent() -> None:
        recent.clear()
        for path in files.chooser.recent:
            recent.addAction(str(path).replace("&", "&&"), partial(files.open, path))
        if recent.isEmpty():
            recent.addAction("No recent files").setEnabled(False)

    recent.aboutToShow.connect(list_recent)
    add("test", "Load &Test Points…", importer.choose_test_file)
    add("no-test", "Remove Test Points", importer.remove_test)
    tip = "Give each row of a table a class with the current pipeline, and save it as CSV"
    add("classify", "&Classify a Table…", Predictions(importer).choose_table, tip=tip)
    menu.addSeparator()
    add("save", "&Save", files.save, Keys.Save)
    add("save-as", "Save &As…", partial(files.save, ask=True), "Ctrl+Shift+S")
    menu.addSeparator()
    add("export", "&Export…", exporter.export_figure, "Ctrl+E", "Export a figure, slides or an animation", icon=True)
    add("points", "Export All Points as CSV…", exporter.export_points)
    add("kept", "Export &Kept Points as CSV…", exporter.export_kept_points)
    menu.addSeparator()
    add("quit", "&Quit", actions.window.close, "Ctrl+Q")


def edit_menu(menu: QMenu, actions: Actions, session: Session, importer: Importer, exporter: Exporter) -> None:
    add = partial(actions.add, menu)
    undo = add("undo", "&Undo", session.undo, Keys.Undo, icon=True)
    redo = add("redo", "&Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y", icon=True)

    def name_them() -> None:
        undo.setText(f"&Undo {session.history.undo_text.replace('&', '&&')}")
        redo.setText(f"&Redo {session.history.redo_text.replace('&', '&&')}")

    menu.aboutToShow.connect(name_them)
    menu.addSeparator()
    add("copy", "&Copy Figure", exporter.copy_figure, Keys.Copy)
    add("paste", "&Paste Points", importer.paste, Keys.Paste)
    add("paste-add", "Paste and Add to These Points", partial(importer.paste, add=True), "Ctrl+Shift+V")
    add("clear", "C&lear Points", partial(session.edit, "clear the points", Document.cleared), "Ctrl+Shift+Backspace")
    add("no-query", "Remove the Query", partial(session.edit, "remove the query", lambda old: old.with_query(None)))


def tools_section(menu: QMenu, actions: Actions, session: Session, tools: Tools, class_bar: ClassBar) -> None:
    add, group = partial(actions.add, menu), QActionGroup(menu)
    menu.addSeparator()
    for tool, tip in TOOLS.items():
        key = "D" if tool == "split" else tool[0].upper()
        add(tool, tool.capitalize(), partial(tools.choose, tool), key, tip, icon=True, group=group)

    def show_tool() -> None:
        actions["split"].setVisible(tools.can_split)
        actions[tools.tool].setChecked(True)

    tools.changed.connect(show_tool)
    show_tool()
    menu.addSeparator()
    add("add-class", "Add a Class", class_bar.add_class, "N")
    add("rename-class", "Rename the Class", class_bar.rename_class, "Ctrl+R")
    add("remove-class", "Remove the Class", class_bar.remove_class)
    for number in range(1, 10):
        keys = f"{number} Alt+{number}"  # a box that is being typed in takes the bare digit
        actions.add(None, f"class-{number}", f"Class {number}", partial(tools.choose_class, number - 1), keys)
    menu.addSeparator()
    toggle = partial(session.edit, "switch Standardise", lambda old: replace(old, standardise=not old.standardise))
    tip = "Measure distances in z-scores, so that all features count equally. The coordinates stay as they are."
    add("standardise", "&Standardise", toggle, "Z", tip, checkable=True)


def sample_menu(menu: QMenu, actions: Actions, session: Session) -> None:
    def load(name: str) -> None:
        session.replace_points("load a sample", lambda old: old.with_data(sample_data(name)))

    menu.setToolTipsVisible(True)
    for name, kind in SAMPLES.items():
        actions.add(menu, name, kind.title, partial(load, name), tip=kind.summary())
    menu.addSeparator()
    for name, bundled in resources.DATA.items():
        actions.add(menu, name, bundled.title, partial(load, name), tip=bundled.credit)


def view_menu(
    menu: QMenu, actions: Actions, session: Session, workspace: Workspace, present: Callable[[bool], None]
) -> None:
    def choose_mode(mode: str) -> None:
        if mode != session.document.mode:
            session.edit("change the view", lambda old: old.with_mode(mode))

    def pan(x: int, y: int) -> None:
        workspace.foremost.pan(QPointF(x, y) * PAN_PIXELS)

    def number_points() -> None:
        workspace.look_from(replace(workspace.viewpoint, numbered=not workspace.viewpoint.numbered))

    add, look, modes, appearances = partial(actions.add, menu), actions.look, QActionGroup(menu), QActionGroup(menu)
    for mode in MODES_AS_SHOWN:
        keys = f"Ctrl+{number}" if (number := list(MODES).index(mode) + 1) < 10 else ""
        add(mode, mode.capitalize(), partial(choose_mode, mode), keys, MODES[mode], group=modes)
    menu.addSeparator()
    add("fit", "&Fit", workspace.fit, "F Ctrl+0", "Fit the view to the points", icon=True)
    add("zoom-in", "Zoom &In", lambda: workspace.foremost.zoom(ZOOM), "+ = Ctrl++ Ctrl+=")
    add("zoom-out", "Zoom &Out", lambda: workspace.foremost.zoom(1 / ZOOM), "- Ctrl+-")
    for key, direction in {"Left": (1, 0), "Right": (-1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
        actions.add(None, f"pan-{key.lower()}", f"Pan {key}", partial(pan, *direction), f"Ctrl+{key}")
    add("to-panel", "Go to the &Chart or Tree", workspace.focus_a_panel, "F6")
    numbers = add("numbers", "&Number the Points", number_points, "L", checkable=True)
    menu.aboutToShow.connect(lambda: numbers.setChecked(workspace.viewpoint.numbered))
    menu.addSeparator()
    for each in APPEARANCES:
        add(each, f"{each.capitalize()} Appearance", partial(look.choose, each), group=appearances)
    actions[look.appearance if look.appearance in APPEARANCES else "system"].setChecked(True)
    menu.addSeparator()
    add("present", "&Presentation", lambda: present(not look.is_presenting), "F5 F11 Shift+F5", checkable=True)


def steps_menu(menu: QMenu, actions: Actions, player: Player) -> list[QAction]:
    """Returns the playback actions, in the order of their buttons."""

    def to_key(direction: int) -> None:
        player.go(player.timeline.key_beside(player.step, direction))

    def to_phase(direction: int) -> None:
        player.go(player.timeline.phase_beside(player.step, direction))

    add = partial(actions.add, menu, icon=True)
    playback = [
        add("first", "First Step", partial(player.go, 0), "Home"),
        add("phase-back", "Previous Node or Pass", partial(to_phase, -1), "Up"),
        add("key-back", "Previous Key Step", partial(to_key, -1), "Shift+Left", "Previous key step or improvement"),
        add("back", "Step Back", partial(player.by, -1), "Left"),
        add("play", "Play or Pause", player.toggle, "Space"),
        add("forward", "Step Forward", partial(player.by, 1), "Right"),
        add("key-forward", "Next Key Step", partial(to_key, 1), "Shift+Right", "Next key step or improvement"),
        add("phase-forward", "Next Node or Pass", partial(to_phase, 1), "Down"),
        add("last", "Last Step", lambda: player.go(player.timeline.last), "End"),
    ]
    player.playing_changed.connect(lambda: actions.set_icon("play", "pause" if player.is_playing else "play"))
    menu.addSeparator()
    actions.add(menu, "run-again", "&Run Again", player.session.run_again)
    return playback
