"""Which column is the class, and which are the features.

The class is the column named so, or else the last that looks like one: a few words or whole numbers that repeat.
The features are the other columns of numbers, without identifiers, constants and recodings of the class.
Columns named x and y, with no z, are the only features. Two columns of numbers are a plane, whatever their values.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_CLASSES
from .column import FEW_ROWS, Column
from .declarations import CATEGORIES
from .layout import Layout
from .names import CLASS_HINTS, CLASS_NAMES, quoted, words_of
from .options import NoClassError, Note, TableError, TableOptions

NOT_CHOSEN, IDENTIFIERS = "not chosen", "row numbers or identifiers"
PLANE = 2
DATE_NAMES = ("date", "timestamp", "datetime", "日付")


@dataclass(frozen=True, eq=False)
class Roles:
    features: list[Column]
    label: Column | None
    left_out: dict[int, str] = field(default_factory=dict)
    """Why each of the other columns is, by its place. Those with no heading and no cells are not listed."""
    notes: tuple[Note, ...] = ()
    are_features_guessed: bool = False

    def without(self, unwanted: Callable[[Column], bool], why: str) -> "Roles":
        """Never without every feature."""
        gone = {column.place: why for column in self.features if unwanted(column)}
        kept = [column for column in self.features if column.place not in gone]
        return replace(self, features=kept, left_out=self.left_out | gone) if kept else self

    def without_if_many(self, unwanted: Callable[[Column], bool], why: str) -> "Roles":
        return self.without(unwanted, why) if len(self.features) > PLANE else self


def choose_roles(layout: Layout, options: TableOptions) -> Roles:
    """As far as a sample of the rows can tell. `without_uninformative` finishes the choice."""
    chosen = chosen_features(layout, options)
    label = layout.find(options.label) if options.label else None
    axes = [] if options.features else _named_axes(layout, label, chosen)
    notes: tuple[Note, ...] = ()
    if options.label is None:
        label, notes = _guess_class(layout, [*chosen, *axes], 0 if options.features else PLANE - len({*chosen, *axes}))
    roles = replace(_measurements(layout, label), notes=notes)
    if options.features:
        if label in chosen:
            raise TableError(f"{label.name!r} cannot be both a feature and the class", "features", "label")
        return _narrowed(roles, chosen, NOT_CHOSEN)
    if chosen:
        return _with_other_axis(roles, layout, options, axes)
    if axes and label not in axes and not any(column.key == "z" for column in roles.features):
        return _narrowed(roles, axes, "the columns named x and y come first")
    if not roles.features:
        raise TableError(f"there is no column of numbers besides the class; the table has {quoted(layout.names)}")
    return replace(roles, features=_x_before_y(roles.features), are_features_guessed=True)


def chosen_features(layout: Layout, options: TableOptions) -> list[Column]:
    if options.features is None:
        return [layout.find(name) for name in (options.x, options.y) if name]
    chosen = [layout.find(name) for name in options.features]
    if not chosen:
        raise TableError("choose at least one feature", "features")
    if len(set(chosen)) < len(chosen):
        raise TableError(f"{max(chosen, key=chosen.count).name!r} is chosen twice", "features")
    return chosen


def _named_axes(layout: Layout, label: Column | None, chosen: list[Column]) -> list[Column]:
    """The columns named x and y, unless y holds the classes."""
    x, y = (next((column for column in layout.columns if column.key == key), None) for key in "xy")
    if x is None or y is None or label in (x, y):
        return []
    others = [column for column in layout.columns if column.values and column not in (x, y, *chosen)]
    is_only_class = label is None and len(others) != 1 and not any(column.has_few_values for column in others)
    is_y_class = (is_only_class and y.is_coded) or (y.has_few_values and not y.is_numeric)
    return [] if is_y_class else [x, y]


def named_class(layout: Layout, free: Sequence[Column]) -> list[Column]:
    """The columns that the file itself calls the class, the likeliest first."""
    declared = layout.cells.declared
    if declared and declared.label is not None and layout.columns[declared.label] in free:
        return [layout.columns[declared.label]]
    named = [column for name in CLASS_NAMES for column in free if column.key == name]
    return sorted(named, key=lambda column: not column.has_few_values)


def _guess_class(layout: Layout, taken: list[Column], axes_wanted: int) -> tuple[Column, tuple[Note, ...]]:
    free = [column for column in layout.columns if column not in taken]
    if named := named_class(layout, free):
        label, is_certain = named[0], len(named) == 1
    else:
        rivals = _possible_classes([column for column in free if column.values], axes_wanted)
        if not rivals:
            raise NoClassError(
                f"there is no column for the class among {quoted(layout.names)}; add one, or choose it", "label"
            )
        label = _in_words(max(rivals, key=_likeness_to_class), rivals)
        is_certain = layout.header is not None and _is_plainly_the_class(label, rivals, free)
    return label, () if is_certain else (Note(f"Took the class from {label.name!r}", ("label",)),)


def _is_plainly_the_class(label: Column, rivals: list[Column], free: list[Column]) -> bool:
    """Otherwise the user is told of the guess."""
    others = [column for column in rivals if column is not label and column.has_few_values]
    if not label.has_few_values or label.key in CLASS_HINTS:
        return label.has_few_values
    if label.is_numeric:
        return not others and label is free[-1] and len(free) != PLANE
    return all(column.is_numeric for column in others)


def _possible_classes(free: list[Column], axes_wanted: int) -> list[Column]:
    numbers, words = [each for each in free if each.is_numeric], [each for each in free if not each.is_numeric]
    if len(numbers) <= axes_wanted:
        if len(numbers) < PLANE or any(column.has_few_values and not column.is_identifier for column in words):
            return words
        return words + [column for column in numbers[-1:] + numbers[:1] if column.is_coded][:1]
    if any(column.has_few_values and column.repeats and len(column.values) > 1 for column in words):
        # Beside a column of words, numbers have to be codes; and not one of a run of ratings or yes-or-no answers.
        runs = {each for left, right in pairwise(numbers) if left.values == right.values for each in (left, right)}
        return words + [each for each in numbers if _is_hinted(each) or (each.is_coded and each not in runs)]
    is_forced = len(free) == axes_wanted + 1
    return words + [column for column in numbers if column.has_common_values or is_forced]


def _is_hinted(column: Column) -> bool:
    return column.key in CLASS_HINTS or not set(CLASS_NAMES).isdisjoint(words_of(column.name))


def _likeness_to_class(column: Column) -> tuple[int, ...]:
    is_words, names_rows = not column.is_numeric, column.is_identifier or (column.place == 0 and column.counts_up)
    return (
        (column.has_few_values and not names_rows) or (column.key in CLASS_HINTS and len(column.values) <= MAX_CLASSES),
        _is_hinted(column),
        not (is_words and column.is_mostly_empty),
        len(column.values) > 1,
        column.repeats,
        is_words and not column.repeats,
        column.place,
    )


def _in_words(label: Column, rivals: list[Column]) -> Column:
    """Names are better than the codes that stand for them."""
    for column in rivals if label.is_numeric and label.repeats and len(label.cells) >= FEW_ROWS else ():
        pairs = set(zip(label.cells, column.cells, strict=True))
        if not column.is_numeric and len(pairs) == len(label.values) == len(column.values):
            return column
    return label


def _measurements(layout: Layout, label: Column | None) -> Roles:
    declared = layout.cells.declared.left_out if layout.cells.declared else {}
    # Two categories, written as numbers, measure yes or no.
    declared = {at: why for at, why in declared.items() if why != CATEGORIES or len(layout.columns[at].values) > 2}
    left_out, numeric = {}, []
    for column in layout.columns:
        if column is label:
            continue
        if column.is_numeric and column.place not in declared:
            numeric.append(column)
        elif column.present:
            left_out[column.place] = declared[column.place] if column.is_numeric else "text"
        elif column.heading:
            left_out[column.place] = "empty"
    return (
        Roles(numeric, label, left_out)
        .without(lambda column: column.is_identifier, IDENTIFIERS)
        .without_if_many(lambda column: column.numbers_rows, IDENTIFIERS)
        .without_if_many(lambda column: column.key in DATE_NAMES, "dates")
        .without_if_many(lambda column: column.is_mixed, "text among the numbers")
        .without_if_many(lambda column: column.is_mostly_empty, "mostly empty")
    )


def _narrowed(roles: Roles, features: list[Column], why: str) -> Roles:
    left_out = roles.left_out | {column.place: why for column in roles.features}
    for column in features:
        left_out.pop(column.place, None)
    return replace(roles, features=features, left_out=left_out)


def _with_other_axis(roles: Roles, layout: Layout, options: TableOptions, axes: list[Column]) -> Roles:
    """x and y, of which the user has chosen one or both."""
    x, y = (layout.find(name) if name else None for name in (options.x, options.y))
    spare = [column for column in (axes if y else axes[::-1]) + roles.features if column not in (x, y, roles.label)]
    if not (x and y) and not spare:
        raise TableError(f"x and y need two columns of numbers; the table has {quoted(layout.names)}", "features")
    pair = [x or spare[0], y or spare[0]]
    if not (x and y) and len(set(spare)) > 1 and not axes:
        note = Note(f"Took x from {pair[0].name!r} and y from {pair[1].name!r}", ("x", "y"))
        roles = replace(roles, notes=(*roles.notes, note))
    return _narrowed(roles, pair, NOT_CHOSEN)


def _x_before_y(features: list[Column]) -> list[Column]:
    """Turns round a pair such as "ys, xs" or "x2, x1"."""
    first, last = features[0].key, features[-1].key
    is_reversed = first != last and last in (first.replace("y", "x"), first.replace("2", "1"))
    return features[::-1] if len(features) == PLANE and is_reversed else features


def without_uninformative(roles: Roles, points: Array, labels: Array) -> Roles:
    """Leaves out constants and recodings of the class, given every row that has a class."""
    if not roles.are_features_guessed or not len(points):
        return roles
    place = {column: at for at, column in enumerate(roles.features)}
    is_constant = np.fmin.reduce(points) == np.fmax.reduce(points) if len(place) > PLANE else None

    def recodes_class(column: Column) -> bool:
        if roles.label is None or not (column.has_few_values and column.repeats):
            return False
        is_named_alike = bool({*words_of(roles.label.name), *CLASS_NAMES, "code"} & set(words_of(column.heading or "")))
        if not is_named_alike and (len(points) < FEW_ROWS or len(roles.features) <= PLANE):
            return False
        return _are_one_to_one(points[:, place[column]], labels)

    if is_constant is not None:
        roles = roles.without(lambda column: is_constant[place[column]], "the same in every row")
    return roles.without(recodes_class, "gives the class away")


def _are_one_to_one(values: Array, labels: Array) -> bool:
    known = ~np.isnan(values)
    values, labels, code = values[known], labels[known], np.full(labels.max() + 1, np.nan)
    code[labels] = values
    used = code[~np.isnan(code)]
    return bool((code[labels] == values).all()) and len(set(used.tolist())) == len(used) > 1
