"""Cards on which the score tells a date difference exactly, for the targets that work out the calendar themselves."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache

import numpy as np
import pandas as pd

from scorecard.card.bins import Bins
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Characteristic, Row, Scorecard
from scorecard.data.typed.dates import with_blank_days
from scorecard.values.columns import Reading
from scorecard.values.expressions import Name, call

FORMATS = ["%m/%d/%y", "%d%b%Y", "%B %d, %Y", "%Y%m%d", "%Y%m", "%Y年%m月%d日", "%d.%m.%Y %H:%M", "excel"]
NO_DATES = [
    "abc",
    "2021-02-29",
    "2020-13-01",
    "2020-00-10",
    "2020-04-31",
    "2020-04-00",
    "2020-02",
    "@20200101",
    "2020q5",
    "9999-1-1",
    "0001-1-1",
]
NO_PLACEHOLDERS = ["30/12/9999", "01/01/1900 x"]
_FIRSTS = [date(1900, 3, 1), date(1970, 1, 1), date(2000, 3, 1), date(2020, 3, 1), date(2021, 5, 1), date(2100, 3, 1)]
_AROUND = (-31, -30, -2, -1, 0, 27, 28, 29, 30)


def written(day, form):
    return str((day - date(1899, 12, 30)).days) if form == "excel" else day.strftime(form)


def _last_digit(name, number, worth):
    """Its points are the number's remainder by 7, from -6 to 6, so that one day or month out changes the score."""
    rest = call("subtract", number, call("multiply", call("trunc", call("divide", number, 7)), 7))
    bins = Bins("number", tuple(map(float, range(-5, 7))), computed=True)
    return Characteristic(name, rest, bins, tuple(Row(worth * row) for row in range(len(bins))))


@cache
def calendar_card(rows=300):
    """Pairs of days around the ends of months, in both orders."""
    rng, dates = np.random.default_rng(0), (Name("from"), Name("to"))
    parts = (_last_digit("days", call("days", *dates), 1), _last_digit("months", call("months", *dates), 20))
    card = Scorecard("calendar", tuple(Input(one.name, Reading("date")) for one in dates), parts, 0, 999)
    pool = [(first + timedelta(days)).isoformat() for first in _FIRSTS for days in _AROUND]
    pool += [None, "N/A", " 2020-3-1 ", "2020-02-29T23:59:59Z", "2020Q2", "2019-q4", "9999-12-31", "1900-01-01"]
    pool += ["0001-01-01", "0999-12-31"]
    return card, pd.DataFrame({one.name: rng.choice(np.array(pool, object), rows) for one in dates})


@cache
def placeholder_card():
    """Days that mean blank, with and without a time of day, and in spellings that do not."""
    card, blanks = calendar_card()[0], ["31/12/9999", "9999-12-31", "01/01/1900", "1900-01-01", "00/00/0000"]
    zero = "0000-00-00 00:00:00"
    reading = with_blank_days(Reading("date", (*blanks[::2], zero), date_format="%d/%m/%Y"))
    texts = ["31/12/9999 00:00", "9999-12-31T23:59:59", "1/1/1900 0:00", "0001-01-01", "02/01/1900 00:00", *blanks]
    texts += ["00/00/0000 00:00:00", "1/01/1900", "1900Q1", zero]
    rows = pd.DataFrame({"from": texts, "to": "05/03/2020"})
    return replace(card, inputs=tuple(Input(name, reading) for name in rows)), rows


@cache
def formats_card(rows=40):
    """One input in each format, and the days from it to the next."""
    rng, names = np.random.default_rng(0), [f"d{n}" for n in range(len(FORMATS))]
    readings = (Reading("date", date_format=form, first_year=1934) for form in FORMATS)
    inputs = tuple(map(Input, names, readings))
    gaps = (call("days", Name(one), Name(other)) for one, other in zip(names[::2], names[1::2], strict=True))
    parts = tuple(_last_digit(f"gap {n}", gap, 1 + 3 * n) for n, gap in enumerate(gaps))

    def texts(form):
        days = (date(1970, 1, 1) + timedelta(int(n)) for n in rng.integers(30_000, size=rows))
        return [written(day, form if row % 8 else "%Y-%m-%d") for row, day in enumerate(days)]

    return Scorecard("formats", inputs, parts, 0, 999), pd.DataFrame(dict(zip(names, map(texts, FORMATS), strict=True)))
