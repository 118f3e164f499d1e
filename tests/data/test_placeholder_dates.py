"""Days such as 1900-01-01, which a system writes where it has none."""

import numpy as np
import pandas as pd
import pytest

from scorecard.errors import DriftError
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
