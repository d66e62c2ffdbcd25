"""Steps are recorded in the light theme. Drawing a few of them in the dark one too shows what each colour becomes."""

import re
from collections.abc import Iterable

from ..theme import DARK, LIGHT, Theme

PROPERTIES = {"fill": "fill", "stroke": "stroke", "data-tint": "background"}
"""For each attribute that holds a colour."""
COLOUR = re.compile(rf' ({"|".join(PROPERTIES)})="(#\w{{6}})"')


def _colours(pieces: Iterable[str]) -> list[tuple[str, str]]:
    return [colour for piece in pieces if "#" in piece for colour in COLOUR.findall(piece)]


def _variables(theme: Theme) -> str:
    names = ("paper", "surface", "ink", "accent", "muted", "rule", "hatch")
    colours = {name: getattr(theme, name) for name in names}
    colours |= {role.name.lower(): colour for role, colour in theme.roles.items()}
    return f":root{{{';'.join(f'--{name}:{colour}' for name, colour in colours.items())}}}"


class Palette:
    def __init__(self) -> None:
        self._dark: dict[tuple[str, str], str] = {}

    def knows(self, light: Iterable[str]) -> bool:
        return self._dark.keys() >= set(_colours(light))

    def learn(self, light: Iterable[str], dark: Iterable[str]) -> None:
        for use, (_, colour) in zip(_colours(light), _colours(dark), strict=True):
            self._dark.setdefault(use, colour)

    def style_sheet(self) -> str:
        tints = (f'[{name}="{light}"]{{background:{light}}}' for name, light in self._dark if name == "data-tint")
        dark = (f'[{name}="{light}"]{{{PROPERTIES[name]}:{colour}}}' for (name, light), colour in self._dark.items())
        at_night = f"@media screen and (prefers-color-scheme:dark){{{_variables(DARK)}{''.join(dark)}}}"
        return _variables(LIGHT) + "".join(tints) + at_night
