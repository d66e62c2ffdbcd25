"""The .boundarylab file: versioned JSON, described in docs/files.md."""

import hashlib
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from algorithms.data.dataset import MAX_CLASSES, Dataset, as_points
from algorithms.data.samples import parse_sample
from algorithms.errors import InputError
from algorithms.geometry import Grid
from algorithms.parameters import parse
from algorithms.pipeline import as_pipeline
from algorithms.registry import VIEWS
from algorithms.work import Progress, Work

from .atomic import replacing
from .model import MAX_PIPELINES, MODES, Document, Lesson
from .viewpoint import Viewpoint

SUFFIX = ".boundarylab"
FORMAT, VERSION = "boundarylab", 1
ROWS_AT_ONCE = 4_000
Value = TypeVar("Value")


def _rows_text(data: Dataset) -> Work[str]:
    """A point to a line. It goes in pieces, because one long call would hold up the window."""
    pieces = []
    for start in range(0, len(data), ROWS_AT_ONCE):
        yield Progress(start / len(data))
        some = slice(start, start + ROWS_AT_ONCE)
        rows = zip(*data.points[some].T.tolist(), data.labels[some].tolist(), strict=True)
        pieces.append(",\n".join(f"  [{x!r}, {y!r}, {label}]" for x, y, label in rows))
    return "[\n" + ",\n".join(pieces) + "\n ]"


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def save(document: Document, viewpoint: Viewpoint, path: Path) -> Work[bytes]:
    """Returns the digest of what it wrote."""
    data = document.data
    settings = {
        "format": FORMAT,
        "version": VERSION,
        "lesson": document.lesson and asdict(document.lesson),
        "classes": [{"name": name, "style": style} for name, style in zip(data.classes, document.styles, strict=True)],
        "axes": data.features,
        "sample": data.sample and data.sample.spec(),
        "pipelines": [[stage.spec() for stage in pipeline] for pipeline in document.pipelines],
        "active": document.active,
        "query": document.query,
        "standardise": document.standardise,
        "mode": document.mode,
        "views": [view.spec() for view in document.views.values()],
        "shade_disagreement": document.shade_disagreement,
        "viewpoint": asdict(viewpoint),
        "test_classes": None if data.test is None else data.test.classes,
    }
    if data.sample and len(document.edited_rows):
        settings["edited_rows"] = document.edited_rows.tolist()
    texts = {key: json.dumps(value, ensure_ascii=False, allow_nan=False) for key, value in settings.items()}
    texts["points"] = yield from _rows_text(data)
    texts["test_points"] = "null" if data.test is None else (yield from _rows_text(data.test))
    content = ("{\n" + ",\n".join(f' "{key}": {text}' for key, text in texts.items()) + "\n}\n").encode()
    with replacing(path) as draft:
        draft.write_bytes(content)
    return digest(content)


def is_document(path: Path, content: bytes) -> bool:
    return path.suffix.lower() == SUFFIX or content.lstrip().startswith(b"{")


def load(content: bytes) -> tuple[Document, Viewpoint]:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the document is damaged or is not JSON: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError("this is not a Boundary Lab document")
    version = fields.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"the document is format version {version}, from a newer Boundary Lab; this one reads {VERSION}"
        )
    try:
        _require(version == VERSION, "version")
        return _document(fields), _viewpoint(_field(fields, "viewpoint", dict))
    except InputError as error:
        raise InputError(f"the document is damaged: {error}") from None


def _require(holds: object, key: str) -> None:
    if not holds:
        raise InputError(f"{key!r} is missing or not valid")


def _field(fields: Any, key: str, kind: type[Value]) -> Value:
    _require(isinstance(fields, dict) and type(fields.get(key)) is kind, key)
    return fields[key]


def _texts(given: Any, key: str) -> tuple[str, ...]:
    _require(isinstance(given, list) and all(isinstance(text, str) for text in given), key)
    # JSON can spell half of a surrogate pair, which could never be saved or drawn.
    _require(not any("\ud800" <= letter <= "\udfff" for text in given for letter in text), key)
    return tuple(given)


def _numbers(given: Any, key: str) -> Any:
    try:
        numbers = np.array(given)
    except ValueError:
        numbers = np.array(None)
    _require(numbers.dtype.kind in "if" and np.isfinite(numbers).all(), key)
    return numbers.astype(float)


def _dataset(fields: dict[str, Any], key: str, classes: tuple[str, ...], **more: Any) -> Dataset:
    rows = _numbers(_field(fields, key, list) or np.empty((0, 3)), key)
    _require(rows.shape[1:] == (3,) and np.isin(rows[:, 2], range(len(classes))).all(), key)
    return Dataset(as_points(rows[:, :2]), rows[:, 2].astype(np.intp), classes, **more)


def _document(fields: dict[str, Any]) -> Document:
    classes = _field(fields, "classes", list)
    names = _texts([_field(each, "name", str) for each in classes], "classes")
    styles = tuple(_field(each, "style", int) for each in classes)
    _require(0 < len(names) == len(set(names)) == len(set(styles) & set(range(MAX_CLASSES))), "classes")
    axes = _texts(fields.get("axes"), "axes")
    _require(len(axes) == 2, "axes")
    sample = None if fields.get("sample") is None else parse_sample(_field(fields, "sample", str))
    _require(sample is None or sample.class_count <= len(names), "sample")
    test = None
    if fields.get("test_points") is not None:
        test = _dataset(fields, "test_points", _texts(fields.get("test_classes"), "test_classes"))

    pipelines = tuple(as_pipeline(_texts(stages, "pipelines")) for stages in _field(fields, "pipelines", list))
    active, mode = _field(fields, "active", int), _field(fields, "mode", str)
    _require(0 <= active < len(pipelines) <= MAX_PIPELINES, "pipelines")
    _require(mode in MODES and (mode != "compare" or len(pipelines) > 1), "mode")
    views = [parse(text, VIEWS, "view") for text in (*VIEWS, *_texts(fields.get("views"), "views"))]
    lesson = None
    if fields.get("lesson") is not None:
        lesson = Lesson(
            *_texts([_field(fields["lesson"], key, str) for key in ("title", "watch", "attempt")], "lesson")
        )
    query = None if fields.get("query") is None else _numbers(fields["query"], "query")
    _require(query is None or query.shape == (2,), "query")
    document = Document(
        _dataset(fields, "points", names, features=axes, sample=sample, test=test),
        styles,
        pipelines,
        active,
        standardise=_field(fields, "standardise", bool),
        mode=mode,
        views={view.name: view for view in views},
        shade_disagreement=_field(fields, "shade_disagreement", bool),
        lesson=lesson,
        has_own_points=sample is None and lesson is None,
    )
    edited = _numbers(fields.get("edited_rows", []), "edited_rows")
    _require(edited.ndim == 1 and np.isin(edited, np.arange(len(document.data))).all(), "edited_rows")
    return document.with_query(query).with_edited_rows(np.unique(edited).astype(np.intp))


def _viewpoint(fields: dict[str, Any]) -> Viewpoint:
    extent = _numbers(fields.get("extent"), "extent")
    _require(extent.shape == (4,), "extent")
    left, right, bottom, top = extent.tolist()
    Grid.over((left, right, bottom, top), (1, 1))
    aspect, step = fields.get("aspect"), fields.get("step")
    _require(aspect is None or (type(aspect) in (int, float) and 0 < aspect <= sys.float_info.max), "aspect")
    _require(step is None or (type(step) is int and step >= 0), "step")
    return Viewpoint((left, right, bottom, top), aspect, step, _field(fields, "numbered", bool))
