import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import scorecard
from scorecard.errors import ConfigError, DataError
from tests.books import book, fit, outcomes, run, settings, status, write_config

SEX = {"groups": {"sex": {"reference": "male"}}}


def people(rows=3000):
    """`shop` stands in for sex, and tells of risk."""
    rng, frame = np.random.default_rng(7), book(rows)
    female = rng.random(rows) < 0.4
    shop = np.round(rng.normal(size=rows) + 1.5 * female, 1)
    return frame.assign(
        shop=shop,
        sex=np.where(female, "female", "male"),
        age=rng.integers(18, 80, rows),
        bad=outcomes(-3 + 2 * frame.ratio + 0.8 * shop + (frame.home == "rent")),
    )


def by_group(result, attribute="sex"):
    return result.tables["fairness"].query("attribute == @attribute and sample == 'development'").set_index("group")


def test_weighted_figures_are_those_worked_out_from_the_scores():
    frame = people().assign(w=np.random.default_rng(1).uniform(0.5, 4, 3000))
    result = fit(frame, {"weight": "w"}, fairness=SEX)
    scored = frame.join(result.card.score(frame)[["score", "pd"]])
    row = by_group(result).loc["female"]
    own, other = (scored[scored.sex == sex].eval(f"yes = score >= {row.cutoff}") for sex in ("female", "male"))

    def mean(rows, column):
        return np.average(rows[column], weights=rows.w)

    deviation = np.sqrt(np.cov(scored.score, aweights=scored.w, ddof=0))
    expected = {
        "count": own.w.sum(),
        "approval_rate": mean(own, "yes"),
        "air": mean(own, "yes") / mean(other, "yes"),
        "smd": (mean(own, "score") - mean(other, "score")) / deviation,
        "auc": roc_auc_score(1 - own.bad, own.score, sample_weight=own.w),
        "bad_rate": mean(own, "bad"),
        "mean_pd": mean(own, "pd"),
        "goods_refused": 1 - mean(own[own.bad == 0], "yes"),
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected, rel=1e-5)
    assert np.average(scored.score >= row.cutoff, weights=scored.w) == pytest.approx(0.8, abs=0.02)
    assert result.tables["fairness_cutoffs"].set_index("cutoff").air[row.cutoff] == pytest.approx(row.air)


def test_a_frequency_is_as_many_rows():
    frame, given = people().assign(n=np.arange(3000) % 3 + 1), {"fairness": SEX, "cutoff": {"score": 520}}
    result = fit(frame, {"weight": "n", "weight_kind": "frequency"}, **given)
    row = by_group(result).loc["female"]
    assert (row.rows, row.cutoff) == (frame.n[frame.sex == "female"].sum(), 520)
    unscaled = by_group(fit(frame, {"weight": "n"}, **given)).loc["female"]
    assert row.air_high - row.air_low < 0.8 * (unscaled.air_high - unscaled.air_low)


@pytest.mark.parametrize("segments", [{}, {"renters": {"where": "home = 'rent'"}, "rest": {}}])
def test_gaps_in_points_are_those_of_the_scores_file(segments):
    frame = people()
    result = fit(frame, fairness=SEX, segments=segments)
    means = result.card.score(frame, points=True).filter(like="points_").groupby(frame.sex).mean()
    expected = (means.loc["female"] - means.loc["male"]).rename(lambda name: name.removeprefix("points_"))
    gaps = result.tables["fairness_drivers"].set_index("characteristic").points_gap
    assert gaps[expected.index].to_dict() == pytest.approx(expected.to_dict())
    assert gaps.sum() == pytest.approx(expected.sum())


def test_a_proxy_is_named_whatever_it_is_called():
    frame = people()
    result = fit(frame, fairness=SEX)
    named = [(one.topic, one.characteristic) for one in result.findings if one.topic in ("proxy", "adverse_impact")]
    assert named == [("adverse_impact", "shop"), ("proxy", "shop")]
    drivers = result.tables["fairness_drivers"].set_index("characteristic")
    assert drivers.proxy_auc["shop"] == pytest.approx(roc_auc_score(frame.sex == "female", frame.shop), abs=0.02)
    assert drivers.proxy_auc["ratio"] == pytest.approx(0.5, abs=0.04)
    lenient = fit(frame, fairness=SEX | {"min_air": 0.3, "max_proxy_auc": 0.95, "max_smd": 2})
    assert not {"proxy", "adverse_impact", "score_gap"} & {one.topic for one in lenient.findings}


def test_characteristics_that_give_a_group_away_only_together_are_a_finding():
    rng = np.random.default_rng(3)
    female = rng.random(4000) < 0.5
    frame = pd.DataFrame(np.round(rng.normal(size=(4000, 6)) + 0.5 * female[:, None], 1), columns=list("abcdef"))
    frame = frame.assign(bad=outcomes(0.6 * frame.sum(axis=1) - 2.5), sex=np.where(female, "female", "male"))
    result = fit(frame, fairness=SEX)
    assert [one.characteristic for one in result.findings if one.topic == "proxy"] == [None]
    best = roc_auc_score(female, frame[list("abcdef")].sum(axis=1))
    assert result.tables["fairness_drivers"].joint_proxy_auc[0] == pytest.approx(best, abs=0.03)


@pytest.mark.slow
def test_small_random_groups_show_no_proxy():
    frame = people().assign(origin=np.random.default_rng(5).choice([f"g{n}" for n in range(100)], 3000))
    result = fit(frame, fairness={"groups": ["origin"]})
    assert result.tables["fairness_drivers"].joint_proxy_auc.mean() == pytest.approx(0.5, abs=0.06)
    assert "proxy" not in {one.topic for one in result.findings}


def test_bands_pairs_and_blanks_are_groups():
    frame = people()
    frame.loc[:49, "age"], frame.loc[50:59, "age"] = np.nan, -9
    groups = {"sex": {"reference": "MALE "}, "age": {"cuts": [62, 9], "reference": 40}}
    result = fit(frame, {"special": [-9]}, fairness={"groups": groups, "pairs": [["sex", "age"]]})
    old = frame.age >= 62
    rows = {"9 to under 62": 2940 - old.sum(), "62 and over": old.sum(), "(missing)": 60}
    assert list(by_group(result, "age").rows.items()) == list(rows.items())
    pairs = by_group(result, "sex × age")
    assert set(pairs.reference) == {"male × 9 to under 62"}
    assert pairs.rows["female × 62 and over"] == (old & (frame.sex == "female")).sum()


def test_certain_probabilities_give_the_figures_of_known_groups():
    frame = people().eval("p_f = 1.0 * (sex == 'female')").eval("p_m = 1 - p_f")
    guessed = {"probabilities": {"female": "p_f", "male": "p_m"}, "reference": "male"}
    result = fit(frame, fairness={"groups": SEX["groups"] | {"guess": guessed}})
    pd.testing.assert_frame_equal(*(by_group(result, name).drop(columns="attribute") for name in ("sex", "guess")))
    assert status(result)["p_f"] == "excluded"


def test_a_row_counts_by_its_probability_and_the_rest_is_a_group():
    frame = people()
    frame["p"] = (1 / (1 + np.exp(-frame.shop))).mask(frame.index < 20)
    result = fit(frame, fairness={"groups": {"race": {"probabilities": ["p"]}}})
    figures = by_group(result, "race")
    approved = result.card.score(frame).score >= figures.cutoff["p"]
    assert figures.approval_rate["p"] == pytest.approx((approved * frame.p).sum() / frame.p.sum())
    assert figures["count"].to_dict() == pytest.approx(
        {"p": frame.p.sum(), "(other)": (1 - frame.p).sum(), "(missing)": 20}
    )


def test_the_default_reference_is_the_most_approved_large_group_that_is_known():
    frame = people().sort_values("shop", ignore_index=True)
    frame["origin"] = [None] * 300 + ["few"] * 100 + ["next"] * 600 + ["last"] * 2000
    result = scorecard.fit(frame, settings(fairness={"groups": ["origin"]}, samples={"test": 0.3}))
    assert set(result.tables["fairness"].reference) == {"next"}
    assert result.card.fairness.references == {"origin": "next"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"derive": {"x": "CASE WHEN sex = 'male' THEN 1 ELSE 0 END"}}, "No expression may read 'sex'"),
        ({"segments": {"a": {"where": "sex = 'male'"}, "b": {}}}, "No expression may read 'sex'"),
        ({"crosses": {"x": ["sex", "home"]}}, "'sex' cannot be a side of a cross"),
        ({"characteristics": {"sex": {"keep": True}}}, "never to score"),
        ({"selection": {"fixed": ["sex", "home"]}}, "never to score"),
        ({"fairness": {"groups": {"sex": {"reference": "man"}}}}, "groups are 'female', 'male'."),
        ({"fairness": {"groups": ["sx"]}}, "fairness.groups.sx names 'sx'"),
        ({"derive": {"x": "ratio * 2"}, "fairness": {"groups": {"x": {"cuts": 1}}}}, "must be an age with cuts"),
        ({"fairness": {"groups": ["bad"]}}, "is the outcome"),
        ({"fairness": {"groups": ["age"]}}, "into bands with cuts"),
        ({"fairness": {"groups": {"sex": {"cuts": [1]}}}}, "has cuts, which need numbers"),
        ({"fairness": {"groups": {"race": {"probabilities": ["age"]}}}}, "is not a probability"),
        ({"fairness": SEX | {"pairs": [["sex", "age"]]}}, "'age' in pairs, but not under groups"),
    ],
)
def test_a_misuse_is_refused_by_name(given, message):
    with pytest.raises((ConfigError, DataError), match=re.escape(message)):
        fit(people(1000), **{"fairness": SEX} | given)


def test_only_a_true_age_may_both_measure_and_score():
    frame = people()
    frame["bad"] = outcomes(1 - frame.age / 20 + frame.ratio)
    frame["age_group"], frame["kind"] = np.where(frame.age > 40, "senior", "junior"), 1 + (frame.age > 50)
    result = fit(frame, fairness={"groups": {"age": {"cuts": [62]}, "age_group": None, "kind": None}})
    assert [status(result)[name] for name in ("age", "age_group", "kind")] == ["selected", "excluded", "excluded"]
    assert not any("proxy for age:" in one.message for one in result.findings)


def test_a_workbench_follows_a_change_of_groups():
    bench = scorecard.Workbench(settings(), people())
    assert "shop" in bench.fit().characteristics
    assert "shop" not in bench.fit(fairness={"groups": {"shop": {"cuts": [0]}}}).characteristics
    assert bench.fit(fairness=SEX).card.fairness.references == {"sex": "male"}


@pytest.mark.slow
def test_no_file_names_a_small_group_and_no_export_reads_any(tmp_path):
    frame = people().rename(columns={"sex": "kinship"})
    frame.loc[:8, "kinship"] = "Zanzibari"
    with pytest.raises(ConfigError) as refused:
        fit(frame, fairness={"groups": {"kinship": {"reference": "none"}}})
    assert "Zanzibari" not in str(refused.value)
    config, out = write_config(tmp_path, frame, fairness={"groups": ["kinship"]}), tmp_path / "out"
    assert run("build", config, "-o", out).returncode == 0
    assert "Ratio to" in (out / "report.html").read_text()
    sheets = pd.read_excel(out / "scorecard.xlsx", sheet_name=None, engine="openpyxl")
    assert "female" in sheets["Fairness"].to_csv() and "shop" in sheets["Fairness drivers"].to_csv()
    texts = [path.read_text() for path in out.rglob("*.*") if path.suffix != ".xlsx"]
    assert not any("zanzibari" in text.lower() for text in [*texts, *(sheet.to_csv() for sheet in sheets.values())])
    assert len(scorecard.load(out / "scorecard.json").score(frame.drop(columns="kinship"))) == len(frame)
    for kind in ("sql", "pmml", "python", "sas"):
        assert run("export", out / "scorecard.json", "--to", kind, "-o", tmp_path / kind).returncode == 0
        assert "kinship" not in (tmp_path / kind).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("values", [[None], ["a"] * 999 + ["b"]])
def test_with_nothing_to_compare_the_report_says_so(values, tmp_path):
    result = fit(people(1000).assign(sex=np.resize(np.array(values), 1000)), fairness={"groups": "sex"})
    result.save(tmp_path)
    assert "Nothing can be compared" in (tmp_path / "report.html").read_text()


def test_partitions_that_hold_different_groups_add_up_to_the_whole(monkeypatch):
    frame = people().sort_values("sex").eval("p = ratio / 2")
    fairness = {"groups": {"sex": {}, "race": {"probabilities": ["p"]}}, "pairs": [["sex", "race"]]}
    whole = fit(frame, fairness=fairness)
    monkeypatch.setattr("scorecard.counts.memory.PARTITION_ROWS", 500)
    parted = fit(frame, fairness=fairness)
    for name in ("fairness", "fairness_drivers"):
        pd.testing.assert_frame_equal(parted.table(name), whole.table(name))


def test_an_age_may_be_derived_from_a_date_of_birth():
    frame = people()
    frame = frame.assign(born=(2023 - frame.age).astype(str) + "-03-15", applied="2024-01-20")
    fairness = {"groups": {"sex": {}, "age": {"cuts": [62]}}, "pairs": [["sex", "age"]]}
    given = fit(frame, fairness=fairness)
    derived = fit(frame.drop(columns="age"), derive={"age": "years_between(born, applied)"}, fairness=fairness)
    pd.testing.assert_frame_equal(derived.table("fairness"), given.table("fairness"))
