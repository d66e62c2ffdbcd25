"""Where points come from: a sample, bundled data, a table or a saved document."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import resources
from algorithms.data.dataset import Dataset
from algorithms.data.samples import SAMPLES, Ripley, parse_sample
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes
from algorithms.tables.names import find_column
from algorithms.tables.options import TableOptions
from algorithms.tables.table import Reading, read_table

from . import storage
from .columns import only
from .model import Document
from .viewpoint import Viewpoint


@dataclass(frozen=True, eq=False)
class Opened:
    document: Document
    viewpoint: Viewpoint | None = None
    """Only a saved document has one."""
    reading: Reading | None = None
    """Only a table has one."""


@contextmanager
def about(path: Path) -> Iterator[bytes]:
    """Gives a file's content, and puts its name on any complaint."""
    content = read_bytes(path)
    try:
        yield content
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def first_document() -> Document:
    return Document.of(Ripley(size=160, seed=2).dataset()).with_query((-0.05, 0.5))


def _bundled(text: str, options: TableOptions) -> Reading | None:
    name, _, settings = text.strip().lower().partition(":")
    if name not in resources.DATA:
        return None
    if settings:
        raise InputError(f"{name} is real data and has no parameters")
    columns = TableOptions(options.features, options.x, options.y)
    return read_table(resources.DATA[name].path.read_text("utf-8"), columns)


def sample_data(text: str) -> Dataset:
    if reading := _bundled(text, TableOptions()):
        return reading.data
    try:
        return parse_sample(text).dataset()
    except InputError as error:
        is_known = text.strip().lower().partition(":")[0] in SAMPLES
        raise InputError(str(error) if is_known else f"{error}, {', '.join(resources.DATA)}") from None


def open_sample(text: str, options: TableOptions, standardise: bool = False) -> Opened:
    if reading := _bundled(text, options):
        return Opened(Document.of(reading.data, standardise), reading=reading)
    return _with_features(Opened(Document.of(sample_data(text), standardise)), options)


def open_file(path: Path, options: TableOptions, standardise: bool = False) -> Opened:
    """`standardise` is for a table. A document has its own setting."""
    with about(path) as content:
        if storage.is_document(path, content):
            return _with_features(Opened(*storage.load(content)), options)
        reading = read_table(content, options)
    return Opened(Document.of(reading.data, standardise), reading=reading)


def _with_features(opened: Opened, options: TableOptions) -> Opened:
    """Only the chosen features of points that are not from a table."""
    if not (options.features or options.x or options.y):
        return opened
    document, names = opened.document, opened.document.all_data.features
    wanted = options.features or (options.x, options.y)
    given = [find_column(names, name) if name else None for name in wanted]
    spare = [place for place in range(len(names)) if place not in given] or [0]
    chosen = [spare[0] if place is None else place for place in given]
    if chosen == list(range(len(names))) and not document.whole:
        return opened
    narrow = Document.of(only(document.all_data, chosen), document.standardise)
    narrow = replace(narrow, styles=document.styles)
    query = document.all_query and [document.all_query[place] for place in chosen]
    return Opened(document.with_points_of(narrow).with_query(query))
