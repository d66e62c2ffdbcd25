"""Choosing what to export, with a preview."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QLabel,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from algorithms.words import counted

from ...document.figure_style import CORNERS, OF_ONE_PICTURE, PAGES, Style
from ...figures.options import FIGURE_FORMATS, are_slides, most_page_steps, numbered_files, unused_settings
from ..jobs import Job
from ..panels.entry import commit_typing
from ..panels.form import Form
from ..panels.widgets import Choice, column, label, row, text_button
from ..session import Session, explained
from .class_looks import ClassLooks
from .dialog import Dialog
from .export_order import Order, installed_fonts
from .file_chooser import FileChooser

RANGES = ("This step", "Every step in a range", "Key steps in a range")
WHOLE_LESSON = "The whole lesson"
WORKSHEET = "Worksheet (PDF)"
PREVIEW_PIXELS = 1100
PRESET_TITLES = {
    "standard": "Standard, 160 mm",
    "one-column": "One column, 85 mm",
    "two-columns": "Two columns, 175 mm",
    "slide": "Slide, 16:9",
}
CHOICE_TITLES = {
    "content": {"auto": "What suits", "plane": "The plane", "both": "Plane and diagrams", "panels": "Diagrams only"},
    "legend": {"on": "Below", "above": "Above", "right": "To the right"}
    | {corner: f"Inside, {corner.replace('-', ' ')}" for corner in CORNERS}
    | {"off": "Off"},
    "page": {"off": "Fits the figure", "16:9": "16:9", "a4": "A4"},
    "scale": {"auto": "As on screen", "equal": "Equal", "fill": "Fill the frame"},
    "colours": {"colour": "Colour", "greyscale": "Greyscale"},
} | {key: {"on": "On", "off": "Off"} for key in ("caption", "letters", "scores")}
EXAMPLES = {"limits": "-1:1, 0:2.5", "headings": "First; Second", "x_label": "$x_1$ (cm)", "y_label": "$x_2$ (cm)"}


class ExportDialog(Dialog):
    copy_wanted = Signal(object)
    """The Order to copy to the clipboard."""

    def __init__(self, parent: QWidget, session: Session, chooser: FileChooser, order: Order, stem: str) -> None:
        super().__init__(parent, "Export")
        self.session, self.jobs, self.chooser, self.order, self.stem = session, session.jobs, chooser, order, stem
        self.timeline = self.order.outcome.run.timeline
        self.resize(1040, 620)

        self.format, self.range = Choice("Format"), Choice("Steps")
        self.format.addItems([suffix.upper() for suffix in FIGURE_FORMATS] + [WORKSHEET])
        self.preset = Choice("Size", "Sets the width, the font size, the caption and the scores together")
        self.preset.setPlaceholderText("Custom")
        for name, title in PRESET_TITLES.items():
            self.preset.addItem(title, name)
        self.preset.activated.connect(
            lambda: self._change_style(self.order.style.with_preset(self.preset.currentData()))
        )
        self.range.addItems(RANGES)
        self.first, self.last = QSpinBox(maximum=self.timeline.last), QSpinBox(maximum=self.timeline.last)
        self.last.setValue(self.timeline.last)
        for box, name in ((self.first, "First step"), (self.last, "Last step")):
            box.setAccessibleName(name)
            box.valueChanged.connect(self._refresh)
        self.format.currentIndexChanged.connect(self._change_format)
        self.range.currentIndexChanged.connect(self._refresh)
        self._what = what = QFormLayout(verticalSpacing=4, horizontalSpacing=4)
        what.addRow("Format", self.format)
        what.addRow("Size", self.preset)
        what.addRow("Steps", self.range)
        self._ends = row(self.first, self.last)
        what.addRow("From, to", self._ends)
        self.form = Form(opens_by_itself=False)
        self.form.changed.connect(self._change_style)
        self.form.refused.connect(self._refuse)
        self._fonts = {"": "DejaVu Sans"}
        self.looks = ClassLooks(order.outcome.document)
        self.looks.changed.connect(self.form.change)
        self.form.more.toggled.connect(self._show_settings)
        self._was_refused = False
        self.outline, self.problem = label(kind="muted", wrap=True), label(kind="problem", wrap=True)
        settings, self._scroller = QWidget(), QScrollArea(widgetResizable=True)
        settings.setLayout(layout := column(what, self.form, self.looks, None, gap=10))
        layout.setContentsMargins(0, 0, 8, 0)
        self._scroller.setWidget(settings)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        controls = QWidget()
        controls.setLayout(column(self._scroller, self.outline, self.problem, gap=10))
        controls.setFixedWidth(330)
        self.first_regions = [controls]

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
        self._line_up()
        self.format.setFocus()
        for key, example in EXAMPLES.items():
            if isinstance(editor := self.form.rows[key].editor, QLineEdit):
                editor.setPlaceholderText(f"such as {example}")
        self.jobs.submit(Job("fonts", installed_fonts(), self._offer_fonts))

    def _line_up(self) -> None:
        """The labels of both forms take the same width, so that all the fields start in one line."""
        titles = [row.title for row in self.form.rows.values()]
        width = max(title.sizeHint().width() for title in titles)
        for title in (*titles, self._what.labelForField(self.format)):
            title.setMinimumWidth(width)

    def _offer_fonts(self, families: list[str]) -> None:
        self._fonts = self._fonts | {family: family for family in families if family != self._fonts[""]}
        if not any(box.isModified() for box in self.form.findChildren(QLineEdit)):  # or the typing would be lost
            self._show_settings()

    @property
    def suffix(self) -> str:
        return "pdf" if self._is_worksheet else FIGURE_FORMATS[self.format.currentIndex()]

    @property
    def _is_worksheet(self) -> bool:
        return self.format.currentText() == WORKSHEET

    @property
    def is_lesson(self) -> bool:
        return self.range.currentText() == WHOLE_LESSON

    def _steps(self) -> Sequence[int]:
        first, last = sorted((self.first.value(), self.last.value()))
        if not self.range.currentIndex() or self.is_lesson:
            return self.order.steps
        return range(first, last + 1) if self.range.currentIndex() == 1 else self.timeline.key_steps(first, last)

    def _change_format(self) -> None:
        takes_lesson = self.suffix in ("html", "pdf") and self.order.outcome.document.lesson and not self._is_worksheet
        if takes_lesson and self.range.count() == len(RANGES):
            self.range.addItem(WHOLE_LESSON)
        elif not takes_lesson and self.range.count() > len(RANGES):
            self.range.setCurrentIndex(0 if self.is_lesson else self.range.currentIndex())
            self.range.removeItem(len(RANGES))
        if self.suffix == "html" and takes_lesson:
            self.range.setCurrentText(WHOLE_LESSON)
        if self.suffix == "html" and not self.range.currentIndex():
            self.range.setCurrentIndex(1)
        if self.suffix == "gif" and not self.range.currentIndex():
            self.range.setCurrentIndex(1 if self.timeline.last <= 200 else 2)
        self._refresh()

    def _change_style(self, style: Style) -> None:
        self.order = replace(self.order, style=style)
        self._refresh()

    def _chosen(self) -> Order:
        """A lesson's PDF is always of slides."""
        style = self.order.style
        if self.is_lesson and self.suffix == "pdf" and style.page not in PAGES:
            style = style.with_preset("slide")
        kind = "worksheet" if self._is_worksheet else "lesson" if self.is_lesson else "steps"
        return replace(self.order, steps=self._steps(), style=style, kind=kind)

    def _show_settings(self) -> None:
        style, is_figure = self._chosen().style, not (self._is_worksheet or self.suffix == "html")
        hidden = unused_settings(
            style, "worksheet" if self._is_worksheet else self.suffix, len(self.order.outcome.runs)
        )
        hidden |= {"class_colours", "class_markers", *(OF_ONE_PICTURE if self.is_lesson else ())}
        fonts = self._fonts | {style.font: style.font or self._fonts[""]}
        self.form.show_settings(style, frozenset(hidden), CHOICE_TITLES | {"font": fonts})
        self.looks.show_style(style)
        self.looks.setVisible(is_figure and self.form.more.isChecked())
        self.preset.setCurrentIndex(self.preset.findData(style.preset))
        self._what.setRowVisible(self.preset, is_figure)
        self._what.setRowVisible(self.range, not self._is_worksheet)
        self._what.setRowVisible(
            self._ends, self.range.currentIndex() > 0 and not (self.is_lesson or self._is_worksheet)
        )

    def _refresh(self) -> None:
        self._show_settings()
        order = self._chosen()
        style, steps, now = order.style, order.steps, self.order.steps[0]
        shown = now if now in steps or not steps else steps[-1]
        self.outline.setText(self._outline(order, shown))
        self.problem.clear()
        dpi = min(max(round(PREVIEW_PIXELS * self.devicePixelRatioF() * 25.4 / style.size_mm[0]), 30), 600)
        preview = replace(order, steps=[shown], style=replace(Style() if self.suffix == "html" else style, dpi=dpi))
        preview = replace(preview, kind="steps") if self.suffix == "html" else preview
        self.jobs.submit(Job("preview", preview.picture(), self._show_preview, on_error=self._show_problem))

    def _outline(self, order: Order, shown: int) -> str:
        lesson, count = order.outcome.document.lesson, len(order.steps)
        if self._is_worksheet:
            return "A4 pages with the figure and the questions, and then the worked answers. The preview shows page 1."
        if self.suffix == "html":
            what = self._about_page(order.steps)
        elif lesson and self.is_lesson:
            return f"A title page, and numbered slides of {counted(len(lesson.scenes), 'scene')} with their text."
        elif are_slides(order.style, self.suffix, order.steps):
            what = f"A title page and {count:,} numbered slides."
        else:
            noun = {"pdf": "page", "gif": "frame"}.get(self.suffix, "numbered file" if count > 1 else "file")
            what = f"{counted(count, noun)}."
        return f"{what} The preview shows step {shown:,}."

    def _about_page(self, steps: Sequence[int]) -> str:
        document = self.order.outcome.document
        what = counted(len(steps), "step") if len(steps) <= most_page_steps(len(document.data)) else "the key steps"
        if document.lesson and self.is_lesson:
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
        order = self._chosen()
        numbered = numbered_files(path, order.steps).values()
        if not self.chooser.may_replace(numbered):
            return

        def finish(notes: list[str]) -> None:
            what = f"{len(order.steps):,} numbered files in {path.parent}" if numbered else path.name
            self.session.tell(" ".join([f"Wrote {what}.", *notes]))
            self.accept()

        self._set_busy(True)
        self.jobs.submit(Job("export", order.write(path), finish, on_error=self._show_problem, is_write=True))

    def _set_busy(self, is_busy: bool) -> None:
        self.progress.setVisible(is_busy)
        for control in (self.go, self.copy, self._scroller):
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
        for key in ("preview", "fonts", "export"):
            self.jobs.cancel(key)
        super().done(result)
