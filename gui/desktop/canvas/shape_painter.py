"""Paints a diagram's shapes with a QPainter."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication

from ...figures.diagrams.shapes import Branch, Marker, Medium, Shape, Tile
from ..look import TEXT_PIXELS, Look

FONT_PIXELS = 32
"""Text is measured at one size and scaled, so that it fits its box at any zoom."""


@lru_cache(maxsize=2)
def _font(is_bold: bool) -> QFont:
    font = QApplication.font()
    font.setPixelSize(FONT_PIXELS)
    font.setBold(is_bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=8192)
def _width_of(text: str, is_bold: bool) -> float:
    return QFontMetricsF(_font(is_bold)).horizontalAdvance(text) / FONT_PIXELS


def medium_of(look: Look, styles: tuple[int, ...]) -> Medium:
    return Medium(look.theme, styles, _width_of)


def small_em(look: Look) -> float:
    """In pixels."""
    return 0.82 * TEXT_PIXELS * look.scale


def paint_shapes(painter: QPainter, shapes: Iterable[Shape], origin: QPointF, em: float) -> None:
    def use(fill: str, edge: str = "", weight: float = 0) -> None:
        painter.setBrush(QBrush(QColor(fill)) if fill else Qt.BrushStyle.NoBrush)
        pen = QPen(QColor(edge), weight, c=Qt.PenCapStyle.FlatCap) if edge else Qt.PenStyle.NoPen
        painter.setPen(pen)

    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(origin)
    painter.scale(em, em)
    for shape in shapes:
        if isinstance(shape, Tile):
            use(shape.fill, shape.edge, shape.weight)
            painter.drawRoundedRect(QRectF(*shape.rect), shape.rounding, shape.rounding)
        elif isinstance(shape, Branch):
            use("", shape.colour, shape.weight)
            path, (bend, *curve) = QPainterPath(QPointF(*shape.start)), (QPointF(*each) for each in shape.curve)
            path.lineTo(bend)
            path.cubicTo(*curve)
            painter.drawPath(path)
        elif isinstance(shape, Marker):
            use(shape.fill)
            painter.drawPolygon([QPointF(x, y) for x, y in shape.corners.tolist()])
        else:
            painter.save()
            painter.scale(1 / FONT_PIXELS, 1 / FONT_PIXELS)
            painter.setFont(_font(shape.is_bold))
            painter.setPen(QColor(shape.colour))
            painter.drawText(QPointF(shape.x, shape.y) * FONT_PIXELS, shape.text)
            painter.restore()
    painter.restore()
