"""Text with formulas, set as real text in the figure's own font. The markup is that of a lesson's text."""

import re
from collections.abc import Iterator
from itertools import groupby

from matplotlib.figure import Figure
from matplotlib.text import Text

from ..document.formulas import Span, escaped, spans
from .artists import Pen
from .placing import Box
from .typesetting import printable, width_of

Line = list[Span]
SCRIPT = 0.72
RISES = {-1: -0.24, 0: 0.0, 1: 0.4}
"""In ems."""
TIE = "\u00a0"


def literal(text: str) -> str:
    """As one paragraph with no formulas."""
    return escaped(printable(text))


def _words(text: str) -> Iterator[Line]:
    """Each with the space after it. A formula stays whole, and so does a plain "k = 5"."""
    word: Line = []
    for span in spans(text):
        tied = re.sub(" ?[=<>≤≥≈] ?", lambda sign: sign[0].replace(" ", TIE), printable(span.text))
        for piece in [tied] if span.is_formula else re.findall("[^ ]+ *| +", tied):
            word.append(span._replace(text=piece))
            if piece.endswith(" ") and not span.is_formula:
                yield word
                word = []
    yield word


class Typeface:
    """One size and weight of text. Lengths are in points."""

    def __init__(self, pen: Pen, size: float = 1.0, is_bold: bool = False, colour: str = "") -> None:
        self.em, self.is_bold, self.colour = pen.text_size(size), is_bold, colour or pen.theme.ink
        self._script = pen.text_size(SCRIPT * size)

    def _size(self, span: Span) -> float:
        return self._script if span.shift else self.em

    def _advance(self, span: Span) -> float:
        return width_of(span.text, self.is_bold, span.is_italic) * self._size(span)

    def width(self, line: Line) -> float:
        """Without any space at its end."""
        return sum(map(self._advance, [*line[:-1], *(last._replace(text=last.text.rstrip()) for last in line[-1:])]))

    def shortened(self, line: Line, width: float) -> Line:
        if self.width(line) <= width:
            return line
        letters = [span._replace(text=letter) for span in line for letter in span.text]
        while letters and self.width([*letters, Span("…")]) > width:
            letters.pop()
        return [*letters, Span("… ")]

    def wrapped(self, text: str, width: float, most: int | None = None) -> list[Line]:
        """What does not fit in `most` lines is cut short."""
        lines: list[Line] = []
        for paragraph in text.splitlines():
            lines.append([])
            for word in _words(paragraph):
                is_whole = self.width(word) <= width or any(span.is_formula for span in word)
                letters = ([Span(letter)] for span in word for letter in span.text)
                for piece in [self.shortened(word, width)] if is_whole else letters:
                    if lines[-1] and self.width(lines[-1] + piece) > width:
                        lines.append([])
                    lines[-1] += piece
        if most and len(lines) > most:
            lines[most - 1 :] = [self.shortened([span for line in lines[most - 1 :] for span in line], width)]
        return lines

    def write(self, figure: Figure, left: float, baseline: float, line: Line, is_upright: bool = False) -> list[Text]:
        """An upright line starts at its lower end."""
        along, texts = 0.0, []
        for look, run in groupby(line, key=lambda span: span[1:]):
            span = Span("".join(each.text for each in run).replace(TIE, " "), *look)
            indent = self._advance(span._replace(text=" " * (len(span.text) - len(span.text.lstrip(" ")))))
            start, rise = along + indent, RISES[span.shift] * self.em
            place = (left - rise, baseline - start) if is_upright else (left + start, baseline - rise)
            text = figure.text(*Box(*place, 0, 0).on(figure)[:2], span.text.strip(" "), color=self.colour)
            text.set(size=self._size(span), rotation=90 * is_upright, rotation_mode="anchor")
            text.set(weight="bold" if self.is_bold else "normal", style="italic" if span.is_italic else "normal")
            along += self._advance(span)
            texts.append(text)
        return texts

    def write_lines(
        self, figure: Figure, box: Box, lines: list[Line], pitch: float, is_centred: bool = False
    ) -> list[Text]:
        """`pitch` is in ems."""
        texts = []
        for number, line in enumerate(lines):
            left = box.left + is_centred * (box.width - self.width(line)) / 2
            texts += self.write(figure, left, box.top + (number * pitch + 1) * self.em, line)
        return texts
