"""Writes the bundled lessons from their scripts in docs/lessons: `make lessons`."""

from pathlib import Path

import resources
from algorithms.work import drain
from gui.document import storage
from gui.document.lessons import lesson_of

from .lessons import oblique, reducing, searching, trees, voting

LESSONS = {**voting.LESSONS, **reducing.LESSONS, **searching.LESSONS, **trees.LESSONS, **oblique.LESSONS}


def file_name(title: str) -> str:
    return f"{[*LESSONS].index(title) + 1:02} {title}{storage.SUFFIX}"


def write(title: str, folder: Path) -> Path:
    path = folder / file_name(title)
    drain(storage.save(*lesson_of(title, [scene.built() for scene in LESSONS[title]]), path))
    return path


if __name__ == "__main__":
    written = [write(title, resources.FOLDER / "lessons") for title in LESSONS]
    for former in set(resources.lessons()) - set(written):
        former.unlink()
