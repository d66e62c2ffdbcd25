"""The View menu's switch for gliding between steps. It belongs to the user, and not to a document."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from .actions import Actions
from .workspace import Workspace


def motion_section(menu: QMenu, actions: Actions, workspace: Workspace, settings: QSettings) -> None:
    def glide(seconds: float) -> None:
        for plane in workspace.planes:
            plane.glide.start(plane.shown, seconds if switch.isChecked() else 0)

    def remember() -> None:
        settings.setValue("motion", switch.isChecked())
        glide(0)

    tip = "Let balls, lines and turning points glide from one step to the next."
    switch = actions.add(None, "motion", "Mo&tion", remember, tip=tip, checkable=True)
    switch.setChecked(bool(settings.value("motion", True, bool)))
    menu.insertAction(actions["system"], switch)
    menu.insertSeparator(actions["system"])
    workspace.player.leaving.connect(glide)
