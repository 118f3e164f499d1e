import numpy as np
import pandas as pd
import pytest

import scorecard
from tests.books import book, settings, topics


@pytest.fixture(scope="module")
def files():
    frame = book(5000)
    random = np.random.default_rng(0)
    frame["opened"] = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 360, len(frame)), "D")
    refused = frame.ratio + random.normal(0, 0.25, len(frame)) > np.where(frame.opened < "2023-10-01", 0.75, 0.55)
    return frame[~refused], frame[refused].drop(columns="bad")


def build(accepts, refused, **sections):
    config = settings(**{"rejects": {}, "samples": {"test": 0.3}, "cutoff": {"score": 540}} | sections)
    return scorecard.fit(accepts.drop(columns="opened"), config, rejects=refused.drop(columns="opened"))


@pytest.fixture(scope="module")
def result(files):
    return build(*files)


def test_the_cutoff_tables_count_each_applicant_once(files, result):
    scores = result.card.score(pd.concat(files)).score
    table = result.tables["cutoffs"]
    approved = (table.goods_approved + table.bads_approved).groupby(table.cutoff).sum()
    assert approved.to_numpy() == pytest.approx([(scores >= cutoff).sum() for cutoff in approved.index], abs=1)
    lowest = table.groupby("sample").first()
    assert lowest.inferred_share.to_numpy() == pytest.approx(len(files[1]) / len(scores))
    assert lowest.known_bad_rate.to_numpy() == pytest.approx(
        [s.overall.counts.bad_rate[0] for s in result.samples.values()]
    )


def test_the_swap_set_sorts_accepts_and_rejects_by_the_cards_decision(files, result):
    accepts, rejects = (result.card.score(rows).score >= 540 for rows in files)
    sets = result.tables["swap_set"].query("rule == 'chosen'").groupby("set")
    counts = {"still_approved": accepts, "swapped_out": ~accepts, "swapped_in": rejects, "still_refused": ~rejects}
    assert sets["count"].sum().to_dict() == pytest.approx({name: rows.sum() for name, rows in counts.items()}, abs=1)
    assert sets.bads.sum()["swapped_out"] == files[0].bad[~accepts].sum()
    assert sets.bads.sum()["swapped_in"] == pytest.approx(
        result.inference.before.score(files[1]).pd[rejects].sum(), 0.01
    )
    today = result.tables["cutoff_choices"].query("rule == 'as_today'").iloc[0]
    assert today.approval_rate == pytest.approx(1 - result.inference.reject_rate, abs=0.02)


def test_a_stated_reject_rate_holds_in_every_sample(files):
    table = build(*files, rejects={"reject_rate": 0.6}).tables["cutoffs"]
    assert table.groupby("sample").inferred_share.first().to_numpy() == pytest.approx(0.6)


def test_rejects_of_the_out_of_time_period_count_in_that_sample_alone(files):
    config = settings(rejects={}, samples={"test": 0.3, "out_of_time": "2023-10-01"})
    config["data"] |= {"date": "opened"}
    result = scorecard.fit(files[0], config, rejects=files[1])
    accepts, rejects = ((rows.opened >= "2023-10-01").sum() for rows in files)
    share = result.tables["cutoffs"].groupby("sample").inferred_share.first()
    assert share["out_of_time"] == pytest.approx(rejects / (accepts + rejects))
    assert result.inference.rejects == len(files[1]) - rejects


def with_sex(files):
    random = np.random.default_rng(1)
    return [rows.assign(sex=np.where(random.random(len(rows)) < rows.ratio, "female", "male")) for rows in files]


def by_group(accepts, rejects):
    config = settings({"exclude": ["opened"]}, rejects={}, cutoff={"score": 540}, fairness={"groups": ["sex"]})
    result = scorecard.fit(accepts, config, rejects=rejects)
    return result, {
        one.group: one for one in result.tables["fairness"].rename(columns={"count": "weight"}).itertuples()
    }


def test_groups_are_approved_among_all_who_applied_and_perform_on_known_outcomes(files):
    accepts, rejects = with_sex(files)
    result, found = by_group(accepts, rejects)
    everyone = pd.concat([accepts, rejects], ignore_index=True)
    scores = result.card.score(everyone).score
    means = scores.groupby(everyone.sex).mean()
    assert result.tables["fairness_drivers"].points_gap.sum() == pytest.approx(means["female"] - means["male"])
    rates = (scores >= 540).groupby(everyone.sex).mean()
    assert found["female"].air == pytest.approx(rates["female"] / rates["male"])
    assert found["female"].bad_rate == pytest.approx(accepts.bad[accepts.sex == "female"].mean())
    assert found["female"].inferred_share == pytest.approx(everyone.bad[everyone.sex == "female"].isna().mean())


@pytest.mark.parametrize("lack", [lambda rows: rows.drop(columns="sex"), lambda rows: rows.assign(sex=None)])
def test_an_attribute_that_the_rejects_lack_is_measured_on_the_accepts(files, lack):
    accepts, rejects = with_sex(files)
    result, found = by_group(accepts, lack(rejects))
    assert "groups_of_accepts" in topics(result)
    assert {name: one.weight for name, one in found.items()} == accepts.sex.value_counts().to_dict()
