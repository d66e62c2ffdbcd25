"""Paints a scene through one lens, keeping whatever is slow to draw until it changes."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPixmap

from algorithms.arrays import Array
from algorithms.geometry import Extent
from algorithms.narration.frame import Mark, Texts

from ...figures.lettering import HALO, Label, lettering
from ...figures.scene import Scene, is_underlay
from ..look import Look
from ..snapshot import Snapshot
from ..sprites import point_sprite, stamp
from .marks import FAR, Brush, Lens
from .picture import Picture, colour_table, long_colour_table


@lru_cache(maxsize=1024)
def _haloed(text: str, font: QFont, colour: str, paper: str, halo: float, ratio: float) -> QPixmap:
    metrics, outline = QFontMetricsF(font), QPainterPath()
    width, height = metrics.horizontalAdvance(text) + 2 * halo + 2, metrics.height() + 2 * halo
    pixmap = QPixmap(ceil(width * ratio), ceil(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    start = QPointF(round(halo + 1), round((height + metrics.capHeight()) / 2))
    outline.addText(start, font, text)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.9)
        painter.strokePath(outline, QPen(QColor(paper), 2 * halo, j=Qt.PenJoinStyle.RoundJoin))
        painter.setOpacity(1)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(start, text)
    return pixmap


class Layers:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.labels: list[Label] = []
        self._image: tuple[object, QPixmap] = (None, QPixmap())
        self._points = Snapshot()
        self._lettered: object = None

    def paint_regions(self, painter: QPainter, lens: Lens, picture: Picture, styles: tuple[int, ...]) -> None:
        theme = self.look.theme
        if self._image[0] != (picture, theme):
            height, width = picture.pixels.shape
            if picture.request.shares:
                colours = long_colour_table(theme, styles)[picture.pixels]
                image = QImage(colours.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()
            else:
                image = QImage(picture.pixels.data, width, height, width, QImage.Format.Format_Indexed8)
                image.setColorTable(colour_table(theme, styles))
            self._image = (picture, theme), QPixmap.fromImage(image)
        left, right, bottom, top = picture.request.extent
        corners = lens.to_pixels(np.array([(left, top), (right, bottom)]))
        if np.abs(corners).max() < FAR:
            pixmap = self._image[1]
            painter.drawPixmap(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), pixmap, QRectF(pixmap.rect()))

    def paint_scene(self, brush: Brush, scene: Scene, highlights: Iterable[Mark]) -> None:
        """All but the regions and the letters."""
        brush.marks(filter(is_underlay, scene.marks))
        brush.painter.drawPixmap(
            brush.lens.box.topLeft(), self.points_layer(scene, brush.lens, brush.radius, brush.ratio)
        )
        brush.marks(mark for mark in scene.marks if not is_underlay(mark) and not isinstance(mark, Texts))
        brush.marks(highlights)
        if (query := scene.query) is not None:
            brush.query(query)

    def paint_labels(
        self, brush: Brush, scene: Scene, is_numbered: bool, covered: Array | None, enlarged: Extent | None = None
    ) -> None:
        look, lens = self.look, brush.lens

        def measure(text: str, size: float, is_bold: bool) -> tuple[float, float]:
            metrics = QFontMetricsF(look.font(size, is_bold))
            return metrics.horizontalAdvance(text) / look.scale, (metrics.capHeight() + 2) / look.scale

        letters = any(isinstance(mark, Texts) for mark in scene.marks)
        if self._lettered != (key := (scene, lens, look.scale, is_numbered)):
            self._lettered, self.labels = key, []
            if letters or is_numbered:
                rows = scene.numbered(lens.extent).tolist() if is_numbered else ()
                size, radius = lens.size / look.scale, brush.radius / look.scale
                self.labels = lettering(scene, lens.extent, size, radius, measure, rows, covered, enlarged)
        for label in self.labels:
            self.paint_label(brush, label)

    def paint_label(self, brush: Brush, label: Label) -> None:
        look, ratio = self.look, brush.ratio
        font, colour = look.font(label.size, label.is_bold), look.theme.roles[label.role]
        pixmap = _haloed(label.text, font, colour, look.theme.paper, HALO * look.scale, ratio)
        corner = np.rint(label.centre * look.scale * ratio - (pixmap.width() / 2, pixmap.height() / 2)) / ratio
        brush.painter.drawPixmap(brush.lens.box.topLeft() + QPointF(*corner), pixmap)

    def points_layer(self, scene: Scene, lens: Lens, radius: float, ratio: float) -> QPixmap:
        """The points are drawn again only when they change, not at every step."""
        document, theme = scene.document, self.look.theme
        places = document.data, document.plane.projection, scene.frame.turn
        presences = scene.presences.tobytes() + scene.depths().tobytes()

        def paint(painter: QPainter) -> None:
            painter.translate(-lens.box.topLeft())
            for presence, style, opacity, xy in scene.groups():
                stamp(painter, point_sprite(theme, style, presence, radius, ratio, opacity), lens.to_pixels(xy))

        key = places, document.styles, lens, theme, radius, presences
        return self._points.of(key, lens.box.size(), ratio, paint)
