"""The toolbar: the commands that are used most."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from ..canvas.tools import TOOLS
from ..panels.widgets import drop_down, named
from .actions import Actions
from .menus import MODES_AS_SHOWN


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, samples: QMenu) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("tools")
        self.toggleViewAction().setVisible(False)
        for tool in TOOLS:
            self._add_button(actions[tool], is_labelled=True)
        self.addSeparator()
        for name in ("undo", "redo", "fit"):
            self._add_button(actions[name])
        self.addSeparator()
        self._add_button(actions["standardise"])
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        for mode in MODES_AS_SHOWN:
            self._add_button(actions[mode])
        self.addSeparator()
        sample = QAction("Sample ▾", self)
        sample.setToolTip("Load generated or bundled points. The Data tab has a sample's size, noise and seed.")
        drop_down(self._add_button(sample), samples)
        self._add_button(actions["export"], is_labelled=True)

    def _add_button(self, action: QAction, is_labelled: bool = False) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        named(button, action.iconText(), action.toolTip())
        if is_labelled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button
