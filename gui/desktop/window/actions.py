"""Every command of the window, by name. The menus fill this in; the toolbar and the playback controls draw on it."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from ..look import Look
from ..panels.entry import commit_typing


def native(keys: QKeySequence | str) -> str:
    """Keys as this system writes them, such as ⌘E on macOS."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class Actions:
    """`self[name]` is an action."""

    def __init__(self, window: QWidget, look: Look) -> None:
        self.window, self.look = window, look
        self._actions: dict[str, QAction] = {}
        self._icons: dict[str, str] = {}
        self._yielded: dict[QAction, list[QKeySequence]] = {}
        look.changed.connect(self._paint_icons)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def add(
        self,
        menu: QMenu | None,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        tip: str = "",
        icon: bool = False,
        group: QActionGroup | None = None,
        checkable: bool = False,
    ) -> QAction:
        """Whatever is being typed is committed before `run`, so that a command acts on what the user sees."""

        def trigger() -> None:
            commit_typing(self.window)
            run()

        action = self._actions[name] = QAction(text, self.window)
        action.setObjectName(name)
        if isinstance(keys, str):
            action.setShortcuts([QKeySequence(each) for each in keys.split()])
        else:
            action.setShortcuts(keys)
        shortcut = native(action.shortcut())
        action.setToolTip((tip or action.iconText()) + (f" ({shortcut})" if shortcut else ""))
        action.setCheckable(checkable or group is not None)
        action.triggered.connect(trigger)
        if icon:
            self.set_icon(name, name)
        for holder in (menu, group, self.window):  # the window too, so that the key works while the menus are hidden
            if holder is not None:
                holder.addAction(action)
        return action

    def yield_keys_to(self, takers: list[QAction]) -> None:
        """Every other action goes without their keys, until this is called again."""
        while self._yielded:
            action, keys = self._yielded.popitem()
            action.setShortcuts(keys)
        taken = [keys for taker in takers for keys in taker.shortcuts()]
        for action in self._actions.values():
            if action not in takers and any(keys in taken for keys in action.shortcuts()):
                self._yielded[action] = action.shortcuts()
                action.setShortcuts([keys for keys in action.shortcuts() if keys not in taken])

    def set_icon(self, name: str, icon: str) -> None:
        self._icons[name] = icon
        self[name].setIcon(self.look.icon(icon))

    def _paint_icons(self) -> None:
        for name, icon in self._icons.items():
            self.set_icon(name, icon)
