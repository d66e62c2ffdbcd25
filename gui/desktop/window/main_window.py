"""The window. Data flows one way: gesture → Document → background job → Timeline → Frame → screen."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QSplitter, QTabWidget, QWidget

import resources

from ...document.model import Document
from ...document.sources import first_document
from ...document.viewpoint import Viewpoint
from ...figures.options import Style
from ..canvas.tools import Tools
from ..look import Look
from ..panels.method import MethodPanel
from ..panels.notices import LessonCard
from ..panels.points import DataPanel
from ..panels.results import ResultsPanel
from ..panels.transport import Transport
from ..panels.widgets import column
from ..player import Player
from ..session import Session
from .actions import Actions
from .files import Files
from .keyboard import is_for_a_control, tab_order
from .recovery import Recovery
from .stage import Stage

if TYPE_CHECKING:
    from ..dialogs.export_dialog import ExportDialog

LEFT_WIDTH, SIDE_WIDTH = 284, 330
FIRST_SIZE = QSize(1280, 720)
TITLE_BAR = QSize(0, 32)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel)
    return area


class MainWindow(QMainWindow):
    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        self.settings = QSettings(self)
        self.look = Look(self, str(self.settings.value("appearance", "system")))
        self.setStyleSheet(self.look.style_sheet)
        self.session = Session(self, document or first_document())
        self.session.compute()
        self.player = Player(self.session)
        self.tools = Tools(self.session, self.player)
        self.export_style = Style()
        self._charts_lead = False
        self.export_dialog: ExportDialog | None = None
        self.stage = Stage(self.session, self.player, self.look, self.tools)
        self.files, self.recovery = Files(self), Recovery(self)
        self.commands = Actions(self)
        self._lay_out()

        self.setWindowIcon(QIcon(str(resources.icon("app"))))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere else takes the keys back from a field
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - TITLE_BAR))
        geometry = self.settings.value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.look.changed.connect(self._restyle)
        for signal in (self.session.document_changed, self.session.history.cleanChanged, self.files.changed):
            signal.connect(self._refresh)
        self._refresh()
        self.stage.plane.setFocus()

    def _lay_out(self) -> None:
        session, look = self.session, self.look
        self.method, self.points = MethodPanel(session, look), DataPanel(session, look, self.tools)
        self.points.selection_changed.connect(self.stage.select)
        self.results, self.lesson = ResultsPanel(session, look), LessonCard(session, look)
        self.transport = Transport(self.player, look, self.commands.transport)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Method or data")
        self.tabs.addTab(_scrolling(self.method), "&Method")
        self.tabs.addTab(_scrolling(self.points), "&Data")
        self.left = QWidget()
        self.left.setLayout(column(self.tabs, self.results, gap=0))
        self.left.setMinimumWidth(LEFT_WIDTH)

        self.showing = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.showing.addWidget(self.stage)
        self.showing.addWidget(self.stage.side)
        self.showing.setStretchFactor(0, 2)
        self.showing.setStretchFactor(1, 1)
        self.showing.setSizes([FIRST_SIZE.width() - LEFT_WIDTH - SIDE_WIDTH, SIDE_WIDTH])
        self.right, layout = QWidget(), column(self.lesson, self.showing, gap=0)
        layout.setStretchFactor(self.showing, 1)
        self.right.setLayout(layout)
        middle = QSplitter(handleWidth=1, childrenCollapsible=False)
        middle.addWidget(self.left)
        middle.addWidget(self.right)
        middle.setStretchFactor(1, 1)
        middle.setSizes([LEFT_WIDTH, FIRST_SIZE.width() - LEFT_WIDTH])
        centre, layout = QWidget(), column(middle, self.transport, gap=0)
        layout.setStretchFactor(middle, 1)
        centre.setLayout(layout)
        self.setCentralWidget(centre)
        self.addToolBar(self.commands.toolbar)

    @property
    def viewpoint(self) -> Viewpoint:
        return replace(self.stage.viewpoint, step=self.player.saved_step)

    def _restyle(self) -> None:
        self.setStyleSheet(self.look.style_sheet)

    def _refresh(self) -> None:
        document, commands = self.session.document, self.commands
        self.setWindowTitle(f"{self.files.name}[*] – Boundary Lab")
        self.setWindowModified(not self.session.history.isClean())
        commands[document.mode].setChecked(True)
        if self._charts_lead != (charts_lead := document.mode == "bayes"):
            self._charts_lead, width = charts_lead, max(self.showing.width(), 900)
            side = round(width * (0.46 if charts_lead else 0.33))
            self.showing.setSizes([width - side, side])
        commands["standardise"].setChecked(document.standardise)
        commands["no-test"].setEnabled(document.data.test is not None)
        commands["no-query"].setEnabled(document.query is not None)

    def choose_mode(self, mode: str) -> None:
        if mode != self.session.document.mode:
            self.session.edit("change the view", lambda old: old.with_mode(mode))

    def present(self, is_presenting: bool) -> None:
        self.commands["present"].setChecked(is_presenting)
        for part in (self.menuBar(), self.commands.toolbar, self.left, self.transport.controls):
            part.setVisible(not is_presenting)
        self.look.present(is_presenting)
        full_screen = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full_screen if is_presenting else self.windowState() & ~full_screen)
        self.stage.plane.setFocus()
        if is_presenting:
            self.stage.notices.put_away()
            self.session.tell("Space plays, the arrows step, and Esc leaves.")
        else:
            self.stage.notices.dismiss()

    def escape(self) -> None:
        """Backs out of one thing: slow work, presenting, or else a message and the control that has the keys."""
        if not self.transport.busy.isHidden():
            self.session.jobs.cancel_titled()
        elif self.commands["present"].isChecked():
            self.present(False)
        else:
            self.stage.notices.put_away()
            self.stage.plane.setFocus()

    def export(self) -> None:
        def show() -> None:
            from ..dialogs.export_dialog import ExportDialog

            self.player.pause()
            self.export_dialog = ExportDialog(self)
            self.export_dialog.open()

        self.session.when_ready(show)

    def copy_figure(self) -> None:
        from ..dialogs.export_dialog import copy_figure

        self.session.when_ready(lambda: copy_figure(self, self.export_style))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and is_for_a_control(event):
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order, focus = tab_order((self.commands.toolbar, self.left, self.right, self.transport)), self.focusWidget()
        order = order if forwards else order[::-1]
        if order:
            following = order[(order.index(focus) + 1) % len(order) if focus in order else 0]
            following.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
        return bool(order)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.tools.release()
        if not self.files.may_discard():
            event.ignore()
            return
        self.player.pause()
        if not self.isFullScreen():
            self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("appearance", self.look.appearance)
        self.session.jobs.close()
        self.recovery.close()
