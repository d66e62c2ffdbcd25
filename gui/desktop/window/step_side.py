"""What the side column shows for the current step, and whether it shows at all."""

from dataclasses import replace

from algorithms.narration.frame import Frame

from ..look import Look
from ..panels.side import Side
from ..player import Player


class StepSide(Side):
    def __init__(self, player: Player, look: Look) -> None:
        super().__init__(look, player.session.jobs)
        self.player, self._document = player, player.session.outcome.document
        self._first_code: tuple[object, tuple[str, ...]] = None, ()

    def show_step(self, has_plane: bool) -> None:
        player, outcome = self.player, self.player.session.outcome
        frame, timeline, document, earlier = player.frame, player.timeline, outcome.document, self._document
        self._document = document
        is_bare = not (frame.code or frame.panels or document.mode in document.views) and timeline.last > 0
        if is_bare and not player.step:
            # The first step shows only the points, so it borrows the second's pseudocode, with no line lit.
            if self._first_code[0] != (method := (document.pipeline, document.query is None)):
                self._first_code = method, timeline.frame(1).code
            frame = replace(frame, code=self._first_code[1])
        lacks_query = is_bare and not frame.code and document.query is None
        stays_empty = lacks_query and timeline.last == 1 and self.look.is_presenting
        is_wanted = (len(outcome.runs) == 1 or player.is_practising) and not stays_empty  # for a question's numbers
        is_edit = document is not earlier and document.styles == earlier.styles and document.origin is earlier.origin
        self.setVisible(is_wanted)
        self.show_frame(frame if is_wanted else Frame(""), document.styles, has_plane, is_edit)
        self.advice.setVisible(lacks_query and not self.look.is_presenting)
