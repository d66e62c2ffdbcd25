"""Choosing what to export, with a preview."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QProgressBar, QSizePolicy, QSpinBox, QWidget

from algorithms.words import counted
from algorithms.work import Progress, Work

from ...document.outcome import Outcome
from ...document.viewpoint import Viewpoint
from ...figures.options import FIGURE_FORMATS, Style, most_page_steps, numbered_files
from ..jobs import Job
from ..panels.entry import commit_typing
from ..panels.form import Form
from ..panels.widgets import Choice, column, label, row, text_button
from ..session import Session, explained
from .file_chooser import FileChooser

RANGES = ("This step", "Every step in a range", "Key steps in a range")
WHOLE_LESSON = "The whole lesson"
PREVIEW_PIXELS = 1100


@dataclass(frozen=True, eq=False)
class Order:
    """What to export, taken by value."""

    outcome: Outcome
    viewpoint: Viewpoint
    steps: Sequence[int]
    style: Style

    def carry_out(self, path: Path | None) -> Work[Any]:
        """Writes a file, or without a path gives a PNG."""
        yield Progress()
        from ...figures.writing import Export  # matplotlib is slow to import, so it waits for this thread

        export = Export(**vars(self))
        return (yield from export.picture() if path is None else export.write(path))

    def write_page(self, path: Path, is_lesson: bool) -> Work[list[str]]:
        yield Progress()
        from ...figures.web.page import write_page

        return (yield from write_page(path, self.outcome, self.viewpoint, None if is_lesson else self.steps))


class ExportDialog(QDialog):
    copy_wanted = Signal(object)
    """The Order to copy to the clipboard."""

    def __init__(self, parent: QWidget, session: Session, chooser: FileChooser, order: Order, stem: str) -> None:
        super().__init__(parent)
        self.session, self.jobs, self.chooser, self.order, self.stem = session, session.jobs, chooser, order, stem
        self.timeline = self.order.outcome.run.timeline
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 580)

        self.format, self.range = Choice("Format"), Choice("Steps")
        self.format.addItems([suffix.upper() for suffix in FIGURE_FORMATS])
        self.range.addItems(RANGES)
        self.first, self.last = QSpinBox(maximum=self.timeline.last), QSpinBox(maximum=self.timeline.last)
        self.last.setValue(self.timeline.last)
        for box, name in ((self.first, "First step"), (self.last, "Last step")):
            box.setAccessibleName(name)
            box.valueChanged.connect(self._refresh)
        self.format.currentIndexChanged.connect(self._change_format)
        self.range.currentIndexChanged.connect(self._refresh)
        what = QFormLayout()
        what.addRow("Format", self.format)
        what.addRow("Steps", self.range)
        what.addRow("From, to", row(self.first, self.last))
        self.form = Form()
        self.form.changed.connect(self._change_style)
        self.form.refused.connect(self._refuse)
        self._was_refused = False
        self.outline, self.problem = label(kind="muted", wrap=True), label(kind="problem", wrap=True)
        controls = QWidget()
        controls.setLayout(column(what, self.form, self.outline, self.problem, None, gap=10))
        controls.setFixedWidth(290)

        self.preview = QLabel("Drawing the preview…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._picture = QPixmap()
        self.progress = QProgressBar(maximum=100)
        self.progress.setAccessibleName("Export progress")
        self.progress.hide()
        self.copy = text_button("Copy", "Copy this step to the clipboard as a picture", self._copy)
        self.cancel = text_button("Cancel", "Nothing is written unless the export finishes", self.reject)
        self.go = text_button("Export…", "Choose a file and write it", self._ask)
        self.go.setDefault(True)
        body = row(controls, self.preview, gap=14)
        body.setStretchFactor(self.preview, 1)
        self.setLayout(
            column(body, row(self.progress, None, self.copy, self.cancel, self.go, gap=8), margin=14, gap=12)
        )
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._refresh()

    @property
    def suffix(self) -> str:
        return FIGURE_FORMATS[self.format.currentIndex()]

    @property
    def _is_lesson(self) -> bool:
        return self.range.currentText() == WHOLE_LESSON

    def _steps(self) -> Sequence[int]:
        first, last = sorted((self.first.value(), self.last.value()))
        if not self.range.currentIndex() or self._is_lesson:
            return self.order.steps
        return range(first, last + 1) if self.range.currentIndex() == 1 else self.timeline.key_steps(first, last)

    def _change_format(self) -> None:
        if self.suffix == "html" and self.order.outcome.document.lesson:
            self.range.addItem(WHOLE_LESSON)
            self.range.setCurrentText(WHOLE_LESSON)
        elif self.range.count() > len(RANGES):
            self.range.setCurrentIndex(0 if self._is_lesson else self.range.currentIndex())
            self.range.removeItem(len(RANGES))
        if self.suffix == "html" and not self.range.currentIndex():
            self.range.setCurrentIndex(1)
        if self.suffix == "gif" and not self.range.currentIndex():
            self.range.setCurrentIndex(1 if self.timeline.last <= 200 else 2)
        self._refresh()

    def _change_style(self, style: Style) -> None:
        self.order = replace(self.order, style=style)
        self._refresh()

    def _refresh(self) -> None:
        style, steps = self.order.style, self._steps()
        hidden = {"seconds"} - ({"seconds"} if self.suffix == "gif" else set()) | (
            {"dpi"} if self.suffix in ("svg", "pdf") else set()
        )
        self.form.show_settings(style, frozenset(hidden))
        self.form.setVisible(self.suffix != "html")
        for box in (self.first, self.last):
            box.setEnabled(self.range.currentIndex() > 0 and not self._is_lesson)
        noun = {"pdf": "page", "gif": "frame"}.get(self.suffix, "numbered file" if len(steps) > 1 else "file")
        shown = self.order.steps[0] if self.order.steps[0] in steps or not steps else steps[-1]
        what = self._about_page(steps) if self.suffix == "html" else f"{counted(len(steps), noun)}."
        self.outline.setText(f"{what} The preview shows step {shown:,}.")
        self.problem.clear()
        dpi = min(max(round(PREVIEW_PIXELS * 25.4 / style.width_mm), 30), 600)
        preview = replace(self.order, steps=[shown], style=replace(style, dpi=dpi))
        self.jobs.submit(Job("preview", preview.carry_out(None), self._show_preview, on_error=self._show_problem))

    def _about_page(self, steps: Sequence[int]) -> str:
        document = self.order.outcome.document
        what = counted(len(steps), "step") if len(steps) <= most_page_steps(len(document.data)) else "the key steps"
        if document.lesson and self._is_lesson:
            what = counted(len(document.lesson.scenes), "scene")
        return f"One web page with {what}. Students step, play and practise in any browser, even offline."

    def _show_preview(self, result: tuple[bytes, list[str]]) -> None:
        self._picture.loadFromData(result[0])
        self.problem.setText(" ".join(result[1]))
        self.resizeEvent(None)

    def resizeEvent(self, _: object) -> None:
        if not self._picture.isNull():
            ratio, keep = self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
            fitted = self._picture.scaled(self.preview.size() * ratio, keep, Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            self.preview.setPixmap(fitted)

    def _show_problem(self, error: BaseException) -> None:
        self._set_busy(self.jobs.running("export") is not None)
        self.problem.setText(explained(error))

    def _refuse(self, error: BaseException) -> None:
        self._was_refused = True
        self._show_problem(error)

    def _take_typing(self) -> bool:
        """Whether the settings are now those that the user sees."""
        self._was_refused = False
        commit_typing(self)
        return not self._was_refused

    def _copy(self) -> None:
        if self._take_typing():
            self.copy_wanted.emit(self.order)
            self.accept()

    def _ask(self) -> None:
        kinds, suggestion = f"{self.suffix.upper()} (*.{self.suffix})", f"{self.stem}.{self.suffix}"
        if self._take_typing() and (path := self.chooser.to_write("Export", kinds, suggestion)):
            self.write(path)

    def write(self, path: Path) -> None:
        order = replace(self.order, steps=self._steps())
        numbered = numbered_files(path, order.steps).values()
        if not self.chooser.may_replace(numbered):
            return

        def finish(notes: list[str]) -> None:
            what = f"{len(order.steps):,} numbered files in {path.parent}" if numbered else path.name
            self.session.tell(" ".join([f"Wrote {what}.", *notes]))
            self.accept()

        self._set_busy(True)
        work = order.write_page(path, self._is_lesson) if path.suffix.lower() == ".html" else order.carry_out(path)
        self.jobs.submit(Job("export", work, finish, on_error=self._show_problem, is_write=True))

    def _set_busy(self, is_busy: bool) -> None:
        self.progress.setVisible(is_busy)
        for control in (self.go, self.copy, self.form, self.format, self.range):
            control.setEnabled(not is_busy)
        self._timer.start() if is_busy else self._timer.stop()

    def _show_progress(self) -> None:
        if job := self.jobs.running("export"):
            self.progress.setValue(round(100 * job.share))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Quitting closes dialogs first. Only Cancel and Esc break off an export."""
        if self.jobs.running("export"):
            event.ignore()
        else:
            super().closeEvent(event)

    def done(self, result: int) -> None:
        for key in ("preview", "export"):
            self.jobs.cancel(key)
        super().done(result)
