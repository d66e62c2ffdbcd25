"""Hart's condensed nearest neighbour rule (1968)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import spokes
from ..narration.frame import Frame, Lines, Role, rings
from ..narration.timeline import Phase
from ..stage import Reducer, Training
from ..words import counted, figure
from ..work import Note, Progress, Work
from .index import NeighbourIndex
from .metrics import EUCLIDEAN
from .reduction import Survivors

BLOCK = 2048
"""Storing a point updates only its own block at once, so the cost of a store does not grow with the data."""
CODE = (
    "store the first point",
    "scan the points not yet stored:",
    "    if 1-NN on the store errs: store it",
    "repeat until a scan stores none",
)


@dataclass(frozen=True, kw_only=True)
class Hart(Reducer):
    """Starts from one point, and stores each point that the store so far would misclassify."""

    name = "condense-hart"
    title = "Hart condensing"
    family = "Condensing"

    def reduce(self, training: Training) -> Work[Array]:
        store = Store(training)
        blocks = [Block(training, start) for start in range(0, len(training), BLOCK)]
        store.add(0, 0)
        scan_ends = [1]
        while len(scan_ends) < 2 or scan_ends[-1] > scan_ends[-2]:
            for block in blocks:
                yield Progress(block.start / len(training))
                block.scan(store)
            scan_ends.append(len(store.members))
        conflicts = sum(int(block.wrong.sum()) for block in blocks)
        if conflicts:
            yield Note(f"points of different classes coincide, so 1-NN still gets {counted(conflicts, 'point')} wrong.")
        yield from _phases(store, scan_ends)
        return np.sort(store.members)


class Store:
    def __init__(self, training: Training) -> None:
        self.training = training
        self.members: list[int] = []
        self.misled_by: list[int] = []
        self.lacks = np.ones(len(training), bool)

    def add(self, position: int, misled_by: int) -> None:
        self.members.append(position)
        self.misled_by.append(misled_by)
        self.lacks[position] = False


class Block:
    """Consecutive points, each with its nearest stored point."""

    def __init__(self, training: Training, start: int) -> None:
        self.training = training
        self.start = start
        self.points = np.asfortranarray(training.points[start : start + BLOCK])
        self.labels = training.labels[start : start + BLOCK]
        self.keys = np.full(len(self.labels), np.inf)
        self.nearest = np.zeros(len(self.labels), np.intp)
        self.wrong = np.zeros(len(self.labels), bool)
        self.seen = 0

    def scan(self, store: Store) -> None:
        self._catch_up(np.sort(store.members[self.seen :]))
        # This loop is nearly all the cost, and each numpy call in it counts.
        wrong, keys, nearest, columns = self.wrong, self.keys, self.nearest, self.points.T
        differs = self.labels != np.arange(len(self.training.classes))[:, None]
        at, has_later_rows = 0, self.seen > 0
        while at < len(wrong) and wrong[at := at + int(wrong[at:].argmax())]:
            if store.lacks[position := self.start + at]:
                store.add(position, int(nearest[at]))
                terms = EUCLIDEAN.term(columns - columns[:, at, None])
                offered = EUCLIDEAN.join(terms[0], terms[1])
                closer = offered < keys
                if has_later_rows and np.count_nonzero(level := offered == keys):
                    closer |= level & (nearest > position)
                won = closer.nonzero()[0]
                keys[won], nearest[won], wrong[won] = offered[won], position, differs[self.labels[at]][won]
            at += 1
        self.seen = len(store.members)

    def _catch_up(self, news: Array) -> None:
        """Takes in what other blocks have stored since this one's last scan."""
        if len(news):
            points = self.training.points
            found = news[NeighbourIndex(points[news], 1).nearest(self.points)[:, 0]]
            offered = EUCLIDEAN.key(self.points, points[found])
            won = (offered < self.keys) | ((offered == self.keys) & (found < self.nearest))
            self.keys[won], self.nearest[won] = offered[won], found[won]
            self.wrong[:] = self.training.labels[self.nearest] != self.labels


def _phases(store: Store, scan_ends: list[int]) -> list[Phase]:
    training, members, points = store.training, np.array(store.members), store.training.points
    survivors = Survivors(training, lambda size: np.sort(members[:size]))

    def first(_: int) -> Frame:
        marks = (rings(points[0], Role.ACTIVE, "just stored", size=2.6),)
        return survivors.shown(Frame(f"The store starts with {training.named(0)}.", code=CODE, line=0, marks=marks), 1)

    def scan(number: int, begin: int, end: int) -> Phase:
        def draw(step: int) -> Frame:
            if begin + step == end:
                outcome = "The store has changed, so scan again." if end > begin else "The store is complete."
                caption = f"Scan {number} stored {counted(end - begin, 'point')}. {outcome}"
                return survivors.shown(Frame(caption, code=CODE, line=3), end)
            stored, misleader = members[begin + step], store.misled_by[begin + step]
            distance = float(EUCLIDEAN.distance(points[stored], points[misleader]))
            caption = (
                f"Scan {number} reaches {training.named(stored)}. The nearest in the store, {figure(distance)} "
                f"away, is {training.named(misleader)}: the wrong class, so the point is stored."
            )
            marks = (
                Lines(spokes(points[stored], points[misleader]), Role.WRONG),
                rings(points[misleader], Role.WRONG, "nearest stored"),
                rings(points[stored], Role.ACTIVE, "just stored", size=2.6),
            )
            return survivors.shown(Frame(caption, code=CODE, line=2, marks=marks), begin + step + 1)

        return Phase(end - begin + 1, draw, lambda: range(min(2, end - begin)))

    return [Phase(1, first), *map(scan, range(1, len(scan_ends)), scan_ends, scan_ends[1:])]
