"""Any table, written as Weka, KEEL, Orange or MATLAB would write it, comes back as it was."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.io import savemat

from algorithms import InputError
from algorithms.tables.table import read_table

from .test_formats import POINTS, contents, saved

CLASSES = ("big dog", "猫", "01", "1")
MEASUREMENTS = st.just(0.0) | st.floats(-1e6, 1e6).filter(lambda value: not value.is_integer())


@st.composite
def tables(draw):
    """No column is constant or looks like row numbers, since those are left out."""
    shape = draw(st.tuples(st.integers(2, 8), st.integers(1, 5)))
    points = draw(arrays(float, shape, elements=MEASUREMENTS, unique=True))
    labels = draw(st.lists(st.sampled_from(CLASSES), min_size=shape[0], max_size=shape[0]))
    return points.tolist(), labels, tuple(f"f{at}" for at in range(shape[1]))


def inserted(cells, place, cell):
    return [*cells[:place], cell, *cells[place:]]


def rows_of(table, place):
    """With the class in any column."""
    return [inserted(list(map(repr, row)), place, label) for row, label in zip(*table[:2], strict=True)]


@settings(max_examples=30)
@given(tables(), st.integers(0, 5))
def test_keel(table, place):
    attributes = inserted([f"{name} real [-1, 1]" for name in table[2]], place, f"Kind {{{', '.join(CLASSES)}}}")
    head = ["@relation r", *(f"@attribute {each}" for each in attributes), f"@inputs {', '.join(table[2])}"]
    assert contents("\n".join([*head, "@outputs Kind", "@data", *map(", ".join, rows_of(table, place))])) == table


@settings(max_examples=30)
@given(tables(), st.integers(0, 5))
def test_sparse_arff_leaves_out_zeros_and_the_first_class(table, place):
    attributes = inserted([f"{name} numeric" for name in table[2]], place, f"kind {{{','.join(map(repr, CLASSES))}}}")
    lines = ["@relation r", *(f"@attribute {each}" for each in attributes), "@data"]
    for row, label in zip(*table[:2], strict=True):
        cells = enumerate(inserted(row, place, label))
        lines.append("{" + ", ".join(f"{at} {cell!r}" for at, cell in cells if cell not in (0, CLASSES[0])) + "}")
    assert contents("\n".join(lines)) == table


@settings(max_examples=30)
@given(tables(), st.integers(0, 5), st.booleans())
def test_orange(table, place, has_one_heading):
    names = table[2]
    if has_one_heading:
        head = [inserted([f"C#{name}" for name in names], place, "cD#kind")]
    else:
        head = [
            inserted(names, place, "kind"),
            inserted(["continuous"] * len(names), place, "discrete"),
            inserted([""] * len(names), place, "class"),
        ]
    assert contents("\n".join(map("\t".join, head + rows_of(table, place)))) == table


@settings(max_examples=4)  # each file is read by a new process
@given(tables(), st.booleans(), st.booleans())
@example(([[1.5, 0, 3], [0, 2, 5]], ["01", "1"], ()), True, True)
def test_matlab_with_points_in_rows_or_in_columns(table, is_turned, is_compressed):
    points, labels = np.array(table[0]), np.array(table[1], object)
    matrix = points.T if is_turned and points.shape[0] != points.shape[1] else points
    assert contents(saved(savemat, {"X": matrix, "y": labels}, do_compression=is_compressed))[:2] == table[:2]


@settings(max_examples=8)
@given(st.integers(116, 330), st.integers(1, 8), st.binary(max_size=8))
def test_a_damaged_matlab_file_gives_points_or_one_clear_line(at, lost, added):
    content = saved(savemat, {"X": np.array(POINTS), "y": [1, 2, 1]})
    try:
        data = read_table(content[:at] + added + content[at + lost :]).data
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(data) and np.isfinite(data.points).all()
