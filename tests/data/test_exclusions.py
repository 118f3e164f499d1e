import numpy as np
import pandas as pd
import pytest

import scorecard
from tests.books import book, fit, topics


@pytest.fixture(scope="module")
def frame():
    days = pd.Timestamp("2010-01-01") + pd.to_timedelta(np.arange(3000) % 730, unit="D")
    return book().assign(day=days.strftime("%d.%m.%Y"), iso=days, fraud=np.resize([0, 0, 0, 1, None], 3000))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "query"),
    [
        ({"column": "HOME", "values": ["Free", "rent "]}, "home != 'own'"),
        ({"column": "fraud", "values": "yes"}, "fraud == 1"),
        ({"column": "fraud", "values": [1, ""]}, "fraud != 0"),
        ({"column": "ratio", "from": 0.2, "to": "35%"}, "0.2 <= ratio <= 0.35"),
        ({"column": "income", "to": 15_000}, "income <= 15000"),
        ({"column": "day", "to": "2010-03-15"}, "iso <= '2010-03-15'"),
        ({"column": "day", "to": "2010-03"}, "iso <= '2010-03-31'"),
        ({"column": "day", "from": 2011}, "iso >= '2011-01-01'"),
        ({"column": "day", "values": ["Feb-2010"]}, "'2010-02-01' <= iso <= '2010-02-28'"),
        ({"column": "iso", "from": "2011-06-01"}, "iso >= '2011-06-01'"),
    ],
)
def test_a_rule_gives_the_card_of_the_rows_that_remain(frame, rule, query):
    data, samples = {"date": "day", "include": ["ratio", "income"]}, {"test": 0, "out_of_time": 0}
    result = fit(frame, {**data, "exclude_rows": [{**rule, "reason": "Policy"}]}, samples=samples)
    gone = frame.query(query)
    (step,) = result.data.left_out
    assert (step.rows, step.bads) == (len(gone), gone.bad.sum())
    assert step.reason.startswith("Policy")
    assert result.card.characteristics == fit(frame.drop(gone.index), data, samples=samples).card.characteristics


def test_excluded_rows_may_hold_any_outcome_or_junk():
    frame = book().astype({"income": object, "bad": object})
    frame.loc[frame.home == "free", ["income", "bad"]] = ["refused", "too young"]
    result = fit(frame, {"exclude_rows": {"column": "home", "values": "free"}})
    assert result.performance.rows.item() == (frame.home != "free").sum()


def test_a_row_is_counted_under_the_first_rule_that_takes_it(frame):
    rules = [{"column": "home", "values": "free"}, {"column": "ratio", "from": 0.9}]
    steps = fit(frame, {"exclude_rows": rules}).data.left_out
    assert steps[1].rows == len(frame.query("ratio >= 0.9 and home != 'free'"))


def test_a_rule_that_matches_no_row_is_listed(frame):
    assert "idle_exclusion" in topics(fit(frame, {"exclude_rows": [{"column": "home", "values": "rnet"}]}))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"column": "hmoe", "values": "x"}, "Did you mean 'home'"),
        ({"column": "ratio"}, "needs either values, or from and to"),
        ({"column": "ratio", "from": 5, "to": 1}, "lies after its to"),
        ({"column": "day", "from": "last year"}, "neither a number nor a date"),
        ({"column": "ratio", "from": 0}, "leaves out every row"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_an_error(frame, rule, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause):
        fit(frame, {"exclude_rows": [rule]})


@pytest.mark.parametrize("column", ["day", "iso"])
def test_a_year_is_a_date_in_any_column_of_dates(frame, column):
    result = fit(frame, {"exclude_rows": [{"column": column, "from": 2011}]})
    assert result.performance.rows[0] == (frame.iso < "2011").sum()
