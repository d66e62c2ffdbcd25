"""What stands above each of the compared planes."""

from dataclasses import fields
from string import ascii_lowercase
from typing import NamedTuple

from algorithms.model import Pipeline

from ..document.figure_style import Style
from ..document.formulas import escaped
from ..document.outcome import pipeline_title


class Heading(NamedTuple):
    letter: str
    text: str
    """It may have formulas."""
    score: str


def letter(number: int) -> str:
    return f"({ascii_lowercase[number]})"


def _differences(pipelines: tuple[Pipeline, ...]) -> list[str]:
    """Such as "k = 1" and "k = 5", where the pipelines differ only in the settings of one stage."""
    if len({tuple(stage.name for stage in pipeline) for pipeline in pipelines}) > 1:
        return []
    varied = [stages for stages in zip(*pipelines, strict=True) if len(set(stages)) > 1]
    if len(varied) != 1:
        return []
    stages, parameters = varied[0], varied[0][0].parameters()
    keys = [each.name for each in fields(stages[0]) if len({getattr(stage, each.name) for stage in stages}) > 1]
    names = {key: f"${key}$" if len(key) == 1 else key.replace("_", " ") for key in keys}
    return [
        ", ".join(f"{names[key]} = {escaped(parameters[key].text(getattr(stage, key)))}" for key in keys)
        for stage in stages
    ]


def as_typed(texts: list[str], style: Style) -> list[str]:
    """With the user's own headings in their place, wherever there are any."""
    if style.headings == "off":
        return [""] * len(texts)
    typed = style.headings.split(";") + [""] * len(texts)
    return [own.strip() or text for text, own in zip(texts, typed, strict=False)]


def headings_of(pipelines: tuple[Pipeline, ...], style: Style, scores: list[str]) -> list[Heading]:
    """Without scores they are as brief as can be, since the figure's own caption will name the method."""
    texts = ([] if scores else _differences(pipelines)) or [escaped(pipeline_title(each)) for each in pipelines]
    texts = as_typed(texts, style)
    return [
        Heading(letter(number) * (style.letters == "on"), text, score)
        for number, (text, score) in enumerate(zip(texts, scores or [""] * len(texts), strict=True))
    ]
