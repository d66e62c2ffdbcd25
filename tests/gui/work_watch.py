"""Watches a window for edits that vanish without a question, whatever its own flags say about them."""

from PySide6.QtWidgets import QMessageBox

from gui.document import storage

POINT_EDITS = {"add a point", "move a point", "brush points", "erase points"}
LESSON_EDITS = {"add a scene", "update the scene", "move a scene", "write the scene's text"}


class WorkWatch:
    def __init__(self, session, answers, monkeypatch):
        self.session, self.answers = session, answers
        self.history, self.document = session.history, session.document
        self.made, self.kept, self.losses, self.checks = [], [], [], 0
        self.questions = 0
        save = storage.save

        def note_and_save(document, viewpoint, path):
            if path == answers.path:
                self.kept += self.parts_of(document)
            return save(document, viewpoint, path)

        monkeypatch.setattr(storage, "save", note_and_save)
        session.document_changed.connect(self.follow)

    @staticmethod
    def parts_of(document):
        return [document.all_data.points, document.lesson]

    def holds_unsaved_work(self, document):
        return any(
            any(part is each for each in self.made) and not any(part is each for each in self.kept)
            for part in self.parts_of(document)
        )

    def follow(self):
        """Within one history, undo brings an edit back. Another history leaves no way back."""
        history, document = self.session.history, self.session.document
        if history is not self.history:
            if self.holds_unsaved_work(self.document):
                self.checks += 1
                was_asked = len(self.answers.questions) > self.questions
                if not was_asked or self.answers.button != QMessageBox.StandardButton.Discard:
                    self.losses.append(self.history.undo_text)
            self.made, self.kept = [], []
        elif document is not self.document and not history.can_redo:
            self.questions = len(self.answers.questions)
            if history.undo_text in POINT_EDITS and len(document.data):
                self.made.append(document.all_data.points)
            elif history.undo_text in LESSON_EDITS:
                self.made.append(document.lesson)
            del self.made[:-50], self.kept[:-50]
        self.history, self.document = history, document
