"""Where a gallery's small maps go, and what is drawn round them."""

from collections.abc import Iterator
from math import ceil

from algorithms.narration.frame import Gallery, Role

from .cards import THICK, THIN
from .shapes import Medium, Rect, Shape, Tile

HEADING, GAP = 1.45, 0.5
FLATTEST, USUAL_SHAPE, TALLEST = 0.5, 0.75, 1.1


def map_boxes(gallery: Gallery, room: tuple[float, float]) -> list[Rect]:
    """In as many columns as make them largest. They are to equal scale, unless that would squash them."""
    count, (left, right, bottom, top) = len(gallery.cells), gallery.extent
    shape = (top - bottom) / (right - left)
    shape = shape if FLATTEST <= shape <= TALLEST else USUAL_SHAPE

    def width_in(columns: int) -> float:
        return min((room[0] - GAP) / columns - GAP, (room[1] / ceil(count / columns) - HEADING - THICK) / shape)

    columns = max(range(1, count + 1), key=width_in)
    width = max(width_in(columns), 1)
    start, pitch = (room[0] - columns * (width + GAP) + GAP) / 2, shape * width + HEADING + THICK
    return [
        Rect(start + at % columns * (width + GAP), HEADING + at // columns * pitch, width, shape * width)
        for at in range(count)
    ]


def surrounds(gallery: Gallery, boxes: list[Rect], medium: Medium) -> Iterator[Shape]:
    """The maps' frames and headings."""
    theme, room = medium.theme, boxes[0].width
    has_names = all(medium.width_of(name, False) <= room + GAP / 2 for name, _, _ in gallery.cells)
    has_notes = all(medium.width_of(f"{name} {note}", False) <= room for name, note, _ in gallery.cells)
    for at, ((name, note, _), box) in enumerate(zip(gallery.cells, boxes, strict=True)):
        lit = theme.roles[Role.ACTIVE] if at == gallery.lit else ""
        yield Tile(box, "", lit or theme.hatch, THICK if lit else THIN)
        if has_names:
            yield medium.words(box.left, box.top - 0.65, name, lit or theme.ink)
        if has_notes:
            yield medium.words(box.left + room, box.top - 0.65, note, theme.muted, 1)
