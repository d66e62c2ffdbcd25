"""Asking where to read and write, and remembering the recent files."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from algorithms.words import counted

MOST_RECENT = 8
Button = QMessageBox.StandardButton


class FileChooser:
    def __init__(self, parent: QWidget, settings: QSettings) -> None:
        self.parent, self.settings = parent, settings

    @property
    def recent(self) -> list[Path]:
        return [Path(each) for each in self.settings.value("recent", [], list)]  # type: ignore[attr-defined]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent])
        self.settings.setValue("recent", [str(each) for each in paths][:MOST_RECENT])

    def _folder(self) -> Path:
        return next((path.parent for path in self.recent if path.parent.is_dir()), Path.cwd())

    def to_open(self, title: str, patterns: str) -> Path | None:
        kinds = f"Data ({patterns});;All files (*)"
        chosen = QFileDialog.getOpenFileName(self.parent, title, str(self._folder()), kinds)[0]
        return Path(chosen) if chosen else None

    def to_write(self, title: str, kinds: str, suggestion: str) -> Path | None:
        """The answer has the suggested name's suffix."""
        suffix = Path(suggestion).suffix
        chosen = QFileDialog.getSaveFileName(self.parent, title, str(self._folder() / suggestion), kinds)[0]
        if not chosen:
            return None
        if chosen.lower().endswith(suffix):
            return Path(chosen)
        path = Path(chosen + suffix)
        return path if self.may_replace([path]) else None

    def may_replace(self, paths: Iterable[Path]) -> bool:
        """Asks about files that the system's dialog did not know would be written."""
        if not (taken := [path.name for path in paths if path.exists()]):
            return True
        what = f"“{taken[0]}”" + (f" and {counted(len(taken) - 1, 'other file')}" if taken[1:] else "")
        return self.ask("Replace files", f"Replace the existing {what}?", Button.No, Button.Yes) == Button.Yes

    def ask(self, title: str, question: str, default: Button, others: Button) -> Button:
        text = "".join(f"<p>{escape(line)}</p>" for line in question.splitlines() if line)  # a name is never markup
        return QMessageBox.question(self.parent, title, text, default | others, default)
