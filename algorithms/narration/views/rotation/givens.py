"""The words that both pictures share."""

from math import hypot

from ....arrays import Array
from ....words import ALL_DIGITS, USUAL_DIGITS, figure, place, value_of
from ...frame import Question
from ...notation import bracketed

CODE = (
    "take two vectors X and Y",
    "turn X onto axis 0, giving Mx",
    "turn Y onto axis 0, giving My",
    "M = transpose(My) · Mx",
    "compare many M with uniform ones",
)


def what_it_becomes(text: str, pair: Array) -> Question | None:
    (a, b), r = pair, hypot(*pair)
    right, *slips = (place(map(value_of, map(figure, each))) for each in ((r, 0), (a, 0), (0, r), (abs(a) + abs(b), 0)))
    choices = tuple(sorted({right, *slips}))
    return Question(text, choices, choices.index(right)) if r else None


def working(pair: Array, cosine: float, sine: float) -> str:
    """From (a, b) to r, c and s, with enough digits for a calculator to agree."""
    c, s = figure(cosine), figure(sine)
    if not pair.any():
        return "both are 0 already, so c = 1 and s = 0"

    for digits in range(USUAL_DIGITS, ALL_DIGITS + 1):
        a, b, minus_b = (figure(value, digits) for value in (*pair, -pair[1]))
        r = figure(hypot(value_of(a), value_of(b)), digits)
        if (figure(value_of(a) / value_of(r)), figure(value_of(minus_b) / value_of(r))) == (c, s):
            break
    return (
        f"r = √({bracketed(a)}² + {bracketed(b)}²) = {r}, c = a/r = {a} / {r} = {c} "
        f"and s = −b/r = {minus_b} / {r} = {s}"
    )
