"""Presenting: the whole screen, a clicker's keys, the pen and the blank screen."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from ..canvas.tools import TOOLS
from ..sprites import pointer_cursor
from ..window.actions import Actions
from .ink import Ink
from .lectern import Lectern
from .scenes import Scenes

ADVICE = "Arrows step. Drag to draw; C clears. B blanks. Esc leaves."


class Blank(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Blank screen")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet("background: black;")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()


class Presenter(QObject):
    def __init__(self, scenes: Scenes, actions: Actions) -> None:
        super().__init__(scenes)
        self.scenes, self.actions, self.window, self.look = scenes, actions, actions.window, actions.look
        self.workspace, self.tools = scenes.workspace, scenes.workspace.tools
        self.put_away: Sequence[QWidget] = ()
        """The parts of the window that the hall does not need."""
        self.ink, self.blank = Ink(self.window, self.look), Blank(self.window)
        self._keys = QActionGroup(self, exclusionPolicy=QActionGroup.ExclusionPolicy.None_)
        for name, text, run, keys in (
            ("present-forward", "Next Step or Scene", scenes.forward, "PgDown Right Down"),
            ("present-back", "Previous Step or Scene", scenes.back, "PgUp Left Up"),
            ("present-step", "One Step On", actions["forward"].trigger, "Alt+Right"),
            ("present-step-back", "One Step Back", actions["back"].trigger, "Alt+Left"),
            ("blank", "Blank Screen", self._black_out, "B ."),
            ("clear-ink", "Clear the Drawing", self.ink.clear, "C"),
        ):
            self._keys.addAction(actions.add(None, name, text, partial(self._unless_blank, run), keys))
        self._keys.setEnabled(False)
        for icon in ("back", "forward"):
            actions.set_icon(f"present-{icon}", icon)
        tip = "Point and draw. The mouse changes no points. Esc comes back to this from any tool"
        actions.add(None, "pen", "Pointer and Pen", partial(self.point, True), tip=tip, icon=True, checkable=True)
        for tool in TOOLS:
            actions[tool].triggered.connect(lambda: self.point(False))
        self.lectern = Lectern(scenes, actions)
        scenes.arrived.connect(self._start_afresh)
        scenes.session.data_replaced.connect(self.ink.clear)

    def present(self, is_presenting: bool) -> None:
        window = self.window
        self.actions["present"].setChecked(is_presenting)
        if is_presenting == self.look.is_presenting:
            return
        self.scenes.edit(False)
        self.blank.hide()
        # The desk's parts and the hall's never show together, or the window would grow to hold both.
        for part in (*self.put_away, self.lectern):
            part.hide()
        self._keys.setEnabled(is_presenting)
        self.actions.yield_keys_to(self._keys.actions() if is_presenting else [])
        self.look.present(window.size() if is_presenting else None)
        for part in self.put_away:
            part.setVisible(not is_presenting)
        self.lectern.setVisible(is_presenting)
        window.installEventFilter(self) if is_presenting else window.removeEventFilter(self)
        state, full_screen = window.windowState(), Qt.WindowState.WindowFullScreen
        window.setWindowState(state | full_screen if is_presenting else state & ~full_screen)
        self._start_afresh()
        self.workspace.setFocus()
        if is_presenting:
            self.workspace.notices.put_away()
            self.scenes.session.tell(ADVICE, topic="presenting")
        else:
            self.workspace.notices.dismiss()

    def point(self, is_pointing: bool) -> None:
        """Choosing a tool while presenting lends it the mouse, until Esc or the next scene."""
        is_pointing = is_pointing and self.look.is_presenting
        self.ink.take_the_mouse(is_pointing)
        self.window.setCursor(pointer_cursor(self.look.scale)) if is_pointing else self.window.unsetCursor()
        self.tools.point(is_pointing)
        self.actions["pen"].setChecked(is_pointing)
        self.actions[self.tools.tool].setChecked(not is_pointing)

    def escape(self) -> None:
        if not self.blank.isHidden():
            self.blank.hide()
        elif not self.tools.is_pointing:
            self.point(True)
        else:
            self.present(False)

    def _start_afresh(self) -> None:
        self.ink.clear()
        self.point(True)

    def _unless_blank(self, run: Callable[[], object]) -> None:
        """A key that is pressed in the dark only brings the picture back."""
        self.workspace.notices.withdraw("presenting")
        self.workspace.setFocus()
        run() if self.blank.isHidden() else self.blank.hide()

    def _black_out(self) -> None:
        self.scenes.player.pause()
        self.blank.setGeometry(self.window.rect())
        self.blank.show()
        self.blank.raise_()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.ink.clear()
            self.blank.setGeometry(self.window.rect())
            self.look.present(self.window.size())
            self.point(self.tools.is_pointing)
        return False
