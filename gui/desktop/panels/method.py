"""The Method tab: the pipeline's stages and the selected one's parameters, or a view's settings."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QMenu, QWidget

from algorithms.narration.view import View
from algorithms.parameters import Configurable
from algorithms.registry import STAGES
from algorithms.stage import Classifier, Reducer, Stage

from ...document.model import MAX_PIPELINES, Document
from ...document.outcome import subject_of
from ..canvas.tools import Tools
from ..look import Look
from ..session import Session
from .form import Form
from .splits import SplitForm
from .view_settings import ViewSettings
from .widgets import Choice, column, drop_down, icon_button, label, named, row


class MethodPanel(QWidget):
    def __init__(self, session: Session, look: Look, tools: Tools) -> None:
        super().__init__()
        self.session = session
        self.selected = -1
        """A place in the pipeline; -1 follows its end."""
        self._shown: tuple[object, ...] = ()

        self.which = Choice("Pipeline to edit", "Which of the compared pipelines the controls below edit")
        self.which.activated.connect(lambda at: session.edit("choose a pipeline", lambda old: replace(old, active=at)))
        self.more = icon_button(
            look,
            "plus",
            "Compare another pipeline",
            lambda: session.edit("add a pipeline", Document.with_another_pipeline),
        )
        self.fewer = icon_button(
            look,
            "minus",
            "Remove this pipeline",
            lambda: session.edit("remove a pipeline", Document.without_active_pipeline),
        )
        self.shade = QCheckBox("Shade where others disagree")
        named(
            self.shade,
            self.shade.text(),
            "On the other planes, shade the places where the answer differs from this pipeline's",
        )
        self.shade.clicked.connect(lambda on: session.edit("shade", lambda old: replace(old, shade_disagreement=on)))
        self.comparing = QWidget()
        self.comparing.setLayout(column(row(self.which, self.more, self.fewer), self.shade))

        self.method = Choice("Method", "The method of the selected stage")
        for family, kinds in groupby(STAGES.values(), key=lambda kind: kind.family):
            self.method.addItem(family.upper())
            self.method.model().item(self.method.count() - 1).setEnabled(False)  # type: ignore[attr-defined]
            for kind in kinds:
                self.method.addItem(kind.title, kind.name)
                self.method.setItemData(self.method.count() - 1, kind.summary(), Qt.ItemDataRole.ToolTipRole)
        self.method.activated.connect(lambda at: self.choose(self.method.itemData(at)))

        self.stages = QListWidget()
        named(self.stages, "Stages", "The stages run from the top down. Select one to change it.")
        self.stages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stages.currentRowChanged.connect(self._select)
        self.add = icon_button(look, "plus", "Add a stage")
        self.add.setText("Add stage")
        self.add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        menu = QMenu(self)
        classifiers = QMenu("End with a classifier", menu)
        for _, kinds in groupby(STAGES.values(), key=lambda kind: kind.family):
            for kind in kinds:
                listing = classifiers if issubclass(kind, Classifier) else menu
                listing.addAction(kind.title, partial(self.insert, kind.name))
            listing.addSeparator()
        menu.addMenu(classifiers)
        drop_down(self.add, menu)
        self.up = icon_button(look, "up", "Move this stage earlier", lambda: self.shift(-1))
        self.down = icon_button(look, "down", "Move this stage later", lambda: self.shift(1))
        self.remove = icon_button(look, "minus", "Remove this stage", self.remove_selected)
        self.pipeline_box = QWidget()
        buttons = row(self.add, None, self.up, self.down, self.remove, gap=0)
        self.pipeline_box.setLayout(column(self.stages, self.method, buttons, gap=4))

        self.summary = label(kind="muted", wrap=True)
        self.form = Form()
        self.form.changed.connect(self._change)
        self.form.refused.connect(session.report)
        self.view = ViewSettings()
        self.view.form.changed.connect(self._change)
        self.view.form.refused.connect(session.report)
        self.splits = SplitForm(session, tools)
        parts = self.view, self.comparing, self.pipeline_box, self.summary, self.splits, self.form
        self.setLayout(column(*parts, None, margin=10, gap=8))
        session.document_changed.connect(self._refresh)
        self.splits.refresh()
        self._refresh()

    @property
    def place(self) -> int:
        count = len(self.session.document.pipeline)
        return self.selected if 0 <= self.selected < count else count - 1

    def _set(self, text: str, stages: list[Stage], selected: int, gesture: object = None) -> None:
        self.selected = selected
        self.session.edit(text, lambda old: old.with_pipeline(tuple(stages)), gesture)

    def _select(self, place: int) -> None:
        self.selected = place
        self._refresh()

    def choose(self, name: str) -> None:
        """Changes the selected stage's method. A classifier can only take the last place."""
        stages, place = list(self.session.document.pipeline), self.place
        if stages[place].name == name:
            return
        if issubclass(STAGES[name], Classifier) and place < len(stages) - 1:
            self.insert(name)
        else:
            stages[place] = STAGES[name]()
            self._set("change the method", stages, place)

    def insert(self, name: str) -> None:
        """A reducer goes before the classifier, and a classifier replaces the old one."""
        stage, pipeline = STAGES[name](), self.session.document.pipeline
        if isinstance(stage, Classifier) and pipeline[-1].name == name:
            self._select(-1)
            return
        reducers: list[Stage] = [each for each in pipeline if isinstance(each, Reducer)]
        ending = pipeline[len(reducers) :] if isinstance(stage, Reducer) else ()
        self._set("add a stage", [*reducers, stage, *ending], len(reducers))

    def shift(self, by: int) -> None:
        stages, place = list(self.session.document.pipeline), self.place
        stages.insert(place + by, stages.pop(place))
        self._set("reorder the stages", stages, place + by)

    def remove_selected(self) -> None:
        stages = list(self.session.document.pipeline)
        del stages[self.place]
        self._set("remove a stage", stages, self.place)

    def _change(self, settings: Configurable, text: str, gesture: object) -> None:
        if isinstance(settings, View):
            self.session.edit(text, lambda old: replace(old, views=old.views | {settings.name: settings}), gesture)
        elif isinstance(settings, Stage):
            stages = list(self.session.document.pipeline)
            stages[self.place] = settings
            self._set(text, stages, self.place, gesture)

    def _refresh(self) -> None:
        document, place = self.session.document, self.place
        state: tuple[object, ...]
        state = (document.pipelines, document.active, document.mode, document.views, document.shade_disagreement, place)
        state += (document.data.sample, document.data.test is None)
        if state == self._shown:
            return
        self._shown, pipeline, view = state, document.pipeline, document.views.get(document.mode)
        self.view.setVisible(view is not None and view.is_about_the_pipeline)
        if view and view.is_about_the_pipeline:
            self.view.show_view(view, subject_of(document))
            view = None
        self.comparing.setVisible(document.mode == "compare")
        self.pipeline_box.setVisible(view is None)
        self.which.clear()
        self.which.addItems([f"Pipeline {number + 1}" for number in range(len(document.pipelines))])
        self.which.setCurrentIndex(document.active)
        self.more.setEnabled(len(document.pipelines) < MAX_PIPELINES)
        self.fewer.setEnabled(len(document.pipelines) > 2)
        self.shade.setChecked(document.shade_disagreement)

        self.stages.blockSignals(True)
        self.stages.clear()
        self.stages.addItems([f"{number}.  {stage.title}" for number, stage in enumerate(pipeline, start=1)])
        self.stages.setCurrentRow(place)
        self.stages.blockSignals(False)
        self.stages.setFixedHeight(self.stages.sizeHintForRow(0) * min(len(pipeline), 5) + 6)
        self.stages.setVisible(len(pipeline) > 1)
        reducers = sum(isinstance(stage, Reducer) for stage in pipeline)
        self.up.setEnabled(0 < place < reducers)
        self.down.setEnabled(place < reducers - 1)
        for button in (self.up, self.down, self.remove):
            button.setVisible(len(pipeline) > 1)
        self.method.setPlaceholderText(pipeline[place].title)  # for a stage that was given in Python
        self.method.setCurrentIndex(self.method.findData(pipeline[place].name))

        settings = view or pipeline[place]
        ends_here = isinstance(settings, Reducer) and place == len(pipeline) - 1
        self.summary.setText(
            settings.summary() + (" The nearest point that is left then classifies." if ends_here else "")
        )
        self.form.show_settings(settings, options=view.options(subject_of(document)) if view else None)
