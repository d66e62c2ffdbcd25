"""Where points come from: a sample, bundled data, a table or a saved document."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import resources
from algorithms.data.dataset import Dataset, as_points, encode
from algorithms.data.samples import SAMPLES, Ripley, parse_sample
from algorithms.errors import InputError
from algorithms.tables.cells import read_bytes, read_cells
from algorithms.tables.layout import find_layout, folded
from algorithms.tables.table import Reading, TableOptions, points_from, read_table

from . import storage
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


def sample_data(text: str) -> Dataset:
    name, _, settings = text.strip().lower().partition(":")
    if name in resources.DATA:
        if settings:
            raise InputError(f"{name} is real data and has no parameters")
        header, *rows = (line.split(",") for line in resources.DATA[name].path.read_text("utf-8").splitlines())
        labels, classes = encode(row[-1] for row in rows)
        return Dataset(as_points([row[:-1] for row in rows], features=None), labels, tuple(classes), tuple(header[:-1]))
    try:
        return parse_sample(text).dataset()
    except InputError as error:
        raise InputError(str(error) if name in SAMPLES else f"{error}, {', '.join(resources.DATA)}") from None


def open_file(path: Path, options: TableOptions) -> Opened:
    with about(path) as content:
        if storage.is_document(path, content):
            return Opened(*storage.load(content))
        reading = read_table(content, options)
    return Opened(Document.of(reading.data), reading=reading)


def read_test(content: bytes | str, options: TableOptions, like: list[str]) -> Reading:
    """Takes the columns that are named as in the training data (x, y, and perhaps the label), if there are any."""
    cells = read_cells(content, options.encoding, options.separator, options.sheet)
    layout = find_layout(cells)
    present = set(map(folded, layout.names))
    matching = {role: name for role, name in zip(("x", "y", "label"), like, strict=False) if folded(name) in present}
    return points_from(cells, layout, replace(options, **matching) if {"x", "y"} <= set(matching) else options)
