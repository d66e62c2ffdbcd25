"""Kinds of file other than plain text in UTF-8."""

import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy.io import arff, savemat
from sklearn.datasets import dump_svmlight_file

from algorithms import InputError
from algorithms.tables.options import TableOptions
from algorithms.tables.queries import read_queries
from algorithms.tables.table import read_table

POINTS = [[1.5, 0, 3], [0, 2, 5], [4, 1, 0]]
ARFF = """% Pets, 2020
@RELATION pets
@attribute 'body mass' REAL
@attribute tail\tnumeric
@attribute kind {'big dog', 猫}
@attribute ears integer
@attribute owner string
@data
1.5,0,'big dog',3,'O\\'Neil, J'
% measured later
0, 2, 猫, 5, "B" % 4 years old
?,1,猫,1,C
{0 4, 1 1, 4 D}
"""
KEEL = """@relation pets
@attribute Kind {big dog, 猫}
@attribute a real [0.0, 4.0]
@attribute b integer[0,2]
@attribute c real [0.0, 5.0]
@attribute fold {one, two}
@inputs a, b, c
@outputs Kind
@data
big dog, 1.5, 0, 3, one
猫, 0, 2, 5, two
猫, <null>, 2, 5, two
big dog, 4, 1, 0, one
"""
ORANGE_ROWS = "big dog\t1.5\t0\t3\t7\n猫\t0\t2\t5\t9\nbig dog\t4\t1\t0\t7\n"


def contents(content, **options):
    data = read_table(content, TableOptions(**options)).data
    return data.points.tolist(), [data.classes[label] for label in data.labels], data.features


def saved(save, *arguments, **arrays):
    save(file := io.BytesIO(), *arguments, **arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "features"),
    [
        (ARFF, ("body mass", "tail", "ears")),
        (KEEL, ("a", "b", "c")),
        ("kind\ta\tb\tc\tcage\nd\tc\tcontinuous\tc\tc\nclass\t\t\t\tmeta\n" + ORANGE_ROWS, ("a", "b", "c")),
        ("cD#kind\tC#a\tb\tc\ti#cage\n" + ORANGE_ROWS, ("a", "b", "c")),
    ],
    ids=["ARFF", "KEEL", "Orange", "Orange, one row"],
)
def test_declared_names_and_class(text, features):
    assert contents(text.encode()) == (POINTS, ["big dog", "猫", "big dog"], features)


def test_arff_rows_keep_their_line_numbers():
    assert read_table(ARFF).lines.tolist() == [9, 11, 13]


@pytest.mark.parametrize(
    "content",
    [
        saved(np.savez_compressed, X=POINTS, y=[1, -1, 1], weights=[1, 2, 3]),
        saved(np.savez, measured=POINTS, kinds=["1", "-1", "1"]),
        saved(savemat, {"X": POINTS, "y": [[1.0], [-1], [1]], "Xval": np.ones((9, 3)), "yval": np.ones(9)}),
        saved(savemat, {"meas": POINTS, "species": np.array(["1", "-1", "1"], object)}, do_compression=True),
        saved(np.save, np.column_stack([POINTS, [1, -1, 1]])),
        b"# three points\n+1 1:1.5 3:3\n-1 2:2 3:5 # the second\n\n+1 1:4 2:1\n",
    ],
    ids=range(6),
)
def test_a_matrix_and_its_classes(content):
    assert contents(content) == (POINTS, ["1", "-1", "1"], ("x1", "x2", "x3"))


def test_a_matrix_may_be_turned_or_chosen():
    content = saved(savemat, {"X": [[1, 2, 3], [4, 5, 6]], "y": [0, 1, 0], "Xval": [[7, 8], [9, 10]], "yval": [1, 0]})
    assert contents(content)[:2] == ([[1, 4], [2, 5], [3, 6]], ["0", "1", "0"])
    assert contents(content, sheet="Xval")[:2] == ([[7, 8], [9, 10]], ["1", "0"])


def test_a_damaged_mat_file_does_not_take_the_program_with_it():
    content = saved(savemat, {"X": np.array(POINTS), "y": [1, 2, 1]})
    doubles = bytes([9, 0, 0, 0, 72, 0, 0, 0])  # the type and the size of X's data
    assert content.count(doubles) == 1
    with pytest.raises(InputError, match="damaged"):
        read_table(content.replace(doubles, bytes([0]) + doubles[1:]))


def test_libsvm_rows_may_lack_the_last_feature():
    assert read_queries("0 1:2\n", TableOptions(), ("x1", "x2", "x3")).points.tolist() == [[2, 0, 0]]


def test_pickles_are_never_loaded(monkeypatch):
    content = saved(np.savez, X=POINTS, y=np.array(["a", "b", "a"], object))
    for name in ("load", "loads"):
        monkeypatch.setattr(pickle, name, lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(InputError, match="'y' holds Python objects"):
        read_table(content)
    with pytest.raises(InputError, match="cannot be read"):
        read_table(saved(np.save, np.array(POINTS, object)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("@relation r\n@attribute a real\n", "no @data"),
        (ARFF + "{9 1}\n", "line 14: '9 1'"),
        ("1 1:2 999999999:1\n", "features; the limit"),
        ("1 1:2\n1 two:3\n", "LIBSVM"),
        (b"MATLAB 7.3 MAT-file" + bytes(200), "-v7"),
        (saved(np.savez, X=POINTS, y=[1, 2]), "3 rows, but 'y' has 2"),
        (saved(np.savez, images=np.ones((2, 2, 2))), "no matrix 'X'.*'images'"),
        (saved(np.savez, X=np.array(POINTS) * 1j, y=[1, 2, 1]), "real numbers"),
        (saved(np.savez, X=[[1, np.inf], [2, 3]], y=[1, 2]), "not finite"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


@given(st.integers(1, 12), st.integers(2, 25), st.integers(0, 2**32))
def test_what_other_programs_write_comes_back(features, rows, seed):
    points, labels = np.random.default_rng(seed).normal(size=(rows, features)).round(9), np.arange(rows) % 3
    text = "@relation r\n" + "".join(f"@attribute f{at} numeric\n" for at in range(features))
    text += "@attribute k {0,1,2}\n@data\n"
    text += "".join(f"{','.join(map(repr, row))},{label}\n" for row, label in zip(points.tolist(), labels, strict=True))
    assert [list(row)[:-1] for row in arff.loadarff(io.StringIO(text))[0].tolist()] == points.tolist()
    for content in (
        text,
        saved(np.savez, X=points, y=labels),
        saved(lambda file: dump_svmlight_file(points, labels, file, zero_based=seed % 2 == 0)),
    ):
        assert contents(content)[:2] == (points.tolist(), list(map(str, labels)))


WHOLE_FILES = [
    ARFF.encode(),
    KEEL.encode(),
    f"kind\ta\tb\tc\tcage\nd\tc\tc\tc\tc\nclass\n{ORANGE_ROWS}".encode(),
    b"+1 1:1.5 3:3\n-1 2:2 3:5\n",
    saved(np.savez, X=POINTS, y=[1, -1, 1]),
]


@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1), st.integers(0, 40), st.text("{}'\"%@,:\t\n 1x", max_size=3))
def test_a_damaged_file_gives_points_or_one_clear_line(content, where, lost, added):
    at = int(where * len(content))
    try:
        data = read_table(content[:at] + added.encode() + content[at + lost :]).data
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(data) and np.isfinite(data.points).all()


def book_of(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


def test_the_visible_sheet_is_read_with_its_merged_classes():
    book = book_of(
        [[9, 9, "old"]] * 30, [[], [None, "x", "y", "label"], [None, 1, 2, "A"], [None, 3, 4], [None, 5, 6, "B"]]
    )
    book.worksheets[0].sheet_state = "hidden"
    book.worksheets[1].merge_cells("D3:D4")
    assert contents(saved(book.save))[:2] == ([[1, 2], [3, 4], [5, 6]], ["A", "A", "B"])


def test_an_impossible_duration_is_bad_input_and_no_crash():
    book = book_of([["x", "y", "label"], [1, -1e18, "A"]])
    book.worksheets[0]["B2"].number_format = "[h]:mm:ss"
    with pytest.raises(InputError, match="impossible date or time"):
        read_table(saved(book.save))


@pytest.mark.parametrize(
    ("written", "chosen", "mark"),
    [
        ("cp932", "shift-jis", ""),
        ("utf-16-be", "utf-16", "\ufeff"),
        ("utf-16-be", "utf-16-be", "\ufeff"),
        ("utf-16-be", "utf-16-be", ""),
    ],
)
def test_a_chosen_encoding(written, chosen, mark):
    assert contents(f"{mark}x,y,label\n0,0,①\n1,1,猫\n".encode(written), encoding=chosen)[1] == ["①", "猫"]


def test_a_guessed_encoding_quotes_its_names_and_is_named_in_a_refusal():
    reading = read_table("x,y,label\n0,0,犬\n1,1,猫\n".encode("cp932"))
    assert reading.data.points.tolist() == [[0, 0], [1, 1]]
    assert all(repr(name) in reading.notes[0].text for name in reading.data.classes)
    with pytest.raises(InputError, match=r"the encoding, .*, may be wrong"):
        read_table("größe,länge\nnone,none\n".encode("cp1252"))
    with pytest.raises(InputError, match="the encoding, utf-16-le, may be wrong"):
        read_table("x,y,label\n0,0,A\n".encode("utf-16-be"), TableOptions(encoding="utf-16-le"))
