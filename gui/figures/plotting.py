"""A model from the library as a matplotlib figure, or on someone else's axes."""

from dataclasses import replace
from functools import partial
from io import BytesIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from algorithms.model import Model
from algorithms.story import Story
from algorithms.work import drain

from ..document.figure_style import Style
from ..document.library import document_of
from ..document.outcome import Outcome, Run
from ..document.viewpoint import fitted, widened
from .artists import Pen
from .findings import mistakes_of
from .fonts import families, find_fonts_for
from .foreground import Foreground
from .key import SIDE_BY_SIDE
from .outlines import Tracer
from .placing import place
from .plane_grid import number_turned
from .scene import Scene
from .survey import survey
from .theme import PRINT
from .typesetting import print_style, shortened
from .writing import Export

DOTS_PER_INCH = 120
POINTS_PER_PIXEL = 0.65
MAP_PIXELS_PER_POINT, MOST_MAP_PIXELS = 3, 1600


def plot_model(model: Model, axes: Axes | None, query: ArrayLike | None, step: int) -> Figure:
    document, story = document_of(model).with_query(query), Story(model)
    timeline = story.timeline(document.query, document.plane)
    outcome, step = Outcome(document, (Run(timeline, model.notes, story),)), timeline.checked(step)
    if axes is not None:
        return _draw_on(axes, outcome, step)
    sheet = drain(Export(outcome, fitted(document), [step], Style(dpi=DOTS_PER_INCH)).sheet("svg"))
    drain(sheet.show(timeline.frame(step)))
    vars(sheet.figure)["_repr_png_"] = partial(_png, sheet.figure)  # a notebook shows it without pyplot
    return sheet.figure


def _png(figure: Figure) -> bytes:
    with print_style():
        figure.savefig(file := BytesIO(), format="png")
    return file.getvalue()


def _draw_on(axes: Axes, outcome: Outcome, step: int) -> Figure:
    document, figure = outcome.document, axes.get_figure(root=True)
    assert figure is not None
    viewpoint, size = fitted(document), np.array(axes.bbox.size) * 72 / figure.dpi
    extent = widened(viewpoint.extent, viewpoint.aspect, size[1] / size[0]) if viewpoint.aspect else viewpoint.extent
    found = drain(survey(outcome, viewpoint, [step]))
    scene = Scene(document, outcome.run.timeline.frame(step))
    scene = replace(scene, wrong=drain(mistakes_of(scene.judged))) if scene.judged else scene
    pen, data = Pen(PRINT, POINTS_PER_PIXEL, document.styles), document.data
    width, height = np.clip(MAP_PIXELS_PER_POINT * size, 2, MOST_MAP_PIXELS).astype(int).tolist()
    find_fonts_for("".join([*data.classes, *data.features]))

    with print_style():
        artists: list[Artist] = drain(pen.backdrop(scene.backdrop, Tracer(extent, (width, height))))
        front = Foreground.on(axes, pen, scene, extent, is_numbered=False)
        place(axes, artists + front.artists([]))
        front.draw_inset(axes, drain(front.inset_regions()))
        entries = pen.class_entries(data) + pen.entries(found.swatches.values())
        handles, names = [handle for _, handle in entries], [shortened(name, 20) for name, _ in entries]
        legend = axes.legend(handles, names, loc="best", fontsize="small", handler_map=SIDE_BY_SIDE)
        if front.inset:  # matplotlib's own choice takes no notice of it
            legend.set_loc("upper left" if front.inset.box[1, 0] > front.size[0] / 2 else "upper right")
    axes.set(xlim=extent[:2], ylim=extent[2:])
    if viewpoint.aspect:
        axes.set_aspect(1 / viewpoint.aspect)
    for axis, name in zip((axes.xaxis, axes.yaxis), scene.axes, strict=True):
        axis.set_label_text(shortened(name, 40), parse_math=False, family=families())
    if scene.frame.turned_axes:
        number_turned(axes, scene.frame.turned_axes)
    if scene.is_line:
        axes.set_yticks([])
    return figure
