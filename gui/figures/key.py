"""A legend on a matplotlib figure."""

from collections.abc import Sequence
from itertools import pairwise

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.legend_handler import HandlerBase, HandlerTuple

from .artists import Handle, Pen
from .placing import LINE, Box
from .typesetting import shortened, width_of

KEY_PAD = 0.4
SIDE_BY_SIDE: dict[Artist | type, HandlerBase] = {tuple: HandlerTuple(ndivide=None, pad=0)}


class Key:
    """A legend, in as many columns as fit."""

    def __init__(
        self, pen: Pen, entries: Sequence[tuple[str, Handle]], width: float, size: float, is_column: bool = False
    ) -> None:
        self.font_size = pen.text_size(size)
        ems = width / self.font_size
        self.names = [shortened(name, ems - 3) for name, _ in entries]
        self.handles = [handle for _, handle in entries]
        self.colour = pen.theme.ink
        # Matplotlib fills columns first, with the longer ones on the left.
        self.columns = next((count for count in range(len(entries), 1, -1) if self._ems(count) <= ems), 1)
        self.columns = 1 if is_column else self.columns
        self.width = (self._ems(self.columns) - 1.1) * self.font_size if entries else 0
        self.height = -(-len(entries) // self.columns) * LINE * self.font_size

    def _ems(self, columns: int) -> float:
        rows, longer = divmod(len(self.names), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        return sum(max(map(width_of, self.names[start:end])) + 3.1 for start, end in pairwise(starts))

    def draw(self, figure: Figure, left: float, top: float, backing: str = "") -> list[Artist]:
        """`backing` is the colour of a box round it."""
        if not self.names:
            return []
        legend = Legend(
            figure,
            self.handles,
            self.names,
            loc="upper left",
            bbox_to_anchor=Box(left, top, 0, 0).on(figure)[:2],
            ncols=self.columns,
            fontsize=self.font_size,
            labelcolor=self.colour,
            frameon=bool(backing),
            facecolor=backing or None,
            edgecolor="#cccccc",
            framealpha=0.92,
            borderpad=KEY_PAD * bool(backing),
            borderaxespad=0,
            handler_map=SIDE_BY_SIDE,
            handlelength=1.5,
            handletextpad=0.4,
            columnspacing=1.1,
            labelspacing=0.4,
        )
        legend.get_frame().set_linewidth(0.06 * self.font_size)
        return [figure.add_artist(legend)]
