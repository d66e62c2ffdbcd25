"""Tables that go with the training points."""

import csv
import io

import pytest

from algorithms import InputError
from algorithms.tables.options import NoClassError, TableOptions
from algorithms.tables.queries import predictions_csv, read_queries, read_test
from algorithms.tables.table import read_table

GUESS = TableOptions()
TRAINING = read_table("id,region,a,b,c,joined\n1,N,1.5,2,3,0\n2,S,4,5.5,6,1\n3,N,7,8,9.5,1\n4,S,1,1,1,0\n")
POINTS = [[1.5, 2, 3], [4, 5.5, 3]]


def lines(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize("training", [TRAINING, None])
@pytest.mark.parametrize(
    "text",
    [
        "a,b,c,joined / 1.5,2,3,1 / 4,5.5,3,0",
        "C,note,truth,B,A / 3,ok,1,2,1.5 / 3,hm,0,5.5,4",
        "1.5,2,3,1 / 4,5.5,3,0",
        "p,q,r,label / 1.5,2,3,1 / 4,5.5,3,0",
        "id,p,q,r,s / 8,1.5,2,3,1.0 / 9,4,5.5,3,0.0",
    ],
)
def test_a_test_file_is_matched_by_name_or_position(text, training):
    test = read_test(lines(text), GUESS, TRAINING.data, training).data
    assert (test.points.tolist(), test.classes, test.features) == (POINTS, ("1", "0"), ("a", "b", "c"))
    assert read_queries(lines(text), GUESS, TRAINING.data.features, training).points.tolist() == POINTS


@pytest.mark.parametrize("training", [TRAINING, None])
@pytest.mark.parametrize(
    "text",
    [
        "a,b,c / 1.5,2,3 / 4,5.5,3",
        "1.5,2,3 / 4,5.5,3",
        "id,region,a,b,c / 0,N,1.5,2,3 / 1,S,4,5.5,3",
        "a,b,c,age / 1.5,2,3,40 / 4,5.5,3,40",
        "a,b,c,label / 1.5,2,3,? / 4,5.5,3,?",
    ],
)
def test_rows_without_a_class_can_be_classified_but_not_scored(text, training):
    with pytest.raises(NoClassError):
        read_test(lines(text), GUESS, TRAINING.data, training)
    assert read_queries(lines(text), GUESS, TRAINING.data.features, training).points.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,mass / 1,2,3", "no column for 'c'"),
        ("1.5,2.5", "cannot tell which columns"),
        ("1.5,2.5,3.5,4.5", "cannot tell which columns"),
    ],
)
def test_columns_are_never_matched_by_a_doubtful_guess(text, message):
    with pytest.raises(InputError, match=message):
        read_queries(lines(text), GUESS, TRAINING.data.features)


def test_files_without_headers_share_their_chosen_columns():
    training = read_table(lines("1.5,2,3,A / 4,5,6,B"), TableOptions(x="3", y="1"))
    assert read_test("7,8,9,B", GUESS, training.data, training).data.points.tolist() == [[9, 7]]
    assert read_queries("7,8,9.5", GUESS, training.data.features, training).points.tolist() == [[9.5, 7]]


@pytest.mark.parametrize("text", ["size / 1.5 / 2", "1.5 / 2", "name,size / Rex,1.5 / Tom,2"])
def test_rows_of_one_feature(text):
    assert read_queries(lines(text), GUESS, ("size",)).points.tolist() == [[1.5], [2]]


def test_predictions_go_beside_the_table_as_it_was_and_text_stays_text():
    text = "Title / =who;x;y;prediction / @Ann;-1,5;+2;old / 犬;;3; / '=1+1;4;-5e-1;-"
    queries = read_queries(lines(text), GUESS, ("x", "y"))
    assert queries.points.tolist() == [[-1.5, 2], [4, -0.5]]
    written = predictions_csv(queries, ["=A", "-1"]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(written), delimiter=";")) == [
        ["'=who", "x", "y", "prediction", "new prediction"],
        ["'@Ann", "-1,5", "+2", "old", "'=A"],
        ["犬", "", "3", "", ""],
        ["'=1+1", "4", "-5e-1", "'-", "-1"],
    ]
