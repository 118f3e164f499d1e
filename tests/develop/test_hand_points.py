import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import scorecard
from scorecard.errors import ConfigError
from tests.books import book, fit, outcomes, rows_of, settings, topics

BOOK = book()
CUTS = {"cuts": [0.3, 0.6]}
SEGMENTS = {"low": {"where": "income < 22000"}, "high": {}}


@pytest.fixture(scope="module")
def bench():
    return scorecard.Workbench(settings(characteristics={"ratio": CUTS}), BOOK)


def with_points(bench, points, **sections):
    return bench.fit(characteristics={"ratio": {"points": points}}, **sections)


@pytest.mark.parametrize(
    "sections", [{}, {"model": {"method": "bins"}}, {"scaling": {"method": "stretch"}}, {"segments": SEGMENTS}]
)
def test_scores_and_gini_follow_points_by_hand_and_no_other_row_moves(bench, sections):
    before, after = bench.fit(**sections), with_points(bench, {0.4: 150}, **sections)
    own = (after.points.characteristic == "ratio") & (after.points.lower == 0.3)
    assert set(after.points.points[own]) == {150}
    assert after.points.fitted_points.fillna(after.points.points).tolist() == before.points.points.tolist()
    assert (after.points.fitted_points.notna() == own).all()
    scores = after.card.score(BOOK).score
    assert ((scores != before.card.score(BOOK).score) <= BOOK.ratio.between(0.3, 0.6, "left")).all()
    assert after.gini["development"] == pytest.approx(2 * roc_auc_score(1 - BOOK.bad, scores) - 1)


def test_points_by_hand_are_an_override_with_a_reason_a_cost_and_findings(bench):
    result = bench.build(characteristics={"ratio": {"points": {0.9: 300}, "reason": "Policy"}})
    (row,) = result.table("overrides").itertuples()
    automatic = bench.fit(characteristics={"ratio": None}).gini["development"]
    assert row.reason == "Policy"
    assert row.gini_cost_development == pytest.approx(automatic - result.performance.gini[0])
    assert {"points_order", "points_calibration"} <= set(topics(result))
    assert bench.fit(result.config).findings == list(result.findings)


def test_a_small_change_of_points_is_no_finding(bench):
    nudged = with_points(bench, {0.4: int(rows_of(bench.fit(), "ratio").points[1]) + 1})
    assert not {"points_order", "points_calibration"} & set(topics(nudged))


def test_joined_rows_share_points_by_hand(bench):
    edited = bench.fit(characteristics={"ratio": {"join": {"missing": 0.1}, "points": {0: 222}}})
    assert rows_of(edited, "ratio").points.iloc[[0, -1]].tolist() == [222, 222]


@pytest.mark.parametrize(("points", "message"), [({"many": 1}, "'many' is in no bin"), ({0: 1, 0.1: 2}, "both 1")])
def test_points_that_name_no_bin_or_one_twice_are_refused(bench, points, message):
    with pytest.raises(ConfigError, match=message):
        with_points(bench, points)


def test_a_cell_is_named_by_a_value_of_each_side(bench):
    edited = bench.fit(
        crosses={"both": ["ratio", "home"]},
        selection={"fixed": ["both"]},
        characteristics={"both": {"points": {"0.9 & rent": 444}}},
    )
    assert edited.card.score_one({"ratio": 0.9, "home": "rent"})["score"] == 444


def test_points_by_hand_cannot_break_the_age_rule():
    age = np.random.default_rng(1).integers(18, 80, 2000)
    frame = pd.DataFrame({"age": age, "bad": outcomes(-age / 25)})
    own = {"cuts": [40, 62], "points": {70: 400}}
    assert "age_rule" in topics(fit(frame, characteristics={"age": own}))
    with pytest.raises(ConfigError, match="age_rule: true forbids"):
        fit(frame, characteristics={"age": own | {"age_rule": True}})


def test_points_by_hand_leave_the_inference_of_rejects_alone():
    held = scorecard.Workbench(
        settings(characteristics={"ratio": CUTS}), BOOK, rejects=book(500, 1).drop(columns="bad")
    )
    after = with_points(held, {0.4: 150}).points
    assert after.fitted_points.fillna(after.points).tolist() == held.fit().points.points.tolist()
    assert 150 in after.points.tolist()


def test_columns_put_on_or_taken_off_the_card_are_overrides_with_their_reasons():
    frame = BOOK.assign(noise=np.arange(len(BOOK)) % 7, spare=np.arange(len(BOOK)) % 5)
    reasons = {"home": {"reason": "Hard to verify"}, "noise": {"reason": "Policy"}, "spare": {"reason": "Retired"}}
    held = scorecard.Workbench(settings({"exclude": "spare"}, characteristics=reasons), frame)
    result = held.build(selection={"fixed": ["ratio", "income", "noise"]})
    table = result.table("overrides").set_index("characteristic")
    assert table.reason.to_dict() == {name: own["reason"] for name, own in reasons.items()}
    assert table.override["home"] == "taken off the card"
    assert table.override["noise"].startswith("put on the card")
    restored = held.fit(selection={"fixed": ["ratio", "income", "noise", "home"]}).gini["development"]
    assert table.gini_cost_development["home"] == pytest.approx(restored - result.performance.gini[0])


def test_fine_classes_add_up_to_the_bins(bench):
    refit = bench.fit()
    fine, bins = refit.fine_classes("Income"), refit.bins("income")
    assert len(fine) > len(bins)
    assert fine.bads.sum() == bins.bads.sum() == BOOK.bad.sum()


@pytest.mark.slow
def test_report_and_bins_file_carry_points_by_hand_and_bins_by_period(tmp_path):
    frame = BOOK.assign(day=pd.Timestamp("2022-01-01") + pd.to_timedelta(np.arange(len(BOOK)) % 700, "D"))
    own = {"ratio": CUTS | {"points": {0.4: 150}}}
    result = fit(frame, {"date": "day"}, characteristics=own, document={"held_back_seen": True})
    result.save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("set by hand; fitted", "Held-back figures were seen", "Reversed"))
    assert fit(frame, {"date": "day"}, bins=tmp_path / "bins.yaml").card.hash == result.card.hash
    table = result.table("bins_by_period").query("characteristic == 'ratio' and period == '2022 Q2'")
    rows = frame[frame.day.between("2022-04-01", "2022-06-30")]
    assert table.bads.tolist()[:3] == rows.groupby(np.digitize(rows.ratio, CUTS["cuts"])).bad.sum().tolist()
