from datetime import date

import numpy as np
import pandas as pd
import pytest

from scorecard.config.data import FileOptions
from scorecard.data.typed.dates import decide_date_format, read_days
from scorecard.errors import DataError
from scorecard.io.table import Table

DAYS = pd.DatetimeIndex(["2011-12-31", "2011-03-04", "2012-01-15"])


def read(cells, **options):
    table = Table.from_frame(pd.DataFrame({"d": cells}), FileOptions(**options))
    return read_days(table, "d", decide_date_format(table, "d")).tolist()


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d/%m/%y",
        "%Y%m%d",
        "%d%b%Y:23:10:00",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT23:10:00+01:00",
        "%m/%d/%Y 9:05 PM",
        "%Y年%m月%d日",
    ],
)
def test_days_are_the_same_however_they_are_written(form):
    assert read(DAYS.strftime(form)) == list(DAYS.date)


@pytest.mark.parametrize("form", ["%b-%Y", "%Y%m", "%Y-%m", "%m/%Y", "%b-%y", "%B %Y"])
def test_a_month_is_its_first_day(form):
    assert read(DAYS.strftime(form)) == [day.replace(day=1) for day in DAYS.date]


@pytest.mark.parametrize(
    "cells",
    [
        DAYS,
        DAYS.date,
        (DAYS + pd.Timedelta(hours=23)).tz_localize("America/New_York"),
        DAYS.to_period("D"),
        [40908, 40606.75, 40923],
        [20111231.0, 20110304.0, 20120115.0],
        [date(2011, 12, 31), "04.03.2011", "15.1.2012"],
    ],
)
def test_stored_dates_and_excel_day_numbers_are_the_same_days(cells):
    assert read(cells) == list(DAYS.date)


def test_a_quarter_is_its_first_day_and_a_token_is_blank():
    assert read(["2011Q4", "NA", None]) == [date(2011, 10, 1), None, None]


@pytest.mark.parametrize("cells", [["03/04/2011", "05/06/2011"], ["11/12/31", "11/12/01", "12/01/15"]])
def test_an_order_that_the_column_cannot_settle_is_an_error(cells):
    with pytest.raises(DataError, match=r"could be .* or .*data\.date_format"):
        read(cells)


def test_the_config_settles_the_order():
    assert read(["03/04/2011 10:30"], date_format="%m/%d/%Y") == [date(2011, 3, 4)]
    assert read(["03/04/2011 10:30"], date_format="%d/%m/%Y %H:%M") == [date(2011, 4, 3)]


@pytest.mark.parametrize("junk", ["soon", "31.02.2011"])
def test_a_value_that_is_no_date_is_named(junk):
    with pytest.raises(DataError, match=rf"index 1, column 'd': '{junk}' is not a date"):
        read(["31.12.2011", junk, "30.12.2011"])


def test_small_numbers_are_not_taken_for_dates():
    with pytest.raises(DataError, match="not a date"):
        read(np.arange(5))
