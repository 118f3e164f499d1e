import numpy as np
import pandas as pd
import pytest

import scorecard
from tests.books import book, fit, outcomes, rows_of


@pytest.fixture(scope="module")
def result():
    return fit(book())


def test_a_new_blank_or_level_gets_the_printed_points_and_a_flag(result):
    applicants = pd.DataFrame({"ratio": [0.5, None, None], "income": 2e4, "home": ["own", "own", "tent"]})
    scored = result.card.score(applicants, points=True)
    assert [set(flags.split(";")) for flags in scored["flags"]] == [{""}, {"ratio"}, {"ratio", "home"}]
    assert scored.points_ratio[1] == rows_of(result, "ratio").set_index("kind").points["missing"]
    assert scored.points_home[2] == rows_of(result, "home").set_index("kind").points["other"]


def test_an_applicant_scores_the_same_alone_as_in_a_batch(result):
    frame = book(20, seed=1).drop(columns="bad")
    frame.loc[3] = np.nan
    rearranged = frame[frame.columns[::-1]].assign(extra="x").rename(columns=str.upper)
    alone = [result.card.score(rearranged.iloc[[row]]).score.item() for row in range(20)]
    assert alone == result.card.score(frame).score.tolist()
    assert result.card.score(pd.DataFrame([dict.fromkeys(frame)])).score.item() == alone[3]


def test_absent_columns_are_all_named(result):
    with pytest.raises(scorecard.ScorecardError, match=r"(?s)(?=.*ratio)(?=.*home)"):
        result.card.score(book()[["income"]])


def test_scores_are_on_the_callers_index_and_the_frame_is_untouched():
    frame = book().set_axis([f"r{n // 2}" for n in range(3000)])
    before = frame.copy(deep=True)
    assert fit(frame).card.score(frame).index.equals(frame.index)
    pd.testing.assert_frame_equal(frame, before)


def test_no_applicants_give_no_scores(result):
    assert result.card.score(book().head(0)).columns[:4].tolist() == ["row", "score", "pd", "flags"]


def test_a_kept_wrong_sign_does_not_reward_a_blank():
    strong, noise = np.random.default_rng(0).normal(size=(2, 8000))
    frame = pd.DataFrame({"strong": strong, "weak": strong + noise, "bad": outcomes(strong - 0.4 * noise - 1.5)})
    result = fit(frame, characteristics={"weak": {"keep": True}})
    points = rows_of(result, "weak").points
    assert result.model.wald["weak"].estimate < 0
    assert points.iloc[-1] == points.min() < points.max()


def test_one_and_zero_take_the_rows_of_true_and_false():
    frame = book().assign(home=book().home == "rent")
    card = fit(frame).card
    assert card.score(frame.astype({"home": int}), points=True).equals(card.score(frame, points=True))
    assert card.score(frame, points=True).points_home.nunique() == 2


@pytest.mark.parametrize("unit", ["s", "ns", object])
def test_a_duration_is_a_number_of_days(result, unit):
    days = pd.to_timedelta(book().income / 1000, unit="D").dt.round("s")
    frame = book().assign(income=days.astype(unit if unit is object else f"timedelta64[{unit}]"))
    card = fit(frame).card
    assert card.bins["income"].cuts == pytest.approx([cut / 1000 for cut in result.card.bins["income"].cuts])
    assert card.score_one(frame.iloc[0].to_dict())["score"] == card.score(frame).score[0]
