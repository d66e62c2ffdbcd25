"""The inset on screen: a step's action enlarged in a corner of the plane, with regions of its own."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.narration.frame import Mark

from ...figures.inset import TITLE_BOX, Inset, inset_for
from ...figures.scene import Scene
from ..jobs import Jobs
from ..look import Look
from .finding import Finding
from .layers import Layers
from .marks import Brush, Lens
from .picture import Picture, Request, paint


def enlarged(request: Request, plane: Lens, inset: Lens) -> Request:
    side = round(inset.box.width() * request.size[0] / plane.box.width())
    return replace(request, extent=inset.extent, size=(side, side))


class CloseUp:
    def __init__(
        self, look: Look, jobs: Jobs, on_change: Callable[[], object], on_cancel: Callable[[], object]
    ) -> None:
        self.look, self.layers = look, Layers(look)
        self.inset: Inset | None = None
        self.lens: Lens | None = None
        self._placed_for: object = None
        self.regions = Finding[Picture](jobs, "Drawing the close-up", on_change, on_cancel)

    def placed(self, scene: Scene, plane: Lens) -> tuple[Inset | None, Lens | None]:
        scale = self.look.scale
        if inset := inset_for(scene, plane.extent, plane.size / scale):
            box = QRectF(*(QPointF(*corner) for corner in (inset.box * scale).round()))
            return inset, Lens(inset.extent, box.translated(plane.box.topLeft()))
        return None, None

    def follow(self, scene: Scene, plane: Lens, request: Request | None, ready: Mapping[Request, Picture]) -> None:
        """`request` is for the regions of the whole plane, if it has any."""
        if self._placed_for != (key := (scene.frame, scene.document.overlays, plane, self.look.scale)):
            self._placed_for, (self.inset, self.lens) = key, self.placed(scene, plane)
        if self.lens is None or request is None:
            self.regions.forget()
        elif (own := enlarged(request, plane, self.lens)) in ready:
            self.regions.take(own, ready[own])
        else:
            self.regions.find(own, paint(own, None))

    def covers(self, pixel: QPointF) -> bool:
        return self.lens is not None and self.lens.box.contains(pixel)

    def paint(self, plane: Brush, scene: Scene, highlights: tuple[Mark, ...], is_numbered: bool) -> None:
        if self.inset is None or self.lens is None:
            return
        painter, look, box = plane.painter, self.look, self.lens.box
        radius = look.scale * self.inset.point_radius(scene, plane.radius / look.scale)
        brush = replace(plane, lens=self.lens, radius=radius)
        painter.save()
        painter.setClipRect(box)
        painter.fillRect(box, QColor(look.theme.paper))
        if self.regions.value:
            self.layers.paint_regions(painter, self.lens, self.regions.value, plane.styles)
        self.layers.paint_scene(brush, scene, highlights)
        self.layers.paint_labels(brush, scene, is_numbered, TITLE_BOX)
        self.layers.paint_label(brush, self.inset.title)
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(look.theme.ink), look.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
