"""The ticks and names round a plane or a chart."""

from functools import lru_cache
from math import ceil
from unicodedata import east_asian_width

from ..ticks import Ticks
from ..typesetting import shortened, width_of
from .markup import element, joined
from .svg import Lens

TICK_SIZE, NAME_SIZE, BELOW = 11, 12.5, 36


def ems_in(text: str, is_bold: bool = False) -> float:
    """In Arial and its likes, which are narrower than the figures' font. A browser has fonts that we may lack."""
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    others = "".join(letter for letter in text if east_asian_width(letter) not in "WF")
    return wide + width_of(others) * (0.96 if is_bold else 0.89)


def margin_for(up: Ticks) -> int:
    """The room on the left, with that for the axis's name."""
    return ceil(TICK_SIZE * max((ems_in(text) for _, text in up), default=0) + 26)


@lru_cache(maxsize=64)
def axes(lens: Lens, across: Ticks, up: Ticks, names: tuple[str, ...], margin: int, is_boxed: bool) -> str:
    """With the origin at the top left corner of the lens."""
    width, height, (left, _, bottom, _) = lens.width, lens.height, lens.extent
    lines = f"M0 0V{height:g}H{width:g}" + "V0z" * is_boxed
    texts = []
    for value, text in across:
        x = float(lens.pixels((value, bottom))[0, 0])
        lines += f"M{x:.1f} {height:g}v4"
        texts.append(element("text", text, x=x, y=height + 16, font_size=TICK_SIZE, text_anchor="middle"))
    for value, text in up:
        y = float(lens.pixels((left, value))[0, 1])
        lines += f"M0 {y:.1f}h-4"
        texts.append(element("text", text, x=-7, y=y + 4, font_size=TICK_SIZE, text_anchor="end"))
    places = f"translate({width / 2} {height + 32})", f"translate({12 - margin} {height / 2}) rotate(-90)"
    for name, room, place in zip(names, (width, height + 10), places, strict=True):
        short = shortened(name, 1.1 * room / NAME_SIZE)
        texts.append(element("text", short, transform=place, font_size=NAME_SIZE, class_="name"))
    return joined("g", [element("path", d=lines), *texts], class_="axes")
