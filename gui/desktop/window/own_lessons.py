"""The lessons that the user has opened or saved, for the Lessons menu."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QSettings

import resources

from ...document.model import Lesson

MOST_LISTED = 20
LONGEST_TITLE = 60


class OwnLessons:
    def __init__(self, settings: QSettings) -> None:
        self.settings = settings

    def _titles(self) -> dict[str, str]:
        """By path, the latest first."""
        words: list[str] = self.settings.value("lessons", [], list)  # type: ignore[assignment]
        return dict(zip(words[::2], words[1::2], strict=False))

    def note(self, path: Path, lesson: Lesson | None) -> None:
        """A file that holds no lesson any more is forgotten."""
        path = path.resolve()
        entries = [entry for entry in self._titles().items() if entry[0] != str(path)]
        if lesson and not path.is_relative_to(resources.FOLDER.resolve()):
            entries.insert(0, (str(path), " ".join(lesson.title.split())[:LONGEST_TITLE] or path.stem))
        self.settings.setValue("lessons", [word for entry in entries[:MOST_LISTED] for word in entry])

    def listed(self) -> list[tuple[Path, str]]:
        """In the order of their titles. The file's name tells two of the same title apart."""
        titles = {Path(path): title for path, title in self._titles().items() if Path(path).is_file()}
        uses = Counter(titles.values())
        named = [(path, title if uses[title] == 1 else f"{title} ({path.stem})") for path, title in titles.items()]
        return sorted(named, key=lambda entry: entry[1].casefold())
