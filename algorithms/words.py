"""How numbers and lists are written in captions."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat
from math import ceil, isinf, log10

USUAL_DIGITS, ALL_DIGITS = 4, 17


def _significant(text: str) -> int:
    return len(text.partition("e")[0].replace(".", "").replace("-", "").strip("0"))


def figure(value: float, digits: int = USUAL_DIGITS) -> str:
    """To so many significant digits, but a short decimal whole. Everyday sizes get no exponent."""
    return _figure(float(value), digits)


@lru_cache(maxsize=4096)
def _figure(value: float, digits: int) -> str:
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    if USUAL_DIGITS <= digits < 13 and (own := _significant(f"{value:.13g}")) <= 6:
        digits = max(digits, own)
    text = f"{value:.0f}" if 10**digits - 0.5 <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def value_of(text: str) -> float:
    """What a reader would type into a calculator."""
    return float(text.replace("−", "-").replace("∞", "inf"))


def figures_such_that(holds: Callable[..., object], *values: float) -> list[str]:
    """Numbers with as many digits as it takes for `holds` to be true of them as printed."""
    for digits in range(USUAL_DIGITS, ALL_DIGITS + 1):
        texts = [figure(value, digits) for value in values]
        if holds(*map(value_of, texts)):
            return texts
    return list(map(figure, values))


def figures_apart(*values: float) -> list[str]:
    """Numbers with as many digits as it takes to tell the different ones apart, so that any comparison reads true."""
    return figures_such_that(lambda *printed: len(set(printed)) == len(set(values)), *values)


def operands(result: str, formula: Callable[..., float], *values: float) -> list[str]:
    """Numbers with as many digits as it takes for a calculator to get the printed result from them."""
    digits = min(max(len(re.sub(r"e.*|\D", "", result).lstrip("0")), USUAL_DIGITS), 15)

    def agrees(*printed: float) -> bool:
        return isinf(value_of(result)) or float(f"{formula(*printed):.{digits}g}") == float(
            f"{value_of(result):.{digits}g}"
        )

    return figures_such_that(agrees, *values)


def coordinate(value: float, span: float = 0.0) -> str:
    """As it was typed; or, if it has too many digits for that, enough of them to place it within a span."""
    if (own := _significant(f"{value:.15g}")) <= 10:
        return figure(value, max(own, USUAL_DIGITS))
    more = ceil(log10(abs(value) / span)) if 0 < span < abs(value) else 0
    return figure(value, min(USUAL_DIGITS + more, ALL_DIGITS))


def place(point: Iterable[float], spans: Iterable[float] = repeat(0.0)) -> str:
    """A point in brackets, cut short if it has many features."""
    texts = list(map(coordinate, point, spans))
    return "(" + ", ".join(texts if len(texts) <= 5 else [*texts[:3], "…"]) + ")"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def every(count: int, noun: str) -> str:
    """Such as "all 5 points"."""
    return {1: f"the only {noun}", 2: f"both {noun}s"}.get(count, f"all {counted(count, noun)}")


def listed(items: Iterable[str], most: int = 6) -> str:
    *rest, last = items
    if len(rest) >= most:
        rest, last = rest[: most - 1], f"{len(rest) - most + 2:,} more"
    return f"{', '.join(rest)} and {last}" if rest else last


def class_name(name: str) -> str:
    """A class named by a number would be taken for a count."""
    return name if name[:1].isalpha() else f"“{name}”"


def tally(names: Iterable[str], counts: Iterable[int], joint: str = "of") -> str:
    """Such as "3 of A, 2 of B", largest first."""
    pairs = sorted(zip(names, counts, strict=True), key=lambda pair: -pair[1])
    parts = [f"{count:,} {joint} {name}" for name, count in pairs if count]
    return ", ".join(parts[:4]) + (", …" if len(parts) > 4 else "")
