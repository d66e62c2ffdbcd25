"""Wilson editing (1972). The repeated and all-k variants are Tomek's (1976)."""

from dataclasses import dataclass

from ...parameters import choice
from ...stage import Reduced, Training
from ...work import Work
from .passes import Editing, Editor, voters_field


@dataclass(frozen=True, kw_only=True)
class Wilson(Editor):
    """Deletes every point that its k nearest neighbours give to another class."""

    name = "edit-wilson"
    title = "Wilson editing"
    k: int = voters_field(3)
    variant: str = choice(
        "Variant",
        "One pass; passes until nothing changes; or one pass that tries every number of neighbours from 1 to k.",
        *("once", "repeated", "all-k"),
    )

    def reduce(self, training: Training) -> Work[Reduced]:
        editing = Editing(training, self, self.k)
        while (yield from editing.has_enough()):
            marked = yield from editing.outvoted(editing.alive, by=editing.alive, every_k=self.variant == "all-k")
            deleted = yield from editing.delete(marked)
            if not deleted or editing.quiet_passes or self.variant != "repeated":
                break
        return editing.record
