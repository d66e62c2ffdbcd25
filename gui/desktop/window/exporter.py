"""Sending work out: figures to files or the clipboard, and points to CSV."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.geometry import inside
from algorithms.tables.table import as_csv
from algorithms.words import counted
from algorithms.work import Work

from ...document.atomic import replacing
from ..dialogs.export_dialog import ExportDialog
from ..dialogs.export_order import Order
from ..jobs import Job, at_once
from .files import Files
from .workspace import Workspace


class Exporter:
    def __init__(self, window: QWidget, workspace: Workspace, files: Files) -> None:
        self.window, self.workspace, self.files = window, workspace, files
        self.session, self.player = workspace.session, workspace.player
        self.dialog: ExportDialog | None = None

    def _order(self) -> Order:
        """For what is on the screen."""
        workspace, outcome = self.workspace, self.session.outcome
        if workspace.plane.isVisible():
            # The screen shows more than the viewpoint asks for. That is kept, and so saved, where it holds a point.
            document, seen = outcome.document, workspace.plane.lens.extent
            places = np.vstack(
                [document.places, *([document.plane.project(np.array(document.query))] if document.query else [])]
            )
            if (inside(places, seen) & ~inside(places, workspace.viewpoint.extent)).any():
                workspace.look_from(replace(workspace.viewpoint, extent=seen))
        return Order(outcome, workspace.viewpoint, [self.player.step], outcome.document.figure)

    def export_figure(self) -> None:
        self.session.when_ready(self._open_dialog)

    def _open_dialog(self) -> None:
        def closed() -> None:
            style, self.dialog = dialog.order.style, None
            if style != self.session.document.figure and not dialog.is_lesson:
                self.session.edit("change the figure's style", lambda old: replace(old, figure=style))

        self.player.pause()
        self.dialog = dialog = ExportDialog(
            self.window, self.session, self.files.chooser, self._order(), self.files.stem
        )
        dialog.copy_wanted.connect(self._copy)
        dialog.finished.connect(closed)
        dialog.open()

    def copy_figure(self) -> None:
        self.session.when_ready(lambda: self._copy(self._order()))

    def _copy(self, order: Order) -> None:
        def draw() -> Work[tuple[QImage, list[str]]]:
            png, notes = yield from order.picture()
            if (image := QImage.fromData(png)).isNull():
                raise InputError(
                    "The figure is too large for the clipboard. In Export, lower its width or dpi, or write a file."
                )
            return image, notes

        def receive(result: tuple[QImage, list[str]]) -> None:
            QApplication.clipboard().setImage(result[0])
            self.session.tell(" ".join(["The figure is on the clipboard.", *result[1]]))

        self.session.jobs.submit(Job("copy", draw(), receive, "Copying the figure"))

    def export_points(self) -> None:
        self._write_points(np.arange(len(self.session.document.data)), "points")

    def export_kept_points(self) -> None:
        self.session.when_ready(self._write_kept_points)

    def _write_kept_points(self) -> None:
        if model := self.session.outcome.run.model:
            self._write_points(model.kept, "kept")
        else:
            self.session.report(InputError("No pipeline has run, so there are no kept points; switch to Steps."))

    def _write_points(self, rows: Array, ending: str) -> None:
        data = self.session.document.data
        path = self.files.chooser.to_write("Export points", "CSV (*.csv)", f"{self.files.stem}-{ending}.csv")
        if path is None:
            return

        def write() -> str:
            with replacing(path) as draft:
                draft.write_bytes(as_csv(data, rows))
            return f"Wrote {counted(len(rows), 'point')} to {path.name}."

        self.session.jobs.submit(Job(("points", path), at_once(write), self.session.tell, is_write=True))
