"""Markup is a list of pieces, cut where steps are likely to have a piece in common."""

from collections.abc import Iterable
from html import escape

Markup = list[str]


def _attributes(values: dict[str, object]) -> str:
    """An underscore stands for a hyphen, or ends a name that Python keeps for itself."""
    texts = {
        name.rstrip("_").replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))
        for name, value in values.items()
        if value is not None
    }
    return "".join(f' {name}="{text}"' for name, text in texts.items())


def around(name: str, inside: Iterable[str], **attributes: object) -> Markup:
    return [f"<{name}{_attributes(attributes)}>", *inside, f"</{name}>"]


def element(name: str, text: str = "", **attributes: object) -> str:
    """Every text reaches the page through here, and so stays text."""
    return "".join(around(name, [escape(text)], **attributes))


def joined(name: str, inside: Iterable[str], **attributes: object) -> str:
    return "".join(around(name, inside, **attributes))


def drawing(inside: Iterable[str], width: float, height: float, label: str, role: str = "img") -> Markup:
    """It grows and shrinks with its room. A screen reader reads the texts of a group, and not those of an img."""
    return around("svg", inside, viewBox=f"0 0 {width:.0f} {height:.0f}", role=role, aria_label=label)
