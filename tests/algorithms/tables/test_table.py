import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from algorithms import InputError
from algorithms.data.dataset import Dataset
from algorithms.tables.options import TableOptions
from algorithms.tables.table import as_csv, read_table

CLEAN = "x,y,label\n1.5,2.5,A\n-3,0.25,B\n4,1000,A\n"
POINTS, LABELS = [[1.5, 2.5], [-3, 0.25], [4, 1000]], ["A", "B", "A"]


def read(content, **options):
    reading = read_table(content.encode() if isinstance(content, str) else content, TableOptions(**options))
    data = reading.data
    return data.points.tolist(), [data.classes[label] for label in data.labels], " ".join(map(str, reading.notes))


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "|"),
        CLEAN.upper(),
        CLEAN.replace("-", "−").replace("4", "４"),
        CLEAN.replace("1000", '"1,000"'),
        "\ufeffx;y;label\n1,5;2,5;A\n-3;0,25;B\n4;1.000;A\n",
        "label,x,y\nA,1.5,2.5\nB,-3,0.25\nA,4,1000\n",
        "ys,xs,label\n2.5,1.5,A\n0.25,-3,B\n1000,4,A\n",
        "# x y label\n1.5 2.5 A\n-3 0.25 B\n4 1000 A\n",
        workbook(Points=[["x", "y", "label"], [1.5, 2.5, "A"], [], [-3, 0.25, "B"], [4, 1000, "A"]]),
    ],
    ids=range(19),
)
def test_files_as_people_save_them(content):
    assert read(content) == (POINTS, LABELS, "")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("My points\nExported by,me\n\n" + CLEAN, "lines 1, 2: above the table"),
        ('"x" "y" "label"\n"1" 1.5 2.5 "A"\n"2" -3 0.25 "B"\n"3" 4 1000 "A"\n', "'column 1': row numbers"),
        (CLEAN + "1,NaN,A\n", "line 5: no number for 'y'"),
        ("Survey,2024,12\n" + CLEAN, "line 1: above the table"),
        (CLEAN.partition("\n")[2], "class from 'column 3'"),
        ("A;1,5;2,5\nB;-3;0,25\nA;4;1000\n", "class from 'column 1'"),
        ("id,x,note,y,class\n1,1.5,ok,2.5,A\n2,-3,,0.25,B\n3,4,hm,1000,A\n", "Left out 'note': text"),
        (CLEAN.replace("label\n", "label\n,7,A\n"), "line 2: no number"),
        (CLEAN.replace("label\n", "label\nn/a,n/a,A\n"), "line 2: no number"),
        (CLEAN.replace("label\n", "label\nmm,g,\n"), "line 2: no number"),
        ("n/a,7,A\n" + CLEAN.partition("\n")[2], "line 1: no number"),
        (CLEAN + "1,1,\n#DIV/0!,2,B\n", "line 6: no number for 'x'. Skipped line 5: no class"),
        ("class,x,y\nA,1.5,2.5\nB,-3,0.25\nA,4,1000\nTotal,2.5,1002.75\n", "line 5"),
        (
            workbook(Cover=[["Read me"]], Data=[["x", "y", "c"], [1.5, 2.5, "A"], [-3, 0.25, "B"], [4, 1000, "A"]]),
            "'Data'",
        ),
    ],
    ids=range(14),
)
def test_guesses_and_skipped_rows_are_reported(content, note):
    points, labels, notes = read(content)
    assert (points, labels) == (POINTS, LABELS) and note in notes


@pytest.mark.parametrize(
    ("encoding", "header", "names"),
    [
        ("shift-jis", "体重,身長,種類", ["いぬ", "ねこ"]),
        ("windows-1252", "größe,länge,catégorie", ["café", "thé"]),
        ("windows-1252", "x,y,clase", ["niño", "chêne"]),
    ],
)
def test_legacy_encodings(encoding, header, names):
    content = f"{header}\n1.5,2.5,{names[0]}\n-3,0.25,{names[1]}\n4,1000,{names[0]}\n".encode(encoding)
    points, labels, notes = read(content)
    assert (points, labels) == (POINTS, [*names, names[0]]) and "Guessed the encoding" in notes
    assert read(content, encoding=encoding) == (POINTS, [*names, names[0]], "")


def test_choosing_columns_and_the_decimal_mark():
    text = 'a,b,c,d\n1,"1,234",3,4\n5,"6,000",7,8\n'
    assert read(text, x="B", y="1", label="c", decimal="comma")[:2] == ([[1.234, 1], [6, 5]], ["3", "7"])
    assert read(text, x="b", y="a", label="", decimal="point")[:2] == ([[1234, 1], [6000, 5]], ["A", "A"])


def test_labels_stay_text_except_whole_numbers_saved_as_floats():
    names = ["cat", "01", "1", "NA", "<b>&", "$1_$2", "_x", "犬"]
    assert read("x,y,label\n" + "".join(f"0.5,1.5,{name}\n" for name in names))[1] == names
    saved = io.StringIO()
    np.savetxt(saved, [[0.5, 1.5, 0], [2.5, 3.5, 1]])
    assert read(saved.getvalue())[1] == read(workbook(S=[[0.5, 1.5, 0.0], [2.5, 3.5, 1.0]]))[1] == ["0", "1"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("x,y,label\n", {}, "no rows"),
        ("x,y\n1,2\n", {}, "no column for the class"),
        (CLEAN + "inf,1,A\n", {}, "line 5, column 'x': 'inf' is not finite"),
        (CLEAN + "1,1e999,A\n", {}, "line 5, column 'y'"),
        (CLEAN + "(3.69),1,A\n", {}, "line 5, column 'x'.*not a plain number"),
        (CLEAN + "1_0,1,A\n", {}, "not a plain number"),
        (CLEAN + "1,5,2,5,A\n", {}, "line 5 has 5 cells but the header has 3"),
        (CLEAN.replace("2.5,A", '2.5,"A'), {}, "line 2 opens a quotation mark"),
        ('x,y,c\n"1,234",5,A\n', {}, "line 2: '1,234' could have a decimal mark or a thousands mark"),
        (CLEAN, {"x": "z"}, "no column 'z'; the table has 'x', 'y' and 'label'"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        ((CLEAN + "1,1,é").encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8"),
        (b"PK\x03\x04 and then nothing", {}, "damaged"),
        (workbook(A=[[1, 2, 3]]), {"sheet": "B"}, "no sheet 'B'"),
        (
            "x,y,id\n" + "".join(f"0.5,1.5,p{row}\n" for row in range(3000)),
            {},
            "'id' has 3,000 different values.*wrong column",
        ),
        ("x,y,c\n" + "1,2,A\n" * 200_001, {}, "limit is 200,000"),
        ("x,y,c\n" + "1,2,A\n" * 900_000, {}, "limit is 200,000"),
    ],
    ids=range(18),
)
def test_what_cannot_be_read_names_its_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@given(st.lists(st.floats(-1e100, 1e100), min_size=16, max_size=16))
def test_exported_points_come_back_exactly_and_no_name_is_a_formula(numbers):
    names = ("=1+1", "'=2", "@x", "-1", "+", 'a,"b"', "犬", "'plain")
    data = Dataset(np.reshape(numbers, (8, 2)), np.arange(8), names)
    content = as_csv(data, np.arange(8))
    assert b",'=1+1" in content and b",=" not in content
    assert read(content)[:2] == (data.points.tolist(), list(names))


CELLS = st.sampled_from(
    ["1", "2.5", "1,5", "1,234", "-", "", " ", "x", "y", "label", "A", '"', "nan", "1e999", "#", "犬", "0"]
)
ROWS = st.lists(st.lists(CELLS, max_size=5), max_size=8)


@given(
    st.one_of(
        st.binary(), st.builds(lambda rows, mark: "\n".join(map(mark.join, rows)), ROWS, st.sampled_from(",;\t "))
    )
)
def test_anything_gives_points_or_one_clear_line(content):
    try:
        points, labels, _ = read(content)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(points) == len(labels) > 0 and np.isfinite(points).all()


@pytest.mark.parametrize("names", [("+1", "1"), ("Cat", "cat")])
def test_lookalike_classes_stay_apart_and_are_pointed_out(names):
    reading = read_table("x,y,label\n0,0,{}\n1,1,{}\n".format(*names))
    assert reading.data.classes == names and "separate classes" in reading.notes[0].text
