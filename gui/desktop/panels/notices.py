"""Words over and above the plane: hints and messages."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from algorithms.words import listed

from ..look import Look
from ..session import CANCELLED, Message, Session
from .widgets import icon_button, label, row, text_button

LONGEST = 420
LINGER_MS = 9_000


def _brief(text: str) -> str:
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"


class Notices:
    """They float over the plane, so that it never changes size under the pointer."""

    def __init__(self, over: QWidget, session: Session, look: Look) -> None:
        self.over, self.session, self._headroom = over, session, 0
        self.hint = label(kind="hint", wrap=True)
        self.hint.setParent(over)
        self.hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.message: Message | None = None
        self._hides_notes = False
        self.box, self.text = QFrame(over), label(wrap=True)
        self.box.setObjectName("message")
        self.offer = text_button("Accept", "", self._accept)
        layout = row(
            self.text, self.offer, icon_button(look, "close", "Dismiss the message", self.dismiss), margin=5, gap=8
        )
        layout.setStretchFactor(self.text, 1)
        self.text.setContentsMargins(5, 0, 0, 0)
        self.box.setLayout(layout)
        self._timer = QTimer(over, singleShot=True, interval=LINGER_MS)
        self._timer.timeout.connect(self.dismiss)
        self.hint.hide()
        self.box.hide()
        session.told.connect(self._show_message)
        session.outcome_changed.connect(self._show_hints)
        session.withdrawn.connect(self.withdraw)

    def hide_notes(self, are_hidden: bool) -> None:
        """A run's notes may say how it ended."""
        if are_hidden != self._hides_notes:
            self._hides_notes = are_hidden
            self._show_hints()

    def _show_hints(self) -> None:
        outcome = self.session.outcome
        hints: dict[str, list[str]] = {}
        for number, run in enumerate(outcome.runs, start=1):
            for hint in filter(None, (run.refusal, *(() if self._hides_notes else run.notes))):
                hints.setdefault(hint[0].upper() + hint[1:].removesuffix(".") + ".", []).append(str(number))
        text = " ".join(
            hint if len(runs) >= len(outcome.runs) else f"In {listed(runs)}: {hint}" for hint, runs in hints.items()
        )
        if not len(outcome.document.data) and outcome.document.mode != "rotation":
            text = "Click to add a point, type one in the Data tab, or choose a sample."
        if _brief(text) != self.hint.text():  # or one that was put away would come back at every click
            self.hint.setText(_brief(text))
            self.hint.setVisible(bool(text))
        self.place()

    def put_away(self) -> None:
        """The message, and the hint until it has something new to say."""
        self.hint.hide()
        self.dismiss()

    def _show_message(self, message: Message) -> None:
        self.message = message
        self.text.setText(_brief(message.text))
        self.offer.setText(message.offer)
        self.offer.setAccessibleName(message.offer or "Accept")
        self.offer.setVisible(message.accept is not None)
        self.box.setProperty("problem", message.is_problem)
        self.box.style().polish(self.box)
        self.box.show()
        self.place()
        if message.is_problem or message.accept:
            self._timer.stop()
        else:
            self._timer.start()

    def withdraw(self, topic: str) -> None:
        if topic == "cancelled" and self.hint.text() == CANCELLED:  # the next outcome may be long in coming
            self.hint.clear()
            self.hint.hide()
        if self.message and self.message.topic == topic:
            self.dismiss()

    def _accept(self) -> None:
        message = self.message
        self.dismiss()
        if message and message.accept:
            message.accept()

    def dismiss(self) -> None:
        self.message = None
        self.box.hide()
        self.place()

    def keep_below(self, headroom: int) -> None:
        if headroom != self._headroom:
            self._headroom = headroom
            self.place()

    def place(self) -> None:
        top, room = self._headroom + 12, self.over.width() - 90
        for notice, text in ((self.box, self.text), (self.hint, self.hint)):
            if not notice.isHidden():
                notice.ensurePolished()
                extras = (
                    30
                    if notice is self.hint
                    else 70 + (self.offer.sizeHint().width() + 8) * (not self.offer.isHidden())
                )
                width = min(room, text.fontMetrics().horizontalAdvance(text.text()) + extras)
                notice.setGeometry(66 + (room - width) // 2, top, width, notice.heightForWidth(width))
                notice.raise_()
                top += notice.height() + 6
