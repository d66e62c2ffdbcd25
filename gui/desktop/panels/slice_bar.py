"""The bar that chooses the plane. It is there only when the data has more than two features."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QToolButton, QWidget

from algorithms.words import counted

from ...document.model import Document
from ..look import Look
from ..session import Session
from .feature_sliders import COLUMNS, FeatureSliders, hidden_features
from .widgets import Choice, column, icon_button, label, named, row

ABOUT_COLOURS = (
    "The colours are exact on this slice through the data. Most points lie off the slice, so a point on "
    "another class's colour can still be classified correctly."
)
ABOUT_POINTS = "This is a slice through the data. Most points lie off it, and the paler ones are further away."
ABOUT_BOXES = " Red boxes mark the real mistakes."
UNDERSTOOD = "slices_understood"
GAPS = 44
"""The margins, the × and the spaces between the controls, in pixels."""


class SliceBar(QWidget):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session, self.look, self._settings = session, look, QSettings(self)
        self._features: tuple[str, ...] = ()
        self.choices = (
            Choice("Across", "What runs across the plane: a feature, or the first principal component."),
            Choice("Up", "What runs up the plane: a feature, or the second principal component."),
        )
        for axis, choice in enumerate(self.choices):
            choice.activated.connect(lambda index, axis=axis: self._choose(axis, index - 1))
        self.only = QCheckBox("Only these two features")
        named(self.only, self.only.text(), "Give the methods only the plane's features. The others are kept for later.")
        self.only.clicked.connect(self._switch)
        self.more, self.sliders = QToolButton(), FeatureSliders(session, look)
        named(self.more, "Sliders", "Sliders for the query's other features. The slice moves with them.")
        self.more.setCheckable(True)
        self.more.clicked.connect(self._refresh)

        self.note, self.explanation = QWidget(), label(kind="muted", wrap=True)
        words = row(self.explanation, icon_button(look, "close", "Got it", self._dismiss))
        words.setStretchFactor(self.explanation, 1)
        words.setContentsMargins(8, 0, 0, 3)
        self.note.setLayout(words)
        self._pair = row(self.choices[0], label("×", "muted"), self.choices[1], gap=6)
        self._extras = row(self.only, None, self.more, gap=6)
        self._bar = row(self._pair, self._extras, gap=4)
        self._bar.setContentsMargins(8, 0, 0, 0)
        self._bar.setStretchFactor(self._pair, 1)
        self._fitted: object = None
        layout = column(self._bar, self.sliders, self.note, gap=3)
        layout.setContentsMargins(0, 3, 8, 0)
        layout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hide()
        for signal in (session.document_changed, look.changed):
            signal.connect(self._refresh)

    def showEvent(self, _: object) -> None:
        self._refresh()

    def resizeEvent(self, _: object) -> None:
        self._fit_names()

    def _fit_names(self) -> None:
        """The two names share the room by their lengths, and get a line to themselves if that is not enough."""
        if self._fitted == (state := (self.width(), *(choice.currentText() for choice in self.choices))):
            return
        self._fitted, widths = state, [choice.wanted_width() for choice in self.choices]
        for choice, width in zip(self.choices, widths, strict=True):
            self._pair.setStretchFactor(choice, width)
        fits = sum(widths) + self._extras.sizeHint().width() + GAPS <= self.width()
        self._bar.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    @property
    def is_wanted(self) -> bool:
        return len(self.session.document.all_data.features) > 2 and not self.look.is_presenting

    def _refresh(self) -> None:
        if not self.is_wanted:
            return
        document = self.session.document
        features, others = document.all_data.features, len(hidden_features(document))
        if features != self._features:
            self._features = features
            self.more.setChecked(0 < others <= COLUMNS)
            for choice, ordinal in zip(self.choices, "12", strict=True):
                choice.clear()
                choice.addItems([f"Principal component {ordinal}", *features])
                choice.view().setMinimumWidth(min(choice.view().sizeHintForColumn(0) + 30, 420))
        for choice, feature in zip(self.choices, document.axes or (-1, -1), strict=True):
            choice.setCurrentIndex(feature + 1)
        self.only.setChecked(document.whole is not None)
        self.only.setEnabled(document.axes is not None)
        count = len(features) - len(document.axes or ())
        self.more.setText(f"{counted(count, 'slider')} {'▴' if self.more.isChecked() and others else '▾'}")
        self.more.setEnabled(others > 0)
        self._fit_names()
        about = ABOUT_COLOURS if document.overlays.regions else ABOUT_POINTS
        self.explanation.setText(about + ABOUT_BOXES * document.marks_mistakes)
        self.note.setVisible(others > 0 and not self._settings.contains(UNDERSTOOD))
        self.sliders.setVisible(others > 0 and self.more.isChecked())
        if not self.sliders.isHidden():
            self.sliders.refresh()

    def _choose(self, axis: int, feature: int) -> None:
        """Choosing the other axis's feature swaps the two. A negative feature is the principal components."""
        current = self.session.document.axes
        axes = list(current or (0, 1))
        if axes[1 - axis] == feature:
            axes[1 - axis] = axes[axis]
        axes[axis] = feature
        chosen = None if feature < 0 else (axes[0], axes[1])
        if chosen is None or chosen != current:
            self.session.edit("choose the plane", lambda old: old.with_axes(chosen))

    def _switch(self, is_only: bool) -> None:
        if is_only:
            self.session.edit("use only two features", Document.narrowed)
        else:
            self.session.edit("use all the features", Document.widened)

    def _dismiss(self) -> None:
        self._settings.setValue(UNDERSTOOD, True)
        self._refresh()
