import numpy as np
import pandas as pd
import pytest
import yaml

import scorecard
from tests.books import book, fit, reason, settings, status, topics


@pytest.fixture(scope="module")
def files():
    frame = book(9000)
    refused = frame.ratio + np.random.default_rng(0).normal(0, 0.25, 9000) > 0.75
    return frame[~refused], frame[refused].drop(columns="bad")


def with_rejects(files, rule, **sections):
    return scorecard.fit(files[0], settings(rejects=rule, **sections), rejects=files[1])


def test_fuzzy_on_fixed_bins_without_a_factor_returns_about_the_accepts_card(files):
    bins = {
        "ratio": {"cuts": [0.3, 0.6]},
        "income": {"cuts": [15e3, 30e3]},
        "home": {"groups": ["own", "rent", "free"]},
    }
    result = with_rejects(files, {"method": "fuzzy"}, characteristics=bins)
    before = result.inference.before
    assert (result.card.score(files[1]).score - before.score(files[1]).score).abs().max() <= 4


@pytest.mark.parametrize("method", ["fuzzy", "parcelling", "hard_cutoff"])
def test_rejects_enter_the_counts_but_no_performance_or_significance_figure(files, method):
    accepts, rejects = files
    result = with_rejects(files, {"method": method, "factor": 2})
    inference, ratio = result.inference, result.points.query("characteristic == 'ratio'")
    assert ratio.rows.sum() == ratio["count"].sum().round(6) == 9000
    assert ratio.bads.sum() == pytest.approx(accepts.bad.sum() + inference.inferred_bad_rate * len(rejects))
    assert inference.inferred_bad_rate == pytest.approx(2 * inference.mean_pd, rel=0.1)
    assert result.card.score(rejects).pd.mean() > 1.3 * inference.mean_pd
    assert result.performance.rows.item() == result.model.statistics.rows == len(accepts)
    assert scorecard.monitor(result.card, accepts).tables["stability"].psi.max() < 1e-9


def test_a_hard_cutoff_makes_the_rejects_below_it_bad(files):
    inference = with_rejects(files, {"method": "hard_cutoff", "cutoff": 520}).inference
    assert inference.inferred_bad_rate == pytest.approx((inference.before.score(files[1]).score < 520).mean())


def test_the_true_reject_rate_sets_the_weight_of_a_reject(files):
    inference = with_rejects(files, {"reject_rate": 0.6}).inference
    assert inference.reject_weight == pytest.approx(0.6 / 0.4 * len(files[0]) / len(files[1]))


@pytest.mark.parametrize("lack", [lambda rows: rows.drop(columns="income"), lambda rows: rows.assign(income=np.nan)])
def test_a_column_that_rejects_never_have_cannot_be_used(files, lack):
    result = with_rejects((files[0], lack(files[1])), {})
    assert (status(fit(files[0]))["income"], status(result)["income"]) == ("selected", "excluded")
    assert "Rejects lack it" in reason(result, "income")
    assert "rejects_lack_it" in topics(result)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fuzzy", "parcelling", "hard_cutoff"])
def test_the_car_loan_files_build_with_both_cards_in_the_report(shared, tmp_path, method):
    data = {
        "path": str(shared / "data/auto_accepts.csv"),
        "target": "bad",
        "bad": 1,
        "id": "app_id",
        "weight": "weight",
    }
    config = {"data": data, "rejects": {"path": str(shared / "data/auto_rejects.csv"), "method": method}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    result = scorecard.build(tmp_path / "config.yaml", tmp_path / "out")
    assert status(result)["loan_term"] == status(result)["loan_amt"] == "excluded"
    assert result.tables["reject_performance"].gini.min() > 0.45
    assert "loan_amt cannot be used" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_unedited_bins_file_gives_the_same_card(files, tmp_path):
    first = with_rejects(files, {"method": "parcelling"})
    first.save(tmp_path)
    again = with_rejects(files, {"method": "parcelling"}, bins=tmp_path / "bins.yaml")
    assert (again.card.hash, again.overrides) == (first.card.hash, [])


def test_neither_the_order_of_the_rejects_nor_the_unit_of_the_weights_changes_the_card(files):
    accepts, rejects = files[0].assign(w=lambda rows: 4 - 3 * rows.bad), files[1]
    one, other = (
        with_rejects(pair, {"method": "parcelling"}, data={"weight": "w"})
        for pair in ((accepts, rejects), (accepts.assign(w=accepts.w / 1000), rejects[::-1]))
    )
    assert one.points.points.tolist() == other.points.points.tolist()
    assert one.inference.reject_rate == pytest.approx(len(rejects) / (len(rejects) + accepts.w.sum()))


def test_rejects_are_not_corrected_for_a_population_twice(files):
    with pytest.raises(scorecard.ScorecardError, match="do not go together"):
        with_rejects(files, {}, model={"population_bad_rate": 0.03})


def test_accepts_and_rejects_may_be_sheets_of_one_workbook(files, tmp_path):
    accepts, rejects = (frame.head(1000) for frame in files)
    with pd.ExcelWriter(tmp_path / "both.xlsx") as workbook:
        accepts.to_excel(workbook, sheet_name="Accepts", index=False)
        rejects.to_excel(workbook, sheet_name="Rejects", index=False)
    data, own = {"path": tmp_path / "both.xlsx", "sheet": "Accepts"}, {"path": tmp_path / "both.xlsx"}
    with pytest.raises(scorecard.ScorecardError, match=r"the accepts would be the rejects.*rejects\.sheet"):
        fit(None, data, rejects=own)
    found = fit(None, data, rejects=own | {"sheet": "Rejects"})
    assert found.card.characteristics == with_rejects((accepts, rejects), {}).card.characteristics


def test_rejects_need_no_weights_but_some_must_remain(files):
    accepts, config = files[0].assign(w=1.0, old=0), settings({"weight": "w"})
    blank, absent = (scorecard.fit(accepts, config, rejects=frame) for frame in (files[1].assign(w=None), files[1]))
    assert blank.card == absent.card
    with pytest.raises(scorecard.ScorecardError, match=r"left after data\.exclude_rows"):
        scorecard.fit(
            accepts, settings({"exclude_rows": {"column": "old", "values": 1}}), rejects=files[1].assign(old=1)
        )
