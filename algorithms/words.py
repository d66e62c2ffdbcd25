"""How numbers and lists are written in captions."""

from collections.abc import Iterable
from math import isinf


def figure(value: float, digits: int = 4) -> str:
    """Enough significant digits to check by hand, and no exponent for everyday sizes."""
    if isinf(value):
        return "∞"
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def figures_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with as many digits as it takes to tell them apart, so that an inequality reads true."""
    digits = next((more for more in range(4, 17) if figure(first, more) != figure(second, more)), 4)
    return figure(first, digits), figure(second, digits)


def place(xy: Iterable[float]) -> str:
    return "(" + ", ".join(figure(value) for value in xy) + ")"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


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
