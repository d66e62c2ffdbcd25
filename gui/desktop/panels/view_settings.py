"""The settings of a view that is about the pipeline. They sit above the pipeline's own."""

from PySide6.QtWidgets import QButtonGroup, QFrame, QSizePolicy, QToolButton, QWidget

from algorithms.narration.view import Subject, View

from .form import Form
from .widgets import column, label, named, row


class ViewSettings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.form, self.tabs = Form(), dict[str, QToolButton]()
        self._group, self._row = QButtonGroup(self), row(gap=2)
        rule = QFrame()
        rule.setObjectName("edged")
        rule.setFixedHeight(1)
        self.setLayout(column(self._row, self.form, rule, label("Pipeline", "heading"), gap=8))

    def show_view(self, view: View, subject: Subject) -> None:
        if type(view) is not type(self.form.settings):
            self._make_tabs(view)
        if view.tabs:
            self.tabs[getattr(view, view.tabs)].setChecked(True)
        self.form.show_settings(view.suited_to(subject), frozenset([view.tabs]), view.options(subject))

    def _make_tabs(self, view: View) -> None:
        while self.tabs:
            self.tabs.popitem()[1].deleteLater()
        for value in view.parameters()[view.tabs].choices if view.tabs else ():
            self.tabs[value] = button = QToolButton()
            button.setText(value.capitalize())
            button.setCheckable(True)
            named(button, button.text(), view.parameters()[view.tabs].help)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, value=value: self.form.change(view.tabs, value))
            self._group.addButton(button)
            self._row.addWidget(button)
