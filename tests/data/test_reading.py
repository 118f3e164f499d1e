from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorecard.config.data import FileOptions
from scorecard.data.typed.reading import read_column
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading

NUMBER = Reading("number")
READINGS = [
    Reading(kind, missing, mark)
    for kind in ("number", "category")
    for missing, mark in (((), "."), (("999", "refused"), ","))
]
CELLS = [
    *(None, np.nan, pd.NA, pd.NaT, "", " ", "NA", "Refused", 999, 999.0, "999.00", "1,200", "$1.200", "1.200", "1,5"),
    *(True, np.True_, 3, 3.0, -0.0, np.int8(3), np.float32(0.35), np.float16(0.1), np.inf, 1e300, 2**60, 2**70),
    *(Decimal("1.50"), Decimal("NaN"), "007", "83.7%", " Rent ", np.str_("own"), b"own", date(2011, 12, 31)),
    pd.Timestamp("2011-12-31 23:30", tz="America/New_York"),
]


@pytest.fixture(scope="module")
def both_ways():
    def outcome(read):
        try:
            value = read()
        except DataError:
            return DataError
        return None if value != value else value

    def in_column(cell, reading, dtype):
        table = Table.from_frame(pd.DataFrame({"x": pd.Series([cell], dtype=dtype)}))
        column = read_column(table, "x", reading)
        if reading.type == "number":
            return column.values[0]
        return column.levels[0] if column.codes[0] == 0 else None

    def check(cell):
        for reading in READINGS:
            alone = outcome(lambda: read_cell(cell, reading, "x"))  # noqa: B023
            for dtype in (object, None):
                assert alone == outcome(lambda: in_column(cell, reading, dtype))  # noqa: B023

    return check


def column(cells, reading=NUMBER, **options):
    return read_column(Table.from_frame(pd.DataFrame({"x": cells}), FileOptions(**options)), "x", reading)


@pytest.mark.parametrize("cell", CELLS, ids=repr)
def test_one_value_is_read_as_a_column_of_one_row(both_ways, cell):
    both_ways(cell)


@pytest.mark.slow
@given(st.text("0129.,-+ %$()eN", max_size=7))
def test_any_text_is_read_alike_alone_and_in_a_column(both_ways, text):
    both_ways(text)


def test_the_card_settles_two_readings_unless_another_value_speaks_against_it(values):
    assert values(column(["1,200"])) == [1200]
    assert values(column(["1,200"], Reading("number", decimal=","))) == [1.2]
    with pytest.raises(DataError, match=r"'1,200' could be 1200 or 1\.2, and another value"):
        column(["1,200", "0,5"])


@pytest.mark.parametrize("flag", [None, ".", ","])
def test_a_cell_with_one_reading_has_it_among_any_others(values, flag):
    assert values(column(["0,5", "0.25", "1.200,5", 1.125], decimal=flag)) == [0.5, 0.25, 1200.5, 1.125]


def test_options_override_the_cards_mark_and_add_to_its_missing_tokens(values):
    assert values(column(["1,200"], decimal=",")) == [1.2]
    card = Reading("number", ("999",))
    assert values(column([999, -1], card)) == [None, -1]
    assert values(column([999, -1], card, missing=[-1])) == [None, None]
    assert values(column(["a", "b", "c"], Reading("category", ("a",)), missing=["b"])) == [None, None, "c"]


@pytest.mark.parametrize("dtype", ["object", "float64", "Int64", "string", "category", "datetime64[ns]"])
@pytest.mark.parametrize("kind", ["number", "category"])
@pytest.mark.parametrize("rows", [0, 2])
def test_an_all_blank_column_of_any_type_is_blank(values, dtype, kind, rows):
    assert values(column(pd.Series([None] * rows, dtype=dtype), Reading(kind))) == [None] * rows


def test_text_where_the_card_has_numbers_names_the_row():
    with pytest.raises(DataError, match="data frame, row with index b, column 'x': 'ten' is not a number"):
        column(pd.Series(["1", "ten"], index=["a", "b"]))
    with pytest.raises(DataError, match="Column 'age': 'ten' is not a number"):
        read_cell("ten", NUMBER, "age")


def test_all_absent_columns_are_named_at_once(book):
    table = Table.from_frame(book)
    assert table.require(["AGE ", "city"]) == ["age", "city"]
    with pytest.raises(DataError, match="no columns 'job', 'term'"):
        table.require(["job", "age", "term"])


def test_the_index_of_a_frame_can_be_its_id(load, book, content):
    assert content(load(book.set_index("id"), id="id")) == content(load(book, id="id"))


def test_whole_ids_stay_whole_beside_a_blank():
    ids = Table.from_frame(pd.DataFrame({"a": [7.0, None], "b": pd.array([2**60 + 1, None])}))
    assert ids.ids("a").astype("string").tolist() == ["7", pd.NA]
    assert ids.ids("b").astype("string").tolist() == [str(2**60 + 1), pd.NA]


def test_a_date_in_another_format_is_refused_with_the_flag_that_reads_it():
    frame = pd.DataFrame({"opened": ["05/09/2014"]})
    with pytest.raises(DataError, match="name the format with --date-format"):
        read_column(Table.from_frame(frame), "opened", Reading("date"))
    table = Table.from_frame(frame, FileOptions(date_format="%d/%m/%Y"))
    assert read_column(table, "opened", Reading("date")).values.tolist() == [16_318]
