"""Tables that go with the training points: test points to score, and new rows to classify."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..data.dataset import Dataset, check_size
from .layout import filled_width
from .matching import match_class, match_features
from .names import folded, guarded, quoted, unguarded
from .numbers import is_number
from .options import NoClassError, TableError, TableOptions
from .rows import read_values
from .table import Extract, Reading, as_reading, csv_bytes, laid_out, notes_on


@dataclass(frozen=True, eq=False)
class Queries(Extract):
    points: Array
    """Shaped [query, feature], with the features in the training order."""


def read_test(content: bytes | str, options: TableOptions, data: Dataset, training: Reading | None = None) -> Reading:
    """Labelled points with the features of `data`. `training` is the table that it came from, if that is known."""
    with laid_out(content, options, data.features) as layout:
        roles = match_features(layout, options, data.features, training)
        label = layout.find(options.label) if options.label else None
        if options.label is None and not (label := match_class(layout, roles.features, data.classes, training)):
            raise NoClassError(
                f"no column holds classes such as {quoted(data.classes, 4)}, so no error can be measured"
            )
        roles = replace(roles, label=label)
        return as_reading(layout, roles, read_values(layout, roles.features, label, options.decimal), data.features)


def read_queries(
    content: bytes | str, options: TableOptions, features: Sequence[str], training: Reading | None = None
) -> Queries:
    """The rows to classify. A class column is allowed, and ignored."""
    with laid_out(content, options, features) as layout:
        roles = match_features(layout, options, features, training)
        values, gaps = read_values(layout, roles.features, None, options.decimal).whole_rows()
        if not len(values.lines):
            raise TableError(f"no row has numbers for {quoted(features)}")
    check_size(*values.points.shape)
    return Queries(layout, roles, values.lines, notes_on(layout, roles) + gaps, np.ascontiguousarray(values.points))


def predictions_csv(queries: Queries, answers: Sequence[str]) -> bytes:
    """The table as it was, and a column with the answer for each of `queries.points`. Skipped rows get none."""
    layout, answer = queries.layout, dict(zip(queries.lines.tolist(), map(guarded, answers), strict=True))
    rows = dict(layout.rows())
    width = max(len(layout.columns), *map(filled_width, rows.values()))
    names = [column.name if column.heading is None else column.heading for column in layout.columns]
    heading = "prediction"
    while heading in map(folded, names):
        heading = f"new {heading}"

    def as_text(cells: list[str]) -> list[str]:
        return [_kept_as_text(cell) for cell in cells[:width]] + [""] * (width - len(cells))

    body = ([*as_text(row), answer.get(line, "")] for line, row in rows.items())
    # Semicolons go with decimal commas.
    return csv_bytes([*as_text(names), heading], body, ";" if layout.cells.separator == ";" else ",")


def _kept_as_text(cell: str) -> str:
    safe = guarded(unguarded(cell))
    return cell if safe == cell or (cell[-1].isdigit() and is_number(cell)) else safe
