"""The menus, the toolbar and the shortcuts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox, QSizePolicy, QToolBar, QToolButton, QWidget

import resources
from algorithms.data.samples import SAMPLES

from ...document.model import Document
from ...document.sources import sample_data
from ..canvas.tools import TOOLS
from ..look import APPEARANCES
from ..panels.widgets import named

if TYPE_CHECKING:
    from .main_window import MainWindow

Keys = QKeySequence.StandardKey
MODES = {
    "steps": "Step through one pipeline",
    "compare": "Two to four pipelines side by side",
    "bayes": "kNN's error against k, beside the Bayes error and its bounds",
    "rotation": "How a random rotation matrix is built",
}
PAN_PIXELS = 60


class Actions:
    """`self[name]` is an action."""

    def __init__(self, window: "MainWindow") -> None:
        self.window, self.session = window, window.session
        self._actions: dict[str, QAction] = {}
        self._icons: dict[QAction, str] = {}
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self.samples = bar.addMenu("&Sample")
        self._sample_menu(self.samples)
        self._view_menu(bar.addMenu("&View"))
        self._steps_menu(bar.addMenu("S&teps"))
        self.lessons = bar.addMenu("&Lessons")
        for number, path in enumerate(resources.lessons(), start=1):
            title = path.stem.partition(" ")[2]
            self._add(self.lessons, f"lesson-{number}", f"{number}. {title}", partial(window.files.open_lesson, path))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "keys", "&Mouse and Keys", self._show_keys, "F1")
        self._add(help_menu, "about", "&About Boundary Lab", self._show_about)
        self.toolbar = self._toolbar()
        for signal in (window.look.changed, window.player.playing_changed):
            signal.connect(self._paint_icons)
        self._paint_icons()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def _add(
        self,
        menu: QMenu | None,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str | Keys = "",
        tip: str = "",
        icon: bool = False,
    ) -> QAction:
        action = self._actions[name] = QAction(text, self.window)
        action.setObjectName(name)
        if isinstance(keys, str):
            action.setShortcuts([QKeySequence(each) for each in keys.split()])
        else:
            action.setShortcuts(keys)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((tip or action.iconText()) + (f" ({shortcut})" if shortcut else ""))
        action.triggered.connect(lambda: run())
        if icon:
            self._icons[action] = name
        if menu is not None:
            menu.addAction(action)
        self.window.addAction(action)  # so that its key works while the menus are hidden
        return action

    def _switch(self, action: QAction, group: QActionGroup | None = None) -> None:
        action.setCheckable(True)
        action.setActionGroup(group)  # type: ignore[arg-type]

    def _edit(self, text: str, change: Callable[[Document], Document]) -> Callable[[], None]:
        return partial(self.session.edit, text, change)

    def _file_menu(self, menu: QMenu) -> None:
        files, add = self.window.files, partial(self._add, menu)
        add("new", "&New", files.new, Keys.New)
        add("open", "&Open…", files.choose_file, Keys.Open)
        add("import", "Open a Table with &Preview…", partial(files.choose_file, preview=True), "Ctrl+Shift+O")
        recent = menu.addMenu("Open &Recent")

        def list_recent() -> None:
            recent.clear()
            for path in files.recent:
                recent.addAction(str(path).replace("&", "&&"), partial(files.open, path))
            if not files.recent:
                recent.addAction("No recent files").setEnabled(False)

        recent.aboutToShow.connect(list_recent)
        add("test", "Load &Test Points…", files.choose_test_file)
        add("no-test", "Remove Test Points", self._edit("remove the test points", lambda old: old.with_test(None)))
        menu.addSeparator()
        add("save", "&Save", files.save, Keys.Save)
        add("save-as", "Save &As…", partial(files.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add("export", "&Export…", self.window.export, "Ctrl+E", "Export a figure, slides or an animation", icon=True)
        add("points", "Export All Points as CSV…", partial(files.export_points, False))
        add("kept", "Export &Kept Points as CSV…", partial(files.export_points, True))
        menu.addSeparator()
        add("quit", "&Quit", self.window.close, "Ctrl+Q")

    def _edit_menu(self, menu: QMenu) -> None:
        window, history, add = self.window, self.session.history, partial(self._add, menu)
        undo = add("undo", "&Undo", history.undo, Keys.Undo, icon=True)
        redo = add("redo", "&Redo", history.redo, "Ctrl+Shift+Z Ctrl+Y", icon=True)

        def name_them() -> None:
            undo.setText(f"&Undo {history.undoText().replace('&', '&&')}")
            redo.setText(f"&Redo {history.redoText().replace('&', '&&')}")

        menu.aboutToShow.connect(name_them)
        for action, possible in ((undo, history.canUndoChanged), (redo, history.canRedoChanged)):
            action.setEnabled(False)
            possible.connect(action.setEnabled)
        menu.addSeparator()
        add("copy", "&Copy Figure", window.copy_figure, Keys.Copy)
        add("paste", "&Paste Points", window.files.paste, Keys.Paste)
        add("paste-add", "Paste and Add to These Points", partial(window.files.paste, add=True), "Ctrl+Shift+V")
        add("clear", "C&lear Points", self._edit("clear the points", Document.cleared), "Ctrl+Shift+Backspace")
        add("no-query", "Remove the Query", self._edit("remove the query", lambda old: old.with_query(None)))
        menu.addSeparator()
        tools = QActionGroup(window)
        for tool, tip in TOOLS.items():
            self._switch(
                add(tool, tool.capitalize(), partial(window.tools.choose, tool), tool[0].upper(), tip, icon=True), tools
            )
        self["add"].setChecked(True)
        menu.addSeparator()
        add("add-class", "Add a Class", window.stage.class_bar.add_class, "N")
        add("rename-class", "Rename the Class", window.stage.class_bar.rename_class, "Ctrl+R")
        add("remove-class", "Remove the Class", window.stage.class_bar.remove_class)
        for label in range(9):
            self._add(
                None,
                f"class-{label + 1}",
                f"Class {label + 1}",
                partial(window.tools.choose_class, label),
                str(label + 1),
            )
        menu.addSeparator()
        toggle = self._edit("switch Standardise", lambda old: replace(old, standardise=not old.standardise))
        tip = "Measure distances in z-scores, so that both axes count alike. The coordinates stay as they are."
        self._switch(add("standardise", "&Standardise", toggle, "Z", tip))

    def _sample_menu(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for name, kind in SAMPLES.items():
            self._add(menu, name, kind.title, partial(self._load_sample, name), tip=kind.summary())
        menu.addSeparator()
        for name, bundled in resources.DATA.items():
            self._add(menu, name, bundled.title, partial(self._load_sample, name), tip=bundled.credit)

    def _load_sample(self, name: str) -> None:
        self.session.edit("load a sample", lambda old: old.with_data(sample_data(name)))

    def _view_menu(self, menu: QMenu) -> None:
        window, stage, add = self.window, self.window.stage, partial(self._add, menu)
        modes = QActionGroup(window)
        for number, (mode, tip) in enumerate(MODES.items(), start=1):
            self._switch(add(mode, mode.capitalize(), partial(window.choose_mode, mode), f"Ctrl+{number}", tip), modes)
        menu.addSeparator()
        add("fit", "&Fit", stage.fit, "F Ctrl+0", "Fit the view to the points", icon=True)
        add("zoom-in", "Zoom &In", lambda: stage.plane.zoom(1.4), "+ = Ctrl++ Ctrl+=")
        add("zoom-out", "Zoom &Out", lambda: stage.plane.zoom(1 / 1.4), "- Ctrl+-")
        for key, (x, y) in {"Left": (1, 0), "Right": (-1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
            by = QPointF(x, y) * PAN_PIXELS
            self._add(
                None, f"pan-{key.lower()}", f"Pan {key}", partial(lambda by: stage.plane.pan(by), by), f"Ctrl+{key}"
            )

        def number_points() -> None:
            stage.look_from(replace(stage.viewpoint, numbered=not stage.viewpoint.numbered))

        self._switch(add("numbers", "&Number the Points", number_points, "L"))
        menu.aboutToShow.connect(lambda: self["numbers"].setChecked(stage.viewpoint.numbered))
        menu.addSeparator()
        appearances = QActionGroup(window)
        for each in APPEARANCES:
            self._switch(add(each, f"{each.capitalize()} Appearance", partial(window.look.choose, each)), appearances)
        self._actions.get(window.look.appearance, self["system"]).setChecked(True)
        menu.addSeparator()
        self._switch(add("present", "&Presentation", lambda: window.present(self["present"].isChecked()), "F5 F11"))
        self._add(None, "escape", "Cancel", window.escape, "Esc")

    def _steps_menu(self, menu: QMenu) -> None:
        player, add = self.window.player, partial(self._add, menu, icon=True)

        def to_key(direction: int) -> None:
            player.go(player.timeline.key_beside(player.step, direction))

        def to_phase(direction: int) -> None:
            player.go(player.timeline.phase_beside(player.step, direction))

        self.transport = [
            add("first", "First Step", partial(player.go, 0), "Home"),
            add("phase-back", "Previous Node or Pass", partial(to_phase, -1), "Up"),
            add("key-back", "Previous Key Step", partial(to_key, -1), "Shift+Left", "Previous key step or improvement"),
            add("back", "Step Back", partial(player.by, -1), "Left PgUp"),
            add("play", "Play or Pause", player.toggle, "Space"),
            add("forward", "Step Forward", partial(player.by, 1), "Right PgDown"),
            add("key-forward", "Next Key Step", partial(to_key, 1), "Shift+Right", "Next key step or improvement"),
            add("phase-forward", "Next Node or Pass", partial(to_phase, 1), "Down"),
            add("last", "Last Step", lambda: player.go(player.timeline.last), "End"),
        ]

    def _toolbar(self) -> QToolBar:
        toolbar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
        toolbar.setObjectName("tools")
        toolbar.toggleViewAction().setVisible(False)
        self._actions["samples"] = sample = QAction("Sample ▾", self.window)
        sample.setMenu(self.samples)
        sample.setToolTip("Load generated or bundled points. The Data tab has a sample's size, noise and seed.")
        for group in ([*TOOLS], ["undo", "redo", "fit"], ["standardise"], [], [*MODES], ["samples", "export"]):
            if not group:
                spacer = QWidget()
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                toolbar.addWidget(spacer)
            for name in group:
                toolbar.addAction(self[name])
                button = toolbar.widgetForAction(self[name])
                assert isinstance(button, QToolButton)
                named(button, self[name].iconText(), self[name].toolTip())
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                if name in (*TOOLS, "export"):
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            if group and group[0] not in ("standardise", "samples"):
                toolbar.addSeparator()
        return toolbar

    def _paint_icons(self) -> None:
        self._icons[self["play"]] = "pause" if self.window.player.is_playing else "play"
        for action, icon in self._icons.items():
            action.setIcon(self.window.look.icon(icon))

    def _show_keys(self) -> None:
        rows = [(self[tool].shortcut().toString(), f"{tool.capitalize()}: {tip}") for tool, tip in TOOLS.items()]
        rows += [("1–9, N", "Choose a class, or add one"), ("Wheel, + −", "Zoom"), ("Right drag, Ctrl+arrows", "Pan")]
        shown = [*self.transport, *(self[name] for name in ("fit", "numbers", "standardise", "present"))]
        rows += [(action.shortcut().toString(), action.iconText()) for action in shown]
        rows += [
            ("Ctrl+1–4", "Steps, Compare, Bayes or Rotation"),
            ("Ctrl+E, Ctrl+C", "Export the figure, or copy it"),
            ("Ctrl+V", "Paste points"),
            ("Esc", "Cancel slow work, stop presenting, or put a message away"),
        ]
        table = "".join(
            f"<tr style='white-space: pre'><td><b>{keys}  </b></td><td>{what}</td></tr>" for keys, what in rows
        )
        QMessageBox.about(self.window, "Mouse and keys", f"<table>{table}</table>")

    def _show_about(self) -> None:
        credits = "".join(f"<p><b>{each.title}.</b> {each.credit}</p>" for each in resources.DATA.values())
        QMessageBox.about(
            self.window,
            "About Boundary Lab",
            f"<h3>Boundary Lab</h3><p>Watch classifiers work, step by step.</p>{credits}",
        )
