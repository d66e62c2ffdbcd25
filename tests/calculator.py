"""Checks a caption as a student would: every comparison and every sum in it, with the numbers as printed."""

import math
import re
from itertools import pairwise

NUMBER = r"[−+]?(?:\d+(?:\.\d+)?(?:e[−+]?\d+)?|∞)"
ARITHMETIC = re.compile(r"(?:[\d.∞()|√ +−×/²]|(?<=\d)e(?=[−+\d]))+")
WORDS = [
    (rf"({NUMBER}) away, beyond the limit of ({NUMBER})", lambda a, b: a > b),
    (rf"({NUMBER}) away, within the limit of ({NUMBER})", lambda a, b: a <= b),
    (rf"(?:rises?|goes up) from ({NUMBER}) to ({NUMBER})", lambda a, b: a < b),
    (rf"(?:falls?|goes down) from ({NUMBER}) to ({NUMBER})", lambda a, b: a > b),
]


def calculated(text):
    """The value of plain arithmetic, or None."""
    if not ARITHMETIC.fullmatch(text) or not re.search(r"[\d∞]", text):
        return None
    code = re.sub(r"\|([^|]*)\|", r"abs(\1)", re.sub(rf"√({NUMBER})", r"√(\1)", text))
    for old, new in (("−", "-"), ("×", "*"), ("√", "sqrt"), ("²", "**2"), ("∞", "inf")):
        code = code.replace(old, new)
    try:
        return float(eval(code, {"__builtins__": {}, "abs": abs, "sqrt": math.sqrt, "inf": math.inf}))
    except (SyntaxError, TypeError):
        return None


def last_place(text):
    """Half a unit of the last digit that a plain number shows, taking it to have at least four."""
    value = abs(calculated(text))
    if not re.fullmatch(NUMBER, text) or value in (0, math.inf):
        return 0 if value == math.inf else 1e-9 * (value or 1)
    digits = max(4, len(re.sub(r"e.*|\D", "", text).lstrip("0")))
    return 0.51 * 10 ** (math.floor(math.log10(value)) - digits + 1) + 1e-15 * value


def chains(caption):
    """Each run such as "d = 1.5 > B + r = 1 + 0.2 = 1.2": its signs, and between them the sides that are numbers."""
    for clause in re.split(r"[.,:;] (?![A-Za-z]\))|\.$| and | so ", re.sub(r"(?<=\d),(?=\d{3})", "", caption)):
        parts = re.split(r" ([=<>≤≥]) ", clause)
        if len(parts) > 1:
            first = re.search(rf"(?:^|(?<=[a-z]{{2}} ))({ARITHMETIC.pattern})$", parts[0])
            last = re.match(rf"({ARITHMETIC.pattern})(?:$| \(?[a-z]{{2}})", parts[-1])
            parts[0], parts[-1] = first[1] if first else "", last[1] if last else ""
            yield [each.strip() for each in parts[::2]], parts[1::2]


def check(caption):
    """Asserts that all of it is true as printed, and returns how many claims that was."""
    claims = 0
    for sides, signs in chains(caption):
        groups, relations = [[]], []
        for side, sign in zip(sides, [*signs, None], strict=True):
            groups[-1] += [side] if calculated(side) is not None else []
            if sign not in ("=", None):
                groups.append([])
                relations.append(sign)
        for group in groups:
            for first, second in pairwise(group):
                a, b = calculated(first), calculated(second)
                assert a == b or abs(a - b) <= last_place(first) + last_place(second), f"{first} = {second}: {caption}"
                claims += 1
        for left, sign, right in zip(groups, relations, groups[1:], strict=False):
            if left and right:
                a, b = calculated(left[-1]), calculated(right[-1])
                assert {"<": a < b, ">": a > b, "≤": a <= b, "≥": a >= b}[sign], f"{a} {sign} {b}: {caption}"
                claims += 1
    for pattern, holds in WORDS:
        for first, second in re.findall(pattern, caption):
            assert holds(calculated(first), calculated(second)), caption
            claims += 1
    return claims
