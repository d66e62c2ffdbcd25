"""A gallery of small maps on screen."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.narration.frame import Backdrop, Gallery
from algorithms.work import Work

from ...figures.diagrams.gallery import map_boxes, surrounds
from ...figures.diagrams.shapes import Rect
from ..jobs import Job, Jobs, Urgency
from ..look import Look
from .picture import Picture, Request, colour_table, paint
from .shape_painter import medium_of, paint_shapes, small_em


def _painted(requests: list[Request]) -> Work[list[Picture]]:
    pictures = []
    for request in requests:
        pictures.append((yield from paint(request, None)))
    return pictures


class GallerySheet(QWidget):
    def __init__(self, look: Look, jobs: Jobs, gallery: Gallery, styles: tuple[int, ...]) -> None:
        super().__init__()
        self.look, self.jobs, self.gallery, self.styles = look, jobs, gallery, styles
        self._requests: list[Request] = []
        self._pictures: list[Picture] = []
        """The old ones stay until the new are ready."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_gallery(self, gallery: Gallery, styles: tuple[int, ...]) -> None:
        self.gallery, self.styles = gallery, styles
        self.setAccessibleName(gallery.title)
        self.setAccessibleDescription("; ".join(f"{name}: {note}" for name, note, _ in gallery.cells))
        self._ask_for_maps()
        self.update()

    @property
    def _boxes(self) -> list[Rect]:
        em = small_em(self.look)
        return map_boxes(self.gallery, (self.width() / em, self.height() / em))

    @property
    def map_rects(self) -> list[QRectF]:
        return [QRectF(*(length * small_em(self.look) for length in box)) for box in self._boxes]

    def _ask_for_maps(self) -> None:
        size = (self.map_rects[0].size() * self.devicePixelRatioF()).toSize()
        pixels, extent = (size.width(), size.height()), self.gallery.extent
        requests = [Request(Backdrop(regions), extent, pixels, 1) for _, _, regions in self.gallery.cells]
        if self.isVisible() and requests != self._requests:
            self._requests = requests
            self.jobs.submit(Job(self, _painted(requests), self._receive, urgency=Urgency.AFTERWARDS), patient=True)

    def _receive(self, pictures: list[Picture]) -> None:
        self._pictures = pictures
        self.update()

    def resizeEvent(self, _: object) -> None:
        self._ask_for_maps()

    showEvent = resizeEvent

    def hideEvent(self, _: object) -> None:
        self.jobs.cancel(self)
        self._requests, self._pictures = [], []

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            for picture, rect in zip(self._pictures, self.map_rects, strict=False):
                height, width = picture.pixels.shape
                image = QImage(picture.pixels.data, width, height, width, QImage.Format.Format_Indexed8)
                image.setColorTable(colour_table(self.look.theme, self.styles))
                painter.drawImage(rect, image)
            shapes = surrounds(self.gallery, self._boxes, medium_of(self.look, self.styles))
            paint_shapes(painter, shapes, QPointF(), small_em(self.look))
