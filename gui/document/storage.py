"""The .boundarylab file: versioned JSON round a document's description. docs/files.md has the format."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from algorithms.data.dataset import Dataset
from algorithms.errors import InputError
from algorithms.work import Progress, Work

from .atomic import replacing
from .fields import Fields, require
from .lesson_description import describe_with_lesson, read_with_lesson
from .model import Document
from .viewpoint import Viewpoint

SUFFIX = ".boundarylab"
FORMAT, VERSION = "boundarylab", 2
VALUES_AT_ONCE = 8_000


def _rows_text(data: Dataset, indent: str) -> Work[str]:
    """A point to a line. It goes in pieces, because one long call would hold up the window."""
    pieces, size = [], VALUES_AT_ONCE // len(data.features)
    for start in range(0, len(data), size):
        yield Progress(start / len(data))
        rows = zip(data.points[start : start + size].tolist(), data.labels[start : start + size].tolist(), strict=True)
        pieces.append(",\n".join(f"{indent} {[*point, label]}" for point, label in rows))
    return "[\n" + ",\n".join(pieces) + f"\n{indent}]"


def _holds_points(value: object) -> bool:
    if isinstance(value, dict):
        return "points" in value or any(map(_holds_points, value.values()))
    return isinstance(value, list) and any(map(_holds_points, value))


def _text(value: object, indent: str = "") -> Work[str]:
    """JSON in which whatever holds points, however deep, takes a line for each of its parts."""
    if isinstance(value, Dataset):
        return (yield from _rows_text(value, indent))
    if not (isinstance(value, dict | list) and _holds_points(value)):
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    keys = [f'"{key}": ' for key in value] if isinstance(value, dict) else [""] * len(value)
    lines = []
    for key, part in zip(keys, value.values() if isinstance(value, dict) else value, strict=True):
        lines.append(f"{indent} {key}" + (yield from _text(part, indent + " ")))
    opening, closing = ("{", "}") if isinstance(value, dict) else ("[", "]")
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def save(document: Document, viewpoint: Viewpoint, path: Path) -> Work[bytes]:
    """Returns the digest of what it wrote."""
    text = yield from _text({"format": FORMAT, "version": VERSION} | describe_with_lesson(document, viewpoint))
    content = f"{text}\n".encode()
    with replacing(path) as draft:
        draft.write_bytes(content)
    return digest(content)


def is_document(path: Path, content: bytes) -> bool:
    return path.suffix.lower() == SUFFIX or content.lstrip().startswith(b"{")


def _from_version_1(fields: Fields) -> Fields:
    """It had two features, and the plane was all there was."""
    require(isinstance(fields.get("axes"), list) and len(fields["axes"]) == 2, "axes")
    return fields | {"plane": {"features": [0, 1]}}


MIGRATIONS: dict[int, Callable[[Fields], Fields]] = {1: _from_version_1}
"""Each takes a file of its version to the next."""


def load(content: bytes) -> tuple[Document, Viewpoint]:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the document is damaged or is not JSON: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError("this is not a Boundary Lab document")
    version = fields.get("version", 0)
    if type(version) is int and version > VERSION:
        raise InputError(
            f"the document is format version {version}, from a newer Boundary Lab; this one reads {VERSION}"
        )
    try:
        require(type(version) is int and version > 0, "version")
        for older in range(version, VERSION):
            fields = MIGRATIONS[older](fields)
        return read_with_lesson(fields)
    except InputError as error:
        raise InputError(f"the document is damaged: {error}") from None
