"""How well the pipeline does, and how large it is."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from algorithms.evaluation.cross_validation import usual_folds
from algorithms.evaluation.scores import Score
from algorithms.narration.frame import Table
from algorithms.words import percent

from ..canvas.table_sheet import TableSheet
from ..look import Look
from ..player import Player
from .widgets import column, label

FADE_MS = 100
"""New figures mostly come sooner, and then the panel does not blink."""


def _cells(score: Score) -> tuple[str, ...]:
    return f"{score.errors:,}/{score.points:,}", percent(score.error_rate), percent(score.reject_rate)


class ResultsPanel(QFrame):
    def __init__(self, player: Player, look: Look) -> None:
        super().__init__()
        self.player, self.session, self.look = player, player.session, look
        self.setObjectName("edged")
        self.rates, self.facts = TableSheet(look), label(wrap=True)
        self.rates.setToolTip(
            "Shares of all the points tried. A rejected point is not counted as an error.\n"
            "Leave-one-out classifies each point from all the others. Fresh points are new draws from the sample.\n"
            "Cross-validation (CV) divides the points into folds, and fits the whole pipeline again without each fold."
        )
        self.facts.setContentsMargins(8, 0, 4, 0)
        self.setLayout(column(self.rates, self.facts, margin=4, gap=2))
        self._fading = QTimer(self, singleShot=True, interval=FADE_MS)
        self._fading.timeout.connect(lambda: self.setEnabled(False))
        for signal in (self.session.scores_changed, self.session.outcome_changed):
            signal.connect(self._refresh)
        player.frame_changed.connect(self._show_or_hide)
        look.changed.connect(self._refresh)
        self.hide()

    def _show_or_hide(self) -> None:
        outcome = self.session.outcome
        has_results = outcome.run.model is not None and len(outcome.document.data) > 0
        self.setVisible(has_results and not self.player.hides_the_ending)

    def _refresh(self) -> None:
        outcome, runs = self.session.outcome, self.session.scores
        model = outcome.run.model
        if model is None or (not self.session.has_scores and self.session.is_measuring):
            # Fading the old figures, rather than blanking them, keeps the panel still during a drag.
            if self.isEnabled() and not self._fading.isActive():
                self._fading.start()
            return
        self._fading.stop()
        self.setEnabled(True)
        self.rates.setVisible(self.session.has_scores)
        if not self.session.has_scores:
            self.rates.show_table(Table("Results", (), ()))
            self.facts.setText("The errors were not measured.")
            self.facts.show()
            return
        rows = [(each.name.removesuffix(" points").capitalize(), *_cells(each)) for each in runs[outcome.active]]
        if validation := outcome.run.validation:
            name = f"{min(usual_folds(len(model.data)), len(model.data))}-fold CV"
            cells = _cells(validation.value) if validation.value else ("…" if self.session.is_measuring else "–",) * 3
            rows.insert(len(rows) - (model.data.held_out is not None), (name, *cells))
        header = ["Results", "Wrong", "Error", "Reject"]
        scores = [*runs[outcome.active], validation.value if validation else None]
        if self.look.is_presenting and not any(score and score.rejected for score in scores):
            header.pop()  # large text leaves no room for a column of noughts
        self.rates.show_table(Table("Results", tuple(header), tuple(row[: len(header)] for row in rows)))
        facts = []
        if model.reductions:
            facts.append(f"Kept {len(model.kept):,} of {len(model.data):,} points.")
            if outcome.run.story and outcome.run.story.gain and outcome.run.story.gain.value:
                first, last = outcome.run.story.gain.value
                facts.append(
                    f"1-NN error {percent(first.error_rate)} before, {percent(last.error_rate)} after ({first.name})."
                )
        if size := model.predictor.facts:
            facts.append(", ".join(f"{name} {value:,}" for name, value in size.items()).capitalize() + ".")
        self.facts.setText(" ".join(facts))
        self.facts.setVisible(bool(facts))
