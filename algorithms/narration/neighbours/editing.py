"""The steps of editing. Each pass has its split, a test of each point, and the deletion."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...arrays import Array
from ...geometry import spokes
from ...neighbours.best import Best
from ...neighbours.editing.multiedit import FEWEST, PARTS, QUIET_PASSES, next_part
from ...neighbours.editing.passes import Edited, Voters, marks_from
from ...neighbours.editing.wilson import Wilson
from ...neighbours.knn import Knn, NeighbourVote
from ...words import counted, figures_apart, listed, tally
from ..frame import Dots, Frame, Lines, Mark, Question, Role, Table, crosses, rings
from ..questions import close_up, numbers, to_measure, yes_or_no
from ..sketch import Sketch
from ..timeline import Phase
from .ballot import RUNNERS_UP, distances_of, tie_remark
from .reduction import ReducerNarrator

KEY_TESTS, MOST_NUMBERED, MOST_LISTED = 2, 12, 40
MARK = "    if another class wins: mark it"
DELETE = "delete the marked points"
UNLESS = "  (stop if k or fewer would be left)"


class PassRecord:
    """One pass, worked out again from the editor's small record."""

    def __init__(self, narrator: "EditingNarrator", number: int) -> None:
        record, self.number, self.training = narrator.record, number, narrator.training
        self.alive, self.facts = record.before(number), record.passes[number - 1]
        self.parts, self.pairs = narrator.arrangement(number)
        self.tested = np.concatenate([tested for tested, _ in self.pairs])
        spared = self.facts.spared
        self.is_marked = record.gone_in[self.tested] == number if spared is None else np.isin(self.tested, spared)
        self._k, self._voters = record.k, lru_cache(3)(lambda pair: Voters(self.training, self.pairs[pair][1]))
        self.rule = lru_cache(3)(
            lambda pair: NeighbourVote(self.training.subset(self.pairs[pair][1]), Knn(k=record.k, ties="reject"))
        )

    def pair_of(self, turn: int) -> int:
        return int(np.searchsorted(np.cumsum([len(tested) for tested, _ in self.pairs]), turn, "right"))

    def nearest(self, turn: int, more: int = 0) -> Best:
        found = self._voters(self.pair_of(turn)).nearest(self.tested[turn : turn + 1], self._k + more)
        return Best(found.rows[0], found.keys[0])


class EditingNarrator(ReducerNarrator[Edited]):
    """Its pseudocode has a line each for the set-up, the test, the mark, the deletion and its exception."""

    opening: str
    every_k = False

    def __init__(self, record: Edited, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        self._pass = lru_cache(maxsize=2)(partial(PassRecord, self))

    def arrangement(self, number: int) -> tuple[list[Array], list[tuple[Array, Array]]]:
        """A pass's parts, and each set of tested points with the points that vote on them."""
        alive = self.record.before(number)
        return [], [(alive, alive)]

    def survivors(self, moment: int) -> Array:
        return self.record.before(moment)

    def fitting(self) -> Iterable[Phase]:
        for number, facts in enumerate(self.record.passes, start=1):
            yield Phase(facts.tested + 2, partial(self._step, number), partial(self._keys, number))

    def _keys(self, number: int) -> list[int]:
        return [0, *(np.flatnonzero(self._pass(number).is_marked)[:KEY_TESTS] + 1)]

    def _step(self, number: int, step: int) -> Frame:
        now = self._pass(number)
        return (
            self._deletion(now) if step > len(now.tested) else self._test(now, step - 1) if step else self._split(now)
        )

    def _parts(self, now: PassRecord, pair: int) -> tuple[tuple[Mark, ...], dict[str, Any]]:
        """The tested part is in diamonds, the voting part gives the regions, and any other part is pale."""
        if not now.parts:
            return (), {}
        tested, voters = now.pairs[pair]
        number = next(number for number, part in enumerate(now.parts, start=1) if part is tested)
        diamonds = Dots(self.sketch.at(tested), shape="diamond", size=1.75, name=f"part {number}")
        focus = self.training.mask(np.append(voters, tested))
        return (diamonds,), {"backdrop": self.sketch.backdrop(now.rule(pair)), "focus": focus}

    def _split(self, now: PassRecord) -> Frame:
        sizes = listed(f"{len(part):,}" for part in now.parts) if now.parts else ""
        caption = self.opening.format(total=counted(len(now.alive), "point"), sizes=sizes)
        marks, more = self._parts(now, 0)
        return self.frame(now.number, f"Pass {now.number}: {caption}", 0, marks=marks, **more)

    def reason(self, now: PassRecord, turn: int, nearest: Array) -> tuple[str, int]:
        """Why a point is marked or not, and how many neighbours that turns on."""
        training, point = self.training, now.tested[turn : turn + 1]
        outvoted_by = int(marks_from(training, point, nearest[None], self.every_k)[0])
        if self.every_k and not outvoted_by and len(nearest) > 1:
            return f"its class wins or ties for every k from 1 to {len(nearest)}", len(nearest)
        voters = nearest[: outvoted_by or None]
        among = f" in part {self.voting_part(now.pair_of(turn))}" if now.parts else ""
        if len(voters) == 1:
            return f"its nearest{among} is {self.sketch.named(voters[0])}", 1
        votes = np.bincount(training.labels[voters], minlength=len(training.classes))
        shared = ", and a tie counts as correct" if (votes == votes.max()).sum() > 1 and not outvoted_by else ""
        return f"its {len(voters)} nearest{among} vote {tally(training.classes, votes, 'for')}{shared}", len(voters)

    def voting_part(self, pair: int) -> int:
        return 1

    def involved(self, now: PassRecord, turn: int) -> list[int]:
        """The turns of the points whose neighbours decide a test."""
        return [turn]

    def _question(self, now: PassRecord, turn: int, marks: tuple[Mark, ...]) -> Question:
        sketch, training, point, pair = self.sketch, self.training, now.tested[turn], now.pair_of(turn)
        turns, voters = self.involved(now, turn), now.pairs[pair][1]
        near = np.unique(np.concatenate([[point], *(now.nearest(each, RUNNERS_UP).rows for each in turns)]))
        origins = {str(training.rows[now.tested[each]]): training.points[now.tested[each]] for each in turns}
        text = f"Is {sketch.named(point)} marked for deletion?"
        text += f" Its {self.record.k} nearest vote." if self.record.k > 1 else ""
        among = ""
        if now.parts:
            text += f" Only part {self.voting_part(pair)} can vote."
            among = f" That part is points {listed(map(str, training.rows[voters[:MOST_LISTED]]), MOST_LISTED)}."
        return replace(
            yes_or_no(text, bool(now.is_marked[turn]), (*marks, numbers(sketch, near[:MOST_NUMBERED]))),
            focus=training.mask(np.append(voters, point)) if now.parts else None,
            givens=(to_measure(sketch, f"Point {training.rows[point]} and some near it", near, origins),),
            on_paper=f"Pass {now.number}. {text}{among}",
        )

    def _test(self, now: PassRecord, turn: int) -> Frame:
        sketch, training, point, is_marked = self.sketch, self.training, now.tested[turn], bool(now.is_marked[turn])
        ranked, nearest, pair = now.nearest(turn, more=RUNNERS_UP), now.nearest(turn), now.pair_of(turn)
        reason, deciding = self.reason(now, turn, nearest.rows)
        verdict = "It is marked for deletion." if is_marked else "It stays."
        marked, at, ends = now.tested[: turn + 1][now.is_marked[: turn + 1]], sketch.at(point), sketch.at(nearest.rows)
        ring = rings(at, Role.ACTIVE, "tested", size=2.6)
        ball, (diamonds, more) = (
            sketch.balls(training.points[point], np.sqrt(nearest.keys[-1:])),
            self._parts(now, pair),
        )
        marks: tuple[Mark, ...] = (
            *(replace(mark, role=Role.PRUNED) for mark in diamonds),
            Lines(ball, Role.CANDIDATE),
            Lines(spokes(at, ends), Role.CANDIDATE),
            rings(ends, Role.CANDIDATE, "neighbour"),
            crosses(sketch.at(marked), name="marked"),
            ring,
        )
        distances = figures_apart(*distances_of(sketch, nearest.keys[:40]))
        rows = tuple(
            (str(training.rows[voter]), distance, training.data.classes[training.labels[voter]])
            for voter, distance in zip(nearest.rows, distances, strict=False)
        )
        return self.frame(
            now.number,
            f"Test {sketch.named(point)}: {reason}. {verdict}{tie_remark(sketch, ranked, deciding - 1)}",
            2 if is_marked else 1,
            counters=(("Pass", str(now.number)), ("Marked", f"{len(marked):,}")),
            marks=marks,
            close_up=close_up(at, sketch.at(ranked.rows), 2 * at - sketch.at(ranked.rows)),
            panels=(
                Table("Its neighbours", ("Point", "Distance", "Class"), rows, weight=min(1, (len(rows) + 2) / 6.5)),
            ),
            question=self._question(now, turn, (crosses(sketch.at(marked[marked != point]), name="marked"), ring)),
            **more,
        )

    def _deletion(self, now: PassRecord) -> Frame:
        marked, untested = now.tested[now.is_marked], len(now.alive) - len(now.tested)
        left = len(now.tested) - len(marked)
        caption = f"Pass {now.number} deletes {counted(len(marked), 'marked point')}"
        caption += f" and all of part 1 ({untested:,})" if untested else ""
        caption += f", leaving {left:,}." + (
            f" That removes every point of {now.facts.erased}." if now.facts.erased else ""
        )
        if now.facts.spared is not None:
            caption = (
                f"Pass {now.number} would leave {self.record.editor.too_few(left)}, "
                "so editing stops and deletes nothing."
            )
        line = 3 if now.facts.spared is None else 4
        return self.frame(now.number + 1, caption, line, marks=(crosses(self.sketch.at(marked), name="marked"),))


class HoldoutNarrator(EditingNarrator):
    code = (
        "shuffle; split into parts 1 and 2",
        "for each point of part 2, part 1 votes",
        MARK,
        "delete the marked points and part 1",
        UNLESS,
        "repeat for each further round",
    )
    opening = (
        "the {total} are shuffled into two parts of {sizes}. "
        "Part 1 makes the regions, and classifies part 2 (in diamonds)."
    )

    def arrangement(self, number: int) -> tuple[list[Array], list[tuple[Array, Array]]]:
        second, first = self.record.parts(number, 2)
        return [first, second], [(second, first)]


class MultieditNarrator(EditingNarrator):
    code = (
        "shuffle; split into three parts",
        "for each point, the next part votes",
        MARK,
        DELETE,
        UNLESS,
        f"repeat until {QUIET_PASSES} passes in a row delete",
        f"  none, or under {FEWEST} points are left",
    )
    opening = (
        "the {total} are shuffled into parts of {sizes}. Part 2 classifies part 1 (in diamonds) while part 3 (pale) "
        "waits. Then 3 classifies 2, and 1 classifies 3."
    )

    def arrangement(self, number: int) -> tuple[list[Array], list[tuple[Array, Array]]]:
        parts = self.record.parts(number, PARTS)
        return parts, [(part, parts[next_part(place)]) for place, part in enumerate(parts)]

    def voting_part(self, pair: int) -> int:
        return next_part(pair) + 1


class WilsonNarrator(EditingNarrator):
    opening = "classify each of the {total} by its nearest neighbours. Points are deleted only after all the tests."

    def __init__(self, record: Edited, sketch: Sketch) -> None:
        super().__init__(record, sketch)
        assert isinstance(record.editor, Wilson)
        self.every_k = record.editor.variant == "all-k"
        self.code = (
            "start a pass, with no point marked",
            f"for each point, its {'1, 2 … k' if self.every_k else 'k'} nearest vote",
            "    if another class ever wins: mark it" if self.every_k else MARK,
            DELETE,
            UNLESS,
            *["repeat until a pass deletes none"] * (record.editor.variant == "repeated"),
        )


class TomekNarrator(EditingNarrator):
    code = (
        "start a pass, with no point marked",
        "for each point, find its nearest",
        "    if mutual, in two classes: mark it",
        DELETE,
        "  (stop if 1 or none would be left)",
    )
    opening = "look among the {total} for pairs that are each other's nearest but differ in class."

    def involved(self, now: PassRecord, turn: int) -> list[int]:
        return [turn, int(now.nearest(turn).rows[0])]

    def reason(self, now: PassRecord, turn: int, nearest: Array) -> tuple[str, int]:
        reason, labels = f"its nearest is {self.sketch.named(nearest[0])}", self.training.labels
        if labels[nearest[0]] == labels[turn]:
            return f"{reason}, of the same class", 1
        if now.is_marked[turn]:
            return f"{reason}, and they are each other's nearest: a Tomek link", 1
        return f"{reason}, but that point's nearest is {self.sketch.named(now.nearest(nearest[0]).rows[0])}", 1
