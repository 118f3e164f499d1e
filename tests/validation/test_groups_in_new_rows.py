from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import scorecard
from scorecard.counts.table import Counts
from scorecard.validation.fairness.ratio import impact_ratio
from scorecard.validation.fairness.watch import Watched, _judged
from tests.books import book, fit, run


def people(rows, seed, link=0.2):
    """The larger `link`, the more women have a high ratio, and so a low score."""
    frame = book(rows, seed)
    female = np.random.default_rng([seed, 5]).random(rows) < 0.5 + link * (frame.ratio - 0.5)
    return frame.assign(sex=np.where(female, "female", "male"))


@pytest.fixture(scope="module")
def card():
    return fit(people(4000, 0), fairness={"groups": {"sex": {"reference": "male"}}}).card


def topics(report):
    return {finding.topic: finding.severity for finding in report.findings}


def test_monitoring_counts_approvals_on_all_rows_and_bad_rates_on_those_with_an_outcome(card):
    new = people(3000, 1).assign(bad=lambda rows: rows.bad.where(rows.index < 1000))
    report = scorecard.monitor(card, new)
    rates = (card.score(new).score >= card.fairness.cutoff).groupby(new.sex).mean()
    female = report.tables["fairness"].set_index("group").loc["female"]
    assert female.air == pytest.approx(rates["female"] / rates["male"])
    assert female.bad_rate == pytest.approx(new.bad[new.sex == "female"].mean())
    assert (female.verdict, report.level) == ("stable", "stable")


def test_a_fall_in_a_ratio_is_an_alarm_though_no_score_has_moved(card, tmp_path):
    report = scorecard.monitor(card, people(3000, 1, link=1).drop(columns="bad"))
    assert (topics(report), report.level) == ({"air_fall": "high"}, "shift")
    assert "Who is approved" in report.save(tmp_path)[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(("change", "severity"), [({"sex": "m"}, "medium"), ({}, "low")])
def test_groups_that_cannot_be_checked_are_reported(card, change, severity):
    assert topics(scorecard.monitor(card, book(1000, 1).assign(**change)))["groups_unchecked"] == severity


def test_both_sides_approve_the_same_share_whatever_their_ties_and_direction(card):
    new = people(3000, 2).assign(risk=lambda rows: rows.ratio.round(1), weight=np.arange(3000) % 3 + 1.0)
    table = scorecard.compare("risk", card, new, approval_rate=0.7, weight="weight").tables["fairness"]
    for side, scores in (("A", -new.risk), ("B", card.score(new).score)):
        above = new.weight.groupby(scores).sum()[::-1].cumsum()
        part = ((0.7 * new.weight.sum() - above.shift(fill_value=0)) / new.weight.groupby(scores).sum()).clip(0, 1)
        rates = (scores.map(part) * new.weight).groupby(new.sex).sum() / new.weight.groupby(new.sex).sum()
        found, women = table[table.side == side].set_index("group"), new.sex == "female"
        assert found.approval_rate.to_dict() == pytest.approx(rates.to_dict())
        auc = roc_auc_score(1 - new.bad[women], scores[women], sample_weight=new.weight[women])
        assert found.auc["female"] == pytest.approx(auc)


def test_a_groups_auc_and_its_interval_do_not_depend_on_the_approval_rate(card):
    new = people(1000, 2).assign(grade=lambda rows: rows.ratio // 0.4)
    alone = scorecard.compare("grade", card, new[new.sex == "female"]).tables["performance"].iloc[0]
    for rate in (0.2, 0.6):
        table = scorecard.compare("grade", card, new, approval_rate=rate).tables["fairness"]
        found = table.set_index(["side", "group"]).loc["A", "female"]
        assert [found.auc, found.auc_low, found.auc_high] == pytest.approx([alone.auc, alone.auc_low, alone.auc_high])


def test_no_ratio_is_quoted_where_the_reference_is_too_small_to_print(card):
    new = people(500, 2).assign(sex=["male"] * 5 + ["female"] * 495)
    assert not any("impact ratio" in line for line in scorecard.compare("ratio", card, new).conclusions)


@pytest.mark.slow
def test_the_interval_of_a_change_in_ratio_covers_the_truth():
    covered = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        sex = random.random(1000) < 0.3
        a, b = random.normal(-0.5 * sex) + random.normal(0, 0.5, (2, 1000))
        rows = pd.DataFrame({"a": a, "b": b, "sex": sex.astype(int)})
        report = scorecard.compare("a", "b", rows, fairness={"groups": {"sex": {"reference": 0}}})
        covered.append(abs(report.groups[1].change) <= report.groups[1].margin)
    assert 0.91 <= np.mean(covered) <= 0.99


def test_groups_can_be_named_where_neither_side_is_a_card(tmp_path):
    people(500, 3).to_csv(tmp_path / "new.csv", index=False)
    command = ["compare", "ratio", "income", tmp_path / "new.csv", "-o", tmp_path / "out", "--group"]
    run(*command, "sex", "--group", "income: {cuts: [20000]}")
    found = pd.read_csv(tmp_path / "out/tables/fairness_changes.csv")
    assert set(found.group) == {"female", "male", "under 20000", "20000 and over"}
    assert "which no row has. The groups are 'female'" in run(*command, "sex: {reference: men}").stderr


@pytest.mark.slow
@pytest.mark.parametrize(("then", "now"), [(60, 3000), (3000, 20), (3000, 3000)])
def test_a_low_ratio_that_has_not_fallen_raises_an_alarm_about_once_in_a_hundred(then, now):
    random = np.random.default_rng(0)

    def group(rows, rate):
        counts = random.multinomial(rows, [1 - rate, rate]).astype(float)
        fields = {"by_score": Counts.of(counts, [0, 0]), "squares": counts, "overlap": {}, "entries": rows}
        return SimpleNamespace(name="", **fields)

    def measured(rows):
        found = impact_ratio(group(rows, 0.6), group(4 * rows, 0.85), np.array([False, True]))
        return SimpleNamespace(air=found.air, air_low=found.low, air_high=found.high)

    alarms = [_judged(Watched(measured(now), measured(then)), 0.8, 1).verdict != "stable" for _ in range(800)]
    assert 0.002 < np.mean(alarms) < 0.022
