import numpy as np
import pandas as pd
import pytest

import scorecard
from tests.books import book, fit

FRAME = book(6000)
FRAUD = FRAME.index % 5 == 0
FRAME = FRAME.assign(
    fraud=np.where(FRAUD, "yes", "no"),
    bad=np.where(FRAUD, FRAME.ratio < 0.3, FRAME.bad).astype(int),
    opened=pd.date_range("2020-01-01", periods=len(FRAME), freq="6h").strftime("%Y-%m-%d"),
    vintage=2020 + FRAME.index % 4,
    clerk=np.where(FRAME.index == 7, "Ana", "other"),
)
RULES = [
    {"column": "FRAUD", "values": "yes", "reason": "Confirmed fraud"},
    {"column": "income", "to": 8000},
]
OTHERS = ["fraud", "opened", "vintage", "clerk"]
CARD = fit(FRAME, {"exclude_rows": RULES, "exclude": OTHERS}).card


def test_a_card_keeps_only_the_rules_that_describe_its_population_and_may_be_printed():
    more = [
        {"column": "opened", "to": "2020-02"},
        {"column": "opened", "from": 2024},
        {"column": "vintage", "values": 2023},
        {"column": "clerk", "values": "Ana"},
        {"column": "bad", "values": ""},
    ]
    card = fit(FRAME, {"exclude_rows": [*RULES, *more], "exclude": OTHERS}).card
    assert [rule.column for rule in card.exclusions] == ["fraud", "income"]


def test_scoring_flags_a_row_that_the_rules_would_have_left_out(tmp_path):
    CARD.save(tmp_path / "card.json")
    card, rows = scorecard.load(tmp_path / "card.json"), FRAME.head(400)
    expected = np.where(rows.fraud == "yes", "fraud", np.where(rows.income <= 8000, "income", ""))
    assert card.score(rows)["flags"].tolist() == expected.tolist()
    assert [card.score_one(row)["flags"] for row in rows.to_dict("records")] == expected.tolist()
    assert card.score(rows.drop(columns="fraud")).score.equals(card.score(rows).score)


def test_monitoring_the_build_file_finds_the_cards_own_auc_and_counts_who_was_left_out():
    run = scorecard.monitor(CARD, FRAME).run
    assert run.known.discrimination.auc == pytest.approx(CARD.baseline.auc)
    assert list(run.data.outside.values()) == [FRAUD.sum(), ((FRAME.income <= 8000) & ~FRAUD).sum()]
    assert run.level == "stable"


def test_recalibrating_on_the_build_file_changes_nothing():
    result = scorecard.recalibrate(CARD, FRAME)
    assert (result.intercept, result.slope) == pytest.approx((0, 1), abs=0.03)
    assert any("1,200 rows" in note for note in result.notes)


def test_rows_that_are_all_outside_the_population_are_refused_with_the_rule():
    with pytest.raises(scorecard.ScorecardError, match="Confirmed fraud"):
        scorecard.monitor(CARD, FRAME[FRAUD])
