"""Days such as 1900-01-01, which a system writes where it has none."""

import numpy as np
import pandas as pd
import pytest

from scorecard.data.typed.dates import read_dates, with_blank_days
from scorecard.errors import DataError, DriftError
from scorecard.io.table import Table
from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading
from tests.books import book, fit, topics

DERIVE = {"age_of_file": "days_between(opened, applied)"}


def dated(placeholder, form="%Y-%m-%d"):
    frame, rng = book(1500), np.random.default_rng(0)
    opened = pd.Timestamp("2022-01-01") - pd.to_timedelta(rng.gamma(2, 800 - 400 * frame.bad).astype(int), unit="D")
    opened = pd.Series(opened.strftime(form))
    return frame.assign(applied="2022-01-01", opened=opened.mask(frame.index % 10 == 0, placeholder or opened))


@pytest.mark.parametrize("day", ["1900-01-01", "1899-12-30", "9999-12-31", "1970-01-01"])
def test_a_placeholder_is_a_finding_until_it_is_listed_as_missing(day):
    (finding,) = [one for one in fit(dated(day), derive=DERIVE).findings if one.topic == "placeholder_date"]
    assert f"opened holds '{day}'" in finding.message
    assert "placeholder_date" not in topics(fit(dated(day), {"missing": [day]}, derive=DERIVE))


@pytest.mark.parametrize(
    ("listed", "written", "iso"),
    [
        ("01/01/1900", "01/01/1900", "1900-01-01"),
        ("1900-01-01", "1/1/1900", "1900-01-01"),
        ("31/12/9999", "31/12/9999", "9999-12-31"),
    ],
)
def test_a_day_that_is_listed_as_missing_is_blank_in_each_spelling(listed, written, iso):
    frame = dated(written, "%d/%m/%Y")
    card = fit(frame, {"missing": [listed]}, derive=DERIVE).card
    as_blanks = card.score(frame.assign(opened=frame.opened.replace(written, None)))
    for one in (frame, dated(iso)):
        assert card.score(one).score.tolist() == as_blanks.score.tolist()
        assert card.score_one(one.iloc[0].to_dict())["score"] == as_blanks.score[0]


@pytest.mark.parametrize("day", ["1900-01-01", "9999-12-31"])
def test_a_feed_that_starts_to_send_placeholders_is_refused(day):
    result = fit(dated(None), derive=DERIVE)
    assert "placeholder_date" not in topics(result)
    with pytest.raises(DriftError, match=f"'opened' is a placeholder such as {day} in 150 of 1,500"):
        result.card.score(dated(day))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%Y %H:%M", "%Y-%m-%d %H:%M:%S", "%d%b%Y:%H:%M:%S"])
@pytest.mark.parametrize(
    "listed", ["01.01.1900", "01.01.1900 00:00", "1900-01-01", "1900-01-01 00:00:00", "31.12.9999"]
)
def test_a_batch_reads_a_listed_day_as_one_applicant_does(form, listed):
    def outcome(read, text):
        try:
            return str(read(text))
        except DataError:
            return "refused"

    def in_a_batch(text):
        return float(read_dates(Table.from_frame(pd.DataFrame({"day": [text]})), "day", reading).values[0])

    reading = with_blank_days(Reading("date", (listed,), date_format=form))
    days = ["01.01.1900", "1.1.1900", "1900-01-01", "01JAN1900", "31.12.9999", "9999-12-31", "02.01.1900"]
    for text in (day + time for day in days for time in ("", " 00:00", " 00:00:00", "T12:30:00", ":00:00:00")):
        assert outcome(in_a_batch, text) == outcome(lambda one: read_cell(one, reading, "day"), text), text


def test_a_zero_date_that_is_listed_with_its_time_is_blank():
    zero = "0000-00-00 00:00:00"
    frame = dated(zero, "%Y-%m-%d 09:30:00")
    card = fit(frame, {"missing": [zero]}, derive=DERIVE).card
    assert card.bins == fit(frame.replace(zero, None), derive=DERIVE).card.bins
    assert card.score(frame).score.tolist() == [card.score_one(row)["score"] for row in frame.to_dict("records")]
    left_out = fit(frame, {"missing": [zero], "date": "opened"}).data.left_out
    assert [step.rows for step in left_out] == [(frame.opened == zero).sum()]
