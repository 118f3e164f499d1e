from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import scorecard
from scorecard.errors import ConfigError, DataError
from tests.books import book, write_config

MANY = [str(7 * n) for n in range(40)]


@pytest.mark.parametrize(
    "dtype",
    [
        "float64",
        "float32",
        "Float32",
        "Float64",
        "object",
        "category",
        "string",
        "double[pyarrow]",
        pd.SparseDtype(float),
        pd.ArrowDtype(pa.float32()),
    ],
    ids=str,
)
def test_every_type_of_number_column_gives_the_same_values(load, values, dtype):
    frame = pd.DataFrame({"x": pd.Series([0.35, None, 2.0] * 40).astype(dtype), "y": [0, 1] * 60})
    assert values(load(frame).applicants.columns["x"])[:3] == [0.35, None, 2]


@pytest.mark.parametrize("dtype", ["object", "category", "string", pd.ArrowDtype(pa.string())], ids=str)
def test_every_type_of_text_column_gives_the_same_levels(load, values, dtype):
    frame = pd.DataFrame({"x": pd.Series(["own", None, "rent"] * 40, dtype=dtype), "y": [0, 1] * 60})
    assert values(load(frame).applicants.columns["x"])[:3] == ["own", None, "rent"]


@pytest.mark.parametrize("dtype", ["bool", "boolean", "object", "category", "string", "bool[pyarrow]"])
def test_booleans_are_text_levels(load, dtype):
    frame = pd.DataFrame({"x": pd.Series([True, False, True] * 40).astype(dtype), "y": [0, 1] * 60})
    assert load(frame).applicants.columns["x"].levels == ("False", "True")


def test_python_values_of_mixed_kinds_are_numbers(typed):
    assert typed([Decimal("0.35"), np.float32(0.35), 2, "3", pd.NA, np.inf])[1] == [0.35, 0.35, 2, 3, None, np.inf]


def test_number_columns_are_views_and_the_frame_is_unchanged(load, book):
    before = book.copy()
    columns = load(book).applicants.columns
    assert all(np.shares_memory(columns[name].values, book[name].to_numpy()) for name in ("age", "income"))
    load(book, missing=[30, "Köln"])
    pd.testing.assert_frame_equal(book, before)


def test_codes_that_a_blank_made_floats_are_the_same_levels(typed):
    assert typed([1.0, "1", "2.0", None], settings={"type": "category"})[1] == ["1", "1", "2", None]


def test_spellings_of_a_level_merge_under_the_commonest(typed):
    assert typed(["RENT ", " rent", "Rent", "Rent ", "own"])[1] == ["Rent"] * 4 + ["own"]


def test_a_tie_between_spellings_does_not_depend_on_row_order(typed):
    assert typed(["rent", "Rent", "own"])[1][0] == typed(["Rent", "rent", "own"])[1][0]


def test_na_and_none_are_levels_among_text(typed):
    assert typed(["NA", "None", "DE", " "])[1] == ["NA", "None", "DE", None]


def test_tokens_among_numbers_are_blank_and_counted(typed):
    tokens = ["NA", "N/A", "null", "?", ".", "-", "#N/A", "#DIV/0!"]
    profile, read = typed([*tokens, "", "5"])
    assert read == [None] * 9 + [5]
    assert profile.missing_tokens == dict.fromkeys(tokens, 30)
    assert profile.blank_share == 0.9


def test_listed_tokens_are_blank_in_any_column(typed):
    profile, read = typed([999, "999.0", "Refused", 5], missing=[999, "refused"])
    assert (read, profile.missing_tokens) == ([None, None, None, 5], {"999": 150, "Refused": 75})
    assert typed(["own", "REFUSED", 999.0], missing=[999, "refused"])[1] == ["own", None, None]


@pytest.mark.parametrize("junk", ["12O00", "refused"])
def test_text_among_many_numbers_is_an_error_with_ways_out(typed, junk):
    with pytest.raises(DataError, match=rf"index 40, column 'x': '{junk}'.*data\.missing.*type: category"):
        typed([*MANY, junk])
    assert typed([*MANY, junk], settings={"type": "category"})[1][-1] == junk


@pytest.mark.parametrize("codes", [["0", "1", "2", "C", "X"], ["01", "02", "10"], ["00501", *MANY]])
def test_codes_are_text(typed, codes):
    assert typed(codes)[1] == codes


@pytest.mark.parametrize(
    ("numbers", "junk", "times"), [(10, "refused", 1), (10, "1O", 1), (10, "O", 1), (10, "refused", 12), (3, "1O", 1)]
)
@pytest.mark.parametrize("stored", [int, str])
def test_rare_text_among_few_numbers_is_an_error(typed, numbers, junk, times, stored):
    cells = [stored(row % numbers) for row in range(300)] + [junk] * times
    with pytest.raises(DataError, match=rf"index 300, column 'x': '{junk}'.*data\.missing.*type: category"):
        typed(cells)
    assert typed(cells, missing=[junk])[1][-times - 1 :] == [299 % numbers] + [None] * times


@pytest.mark.parametrize(
    "codes", [["0", "1", "2"] * 100 + ["C", "X"], ["0", "1", "2"] * 10 + ["3+"], [*"0123456789", "10+"]]
)
def test_rare_letters_and_a_common_top_class_are_codes(typed, codes):
    assert typed(codes)[1] == codes


def test_cuts_make_padded_codes_numbers(typed):
    assert typed(["01", "02", "10"], settings={"cuts": [2]})[1] == [1, 2, 10]


def test_text_declared_as_numbers_is_an_error(typed):
    with pytest.raises(DataError, match="'C' is not a number"):
        typed(["0", "C"], settings={"type": "number"})


def test_junk_in_rows_that_are_left_out_has_no_effect(load, book, values):
    book = book.astype(object)
    book.loc[0, ["y", "income", "city", "applied", "age"]] = [None, "refused", "Atlantis", "soon", "007"]
    columns = load(book, date="applied").applicants.columns
    assert values(columns["income"])[0] is None
    assert values(columns["age"])[1] == book.age[1]
    assert "Atlantis" not in columns["city"].levels


def test_excluded_columns_are_never_typed(load, book):
    book["note"] = (["1,200", "oops", *MANY] * 8)[: len(book)]
    population = load(book, exclude="NOTE")
    assert population.description.columns[-1].role == "excluded"
    assert list(load(book, include=["city", "Age"]).applicants.columns) == ["age", "city"]


def test_names_match_in_any_case_and_keep_the_spelling_of_the_file(load, book):
    population = load(book.rename(columns={"age": " Age ", "y": "Y"}), characteristics={"AGE": {"cuts": 30}})
    assert list(population.description.settings) == ["Age"]
    assert "Age" in population.applicants.columns


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"exclude": "incme"}, r"data\.exclude names 'incme'.*Did you mean 'income'"),
        ({"characteristics": {"agee": {}}}, "Did you mean 'age'"),
        ({"characteristics": {"age": {}, "AGE": {}}}, "two entries"),
        ({"characteristics": {"y": {}}}, "is the target column"),
        ({"characteristics": {"age": {"keep": True}}, "exclude": "age"}, "keep: true, but is left out"),
        ({"id": "y"}, r"data\.target and data\.id both"),
    ],
)
def test_a_config_at_odds_with_the_columns_is_an_error(load, book, settings, message):
    with pytest.raises(ConfigError, match=message):
        load(book, **settings)


def test_two_columns_with_one_name_are_an_error(load, book):
    with pytest.raises(DataError, match="two columns named 'age'"):
        load(book.rename(columns={"ratio": "AGE "}))


def test_one_slip_does_not_turn_thousands_into_fractions(tmp_path):
    frame = book().assign(income=[*(f"{income:,.0f}" for income in book().income[1:]), "1200,5"])
    with pytest.raises(DataError, match=r"column 'income': '.*' could be .* Set data.decimal"):
        scorecard.build(write_config(tmp_path, frame))
