import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorecard.errors import DataError
from scorecard.values.numbers import CURRENCY_SIGNS, NO_NUMBER, PLAIN, parse_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("83.7%", 0.837),
        ("83,7 %", 0.837),
        ("$1,200", 1200),
        ("1.200 €", 1200),
        ("-$5.50", -5.5),
        ("$-5.50", -5.5),
        ("$(1,200.50)", -1200.5),
        ("1 200,50", 1200.5),
        ("1\u202f200,50\u00a0€", 1200.5),
        ("1'200.50", 1200.5),
        ("1.200.300", 1200300),
        ("12,34,567", 1234567),
        ("(500)", -500),
        ("500-", -500),
        ("−3", -3),
        ("+3", 3),
        (" .5 ", 0.5),
        ("0,125", 0.125),
        ("1,5E-3", 0.0015),
        ("１２", 12),
        ("-Inf", -math.inf),
    ],
)
def test_numbers_are_read_as_people_write_them(typed, text, number):
    assert typed([text, "7"])[1] == [number, 7]


@pytest.mark.parametrize("text", ["12O00", "1,2,3", "1 2", "--3", "(-3)", "5%%", "$", "1_000", "10+", "1-2"])
def test_near_numbers_are_not_numbers(text):
    assert np.isnan(parse_number(text)[:2]).all()


@pytest.mark.slow
@given(st.from_regex(PLAIN, fullmatch=True, alphabet="-.0123456789"))
def test_the_shortcut_for_plain_numbers_agrees_with_the_grammar(text):
    written = parse_number(text)
    assert written is not NO_NUMBER
    assert written.value(".") == written.value(",") == float(text)


@given(st.decimals(0, 1000, places=2))
def test_a_percentage_is_exactly_the_fraction_a_spreadsheet_stores(percent):
    assert parse_number(f"{percent}%").point == float(percent / Decimal(100))


def test_a_comma_that_the_column_cannot_settle_is_an_error(typed):
    with pytest.raises(DataError, match=r"'1,200' could be 1200 or 1\.2.*data\.decimal"):
        typed(["1,200", "3,450"])


def test_one_value_settles_the_mark_for_its_column(typed):
    assert typed(["1,200", "3,45"])[1] == [1.2, 3.45]
    assert typed(["1,200", "3.45"])[1] == [1200, 3.45]
    assert typed(["1.200", "3,45"])[1] == [1200, 3.45]


def test_the_config_settles_the_mark(typed):
    assert typed(["1,200", "3,450"], decimal=".")[1] == [1200, 3450]
    profile, read = typed(["1,200", "3,450"], decimal=",")
    assert (read, profile.reading.decimal) == ([1.2, 3.45], ",")


def test_both_marks_in_one_column_are_an_error(typed):
    with pytest.raises(DataError, match=r"'2,5' is not a number where the decimal mark is '\.'"):
        typed(["1.5", "2,5", "3.5"])


def test_three_decimals_are_decimals_where_one_value_proves_it(typed):
    assert typed(["0.125", "1.375", "2.500"])[1] == [0.125, 1.375, 2.5]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("other", ["1", "0.5"])
@pytest.mark.parametrize("incomes", [("35.500", "41.200"), ("35.510", "41.237", "950")])
def test_points_that_look_like_thousands_are_not_guessed(load, tmp_path, separator, other, incomes):
    rows = "".join(f"{incomes[n % len(incomes)]},{other},{n % 2}\n" for n in range(120))
    (tmp_path / "loans.csv").write_text(f"income,b,y\n{rows}".replace(",", separator))
    with pytest.raises(DataError, match=r"column 'income'.*data\.decimal"):
        load(tmp_path / "loans.csv")


def test_rates_with_three_decimals_follow_a_file_of_decimal_points(load, values, tmp_path):
    (tmp_path / "loans.csv").write_text("rate,y\n" + "3.875,0\n4.500,1\n" * 50)
    assert values(load(tmp_path / "loans.csv").applicants.columns["rate"])[:2] == [3.875, 4.5]


@pytest.mark.parametrize("sign", CURRENCY_SIGNS)
def test_each_currency_sign_may_stand_on_either_side(sign):
    assert parse_number(f"{sign} 5") == parse_number(f"5{sign}") == (5, 5, "currency")


def test_a_stored_number_is_never_regrouped(typed):
    assert typed([1.234, "2,5"])[1] == [1.234, 2.5]


def test_other_columns_of_a_semicolon_file_settle_the_mark(load, values, tmp_path):
    path = tmp_path / "loans.csv"
    path.write_text("a;b;c;y\n" + "1.200;0,5;1,250;0\n3.450;1,5;2,125;1\n" * 50)
    columns = load(path).applicants.columns
    assert (values(columns["a"])[0], values(columns["c"])[0]) == (1200, 1.25)


def test_a_point_in_a_semicolon_file_is_not_guessed(load, tmp_path):
    path = tmp_path / "loans.csv"
    path.write_text("a;y\n" + "1.200;0\n3.450;1\n" * 50)
    with pytest.raises(DataError, match=r"loans\.csv, line 2, column 'a'.*data\.decimal"):
        load(path)


def test_long_decimals_are_correctly_rounded(load, tmp_path):
    numbers = np.random.default_rng(0).normal(size=3000) * 1e-3
    pd.DataFrame({"x": numbers, "y": np.arange(3000) % 2}).to_csv(tmp_path / "loans.csv", index=False)
    assert (load(tmp_path / "loans.csv").applicants.columns["x"].values == numbers).all()


@pytest.mark.parametrize("text", [" $-   ", "$ -", "-   €"])
def test_the_accounting_dash_is_zero(text):
    assert parse_number(text) == (0, 0, "currency")
