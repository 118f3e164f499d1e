import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.card.storage import to_json
from tests.books import EXAMPLES, book, fit, outcomes, run, settings

FRAME = book()
WHOLE = (FRAME.ratio * 100).round().astype(int)
FORMS = {"fraction": FRAME.ratio, "whole": WHOLE, "signed": WHOLE.astype(str) + "%"}


def written(form):
    return FRAME.assign(ratio=FORMS[form])


@pytest.mark.parametrize("use", [lambda card, rows: card.score(rows), scorecard.monitor, scorecard.recalibrate])
@pytest.mark.parametrize(
    ("built", "new", "cause"), [("signed", "whole", "Add the sign"), ("whole", "signed", "Remove")]
)
def test_a_percent_sign_that_came_or_went_is_refused(use, built, new, cause):
    with pytest.raises(scorecard.ScorecardError, match=f"column 'ratio'.*{cause}"):
        use(fit(written(built)).card, written(new))


@pytest.mark.parametrize(("built", "new"), [("signed", "fraction"), ("fraction", "signed")])
def test_fractions_and_percentages_are_one_scale(built, new):
    card = fit(written(built)).card
    assert card.score(written(new)).equals(card.score(written(built)))


def test_outliers_still_get_a_score():
    card = fit(written("signed")).card
    top = card.score(FRAME.assign(ratio=0.99), accept_drift=True).score
    assert card.score(FRAME.assign(ratio=1e9), accept_drift=True).score.equals(top)
    assert card.score(FRAME.head(3).assign(ratio=45)).score.equals(top.head(3))


def test_a_column_on_two_scales_builds_no_card():
    with pytest.raises(scorecard.ScorecardError, match=r"column 'ratio'.*has no percent sign"):
        fit(FRAME.assign(ratio=FORMS["signed"].where(FRAME.index % 2 == 0, WHOLE.astype(str))))
    coded = FRAME.assign(ratio=FORMS["signed"].where(FRAME.index % 9 > 0, "999"))
    assert fit(coded, {"special": [999]}).card.bins["ratio"].special == (999,)


@pytest.mark.parametrize(
    ("built", "new", "cause"), [("signed", "whole", "Add the sign"), ("whole", "signed", "Remove")]
)
def test_rejects_on_another_scale_are_refused(built, new, cause):
    with pytest.raises(scorecard.ScorecardError, match=f"column 'ratio'.*{cause}"):
        scorecard.fit(written(built), settings(), rejects=written(new).drop(columns="bad"))


def test_rejects_that_are_left_out_may_be_on_any_scale_or_hold_junk():
    accepts, rejects = written("signed").assign(old=0), written("signed").drop(columns="bad").assign(old=0)
    old = written("whole").drop(columns="bad").assign(old=1).astype({"ratio": str})
    old.loc[0, "ratio"] = "refused"
    config = settings({"exclude_rows": {"column": "old", "values": 1}})
    with_old = scorecard.fit(accepts, config, rejects=pd.concat([rejects, old], ignore_index=True))
    assert with_old.card == scorecard.fit(accepts, config, rejects=rejects).card


def without_extremes(card):
    """As format 1 first saved it."""
    return replace(card, inputs=tuple(replace(one, extremes=None) for one in card.inputs))


CARD = fit(FRAME).card
NEW = book(300, seed=1)
BROKEN = {
    "blank": {"income": np.nan},
    "half blank": {"income": NEW.income.where(NEW.index % 2 == 0)},
    "cents": {"income": NEW.income * 100},
    "thousands": {"income": NEW.income / 1000},
    "zeros": {"income": 0},
    "stuck": {"ratio": 0.97},
    "recoded": {"home": NEW.home.str[0]},
}


@pytest.mark.parametrize("card", [CARD, without_extremes(CARD)], ids=["new", "released"])
@pytest.mark.parametrize("fault", BROKEN)
def test_a_collapsed_column_is_refused_by_name_unless_the_drift_is_accepted(card, fault):
    rows = NEW.assign(**BROKEN[fault])
    with pytest.raises(scorecard.ScorecardError, match=f"column '{next(iter(BROKEN[fault]))}'.*--accept-drift"):
        card.score(rows)
    assert len(card.score(rows, accept_drift=True)) == len(rows)


@pytest.mark.parametrize(("built", "new"), [("signed", "whole"), ("whole", "signed")])
def test_a_sign_that_came_or_went_in_a_few_rows_of_many_is_refused(built, new):
    mixed = written(built).astype({"ratio": str})
    mixed.loc[:24, "ratio"] = FORMS[new][:25].astype(str)
    with pytest.raises(scorecard.ScorecardError, match="column 'ratio'"):
        fit(written(built)).card.score(mixed)


@pytest.mark.parametrize("card", [CARD, without_extremes(CARD)], ids=["new", "released"])
def test_ordinary_batches_of_any_size_pass(card):
    for seed in range(40):
        assert len(card.score(book(10 + 7 * seed, seed=100 + seed)))
    richer, renters, careful = NEW.assign(income=NEW.income * 1.5), NEW[NEW.home == "rent"], NEW[NEW.ratio < 0.15]
    for rows in (richer, renters, careful, NEW.assign(income=NEW.income.where(NEW.index % 7 > 0)), NEW.head(1)):
        assert len(card.score(rows)) == len(rows)


def test_the_tutorials_drifted_loans_and_its_young_applicants_pass():
    loans = pd.read_csv(EXAMPLES / "loan_book.csv.gz")
    data = {"target": "outcome", "bad": "default", "id": "application_id", "date": "applied_on", "special": [-9, 999]}
    card = scorecard.fit(loans, {"data": data, "samples": {"out_of_time": "2024-01-01"}}).card
    for one in (card, without_extremes(card)):
        for rows in (loans[loans.applied_on >= "2024"], loans[loans.age < 30], loans[loans.age < 23]):
            assert len(one.score(rows)) == len(rows)
    with pytest.raises(scorecard.ScorecardError, match="'enquiries_6m' is the code -9"):
        card.score(loans.assign(enquiries_6m=-9))


@pytest.mark.slow
def test_the_public_sets_pass_their_own_cards(shared):
    for name, config in json.loads((shared / "data/datasets.json").read_text()).items():
        if name in ("gmsc", "taiwan"):
            continue
        rows = pd.read_csv(shared / "data" / config["data"].pop("path"), low_memory=False)
        card = scorecard.fit(rows, config).card
        for part in (rows.head(len(rows) // 5), rows.sample(40, random_state=0)):
            assert len(card.score(part)) == len(without_extremes(card).score(part)), name


@pytest.mark.parametrize(
    ("income", "flags"), [(30_000, ""), (FRAME.income.max() * 1.5, ""), (3e6, "income"), (30, "income"), (-1, "income")]
)
def test_a_value_far_outside_development_is_flagged_in_every_call(income, flags):
    applicant = {"ratio": 0.5, "income": income, "home": "own"}
    assert CARD.score_one(applicant)["flags"] == CARD.score(pd.DataFrame([applicant]))["flags"][0] == flags


def test_no_development_row_and_no_special_code_is_out_of_range():
    coded = FRAME.assign(income=FRAME.income.where(FRAME.index % 9 > 0, 9e9), ratio=-FRAME.ratio)
    card = fit(coded, {"special": [9e9]}).card
    assert not card.score(coded)["flags"].any()
    assert card.score_one(coded.iloc[0].to_dict())["flags"] == ""
    assert card.score_one({"ratio": -0.5, "income": 8e9, "home": "own"})["flags"] == "income"


def test_the_card_holds_rounded_bounds_and_no_applicants_value():
    rng = np.random.default_rng(0)
    amount = rng.integers(1234, 987_654, 2000)
    card = fit(pd.DataFrame({"amount": amount, "bad": outcomes(amount / 3e5 - 3)})).card
    assert card.inputs[0].extremes.high == 2_000_000
    assert str(amount.max()) not in to_json(card) and f"{amount.min()}.0" not in to_json(card)


def test_the_command_writes_nothing_for_a_broken_feed_and_monitoring_raises_an_alarm(tmp_path):
    CARD.save(tmp_path / "card.json")
    broken = NEW.assign(income=None, home="?")
    broken.to_csv(tmp_path / "new.csv", index=False)
    command = ["score", tmp_path / "card.json", tmp_path / "new.csv", "-o", tmp_path / "scores.csv"]
    refused = run(*command)
    assert refused.returncode == 2 and "'income'" in refused.stderr and "'home'" in refused.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["card.json", "new.csv"]
    assert "Accepted: income is blank" in run(*command, "--accept-drift").stdout
    report = scorecard.monitor(CARD, broken)
    assert report.level == "shift"
    assert {f.characteristic for f in report.run.findings if f.topic == "broken_feed"} == {"income", "home"}


def test_a_few_wild_values_in_a_large_batch_are_flagged_and_not_refused():
    rows = FRAME.assign(income=FRAME.income.where(FRAME.index % 50 > 0, 1e9))
    assert (CARD.score(rows)["flags"] == "income").sum() == 60
