"""Going from scene to scene, and the edits that write a lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from ...document import lesson_edits as edits
from ...document.lessons import at_scene, has_strayed, open_scene, show_the_same, stops, without_lesson
from ...document.model import Document, LessonScene
from ..window.files import Files
from .rehearsal import Rehearsal
from .type_ahead import TypeAhead


class Scenes(QObject):
    editing_changed = Signal()
    added = Signal(str)
    """With whatever was typed while the scene's picture was being worked out."""
    arrived = Signal()
    """A scene has been opened, or put back as it was."""

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files, self.workspace, self.session = files, files.workspace, files.session
        self.player = self.workspace.player
        self.is_editing = False
        self._document = self.session.document
        self._step = 0
        self._as_written: tuple[Document | None, int] = None, 0
        """A scene's picture, and its last step before anything was changed."""
        self.session.outcome_changed.connect(self._note_the_length)
        self.session.document_changed.connect(self._follow)
        self.session.data_replaced.connect(self._keep_the_framing)
        self._type_ahead = TypeAhead(self.workspace)
        self.session.outcome_changed.connect(self._stop_waiting, Qt.ConnectionType.QueuedConnection)
        self.rehearsal = Rehearsal(self.workspace)
        self.player.frame_changed.connect(self._stop_at_the_end)
        files.adopted.connect(partial(self.edit, False))
        files.keep_as_scene = self._add_now

    @property
    def scene(self) -> LessonScene | None:
        return open_scene(self.session.document)

    @property
    def count(self) -> int:
        return len(lesson.scenes) if (lesson := self.session.document.lesson) else 0

    @property
    def number(self) -> int:
        return self.session.document.scene

    def go(self, number: int, to_its_end: bool = False) -> None:
        before = self.session.document
        if not (before.lesson and 0 <= number < self.count):
            return
        scene = before.lesson.scenes[number]
        if not self.files.may_discard(only_points=True):
            self.session.document_changed.emit()  # puts the strip back
            return
        document = self.session.document  # it has another scene, if the points were kept
        assert document.lesson
        number = next(place for place, each in enumerate(document.lesson.scenes) if each is scene)
        if number != document.scene or has_strayed(document):
            text = "restore the scene" if number == document.scene else "change scene"
            self.session.edit(text, partial(_at_scene, number))
        else:
            self.session.compute()  # the player takes its step when an outcome arrives
        start, end = scene.viewpoint.step, scene.until
        self._frame(scene, start if not to_its_end or start is None else end if end is None else max(start, end))
        self.session.take_prepared()

    def by(self, scenes: int) -> None:
        self.go(self.number + scenes)

    def restore(self) -> None:
        self.go(self.number)

    def _frame(self, scene: LessonScene, step: int | None) -> None:
        self.workspace.open_at(replace(scene.viewpoint, step=step))
        self.arrived.emit()

    def _follow(self) -> None:
        """Undo and redo change scene too. An edit of the lesson alone leaves the step where it is."""
        before, document = self._document, self.session.document
        self._document, scene, earlier = document, self.scene, open_scene(before)
        if document.lesson is not before.lesson and show_the_same(document, before):
            self.player.open_at(self.player.saved_step)
        if scene is None:
            self.edit(False)
        elif earlier is None or scene.document is not earlier.document:
            self._keep_the_framing()

    def _keep_the_framing(self) -> None:
        """Other points are fitted to the view, but a scene has its own."""
        if (scene := self.scene) and not has_strayed(self.session.document):
            self._frame(scene, scene.viewpoint.step)

    def forward(self) -> None:
        """A clicker's key. One press is kept while a scene is being worked out, and more are not."""
        self.session.when_ready(self._forward)

    def back(self) -> None:
        self.session.when_ready(self._back)

    def _note_the_length(self) -> None:
        outcome = self.session.outcome
        if (scene := open_scene(outcome.document)) and not has_strayed(outcome.document):
            self._as_written = scene.document, outcome.run.timeline.last

    @property
    def _paced(self) -> LessonScene | None:
        """The open scene. Its first and last step mean nothing once a change has altered the number of steps."""
        scene, (picture, last) = self.scene, self._as_written
        if scene is None or scene.document is not picture or last == self.player.timeline.last:
            return scene
        start = None if scene.viewpoint.step is None else 0
        return replace(scene, viewpoint=replace(scene.viewpoint, step=start), until=None)

    def _stops(self) -> list[int] | range:
        scene, timeline = self._paced, self.player.timeline
        if scene is None or (self.count == 1 and scene.viewpoint.step is None):
            return range(timeline.last + 1)
        own = stops(scene, timeline)
        if self.player.step >= own[0]:
            return own
        return sorted({*own, *stops(replace(scene, viewpoint=replace(scene.viewpoint, step=0)), timeline)})

    def _forward(self) -> None:
        step = next((stop for stop in self._stops() if stop > self.player.step), None)
        self.by(1) if step is None else self.player.go(step)

    def _back(self) -> None:
        step = next((stop for stop in reversed(self._stops()) if stop < self.player.step), None)
        self.go(self.number - 1, to_its_end=True) if step is None else self.player.go(step)

    def _stop_at_the_end(self) -> None:
        before, self._step, scene = self._step, self.player.step, self._paced
        if self.player.is_playing and scene and scene.until is not None and before < scene.until <= self._step:
            self.player.go(scene.until)

    def edit(self, is_editing: bool) -> None:
        if is_editing and self.scene is None:
            self.add()
        elif is_editing != self.is_editing:
            self.is_editing = is_editing
            self.editing_changed.emit()
            self.workspace.setFocus()

    def _add_now(self) -> bool:
        viewpoint, timeline = self.workspace.saved_viewpoint, self.player.timeline
        return self.session.edit("add a scene", lambda old: edits.adding_scene(old, viewpoint, timeline))

    def add(self) -> None:
        self._type_ahead.begin()
        self.session.when_ready(self._add_and_edit)

    def _add_and_edit(self) -> None:
        typed = self._type_ahead.end()
        if self._add_now():
            self.edit(True)
            self.added.emit(typed)

    def _stop_waiting(self) -> None:
        """No scene is added if the work was cancelled."""
        if not self.session.jobs.running("outcome"):
            self._type_ahead.end()

    def update(self) -> None:
        self.session.when_ready(self._update)

    def _update(self) -> None:
        viewpoint, timeline = self.workspace.saved_viewpoint, self.player.timeline
        if self._write("update the scene", lambda old: edits.updating_scene(old, viewpoint, timeline)):
            self.session.tell(f"Scene {self.number + 1} now shows what is on screen.")

    def change(self, what: str, gesture: object = None, /, **changes: object) -> None:
        if any(getattr(self.scene, key, value) != value for key, value in changes.items()):
            self._write(what, lambda old: edits.changing_scene(old, **changes), gesture)

    def retitle(self, title: str, gesture: object) -> None:
        self._write("change the lesson's title", lambda old: edits.retitled(old, title), gesture)

    def move(self, origin: int, place: int) -> None:
        if 0 <= place < self.count:
            self._write("move a scene", lambda old: edits.moving_scene(old, origin, place))

    def shift(self, by: int) -> None:
        self.move(self.number, self.number + by)

    def delete(self) -> None:
        number = self.number
        if self.count == 1 or self.files.may_discard(only_points=True):
            self._write("delete the scene", lambda old: edits.deleting_scene(replace(old, scene=number)))

    def close(self) -> None:
        if self.files.has_bundled_lesson:
            self._write("close the lesson", without_lesson)
        else:
            self._write("remove the lesson", edits.removing_lesson)

    def _write(self, text: str, change: Callable[[Document], Document], gesture: object = None) -> bool:
        return self.scene is not None and self.session.edit(text, change, gesture)


def _at_scene(number: int, document: Document) -> Document:
    assert document.lesson
    return at_scene(document.lesson, number)
