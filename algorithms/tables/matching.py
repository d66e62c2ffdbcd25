"""Finding the training features in another table: by name, or else by position where that has one meaning."""

from collections import defaultdict
from collections.abc import Sequence

from ..words import counted
from .column import Column
from .columns import Roles, chosen_features, named_class
from .layout import Layout
from .names import class_names, folded, quoted
from .options import Note, TableError, TableOptions
from .table import Reading


def match_features(layout: Layout, options: TableOptions, features: Sequence[str], training: Reading | None) -> Roles:
    """`training` is the table that the features came from, if that is still known. The class is not looked for."""
    if chosen := chosen_features(layout, options):
        if len(chosen) != len(features):
            raise TableError(f"choose {counted(len(features), 'column')}, for {quoted(features)}", "features")
        named = _by_name(chosen, features)
        return Roles(named if len(named) == len(features) else chosen, None)
    wanted = [column.name for column in training.roles.features] if training and training.layout.header else features
    named = _by_name(layout.columns, wanted)
    if len(named) == len(wanted):
        return Roles(named, None)
    found = {column.key for column in named}
    lacking = quoted([name for name in wanted if folded(name) not in found] or wanted)
    # Where some names match, a column with another name is another measurement. A y may be the class, though.
    if found - {"y"}:
        raise TableError(f"the table has no column for {lacking}; it has {quoted(layout.names, most=14)}")
    ways = _by_position(layout, options, len(features), training)
    if len(ways) != 1:
        raise TableError(
            f"cannot tell which columns are {lacking}; give the table a header with these names, or exactly "
            f"{counted(len(features), 'column')} of numbers besides the class"
        )
    (columns,) = ways
    note = Note(f"Took {quoted(column.name for column in columns)} as {quoted(features)}, by position")
    return Roles(list(columns), None, notes=(note,))


def _by_name(columns: Sequence[Column], names: Sequence[str]) -> list[Column]:
    """Those that are there. Columns that share a name are taken in order."""
    alike = defaultdict(list)
    for column in columns:
        alike[column.key].append(column)
    found: list[Column] = []
    for name in names:
        if same := alike[folded(name)]:
            found.append(min(same, key=lambda column: (column in found, column.name != name)))
    return found


def _by_position(
    layout: Layout, options: TableOptions, count: int, training: Reading | None
) -> set[tuple[Column, ...]]:
    """Every way in which the table could hold the features."""
    classes = [layout.find(options.label)] if options.label else named_class(layout, layout.columns)[:1]
    numeric = [each for each in layout.columns if each.is_numeric and not each.is_identifier and each not in classes]
    ways = set()
    if training and (label := training.roles.label):
        places, spare = (
            [each.place for each in training.roles.features],
            len(training.layout.columns) - len(layout.columns),
        )
        if (spare == 1 and not layout.header) or (spare == 0 and _could_be_class(layout.columns[label.place])):
            same = tuple(layout.columns[place - spare * (place > label.place)] for place in places)
            if set(same) <= set(numeric):
                if spare == 0:
                    return {same}
                ways.add(same)
    for columns in (numeric, [column for column in numeric if not column.numbers_rows]):
        if len(columns) == count:
            return ways | {tuple(columns)}
        if len(columns) == count + 1 and not classes:
            ends = [column for column in (columns[-1], columns[0]) if column.has_few_values and not column.numbers_rows]
            if ends and not any(not each.is_numeric and each.has_few_values for each in layout.columns):
                label = max(ends, key=lambda column: column.repeats)
                rest = tuple(column for column in columns if column is not label)
                return ways | {rest} if label.repeats or not ways else ways
    return ways


def _could_be_class(column: Column) -> bool:
    return column.has_few_values or not column.values


def match_class(
    layout: Layout, features: Sequence[Column], classes: Sequence[str], training: Reading | None
) -> Column | None:
    """The column named as the class, or else the one that holds the training classes."""
    free = [column for column in layout.columns if column not in features]
    label = training.roles.label if training else None
    same_name = [column for column in free if label and column.key and column.key == label.key]
    if named := same_name or named_class(layout, free):
        return named[0]
    measured = {column.key for column in training.layout.columns} - {""} if training else set()

    def share_known(column: Column) -> float:
        names = list(filter(None, class_names(column.cells)))
        return sum(name in classes for name in names) / max(len(names), 1)

    possible = [each for each in free if each.key not in measured and not (each.is_numeric and each.is_identifier)]
    possible = [each for each in possible if share_known(each) > (0.5 if each.is_numeric else 0)]
    return max(reversed(possible), key=share_known, default=None)
