"""The plane on screen: regions, points and the step's marks."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QNativeGestureEvent, QPainter

from algorithms.arrays import Array
from algorithms.geometry import Extent, Grid, inside
from algorithms.narration.frame import Backdrop, Mark

from ...document.viewpoint import Viewpoint
from ...figures.findings import mistakes_of
from ...figures.scene import Scene, point_radius
from ..jobs import Job, Jobs, Urgency
from ..look import Look
from .ahead import Ahead
from .close_up import CloseUp, enlarged
from .finding import Finding
from .glide import Glide
from .layers import Layers
from .marks import Brush, Lens
from .picture import Picture, Request, paint
from .plot import Plot, filling

COARSENESS = 4
PATIENCE_MS = 25


class Plane(Plot):
    pressed = Signal(object, QPointF, Qt.MouseButton)
    pressed_close_up = Signal(object, QPointF)
    """With the pixel of the plane itself that is enlarged there."""
    dragged = Signal(QPointF)
    released = Signal(QPointF)
    hovered = Signal(object)
    """A place in data coordinates, or None."""
    picture_changed = Signal()
    cancelled = Signal()
    """The user has stopped the drawing of the regions."""

    def __init__(self, look: Look, jobs: Jobs, scene: Scene) -> None:
        super().__init__(look)
        self.jobs = jobs
        self.shown = scene
        self.region_styles = scene.document.styles
        self.is_numbered = False
        self.highlights: tuple[Mark, ...] = ()
        self.picture: Picture | None = None
        self._exact: Picture | None = None
        self._painted: Picture | None = None
        self._request: Request | None = None
        self._expected: tuple[Scene, Viewpoint] | None = None
        self._ahead = Ahead(jobs)
        self._drawn_ahead: object = None
        self.guides: Callable[[Plane, QPointF | None], tuple[Mark, ...]] = lambda *_: ()
        """What a tool shows under the pointer."""
        self._pointer: QPointF | None = None
        self._is_guided = False
        self._sized: tuple[object, float] = (None, 0)
        self.layers, self.close_up = Layers(look), CloseUp(look, jobs, self._show_findings, self.cancelled.emit)
        self._mistakes = Finding[Array](jobs, "Finding the mistakes", self._show_findings, self.cancelled.emit)
        self._cells = Finding[Array](jobs, "Drawing the Voronoi cells", self._show_findings, self.cancelled.emit)
        self.glide = Glide(self, lambda: self.paper.update())
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._paint_now)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("The plane")
        self.setAccessibleDescription(
            "Points and class regions. The Data tab lists the points and edits them by keyboard."
        )

    @property
    def is_finished(self) -> bool:
        """Whether the exact picture of the current step and view is showing."""
        return (self.picture and self.picture.request) == self._request

    def show_scene(self, scene: Scene, region_styles: tuple[int, ...], is_worked_out: bool) -> None:
        """The regions may be a moment behind the points, so they bring their own styles."""
        if (scene.document.origin, scene.document.axes) != (self.shown.document.origin, self.shown.document.axes):
            self._mistakes.forget()
            self._cells.forget()
        self.shown, self.region_styles = scene, region_styles
        self.label_axes(scene.axes[0], scene.axes[1], numbering=scene.frame.turned_axes)
        self.refocused()
        self._repaint(is_final=is_worked_out and self.is_finished)
        if is_worked_out and not self.is_finished:
            QTimer.singleShot(0, self, self._draw_points_meanwhile)

    def _draw_points_meanwhile(self) -> None:
        """The regions leave the interpreter free."""
        if self._patience.isActive():
            self.layers.points_layer(self.shown, self.lens, self._radius, self.devicePixelRatioF())

    def _repaint(self, is_final: bool) -> None:
        """New points, new marks and new regions mostly arrive within a frame of each other; paint them once."""
        if is_final and not self.close_up.regions.is_pending:
            self._paint_now()
        elif not self._patience.isActive():
            self._patience.start()

    def _paint_now(self) -> None:
        self._patience.stop()
        self.paper.update()

    def highlight(self, marks: tuple[Mark, ...]) -> None:
        if marks or self.highlights:
            self.highlights = marks
            self.paper.update()

    def refocused(self) -> None:
        """Asks for the picture that the step and the view now call for."""
        if not hasattr(self, "_patience"):
            return
        self._ask_for_overlays()
        request = self._request_for(self.shown, self.lens.extent)
        if request is None:
            self.forget_picture()
        elif request != self._request and request in self._ahead.pictures:
            self.forget_picture()
            self._request, self._picture_styles = request, self.region_styles
            self.picture = self._exact = self._ahead.pictures[request]
            self.picture_changed.emit()
        elif request != self._request:
            self._request, size = request, request.size
            self.jobs.cancel((self, "exact"))
            known = self._exact.maps_for(request) if self._exact else {}
            if not all(regions.quick or regions in known for regions in request.layers):
                request = replace(request, size=(ceil(size[0] / COARSENESS), ceil(size[1] / COARSENESS)), weight=1)
            self._paint_later("first", request)
        self.close_up.follow(self.shown, self.lens, self._request, self._ahead.pictures)
        self._paint_ahead()

    def _request_for(self, scene: Scene, extent: Extent) -> Request | None:
        ratio, box = self.devicePixelRatioF(), self.lens.box
        size = round(box.width() * ratio), round(box.height() * ratio)
        if scene.backdrop == Backdrop() or min(size) < 2 or not self.isVisible():
            return None
        return Request(scene.backdrop, extent, size, self.look.line_weight(ratio), scene.shares)

    def expect(self, coming: tuple[Scene, Viewpoint] | None) -> None:
        """What will probably be shown next, and from where. Its regions are drawn in time that is to spare."""
        self._expected = coming
        if coming is None:
            self._ahead.pictures = {}
        self._paint_ahead()

    def _paint_ahead(self) -> None:
        room = self.lens.box, self.devicePixelRatioF(), self.look.scale, self.isVisible()
        if self._drawn_ahead == (self._expected, room):
            return
        self._drawn_ahead, requests = (self._expected, room), list[Request]()
        if self._expected:
            scene, viewpoint = self._expected
            lens = Lens(filling(self.lens.box, viewpoint.extent, viewpoint.aspect), self.lens.box)
            if request := self._request_for(scene, lens.extent):
                inset = self.close_up.placed(scene, lens)[1]
                requests = [request, enlarged(request, lens, inset)] if inset else [request]
        self._ahead.draw(requests)

    @property
    def grid_steps(self) -> tuple[float, float] | None:
        return self.shown.grid_steps(self.lens.extent)

    def _ask_for_overlays(self) -> None:
        scene, extent, box = self.shown, self.lens.extent, self.lens.box
        fineness = 2 if scene.document.plane.axes else 1  # for edges that are traced from a map
        size = fineness * round(box.width()), fineness * round(box.height())
        for axis, step in zip(self.axes, self.grid_steps or (None, None), strict=True):
            axis.keep_to_grid(step)
        if self.isVisible() and (judged := scene.judged):
            self._mistakes.find(judged, mistakes_of(judged), Urgency.AFTERWARDS)
        else:
            self._mistakes.forget()
        if self.isVisible() and min(size) > 2 and (cells := scene.cells):
            self._cells.find((cells, extent, size), cells.edges(Grid.over(extent, size)))
        else:
            self._cells.forget()
        self._take_findings()

    def _take_findings(self) -> None:
        if self.shown.wrong is not self._mistakes.value or self.shown.edges is not self._cells.value:
            self.shown = replace(self.shown, wrong=self._mistakes.value, edges=self._cells.value)

    def _show_findings(self) -> None:
        self._take_findings()
        self._repaint(is_final=self.is_finished)
        if self.picture is not self._painted:  # under a moving hand, something newer is always on its way
            self._paint_now()
        self.picture_changed.emit()

    def _paint_later(self, turn: str, request: Request) -> None:
        styles = self.region_styles

        def receive(picture: Picture) -> None:
            self.picture, self._picture_styles = picture, styles
            if self._request and request.size == self._request.size:
                self._exact = picture
            elif self._request and not self.jobs.running((self, "first")):
                self._paint_later("exact", self._request)
            self._repaint(is_final=True)
            self.picture_changed.emit()

        def give_up() -> None:
            self.forget_picture()
            self.cancelled.emit()

        def fail(error: BaseException) -> None:
            self.forget_picture()
            self.jobs.failed.emit(error)

        steps = paint(request, self._exact)
        job = Job((self, turn), steps, receive, "Drawing the regions", on_cancel=give_up, on_error=fail)
        self.jobs.submit(job, patient=True)

    def forget_picture(self) -> None:
        for turn in ("first", "exact"):
            self.jobs.cancel((self, turn))
        had_one, self._request, self.picture = self.picture, None, None
        if had_one:
            self.paper.update()
            self.picture_changed.emit()

    def paint_content(self, painter: QPainter) -> None:
        scene, layers, inset = self.glide.on_the_way_to(self.shown), self.layers, self.close_up.inset
        self._painted = self.picture
        is_turning = scene.frame.turn is not self.shown.frame.turn  # regions and letters would not fit the points
        if self.picture and not is_turning:
            layers.paint_regions(painter, self.lens, self.picture, self._picture_styles)
        brush, guides = (
            Brush(painter, self.look, self.lens, self.region_styles, self._radius),
            self.guides(self, self._pointer),
        )
        self._is_guided = bool(guides)
        brush.marks(scene.ruling(self.lens.extent, self.grid_steps))
        layers.paint_scene(brush, scene, (*self.highlights, *guides, *([inset.outline] if inset else [])))
        if not is_turning:
            covered, within = (inset.box, inset.extent) if inset else (None, None)
            layers.paint_labels(brush, self.shown, self.is_numbered, covered, within)
        self.close_up.paint(brush, self.shown, self.highlights + guides, self.is_numbered)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(self.look.theme.rule))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.lens.box.adjusted(0, 0, -1, -1))

    @property
    def _radius(self) -> float:
        scene, lens, scale = self.shown, self.lens, self.look.scale
        if self._sized[0] != (key := (scene.document.data, scene.document.plane, scene.frame.turn, lens, scale)):
            in_view = int(np.count_nonzero(inside(scene.points, lens.extent)))
            self._sized = key, scale * point_radius(in_view, *lens.size / scale)
        return self._sized[1]

    def _is_on_the_plane(self, pixel: QPointF) -> bool:
        return self.lens.box.contains(pixel) and not self.close_up.covers(pixel)

    def _point_at(self, pixel: QPointF | None) -> None:
        self._pointer = pixel
        if self._is_guided or self.guides(self, pixel):
            self.paper.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_on_the_plane(event.position()):
            self.pressed.emit(self, event.position(), event.button())
        elif (lens := self.close_up.lens) and lens.box.contains(event.position()):
            self.pressed_close_up.emit(self, QPointF(*self.lens.to_pixels(lens.to_data(event.position()))))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = event.position() if self._is_on_the_plane(event.position()) else None
        if event.buttons():
            self.dragged.emit(event.position())
        else:
            self.hovered.emit(None if pixel is None else self.lens.to_data(pixel))
        self._point_at(pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(max(1 + event.value(), 0.1), event.position())
            return True
        return super().viewportEvent(event)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.Leave:
            self.hovered.emit(None)
            self._point_at(None)
        elif event.type() in (QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.DevicePixelRatioChange):
            self.refocused()
        return handled
