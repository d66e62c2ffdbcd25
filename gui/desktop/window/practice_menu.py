"""Practice's switch, and the keys that answer its questions."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from ...document.practice import answer_keys, can_practise, is_practising
from ..player import Player
from .actions import Actions


def practice_section(menu: QMenu, actions: Actions, player: Player) -> QAction:
    """Returns the switch."""
    session, restore_key = player.session, actions["restore-scene"].shortcut()

    def refresh() -> None:
        switch.setEnabled(can_practise(session.document))
        switch.setChecked(is_practising(session.document))
        again.setEnabled(is_practising(session.document))

    def keys() -> dict[int, int]:
        return answer_keys(player.question.choices if player.question else ())

    def answer(digit: int) -> None:
        player.answer(keys().get(digit))

    def give_out_the_numbers() -> None:
        """They choose a class or restore the scene, except while a question is asked."""
        taken = keys()
        actions["restore-scene"].setShortcut(QKeySequence() if 0 in taken else restore_key)
        for digit in range(1, 10):
            actions[f"class-{digit}"].setEnabled(not taken)
        for digit in range(10):
            actions[f"answer-{digit}"].setEnabled(digit in taken)

    menu.addSeparator()
    toggle = partial(session.edit, "switch Practice", lambda old: replace(old, practice=not old.practice))
    tip = "Hide the ending, and predict each decision before it is shown"
    switch = actions.add(menu, "practice", "&Practice", toggle, "P", tip, checkable=True)
    again = actions.add(menu, "practice-again", "Start Practice &Again", player.start_again, "Shift+P")
    for digit in range(10):
        actions.add(None, f"answer-{digit}", f"Answer {digit}", partial(answer, digit), str(digit))
    session.document_changed.connect(refresh)
    player.frame_changed.connect(give_out_the_numbers)
    refresh()
    give_out_the_numbers()
    return switch
