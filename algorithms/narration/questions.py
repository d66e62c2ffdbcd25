"""What the narrators' questions share. A question is worked out from its text, its givens and the plane."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..geometry import Extent, extent_around
from ..words import figures_apart, value_of
from .frame import Mark, Question, Role, Table, Texts, rings
from .sketch import Sketch

MOST_COORDINATES = 3
"""With more features than this, distances are given instead."""
CHOICES = 4


def close_up(*places: Array, margin: float = 0.8) -> Extent | None:
    """Round some places, unless they are all the same. The wider the margin, the more rarely an inset shows."""
    xy = np.vstack([each.reshape(-1, 2) for each in places])
    return extent_around(xy, margin) if len(xy) and np.ptp(xy, axis=0).any() else None


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 <= number % 100 <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def route(goes_right: Iterable[bool]) -> str:
    """A node by the way to it, which says nothing of what is there."""
    return " → ".join(["root", *("right" if is_right else "left" for is_right in goes_right)])


def yes_or_no(text: str, is_yes: bool, marks: tuple[Mark, ...] = ()) -> Question:
    return Question(text, ("Yes", "No"), int(not is_yes), marks=marks)


def which_number(text: str, right: str, *slips: str) -> Question | None:
    """The wrong choices are what the usual slips would give."""
    choices = tuple(sorted({right, *slips}, key=value_of))
    return Question(text, choices, choices.index(right)) if len(choices) > 1 else None


def around(ordered: Array, place: int) -> Array:
    """A few neighbours in some order, with the one at `place` now early among them and now late."""
    return ordered[max(min(place - int(ordered[place]) % CHOICES, len(ordered) - CHOICES), 0) :][:CHOICES]


def numbers(sketch: Sketch, positions: Array, role: Role = Role.PLAIN) -> Texts:
    return Texts(sketch.at(positions), role, texts=tuple(map(str, sketch.training.rows[positions])))


def which_point(sketch: Sketch, text: str, options: Array, right: int, marks: tuple[Mark, ...] = ()) -> Question:
    """The options go in order of row, which gives nothing away. There must be at least two."""
    options = np.unique(options)
    places, answer = sketch.at(options), int(np.searchsorted(options, right))
    marks += rings(places, Role.ACTIVE, "choice"), numbers(sketch, options, Role.ACTIVE)
    names = tuple(map(sketch.named, options))
    are_apart = len(np.unique(places, axis=0)) == len(places)  # or a click could mean either of two
    return Question(text, names, answer, marks=marks, places=places if are_apart else None, close_up=close_up(places))


def to_measure(sketch: Sketch, title: str, positions: Array, origins: dict[str, Array], metric: float = 2.0) -> Table:
    """Points in order of row, with their coordinates; or else with their distances from origins in method's units."""
    training, positions = sketch.training, np.unique(positions)
    if len(sketch.features) <= MOST_COORDINATES and not training.units.is_standardised:  # rounding would break ties
        header, cells = sketch.features, [sketch.coordinates(point) for point in training.given[positions]]
    else:
        distances = (np.linalg.norm(training.points[positions] - each, metric, axis=1) for each in origins.values())
        header = tuple(f"d to {name}" for name in origins)
        columns = [figures_apart(*(float(f"{d:.12g}") for d in sketch.length(each))) for each in distances]
        cells = [[column[at] for column in columns] for at in range(len(positions))]
    rows = tuple(
        (str(training.rows[position]), *own, training.data.classes[training.labels[position]])
        for position, own in zip(positions, cells, strict=True)
    )
    return Table(title, ("Point", *header, "Class"), rows)
