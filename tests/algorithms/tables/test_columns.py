"""The rules that choose the class and the features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import InputError
from algorithms.data.dataset import Dataset
from algorithms.tables.options import TableOptions
from algorithms.tables.table import as_csv, read_table
from algorithms.tables.text import TextCells


def read(text, **options):
    """A slash separates the lines."""
    return read_table(text.replace(" / ", "\n"), TableOptions(**options))


def table(header, row, count=24):
    """Each {} in a row is a measurement."""
    rng = np.random.default_rng(0)
    return "\n".join([*filter(None, [header]), *(row(at).format(*rng.normal(size=9).round(2)) for at in range(count))])


def roles_of(reading):
    names = reading.layout.names
    left_out = {names[place]: why.split()[0] for place, why in reading.roles.left_out.items()}
    return " ".join(column.name for column in reading.roles.features), reading.roles.label.name, left_out


@pytest.mark.parametrize(
    ("text", "features", "label", "left_out"),
    [
        (table("a,b,c,kind", lambda at: "{},{},{}," + "AB"[at % 2]), "a b c", "kind", {}),
        (table("size,kind", lambda at: "{}," + "AB"[at % 2]), "size", "kind", {}),
        (table("x,y", lambda at: "{}," + str(at % 2)), "x", "y", {}),
        (table("id,size,label", lambda at: f"{at},{{}},{at % 2}"), "size", "label", {"id": "row"}),
        (table(",a,b,kind", lambda at: f"{at},{{}},{{}},{'AB'[at % 2]}", 450), "a b", "kind", {"column 1": "row"}),
        (table("n,a,b,kind", lambda at: f"{at + 7},{{}},{{}},{'AB'[at % 2]}"), "a b", "kind", {"n": "row"}),
        (
            table(
                "Member No,Region,Age,Income,Joined", lambda at: f"{at * 37 % 101},{'NSE'[at % 3]},{{}},{{}},{at % 2}"
            ),
            "Age Income",
            "Joined",
            {"Member No": "row", "Region": "text"},
        ),
        (
            "kind_code,kind,mass,width / 1,fig,2.5,1 / 2,lime,3,4 / 1,fig,2,1.5",
            "mass width",
            "kind",
            {"kind_code": "gives"},
        ),
        (table("k,a,b,c", lambda at: f"{at % 3 * 5},{{}},{{}},{'ABC'[at % 3]}"), "a b", "c", {"k": "gives"}),
        (table("kind,a,b,k", lambda at: f"{'ABC'[at % 3]},{{}},{{}},{at % 3}"), "a b", "kind", {"k": "gives"}),
        (table("a,b,c,kind", lambda at: "{},7,{}," + "AB"[at % 2]), "a c", "kind", {"b": "the"}),
        (table("a,b,c,kind", lambda at: f"{{}},{int(at == 777)},{{}},{'AB'[at % 2]}", 2000), "a b c", "kind", {}),
        (
            table("a,b,c,kind", lambda at: f"{{}},{{}},{'' if at % 9 else 2.5},{'AB'[at % 2]}"),
            "a b",
            "kind",
            {"c": "mostly"},
        ),
        (
            table(
                "Survived,Age,Ticket,Fare,Port",
                lambda at: f"{at % 2},{{}},{'PC ' * (at % 4 == 0)}{at}7,{{}},{'SCQ'[at % 3]}",
            ),
            "Age Fare",
            "Survived",
            {"Ticket": "text", "Port": "text"},
        ),
        (table("kind,a,b,year", lambda at: f"{'AB'[at % 2]},{{}},{{}},{2007 + at % 3}"), "a b year", "kind", {}),
        (table("tilt,a,b,c", lambda at: f"{'LR'[at % 2]},{at % 3},{at // 3 % 3},{at // 8}"), "a b c", "tilt", {}),
        (table("name,height,passed", lambda at: f"pupil {at},{{}},{at % 2}"), "height", "passed", {"name": "text"}),
        (
            table("", lambda at: f"{842302 + at * 977},{'MB'[at % 2]},{{}},{{}}"),
            "column 3 column 4",
            "column 2",
            {"column 1": "row"},
        ),
        ('"mpg" "wt" "am" / "Red Car" 21 2.62 1 / "Van" 18.1 3.46 0', "mpg wt", "am", {"column 1": "text"}),
        ("x,y,weight,label / 1,2,3.5,A / 4,5,6.5,B", "x y", "label", {"weight": "the"}),
        ("x,y,z,label / 1,2,3,A / 4,5,6,B", "x y z", "label", {}),
        ("x1,x2,x3,class / 1,0,0,A / 2,5,0,A / 3,1,1,B / 4,2,1,B", "x1 x2 x3", "class", {}),
        ("a,b,kind / 1,0,A / 2,0,A / 3,0,B / 4,0,B", "a b", "kind", {}),
        ("0,0,A / 1,1,B / 2,1,C", "column 1 column 2", "column 3", {}),
        (table("a,b,kind", lambda at: f"{at},{at % 2},{'AB'[at % 2]}"), "a b", "kind", {}),
    ],
    ids=range(25),
)
def test_the_class_the_features_and_what_is_left_out(text, features, label, left_out):
    reading = read(text)
    assert roles_of(reading) == (features, label, left_out)
    notes = " ".join(note.text for note in reading.notes)
    assert all(repr(name) in notes for name in left_out)


def test_a_first_line_of_sizes_is_no_header():
    data = read(table("24,4,setosa,versicolor,virginica", lambda at: "{},{},{},{}," + str(at % 3))).data
    assert (len(data), data.features) == (24, ("x1", "x2", "x3", "x4"))


@pytest.mark.parametrize("count", [12, 500])
def test_a_row_of_totals_changes_nothing(count):
    text = table("No,date,a,b,joined", lambda at: f"{at},{45000 + at // 2},{{}},{{}},{at % 2}", count)
    reading = read(f"{text} / Total,,1.5,2.5,6 / ")
    assert roles_of(reading) == ("a b", "joined", {"No": "row", "date": "dates"})
    assert reading.data.counts.tolist() == [count // 2] * 2
    assert reading.notes[-1].text == f"Skipped line {count + 2}: a total"
    assert len(read("a,b,temper / 1,2,mean / 3,4,kind / 5,6,kind / 7,8,mean").data) == 4


def test_measurements_alone_have_no_class():
    with pytest.raises(InputError, match="no column for the class"):
        read(table("a,b,c,d", lambda _: "{},{},{},{}", 6))


def test_chosen_columns_are_taken_whatever_they_look_like():
    text = "id,a,b,c,kind / 1,5,7,0.5,A / 2,6,7,1.5,B"
    assert read(text, features=("B", "1")).data.points.tolist() == [[7, 1], [7, 2]]
    assert read(text, x="c", y="a").data.features == ("c", "a")
    assert read(text, y="a").data.features == ("b", "a")


@pytest.mark.parametrize("sign", "#%")
@pytest.mark.parametrize("comment", ["survey, 2020 run", "from 1, 2, 3", "one, two, three, four", ""])
def test_comments_are_neither_names_nor_points(sign, comment):
    reading = read(f"{sign} {comment} / 1.5,2,A / 2.5,1,A / {sign} 9,9,B / 5,6,B")
    assert (reading.data.points.tolist(), reading.data.features) == ([[1.5, 2], [2.5, 1], [5, 6]], ("x", "y"))


@pytest.mark.parametrize("header", ["", "a\tb\tkind / "])
def test_doubled_tabs_count_as_one_but_a_gap_stays_a_gap(header):
    reading = read(f"{header}12\t30.5\tA / 13\t\t29.15\tA / 14\t28\tB / 15\t\tB")
    assert reading.data.points.tolist() == [[12, 30.5], [13, 29.15], [14, 28]]


def test_missing_classes_are_skipped_and_na_is_a_name():
    reading = read("x,y,label / 1,1,? / 2,2,#N/A / 3,3,#NULL! / NaN,4,A / 5,5,NA / 6,6,-")
    assert (reading.data.classes, reading.lines.tolist()) == (("NA", "-"), [6, 7])
    assert [note.text for note in reading.notes] == ["Skipped line 5: no number for 'x'", "Skipped lines 2–4: no class"]


@pytest.mark.parametrize("text", ["h;kind / 1,5;A / 2,25;B", "1.5 A / 2.25 B", "Run,2024,12 / h,kind / 1.5,A / 2.25,B"])
def test_one_feature_is_enough(text):
    assert read(text).data.points.tolist() == [[1.5], [2.25]]


@pytest.mark.parametrize(
    ("features", "message"), [(1001, "1,001 features; the limit"), (5000, "5,001 columns; the limit")]
)
def test_too_many_features_are_refused(features, message):
    with pytest.raises(InputError, match=message):
        read("1.5," * features + "A / " + "2.5," * features + "B")


@given(st.integers(1, 40), st.integers(2, 30), st.integers(0, 2**32))
def test_every_feature_is_exported_and_comes_back(features, rows, seed):
    points = np.random.default_rng(seed).normal(size=(rows, features)) * 1e3
    data = Dataset(points, np.arange(rows) % 2, ("a", "b"), tuple(f"=f{at}, mm" for at in range(features)))
    back = read_table(as_csv(data, np.arange(rows)))
    assert (back.data.features, back.data.classes, back.notes) == (data.features, data.classes, [])
    assert np.array_equal(back.data.points, points) and np.array_equal(back.data.labels, data.labels)


NUMBERS = st.sampled_from(["1", "-2.5", " 3 ", '"4"', "nan", "1e3", "+.5", "1_0", "0x1", "#1"])
NAMES = st.sampled_from(["A", '"B"', ' "B"', '"a,b"', '"say ""hi"""', "it's", 'x"y', '"C"d', "?", "# c", "01", '"'])


@given(st.lists(st.tuples(NAMES, NUMBERS, NUMBERS), min_size=1, max_size=4), st.sampled_from(",; \t"), st.booleans())
def test_the_quick_way_gives_what_row_by_row_does(rows, separator, is_class_first):
    rows = [("label", "x", "y"), ("A", "1", "2"), *rows]
    text = "\n".join(separator.join(row if is_class_first else row[::-1]) for row in rows)

    def outcome():
        try:
            reading = read_table(text)
        except InputError as error:
            return str(error)
        return reading.data.points.tolist(), reading.data.labels.tolist(), reading.data.classes, reading.notes

    quick = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TextCells, "at_once", lambda *_: None)
        assert quick == outcome()


def test_a_class_with_a_stray_full_stop_is_pointed_out():
    (note,) = read_table(b"x,y,label\n1,2,cat.\n2,1,cat\n5,5,dog\n").notes
    assert "'cat.' and 'cat'" in note.text
