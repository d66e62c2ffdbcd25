import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import STAGES, InputError, Knn, parse_stage
from algorithms.words import figure, figures_apart, operands

KEYS = sorted({key for kind in STAGES.values() for key in kind.parameters()})
VALUES = st.one_of(st.text(max_size=5), st.floats().map(str), st.integers().map(str), st.just("off"))
SETTINGS = st.lists(st.tuples(st.sampled_from(KEYS), VALUES).map("=".join), max_size=3).map(",".join)


def test_spacing_and_letter_case_do_not_matter():
    assert parse_stage(" KNN: k = 3 , Metric=Manhattan, reject-distance=off,") == Knn(k=3, metric="manhattan")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("knn:k=0", "k must be a whole number from 1 to 1,000; got '0'"),
        ("knn:k=2.5", "whole number"),
        ("knn:reject_distance=nan", "or off"),
        ("knn:metric=cosine", "one of euclidean, manhattan, chebyshev"),
        ("knn:q=1", "no parameter 'q'"),
        ("knn:3", "key=value"),
        ("knn:k=1,k=2", "twice"),
    ],
)
def test_errors_name_the_parameter_and_what_is_allowed(text, message):
    with pytest.raises(InputError, match=message):
        parse_stage(text)


@given(st.one_of(st.text(), st.tuples(st.sampled_from(sorted(STAGES)), SETTINGS).map(":".join)))
def test_any_text_gives_a_stage_or_one_clear_line(text):
    try:
        stage = parse_stage(text)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert parse_stage(stage.spec()) == parse_stage(stage.spec(brief=True)) == stage


def test_figures_keep_an_inequality_true():
    assert [figure(value) for value in (1 / 3, -2.0, 123456.7, -0.0)] == ["0.3333", "−2", "123457", "0"]
    assert figures_apart(1.00001, 1.00002) == ["1.00001", "1.00002"]


def test_operands_give_the_printed_result_and_have_no_needless_digits():
    assert operands("0.1802", lambda a, b: a + b, 0.12341234, 0.05678123) == ["0.1234", "0.05678"]
    first, second = map(float, operands("192070", lambda a, b: a + b, 189621.31, 2448.44))
    assert round(first + second) == 192070
