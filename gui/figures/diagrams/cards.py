"""How one node of a diagram looks, at each level of detail."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from algorithms.narration.diagram import symbol_for
from algorithms.narration.frame import Node, Role

from ..scene import dots_look
from ..theme import mixed
from .shapes import Marker, Medium, Rect, Shape, Tile

LINE, BAR, PAD, SPACE, MARKER = 1.2, 0.5, 0.35, 0.45, 0.85
THIN, THICK, ROUNDING, STACKING = 0.08, 0.17, 0.35, 0.2
MOST_LINES, MOST_COUNTED = 3, 4
LEAST_SEGMENT = 0.04
"""The share of its bar that even one point in thousands is given."""


class Detail(NamedTuple):
    width: float
    """Headings wrap at this width."""
    is_tall: bool = False
    """The counts always have a line of their own."""
    is_brief: bool = False
    """Only the current node has its name and figures."""
    is_staggered: bool = False
    """Two closed siblings go one above the other, which halves the width of the lowest level."""


def _clipped(text: str, room: float, medium: Medium) -> str:
    """The middle goes, since long names often differ only at one end."""
    kept, short = min(len(text), 60), text
    while kept > 2 and medium.width_of(short, True) > room:
        kept -= 1
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return short


@lru_cache(maxsize=2048)
def _wrapped(text: str, room: float, medium: Medium) -> tuple[str, ...]:
    """A sign stays with what follows it, and a comparison has a line of its own before a name is broken."""
    lines: list[str] = []
    for term in re.split(r" (?=[+−≤≥] )", re.sub("[\x00-\x1f\x7f\ufffe\uffff]", " ", text)):
        is_whole = medium.width_of(term, True) <= room + 1 or term.startswith(("≤", "≥"))
        for piece in [term] if is_whole else re.split(r"(?<![+−]) ", term):
            if lines and medium.width_of(f"{lines[-1]} {piece}", True) <= room:
                lines[-1] += f" {piece}"
            else:
                lines.append(piece if is_whole else _clipped(piece, room + 1, medium))
    return tuple(lines)


def _heading(node: Node, room: float, medium: Medium) -> tuple[str, ...]:
    """The longest form that is whole in a few lines."""
    for text in node.headings[:-1]:
        if len(text) <= 3 * room * MOST_LINES:
            lines = _wrapped(text, room, medium)
            if len(lines) <= MOST_LINES and " ".join(lines) == text:
                return lines
    lines = _wrapped(node.headings[-1], room, medium)
    if len(lines) <= MOST_LINES:
        return lines
    return (_clipped(" ".join(lines[: 1 - MOST_LINES]), room + 1, medium), *lines[1 - MOST_LINES :])


class Card:
    """A box that stands on others when nodes are folded away below it."""

    width: float
    height: float

    def __init__(self, node: Node, is_folded: bool, is_current: bool, medium: Medium) -> None:
        self.node, self.is_folded, self.is_current, self.medium = node, is_folded, is_current, medium

    def _outline(self, rect: Rect, fill: str, edge: str) -> Iterator[Shape]:
        theme = self.medium.theme
        for sheet in (2, 1) if self.is_folded else ():
            under = Rect(rect.left + sheet * STACKING, rect.top, rect.width - 2 * sheet * STACKING, rect.height)
            yield Tile(under._replace(top=rect.top + sheet * STACKING), theme.paper, theme.hatch, THIN, ROUNDING)
        is_lit = self.is_current or self.node.role is Role.ACTIVE
        yield Tile(
            rect, fill, theme.roles[Role.ACTIVE] if is_lit else edge, THICK if self.is_current else THIN, ROUNDING
        )

    def shapes(self, rect: Rect) -> Iterator[Shape]:
        raise NotImplementedError


class SearchCard(Card):
    """A symbol for the node's role, and its name if there is room."""

    def __init__(self, node: Node, is_folded: bool, is_current: bool, medium: Medium, detail: Detail) -> None:
        super().__init__(node, is_folded, is_current, medium)
        self.text = node.name if is_current or not detail.is_brief else ""
        self.has_symbol = node.role not in (Role.PLAIN, Role.CONTEXT) or not (self.text or is_folded)
        self.text += "+" * is_folded
        self.is_boxed = bool(self.text) or is_folded
        self.width = medium.width_of(self.text, False) + MARKER * self.has_symbol + SPACE * self.is_boxed
        self.height = LINE + 0.1 if self.is_boxed else MARKER

    def shapes(self, rect: Rect) -> Iterator[Shape]:
        medium, theme, role = self.medium, self.medium.theme, self.node.role
        x, y = rect.left + SPACE / 2 * self.is_boxed, rect.top + rect.height / 2
        if self.is_boxed:
            yield from self._outline(rect, theme.paper, theme.hatch)
        if self.has_symbol:
            outline, colour = dots_look(symbol_for(role), theme, ())
            yield Marker(x + MARKER / 2, y, outline, {Role.PLAIN: 0.24, Role.PRUNED: 0.45}.get(role, 0.34), colour)
        if self.text:
            yield medium.words(x + MARKER * self.has_symbol, y, self.text, theme.ink)


class DecisionCard(Card):
    """A test or an answer, a bar of the class counts, the counts themselves, and the impurity."""

    def __init__(self, node: Node, is_folded: bool, is_current: bool, medium: Medium, detail: Detail) -> None:
        super().__init__(node, is_folded, is_current, medium)
        width_of = medium.width_of
        self.heading = _heading(node, detail.width, medium)
        self.present = [(label, count) for label, count in enumerate(node.counts) if count]
        self.tallies: list[tuple[int | None, str]] = [(label, f"{count:,}") for label, count in self.present]
        if not 0 < len(self.present) <= MOST_COUNTED or self._tallies_width() > detail.width + 2:
            self.tallies = [(None, f"n = {sum(node.counts):,}")]
        tallies, footer = self._tallies_width(), width_of(node.name, False) + SPACE + width_of(node.note, False)
        self.rows, inner = 2, max(tallies, footer)
        if is_folded or (detail.is_brief and not is_current):
            self.rows, inner = 0, 2.0
        elif not detail.is_tall and tallies + footer + 2 * SPACE <= detail.width:
            self.rows, inner = 1, tallies + footer + 2 * SPACE
        self.width = max(inner, *(width_of(line, not is_folded) for line in self.heading)) + 2 * PAD
        self.height = (len(self.heading) + self.rows) * LINE + BAR + 2 * PAD

    def _tallies_width(self) -> float:
        widths = (self.medium.width_of(text, False) + MARKER * (label is not None) for label, text in self.tallies)
        return sum(widths) + PAD * (len(self.tallies) - 1)

    def _bar(self, rect: Rect) -> Iterator[Shape]:
        theme, total, left = self.medium.theme, sum(self.node.counts), rect.left
        shares = [max(count / total, LEAST_SEGMENT) for _, count in self.present]
        for (label, _), share in zip(self.present, shares, strict=True):
            width = rect.width * share / sum(shares)
            yield Tile(Rect(left, rect.top, width, rect.height), theme.classes[self.medium.styles[label]])
            left += width

    def shapes(self, rect: Rect) -> Iterator[Shape]:
        medium, theme, node, inner = self.medium, self.medium.theme, self.node, rect.grown(-PAD)
        fill, edge = theme.paper, theme.rule if node.role is Role.CONTEXT else theme.hatch
        if node.of_class is not None:
            colour = theme.classes[medium.styles[node.of_class]]
            fill, edge = mixed(colour, theme.paper, 0.7 * theme.tint), colour
        yield from self._outline(rect, fill, edge)
        ink, y = theme.muted if self.is_folded or node.role is Role.CONTEXT else theme.ink, inner.top - 0.1
        for line in self.heading:
            yield medium.words(rect.middle, y + LINE / 2, line, ink, 0.5, not self.is_folded)
            y += LINE
        yield from self._bar(Rect(inner.left, y + 0.1, inner.width, BAR))
        if not self.rows:
            return
        y += BAR + 0.25 + LINE / 2
        name, note = medium.width_of(node.name, False), medium.width_of(node.note, False)
        x = rect.middle - self._tallies_width() / 2 + (name - note) / 2 * (self.rows == 1)
        for label, text in self.tallies:
            if label is not None:
                style = medium.styles[label]
                yield Marker(x + 0.36, y, theme.shapes[style], 0.3, theme.classes[style])
                x += MARKER
            yield medium.words(x, y, text, theme.ink)
            x += medium.width_of(text, False) + PAD
        y += (self.rows - 1) * (LINE - 0.05)
        yield medium.words(inner.left, y, node.name, theme.muted)
        yield medium.words(inner.left + inner.width, y, node.note, theme.muted, 1)
