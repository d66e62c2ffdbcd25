"""Practice's switch, and the keys that answer its questions."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from ...document.practice import can_practise, is_practising
from ..panels.answers import KEYS
from ..player import Player
from .actions import Actions


def practice_section(menu: QMenu, actions: Actions, player: Player) -> QAction:
    """Returns the switch."""
    session = player.session

    def refresh() -> None:
        switch.setEnabled(can_practise(session.document))
        switch.setChecked(is_practising(session.document))
        again.setEnabled(is_practising(session.document))

    def give_out_the_numbers() -> None:
        """They choose a class, except while a question is asked."""
        choices = len(player.question.choices) if player.question else 0
        for number in range(1, KEYS + 1):
            actions[f"class-{number}"].setEnabled(not choices)
            actions[f"answer-{number}"].setEnabled(number <= choices)

    menu.addSeparator()
    toggle = partial(session.edit, "switch Practice", lambda old: replace(old, practice=not old.practice))
    tip = "Hide the ending, and predict each decision before it is shown"
    switch = actions.add(menu, "practice", "&Practice", toggle, "P", tip, checkable=True)
    again = actions.add(menu, "practice-again", "Start Practice &Again", player.start_again, "Shift+P")
    for number in range(1, KEYS + 1):
        actions.add(None, f"answer-{number}", f"Answer {number}", partial(player.answer, number - 1), str(number))
    session.document_changed.connect(refresh)
    player.frame_changed.connect(give_out_the_numbers)
    refresh()
    give_out_the_numbers()
    return switch
