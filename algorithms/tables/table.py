"""Labelled points from a table, and back."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_CLASSES, Dataset, encode, feature_names
from ..errors import InputError
from .columns import NOT_CHOSEN, Roles, choose_roles, without_uninformative
from .files import read_cells
from .layout import Layout, find_layout
from .names import folded, guarded, quoted
from .options import NoClassError, Note, TableError, TableOptions
from .rows import Values, read_values, skipped

GUESS = TableOptions()


@dataclass(frozen=True, eq=False)
class Extract:
    """What was taken from a table, and what the user should know about that."""

    layout: Layout
    roles: Roles
    lines: Array
    """Where each point came from."""
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class Reading(Extract):
    data: Dataset


def read_table(content: bytes | str, options: TableOptions = GUESS) -> Reading:
    with laid_out(content, options) as layout:
        roles = choose_roles(layout, options)
        values = read_values(layout, roles.features, roles.label, options.decimal)
        labelled = slice(None) if (values.labels >= 0).all() else values.labels >= 0
        roles = without_uninformative(roles, values.points[labelled], values.labels[labelled])
        names = [column.name for column in roles.features] if layout.header else feature_names(len(roles.features))
        return as_reading(layout, roles, values.of(roles.features), names)


@contextmanager
def laid_out(content: bytes | str, options: TableOptions, expected: Sequence[str] = ()) -> Iterator[Layout]:
    """Gives the table's layout. If the encoding is in doubt, any refusal names that as a possible cause."""
    cells = read_cells(content, options, expected)
    try:
        yield find_layout(cells)
    except InputError as error:
        # Nearly any bytes are valid UTF-16, so choosing it wrongly raises no error of its own.
        is_doubtful = cells.is_encoding_guessed or re.match("utf.?16", options.encoding or "", re.IGNORECASE)
        if isinstance(error, NoClassError) or not is_doubtful:
            raise
        cause, others = (error.cause, error.options) if isinstance(error, TableError) else (str(error), ())
        raise TableError(f"{cause}; or the encoding, {cells.encoding}, may be wrong", *others, "encoding") from None


def as_reading(layout: Layout, roles: Roles, values: Values, features: Sequence[str]) -> Reading:
    if roles.label and not values.classes:
        raise NoClassError(f"the class column {roles.label.name!r} is empty", "label")
    values, gaps = values.whole_rows()
    if not len(values.lines):
        raise TableError(f"no row has numbers for {quoted(features)} together with a class", "features")
    labels, present = encode(values.labels)
    classes = tuple(values.classes[label] for label in present)
    if roles.label and len(classes) > MAX_CLASSES:
        raise TableError(
            f"the class column {roles.label.name!r} has {len(classes):,} different values, and the limit is "
            f"{MAX_CLASSES} classes; it is probably the wrong column",
            "label",
        )
    data = Dataset(np.ascontiguousarray(values.points), labels, classes, tuple(features))
    notes = [*notes_on(layout, roles, classes), *gaps, *_lookalikes(classes)]
    return Reading(layout, roles, values.lines, notes, data)


def notes_on(layout: Layout, roles: Roles, classes: Sequence[str] = ()) -> list[Note]:
    """What was guessed about the file, and which of its columns and titles were left out."""
    notes, cells = list(layout.cells.notes), layout.cells
    if cells.is_encoding_guessed:
        names = [name for name in (*classes, *layout.names) if not name.isascii()]
        shown = f", which gives the names {quoted(names)}" if names else ""
        notes.append(Note(f"Guessed the encoding {cells.encoding}{shown}; choose another if need be", ("encoding",)))
    notes += roles.notes
    reasons = defaultdict(list)
    for place, why in sorted(roles.left_out.items()):
        reasons[why].append(layout.columns[place].name)
    reasons.pop(NOT_CHOSEN, None)
    notes += [Note(f"Left out {quoted(names, most=60)}: {why}", ("features",)) for why, names in reasons.items()]
    totals = [layout.total_line] if layout.total_line else []
    return notes + skipped(layout.titles, "above the table") + skipped(totals, "a total")


def _lookalikes(classes: Sequence[str]) -> list[Note]:
    def likeness(name: str) -> str | float:
        return float(name) if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]+)?", name) else folded(name.rstrip("."))

    alike = Counter(map(likeness, classes))
    names = [name for name in classes if alike[likeness(name)] > 1]
    return (
        [Note(f"{quoted(names)} differ only in how they are written, and are kept as separate classes")]
        if names
        else []
    )


def as_csv(data: Dataset, rows: Array) -> bytes:
    """A header, then every feature and the label, with every digit."""
    names = [guarded(name) for name in data.classes]
    body = zip(*data.points[rows].T.tolist(), map(names.__getitem__, data.labels[rows].tolist()), strict=True)
    return csv_bytes([*map(guarded, data.features), "label"], body)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    writer = csv.writer(file := io.StringIO(), delimiter=separator)
    writer.writerow(header)
    writer.writerows(rows)
    text = file.getvalue()
    # Excel needs the byte-order mark to read anything but ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
