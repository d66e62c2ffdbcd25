"""The column beside the plane while presenting: the scene's text, its parameters and the results."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QSizePolicy

from algorithms.data.dataset import Sample
from algorithms.narration.view import View
from algorithms.parameters import Configurable

from ...document.lessons import MOST_CONTROLS, has_other_points, has_strayed, owners, usual_controls, with_settings
from ...document.outcome import subject_of
from ..canvas.tools import TOOLS
from ..look import TEXT_PIXELS
from ..panels.form import Form
from ..panels.results import ResultsPanel
from ..panels.widgets import column, icon_button, label, row
from ..window.actions import Actions
from .card import OTHER_POINTS, action_button
from .scenes import Scenes
from .text import SceneText

WIDTH = 232
"""At a scale of 1."""
MARGIN = 12


class ShortForm(Form):
    """A parameter that a scene names is never behind "More"."""

    def _show_rows(self) -> None:
        self.more.setChecked(True)
        super()._show_rows()
        self.more.hide()


class Lectern(QFrame):
    def __init__(self, scenes: Scenes, actions: Actions) -> None:
        super().__init__()
        self.scenes, self.session, self.look = scenes, scenes.session, actions.look
        self.setObjectName("lectern")
        self.where, self.title = label(kind="muted"), label(kind="heading", wrap=True)
        self.text, self.forms = SceneText(), [ShortForm() for _ in range(MOST_CONTROLS)]
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for form in self.forms:
            form.changed.connect(self._change)
            form.refused.connect(self.session.report)
        self.results = ResultsPanel(scenes.player, self.look)
        self.tools = {name: action_button(actions, name) for name in ("pen", *TOOLS)}
        self.restore = action_button(actions, "restore-scene")
        self.back, self.forward = (action_button(actions, name) for name in ("present-back", "present-forward"))
        self.leave = icon_button(self.look, "close", "End the presentation (Esc)", actions["present"].trigger)
        self._controls = self.restore, self.back, self.forward, self.leave
        words = column(self.where, self.title, self.text, *self.forms, margin=MARGIN, gap=6)
        words.setStretchFactor(self.text, 1)
        layout = column(words, self.results, row(*self.tools.values(), None, *self._controls, margin=4, gap=0), gap=0)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)
        for name in TOOLS:
            actions[name].visibleChanged.connect(partial(self._show_tool, name))
            self._show_tool(name)
        self.hide()
        self.session.document_changed.connect(self._refresh)
        self.look.changed.connect(self._restyle)

    def _show_tool(self, name: str) -> None:
        self.tools[name].setVisible(self.tools[name].defaultAction().isVisible())

    def _restyle(self) -> None:
        scale, theme = self.look.scale, self.look.theme
        if not self.look.is_presenting:
            return
        pixels = round(TEXT_PIXELS * scale)
        self.setFixedWidth(round(WIDTH * scale))
        self.setStyleSheet(f"""
            QWidget {{ font-size: {round(0.92 * pixels)}px; }}
            QFrame#lectern {{ background: {theme.surface}; border-right: 1px solid {theme.rule}; }}
            QLabel#heading {{ font-size: {round(1.2 * pixels)}px; }}
            QLabel#muted {{ font-size: {round(0.8 * pixels)}px; }}
        """)
        for button in (*self.tools.values(), *self._controls):
            button.setIconSize(QSize(14, 14) * scale)
        self._refresh()

    def _refresh(self) -> None:
        if not self.look.is_presenting:
            return
        document, scene, count = self.session.document, self.scenes.scene, self.scenes.count
        known = owners(document)
        if scene and document.lesson:
            where = [f"{document.scene + 1} of {count}" * (count > 1), document.lesson.title * bool(scene.title)]
            title, text = scene.title or document.lesson.title, scene.text
        else:
            subject = document.views.get(document.mode) or document.pipeline[-1]
            where, title, text = [], subject.title, subject.summary()
        metrics, room = QFontMetrics(self.look.font(0.8)), self.minimumWidth() - 2 * MARGIN - 8
        self.where.setText(metrics.elidedText(" · ".join(filter(None, where)), Qt.TextElideMode.ElideRight, room))
        self.where.setVisible(any(where))
        self.title.setText(title[:100])
        largest = round(TEXT_PIXELS * self.look.scale)
        self.text.say(OTHER_POINTS if has_other_points(document) else text, range(largest, round(0.7 * largest), -1))
        self.restore.setVisible(has_strayed(document))

        keys: dict[str, set[str]] = {}
        for control in scene.controls if scene else usual_controls(document):
            name, _, key = control.partition(".")
            if name in known and key in known[name].parameters():
                keys.setdefault(name, set()).add(key)
        for form, name in zip(self.forms, (*keys, "", ""), strict=False):
            form.setVisible(bool(name))
            if owner := known.get(name):
                options = owner.options(subject_of(document)) if isinstance(owner, View) else None
                form.show_settings(owner, frozenset(owner.parameters().keys() - keys[name]), options)
                self._enlarge(form, keys[name])

    def _enlarge(self, form: Form, keys: set[str]) -> None:
        for key in keys:
            if form.rows[key].slider:
                form.rows[key].editor.setMinimumWidth(round(56 * self.look.scale))

    def _change(self, settings: Configurable, text: str, gesture: object) -> None:
        if isinstance(settings, Sample):
            self.session.replace_points(text, lambda old: old.resampled(settings), gesture)
        else:
            self.session.edit(text, lambda old: with_settings(old, settings), gesture)
