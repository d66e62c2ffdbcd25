"""The words that both pictures share."""

from math import hypot

from ....arrays import Array
from ....words import ALL_DIGITS, USUAL_DIGITS, figure, value_of
from ...frame import Question

CODE = (
    "take two vectors X and Y",
    "turn X onto axis 0, giving Mx",
    "turn Y onto axis 0, giving My",
    "M = transpose(My) · Mx",
    "compare many M with uniform ones",
)
WHICH_PRODUCT = Question("Which product turns X towards Y?", ("Mxᵀ·My", "Myᵀ·Mx", "My·Mx"), 1)


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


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
