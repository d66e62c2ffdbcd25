"""The window. Data flows one way: gesture → Document → background job → Timeline → Frame → screen."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QScrollArea, QSplitter, QWidget

import resources

from ...document.model import Document
from ...document.sources import first_document
from ..canvas.tools import Tools
from ..dialogs.file_chooser import FileChooser
from ..look import Look
from ..panels.focus import PRESS_KEYS, FocusRing, move_focus, tab_order
from ..panels.method import MethodPanel
from ..panels.points import DataPanel
from ..panels.results import ResultsPanel
from ..panels.transport import Transport
from ..panels.widgets import column, row
from ..player import Player
from ..session import Session
from ..teaching.card import LessonCard
from ..teaching.menu import lessons_menu
from ..teaching.presenter import Presenter
from ..teaching.scenes import Scenes
from . import menus
from .actions import Actions, native
from .exporter import Exporter
from .files import Files
from .help import help_menu
from .importer import Importer
from .keyboard import Tabs, is_for_a_control
from .motion_menu import motion_section
from .overlay_menu import overlay_section
from .practice_menu import practice_section
from .recovery import Recovery
from .toolbar import Toolbar
from .workspace import Workspace

LEFT_WIDTH = 284
SIDE_PERCENTS = {"desk": 33, "hall": 43, "charts": 46}
"""The side column's share: as a rule, with the larger text of a presentation, and in a view whose charts lead."""
FIRST_SIZE = QSize(1280, 720)
TITLE_BAR = QSize(0, 32)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel)
    return area


def _accept_file(event: QDropEvent) -> Path | None:
    """Only as a copy: after a move, the program that it came from would delete the file."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    if not paths or not event.possibleActions() & Qt.DropAction.CopyAction:
        event.ignore()
        return None
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
    return paths[0]


class MainWindow(QMainWindow):
    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.settings = QSettings(self)
        self.look = Look(self, str(self.settings.value("appearance", "system")))
        self.setStyleSheet(self.look.style_sheet)
        self.session = Session(self, document or first_document())
        self.session.compute()
        self.player = Player(self.session)
        self.tools = Tools(self.session, self.player, self.look)
        self.workspace = Workspace(self.session, self.player, self.look, self.tools)
        chooser = FileChooser(self, self.settings)
        self.importer = Importer(self, self.session, chooser)
        self.files = Files(self, self.workspace, chooser, self.importer)
        self.exporter = Exporter(self, self.workspace, self.files)
        self.recovery = Recovery(self.files, self.workspace, self.settings)
        self.scenes = Scenes(self.files)
        self.commands = Actions(self, self.look)
        self._side_use, self._shares = "", {use: [100 - each, each] for use, each in SIDE_PERCENTS.items()}
        self._add_commands()
        self._lay_out()
        self.focus_ring = FocusRing(self)

        self.setWindowIcon(QIcon(str(resources.icon("app"))))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere else takes the keys back from a field
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - TITLE_BAR))
        geometry = self.settings.value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.look.changed.connect(self._restyle)
        for signal in (self.session.document_changed, self.files.changed):
            signal.connect(self._refresh)
        self._refresh()
        self.workspace.setFocus()

    def _add_commands(self) -> None:
        actions, session, add_menu = self.commands, self.session, self.menuBar().addMenu
        menus.file_menu(add_menu("&File"), actions, self.files, self.importer, self.exporter)
        menus.edit_menu(edit := add_menu("&Edit"), actions, session, self.importer, self.exporter)
        menus.tools_section(edit, actions, session, self.tools, self.workspace.class_bar)
        menus.sample_menu(samples := add_menu("&Sample"), actions, session)
        menus.view_menu(view := add_menu("&View"), actions, session, self.workspace, self.present)
        overlay_section(view, actions, session)
        motion_section(view, actions, self.workspace, self.settings)
        playback = menus.steps_menu(steps := add_menu("S&teps"), actions, self.player)
        lessons_menu(add_menu("&Lessons"), actions, self.scenes)
        practice = practice_section(steps, actions, self.player)
        self.presenter = Presenter(self.scenes, actions)
        help_menu(add_menu("&Help"), actions)
        actions.add(None, "escape", "Cancel", self.escape, "Esc")
        self.toolbar, self.transport = Toolbar(actions, samples), Transport(self.player, self.look, playback, practice)

    def _lay_out(self) -> None:
        session, look = self.session, self.look
        self.method, self.points = MethodPanel(session, look, self.tools), DataPanel(session, look, self.tools)
        self.points.selection_changed.connect(self.workspace.select)
        self.results, self.lesson = ResultsPanel(self.player, look), LessonCard(self.scenes, self.commands)
        self.tabs = Tabs()
        self.tabs.tabBar().setAccessibleName("Method or data")
        self.tabs.addTab(_scrolling(self.method), "&Method")
        self.tabs.addTab(_scrolling(self.points), "&Data")
        for place, keys in enumerate(("Alt+M", "Alt+D")):
            self.tabs.setTabToolTip(place, native(keys))
        self.left = QWidget()
        self.left.setLayout(column(self.tabs, self.results, gap=0))
        self.left.setMinimumWidth(LEFT_WIDTH)

        self.showing = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.showing.addWidget(self.workspace)
        self.showing.addWidget(self.workspace.side)
        self.showing.splitterMoved.connect(self._note_the_side)
        right, layout = QWidget(), column(self.lesson, self.showing, gap=0)
        layout.setStretchFactor(self.showing, 1)
        right.setLayout(layout)
        middle = QSplitter(handleWidth=1, childrenCollapsible=False)
        middle.addWidget(self.left)
        middle.addWidget(right)
        middle.setStretchFactor(1, 1)
        middle.setSizes([LEFT_WIDTH, FIRST_SIZE.width() - LEFT_WIDTH])
        above = row(self.presenter.lectern, middle, gap=0)
        centre, layout = QWidget(), column(above, self.transport, gap=0)
        layout.setStretchFactor(above, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.presenter.put_away = self.menuBar(), self.toolbar, self.left, self.transport.controls

    def _restyle(self) -> None:
        self.setStyleSheet(self.look.style_sheet)
        self._fit_the_side()

    def _fit_the_side(self) -> None:
        view = self.session.document.views.get(self.session.document.mode)
        use = "charts" if view and view.charts_lead else "hall" if self.look.is_presenting else "desk"
        if use != self._side_use:
            self._side_use, shares = use, self._shares[use]
            # The splitter keeps the proportions of sizes that are too large for it.
            self.showing.setSizes([round(10_000 * share / sum(shares)) for share in shares])

    def _note_the_side(self) -> None:
        """Each of its widths comes back as the user left it."""
        self._shares[self._side_use] = self.showing.sizes()

    def _refresh(self) -> None:
        document, commands = self.session.document, self.commands
        self.setWindowTitle(f"{self.files.name}[*] – Boundary Lab")
        if self.isWindowModified() != self.files.is_modified:
            self.setWindowModified(self.files.is_modified)
        commands["undo"].setEnabled(self.session.history.can_undo)
        commands["redo"].setEnabled(self.session.history.can_redo)
        commands[document.mode].setChecked(True)
        self._fit_the_side()
        commands["standardise"].setChecked(document.standardise)
        commands["no-test"].setEnabled(document.data.test is not None)
        commands["no-query"].setEnabled(document.query is not None)

    def present(self, is_presenting: bool) -> None:
        self.presenter.present(is_presenting)

    def escape(self) -> None:
        """Backs out of one thing: slow work, presenting, or else a message and the control that has the keys."""
        if not self.transport.busy.isHidden():
            self.session.jobs.cancel_titled()
        elif self.look.is_presenting:
            self.presenter.escape()
        else:
            self.workspace.notices.put_away()
            self.workspace.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and is_for_a_control(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt presses a button with Space alone."""
        if event.key() in PRESS_KEYS and isinstance(button := self.focusWidget(), QAbstractButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focus = self.focusWidget()
        if focus and not (focus.isVisible() and focus.isEnabled()):
            # Qt also calls this when the widget with the keys goes away. They go back to playback.
            self.workspace.setFocus()
            return True
        regions = self.toolbar, self.left, self.presenter.lectern, self.lesson, self.workspace, self.workspace.side
        return move_focus(tab_order([*regions, self.transport]), forwards)

    def dragMoveEvent(self, event: QDropEvent) -> None:
        _accept_file(event)

    dragEnterEvent = dragMoveEvent

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _accept_file(event):
            self.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.tools.release()
        if not (self.session.jobs.finish_writing() and self.files.may_discard()):
            event.ignore()
            return
        self.player.pause()
        if not self.isFullScreen():
            self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("appearance", self.look.appearance)
        self.session.jobs.close()
        self.recovery.close()
