"""Undo and redo: a list of whole Documents, kept within a count and a memory budget."""

from dataclasses import dataclass

from .model import Document

MOST_EDITS = 150
MOST_BYTES = 128 * 2**20


@dataclass(frozen=True)
class Entry:
    document: Document
    text: str = ""
    """What the edit that led here is called."""
    gesture: object = None


class History:
    def __init__(self, document: Document) -> None:
        self._past, self._future = [Entry(document)], list[Entry]()

    @property
    def document(self) -> Document:
        return self._past[-1].document

    @property
    def can_undo(self) -> bool:
        return len(self._past) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def undo_text(self) -> str:
        return self._past[-1].text if self.can_undo else ""

    @property
    def redo_text(self) -> str:
        return self._future[-1].text if self.can_redo else ""

    def push(self, document: Document, text: str, gesture: object = None) -> None:
        """Edits with the same gesture object merge into one. The oldest make room, but the newest always stays."""
        if gesture is not None and gesture is self._past[-1].gesture and self.can_undo:
            self._past.pop()
        self._past.append(Entry(document, text, gesture))
        self._future.clear()
        while len(self._past) > MOST_EDITS + 1 or (len(self._past) > 2 and self._bytes() > MOST_BYTES):
            del self._past[0]

    def undo(self) -> None:
        if self.can_undo:
            self._future.append(self._past.pop())

    def redo(self) -> None:
        if self.can_redo:
            self._past.append(self._future.pop())

    def _bytes(self) -> int:
        """An array that several documents share counts once."""
        sizes = {}
        documents = {entry.document for entry in self._past}
        documents |= {scene.document for each in documents if each.lesson for scene in each.lesson.scenes}
        for data in {each for document in documents for each in (document.data, document.all_data)}:
            arrays = [data.points, data.labels]
            if data.test is not None:
                arrays += [data.test.points, data.test.labels]
                sizes[id(data)] = data.test.labels.nbytes  # each dataset caches them in its own class numbers
            sizes |= {id(array): array.nbytes for array in arrays}
        return sum(sizes.values())
