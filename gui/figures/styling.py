"""From a figure's style to its sizes, colours and markers. Lengths are in points."""

from dataclasses import replace

from ..document.figure_style import PAGES, Style
from .artists import Pen
from .theme import GREYSCALE, PRINT, SHAPES

POINTS_PER_MM = 72 / 25.4
PAGE_FONT_SIZES = {"16:9": 14.0, "a4": 12.0}
PAGE_MARGIN_MM = 11


def _font_size(style: Style, is_crowded: bool) -> float:
    if style.font_size or style.page in PAGES:
        return style.font_size or PAGE_FONT_SIZES[style.page]
    return round(2 * max(min(8, 6 + style.width_mm / 40), style.width_mm / (22 if is_crowded else 18))) / 2


def pen_for(style: Style, looks: tuple[int, ...], is_crowded: bool = False) -> Pen:
    """`looks` are the classes' own places among the theme's colours and shapes."""
    theme = GREYSCALE if style.colours == "greyscale" else PRINT
    colours, shapes = list(theme.classes), list(SHAPES)
    chosen_colours, chosen_markers = style.chosen_colours() if theme is PRINT else {}, style.chosen_markers()
    for label, look in enumerate(looks):
        colours[look] = chosen_colours.get(label, colours[look])
        shapes[look] = SHAPES[chosen_markers.get(label, look)]
    size = _font_size(style, is_crowded)
    return Pen(replace(theme, classes=tuple(colours), shapes=tuple(shapes)), size / 14, looks, least_size=size - 1)


def page_margin(style: Style, pen: Pen) -> float:
    return PAGE_MARGIN_MM * POINTS_PER_MM if style.page in PAGES else 0.5 * pen.font_size
