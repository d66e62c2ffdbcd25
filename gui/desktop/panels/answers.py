"""Practice's row under the caption: the choices while a question is asked, and then how it went."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from algorithms.narration.frame import Role

from ...document.practice import answer_keys, verdict
from ...figures.theme import mixed
from ..look import TEXT_PIXELS, Look
from ..player import Player
from .widgets import label, row, text_button

HEIGHT, WIDEST_CHOICE = 34, 330


def _key_cap(number: int, look: Look) -> QIcon:
    """A choice may itself be a number, so its key is drawn as a key."""
    pixmap, font = QPixmap(64, 48), look.font(2.6 / look.scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(look.theme.muted), 2.5))
        painter.setFont(font)
        painter.drawRoundedRect(cap := QRectF(2, 2, 44, 44), 9, 9)
        painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, str(number))
    return QIcon(pixmap)


class AnswerBar(QWidget):
    def __init__(self, player: Player, look: Look) -> None:
        super().__init__()
        self.player, self.look = player, look
        self.buttons: list[QPushButton] = []
        self._choices, self.remark = row(gap=8), label()
        self.remark.setMinimumWidth(1)
        self.onward = text_button("Next", "Go on (Right)", partial(player.by, 1))
        layout = row(self._choices, self.remark, None, self.onward, gap=8)
        layout.setContentsMargins(8, 2, 0, 2)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()
        for signal in (player.frame_changed, look.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        player, scale = self.player, self.look.scale
        self.setVisible(player.is_practising)
        if not player.is_practising:
            return
        self.setFixedHeight(round(HEIGHT * scale))
        self._offer(player.question.choices if player.question else ())
        self.onward.setText("Skip" if player.question else "Next")
        self.onward.setAccessibleName(self.onward.text())
        self.onward.setEnabled(player.hides_the_ending)
        text, role = self._remark()
        self.remark.setText(text)
        self.remark.setVisible(bool(text))
        theme = self.look.theme
        tint = f"color: {theme.muted};"
        if role:
            colour = theme.roles[role]
            tint = f"background: {mixed(colour, theme.paper, 0.18)}; border: 1px solid {colour}; padding: 0 8px;"
        self.setStyleSheet(
            f"QWidget {{ font-size: {round(TEXT_PIXELS * scale)}px; }} QPushButton {{ padding: 4px 14px; }}"
            f"QLabel {{ border-radius: 5px; {tint} }}"
        )

    def _offer(self, choices: tuple[str, ...]) -> None:
        while len(self.buttons) < len(choices):
            self.buttons.append(text_button("", "", partial(self.player.answer, len(self.buttons))))
            self.buttons[-1].setMinimumWidth(40)
            self._choices.addWidget(self.buttons[-1])
        look, metrics = self.look, QFontMetrics(self.look.font())
        digits = {at: digit for digit, at in answer_keys(choices).items()}
        for at, button in enumerate(self.buttons):
            button.setVisible(at < len(choices))
            if at < len(choices):
                text = metrics.elidedText(choices[at], Qt.TextElideMode.ElideRight, round(WIDEST_CHOICE * look.scale))
                button.setText(text.replace("&", "&&"))
                button.setAccessibleName(choices[at])
                button.setIcon(_key_cap(digits[at], look) if at in digits else QIcon())
                button.setIconSize(QSize(24, 18) * look.scale)

    def _remark(self) -> tuple[str, Role | None]:
        """With the colour of a verdict."""
        player, tally, question = self.player, self.player.tally, self.player.frame.question
        if player.question:
            hint = "Or click it on the plane. " * (player.question.places is not None)
            return hint + "This try does not count." * (not tally.counts(player.step + 1)), None
        if question and player.step in tally.choices:
            choice = tally.choices[player.step]
            role = Role.PRUNED if choice is None else Role.BEST if choice == question.answer else Role.WRONG
            return verdict(question, choice), role
        document = player.session.outcome.document
        lacks_query = document.query is None and document.mode not in document.views
        advice = " Place a query (Q) for questions about it." * lacks_query
        if not player.hides_the_ending:
            return f"That was the last step.{advice}", None
        return f"Step forward: you are asked before each decision.{advice}" * (not player.step), None
