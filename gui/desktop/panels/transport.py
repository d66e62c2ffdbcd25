"""The caption, the playback controls, and the progress of slow work."""

import time

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractSlider, QFrame, QProgressBar, QSizePolicy, QToolButton, QWidget

from ..fitted_text import FittedText
from ..jobs import Jobs
from ..look import Look
from ..player import SPEEDS, Player
from .answers import AnswerBar
from .widgets import Choice, column, label, named, row, text_button

PROGRESS_AFTER = 0.45
"""Seconds."""
MARGIN = 9
LEAST_STAGE_SHARE = 0.5
"""Of an equal share. A stage of five steps beside one of five thousand must still be seen and reached."""


class Scrubber(QAbstractSlider):
    """The timeline, with its stages marked."""

    def __init__(self, player: Player, look: Look) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal, maximum=0)
        self.player, self.look = player, look
        named(self, "Step", "Drag to any step")
        self.setFixedHeight(36)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.valueChanged.connect(player.go)
        self._stages = player.timeline.stages
        look.changed.connect(self.update)

    def refresh(self) -> None:
        self.blockSignals(True)
        self.setRange(0, self.player.timeline.last)
        self.setValue(self.player.step)
        self.blockSignals(False)
        if self._stages != (stages := self.player.timeline.stages):
            self._stages = stages
            self.update()

    def _knots(self) -> tuple[list[int], list[float]]:
        """Steps at the ends of the stages, and their x positions."""
        timeline = self.player.timeline
        steps = sorted({0, timeline.last, *(max(first - 1, 0) for first, _ in timeline.stages)})
        sizes = np.diff(steps)
        shares = np.r_[0, np.cumsum(np.maximum(sizes, LEAST_STAGE_SHARE * timeline.last / max(len(sizes), 1)))]
        return steps, (MARGIN + (self.width() - 2 * MARGIN) * shares / (shares[-1] or 1)).tolist()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        steps, xs = self._knots()
        self.setValue(round(float(np.interp(event.position().x(), xs, steps))))

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, _: object) -> None:
        if not self.maximum():
            return
        theme, (steps, xs) = self.look.theme, self._knots()
        here = float(np.interp(self.value(), steps, xs))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.look.font(0.85 / self.look.scale)
            painter.setFont(font)
            for last, left, right in zip(steps[1:], xs, xs[1:], strict=False):
                painter.fillRect(QRectF(left + 1, 10, right - left - 2, 5), QColor(theme.rule))
                painter.fillRect(QRectF(left + 1, 10, max(min(right - 1, here) - left - 1, 0), 5), QColor(theme.accent))
                title = painter.fontMetrics().elidedText(
                    self.player.timeline.stage_at(last), Qt.TextElideMode.ElideRight, int(right - left - 4)
                )
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRectF(left + 1, 20, right - left, 16), title)
            painter.setPen(QColor(theme.paper))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(QPointF(here, 12.5), 7, 7)


class Busy(QWidget):
    """Appears when a job has taken long enough to be noticed."""

    appeared = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.jobs = jobs
        self.title, self.bar = label(kind="muted"), QProgressBar(textVisible=False, maximum=100)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedSize(90, 8)
        self.setLayout(
            row(self.title, self.bar, text_button("Cancel", "Stop computing (Esc)", jobs.cancel_titled), gap=8)
        )
        self.hide()
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        jobs.started.connect(self._watch)
        self._watch()  # the first job is older than this

    def showEvent(self, _: object) -> None:
        self.appeared.emit()

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _poll(self) -> None:
        job = self.jobs.slowest()
        self.setVisible(job is not None and time.monotonic() - job.born > PROGRESS_AFTER)
        if job is None:
            self._timer.stop()
        else:
            self.title.setText(f"{job.title}…")
            self.bar.setValue(round(100 * job.share))


class Transport(QFrame):
    def __init__(self, player: Player, look: Look, actions: list[QAction], practice: QAction) -> None:
        super().__init__()
        self.player = player
        self.setObjectName("edged")
        self.caption, self.scrubber, self.busy = (
            FittedText(look, 1.2, lines=2),
            Scrubber(player, look),
            Busy(player.session.jobs),
        )
        buttons = [QToolButton() for _ in actions]
        for button, action in zip(buttons, actions, strict=True):
            button.setDefaultAction(action)
            button.setObjectName(action.objectName())
            named(button, action.iconText(), action.toolTip())
        self.position = label()
        self.position.setMinimumWidth(150)
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Choice("Speed", "Playback speed")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(lambda at: setattr(player, "speed", SPEEDS[at]))
        self.controls = QWidget()
        self.practice, self.answers = QToolButton(), AnswerBar(player, look)
        self.practice.setDefaultAction(practice)
        named(self.practice, practice.iconText(), practice.toolTip())
        self.tally, self.scoring = label(), QWidget()
        self.again = text_button("Start Again", "Go to the first step, with a new tally", player.start_again)
        self.scoring.setLayout(row(None, self.tally, self.again, None, gap=12))
        self.scoring.setSizePolicy(self.scrubber.sizePolicy())
        self.scoring.setFixedHeight(self.scrubber.height())
        self.scoring.hide()
        parts = self.practice, self.scrubber, self.scoring, self.busy, self.position, self.speed
        self.controls.setLayout(row(row(*buttons, gap=1), *parts, gap=8))
        layout = column(self.caption, self.answers, self.controls, gap=0)
        layout.setContentsMargins(6, 5, 10, 2)
        self.setLayout(layout)
        player.frame_changed.connect(self._refresh)
        for signal in (self.busy.appeared, player.session.document_changed):
            signal.connect(self._drop_stale_caption)

    def _drop_stale_caption(self) -> None:
        """Through a long wait, it would go on describing the points or the method of before."""
        session = self.player.session
        if not self.busy.isHidden() and session.outcome.document is not session.document:
            self.caption.say("")

    def _refresh(self) -> None:
        """In Practice, the number of steps that are left would tell how a search or a tree ends."""
        player = self.player
        self.caption.say(player.frame.caption)
        total = "" if player.hides_the_ending else f" of {player.timeline.last:,}"
        position = f"{'before ' * bool(player.question)}step {player.step + bool(player.question):,}{total}"
        self.position.setText(position if player.timeline.last else "")
        self.tally.setText(str(player.tally))
        self.scrubber.setVisible(not player.is_practising)
        self.scoring.setVisible(player.is_practising)
        self.scrubber.refresh()
