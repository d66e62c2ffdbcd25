"""A figure's planes, in a row or a grid, with their headings and their axes' labels. Lengths are in points."""

import re
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import Locator, MaxNLocator, MultipleLocator, ScalarFormatter

from algorithms.errors import InputError
from algorithms.geometry import Extent, Scale

from ..document.figure_style import Style
from ..document.formulas import escaped, spans
from ..document.viewpoint import Viewpoint, widened
from .artists import SMALL, Pen
from .formula_text import TIE, Line, Typeface
from .graph_paper import tick_step
from .headings import Heading
from .placing import TICK_STEPS, Box, framed_axes
from .scene import Scene
from .ticks import turned_ticks
from .typesetting import printable, shortened, width_of

PITCH, GAP, BELOW = 1.3, 1.0, 3.1
"""In ems: a heading's lines, the gap between planes, and the room for the ticks and the label under one."""
LINE_SHAPE, FILLED_SHAPE = 0.25, 0.72
"""Heights over widths: of a number line's picture, and of a plane that need not be to scale."""
SMALLEST_PLANE, THINNEST = 3.0, 20


def too_small(pen: Pen) -> InputError:
    return InputError(
        f"there is no room for the picture beside text of {pen.font_size:.3g} pt; "
        "make the figure larger or the font smaller, or leave out the caption or the legend"
    )


def number_turned(axes: Axes, scale: Scale) -> None:
    """Gives some axes the numbers of a rotated frame."""
    sides = turned_ticks((*axes.get_xlim(), *axes.get_ylim()), scale)
    for axis, ticks in zip((axes.xaxis, axes.yaxis), sides, strict=True):
        axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks])


class PlaneGrid:
    """The planes share their axes, which are labelled only on the outside, unless a step turns one of them."""

    def __init__(
        self, pen: Pen, style: Style, viewpoint: Viewpoint, plain: Scene, headings: list[Heading], is_turned: bool
    ) -> None:
        self.pen, self.style, self.plain, self.headings, self.is_turned = pen, style, plain, headings, is_turned
        self.count, self.em = len(headings) or 1, pen.font_size
        self.asked = style.limited(viewpoint.extent)
        """The extent before it is widened to fill the frame."""
        self.extent = left, right, bottom, top = self.asked
        self.aspect = {"equal": 1.0, "fill": None}.get(style.scale, viewpoint.aspect)
        self.shape = (top - bottom) / (right - left) / self.aspect if self.aspect else FILLED_SHAPE
        if plain.is_line:
            self.shape, self.aspect = LINE_SHAPE, 1.0
            self.extent = left, right, -LINE_SHAPE * (right - left) / 2, LINE_SHAPE * (right - left) / 2
        elif not style.limits:
            self.shape = min(max(self.shape, 0.5 if self.count < 3 else 0.8), 1.0)
        elif style.scale == "auto" and not 0.3 < self.shape < 1.6:
            self.shape, self.aspect = FILLED_SHAPE, None
        elif not 1 / THINNEST < self.shape < THINNEST:
            raise InputError("at equal scale these limits would make the plane a thin strip; let it fill the frame")
        self.boxes: list[Box] = []
        self.axes: list[Axes] = []
        self._columns, self._margin, self._above = 1, 0.0, 0.0
        self._locators: dict[Axis, Locator] = {}
        self._plain_type, self._bold_type = Typeface(pen), Typeface(pen, is_bold=True)
        self._score_type = Typeface(pen, SMALL, colour=pen.theme.muted)

    def _columns_in(self, area: Box) -> int:
        """Three never leave a hole in a grid of four."""
        if self.style.columns:
            return min(self.style.columns, self.count)
        if self.count == 3:
            return 3 if area.width / self.em > (40 if self.headings[0].score else 24) else 1
        is_flat = self.style.size_mm[1] is not None and area.width > 1.8 * area.height > 0
        return self.count if is_flat else min(self.count, 2)

    def _lines(self, heading: Heading, width: float) -> tuple[float, list[Line], list[Line]]:
        """The indent that its letter makes, and the lines of its text and of its score."""
        indent = (width_of(heading.letter, True) + 0.4) * self.em if heading.letter else 0
        lines = self._plain_type.wrapped(heading.text, width - indent) or [[]] * bool(heading.letter)
        score = re.sub(r"(?<=[\d%]) ", TIE, heading.score)  # a number stays with its noun
        return indent, lines, self._score_type.wrapped(escaped(score), width)

    def _heading_heights(self, width: float) -> tuple[float, float]:
        wrapped = [self._lines(heading, width) for heading in self.headings]
        texts = max((len(lines) for _, lines, _ in wrapped), default=0)
        scores = max((len(lines) for _, _, lines in wrapped), default=0)
        return PITCH * texts * self.em, PITCH * scores * self.pen.small

    def _ticks(self, low: float, high: float) -> tuple[float, bool]:
        """The width of the widest number along an axis, and whether it has an offset."""
        formatter = ScalarFormatter()
        formatter.create_dummy_axis()
        formatter.axis.set_view_interval(low, high)  # type: ignore[union-attr]
        ticks = formatter.format_ticks(list(MaxNLocator(8, steps=TICK_STEPS).tick_values(low, high)))
        return self.pen.small * max(map(width_of, ticks)), bool(formatter.get_offset())

    def _filling(self, shape: float) -> Extent:
        is_free = not (self.style.limits or self.plain.is_line)
        return widened(self.extent, self.aspect, shape) if self.aspect and is_free else self.extent

    def arrange(self, area: Box) -> float:
        """Fills an area, or where that has no height takes what suits the planes. Gives the height."""
        em, self._columns = self.em, self._columns_in(area)
        columns, rows = self._columns, ceil(self.count / self._columns)
        tick_width, has_offset = self._ticks(*self._filling(self.shape)[2:])
        tick_width = max(tick_width, self.pen.small * width_of("−0") * self.is_turned)
        self._margin = em if self.plain.is_line else tick_width + (0.7 if self.style.y_label == "off" else 2.2) * em
        # Typed limits are mostly round, so a number stands at each end of the x axis, half outside the frame.
        overhang = self._ticks(*self.extent[:2])[0] / 2 if self.style.limits else 0
        gap = max(GAP * em + self._margin * self.is_turned, 2 * overhang + 0.5 * em)
        across = area.width - self._margin - max(0.7 * em, overhang)
        width = (across - gap * (columns - 1)) / columns
        if width < SMALLEST_PLANE * em:
            raise too_small(self.pen)
        above = sum(self._heading_heights(width)) + (1.2 if has_offset else 0.3) * em
        below = (BELOW - 1.3 * (self.style.x_label == "off")) * em
        between = below if self.count % columns or self.is_turned else 0.8 * em
        frames = rows * above + (rows - 1) * between + below
        least = SMALLEST_PLANE * em * (LINE_SHAPE if self.plain.is_line else 1)
        height = (area.height - frames) / rows if area.height else max(min(self.shape, 2) * width, least)
        if height < least - 1e-6:
            raise too_small(self.pen)
        total = frames + rows * height
        if self.aspect and (self.style.limits or self.plain.is_line):  # the frame gives way, not the limits
            width, height = min(width, height / self.shape), min(height, width * self.shape)
        top, self.boxes = area.top + (total - frames - rows * height) / 2 + above, []
        for number in range(self.count):
            row, column = divmod(number, columns)
            in_row = min(columns, self.count - row * columns)
            spare = across - in_row * (width + gap) + gap
            left = area.left + self._margin + spare / 2 + column * (width + gap)
            self.boxes.append(Box(left, top + row * (above + height + between), width, height))
        self._above = above
        return total

    def draw(self, figure: Figure) -> None:
        self.extent = self._filling(self.boxes[0].height / self.boxes[0].width)
        across = int(self.boxes[0].width / (self._ticks(*self.extent[:2])[0] + self.em))
        for number, box in enumerate(self.boxes):
            self.axes.append(axes := framed_axes(figure, self.pen, box))
            axes.set(xlim=self.extent[:2], ylim=self.extent[2:])
            axes.xaxis.set_major_locator(MaxNLocator(max(2, min(across, 8)), steps=TICK_STEPS))
            self._choose_ticks(axes)
            self._locators |= {axis: axis.get_major_locator() for axis in (axes.xaxis, axes.yaxis)}
            is_lowest, is_left = self._is_outside(number)
            axes.tick_params(labelbottom=is_lowest, labelleft=is_left)
            self._write_typed_labels(figure, box, is_lowest, is_left)
        for heading, box in zip(self.headings, self.boxes, strict=False):
            self._write_heading(figure, heading, box._replace(top=box.top - self._above))
        self.label_axes(self.plain, 0)

    def _is_outside(self, number: int) -> tuple[bool, bool]:
        """Whether its x axis is labelled, and whether its y axis is."""
        if self.is_turned:
            return True, True
        return number + self._columns >= self.count or self.count % self._columns > 0, number % self._columns == 0

    def _choose_ticks(self, axes: Axes) -> None:
        """They fall on the grid's lines. A number line has none up its side."""
        steps = self.plain.grid_steps(self.asked) or ()
        for axis, step in zip((axes.xaxis, axes.yaxis), steps, strict=False):
            axis.set_major_locator(MultipleLocator(tick_step(np.diff(axis.get_majorticklocs())[0], step)))
        if self.plain.is_line:
            axes.set_yticks([])

    def _write_heading(self, figure: Figure, heading: Heading, box: Box) -> None:
        indent, lines, scores = self._lines(heading, box.width)
        self._bold_type.write_lines(figure, box, [spans(heading.letter)], PITCH)
        self._plain_type.write_lines(figure, box._replace(left=box.left + indent), lines, PITCH)
        under = box._replace(top=box.top + self._heading_heights(box.width)[0])
        self._score_type.write_lines(figure, under, scores, PITCH)

    def _write_typed_labels(self, figure: Figure, box: Box, is_lowest: bool, is_left: bool) -> None:
        face, x_label, y_label = self._plain_type, self.style.x_label, self.style.y_label
        if is_lowest and x_label != "off":
            line = face.shortened(spans(printable(x_label)), box.width + self.em)
            face.write(figure, box.left + (box.width - face.width(line)) / 2, box.bottom + 2.65 * self.em, line)
        if is_left and y_label != "off":
            line = face.shortened(spans(printable(y_label)), box.height + self.em)
            start = box.top + (box.height + face.width(line)) / 2
            face.write(figure, box.left - self._margin + self.em, start, line, is_upright=True)

    def label_axes(self, scene: Scene, active: int) -> None:
        """Names those with no typed label. A rotated frame has names and numbers of its own."""
        for number, (axes, box) in enumerate(zip(self.axes, self.boxes, strict=True)):
            shown, (is_lowest, is_left) = scene if number == active else self.plain, self._is_outside(number)
            axes.set_xlabel(shortened(shown.axes[0], box.width / self.em) * (is_lowest and not self.style.x_label))
            axes.set_ylabel(shortened(shown.axes[1], box.height / self.em) * (is_left and not self.style.y_label))
            for axis in (axes.xaxis, axes.yaxis):
                axis.set(major_locator=self._locators[axis], major_formatter=ScalarFormatter())
            if shown.frame.turned_axes:
                number_turned(axes, shown.frame.turned_axes)
