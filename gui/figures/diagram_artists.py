"""Tree diagrams and galleries on a matplotlib figure."""

from collections.abc import Iterable, Iterator

from matplotlib.artist import Artist
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from algorithms.narration.frame import Backdrop, Gallery
from algorithms.work import Work

from .artists import QUERY_LAYER, Pen
from .diagrams.shapes import Branch, Marker, Medium, Rect, Shape, Tile
from .outlines import Tracer
from .typesetting import width_of

MAP_PIXELS = 420, 320


def medium_of(pen: Pen) -> Medium:
    return Medium(pen.theme, pen.styles, width_of)


def artists_of(shapes: Iterable[Shape], to_page: Transform, em: float) -> Iterator[Artist]:
    """`em` is in points."""
    for shape in shapes:
        artist: Artist
        if isinstance(shape, Tile):
            left, top, width, height = shape.rect
            artist = FancyBboxPatch(
                (left, top),
                width,
                height,
                boxstyle=f"round,pad=0,rounding_size={shape.rounding}",
                facecolor=shape.fill or "none",
                edgecolor=shape.edge or "none",
                linewidth=shape.weight * em,
            )
        elif isinstance(shape, Branch):
            path = Path([shape.start, *shape.curve], [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3])
            artist = PathPatch(path, fill=False, edgecolor=shape.colour, linewidth=shape.weight * em)
        elif isinstance(shape, Marker):
            artist = Polygon(shape.corners, facecolor=shape.fill, linewidth=0)
        else:
            weight = "bold" if shape.is_bold else "normal"
            artist = Text(shape.x, shape.y, shape.text, color=shape.colour, size=em, weight=weight)
        artist.set(transform=to_page, zorder=QUERY_LAYER, snap=False)
        yield artist


def traced_maps(pen: Pen, gallery: Gallery) -> Work[list[list[Artist]]]:
    """For each cell, its regions in the plane's coordinates."""
    tracer, maps = Tracer(gallery.extent, MAP_PIXELS), []
    for _, _, regions in gallery.cells:
        maps.append((yield from pen.backdrop(Backdrop(regions), tracer)))
    return maps


def placed_map(artists: list[Artist], gallery: Gallery, box: Rect, to_page: Transform) -> list[Artist]:
    left, right, bottom, top = gallery.extent
    into_box = Affine2D().translate(-left, -top).scale(box.width / (right - left), box.height / (bottom - top))
    for artist in artists:
        artist.set_transform(into_box.frozen() + Affine2D().translate(box.left, box.top) + to_page)
        artist.set_clip_path(Rectangle(box[:2], box.width, box.height, transform=to_page))
    return artists
