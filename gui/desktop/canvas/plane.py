"""The plane on screen: regions, points and the step's marks."""

from dataclasses import replace
from math import ceil

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QNativeGestureEvent, QPainter, QPixmap

from algorithms.geometry import Grid, inside
from algorithms.narration.frame import Backdrop, Mark

from ...figures.findings import mistakes_of
from ...figures.scene import Scene, is_underlay, point_radius
from ..jobs import Job, Jobs, Urgency
from ..look import Look
from ..sprites import point_sprite, stamp
from .finding import Finding
from .marks import FAR, Brush
from .picture import Picture, Request, colour_table, long_colour_table, paint
from .plot import Plot

COARSENESS = 4
PATIENCE_MS = 25


class Plane(Plot):
    pressed = Signal(object, QPointF, Qt.MouseButton)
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
        self._request: Request | None = None
        self._image: tuple[object, QPixmap] = (None, QPixmap())
        self._points: tuple[tuple[object, ...], bytes, QPixmap, float] | None = None
        self._mistakes = Finding(jobs, "Finding the mistakes", self._show_findings, self.cancelled.emit)
        self._cells = Finding(jobs, "Drawing the Voronoi cells", self._show_findings, self.cancelled.emit)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.paper.update())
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
        self.label_axes(scene.axes[0], scene.axes[1], values=scene.frame.turn is None)
        self.refocused()
        self._repaint(is_final=is_worked_out and self.is_finished)

    def _repaint(self, is_final: bool) -> None:
        """New points, new marks and new regions mostly arrive within a frame of each other; paint them once."""
        if is_final:
            self._patience.stop()
            self.paper.update()
        elif not self._patience.isActive():
            self._patience.start()

    def highlight(self, marks: tuple[Mark, ...]) -> None:
        if marks or self.highlights:
            self.highlights = marks
            self.paper.update()

    def refocused(self) -> None:
        """Asks for the picture that the step and the view now call for."""
        if not hasattr(self, "_patience"):
            return
        self._ask_for_overlays()
        ratio, box, backdrop = self.devicePixelRatioF(), self.lens.box, self.shown.backdrop
        size = round(box.width() * ratio), round(box.height() * ratio)
        request = Request(backdrop, self.lens.extent, size, max(1, round(ratio * self.look.scale)), self.shown.shares)
        if backdrop == Backdrop() or min(size) < 2 or not self.isVisible():
            self.forget_picture()
        elif request != self._request:
            self._request = request
            self.jobs.cancel((self, "exact"))
            known = self._exact.maps_for(request) if self._exact else {}
            if not all(regions.quick or regions in known for regions in request.layers):
                request = replace(request, size=(ceil(size[0] / COARSENESS), ceil(size[1] / COARSENESS)), weight=1)
            self._paint_later("first", request)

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
        if self.picture:
            self._paint_picture(painter, self.picture)
        points, radius = self._points_layer()
        scene = self.shown
        brush = Brush(painter, self.look, self.lens, self.region_styles, radius)
        brush.marks(scene.ruling(self.lens.extent, self.grid_steps))
        brush.marks(filter(is_underlay, scene.marks))
        painter.drawPixmap(self.lens.box.topLeft(), points)
        brush.marks(mark for mark in scene.marks if not is_underlay(mark))
        brush.marks(self.highlights)
        if (query := scene.query) is not None:
            brush.query(query)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(self.look.theme.rule))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.lens.box.adjusted(0, 0, -1, -1))

    def _paint_picture(self, painter: QPainter, picture: Picture) -> None:
        if self._image[0] != (picture, self.look.theme):
            height, width = picture.pixels.shape
            if picture.request.shares:
                colours = long_colour_table(self.look.theme, self._picture_styles)[picture.pixels]
                image = QImage(colours.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()
            else:
                image = QImage(picture.pixels.data, width, height, width, QImage.Format.Format_Indexed8)
                image.setColorTable(colour_table(self.look.theme, self._picture_styles))
            self._image = (picture, self.look.theme), QPixmap.fromImage(image)
        left, right, bottom, top = picture.request.extent
        corners = self.lens.to_pixels(np.array([(left, top), (right, bottom)]))
        if np.abs(corners).max() < FAR:
            pixmap = self._image[1]
            painter.drawPixmap(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), pixmap, QRectF(pixmap.rect()))

    def _points_layer(self) -> tuple[QPixmap, float]:
        """The points and their radius. They are drawn again only when they change, not at every step."""
        scene, look, lens, ratio = self.shown, self.look, self.lens, self.devicePixelRatioF()
        document = scene.document
        places = document.data, document.plane.projection, scene.frame.turn
        key = (places, document.styles, lens, look.theme, look.scale, ratio, self.is_numbered)
        presences = scene.presences().tobytes() + scene.depths().tobytes()
        if self._points is None or self._points[:2] != (key, presences):
            in_view = int(np.count_nonzero(inside(scene.points, lens.extent)))
            radius = look.scale * point_radius(in_view, lens.box.width() / look.scale, lens.box.height() / look.scale)
            pixmap = QPixmap((lens.box.size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.translate(-lens.box.topLeft())
                for presence, style, opacity, xy in scene.groups():
                    symbol = point_sprite(look.theme, style, presence, radius, ratio, opacity)
                    stamp(painter, symbol, lens.to_pixels(xy))
                if self.is_numbered:
                    rows = scene.numbered(lens.extent)
                    Brush(painter, look, lens, (), radius).texts(
                        lens.to_pixels(scene.points[rows]), map(str, rows), 0.85
                    )
            self._points = key, presences, pixmap, radius
        return self._points[2:]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.lens.box.contains(event.position()):
            self.pressed.emit(self, event.position(), event.button())

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.dragged.emit(event.position())
        else:
            self.hovered.emit(self.lens.to_data(event.position()) if self.lens.box.contains(event.position()) else None)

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
        elif event.type() in (QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.DevicePixelRatioChange):
            self.refocused()
        return handled
