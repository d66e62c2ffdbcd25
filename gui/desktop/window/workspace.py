"""The middle of the window: the planes, or a view's board, and the pseudocode and charts beside them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from algorithms.arrays import Array
from algorithms.geometry import Extent, inside
from algorithms.narration.frame import Frame, Mark, Role, rings
from algorithms.words import place

from ...document.lessons import is_another_scene
from ...document.model import Document
from ...document.outcome import pipeline_title
from ...document.practice import bare
from ...document.viewpoint import Viewpoint, fitted, has_unequal_ranges, is_drawable
from ...figures.scene import Scene
from ..canvas.handles import HandleDragger
from ..canvas.legend import Legend
from ..canvas.pane import Pane
from ..canvas.panel_views import PanelGrid
from ..canvas.plane import Plane
from ..canvas.tools import POINT, Tools, row_near
from ..canvas.tree_sheet import TreeSheet
from ..fitted_text import FittedText
from ..look import Look
from ..panels.classes import ClassBar
from ..panels.focus import move_focus, tab_order
from ..panels.notices import Notices
from ..panels.slice_bar import SliceBar
from ..panels.widgets import column, on_paper, row
from ..player import Player
from ..session import Session
from .pane_grid import PaneGrid
from .step_side import StepSide

HINT_SHARE = 0.12
FEW_POINTS = 50
"""Their numbers can be read without zooming in."""
UNEQUAL_AXES = (
    "The axes have very different ranges. They are not drawn to equal scale, "
    "and the wider one decides nearly every distance."
)
UNEQUAL_FEATURES = "The features have very different ranges, so the widest decide nearly every distance."


def _directions_of(document: Document) -> object:
    """When this changes, the plane shows something else altogether."""
    return document.axes, document.components, document.whole is None


class Workspace(QWidget):
    def __init__(self, session: Session, player: Player, look: Look, tools: Tools) -> None:
        super().__init__()
        self.session, self.player, self.look, self.tools = session, player, look, tools
        self.viewpoint = fitted(session.document)
        self.panes: list[Pane] = []
        self._point_counts = (len(session.document.data),) * 2
        """Before and after the last edit."""
        self._selected, self._lit = np.empty(0), tuple[Mark, ...]()
        self._directions = _directions_of(session.document)

        self.class_bar, self.side = ClassBar(session, look, tools), StepSide(player, look)
        self.slice_bar = SliceBar(session, look)
        self.board, self.area = PanelGrid(look, session.jobs, columns=2), PaneGrid(look)
        self.dragger = HandleDragger(self.board, session)
        self.legend, self.readout = Legend(look, lines=1), FittedText(look, 0.9, muted=True)
        self.readout.alignment, self.readout.is_floating = Qt.AlignmentFlag.AlignRight, True
        self.readout.setParent(self)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = column(self.class_bar, self.slice_bar, self.area, self.board, row(self.legend), gap=0)
        layout.setContentsMargins(0, 0, 0, 3)
        for stretched in (self.area, self.board):
            layout.setStretchFactor(stretched, 1)
        self.setLayout(layout)
        on_paper(self)
        self.notices = Notices(self.area, session, look)

        for signal in (player.frame_changed, look.changed):
            signal.connect(self._show_frame)
        session.document_changed.connect(self._show_points)
        session.scores_changed.connect(self._show_headings)
        session.data_replaced.connect(self._take_other_points)
        session.placed.connect(self._reveal)
        for signal in (tools.changed, look.changed):
            signal.connect(self._show_cursor)
        self.side.panels.lit.connect(self._light)
        self.side.panels.swapped.connect(self._swap)
        self.side.panels.chosen.connect(session.choose)
        self._show_frame()

    @property
    def planes(self) -> list[Plane]:
        return [pane.plane for pane in self.panes[: len(self.session.outcome.runs)]]

    @property
    def plane(self) -> Plane:
        return self.planes[self.session.outcome.active]

    @property
    def foremost(self) -> Plane | TreeSheet:
        """What the keys zoom and pan."""
        tree = self.panes[self.session.outcome.active].portrait.tree
        return tree if tree and tree.isVisible() else self.plane

    @property
    def saved_viewpoint(self) -> Viewpoint:
        return replace(self.viewpoint, step=self.player.saved_step)

    def resizeEvent(self, _: object) -> None:
        self.notices.place()

    def open_at(self, viewpoint: Viewpoint) -> None:
        """For a document that has just been opened."""
        self.notices.dismiss()
        self.look_from(viewpoint)
        self.player.open_at(viewpoint.step)
        self.setFocus()

    def look_from(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        for pane in self.panes:
            pane.plane.is_numbered = viewpoint.numbered
            pane.plane.frame_on(viewpoint.extent, viewpoint.aspect)
            pane.plane.paper.update()

    def _frame_everything(self) -> None:
        self.look_from(replace(fitted(self.session.document), numbered=self.viewpoint.numbered))

    def fit(self) -> None:
        document = self.session.document
        self._frame_everything()
        for view in (*(pane.portrait for pane in self.panes), *self.side.panels.views):
            if view.tree:
                view.tree.reset()
        self.notices.withdraw("scale")
        if not document.standardise and has_unequal_ranges(document.data.points):
            self.session.tell(
                UNEQUAL_AXES if document.plane.is_everything else UNEQUAL_FEATURES,
                "Standardise",
                lambda: self.session.edit("standardise", lambda old: replace(old, standardise=True)),
                topic="scale",
            )

    def _take_other_points(self) -> None:
        before, now = self._point_counts
        if now > max(before, FEW_POINTS):  # their numbers would overprint
            self.viewpoint = replace(self.viewpoint, numbered=False)
        self.fit()

    def _reveal(self, points: Array) -> None:
        """Refits if any is out of sight, leaving room for the hints that float over the top of the plane."""
        left, right, bottom, top = self.plane.lens.extent
        if not self.notices.hint.isHidden():
            top -= HINT_SHARE * (top - bottom)
        if not inside(self._places_of(points), (left, right, bottom, top)).all():
            self.fit()
            self.plane.zoom(1 - 2 * HINT_SHARE)

    def _places_of(self, points: Array) -> Array:
        """Where points are on the plane. There are none for points of an earlier document with other features."""
        document = self.session.document
        if document.whole and points.shape[-1] == len(document.all_data.features):
            return points[..., document.axes]
        return document.plane.project(points) if points.shape[-1] == len(document.data.features) else np.empty((0, 2))

    def select(self, points: Array) -> None:
        self._selected = points
        self._highlight()

    def _move_to(self, extent: Extent) -> None:
        if self.plane.shown.is_line:  # the line stays in the middle
            left, right, bottom, top = extent
            extent = left, right, (bottom - top) / 2, (top - bottom) / 2
        if is_drawable(extent):
            self.look_from(replace(self.viewpoint, extent=extent))

    def _add_pane(self, scene: Scene) -> None:
        plane = Plane(self.look, self.session.jobs, scene)
        plane.moved.connect(self._move_to)
        plane.pressed.connect(self.tools.press)
        plane.pressed_close_up.connect(self.tools.answer_at)
        plane.dragged.connect(self.tools.drag)
        plane.released.connect(self.tools.release)
        self.tools.guide(plane)
        plane.hovered.connect(self._hover)
        plane.picture_changed.connect(self._show_legend)
        plane.cancelled.connect(self.session.offer_to_run_again)
        self.panes.append(Pane(plane, self.look))
        self.panes[-1].portrait.lit.connect(self._light)
        self.panes[-1].portrait.swapped.connect(self._swap)
        self.panes[-1].setParent(self.area)
        self.look_from(self.viewpoint)
        self._show_cursor()
        self.notices.place()

    def _show_cursor(self) -> None:
        for pane in self.panes:
            pane.plane.viewport().setCursor(self.tools.cursor())

    def _scene(self, frame: Frame) -> Scene:
        document = self.session.document
        return Scene(bare(document) if self.player.hides_the_ending else document, frame)

    def _show_points(self) -> None:
        """Points follow the hand at once; the rest follows when it has been computed."""
        document = self.session.document
        self._point_counts = self._point_counts[1], len(document.data)
        has_turned = self._directions != (directions := _directions_of(document))
        self._directions = directions
        for plane in self.planes:
            is_stale = has_turned or is_another_scene(plane.shown.document, document)
            frame = Frame("") if is_stale else plane.shown.frame  # its marks were on the other plane
            plane.show_scene(self._scene(frame), plane.region_styles, is_worked_out=False)
        if has_turned:
            self._frame_everything()
        self._show_slice_bar()

    def _show_slice_bar(self) -> None:
        self.slice_bar.setVisible(self.slice_bar.is_wanted and not self.area.isHidden())
        self.legend.keep_lines(1 if self.session.document.plane.is_everything else 2)

    def _show_frame(self) -> None:
        outcome, frame = self.session.outcome, self.player.frame
        styles, scenes = outcome.document.styles, [self._scene(each) for each in self.player.frames]
        while len(self.panes) < len(scenes):
            self._add_pane(scenes[0])
        is_alone, is_large = len(scenes) == 1, self.session.document.overlays.large_tree
        self.area.show_panes(self.panes[: len(scenes)], is_large and any(scene.frame.portrait for scene in scenes))
        for part in (self.area, self.class_bar, self.legend):
            part.setVisible(not frame.board)
        self.board.setVisible(bool(frame.board))
        self._show_slice_bar()
        for pane, scene in zip(self.panes, scenes, strict=False):
            pane.show_portrait(scene.frame.portrait if is_large else None, styles, self.side.dock if is_alone else None)
            pane.plane.show_scene(scene, styles, is_worked_out=True)
        self.board.show_panels(frame.board, styles)
        self.dragger.watch()
        self.side.show_step(has_plane=self.plane.parent() is self.side.dock)
        self._light("", ())
        self._show_headings()
        self._show_legend()
        self.notices.hide_notes(self.player.hides_the_ending)
        self.notices.keep_below(self.panes[0].headroom)

    def focus_a_panel(self) -> None:
        """Gives the keys to the next chart, matrix, tree or long table that has a use for them."""
        views = [*(pane.portrait for pane in self.panes), *self.side.panels.views, *self.board.views]
        move_focus([each for view in views for each in tab_order([view]) if each is not view.swap])

    def _swap(self) -> None:
        self.session.edit("switch Large Tree", lambda old: old.with_overlays(large_tree=not old.overlays.large_tree))

    def _point_at(self, xy: Array | None) -> bool:
        return any(view.point_from_plane(xy) for view in (self.panes[0].portrait, *self.side.panels.views))

    def _show_headings(self) -> None:
        outcome, session = self.session.outcome, self.session
        for number, pane in enumerate(self.panes[: len(outcome.runs)]):
            pane.heading.setVisible(len(outcome.runs) > 1)
            if len(outcome.runs) > 1:
                marker = "▸ " if number == outcome.active else ""
                title = f"{marker}{number + 1}. {pipeline_title(outcome.document.pipelines[number])}"
                # While a point is dragged, the old figures keep the line still.
                if self.player.hides_the_ending:
                    pane.verdict.say("Shown after the last step")
                elif (verdict := session.verdict(number)) or title != pane.title.text:
                    pane.verdict.say(verdict or "Measuring…")
                pane.title.say(title)

    def _show_legend(self) -> None:
        swatches = {
            swatch.name: swatch
            for plane in self.planes
            for swatch in plane.shown.legend(plane.picture.rejections if plane.picture else ())
        }
        self.legend.show_swatches(list(swatches.values()))

    def _hover(self, xy: Array | None) -> None:
        plane = self.sender()
        if xy is None or not isinstance(plane, Plane) or plane.shown.frame.turn:
            self._point_at(None)
            self._say("")
            return
        near = row_near(plane.shown.points, plane.lens, QPointF(*plane.lens.to_pixels(xy)), POINT)
        has_diagram = self._point_at(xy)
        if len(near):
            self._say(plane.shown.about(near[0]))
        else:
            self._say(self._node_text if has_diagram else place(xy[: 1 if plane.shown.is_line else 2]))

    def _light(self, text: str, marks: tuple[Mark, ...]) -> None:
        turn = self.player.frame.turn
        self._node_text, self._lit = text, tuple(mark.moved(turn) for mark in marks) if turn else marks
        self._say(text)
        self._highlight()

    def _say(self, text: str) -> None:
        """In the corner below the plane, beside the label of the x axis."""
        corner, width = self.area.geometry().bottomRight(), round(self.area.width() * 0.44)
        self.readout.setGeometry(corner.x() - width, corner.y() - self.readout.height(), width, self.readout.height())
        self.readout.raise_()
        self.readout.say(text)

    def _highlight(self) -> None:
        # In Practice, a ring round a point would be taken for a part of the question.
        is_shown = len(self._selected) > 0 and self.player.frame.turn is None and not self.player.hides_the_ending
        selection = (rings(self._places_of(self._selected), Role.REFERENCE, size=2.4),) if is_shown else ()
        for plane in self.planes:
            plane.highlight(self._lit + selection)
