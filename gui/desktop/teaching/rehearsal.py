"""While one scene is on show, the next is worked out and its regions are drawn, in time that is to spare."""

from algorithms.narration.frame import Frame
from algorithms.work import Work

from ...document.model import LessonScene
from ...document.outcome import Outcome, with_suited_view, work_out
from ...figures.scene import Scene
from ..jobs import Job, Urgency
from ..window.workspace import Workspace


def _opening(scene: LessonScene, known: Outcome | None, earlier: Outcome) -> Work[tuple[Outcome, list[Frame]]]:
    outcome = known or (yield from work_out(with_suited_view(scene.document), earlier))
    step, timeline = scene.viewpoint.step, outcome.run.timeline
    return outcome, outcome.frames(timeline.frame(timeline.last if step is None else min(step, timeline.last)))


class Rehearsal:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.session = workspace, workspace.session
        self._next: LessonScene | None = None
        self.session.outcome_changed.connect(self._look_ahead)

    def _look_ahead(self) -> None:
        """Only the outcomes of this scene and its neighbours are kept."""
        session, document = self.session, self.session.outcome.document
        scenes, number = document.lesson.scenes if document.lesson else (), document.scene
        near = [document, *(scene.document for scene in scenes[max(number - 1, 0) : number + 2])] if scenes else []
        session.prepared = list(filter(None, map(session.prepared_for, near)))
        following = scenes[number + 1] if number + 1 < len(scenes) else None
        if following is not self._next:
            self._next = following
            self._expect([])
            session.jobs.cancel("next scene")
            if following:
                steps = _opening(following, session.prepared_for(following.document), session.outcome)
                # A failure is reported if the scene is opened, and until then is nobody's concern.
                session.jobs.submit(Job("next scene", steps, self._keep, urgency=Urgency.SPARE, on_error=id))

    def _keep(self, opening: tuple[Outcome, list[Frame]]) -> None:
        self.session.prepared.append(opening[0])
        self._expect(opening[1])

    def _expect(self, frames: list[Frame]) -> None:
        """With another number of planes they would be of another size, and the pictures of no use."""
        scene, planes = self._next, self.workspace.planes
        for number, plane in enumerate(planes):
            if scene and len(frames) == len(planes):
                plane.expect((Scene(scene.document, frames[number]), scene.viewpoint))
            else:
                plane.expect(None)
