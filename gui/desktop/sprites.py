"""Symbols are drawn once as small pixmaps and then stamped."""

from functools import lru_cache
from math import ceil

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPen, QPixmap, QPolygonF

from algorithms.arrays import Array

from ..figures.scene import Presence
from ..figures.theme import FADED_OPACITY, SHAPES, Theme

CROWD = 3_000


@lru_cache(maxsize=512)
def _sprite(outline: bytes, radius: float, fill: str, edge: str, edge_width: float, opacity: float) -> QPixmap:
    corners = np.frombuffer(outline).reshape(-1, 2) * (radius, -radius)
    side = 2 * ceil(np.abs(corners).max() + edge_width) + 1
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(opacity)
        painter.setPen(QPen(QColor(edge), edge_width) if edge else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(fill or "transparent"))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners + side / 2]))
    return pixmap


def sprite(outline: Array, radius: float, fill: str, edge: str, edge_width: float, opacity: float = 1) -> QPixmap:
    """Lengths are in device pixels."""
    return _sprite(outline.tobytes(), round(radius, 1), fill, edge, round(edge_width, 1), opacity)


def point_sprite(
    theme: Theme, style: int, presence: Presence, radius: float, ratio: float, opacity: float = 1
) -> QPixmap:
    colour, radius = theme.classes[style], radius * ratio
    if presence is Presence.GHOST and theme.is_for_a_hall:
        return sprite(SHAPES[style], 0.7 * radius, theme.paper, theme.point_edge(style), 0.26 * radius, 0.8 * opacity)
    if presence is Presence.GHOST:
        return sprite(SHAPES[style], 0.9 * radius, "", colour, 0.2 * radius, 0.6 * opacity)
    edge, faded = (0.3, 1.8 * FADED_OPACITY) if theme.is_for_a_hall else (0.18, FADED_OPACITY)
    opacity *= faded if presence is Presence.FADED else 1
    return sprite(SHAPES[style], radius, colour, theme.point_edge(style), edge * radius, opacity)


@lru_cache(maxsize=4)
def pointer_cursor(scale: float) -> QCursor:
    """A laser pointer's dot."""
    radius = min(round(11 * scale), 31)  # some systems draw no cursor above 64 pixels
    pixmap = QPixmap(2 * radius, 2 * radius)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in (("#55ff2a1a", 1), ("white", 0.62), ("#ff2a1a", 0.5)):
            painter.setBrush(QColor(colour))
            painter.drawEllipse(QPointF(radius, radius), share * radius, share * radius)
    return QCursor(pixmap)


def stamp(painter: QPainter, pixmap: QPixmap, centres: Array) -> None:
    """Stamps at logical pixel positions, aligned to the device's pixels so that symbols stay sharp."""
    device, side = painter.deviceTransform(), pixmap.width()
    ratio, viewport = device.m11(), painter.viewport()
    x, y = np.floor(centres[:, 0] * ratio + device.dx()), np.floor(centres[:, 1] * ratio + device.dy())
    width, height = ceil(viewport.width() * ratio) + 4096, ceil(viewport.height() * ratio) + 4096
    shown = np.flatnonzero((x > -side) & (y > -side) & (x < width) & (y < height))
    if len(shown) > CROWD:
        # In a crowd most symbols hide each other, so one in each small cell is enough.
        cell = max(1, side // 3)
        cells = ((y[shown] + side) // cell * width + (x[shown] + side) // cell).astype(np.int64)
        shown = np.sort((cells << 32) | shown)
        shown = shown[np.diff(shown >> 32, append=-1) != 0] & 0xFFFFFFFF
    if not len(shown):
        return
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(shown))
    table = fragments.ndarray()
    table[:, 0], table[:, 1] = (x[shown] + 0.5 - device.dx()) / ratio, (y[shown] + 0.5 - device.dy()) / ratio
    table[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), pixmap)  # type: ignore[call-arg]
