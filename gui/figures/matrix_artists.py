"""A matrix on a matplotlib figure."""

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from algorithms.narration.frame import Matrix

from .artists import Pen
from .matrix import MatrixLayout, cell_colour
from .typesetting import shortened, width_of

TIGHTEST = 0.82
"""A label still fits in room that was meant for this share of its size."""


def draw_matrix(
    figure: Figure, pen: Pen, matrix: Matrix, box: tuple[float, ...], em: float, left_out: set[str]
) -> list[Artist]:
    """The box is left, top, width and height in points, from the top left of the figure."""
    (left, top, *room), (width, height), theme = box, figure.get_size_inches() * 72, pen.theme
    layout, artists = MatrixLayout.of(matrix, room[0], room[1], em, width_of, least=1), list[Artist]()

    def at(x: float, y: float) -> tuple[float, float]:
        return (left + x) / width, 1 - (top + y) / height

    for (row, column), (x, y, across, down) in layout.cells.items():
        cell = Rectangle(at(x, y + down), across / width, down / height, linewidth=2 * pen.unit, zorder=0)
        cell.set(facecolor=cell_colour(theme, *matrix.tints[row][column]), edgecolor=theme.paper)
        artists.append(figure.add_artist(cell))
    for label in layout.labels:
        if label.size * em < TIGHTEST * pen.least_size:
            left_out.add("a matrix's labels")
            continue
        text = figure.text(*at(label.x, label.y), shortened(label.text, 99), ha="center", va="center_baseline")
        colour = theme.muted if label.is_muted else theme.ink
        text.set(
            size=max(label.size * em, pen.least_size),
            color=colour,
            rotation=90 * label.is_upright,
            rotation_mode="anchor",
        )
        artists.append(text)
    return artists
